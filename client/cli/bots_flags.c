#include "bots_flags.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "auth/ticket.h"
#include "base/text.h"
#include "math/hash.h"
#include "os/clock.h"
#include "os/file.h"

enum { MAX_BOTS = 20000, MAX_PREFIX_BYTES = 40, MAX_TICKETS_FILE_BYTES = 256 << 20, DAY_S = 86400 };

// The flags that are not simply fields of the request.
typedef struct given {
    const char *mix, *bandwidth, *secret_path, *tickets_path;
    bool players, name, audience, min_snapshots;
} given;

static const char details[] =
    "The run fails, with exit code 1, if a bot cannot join, a forged attack is accepted, a "
    "switchSeq\n"
    "has a gap, a threshold is missed, or the generator itself falls behind.";

static void parse(bots_request *r, given *g, int argc, char **argv) {
    plan *p = &r->plan;
    thresholds *t = &r->limits;
    const flag flags[] = {
        {"players", "N", "how many bots [16]", .integer = &p->players, .min = 1, .max = MAX_BOTS,
         .given = &g->players},
        {"duration", "D", "how long to play once all have joined [until Ctrl-C]",
         .seconds = &p->hold_s, .min = 0.001, .max = 365 * DAY_S},
        {"ramp", "D", "spread the joins over this long", .seconds = &p->ramp_s, .max = DAY_S},
        {"churn", "D", "each bot leaves and comes back after about this long",
         .seconds = &p->churn_s, .min = 0.1, .max = DAY_S},
        {"mix", "KIND=N,...", "weights of fighter, dodger, idler, spectator and cheater [fighter]",
         .text = &g->mix},
        {"cheaters", "N", "this many of the players forge every claim", .integer = &p->cheaters,
         .max = MAX_BOTS},
        {"arena", "N", "join this arena [the first free seat]", .integer = &p->arena, .min = 1,
         .max = MAX_ARENAS},
        {"class", "NAME", "play this class", .text = &p->class_name},
        {"seed", "N", "for the bots' choices and their network [1]", .integer = &p->seed,
         .min = (double)INT64_MIN, .max = (double)INT64_MAX},
        {"latency", "D", "added round trip", .seconds = &p->network.latency_s, .max = 2},
        {"jitter", "D", "the most that a round trip strays from that",
         .seconds = &p->network.jitter_s, .max = 1},
        {"loss", "SHARE", "of inputs, and of snapshots, such as 2%", .share = &p->network.loss,
         .max = 1},
        {"bandwidth", "RATE", "the most that reaches each bot, such as 128kbit",
         .text = &g->bandwidth},
        {"rebind", "D", "each player's source port changes after about this long, as behind a NAT",
         .seconds = &p->network.rebind_s, .min = 0.1, .max = DAY_S},
        {"threads", "N", "play on this many [one for every 400 bots, up to the free cores]",
         .integer = &p->threads, .min = 1, .max = MAX_PLAN_THREADS},
        {"name", "TEXT", "bots are TEXT-1, TEXT-2 and so on [bot]", .text = &p->name,
         .given = &g->name},
        {"first", "N", "the number of the first bot, and of its line in --tickets [1]",
         .integer = &p->first_number, .min = 1, .max = 1e9},
        {"secret-file", "FILE", "mint tickets with this secret", .text = &g->secret_path},
        {"audience", "NAME", "of minted tickets [" TICKET_DEFAULT_AUDIENCE "]",
         .text = &p->audience, .given = &g->audience},
        {"match", "ID", "bind minted tickets to this booked match", .text = &p->match},
        {"tickets", "FILE", "take passes from this file, one a line", .text = &g->tickets_path},
        {"start-at", "SECONDS", "wait until this Unix time", .number = &r->start_at_s, .max = 1e11},
        {"max-drops", "N", "threshold for dropped bots [0]", .integer = &t->max_drops, .max = 1e9},
        {"min-snapshots", "SHARE", "threshold for snapshots received", .share = &t->min_snapshots,
         .max = 1, .given = &g->min_snapshots},
        {"min-accepted", "SHARE", "threshold for honest attacks accepted",
         .share = &t->min_accepted, .max = 1},
        {"max-latency", "D", "threshold for the 99th percentile of input latency",
         .seconds = &t->max_latency_p99_s, .min = 0.001, .max = DAY_S},
        {"max-down", "BYTES", "threshold for what a player receives in a second",
         .integer = &t->max_down_bytes_per_player_s, .min = 1, .max = 1e9},
        {"find-max", NULL,
         "find the most players, up to --players [4000], that pass; by default with runs of 10s, "
         "0.99 of snapshots and 100ms over the added latency",
         .on = &r->find_most},
        {"merge", NULL, "run nothing; the operands are --json reports to combine", .on = &r->merge},
        {"json", NULL, "print the report as JSON", .on = &r->json},
        {"html", "FILE", "also write it as a page with plots", .text = &r->html_path},
        {0},
    };
    const usage u = {BOTS_NAME, "HOST:PORT...",  "Load-test servers with bots.", details, flags,
                     1,         MAX_PLAN_SERVERS};
    r->operands = flags_parse(&u, argc, argv);
}

