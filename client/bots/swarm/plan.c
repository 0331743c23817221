#include "bots/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "auth/ticket.h"
#include "base/error.h"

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
    return error_fail(error, "it has %lld tickets, and these bots need numbers %lld to %lld",
                      (long long)found, (long long)p->first_number,
                      (long long)(skipped + p->players));
}
