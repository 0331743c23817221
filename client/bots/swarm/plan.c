#include "bots/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "auth/ticket.h"
#include "base/error.h"
#include "base/quantity.h"

// A core plays more than twice as many, so a thread has room for bursts and for larger arenas.
enum { BOTS_A_THREAD = 400 };

const name_list behaviour_names = NAME_LIST(BEHAVIOURS);

static bool read_share(plan *p, char *item, lockon_error *error) {
    char *amount = strchr(item, '='), *end = NULL;
    if (amount) *amount++ = '\0';
    int found = name_find(&behaviour_names, item + strspn(item, " "));
    if (found < 0) {
        return error_fail(error, "'%s' is not fighter, dodger, idler, spectator or cheater", item);
    }
    double weight = amount ? strtod(amount, &end) : 1;
    if (amount && (end == amount || end[strspn(end, "% ")] || !(weight >= 0 && weight <= 1e6))) {
        return error_fail(error, "the weight of %s must be 0 to 1000000, not '%s'", item, amount);
    }
    p->mix[found] += weight;
    return true;
}

bool plan_read_mix(plan *p, const char *text, lockon_error *error) {
    memset(p->mix, 0, sizeof p->mix);
    while (*text) {
        char item[64];
        int size = (int)strcspn(text, ",");
        snprintf(item, sizeof item, "%.*s", size, text);
        if (!read_share(p, item, error)) return false;
        text += size + (text[size] == ',');
    }
    for (int b = 0; b < BEHAVIOUR_COUNT; b++) {
        if (p->mix[b] > 0) return true;
    }
    return error_fail(error, "no behaviour has a weight above 0");
}

// Only spellings that cannot be taken for bytes. 0 for any other.
static double bits_in(const char *unit) {
    static const char *const endings[] = {"", "bit", "bit/s", "bits/s", "bps"};
    double factor = strchr("kK", *unit) ? 1e3 : strchr("mM", *unit) ? 1e6 : 0;
    if (!*unit || strcmp(unit + 1, "Bps") == 0) return 0;
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (strcasecmp(unit + 1, endings[i]) == 0) return factor;
    return 0;
}

bool plan_read_bandwidth(plan *p, const char *text, lockon_error *error) {
    quantity rate;
    if (!quantity_split(text, &rate, error))
        return error_fail(error, "'%s' %s", text, error->message);
    if (bits_in(rate.unit) == 0)
        return error_fail(error, "'%s' is not a rate in bits, such as 128kbit or 2Mbit", text);
    p->network.down_bits_per_s = rate.number * bits_in(rate.unit);
    if (p->network.down_bits_per_s >= 8e3 && p->network.down_bits_per_s <= 1e9) return true;
    return error_fail(error, "'%s' is not from 8kbit to 1000Mbit", text);
}

int64_t plan_thread_count(const plan *p, int cores) {
    int64_t count = p->threads;
    if (count == 0) {
        bool local = false; // then a core is left for the server
        for (size_t i = 0; i < p->server_count; i++) local |= transport_is_loopback(p->servers[i]);
        count = (p->players + BOTS_A_THREAD - 1) / BOTS_A_THREAD;
        if (count > cores - local) count = cores - local;
    }
    if (count > p->players) count = p->players;
    return count < 1 ? 1 : count < MAX_PLAN_THREADS ? count : MAX_PLAN_THREADS;
}

void plan_deal_behaviours(const plan *p, behaviour *dealt) {
    double owed[BEHAVIOUR_COUNT] = {0};
    for (int64_t i = 0; i < p->players; i++) {
        // Cheaters are spread evenly, so that each arena gets its share.
        if ((i + 1) * p->cheaters / p->players > i * p->cheaters / p->players) {
            dealt[i] = BEHAVIOUR_CHEATER;
            continue;
        }
        int most = 0;
        double total = 0;
        for (int b = 0; b < BEHAVIOUR_COUNT; b++) {
            owed[b] += p->mix[b];
            total += p->mix[b];
            if (owed[b] > owed[most]) most = b;
        }
        owed[most] -= total;
        dealt[i] = (behaviour)most;
    }
}

bool plan_read_passes(plan *p, char *text, lockon_error *error) {
    p->passes = calloc((size_t)p->players, sizeof *p->passes);
    if (!p->passes) return error_fail(error, "out of memory");
    int64_t found = 0, skipped = p->first_number - 1;
    for (long long number = 1; text && found < skipped + p->players; number++) {
        char *line = strsep(&text, "\n"), ticket[TICKET_BYTES];
        uint8_t key[SEAL_KEY_BYTES];
        line += strspn(line, " \t\r");
        if (!*line || *line == '#' || found++ < skipped) continue;
        if (!ticket_split(line, ticket, key, error)) {
            return error_fail(error, "line %lld: %s", number, error->message);
        }
        p->passes[found - skipped - 1] = line;
    }
    if (found == skipped + p->players) return true;
    return error_fail(error, "it has %lld passes, and these bots need numbers %lld to %lld",
                      (long long)found, (long long)p->first_number,
                      (long long)(skipped + p->players));
}
