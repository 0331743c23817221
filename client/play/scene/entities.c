#include "entities.h"

#include <string.h>

#include "effects.h"
#include "game/lob.h"
#include "math/trig.h"
#include "weapons.h"

// ---- Actors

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
    if (a->flags & LOCKON_FLAG_STEALTHED) c = colour_faded(colour_mixed(c, VIOLET, 0.5f), 0.6f);
    return a == f->game->self ? colour_faded(c, own_opacity(f->game)) : c;
}

// From the centre: ahead and to the right in radii, and up in metres.
static vec3 on_body(const lockon_actor *a, vec3 ahead, float radii_ahead, float up_m,
                    float radii_right) {
    return vec3_add_scaled(vec3_add_scaled(actor_above(a, up_m), ahead, radii_ahead * a->radius),
                           vec3_right_of(ahead), radii_right * a->radius);
}

static void draw_jets(const frame *f, const lockon_actor *a, vec3 ahead) {
    const vec3 back = vec3_scale(vec3_unit_or(a->velocity, ahead), -1);
    const float length_m = a->radius * (4 + 0.6f * trig_sin(2500 * f->time_s));
    for (int side = -1; side <= 1; side += 2) {
        const vec3 nozzle = on_body(a, ahead, -1.4f, -0.2f * a->radius, 0.4f * (float)side);
        const knot flame[] = {
            {nozzle, 0.35f * a->radius, FLARE},
            {vec3_add_scaled(nozzle, back, length_m), 0.1f * a->radius, colour_faded(FIRE, 0.2f)}};
        mesh_strand(f->haze, f->lens.eye, flame, 2);
        frame_glow(f, nozzle, 0.55f * a->radius, FLARE);
    }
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
    weapon_draw(f, a, on_body(a, ahead, 0.7f, 0.3f * shoulder_m, 1.15f), c.a);
    if (a->flags & LOCKON_FLAG_BOOSTING) draw_jets(f, a, ahead);
    effects_draw_on(f, a);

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
    if (a->shield > 0)
        canvas_panel(
            f->canvas,
            (box){at.x - width / 2, at.y - 11, width * float_min(a->shield / a->full_health, 1), 3},
            CYAN);
    const bool named = g->target ? is_target : vec3_length(ray) < NAME_RANGE_M;
    if (is_target || vec3_length(ray) < 2 * NAME_RANGE_M)
        effects_draw_names(f, a, (spot){at.x, at.y - (named ? 36 : 21)});
    if (named)
        canvas_text(
            f->canvas, (spot){at.x, at.y - 21},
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

// ---- Projectiles

#define TRAIL_STEP_S 0.03f
#define FADE_S 0.5f       // at the end of a projectile's life
#define MELEE_RANGE_M 6.f // a strike that reaches no further is drawn as a swing

// White before it steers, its side's colour while it homes, a flare's once it has gone after one,
// and grey once it has lost its target.
static colour missile_colour(const frame *f, const lockon_projectile *p) {
    const game *g = f->game;
    const lockon_actor *owner = lockon_client_find_actor(g->client, p->actor_id);
    colour c = g->self && p->target_id == g->self->id ? RED : FOE;
    if (owner && game_is_friend(g, owner->player_id, owner->team)) c = FRIEND;
    if (p->phase == LOCKON_FLIGHT_STRAIGHT) c = WHITE;
    if (p->decoy_id) c = FLARE;
    if (p->phase == LOCKON_FLIGHT_LOST) c = colour_faded(GREY, 0.6f);
    return colour_faded(c, (float)p->life_ticks / (float)g->status->tick_rate / FADE_S);
}

// The projectile's own, or else one that has faded. The client makes up the ids of the own shots,
// so those in flight are not all in a row.
static trail *trail_of(trails *t, lockon_id id) {
    trail *faded = NULL;
    for (uint32_t i = 0; i < MAX_TRAILS; i++) {
        trail *one = &t->all[(id + i) % MAX_TRAILS];
        if (one->count && one->projectile_id == id) return one;
        if (!one->count && !faded) faded = one;
    }
    return faded ? faded : &t->all[id % MAX_TRAILS];
}

static void extend(trail *t, lockon_id id, knot head) {
    if (t->projectile_id != id || t->count == 0)
        *t = (trail){
            .projectile_id = id, .count = 1, .since_point_s = TRAIL_STEP_S, .points = {head}};
    if (t->since_point_s >= TRAIL_STEP_S) {
        memmove(t->points + 1, t->points, (TRAIL_POINTS - 1) * sizeof *t->points);
        t->count += t->count < TRAIL_POINTS;
        t->since_point_s = 0;
    }
    t->points[0] = head;
}

static void draw_trail(const frame *f, trail *t) {
    const float fading = f->elapsed_s / (TRAIL_POINTS * TRAIL_STEP_S);
    mesh_strand(f->haze, f->lens.eye, t->points, t->count);
    t->since_point_s += f->elapsed_s;
    for (size_t i = 0; i < t->count; i++)
        t->points[i].colour.a = float_max(t->points[i].colour.a - fading, 0);
    if (t->points[0].colour.a == 0) t->count = 0;
}

static void draw_projectile(const frame *f, trails *t, const lockon_projectile *p) {
    const lockon_weapon *weapon = lockon_client_weapon(f->game->client, p->weapon);
    // It stays a few points wide at any range.
    const float radius = float_max(weapon ? weapon->radius_m : 0,
                                   0.06f + 0.003f * vec3_distance(p->position, f->lens.eye));
    const colour c = missile_colour(f, p);
    extend(trail_of(t, p->id), p->id, (knot){p->position, radius, colour_faded(c, 0.9f)});
    frame_glow(f, p->position, (p->phase == LOCKON_FLIGHT_HOMING ? 4 : 2.5f) * radius,
               colour_faded(c, 0.7f));
    frame_glow(f, p->position, 1.5f * radius, colour_faded(WHITE, c.a));
}

static void draw_strike(const frame *f, const visual *e, float progress) {
    const colour c = colour_faded(colour_mixed(e->colour, WHITE, 0.6f), 1 - progress);
    const vec3 hand = vec3_add(e->from, (vec3){0, -0.4f, 0});
    if (e->amount > MELEE_RANGE_M)
        mesh_strand(f->haze, f->lens.eye, (knot[]){{hand, 0.04f, c}, {e->to, 0.09f, c}}, 2);
    else
        mesh_arc(f->haze, f->lens.eye, (knot){hand, 0.14f, c}, 0.85f * e->amount,
                 vec3_yaw(vec3_sub(e->to, e->from)) + 40 * (progress - 0.5f), 80);
}

static void draw_number(const frame *f, const visual *e, float progress) {
    spot at;
    if (!lens_project(&f->lens, e->from, &at)) return;
    for (int pass = 0; pass < 2; pass++) {
        f->canvas->bordering = pass == 0;
        canvas_text(f->canvas, (spot){at.x + reticle_radius(f) + 16, at.y - 36 * progress},
                    LEFT(TEXT_LARGE, colour_faded(e->colour, 3 - 3 * progress)), "%.0f%s",
                    fabsf(e->amount), e->note);
    }
}

static void draw_visual(const frame *f, const visual *e, float progress) {
    if (e->kind == VISUAL_STRIKE) draw_strike(f, e, progress);
    if (e->kind == VISUAL_BURST) {
        frame_glow(f, e->from, e->amount * (0.5f + progress),
                   colour_faded(e->colour, 1 - progress));
        frame_glow(f, e->from, e->amount * 0.5f, colour_faded(WHITE, 1 - 2 * progress));
    }
    if (e->kind == VISUAL_NUMBER) draw_number(f, e, progress);
}

static void draw_lob(const frame *f, const lockon_weapon *grenade) {
    enum { DOTS = 90 };
    const game *g = f->game;
    vec3 ground = {0};
    if (g->target) ground = game_ray_end(g, g->target->position, (vec3){0, -1, 0}, 100);
    const lob l = lob_plan(grenade, 1 / (float)g->status->tick_rate,
                           actor_above(g->self, g->self->eye), g->aim, g->target ? &ground : NULL);
    vec3 at = l.from;
    float clear = 1;
    for (int i = 1; i <= DOTS && clear == 1; i++) {
        const vec3 step = vec3_sub(lob_position(&l, l.duration_s * (float)i / DOTS), at);
        clear = lockon_client_cast(g->client, at, step, grenade->radius_m, SOLID_SURFACES);
        at = vec3_add_scaled(at, step, clear);
        // From the hand, since the camera would see an arc from the eye edge on.
        const float aside_m = 1.2f * g->self->radius / (1 + vec3_distance(at, l.from) / 4);
        const vec3 dot = vec3_add_scaled(at, vec3_right_of(g->aim), aside_m);
        if (i % 2) frame_glow(f, dot, 0.008f * vec3_distance(at, f->lens.eye), GOLD);
    }
    mesh_arc(f->haze, f->lens.eye, (knot){at, 0.07f, GOLD}, 1 + 0.1f * f->beat, 0, 360);
}

void missiles_draw(const frame *f, trails *t) {
    const lockon_projectile *p;
    for (size_t i = 0; (p = lockon_client_projectile(f->game->client, i)); i++)
        draw_projectile(f, t, p);
    for (trail *one = t->all; one < t->all + MAX_TRAILS; one++) draw_trail(f, one);
    for (const visual *e = f->feedback->visuals; e < f->feedback->visuals + MAX_VISUALS; e++)
        if (visual_progress(e) >= 0) draw_visual(f, e, visual_progress(e));
    const lockon_weapon *weapon = game_weapon(f->game);
    if (f->game->self && weapon && weapon->gravity_m_s2 > 0) draw_lob(f, weapon);
}
