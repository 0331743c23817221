// All that a game reads from a client.
#include "client.h"
#include "movement/strafe.h"
#include "rules/values.h"

// ---- The connection, and the newest snapshot

const char *lockon_client_version(void) {
    return LOCKON_VERSION;
}

const lockon_client_status *lockon_client_get_status(const lockon_client *client) {
    return &client->session.status;
}

const snapshot_header *client_snapshot_header(const lockon_client *c) {
    return &c->snapshot.header;
}

const own_state *client_own_state(const lockon_client *c) {
    return &c->snapshot.own;
}

const snapshot_decoder *client_decoder(const lockon_client *c) {
    return c->snapshot.decoder;
}

const welcome_message *client_welcome(const lockon_client *c) {
    return c->session.summary ? &c->session.welcome : NULL;
}

const arena_summary *client_summary(const lockon_client *c) {
    return c->session.summary;
}

const map *client_map(const lockon_client *c) {
    return walls_map(&c->walls);
}

uint64_t client_ignored_messages(const lockon_client *c) {
    return c->session.ignored;
}

const lockon_event *lockon_client_next_event(lockon_client *client) {
    return inbox_take(&client->inboxes.events);
}

const lockon_event *lockon_client_next_cue(lockon_client *client) {
    return inbox_take(&client->inboxes.cues);
}

const lockon_message *lockon_client_next_message(lockon_client *client) {
    return inbox_take(&client->inboxes.messages);
}

// ---- The view

const lockon_actor *lockon_client_self(lockon_client *client) {
    return client->snapshot.self.id ? lockon_client_actor(client, 0) : NULL;
}

const lockon_actor *lockon_client_actor(lockon_client *client, size_t index) {
    const view *v = view_lists(&client->view);
    return index < v->actor_count ? &v->actors[index] : NULL;
}

const lockon_actor *lockon_client_find_actor(lockon_client *client, lockon_id id) {
    const view *v = view_lists(&client->view);
    for (size_t i = 0; i < v->actor_count; i++)
        if (v->actors[i].id == id) return &v->actors[i];
    return NULL;
}

const lockon_projectile *lockon_client_projectile(lockon_client *client, size_t index) {
    const view *v = view_lists(&client->view);
    return index < v->projectile_count ? &v->projectiles[index] : NULL;
}

const lockon_object *lockon_client_object(lockon_client *client, size_t index) {
    const view *v = view_lists(&client->view);
    return index < v->object_count ? &v->objects[index] : NULL;
}

const lockon_active_effect *lockon_client_active_effect(const lockon_client *client, size_t index) {
    return client->snapshot.self.id ? snapshot_effect(client->snapshot.decoder, index) : NULL;
}

float lockon_client_action_time_s(lockon_client *client, const lockon_actor *actor) {
    return actor ? view_action_time_s(&client->view, actor) : 0;
}

const lockon_mark *lockon_client_mark(const lockon_client *client, lockon_id actor_id,
                                      size_t index) {
    if (actor_id && actor_id == client->snapshot.self.id)
        return snapshot_mark(client->snapshot.decoder, index);
    return spectator_mark(&client->spectator, actor_id, index);
}

const lockon_missile *lockon_client_missile(lockon_client *client, size_t index) {
    const lockon_actor *self = lockon_client_self(client);
    return self ? warning_missile(&client->warning, &client->snapshot, self->aim, index) : NULL;
}

const movement_state *client_predicted(const lockon_client *c) {
    return c->prediction.history ? &c->prediction.now.movement : &c->snapshot.own.movement;
}

lockon_id client_server_projectile_id(const lockon_client *c, lockon_id id) {
    return aliases_server_id(&c->shots.aliases, id);
}

lockon_claim client_claim(lockon_client *c) {
    return view_claim(&c->view);
}

// ---- The roster

const lockon_match *lockon_client_match(lockon_client *client) {
    return roster_match_at(&client->roster, client->session.status.tick);
}

const lockon_team *lockon_client_team(const lockon_client *client, size_t index) {
    return index < client->roster.team_count ? &client->roster.teams[index] : NULL;
}

