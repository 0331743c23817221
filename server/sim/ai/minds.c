#include "ai/minds.h"

#include <assert.h>
#include <stdlib.h>

#include "ai/forage.h"
#include "ai/goals.h"
#include "ai/npcs.h"
#include "ai/senses.h"
#include "match/seats.h"
#include "projectiles/pool.h"
#include "sim/veil.h"

enum {
    PLANS_A_SECOND = 5,
    SEARCH_WORK_A_TICK = 1500, // polygons; the search that passes it is the tick's last
};

typedef struct mind {
    lockon_id life; // the actor that the brain was made for
    brain brain;
    forage forage;
    // The next to arrive of those aimed at it, or an id of 0. It is found afresh in each tick.
    lockon_projectile missile;
} mind;

struct minds {
    nav_search *search;
    goals *goals;
    uint32_t count; // one for each slot, or none in a world of people alone
    mind minds[];
};

minds *minds_create(const world *w) {
    bool needed = npcs_seats_needed(&w->settings) + settings_fill(&w->settings) > 0;
    uint32_t count = needed ? w->slot_capacity : 0, polygons = 0;
    minds *m = calloc(1, sizeof *m + count * sizeof(mind));
    if (!m || !needed) return m;
    m->count = count;
    for (uint32_t i = 0; i < w->settings.class_count; i++) {
        if (w->meshes[i] && w->meshes[i]->polygon_count > polygons)
            polygons = w->meshes[i]->polygon_count;
    }
    m->search = nav_search_create(polygons);
    m->goals = goals_create(count);
    if (m->search && m->goals) return m;
    minds_destroy(m);
    return NULL;
}

void minds_destroy(minds *m) {
    if (m && m->search) nav_search_destroy(m->search);
    if (m) free(m->goals);
    free(m);
}

// A brain that is left in a slot past those in use could be taken for that of a later life.
void minds_copy(world *to, const world *from) {
    if (from->minds->goals) goals_copy(to->minds->goals, from->minds->goals);
    for (uint32_t slot = 0; slot < from->minds->count; slot++) {
        mind *m = &to->minds->minds[slot];
        if (m->life || from->minds->minds[slot].life) *m = from->minds->minds[slot];
    }
}

// NULL unless the slot holds a living actor that has had a brain made for it.
static mind *mind_in(const world *w, uint32_t slot) {
    const actor *a = &w->actors[slot];
    mind *m = slot < w->minds->count ? &w->minds->minds[slot] : NULL;
    return m && a->alive && m->life == a->pub.id ? m : NULL;
}

uint64_t minds_hash(uint64_t hash, const world *w) {
    if (w->minds->goals) hash = goals_hash(hash, w->minds->goals, w);
    for (uint32_t slot = 0; w->minds->count && slot < w->slot_count; slot++) {
        const mind *m = mind_in(w, slot);
        if (m) hash = forage_hash(brain_hash(hash_u64(hash, m->life), &m->brain), &m->forage);
    }
    return hash;
}

void minds_set_goal(world *w, const command *c) {
    if (w->minds->goals) goals_set(w->minds->goals, w, c);
}

const char *minds_fault(const world *w, uint32_t slot) {
    const mind *m = mind_in(w, slot);
    if (!m) return NULL;
    if (!w->seats[slot].pub.npc) return "a brain drives a person's actor";
    const brain_legs *legs = &m->brain.legs;
    if (legs->next > legs->path.count || legs->path.count > NAV_PATH_WAYPOINTS)
        return "its brain is past the end of its path";
    if (legs->crosses && !legs->has_path) return "its brain crosses a link of no path";
    const lockon_input *input = &m->brain.input;
    return vec3_length(input->move) < 1.01f && vec3_is_finite(input->aim)
               ? NULL
               : "its brain gives an input that no player could";
}

