#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "access/ban_file.h"
#include "base/text.h"
#include "content/manual.h"
#include "process.h"
#include "support/log.h"

#define PROGRAM "lockond"

// A flag that stands for a settings key. The key's own row checks its value.
typedef struct key_flag {
    const char *flag, *value, *key;
    bool is_text;
    const char *help;
} key_flag;

static const key_flag key_flags[] = {
    {"--bind", "ADDR", "game.bind", true, "address of the game listener [127.0.0.1]"},
    {"--port", "N", "game.port", false, "its UDP port; 0 picks a free one [7777]"},
    {"--http-bind", "ADDR", "http.bind", true, "address of the overlay and feed [127.0.0.1]"},
    {"--http-port", "N", "http.port", false, "their port [7780]"},
    {"--metrics-bind", "ADDR", "metrics.bind", true,
     "address of /metrics and /healthz [127.0.0.1]"},
    {"--metrics-port", "N", "metrics.port", false, "their port [7781]"},
    {"--control", "SOCKET", "control", true, "take commands from `lockon ctl` here"},
    {"--arenas", "N", "arenaCount", false, "how many arenas [1]"},
    {"--arena-size", "N", "arenaSize", false, "seats in each [16]"},
    {"--secret-file", "FILE", "secretFile", true, "admit only players with tickets signed by it"},
    {"--auth", "open", "auth", true, "listen beyond loopback without a secret"},
    {"--name", "TEXT", "name", true, "the audience of this server's tickets [lockon]"},
    {"--spectator-delay", "D", "spectators.delay", false,
     "hold the feed back [0s on loopback with no secret, else 30s]"},
    {"--record", "DIR", "record.directory", true, "write a replay of each match"},
    {"--state-dir", "DIR", "stateDirectory", true, "keep bans and results here [SOCKET.state]"},
    {"--log-format", "text|json", "log.format", true, "the form of log lines [text]"},
};

enum { KEY_FLAG_COUNT = sizeof key_flags / sizeof *key_flags, MAX_KEY_BYTES = 256 };

typedef struct options {
    config_source source;
    char set_keys[FLAG_LIST_MAX][MAX_KEY_BYTES];
    bool check, print_settings, print_schema;
} options;

static bool add_assignments(options *o, const flag_list *assignments) {
    for (size_t i = 0; i < assignments->count; i++) {
        const char *text = assignments->items[i], *equals = strchr(text, '=');
        if (!equals || equals == text || equals - text >= MAX_KEY_BYTES) {
            program_fail(PROGRAM, EXIT_USAGE, "--set needs KEY=VALUE, not \"%s\"", text);
            return false;
        }
        memcpy(o->set_keys[i], text, (size_t)(equals - text));
        o->source.overrides[o->source.override_count++] =
            (config_override){"--set", o->set_keys[i], equals + 1, false};
    }
    return true;
}

// An unset shell variable must not switch tickets off.
static bool is_filled(const char *flag_name, const char *value) {
    if (!value || *value) return true;
    program_fail(PROGRAM, EXIT_USAGE, "%s needs a value, and this one is empty", flag_name);
    return false;
}

