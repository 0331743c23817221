#include "support/log.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/names.h"
#include "base/text.h"
#include "base/token_bucket.h"
#include "os/clock.h"
#include "support/worker.h"

enum {
    MESSAGE_BYTES = 1024,
    LINE_BYTES = 2 * MESSAGE_BYTES + 256, // JSON can double a message
    QUEUE_BYTES = 128 << 10,
    MAX_KINDS = 64,
    REFILL_S = 10,    // for a whole burst
    INFO_BURST = 300, // a full arena may join at once
    WARNING_BURST = 5,
    STOP_PATIENCE_MS = 1000,
    RESULT_QUEUE_BYTES = 64 << 20,
    RESULT_STOP_PATIENCE_MS = 10000,
};

typedef struct line_kind {
    const char *event;
    log_level level;
    token_bucket allowance;
    uint64_t left_out;
    int64_t count_due_us; // when to say how many
} line_kind;

typedef struct result_line {
    struct result_line *next;
    size_t size;
    char text[];
} result_line;

static const name_list level_names = NAME_LIST(LOG_LEVELS);

static struct {
    pthread_mutex_t mutex;
    worker writer;
    bool started;
    int descriptor;
    log_level least;
    log_format format;
    line_kind kinds[MAX_KINDS];
    // One is filled while the writer empties the other.
    char queues[2][QUEUE_BYTES];
    size_t filling, size;
    result_line *first_result, *last_result;
    size_t result_bytes; // queued, or being written
    log_counters counters;
    uint64_t dropped_reported;
} logger = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static void format_time(char *out, size_t capacity) {
    int64_t wall_us = clock_wall_us();
    time_t seconds = (time_t)(wall_us / 1000000);
    struct tm utc;
    size_t size = strftime(out, capacity, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &utc));
    snprintf(out + size, capacity - size, ".%03dZ", (int)(wall_us / 1000 % 1000));
}

// Printable text holds no control characters, which leaves two to escape.
static const char *json_quoted(char *out, const char *printable) {
    char *at = out;
    for (; *printable; printable++) {
        if (*printable == '"' || *printable == '\\') *at++ = '\\';
        *at++ = *printable;
    }
    *at = '\0';
    return out;
}

static size_t format_line(char line[LINE_BYTES], log_level level, const char *event,
                          const char *message) {
    char time[40], printable[MESSAGE_BYTES], quoted[2 * MESSAGE_BYTES];
    format_time(time, sizeof time);
    text_printable(printable, sizeof printable, message);
    const char *level_name = name_of(&level_names, level);
    if (logger.format == LOG_JSON) {
        snprintf(line, LINE_BYTES,
                 "{\"time\":\"%s\",\"level\":\"%s\",\"event\":\"%s\",\"message\":\"%s\"}\n", time,
                 level_name, event, json_quoted(quoted, printable));
    } else {
        snprintf(line, LINE_BYTES, "%s %s %s\n", time, level_name, printable);
    }
    return strlen(line);
}

static void enqueue(log_level level, const char *event, const char *message) {
    char line[LINE_BYTES];
    size_t size = format_line(line, level, event, message);
    if (size > QUEUE_BYTES - logger.size) {
        logger.counters.dropped++;
        return;
    }
    memcpy(logger.queues[logger.filling] + logger.size, line, size);
    if (logger.size == 0 && logger.started) worker_wake(&logger.writer);
    logger.size += size;
}

static void count_left_out(line_kind *kind) {
    char message[128];
    snprintf(message, sizeof message, "%" PRIu64 " more \"%s\" lines were left out", kind->left_out,
             kind->event);
    enqueue(kind->level, kind->event, message);
    kind->left_out = 0;
}

// Should there ever be more kinds than slots, the rest share the last one's allowance.
static line_kind *kind_of(log_level level, const char *event) {
    line_kind *kind = logger.kinds;
    while (kind < logger.kinds + MAX_KINDS - 1 && kind->event &&
           (kind->level != level || strcmp(kind->event, event) != 0)) {
        kind++;
    }
    if (!kind->event) *kind = (line_kind){.event = event, .level = level};
    return kind;
}

static bool within_allowance(log_level level, const char *event) {
    line_kind *kind = kind_of(level, event);
    int64_t now_us = clock_monotonic_us();
    uint32_t burst = level == LOG_INFO ? INFO_BURST : WARNING_BURST;
    // A rate is a whole number of tokens a second, so a line costs one for each second of refill.
    if (token_bucket_take(&kind->allowance, burst, REFILL_S, REFILL_S, now_us)) return true;
    if (kind->left_out++ == 0) {
        kind->count_due_us = now_us + REFILL_S * 1000000;
        if (logger.started) worker_wake(&logger.writer); // so that it comes back then
    }
    logger.counters.suppressed++;
    return false;
}

static void enqueue_formatted(log_level level, const char *event, const char *format,
                              va_list arguments) {
    char message[MESSAGE_BYTES];
    vsnprintf(message, sizeof message, format, arguments);
    enqueue(level, event, message);
}

