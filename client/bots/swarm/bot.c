#include "bot.h"

#include <stdio.h>
#include <string.h>

#include "auth/ticket.h"
#include "base/error.h"
#include "base/prefetch.h"
#include "base/text.h"
#include "os/clock.h"
#include "sdk/prefetch.h"

enum {
    JOINING_PERIOD_US = 10000,
    MAX_JOINING = 32,        // at once, so that a burst of bots is no flood of half-open connects
    MAX_CATCH_UP_FRAMES = 3, // older frames are skipped
    MISSED_AFTER_FRAMES = 2,
    BEATS_A_FRAME = 8,
    GRACE_US = 250000,     // for a reply that is merely on its way, beyond the plan's latency
    SETTLING_US = 2000000, // for a leaver's last verdict, likewise
    WAITING_TICKS = 4,     // beyond the link, for a frame at either end and an input to spare
    TICKET_LIFE_S = 3600,
};

static void enter(bot *b, bot_phase phase) {
    b->crowd->joining += (phase == BOT_JOINING) - (b->phase == BOT_JOINING);
    b->phase = phase;
}

static size_t server_of(const bot *b) {
    return (size_t)b->index % b->crowd->plan->server_count;
}

static int64_t slowest_trip_us(const bot *b) {
    const impairment *n = &b->crowd->plan->network;
    return (int64_t)((n->latency_s + n->jitter_s) * 1e6);
}

void bot_init(bot *b, crowd *c, workspace *space, unsigned place, int64_t index, behaviour kind) {
    b->frame_due_us = c->started_us + (int64_t)(c->plan->ramp_s * 1e6) * index / c->plan->players;
    b->line.next_due_us = INT64_MAX;
    b->crowd = c;
    b->space = space;
    b->index = index;
    b->place = place;
    b->behaviour = kind;
}

static void hang_up(bot *b, int64_t now_us, bot_phase next) {
    if (b->phase == BOT_PLAYING) ledger_close(&b->ledger, now_us, slowest_trip_us(b) + GRACE_US);
    lockon_client_destroy(b->client);
    b->client = NULL;
    if (b->line.transport) line_close(&b->line);
    enter(b, next);
}

static void fail(bot *b, int64_t now_us, const char *cause) {
    report *r = b->space->books.report;
    reason_add(b->visits > 0 ? &r->drops : &r->refusals, cause, 1);
    r->counts.dropped += b->visits > 0;
    b->crowd->tried += b->visits == 0;
    hang_up(b, now_us, BOT_DONE);
}

static void fail_unanswered(bot *b, int64_t now_us) {
    char address[TRANSPORT_ADDRESS_BYTES];
    lockon_error cause;
    error_set(&cause, "no answer from %s; is lockond running there, with that UDP port open?",
              transport_address_text(b->crowd->plan->servers[server_of(b)], address));
    fail(b, now_us, cause.message);
}

static bool mint(const bot *b, const char *name, char pass[TICKET_PASS_BYTES],
                 lockon_error *error) {
    const plan *p = b->crowd->plan;
    ticket_claims claims = {.expires_s = clock_wall_us() / 1000000 + TICKET_LIFE_S,
                            .spectator = b->behaviour == BEHAVIOUR_SPECTATOR};
    snprintf(claims.player, sizeof claims.player, "%s%s", name, p->id_suffix);
    text_copy(claims.name, sizeof claims.name, name);
    text_copy(claims.audience, sizeof claims.audience, p->audience);
    text_copy(claims.match, sizeof claims.match, p->match ? p->match : "");
    return ticket_issue(&p->secrets, &claims, pass, error);
}

