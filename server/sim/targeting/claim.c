#include "targeting/claim.h"

#include "targeting/marks.h"
#include "targeting/sight.h"
#include "world/history.h"
#include "world/output.h"

static lockon_verdict refuse(judged_claim *out, lockon_verdict verdict, measurement failed) {
    out->failed = failed;
    return verdict;
}

// Or a claim from just before the jam would still be true.
static lockon_verdict refuse_jammed(judged_claim *out) {
    return refuse(out, LOCKON_VERDICT_NO_LOCK, (measurement){.what = MEASURE_JAMMED});
}

static lockon_claim current_claim(const world *w, const actor *a) {
    return (lockon_claim){.lock_target_id = a->pub.lock.target_id,
                          .switch_seq = a->pub.lock.switch_seq,
                          .mark_seq = a->pub.mark_seq,
                          .lock_tick = w->tick,
                          .view_tick = w->tick};
}

static int32_t granted_window_ticks(const world *w, const actor *a) {
    int32_t asked = a->input.window_ticks, most = w->settings.rules.max_rewind_ticks;
    return asked < 0 ? 0 : asked < most ? asked : most;
}

// Claimed ticks can be any 64-bit value, so they are only compared, never subtracted as integers.
static lockon_verdict judge_order(const world *w, judged_claim *out) {
    const lockon_claim *claim = &out->claim;
    if (claim->lock_tick > w->tick) {
        return refuse(
            out, LOCKON_VERDICT_FUTURE_TICK,
            (measurement){MEASURE_CLAIMED_TICK, (double)claim->lock_tick, (double)w->tick});
    }
    if (claim->view_tick > claim->lock_tick ||
        (claim->view_tick == claim->lock_tick && claim->view_fraction > 0)) {
        double seen = (double)claim->view_tick + claim->view_fraction;
        return refuse(out, LOCKON_VERDICT_FUTURE_TICK,
                      (measurement){MEASURE_CLAIMED_TICK, seen, (double)claim->lock_tick});
    }
    return LOCKON_VERDICT_OK;
}

static void raise_to(lockon_claim *claim, const lockon_claim *floor) {
    if (claim->lock_tick < floor->lock_tick) claim->lock_tick = floor->lock_tick;
    if (claim->view_tick > floor->view_tick ||
        (claim->view_tick == floor->view_tick && claim->view_fraction >= floor->view_fraction))
        return;
    claim->view_tick = floor->view_tick;
    claim->view_fraction = floor->view_fraction;
}

// Brings both ticks up to the oldest that are allowed. A far player then has to lead its shots,
// and a cheat has only what it could have claimed outright.
static void raise_ticks(const world *w, actor *a, lockon_claim *claim) {
    lockon_tick edge = w->tick - granted_window_ticks(w, a);
    raise_to(claim, &(lockon_claim){.lock_tick = edge, .view_tick = edge});
    if (a->has_claimed) raise_to(claim, &a->last_claim);
    a->last_claim = *claim;
    a->has_claimed = true;
}

static lockon_verdict judge_truth(const moment *then, judged_claim *out) {
    const lockon_claim *claim = &out->claim;
    measurement target = {MEASURE_CLAIMED_TARGET, claim->lock_target_id, then->target_id};
    if (!then->target_id) return refuse(out, LOCKON_VERDICT_NO_LOCK, target);
    if (claim->lock_target_id != then->target_id) {
        return refuse(out, LOCKON_VERDICT_WRONG_TARGET, target);
    }
    if (claim->switch_seq != then->switch_seq) {
        return refuse(out, LOCKON_VERDICT_WRONG_SEQ,
                      (measurement){MEASURE_CLAIMED_SEQ, claim->switch_seq, then->switch_seq});
    }
    return LOCKON_VERDICT_OK;
}

// For a claim that may well have been honest, but whose lock is of no use to this attack.
static lockon_verdict without_lock(bool needs_lock, judged_claim *out, lockon_verdict verdict,
                                   measurement failed) {
    if (needs_lock) return refuse(out, verdict, failed);
    out->claim.lock_target_id = out->claim.switch_seq = 0;
    out->overt = (overt_lock){0};
    return LOCKON_VERDICT_OK;
}

static lockon_verdict still_acquiring(judged_claim *out, float progress) {
    return refuse(out, LOCKON_VERDICT_STILL_ACQUIRING,
                  (measurement){MEASURE_LOCK_PROGRESS, progress, 1});
}

static bool is_gone_since(const actor *target, lockon_tick tick) {
    return actor_is_gone(target) || target->uncloaked_tick > tick;
}

// What the attack goes for: the weak point that was locked, or else what it saw of the body.
static uint32_t socket_claimed(const world *w, const actor *a, const actor *target,
                               uint32_t locked_socket, const lockon_claim *claim) {
    if (locked_socket) return locked_socket;
    vec3 seen = target->pub.position;
    history_position(w, target, claim->view_tick, claim->view_fraction, &seen);
    return socket_in_sight(w, a, target, seen);
}

static measurement lateness(const world *w, lockon_tick stated_tick, const lockon_claim *raised) {
    return measured_ticks(w, MEASURE_CLAIM_AGE, (double)w->tick - (double)stated_tick,
                          (double)(w->tick - raised->lock_tick));
}

