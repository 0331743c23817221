// The crosshair, the ring round the target, and the arrows and warnings that point at danger.
#include "frame.h"
#include "math/trig.h"

#define EDGE_MARGIN 70.f

static spot screen_centre(const frame *f) {
    return (spot){f->lens.width / 2, f->lens.height / 2};
}

static void draw_spokes(const frame *f, spot centre, float first_deg, float from, float to,
                        colour c) {
    for (int i = 0; i < 4; i++) {
        const float angle_deg = first_deg + 90 * (float)i;
        canvas_line(f->canvas, spot_towards(centre, angle_deg, from),
                    spot_towards(centre, angle_deg, to), reticle_radius(f) / 12, c);
    }
}

static void draw_crosshair(const frame *f) {
    const float size = reticle_radius(f) / 24, gap = (6 - 3 * f->game->zoom) * size;
    draw_spokes(f, screen_centre(f), 0, gap, gap + 6 * size, colour_faded(WHITE, 0.85f));
}

static void draw_lock(const frame *f, spot at) {
    const lockon_lock *lock = &f->game->self->lock;
    const bool hard = lock->mode == LOCKON_MODE_HARD, locked = lock->phase == LOCKON_PHASE_LOCKED;
    const float pulse = f->feedback->pulse_left_s / PULSE_S, rest = reticle_radius(f);
    const float progress = locked ? 1 : lock->progress, width = rest / (hard ? 8 : 14);
    const float radius = rest * (1 + 0.5f * pulse * pulse + 0.5f * (1 - progress));
    const colour c = !hard ? colour_faded(WHITE, 0.7f) : locked ? GOLD : WHITE;
    for (int i = 0; i < 4; i++) {
        const float from_deg = 90 * (float)i + 18 - 90 * (1 - progress);
        canvas_arc(f->canvas, at, radius, from_deg, 54, width + 2, colour_faded(BLACK, 0.4f));
        canvas_arc(f->canvas, at, radius, from_deg, 54, width, c);
    }
    if (!locked) canvas_arc(f->canvas, at, 0.7f * rest, -90, 360 * progress, width, GOLD);
    if (hard && locked) draw_spokes(f, at, 0, 0.75f * radius, 1.2f * radius, c);
    if (pulse > 0)
        canvas_arc(f->canvas, at, rest * (2.6f - 1.4f * pulse), 0, 360, 2, colour_faded(c, pulse));
    canvas_text(f->canvas, (spot){at.x + 1.2f * rest + 8, at.y + 0.7f * rest}, LEFT(TEXT_SMALL, c),
                "%.0f m%s", vec3_distance(f->game->self->position, f->game->target->position),
                lock->socket ? ", weak point" : "");
}

// As on a radar, what is behind is down.
static float screen_angle_deg(const frame *f, vec3 position) {
    const vec3 p = lens_relative(&f->lens, position);
    return trig_atan2(-p.y - float_min(p.z, 0), p.x);
}

static void draw_off_screen_arrow(const frame *f, vec3 position, colour c) {
    const float angle_deg = screen_angle_deg(f, position);
    const spot centre = screen_centre(f);
    const spot tip = {centre.x + (centre.x - EDGE_MARGIN) * trig_cos(angle_deg),
                      centre.y + (centre.y - 1.6f * EDGE_MARGIN) * trig_sin(angle_deg)};
    canvas_arrow(f->canvas, tip, angle_deg, 0.8f * reticle_radius(f), c);
}

static void point_out_threat(const frame *f, vec3 position, colour c) {
    spot at;
    if (!lens_project(&f->lens, position, &at)) draw_off_screen_arrow(f, position, c);
}

static void draw_warnings(const frame *f) {
    const game *g = f->game;
    const lockon_actor *a;
    const lockon_projectile *p;
    bool missile = false;
    for (size_t i = 0; (a = lockon_client_actor(g->client, i)); i++)
        if (a->lock.target_id == g->self->id && a->lock.mode == LOCKON_MODE_HARD &&
            !game_is_friend(g, a->player_id, a->team))
            point_out_threat(f, a->position, FOE);
    for (size_t i = 0; (p = lockon_client_projectile(g->client, i)); i++) {
        const lockon_weapon *weapon = lockon_client_weapon(g->client, p->weapon);
        if (p->target_id != g->self->id || p->phase == LOCKON_FLIGHT_LOST || !weapon ||
            weapon->damage < 0)
            continue;
        missile = true;
        point_out_threat(f, p->position, RED);
    }
    if (!missile && g->self->locked_by == 0) return;
    const spot at = {f->lens.width / 2, 104};
    canvas_panel(f->canvas, (box){at.x - 92, at.y - 15, 184, 30},
                 colour_mixed(PANEL, RED, missile ? 0.55f + 0.35f * f->beat : 0.35f));
    if (missile)
        canvas_text(f->canvas, at, CENTRED(TEXT_BODY, WHITE), "MISSILE INBOUND");
    else if (g->self->locked_by == 1)
        canvas_text(f->canvas, at, CENTRED(TEXT_BODY, WHITE), "ENEMY LOCK");
    else
        canvas_text(f->canvas, at, CENTRED(TEXT_BODY, WHITE), "%u ENEMY LOCKS", g->self->locked_by);
}

void reticle_draw(const frame *f) {
    const game *g = f->game;
    if (!g->self) return;
    spot at = screen_centre(f);
    if (!game_is_hard_locked(g)) draw_crosshair(f);
    if (g->target && lens_project(&f->lens, g->target->position, &at))
        draw_lock(f, at);
    else if (g->target)
        draw_off_screen_arrow(f, g->target->position, GOLD);
    draw_spokes(f, at, 45, 0.3f * reticle_radius(f), 0.7f * reticle_radius(f),
                colour_faded(WHITE, f->feedback->hit_left_s / FLASH_S));
    draw_warnings(f);
}
