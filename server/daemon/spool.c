#include "spool.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/text.h"
#include "daemon/log.h"
#include "http_client.h"
#include "program/clock.h"
#include "program/file.h"
#include "worker.h"

#define SUFFIX ".json"

enum {
    FULL_AT_UNWRITTEN = 1024,
    MAX_RESULT_BYTES = 4 << 20,
    WRITE_RETRY_MS = 2000,
    POST_TIMEOUT_MS = 10000,
    DIRECT_POST_TIMEOUT_MS = 2000, // nothing can cancel it
    FIRST_RETRY_MS = 500,
    LAST_RETRY_MS = 60000,
    FAILURES_A_ROUND = 3,
    STOP_PATIENCE_MS = 2000,
};

typedef struct unwritten {
    struct unwritten *next;
    char *json;
    char id[];
} unwritten;

struct spool {
    char *directory, *url;
    uint32_t keep;
    worker writer, courier;
    char last_refused[NAME_MAX + 1]; // the courier's own

    pthread_mutex_t mutex; // for the rest
    unwritten *first, **last;
    secret signer;
    spool_counts counts;
    bool backend_failing;
};

static int is_result(const struct dirent *entry) {
    const char *dot = strrchr(entry->d_name, '.');
    return dot && strcmp(dot, SUFFIX) == 0 && strncmp(entry->d_name, "result-", 7) == 0;
}

typedef struct listing {
    struct dirent **entries; // oldest first
    size_t count;
    int fault; // an errno
} listing;

static listing list_results(const spool *s) {
    listing l = {0};
    int count = scandir(s->directory, &l.entries, is_result, alphasort);
    l.count = count > 0 ? (size_t)count : 0;
    l.fault = count < 0 && errno != ENOENT ? errno : 0;
    return l;
}

static void listing_free(listing *l) {
    for (size_t i = 0; i < l->count; i++) free(l->entries[i]);
    free(l->entries);
}

static const char *path_of(const spool *s, const char *name, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/%s", s->directory, name);
    return path;
}

// ---- Posting

