// Reloading: all is read and checked off the tick thread, then swapped in between ticks, a few
// arenas at a time. What it replaces is freed off the tick thread again.
#include <stdlib.h>
#include <sys/stat.h>

#include "access/ban_file.h"
#include "control/banning.h"
#include "os/clock.h"

enum { SLICE_US = 1000 };

// A booked match is not on its arena's rotation, so its setup is made anew.
typedef struct booked_setup {
    setup *before, *next; // NULL for an arena that is not booked
} booked_setup;

typedef struct reload_chore {
    chore chore;
    service *service;
    control_call *call;
    config_constraints running;
    bool ticketed;
    config *next; // NULL if it was refused
    config *replaced;
    ban_update bans;
    uint32_t updated; // arenas
    json_t *deferred;
    lockon_error error;
    booked_setup booked[];
} reload_chore;

static json_t *arenas_json(const config *c) {
    json_t *arenas = json_array();
    for (const arena_plan *a = c->arenas; a < c->arenas + c->arena_count; a++) {
        json_array_append_new(
            arenas, json_pack("[sibb]", a->name, (int)a->size, a->booked_only, a->inspect));
    }
    return arenas;
}

// Only ever compared, so paths need not be UTF-8.
json_t *reload_fixed_settings(const config *c) {
    const server_settings *s = &c->server;
    const struct {
        const char *key;
        json_t *value;
    } rows[] = {
        {"tickRate", json_integer(c->stated_tick_rate)},
        {"game", json_pack("[si]", s->game.bind, s->game.port)},
        {"http", json_pack("[si]", s->http.bind, s->http.port)},
        {"metrics", json_pack("[si]", s->metrics.bind, s->metrics.port)},
        {"control", json_string_nocheck(s->control)},
        {"stateDirectory", json_string_nocheck(c->state_directory)},
        {"arenas", arenas_json(c)},
        {"maxProjectiles", json_integer(s->max_projectiles)},
        // To choose 0 s also shares the feed.
        {"spectators.delay",
         json_pack("[fb]", c->delay_s, c->delay_s == 0 && s->spectators.delay_s == SERVER_AUTO)},
        {"spectators.stateRate", json_integer(s->spectators.state_rate)},
        {"spectators.bufferMiB", json_integer(s->spectators.buffer_mib)},
        {"spectators.max", json_integer(s->spectators.max_game)},
        {"spectators.maxWeb", json_integer(s->spectators.max_web)},
        {"record.directory", json_string_nocheck(s->record.directory)},
        {"record.keepMiB", json_integer(s->record.keep_mib)},
        {"results.url", json_string_nocheck(s->results.url)},
        {"results.keep", json_integer(s->results.keep)},
        {"network.snapshotRate", json_integer(s->network.snapshot_rate)},
        {"agones.enabled", json_integer(s->agones)},
    };
    json_t *fixed = json_object();
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        json_object_set_new(fixed, rows[i].key, rows[i].value);
    }
    return fixed;
}

static bool note_bookings(chore *base) {
    reload_chore *c = (reload_chore *)base;
    service *s = c->service;
    if (!c->call) s->reload_waits = false;
    c->running = (config_constraints){s->config->tick_rate, s->arena_count, .in_force = s->config};
    c->ticketed = s->config->ticket_secrets.count > 0;
    for (uint32_t i = 0; i < s->arena_count; i++) {
        arena_status arena = host_arena_status(s->host, i + 1);
        c->running.sizes[i] = arena.size;
        if (arena.booked) c->booked[i].before = setup_retain((setup *)arena.setup);
    }
    return ban_update_begin(&c->bans, s) || error_fail(&c->error, "out of memory");
}

static bool complete_reading(reload_chore *c) {
    if (c->ticketed != (c->next->ticket_secrets.count > 0)) {
        return error_fail(&c->error, "secretFile: switching tickets on or off needs a restart");
    }
    const char *ban_path = c->service->ban_path;
    return (!ban_path || ban_file_read(&c->bans.next, ban_path, &c->error)) &&
           ban_update_compare(&c->bans, &c->error);
}

// A pipe has been emptied, and opening a named one could block every chore, and the stop, for good.
static bool can_be_read_again(const char *path, lockon_error *error) {
    struct stat status;
    return !path || stat(path, &status) != 0 || S_ISREG(status.st_mode) ||
           error_fail(error, "%s is not a file that can be read again", path);
}

