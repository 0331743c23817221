#include "connection/congestion.h"

#include <assert.h>
#include <math.h>

#include "base/limits.h"
#include "math/vec3.h"

enum {
    PERIOD_US = 95000, // acknowledgements are judged together, about ten times a second
    BASE_PERIODS = 50,
    MAX_DELAY_US = 10000000,
    LEAST_QUEUE_US = 30000, // both ends read once a tick, which alone moves a sample this much
    QUIET_NOISE_US = 6000,
    NOISE_SAMPLES = 48,
    OUTAGE_SNAPSHOTS = 16, // so many lost in a row say nothing of the link's width
    VERDICT_SNAPSHOTS = 16,
    NOISE_A_SNAPSHOT_US = 1500, // for so much noise, one more must be late to prove a queue
    MOST_PROOF_SNAPSHOTS = 10,
    KEPT_BITS = 32,

    LEAST_LIMIT = 2000,
    LEAST_SNAPSHOT_BYTES = 160,
    // A smaller snapshot is mostly headers and the player's own state, so it is better to wait.
    WORTHWHILE_BYTES = 400,
    // The transport spreads a large reliable message over time, so one snapshot pays for no more.
    MAX_CHARGE_BYTES = 2800,

    // A small arena needs no more than this, and its first snapshots are within the credit.
    FIRST_LIMIT = 12000,
    FIRST_SNAPSHOT_BYTES = 200,
    FIRST_CREDIT_BYTES = MAX_CHARGE_BYTES,
};

// The longest wait for a worthwhile snapshot, and for any. A client draws at most 100 ms late.
static const float PATIENT_S = 0.049f, LONGEST_GAP_S = 0.099f;
static const float DEEP_CUT = 0.5f, LIGHT_CUT = 0.75f, PROBE_FROM = 0.85f; // of the capacity
static const float VERDICT_S = 0.5f; // how long a cut has to show progress
static const float CAUTIOUS_S = 2;   // how long the limit stays near the last known capacity
static const float FORGET_S = 3;     // after which a limit that holds nothing back is dropped
static const float STARTING_S = 2; // so that a client that acknowledges nothing is sent everything
// Loss that counts even without a queue: on a link with no jitter, and on any.
static const float HEAVY_LOSS = 0.5f, CRUSHING_LOSS = 0.72f;
static const float LIGHT_LOSS = 0.12f;

// Until it shows otherwise, a link loses nothing by chance.
static const delivery_sum presumed_calm = {.snapshots = 20};

static float first_limit(float interval_s) {
    return float_max(FIRST_LIMIT, FIRST_SNAPSHOT_BYTES / interval_s);
}

void congestion_init(congestion *c, float interval_s) {
    assert(interval_s > 0);
    *c = (congestion){.phase = LINK_STARTING,
                      .interval_s = interval_s,
                      .limit = first_limit(interval_s),
                      .credit_bytes = FIRST_CREDIT_BYTES,
                      .starting_s = STARTING_S,
                      .last_sent = -1,
                      .last_seen = -1,
                      .calm = presumed_calm,
                      .delay = {.least_us = MAX_DELAY_US, .base_us = {MAX_DELAY_US, MAX_DELAY_US}}};
}

// ---- Sending

static size_t allow_starting(congestion *c) {
    c->starting_s -= c->interval_s;
    // The limit runs ahead of what has been acknowledged, so reaching the full rate proves little.
    float full_rate = (MAX_SNAPSHOT_BYTES + DATAGRAM_OVERHEAD_BYTES) / c->interval_s;
    if (c->starting_s < 0 || c->limit >= 2 * full_rate) {
        c->phase = LINK_WIDE;
        return SIZE_MAX;
    }
    float limit = c->delayed
                      ? float_max(float_min(c->limit, full_rate) / 2, first_limit(c->interval_s))
                      : c->limit;
    // The first snapshots overdraw it, and no later one is skipped to pay for that.
    c->credit_bytes =
        float_min(float_max(c->credit_bytes, 0) + limit * c->interval_s, FIRST_CREDIT_BYTES);
    return (size_t)c->credit_bytes;
}

