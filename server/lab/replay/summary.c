// lockon-lab replay summary: how targeting went for each weapon.
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/text.h"
#include "replay.h"
#include "stream/stream_names.h"

static const char program[] = "lockon-lab replay summary";

enum {
    BREAK_REASONS = NAME_LIST_COUNT(LOCKON_BREAK_REASONS),
    VERDICTS = NAME_LIST_COUNT(LOCKON_VERDICTS),
};

// Locks count towards the weapon that was in hand.
typedef struct tally {
    int64_t acquisitions, failures;
    int64_t breaks[BREAK_REASONS];
    int64_t accepted, refusals[VERDICTS];
    int64_t launched, hits, kills;
    double damage;
} tally;

typedef struct census {
    stream_names names;
    tally total, weapons[NO_WEAPON + 1];
    struct {
        lockon_id actor_id;
        uint32_t weapon;
    } in_hand[MAX_ACTORS];
    size_t actor_count;
    bool has_no_reach[NO_WEAPON + 1]; // an ability, which can neither hit nor miss
    lockon_event last_hit;
} census;

// An actor that no state has shown yet has only just spawned.
static uint32_t weapon_of(const census *c, const lockon_event *e) {
    if (e->type != LOCKON_EVENT_LOCK && e->type != LOCKON_EVENT_LOCK_FAILED) return e->weapon;
    for (size_t i = 0; i < c->actor_count; i++)
        if (c->in_hand[i].actor_id == e->actor_id) return c->in_hand[i].weapon;
    return NO_WEAPON;
}

// A splash or a cleave is one hit, however many it hurts.
static bool is_same_blow(const lockon_event *a, const lockon_event *b) {
    return a->tick == b->tick && a->actor_id == b->actor_id && a->weapon == b->weapon &&
           a->projectile_id == b->projectile_id;
}

static void count_event(tally *t, const stream_event *event, bool is_new_hit) {
    const lockon_event *e = &event->event;
    switch (e->type) {
    case LOCKON_EVENT_LOCK:
        if (!event->has_evidence) break; // the target is the same
        t->acquisitions += e->lock.target_id != 0;
        if ((uint32_t)e->lock.break_reason < BREAK_REASONS) t->breaks[e->lock.break_reason]++;
        break;
    case LOCKON_EVENT_LOCK_FAILED: t->failures++; break;
    case LOCKON_EVENT_ATTACK:
        t->accepted += e->verdict == LOCKON_VERDICT_OK;
        if ((uint32_t)e->verdict < VERDICTS) t->refusals[e->verdict]++;
        break;
    case LOCKON_EVENT_LAUNCHED: t->launched++; break;
    case LOCKON_EVENT_DAMAGE:
        t->hits += is_new_hit;
        t->damage += e->amount;
        break;
    case LOCKON_EVENT_DIED: t->kills++; break;
    default: break;
    }
}

static void count_frame(void *context, const stream_frame *frame) {
    census *c = context;
    stream_names_learn(&c->names, frame);
    if (frame->kind == STREAM_ARENA) {
        for (size_t i = 0; i < frame->arena.weapon_count && i < NO_WEAPON; i++)
            c->has_no_reach[i] = frame->arena.weapons[i].range_m == 0;
    }
    if (frame->kind == STREAM_STATE) {
        c->actor_count = frame->state.actor_count;
        for (size_t i = 0; i < c->actor_count; i++) {
            c->in_hand[i].actor_id = frame->state.actors[i].actor.id;
            c->in_hand[i].weapon = frame->state.actors[i].actor.weapon;
        }
    }
    if (frame->kind != STREAM_EVENT) return;
    const lockon_event *e = &frame->event.event;
    bool is_hit = e->type == LOCKON_EVENT_DAMAGE && e->verdict == LOCKON_VERDICT_OK &&
                  e->weapon != NO_WEAPON && !e->effect;
    bool is_new_hit = is_hit && !is_same_blow(e, &c->last_hit);
    if (is_hit) c->last_hit = *e;
    uint32_t weapon = weapon_of(c, e);
    count_event(&c->weapons[weapon < NO_WEAPON ? weapon : NO_WEAPON], &frame->event, is_new_hit);
    count_event(&c->total, &frame->event, is_new_hit);
}

// A volley's projectiles are a shot each.
static int64_t shots(const census *c, const tally *t) {
    if (t != &c->total) {
        if (t->launched) return t->launched;
        return c->has_no_reach[t - c->weapons] ? 0 : t->accepted;
    }
    int64_t sum = 0;
    for (size_t i = 0; i < NO_WEAPON; i++) sum += shots(c, &c->weapons[i]);
    return sum;
}

// Index 0 of both lists, `none` and `ok`, is nothing to report.
static int64_t sum_of(const int64_t *counts, const name_list *names) {
    int64_t sum = 0;
    for (uint32_t i = 1; i < names->count; i++) sum += counts[i];
    return sum;
}

static bool was_used(const tally *t) {
    return t->acquisitions || t->failures || t->accepted || sum_of(t->refusals, &verdict_names);
}

static json_t *counts_json(const int64_t *counts, const name_list *names) {
    json_t *object = json_object();
    for (uint32_t i = 1; i < names->count; i++)
        if (counts[i]) json_object_set_new(object, names->names[i], json_integer(counts[i]));
    return object;
}

