#include "catalogue.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

// An hour of 64 players has one or two million events.
enum {
    MAX_ROUTINE_ENTRIES = 8 << 20,
    MAX_ENTRIES = 12 << 20,
    MAX_IDS = 1 << 20,
    MAX_ROUNDS = 1024
};
enum { MAX_ARENA_BYTES = 16 << 20 };
enum { LISTED_FRAMES = 1 << STREAM_MATCH | 1 << STREAM_EVENT };

typedef struct life {
    lockon_id actor_id, player_id;
} life;

// A reload may renumber the weapons.
typedef struct arena_frame {
    lockon_tick tick;
    size_t offset, size;
} arena_frame;

struct catalogue {
    replay *replay;
    lockon_tick first_tick;
    contents contents;
    size_t entry_capacity, player_capacity, round_capacity;
    life *lives; // by actor id
    replay_mark *chunks;
    arena_frame *arenas;
    size_t life_count, life_capacity, chunk_count, chunk_capacity, arena_count, arena_capacity;
    byte_buffer arena_bytes, closing;
    bool failed;

    lockon_tick tick; // that is being indexed
    uint32_t place;
};

// Of the first item whose id, its first member, is not below `id`.
static size_t position_of(const void *items, size_t count, size_t size, lockon_id id) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (*(const lockon_id *)((const char *)items + middle * size) < id) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

static participant *find_player(const catalogue *c, lockon_id id) {
    const contents *all = &c->contents;
    size_t at = position_of(all->players, all->player_count, sizeof *all->players, id);
    return at < all->player_count && all->players[at].id == id ? &all->players[at] : NULL;
}

static lockon_id player_of(const catalogue *c, lockon_id actor_id) {
    size_t at = position_of(c->lives, c->life_count, sizeof *c->lives, actor_id);
    return at < c->life_count && c->lives[at].actor_id == actor_id ? c->lives[at].player_id : 0;
}

// ---- Indexing

#define HAS_ROOM(c, items, count, capacity) \
    (ARRAY_RESERVE(items, capacity, (count) + 1) || !((c)->failed = true))

static void add_life(catalogue *c, life l) {
    if (l.actor_id == 0 || player_of(c, l.actor_id) || c->life_count == MAX_IDS ||
        !HAS_ROOM(c, c->lives, c->life_count, c->life_capacity))
        return;
    size_t at = position_of(c->lives, c->life_count, sizeof l, l.actor_id);
    memmove(c->lives + at + 1, c->lives + at, (c->life_count++ - at) * sizeof l);
    c->lives[at] = l;
}

// NULL if there is no room for it.
static participant *add_player(catalogue *c, lockon_id id, lockon_id actor_id, const char *name) {
    contents *all = &c->contents;
    if (id == 0) return NULL;
    add_life(c, (life){actor_id, id});
    participant *p = find_player(c, id);
    if (p || all->player_count == MAX_IDS ||
        !HAS_ROOM(c, all->players, all->player_count, c->player_capacity))
        return p;
    size_t at = position_of(all->players, all->player_count, sizeof *p, id);
    p = &all->players[at];
    memmove(p + 1, p, (all->player_count++ - at) * sizeof *p);
    *p = (participant){.id = id};
    text_copy(p->name, sizeof p->name, name);
    return p;
}

static void add_entry(catalogue *c, entry e) {
    contents *all = &c->contents;
    if (all->entry_count >= (e.kind <= ENTRY_MATCH ? MAX_ENTRIES : MAX_ROUTINE_ENTRIES)) {
        all->omitted++;
    } else if (HAS_ROOM(c, all->entries, all->entry_count, c->entry_capacity)) {
        e.ticks = (uint32_t)(c->tick - c->first_tick);
        e.place = c->place;
        all->entries[all->entry_count++] = e;
    }
}

static entry_kind kind_of(const lockon_event *e) {
    switch (e->type) {
    case LOCKON_EVENT_ATTACK: return verdict_is_refusal(e->verdict) ? ENTRY_REFUSAL : ENTRY_SHOT;
    case LOCKON_EVENT_DAMAGE: return verdict_is_refusal(e->verdict) ? ENTRY_REFUSAL : ENTRY_HIT;
    case LOCKON_EVENT_DIED: return ENTRY_KILL;
    case LOCKON_EVENT_LOCK: return e->lock.target_id ? ENTRY_LOCK : ENTRY_LOST;
    case LOCKON_EVENT_LOCK_FAILED: return ENTRY_FAILED;
    case LOCKON_EVENT_JOINED:
    case LOCKON_EVENT_LEFT:
    case LOCKON_EVENT_SPAWNED: return ENTRY_ARRIVAL;
    default: return ENTRY_SHOT;
    }
}