// The label keeps a result's signature from ever being a ticket's, or the reverse.
static void sign(spool *s, const char *json, char *header, size_t capacity) {
    secret signer;
    LOCKED(s, signer = s->signer);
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

static bool post(spool *s, http_request request, lockon_error *error) {
    char signature[256];
    sign(s, request.json, signature, sizeof signature);
    request.method = "POST";
    request.url = s->url;
    request.headers = (const char *[]){signature, NULL};
    return http_succeeded(http_send(&request, error));
}

// ---- Writing

// The newest does not sort last if the wall clock has been set back.
static void remove_oldest(const spool *s, const char *newest) {
    listing l = list_results(s);
    char path[PATH_MAX];
    for (size_t i = 0, left = l.count; left > s->keep; i++) {
        if (strcmp(l.entries[i]->d_name, newest) == 0) continue;
        unlink(path_of(s, l.entries[i]->d_name, path));
        left--;
    }
    listing_free(&l);
}

static bool write_result(const spool *s, const unwritten *u) {
    char name[NAME_MAX + 1], path[PATH_MAX];
    snprintf(name, sizeof name, "result-%s" SUFFIX, u->id);
    lockon_error error;
    if (directory_create(s->directory, &error) &&
        file_replace(path_of(s, name, path), u->json, strlen(u->json), 0640, &error)) {
        if (!*s->url) remove_oldest(s, name);
        return true;
    }
    log_write(LOG_ERROR, "resultWrite", "a result is kept in memory only: %s", error.message);
    return false;
}

static void remove_first(spool *s) {
    unwritten *u = s->first;
    s->first = u->next;
    if (!s->first) s->last = &s->first;
    s->counts.unwritten--;
    free(u->json);
    free(u);
}

// A full disk must not keep a result from a backend that is up.
static bool post_unwritten(spool *s, const unwritten *u) {
    lockon_error error;
    return *s->url && post(s,
                           (http_request){.json = u->json,
                                          .timeout_ms = DIRECT_POST_TIMEOUT_MS,
                                          .cancel_descriptor = HTTP_NO_CANCEL},
                           &error);
}

static void count_written(spool *s) {
    remove_first(s);
    s->counts.written++;
    s->counts.undelivered += *s->url != '\0';
    s->backend_failing = false; // it has yet to see this one
}

// Returns false if a result could go nowhere; it stays first in line.
static bool write_queued(spool *s) {
    for (;;) {
        const unwritten *u;
        LOCKED(s, u = s->first);
        if (!u) return true;
        if (write_result(s, u)) {
            LOCKED(s, count_written(s));
            if (*s->url) worker_wake(&s->courier);
            continue;
        }
        LOCKED(s, s->counts.failed_writes++);
        if (!post_unwritten(s, u)) return false;
        LOCKED(s, remove_first(s); s->counts.delivered++);
    }
}

static void run_writer(void *context) {
    spool *s = context;
    while (worker_sleep(&s->writer, write_queued(s) ? WORKER_FOREVER : WRITE_RETRY_MS)) {
    }
    write_queued(s);
}

// ---- Delivery

static bool post_file(spool *s, const char *path, lockon_error *error) {
    char *json = file_read(path, MAX_RESULT_BYTES, NULL, error);
    if (!json) return false;
    http_request request = {.json = json,
                            .timeout_ms = POST_TIMEOUT_MS,
                            .cancel_descriptor = s->courier.stop_descriptor};
    bool taken = post(s, request, error);
    free(json);
    if (!taken) return false;
    return unlink(path) == 0 || errno == ENOENT ||
           error_fail(error, "it was taken, but cannot be removed: %s", strerror(errno));
}

static bool deliver(spool *s, const char *name) {
    char path[PATH_MAX];
    lockon_error error;
    if (post_file(s, path_of(s, name, path), &error)) {
        LOCKED(s, s->counts.delivered++; s->counts.undelivered -= s->counts.undelivered > 0);
        return true;
    }
    // The URL stays out of the log: it may hold a password.
    log_write(LOG_WARNING, "resultDelivery", "%s will be posted again: %s", name, error.message);
    LOCKED(s, s->counts.failed_deliveries++);
    text_copy(s->last_refused, sizeof s->last_refused, name);
    return false;
}

// A round starts after the last failure and gives up after a few more. So a backend that is down
// is not hammered, and results that it always refuses hold up no others.
static bool deliver_round(spool *s) {
    uint64_t written = spool_count(s).written;
    listing l = list_results(s);
    if (l.fault) {
        log_write(LOG_WARNING, "resultDelivery", "cannot read %s: %s", s->directory,
                  strerror(l.fault));
        LOCKED(s, s->counts.failed_deliveries++; s->backend_failing = true);
        return false;
    }
    // The listing may have missed what was written meanwhile, and a count too low would let a
    // fleet take the disk away. One too high lasts until the next round, which is then due at once.
    LOCKED(s, s->counts.undelivered = (uint32_t)(l.count + s->counts.written - written));
    size_t start = 0, failures = 0;
    while (start < l.count && strcmp(l.entries[start]->d_name, s->last_refused) <= 0) start++;
    for (size_t i = 0; i < l.count && failures < FAILURES_A_ROUND; i++) {
        failures += !deliver(s, l.entries[(start + i) % l.count]->d_name);
    }
    listing_free(&l);
    LOCKED(s, s->backend_failing = failures > 0);
    return failures == 0;
}

static void run_courier(void *context) {
    spool *s = context;
    for (int retry_ms = FIRST_RETRY_MS;;) {
        bool done = deliver_round(s);
        // A random part keeps a fleet from coming back all at once.
        int wait_ms = retry_ms / 2 + (int)randombytes_uniform((uint32_t)retry_ms / 2);
        if (!worker_sleep(&s->courier, done ? WORKER_FOREVER : wait_ms)) return;
        retry_ms = done ? FIRST_RETRY_MS : 2 * retry_ms;
        if (retry_ms > LAST_RETRY_MS) retry_ms = LAST_RETRY_MS;
    }
}

// ---- The tick thread's side

static bool start_threads(spool *s, lockon_error *error) {
    if (!s->directory || !s->url) return error_fail(error, "out of memory");
    if (*s->url && !(directory_create(s->directory, error) && http_client_load(error) &&
                     worker_start(&s->courier, "lockon-courier", run_courier, s, error))) {
        return false;
    }
    return worker_start(&s->writer, "lockon-spool", run_writer, s, error);
}

spool *spool_start(const spool_plan *plan, lockon_error *error) {
    spool *s = calloc(1, sizeof *s);
    if (!s) {
        error_set(error, "out of memory");
        return NULL;
    }
    s->directory = strdup(plan->directory);
    s->url = strdup(plan->url);
    s->keep = plan->keep;
    s->last = &s->first;
    pthread_mutex_init(&s->mutex, NULL);
    spool_set_secrets(s, plan->secrets);
    if (start_threads(s, error)) return s;
    spool_stop(s);
    return NULL;
}

static bool delivery_under_way(spool *s) {
    bool under_way;
    LOCKED(s, under_way = s->counts.undelivered > 0 && !s->backend_failing);
    return under_way;
}

void spool_stop(spool *s) {
    if (!s) return;
    worker_stop(&s->writer, WORKER_FOREVER);
    int64_t until_us = clock_monotonic_us() + STOP_PATIENCE_MS * 1000;
    while (delivery_under_way(s) && clock_monotonic_us() < until_us) usleep(10000);
    worker_stop(&s->courier, WORKER_FOREVER);
    while (s->first) {
        log_write(LOG_ERROR, "resultLost", "the result %s could not be written", s->first->id);
        remove_first(s);
    }
    pthread_mutex_destroy(&s->mutex);
    sodium_memzero(&s->signer, sizeof s->signer);
    free(s->directory);
    free(s->url);
    free(s);
}

void spool_add(spool *s, const char *result_id, char *json) {
    size_t id_bytes = strlen(result_id) + 1;
    unwritten *u = json ? calloc(1, sizeof *u + id_bytes) : NULL;
    if (!u) {
        log_write(LOG_ERROR, "resultLost", "there is no memory for the result %s", result_id);
        LOCKED(s, s->counts.lost++);
        free(json);
        return;
    }
    u->json = json;
    memcpy(u->id, result_id, id_bytes);
    LOCKED(s, *s->last = u; s->last = &u->next; s->counts.unwritten++);
    worker_wake(&s->writer);
}

void spool_set_secrets(spool *s, const secrets *all) {
    if (s && all->count > 0) LOCKED(s, s->signer = all->items[all->count - 1]);
}

bool spool_is_full(spool *s) {
    spool_counts counts = spool_count(s);
    return s && (counts.unwritten >= FULL_AT_UNWRITTEN ||
                 (*s->url && counts.unwritten + counts.undelivered >= s->keep));
}

spool_counts spool_count(spool *s) {
    spool_counts counts = {0};
    if (s) LOCKED(s, counts = s->counts);
    return counts;
}
