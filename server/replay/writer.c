#include "writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "base/error.h"
#include "format.h"
#include "navigation/navigation.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/thread.h"

enum { MAX_QUEUED_BYTES = 64 << 20, ZSTD_LEVEL = 1, RETENTION_STEPS = 32, AWAIT_STEP_US = 1000 };

// Measuring a large directory as each replay closes would hold up the other recordings. This rest,
// for each thousand replays measured, is some fifty times what that takes.
enum { REST_US_A_THOUSAND = 200000 };

// A chunk to write, unless it is a file's `opening` or `closing`.
typedef struct job {
    struct job *next;
    replay_file *file;
    byte_buffer chunk;
} job;

struct replay_file {
    recorder *recorder;
    char *path;
    atomic_uint references, queued_chunks;
    atomic_bool has_header, stopped, discarded;
    bool started;         // the opening has been queued; the tick thread's
    job opening, closing; // here, so that they cannot fail for want of memory

    // Until the opening has been written.
    replay_header header;
    char *settings_yaml;
    const map *map;
    const navigation *navigation; // or NULL; it lasts as long as the map
    void (*release_map)(void *map_owner);
    void *map_owner;

    // The writer's thread.
    int fd; // -1 before the first chunk, and once broken
    bool broken;
};

struct recorder {
    recorder_plan plan;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    job *first, *last;
    size_t queued_bytes;
    bool stopping;

    atomic_uint_fast64_t written_bytes, failed;
    atomic_bool warned; // until a recording next ends well

    // The writer's thread.
    ZSTD_CCtx *zstd;
    byte_buffer compressed;
    uint64_t enforced_at_bytes;
    int64_t rested_at_us;
};

static void count_failure(recorder *r, const char *path, const char *cause) {
    r->failed++;
    if (atomic_exchange(&r->warned, true) || !r->plan.warn) return;
    lockon_error line;
    error_set(&line, "recording stopped, and the match goes on: %s: %s", path, cause);
    r->plan.warn(r->plan.context, line.message);
}

void writer_abandon(replay_file *file, const char *cause) {
    if (!atomic_exchange(&file->stopped, true)) count_failure(file->recorder, file->path, cause);
}

bool writer_stopped(const replay_file *file) {
    return file->stopped;
}

static bool write_all(replay_file *file, const uint8_t *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(file->fd, bytes, size);
        if (written < 0 && errno != EINTR) return false;
        if (written < 0) continue;
        file->recorder->written_bytes += (size_t)written;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

// The lock tells any daemon that shares the directory to leave the file alone. One that is starting
// may take it for a stub just before that.
static int open_locked(const char *path) {
    for (;;) {
        int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0640);
        if (fd < 0) return fd;
        flock(fd, LOCK_EX);
        struct stat status;
        if (fstat(fd, &status) != 0 || status.st_nlink > 0) return fd;
        close(fd);
    }
}

static bool create(replay_file *file) {
    uint8_t opening[MAGIC_BYTES + WORD_BYTES] = REPLAY_MAGIC;
    word_store(opening + MAGIC_BYTES, REPLAY_FORMAT);
    directory_create(file->recorder->plan.directory, NULL); // it may have been cleared away
    file->fd = open_locked(file->path);
    return file->fd >= 0 && write_all(file, opening, sizeof opening);
}

// Sets errno on failure.
static bool write_chunk(recorder *r, replay_file *file, const byte_buffer *chunk) {
    size_t bound = ZSTD_compressBound(chunk->size);
    uint8_t *out = chunk->failed ? NULL : buffer_reserve(&r->compressed, WORD_BYTES + bound);
    size_t size =
        out ? ZSTD_compress2(r->zstd, out + WORD_BYTES, bound, chunk->data, chunk->size) : 0;
    if (!out || ZSTD_isError(size)) {
        errno = ENOMEM;
        return false;
    }
    word_store(out, (uint32_t)size);
    return (file->fd >= 0 || create(file)) && write_all(file, out, WORD_BYTES + size);
}

