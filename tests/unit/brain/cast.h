// Finding the server-run among the players of the range.
#ifndef TESTS_CAST_H
#define TESTS_CAST_H

#include "range.h"

#define FLOOR "map: {boxes: [{min: [-40, -1, -40], max: [40, 0, 40]}]}\n"

// In the order of their seats. NULL if there are too few.
static inline const lockon_player *nth_npc(size_t index) {
    size_t count;
    const lockon_player *players = world_players(range_world, &count);
    for (size_t i = 0; i < count; i++)
        if (players[i].npc && index-- == 0) return &players[i];
    return NULL;
}

static inline const lockon_actor *npc_actor(size_t index) {
    cr_assert(nth_npc(index));
    return actor_of(nth_npc(index)->id);
}

// The events of that type and verdict that name the weapon.
static inline size_t count_with(lockon_event_type type, lockon_verdict verdict, const char *name) {
    int weapon = settings_find_weapon(world_settings(range_world), name);
    size_t count = 0;
    for (size_t i = count_events(type); i-- > 0;) {
        const lockon_event *e = nth_event(type, i);
        count += (int)e->weapon == weapon && e->verdict == verdict;
    }
    return count;
}

// Runs until somebody hurts that player, and returns whether that came in time.
static inline bool is_hit_within(lockon_id who, int seconds) {
    run(1);
    float before = actor_of(who)->health;
    for (int tick = 0; tick < seconds * 60 && actor_of(who)->health >= before; tick++) run(1);
    return actor_of(who)->health < before;
}

#endif