static void index_event(catalogue *c, const lockon_event *e) {
    entry added = {.player_id = e->player_id, .kind = kind_of(e)};
    if (added.kind == ENTRY_ARRIVAL) add_player(c, e->player_id, e->actor_id, e->name);
    if (added.kind == ENTRY_HIT) added.victim_id = player_of(c, e->other_id);
    if (added.kind == ENTRY_KILL) {
        added.player_id = player_of(c, e->other_id);
        added.victim_id = e->player_id;
    }
    if (added.kind == ENTRY_REFUSAL) {
        participant *p = find_player(c, e->player_id);
        if (p) p->refusals++;
        added.verdict = (uint8_t)e->verdict;
    }
    add_entry(c, added);
}

static const char *winner_of(const catalogue *c, const stream_match *m) {
    uint32_t team = m->match.winner_team;
    if (team >= 1 && team <= m->team_count) return m->teams[team - 1].name;
    const participant *p = find_player(c, m->match.winner_player_id);
    return p ? p->name : "";
}

static void index_match(catalogue *c, const stream_match *m) {
    contents *all = &c->contents;
    for (size_t i = 0; i < m->player_count; i++) {
        const lockon_player *told = &m->players[i];
        participant *p = add_player(c, told->id, told->actor_id, told->name);
        if (p) p->npc = told->npc;
    }
    const lockon_match *now = &m->match;
    if (now->phase != all->match.phase || now->round != all->match.round)
        add_entry(c, (entry){.kind = ENTRY_MATCH});
    bool is_new_round =
        all->round_count == 0 || all->rounds[all->round_count - 1].round != now->round;
    if (now->phase == LOCKON_MATCH_PLAYING && is_new_round && all->round_count < MAX_ROUNDS &&
        HAS_ROOM(c, all->rounds, all->round_count, c->round_capacity))
        all->rounds[all->round_count++] = (round_start){now->round, c->tick};
    all->match = *now;
    text_copy(all->winner, sizeof all->winner, winner_of(c, m));
}

static void index_arena(catalogue *c, const stream_frame *frame) {
    text_copy(c->contents.arena_name, sizeof c->contents.arena_name, frame->arena.name);
    c->contents.mode = frame->arena.mode;
    size_t offset = c->arena_bytes.size;
    if (offset > MAX_ARENA_BYTES || !HAS_ROOM(c, c->arenas, c->arena_count, c->arena_capacity))
        return;
    stream_pack(&c->arena_bytes, frame);
    c->arenas[c->arena_count++] = (arena_frame){c->tick, offset, c->arena_bytes.size - offset};
}

static void index_frame(void *context, const stream_frame *frame) {
    catalogue *c = context;
    if (frame->kind == STREAM_ARENA) {
        index_arena(c, frame);
        return;
    }
    if (frame->kind == STREAM_MATCH) index_match(c, &frame->match);
    if (frame->kind == STREAM_EVENT) index_event(c, &frame->event.event);
    c->place++;
}

static void index_replay(catalogue *c) {
    replay_tick tick;
    while (!c->failed && replay_next(c->replay, &tick)) {
        replay_mark mark = replay_get_mark(c->replay);
        bool is_new_chunk =
            c->chunk_count == 0 || c->chunks[c->chunk_count - 1].offset != mark.offset;
        if (is_new_chunk && HAS_ROOM(c, c->chunks, c->chunk_count, c->chunk_capacity))
            c->chunks[c->chunk_count++] = mark;
        c->tick = tick.tick;
        c->place = 0;
        if (!stream_unpack_only(tick.frames, LISTED_FRAMES | 1 << STREAM_ARENA, index_frame, c,
                                NULL))
            replay_reject(c->replay, &tick);
    }
    stream_bytes closing = replay_closing_frames(c->replay);
    buffer_append(&c->closing, closing.data, closing.size);
    stream_unpack_only(closing, LISTED_FRAMES, index_frame, c, NULL);
    c->contents.last_tick = replay_next_tick(c->replay) - 1;
    replay_ending ending = replay_get_ending(c->replay, NULL);
    c->contents.recording = ending == REPLAY_WHOLE ? RECORDING_WHOLE
                            : ending == REPLAY_CUT ? RECORDING_CUT
                                                   : RECORDING_DAMAGED;
}