static void enforce_retention(recorder *r) {
    r->enforced_at_bytes = r->written_bytes;
    if (r->plan.keep_bytes == 0) return;
    const int64_t thousands = retention_enforce(r->plan.directory, r->plan.keep_bytes) / 1000;
    r->rested_at_us = clock_monotonic_us() + thousands * REST_US_A_THOUSAND;
}

// Empties the chunk.
static void append(recorder *r, replay_file *file, byte_buffer *chunk) {
    // Chunks that were queued before the tick thread gave up are still good.
    if (!file->broken && !write_chunk(r, file, chunk)) {
        writer_abandon(file, strerror(errno));
        if (file->fd >= 0) {
            // Without its header it is no replay, and a full disk would collect one a match.
            if (chunk == &file->opening.chunk) unlink(file->path);
            close(file->fd);
        }
        file->fd = -1;
        file->broken = true;
    }
    if (!file->broken) file->has_header = true;
    buffer_free(chunk);
    file->queued_chunks--;
    if (r->written_bytes - r->enforced_at_bytes > r->plan.keep_bytes / RETENTION_STEPS)
        enforce_retention(r);
}

static void begin(recorder *r, replay_file *file) {
    replay_header *h = &file->header;
    uint8_t *encoded = map_encode(file->map, &h->map.size);
    const navigation *n = file->navigation;
    uint8_t *walkable = n ? navigation_encode(n, &h->navigation.size) : NULL;
    if (file->release_map) file->release_map(file->map_owner);
    h->map.bytes = encoded;
    h->navigation.bytes = walkable;
    h->settings_yaml = (byte_span){(uint8_t *)file->settings_yaml, strlen(file->settings_yaml)};

    byte_buffer *chunk = &file->opening.chunk;
    chunk->failed = !encoded || (h->navigation.size && !walkable);
    if (!chunk->failed &&
        buffer_reserve(chunk, h->map.size + h->navigation.size + h->settings_yaml.size))
        buffer_pack(chunk, header_pack, h);
    free(encoded);
    free(walkable);
    free(file->settings_yaml);
    append(r, file, chunk);
    buffer_free(&r->compressed); // it has grown to the size of the map
}

static void finish(recorder *r, replay_file *file) {
    if (file->discarded) {
        if (file->has_header) unlink(file->path);
        if (file->fd >= 0) close(file->fd);
    } else if (file->fd >= 0) {
        if (fdatasync(file->fd) != 0) writer_abandon(file, strerror(errno));
        // Still locked, so the replay that a result has just named is not the one to go.
        if (clock_monotonic_us() >= r->rested_at_us) enforce_retention(r);
        close(file->fd);
    }
    if (!file->stopped) r->warned = false;
    replay_file_release(file);
}

// NULL once the recorder is stopping and nothing is left.
static job *next_job(recorder *r) {
    pthread_mutex_lock(&r->lock);
    while (!r->first && !r->stopping) pthread_cond_wait(&r->has_work, &r->lock);
    job *j = r->first;
    if (j) {
        r->first = j->next;
        r->queued_bytes -= j->chunk.size;
    }
    pthread_mutex_unlock(&r->lock);
    return j;
}

static void *work(void *argument) {
    recorder *r = argument;
    retention_remove_stubs(r->plan.directory);
    enforce_retention(r);
    for (job *j; (j = next_job(r));) {
        if (j == &j->file->opening) {
            begin(r, j->file);
        } else if (j == &j->file->closing) {
            finish(r, j->file);
        } else {
            append(r, j->file, &j->chunk);
            free(j);
        }
    }
    return NULL;
}

static bool enqueue(recorder *r, job *j) {
    pthread_mutex_lock(&r->lock);
    bool fits = r->queued_bytes + j->chunk.size <= MAX_QUEUED_BYTES;
    if (fits) {
        *(r->first ? &r->last->next : &r->first) = j;
        r->last = j;
        j->file->queued_chunks += j != &j->file->closing;
        r->queued_bytes += j->chunk.size;
    }
    pthread_mutex_unlock(&r->lock);
    pthread_cond_signal(&r->has_work);
    return fits;
}