static bool dial(bot *b, int64_t now_us, lockon_error *error) {
    const plan *p = b->crowd->plan;
    long long number = p->first_number + b->index;
    uint64_t seed = hash_mix(hash_mix((uint64_t)p->seed) + (uint64_t)number) + b->visits;
    char name[LOCKON_NAME_BYTES], pass[TICKET_PASS_BYTES];
    snprintf(name, sizeof name, "%s-%lld", p->name, number);
    if (p->secrets.count > 0 && !mint(b, name, pass, error)) return false;

    bool spectator = b->behaviour == BEHAVIOUR_SPECTATOR;
    uint32_t watched = spectator ? b->crowd->servers[server_of(b)].arena : 0;
    client_plan wanted = {
        .options = {.name = name,
                    .ticket = p->passes          ? p->passes[b->index]
                              : p->secrets.count ? pass
                                                 : NULL,
                    .class_name = p->class_name,
                    .arena = p->arena ? (uint32_t)p->arena : watched,
                    .spectator = spectator},
        .send = line_send,
        .context = &b->line,
        .shared = b->space->shared,
        .no_prediction = true,
        .no_interpolation = true,
        .own_input_clock = true,
    };
    b->pilot = pilot_create(b->behaviour, &b->space->navigator, hash_mix(seed));
    b->period_us = JOINING_PERIOD_US;
    if (!line_open(&b->line, p->servers[server_of(b)], &p->network, seed, now_us, error))
        return false;
    ring_attach(&b->line.socket, b->space->ring, b->place, b->line.transport);
    b->client = client_create(&wanted, now_us, error);
    return b->client;
}

static void try_joining(bot *b, int64_t now_us) {
    lockon_error error;
    b->frame_due_us = now_us + JOINING_PERIOD_US;
    if (b->crowd->servers[server_of(b)].given_up) {
        fail_unanswered(b, now_us);
    } else if (b->crowd->joining < MAX_JOINING * (1 + slowest_trip_us(b) / 20000)) {
        enter(b, BOT_JOINING);
        if (!dial(b, now_us, &error)) fail(b, now_us, error.message);
    }
}

// By the plan's link and not the one measured, which a struggling server would lengthen.
static bool is_far(const bot *b, const lockon_client_status *status) {
    int64_t trip_ticks = slowest_trip_us(b) * status->tick_rate / 1000000;
    return trip_ticks + WAITING_TICKS > client_summary(b->client)->max_rewind_ticks;
}

// Never, if the mean is 0.
static int64_t after_about(double mean_s, rng *random, int64_t now_us) {
    double wait_s = mean_s * rng_between(random, 0.5f, 1.5f);
    return wait_s > 0 ? now_us + (int64_t)(wait_s * 1e6) : INT64_MAX;
}

static void start_playing(bot *b, const lockon_client_status *status, int64_t now_us) {
    crowd *c = b->crowd;
    c->tried += b->visits == 0;
    ++*(b->visits++ == 0 ? &b->space->books.report->counts.joined
                         : &b->space->books.report->counts.rejoins);
    if (status->player_id) c->servers[server_of(b)].arena = status->arena;
    memset(&b->ledger, 0, sizeof b->ledger);
    b->ledger.books = &b->space->books;
    b->ledger.player_id = status->player_id;
    b->ledger.forges = b->behaviour == BEHAVIOUR_CHEATER;
    b->ledger.far = status->player_id && is_far(b, status);

    const transport_counters *traffic = transport_read_counters(b->line.transport);
    b->counted = (report_counts){.down_bytes = (int64_t)traffic->bytes_in,
                                 .up_bytes = (int64_t)traffic->bytes_out};
    b->period_us = 1000000 / status->tick_rate;
    b->frame_due_us = b->clock_us = b->joined_at_us = now_us;
    b->leave_at_us = after_about(c->plan->churn_s, &b->pilot.random, now_us);
    bool rebinds = status->player_id && c->plan->network.rebind_s > 0;
    b->rebind_at_us =
        rebinds ? after_about(c->plan->network.rebind_s, &b->line.random, now_us) : INT64_MAX;
    enter(b, BOT_PLAYING);
}

static void count_up_to(int64_t *counted, int64_t *total, int64_t value) {
    if (value <= *counted) return;
    *total += value - *counted;
    *counted = value;
}

static void count_traffic(bot *b, const lockon_client_status *status, int64_t now_us) {
    report_counts *total = &b->space->books.report->counts, *own = &b->counted;
    const transport_counters *traffic = transport_read_counters(b->line.transport);
    count_up_to(&own->down_bytes, &total->down_bytes, (int64_t)traffic->bytes_in);
    count_up_to(&own->up_bytes, &total->up_bytes, (int64_t)traffic->bytes_out);
    count_up_to(&own->player_us, &total->player_us, now_us - b->joined_at_us);
    count_up_to(&own->snapshots_received, &total->snapshots_received,
                (int64_t)status->snapshots_received);
    // Tick numbers show what was lost, and the clock what a stalled server never made.
    int64_t due_us = own->player_us - slowest_trip_us(b) - GRACE_US;
    // Unless the plan narrows the link, a server that sends less is carrying less than the load.
    int64_t skipped = (int64_t)client_skipped_snapshots(b->client);
    int64_t excused = b->crowd->plan->network.down_bits_per_s > 0 ? skipped : 0;
    count_up_to(&own->snapshots_expected, &total->snapshots_expected,
                (int64_t)status->snapshots_expected + skipped - excused);
    int64_t due = due_us * status->tick_rate / 1000000 / client_welcome(b->client)->snapshot_ticks;
    count_up_to(&own->snapshots_expected, &total->snapshots_expected, due - excused);
}