size_t congestion_allow(congestion *c, int64_t number) {
    if (c->phase == LINK_STARTING) return allow_starting(c);
    if (c->phase == LINK_WIDE) return SIZE_MAX;
    float earned_bytes = c->limit * c->interval_s * (float)(number - c->credited);
    float most_bytes = c->limit * (PATIENT_S + c->interval_s) + LEAST_SNAPSHOT_BYTES;
    c->credit_bytes = float_min(c->credit_bytes + earned_bytes, most_bytes);
    c->credited = number;

    float waited_s = c->interval_s * (float)(number - c->last_sent);
    float wanted_bytes = float_min(1.25f * (float)c->last_bytes, WORTHWHILE_BYTES);
    if (waited_s >= PATIENT_S) wanted_bytes = float_min(wanted_bytes, LEAST_SNAPSHOT_BYTES);
    if (c->credit_bytes >= wanted_bytes || waited_s >= LONGEST_GAP_S)
        return (size_t)float_max(c->credit_bytes, LEAST_SNAPSHOT_BYTES);
    c->pinched = true;
    return 0;
}

void congestion_note_sent(congestion *c, int64_t number, size_t bytes) {
    assert(number > c->last_sent && bytes > 0);
    for (int64_t n = number - 1; n > c->last_sent && n > number - CONGESTION_HISTORY; n--)
        c->sizes[n % CONGESTION_HISTORY] = 0;
    c->last_sent = number;
    c->last_bytes = (uint16_t)(bytes < MAX_CHARGE_BYTES ? bytes : MAX_CHARGE_BYTES);
    c->sizes[number % CONGESTION_HISTORY] = c->last_bytes;
    if (c->phase == LINK_WIDE) return;
    c->pinched |= (float)c->last_bytes > 0.75f * c->credit_bytes;
    c->credit_bytes = float_max(c->credit_bytes - (float)c->last_bytes, -MAX_CHARGE_BYTES);
}

bool congestion_skipped(const congestion *c, int64_t number) {
    assert(number >= 0 && number <= c->last_sent);
    return c->last_sent - number < CONGESTION_HISTORY && !c->sizes[number % CONGESTION_HISTORY];
}

// ---- Measuring

static void add_sum(delivery_sum *to, float fade, delivery_sum more) {
    *to = (delivery_sum){to->seconds * fade + more.seconds, to->bytes * fade + more.bytes,
                         to->snapshots * fade + more.snapshots, to->lost * fade + more.lost};
    if (to->lost < 1e-3f) to->lost = 0; // before it decays into a denormal
}

static float loss_of(delivery_sum sum) {
    return sum.snapshots > 0 ? sum.lost / sum.snapshots : 0;
}

// Whether it lost clearly more than this link does by chance.
static bool is_lossy(const congestion *c, delivery_sum sum) {
    float usual = loss_of(c->calm), expected = usual * sum.snapshots;
    float spread = sqrtf(expected * (1 - usual) * (1 + sum.snapshots / c->calm.snapshots));
    return sum.lost - expected > 2 + float_max(0.12f * sum.snapshots, 2.5f * spread);
}

static void note_calm(congestion *c) {
    add_sum(&c->calm, 0.99f, c->period);
}

static delivery_sum count_delivered(const congestion *c, int64_t seen, uint32_t kept) {
    delivery_sum sum = {0};
    for (int64_t age = 0; age < seen - c->last_seen && age < KEPT_BITS; age++) {
        int64_t number = seen - age;
        bool remembered = c->last_sent - number < CONGESTION_HISTORY;
        uint16_t bytes = remembered ? c->sizes[number % CONGESTION_HISTORY] : c->last_bytes;
        bool arrived = !c->tells_losses || kept >> age & 1;
        if (!bytes || (!remembered && !arrived)) continue;
        sum.snapshots++;
        sum.lost += !arrived;
        sum.bytes += (float)(arrived * bytes);
    }
    return sum;
}

