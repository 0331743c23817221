// Players coming and going, and each new life of theirs.
#include "base/text.h"
#include "math/trig.h"
#include "stages.h"
#include "weapons/credit.h"

int seat_find(const world *w, lockon_id player_id, uint32_t hint) {
    for (uint32_t tried = 0, slot = hint; player_id && tried < w->slot_count; tried++, slot++) {
        if (slot >= w->slot_count) slot = 0;
        if (w->seats[slot].pub.id == player_id) return (int)slot;
    }
    return -1;
}

static uint32_t count_seats(const world *w, bool npc) {
    uint32_t count = 0;
    for (const seat *s = w->seats; s < w->seats + w->slot_count; s++) {
        count += s->pub.id && s->pub.npc == npc;
    }
    return count;
}

// There must be one to take.
static uint32_t take_seat(world *w, lockon_id player_id, const char *name) {
    uint32_t slot = 0;
    while (slot < w->slot_count && w->seats[slot].pub.id) slot++;
    if (slot == w->slot_count) w->slot_count++;
    w->seats[slot] = (seat){.pub.id = player_id, .respawn_ticks = NEVER_TICKS};
    text_copy(w->seats[slot].pub.name, LOCKON_NAME_BYTES, name);
    return slot;
}

static lockon_event *announce(world *w, lockon_event_type type, const seat *s, const actor *a) {
    lockon_event *event = event_add(w, type, a);
    event->player_id = s->pub.id;
    event->team = s->pub.team;
    memcpy(event->name, s->pub.name, sizeof event->name);
    return event;
}

static void arrive(world *w, seat *s) {
    s->pub.present = true;
    w->match.changed = true;
    announce(w, LOCKON_EVENT_JOINED, s, NULL);
}

int seat_npc(world *w, const char *name, uint32_t team, uint32_t class_index) {
    uint32_t count = count_seats(w, true);
    if (count >= w->slot_capacity - w->player_capacity) return -1;
    uint32_t slot = take_seat(w, NPC_FIRST_PLAYER_ID + count, name);
    seat *s = &w->seats[slot];
    s->pub.npc = s->pub.ready = s->team_chosen = true;
    s->pub.team = team;
    s->class_index = class_index;
    arrive(w, s);
    return (int)slot;
}

static uint32_t default_class(const settings *s) {
    for (uint32_t i = 0; i < s->class_count; i++) {
        if (s->classes[i].playable) return i;
    }
    return 0;
}

void seat_choose(world *w, seat *s, const lockon_preferences *preferences, int32_t class_index) {
    s->preferences = *preferences;
    s->preferences.assist_reduction = float_clamp(preferences->assist_reduction, 0, 1);
    if ((uint32_t)preferences->device >= DEVICE_COUNT)
        s->preferences.device = LOCKON_DEVICE_GAMEPAD;
    if ((uint32_t)class_index < w->settings.class_count) s->class_index = (uint32_t)class_index;
}

// Giving up a seat must not cut the wait for a respawn short. With no room, the oldest is let off.
static void remember_wait(world *w, const seat *s) {
    if (s->respawn_ticks == 0) return;
    uint32_t kept = 0;
    for (const absentee *a = w->absentees; a < w->absentees + w->absentee_count; a++) {
        if (a->due_clock > w->clock && a->player_id != s->pub.id) w->absentees[kept++] = *a;
    }
    if (kept == MAX_ABSENTEES)
        memmove(w->absentees, w->absentees + 1, --kept * sizeof *w->absentees);
    bool never = s->respawn_ticks == NEVER_TICKS;
    w->absentees[kept] = (absentee){s->pub.id, never ? INT64_MAX : w->clock + s->respawn_ticks};
    w->absentee_count = kept + 1;
}

static int32_t remaining_wait_ticks(const world *w, lockon_id player_id) {
    for (const absentee *a = w->absentees; a < w->absentees + w->absentee_count; a++) {
        if (a->player_id != player_id || a->due_clock <= w->clock) continue;
        return a->due_clock == INT64_MAX ? NEVER_TICKS : (int32_t)(a->due_clock - w->clock);
    }
    return 0;
}

static void seat_newcomer(world *w, seat *s, const join_command *join) {
    s->pub.team = team_for_newcomer(w, join->team);
    s->team_chosen = join->team == (int32_t)s->pub.team;
    s->posed = join->posed;
    s->class_index = default_class(&w->settings);
    s->respawn_ticks = remaining_wait_ticks(w, s->pub.id);
    for (uint32_t i = 0; i < join->loadout_count && i < MAX_LOADOUT; i++) {
        if (join->loadout[i] < w->settings.weapon_count)
            s->loadout[s->loadout_count++] = join->loadout[i];
    }
}

