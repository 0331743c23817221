// What actors hold against each other: the score's recent damage, and the aggro table.
#include "math/trig.h"
#include "stages.h"

// Far past the 1 at which the score stops counting, so that the table still tells who is worst.
static const float MAX_AGGRO = 1000;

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

static uint32_t entry_index(const actor *a, lockon_id other_id) {
    uint32_t i = 0;
    while (i < a->aggro_count && a->aggro[i].actor_id != other_id) i++;
    return i;
}

grudge aggro_against(const world *w, const actor *a, lockon_id other_id) {
    uint32_t i = entry_index(a, other_id);
    return i < a->aggro_count ? entry_now(w, a, &a->aggro[i]) : (grudge){0};
}

// The entry that a full table misses least: one on the dead or departed, else the faintest.
static uint32_t faintest_entry(const world *w, const actor *a) {
    uint32_t faintest = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i < a->aggro_count; i++) {
        const actor *other = actor_find(w, a->aggro[i].actor_id);
        if (!other || !other->alive) return i;
        grudge g = entry_now(w, a, &a->aggro[i]);
        if (g.damage + g.aggro < least) {
            least = g.damage + g.aggro;
            faintest = i;
        }
    }
    return faintest;
}

static void add_grudge(const world *w, actor *a, lockon_id other_id, grudge more) {
    if (!w->seats[a->slot].pub.npc && !w->settings.rules.aggro_for_players) more.aggro = 0;
    if (more.damage == 0 && more.aggro == 0) return;

    grudge held = aggro_against(w, a, other_id);
    uint32_t i = entry_index(a, other_id);
    if (i == AGGRO_ENTRIES) i = faintest_entry(w, a);
    if (i == a->aggro_count) a->aggro_count++;
    a->aggro[i] = (aggro_entry){.actor_id = other_id,
                                .clock = w->clock,
                                .damage = float_min(held.damage + more.damage, 1),
                                .aggro = float_min(held.aggro + more.aggro, MAX_AGGRO)};
}

// A healer draws the attention of everyone who is fighting its patient.
static void note_healing(world *w, const actor *patient, lockon_id healer_id, float share) {
    grudge more = {.aggro = share * w->settings.rules.aggro_per_healing};
    for (actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        if (!a->alive || a->pub.id == healer_id || !actors_hostile(a, patient)) continue;
        if (a->pub.lock.target_id == patient->pub.id ||
            entry_index(a, patient->pub.id) < a->aggro_count) {
            add_grudge(w, a, healer_id, more);
        }
    }
}

void aggro_note(world *w, actor *victim, lockon_id source_id, float amount) {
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
    lockon_id top_id = 0;
    float most = 0;
    for (uint32_t i = 0; i < a->aggro_count; i++) {
        const actor *other = actor_find(w, a->aggro[i].actor_id);
        if (actor_is_gone(other) || !actors_hostile(a, other)) continue;
        float aggro = entry_now(w, a, &a->aggro[i]).aggro;
        if (aggro > most) {
            most = aggro;
            top_id = other->pub.id;
        }
    }
    return top_id;
}
