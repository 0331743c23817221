#include "results/courier.h"

#include <errno.h>
#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "os/clock.h"
#include "os/file.h"
#include "support/http_client.h"
#include "support/log.h"
#include "support/worker.h"

enum {
    POST_TIMEOUT_MS = 10000,
    FIRST_RETRY_MS = 500,
    LAST_RETRY_MS = 60000,
    FAILURES_A_ROUND = 3,
    STOP_PATIENCE_MS = 2000,
    LOOKUP_PATIENCE_MS = 250, // at a stop
};

// A result that is in memory only.
typedef struct parcel {
    struct parcel *next;
    uint64_t tried_in_round;
    bool delivered;
    char id[NAME_MAX + 1], json[];
} parcel;

struct courier {
    result_store store;
    char url[SERVER_PATH_BYTES];
    worker thread;
    bool abandoned; // the thread is still running, and owns this

    // The thread's own.
    char last_refused[NAME_MAX + 1];
    uint64_t round;

    pthread_mutex_t mutex; // for the rest
    secret signer;
    char ca_file[SERVER_PATH_BYTES];
    parcel *parcels;
    courier_counts counts;
    uint64_t notices;
    bool backend_failing, stopping;
    int64_t lookup_began_us; // 0 unless a post is waiting for the backend's address
};

// ---- Posting

// The label keeps a result's signature from ever being a ticket's, or the reverse.
static void sign(courier *c, const char *json, char *header, size_t capacity) {
    secret signer;
    LOCKED(c, signer = c->signer);
    int64_t now_s = clock_wall_us() / 1000000;
    char prefix[64], hex[2 * crypto_auth_hmacsha256_BYTES + 1];
    snprintf(prefix, sizeof prefix, "lockon result %" PRId64 ".", now_s);
    uint8_t mac[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, signer.bytes, sizeof signer.bytes);
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)prefix, strlen(prefix));
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)json, strlen(json));
    crypto_auth_hmacsha256_final(&state, mac);
    snprintf(header, capacity, "Lockon-Signature: t=%" PRId64 ",secret=%s,v1=%s", now_s, signer.id,
             sodium_bin2hex(hex, sizeof hex, mac, sizeof mac));
    sodium_memzero(&signer, sizeof signer);
}

static void end_lookup(void *context) {
    courier *c = context;
    LOCKED(c, c->lookup_began_us = 0);
}

// Returns false once the courier is stopping.
static bool begin_post(courier *c, char ca_file[SERVER_PATH_BYTES]) {
    pthread_mutex_lock(&c->mutex);
    bool allowed = !c->stopping;
    if (allowed) c->lookup_began_us = clock_monotonic_us();
    memcpy(ca_file, c->ca_file, sizeof c->ca_file);
    pthread_mutex_unlock(&c->mutex);
    return allowed;
}

static bool post(courier *c, const char *json, lockon_error *error) {
    char signature[256], ca_file[SERVER_PATH_BYTES];
    if (!begin_post(c, ca_file)) return error_fail(error, "the server is stopping");
    sign(c, json, signature, sizeof signature);
    long status = http_send(&(http_request){.method = "POST",
                                            .url = c->url,
                                            .json = json,
                                            .headers = (const char *[]){signature, NULL},
                                            .ca_file = *ca_file ? ca_file : NULL,
                                            .timeout_ms = POST_TIMEOUT_MS,
                                            .cancel_descriptor = c->thread.stop_descriptor,
                                            .connecting = end_lookup,
                                            .context = c},
                            error);
    end_lookup(c);
    return http_succeeded(status);
}

// The URL stays out of the log: it may hold a password.
static void note_failure(courier *c, const char *what, const lockon_error *error) {
    log_write(LOG_WARNING, "resultDelivery", "%s will be posted again: %s", what, error->message);
    LOCKED(c, c->counts.failed++);
}

// ---- From the spool

static bool post_file(courier *c, const char *name, lockon_error *error) {
    char *json = store_read(&c->store, name, error);
    bool taken = json && post(c, json, error);
    free(json);
    if (!taken) return false;
    return store_remove(&c->store, name) ||
           error_fail(error, "it was taken, but cannot be removed: %s", strerror(errno));
}