catalogue *catalogue_create(replay *r) {
    catalogue *c = calloc(1, sizeof *c);
    if (!c) return NULL;
    c->replay = r;
    c->tick = c->first_tick = replay_get_header(r)->first_tick;
    index_replay(c);
    if (!c->failed && !c->arena_bytes.failed && !c->closing.failed) return c;
    catalogue_destroy(c);
    return NULL;
}

void catalogue_destroy(catalogue *c) {
    if (!c) return;
    free(c->contents.entries);
    free(c->contents.players);
    free(c->contents.rounds);
    free(c->lives);
    free(c->chunks);
    free(c->arenas);
    buffer_free(&c->arena_bytes);
    buffer_free(&c->closing);
    free(c);
}

const contents *catalogue_contents(const catalogue *c) {
    return &c->contents;
}

// ---- Recalling

typedef struct recollection {
    const catalogue *catalogue;
    uint32_t wanted, place;
    stream_visitor introduce, visit;
    void *context;
} recollection;

static void introduce_actor(const recollection *r, lockon_id actor_id) {
    const participant *p = find_player(r->catalogue, player_of(r->catalogue, actor_id));
    if (!p) return;
    stream_frame spawn = {
        .kind = STREAM_EVENT,
        .event.event = {.type = LOCKON_EVENT_SPAWNED, .player_id = p->id, .actor_id = actor_id}};
    memcpy(spawn.event.event.name, p->name, sizeof p->name);
    r->introduce(r->context, &spawn);
}

static void introduce_actors(const recollection *r, const stream_event *e) {
    introduce_actor(r, e->event.actor_id);
    introduce_actor(r, e->event.other_id);
    introduce_actor(r, e->event.lock.target_id);
    for (uint32_t i = 0; e->has_evidence && i < e->evidence.candidate_count; i++)
        introduce_actor(r, e->evidence.candidates[i].actor_id);
}

static void recall_frame(void *context, const stream_frame *frame) {
    recollection *r = context;
    if (r->place++ != r->wanted) return;
    if (frame->kind == STREAM_EVENT) introduce_actors(r, &frame->event);
    r->visit(r->context, frame);
}

static void introduce_arena(const recollection *r, lockon_tick tick) {
    const catalogue *c = r->catalogue;
    size_t count = c->arena_count;
    while (count > 0 && c->arenas[count - 1].tick > tick) count--;
    if (count == 0) return;
    const arena_frame *a = &c->arenas[count - 1];
    stream_unpack((stream_bytes){c->arena_bytes.data + a->offset, a->size}, r->introduce,
                  r->context, NULL);
}

// Entries are mostly asked for in order, so the chunk that is open often has the next.
static bool read_tick_again(catalogue *c, lockon_tick wanted, replay_tick *tick) {
    size_t count = c->chunk_count;
    while (count > 0 && c->chunks[count - 1].first_tick > wanted) count--;
    if (count == 0) return false;
    replay_mark chunk = c->chunks[count - 1];
    if (replay_get_mark(c->replay).offset != chunk.offset || replay_next_tick(c->replay) > wanted)
        replay_seek(c->replay, chunk);
    while (replay_next(c->replay, tick))
        if (tick->tick == wanted) return true;
    return false;
}

bool catalogue_recall(catalogue *c, const entry *e, stream_visitor introduce, stream_visitor visit,
                      void *context) {
    recollection r = {c, e->place, 0, introduce, visit, context};
    replay_tick tick;
    if (!read_tick_again(c, c->first_tick + e->ticks, &tick)) return false;
    introduce_arena(&r, tick.tick);
    stream_unpack_only(tick.frames, LISTED_FRAMES, recall_frame, &r, NULL);
    if (tick.tick == c->contents.last_tick)
        stream_unpack_only((stream_bytes){c->closing.data, c->closing.size}, LISTED_FRAMES,
                           recall_frame, &r, NULL);
    return r.place > r.wanted;
}
