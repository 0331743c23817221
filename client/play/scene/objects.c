#include "objects.h"

#include "fixtures.h"
#include "math/trig.h"

#define FADE_S 0.6f // at the end of an object's life

static float opacity_of(const frame *f, const lockon_object *o) {
    if (o->life_ticks < 0) return 1;
    return float_clamp((float)o->life_ticks / (float)f->game->status->tick_rate / FADE_S, 0.2f, 1);
}

// It is opaque from outside, since those behind it are not sent. It thins out for a player who is
// in it, or whose camera is, who could otherwise not see where to walk.
static void draw_smoke(const frame *f, const lockon_object *o) {
    enum { PUFFS = 14 };
    const lockon_actor *self = f->game->self;
    float nearest_m = vec3_distance(f->lens.eye, o->position);
    if (self) nearest_m = float_min(nearest_m, vec3_distance(self->position, o->position));
    const float opacity = opacity_of(f, o) * float_clamp(nearest_m - o->radius + 0.5f, 0.2f, 1);
    if (lens_relative(&f->lens, o->position).z < -o->radius) return;
    // A soft disc that is more than opaque in the middle has a harder edge.
    colour core = colour_mixed(SMOKE, BLACK, 0.25f);
    core.a = 9 * opacity * opacity * opacity;
    // Its foot hides the straight edges along which the floor cuts the rest.
    vec3 foot = game_ray_end(f->game, o->position, (vec3){0, -1, 0}, o->radius);
    const float depth_m = o->position.y - foot.y;
    const float spread_m = 1.4f * sqrtf(float_max(o->radius * o->radius - depth_m * depth_m, 0));
    foot.y += 0.03f;
    mesh_blot(f->haze, foot, (vec3){spread_m, 0, 0}, (vec3){0, 0, spread_m},
              colour_faded(core, 0.4f));
    frame_glow(f, o->position, 1.15f * o->radius, core);
    for (int i = 0; i < PUFFS; i++) {
        const float up = ((float)i + 0.5f) / PUFFS; // from the bottom, so that the light ones cover
        const float yaw_deg = 137.5f * (float)(i + o->id % PUFFS) + 6 * f->time_s;
        const vec3 out = vec3_from_angles(yaw_deg, trig_asin(1.5f * up - 0.5f));
        colour c = colour_mixed(SMOKE, BLACK, 0.3f * (1 - up) + 0.16f * (float)(i % 2));
        c.a = 1.6f * opacity;
        frame_glow(f, vec3_add_scaled(o->position, out, 0.72f * o->radius), 0.5f * o->radius, c);
    }
}

static void draw_decoy(const frame *f, const lockon_object *o) {
    const float distance_m = vec3_distance(o->position, f->lens.eye);
    // It leaves the player's back, straight for the camera.
    const float opacity = opacity_of(f, o) * float_min(distance_m / 3, 1);
    const float size = (0.25f + 0.012f * distance_m) * (1 + 0.2f * trig_sin(3000 * f->time_s));
    const colour c = colour_faded(FLARE, opacity);
    mesh_strand(f->haze, f->lens.eye,
                (knot[]){{o->position, 0.4f * size, c},
                         {vec3_add_scaled(o->position, o->velocity, -0.3f), size, {1, 1, 1, 0}}},
                2);
    frame_glow(f, o->position, 2.4f * size, colour_faded(FIRE, 0.6f * opacity));
    mesh_blot(f->haze, o->position, vec3_scale(f->lens.right, 3.5f * size),
              vec3_scale(f->lens.up, 0.2f * size), c);
    mesh_blot(f->haze, o->position, vec3_scale(f->lens.right, 0.2f * size),
              vec3_scale(f->lens.up, 2.5f * size), c);
    frame_glow(f, o->position, size, colour_faded(WHITE, opacity));
}

void objects_draw(const frame *f) {
    fixtures_draw(f);
    const lockon_object *o;
    for (size_t i = 0; (o = lockon_client_object(f->game->client, i)); i++)
        if (o->kind == LOCKON_OBJECT_SMOKE) draw_smoke(f, o);
    for (size_t i = 0; (o = lockon_client_object(f->game->client, i)); i++)
        if (o->kind == LOCKON_OBJECT_DECOY) draw_decoy(f, o);
}
