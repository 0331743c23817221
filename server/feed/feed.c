#include "feed/feed.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "delay.h"
#include "feed/state_delta.h"
#include "play_clock.h"
#include "still.h"
#include "stream/stream_frame.h"

enum { DEFAULT_STATE_RATE = 20, DEFAULT_BUFFER_BYTES = 16 << 20, INSPECTION_RATE = 5 };

// Of an empty arena that nobody watches. Its states serve only to introduce a later viewer.
enum { DESERTED_STATE_RATE = 2 };

// Of the events of one pause, which the delayed view is shown all at once.
enum { MAX_PAUSE_BYTES = 64 << 10 };

enum { NARRATE_ALL = NARRATE_MAP | NARRATE_ARENA | NARRATE_MATCH | NARRATE_STATE };

// The viewers of one view, and the latest map, arena and match that it has shown. A newcomer is
// introduced with these alone, so it can learn nothing newer than the others.
typedef struct audience {
    feed_viewer *viewers;
    byte_buffer latest[STREAM_STATE];
    lockon_tick position;
} audience;

struct feed {
    feed_plan plan;
    narrator *narrator;
    unsigned owed;                // NARRATE_ parts that the next packed tick must have
    bool has_opened, scene_waits; // the stream has had a map; a newer one waits its turn
    uint32_t scene_wait_ticks;
    bool had_world, has_camera, wants_headline;
    stream_camera camera;
    lockon_tick tick;
    char match_id[LOCKON_NAME_BYTES];
    play_clock clock;
    lockon_tick world_end; // the position after the last tick that had a world or an ending
    byte_buffer packed;
    byte_buffer delta;          // of this tick's state, if it is to wait as one
    size_t state_at, state_end; // then, where its frame is in `packed`, or would be
    state_chain held_states, shown_states;
    audience audiences[FEED_VIEWS];
    delay_queue queue;
    bool has_gap;            // the queue has refused ticks since the last that it took
    size_t pause_bytes;      // that the present pause has put in the queue
    bool pause_left_out;     // it had more to tell than that
    byte_buffer shown_state; // the delayed view's latest; empty while only its chain has it
    lockon_tick shown_tick;  // likewise
    still still;             // while that view stands
    feed_counts counts;
};

feed *feed_create(const feed_plan *plan) {
    feed *f = calloc(1, sizeof *f);
    if (!f || !(f->narrator = narrator_create())) {
        free(f);
        return NULL;
    }
    f->plan = *plan;
    if (plan->state_rate == 0) f->plan.state_rate = DEFAULT_STATE_RATE;
    if (plan->buffer_bytes == 0) f->plan.buffer_bytes = DEFAULT_BUFFER_BYTES;
    f->tick = -1;
    f->clock.delay_ticks = plan->delay_ticks;
    play_clock_advance(&f->clock, f->tick, false, false);
    return f;
}

void feed_destroy(feed *f) {
    if (!f) return;
    for (feed_view view = 0; view < FEED_VIEWS; view++)
        for (size_t kind = 0; kind < STREAM_STATE; kind++)
            buffer_free(&f->audiences[view].latest[kind]);
    delay_free(&f->queue);
    buffer_free(&f->shown_state);
    still_free(&f->still);
    buffer_free(&f->packed);
    buffer_free(&f->delta);
    state_chain_free(&f->held_states);
    state_chain_free(&f->shown_states);
    narrator_destroy(f->narrator);
    free(f);
}

void feed_start_afresh(feed *f) {
    f->has_opened = true;
    f->scene_waits = false;
    f->owed = NARRATE_ALL;
}

// Packing a large map takes milliseconds, and a start or a reload gives one to every arena at once.
// So the deserted ones take turns.
void feed_set_scene(feed *f, const scene *s) {
    narrator_set_scene(f->narrator, s);
    f->scene_waits = true;
    f->scene_wait_ticks = s->arena;
}

static void follow_scene(feed *f, const world *w) {
    if (!f->scene_waits) return;
    if (w || f->counts.viewers > 0 || f->scene_wait_ticks-- <= 1) feed_start_afresh(f);
}

void feed_retune(feed *f, const scene *s) {
    narrator_set_scene(f->narrator, s);
    if (!f->scene_waits) f->owed |= NARRATE_ARENA | NARRATE_MATCH | NARRATE_STATE;
}

void feed_set_camera(feed *f, const stream_camera *camera) {
    f->camera = *camera;
    f->has_camera = true;
}

static audience *audience_of(feed *f, const feed_viewer *viewer) {
    return &f->audiences[f->plan.delay_ticks > 0 ? viewer->view : FEED_LIVE];
}

