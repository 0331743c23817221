#include <string.h>

#include "content/server.h"
#include "tables.h"

static const name_list log_level_names = NAME_LIST(LOG_LEVELS);
static const name_list log_format_names = NAME_LIST(LOG_FORMATS);

#define KEY_SWITCH(key, member, ...) \
    KEY_ENUM(key, member, "auto", KEY_NAMES("auto", "true", "false"), __VA_ARGS__)

#define KEY_OWNER named_overlay
static const key_table named_overlay_keys = {
    KEY_ROWS(KEY_OVERLAY("", overlay, "Any keys of an arena, laid over the others."))};
#undef KEY_OWNER

#define KEY_OWNER arena_entry
static const key_table arena_entry_keys = {KEY_ROWS(
    KEY_TEXT("name", name, KEY_UNSET,
             "What players can join it by. With a `count`, `-1`, `-2` and so on are added.",
             KEY_RESTART_AS("arenas")),
    KEY_INTEGER("count", count, "1", 1, MAX_ARENAS, "How many arenas are like this.",
                KEY_RESTART_AS("arenas")),
    KEY_INTEGER("size", size, "auto", 1, MAX_PLAYERS, "Seats; `auto` is `arenaSize`.",
                KEY_WORD("auto", SERVER_AUTO), KEY_RESTART_AS("arenas")),
    KEY_SWITCH("bookedOnly", booked_only, "Takes no walk-ins; `auto` is as at the top.",
               KEY_RESTART_AS("arenas")),
    KEY_REFERENCE_LIST("rotation", rotation.maps, rotation.count, "maps",
                       "In place of the rotation at the top."),
    KEY_OVERLAY("", overlay, "Any keys of an arena, laid over those at the top."))};
#undef KEY_OWNER

#define KEY_OWNER spectator_settings
static const key_table spectator_keys = {KEY_ROWS(
    KEY_DURATION("delay", delay_s, "auto", 0, 3600,
                 "How old a spectator's view is. `auto` is 0 s with every listener on loopback "
                 "and no secret, and otherwise 30 s.",
                 KEY_WORD("auto", SERVER_AUTO), KEY_RESTART),
    KEY_BOOL("private", private_feed, "false", "Spectators need a ticket too."),
    KEY_INTEGER("stateRate", state_rate, "20", 1, MAX_TICK_RATE, "States a second.", KEY_RESTART),
    KEY_INTEGER("bufferMiB", buffer_mib, "16", 1, 4096, "The most that an arena's delay holds.",
                KEY_RESTART),
    KEY_INTEGER("max", max_game, "64", 0, MAX_CONNECTIONS, "Spectators on the game port.",
                KEY_RESTART),
    KEY_INTEGER("maxWeb", max_web, "1000", 1, 100000, "Spectators on the HTTP port.", KEY_RESTART),
    KEY_SWITCH("inspect", inspect,
               "Streams candidates and scores for the training view; `auto` in training mode.",
               KEY_RESTART_AS("arenas")))};
#undef KEY_OWNER

#define KEY_OWNER record_settings
static const key_table record_keys = {KEY_ROWS(
    KEY_PATH("directory", directory, KEY_UNSET, "Where replays go; without it none is recorded.",
             KEY_RESTART),
    KEY_INTEGER("keepMiB", keep_mib, "10240", 1, 1e9, "Past this, the oldest replays are deleted.",
                KEY_WORD("unlimited", 0), KEY_RESTART))};
#undef KEY_OWNER

static bool check_results(void *owner, key_fault *fault) {
    const result_settings *results = owner;
    const char *url = results->url;
    if (results->ca_file[0] && strncmp(url, "http://", 7) == 0) {
        return key_fail(fault, "caFile", "has no effect unless the url starts with https://");
    }
    if (!*url || strncmp(url, "http://", 7) == 0 || strncmp(url, "https://", 8) == 0) return true;
    return key_fail(fault, "url", "must start with http:// or https://");
}

#define KEY_OWNER result_settings
static const key_table result_keys = {
    KEY_ROWS(
        KEY_TEXT("url", url, KEY_UNSET, "Where each result is posted until it is taken.",
                 KEY_RESTART),
        KEY_PATH("secretFile", secret_file, KEY_UNSET,
                 "Signs the posts, in place of the ticket secret."),
        KEY_PATH("caFile", ca_file, KEY_UNSET,
                 "The authorities that vouch for an https URL, as PEM, in place of the system's."),
        KEY_INTEGER("keep", keep, "10000", 1, 1e6,
                    "How many results stay on disk. Past it no new match starts, but without a URL "
                    "those of walk-in matches are deleted to make room.",
                    KEY_RESTART)),
    .check = check_results};
#undef KEY_OWNER

#define KEY_OWNER limit_settings
static const key_table limit_keys = {KEY_ROWS(
    KEY_INTEGER("perAddress", per_address, "32", 1, MAX_CONNECTIONS,
                "Connections from one address."),
    KEY_INTEGER("halfOpen", half_open, "256", 1, MAX_CONNECTIONS, "Unfinished connects in all."),
    KEY_INTEGER("halfOpenPerAddress", half_open_per_address, "8", 1, MAX_CONNECTIONS,
                "Unfinished connects from one address."),
    KEY_TEXT_LIST("allow", allowed, allowed_count,
                  "Addresses or networks (192.0.2.0/24) that are exempt from the limits by "
                  "address, such as load generators."),
    KEY_BOOL("limitLoopback", limit_loopback, "false", "Loopback is not exempt."),
    KEY_INTEGER("datagramsPerSecond", datagrams_per_s, "1000", 50, 1e5, "From one connection."),
    KEY_INTEGER("bytesPerSecond", bytes_per_s, "131072", 4096, 1e8, "From one connection."),
    KEY_INTEGER("queuedBytes", queued_bytes, "1048576", 65536, 1e9,
                "A connection that has this much still to receive is dropped."),
    KEY_DURATION("joinTimeout", join_timeout_s, "120 s", 1, 3600,
                 "Time to fetch the map and take the seat.", KEY_WORD("never", 0)),
    KEY_DURATION("idleTimeout", idle_timeout_s, "never", 1, 86400,
                 "A player who touches nothing for this long in a round is removed.",
                 KEY_WORD("never", 0)))};
