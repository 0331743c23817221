#include "screens.h"

#define MENU_WIDTH 400.f
#define MENU_ROW_HEIGHT 32.f
#define MENU_HEIGHT (66 + MENU_ROW_HEIGHT * MENU_ROW_COUNT)

static void dim(const frame *f) {
    canvas_fill(f->canvas, (box){0, 0, f->lens.width, f->lens.height}, colour_faded(SKY, 0.75f));
}

static box menu_box(const lens *l) {
    return (box){l->width / 2 - MENU_WIDTH + 30, (l->height - MENU_HEIGHT) / 2, MENU_WIDTH,
                 MENU_HEIGHT};
}

static box row_box(const lens *l, menu_row row) {
    const box b = menu_box(l);
    return (box){b.x + 10, b.y + 52 + MENU_ROW_HEIGHT * (float)row, b.width - 20, MENU_ROW_HEIGHT};
}

menu_row screen_menu_row_at(const lens *l, spot at) {
    const box first = row_box(l, 0);
    const float row = (at.y - first.y) / MENU_ROW_HEIGHT;
    const bool within = at.x >= first.x && at.x <= first.x + first.width && row >= 0;
    return within && row < MENU_ROW_COUNT ? (menu_row)row : MENU_ROW_COUNT;
}

void screen_draw_menu(const frame *f, const menu *m) {
    const lockon_device device = f->settings->device;
    const box b = menu_box(&f->lens);
    dim(f);
    sheet_begin(f->canvas, b,
                device == LOCKON_DEVICE_GAMEPAD ? "Settings for the gamepad"
                                                : "Settings for mouse and keyboard");
    for (menu_row row = 0; row < MENU_ROW_COUNT; row++) {
        const box r = row_box(&f->lens, row);
        const float y = r.y + r.height / 2;
        char value[LOCKON_NAME_BYTES];
        if (row == m->row) canvas_panel(f->canvas, r, colour_faded(FRIEND, 0.3f));
        canvas_text(f->canvas, (spot){r.x + 12, y}, LEFT(TEXT_BODY, row == m->row ? WHITE : GREY),
                    "%s", menu_row_names[row]);
        canvas_text(f->canvas, (spot){r.x + r.width - 12, y},
                    STYLE(TEXT_BODY, GOLD, ALIGN_RIGHT, 170), "%s",
                    menu_value(f->settings, row, value));
    }
    sheet s = sheet_begin(f->canvas, (box){b.x + b.width + 16, b.y, 324, b.height}, "Controls");
    for (const control_help *h = control_helps; h->action; h++) {
        s.rest.y += 2.5f;
        if (*h->how[device]) sheet_row(&s, h->action, "%s", h->how[device]);
    }
    canvas_paragraph(f->canvas, (spot){b.x, b.y + b.height + 22},
                     STYLE(TEXT_SMALL, GOLD, ALIGN_LEFT, b.width + 340), m->trouble.message);
}

void screen_draw_connection(const frame *f, const char *address) {
    const lockon_client_status *status = f->game->status;
    const bool closed = status->state == LOCKON_CLIENT_CLOSED;
    const bool loading = status->state == LOCKON_CLIENT_LOADING;
    const char *title = loading                      ? "Loading"
                        : !closed                    ? "Connecting"
                        : status->snapshots_received ? "Disconnected"
                                                     : "Could not join";
    const float x = f->lens.width / 2, top = f->lens.height / 2 - 110;
    dim(f);
    canvas_text(f->canvas, (spot){x, top}, CENTRED(TEXT_TITLE, WHITE), "%s", title);
    canvas_text(f->canvas, (spot){x, top + 42}, STYLE(TEXT_BODY, GREY, ALIGN_CENTRE, 800), "%s",
                address);
    if (!closed) {
        canvas_bar(f->canvas, (box){x - 140, top + 84, 280, 6}, loading ? status->map_progress : 1,
                   colour_faded(FRIEND, loading ? 1 : 0.3f + 0.4f * f->beat));
        return;
    }
    const float y = canvas_paragraph(f->canvas, (spot){x, top + 100},
                                     STYLE(TEXT_LARGE, GOLD, ALIGN_CENTRE, 860), status->cause);
    canvas_text(f->canvas, (spot){x, y}, CENTRED(TEXT_SMALL, GREY), "%s", status->reason);
    canvas_text(f->canvas, (spot){x, y + 60}, CENTRED(TEXT_BODY, WHITE), "%s",
                f->settings->device == LOCKON_DEVICE_GAMEPAD ? "A to try again, B to quit"
                                                             : "Enter to try again, Esc to quit");
}
