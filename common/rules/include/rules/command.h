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
} command_type;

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
} set_command;

typedef enum match_command {
    MATCH_START,
    MATCH_PAUSE,
    MATCH_RESUME,
    MATCH_RESTART_ROUND,
    MATCH_END,
    MATCH_FORFEIT, // no rival will come: the only side with a seat wins, if it is connected
} match_command;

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
    };
} command;

#endif