#undef KEY_OWNER

static bool check_server(void *owner, key_fault *fault) {
    const server_settings *s = owner;
    uint32_t total = 0;
    for (uint32_t i = 0; i < s->entry_count; i++) total += s->entries[i].count;
    if (total <= MAX_ARENAS) return true;
    return key_fail(fault, "arenas", "%u arenas are past the limit of %d", total, MAX_ARENAS);
}

#define KEY_OWNER server_settings
// NOLINTBEGIN(bugprone-macro-parentheses): `member` goes into offsetof
#define KEY_LISTENER(member, default_port, protocol) \
    KEY_TEXT("bind", member.bind, "127.0.0.1", "The address to listen on; 0.0.0.0 for all.", \
             KEY_RESTART_AS(#member)), \
        KEY_INTEGER("port", member.port, default_port, 0, 65535, protocol "; 0 picks a free one.", \
                    KEY_RESTART_AS(#member))
// NOLINTEND(bugprone-macro-parentheses)

const key_table server_keys = {
    KEY_ROWS(
        KEY_TEXT("name", name, "lockon", "This server's name: the audience of its tickets."),
        KEY_TEXT("fleet", fleet, KEY_UNSET, "Tickets for this fleet are admitted too."),
        KEY_GROUP("game", "The listener for players and spectators.",
                  KEY_LISTENER(game, "7777", "UDP")),
        KEY_GROUP("http", "The listener for the overlay and the feed.",
                  KEY_LISTENER(http, "7780", "TCP")),
        KEY_GROUP("metrics", "The listener for /metrics and /healthz.",
                  KEY_LISTENER(metrics, "7781", "TCP")),
        KEY_ENUM("auth", auth, "auto", KEY_NAMES("auto", "open"),
                 "`open` lets a server with no secret listen beyond loopback."),
        KEY_PATH("secretFile", secret_file, KEY_UNSET,
                 "The ticket secrets. With them, every player needs a ticket."),
        KEY_PATH("control", control, KEY_UNSET, "The control socket; without it there is none.",
                 KEY_RESTART),
        KEY_PATH("stateDirectory", state_directory, KEY_UNSET,
                 "Where bans and results are kept. Otherwise `$STATE_DIRECTORY`, or the control "
                 "socket's path with `.state` added.",
                 KEY_RESTART),
        KEY_INTEGER("arenaCount", arena_count, "auto", 1, MAX_ARENAS,
                    "Cuts `arenas` to this many, or fills it up with plain ones. `auto` is as "
                    "listed, and at least 1.",
                    KEY_WORD("auto", SERVER_AUTO), KEY_RESTART_AS("arenas")),
        KEY_INTEGER("arenaSize", arena_size, "16", 1, MAX_PLAYERS, "Seats in an arena.",
                    KEY_RESTART_AS("arenas")),
        KEY_INTEGER("maxProjectiles", max_projectiles, "auto", 1, MAX_PROJECTILES,
                    "In flight in an arena. `auto` is 32 a seat, and at least 512.",
                    KEY_WORD("auto", 0), KEY_RESTART),
        KEY_BOOL("bookedOnly", booked_only, "false", "Arenas take no walk-ins.",
                 KEY_RESTART_AS("arenas")),
        KEY_NAMED("maps", maps, map_count, &named_overlay_keys,
                  "What a rotation or a booking can choose: a `map`, and any tuning for it."),
        KEY_NAMED("modes", modes, mode_count, &named_overlay_keys,
                  "What a booking can choose beside the values of `match.mode`."),
        KEY_REFERENCE_LIST("rotation", rotation.maps, rotation.count, "maps",
                           "The maps that an arena plays in turn."),
        KEY_ALLOCATED_LIST("arenas", entries, entry_count, MAX_ARENAS, &arena_entry_keys,
                           "Arenas that differ from each other, numbered from 1."),
        KEY_STRUCT("spectators", spectators, &spectator_keys, "The feed, on either port."),
        KEY_STRUCT("record", record, &record_keys, "Replays."),
        KEY_STRUCT("results", results, &result_keys, "Match results."),
        KEY_STRUCT("limits", limits, &limit_keys, "What a stranger can make the server hold."),
        KEY_STRUCT("network", network, &network_keys, "Snapshots, culling and sessions."),
        KEY_GROUP("log", "The log, on standard error.",
                  KEY_ENUM("level", log_least, "info", &log_level_names, "The least that shows."),
                  KEY_ENUM("format", log_form, "text", &log_format_names, "Of each line.")),
        KEY_GROUP("agones", "Running in an Agones fleet.",
                  KEY_SWITCH("enabled", agones, "`auto` when `AGONES_SDK_HTTP_PORT` is set.",
                             KEY_RESTART),
                  KEY_DURATION("idleTimeout", agones_idle_s, "60 s", 0, 86400,
                               "An allocated server shuts down after being empty for this long."))),
    .check = check_server};
#undef KEY_OWNER
