#include "roster.h"

#include <stdlib.h>
#include <string.h>

#include "rules/values.h"

enum {
    PLAYERS_A_MESSAGE = 32,
    ROSTER_BYTES = 16 + PLAYERS_A_MESSAGE * (LOCKON_NAME_BYTES + 48),
    MATCH_BYTES = 128 + MAX_TEAMS * (LOCKON_NAME_BYTES + 20),
    PLAYER_DATA_BYTES = 16 + TICKET_DATA_BYTES,
    VALUES_BYTES = 16 + MAX_PUBLISHED * (2 * LOCKON_NAME_BYTES + 4),
};

static bool wants_roster(const recipient *r) {
    return session_features(r->session) & FEATURE_ROSTER;
}

// To `only`, or with NULL to all who have been introduced.
static void send_to(recipient_list all, const recipient *only, const pack_writer *w) {
    if (only) session_send_copy(only->session, w);
    for (uint32_t i = 0; !only && i < all.count; i++)
        if (all.items[i]->introduced && wants_roster(all.items[i]))
            session_send_copy(all.items[i]->session, w);
}

// Gathers a change to the roster into messages of a bounded size.
typedef struct batch {
    recipient_list all;
    const recipient *only;
    bool complete;
    const lockon_player *players[PLAYERS_A_MESSAGE];
    lockon_id gone[PLAYERS_A_MESSAGE];
    size_t player_count, gone_count;
} batch;

static void flush(batch *b) {
    if (!b->complete && b->player_count + b->gone_count == 0) return;
    uint8_t bytes[ROSTER_BYTES];
    pack_writer w = pack_into(bytes, sizeof bytes);
    roster_write(&w, b->complete, b->players, b->player_count, b->gone, b->gone_count);
    send_to(b->all, b->only, &w);
    b->complete = false;
    b->player_count = b->gone_count = 0;
}

static void add_player(batch *b, const lockon_player *player) {
    b->players[b->player_count++] = player;
    if (b->player_count + b->gone_count == PLAYERS_A_MESSAGE) flush(b);
}

static void add_gone(batch *b, lockon_id id) {
    b->gone[b->gone_count++] = id;
    if (b->player_count + b->gone_count == PLAYERS_A_MESSAGE) flush(b);
}

// Players mostly keep their places, so the search starts at `near`.
static const lockon_player *find_player(const lockon_player *players, size_t count, lockon_id id,
                                        size_t near) {
    if (near < count && players[near].id == id) return &players[near];
    for (size_t i = 0; i < count; i++)
        if (players[i].id == id) return &players[i];
    return NULL;
}

static bool same_player(const lockon_player *a, const lockon_player *b) {
    return a->actor_id == b->actor_id && a->team == b->team && a->score == b->score &&
           a->kills == b->kills && a->deaths == b->deaths && a->rounds_won == b->rounds_won &&
           a->present == b->present && a->ready == b->ready && a->npc == b->npc &&
           strcmp(a->name, b->name) == 0;
}

static void publish_players(roster *known, recipient_list all, const lockon_player *players,
                            size_t count) {
    if (!ARRAY_RESERVE(known->players, known->player_capacity, count)) return;
    batch b = {.all = all};
    bool changed = count != known->player_count;
    for (size_t i = 0; i < count; i++) {
        const lockon_player *was =
            find_player(known->players, known->player_count, players[i].id, i);
        if (was && same_player(was, &players[i])) continue;
        add_player(&b, &players[i]);
        changed = true;
    }
    if (!changed) return;
    for (size_t i = 0; i < known->player_count; i++)
        if (!find_player(players, count, known->players[i].id, i))
            add_gone(&b, known->players[i].id);
    flush(&b);
    if (count) memcpy(known->players, players, count * sizeof *players);
    known->player_count = count;
}

