// Actors: a body that shows what it is doing, a shadow, and a name over a health bar.
#include "frame.h"
#include "math/trig.h"

#define SHADOW_REACH_M 20.f
#define NAME_RANGE_M 22.f

// The player fades as a wall pushes the camera in, and as it comes between camera and target.
static float own_opacity(const game *g) {
    const float by_wall = 2.5f * g->view.boom - 0.4f;
    if (!g->target) return by_wall;
    const float half_axis =
        capsule_half_axis((capsule){.radius = g->self->radius, g->self->height});
    const vec3 gap = segments_gap(actor_above(g->self, -half_axis), actor_above(g->self, half_axis),
                                  g->view.position, g->target->position);
    return float_min(by_wall, float_max(2 * vec3_length(gap) / g->self->radius - 1.7f, 0.3f));
}

static colour body_colour(const frame *f, const lockon_actor *a) {
    colour c = frame_actor_colour(f, a);
    if (a->action == LOCKON_ACTION_STARTUP) c = colour_mixed(c, WHITE, 0.55f);
    if (a->action == LOCKON_ACTION_STUNNED) c = colour_mixed(c, GREY, 0.8f);
    if (a->flags & LOCKON_FLAG_SUPER_ARMOR) c = colour_mixed(c, GOLD, 0.6f);
    if (a->flags & LOCKON_FLAG_LETHAL_CAST) c = colour_mixed(c, RED, f->beat);
    if (a->action == LOCKON_ACTION_DODGE ||
        a->flags & (LOCKON_FLAG_INVULNERABLE | LOCKON_FLAG_STEALTHED | LOCKON_FLAG_PHASED))
        c.a = 0.45f;
    return a == f->game->self ? colour_faded(c, own_opacity(f->game)) : c;
}

// From the centre: ahead and to the right in radii, and up in metres.
static vec3 on_body(const lockon_actor *a, vec3 ahead, float radii_ahead, float up_m,
                    float radii_right) {
    return vec3_add_scaled(vec3_add_scaled(actor_above(a, up_m), ahead, radii_ahead * a->radius),
                           vec3_right_of(ahead), radii_right * a->radius);
}

static void draw_body(const frame *f, const lockon_actor *a) {
    const colour c = body_colour(f, a), dark = {0.1f, 0.13f, 0.19f, c.a};
    if (c.a == 0) return;
    const vec3 ahead = vec3_unit_or(vec3_horizontal(a->facing), (vec3){1, 0, 0});
    const float r = a->radius, shoulder_m = capsule_half_axis((capsule){.radius = r, a->height});
    mesh_capsule(f->figures, (capsule){a->position, r, a->height}, c);
    mesh_block(f->figures, on_body(a, ahead, 0.6f, shoulder_m + 0.1f * r, 0), ahead,
               (vec3){0.45f * r, 0.22f * r, 0.66f * r}, dark); // visor
    mesh_block(f->figures, on_body(a, ahead, -0.95f, 0.3f * shoulder_m, 0), ahead,
               (vec3){0.3f * r, 0.7f * r, 0.55f * r}, colour_mixed(c, dark, 0.6f)); // pack
    mesh_block(f->figures, on_body(a, ahead, 0.7f, 0.3f * shoulder_m, 1.15f), a->aim,
               (vec3){1.1f * r, 0.17f * r, 0.15f * r}, colour_faded(GREY, c.a)); // weapon

    if (a->action == LOCKON_ACTION_BLOCK || a->action == LOCKON_ACTION_PARRY)
        mesh_blot(f->haze, on_body(a, ahead, 2, 0, 0), vec3_scale(vec3_right_of(ahead), 3.5f * r),
                  (vec3){0, 0.8f * a->height, 0}, a->action == LOCKON_ACTION_PARRY ? GOLD : WHITE);
    if (a->flags & LOCKON_FLAG_FLYING)
        frame_glow(f, on_body(a, ahead, -1.3f, -0.6f * shoulder_m, 0), r * (1 + 0.2f * f->beat),
                   GOLD);
}

static void draw_shadow(const frame *f, const lockon_actor *a) {
    vec3 ground = game_ray_end(f->game, a->position, (vec3){0, -1, 0}, SHADOW_REACH_M);
    const float nearness = 1 - (a->position.y - ground.y) / SHADOW_REACH_M;
    ground.y += 0.02f;
    mesh_blot(f->haze, ground, (vec3){2.2f * a->radius, 0, 0}, (vec3){0, 0, 2.2f * a->radius},
              colour_faded(BLACK, 0.6f * nearness));
}

static void draw_tag(const frame *f, const lockon_actor *a) {
    const game *g = f->game;
    const vec3 top = actor_above(a, a->height / 2 + 0.15f), ray = vec3_sub(top, f->lens.eye);
    spot at;
    if (!lens_project(&f->lens, top, &at) || !game_sees(g, f->lens.eye, top)) return;
    const bool is_target = a == g->target;
    const float width = is_target ? 64 : float_clamp(600 / vec3_length(ray), 22, 48);
    // A target's tag clears the reticle.
    spot centre;
    if (is_target && lens_project(&f->lens, a->position, &centre))
        at.y = float_min(at.y, centre.y - reticle_radius(f) - 8);
    canvas_bar(f->canvas, (box){at.x - width / 2, at.y - 8, width, is_target ? 6 : 4},
               a->health / a->full_health, frame_actor_colour(f, a));
    if (g->target ? is_target : vec3_length(ray) < NAME_RANGE_M)
        canvas_text(
            f->canvas, (spot){at.x, at.y - 19},
            STYLE(TEXT_SMALL, colour_faded(WHITE, is_target ? 1 : 0.75f), ALIGN_CENTRE, 160), "%s",
            game_player_name(g, a->player_id));
}

void figures_draw(const frame *f) {
    const lockon_actor *a;
    for (size_t i = 0; (a = lockon_client_actor(f->game->client, i)); i++) {
        if (a->action == LOCKON_ACTION_DEAD || a == f->game->self ||
            lens_relative(&f->lens, a->position).z < -a->height)
            continue;
        draw_shadow(f, a);
        draw_body(f, a);
        draw_tag(f, a);
    }
    if (!f->game->self) return;
    draw_shadow(f, f->game->self);
    draw_body(f, f->game->self); // last, since it may be seen through
}
