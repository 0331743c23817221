#include "connection/roaming.h"

#include <assert.h>

#include "auth/seal.h"

enum {
    // How long the own address must be silent: with the third proof to come, and without.
    SILENCE_US = 50000,
    LONG_SILENCE_US = 250000,
    PROBE_EVERY_US = 50000,
    ANSWER_LASTS_US = 2000000, // of silence, after which an address starts afresh
    TURN_US = 1000000,         // of a trial, if another address is waiting
    REST_US = 1000000,
    TRIALS_PER_S = 1,
    TRIAL_BURST_S = 8,
};

static candidate_route *find(roaming *r, route at) {
    for (candidate_route *c = r->candidates; c < r->candidates + ROAMING_CANDIDATES; c++)
        if (c->token && c->route.ip == at.ip && c->route.port == at.port &&
            c->route.local_ip == at.local_ip)
            return c;
    return NULL;
}

static candidate_route *find_stalest(roaming *r) {
    candidate_route *stalest = NULL;
    for (candidate_route *c = r->candidates; c < r->candidates + ROAMING_CANDIDATES; c++) {
        if (!c->token) return c;
        if (c != r->on_trial && (!stalest || c->heard_us < stalest->heard_us)) stalest = c;
    }
    return stalest;
}

static void start_candidate(candidate_route *c, route at, int64_t now_us) {
    *c = (candidate_route){
        .route = at, .probed_us = now_us - PROBE_EVERY_US, .alone_since_us = now_us};
    while (!c->token) seal_random(&c->token, sizeof c->token);
}

static void rest(roaming *r, candidate_route *c, int64_t now_us) {
    c->resting_until_us = now_us + REST_US;
    if (r->on_trial == c) r->on_trial = NULL;
}

// While a trial lasts, the same messages from any other address are replays. So if it is a
// copier's, it has to end before the client's own address can prove anything.
static void review_trial(roaming *r, const stray *s, const candidate_route *sender,
                         int64_t now_us) {
    if (!r->on_trial) return;
    if (s->home_heard_us >= r->trial_began_us) {
        r->on_trial = NULL;
    } else if (sender && sender != r->on_trial && now_us - r->trial_began_us >= TURN_US) {
        rest(r, r->on_trial, now_us);
    }
}

roaming_step roaming_judge(roaming *r, const stray *s, stray_facts facts, int64_t now_us,
                           uint64_t *token) {
    candidate_route *c = find(r, s->from);
    review_trial(r, s, c, now_us);
    if (c && c == r->on_trial) {
        if (facts.newest) c->heard_us = now_us;
        return ROAMING_ON_TRIAL;
    }
    if (facts.newest && (!c || now_us - c->heard_us > ANSWER_LASTS_US)) {
        if (!c) c = find_stalest(r);
        start_candidate(c, s->from, now_us);
    } else if (!c || now_us - c->heard_us > ANSWER_LASTS_US) {
        return ROAMING_IGNORE;
    }
    bool answers = s->echo == c->token;
    if (!facts.newest && !answers) return ROAMING_IGNORE;
    if (facts.newest) c->heard_us = now_us;
    if (facts.newest && c->alone_since_us <= s->home_heard_us) c->alone_since_us = now_us;
    c->answered |= answers;
    if (c->alone_since_us <= s->home_heard_us || now_us < c->resting_until_us)
        return ROAMING_IGNORE;

    bool ripe = now_us - c->alone_since_us >= (facts.acknowledges ? SILENCE_US : LONG_SILENCE_US);
    if (c->answered && ripe) {
        if (r->on_trial && now_us - r->trial_began_us < TURN_US) return ROAMING_IGNORE;
        if (token_bucket_take(&r->trials, TRIALS_PER_S, TRIAL_BURST_S, 1, now_us))
            return ROAMING_BEGIN;
        rest(r, c, now_us);
        return ROAMING_TOO_OFTEN;
    }
    // An early answer is asked for again, since a spectator may have nothing else to say in time.
    if (!answers && now_us - c->probed_us < PROBE_EVERY_US) return ROAMING_IGNORE;
    c->probed_us = now_us;
    *token = c->token;
    return ROAMING_PROBE;
}

void roaming_begin_trial(roaming *r, const stray *s, int64_t last_sent, int64_t now_us) {
    r->on_trial = find(r, s->from);
    assert(r->on_trial && r->on_trial->answered);
    r->trial_began_us = now_us;
    r->trial_after = last_sent;
}

void roaming_refuse(roaming *r, const stray *s, int64_t now_us) {
    candidate_route *c = find(r, s->from);
    assert(c);
    rest(r, c, now_us);
}

bool roaming_is_proven(roaming *r, int64_t last_seen) {
    assert(r->on_trial);
    if (last_seen >= 0 && last_seen <= r->trial_after) return false;
    *r = (roaming){.trials = r->trials};
    return true;
}
