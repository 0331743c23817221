// An independent model of marks, as witness.c is of locks. From a world's events alone it keeps
// every tick's marks whole, and works out the verdict and the shots that each salvo claim deserves.
#include <stdlib.h>
#include <string.h>

#include "math/random.h"
#include "probe.h"

enum { PLAYERS = 16, TICKS = 2000, IDS = 1 << 16, REWIND_TICKS = 21, RIFLE = 2 };

static const char arena[] =
    "match: {mode: freeForAll, respawn: 0.1 s}\n"
    "rules: {maxRewind: 21 frames}\n"
    "map: {boxes: [{min: [-1, -9, -4], max: [1, 9, 4]}]}\n"
    "targeting:\n"
    "  default: {cone: {horizontal: 120}, range: {max: 14}, occlusionGrace: 3 frames}\n"
    "  slow: {cone: {horizontal: 60}, lockTime: 12 frames}\n"
    "weapons:\n"
    "  quick: {kind: projectile, damage: 9, speed: 90, lifetime: 0.3 s, launch: target,\n"
    "          multiLock: {max: 3, interval: 4 frames}}\n"
    "  heavy: {kind: projectile, damage: 9, speed: 90, lifetime: 0.3 s, launch: target,\n"
    "          targeting: slow, multiLock: {max: 6, perTarget: 2}}\n"
    "  rifle: {kind: hitscan}\n";

typedef struct noted_mark {
    lockon_id target_id;
    uint32_t seq; // at its beginning, which tells it from the owner's others
    bool complete;
} noted_mark;

typedef struct holding {
    lockon_id actor_id;
    uint32_t seq, weapon, count;
    noted_mark marks[MAX_MARKS];
} holding;

typedef struct modelled_player {
    holding now, past[TICKS];
    uint32_t spent_seq; // the marks that began by then were fired or put away
    lockon_tick floor_tick;
    input_command input;
    lockon_id due[MAX_MARKS]; // the targets of the salvo that was last accepted
    uint32_t due_count, launched, claimed_seq;
} modelled_player;

typedef struct model {
    uint64_t seed;
    rng random;
    lockon_tick tick;
    modelled_player players[PLAYERS + 1];
    bool alive[IDS];
    lockon_tick uncloaked_tick[IDS];
    struct {
        lockon_id target_id;
        uint32_t seq;
    } shots[IDS];
} model;

static struct {
    size_t verdicts[NAME_LIST_COUNT(LOCKON_VERDICTS)], forged, replayed, late_accepted, hits;
} seen;

