// Everything that can change a world from outside. A replay is the list of these.
#ifndef COMMON_COMMAND_H
#define COMMON_COMMAND_H

#include "base/limits.h"
#include "lockon/types.h"

typedef enum command_type {
    COMMAND_JOIN,   // seats a player, or brings back one whose seat is held
    COMMAND_LEAVE,  // removes its actor, and frees or holds its seat
    COMMAND_INPUT,  // without one, a player keeps its held buttons and presses nothing
    COMMAND_CHOOSE, // new preferences at once; a new class at the next spawn
    COMMAND_SET,    // the host replaces parts of an actor
    COMMAND_MATCH,
    // Orders, by which a game's own rules act. A step takes up to MAX_ORDERS beside the others.
    COMMAND_SCORE,     // for a team, or for the player and its team
    COMMAND_END_ROUND, // likewise; with neither, a draw
    COMMAND_HURT,
    COMMAND_PUBLISH,
    COMMAND_SPAWN_ENEMY,
    COMMAND_REMOVE,
    COMMAND_GOAL, // for a team, a player or an actor; with none of them, for every filler
    COMMAND_SPAWN_OBJECT,
    COMMAND_APPLY,
    COMMAND_END_EFFECT, // the one that `apply` names
} command_type;

static inline bool command_is_order(command_type type) {
    return type >= COMMAND_SCORE;
}

enum { COMMAND_ANY = -1 }; // for a team or class: let the rules decide

typedef struct join_command {
    char name[LOCKON_NAME_BYTES];
    int32_t team, class_index; // any class: it is for the host to keep players to `playable` ones
    uint8_t loadout[MAX_LOADOUT]; // weapons, in place of the class's
    uint32_t loadout_count;
    lockon_preferences preferences;
    bool posed; // the host moves its actors, with COMMAND_SET
} join_command;

typedef struct leave_command {
    bool hold_seat;
} leave_command;

typedef struct input_command {
    lockon_input input;
    lockon_claim claim; // read when the attack button is pressed
    bool claim_current; // claims the lock as it stands in this tick; never set for a remote player
    int32_t window_ticks; // how old a claim the session grants; the rules cap it at maxRewind
} input_command;

typedef struct choose_command {
    lockon_preferences preferences;
    int32_t class_index;
} choose_command;

enum {
    SET_POSITION = 1 << 0,
    SET_TELEPORT = 1 << 1, // with SET_POSITION: a jump, which nothing sweeps or rewinds across
    SET_VELOCITY = 1 << 2,
    SET_AIM = 1 << 3,
    SET_FLAGS = 1 << 4,
    SET_THREAT = 1 << 5,
    SET_HEALTH = 1 << 6,
    SET_FULL_HEALTH = 1 << 7,
    SET_BODY = 1 << 8,
    SET_TIER = 1 << 9,
    SET_TEAM = 1 << 10,
    SET_CLASS = 1 << 11, // with its body, flags and loadout, and the same share of health
    SET_LOADOUT = 1 << 12,
    SET_AMMO = 1 << 13,
    SET_SOLID = 1 << 11,
};

typedef struct set_command {
    uint32_t fields; // SET_ bits
    lockon_vec3 position, velocity, aim;
    uint32_t flags, team;
    float threat, health, full_health;
    float radius, height, eye;
    lockon_tier tier;
    bool solid;
    lockon_id actor_id; // in place of the player: only this life, and only while it lives
    uint32_t class_index;
    uint32_t loadout_count; // with none, the class's
    uint8_t loadout[MAX_LOADOUT];
    int32_t ammo; // rounds for each weapon that counts them, as far as it can hold them
} set_command;

typedef enum match_command {
    MATCH_START,
    MATCH_PAUSE,
    MATCH_RESUME,
    MATCH_RESTART_ROUND,
    MATCH_END,
    MATCH_FORFEIT, // no rival will come: the only side with a seat wins, if it is connected
    MATCH_FAULT,   // the game's own rules have failed: it ends with no winner
} match_command;

typedef struct score_command {
    uint32_t team;
    int32_t points;
} score_command;

typedef struct end_round_command {
    uint32_t team;
} end_round_command;

typedef struct hurt_command {
    lockon_id actor_id, source_id;
    float amount; // negative heals
} hurt_command;

typedef struct apply_command {
    lockon_id actor_id, source_id;
    uint32_t effect; // from 1
} apply_command;

typedef struct spawn_command {
    lockon_id id;       // from world_prepare_spawn
    uint32_t index;     // in the settings, from 0
    lockon_id owner_id; // an actor, or 0
    bool placed;        // otherwise an enemy starts at a spawn point, and an object at its owner
    lockon_vec3 position;
} spawn_command;

typedef struct goal_command {
    uint32_t team;
    lockon_id actor_id;
    lockon_id target_id; // what to follow, in place of the position
    lockon_vec3 position;
    float radius_m; // how near is near enough; 0 takes the goal away
} goal_command;

typedef struct command {
    command_type type;
    lockon_id player_id; // chosen by the host when it joins
    union {
        join_command join;
        leave_command leave;
        input_command input;
        choose_command choose;
        set_command set;
        match_command match;
        score_command score;
        end_round_command end_round;
        hurt_command hurt;
        apply_command apply;
        lockon_named_value publish;
        spawn_command spawn;
        lockon_id remove_id;
        goal_command goal;
    };
} command;

#endif