static void default_search(bots_request *r, const given *g) {
    const impairment *n = &r->plan.network;
    if (!g->players) r->plan.players = MAX_CONNECTIONS;
    if (r->plan.hold_s == 0) r->plan.hold_s = 10;
    if (!g->min_snapshots) r->limits.min_snapshots = 0.99 * (1 - n->loss);
    if (r->limits.max_latency_p99_s == 0) {
        r->limits.max_latency_p99_s = 0.1 + n->latency_s + n->jitter_s;
    }
}

static bool check_text(const char *name, const char *text, size_t most_bytes, lockon_error *error) {
    if (!text || (strlen(text) <= most_bytes && text_is_utf8(text, strlen(text)))) return true;
    return error_fail(error, "--%s takes up to %zu bytes of UTF-8", name, most_bytes);
}

static bool read_identity(bots_request *r, const given *g, lockon_error *error) {
    plan *p = &r->plan;
    if (!check_text("name", p->name, MAX_PREFIX_BYTES, error) ||
        !check_text("audience", p->audience, LOCKON_NAME_BYTES - 1, error) ||
        !check_text("match", p->match, LOCKON_NAME_BYTES - 1, error)) {
        return false;
    }
    // Without this, two runs that share a secret would take each other's seats.
    if (!g->name) {
        snprintf(r->id_suffix, sizeof r->id_suffix, "@%08x",
                 (unsigned)hash_mix((uint64_t)clock_wall_us()));
    }
    p->id_suffix = r->id_suffix;
    if (g->secret_path && g->tickets_path) {
        return error_fail(error, "give --secret-file or --tickets, not both");
    }
    if (g->secret_path) return secrets_load(&p->secrets, g->secret_path, error);
    if (p->match || g->audience) {
        return error_fail(error, "--%s needs --secret-file", p->match ? "match" : "audience");
    }
    if (!g->tickets_path) return true;
    size_t size, start;
    r->passes_text = file_read(g->tickets_path, MAX_TICKETS_FILE_BYTES, &size, error);
    if (!r->passes_text) return false;
    return (text_find_start(r->passes_text, size, &start, error) &&
            plan_read_passes(p, r->passes_text + start, error)) ||
           error_fail(error, "%s: %s", g->tickets_path, error->message);
}

bool bots_request_read(bots_request *r, int argc, char **argv, lockon_error *error) {
    given g = {.mix = "fighter"};
    *r = (bots_request){.plan = {.players = 16,
                                 .seed = 1,
                                 .name = "bot",
                                 .first_number = 1,
                                 .audience = TICKET_DEFAULT_AUDIENCE}};
    parse(r, &g, argc, argv);
    plan *p = &r->plan;
    if (r->merge) return true;
    if (r->find_most) default_search(r, &g);
    if (p->cheaters > p->players) {
        return error_fail(error, "--cheaters is %lld, more than the %lld players",
                          (long long)p->cheaters, (long long)p->players);
    }
    double wait_s = r->start_at_s - (double)clock_wall_us() / 1e6;
    if (r->start_at_s > 0 && (wait_s < -1 || wait_s > DAY_S)) {
        return error_fail(error, "--start-at must be within the next day, not %.0f s from now",
                          wait_s);
    }
    if (!plan_read_mix(p, g.mix, error)) return error_fail(error, "--mix: %s", error->message);
    if (g.bandwidth && !plan_read_bandwidth(p, g.bandwidth, error))
        return error_fail(error, "--bandwidth: %s", error->message);
    for (; p->server_count < r->operands.count; p->server_count++) {
        if (!transport_resolve(r->operands.items[p->server_count], TRANSPORT_DEFAULT_PORT,
                               &p->servers[p->server_count], error)) {
            return false;
        }
    }
    return read_identity(r, &g, error);
}

void bots_request_free(bots_request *r) {
    free(r->plan.passes);
    free(r->passes_text);
}
