#include "seats.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { MAX_PLAYER_ID = (1 << 30) - 1 }; // the world numbers its NPCs above

uint32_t seats_limit(const seating *t) {
    uint32_t limit = settings_seat_limit(t->rules);
    return limit < t->size ? limit : t->size;
}

// A name proves nothing, so it may take back a seat that is kept, but never one that is in use.
seat *seats_find(const seating *t, const char *identity, bool ticketed) {
    for (seat *s = t->seats; t->used > 0 && s < t->seats + t->size; s++) {
        bool claimable = ticketed ? s->state != SEAT_FREE : s->state == SEAT_KEPT;
        if (claimable && strcmp(s->stats.identity, identity) == 0) return s;
    }
    return NULL;
}

seat *seats_find_vacant(const seating *t) {
    seat *yielding = NULL;
    for (seat *s = t->seats; s < t->seats + t->size; s++) {
        if (s->state == SEAT_FREE && t->used < seats_limit(t)) return s;
        if (s->yields && !yielding) yielding = s;
    }
    return yielding;
}

uint32_t seats_count(const seating *t, seat_state state) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < t->size; i++) count += t->seats[i].state == state;
    return count;
}

player_stats seat_stats(const seating *t, const seat *s) {
    player_stats stats = s->stats;
    bool in_world = s->world_id == stats.player.id && !s->evicts;
    const lockon_player *now = in_world ? world_find_player(t->world, s->world_id) : NULL;
    if (now) {
        stats.player = *now;
        stats.player.kills += s->earlier_kills;
        stats.player.deaths += s->earlier_deaths;
    }
    stats.present = s->guest != NULL;
    return stats;
}

static void list_leaver(seating *t, const player_stats *stats) {
    if (!t->leavers) t->leavers = malloc(MAX_LEAVERS * sizeof *t->leavers);
    if (t->leavers && t->leaver_count < MAX_LEAVERS) {
        t->leavers[t->leaver_count++] = *stats;
    } else {
        t->unlisted_leavers++;
    }
}

// One who comes back within the match is the same player, though its score has gone with its seat.
static bool recall_leaver(seating *t, player_stats *stats) {
    for (uint32_t i = 0; i < t->leaver_count; i++) {
        if (strcmp(t->leavers[i].identity, stats->identity) != 0) continue;
        *stats = t->leavers[i];
        t->leavers[i] = t->leavers[--t->leaver_count];
        return true;
    }
    return false;
}

void seat_assign(seating *t, seat *s, const char *identity, bool ticketed) {
    if (s->state != SEAT_FREE) seat_free(t, s);
    assert(t->used < t->size);
    t->used++;
    s->state = SEAT_KEPT;
    s->choice.class_index = COMMAND_ANY;
    player_stats *stats = &s->stats;
    stats->ticketed = ticketed;
    text_copy(stats->identity, sizeof stats->identity, identity);
    if (recall_leaver(t, stats)) return;
    host_context *h = t->host;
    stats->player.id = h->last_player_id = h->last_player_id % MAX_PLAYER_ID + 1;
    if (!*identity) snprintf(stats->identity, sizeof stats->identity, "player%u", stats->player.id);
    text_copy(stats->player.name, sizeof stats->player.name, stats->identity);
}

void seat_free(seating *t, seat *s) {
    assert(s->state != SEAT_FREE && !s->guest);
    player_stats stats = seat_stats(t, s);
    if (stats.played) list_leaver(t, &stats);
    *s = (seat){.world_id = s->world_id, .evicts = s->world_id != 0};
    t->used--;
}

void seat_vacate(seating *t, seat *s, close_reason reason, bool booked) {
    s->guest = NULL;
    s->state = SEAT_KEPT;
    s->stats.departure = reason;
    s->stats.disconnects++;
    s->stats = seat_stats(t, s);
    bool thrown_out = reason == CLOSE_KICKED || reason == CLOSE_BANNED || reason == CLOSE_IDLE;
    bool on_purpose = reason == CLOSE_LEFT || reason == CLOSE_REPLACED;
    bool worth_holding = s->world_id && !s->evicts && !thrown_out;
    if (on_purpose && !s->stats.ticketed) worth_holding = false;
    if (s->rostered) {
        s->evicts |= thrown_out && s->world_id;
    } else if (worth_holding) {
        s->yields = on_purpose && !booked;
    } else {
        seat_free(t, s);
    }
}

bool seat_revoke(seating *t, seat *s, close_reason reason) {
    bool held = !s->rostered || (s->world_id && !s->evicts);
    if (held || reason == CLOSE_BANNED) s->stats.departure = reason;
    if (!s->rostered) {
        seat_free(t, s);
    } else if (held) {
        s->evicts = true;
    }
    return held;
}

// ---- Commands

// A ticket is the backend's word, so it may give a class that players cannot choose. But
// one that was withdrawn would start inside a wall.
static int32_t class_for(const seating *t, const seat *s) {
    const settings *rules = t->rules;
    const ticket_claims *claims = session_identity(s->guest->member.session);
    if (claims->class_name[0]) {
        int32_t given = settings_find_class(rules, claims->class_name);
        return given >= 0 && t->withdrawn_classes >> given & 1 ? COMMAND_ANY : given;
    }
    int32_t chosen = s->choice.class_index;
    bool allowed =
        chosen >= 0 && chosen < (int32_t)rules->class_count && rules->classes[chosen].playable;
    return allowed ? chosen : COMMAND_ANY;
}