replay_file *writer_open(recorder *r, const char *name, const replay_header *header,
                         const recording_plan *plan) {
    replay_file *file = malloc(sizeof *file);
    char *path, *yaml = plan->settings_yaml ? strdup(plan->settings_yaml) : NULL;
    if (!file || !yaml || asprintf(&path, "%s/%s", r->plan.directory, name) < 0) {
        count_failure(r, name, strerror(ENOMEM));
        if (plan->release_map) plan->release_map(plan->map_owner);
        free(yaml);
        free(file);
        return NULL;
    }
    *file = (replay_file){
        .recorder = r,
        .path = path,
        .references = 1,
        .opening.file = file,
        .closing.file = file,
        .header = *header,
        .settings_yaml = yaml,
        .map = plan->world->map,
        .navigation = plan->world->navigation,
        .release_map = plan->release_map,
        .map_owner = plan->map_owner,
        .fd = -1,
    };
    return file;
}

void writer_start(replay_file *file) {
    if (file->started) return;
    file->started = true;
    enqueue(file->recorder, &file->opening);
}

const char *writer_path(const replay_file *file) {
    return file->path;
}

replay_file *writer_retain(replay_file *file) {
    file->references++;
    return file;
}

const char *replay_file_await(const replay_file *file, int64_t until_us) {
    if (!file) return NULL;
    while (file->queued_chunks > 0 && !file->stopped && clock_monotonic_us() < until_us) {
        usleep(AWAIT_STEP_US);
    }
    return file->has_header && !file->stopped ? file->path : NULL;
}

void replay_file_release(replay_file *file) {
    if (!file || --file->references > 0) return;
    free(file->path);
    free(file);
}

void writer_append(replay_file *file, byte_buffer *chunk) {
    writer_start(file);
    job *j = chunk->failed || file->stopped ? NULL : malloc(sizeof *j);
    if (j) *j = (job){.file = file, .chunk = *chunk};
    if (j && enqueue(file->recorder, j)) {
        *chunk = (byte_buffer){0};
        return;
    }
    writer_abandon(file, j ? "the disk is too slow" : strerror(ENOMEM));
    buffer_free(chunk);
    free(j);
}

void writer_close(replay_file *file) {
    if (file->started) {
        enqueue(file->recorder, &file->closing);
        return;
    }
    if (file->release_map) file->release_map(file->map_owner);
    free(file->settings_yaml);
    replay_file_release(file);
}

void writer_discard(replay_file *file) {
    file->discarded = true;
    writer_close(file);
}

static void release(recorder *r) {
    pthread_mutex_destroy(&r->lock);
    pthread_cond_destroy(&r->has_work);
    ZSTD_freeCCtx(r->zstd);
    buffer_free(&r->compressed);
    free((char *)r->plan.directory);
    free(r);
}

recorder *recorder_start(const recorder_plan *plan, lockon_error *error) {
    if (!directory_create(plan->directory, error)) return NULL;
    // Results name their replays for other programs, which have other working directories.
    char *directory = realpath(plan->directory, NULL);
    recorder *r = directory && access(directory, W_OK | X_OK) == 0 ? calloc(1, sizeof *r) : NULL;
    if (!r) {
        error_set(error, "cannot record to %s: %s", plan->directory, strerror(errno));
        free(directory);
        return NULL;
    }
    r->plan = *plan;
    r->plan.directory = directory;
    pthread_mutex_init(&r->lock, NULL);
    pthread_cond_init(&r->has_work, NULL);
    if ((r->zstd = ZSTD_createCCtx())) {
        ZSTD_CCtx_setParameter(r->zstd, ZSTD_c_compressionLevel, ZSTD_LEVEL);
        ZSTD_CCtx_setParameter(r->zstd, ZSTD_c_checksumFlag, 1);
        if (thread_start(&r->thread, "recorder", work, r)) return r;
    }
    error_set(error, "cannot start the recorder: out of memory or threads");
    release(r);
    return NULL;
}

void recorder_stop(recorder *r) {
    if (!r) return;
    pthread_mutex_lock(&r->lock);
    r->stopping = true;
    pthread_mutex_unlock(&r->lock);
    pthread_cond_signal(&r->has_work);
    pthread_join(r->thread, NULL);
    release(r);
}

recorder_counts recorder_count(const recorder *r) {
    return (recorder_counts){r->written_bytes, r->failed};
}
