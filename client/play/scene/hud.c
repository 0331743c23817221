#include "hud.h"

#include "bosses.h"
#include "effects.h"
#include "objectives.h"

#define MARGIN 20.f

static bool spends_meter(const game *g) {
    const lockon_hud_slot *slot;
    for (size_t i = 0; (slot = lockon_client_hud_slot(g->client, i)); i++) {
        const lockon_weapon *weapon = lockon_client_weapon(g->client, slot->weapon);
        if (weapon && weapon->meter_cost > 0) return true;
    }
    return false;
}

static void draw_vitals(const frame *f) {
    const lockon_actor *self = f->game->self;
    const lockon_hud *hud = lockon_client_hud(f->game->client);
    const char *class_name = lockon_client_class_name(f->game->client, self->class_index);
    const float share = self->health / self->full_health;
    const box b = {MARGIN, f->lens.height - MARGIN - 68, 250, 68};
    canvas_panel(f->canvas, b, PANEL);
    canvas_text(f->canvas, (spot){b.x + 14, b.y + 20}, LEFT(TEXT_LARGE, share > 0.3f ? WHITE : RED),
                "%.0f", ceilf(float_max(self->health, 0)));
    canvas_text(f->canvas, (spot){b.x + b.width - 14, b.y + 21},
                STYLE(TEXT_SMALL, GREY, ALIGN_RIGHT, 100), "%s", class_name ? class_name : "");
    canvas_bar(f->canvas, (box){b.x + 14, b.y + 37, 222, 10}, share, share > 0.3f ? GREEN : RED);
    if (self->shield > 0) {
        const float width = 222 * float_min(self->shield / self->full_health, 1);
        canvas_panel(f->canvas, (box){b.x + 14, b.y + 33, width, 6}, CYAN);
        canvas_text(f->canvas, (spot){b.x + 84, b.y + 21}, LEFT(TEXT_BODY, CYAN), "+%.0f",
                    ceilf(self->shield));
    }
    if (hud->full_meter > 0 && spends_meter(f->game))
        canvas_bar(f->canvas, (box){b.x + 14, b.y + 53, 108, 5}, hud->meter / hud->full_meter,
                   GOLD);
    if (hud->energy < 1 && !game_is_watching(f->game))
        canvas_bar(f->canvas, (box){b.x + 128, b.y + 53, 108, 5}, hud->energy, FRIEND);
    effects_draw_own(f, b);
}

static float waiting_share(const game *g, const lockon_hud_slot *slot) {
    const lockon_weapon *w = lockon_client_weapon(g->client, slot->weapon);
    if (!w) return 0;
    const float tick_rate = (float)g->status->tick_rate;
    return slot->reload_s > 0 ? slot->reload_s * tick_rate / (float)(w->reload_ticks + 1)
                              : slot->cooldown_s * tick_rate / (float)(w->cooldown_ticks + 1);
}

static void draw_slot(const frame *f, const lockon_hud_slot *slot, uint32_t index, box b) {
    const bool in_hand = index == f->game->loadout.in_hand;
    const uint32_t ability = loadout_ability_number(&f->game->loadout, index);
    const char *name = lockon_client_weapon_name(f->game->client, slot->weapon);
    const text_style detail = RIGHT(TEXT_SMALL, GREY);
    const spot end = {b.x + b.width - 12, b.y + b.height / 2};
    const float waiting = waiting_share(f->game, slot);
    const colour tint = in_hand ? WHITE : ability && waiting == 0 ? CYAN : GREY;
    canvas_panel(f->canvas, b, in_hand ? colour_mixed(PANEL, FRIEND, 0.4f) : PANEL);
    canvas_panel(f->canvas, (box){b.x, b.y, b.width * float_min(waiting, 1), b.height},
                 colour_faded(WHITE, 0.22f));
    if (ability && ability <= PAD_ABILITIES && f->settings->device == LOCKON_DEVICE_GAMEPAD)
        canvas_text(f->canvas, (spot){b.x - 8, end.y}, RIGHT(TEXT_SMALL, WHITE), "%s",
                    pad_ability_names[ability - 1]);
    canvas_text(f->canvas, (spot){b.x + 16, end.y}, CENTRED(TEXT_SMALL, GREY), "%u", index + 1);
    canvas_text(f->canvas, (spot){b.x + 32, end.y},
                STYLE(TEXT_SMALL, tint, ALIGN_LEFT, b.width - 115), "%s", name ? name : "");
    if (slot->reload_s > 0)
        canvas_text(f->canvas, end, detail, "reloading");
    else if (slot->magazine >= 0 && slot->reserve >= 0)
        canvas_text(f->canvas, end, detail, "%d / %d", slot->magazine, slot->reserve);
    else if (slot->magazine >= 0)
        canvas_text(f->canvas, end, detail, "%d", slot->magazine);
    else if (slot->needs_lock)
        canvas_text(f->canvas, end, detail, "needs lock");
    else if (ability && slot->cooldown_s > 0)
        canvas_text(f->canvas, end, detail, "%.0f s", ceilf(slot->cooldown_s));
    else if (ability)
        canvas_text(f->canvas, end, detail, "ability");
}

