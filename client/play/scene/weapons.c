#include "weapons.h"

#include "math/trig.h"

#define MAX_SHOWN_REACH_M 12.f // a teleport may reach across the map
#define RECOIL_HALF_LIFE_S 0.06f

static float startup_share(const frame *f, const lockon_actor *a, const lockon_weapon *weapon) {
    const float ticks =
        lockon_client_action_time_s(f->game->client, a) * (float)f->game->status->tick_rate;
    return float_clamp(ticks / (float)(weapon->startup_ticks > 0 ? weapon->startup_ticks : 1), 0,
                       1);
}

// On the ground, an arc runs out to the blow's reach, and gets there as the blow lands.
static void draw_reach(const frame *f, const lockon_actor *a, float range_m, float share) {
    const colour c = game_is_friend(f->game, a->player_id, a->team) ? FRIEND : RED;
    const float reach_m = float_clamp(range_m, a->radius, MAX_SHOWN_REACH_M);
    const float span_deg = float_min(100, 300 / reach_m), yaw_deg = vec3_yaw(a->aim);
    const vec3 feet = actor_above(a, 0.08f - a->height / 2);
    mesh_arc(f->haze, f->lens.eye, (knot){feet, 0.05f, c}, reach_m, yaw_deg, span_deg);
    mesh_arc(f->haze, f->lens.eye, (knot){feet, 0.12f, c},
             a->radius + share * (reach_m - a->radius), yaw_deg, span_deg);
    for (int side = -1; side <= 1; side += 2) {
        const vec3 edge = vec3_from_angles(yaw_deg + (float)side * span_deg / 2, 0);
        const knot line[] = {{vec3_add_scaled(feet, edge, a->radius), 0.05f, c},
                             {vec3_add_scaled(feet, edge, reach_m), 0.05f, c}};
        mesh_strand(f->haze, f->lens.eye, line, 2);
    }
}

// A blade is drawn up and out to the side over the startup, which shows from the front and from
// behind, and is across the body once it has struck.
static void draw_blade(const frame *f, const lockon_actor *a, const lockon_weapon *weapon,
                       vec3 grip, float opacity) {
    const bool winds_up = a->action == LOCKON_ACTION_STARTUP;
    const bool struck = a->action == LOCKON_ACTION_ACTIVE || a->action == LOCKON_ACTION_RECOVERY;
    const float share = winds_up ? startup_share(f, a, weapon) : 0, raised = share * (2 - share);
    const vec3 along = vec3_from_angles(vec3_yaw(a->aim) + (struck ? -60 : 10 + 110 * raised),
                                        struck ? -15 : 15 + 45 * raised);
    const colour heat = colour_mixed(FLARE, FIRE, share);
    const float length_m = 0.65f * a->height, r = a->radius;
    mesh_block(f->figures, vec3_add_scaled(grip, along, length_m / 2), along,
               (vec3){length_m / 2, 0.16f * r, 0.06f * r},
               colour_faded(winds_up ? heat : GREY, opacity));
    if (!winds_up) return;
    const vec3 tip = vec3_add_scaled(grip, along, length_m);
    mesh_strand(f->haze, f->lens.eye, (knot[]){{grip, 0.25f * r, heat}, {tip, 0.4f * r, heat}}, 2);
    frame_glow(f, tip, r * (0.4f + share), WHITE);
    draw_reach(f, a, weapon->range_m, share);
}

// Over any other attack's startup a charge builds at the muzzle, which tells others when to dodge.
// The weapon then kicks back, and returns.
void weapon_draw(const frame *f, const lockon_actor *a, vec3 grip, float opacity) {
    const lockon_weapon *weapon = lockon_client_weapon(f->game->client, a->weapon);
    if (weapon && weapon->melee) {
        draw_blade(f, a, weapon, grip, opacity);
        return;
    }
    const float time_s = lockon_client_action_time_s(f->game->client, a), r = a->radius;
    if (a->action == LOCKON_ACTION_ACTIVE || a->action == LOCKON_ACTION_RECOVERY)
        grip = vec3_add_scaled(grip, a->aim, -0.6f * r * trig_decay(time_s / RECOIL_HALF_LIFE_S));
    mesh_block(f->figures, grip, a->aim, (vec3){1.1f * r, 0.17f * r, 0.15f * r},
               colour_faded(GREY, opacity));
    if (a->action != LOCKON_ACTION_STARTUP || !weapon || weapon->startup_ticks <= 0) return;
    const float share = startup_share(f, a, weapon);
    const vec3 muzzle = vec3_add_scaled(grip, a->aim, 1.3f * r);
    const float radius = r * (2.2f - 1.8f * share);
    frame_glow(f, muzzle, r * (0.3f + 0.7f * share), WHITE);
    mesh_ring(f->haze, f->lens.eye, (knot){muzzle, 0.08f * r, colour_faded(WHITE, 0.3f + share)},
              vec3_scale(f->lens.right, radius), vec3_scale(f->lens.up, radius));
}