void seat_join(world *w, lockon_id player_id, const join_command *join) {
    int slot = seat_find(w, player_id, 0);
    if (slot < 0) {
        uint32_t players = count_seats(w, false);
        if (players >= w->player_capacity || (w->settings.match.mode == GAME_DUEL && players >= 2))
            return;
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
    remember_wait(w, &w->seats[slot]);
    w->seats[slot] = (seat){0};
    while (w->slot_count && !w->seats[w->slot_count - 1].pub.id) w->slot_count--;
    w->match.changed = true;
}

static bool is_under_fire(const world *w, const actor *a) {
    return a->alive && credit_find(w, a).actor_id;
}

bool world_leaving_costs_a_death(const world *w, lockon_id player_id) {
    int slot = seat_find(w, player_id, 0);
    return slot >= 0 && world_phase_in_progress(w) == LOCKON_MATCH_PLAYING &&
           is_under_fire(w, &w->actors[slot]);
}

void seat_leave(world *w, uint32_t slot, bool hold) {
    const match_settings *match = &w->settings.match;
    seat *s = &w->seats[slot];
    actor *a = &w->actors[slot];
    if (s->pub.present) {
        if (is_under_fire(w, a)) actor_kill(w, a, 0, 0, NO_WEAPON);
        announce(w, LOCKON_EVENT_LEFT, s, NULL)->actor_id = a->pub.id;
        // Dropping out and coming back must not be a faster way to full health than dying.
        if (a->alive) s->respawn_ticks = match->respawn_ticks;
        if (a->pub.id) fighter_retire(w, a);
        *a = (actor){0};
        s->pub.present = s->pub.ready = false;
        s->pub.actor_id = 0;
        s->hold_ticks = match->hold_seat_ticks;
        w->match.changed = true;
    }
    if (!hold || s->hold_ticks == 0) free_seat(w, slot);
}

static lockon_id next_actor_id(world *w, uint32_t slot) {
    for (;;) {
        lockon_id id = ++w->last_actor_id;
        uint16_t *entry = &w->slot_by_id[id & w->id_mask];
        lockon_id holder_id = w->actors[*entry].pub.id;
        if (id && (!holder_id || (holder_id & w->id_mask) != (id & w->id_mask))) {
            *entry = (uint16_t)slot;
            return id;
        }
    }
}

static void equip(const world *w, const seat *s, actor *a) {
    const class_settings *class = actor_class(w, a);
    a->loadout_count = s->loadout_count ? s->loadout_count : class->loadout_count;
    memcpy(a->loadout, s->loadout_count ? s->loadout : class->loadout, a->loadout_count);
    if (!a->loadout_count) {
        for (; a->loadout_count < w->settings.weapon_count && a->loadout_count < MAX_LOADOUT;
             a->loadout_count++) {
            a->loadout[a->loadout_count] = (uint8_t)a->loadout_count;
        }
    }
    a->pub.weapon = a->loadout_count ? a->loadout[0] : NO_WEAPON;
}

static void embody(const world *w, actor *a) {
    const class_settings *class = actor_class(w, a);
    a->pub.radius = class->body.radius;
    a->pub.height = class->body.height;
    a->pub.eye = class->body.eye;
    a->pub.health = a->pub.full_health = class->health;
    a->pub.tier = class->tier;
    a->given_flags = class->flags;
    a->threat = class->threat;
}

static void enter(world *w, actor *a, const vec3 *feet) {
    map_spawn spawn =
        feet ? (map_spawn){.position = *feet} : spawn_choose(w, a->pub.team, a->pub.radius);
    a->pub.aim = a->pub.facing = vec3_from_angles(spawn.yaw_deg, 0);
    spawn.position.y += a->pub.height / 2;
    actor_teleport(w, a, spawn.position);
    a->pub.teleports = 0;
}

// The host owns a posed body, so a new life takes up where the last one was.
static void inherit_pose(actor *a, const lockon_actor *last) {
    a->previous_position = a->pub.position = last->position;
    a->pub.velocity = last->velocity;
    a->pub.aim = last->aim;
    a->pub.facing = last->facing;
}

actor *seat_spawn(world *w, uint32_t slot, const vec3 *feet) {
    seat *s = &w->seats[slot];
    actor *a = &w->actors[slot];
    if (a->pub.id) {
        lock_retire(w, a);
        fighter_retire(w, a);
        uint32_t team = team_after_balance(w, s);
        w->match.changed |= team != s->pub.team;
        s->pub.team = team;
    }
    lockon_actor last = a->pub;
    // The player's hands are where they were, and a press in this tick is owed its answer.
    input_command input = a->input;
    if (s->pub.npc) input = (input_command){0};
    if (last.id) input.input.aim = (vec3){0}; // it was meant for where the last life stood
    *a =
        (actor){.pub = {.player_id = s->pub.id, .team = s->pub.team, .class_index = s->class_index},
                .slot = slot,
                .previous_life_id = last.id,
                .posed = s->posed,
                .input = input,
                .born_tick = w->tick,
                .protected_ticks = w->settings.match.spawn_protection_ticks};
    embody(w, a);
    equip(w, s, a);
    if (a->posed && last.id) {
        inherit_pose(a, &last);
    } else {
        enter(w, a, feet);
    }
    s->pub.actor_id = a->pub.id = next_actor_id(w, slot);
    s->respawn_ticks = NEVER_TICKS;
    a->alive = true;
    fighter_spawn(w, a);
    actor_refresh_flags(a);
    announce(w, LOCKON_EVENT_SPAWNED, s, a);
    return a;
}

void seats_stage(world *w) {
    for (uint32_t slot = 0; slot < w->slot_count; slot++) {
        seat *s = &w->seats[slot];
        if (!s->pub.id) continue;
        if (s->respawn_ticks > 0) s->respawn_ticks--;
        if (!s->pub.present) {
            if (s->hold_ticks > 0 && --s->hold_ticks == 0) free_seat(w, slot);
        } else if (s->respawn_ticks == 0 && match_admits_spawn(w)) {
            seat_spawn(w, slot, NULL);
        }
    }
}
