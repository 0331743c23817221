#include "projectiles/decoys.h"

#include "objects/objects.h"
#include "projectiles/homing.h"
#include "projectiles/pool.h"
#include "world/output.h"

// The decoys of each living actor, oldest first, as chains of one more than an index in the pool.
typedef struct chains {
    uint16_t first[MAX_ACTORS]; // by slot
    uint16_t next[MAX_OBJECTS];
} chains;

static void link_decoys(const world *w, chains *all) {
    memset(all->first, 0, w->slot_count * sizeof *all->first);
    for (uint32_t i = w->objects->count; i-- > 0;) {
        const lockon_object *o = &w->objects->entries[i].pub;
        const actor *owner = actor_find(w, o->actor_id);
        if (!owner || !object_kind_traits(o->kind)->lures) continue;
        all->next[i] = all->first[owner->slot];
        all->first[owner->slot] = (uint16_t)(i + 1);
    }
}

// A pair's draw is a function of the two, so asking in every tick is the same as asking once, and
// no projectile has to remember which decoys it has met.
static float draw_for(const object *decoy, const projectile *p) {
    return rng_unit(&(rng){decoy->seed + hash_mix(p->id)});
}

static void divert(world *w, projectile *p, const object *decoy, float draw, float chance) {
    lockon_event *event =
        attack_event(w, LOCKON_EVENT_DIVERTED, ledger_entry(w, p->attack), p->owner);
    event->projectile_id = p->id;
    event->other_id = p->seeker.target_id;
    event->object_id = decoy->pub.id;
    event->object = decoy->pub.object;
    event_explain(w, actor_find(w, p->owner.actor_id),
                  (measurement){MEASURE_DECOY_DRAW, draw, chance});
    seeker_divert(&p->seeker, decoy->pub.id);
}

static void tempt(world *w, const chains *all, uint32_t index, const actor *target) {
    projectile *p = &w->projectiles->details[index];
    const attack *at = ledger_entry(w, p->attack);
    const guidance_settings *g = &attack_weapon(w, at)->guidance;
    if (g->law == LAW_NONE || !sides_hostile(p->owner.team, target->pub.team) ||
        !homing_keeps_target(w, at, &p->seeker, target))
        return;
    const flight_block *block = &w->projectiles->flights[index / LANES];
    uint32_t lane = index % LANES;
    vec3 position = flight_position(block, lane), none = {0};
    // A fast one can cross a small radius within a tick, so its last step counts too.
    float step_m = p->seeker.age_ticks ? block->speed_m_s[lane] * w->tick_s : 0;
    vec3 back = vec3_scale(flight_heading(block, lane), -step_m);
    for (uint32_t link = all->first[target->slot]; link; link = all->next[link - 1]) {
        const object *decoy = &w->objects->entries[link - 1];
        sphere reach = {decoy->pub.position, decoy->pub.radius};
        if (!sphere_meets(reach, position, decoy->born_clock < w->clock ? back : none, 0)) continue;
        float draw = draw_for(decoy, p), chance = decoy->chance * (1 - g->decoy_resistance);
        if (draw >= chance) continue;
        divert(w, p, decoy, draw, chance);
        return;
    }
}

void decoys_divert(world *w) {
    if (!w->objects || !w->objects->decoy_count) return;
    chains all;
    link_decoys(w, &all);
    for (uint32_t i = 0; i < w->projectiles->count; i++) {
        const actor *target = actor_find(w, w->projectiles->details[i].seeker.target_id);
        if (target && all.first[target->slot]) tempt(w, &all, i, target);
    }
}