void feed_subscribe(feed *f, feed_viewer *viewer) {
    audience *a = audience_of(f, viewer);
    viewer->subscribed = true;
    viewer->introduced = false;
    viewer->next = a->viewers;
    a->viewers = viewer;
    f->counts.viewers++;
    if (viewer->from_start) feed_start_afresh(f);
}

void feed_unsubscribe(feed *f, feed_viewer *viewer) {
    if (!viewer->subscribed) return;
    feed_viewer **link = &audience_of(f, viewer)->viewers;
    while (*link != viewer) link = &(*link)->next;
    *link = viewer->next;
    viewer->subscribed = false;
    f->counts.viewers--;
}

// Keeps what a newcomer will need. Returns the frames from the state on, if there is one.
static stream_bytes remember(audience *a, stream_bytes frames) {
    stream_bytes frame;
    for (uint32_t kind; stream_peek_kind(frames, &kind);) {
        if (kind == STREAM_STATE) return frames;
        if (!stream_split(&frames, &frame, &kind)) break;
        if (kind > STREAM_STATE) continue;
        a->latest[kind].size = 0;
        buffer_append(&a->latest[kind], frame.data, frame.size);
    }
    return (stream_bytes){0};
}

static void introduce(const audience *a, feed_viewer *viewer, stream_bytes from_state) {
    byte_buffer all = {0};
    for (size_t kind = 0; kind < STREAM_STATE; kind++)
        buffer_append(&all, a->latest[kind].data, a->latest[kind].size);
    buffer_append(&all, from_state.data, from_state.size);
    if (!all.failed) {
        viewer->introduced = true;
        viewer->sink(viewer->context, (stream_bytes){all.data, all.size});
    }
    buffer_free(&all);
}

// Returns the frames from the state on, if there is one.
static stream_bytes show(audience *a, stream_bytes frames) {
    stream_bytes from_state = remember(a, frames);
    for (feed_viewer *viewer = a->viewers, *next; viewer; viewer = next) {
        next = viewer->next;
        if (a->position < viewer->from) continue;
        if (viewer->introduced || viewer->from_start)
            viewer->sink(viewer->context, frames);
        else if (from_state.size > 0)
            introduce(a, viewer, from_state);
    }
    return from_state;
}

static stream_bytes bytes_of(const byte_buffer *b) {
    return (stream_bytes){b->data, b->size};
}

static delay_entry entry_of(const feed *f, stream_bytes frames) {
    delay_entry e = {f->clock.now, f->tick, .frames = frames};
    if (f->delta.size == 0) return e;
    e.frames.size = f->state_at;
    e.state_delta = bytes_of(&f->delta);
    if (frames.size > f->state_end)
        e.later_frames = (stream_bytes){frames.data + f->state_end, frames.size - f->state_end};
    return e;
}

// When the buffer is full it is the newest ticks that go: to let old ones out early would shorten
// the delay. Once half has drained, the stream starts afresh with a map and a full state.
static void hold(feed *f, stream_bytes frames, bool is_fresh_start) {
    size_t held = delay_bytes(&f->queue);
    delay_entry e = entry_of(f, frames);
    bool fits = held == 0 || held + delay_entry_bytes(&e) <= f->plan.buffer_bytes;
    f->has_gap = (f->has_gap && !is_fresh_start) || !fits || !delay_push(&f->queue, e);
    if (f->has_gap) state_chain_restart(&f->held_states);
    f->counts.skipped_ticks += f->has_gap;
    if (f->has_gap && held <= f->plan.buffer_bytes / 2) feed_start_afresh(f);
}

// Nothing moves in a pause, so only its events wait for the delayed view, and only so many. A fresh
// start at the resume makes up for the rest, and for a reload.
static void hold_events(feed *f, stream_bytes frames) {
    stream_bytes frame;
    for (uint32_t kind; stream_split(&frames, &frame, &kind);) {
        f->pause_left_out |= kind == STREAM_ARENA;
        if (kind != STREAM_EVENT) continue;
        f->pause_left_out |= f->pause_bytes + frame.size > MAX_PAUSE_BYTES;
        if (f->pause_left_out) return;
        f->pause_bytes += frame.size;
        hold(f, frame, false);
    }
}

// Whether a multiple of 1 / rate seconds has passed since the last tick.
static bool is_due(const feed *f, lockon_tick tick, uint32_t rate) {
    return (tick + 1) * rate / f->plan.tick_rate != tick * rate / f->plan.tick_rate;
}

static stream_bytes shown_state(feed *f) {
    if (f->shown_state.size == 0)
        state_chain_pack(&f->shown_states, f->shown_tick, &f->shown_state);
    return bytes_of(&f->shown_state);
}

