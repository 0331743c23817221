#include "results/rollover.h"

#include <stdlib.h>
#include <string.h>

#include "support/log.h"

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