static void send_input(bot *b) {
    lockon_input input = pilot_step(&b->pilot, b->client);
    bool attacks = input.pressed & LOCKON_BUTTON_ATTACK, forges = attacks && b->ledger.forges;
    lockon_claim forged = forges ? pilot_forge(&b->pilot, b->client) : (lockon_claim){0};
    int64_t number = client_send_input(b->client, &input, forges ? &forged : NULL);
    if (number > 0) ledger_input_sent(&b->ledger, number, b->frame_due_us, attacks);
}

// Frames fall on beats that all bots share. A thread then wakes a few times in a tick, and runs
// many bots while the code is in its cache, without making any of them late.
static void put_frame_off(bot *b, int64_t by_us) {
    b->clock_us += by_us;
    int64_t beat = (b->clock_us * BEATS_A_FRAME + b->period_us - 1) / b->period_us;
    b->frame_due_us = beat * b->period_us / BEATS_A_FRAME;
}

static void run_frames(bot *b, int64_t now_us) {
    report *r = b->space->books.report;
    // The server says how early the inputs come; the frame clock leans to keep that near zero.
    float slack = float_clamp((float)client_snapshot_header(b->client)->input_slack, -4, 4);
    int64_t period_us = (int64_t)((float)b->period_us * (1 + 0.008f * slack));
    // A spare input goes just as they begin to miss a tick. Staying there would have each wait a
    // whole tick, and its answer race the next frame.
    bool shed = b->had_spare && slack <= 0;
    b->had_spare = slack > 0;
    for (; b->frame_due_us <= now_us; put_frame_off(b, period_us)) {
        int64_t lag_us = now_us - b->frame_due_us;
        r->counts.frames++;
        r->counts.frames_missed += lag_us > MISSED_AFTER_FRAMES * period_us;
        histogram_add(&r->lag, lag_us, 1);
        if (lag_us > b->space->books.recent_lag_us) b->space->books.recent_lag_us = lag_us;
        if (b->ledger.player_id && lag_us < MAX_CATCH_UP_FRAMES * period_us) send_input(b);
    }
    if (shed) put_frame_off(b, b->period_us / 3);
}

// A bot leaves only a server that has shown itself alive since it was time to go. One that has died
// is met with the client's own timeout, as at any other moment of the run.
static bool may_leave(const bot *b, int64_t now_us) {
    int64_t trip_us = slowest_trip_us(b);
    if (now_us < b->leave_at_us || b->heard_at_us - b->leave_at_us <= trip_us) return false;
    if (b->ledger.awaited_input && now_us - b->leave_at_us <= trip_us + SETTLING_US) return false;
    return b->ledger.unanswered_attacks <= b->ledger.cut_off_attacks ||
           now_us - b->leave_at_us > trip_us + SETTLING_US;
}

static bool is_jammed(const bot *b) {
    const lockon_actor *self = lockon_client_self(b->client);
    return self && self->flags & LOCKON_FLAG_JAMMED;
}

// Not again before the server has followed, and not on its way out. False if that ended the bot.
static bool rebind_if_due(bot *b, int64_t now_us) {
    if (now_us < b->rebind_at_us || b->ledger.awaited_input || now_us >= b->leave_at_us)
        return true;
    lockon_error error;
    if (!line_change_port(&b->line, &error)) {
        fail(b, now_us, error.message);
        return false;
    }
    ledger_port_changed(&b->ledger, now_us);
    b->rebind_at_us = after_about(b->crowd->plan->network.rebind_s, &b->line.random, now_us);
    return true;
}