#define require(m, condition) \
    do { \
        if (!(condition)) \
            cr_assert_fail("seed %d, tick %d: %s", (int)(m)->seed, (int)(m)->tick, #condition); \
    } while (0)

static void note_mark(model *m, modelled_player *p, const lockon_event *e) {
    holding *h = &p->now;
    bool complete = e->lock.phase == LOCKON_PHASE_LOCKED;
    noted_mark *mark = h->marks, *end = h->marks + h->count;
    if (e->mark_seq == h->seq) {
        while (mark < end && (mark->target_id != e->other_id || mark->complete)) mark++;
        require(m, complete && mark < end);
        mark->complete = true;
        return;
    }
    require(m, e->mark_seq == ++h->seq);
    if (e->lock.phase != LOCKON_PHASE_NONE) {
        require(m, h->count < 6 && m->alive[e->other_id] && h->weapon != RIFLE);
        h->marks[h->count++] = (noted_mark){e->other_id, h->seq, complete};
        return;
    }
    while (mark < end && mark->target_id != e->other_id) mark++;
    require(m, mark < end && e->lock.break_reason != LOCKON_BREAK_NONE);
    memmove(mark, mark + 1, (size_t)(end - mark - 1) * sizeof *mark);
    h->count--;
}

static lockon_verdict rule_on(model *m, modelled_player *p) {
    const lockon_claim *c = &p->input.claim;
    if (c->lock_tick > m->tick) return LOCKON_VERDICT_FUTURE_TICK;
    if (p->floor_tick < m->tick - REWIND_TICKS) p->floor_tick = m->tick - REWIND_TICKS;
    if (p->floor_tick < c->lock_tick) p->floor_tick = c->lock_tick;
    lockon_tick tick = p->floor_tick;
    const holding *then = tick == m->tick ? &p->now : tick < 0 ? &(holding){0} : &p->past[tick];
    bool own = then->actor_id == p->now.actor_id && then->weapon == p->now.weapon;
    uint32_t unspent = 0, complete = 0;
    for (const noted_mark *mark = then->marks; own && mark < then->marks + then->count; mark++) {
        if (mark->seq <= p->spent_seq) continue;
        unspent++;
        complete += mark->complete;
        if (mark->complete && m->alive[mark->target_id] &&
            m->uncloaked_tick[mark->target_id] <= tick)
            p->due[p->due_count++] = mark->target_id;
    }
    seen.replayed += own && then->count && !unspent && c->mark_seq == then->seq;
    if (!unspent || c->mark_seq != then->seq) {
        if (tick != c->lock_tick) return LOCKON_VERDICT_TOO_OLD;
        return unspent ? LOCKON_VERDICT_WRONG_SEQ : LOCKON_VERDICT_NO_LOCK;
    }
    if (!complete) return LOCKON_VERDICT_STILL_ACQUIRING;
    return p->due_count ? LOCKON_VERDICT_OK : LOCKON_VERDICT_TARGET_GONE;
}

static void note_attack(model *m, modelled_player *p, const lockon_event *e) {
    p->due_count = p->launched = 0;
    lockon_verdict deserved = rule_on(m, p);
    if (deserved != LOCKON_VERDICT_OK || e->verdict == LOCKON_VERDICT_BUSY) p->due_count = 0;
    if (e->verdict == LOCKON_VERDICT_BUSY) return; // which says nothing of the claim
    require(m, e->verdict == deserved && e->mark_seq == p->input.claim.mark_seq);
    seen.verdicts[deserved]++;
    seen.forged += deserved >= LOCKON_VERDICT_FUTURE_TICK && deserved <= LOCKON_VERDICT_WRONG_SEQ;
    if (deserved != LOCKON_VERDICT_OK) return;
    seen.late_accepted += e->mark_seq != p->now.seq;
    p->spent_seq = p->now.seq;
    p->claimed_seq = e->mark_seq;
}

static void note_event(model *m, const lockon_event *e) {
    modelled_player *p = &m->players[e->player_id];
    require(m, e->actor_id < IDS && e->projectile_id < IDS);
    switch (e->type) {
    case LOCKON_EVENT_SPAWNED:
        require(m, p->now.count == 0);
        p->now = (holding){e->actor_id, .weapon = p->input.input.weapon};
        p->spent_seq = 0;
        p->floor_tick = INT64_MIN;
        m->alive[e->actor_id] = true;
        break;
    case LOCKON_EVENT_DIED: m->alive[e->actor_id] = false; break;
    case LOCKON_EVENT_MARK: note_mark(m, p, e); break;
    case LOCKON_EVENT_ATTACK: note_attack(m, p, e); break;
    case LOCKON_EVENT_LAUNCHED:
        require(m, p->launched < p->due_count && e->other_id == p->due[p->launched++]);
        m->shots[e->projectile_id].target_id = e->other_id;
        m->shots[e->projectile_id].seq = p->claimed_seq;
        break;
    case LOCKON_EVENT_DAMAGE:
        require(m, e->lock.target_id && e->lock.target_id == m->shots[e->projectile_id].target_id);
        require(m, e->mark_seq == m->shots[e->projectile_id].seq);
        seen.hits++;
        break;
    default: break;
    }
}

static void note_tick(model *m, const world *w) {
    size_t count;
    for (const lockon_actor *a = world_actors(w, &count); count--; a++)
        if (a->flags & LOCKON_FLAG_STEALTHED) m->uncloaked_tick[a->id] = m->tick + 1;
    const lockon_event *events = world_events(w, &count);
    for (size_t i = 0; i < count; i++) {
        bool changes = events[i].type == LOCKON_EVENT_MARK &&
                       events[i].mark_seq != m->players[events[i].player_id].now.seq;
        require(m, world_evidence(w, i) || (!changes && events[i].verdict == LOCKON_VERDICT_OK));
        note_event(m, &events[i]);
    }
    for (modelled_player *p = m->players + 1; p <= m->players + PLAYERS; p++) {
        lockon_mark marks[MAX_MARKS];
        require(m, p->launched == p->due_count);
        require(m, world_marks(w, p->now.actor_id, marks) == p->now.count);
        for (uint32_t i = 0; i < p->now.count; i++)
            require(m, marks[i].target_id == p->now.marks[i].target_id &&
                           p->now.marks[i].seq > p->spent_seq);
        p->past[m->tick] = p->now;
    }
}

// An honest claim at the player's own lag, most often spoilt in one way.
static lockon_claim forge(model *m, lockon_id who) {
    rng *r = &m->random;
    const modelled_player *p = &m->players[who], *other = &m->players[1 + rng_below(r, PLAYERS)];
    lockon_tick tick = m->tick - 1 - (who * 5 + m->tick / 300) % (REWIND_TICKS + 3);
    if (tick < 0) tick = 0;
    uint32_t seq = p->past[tick].seq;
    switch (rng_below(r, 30) ? 1 + rng_below(r, 6) : 0) {
    case 0: break;
    case 1: seq += rng_below(r, 2) ? 1 : UINT32_MAX; break;
    case 2: seq ^= 1u << rng_below(r, 32); break;
    case 3: seq = other->past[tick].seq; break;
    case 4: seq = p->claimed_seq; break;
    case 5: seq = p->past[rng_below(r, (uint32_t)tick + 1)].seq; break;
    default: tick += (rng_below(r, 2) ? 1 : -1) * (INT64_C(32) << rng_below(r, 50)); seq += 2;
    }
    return (lockon_claim){.lock_tick = tick, .view_tick = tick, .mark_seq = seq};
}

static size_t stir(model *m, lockon_id who, command *out) {
    rng *r = &m->random;
    modelled_player *p = &m->players[who];
    size_t count = 0;
    if (m->tick == 0) out[count++] = (command){COMMAND_JOIN, who, .join.posed = true};
    if (m->tick == 0 || rng_below(r, 60) == 0) {
        set_command set = {SET_POSITION | SET_TELEPORT | SET_AIM | SET_FLAGS,
                           .position = vec3_scale(vec3_horizontal(rng_direction(r)), 12),
                           .flags = rng_below(r, 5) ? 0 : LOCKON_FLAG_STEALTHED};
        set.aim = vec3_sub(rng_direction(r), vec3_scale(set.position, 0.1f));
        out[count++] = (command){COMMAND_SET, who, .set = set};
    }
    if (rng_below(r, 90) == 0) p->now.weapon = rng_below(r, 5) / 2;
    if (p->now.weapon != p->input.input.weapon) p->spent_seq = p->now.seq;
    p->input = (input_command){
        .input = {.weapon = p->now.weapon, .pressed = p->now.weapon == RIFLE ? 0 : ATTACK},
        .claim = forge(m, who),
        .window_ticks = INT32_MAX};
    out[count++] = (command){COMMAND_INPUT, who, .input = p->input};
    return count;
}

static void watch_world(uint64_t seed) {
    range_open("%s", arena);
    model *m = calloc(1, sizeof *m);
    cr_assert(m);
    m->seed = m->random.state = seed;
    for (; m->tick < TICKS; m->tick++) {
        command commands[3 * PLAYERS];
        size_t count = 0;
        for (lockon_id who = 1; who <= PLAYERS; who++) count += stir(m, who, commands + count);
        (m->tick % 8 ? world_step : step_checked)(range_world, commands, count);
        note_tick(m, range_world);
    }
    free(m);
}

Test(salvos, of_a_million_forged_replayed_and_borrowed_claims_none_is_accepted,
     .fini = range_close) {
    for (uint64_t seed = 1; seen.forged < 1000000; seed++) {
        cr_assert_lt(seed, 200, "the worlds yield too few forgeries");
        watch_world(seed);
    }
    cr_assert(seen.replayed > 10000 && seen.late_accepted > 1000 && seen.hits > 10000,
              "%zu, %zu, %zu", seen.replayed, seen.late_accepted, seen.hits);
    for (int verdict = LOCKON_VERDICT_FUTURE_TICK; verdict <= LOCKON_VERDICT_TARGET_GONE; verdict++)
        cr_assert(verdict == LOCKON_VERDICT_WRONG_TARGET || seen.verdicts[verdict] > 200,
                  "%s is hardly tried", lockon_verdict_name(verdict));
}