// Whether a client that counts the clock down by itself would now be wrong about the match.
static bool match_differs(const match_message *known, const lockon_match *now, lockon_tick tick,
                          const lockon_team *teams, size_t team_count) {
    const lockon_match *was = &known->match;
    lockon_tick expected = was->ticks_left;
    if (expected >= 0 && was->phase != LOCKON_MATCH_PAUSED)
        expected = expected > tick - known->tick ? expected - (tick - known->tick) : 0;
    if (now->ticks_left != expected || now->phase != was->phase || now->round != was->round ||
        now->end != was->end || now->winner_team != was->winner_team ||
        now->winner_player_id != was->winner_player_id || team_count != known->team_count ||
        strcmp(now->id, was->id) != 0)
        return true;
    for (size_t i = 0; i < team_count; i++)
        if (teams[i].score != known->teams[i].score ||
            teams[i].rounds_won != known->teams[i].rounds_won)
            return true;
    return false;
}

static void send_match(const match_message *match, recipient_list all, const recipient *only) {
    uint8_t bytes[MATCH_BYTES];
    pack_writer w = pack_into(bytes, sizeof bytes);
    match_write(&w, match);
    send_to(all, only, &w);
}

static void publish_match(match_message *known, recipient_list all, const world *w) {
    lockon_tick tick = world_next_tick(w) - 1;
    size_t team_count;
    const lockon_team *teams = world_teams(w, &team_count);
    if (!match_differs(known, world_match(w), tick, teams, team_count)) return;
    known->tick = tick;
    known->match = *world_match(w);
    known->team_count = (uint32_t)team_count;
    if (team_count) memcpy(known->teams, teams, team_count * sizeof *teams);
    send_match(known, all, NULL);
}

// Those that differ from `before`. If a key has gone or moved, or for a newcomer, it is all of
// them.
static void send_values(const lockon_named_value *now, size_t count, const roster *before,
                        recipient_list all, const recipient *only) {
    values_message m;
    m.count = 0;
    m.complete = only || count < before->value_count;
    for (size_t i = 0; !m.complete && i < before->value_count; i++)
        m.complete = strcmp(now[i].key, before->values[i].key) != 0;
    for (size_t i = 0; i < count; i++) {
        if (m.complete || i >= before->value_count ||
            !value_equals(&now[i].value, &before->values[i].value))
            m.values[m.count++] = now[i];
    }
    if (!m.complete && m.count == 0) return;
    uint8_t bytes[VALUES_BYTES];
    pack_writer w = pack_into(bytes, sizeof bytes);
    values_write(&w, &m);
    send_to(all, only, &w);
}

static void publish_values(roster *known, recipient_list all, const world *w) {
    size_t count;
    const lockon_named_value *now = world_values(w, &count);
    if (count + known->value_count == 0) return;
    if (!ARRAY_RESERVE(known->values, known->value_capacity, count)) return;
    send_values(now, count, known, all, NULL);
    memcpy(known->values, now, count * sizeof *now);
    known->value_count = count;
}

static void send_player_data(recipient_list all, const recipient *only, const recipient *about) {
    const char *data = session_identity(about->session)->data;
    if (!data[0]) return;
    uint8_t bytes[PLAYER_DATA_BYTES];
    pack_writer w = pack_into(bytes, sizeof bytes);
    game_message message = {{(const uint8_t *)data, strlen(data)},
                            .player_id = about->view.player_id};
    game_write(&w, MESSAGE_PLAYER_DATA, &message);
    send_to(all, only, &w);
}

static void introduce(const roster *known, recipient_list all, recipient *newcomer) {
    if (wants_roster(newcomer)) {
        send_match(&known->match, all, newcomer);
        if (known->value_count)
            send_values(known->values, known->value_count, known, all, newcomer);
        batch b = {.all = all, .only = newcomer, .complete = true};
        for (size_t i = 0; i < known->player_count; i++) add_player(&b, &known->players[i]);
        flush(&b);
        for (uint32_t i = 0; i < all.count; i++)
            if (all.items[i]->introduced) send_player_data(all, newcomer, all.items[i]);
    }
    newcomer->introduced = true;
    send_player_data(all, NULL, newcomer);
}

void roster_publish(roster *known, recipient_list all, const world *w) {
    size_t count;
    const lockon_player *players = world_players(w, &count);
    publish_players(known, all, players, count);
    publish_values(known, all, w);
    publish_match(&known->match, all, w);
    for (uint32_t i = 0; i < all.count; i++)
        if (!all.items[i]->introduced) introduce(known, all, all.items[i]);
}

void roster_free(roster *known) {
    free(known->players);
    free(known->values);
}