static void play(bot *b, const lockon_client_status *status, int64_t now_us) {
    for (const lockon_event *event; (event = lockon_client_next_event(b->client));) {
        if (event->verdict == LOCKON_VERDICT_NO_LOCK) b->ledger.jammed = is_jammed(b);
        ledger_event(&b->ledger, event);
    }
    if (status->player_id) {
        ledger_inputs_applied(&b->ledger, client_snapshot_header(b->client)->input_applied, now_us);
        count_traffic(b, status, now_us);
        const lockon_match *match = lockon_client_match(b->client);
        if (match && (match->phase == LOCKON_MATCH_PAUSED || match->phase == LOCKON_MATCH_ENDED))
            ledger_note_standstill(&b->ledger);
    }
    if (b->space->ending && b->leave_at_us > now_us) b->leave_at_us = now_us;
    b->pilot.holds_fire = now_us >= b->leave_at_us;
    if (!rebind_if_due(b, now_us)) return;
    run_frames(b, now_us);

    if (status->bytes_received != b->heard_bytes) b->heard_at_us = now_us;
    b->heard_bytes = status->bytes_received;
    if (!may_leave(b, now_us)) return;
    hang_up(b, now_us, BOT_WAITING);
    b->frame_due_us = now_us + (b->space->ending ? 0 : GRACE_US); // for its seat to come free
}

static void closed(bot *b, const lockon_client_status *status, int64_t now_us) {
    if (strcmp(status->reason, "unreachable") == 0) {
        b->crowd->servers[server_of(b)].given_up = !b->crowd->servers[server_of(b)].answered;
        fail_unanswered(b, now_us);
    } else if (b->visits > 0 && strcmp(status->reason, "matchOver") == 0) {
        hang_up(b, now_us, BOT_DONE);
    } else {
        fail(b, now_us, status->cause);
    }
}

// A client plays on without a class that the arena lacks, which would test another workload.
static bool has_class(bot *b, int64_t now_us) {
    const char *name = b->crowd->plan->class_name;
    if (!name || lockon_client_choose(b->client, NULL, 0, name)) return true;
    lockon_error cause;
    error_set(&cause, "the arena has no playable class \"%s\"", name);
    fail(b, now_us, cause.message);
    return false;
}

static void frame(bot *b, int64_t now_us) {
    line_receive(&b->line, b->client, now_us, b->period_us);
    lockon_client_state state = lockon_client_update(b->client, now_us);
    const lockon_client_status *status = lockon_client_get_status(b->client);
    if (state == LOCKON_CLIENT_CLOSED) {
        closed(b, status, now_us);
        return;
    }
    if (b->phase == BOT_JOINING && state != LOCKON_CLIENT_CONNECTING)
        b->crowd->servers[server_of(b)].answered = true;
    // A spectator of a delayed feed is admitted long before it sees anything.
    bool watching = b->behaviour == BEHAVIOUR_SPECTATOR && state == LOCKON_CLIENT_LOADING;
    if (b->phase == BOT_JOINING && (state == LOCKON_CLIENT_ACTIVE || watching)) {
        if (!has_class(b, now_us)) return;
        start_playing(b, status, now_us);
    }
    if (b->phase == BOT_PLAYING) {
        play(b, status, now_us);
    } else {
        b->frame_due_us = now_us + b->period_us;
    }
}

void bot_prefetch(const bot *b, int depth) {
    if (!b->client) return;
    if (depth == 0) prefetch(b, offsetof(bot, ledger.locks));
    if (depth == 1) ledger_prefetch(&b->ledger);
    transport_prefetch(b->line.transport, depth);
    client_prefetch(b->client, depth);
}

void bot_queue_read(bot *b, int64_t now_us) {
    if (now_us >= b->frame_due_us) ring_queue_read(&b->line.socket);
}

int64_t bot_run(bot *b, int64_t now_us) {
    // One that is coming back waits for its answer, which may be that the server has gone.
    bool returning = b->phase == BOT_JOINING && b->visits > 0;
    if (b->space->ending && b->phase < BOT_PLAYING && !returning) hang_up(b, now_us, BOT_DONE);
    if (b->phase == BOT_WAITING && now_us >= b->frame_due_us) try_joining(b, now_us);
    if (b->client && now_us >= b->frame_due_us) frame(b, now_us);
    if (b->client) line_flush(&b->line, now_us);
    if (b->phase == BOT_DONE) return INT64_MAX;
    return b->line.next_due_us < b->frame_due_us ? b->line.next_due_us : b->frame_due_us;
}