static int32_t base_us(const delay_gauge *d) {
    return d->base_us[d->base_us[1] < d->base_us[0]];
}

// The least rise that is not noise. On a narrow link, sending one snapshot takes time too.
static int32_t margin_us(const congestion *c) {
    float sending_s = c->phase == LINK_WIDE ? 0 : float_min(WORTHWHILE_BYTES / c->limit, PATIENT_S);
    return LEAST_QUEUE_US + 3 * c->delay.noise_us + (int32_t)(sending_s * 0.5e6f);
}

static void note_delay(congestion *c, int64_t round_trip_us) {
    delay_gauge *d = &c->delay;
    int32_t sample_us = round_trip_us < 0              ? 0
                        : round_trip_us > MAX_DELAY_US ? MAX_DELAY_US
                                                       : (int32_t)round_trip_us;
    int32_t fall_us = d->last_us > sample_us ? d->last_us - sample_us : 0;
    // The end of one stall must not pass for lasting jitter.
    if (fall_us > 4 * d->noise_us + LEAST_QUEUE_US) fall_us = 4 * d->noise_us + LEAST_QUEUE_US;
    if (c->phase != LINK_DRAINING) {
        d->samples += d->samples < NOISE_SAMPLES;
        d->noise_us += (fall_us - d->noise_us) / d->samples;
    }
    d->last_us = sample_us;
    if (sample_us < d->least_us) d->least_us = sample_us;
}

// Jitter delays some of a period's snapshots, and a queue delays all, so only its least counts.
static void sum_up_period(congestion *c) {
    delay_gauge *d = &c->delay;
    if (c->phase != LINK_DRAINING && ++d->base_periods >= BASE_PERIODS) {
        d->base_us[1] = d->base_us[0];
        d->base_us[0] = MAX_DELAY_US;
        d->base_periods = 0;
    }
    if (d->least_us < d->base_us[0]) d->base_us[0] = d->least_us;
    d->raised_periods = d->least_us - base_us(d) > margin_us(c) ? d->raised_periods + 1 : 0;
    if (d->raised_periods == 1) d->first_raised_us = d->least_us;
    if (d->raised_periods <= 1) d->raised_snapshots = 0;
    d->raised_snapshots += c->period.snapshots - c->period.lost;
    // Only a link with a queue delivers all that it can, so what came before the queue is dropped.
    add_sum(&c->lately, d->raised_periods == 1 ? 0 : 0.75f, c->period);
    add_sum(&c->last_second, 0.9f, c->period);
}

// ---- Judging

// What is lost by chance may have taken up the link all the same.
static void measure_capacity(congestion *c) {
    float carried_share = 1 - float_min(loss_of(c->calm), HEAVY_LOSS) / 2;
    c->capacity = float_max(c->lately.bytes / c->lately.seconds / carried_share, LEAST_LIMIT);
    c->limit = float_max(c->capacity * (c->cut.deep ? DEEP_CUT : LIGHT_CUT), LEAST_LIMIT);
}

static void cut(congestion *c, bool deep) {
    if (!congestion_is_narrow(c)) {
        c->credit_bytes = 0;
        c->has_long_queue = false;
        c->credited = c->last_sent;
    }
    bool again = c->phase == LINK_DRAINING;
    c->cut = (congestion_cut){
        .from_number = c->last_sent + 1,
        .earlier_limit = again ? c->cut.earlier_limit : (float)congestion_limit(c),
        .count = again ? c->cut.count + 1 : 1,
        .deep = deep,
        .loss = is_lossy(c, c->last_second) ? loss_of(c->last_second) : 0,
    };
    c->phase = LINK_DRAINING;
    measure_capacity(c);
}

static bool is_queue_long(const congestion *c) {
    return c->delay.least_us - base_us(&c->delay) > 4 * margin_us(c);
}

static void probe_from(congestion *c, float limit) {
    c->phase = limit > 0 ? LINK_PROBING : LINK_WIDE;
    c->limit = limit;
    c->probed_s = c->unpinched_s = 0;
    c->last_second = (delivery_sum){0};
    c->delay.raised_periods = 0;
}

