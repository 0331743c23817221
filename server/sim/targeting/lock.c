#include "targeting/lock.h"

#include <assert.h>

#include "targeting/acquire.h"
#include "targeting/breaks.h"
#include "targeting/inspect.h"
#include "targeting/marks.h"
#include "targeting/sight.h"
#include "world/output.h"

// One actor's turn in the lock stage.
typedef struct turn {
    world *world;
    actor *owner;
    view view;
    contest contest; // opened on first use
    bool contest_is_open;
} turn;

static contest *contest_of(turn *t) {
    if (!t->contest_is_open) t->contest = contest_open(&t->view);
    t->contest_is_open = true;
    return &t->contest;
}

static bool pressed(const actor *a, uint32_t button) {
    return a->input.input.pressed & button;
}

// `reason` is why the lock before it ended, even if a soft one has kept its target.
static void announce(world *w, actor *a, lockon_break_reason reason) {
    event_add(w, LOCKON_EVENT_LOCK, a)->lock = a->pub.lock;
    lockon_id hard_id = a->pub.lock.mode == LOCKON_MODE_HARD ? a->pub.lock.target_id : 0;
    overt_lock *overt = &a->overt;
    if (!hard_id && !overt->target_id) event_withhold(w);
    if (hard_id != overt->target_id)
        *overt = (overt_lock){hard_id, overt->switch_seq + 1,
                              overt->target_id ? reason : LOCKON_BREAK_NONE};
    event_veil_lock(w, *overt);
}

// A lock that is complete stays so until it is put on trial, whatever `byState` or a reload asks.
static void update_phase(turn *t) {
    actor *a = t->owner;
    lockon_lock *lock = &a->pub.lock;
    if (lock->phase == LOCKON_PHASE_LOCKED && !a->lock.on_trial) return;
    int32_t needed_ticks = t->world->settings.profiles[a->weapon_profile].lock_ticks;
    int32_t ticks = a->lock.held_ticks - (a->lock.soft_discounted ? a->lock.soft_ticks : 0);
    bool fits =
        !a->lock.on_trial || acquire_accepts(&t->view, actor_find(t->world, lock->target_id));
    bool complete = fits && ticks >= needed_ticks;
    lock->phase = complete ? LOCKON_PHASE_LOCKED : LOCKON_PHASE_ACQUIRING;
    lock->progress = complete ? 1 : fits ? (float)ticks / (float)needed_ticks : 0;
    if (complete) a->lock.on_trial = false;
}

// Or the lock of a quick weapon with a long reach would serve every other.
static void take_up_profile(const world *w, actor *a, uint32_t weapon_profile) {
    if (weapon_profile == a->weapon_profile) return;
    a->weapon_profile = weapon_profile;
    if (!a->pub.lock.target_id) return;
    a->lock.soft_discounted = w->settings.profiles[weapon_profile].soft == SOFT_NEVER;
    a->lock.on_trial = true;
}

static void replace_target(actor *a, lockon_id target_id, lockon_break_reason reason) {
    a->pub.lock = (lockon_lock){
        .target_id = target_id, .switch_seq = a->pub.lock.switch_seq + 1, .break_reason = reason};
    a->lock = (lock_state){0};
}

static void end_lock(world *w, actor *a, lock_break why) {
    assert(a->pub.lock.target_id && why.reason);
    replace_target(a, 0, why.reason);
    announce(w, a, why.reason);
    event_explain(w, a, why.failed);
}

static void take_target(turn *t, const candidate *chosen, lockon_lock_mode mode, lock_break why) {
    actor *a = t->owner;
    assert(chosen->actor != a && !actor_is_gone(chosen->actor) && mode != LOCKON_MODE_NONE);
    replace_target(a, chosen->actor->pub.id, why.reason);
    a->pub.lock.mode = mode;
    a->pub.lock.socket = chosen->socket;
    update_phase(t);
    announce(t->world, a, why.reason);
    explain_choice(event_explain(t->world, a, why.failed), contest_of(t), chosen);
}

// Keeps the target for another tick, in this mode. `ended` is why a lock on it has just ended.
static void hold_target(turn *t, lockon_lock_mode mode, lockon_break_reason ended) {
    actor *a = t->owner;
    lockon_lock before = a->pub.lock;
    a->pub.lock.mode = mode;
    if (mode == LOCKON_MODE_HARD) a->lock.rival_count = 0;
    if (a->lock.held_ticks < INT32_MAX) {
        a->lock.held_ticks++;
        a->lock.soft_ticks += before.mode == LOCKON_MODE_SOFT;
    }
    update_phase(t);
    if (mode != before.mode || a->pub.lock.phase != before.phase) announce(t->world, a, ended);
}

static void report_failure(turn *t, measure what) {
    event_add(t->world, LOCKON_EVENT_LOCK_FAILED, t->owner);
    evidence *reasons = event_explain(t->world, t->owner, (measurement){.what = what});
    if (what == MEASURE_NONE) explain_misses(reasons, &t->view);
}

