#include "results/spool.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "os/clock.h"
#include "replay/recorder.h"
#include "support/log.h"
#include "support/worker.h"

enum {
    FULL_AT_UNWRITTEN = 1024,
    RETRY_MS = 1000,    // while the disk refuses, or the spool is full
    RECOUNT_MS = 15000, // while results wait to be collected
    REPLAY_PATIENCE_US = 2000000,
    REST_US_A_THOUSAND = 100000, // of results listed, which is some fifty times what that takes
};

typedef enum job_kind { JOB_OPEN, JOB_RESULT, JOB_FORGET } job_kind;

typedef struct job {
    struct job *next;
    job_kind kind;
    char id[RESULT_ID_BYTES];
    bool booked;
    spool_receipt *receipt;

    // Until the replay's fate is known.
    json_t *document;
    replay_file *replay;
    int64_t replay_due_us;

    char *json;  // from then on
    bool closed; // it is in the open match's file already
} job;

struct spool {
    result_store store;
    bool has_disk;
    uint64_t id_salt;
    courier *courier; // NULL without a URL
    worker writer;

    // The writer's own.
    job *stuck; // results that the disk has refused
    rollover rollover;
    char newest[NAME_MAX + 1];
    int64_t next_look_us, next_listing_us;
    bool owes_listing;

    pthread_mutex_t mutex; // for the rest; taken before the courier's
    job *queue;
    uint32_t unwritten_booked;
    spool_counts counts;
};

static void job_free(job *j) {
    json_decref(j->document);
    replay_file_release(j->replay);
    free(j->json);
    free(j);
}

static void lose(spool *s, const char *id) {
    log_write(LOG_ERROR, "resultLost", "there is no memory for the result %s", id);
    LOCKED(s, s->counts.lost++);
}

// ---- Writing

// These two need the mutex.
static void count_settled(spool *s, const job *j) {
    s->counts.unwritten--;
    s->unwritten_booked -= j->booked;
}

static void count_written(spool *s, const job *j) {
    count_settled(s, j);
    s->counts.written++;
    s->counts.uncollected += j->booked && !s->courier;
    courier_notify(s->courier);
}

static bool write_result(spool *s, job *j, lockon_error *error) {
    j->closed = j->closed || store_close_match(&s->store, j->id, j->json, error);
    if (!j->closed || !store_publish(&s->store, j->id, j->json, error)) {
        LOCKED(s, s->counts.failed_writes++; s->counts.disk_refuses = true);
        return false;
    }
    LOCKED(s, count_written(s, j));
    store_name(j->id, s->newest);
    s->next_look_us = 0;
    return true;
}

// Takes the job.
static void place_result(spool *s, job *j) {
    lockon_error error;
    if (!j->json) {
        lose(s, j->id);
        LOCKED(s, count_settled(s, j));
    } else if (!s->has_disk) {
        log_result(LOG_INFO, "result", j->json, "there is no state directory for the result");
        LOCKED(s, count_settled(s, j));
    } else if (!write_result(s, j, &error)) {
        // At once, since the daemon may never get to stop in good order.
        log_result(LOG_ERROR, "resultWrite", j->json, "a result is kept in memory only: %s",
                   error.message);
        courier_carry(s->courier, j->id, j->json);
        j->next = s->stuck;
        s->stuck = j;
        LOCKED(s, s->counts.stuck++);
        return;
    }
    job_free(j);
}

static void settle_receipt(spool_receipt *receipt, const lockon_error *refusal) {
    if (!receipt) return;
    if (refusal) receipt->error = *refusal;
    receipt->state = refusal ? RECEIPT_REFUSED : RECEIPT_KEPT;
}

static void open_match(spool *s, const job *j) {
    lockon_error error = {.message = "out of memory"};
    if (j->json && store_open_match(&s->store, j->id, j->json, &error)) {
        settle_receipt(j->receipt, NULL);
        return;
    }
    log_write(LOG_ERROR, "resultWrite", "an open match could not be saved: %s", error.message);
    if (j->receipt) store_forget(&s->store, j->id);
    LOCKED(s, s->counts.failed_writes++; s->counts.disk_refuses = true);
    settle_receipt(j->receipt, &error);
}

// Takes the job.
static void run_job(spool *s, job *j) {
    if (j->document) {
        j->json = result_line(j->document, replay_file_await(j->replay, j->replay_due_us));
        json_decref(j->document);
        j->document = NULL;
    }
    switch (j->kind) {
    case JOB_RESULT: place_result(s, j); return;
    case JOB_OPEN: open_match(s, j); break;
    case JOB_FORGET: store_forget(&s->store, j->id); break;
    }
    job_free(j);
}

