// The table of players, best first.
#include "frame.h"

enum { MAX_ROWS = 16 };

#define ROW_HEIGHT 24.f

static bool ranks_above(const lockon_player *a, const lockon_player *b) {
    return a->score != b->score ? a->score > b->score : a->deaths < b->deaths;
}

// The player's own row is always among them.
static size_t best_players(const game *g, const lockon_player *rows[MAX_ROWS + 1]) {
    size_t count = 0;
    const lockon_player *player;
    for (size_t i = 0; (player = lockon_client_player(g->client, i)); i++) {
        if (player->npc) continue;
        size_t at = count;
        for (; at > 0 && ranks_above(player, rows[at - 1]); at--) rows[at] = rows[at - 1];
        rows[at] = player;
        if (count < MAX_ROWS)
            count++;
        else if (rows[MAX_ROWS]->id == g->status->player_id)
            rows[MAX_ROWS - 1] = rows[MAX_ROWS];
    }
    return count;
}

void scores_draw(const frame *f) {
    static const char *const headings[] = {"score", "kills", "deaths"};
    const lockon_player *rows[MAX_ROWS + 1];
    const size_t count = best_players(f->game, rows);
    const box b = {f->lens.width / 2 - 250, 176, 500, ROW_HEIGHT * (float)count + 46};
    canvas_panel(f->canvas, b, PANEL);
    for (int i = 0; i < 3; i++)
        canvas_text(f->canvas, (spot){b.x + 340 + 70 * (float)i, b.y + 20}, RIGHT(TEXT_SMALL, GREY),
                    "%s", headings[i]);
    for (size_t row = 0; row < count; row++) {
        const lockon_player *p = rows[row];
        const float y = b.y + 46 + ROW_HEIGHT * (float)row;
        const int64_t numbers[] = {p->score, p->kills, p->deaths};
        const colour c = game_is_friend(f->game, p->id, p->team) ? FRIEND : FOE;
        if (p->id == f->game->status->player_id)
            canvas_panel(f->canvas, (box){b.x + 8, y - ROW_HEIGHT / 2, b.width - 16, ROW_HEIGHT},
                         colour_faded(FRIEND, 0.2f));
        canvas_text(f->canvas, (spot){b.x + 20, y},
                    STYLE(TEXT_BODY, p->present ? c : GREY, ALIGN_LEFT, 260), "%s", p->name);
        for (int i = 0; i < 3; i++)
            canvas_text(f->canvas, (spot){b.x + 340 + 70 * (float)i, y}, RIGHT(TEXT_BODY, WHITE),
                        "%lld", (long long)numbers[i]);
    }
}
