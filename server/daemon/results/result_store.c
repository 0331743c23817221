#include "results/result_store.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/file.h"
#include "support/log.h"

#define PREFIX "result-"
#define RESULT_SUFFIX ".json"
#define ROOM_SUFFIX ".room"

enum { FILE_MODE = 0640, MAX_RESULT_BYTES = 4 << 20, SPARE_ROOM_BYTES = 4096 };

typedef struct path {
    char text[STORE_PATH_BYTES + NAME_MAX + 1];
} path;

static path path_in(const char *directory, const char *name) {
    path p;
    snprintf(p.text, sizeof p.text, "%s/%s", directory, name);
    return p;
}

static path path_for(const char *directory, const char *id, const char *suffix) {
    path p;
    snprintf(p.text, sizeof p.text, "%s/" PREFIX "%s%s", directory, id, suffix);
    return p;
}

static bool has_form(const char *name, const char *suffix) {
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, suffix) == 0 && strncmp(name, PREFIX, strlen(PREFIX)) == 0;
}

static int is_result(const struct dirent *entry) {
    return has_form(entry->d_name, RESULT_SUFFIX);
}

static int is_room(const struct dirent *entry) {
    return has_form(entry->d_name, ROOM_SUFFIX);
}

static store_listing list(const char *directory, int (*wanted)(const struct dirent *)) {
    store_listing l = {0};
    int count = scandir(directory, &l.entries, wanted, alphasort);
    l.count = count > 0 ? (size_t)count : 0;
    l.fault = count < 0 && errno != ENOENT ? errno : 0;
    return l;
}

result_store store_at(const char *state_directory) {
    result_store s;
    snprintf(s.spool, sizeof s.spool, "%s/results", state_directory);
    snprintf(s.open, sizeof s.open, "%s/open-matches", state_directory);
    return s;
}

// ---- A match's life

// Scores grow and players arrive between two writes, hence the margin.
bool store_open_match(const result_store *s, const char *id, const char *json,
                      lockon_error *error) {
    size_t size = strlen(json);
    path room = path_for(s->open, id, ROOM_SUFFIX), file = path_for(s->open, id, RESULT_SUFFIX);
    return directory_create(s->open, error) &&
           file_reserve(room.text, 2 * size + SPARE_ROOM_BYTES, FILE_MODE, error) &&
           file_replace(file.text, json, size, FILE_MODE, error);
}

static bool fail_to_write(const path *p, lockon_error *error) {
    return error_fail(error, "cannot write %s: %s", p->text, strerror(errno));
}

bool store_close_match(const result_store *s, const char *id, const char *json,
                       lockon_error *error) {
    path room = path_for(s->open, id, ROOM_SUFFIX), file = path_for(s->open, id, RESULT_SUFFIX);
    return directory_create(s->open, error) &&
           file_overwrite(room.text, json, strlen(json), FILE_MODE, error) &&
           (rename(room.text, file.text) == 0 || fail_to_write(&file, error));
}

bool store_publish(const result_store *s, const char *id, const char *json, lockon_error *error) {
    path from = path_for(s->open, id, RESULT_SUFFIX), to = path_for(s->spool, id, RESULT_SUFFIX);
    if (!directory_create(s->spool, error)) return false;
    if (rename(from.text, to.text) == 0) {
        directory_sync(s->spool);
    } else if (file_replace(to.text, json, strlen(json), FILE_MODE, error)) {
        unlink(from.text); // the spool may be a volume of its own
    } else {
        return false;
    }
    directory_sync(s->open);
    return true;
}

void store_forget(const result_store *s, const char *id) {
    bool existed = unlink(path_for(s->open, id, RESULT_SUFFIX).text) == 0;
    unlink(path_for(s->open, id, ROOM_SUFFIX).text);
    if (existed) directory_sync(s->open);
}

// As much as a small match's two files take.
bool store_has_room(const result_store *s) {
    path room = path_for(s->open, "trial", ROOM_SUFFIX);
    bool reserved = directory_create(s->open, NULL) &&
                    file_reserve(room.text, (size_t)4 * SPARE_ROOM_BYTES, FILE_MODE, NULL);
    unlink(room.text);
    return reserved;
}

// ---- After a crash

static bool is_whole(const char *text) {
    json_t *parsed = json_loads(text, 0, NULL);
    bool whole = json_is_object(parsed);
    json_decref(parsed);
    return whole;
}

// Makes a file that holds a whole result into `target`, and removes any other.
static bool take_up(const char *leftover, const path *target) {
    char *text = file_read(leftover, MAX_RESULT_BYTES, NULL, NULL);
    if (!text) return false;
    bool whole = is_whole(text);
    // The result may be followed by the zeros of its room.
    bool taken = whole && file_overwrite(leftover, text, strlen(text), FILE_MODE, NULL) &&
                 rename(leftover, target->text) == 0;
    if (!whole) unlink(leftover);
    free(text);
    return taken;
}

