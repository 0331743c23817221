#include "reticle.h"

#include <stdio.h>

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
    draw_spokes(f, screen_centre(f), 0, gap, gap + 6 * size, WHITE);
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

// ---- Marks

static const lockon_mark *own_mark(const frame *f, size_t index) {
    return lockon_client_mark(f->game->client, f->game->self->id, index);
}

// One diamond for all of a target's complete marks, and one that closes in for each of the rest.
static void draw_marks_on(const frame *f, const lockon_actor *target) {
    const float rest = reticle_radius(f) * (target == f->game->target ? 1.7f : 1);
    uint32_t complete = 0;
    const lockon_mark *mark;
    spot at;
    if (!lens_project(&f->lens, target->position, &at)) return;
    for (size_t i = 0; (mark = own_mark(f, i)); i++) {
        if (mark->target_id != target->id) continue;
        if (mark->phase == LOCKON_PHASE_LOCKED)
            complete++;
        else
            canvas_diamond(f->canvas, at, rest + 26 * (1 - mark->progress), 1.5f, WHITE);
    }
    if (complete == 0) return;
    canvas_diamond(f->canvas, at, rest, 3, GREEN);
    canvas_text(f->canvas, (spot){at.x - 0.6f * rest - 4, at.y - 0.6f * rest - 6},
                RIGHT(TEXT_BODY, GREEN), "%u", complete);
}

// A pip for each mark that the weapon in hand can hold, and the count of those that would fire.
static void draw_rack(const frame *f, uint32_t most) {
    const float pitch = 17, width = pitch * (float)most + 66;
    const box b = {(f->lens.width - width) / 2, f->lens.height - 76, width, 28};
    uint32_t complete = 0;
    canvas_panel(f->canvas, b, PANEL);
    for (uint32_t i = 0; i < most; i++) {
        const lockon_mark *mark = own_mark(f, i);
        const bool locked = mark && mark->phase == LOCKON_PHASE_LOCKED;
        const spot at = {b.x + 17 + pitch * (float)i, b.y + b.height / 2};
        const colour c = locked ? GREEN : mark ? WHITE : colour_faded(GREY, 0.5f);
        canvas_diamond(f->canvas, at, locked ? 3.5f : 6, locked ? 5 : 1.5f, c);
        complete += locked;
    }
    canvas_text(f->canvas, (spot){b.x + b.width - 10, b.y + b.height / 2},
                RIGHT(TEXT_SMALL, complete ? GREEN : GREY), "%u/%u", complete, most);
}

static void draw_marks(const frame *f) {
    const lockon_weapon *weapon = game_weapon(f->game);
    if (weapon && weapon->max_marks > 0) draw_rack(f, (uint32_t)weapon->max_marks);
    const lockon_actor *a;
    for (size_t i = 0; own_mark(f, 0) && (a = lockon_client_actor(f->game->client, i)); i++)
        draw_marks_on(f, a);
}

// ---- Warnings

enum { MAX_POINTED_MISSILES = 16 };

#define WARNING_RADIUS 170.f
#define URGENT_S 2.f

static void draw_banner(const frame *f, colour tint, const char *text) {
    const spot at = {f->lens.width / 2, 104};
    canvas_panel(f->canvas, (box){at.x - 130, at.y - 15, 260, 30}, tint);
    canvas_text(f->canvas, at, CENTRED(TEXT_BODY, WHITE), "%s", text);
}

