#include "missiles.h"

#include <string.h>

#include "lob.h"
#include "math/trig.h"

#define TRAIL_STEP_S 0.03f
#define FADE_S 0.5f       // at the end of a projectile's life
#define MELEE_RANGE_M 6.f // a strike that reaches no further is drawn as a swing

// White before it steers, its side's colour while it homes, and grey once it has lost its target.
static colour missile_colour(const frame *f, const lockon_projectile *p) {
    const game *g = f->game;
    const lockon_actor *owner = lockon_client_find_actor(g->client, p->actor_id);
    colour c = g->self && p->target_id == g->self->id ? RED : FOE;
    if (owner && game_is_friend(g, owner->player_id, owner->team)) c = FRIEND;
    if (p->phase == LOCKON_FLIGHT_STRAIGHT) c = WHITE;
    if (p->phase == LOCKON_FLIGHT_LOST) c = colour_faded(GREY, 0.6f);
    return colour_faded(c, (float)p->life_ticks / (float)g->status->tick_rate / FADE_S);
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
    extend(&t->all[p->id % MAX_TRAILS], p->id, (knot){p->position, radius, colour_faded(c, 0.9f)});
    frame_glow(f, p->position, (p->phase == LOCKON_FLIGHT_HOMING ? 4 : 2.5f) * radius,
               colour_faded(c, 0.7f));
    frame_glow(f, p->position, 1.5f * radius, colour_faded(WHITE, c.a));
}

static void draw_strike(const frame *f, const effect *e, float progress) {
    const colour c = colour_faded(colour_mixed(e->colour, WHITE, 0.6f), 1 - progress);
    const vec3 hand = vec3_add(e->from, (vec3){0, -0.4f, 0});
    if (e->amount > MELEE_RANGE_M)
        mesh_strand(f->haze, f->lens.eye, (knot[]){{hand, 0.04f, c}, {e->to, 0.09f, c}}, 2);
    else
        mesh_arc(f->haze, f->lens.eye, (knot){hand, 0.14f, c}, 0.85f * e->amount,
                 vec3_yaw(vec3_sub(e->to, e->from)) + 40 * (progress - 0.5f), 80);
}

static void draw_effect(const frame *f, const effect *e, float progress) {
    spot at;
    if (e->kind == EFFECT_STRIKE) draw_strike(f, e, progress);
    if (e->kind == EFFECT_BURST) {
        frame_glow(f, e->from, e->amount * (0.5f + progress),
                   colour_faded(e->colour, 1 - progress));
        frame_glow(f, e->from, e->amount * 0.5f, colour_faded(WHITE, 1 - 2 * progress));
    }
    if (e->kind == EFFECT_NUMBER && lens_project(&f->lens, e->from, &at))
        canvas_text(f->canvas, (spot){at.x + reticle_radius(f) + 16, at.y - 36 * progress},
                    LEFT(TEXT_LARGE, colour_faded(e->colour, 3 - 3 * progress)), "%.0f",
                    fabsf(e->amount));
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
    for (const effect *e = f->feedback->effects; e < f->feedback->effects + MAX_EFFECTS; e++)
        if (effect_progress(e) >= 0) draw_effect(f, e, effect_progress(e));
    const lockon_weapon *weapon = game_weapon(f->game);
    if (f->game->self && weapon && weapon->gravity_m_s2 > 0) draw_lob(f, weapon);
}
