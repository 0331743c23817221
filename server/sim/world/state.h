// What a world is made of. Private to the simulation, whose folders call one another in one order:
// ai, match, weapons, projectiles, targeting, objects, world. Each may use only those after it.
//
// Times named `_clock` are values of the world's clock, which stands still in a pause.
#ifndef SIM_STATE_H
#define SIM_STATE_H

#include "math/random.h"
#include "sim/settings.h"
#include "sim/world.h"

enum { NPC_FIRST_PLAYER_ID = 1 << 30, FILLER_FIRST_PLAYER_ID = NPC_FIRST_PLAYER_ID + MAX_ACTORS };

// A person, a filler, an enemy, or the place of one who may come back.
typedef struct seat {
    lockon_player pub; // an id of 0 marks an empty seat
    lockon_preferences preferences;
    uint32_t class_index;   // of its next life
    uint32_t loadout_count; // in place of the class's
    uint8_t loadout[MAX_LOADOUT];
    bool posed;
    bool team_chosen;      // by the host, so balancing leaves it alone
    int32_t respawn_ticks; // until its next life, or NEVER_TICKS
    int32_t away_ticks;    // that it has used of `holdSeat`
    uint32_t kills_before_round, deaths_before_round;
} seat;

static inline bool seat_is_filler(const seat *s) {
    return s->pub.filler;
}

static inline bool seat_is_enemy(const seat *s) {
    return s->pub.npc && !s->pub.filler;
}

typedef struct match_state {
    lockon_match pub;
    lockon_match_phase paused_phase; // what a resume returns to
    bool booked;                     // waits for MATCH_START
    bool started;                    // by MATCH_START, whoever is missing
    bool attended;                   // a player has joined
    bool contested;                  // two sides have been seated during play
    bool fought;                     // two sides have been alive in this round
    bool changed;                    // owes a match event
    bool round_began;                // in the tick that is running
    bool called;                     // an order has decided the round, for this winner
    uint32_t called_team;
    lockon_id called_player_id;
    uint32_t rounds_begun;    // only for hosts to read
    lockon_tick waited_ticks; // of the round's time, spent on waiting for a side
    uint32_t fillers_seated;  // so far, which numbers them
    uint32_t team_count;
    lockon_team teams[MAX_TEAMS];
} match_state;

struct world {
    const map *map;                             // the pool of objects lays the barriers over it
    const struct navigation *navigation;        // or NULL
    const struct nav_mesh *meshes[MAX_CLASSES]; // of each class, or NULL
    lockon_tick tick;                           // the one that is running, or that will run next
    lockon_tick clock;                          // counts the ticks that were not paused
    float tick_s;
    rng random;

    // Slots from `slot_count` on are empty; those below it may be.
    uint32_t slot_count, slot_capacity, player_capacity, fill_capacity;
    seat *seats;
    struct actor *actors;
    lockon_id last_actor_id;
    uint32_t id_mask;
    uint16_t *slot_by_id; // at id & id_mask; ids are handed out so that no two in use collide

    // Each of these has a keeper, whose header says how it is made, copied and hashed.
    struct history *history;
    struct mark_logs *marks;
    struct aggro_table *aggro;
    struct absentees *absentees;
    struct ledger *ledger;
    struct projectiles *projectiles;
    struct bursts *bursts;
    struct effects *effects; // NULL if the settings name none
    struct objects *objects; // likewise
    struct zones *zones;     // likewise
    struct npcs *npcs;
    struct published *published;
    struct minds *minds;

    // What a step gives out, and room to work in. None of it affects a later tick.
    struct output *output;
    struct hit_queue *hits;
    struct acquisition *acquisition;
    struct collision *collision;
    struct clashes *clashes;

    match_state match;
    settings settings;
};

// The slot of a player, or -1. The search starts at `hint`.
static inline int seat_find(const world *w, lockon_id player_id, uint32_t hint) {
    for (uint32_t tried = 0, slot = hint; player_id && tried < w->slot_count; tried++, slot++) {
        if (slot >= w->slot_count) slot = 0;
        if (w->seats[slot].pub.id == player_id) return (int)slot;
    }
    return -1;
}

static inline bool match_is_paused(const world *w) {
    return w->match.pub.phase == LOCKON_MATCH_PAUSED;
}

// ---- For the keepers of parts

static inline uint32_t power_of_two_from(uint32_t least) {
    uint32_t size = 1;
    while (size < least) size *= 2;
    return size;
}

#define COPY_ROWS(to, from, array, count) \
    memcpy((to)->array, (from)->array, (count) * sizeof *(to)->array)

#define HASH_INTEGERS(hash, ...) \
    hash_integers(hash, (const int64_t[]){__VA_ARGS__}, \
                  sizeof(int64_t[]){__VA_ARGS__} / sizeof(int64_t))
#define HASH_FLOATS(hash, ...) \
    hash_floats(hash, (const float[]){__VA_ARGS__}, sizeof(float[]){__VA_ARGS__} / sizeof(float))

static inline uint64_t hash_integers(uint64_t h, const int64_t *values, size_t count) {
    for (size_t i = 0; i < count; i++) h = hash_u64(h, (uint64_t)values[i]);
    return h;
}

static inline uint64_t hash_floats(uint64_t h, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) h = hash_float(h, values[i]);
    return h;
}

#endif