const lockon_named_value *lockon_client_value(const lockon_client *client, size_t index) {
    return index < client->roster.value_count ? &client->roster.values[index] : NULL;
}

const lockon_value *lockon_client_find_value(const lockon_client *client, const char *key) {
    const lockon_named_value *found =
        values_find(client->roster.values, client->roster.value_count, key);
    return found ? &found->value : NULL;
}

const lockon_player *lockon_client_player(const lockon_client *client, size_t index) {
    return index < client->roster.listed_count ? &client->roster.entries[index].player : NULL;
}

const lockon_player *lockon_client_find_player(const lockon_client *client, lockon_id id) {
    const roster_entry *entry = roster_find(&client->roster, id);
    return entry && entry->listed ? &entry->player : NULL;
}

const char *lockon_client_player_data(const lockon_client *client, lockon_id id) {
    const roster_entry *entry = roster_find(&client->roster, id);
    return entry && entry->data ? entry->data : "";
}

// ---- The arena's settings, and the own weapons

const char *lockon_client_weapon_name(const lockon_client *client, uint32_t weapon) {
    const arena_summary *summary = client->session.summary;
    return summary && weapon < summary->weapon_count ? summary->weapons[weapon].name : NULL;
}

const lockon_weapon *lockon_client_weapon(lockon_client *client, uint32_t weapon) {
    if (!client->session.summary || weapon >= client->session.summary->weapon_count) return NULL;
    const weapon_summary *w = &client->session.summary->weapons[weapon];
    const weapon_traits *traits = weapon_kind_traits(w->kind);
    client->answers.weapon = (lockon_weapon){
        .damage = w->damage,
        .range_m = w->range_m,
        .speed_m_s = w->speed_m_s,
        .radius_m = w->radius_m,
        .gravity_m_s2 = traits->falls ? w->gravity_m_s2 : 0,
        .startup_ticks = w->startup_ticks,
        .recovery_ticks = w->recovery_ticks,
        .cooldown_ticks = w->cooldown_ticks,
        .reload_ticks = w->reload_ticks,
        .lifetime_ticks = w->lifetime_ticks,
        .snapshot_ticks = w->snapshot_ticks,
        .meter_cost = w->meter_cost,
        .use_effect = w->use_effect,
        .use_object = w->use_object,
        .max_marks = w->max_marks,
        .while_dodging = w->while_dodging,
        .melee = traits->swings || traits->rushes || traits->teleports,
    };
    return &client->answers.weapon;
}

const char *lockon_client_class_name(const lockon_client *client, uint32_t class_index) {
    const arena_summary *summary = client->session.summary;
    return summary && class_index < summary->class_count ? summary->classes[class_index].name
                                                         : NULL;
}

const char *lockon_client_object_name(const lockon_client *client, uint32_t object) {
    const arena_summary *summary = client->session.summary;
    return summary && object - 1 < summary->object_count ? summary->objects[object - 1] : NULL;
}

const lockon_effect *lockon_client_effect(const lockon_client *client, uint32_t effect) {
    const arena_summary *summary = client->session.summary;
    return summary && effect - 1 < summary->effect_count ? &summary->effects[effect - 1] : NULL;
}

const lockon_hud *lockon_client_hud(lockon_client *client) {
    const outlook *o = prediction_outlook(&client->prediction);
    const class_summary *own_class = newest_own_class(&client->snapshot);
    const targeting_profile *profile = newest_own_profile(&client->snapshot);
    client->answers.hud = (lockon_hud){
        .meter = o->attack.meter,
        .full_meter = client->snapshot.own.combat.full_meter,
        .energy = own_class ? movement_energy_left(&o->movement, &own_class->movement) : 0,
        .cone_horizontal_deg = client->snapshot.own.cone.horizontal_deg,
        .cone_vertical_deg = client->snapshot.own.cone.vertical_deg,
        .range_m = profile ? profile->range_max_m : 0,
        .distance_weight = profile ? profile->weights.distance : 0,
        .facing_weight = profile ? profile->weights.facing : 0,
        .near_distance_m = profile ? profile->near_distance_m : 0,
        .camera_height_m = client->session.summary ? client->session.summary->camera_height_m : 0,
    };
    return &client->answers.hud;
}

