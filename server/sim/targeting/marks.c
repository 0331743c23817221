#include "targeting/marks.h"

#include <assert.h>
#include <stdlib.h>

#include "sim/armoury.h"
#include "targeting/breaks.h"
#include "targeting/inspect.h"
#include "world/history.h"
#include "world/output.h"
#include "world/sockets.h"

// Every world has these, since a reload may bring the first multi-lock weapon. They are not even
// cleared, so their pages stay out of memory until a mark needs one.
struct mark_logs {
    uint32_t capacity; // of each slot's
    mark marks[];
};

struct mark_logs *marks_create(const world *w) {
    // Those that stood when the history begins, and one more for each tick since.
    uint32_t capacity = MAX_MARKS + history_depth_ticks(w) + 1;
    struct mark_logs *logs =
        malloc(sizeof *logs + (size_t)w->slot_capacity * capacity * sizeof(mark));
    if (logs) logs->capacity = capacity;
    return logs;
}

mark *marks_of(const world *w, const actor *a) {
    return &w->marks->marks[(size_t)a->slot * w->marks->capacity];
}

// NOLINTBEGIN(bugprone-macro-parentheses): `m` is being declared
#define FOR_EACH_MARK(m, w, a) \
    for (mark *m = marks_of(w, a), *end_ = m + (a)->marker.logged; m < end_; m++)
// NOLINTEND(bugprone-macro-parentheses)

void marks_copy(world *to, const world *from) {
    for (const actor *a = from->actors; a < from->actors + from->slot_count; a++) {
        if (a->marker.logged)
            memcpy(marks_of(to, a), marks_of(from, a), a->marker.logged * sizeof(mark));
    }
}

uint64_t marks_hash(uint64_t hash, const world *w, const actor *a) {
    const marker *state = &a->marker;
    if (!state->active && !a->pub.mark_seq) return hash;
    hash = HASH_INTEGERS(hash, a->pub.mark_seq, state->active, state->weapon, state->wait_ticks);
    FOR_EACH_MARK(m, w, a) {
        hash = HASH_INTEGERS(hash, m->target_id, m->socket, m->held_ticks, m->occluded_ticks,
                             m->smoke_ticks, m->began_tick, m->locked_tick, m->ended_tick);
    }
    return hash;
}

uint32_t marks_seq_at(const world *w, const actor *a, lockon_tick tick) {
    uint32_t seq = a->pub.mark_seq;
    FOR_EACH_MARK(m, w, a) {
        seq -= (m->began_tick > tick) + (m->ended_tick > tick && !mark_is_held(m));
    }
    return seq;
}

static lockon_lock_phase phase_of(const mark *m) {
    if (!mark_is_held(m)) return LOCKON_PHASE_NONE;
    return m->locked_tick == MARK_NOT_YET ? LOCKON_PHASE_ACQUIRING : LOCKON_PHASE_LOCKED;
}

size_t world_marks(const world *w, lockon_id actor_id, lockon_mark out[MAX_MARKS]) {
    const actor *a = actor_find(w, actor_id);
    size_t count = 0;
    if (!a || !a->marker.held) return 0;
    FOR_EACH_MARK(m, w, a) {
        if (mark_is_held(m)) out[count++] = (lockon_mark){m->target_id, phase_of(m), m->progress};
    }
    return count;
}

static uint32_t count_on(const world *w, const actor *a, lockon_id target_id) {
    uint32_t count = 0;
    FOR_EACH_MARK(m, w, a) count += m->target_id == target_id && mark_is_held(m);
    return count;
}

void marks_warn(const world *w, const actor *a) {
    FOR_EACH_MARK(m, w, a) {
        if (mark_is_held(m)) actor_find(w, m->target_id)->pub.locked_by++;
    }
}

static void announce(world *w, const actor *a, const mark *m, lockon_break_reason reason) {
    lockon_event *event = event_add(w, LOCKON_EVENT_MARK, a);
    event->other_id = m->target_id;
    event->mark_seq = a->pub.mark_seq;
    event->lock.phase = phase_of(m);
    event->lock.progress = event->lock.phase == LOCKON_PHASE_LOCKED;
    event->lock.break_reason = reason;
}