// Read afresh in each tick, since a reload may change them.
static brain_habits habits_of(const world *w, const seat *s) {
    if (seat_is_filler(s)) {
        brain_habits habits = brain_player_habits((int32_t)w->settings.tick_rate);
        habits.skill = w->settings.match.fill_skill;
        habits.reaction_ticks = (int32_t)(0.5f * (1 - habits.skill) * (float)w->settings.tick_rate);
        return habits;
    }
    const npc_settings *kind = npcs_kind(w, s);
    return (brain_habits){.notice_range_m = kind->notice_range_m,
                          .keep_distance_m = kind->keep_distance_m,
                          .strafe = kind->strafe,
                          .turn_rate_deg_s = kind->turn_rate_deg_s,
                          .reaction_ticks = kind->reaction_ticks,
                          .attack_pause_ticks = kind->attack_pause_ticks,
                          .skill = kind->skill};
}

static void wake_minds(world *w) {
    for (const actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        const seat *s = &w->seats[a->slot];
        if (!a->alive || !s->pub.npc) continue;
        mind *m = &w->minds->minds[a->slot];
        if (m->life != a->pub.id) {
            m->brain = brain_create((brain_habits){0}, rng_next(&w->random), a->pub.aim);
            m->forage = (forage){0};
        }
        m->life = a->pub.id;
        m->brain.habits = habits_of(w, s);
        m->missile.id = 0;
    }
}

// One pass over the pool serves every brain. Each is shown what an enemy of the shooter would be.
static void spot_missiles(const world *w) {
    for (uint32_t i = 0; i < w->projectiles->count; i++) {
        const actor *target = actor_find(w, w->projectiles->details[i].seeker.target_id);
        mind *m = target ? mind_in(w, target->slot) : NULL;
        if (!m || !brain_heeds_missiles(&m->brain)) continue;
        lockon_projectile shot = world_projectile(w, i);
        world_veil_projectile(w, i, &shot);
        if (!shot.target_id || shot.id == m->brain.guard.judged_missile_id) continue;
        if (!m->missile.id ||
            brain_arrival_s(&shot, &target->pub) < brain_arrival_s(&m->missile, &target->pub))
            m->missile = shot;
    }
}

static void drive(world *w, mind *m, actor *a, bool plans, int32_t *search_work) {
    senses_source own = {w, a};
    brain_senses senses;
    senses_gather(&own, &senses);
    senses.missile = m->missile.id ? &m->missile : NULL;
    brain_goal goal;
    bool has_orders = goals_find(w->minds->goals, w, a, &goal);
    if (plans) forage_choose(&m->forage, w, a, &m->brain, has_orders);
    senses.goal = forage_goal(&m->forage, w, &goal) || has_orders ? &goal : NULL;
    senses.search = w->minds->search;
    senses.search_work = search_work;
    if (plans) {
        senses.hated_id = senses_hated_id(&own);
        brain_plan(&m->brain, &senses);
    }
    brain_react(&m->brain, &senses);
    a->input = (input_command){brain_steer(&m->brain, &senses.body), .claim_current = true};
}

void minds_stage(world *w) {
    if (!w->minds->count || !w->slot_count) return;
    wake_minds(w);
    spot_missiles(w);
    bool watched = seats_count_people(w, true) > 0;
    int32_t search_work = SEARCH_WORK_A_TICK;
    uint32_t period = w->settings.tick_rate / PLANS_A_SECOND;
    // Each plans on its own tick, which spreads their rays, and the first in line keeps changing,
    // so that none is starved of searches.
    uint32_t first = (uint32_t)(hash_mix((uint64_t)w->clock) % w->slot_count);
    for (uint32_t i = 0, slot = first; i < w->slot_count; i++, slot++) {
        if (slot == w->slot_count) slot = 0;
        mind *m = mind_in(w, slot);
        if (!m) continue;
        actor *a = &w->actors[slot];
        if (!watched && seat_is_filler(&w->seats[slot])) {
            a->input = (input_command){0}; // they must not win a match that nobody is in
        } else {
            drive(w, m, a, (w->clock + slot) % period == 0, &search_work);
        }
    }
}
