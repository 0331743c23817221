#include <criterion/criterion.h>

#include "studio.h"

enum { DELAY_TICKS = 60, STATE_EVERY_TICKS = 3 };

// What a viewer makes of all that it has been shown.
typedef struct reading {
    lockon_match_phase phase;
    lockon_tick tick;
    bool went_back;
    size_t joins, players;
} reading;

static void read_frame(void *context, const stream_frame *frame) {
    reading *r = context;
    r->went_back |= frame->tick < r->tick;
    r->tick = frame->tick;
    if (frame->kind == STREAM_MATCH) {
        r->phase = frame->match.match.phase;
        r->players = frame->match.player_count;
    }
    r->joins += frame->kind == STREAM_EVENT && frame->event.event.type == LOCKON_EVENT_JOINED;
}

static reading read_all(const watcher *w) {
    reading r = {0};
    cr_assert(stream_unpack((stream_bytes){w->frames.data, w->frames.size}, read_frame, &r, NULL));
    return r;
}

static void order(studio *s, match_command what) {
    studio_step(s, &(command){.type = COMMAND_MATCH, .match = what}, 1);
}

static studio *start_playing(watcher *w) {
    studio *s = studio_create((feed_plan){.delay_ticks = DELAY_TICKS});
    watcher_join(w, s->feed, FEED_DELAYED);
    studio_run(s, 1);
    order(s, MATCH_START);
    studio_run(s, 3 * DELAY_TICKS);
    cr_assert_eq(read_all(w).phase, LOCKON_MATCH_PLAYING);
    return s;
}

static void finish(studio *s, watcher *w) {
    cr_assert_not(read_all(w).went_back);
    buffer_free(&w->frames);
    studio_destroy(s);
}

Test(pause, the_delayed_view_stays_a_delay_of_play_behind_and_says_why) {
    for (int offset = 0; offset < STATE_EVERY_TICKS; offset++) {
        watcher w = {0}, newcomer = {0};
        studio *s = start_playing(&w);
        studio_run(s, offset);
        lockon_tick last_played = s->tick;
        order(s, MATCH_PAUSE);
        cr_assert_eq(read_all(&w).phase, LOCKON_MATCH_PAUSED);

        size_t states = w.counts[STREAM_STATE], held_bytes = feed_count(s->feed).held_bytes;
        studio_run(s, 10 * DELAY_TICKS);
        cr_assert_eq(w.counts[STREAM_STATE] - states, 10 * DELAY_TICKS / STATE_EVERY_TICKS);
        cr_assert_eq(feed_count(s->feed).held_bytes, held_bytes);
        watcher_join(&newcomer, s->feed, FEED_DELAYED);
        studio_run(s, STATE_EVERY_TICKS);
        cr_assert_eq(read_all(&newcomer).phase, LOCKON_MATCH_PAUSED);
        cr_assert_eq(newcomer.opening[3], STREAM_STATE);
        cr_assert_eq(newcomer.newest_tick, w.newest_tick);

        for (int played = 0; played < DELAY_TICKS; played++) {
            cr_assert_leq(w.newest_tick, last_played - DELAY_TICKS + played);
            if (played == 0) order(s, MATCH_RESUME);
            if (played > 0) studio_run(s, 1);
            cr_assert_eq(read_all(&w).phase, LOCKON_MATCH_PLAYING);
        }
        studio_run(s, 1);
        cr_assert_eq(w.newest_tick, s->tick - DELAY_TICKS);
        cr_assert_eq(w.counts[STREAM_MAP], 1);
        buffer_free(&newcomer.frames);
        finish(s, &w);
    }
}

static void visit(studio *s, lockon_id id) {
    command join = {.type = COMMAND_JOIN, .player_id = id};
    join.join = (join_command){.name = "visitor", .team = COMMAND_ANY, .class_index = COMMAND_ANY};
    studio_step(s, &join, 1);
    studio_step(s, &(command){.type = COMMAND_LEAVE, .player_id = id}, 1);
}