// ---- Ending

static void end_mark(world *w, actor *a, mark *m, lock_break why) {
    assert(mark_is_held(m) && why.reason);
    m->ended_tick = w->tick;
    a->marker.held--;
    a->pub.mark_seq++;
    // For an attack, which comes after the warnings are counted.
    actor *target = actor_find(w, m->target_id);
    if (target && target->pub.locked_by) target->pub.locked_by--;
    announce(w, a, m, why.reason);
    event_explain(w, a, why.failed);
}

void marks_end_void(world *w, actor *a) {
    FOR_EACH_MARK(m, w, a) {
        if (!mark_is_held(m)) continue;
        lock_break why = break_by_target(w, a, m->target_id);
        if (why.reason) end_mark(w, a, m, why);
    }
}

void marks_drop(world *w, actor *a, lockon_break_reason reason) {
    FOR_EACH_MARK(m, w, a) {
        if (mark_is_held(m)) end_mark(w, a, m, (lock_break){.reason = reason});
    }
    a->marker = (marker){0};
}

static void forget_old(const world *w, actor *a) {
    if (a->marker.logged == a->marker.held) return;
    lockon_tick oldest = w->tick - history_depth_ticks(w);
    mark *kept = marks_of(w, a);
    FOR_EACH_MARK(m, w, a) {
        if (m->ended_tick > oldest) *kept++ = *m;
    }
    a->marker.logged = (uint16_t)(kept - marks_of(w, a));
}

// ---- Holding

// A profile without a hold cone would let a mark stay anywhere, so its own cone stands in.
static cone_edges holding_cone(const view *v) {
    return v->profile->has_hold_cone ? cone_edges_of(v->profile->hold_cone) : v->cone;
}

// A mark that is complete stays so, whatever a reload asks. Returns whether it has just completed.
static bool acquire(const world *w, const actor *a, mark *m) {
    if (m->locked_tick != MARK_NOT_YET) return false;
    int32_t needed_ticks = w->settings.profiles[a->weapon_profile].lock_ticks;
    bool complete = m->held_ticks >= needed_ticks;
    m->progress = complete ? 1 : (float)m->held_ticks++ / (float)needed_ticks;
    if (complete) m->locked_tick = w->tick;
    return complete;
}

// A target that has several marks is tested once.
typedef struct sighting {
    const actor *target;
    lock_break by_place;
    uint32_t blockers, mark_count;
} sighting;

static sighting sight(const view *v, const cone_edges *edges, const actor *target) {
    uint32_t socket = socket_preferred(v, target);
    sighting seen = {target, .by_place = break_by_place(v, edges, target, socket)};
    // A weak point is preferred only while it is in sight.
    if (!seen.by_place.reason && !socket) seen.blockers = view_blockers(v, target);
    return seen;
}

static void hold_marks(world *w, actor *a, const view *v, const multi_lock_settings *rules) {
    const cone_edges edges = holding_cone(v);
    sighting sightings[MAX_MARKS], *unseen = sightings;
    int32_t kept = 0;
    FOR_EACH_MARK(m, w, a) {
        if (!mark_is_held(m)) continue;
        const actor *target = actor_find(w, m->target_id);
        sighting *seen = sightings;
        while (seen < unseen && seen->target != target) seen++;
        if (seen == unseen) *unseen++ = sight(v, &edges, target);

        lock_break why = seen->by_place;
        if (!profile_targets(v->profile, a, target) || kept >= rules->max ||
            (int32_t)seen->mark_count >= rules->per_target)
            why = (lock_break){.reason = LOCKON_BREAK_RULES_CHANGED};
        if (!why.reason)
            why = break_by_sight(v, seen->blockers, &m->occluded_ticks, &m->smoke_ticks);
        if (why.reason) {
            end_mark(w, a, m, why);
            continue;
        }
        kept++;
        seen->mark_count++;
        if (acquire(w, a, m)) announce(w, a, m, LOCKON_BREAK_NONE);
    }
}

// ---- Beginning