// On a ring that is read as a radar is, with ahead up. It grows as the missile nears.
static void point_to_missile(const frame *f, const lockon_missile *m, bool soonest) {
    const float angle_deg = m->bearing_deg - 90, urgency = float_max(1 - m->impact_s / URGENT_S, 0);
    const float span_deg = 14 + 14 * urgency, width = 5 + 4 * urgency;
    const spot centre = screen_centre(f);
    canvas_arc(f->canvas, centre, WARNING_RADIUS, angle_deg - span_deg / 2, span_deg, width, RED);
    if (!soonest) return;
    canvas_arc(f->canvas, centre, WARNING_RADIUS, 0, 360, 1.5f, colour_faded(RED, 0.3f));
    canvas_arrow(f->canvas, spot_towards(centre, angle_deg, WARNING_RADIUS + 26), angle_deg, 18,
                 RED);
    if (m->impact_s >= 100) return;
    const spot at = spot_towards(centre, angle_deg, WARNING_RADIUS - 40);
    canvas_panel(f->canvas, (box){at.x - 30, at.y - 12, 60, 24}, colour_mixed(PANEL, RED, 0.35f));
    canvas_text(f->canvas, at, CENTRED(TEXT_BODY, WHITE), "%.1f s", m->impact_s);
}

// False if there is none.
static bool warn_of_missiles(const frame *f) {
    size_t count = 0;
    for (const lockon_missile *m; (m = lockon_client_missile(f->game->client, count)); count++)
        if (m->located && count < MAX_POINTED_MISSILES) point_to_missile(f, m, count == 0);
    if (count == 0) return false;
    const char *state = lockon_client_missile(f->game->client, 0)->located ? "INBOUND" : "UNSEEN";
    char text[64];
    if (count == 1)
        snprintf(text, sizeof text, "MISSILE %s", state);
    else
        snprintf(text, sizeof text, "%zu MISSILES %s", count, state);
    draw_banner(f, colour_mixed(PANEL, RED, 0.55f + 0.35f * f->beat), text);
    return true;
}

static void draw_warnings(const frame *f) {
    const game *g = f->game;
    const lockon_actor *a;
    spot at;
    for (size_t i = 0; (a = lockon_client_actor(g->client, i)); i++)
        if (a->lock.target_id == g->self->id && a->lock.mode == LOCKON_MODE_HARD &&
            !game_is_friend(g, a->player_id, a->team) && !lens_project(&f->lens, a->position, &at))
            draw_off_screen_arrow(f, a->position, FOE);
    if (warn_of_missiles(f) || g->self->locked_by == 0) return;
    char text[64];
    snprintf(text, sizeof text, "%u ENEMY LOCKS", g->self->locked_by);
    draw_banner(f, colour_mixed(PANEL, RED, 0.35f), g->self->locked_by == 1 ? "ENEMY LOCK" : text);
}

static void draw_jamming(const frame *f) {
    const spot centre = screen_centre(f);
    const float radius = reticle_radius(f);
    const colour c = colour_faded(PINK, 0.7f + 0.3f * f->beat);
    canvas_arc(f->canvas, centre, radius, 0, 360, 2.5f, c);
    canvas_line(f->canvas, spot_towards(centre, 135, radius), spot_towards(centre, -45, radius),
                2.5f, c);
    canvas_text(f->canvas, (spot){centre.x, centre.y - radius - 16}, CENTRED(TEXT_BODY, PINK),
                "JAMMED");
}

static void draw_all(const frame *f) {
    const game *g = f->game;
    spot at = screen_centre(f);
    if (!game_is_hard_locked(g) && !game_is_watching(g)) draw_crosshair(f);
    if (g->target && lens_project(&f->lens, g->target->position, &at))
        draw_lock(f, at);
    else if (g->target)
        draw_off_screen_arrow(f, g->target->position, GOLD);
    draw_spokes(f, at, 45, 0.3f * reticle_radius(f), 0.7f * reticle_radius(f),
                colour_faded(WHITE, f->feedback->hit_left_s / FLASH_S));
    if (g->self->flags & LOCKON_FLAG_JAMMED) draw_jamming(f);
    draw_marks(f);
    draw_warnings(f);
}

void reticle_draw(const frame *f) {
    if (!f->game->self) return;
    f->canvas->bordering = true;
    draw_all(f);
    f->canvas->bordering = false;
    draw_all(f);
}