static bool deliver_file(courier *c, const char *name) {
    lockon_error error;
    if (post_file(c, name, &error)) {
        LOCKED(c, c->counts.delivered++; c->counts.waiting -= c->counts.waiting > 0);
        return true;
    }
    note_failure(c, name, &error);
    text_copy(c->last_refused, sizeof c->last_refused, name);
    return false;
}

// A round starts after the last failure and gives up after a few more. So a backend that is down
// is not hammered, and results that it always refuses hold up no others.
static bool deliver_files(courier *c) {
    uint64_t notices;
    LOCKED(c, notices = c->notices);
    store_listing l = store_list(&c->store);
    if (l.fault) {
        log_write(LOG_WARNING, "resultDelivery", "cannot read %s: %s", c->store.spool,
                  strerror(l.fault));
        LOCKED(c, c->counts.failed++);
        return false;
    }
    // The listing may have missed what was written meanwhile, and a count too low would let a
    // fleet take the disk away. One too high lasts until the next round, which is then due at once.
    LOCKED(c, c->counts.waiting = (uint32_t)(l.count + c->notices - notices));
    size_t start = 0, failures = 0;
    while (start < l.count && strcmp(l.entries[start]->d_name, c->last_refused) <= 0) start++;
    for (size_t i = 0; i < l.count && failures < FAILURES_A_ROUND; i++) {
        failures += !deliver_file(c, l.entries[(start + i) % l.count]->d_name);
    }
    store_listing_free(&l);
    return failures == 0;
}

// ---- From memory. The first three need the mutex.

static parcel **find_parcel(courier *c, const char *id) {
    parcel **link = &c->parcels;
    while (*link && strcmp((*link)->id, id) != 0) link = &(*link)->next;
    return link;
}

// The one that has waited longest for a try, unless all have had one in this round.
static parcel *next_parcel(const courier *c) {
    parcel *next = NULL;
    for (parcel *p = c->parcels; p; p = p->next) {
        uint64_t before = next ? next->tried_in_round : c->round;
        if (!p->delivered && p->tried_in_round < before) next = p;
    }
    return next;
}

static void mark_delivered(courier *c, const char *id) {
    parcel *p = *find_parcel(c, id);
    if (p) p->delivered = true;
    c->counts.delivered++;
}

// A copy, since the parcel may be dropped while it is being posted. NULL if there is none.
static char *copy_next_parcel(courier *c, char id[NAME_MAX + 1]) {
    pthread_mutex_lock(&c->mutex);
    parcel *p = next_parcel(c);
    char *json = p ? strdup(p->json) : NULL;
    if (p) {
        p->tried_in_round = c->round;
        memcpy(id, p->id, sizeof p->id);
    }
    pthread_mutex_unlock(&c->mutex);
    return json;
}

static bool deliver_parcels(courier *c) {
    size_t failures = 0;
    char id[NAME_MAX + 1];
    for (char *json; failures < FAILURES_A_ROUND && (json = copy_next_parcel(c, id)); free(json)) {
        lockon_error error;
        if (post(c, json, &error)) {
            store_forget(&c->store, id);
            LOCKED(c, mark_delivered(c, id));
        } else {
            note_failure(c, id, &error);
            failures++;
        }
    }
    return failures == 0;
}

static void run(void *context) {
    courier *c = context;
    for (int retry_ms = FIRST_RETRY_MS;;) {
        c->round++;
        bool done = deliver_parcels(c);
        done &= deliver_files(c);
        LOCKED(c, c->backend_failing = !done);
        // A random part keeps a fleet from coming back all at once.
        int wait_ms = retry_ms / 2 + (int)randombytes_uniform((uint32_t)retry_ms / 2);
        if (!worker_sleep(&c->thread, done ? WORKER_FOREVER : wait_ms)) return;
        retry_ms = done ? FIRST_RETRY_MS : 2 * retry_ms;
        if (retry_ms > LAST_RETRY_MS) retry_ms = LAST_RETRY_MS;
    }
}