// A name that a later setup of the rotation lacks is left to its rules.
static command join_of(const seating *t, const seat *s) {
    const settings *rules = t->rules;
    const ticket_claims *claims = session_identity(s->guest->member.session);
    command c = {.type = COMMAND_JOIN, .player_id = s->stats.player.id};
    text_copy(c.join.name, sizeof c.join.name, s->stats.player.name);
    c.join.team = settings_find_team(rules, s->team[0] ? s->team : claims->team);
    c.join.class_index = class_for(t, s);
    c.join.preferences = s->choice.preferences;
    for (uint32_t i = 0; i < claims->loadout_count; i++) {
        int weapon = settings_find_weapon(rules, claims->loadout[i]);
        if (weapon >= 0) c.join.loadout[c.join.loadout_count++] = (uint8_t)weapon;
    }
    return c;
}

// When the server stalls or loses its network, all connections end, but not in one tick. Whoever
// is noticed last must not win by that, so departures wait while only silent players remain.
static bool only_silent_players_remain(const seating *t) {
    bool any = false;
    for (const seat *s = t->seats; s < t->seats + t->size; s++) {
        if (!s->guest || !s->world_present) continue;
        if (t->host->tick < s->guest->answers_until_tick) return false;
        any = true;
    }
    return any;
}

// The seat may have changed hands already.
static player_stats *find_stats(const seating *t, lockon_id player_id) {
    for (seat *s = t->seats; s < t->seats + t->size; s++) {
        if (s->stats.player.id == player_id) return &s->stats;
    }
    for (uint32_t i = 0; i < t->leaver_count; i++) {
        if (t->leavers[i].player.id == player_id) return &t->leavers[i];
    }
    return NULL;
}

// The world counts this death too, but forgets it at once unless it holds the seat.
static void record_parting_death(const seating *t, lockon_id player_id) {
    if (!world_leaving_costs_a_death(t->world, player_id)) return;
    player_stats *stats = find_stats(t, player_id);
    if (stats) stats->player.deaths++;
}

static command *command_departure(seating *t, seat *s, command *out) {
    bool hold = s->state == SEAT_KEPT && s->world_present && !s->evicts;
    if (hold && only_silent_players_remain(t)) return out;
    if (!hold && !s->evicts) return out;
    if (hold) s->stats = seat_stats(t, s);
    record_parting_death(t, s->world_id);
    *out++ = (command){COMMAND_LEAVE, s->world_id, .leave.hold_seat = hold};
    if (!hold) s->world_id = 0;
    s->world_present = s->evicts = false;
    return out;
}

static command *command_presence(const seating *t, seat *s, command *out) {
    if (s->state != SEAT_TAKEN && s->world_present) {
        // While its actor has no connection, the controls are let go.
        *out++ = (command){.type = COMMAND_INPUT, .player_id = s->world_id};
    }
    if (s->state != SEAT_TAKEN) return out;
    if (!s->world_present) {
        *out++ = join_of(t, s);
        if (!s->world_id) {
            s->earlier_kills = s->stats.player.kills;
            s->earlier_deaths = s->stats.player.deaths;
        }
        s->world_id = s->stats.player.id;
        s->world_present = s->stats.played = true;
    } else if (s->choice_changed) {
        *out++ = (command){COMMAND_CHOOSE, s->world_id,
                           .choose = {s->choice.preferences, class_for(t, s)}};
    }
    s->choice_changed = false;
    return out + room_take_input(&s->guest->member, t->host->tick, out);
}

// Departures go first, to make room.
size_t seats_command(seating *t, command *out) {
    command *end = out;
    for (uint32_t i = 0; i < t->size; i++) end = command_departure(t, &t->seats[i], end);
    for (uint32_t i = 0; i < t->size; i++) end = command_presence(t, &t->seats[i], end);
    assert(end <= out + (size_t)COMMANDS_A_SEAT * t->size);
    return (size_t)(end - out);
}

// The world times a hold, since a pause must stop that clock too.
void seats_follow_world(seating *t) {
    for (seat *s = t->seats; s < t->seats + t->size; s++) {
        if (!s->world_id || s->world_present) continue;
        if (world_find_player(t->world, s->world_id)) {
            s->stats = seat_stats(t, s); // its missiles may still score
            continue;
        }
        s->world_id = 0;
        if (s->state == SEAT_KEPT && !s->rostered) seat_free(t, s);
    }
}

void seats_forget_match(seating *t) {
    for (seat *s = t->seats; s < t->seats + t->size; s++) {
        s->world_id = 0;
        s->world_present = s->evicts = s->stats.played = false;
        if (s->state == SEAT_KEPT) seat_free(t, s);
        if (s->state == SEAT_FREE) continue;
        player_stats before = s->stats;
        s->stats = (player_stats){.ticketed = before.ticketed, .player.id = before.player.id};
        memcpy(s->stats.identity, before.identity, sizeof before.identity);
        memcpy(s->stats.player.name, before.player.name, sizeof before.player.name);
    }
    free(t->leavers);
    t->leavers = NULL;
    t->leaver_count = t->unlisted_leavers = 0;
    t->world = NULL;
}