// ---- Switching

static candidate current_target(turn *t) {
    const lockon_lock *lock = &t->owner->pub.lock;
    return contest_score(contest_of(t), actor_find(t->world, lock->target_id), lock->socket);
}

static bool may_switch(const turn *t) {
    const actor *target = actor_find(t->world, t->owner->pub.lock.target_id);
    return t->view.profile->switch_during_super_armor ||
           !(target->pub.flags & LOCKON_FLAG_SUPER_ARMOR);
}

// The least score that leads `current` by the margin. Scores are sums of rounded terms, so a lead
// that equals the margin by arithmetic is given a hair's benefit; an equal score never leads.
static float score_to_beat(const turn *t, const candidate *current) {
    const float hair = 1e-6f * float_max(current->score, 1);
    return current->score + float_max(t->view.profile->switch_margin - hair, hair);
}

static lock_break switched(const turn *t, const candidate *from, const candidate *to) {
    return (lock_break){
        LOCKON_BREAK_SWITCHED,
        {MEASURE_SCORE_LEAD, to->score - from->score, t->view.profile->switch_margin}};
}

static int32_t ticks_as_rival(const lock_state *lock, lockon_id id) {
    for (uint32_t i = 0; i < lock->rival_count; i++) {
        if (lock->rivals[i].actor_id == id)
            return lock->rivals[i].ticks + (lock->rivals[i].ticks < INT32_MAX);
    }
    return 0;
}

// Times each of the leading rivals on its own. Returns the best that has led for long enough.
static const candidate *time_rivals(turn *t, const candidate *current) {
    lock_state *lock = &t->owner->lock, before = *lock;
    float least_score = current->outranked ? 0 : score_to_beat(t, current);
    const candidate *winner = NULL;
    for (lock->rival_count = 0; lock->rival_count < LOCK_RIVALS; lock->rival_count++) {
        const candidate *next = contest_place(contest_of(t), lock->rival_count, least_score);
        if (!next) break;
        int32_t ticks = ticks_as_rival(&before, next->actor->pub.id);
        lock->rivals[lock->rival_count] = (rival){next->actor->pub.id, ticks};
        if (!winner && ticks >= t->view.profile->switch_dwell_ticks) winner = next;
    }
    return winner;
}

static void follow_best(turn *t) {
    candidate current = current_target(t);
    const candidate *winner = time_rivals(t, &current);
    if (!winner || !may_switch(t)) {
        hold_target(t, LOCKON_MODE_SOFT, LOCKON_BREAK_NONE);
        return;
    }
    lock_break why = switched(t, &current, winner);
    if (current.outranked) why.failed = (measurement){0};
    take_target(t, winner, LOCKON_MODE_SOFT, why);
}

static void cycle(turn *t) {
    const actor *a = t->owner;
    int way = pressed(a, LOCKON_BUTTON_CYCLE_RIGHT) - pressed(a, LOCKON_BUTTON_CYCLE_LEFT);
    if (!way || a->pub.lock.mode != LOCKON_MODE_HARD || !may_switch(t)) return;

    candidate current = current_target(t);
    bool by_margin = t->view.profile->cycle_needs_margin;
    const candidate *next =
        contest_cycle(contest_of(t), &current, way, by_margin ? score_to_beat(t, &current) : 0);
    if (!next) return;
    lock_break why = switched(t, &current, next);
    if (!by_margin) why.failed = (measurement){0};
    take_target(t, next, LOCKON_MODE_HARD, why);
}

// ---- Starting

// The kind of lock to look for, now that there is none or the last has just ended for `reason`.
static lockon_lock_mode mode_wanted(const turn *t, lockon_break_reason reason) {
    const actor *a = t->owner;
    const lockon_input *input = &a->input.input;
    bool was_hard = a->pub.lock.mode == LOCKON_MODE_HARD;
    if (input->held & LOCKON_BUTTON_FREE_AIM || actor_is_jammed(a)) return LOCKON_MODE_NONE;
    if (pressed(a, LOCKON_BUTTON_UNLOCK)) {
        if (!was_hard) return LOCKON_MODE_NONE;
    } else if (may_hard_lock(t->world, a)) {
        // A press during a hard lock does nothing, so it cannot undo a dodge or a stun either.
        bool shaken = reason == LOCKON_BREAK_DODGED || reason == LOCKON_BREAK_HITSTUN;
        bool chains =
            was_hard && reason == LOCKON_BREAK_TARGET_DIED && (input->held & LOCKON_BUTTON_LOCK);
        if ((pressed(a, LOCKON_BUTTON_LOCK) && !shaken) || chains) return LOCKON_MODE_HARD;
    }
    bool overridden = input->look > t->view.profile->look_override;
    return wants_soft_lock(a, t->view.profile) && !overridden ? LOCKON_MODE_SOFT : LOCKON_MODE_NONE;
}