static void clear_spool_leftover(void *store, const file_leftover *leftover) {
    const result_store *s = store;
    if (!has_form(leftover->name, RESULT_SUFFIX)) return;
    path target = path_in(s->spool, leftover->name);
    if (access(target.text, F_OK) == 0) {
        unlink(leftover->path);
    } else if (take_up(leftover->path, &target)) {
        log_write(LOG_INFO, "resultRecovered", "%s was taken up from a write that was cut short",
                  leftover->name);
    }
}

// It is either a booking that was never acknowledged, or an update to a file that is still there.
static void clear_open_leftover(void *unused, const file_leftover *leftover) {
    (void)unused;
    if (leftover->certain) unlink(leftover->path);
}

static const char *id_of(const struct dirent *entry, char id[NAME_MAX + 1]) {
    const char *start = entry->d_name + strlen(PREFIX);
    snprintf(id, NAME_MAX + 1, "%.*s", (int)(strrchr(start, '.') - start), start);
    return id;
}

static void empty_rooms(const result_store *s) {
    store_listing rooms = list(s->open, is_room);
    for (size_t i = 0; i < rooms.count; i++) {
        char id[NAME_MAX + 1];
        path target = path_for(s->open, id_of(rooms.entries[i], id), RESULT_SUFFIX);
        take_up(path_for(s->open, id, ROOM_SUFFIX).text, &target);
    }
    store_listing_free(&rooms);
}

void store_recover(const result_store *s, void (*found)(void *context, const char *id, char *json),
                   void *context) {
    file_visit_leftovers(s->spool, clear_spool_leftover, (void *)s);
    file_visit_leftovers(s->open, clear_open_leftover, NULL);
    empty_rooms(s);
    store_listing open = list(s->open, is_result);
    if (open.fault) {
        log_write(LOG_ERROR, "resultWrite", "cannot read %s: %s", s->open, strerror(open.fault));
    }
    for (size_t i = 0; i < open.count; i++) {
        char id[NAME_MAX + 1];
        // It was copied to the spool, by store_publish or by an operator from the log.
        if (access(path_for(s->spool, id_of(open.entries[i], id), RESULT_SUFFIX).text, F_OK) == 0) {
            store_forget(s, id);
            continue;
        }
        lockon_error error;
        path file = path_for(s->open, id, RESULT_SUFFIX);
        char *json = file_read(file.text, MAX_RESULT_BYTES, NULL, &error);
        if (json) {
            found(context, id, json);
        } else {
            log_write(LOG_ERROR, "resultWrite", "%s", error.message);
        }
    }
    store_listing_free(&open);
}

// ---- The spool

store_listing store_list(const result_store *s) {
    return list(s->spool, is_result);
}

void store_listing_free(store_listing *l) {
    for (size_t i = 0; i < l->count; i++) free(l->entries[i]);
    free(l->entries);
}

char *store_read(const result_store *s, const char *name, lockon_error *error) {
    return file_read(path_in(s->spool, name).text, MAX_RESULT_BYTES, NULL, error);
}

bool store_remove(const result_store *s, const char *name) {
    return unlink(path_in(s->spool, name).text) == 0 || errno == ENOENT;
}

const char *store_name(const char *id, char name[NAME_MAX + 1]) {
    snprintf(name, NAME_MAX + 1, PREFIX "%s" RESULT_SUFFIX, id);
    return name;
}

// ---- Rolling over

// A file that does not plainly say so is kept. No text inside a result can look like this field,
// and parsing a full spool would delay the start by a second.
static bool reads_as_walk_in(const result_store *store, const char *name) {
    char *text = store_read(store, name, NULL);
    bool walk_in = text && (strstr(text, "\"booked\":false") || strstr(text, "\"booked\": false"));
    free(text);
    return walk_in;
}

static void learn(rollover *r, const result_store *store, const store_listing *l) {
    json_t *known = json_object();
    r->booked = 0;
    for (size_t i = 0; i < l->count; i++) {
        const char *name = l->entries[i]->d_name;
        json_t *before = json_object_get(r->known, name);
        bool walk_in = before ? json_is_true(before) : reads_as_walk_in(store, name);
        json_object_set_new_nocheck(known, name, json_boolean(walk_in));
        r->booked += !walk_in;
    }
    json_decref(r->known);
    r->known = known;
}

void rollover_enforce(rollover *r, const result_store *store, const char *newest) {
    store_listing l = store_list(store);
    r->seen = l.count;
    if (!l.fault) learn(r, store, &l);
    for (size_t i = 0, left = l.count; i < l.count && left > r->keep; i++) {
        const char *name = l.entries[i]->d_name;
        bool may_go = json_is_true(json_object_get(r->known, name)) && strcmp(name, newest) != 0;
        if (!may_go || !store_remove(store, name)) continue;
        log_write(LOG_WARNING, "resultRolledOver",
                  "%s, of a walk-in match, was deleted to keep within results.keep", name);
        r->deleted++;
        left--;
    }
    store_listing_free(&l);
}

void rollover_free(rollover *r) {
    json_decref(r->known);
}
