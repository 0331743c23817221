#include "objectives.h"

#include <string.h>

#include "game/words.h"

enum { MAX_ROWS = 7 };

#define ROW_HEIGHT 21.f
#define PADDING 12.f
#define PAGE_S 4.f

// Text that is the name of a team or a player has that side's colour.
static colour value_colour(const game *g, const lockon_value *value) {
    if (value->kind != LOCKON_VALUE_TEXT) return WHITE;
    const lockon_team *team;
    const lockon_player *p;
    for (size_t i = 0; (team = lockon_client_team(g->client, i)); i++)
        if (strcmp(team->name, value->text) == 0) return team->id == g->team ? FRIEND : FOE;
    for (size_t i = 0; (p = lockon_client_player(g->client, i)); i++)
        if (strcmp(p->name, value->text) == 0)
            return game_is_friend(g, p->id, p->team) ? FRIEND : FOE;
    return WHITE;
}

// The key and the value each have what the other leaves, and no less than their own share.
static void draw_row(const frame *f, const lockon_named_value *entry, spot at, float width) {
    char key[WORDS_BYTES], value[WORDS_BYTES];
    words_of_name(entry->key, key);
    words_of_value(&entry->value, value);
    const float room = width - PADDING;
    const float key_width =
        float_min(canvas_text_width(f->canvas, TEXT_SMALL, key),
                  float_max(room - canvas_text_width(f->canvas, TEXT_BODY, value), 0.4f * room));
    canvas_text(f->canvas, at, STYLE(TEXT_SMALL, GREY, ALIGN_LEFT, key_width + 1), "%s", key);
    canvas_text(
        f->canvas, (spot){at.x + width, at.y},
        STYLE(TEXT_BODY, value_colour(f->game, &entry->value), ALIGN_RIGHT, room - key_width + 1),
        "%s", value);
}

void objectives_draw(const frame *f, spot corner, float width) {
    size_t count = 0;
    while (lockon_client_value(f->game->client, count)) count++;
    if (count == 0) return;
    const size_t pages = (count + MAX_ROWS - 1) / MAX_ROWS, rows = (count + pages - 1) / pages;
    const size_t page = (size_t)(f->time_s / PAGE_S) % pages;
    const float x = corner.x + PADDING, inner = width - 2 * PADDING, y = corner.y + 15;
    canvas_panel(f->canvas, (box){corner.x, corner.y, width, 33 + ROW_HEIGHT * (float)rows}, PANEL);
    canvas_text(f->canvas, (spot){x, y}, LEFT(TEXT_SMALL, GOLD), "Objectives");
    if (pages > 1)
        canvas_text(f->canvas, (spot){x + inner, y}, RIGHT(TEXT_SMALL, GREY), "%zu/%zu", page + 1,
                    pages);
    for (size_t row = 0; row < rows; row++) {
        const lockon_named_value *entry = lockon_client_value(f->game->client, page * rows + row);
        if (entry) draw_row(f, entry, (spot){x, y + ROW_HEIGHT * (float)(row + 1)}, inner);
    }
}