// States go on, since they introduce newcomers and silence would look like a lost server.
static void stand_still(feed *f) {
    audience *a = &f->audiences[FEED_DELAYED];
    if (f->still.state.size == 0) {
        stream_bytes from_state = shown_state(f), state;
        uint32_t kind;
        if (!stream_split(&from_state, &state, &kind) ||
            !still_take(&f->still, bytes_of(&a->latest[STREAM_MATCH]), state, f->shown_tick))
            return;
        show(a, bytes_of(&f->still.paused_match));
    }
    if (a->viewers && is_due(f, f->tick, f->plan.state_rate)) show(a, bytes_of(&f->still.state));
}

// Returns the entry's frames, with its state among them only if anybody would see it.
static stream_bytes expand(feed *f, const delay_entry *e, byte_buffer *scratch) {
    if (e->state_delta.size == 0 || !state_delta_read(&f->shown_states, e->state_delta))
        return e->frames;
    f->shown_state.size = 0;
    if (!f->audiences[FEED_DELAYED].viewers) return e->frames;
    scratch->size = 0;
    buffer_append(scratch, e->frames.data, e->frames.size);
    state_chain_pack(&f->shown_states, e->tick, scratch);
    buffer_append(scratch, e->later_frames.data, e->later_frames.size);
    return scratch->failed ? e->frames : bytes_of(scratch);
}

static void play_on(feed *f) {
    audience *a = &f->audiences[FEED_DELAYED];
    if (f->still.state.size > 0) {
        show(a, bytes_of(&f->still.resumed_match));
        still_free(&f->still);
    }
    byte_buffer scratch = {0};
    for (delay_entry e; delay_pop(&f->queue, f->clock.shown, &e);) {
        f->shown_tick = e.tick;
        a->position = e.play_tick + 1;
        stream_bytes frames = expand(f, &e, &scratch);
        stream_bytes from_state = frames.size > 0 ? show(a, frames) : frames;
        if (from_state.size == 0) continue;
        f->shown_state.size = 0;
        buffer_append(&f->shown_state, from_state.data, from_state.size);
    }
    buffer_free(&scratch);
}

static void pass_on(feed *f, stream_bytes frames, bool is_fresh_start, bool paused) {
    f->audiences[FEED_LIVE].position = feed_present(f);
    if (frames.size > 0) show(&f->audiences[FEED_LIVE], frames);
    if (f->plan.delay_ticks == 0) return;
    if (paused)
        hold_events(f, frames);
    else if (frames.size > 0 || f->delta.size > 0)
        hold(f, frames, is_fresh_start);
    f->delta.size = 0;
    if (f->clock.standing)
        stand_still(f);
    else
        play_on(f);
}

void feed_relay(feed *f, lockon_tick tick, stream_bytes frames) {
    f->tick = tick;
    play_clock_advance(&f->clock, tick, false, false);
    pass_on(f, frames, true, false);
}

static void pack_frame(void *buffer, const stream_frame *frame) {
    stream_pack(buffer, frame);
}

// For a tick that the delay is to hold. Its state needs a frame only for live viewers.
static void pack_held_frame(void *context, const stream_frame *frame) {
    feed *f = context;
    if (frame->kind != STREAM_STATE) {
        stream_pack(&f->packed, frame);
        return;
    }
    f->state_at = f->packed.size;
    if (!state_delta_write(&f->held_states, &frame->state, &f->delta) ||
        f->audiences[FEED_LIVE].viewers)
        stream_pack(&f->packed, frame);
    f->state_end = f->packed.size;
}

// Returns whether this tick is a paused one.
static bool follow_world(feed *f, const world *w, lockon_tick tick) {
    const lockon_match *match = w ? world_match(w) : NULL;
    bool paused = match && match->phase == LOCKON_MATCH_PAUSED;
    bool opens_match = match && (!f->had_world || strcmp(match->id, f->match_id) != 0);
    if (opens_match) text_copy(f->match_id, sizeof f->match_id, match->id);
    f->tick = tick;
    play_clock_advance(&f->clock, tick, opens_match, paused);
    if (w) f->world_end = feed_present(f);
    if (f->had_world != (w != NULL)) f->owed |= NARRATE_MATCH | NARRATE_STATE;
    if (f->had_world) f->scene_wait_ticks = 0; // a match's map does not outstay it
    f->had_world = w != NULL;
    if (paused) return true;
    if (f->pause_left_out) feed_start_afresh(f);
    f->pause_left_out = false;
    f->pause_bytes = 0;
    return false;
}