static json_t *tally_json(const census *c, const tally *t) {
    json_int_t fired = shots(c, t);
    return json_pack("{sI sI sI so sI so sI sI so sf sI}", "acquisitions",
                     (json_int_t)t->acquisitions, "acquisitionFailures", (json_int_t)t->failures,
                     "switches", (json_int_t)t->breaks[LOCKON_BREAK_SWITCHED], "breakReasons",
                     counts_json(t->breaks, &break_reason_names), "accepted",
                     (json_int_t)t->accepted, "refused", counts_json(t->refusals, &verdict_names),
                     "shots", fired, "hits", (json_int_t)t->hits, "hitRate",
                     fired ? json_real((double)t->hits / (double)fired) : json_null(), "damage",
                     t->damage, "kills", (json_int_t)t->kills);
}

static bool print_json(const census *c, const replay *r, double duration_s) {
    const replay_header *h = replay_get_header(r);
    json_t *weapons = json_object();
    for (uint32_t i = 0; i < NO_WEAPON; i++) {
        const char *name = stream_weapon_name(&c->names, i);
        if (name && was_used(&c->weapons[i]))
            json_object_set_new(weapons, name, tally_json(c, &c->weapons[i]));
    }
    json_t *all =
        json_pack("{ss sI sI sf sb so so}", "matchId", h->match_id, "arena", (json_int_t)h->arena,
                  "players", (json_int_t)c->names.players.added, "duration", duration_s, "whole",
                  replay_get_ending(r, NULL) == REPLAY_WHOLE, "total", tally_json(c, &c->total),
                  "weapons", weapons);
    if (!all) return false;
    json_dumpf(all, stdout, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));
    putchar('\n');
    json_decref(all);
    return true;
}

static void print_row(const census *c, const char *name, const tally *t) {
    int64_t fired = shots(c, t);
    char rate[16] = "-";
    if (fired) snprintf(rate, sizeof rate, "%.1f%%", 100.0 * (double)t->hits / (double)fired);
    printf("%-16s %7" PRId64 " %7" PRId64 " %8" PRId64 " %7" PRId64 " %7" PRId64 " %7" PRId64
           " %8s %8.0f %6" PRId64 "\n",
           name, t->acquisitions, t->failures, t->breaks[LOCKON_BREAK_SWITCHED],
           sum_of(t->refusals, &verdict_names), fired, t->hits, rate, t->damage, t->kills);
}

static void print_counts(const char *label, const int64_t *counts, const name_list *names) {
    const char *separator = label;
    for (uint32_t i = 1; i < names->count; i++) {
        if (counts[i] == 0) continue;
        printf("%s%s %" PRId64, separator, names->names[i], counts[i]);
        separator = ", ";
    }
    if (separator != label) putchar('\n');
}

static void print_reasons(const census *c, const char *name, const tally *t) {
    (void)c;
    if (sum_of(t->breaks, &break_reason_names) + sum_of(t->refusals, &verdict_names) == 0) return;
    printf("\n%s\n", name);
    print_counts("  locks ended: ", t->breaks, &break_reason_names);
    print_counts("  refused:     ", t->refusals, &verdict_names);
}

static void for_each_weapon(const census *c,
                            void (*print)(const census *, const char *, const tally *)) {
    char shown[TEXT_PRINTABLE_BYTES(LOCKON_NAME_BYTES)];
    for (uint32_t i = 0; i < NO_WEAPON; i++) {
        const char *name = stream_weapon_name(&c->names, i);
        if (name && was_used(&c->weapons[i]))
            print(c, text_printable(shown, sizeof shown, name), &c->weapons[i]);
    }
    print(c, "(all)", &c->total);
}

static void print_text(const census *c, const replay_header *h, double duration_s) {
    char id[TEXT_PRINTABLE_BYTES(LOCKON_NAME_BYTES)], date[32] = "";
    struct tm parts;
    if (gmtime_r(&(time_t){h->started_unix_s}, &parts))
        strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S UTC", &parts);
    printf("match %s, arena %" PRIu32 ", %s: %.1f s, %zu players\n\n",
           text_printable(id, sizeof id, h->match_id), h->arena, date, duration_s,
           c->names.players.added);
    printf("%-16s %7s %7s %8s %7s %7s %7s %8s %8s %6s\n", "weapon", "locks", "failed", "switches",
           "refused", "shots", "hits", "hit rate", "damage", "kills");
    for_each_weapon(c, print_row);
    for_each_weapon(c, print_reasons);
}

int replay_summary(int argc, char **argv) {
    bool json = false;
    const usage u = {
        .name = program,
        .summary = "Count failed locks, switches, break reasons and hits for each weapon.",
        .flags = (const flag[]){{"json", NULL, "print one JSON object", .on = &json}, {0}},
    };
    replay *r = replay_from_arguments(u, argc, argv);
    if (!r) return EXIT_USAGE;
    census *c = calloc(1, sizeof *c);
    bool ok = c != NULL;
    if (ok) {
        const replay_header *h = replay_get_header(r);
        replay_visit(r, program, ~(1u << STREAM_MAP), count_frame, c);
        double duration_s = (double)(replay_next_tick(r) - h->first_tick) / h->tick_rate;
        if (json)
            ok = print_json(c, r, duration_s);
        else
            print_text(c, h, duration_s);
    }
    free(c);
    replay_close(r);
    return ok ? program_finish_output(program)
              : program_fail(program, EXIT_FAILED, "out of memory");
}