// A link that is policed has no queue and only loses, but so does one whose jitter reorders.
static bool is_policed(const congestion *c) {
    bool quiet = c->delay.samples == NOISE_SAMPLES && c->delay.noise_us < QUIET_NOISE_US;
    bool crushing = loss_of(c->last_second) > CRUSHING_LOSS && c->last_second.snapshots >= 40;
    return is_lossy(c, c->last_second) && loss_of(c->last_second) > HEAVY_LOSS &&
           (quiet || crushing);
}

// A longer route raises the delay once, and a queue goes on raising it until it overflows.
static void judge_wide(congestion *c) {
    const delay_gauge *d = &c->delay;
    int32_t margins = d->raised_periods >= 3 ? 1 : 3;
    bool filling = d->raised_periods && d->least_us - d->first_raised_us > margins * margin_us(c);
    bool overflowing = is_lossy(c, c->last_second) && d->raised_periods >= 5;
    if (filling || overflowing || is_policed(c)) {
        cut(c, d->raised_periods > 0);
    } else if (!d->raised_periods && loss_of(c->last_second) <= HEAVY_LOSS) {
        note_calm(c);
    }
}

// While snapshots arrive on time, the limit about doubles in a round trip. The first that is late
// begins a period, so that a queue is known as soon as it has stood for one.
static bool follow_start(congestion *c, delivery_sum fresh) {
    delay_gauge *d = &c->delay;
    if (d->last_us < d->base_us[0]) d->base_us[0] = d->last_us;
    bool was_delayed = c->delayed;
    int32_t rise_us = d->last_us - base_us(d);
    c->delayed = rise_us > margin_us(c);
    if (rise_us <= margin_us(c) / 2)
        c->limit += fresh.bytes * 1e6f / ((float)base_us(d) + PERIOD_US / 2.0f);
    if (!c->delayed || was_delayed) return false;
    d->least_us = d->last_us;
    return true;
}

// Jitter is not yet well measured, and where it reorders it shows only as loss. A link with a sign
// of it needs as much proof as a wide one.
static void judge_starting(congestion *c) {
    bool steady = c->delay.noise_us < QUIET_NOISE_US && loss_of(c->last_second) < LIGHT_LOSS;
    if (steady && c->delay.raised_periods && c->pinched)
        cut(c, true);
    else
        judge_wide(c);
}

// Sending less has not helped, so this is how the link is now.
static void take_cut_back(congestion *c) {
    c->has_long_queue = false;
    c->delay.base_us[0] = c->delay.base_us[1] = c->delay.least_us;
    if (is_lossy(c, c->last_second)) c->calm = c->last_second;
    probe_from(c, c->cut.earlier_limit);
}

// A queue shows in a fixed time whether it is draining, but loss takes enough snapshots to count.
static bool is_ripe(const congestion *c) {
    delivery_sum since = c->cut.since;
    if (c->delay.raised_periods) return since.seconds >= VERDICT_S;
    return since.snapshots >= VERDICT_SNAPSHOTS ||
           (since.lost == 0 && since.snapshots * c->cut.loss >= 4);
}