static void run_queue(spool *s) {
    for (;;) {
        job *j;
        LOCKED(s, j = s->queue; s->queue = j ? j->next : NULL);
        if (!j) return;
        run_job(s, j);
    }
}

static bool retry(spool *s, job *j) {
    if (!courier_has_delivered(s->courier, j->id)) return write_result(s, j, NULL);
    store_forget(&s->store, j->id);
    LOCKED(s, count_settled(s, j));
    return true;
}

static void retry_stuck(spool *s) {
    for (job **link = &s->stuck, *j; (j = *link);) {
        if (!retry(s, j)) {
            link = &j->next;
            continue;
        }
        courier_drop(s->courier, j->id);
        *link = j->next;
        LOCKED(s, s->counts.stuck--);
        job_free(j);
    }
}

// Listing a large spool after every result would cost by the square of its size, and bookings wait
// for this thread.
static void roll_over(spool *s) {
    s->owes_listing = clock_monotonic_us() < s->next_listing_us;
    if (s->owes_listing) return;
    rollover_enforce(&s->rollover, &s->store, s->newest);
    LOCKED(s, s->counts.uncollected = s->rollover.booked;
           s->counts.rolled_over = s->rollover.deleted);
    s->next_listing_us =
        clock_monotonic_us() + (int64_t)(s->rollover.seen / 1000) * REST_US_A_THOUSAND;
}

// Nothing tells the daemon that the operator has freed space or collected results.
static void look_at_disk(spool *s) {
    retry_stuck(s);
    if (spool_count(s).disk_refuses && !s->stuck && store_has_room(&s->store)) {
        LOCKED(s, s->counts.disk_refuses = false);
    }
    if (s->has_disk && !s->courier) roll_over(s);
    s->next_look_us = clock_monotonic_us() + (int64_t)RETRY_MS * 1000;
}

static int sleep_ms(spool *s) {
    spool_counts counts = spool_count(s);
    if (counts.disk_refuses || counts.full || s->owes_listing) return RETRY_MS;
    return counts.uncollected > 0 ? RECOUNT_MS : WORKER_FOREVER;
}

static void run_writer(void *context) {
    spool *s = context;
    while (worker_sleep(&s->writer, sleep_ms(s))) {
        run_queue(s);
        if (clock_monotonic_us() >= s->next_look_us) look_at_disk(s);
    }
    run_queue(s);
    s->next_listing_us = 0;
    look_at_disk(s);
}

// ---- Starting and stopping

static void take_up_match(void *context, const char *id, char *json) {
    spool *s = context;
    job *j = calloc(1, sizeof *j);
    if (!j) {
        free(json); // its file is left for the next start
        return;
    }
    *j = (job){.kind = JOB_RESULT, .json = json, .closed = true, .next = s->queue};
    text_copy(j->id, sizeof j->id, id);
    s->queue = j;
    s->counts.unwritten++;
    s->counts.recovered++;
    json_t *result = json_loads(json, 0, NULL);
    const char *match_id = "", *end = "";
    json_unpack(result, "{ss ss}", "matchId", &match_id, "end", &end);
    log_write(LOG_WARNING, "resultRecovered",
              "match %s was left open by the last run, and has the result %s (%s)", match_id, id,
              end);
    json_decref(result);
}

static bool open_spool(spool *s, const spool_plan *plan, lockon_error *error) {
    if (s->has_disk) store_recover(&s->store, take_up_match, s);
    if (*plan->url) {
        s->courier = courier_start(&s->store, plan->url, plan->credentials, error);
        if (!s->courier) return false;
    }
    // Before the first booking can ask whether the spool is full.
    run_queue(s);
    look_at_disk(s);
    return worker_start(&s->writer, "lockon-spool", run_writer, s, error);
}

spool *spool_start(const spool_plan *plan, lockon_error *error) {
    spool *s = calloc(1, sizeof *s);
    if (!s) {
        error_set(error, "out of memory");
        return NULL;
    }
    s->has_disk = *plan->state_directory != '\0';
    if (s->has_disk) s->store = store_at(plan->state_directory);
    s->rollover.keep = plan->keep;
    seal_random(&s->id_salt, sizeof s->id_salt);
    pthread_mutex_init(&s->mutex, NULL);
    if (open_spool(s, plan, error)) return s;
    spool_stop(s, false);
    return NULL;
}