// Those who can take no more marks cost no ray. Nor do those who would lose one in the next tick,
// to a break range or a hold cone that is tighter than the filter.
static void rule_out(contest *c, const multi_lock_settings *rules) {
    const view *v = c->view;
    const cone_edges edges = holding_cone(v);
    for (candidate *one = c->candidates; one < c->candidates + c->count; one++) {
        one->outranked |=
            (int32_t)count_on(v->world, v->owner, one->actor->pub.id) >= rules->per_target ||
            break_by_place(v, &edges, one->actor, one->socket).reason;
    }
}

// The best of the candidates that have fewest marks, or NULL.
static const candidate *least_marked(contest *c, uint32_t *fewest) {
    const candidate *chosen = NULL, *next;
    *fewest = UINT32_MAX;
    for (uint32_t place = 0; *fewest && (next = contest_place(c, place, 0)); place++) {
        uint32_t count = count_on(c->view->world, c->view->owner, next->actor->pub.id);
        if (count >= *fewest) continue;
        *fewest = count;
        chosen = next;
    }
    return chosen;
}

static void gather(world *w, actor *a, const view *v, const multi_lock_settings *rules) {
    contest c = contest_open(v);
    rule_out(&c, rules);
    uint32_t had;
    const candidate *chosen = least_marked(&c, &had);
    if (!chosen) return;

    assert(a->marker.logged < w->marks->capacity);
    mark *m = &marks_of(w, a)[a->marker.logged++];
    *m = (mark){chosen->actor->pub.id, chosen->socket, .began_tick = w->tick,
                .locked_tick = MARK_NOT_YET, .ended_tick = MARK_NOT_YET};
    acquire(w, a, m);
    a->marker.held++;
    a->marker.wait_ticks = rules->interval_ticks;
    a->pub.mark_seq++;
    announce(w, a, m, LOCKON_BREAK_NONE);
    measurement share = {MEASURE_MARKS_ON_TARGET, had + 1, rules->per_target};
    explain_choice(event_explain(w, a, share), &c, chosen);
}

void marks_take_turn(world *w, actor *a) {
    const multi_lock_settings *rules = &w->settings.weapons[a->pub.weapon].multi_lock;
    marks_end_void(w, a);
    if (a->marker.weapon != a->pub.weapon) marks_drop(w, a, LOCKON_BREAK_CANCELLED);
    if (!rules->enabled) {
        marks_drop(w, a, LOCKON_BREAK_RULES_CHANGED);
        return;
    }
    a->marker.active = true;
    a->marker.weapon = (uint8_t)a->pub.weapon;
    a->marker.wait_ticks -= a->marker.wait_ticks > 0;
    forget_old(w, a);

    bool cooling = w->clock < a->fighter.weapons[loadout_slot(a, a->pub.weapon)].ready_clock;
    if ((cooling || actor_is_jammed(a)) && !a->marker.held) return;
    view v = view_of(w, a, &w->settings.profiles[a->pub.profile]);
    if (a->marker.held) hold_marks(w, a, &v, rules);
    if (!cooling && !a->marker.wait_ticks && a->marker.held < rules->max) gather(w, a, &v, rules);
}

const char *marks_fault(const world *w, const actor *a) {
    if (a->marker.logged > w->marks->capacity || a->marker.held > MAX_MARKS ||
        (a->marker.logged && !a->marker.active))
        return "its marks' counts are out of range";
    uint32_t held = 0;
    lockon_tick earliest = a->born_tick;
    FOR_EACH_MARK(m, w, a) {
        if (m->began_tick < earliest || m->began_tick >= w->tick ||
            m->locked_tick < m->began_tick || m->ended_tick <= m->began_tick)
            return "its marks' ticks are out of order";
        earliest = m->began_tick + 1;
        if (!mark_is_held(m)) continue;
        held++;
        if (m->target_id == a->pub.id || !actor_find(w, m->target_id))
            return "it has marked itself, or nobody in the world";
        if ((m->progress == 1) != (m->locked_tick != MARK_NOT_YET))
            return "a mark's progress does not suit its phase";
    }
    if (held != a->marker.held) return "its count of marks is not its log's";
    // Each mark that has come and gone has added two.
    return (a->pub.mark_seq - held) % 2 ? "its markSeq has missed a mark" : NULL;
}