static void pack_headline(feed *f, const world *w) {
    audience *a = &f->audiences[FEED_LIVE];
    f->wants_headline = false;
    f->packed.size = 0;
    f->packed.failed = false;
    narrate(f->narrator, w, f->tick, NARRATE_ARENA | NARRATE_MATCH, pack_frame, &f->packed);
    if (f->packed.failed) return;
    remember(a, bytes_of(&f->packed));
    a->position = feed_present(f);
}

void feed_tick(feed *f, const world *w, lockon_tick tick) {
    bool paused = follow_world(f, w, tick);
    follow_scene(f, w);
    if (f->counts.viewers == 0 && f->plan.delay_ticks == 0) {
        f->owed = NARRATE_ALL;
        f->has_camera = false;
        if (f->wants_headline) pack_headline(f, w);
        return;
    }

    unsigned parts = f->owed | NARRATE_EVENTS;
    bool resting = !w && f->counts.viewers == 0 && f->plan.state_rate > DESERTED_STATE_RATE;
    if (is_due(f, tick, resting ? DESERTED_STATE_RATE : f->plan.state_rate)) parts |= NARRATE_STATE;
    if (!w && (parts == NARRATE_EVENTS || !f->has_opened)) {
        pass_on(f, (stream_bytes){0}, false, false);
        return;
    }
    if (f->plan.inspect && is_due(f, tick, INSPECTION_RATE)) parts |= NARRATE_INSPECTIONS;
    f->packed.size = 0;
    f->packed.failed = false;
    bool whole = f->plan.delay_ticks > 0 && !paused
                     ? narrate(f->narrator, w, tick, parts, pack_held_frame, f)
                     : narrate(f->narrator, w, tick, parts, pack_frame, &f->packed);
    if (f->has_camera && parts & NARRATE_STATE) {
        stream_pack(&f->packed,
                    &(stream_frame){.kind = STREAM_CAMERA, .tick = tick, .camera = f->camera});
        f->has_camera = false;
    }
    whole = whole && !f->packed.failed;
    f->owed = whole ? 0 : NARRATE_ALL;
    if (!whole) {
        f->delta.size = 0;
        state_chain_restart(&f->held_states);
    }
    pass_on(f, whole ? bytes_of(&f->packed) : (stream_bytes){0}, parts & NARRATE_MAP, paused);
    if (parts & NARRATE_MAP) buffer_free(&f->packed); // no other tick needs that much room
}

// The ending passes a full buffer and a pause, or a delayed view would never hear of it.
void feed_end_match(feed *f, const world *w, const char *match_id, lockon_match_end end) {
    bool was_told = w && world_match(w)->phase == LOCKON_MATCH_ENDED;
    if (f->tick < 0 || (was_told && !f->has_gap)) return;
    byte_buffer frame = {0};
    narrate_ending(f->narrator, w, f->tick, match_id, end, pack_frame, &frame);
    if (!frame.failed && !was_told) show(&f->audiences[FEED_LIVE], bytes_of(&frame));
    if (!frame.failed && f->plan.delay_ticks > 0)
        delay_push(&f->queue, entry_of(f, bytes_of(&frame)));
    buffer_free(&frame);
    f->world_end = feed_present(f);
    f->owed |= NARRATE_MATCH | NARRATE_STATE;
}

void feed_cut(feed *f, const char *match_id) {
    audience *a = &f->audiences[FEED_DELAYED];
    byte_buffer frame = {0};
    still_end(bytes_of(&a->latest[STREAM_MATCH]), f->shown_tick, match_id, LOCKON_ENDED_SHUTDOWN,
              &frame);
    if (frame.size > 0 && !frame.failed) show(a, bytes_of(&frame));
    buffer_free(&frame);
}

lockon_tick feed_present(const feed *f) {
    return f->clock.now + 1;
}

lockon_tick feed_shown(const feed *f) {
    return f->clock.shown + 1;
}

lockon_tick feed_position(const feed *f, feed_view view) {
    return f->audiences[f->plan.delay_ticks > 0 ? view : FEED_LIVE].position;
}

void feed_headline(const feed *f, feed_view view, byte_buffer *out) {
    const audience *a = &f->audiences[f->plan.delay_ticks > 0 ? view : FEED_LIVE];
    for (size_t kind = STREAM_ARENA; kind <= STREAM_MATCH; kind++)
        buffer_append(out, a->latest[kind].data, a->latest[kind].size);
}

void feed_want_headline(feed *f) {
    f->wants_headline = true;
}

double feed_delay_s(const feed *f) {
    return (double)f->plan.delay_ticks / f->plan.tick_rate;
}

bool feed_drained(const feed *f) {
    return f->world_end == 0 || feed_shown(f) >= f->world_end;
}

feed_counts feed_count(const feed *f) {
    feed_counts counts = f->counts;
    counts.held_bytes = delay_bytes(&f->queue);
    return counts;
}