static void log_spooled(const spool *s) {
    store_listing l = store_list(&s->store);
    for (size_t i = 0; i < l.count; i++) {
        char *json = store_read(&s->store, l.entries[i]->d_name, NULL);
        if (json) log_result(LOG_WARNING, "resultUndelivered", json, "a result is still on disk");
        free(json);
    }
    store_listing_free(&l);
}

uint64_t spool_stop(spool *s, bool is_temporary) {
    if (!s) return 0;
    worker_stop(&s->writer, WORKER_FOREVER);
    courier_stop(s->courier);
    uint64_t unkept = s->counts.lost;
    for (job *j; (j = s->queue);) { // only after a start that failed
        s->queue = j->next;
        job_free(j);
    }
    for (job *j; (j = s->stuck);) {
        if (courier_has_delivered(s->courier, j->id)) {
            store_forget(&s->store, j->id);
        } else {
            log_result(LOG_ERROR, "resultUnwritten", j->json, "a result could not be written");
            unkept++;
        }
        s->stuck = j->next;
        job_free(j);
    }
    if (is_temporary && s->has_disk) log_spooled(s);
    courier_destroy(s->courier);
    rollover_free(&s->rollover);
    pthread_mutex_destroy(&s->mutex);
    free(s);
    return unkept;
}

// ---- The tick thread's side

// Needs the mutex. A job makes needless any update to the same match that still waits, and takes
// its place, so a disk that hangs does not make the queue grow. Returns that update, or NULL.
static job *join_queue(spool *s, job *j) {
    job **link = &s->queue;
    for (; *link; link = &(*link)->next) {
        if ((*link)->kind == JOB_OPEN && !(*link)->receipt && strcmp((*link)->id, j->id) == 0)
            break;
    }
    job *replaced = *link;
    j->next = replaced ? replaced->next : NULL;
    *link = j;
    s->counts.unwritten += j->kind == JOB_RESULT;
    s->unwritten_booked += j->kind == JOB_RESULT && j->booked;
    return replaced;
}

// Takes the document. Returns false without memory.
static bool enqueue(spool *s, job planned, const match_result *result) {
    job *j = malloc(sizeof *j), *replaced;
    if (!j) {
        json_decref(planned.document);
        return false;
    }
    *j = planned;
    j->booked = result->booked;
    if (j->document) j->replay = recording_share(result->recording);
    j->replay_due_us = clock_monotonic_us() + REPLAY_PATIENCE_US;
    LOCKED(s, replaced = join_queue(s, j));
    worker_wake(&s->writer);
    if (replaced) job_free(replaced);
    return true;
}

void spool_result_id(const spool *s, const match_result *result, char id[RESULT_ID_BYTES]) {
    result_make_id(result, s->id_salt, id);
}

static job plan_job(const spool *s, job_kind kind, const match_result *result) {
    job j = {.kind = kind};
    spool_result_id(s, result, j.id);
    return j;
}

void spool_open_match(spool *s, const match_result *standing, const char *server_name,
                      spool_receipt *receipt) {
    if (!s->has_disk) {
        settle_receipt(receipt, NULL);
        return;
    }
    job j = plan_job(s, JOB_OPEN, standing);
    j.document = standing_json(standing, j.id, server_name);
    j.receipt = receipt;
    if (!enqueue(s, j, standing)) {
        settle_receipt(receipt, &(lockon_error){.message = "out of memory"});
    }
}

void spool_add(spool *s, const match_result *result, const char *server_name) {
    job j = plan_job(s, JOB_RESULT, result);
    j.document = result_json(result, j.id, server_name);
    if (!enqueue(s, j, result)) lose(s, j.id);
}

void spool_forget_match(spool *s, const match_result *standing) {
    if (s->has_disk) enqueue(s, plan_job(s, JOB_FORGET, standing), standing);
}

void spool_set_credentials(spool *s, courier_credentials credentials) {
    courier_set_credentials(s->courier, credentials);
}

spool_counts spool_count(spool *s) {
    pthread_mutex_lock(&s->mutex);
    spool_counts counts = s->counts;
    courier_counts posts = courier_count(s->courier);
    uint32_t waiting =
        s->courier ? counts.unwritten + posts.waiting : s->unwritten_booked + counts.uncollected;
    pthread_mutex_unlock(&s->mutex);
    counts.delivered = posts.delivered;
    counts.failed_deliveries = posts.failed;
    counts.undelivered = posts.waiting;
    counts.full =
        counts.unwritten >= FULL_AT_UNWRITTEN || (s->has_disk && waiting >= s->rollover.keep);
    return counts;
}
