#include "bosses.h"

enum { MAX_BARS = 3 };

#define WIDTH 480.f
#define PITCH 50.f

static bool has_bar(const game *g, const lockon_actor *a) {
    return a && a != g->self && a->tier == LOCKON_TIER_BOSS && a->action != LOCKON_ACTION_DEAD;
}

static void draw_bar(const frame *f, const lockon_actor *a, int row) {
    const float left = (f->lens.width - WIDTH) / 2;
    // The first is below the count of marks, and the others are above it.
    const box b = {left, f->lens.height - (row ? 80 + PITCH * (float)row : 46), WIDTH, 42};
    const box bar = {b.x + 12, b.y + 25, WIDTH - 24, 10};
    canvas_panel(f->canvas, b, PANEL);
    canvas_text(f->canvas, (spot){bar.x, b.y + 13}, STYLE(TEXT_BODY, WHITE, ALIGN_LEFT, 280), "%s",
                game_player_name(f->game, a->player_id));
    canvas_text(f->canvas, (spot){bar.x + bar.width, b.y + 13}, RIGHT(TEXT_SMALL, GREY),
                "%.0f / %.0f", ceilf(float_max(a->health, 0)), ceilf(a->full_health));
    canvas_bar(f->canvas, bar, a->health / a->full_health, frame_actor_colour(f, a));
    if (a->shield > 0)
        canvas_panel(
            f->canvas,
            (box){bar.x, bar.y - 2, bar.width * float_min(a->shield / a->full_health, 1), 5}, CYAN);
}

void bosses_draw(const frame *f) {
    const game *g = f->game;
    int rows = 0;
    if (has_bar(g, g->target)) draw_bar(f, g->target, rows++);
    const lockon_actor *a;
    for (size_t i = 0; rows < MAX_BARS && (a = lockon_client_actor(g->client, i)); i++)
        if (a != g->target && has_bar(g, a)) draw_bar(f, a, rows++);
}