Test(pause, its_events_come_a_delay_of_play_later) {
    watcher w = {0};
    studio *s = start_playing(&w);
    size_t joins = read_all(&w).joins;
    order(s, MATCH_PAUSE);
    visit(s, 100);
    studio_run(s, 2 * DELAY_TICKS);
    order(s, MATCH_RESUME);
    studio_run(s, DELAY_TICKS - 2);
    cr_assert_eq(read_all(&w).joins, joins);
    studio_run(s, 1);
    cr_assert_eq(read_all(&w).joins, joins + 1);
    finish(s, &w);
}

Test(pause, endless_comings_and_goings_take_bounded_memory_and_cost_no_play) {
    watcher w = {0};
    studio *s = start_playing(&w);
    order(s, MATCH_PAUSE);
    feed_unsubscribe(s->feed, &w.viewer);
    for (lockon_id id = 100; id < 3000; id++) visit(s, id);
    size_t held_bytes = feed_count(s->feed).held_bytes;
    for (lockon_id id = 3000; id < 4000; id++) visit(s, id);
    cr_assert_eq(feed_count(s->feed).held_bytes, held_bytes);
    buffer_free(&w.frames);
    w = (watcher){0};
    watcher_join(&w, s->feed, FEED_DELAYED);
    order(s, MATCH_RESUME);
    studio_run(s, DELAY_TICKS);
    cr_assert_eq(w.counts[STREAM_MAP], 2, "it starts afresh for what it left out");
    cr_assert_eq(read_all(&w).players, STUDIO_PLAYERS);
    cr_assert_eq(feed_count(s->feed).skipped_ticks, 0);
    finish(s, &w);
}

Test(pause, a_match_that_ends_in_one_is_shown_at_its_own_pace_before_the_feed_is_drained) {
    watcher w = {0};
    studio *s = start_playing(&w);
    lockon_tick last_played = s->tick;
    order(s, MATCH_PAUSE);
    studio_run(s, 5 * DELAY_TICKS);
    order(s, MATCH_END);
    for (int i = 1; i <= DELAY_TICKS; i++) {
        cr_assert_not(feed_drained(s->feed));
        cr_assert_leq(w.newest_tick, last_played - DELAY_TICKS + i);
        feed_tick(s->feed, NULL, ++s->tick);
    }
    cr_assert(feed_drained(s->feed));
    cr_assert_eq(read_all(&w).phase, LOCKON_MATCH_ENDED);
    finish(s, &w);
}

Test(pause, the_match_before_plays_out_and_the_paused_one_is_not_begun) {
    watcher w = {0};
    studio *s = start_playing(&w);
    order(s, MATCH_END);
    lockon_tick last_of_first = s->tick, end = feed_present(s->feed);
    world_destroy(s->world);
    s->plan.match_id = "second";
    s->plan.first_tick = s->tick + 1;
    s->world = world_create(&s->plan, NULL);
    feed_start_afresh(s->feed);
    studio_step(s, NULL, 0);
    order(s, MATCH_PAUSE);
    while (s->tick < last_of_first + DELAY_TICKS) {
        cr_assert_lt(feed_shown(s->feed), end);
        studio_step(s, NULL, 0);
    }
    cr_assert_eq(read_all(&w).phase, LOCKON_MATCH_ENDED);
    studio_run(s, 5 * DELAY_TICKS);
    cr_assert_eq(feed_shown(s->feed), end);
    cr_assert_eq(w.newest_tick, last_of_first);
    cr_assert_eq(read_all(&w).phase, LOCKON_MATCH_PAUSED);

    order(s, MATCH_RESUME);
    while (w.newest_tick == last_of_first) studio_run(s, 1);
    cr_assert_eq(feed_present(s->feed), end + 1 + DELAY_TICKS);
    finish(s, &w);
}