static bool read_options(options *o, int argc, char **argv) {
    flag_list assignments = {0};
    const char *values[KEY_FLAG_COUNT] = {0};
    const flag own[] = {
        {"set", "KEY=VALUE", "set any key, such as match.scoreLimit=20", .list = &assignments},
        {"check", NULL, "check the settings and the flags, and exit", .on = &o->check},
        {"print-settings", NULL, "print everything in force as YAML", .on = &o->print_settings},
        {"print-schema", NULL, "print the settings' JSON Schema", .on = &o->print_schema},
        {0},
    };
    flag flags[1 + KEY_FLAG_COUNT + sizeof own / sizeof *own] = {
        {"config", "FILE", "settings, laid over the built-in arena", .text = &o->source.path}};
    for (size_t i = 0; i < KEY_FLAG_COUNT; i++) {
        const key_flag *k = &key_flags[i];
        flags[1 + i] = (flag){k->flag + strlen("--"), k->value, k->help, .text = &values[i]};
    }
    memcpy(flags + 1 + KEY_FLAG_COUNT, own, sizeof own);
    flags_parse(&(usage){.name = PROGRAM,
                         .summary = "Serve arenas of lock-on combat.",
                         .details =
                             "Flags win over the file. SIGHUP reloads it; SIGINT and SIGTERM "
                             "stop the server.",
                         .flags = flags},
                argc, argv);
    for (size_t i = 0; i < KEY_FLAG_COUNT; i++) {
        const key_flag *k = &key_flags[i];
        if (!values[i]) continue;
        if (!is_filled(k->flag, values[i])) return false;
        // As in every other flag, no time at all needs no unit.
        if (strcmp(k->value, "D") == 0 && strcmp(values[i], "0") == 0) values[i] = "0s";
        o->source.overrides[o->source.override_count++] =
            (config_override){k->flag, k->key, values[i], k->is_text};
    }
    return is_filled("--config", o->source.path) && add_assignments(o, &assignments);
}

static int print_and_free(char *text) {
    if (!text) return program_fail(PROGRAM, EXIT_FAILED, "out of memory");
    fputs(text, stdout);
    free(text);
    return program_finish_output(PROGRAM);
}

static int describe(const options *o, const config *c) {
    lockon_error error;
    if (o->print_settings) {
        char *text = content_print_document(c->document, &error);
        return text ? print_and_free(text) : program_fail(PROGRAM, EXIT_USAGE, "%s", error.message);
    }
    char path[TEXT_PRINTABLE_BYTES(256)];
    text_printable(path, sizeof path, o->source.path ? o->source.path : "the built-in arena");
    printf("%s: ok, %u arena%s at %u Hz\n", path, c->arena_count, c->arena_count == 1 ? "" : "s",
           c->tick_rate);
    return program_finish_output(PROGRAM);
}

// The service reads them again once the state directory is its own.
static bool bans_are_readable(const config *c, lockon_error *error) {
    ban_list bans = {0};
    bool read = !c->ban_path[0] || ban_file_read(&bans, c->ban_path, error);
    bans_free(&bans);
    return read;
}

// Left to itself, glibc raises this threshold whenever a larger block is freed. Worlds, settings
// and spectators' logs then come from each thread's heap, which keeps the pages that they touched.
static void return_large_blocks_when_freed(void) {
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 64 << 10);
#endif
}

// A world reserves room for its largest tick, and touches little of it. Where the kernel hands out
// huge pages unasked, each first touch would make 2 MiB resident.
static void keep_untouched_memory_free(void) {
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
}

int main(int argc, char **argv) {
    static options o;
    return_large_blocks_when_freed();
    keep_untouched_memory_free();
    if (!read_options(&o, argc, argv)) return EXIT_USAGE;
    if (o.print_schema) return print_and_free(manual_schema(NULL));
    if (!o.check && !o.print_settings) process_prepare();
    lockon_error error;
    o.source.checking = o.check || o.print_settings;
    if (o.source.checking) log_configure(LOG_WARNING, LOG_TEXT);
    config *c = config_load(&o.source, NULL, &error);
    if (!c || !bans_are_readable(c, &error)) {
        config_destroy(c);
        return program_fail(PROGRAM, EXIT_USAGE, "%s", error.message);
    }
    if (o.check || o.print_settings) {
        if (log_start(STDERR_FILENO, &error))
            log_stop(); // for the warnings that a start would give
        int code = describe(&o, c);
        config_destroy(c);
        return code;
    }
    process_end end = process_run(&o.source, c, &error);
    if (end != PROCESS_NOT_STARTED) return end == PROCESS_STOPPED ? EXIT_OK : EXIT_FAILED;
    return program_fail(PROGRAM, EXIT_FAILED, "%s", error.message);
}
