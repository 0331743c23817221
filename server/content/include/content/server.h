// The settings of the daemon itself. Their keys stand at the top of a file, beside an arena's.
#ifndef CONTENT_SERVER_H
#define CONTENT_SERVER_H

#include "base/limits.h"
#include "rules/network.h"

enum {
    SERVER_PATH_BYTES = 1024,
    SERVER_ADDRESS_BYTES = 64,
    MAX_NAMED_OVERLAYS = 64,
    MAX_ALLOWED_NETWORKS = 32,
    SERVER_AUTO = -1, // for a number that follows from other settings
};

// clang-format off
#define LOG_LEVELS(X) \
    X(LOG_INFO, "info") \
    X(LOG_WARNING, "warning") \
    X(LOG_ERROR, "error")

#define LOG_FORMATS(X) \
    X(LOG_TEXT, "text") \
    X(LOG_JSON, "json")
typedef enum log_level { LOG_LEVELS(LOCKON_ENUMERATOR) } log_level;
typedef enum log_format { LOG_FORMATS(LOCKON_ENUMERATOR) } log_format;
// clang-format on

typedef enum auth_rule { AUTH_AUTO, AUTH_OPEN } auth_rule;
typedef enum switch_rule { SWITCH_AUTO, SWITCH_ON, SWITCH_OFF } switch_rule;

typedef struct listener_settings {
    char bind[SERVER_ADDRESS_BYTES];
    uint16_t port;
} listener_settings;

// An entry of `maps` or of `modes`.
typedef struct named_overlay {
    char name[LOCKON_NAME_BYTES];
    const struct node *overlay;
} named_overlay;

typedef struct rotation_settings {
    uint32_t count;
    int32_t maps[MAX_ROTATION];
} rotation_settings;

// An entry of `arenas`. What is SERVER_AUTO or empty here comes from the top of the file.
typedef struct arena_entry {
    char name[LOCKON_NAME_BYTES];
    uint32_t count;
    int32_t size;
    switch_rule booked_only;
    rotation_settings rotation;
    const struct node *overlay;
} arena_entry;

typedef struct spectator_settings {
    double delay_s; // or SERVER_AUTO
    uint32_t state_rate, buffer_mib;
    uint32_t max_game, max_web;
    bool private_feed;
    switch_rule inspect;
} spectator_settings;

typedef struct record_settings {
    char directory[SERVER_PATH_BYTES];
    uint32_t keep_mib;
} record_settings;

typedef struct result_settings {
    char url[SERVER_PATH_BYTES], secret_file[SERVER_PATH_BYTES], ca_file[SERVER_PATH_BYTES];
    uint32_t keep;
} result_settings;

typedef struct limit_settings {
    uint32_t per_address, half_open, half_open_per_address;
    uint32_t datagrams_per_s, bytes_per_s, queued_bytes;
    bool limit_loopback;
    uint32_t allowed_count;
    char allowed[MAX_ALLOWED_NETWORKS][SERVER_ADDRESS_BYTES];
    double join_timeout_s, idle_timeout_s; // 0 for none
} limit_settings;

typedef struct server_settings {
    char name[LOCKON_NAME_BYTES], fleet[LOCKON_NAME_BYTES];
    listener_settings game, http, metrics;
    auth_rule auth;
    char secret_file[SERVER_PATH_BYTES];
    char control[SERVER_PATH_BYTES], state_directory[SERVER_PATH_BYTES];

    int32_t arena_count; // or SERVER_AUTO
    uint32_t arena_size;
    uint32_t max_projectiles; // 0 follows the size
    bool booked_only;
    rotation_settings rotation;
    uint32_t entry_count, map_count, mode_count;
    arena_entry *entries;
    named_overlay maps[MAX_NAMED_OVERLAYS], modes[MAX_NAMED_OVERLAYS];

    spectator_settings spectators;
    record_settings record;
    result_settings results;
    limit_settings limits;
    network_settings network;
    log_level log_least;
    log_format log_form;
    switch_rule agones;
    double agones_idle_s;
} server_settings;

#endif
