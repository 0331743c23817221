#include "match/seats.h"

#include <assert.h>
#include <stdio.h>

#include "base/text.h"
#include "match/absentees.h"
#include "match/match.h"
#include "match/spawn.h"
#include "match/standings.h"
#include "weapons/attack.h"
#include "weapons/damage.h"
#include "world/effects.h"
#include "world/output.h"

// A hold that began afresh at each return would let a player stay away for a whole match.
enum { TICKS_TO_EARN_ONE_AWAY = 10 };

uint32_t seats_count_people(const world *w, bool present) {
    uint32_t count = 0;
    for (const seat *s = w->seats; s < w->seats + w->slot_count; s++) {
        count += s->pub.id && !s->pub.npc && (s->pub.present || !present);
    }
    return count;
}

static uint32_t take_seat(world *w, lockon_id player_id, const char *name) {
    uint32_t slot = 0;
    while (slot < w->slot_count && w->seats[slot].pub.id) slot++;
    assert(slot < w->slot_capacity);
    if (slot == w->slot_count) w->slot_count++;
    w->seats[slot] = (seat){.pub.id = player_id, .respawn_ticks = NEVER_TICKS};
    text_copy(w->seats[slot].pub.name, LOCKON_NAME_BYTES, name);
    return slot;
}

static void arrive(world *w, seat *s) {
    s->pub.present = true;
    w->match.changed = true;
    event_add_for_seat(w, LOCKON_EVENT_JOINED, s, NULL);
}

static uint32_t seat_npc(world *w, lockon_id player_id, const char *name, uint32_t team,
                         uint32_t class_index) {
    uint32_t slot = take_seat(w, player_id, name);
    seat *s = &w->seats[slot];
    s->pub.npc = s->pub.ready = s->team_chosen = true;
    s->pub.team = team;
    s->class_index = class_index;
    arrive(w, s);
    return slot;
}

uint32_t seat_enemy(world *w, uint32_t number, const char *name, uint32_t team,
                    uint32_t class_index) {
    return seat_npc(w, NPC_FIRST_PLAYER_ID + number, name, team, class_index);
}

void seat_filler(world *w, uint32_t team, uint32_t class_index) {
    uint32_t number = w->match.fillers_seated++;
    char name[LOCKON_NAME_BYTES];
    snprintf(name, sizeof name, "Bot %u", number + 1);
    seat *s = &w->seats[seat_npc(w, FILLER_FIRST_PLAYER_ID + number, name, team, class_index)];
    s->pub.filler = true;
    // Leaving must not give a side its next life any sooner than dying does.
    s->respawn_ticks = absentees_longest_wait_ticks(w);
}

void seat_choose(world *w, seat *s, const lockon_preferences *preferences, int32_t class_index) {
    s->preferences = *preferences;
    s->preferences.assist_reduction = float_clamp(preferences->assist_reduction, 0, 1);
    if ((uint32_t)preferences->device >= DEVICE_COUNT)
        s->preferences.device = LOCKON_DEVICE_GAMEPAD;
    if ((uint32_t)class_index < w->settings.class_count) s->class_index = (uint32_t)class_index;
}

static void seat_newcomer(world *w, seat *s, const join_command *join) {
    s->pub.team = team_for_newcomer(w, join->team);
    s->team_chosen = join->team == (int32_t)s->pub.team;
    s->posed = join->posed;
    s->class_index = settings_default_class(&w->settings);
    s->respawn_ticks = absentee_wait_ticks(w, s->pub.id);
    for (uint32_t i = 0; i < join->loadout_count && i < MAX_LOADOUT; i++) {
        if (join->loadout[i] < w->settings.weapon_count)
            s->loadout[s->loadout_count++] = join->loadout[i];
    }
}

