#include "roster.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "rules/values.h"

enum { MAX_ENTRIES = 2 * MAX_ACTORS };

roster_entry *roster_find(const roster *all, lockon_id id) {
    for (size_t i = 0; i < all->count; i++)
        if (all->entries[i].player.id == id) return &all->entries[i];
    return NULL;
}

static void remove_entry(roster *all, roster_entry *entry) {
    assert(entry >= all->entries && entry < all->entries + all->count);
    if (entry->listed) all->listed_count--;
    free(entry->data);
    size_t after = --all->count - (size_t)(entry - all->entries);
    memmove(entry, entry + 1, after * sizeof *entry);
}

static roster_entry *find_or_add(roster *all, lockon_id id) {
    roster_entry *entry = roster_find(all, id);
    if (entry) return entry;
    if (all->count == MAX_ENTRIES && all->listed_count < all->count)
        remove_entry(all, &all->entries[all->listed_count]);
    if (all->count == MAX_ENTRIES || !ARRAY_RESERVE(all->entries, all->capacity, all->count + 1))
        return NULL;
    all->entries[all->count] = (roster_entry){.player.id = id};
    return &all->entries[all->count++];
}

bool roster_put_player(roster *all, const lockon_player *player) {
    roster_entry *entry = find_or_add(all, player->id);
    if (!entry) return false;
    entry->player = *player;
    if (entry->listed) return true;
    roster_entry added = *entry;
    added.listed = true;
    *entry = all->entries[all->listed_count];
    all->entries[all->listed_count++] = added;
    return true;
}

// Entries stay, so that a player who is listed again keeps its data.
void roster_unlist_all(roster *all) {
    for (size_t i = 0; i < all->listed_count; i++) all->entries[i].listed = false;
    all->listed_count = 0;
}

bool roster_take_players(roster *all, pack_reader *r) {
    roster_message message;
    if (!roster_read(r, &message)) return false;
    if (message.complete) roster_unlist_all(all);
    while (read_left(&message.gone)) {
        roster_entry *entry = roster_find(all, read_u32(&message.gone));
        if (entry) remove_entry(all, entry);
    }
    while (read_left(&message.players)) {
        lockon_player player;
        if (!roster_read_player(&message.players, &player) || !roster_put_player(all, &player))
            return false;
    }
    return read_ok(r);
}

bool roster_take_data(roster *all, pack_reader *r) {
    game_message message;
    if (!game_read(r, &message)) return false;
    roster_entry *entry = find_or_add(all, message.player_id);
    char *data = entry ? calloc(message.bytes.size + 1, 1) : NULL;
    if (!data) return false;
    if (message.bytes.size) memcpy(data, message.bytes.bytes, message.bytes.size);
    free(entry->data);
    entry->data = data;
    return true;
}

bool roster_put_match(roster *all, lockon_tick tick, const lockon_match *match,
                      const lockon_team *teams, size_t team_count) {
    if (!ARRAY_RESERVE(all->teams, all->team_capacity, team_count)) return false;
    for (size_t i = 0; i < team_count; i++) all->teams[i] = teams[i];
    all->team_count = team_count;
    all->match = *match;
    all->match_tick = tick;
    return true;
}

bool roster_take_match(roster *all, pack_reader *r) {
    match_message m;
    return match_read(r, &m) && roster_put_match(all, m.tick, &m.match, m.teams, m.team_count);
}

bool roster_put_values(roster *all, bool complete, const lockon_named_value *values, size_t count) {
    if (complete) all->value_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!values_admit(all->values, all->value_count, &values[i]) ||
            !ARRAY_RESERVE(all->values, all->value_capacity, all->value_count + 1))
            return false;
        values_put(all->values, &all->value_count, &values[i]);
    }
    return true;
}

bool roster_take_values(roster *all, pack_reader *r) {
    values_message m;
    return values_read(r, &m) && roster_put_values(all, m.complete, m.values, m.count);
}

void client_roster_free(roster *all) {
    for (size_t i = 0; i < all->count; i++) free(all->entries[i].data);
    free(all->entries);
    free(all->teams);
    free(all->values);
}

const lockon_match *roster_match_at(roster *all, lockon_tick tick) {
    all->match_now = all->match;
    lockon_tick passed = tick - all->match_tick, *left = &all->match_now.ticks_left;
    if (*left > 0 && passed > 0 && all->match.phase != LOCKON_MATCH_PAUSED)
        *left = *left > passed ? *left - passed : 0;
    return &all->match_now;
}
