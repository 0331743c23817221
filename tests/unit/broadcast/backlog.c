// A recorder whose thread is held up, as by a disk that has stopped answering.
#include <criterion/criterion.h>
#include <semaphore.h>
#include <string.h>
#include <unistd.h>

#include "replay/reader.h"
#include "studio.h"

enum { MIB = 1 << 20, CHUNK_MIB = 4, QUEUE_MIB = 64 };

static char directory[] = "/tmp/lockon-test-XXXXXX";
static recorder *shared;
static sem_t disk;
static int warnings;

static void count_warning(void *context, const char *text) {
    (void)context;
    cr_assert(strstr(text, "the disk is too slow"), "%s", text);
    warnings++;
}

// The recorder's thread calls this before it writes a file's header.
static void wait_for_disk(void *owner) {
    (void)owner;
    while (sem_wait(&disk) != 0) continue;
}

static void start(void) {
    cr_assert(mkdtemp(directory) && sem_init(&disk, 0, 0) == 0);
    shared = recorder_start(&(recorder_plan){.directory = directory, .warn = count_warning}, NULL);
    cr_assert(shared);
}

static void stop(void) {
    recorder_stop(shared);
    rmdir(directory);
}

TestSuite(backlog, .init = start, .fini = stop, .timeout = 120);

static int count_ticks_and_remove(const char *path) {
    replay *r = replay_open(path, NULL);
    cr_assert(r);
    int count = 0;
    for (replay_tick tick; replay_next(r, &tick);) count++;
    cr_assert_neq(replay_get_ending(r, NULL), REPLAY_DAMAGED);
    replay_close(r);
    cr_assert_eq(unlink(path), 0);
    return count;
}

// Each tick is a chunk, which a reload's text pads. Returns how many reached the file.
static int record_while_stalled(int total_mib) {
    static char padding[CHUNK_MIB * MIB];
    memset(padding, '#', sizeof padding - 1);
    studio *s = studio_create((feed_plan){0});
    s->recording = recording_begin(
        shared, &(recording_plan){&s->plan, "", s->feed, .arena = 1, .release_map = wait_for_disk});
    char *path = strdup(recording_path(s->recording));
    for (int mib = 0; mib < total_mib; mib += CHUNK_MIB) {
        recording_retune(s->recording, padding);
        studio_run(s, 1);
    }
    recording_end(s->recording);
    sem_post(&disk);

    // Files are written in turn, so this one's header shows that the other is finished.
    recording *next = recording_begin(shared, &(recording_plan){&s->plan, "", s->feed, .arena = 2});
    replay_file *file = recording_share(next);
    cr_assert(replay_file_await(file, INT64_MAX), "the next match is recorded");
    replay_file_release(file);
    recording_discard(next);

    int ticks = count_ticks_and_remove(path);
    free(path);
    studio_destroy(s);
    return ticks;
}

Test(backlog, one_below_64_mib_is_written_whole) {
    cr_assert_eq(record_while_stalled(QUEUE_MIB - CHUNK_MIB), QUEUE_MIB / CHUNK_MIB - 1);
    cr_assert(warnings == 0 && recorder_count(shared).failed == 0);
}

Test(backlog, ten_times_that_stops_the_recording_with_one_warning_and_keeps_its_start) {
    cr_assert_eq(record_while_stalled(10 * QUEUE_MIB), QUEUE_MIB / CHUNK_MIB - 1);
    cr_assert(warnings == 1 && recorder_count(shared).failed == 1);
}