static void read_settings(chore *base) {
    reload_chore *c = (reload_chore *)base;
    const config_source *source = c->service->source;
    const server_settings *server = &c->service->config->server;
    if (!can_be_read_again(source->path, &c->error) ||
        !can_be_read_again(server->secret_file, &c->error) ||
        !can_be_read_again(server->results.secret_file, &c->error)) {
        return;
    }
    c->next = config_load(source, &c->running, &c->error);
    if (c->next && !complete_reading(c)) {
        config_destroy(c->next);
        c->next = NULL;
    }
    for (uint32_t i = 0; c->next && i < c->running.arena_count; i++) {
        booked_setup *b = &c->booked[i];
        lockon_error unused; // the match keeps its settings, and the answer says so
        if (!b->before) continue;
        b->next =
            setup_keep_if_same(b->before, config_make_setup(c->next, i + 1, b->before->mode_name,
                                                            b->before->map_name, &unused));
    }
}

static json_t *list_needing_restart(const service *s) {
    json_t *keys = json_array(), *stated = reload_fixed_settings(s->config), *value;
    const char *key;
    json_object_foreach(stated, key, value) {
        if (json_equal(value, json_object_get(s->fixed_settings, key))) continue;
        log_write(LOG_WARNING, "reloadNeedsRestart", "the change to %s needs a restart", key);
        json_array_append_new(keys, json_string(key));
    }
    json_decref(stated);
    return keys;
}

static void free_leftovers(chore *base) {
    reload_chore *c = (reload_chore *)base;
    for (uint32_t i = 0; i < c->running.arena_count; i++) {
        setup_release(c->booked[i].before);
        setup_release(c->booked[i].next);
    }
    config_destroy(c->replaced);
    ban_update_free(&c->bans);
}

static void report_success(chore *base) {
    reload_chore *c = (reload_chore *)base;
    service *s = c->service;
    json_t *fields =
        json_pack("{so so}", "needsRestart", list_needing_restart(s), "nextMatch", c->deferred);
    s->figures.reloads++;
    s->figures.last_reload_failed = false;
    log_write(LOG_INFO, "reload", "reloaded");
    if (c->call) {
        verbs_answer_after_tick(s, c->call, fields);
    } else {
        json_decref(fields);
    }
    free(c);
}

static void report_failure(chore *base) {
    reload_chore *c = (reload_chore *)base;
    c->service->figures.failed_reloads++;
    c->service->figures.last_reload_failed = true;
    log_write(LOG_ERROR, "reloadFailed", "the reload failed, and the old settings stay: %s",
              c->error.message);
    if (c->call) control_refuse(c->call, ADMIN_BAD_SETTINGS, c->error.message);
    free(c);
}

static void update_arena(reload_chore *c, uint32_t i) {
    lockon_error what;
    const rotation *next = &c->next->arenas[i].rotation;
    if (host_set_rotation(c->service->host, i + 1, next, c->booked[i].next, &what)) return;
    log_write(LOG_INFO, "reload", "arena %u: waits for the next match: %s", i + 1, what.message);
    json_array_append_new(c->deferred,
                          json_pack("{si ss}", "arena", (int)i + 1, "what", what.message));
}

// No booking comes between two slices, since it waits in the same line.
static void update_some(chore *base) {
    reload_chore *c = (reload_chore *)base;
    int64_t until_us = clock_monotonic_us() + SLICE_US;
    do {
        update_arena(c, c->updated++);
    } while (c->updated < c->running.arena_count && clock_monotonic_us() < until_us);
    if (c->updated < c->running.arena_count) {
        chores_continue(&c->service->chores, NULL, update_some);
    } else {
        chores_continue(&c->service->chores, free_leftovers, report_success);
    }
}

static void finish(chore *base) {
    reload_chore *c = (reload_chore *)base;
    service *s = c->service;
    if (!c->next) {
        chores_continue(&s->chores, free_leftovers, report_failure);
        return;
    }
    c->replaced = s->config;
    s->config = c->next;
    if (c->bans.edition == s->bans_edition) {
        ban_update_apply(&c->bans, s);
    } else {
        service_apply_policy(s); // a ban has read the file meanwhile, perhaps later than this did
    }
    c->deferred = json_array();
    chores_continue(&s->chores, NULL, update_some);
}

void reload_begin(service *s, control_call *call) {
    if (!call && s->reload_waits) return; // that one will read the same files
    reload_chore *c = calloc(1, sizeof *c + s->arena_count * sizeof(booked_setup));
    if (!c) {
        if (call) control_refuse(call, ADMIN_FAILED, "out of memory");
        return;
    }
    c->chore = (chore){.prepare = note_bookings, .work = read_settings, .finish = finish};
    c->service = s;
    c->call = call;
    s->reload_waits |= !call;
    chores_add(&s->chores, &c->chore);
}