// Ends the lock, if `ended` has a reason, and picks afresh, as one change.
static void pick_afresh(turn *t, lock_break ended) {
    actor *a = t->owner;
    lockon_lock_mode mode = mode_wanted(t, ended.reason);
    measurement tie = {0};
    const candidate *chosen = mode ? contest_pick(contest_of(t), &t->world->random, &tie) : NULL;
    bool failed = !chosen && mode == LOCKON_MODE_HARD && pressed(a, LOCKON_BUTTON_LOCK);

    if (!chosen) {
        if (ended.reason) end_lock(t->world, a, ended);
    } else if (chosen->actor->pub.id == a->pub.lock.target_id) {
        a->pub.lock.socket = chosen->socket;
        a->lock.occluded_ticks = a->lock.smoke_ticks = 0;
        hold_target(t, mode, ended.reason);
    } else {
        if (!ended.failed.what) ended.failed = tie;
        take_target(t, chosen, mode, ended);
    }
    if (failed) report_failure(t, MEASURE_NONE);
}

// ---- The stage

static void take_turn(world *w, actor *a) {
    const targeting_profile *profile = &w->settings.profiles[a->pub.profile];
    bool locked = a->pub.lock.target_id, asks = pressed(a, LOCKON_BUTTON_LOCK);
    if (!locked && !asks && !wants_soft_lock(a, profile)) return;

    turn t = {.world = w, .owner = a, .view = view_of(w, a, profile)};
    lock_break ended = locked ? break_by_state(w, a) : (lock_break){0};
    if (locked && !ended.reason) ended = break_by_play(&t.view, a);

    if (!locked || ended.reason) {
        pick_afresh(&t, ended);
    } else if (a->pub.lock.mode == LOCKON_MODE_HARD || (asks && may_hard_lock(w, a))) {
        hold_target(&t, LOCKON_MODE_HARD, LOCKON_BREAK_NONE);
    } else {
        follow_best(&t);
    }
    if (asks && actor_is_jammed(a))
        report_failure(&t, MEASURE_JAMMED);
    else if (asks && !may_hard_lock(w, a))
        report_failure(&t, MEASURE_HARD_LOCK_FORBIDDEN);
    cycle(&t);
}

static void end_if_void(world *w, actor *a) {
    lock_break ended = a->pub.lock.target_id ? break_by_state(w, a) : (lock_break){0};
    if (ended.reason) end_lock(w, a, ended);
    if (a->marker.held) marks_end_void(w, a);
}

static void count_warnings(world *w) {
    actor *end = w->actors + w->slot_count;
    for (actor *a = w->actors; a < end; a++) a->pub.locked_by = 0;
    for (const actor *a = w->actors; a < end; a++) {
        if (a->pub.lock.mode == LOCKON_MODE_HARD)
            actor_find(w, a->pub.lock.target_id)->pub.locked_by++;
        if (a->marker.held) marks_warn(w, a);
    }
}

void locks_stage(world *w) {
    bool paused = match_is_paused(w);
    acquisition_invalidate(w);
    for (actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        if (!a->pub.id) continue;
        uint32_t weapon_profile = profile_of_weapon(w, a, a->pub.weapon);
        a->pub.profile = profile_in_state(w, a, weapon_profile);
        if (paused || !a->alive) {
            end_if_void(w, a);
            continue;
        }
        take_up_profile(w, a, weapon_profile);
        take_turn(w, a);
        if (marks_concern(w, a)) marks_take_turn(w, a);
        a->hitstun_taken_ticks = 0;
    }
    count_warnings(w);
}

void lock_retire(world *w, actor *a) {
    end_if_void(w, a);
    if (a->pub.lock.target_id) end_lock(w, a, (lock_break){.reason = LOCKON_BREAK_RULES_CHANGED});
    marks_drop(w, a, LOCKON_BREAK_RULES_CHANGED);
}

uint64_t lock_hash(uint64_t hash, const actor *a) {
    const lockon_lock *lock = &a->pub.lock;
    return HASH_INTEGERS(hash_float(hash, lock->progress), lock->target_id, lock->switch_seq,
                         lock->break_reason, lock->mode, lock->phase, lock->socket,
                         a->lock.held_ticks, a->lock.occluded_ticks, a->lock.smoke_ticks,
                         a->lock.soft_ticks, a->lock.soft_discounted, a->lock.on_trial,
                         a->weapon_profile, a->overt.switch_seq, a->overt.break_reason);
}

uint64_t lock_hash_rivals(uint64_t hash, const actor *a) {
    for (const rival *r = a->lock.rivals; r < a->lock.rivals + a->lock.rival_count; r++)
        hash = HASH_INTEGERS(hash, r->actor_id, r->ticks);
    return hash;
}
