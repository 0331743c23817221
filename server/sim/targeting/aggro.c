#include "targeting/aggro.h"

#include <stdlib.h>

#include "base/prefetch.h"
#include "math/trig.h"

// Far past the 1 at which the score stops counting, so that the table still tells who is worst.
static const float MAX_AGGRO = 1000;

enum { AGGRO_ENTRIES = 16 };

// What one actor holds against another. Both values are as of `clock`, and decay from there.
typedef struct aggro_entry {
    lockon_id actor_id;
    lockon_tick clock;
    float damage; // as a share of full health
    float aggro;
} aggro_entry;

struct aggro_table {
    uint32_t count;
    aggro_entry entries[AGGRO_ENTRIES];
};

aggro_table *aggro_create(uint32_t slot_capacity) {
    return calloc(slot_capacity, sizeof(aggro_table));
}

void aggro_copy(world *to, const world *from) {
    COPY_ROWS(to, from, aggro, from->slot_count);
}

uint64_t aggro_hash(uint64_t hash, const world *w, const actor *a) {
    const aggro_table *table = &w->aggro[a->slot];
    for (const aggro_entry *e = table->entries; e < table->entries + table->count; e++)
        hash = HASH_FLOATS(HASH_INTEGERS(hash, e->actor_id, e->clock), e->damage, e->aggro);
    return hash;
}

void aggro_prefetch(const world *w) {
    for (uint32_t slot = 0; slot < w->slot_count; slot++)
        prefetch(&w->aggro[slot].count, sizeof w->aggro->count);
}

void aggro_forget(world *w, const actor *a) {
    w->aggro[a->slot].count = 0;
}

static float decayed(float value, float elapsed_s, float half_life_s) {
    if (value == 0 || elapsed_s == 0) return value;
    return half_life_s > 0 ? value * trig_decay(elapsed_s / half_life_s) : 0;
}

static grudge entry_now(const world *w, const actor *a, const aggro_entry *entry) {
    float elapsed_s = (float)(w->clock - entry->clock) * w->tick_s;
    float damage_half_life_s = w->settings.profiles[a->pub.profile].damage_half_life_s;
    return (grudge){decayed(entry->damage, elapsed_s, damage_half_life_s),
                    decayed(entry->aggro, elapsed_s, w->settings.rules.aggro_half_life_s)};
}

static uint32_t entry_index(const aggro_table *table, lockon_id other_id) {
    uint32_t i = 0;
    while (i < table->count && table->entries[i].actor_id != other_id) i++;
    return i;
}

grudge aggro_against(const world *w, const actor *a, lockon_id other_id) {
    const aggro_table *table = &w->aggro[a->slot];
    uint32_t i = entry_index(table, other_id);
    return i < table->count ? entry_now(w, a, &table->entries[i]) : (grudge){0};
}

// The entry that a full table misses least: one on the dead or departed, else the faintest.
static uint32_t faintest_entry(const world *w, const actor *a) {
    const aggro_table *table = &w->aggro[a->slot];
    uint32_t faintest = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i < table->count; i++) {
        const actor *other = actor_find(w, table->entries[i].actor_id);
        if (!other || !other->alive) return i;
        grudge g = entry_now(w, a, &table->entries[i]);
        if (g.damage + g.aggro < least) {
            least = g.damage + g.aggro;
            faintest = i;
        }
    }
    return faintest;
}

static void add_grudge(world *w, const actor *a, lockon_id other_id, grudge more) {
    if (!seat_is_enemy(&w->seats[a->slot]) && !w->settings.rules.aggro_for_players) more.aggro = 0;
    if (more.damage == 0 && more.aggro == 0) return;

    aggro_table *table = &w->aggro[a->slot];
    grudge held = aggro_against(w, a, other_id);
    uint32_t i = entry_index(table, other_id);
    if (i == AGGRO_ENTRIES) i = faintest_entry(w, a);
    if (i == table->count) table->count++;
    table->entries[i] = (aggro_entry){.actor_id = other_id,
                                      .clock = w->clock,
                                      .damage = float_min(held.damage + more.damage, 1),
                                      .aggro = float_min(held.aggro + more.aggro, MAX_AGGRO)};
}

// A healer draws the attention of everyone who is fighting its patient.
static void note_healing(world *w, const actor *patient, lockon_id healer_id, float share) {
    grudge more = {.aggro = share * w->settings.rules.aggro_per_healing};
    for (const actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        if (!a->alive || a->pub.id == healer_id || !actors_hostile(a, patient)) continue;
        const aggro_table *table = &w->aggro[a->slot];
        if (a->pub.lock.target_id == patient->pub.id ||
            entry_index(table, patient->pub.id) < table->count) {
            add_grudge(w, a, healer_id, more);
        }
    }
}

void aggro_note(world *w, const actor *victim, lockon_id source_id, float amount) {
    if (!source_id) return;
    float share = float_min(fabsf(amount) / victim->pub.full_health, 1);
    if (amount < 0) {
        note_healing(w, victim, source_id, share);
    } else if (source_id != victim->pub.id) {
        add_grudge(w, victim, source_id,
                   (grudge){share, share * w->settings.rules.aggro_per_damage});
    }
}

lockon_id aggro_top(const world *w, const actor *a) {
    const aggro_table *table = &w->aggro[a->slot];
    lockon_id top_id = 0;
    float most = 0;
    for (uint32_t i = 0; i < table->count; i++) {
        const actor *other = actor_find(w, table->entries[i].actor_id);
        if (actor_is_gone(other) || !actors_hostile(a, other)) continue;
        float aggro = entry_now(w, a, &table->entries[i]).aggro;
        if (aggro > most) {
            most = aggro;
            top_id = other->pub.id;
        }
    }
    return top_id;
}