// Judges a claim that was true at its tick.
static lockon_verdict judge_fitness(const world *w, const actor *a, const moment *then,
                                    bool needs_lock, judged_claim *out) {
    if (then->overt_seq) out->overt = (overt_lock){then->target_id, .switch_seq = then->overt_seq};
    if (needs_lock && then->phase != LOCKON_PHASE_LOCKED)
        return still_acquiring(out, then->progress);
    const actor *target = actor_find(w, then->target_id);
    bool gone = is_gone_since(target, out->claim.lock_tick);
    bool swapped = then->weapon_profile != a->weapon_profile;
    const lockon_lock *now = &a->pub.lock;
    if (swapped && now->switch_seq != then->switch_seq && !(gone && needs_lock)) {
        return without_lock(needs_lock, out, LOCKON_VERDICT_UNFIT_LOCK,
                            (measurement){MEASURE_CLAIMED_SEQ, then->switch_seq, now->switch_seq});
    }
    if (gone) return LOCKON_VERDICT_TARGET_GONE;
    if (swapped && needs_lock && now->phase != LOCKON_PHASE_LOCKED)
        return still_acquiring(out, now->progress);
    out->socket = socket_claimed(w, a, target, then->socket, &out->claim);
    return LOCKON_VERDICT_OK;
}

lockon_verdict claim_judge(const world *w, actor *a, bool needs_lock, judged_claim *out) {
    *out = (judged_claim){.claim = a->input.claim_current ? current_claim(w, a) : a->input.claim};
    lockon_claim *claim = &out->claim;
    claim->mark_seq = 0;
    lockon_verdict verdict = judge_order(w, out);
    if (verdict != LOCKON_VERDICT_OK) return verdict;
    lockon_tick stated_tick = claim->lock_tick;
    raise_ticks(w, a, claim);
    if (!claim->lock_target_id && !needs_lock) return LOCKON_VERDICT_OK;
    if (actor_is_jammed(a)) return refuse_jammed(out);

    moment then = history_at(w, a, claim->lock_tick);
    verdict = judge_truth(&then, out);
    if (verdict == LOCKON_VERDICT_OK) return judge_fitness(w, a, &then, needs_lock, out);
    if (claim->lock_tick == stated_tick) return verdict;
    return without_lock(needs_lock, out, LOCKON_VERDICT_TOO_OLD, lateness(w, stated_tick, claim));
}

// ---- Salvos. The log holds only the marks of the weapon in hand, since it was last fired.

static lockon_verdict judge_mark_seq(const world *w, const actor *a, judged_claim *out) {
    const lockon_claim *claim = &out->claim;
    const mark *marks = marks_of(w, a);
    bool any = false;
    for (uint32_t i = 0; i < a->marker.logged; i++)
        any |= mark_stood_at(&marks[i], claim->lock_tick);
    if (!any) return refuse(out, LOCKON_VERDICT_NO_LOCK, (measurement){MEASURE_MARKS, 0, 1});
    uint32_t seq = marks_seq_at(w, a, claim->lock_tick);
    if (claim->mark_seq == seq) return LOCKON_VERDICT_OK;
    return refuse(out, LOCKON_VERDICT_WRONG_SEQ,
                  (measurement){MEASURE_CLAIMED_MARK_SEQ, claim->mark_seq, seq});
}

// For a mark that was still acquiring then. A pause since makes this an estimate.
static float progress_at(const world *w, const actor *a, const mark *m, lockon_tick tick) {
    float needed_ticks = (float)w->settings.profiles[a->weapon_profile].lock_ticks;
    return float_min((float)(tick - m->began_tick) / float_max(needed_ticks, 1), 1);
}

static lockon_verdict choose_shots(const world *w, const actor *a, judged_claim *out,
                                   salvo *fired) {
    const lockon_tick tick = out->claim.lock_tick;
    bool any_complete = false;
    float progress = 0;
    for (const mark *m = marks_of(w, a), *end = m + a->marker.logged; m < end; m++) {
        if (!mark_stood_at(m, tick)) continue;
        if (m->locked_tick > tick) {
            progress = float_max(progress, progress_at(w, a, m, tick));
            continue;
        }
        any_complete = true;
        const actor *target = actor_find(w, m->target_id);
        if (is_gone_since(target, tick)) continue;
        fired->shots[fired->size].target_id = m->target_id;
        fired->shots[fired->size++].socket = socket_claimed(w, a, target, m->socket, &out->claim);
    }
    if (!any_complete) return still_acquiring(out, progress);
    if (fired->size) return LOCKON_VERDICT_OK;
    return refuse(out, LOCKON_VERDICT_TARGET_GONE, (measurement){MEASURE_MARKS, 0, 1});
}

lockon_verdict claim_judge_salvo(const world *w, actor *a, judged_claim *out, salvo *fired) {
    *out = (judged_claim){.claim = a->input.claim_current ? current_claim(w, a) : a->input.claim};
    lockon_claim *claim = &out->claim;
    claim->lock_target_id = claim->switch_seq = 0;
    fired->size = 0;
    lockon_verdict verdict = judge_order(w, out);
    if (verdict != LOCKON_VERDICT_OK) return verdict;
    lockon_tick stated_tick = claim->lock_tick;
    raise_ticks(w, a, claim);
    if (actor_is_jammed(a)) return refuse_jammed(out);
    verdict = judge_mark_seq(w, a, out);
    if (verdict == LOCKON_VERDICT_OK) return choose_shots(w, a, out, fired);
    if (claim->lock_tick == stated_tick) return verdict;
    return refuse(out, LOCKON_VERDICT_TOO_OLD, lateness(w, stated_tick, claim));
}

uint64_t claim_hash(uint64_t hash, const actor *a) {
    return HASH_INTEGERS(hash_float(hash, a->last_claim.view_fraction), a->has_claimed,
                         a->last_claim.lock_tick, a->last_claim.view_tick);
}