// ---- The other threads' side

courier *courier_start(const result_store *store, const char *url, courier_credentials credentials,
                       lockon_error *error) {
    if (!directory_create(store->spool, error) || !http_client_load(error)) return NULL;
    courier *c = calloc(1, sizeof *c);
    if (!c) {
        error_set(error, "out of memory");
        return NULL;
    }
    c->store = *store;
    text_copy(c->url, sizeof c->url, url);
    pthread_mutex_init(&c->mutex, NULL);
    courier_set_credentials(c, credentials);
    store_listing l = store_list(store);
    c->counts.waiting = (uint32_t)l.count;
    store_listing_free(&l);
    if (worker_start(&c->thread, "lockon-courier", run, c, error)) return c;
    courier_destroy(c);
    return NULL;
}

static bool is_worth_waiting_for(courier *c) {
    pthread_mutex_lock(&c->mutex);
    bool has_work = c->counts.waiting > 0;
    for (const parcel *p = c->parcels; p; p = p->next) has_work |= !p->delivered;
    bool resolver_is_silent = c->lookup_began_us && clock_monotonic_us() - c->lookup_began_us >
                                                        (int64_t)LOOKUP_PATIENCE_MS * 1000;
    bool worth = has_work && !c->backend_failing && !resolver_is_silent;
    pthread_mutex_unlock(&c->mutex);
    return worth;
}

void courier_stop(courier *c) {
    if (!c) return;
    int64_t until_us = clock_monotonic_us() + (int64_t)STOP_PATIENCE_MS * 1000;
    while (is_worth_waiting_for(c) && clock_monotonic_us() < until_us) usleep(10000);
    bool looking_up;
    LOCKED(c, c->stopping = true; looking_up = c->lookup_began_us != 0);
    // Before version 7.87, libcurl cannot give up a request until its resolver has answered.
    c->abandoned = !worker_stop(&c->thread, looking_up ? LOOKUP_PATIENCE_MS : WORKER_FOREVER);
}

void courier_destroy(courier *c) {
    if (!c || c->abandoned) return;
    while (c->parcels) courier_drop(c, c->parcels->id);
    pthread_mutex_destroy(&c->mutex);
    sodium_memzero(&c->signer, sizeof c->signer);
    free(c);
}

void courier_set_credentials(courier *c, courier_credentials credentials) {
    if (!c) return;
    const secrets *all = credentials.secrets;
    pthread_mutex_lock(&c->mutex);
    if (all->count > 0) c->signer = all->items[all->count - 1];
    text_copy(c->ca_file, sizeof c->ca_file, credentials.ca_file);
    pthread_mutex_unlock(&c->mutex);
}

void courier_notify(courier *c) {
    if (!c) return;
    // The backend has yet to see this one.
    LOCKED(c, c->notices++; c->counts.waiting++; c->backend_failing = false);
    worker_wake(&c->thread);
}

void courier_carry(courier *c, const char *id, const char *json) {
    size_t size = strlen(json) + 1;
    parcel *p = c ? calloc(1, sizeof *p + size) : NULL;
    if (!p) return;
    text_copy(p->id, sizeof p->id, id);
    memcpy(p->json, json, size);
    LOCKED(c, p->next = c->parcels; c->parcels = p; c->backend_failing = false);
    worker_wake(&c->thread);
}

bool courier_has_delivered(courier *c, const char *id) {
    if (!c) return false;
    pthread_mutex_lock(&c->mutex);
    const parcel *p = *find_parcel(c, id);
    bool delivered = p && p->delivered;
    pthread_mutex_unlock(&c->mutex);
    return delivered;
}

void courier_drop(courier *c, const char *id) {
    if (!c) return;
    pthread_mutex_lock(&c->mutex);
    parcel **link = find_parcel(c, id), *p = *link;
    if (p) *link = p->next;
    pthread_mutex_unlock(&c->mutex);
    free(p);
}

courier_counts courier_count(courier *c) {
    courier_counts counts = {0};
    if (c) LOCKED(c, counts = c->counts);
    return counts;
}