static void judge_draining(congestion *c) {
    congestion_cut *trial = &c->cut;
    const delay_gauge *d = &c->delay;
    c->has_long_queue |= is_queue_long(c);
    if (c->last_seen < trial->from_number || !trial->last_delay_us) {
        // What was sent before the cut is still arriving, as fast as the link can bring it.
        if (c->last_sent - c->last_seen < CONGESTION_HISTORY) measure_capacity(c);
        trial->last_delay_us = c->last_seen < trial->from_number ? 0 : d->last_us + 1;
        return;
    }
    add_sum(&trial->since, 1, c->period);
    bool ripe = is_ripe(c);
    float halfway = (loss_of(c->calm) + trial->loss) / 2;
    bool lossy = trial->loss > 0 && loss_of(trial->since) > halfway;
    if (!d->raised_periods && !lossy && (ripe || trial->loss == 0)) {
        // What it lost while it was sent everything may not have been by chance.
        if (trial->earlier_limit == 0) c->calm = presumed_calm;
        add_sum(&c->calm, 1, trial->since);
        probe_from(c, float_max(c->capacity * PROBE_FROM, LEAST_LIMIT));
        return;
    }
    // One late period may be no more than a few lost acknowledgements.
    if (!ripe || d->raised_periods == 1) return;
    int32_t rise_us = d->least_us - trial->last_delay_us;
    if (d->raised_periods && rise_us < -margin_us(c)) {
        trial->last_delay_us = d->least_us + 1;
        trial->since = (delivery_sum){0};
    } else if (d->raised_periods && (!trial->deep || rise_us > margin_us(c) ||
                                     (is_lossy(c, trial->since) && trial->count < 2))) {
        cut(c, true);
    } else {
        take_cut_back(c);
    }
}

// Under a low limit a period has only a snapshot or two, and jitter alone often delays them all. A
// cut for that would seem to help, and lead to the next.
static bool has_queue_returned(const congestion *c) {
    const delay_gauge *d = &c->delay;
    if (d->raised_periods < 2) return false;
    return d->raised_snapshots >=
               float_min((float)d->noise_us / NOISE_A_SNAPSHOT_US, MOST_PROOF_SNAPSHOTS) ||
           is_queue_long(c);
}

// The limit passes the last known capacity slowly, since that is most likely still true, and then
// rises ever faster.
static void judge_probing(congestion *c) {
    const delay_gauge *d = &c->delay;
    // A long queue fills before it overflows. So what such a link loses without delay is reordered
    // or lost by chance, even though a lower limit, with its longer gaps, reorders less.
    bool overflowing = c->has_long_queue ? is_policed(c) : is_lossy(c, c->last_second);
    if (has_queue_returned(c) || overflowing) {
        cut(c, is_queue_long(c));
        return;
    }
    if (d->raised_periods) return;
    float seconds = float_min(c->period.seconds, 0.2f);
    c->unpinched_s = c->pinched ? 0 : c->unpinched_s + seconds;
    if (c->unpinched_s >= FORGET_S) c->phase = LINK_WIDE;
    if (!c->pinched) return;
    c->probed_s += seconds;
    if (c->probed_s < CAUTIOUS_S / 2) note_calm(c);
    float growth_per_s = float_clamp(c->probed_s - CAUTIOUS_S, 0.1f, 1.5f);
    c->limit *= 1 + growth_per_s * seconds;
}

void congestion_acknowledge(congestion *c, int64_t seen, uint32_t kept, int64_t round_trip_us,
                            int64_t now_us) {
    assert(seen > c->last_seen && seen <= c->last_sent);
    c->tells_losses = kept > 1 || (kept && c->tells_losses);
    delivery_sum fresh = c->last_seen < 0 ? (delivery_sum){0} : count_delivered(c, seen, kept);
    c->last_seen = seen;
    note_delay(c, round_trip_us);
    bool begins_period = c->phase == LINK_STARTING && follow_start(c, fresh);
    if (begins_period || fresh.snapshots == 0 || fresh.snapshots > OUTAGE_SNAPSHOTS) {
        c->period = (delivery_sum){0};
        c->period_began_us = now_us;
        return;
    }
    add_sum(&c->period, 1, fresh);
    if (now_us - c->period_began_us < PERIOD_US) return;

    c->period.seconds = (float)(now_us - c->period_began_us) * 1e-6f;
    sum_up_period(c);
    switch (c->phase) {
    case LINK_STARTING: judge_starting(c); break;
    case LINK_WIDE: judge_wide(c); break;
    case LINK_DRAINING: judge_draining(c); break;
    case LINK_PROBING: judge_probing(c); break;
    }
    c->period = (delivery_sum){0};
    c->period_began_us = now_us;
    c->delay.least_us = MAX_DELAY_US;
    c->pinched = false;
}
