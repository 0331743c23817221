#include "launches.h"

#include "base/buffer.h"

static void add(launches *all, const attempt *it, const weapon_settings *weapon,
                const dash_scene *scene, const lockon_actor *self, lockon_tick tick) {
    const map *m = scene->rules->map;
    const bool salvo = weapon->multi_lock.enabled;
    int32_t ordinal = it->shots - it->unlaunched;
    aimed at = salvo ? it->targets[ordinal % MAX_MARKS]
                     : others_select(scene->others, m, self, weapon, it->targets[0]);
    lockon_actor room;
    quarry target = others_tracked(scene->others, at, weapon, it->tick, tick, &room);
    if (salvo && !target.actor) return;
    // Only a lock assists.
    vec3 aim = salvo ? self->aim : scene_assist(scene, self, self->aim, it->targets[0], tick);
    launch from =
        launch_shot(weapon, m, aim_eye(self), aim, target, ordinal, it->shots, scene->tick_s);
    if (!vec3_is_finite(from.position) || !isfinite(vec3_length(from.velocity)) ||
        all->count == MAX_OWN_SHOTS || !ARRAY_RESERVE(all->items, all->capacity, all->count + 1))
        return;
    all->items[all->count++] =
        (foreseen_launch){it->input, ordinal, it->actor_id, it->weapon, it->tick, tick, at, from};
}

bool launches_advance(launches *all, attempts *volleys, const dash_scene *scene,
                      const lockon_actor *self, lockon_tick tick) {
    const arena_summary *summary = volleys->snapshot->session->summary;
    bool more = false;
    for (size_t i = 0; i < volleys->count; i++) {
        attempt *it = &volleys->items[i];
        if (!it->unlaunched || it->weapon >= summary->weapon_count) continue;
        const weapon_settings *weapon = &summary->attacks[it->weapon];
        for (; it->unlaunched &&
               tick >= it->tick + attack_shot_due_ticks(weapon, it->shots - it->unlaunched);
             it->unlaunched--)
            if (all) add(all, it, weapon, scene, self, tick);
        more |= it->unlaunched > 0;
    }
    return more;
}
