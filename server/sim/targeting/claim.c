#include "targeting/claim.h"

#include "targeting/sight.h"
#include "world/history.h"
#include "world/output.h"

static lockon_verdict refuse(judged_claim *out, lockon_verdict verdict, measurement failed) {
    out->failed = failed;
    return verdict;
}

static lockon_claim current_claim(const world *w, const actor *a) {
    return (lockon_claim){.lock_target_id = a->pub.lock.target_id,
                          .switch_seq = a->pub.lock.switch_seq,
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

// Judges a claim that was true at its tick.
static lockon_verdict judge_fitness(const world *w, const actor *a, const moment *then,
                                    bool needs_lock, judged_claim *out) {
    if (then->overt_seq) out->overt = (overt_lock){then->target_id, .switch_seq = then->overt_seq};
    if (needs_lock && then->phase != LOCKON_PHASE_LOCKED)
        return still_acquiring(out, then->progress);
    const actor *target = actor_find(w, then->target_id);
    bool gone = actor_is_gone(target) || target->uncloaked_tick > out->claim.lock_tick;
    bool swapped = then->weapon_profile != a->weapon_profile;
    const lockon_lock *now = &a->pub.lock;
    if (swapped && now->switch_seq != then->switch_seq && !(gone && needs_lock)) {
        return without_lock(needs_lock, out, LOCKON_VERDICT_UNFIT_LOCK,
                            (measurement){MEASURE_CLAIMED_SEQ, then->switch_seq, now->switch_seq});
    }
    if (gone) return LOCKON_VERDICT_TARGET_GONE;
    if (swapped && needs_lock && now->phase != LOCKON_PHASE_LOCKED)
        return still_acquiring(out, now->progress);
    vec3 seen = target->pub.position;
    history_position(w, target, out->claim.view_tick, out->claim.view_fraction, &seen);
    out->socket = then->socket ? then->socket : socket_in_sight(w, a, target, seen);
    return LOCKON_VERDICT_OK;
}

lockon_verdict claim_judge(const world *w, actor *a, bool needs_lock, judged_claim *out) {
    *out = (judged_claim){.claim = a->input.claim_current ? current_claim(w, a) : a->input.claim};
    lockon_claim *claim = &out->claim;
    lockon_verdict verdict = judge_order(w, out);
    if (verdict != LOCKON_VERDICT_OK) return verdict;
    lockon_tick stated_tick = claim->lock_tick;
    raise_ticks(w, a, claim);
    if (!claim->lock_target_id && !needs_lock) return LOCKON_VERDICT_OK;

    moment then = history_at(w, a, claim->lock_tick);
    verdict = judge_truth(&then, out);
    if (verdict == LOCKON_VERDICT_OK) return judge_fitness(w, a, &then, needs_lock, out);
    if (claim->lock_tick == stated_tick) return verdict;
    return without_lock(needs_lock, out, LOCKON_VERDICT_TOO_OLD,
                        measured_ticks(w, MEASURE_CLAIM_AGE, (double)w->tick - (double)stated_tick,
                                       (double)(w->tick - claim->lock_tick)));
}

uint64_t claim_hash(uint64_t hash, const actor *a) {
    return HASH_INTEGERS(hash_float(hash, a->last_claim.view_fraction), a->has_claimed,
                         a->last_claim.lock_tick, a->last_claim.view_tick);
}