static void draw_loadout(const frame *f) {
    const uint32_t count = f->game->loadout.count;
    const float pitch = count > 9 ? 18 : 30;
    for (uint32_t i = 0; i < count; i++)
        draw_slot(f, lockon_client_hud_slot(f->game->client, i), i,
                  (box){f->lens.width - MARGIN - 250,
                        f->lens.height - MARGIN + 3 - pitch * (float)(count - i), 250, pitch - 3});
}

typedef struct side {
    const char *name;
    int32_t score;
} side;

// The player's side and its best rival, which are teams if the player has one.
static void find_sides(const game *g, side *own, side *rival) {
    const lockon_team *team;
    const lockon_player *player;
    for (size_t i = 0; g->team && (team = lockon_client_team(g->client, i)); i++) {
        side *s = team->id == g->team ? own : rival;
        if (!*s->name || team->score > s->score) *s = (side){team->name, team->score};
    }
    for (size_t i = 0; !g->team && (player = lockon_client_player(g->client, i)); i++) {
        side *s = player->id == g->player_id ? own : rival;
        if (!*s->name || player->score > s->score) *s = (side){player->name, player->score};
    }
}

static void draw_match(const frame *f, const lockon_match *match) {
    side own = {"", 0}, rival = {"", 0};
    find_sides(f->game, &own, &rival);
    const float x = f->lens.width / 2, y = MARGIN + 22;
    canvas_panel(f->canvas, (box){x - 170, MARGIN, 340, 44}, PANEL);
    canvas_text(f->canvas, (spot){x - 48, y}, RIGHT(TEXT_LARGE, FRIEND), "%d", own.score);
    canvas_text(f->canvas, (spot){x + 48, y}, LEFT(TEXT_LARGE, FOE), "%d", rival.score);
    const bool watching = game_is_watching(f->game);
    canvas_text(f->canvas, (spot){x - 156, y}, STYLE(TEXT_SMALL, GREY, ALIGN_LEFT, 70), "%s",
                watching ? own.name : "you");
    canvas_text(f->canvas, (spot){x + 156, y}, STYLE(TEXT_SMALL, GREY, ALIGN_RIGHT, 70), "%s",
                f->game->team && !watching ? "them" : rival.name);
    const int64_t rate = f->game->status->tick_rate, left_s = (match->ticks_left + rate - 1) / rate;
    if (match->ticks_left >= 0)
        canvas_text(f->canvas, (spot){x, y}, CENTRED(TEXT_BODY, WHITE), "%d:%02d",
                    (int)(left_s / 60), (int)(left_s % 60));
    else
        canvas_text(f->canvas, (spot){x, y}, CENTRED(TEXT_SMALL, GREY), "round %u", match->round);
}

static const char *banner_text(const game *g, const lockon_match *match) {
    const lockon_player *me = lockon_client_find_player(g->client, g->status->player_id);
    const bool drawn = !match->winner_team && !match->winner_player_id;
    const bool won = game_is_friend(g, match->winner_player_id, match->winner_team);
    switch (match->phase) {
    case LOCKON_MATCH_WAITING:
        return me && !me->ready ? "Waiting for players. Jump when you are ready"
                                : "Waiting for players";
    case LOCKON_MATCH_WARMUP: return "Warm-up";
    case LOCKON_MATCH_PAUSED: return "Paused";
    case LOCKON_MATCH_ROUND_OVER: return drawn ? "Round drawn" : won ? "Round won" : "Round lost";
    case LOCKON_MATCH_ENDED: return drawn ? "Draw" : won ? "Victory" : "Defeat";
    default: return g->self ? "" : me && me->actor_id ? "Eliminated" : "Waiting to spawn";
    }
}

// A spectator has no side, so it is told who won.
static void draw_banner(const frame *f, const lockon_match *match) {
    const game *g = f->game;
    const lockon_team *team = lockon_client_team(g->client, (size_t)match->winner_team - 1);
    const char *winner = team ? team->name : game_player_name(g, match->winner_player_id);
    const bool over = match->phase == LOCKON_MATCH_ROUND_OVER || match->phase == LOCKON_MATCH_ENDED;
    const spot at = {f->lens.width / 2, 150};
    if (game_is_watching(g) && over && *winner)
        canvas_text(f->canvas, at, CENTRED(TEXT_LARGE, WHITE), "%s won the %s", winner,
                    match->phase == LOCKON_MATCH_ENDED ? "match" : "round");
    else if (!game_is_watching(g) || match->phase != LOCKON_MATCH_PLAYING)
        canvas_text(f->canvas, at, CENTRED(TEXT_LARGE, WHITE), "%s", banner_text(g, match));
}