void log_write(log_level level, const char *event, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&logger.mutex);
    if (level >= logger.least && within_allowance(level, event)) {
        enqueue_formatted(level, event, format, arguments);
    }
    pthread_mutex_unlock(&logger.mutex);
    va_end(arguments);
}

void log_announce(const char *event, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&logger.mutex);
    enqueue_formatted(LOG_INFO, event, format, arguments);
    pthread_mutex_unlock(&logger.mutex);
    va_end(arguments);
}

// The same value on one line and in ASCII, so that no player's name can steer a terminal.
static char *printable_json(const char *json) {
    json_t *value = json_loads(json, 0, NULL);
    char *text = json_dumps(value, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    json_decref(value);
    return text;
}

static bool enqueue_result(log_level level, const char *event, const char *message,
                           const char *result) {
    char start[LINE_BYTES];
    size_t start_size = format_line(start, level, event, message);
    bool as_json = logger.format == LOG_JSON;
    start[start_size - strlen(as_json ? "}\n" : "\n")] = '\0';
    const char *joint = as_json ? ",\"result\":" : ": ";
    size_t size = start_size + strlen(joint) + strlen(result);
    result_line *line =
        size <= RESULT_QUEUE_BYTES - logger.result_bytes ? malloc(sizeof *line + size + 1) : NULL;
    if (!line) return false;
    *line = (result_line){.size = size};
    snprintf(line->text, size + 1, "%s%s%s%s\n", start, joint, result, as_json ? "}" : "");
    *(logger.first_result ? &logger.last_result->next : &logger.first_result) = line;
    logger.last_result = line;
    logger.result_bytes += size;
    if (logger.started) worker_wake(&logger.writer);
    return true;
}

void log_result(log_level level, const char *event, const char *json, const char *format, ...) {
    char message[MESSAGE_BYTES], *result = printable_json(json);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    pthread_mutex_lock(&logger.mutex);
    if (!result || !enqueue_result(level, event, message, result)) logger.counters.dropped++;
    pthread_mutex_unlock(&logger.mutex);
    free(result);
}

// Returns whether a count is still to be given.
static bool report_omissions(bool last) {
    bool owed = false;
    int64_t now_us = clock_monotonic_us();
    for (line_kind *kind = logger.kinds; kind < logger.kinds + MAX_KINDS; kind++) {
        if (kind->left_out && (last || now_us >= kind->count_due_us)) count_left_out(kind);
        owed |= kind->left_out > 0;
    }
    return owed;
}

static void report_drops(void) {
    if (logger.counters.dropped == logger.dropped_reported) return;
    char message[128];
    snprintf(message, sizeof message, "%" PRIu64 " lines were lost because the log was not read",
             logger.counters.dropped - logger.dropped_reported);
    logger.dropped_reported = logger.counters.dropped;
    enqueue(LOG_WARNING, "log", message);
}

static void write_all(const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(logger.descriptor, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = logger.descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return;
        }
    }
}

static void write_results(result_line *first) {
    for (result_line *line; (line = first);) {
        first = line->next;
        write_all(line->text, line->size);
        LOCKED(&logger, logger.result_bytes -= line->size);
        free(line);
    }
}

static void run_writer(void *unused) {
    (void)unused;
    for (bool last = false;;) {
        pthread_mutex_lock(&logger.mutex);
        bool owed = report_omissions(last);
        const char *bytes = logger.queues[logger.filling];
        size_t size = logger.size;
        logger.filling ^= 1;
        logger.size = 0;
        result_line *results = logger.first_result;
        logger.first_result = NULL;
        report_drops();
        pthread_mutex_unlock(&logger.mutex);
        write_results(results);
        write_all(bytes, size);
        if (last && size == 0) return;
        last = !worker_sleep(&logger.writer, owed ? 1000 : WORKER_FOREVER);
    }
}

bool log_start(int descriptor, lockon_error *error) {
    pthread_mutex_lock(&logger.mutex);
    logger.descriptor = descriptor;
    bool started = worker_start(&logger.writer, "lockon-log", run_writer, NULL, error);
    logger.started = started;
    pthread_mutex_unlock(&logger.mutex);
    return started;
}

void log_stop(void) {
    pthread_mutex_lock(&logger.mutex);
    logger.started = false;
    int patience_ms = logger.result_bytes > 0 ? RESULT_STOP_PATIENCE_MS : STOP_PATIENCE_MS;
    pthread_mutex_unlock(&logger.mutex);
    worker_stop(&logger.writer, patience_ms);
}

void log_configure(log_level least, log_format format) {
    pthread_mutex_lock(&logger.mutex);
    logger.least = least;
    logger.format = format;
    pthread_mutex_unlock(&logger.mutex);
}

log_counters log_count(void) {
    pthread_mutex_lock(&logger.mutex);
    log_counters counters = logger.counters;
    pthread_mutex_unlock(&logger.mutex);
    return counters;
}
