#include "effects.h"

#include "game/words.h"
#include "math/trig.h"

enum { EFFECT_BITS = 32, MAX_NAMES = 3, MAX_CHIP_ROWS = 4 };

static float turn_deg(const frame *f, float turns_per_s) {
    return 360 * fmodf(f->time_s * turns_per_s, 1);
}

static void draw_bubble(const frame *f, const lockon_actor *a, colour c) {
    const float radius = 0.5f * a->height + 0.6f * a->radius;
    if (a == f->game->self) c.a = 0.5f; // the player has to see past it
    frame_glow(f, a->position, 1.5f * radius, colour_faded(c, 0.2f));
    mesh_ring(f->haze, f->lens.eye, (knot){a->position, 0.07f * radius, colour_faded(c, 0.9f)},
              vec3_scale(f->lens.right, radius), vec3_scale(f->lens.up, radius));
}

static void draw_shimmer(const frame *f, const lockon_actor *a, colour c) {
    enum { BANDS = 4 };
    for (int i = 0; i < BANDS; i++) {
        const float rise = fmodf(0.5f * f->time_s + (float)i / BANDS, 1);
        const knot band = {actor_above(a, (rise - 0.5f) * a->height), 0.08f * a->radius,
                           colour_faded(c, 1.5f * trig_sin(180 * rise))};
        mesh_arc(f->haze, f->lens.eye, band, 1.25f * a->radius, 0, 360);
    }
}

static void draw_static(const frame *f, const lockon_actor *a, colour c) {
    enum { KNOTS = 15 };
    knot knots[KNOTS];
    const float jitter_deg = 131 * floorf(fmodf(f->time_s, 1) * 12);
    for (int i = 0; i < KNOTS; i++) {
        const float yaw_deg = jitter_deg + 360.f * (float)i / (KNOTS - 1);
        const vec3 level = actor_above(a, a->height / 2 + (i % 2 ? -0.9f : -0.1f) * a->radius);
        knots[i] = (knot){vec3_add_scaled(level, vec3_from_angles(yaw_deg, 0), 1.5f * a->radius),
                          0.12f * a->radius, c};
    }
    mesh_strand(f->haze, f->lens.eye, knots, KNOTS);
}

static void draw_embers(const frame *f, const lockon_actor *a, colour c) {
    enum { EMBERS = 12 };
    for (int i = 0; i < EMBERS; i++) {
        const float rise = fmodf(1.2f * f->time_s + (float)i / EMBERS, 1);
        const vec3 at = vec3_add_scaled(actor_above(a, (1.2f * rise - 0.45f) * a->height),
                                        vec3_from_angles(137.5f * (float)i, 0), 1.25f * a->radius);
        frame_glow(f, at, (0.75f - 0.45f * rise) * a->radius, colour_faded(c, 3 - 3 * rise));
    }
}

static void draw_halo(const frame *f, const lockon_actor *a, colour c) {
    const knot centre = {actor_above(a, 0.1f - a->height / 2), 0.15f * a->radius, c};
    for (int i = 0; i < 3; i++)
        mesh_arc(f->haze, f->lens.eye, centre, 2 * a->radius, turn_deg(f, 0.5f) + 120 * (float)i,
                 85);
}

typedef struct look {
    colour colour;
    void (*draw)(const frame *f, const lockon_actor *a, colour c);
} look;

static look look_of(const lockon_effect *e) {
    if (e->flags & LOCKON_FLAG_JAMMED) return (look){PINK, draw_static};
    if (e->flags & LOCKON_FLAG_STEALTHED) return (look){VIOLET, draw_shimmer};
    if (e->shield > 0) return (look){CYAN, draw_bubble};
    if (e->damage != 0) return (look){e->damage > 0 ? FIRE : GREEN, draw_embers};
    return (look){WHITE, draw_halo};
}

// The next effect that the actor carries, after the one that `number` has. NULL past the last.
static const lockon_effect *next_carried(const frame *f, const lockon_actor *a, uint32_t *number) {
    while (*number < EFFECT_BITS)
        if (a->effects >> (*number)++ & 1) return lockon_client_effect(f->game->client, *number);
    return NULL;
}

void effects_draw_on(const frame *f, const lockon_actor *a) {
    const lockon_effect *e;
    for (uint32_t number = 0; (e = next_carried(f, a, &number));) {
        const look l = look_of(e);
        l.draw(f, a, l.colour);
    }
}

void effects_draw_names(const frame *f, const lockon_actor *a, spot at) {
    const lockon_effect *e;
    char name[WORDS_BYTES];
    for (uint32_t number = 0, row = 0; row < MAX_NAMES && (e = next_carried(f, a, &number)); row++)
        canvas_text(f->canvas, (spot){at.x, at.y - 15 * (float)row},
                    STYLE(TEXT_SMALL, look_of(e).colour, ALIGN_CENTRE, 160), "%s",
                    words_of_name(e->name, name));
}

static void draw_chip(const frame *f, const lockon_effect *e, int32_t ticks_left, box b) {
    const colour c = look_of(e).colour;
    const float left_s = (float)ticks_left / (float)f->game->status->tick_rate;
    char name[WORDS_BYTES];
    canvas_panel(f->canvas, b, PANEL);
    canvas_text(f->canvas, (spot){b.x + 8, b.y + 10},
                STYLE(TEXT_SMALL, c, ALIGN_LEFT, b.width - 46), "%s", words_of_name(e->name, name));
    if (left_s < 100)
        canvas_text(f->canvas, (spot){b.x + b.width - 8, b.y + 10}, RIGHT(TEXT_SMALL, GREY),
                    "%.0f s", ceilf(left_s));
    canvas_bar(f->canvas, (box){b.x + 8, b.y + b.height - 5, b.width - 16, 3},
               (float)ticks_left / float_max((float)e->duration_ticks, 1), c);
}

void effects_draw_own(const frame *f, box below) {
    const size_t columns = lockon_client_active_effect(f->game->client, MAX_CHIP_ROWS) ? 2 : 1;
    const float width = (below.width + 4) / (float)columns - 4;
    const lockon_active_effect *active;
    for (size_t i = 0; (active = lockon_client_active_effect(f->game->client, i)); i++) {
        const lockon_effect *e = lockon_client_effect(f->game->client, active->effect);
        const size_t column = i % columns, row = i / columns;
        if (e)
            draw_chip(f, e, active->ticks_left,
                      (box){below.x + (width + 4) * (float)column, below.y - 28 * (float)(row + 1),
                            width, 25});
    }
    if (f->game->self->flags & LOCKON_FLAG_STEALTHED)
        canvas_vignette(f->canvas, (box){0, 0, f->lens.width, f->lens.height}, 70,
                        colour_faded(VIOLET, 0.22f));
}
