// The most that anything may be configured to. Memory follows the configured size, not these.
#ifndef COMMON_LIMITS_H
#define COMMON_LIMITS_H

enum {
    MIN_TICK_RATE = 20,
    MAX_TICK_RATE = 128,
    MAX_ARENAS = 256,
    MAX_ROTATION = 32,
    MAX_CONNECTIONS = 4000,
    MAX_PLAYERS = 256,
    MAX_ACTORS = 1024,
    MAX_PROJECTILES = 16384,
    MAX_COMMANDS_A_SEAT = 8, // in one step, on average
    MAX_ORDERS = 1024,       // of the game's own rules, in one step
    MAX_PUBLISHED = 64,      // values
    MAX_POINTS = 1000000,    // of one kill or order
    MAX_HURT = 1000000000,
    MAX_TEAMS = 64,
    MAX_WEAPONS = 64,
    MAX_EFFECTS = 32,
    MAX_OBJECT_DESIGNS = 32, // named in the settings
    MAX_OBJECTS = 4096,      // in a world at once
    MAX_PROFILES = 32,
    MAX_CLASSES = 32,
    MAX_LOADOUT = 16,
    MAX_MARKS = 16, // of one actor
    MAX_MAP_TRIANGLES = 500000,
    MAX_MAP_EXTENT_M = 2000,
    MAX_SETTINGS_BYTES = 4 << 20,
    MAX_SETTINGS_DEPTH = 32,
    MAX_CLIENT_MESSAGE_BYTES = 1200,
    MAX_SNAPSHOT_BYTES = 1400,
    MAX_GAME_MESSAGE_BYTES = 1024,
};

#endif
