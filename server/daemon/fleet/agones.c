#include "fleet/agones.h"

#include <jansson.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/clock.h"
#include "support/http_client.h"
#include "support/log.h"
#include "support/worker.h"

enum {
    ROUND_MS = 500,
    HEALTH_EVERY_US = 2000000,
    COUNTER_RETRY_US = 5000000,
    CALL_TIMEOUT_MS = 2000,
    LAST_CALL_TIMEOUT_MS = 500,
    MAX_UPDATE_BYTES = 1 << 20, // Kubernetes allows an object 256 KiB of annotations
    MAX_QUEUED_BOOKINGS = 64,
};

struct agones {
    agones_plan plan;
    worker caller, watcher;
    atomic_uint_fast64_t failed_calls;

    // The watcher's own.
    char *update, *last_booking;
    size_t update_size;

    pthread_mutex_t mutex; // for the rest
    agones_facts facts;
    bool allocated;
    json_t *bookings; // an array of strings
    char *answer;     // the body of the annotation that is still to be set
};

// What the sidecar has been told so far.
typedef struct told {
    bool ready, allocated, shutdown;
    uint32_t players, seats;
    int64_t next_health_us, next_counter_us;
} told;

static bool call_sidecar(agones *a, http_request request, const char *path) {
    char url[128];
    snprintf(url, sizeof url, "http://127.0.0.1:%u%s", a->plan.port, path);
    request.url = url;
    request.direct = true;
    lockon_error error;
    if (http_succeeded(http_send(&request, &error))) return true;
    if (http_cancelled(&request)) return false;
    a->failed_calls++;
    log_write(LOG_WARNING, "agonesCall", "Agones: %s %s failed: %s", request.method, path,
              error.message);
    return false;
}

static bool send_json(agones *a, const char *method, const char *path, const char *json) {
    http_request request = {.method = method,
                            .json = json,
                            .timeout_ms = CALL_TIMEOUT_MS,
                            .cancel_descriptor = a->caller.stop_descriptor};
    return call_sidecar(a, request, path);
}

static bool request_state(agones *a, const char *path) {
    if (!send_json(a, "POST", path, "{}")) return false;
    log_write(LOG_INFO, "agones", "Agones: sent %s", path);
    return true;
}

static void tell_health(agones *a, told *t) {
    int64_t now_us = clock_monotonic_us();
    if (now_us < t->next_health_us || !a->plan.healthy(a->plan.context)) return;
    if (send_json(a, "POST", "/health", "{}")) t->next_health_us = now_us + HEALTH_EVERY_US;
}

// An update may set only one of a counter's fields.
static bool tell_counter(agones *a, const char *field, uint32_t *known, uint32_t value) {
    if (*known == value) return true;
    char json[64]; // protobuf's JSON form quotes 64-bit integers
    snprintf(json, sizeof json, "{\"%s\":\"%u\"}", field, value);
    if (!send_json(a, "PATCH", "/v1beta1/counters/players", json)) return false;
    *known = value;
    return true;
}

static void tell_players(agones *a, told *t, const agones_facts *facts) {
    if (clock_monotonic_us() < t->next_counter_us) return;
    if (!tell_counter(a, "capacity", &t->seats, facts->seats) ||
        !tell_counter(a, "count", &t->players, facts->players)) {
        t->next_counter_us = clock_monotonic_us() + COUNTER_RETRY_US;
    }
}

static void tell_answer(agones *a) {
    pthread_mutex_lock(&a->mutex);
    char *answer = a->answer;
    a->answer = NULL;
    pthread_mutex_unlock(&a->mutex);
    if (answer && !send_json(a, "PUT", "/metadata/annotation", answer)) {
        pthread_mutex_lock(&a->mutex);
        if (!a->answer) {
            a->answer = answer;
            answer = NULL;
        }
        pthread_mutex_unlock(&a->mutex);
    }
    free(answer);
}

static void tell_state(agones *a, told *t, const agones_facts *facts, bool allocated) {
    // Ready would put a server that is already allocated back into the pool.
    if (allocated) t->ready = t->allocated = true;
    if (facts->finished) {
        if (!t->shutdown) t->shutdown = request_state(a, "/shutdown");
    } else if (!t->ready) {
        t->ready = request_state(a, "/ready");
    } else if (facts->in_use && !t->allocated) {
        t->allocated = request_state(a, "/allocate");
    }
}

