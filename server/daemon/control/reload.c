#include "control/reload.h"

#include <stdlib.h>

#include "access/ban_file.h"
#include "os/clock.h"
#include "support/log.h"

enum { SLICE_US = 1000 };

// A booked match is not on its arena's rotation, so its setup is made anew.
typedef struct booked_setup {
    setup *before, *next; // NULL for an arena that is not booked
} booked_setup;

typedef struct reload_chore {
    chore chore;
    reloads *owner;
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

static bool note_bookings(chore *base) {
    reload_chore *c = (reload_chore *)base;
    reloads *r = c->owner;
    if (!c->call) r->signal_waits = false;
    c->running = (config_constraints){r->policy->config->tick_rate, r->arena_count,
                                      .in_force = r->policy->config};
    c->ticketed = r->policy->config->ticket_secrets.count > 0;
    for (uint32_t i = 0; i < r->arena_count; i++) {
        arena_status arena = host_arena_status(r->host, i + 1);
        c->running.sizes[i] = arena.size;
        if (arena.booked) c->booked[i].before = setup_retain((setup *)arena.setup);
    }
    return ban_update_begin(&c->bans, r->policy) || error_fail(&c->error, "out of memory");
}

static bool complete_reading(reload_chore *c) {
    if (c->ticketed != (c->next->ticket_secrets.count > 0)) {
        return error_fail(&c->error, "secretFile: switching tickets on or off needs a restart");
    }
    const char *ban_path = c->owner->policy->ban_path;
    return (!ban_path || ban_file_read(&c->bans.next, ban_path, &c->error)) &&
           ban_update_compare(&c->bans, &c->error);
}

static bool can_be_read_again(const char *path, lockon_error *error) {
    return !path || !config_is_stream(path) ||
           error_fail(error, "%s is not a file that can be read again", path);
}

static void read_settings(chore *base) {
    reload_chore *c = (reload_chore *)base;
    const config_source *source = c->owner->source;
    const server_settings *server = &c->owner->policy->config->server;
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

static json_t *list_needing_restart(const reloads *r) {
    json_t *keys = json_array(), *stated = r->policy->config->restart_values, *value;
    const char *key;
    json_object_foreach(stated, key, value) {
        if (json_equal(value, json_object_get(r->restart_values, key))) continue;
        log_write(LOG_WARNING, "reloadNeedsRestart", "the change to %s needs a restart", key);
        json_array_append_new(keys, json_string(key));
    }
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
    reloads *r = c->owner;
    json_t *fields =
        json_pack("{so so}", "needsRestart", list_needing_restart(r), "nextMatch", c->deferred);
    r->succeeded++;
    r->last_failed = false;
    log_write(LOG_INFO, "reload", "reloaded");
    if (c->call) {
        control_answer_after_tick(c->call, fields);
    } else {
        json_decref(fields);
    }
    free(c);
}

static void report_failure(chore *base) {
    reload_chore *c = (reload_chore *)base;
    c->owner->failed++;
    c->owner->last_failed = true;
    log_write(LOG_ERROR, "reloadFailed", "the reload failed, and the old settings stay: %s",
              c->error.message);
    if (c->call) control_refuse(c->call, ADMIN_BAD_SETTINGS, c->error.message);
    free(c);
}

static void update_arena(reload_chore *c, uint32_t i) {
    lockon_error what;
    const rotation *next = &c->next->arenas[i].rotation;
    if (host_set_rotation(c->owner->host, i + 1, next, c->booked[i].next, &what)) return;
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
        chores_continue(c->owner->chores, NULL, update_some);
    } else {
        chores_continue(c->owner->chores, free_leftovers, report_success);
    }
}

static void finish(chore *base) {
    reload_chore *c = (reload_chore *)base;
    reloads *r = c->owner;
    if (!c->next) {
        chores_continue(r->chores, free_leftovers, report_failure);
        return;
    }
    c->replaced = r->policy->config;
    r->policy->config = c->next;
    if (c->bans.edition == r->policy->bans_edition) {
        ban_update_apply(&c->bans, r->policy);
    } else {
        policy_apply(r->policy); // a ban has read the file meanwhile, perhaps later than this did
    }
    c->deferred = json_array();
    chores_continue(r->chores, NULL, update_some);
}

void reload_begin(reloads *r, control_call *call) {
    if (!call && r->signal_waits) return; // that one will read the same files
    reload_chore *c = calloc(1, sizeof *c + r->arena_count * sizeof(booked_setup));
    if (!c) {
        if (call) control_refuse(call, ADMIN_FAILED, "out of memory");
        return;
    }
    c->chore = (chore){.prepare = note_bookings, .work = read_settings, .finish = finish};
    c->owner = r;
    c->call = call;
    r->signal_waits |= !call;
    chores_add(r->chores, &c->chore);
}
