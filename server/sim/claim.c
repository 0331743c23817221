// Judging what a client says that it had locked, against the server's own history.
#include "stages.h"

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
static lockon_verdict judge_ticks(const world *w, const actor *a, judged_claim *out) {
    const lockon_claim *claim = &out->claim;
    double view = (double)claim->view_tick + claim->view_fraction;
    if (claim->lock_tick > w->tick) {
        return refuse(
            out, LOCKON_VERDICT_FUTURE_TICK,
            (measurement){MEASURE_CLAIMED_TICK, (double)claim->lock_tick, (double)w->tick});
    }
    if (claim->view_tick > claim->lock_tick ||
        (claim->view_tick == claim->lock_tick && claim->view_fraction > 0)) {
        return refuse(out, LOCKON_VERDICT_FUTURE_TICK,
                      (measurement){MEASURE_CLAIMED_TICK, view, (double)claim->lock_tick});
    }
    int32_t window = granted_window_ticks(w, a);
    if (claim->view_tick < w->tick - window) {
        return refuse(out, LOCKON_VERDICT_TOO_OLD,
                      measured_ticks(w, MEASURE_CLAIM_AGE, (double)w->tick - view, window));
    }
    return LOCKON_VERDICT_OK;
}

static lockon_verdict judge_lock(const world *w, const actor *a, bool needs_lock,
                                 judged_claim *out) {
    const lockon_claim *claim = &out->claim;
    if (!claim->lock_target_id && !needs_lock) return LOCKON_VERDICT_OK;

    moment then = history_at(w, a, claim->lock_tick);
    measurement target = {MEASURE_CLAIMED_TARGET, claim->lock_target_id, then.target_id};
    if (!then.target_id) return refuse(out, LOCKON_VERDICT_NO_LOCK, target);
    if (claim->lock_target_id != then.target_id) {
        return refuse(out, LOCKON_VERDICT_WRONG_TARGET, target);
    }
    if (claim->switch_seq != then.switch_seq) {
        return refuse(out, LOCKON_VERDICT_WRONG_SEQ,
                      (measurement){MEASURE_CLAIMED_SEQ, claim->switch_seq, then.switch_seq});
    }
    if (needs_lock && then.phase != LOCKON_PHASE_LOCKED) {
        return refuse(out, LOCKON_VERDICT_STILL_ACQUIRING,
                      (measurement){MEASURE_LOCK_PROGRESS, then.progress, 1});
    }
    const actor *locked = actor_find(w, then.target_id);
    if (actor_is_gone(locked) || locked->uncloaked_tick > claim->lock_tick)
        return LOCKON_VERDICT_TARGET_GONE;
    out->socket = then.socket;
    return LOCKON_VERDICT_OK;
}

lockon_verdict claim_judge(const world *w, const actor *a, bool needs_lock, judged_claim *out) {
    *out = (judged_claim){.claim = a->input.claim_current ? current_claim(w, a) : a->input.claim};
    lockon_verdict verdict = judge_ticks(w, a, out);
    return verdict == LOCKON_VERDICT_OK ? judge_lock(w, a, needs_lock, out) : verdict;
}