void seat_join(world *w, lockon_id player_id, const join_command *join) {
    int slot = seat_find(w, player_id, 0);
    if (slot < 0) {
        uint32_t players = seats_count_people(w, false), seats = settings_mode(&w->settings)->seats;
        if (players >= w->player_capacity || (seats && players >= seats)) return;
        char name[LOCKON_NAME_BYTES] = {0};
        memcpy(name, join->name, sizeof name - 1);
        slot = (int)take_seat(w, player_id, name);
        seat_newcomer(w, &w->seats[slot], join);
    } else if (w->seats[slot].pub.present) {
        return;
    }
    seat *s = &w->seats[slot];
    seat_choose(w, s, &join->preferences, join->class_index);
    w->match.attended = true;
    arrive(w, s);
    if (s->respawn_ticks == 0 && match_admits_spawn(w)) seat_spawn(w, (uint32_t)slot, NULL);
}

static void free_seat(world *w, uint32_t slot) {
    assert(!w->actors[slot].pub.id);
    if (!w->seats[slot].pub.npc) absentee_add(w, &w->seats[slot]);
    w->seats[slot] = (seat){0};
    while (w->slot_count && !w->seats[w->slot_count - 1].pub.id) w->slot_count--;
    w->match.changed = true;
}

bool world_leaving_costs_a_death(const world *w, lockon_id player_id) {
    int slot = seat_find(w, player_id, 0);
    return slot >= 0 && world_phase_in_progress(w) == LOCKON_MATCH_PLAYING &&
           actor_is_under_fire(w, &w->actors[slot]);
}

static bool hold_is_spent(const world *w, const seat *s) {
    return s->away_ticks >= w->settings.match.hold_seat_ticks;
}

static void depart(world *w, seat *s, actor *a) {
    effects_retire(w, a);
    event_add_for_seat(w, LOCKON_EVENT_LEFT, s, NULL)->actor_id = a->pub.id;
    if (a->pub.id) fighter_retire(w, a);
    *a = (actor){0};
    s->pub.present = s->pub.ready = false;
    s->pub.actor_id = 0;
    w->match.changed = true;
}

void seat_dismiss(world *w, uint32_t slot) {
    assert(w->seats[slot].pub.npc);
    depart(w, &w->seats[slot], &w->actors[slot]);
    w->seats[slot].respawn_ticks = 0; // it is no absentee
    free_seat(w, slot);
}

void seat_leave(world *w, uint32_t slot, bool hold) {
    const match_settings *match = &w->settings.match;
    seat *s = &w->seats[slot];
    actor *a = &w->actors[slot];
    if (s->pub.present) {
        // Dropping out and coming back must not be a faster way to full health than dying.
        if (a->alive) s->respawn_ticks = match->respawn_ticks;
        if (actor_is_under_fire(w, a)) actor_kill(w, a, (assailant){0}, NO_WEAPON);
        depart(w, s, a);
    }
    if (!hold || hold_is_spent(w, s)) free_seat(w, slot);
}

void seats_stage(world *w) {
    for (uint32_t slot = 0; slot < w->slot_count; slot++) {
        seat *s = &w->seats[slot];
        if (!s->pub.id) continue;
        if (s->respawn_ticks > 0) s->respawn_ticks--;
        if (!s->pub.present) {
            s->away_ticks++;
            if (hold_is_spent(w, s)) free_seat(w, slot);
            continue;
        }
        if (s->away_ticks > 0 && w->clock % TICKS_TO_EARN_ONE_AWAY == 0) s->away_ticks--;
        if (s->respawn_ticks == 0 && match_admits_spawn(w)) seat_spawn(w, slot, NULL);
    }
}

uint64_t seat_hash(uint64_t h, const seat *s) {
    const lockon_player *p = &s->pub;
    h = HASH_INTEGERS(h, p->id, p->actor_id, p->team, p->score, p->kills, p->deaths, p->present,
                      p->ready, p->npc, p->rounds_won, s->preferences.device,
                      s->preferences.hard_lock_off, s->preferences.hold_to_lock, s->class_index,
                      s->posed, s->team_chosen, s->respawn_ticks, s->away_ticks,
                      s->kills_before_round, s->deaths_before_round);
    h = hash_float(h, s->preferences.assist_reduction);
    return hash_bytes(h, s->loadout, s->loadout_count);
}
