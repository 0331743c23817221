// What a game asks about the arena's settings, its map and the own weapons.
#include "movement/strafe.h"
#include "state.h"

static const targeting_profile *own_profile(const lockon_client *c) {
    bool known = c->self.id && c->own.profile < c->summary->profile_count;
    return known ? &c->summary->profiles[c->own.profile] : NULL;
}

const char *lockon_client_weapon_name(const lockon_client *client, uint32_t weapon) {
    const arena_summary *summary = client->summary;
    return summary && weapon < summary->weapon_count ? summary->weapons[weapon].name : NULL;
}

const lockon_weapon *lockon_client_weapon(lockon_client *client, uint32_t weapon) {
    if (!client->summary || weapon >= client->summary->weapon_count) return NULL;
    const weapon_summary *w = &client->summary->weapons[weapon];
    client->view.weapon = (lockon_weapon){
        .damage = w->damage,
        .range_m = w->range_m,
        .speed_m_s = w->speed_m_s,
        .radius_m = w->radius_m,
        .gravity_m_s2 = w->kind == WEAPON_GRENADE ? w->gravity_m_s2 : 0,
        .startup_ticks = w->startup_ticks,
        .recovery_ticks = w->recovery_ticks,
        .cooldown_ticks = w->cooldown_ticks,
        .reload_ticks = w->reload_ticks,
        .lifetime_ticks = w->lifetime_ticks,
        .snapshot_ticks = w->snapshot_ticks,
        .meter_cost = w->meter_cost,
    };
    return &client->view.weapon;
}

const char *lockon_client_class_name(const lockon_client *client, uint32_t class_index) {
    const arena_summary *summary = client->summary;
    return summary && class_index < summary->class_count ? summary->classes[class_index].name
                                                         : NULL;
}

const lockon_hud *lockon_client_hud(lockon_client *client) {
    const outlook *o = prediction_outlook(client);
    const class_summary *own_class = client_own_class(client);
    const targeting_profile *profile = own_profile(client);
    client->view.hud = (lockon_hud){
        .meter = o->combat.meter,
        .full_meter = o->combat.full_meter,
        .energy = own_class ? movement_energy_left(&o->movement, &own_class->movement) : 0,
        .cone_horizontal_deg = client->own.cone.horizontal_deg,
        .cone_vertical_deg = client->own.cone.vertical_deg,
        .range_m = profile ? profile->range_max_m : 0,
        .distance_weight = profile ? profile->weights.distance : 0,
        .facing_weight = profile ? profile->weights.facing : 0,
        .near_distance_m = profile ? profile->near_distance_m : 0,
        .camera_height_m = client->summary ? client->summary->camera_height_m : 0,
    };
    return &client->view.hud;
}

const lockon_hud_slot *lockon_client_hud_slot(lockon_client *client, size_t index) {
    const outlook *o = prediction_outlook(client);
    if (index >= o->combat.slot_count) return NULL;
    const slot_status *s = &o->combat.slots[index];
    const arena_summary *summary = client->summary;
    float tick_s = 1 / (float)client->welcome.tick_rate;
    client->view.slots[index] = (lockon_hud_slot){
        .weapon = s->weapon,
        .needs_lock = s->weapon < summary->weapon_count &&
                      summary->weapons[s->weapon].needs_lock != NEEDS_LOCK_NEVER,
        .ready = prediction_can_attack(client, o, (uint32_t)index) && !inputs_attack_waits(client),
        .cooldown_s = (float)s->cooldown_ticks * tick_s,
        .reload_s = (float)s->reload_ticks * tick_s,
        .magazine = s->magazine,
        .reserve = s->reserve,
    };
    return &client->view.slots[index];
}

float lockon_client_cast(const lockon_client *client, lockon_vec3 from, lockon_vec3 motion,
                         float radius, uint32_t surfaces) {
    map_hit hit = {.fraction = 1};
    if (client->map && vec3_is_finite(from) && vec3_is_finite(motion))
        map_sweep_sphere(client->map, from, motion, float_max(radius, 0), surfaces & MAP_ANY, &hit);
    return hit.fraction;
}

lockon_vec3 lockon_client_assist_move(lockon_client *client, lockon_vec3 move,
                                      lockon_vec3 forward) {
    const class_summary *own_class = client_own_class(client);
    const targeting_profile *profile = own_profile(client);
    if (!own_class || !profile || client->self.lock.mode != LOCKON_MODE_HARD) return move;
    const lockon_actor *target = lockon_client_find_actor(client, client->self.lock.target_id);
    if (!target) return move;
    strafe_request request = {
        .move = move,
        .position = client_predicted(client)->position,
        .target = target->position,
        .forward = forward,
        .strength = profile->assist.strafe * (1 - client->preferences.assist_reduction),
        .step_m = own_class->movement.speed / (float)client->welcome.tick_rate,
        .radius = own_class->body.radius,
        .height = own_class->body.height,
    };
    return strafe_assist(&request, client->map);
}