static void draw_notices(const frame *f) {
    const notice *n = &f->feedback->notice;
    canvas_text(f->canvas, (spot){f->lens.width / 2, f->lens.height * 0.29f},
                CENTRED(TEXT_BODY, colour_faded(n->colour, 3 * n->left_s)), "%s", n->text);
    for (size_t i = 0; i < KILL_LINES; i++) {
        n = &f->feedback->kills[i];
        canvas_text(f->canvas, (spot){f->lens.width - MARGIN, MARGIN + 10 + 20 * (float)i},
                    STYLE(TEXT_SMALL, colour_faded(n->colour, n->left_s), ALIGN_RIGHT, 350), "%s",
                    n->text);
    }
}

static void draw_hints(const frame *f) {
    const device_settings *d = settings_in_use(f->settings);
    float y = MARGIN + 17;
    canvas_panel(f->canvas, (box){MARGIN, MARGIN, 258, 129}, colour_faded(PANEL, 0.6f));
    for (const control_help *h = control_helps; h->action; h++) {
        if (h->kind == HELP_IN_MENU) continue;
        const bool is_lock = h->kind == HELP_LOCK;
        canvas_text(f->canvas, (spot){MARGIN + 12, y}, LEFT(TEXT_SMALL, GREY), "%s", h->action);
        canvas_text(f->canvas, (spot){MARGIN + 116, y}, LEFT(TEXT_SMALL, WHITE), "%s%s",
                    is_lock && d->hard_lock == LOCK_OFF ? "off" : h->how[f->settings->device],
                    is_lock && d->hard_lock == LOCK_HOLD ? " (hold)" : "");
        y += 19;
    }
}

static void draw_watching(const frame *f) {
    static const char *const rows[][1 + PLAY_DEVICES] = {
        {"Next player", "RT or D-pad right", "Left button or wheel"},
        {"Previous", "RB or D-pad left", "Right button"},
        {"Scores", "Back", "Tab"},
        {"Menu", "Start", "Esc"}};
    const game *g = f->game;
    canvas_panel(f->canvas, (box){MARGIN, MARGIN, 258, 129}, PANEL);
    canvas_text(f->canvas, (spot){MARGIN + 12, MARGIN + 20},
                STYLE(TEXT_BODY, WHITE, ALIGN_LEFT, 234), "%s%s",
                g->player_id                    ? "Watching "
                : g->status->snapshots_received ? "Nobody to watch yet"
                                                : "Waiting for the stream",
                game_player_name(g, g->player_id));
    for (size_t i = 0; i < SDL_arraysize(rows); i++) {
        const float y = MARGIN + 50 + 19 * (float)i;
        canvas_text(f->canvas, (spot){MARGIN + 12, y}, LEFT(TEXT_SMALL, GREY), "%s", rows[i][0]);
        canvas_text(f->canvas, (spot){MARGIN + 110, y}, LEFT(TEXT_SMALL, WHITE), "%s",
                    rows[i][1 + f->settings->device]);
    }
}

void hud_draw(const frame *f) {
    const lockon_match *match = lockon_client_match(f->game->client);
    const float hurt = f->feedback->hurt_left_s / FLASH_S;
    if (hurt > 0)
        canvas_vignette(f->canvas, (box){0, 0, f->lens.width, f->lens.height}, 110,
                        colour_faded(RED, 0.35f * hurt));
    if (f->game->self) {
        draw_vitals(f);
        draw_loadout(f);
    }
    draw_match(f, match);
    draw_notices(f);
    const bool watching = game_is_watching(f->game);
    const bool training = f->settings->training_view && !watching;
    if (watching) draw_watching(f);
    if (!watching && !training) draw_hints(f);
    objectives_draw(f, (spot){MARGIN, training ? 308 : MARGIN + 137}, 258);
    bosses_draw(f);
    draw_banner(f, match);
    if (f->game->held & CONTROL_SCORES || match->phase == LOCKON_MATCH_ENDED) scores_draw(f);
}

// ---- The table of players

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
        if (player->npc && !player->filler) continue;
        size_t at = count;
        for (; at > 0 && ranks_above(player, rows[at - 1]); at--) rows[at] = rows[at - 1];
        rows[at] = player;
        if (count < MAX_ROWS)
            count++;
        else if (rows[MAX_ROWS]->id == g->player_id)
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
        if (p->id == f->game->player_id)
            canvas_panel(f->canvas, (box){b.x + 8, y - ROW_HEIGHT / 2, b.width - 16, ROW_HEIGHT},
                         colour_faded(FRIEND, 0.2f));
        canvas_text(f->canvas, (spot){b.x + 20, y},
                    STYLE(TEXT_BODY, p->present ? c : GREY, ALIGN_LEFT, 260), "%s", p->name);
        for (int i = 0; i < 3; i++)
            canvas_text(f->canvas, (spot){b.x + 340 + 70 * (float)i, y}, RIGHT(TEXT_BODY, WHITE),
                        "%lld", (long long)numbers[i]);
    }
}