const lockon_hud_slot *lockon_client_hud_slot(lockon_client *client, size_t index) {
    const outlook *o = prediction_outlook(&client->prediction);
    if (index >= client->snapshot.own.combat.slot_count) return NULL;
    const slot_status slot = attack_outlook_slot(&o->attack, &client->snapshot, (uint32_t)index),
                      *s = &slot;
    const arena_summary *summary = client->session.summary;
    float tick_s = 1 / (float)client->session.welcome.tick_rate;
    client->answers.slots[index] = (lockon_hud_slot){
        .weapon = s->weapon,
        .needs_lock = s->weapon < summary->weapon_count &&
                      summary->weapons[s->weapon].needs_lock != NEEDS_LOCK_NEVER,
        .ready = prediction_can_attack(&client->prediction, o, (uint32_t)index) &&
                 !inputs_attack_waits(&client->inputs),
        .cooldown_s = (float)s->cooldown_ticks * tick_s,
        .reload_s = (float)s->reload_ticks * tick_s,
        .magazine = s->magazine,
        .reserve = s->reserve,
    };
    return &client->answers.slots[index];
}

lockon_vec3 lockon_client_assist_move(lockon_client *client, lockon_vec3 move,
                                      lockon_vec3 forward) {
    const class_summary *own_class = newest_own_class(&client->snapshot);
    const targeting_profile *profile = newest_own_profile(&client->snapshot);
    if (!own_class || !profile || client->snapshot.self.lock.mode != LOCKON_MODE_HARD) return move;
    const lockon_actor *target =
        lockon_client_find_actor(client, client->snapshot.self.lock.target_id);
    if (!target) return move;
    strafe_request request = {
        .move = move,
        .position = client_predicted(client)->position,
        .target = target->position,
        .forward = forward,
        .strength = profile->assist.strafe * (1 - client->session.preferences.assist_reduction),
        .step_m = own_class->movement.speed / (float)client->session.welcome.tick_rate,
        .radius = own_class->body.radius,
        .height = own_class->body.height,
    };
    return strafe_assist(&request, client_map(client));
}

// ---- The map

float lockon_client_cast(const lockon_client *client, lockon_vec3 from, lockon_vec3 motion,
                         float radius, uint32_t surfaces) {
    map_hit hit = {.fraction = 1};
    if (client->download.map && vec3_is_finite(from) && vec3_is_finite(motion))
        map_sweep_sphere(client_map(client), from, motion, float_max(radius, 0), surfaces & MAP_ANY,
                         &hit);
    return hit.fraction;
}

enum { BOX_TRIANGLES = 12 };

// Bits 0, 1 and 2 choose the upper side in x, y and z.
static vec3 box_corner(const map_box *box, unsigned bits) {
    return (vec3){bits & 1 ? box->max.x : box->min.x, bits & 2 ? box->max.y : box->min.y,
                  bits & 4 ? box->max.z : box->min.z};
}

static lockon_triangle box_triangle(const map_box *box, size_t index) {
    static const uint8_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    const uint8_t *face = faces[index / 2];
    return (lockon_triangle){box_corner(box, face[0]), box_corner(box, face[1 + index % 2]),
                             box_corner(box, face[2 + index % 2]), box->kind};
}

uint32_t lockon_client_map_serial(const lockon_client *client) {
    return client->download.map ? client->download.serial : 0;
}

const lockon_triangle *lockon_client_map_triangle(lockon_client *client, size_t index) {
    if (!client->download.map) return NULL;
    const map_parts *parts = map_get_parts(client->download.map);
    if (index < parts->triangle_count) {
        const map_triangle *t = &parts->triangles[index];
        client->answers.triangle = (lockon_triangle){t->a, t->b, t->c, t->kind};
        return &client->answers.triangle;
    }
    index -= parts->triangle_count;
    if (index / BOX_TRIANGLES >= parts->box_count) return NULL;
    client->answers.triangle =
        box_triangle(&parts->boxes[index / BOX_TRIANGLES], index % BOX_TRIANGLES);
    return &client->answers.triangle;
}