static void run_caller(void *context) {
    agones *a = context;
    told t = {0};
    do {
        tell_health(a, &t);
        pthread_mutex_lock(&a->mutex);
        agones_facts facts = a->facts;
        bool allocated = a->allocated;
        pthread_mutex_unlock(&a->mutex);
        tell_state(a, &t, &facts, allocated);
        if (t.ready) tell_players(a, &t, &facts);
        tell_answer(a);
    } while (worker_sleep(&a->caller, ROUND_MS));
    if (t.shutdown) return;
    http_request last = {.method = "POST",
                         .json = "{}",
                         .timeout_ms = LAST_CALL_TIMEOUT_MS,
                         .cancel_descriptor = HTTP_NO_CANCEL};
    call_sidecar(a, last, "/shutdown");
}

// Every change to the GameServer repeats its annotations, so only a new text is a new booking.
static void note_allocation(agones *a, json_t *booking) {
    const char *text = json_string_value(booking);
    bool fresh = text && (!a->last_booking || strcmp(text, a->last_booking) != 0);
    if (fresh) {
        free(a->last_booking);
        a->last_booking = strdup(text);
    }
    pthread_mutex_lock(&a->mutex);
    a->allocated = true;
    if (fresh && json_array_size(a->bookings) < MAX_QUEUED_BOOKINGS) {
        json_array_append_new(a->bookings, json_string(text));
    }
    pthread_mutex_unlock(&a->mutex);
}

static void read_update(agones *a) {
    json_t *update = json_loadb(a->update, a->update_size, 0, NULL);
    json_t *server = json_object_get(update, "result");
    const char *state =
        json_string_value(json_object_get(json_object_get(server, "status"), "state"));
    if (state && strcmp(state, "Allocated") == 0) {
        json_t *annotations =
            json_object_get(json_object_get(server, "object_meta"), "annotations");
        note_allocation(a, json_object_get(annotations, AGONES_BOOKING_KEY));
    }
    json_decref(update);
    a->update_size = 0;
}

static bool receive_updates(void *context, const char *bytes, size_t size) {
    agones *a = context;
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '\n') {
            read_update(a);
        } else if (a->update_size == MAX_UPDATE_BYTES) {
            return false;
        } else {
            a->update[a->update_size++] = bytes[i];
        }
    }
    return true;
}

// Each watch begins with the present state, so nothing is missed between two of them.
static void run_watcher(void *context) {
    agones *a = context;
    http_request request = {.method = "GET",
                            .cancel_descriptor = a->watcher.stop_descriptor,
                            .receive = receive_updates,
                            .context = a};
    do {
        a->update_size = 0;
        call_sidecar(a, request, "/watch/gameserver");
    } while (worker_sleep(&a->watcher, ROUND_MS));
}

agones *agones_start(const agones_plan *plan, lockon_error *error) {
    agones *a = calloc(1, sizeof *a);
    if (!a) {
        error_set(error, "out of memory");
        return NULL;
    }
    a->plan = *plan;
    a->update = malloc(MAX_UPDATE_BYTES);
    a->bookings = json_array();
    pthread_mutex_init(&a->mutex, NULL);
    if (!a->update || !a->bookings) {
        error_set(error, "out of memory");
    } else if (http_client_load(error) &&
               worker_start(&a->watcher, "lockon-watch", run_watcher, a, error) &&
               worker_start(&a->caller, "lockon-agones", run_caller, a, error)) {
        return a;
    }
    agones_stop(a);
    return NULL;
}

void agones_stop(agones *a) {
    if (!a) return;
    worker_stop(&a->caller, WORKER_FOREVER);
    worker_stop(&a->watcher, WORKER_FOREVER);
    pthread_mutex_destroy(&a->mutex);
    json_decref(a->bookings);
    free(a->update);
    free(a->last_booking);
    free(a->answer);
    free(a);
}

agones_reply agones_exchange(agones *a, const agones_facts *facts) {
    pthread_mutex_lock(&a->mutex);
    bool in_use = a->facts.in_use || facts->in_use;
    a->facts = *facts;
    a->facts.in_use = in_use;
    agones_reply heard = {.allocated = a->allocated, .failed_calls = a->failed_calls};
    if (json_array_size(a->bookings) > 0) {
        heard.booking = strdup(json_string_value(json_array_get(a->bookings, 0)));
        json_array_remove(a->bookings, 0);
    }
    pthread_mutex_unlock(&a->mutex);
    return heard;
}

void agones_answer_booking(agones *a, const char *text) {
    json_t *body = json_pack("{ss ss}", "key", "booking", "value", text);
    char *answer = json_dumps(body, JSON_COMPACT);
    json_decref(body);
    pthread_mutex_lock(&a->mutex);
    free(a->answer);
    a->answer = answer;
    pthread_mutex_unlock(&a->mutex);
    worker_wake(&a->caller);
}
