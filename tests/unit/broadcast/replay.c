#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

#include "content/content.h"
#include "os/file.h"
#include "replay/playhead.h"
#include "replay/verify.h"
#include "studio.h"

typedef struct tape {
    uint8_t *bytes;
    size_t size;
} tape;

static void count_release(void *count) {
    ++*(int *)count;
}

// Records whatever `script` plays, and reads the file back.
static tape record(void (*script)(studio *s)) {
    char directory[] = "/tmp/lockon-test-XXXXXX";
    lockon_error error = {""};
    cr_assert(mkdtemp(directory));
    recorder *r = recorder_start(&(recorder_plan){.directory = directory}, &error);
    cr_assert(r, "%s", error.message);
    studio *s = studio_create((feed_plan){.delay_ticks = 1800});
    char *yaml = content_print(&s->settings);
    int map_releases = 0;
    s->recording =
        recording_begin(r, &(recording_plan){&s->plan, yaml, s->feed, 1, 1800000000, count_release,
                                             &map_releases, .tentative = false});
    char *path = strdup(recording_path(s->recording));
    cr_assert(strstr(path, "/20270115T080000Z-arena1-___final-"), "%s", path);
    script(s);
    recording_end(s->recording);
    recorder_stop(r);
    cr_assert_eq(map_releases, 1);

    tape t = {0};
    t.bytes = (uint8_t *)file_read(path, 1 << 24, &t.size, &error);
    cr_assert(t.bytes && unlink(path) == 0 && rmdir(directory) == 0, "%s", error.message);
    free(path);
    free(yaml);
    studio_destroy(s);
    return t;
}

static replay *open_tape(tape t, size_t size) {
    return replay_from_file(fmemopen(t.bytes, size, "rb"), "tape", NULL);
}

static verify_outcome verify_tape(tape t, int64_t *ticks, lockon_error *error) {
    replay *r = open_tape(t, t.size);
    cr_assert(r);
    verify_outcome outcome = replay_verify(r, ticks, error);
    if (outcome == VERIFY_SAME) cr_assert_eq(replay_get_ending(r, NULL), REPLAY_WHOLE);
    replay_close(r);
    free(t.bytes);
    return outcome;
}

static void reload(studio *s) {
    char *yaml = content_print(&s->settings);
    cr_assert(world_retune(s->world, &s->settings, NULL));
    recording_retune(s->recording, yaml);
    free(yaml);
}

static void play_every_command(studio *s) {
    studio_run(s, 100);
    const command commands[] = {
        {COMMAND_JOIN, 9,
         .join =
             {"guest", 1, COMMAND_ANY, {2, 1}, 2, {LOCKON_DEVICE_TOUCH, true, true, 0.3f}, true}},
        {COMMAND_SET, 9,
         .set = {.fields = SET_POSITION | SET_TELEPORT | SET_VELOCITY | SET_AIM | SET_THREAT |
                           SET_HEALTH | SET_FULL_HEALTH | SET_BODY | SET_TIER,
                 .position = {0.1f, 2, -0.0f},
                 .velocity = {1e-20f, 0, 1},
                 .aim = {0, 1, 0},
                 .threat = 0.7f,
                 .health = 33.3f,
                 .full_health = 90,
                 .radius = 0.7f,
                 .height = 2.1f,
                 .eye = 0.3f,
                 .tier = LOCKON_TIER_BOSS}},
        {COMMAND_CHOOSE, 1, .choose = {{LOCKON_DEVICE_MOUSE, .assist_reduction = 1}, 1}},
        {COMMAND_INPUT, 2,
         .input = {.input = {.camera = {0, 1, 2}, .look = 0.5f, .pressed = LOCKON_BUTTON_ATTACK},
                   .claim = {1, 3, s->tick - 2, s->tick - 4, .view_fraction = 0.25f},
                   .window_ticks = 9}},
        {COMMAND_MATCH, .match = MATCH_PAUSE},
        {COMMAND_MATCH, .match = MATCH_RESUME},
        {COMMAND_LEAVE, 3, .leave = {true}},
        {COMMAND_MATCH, .match = MATCH_RESTART_ROUND},
    };
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) studio_step(s, &commands[i], 1);

    s->settings.weapons[0].speed_m_s *= 2;
    reload(s);
    studio_run(s, 300);
}

Test(replay, every_kind_of_command_and_a_reload_simulate_again) {
    int64_t ticks;
    lockon_error error;
    cr_assert_eq(verify_tape(record(play_every_command), &ticks, &error), VERIFY_SAME, "%s",
                 error.message);
    cr_assert_eq(ticks, 408);
}

// The first reload moves the missiles in flight to a retired weapon, though the second undoes it.
static void play_with_a_reload_undone(studio *s) {
    for (int i = 0; i < 1000 && world_projectile_count(s->world) == 0; i++) studio_run(s, 1);
    weapon_settings *weapon = &s->settings.weapons[world_projectile(s->world, 0).weapon];
    weapon->damage *= 2;
    reload(s);
    weapon->damage /= 2;
    reload(s);
    studio_run(s, 100);
}

Test(replay, two_reloads_in_one_tick_simulate_again) {
    int64_t ticks;
    lockon_error error;
    cr_assert_eq(verify_tape(record(play_with_a_reload_undone), &ticks, &error), VERIFY_SAME, "%s",
                 error.message);
}

static void play_with_an_unrecorded_command(studio *s) {
    studio_run(s, 75);
    world_step(s->world, &(command){COMMAND_SET, 2, .set = {SET_HEALTH, .health = 99}}, 1);
    feed_tick(s->feed, s->world, ++s->tick);
    recording_tick(s->recording, s->world, NULL, 0);
    studio_run(s, 30);
}

Test(replay, verify_names_the_first_tick_that_differs) {
    int64_t ticks;
    lockon_error error;
    cr_assert_eq(verify_tape(record(play_with_an_unrecorded_command), &ticks, &error),
                 VERIFY_DIFFERENT);
    cr_assert(strstr(error.message, "tick 1075 (at 1.25 s) is the first"), "%s", error.message);
}

static void play_briefly(studio *s) {
    studio_run(s, 100);
}

static int64_t count_ticks(replay *r) {
    int64_t count = 0;
    for (replay_tick tick; replay_next(r, &tick);) count++;
    return count;
}

Test(replay, another_simulation_version_can_be_read_but_not_verified) {
    tape t = record(play_briefly);
    replay *r = open_tape(t, t.size);
    ((replay_header *)replay_get_header(r))->simulation_version++;
    int64_t ticks;
    lockon_error error;
    cr_assert_eq(replay_verify(r, &ticks, &error), VERIFY_IMPOSSIBLE);
    cr_assert(strstr(error.message, "simulation version"), "%s", error.message);
    cr_assert_eq(count_ticks(r), 100);
    replay_close(r);
    free(t.bytes);
}

Test(replay, wherever_it_is_cut_it_gives_whole_chunks_and_says_so) {
    tape t = record(play_briefly);
    int64_t last = 0;
    for (size_t size = t.size % 7 + 1; size < t.size; size += size + 60 < t.size ? 7 : 1) {
        replay *r = open_tape(t, size);
        if (!r) continue;
        int64_t ticks = count_ticks(r);
        if (ticks < last || (ticks % 30 && ticks != 100) ||
            replay_get_ending(r, NULL) != REPLAY_CUT)
            cr_assert_fail("cut at %zu of %zu", size, t.size);
        last = ticks;
        replay_close(r);
    }
    cr_assert_eq(last, 100);
    free(t.bytes);
}

static byte_buffer all_frames(replay *r) {
    byte_buffer all = {0};
    for (replay_tick tick; replay_next(r, &tick);)
        buffer_append(&all, tick.frames.data, tick.frames.size);
    return all;
}

Test(replay, a_flipped_bit_never_changes_what_is_shown) {
    tape t = record(play_briefly);
    replay *r = open_tape(t, t.size);
    byte_buffer truth = all_frames(r);
    replay_close(r);
    for (size_t at = 0; at < t.size; at += 11) {
        t.bytes[at] ^= 1 << at % 8;
        if ((r = open_tape(t, t.size))) {
            byte_buffer shown = all_frames(r);
            bool claims_whole = replay_get_ending(r, NULL) == REPLAY_WHOLE;
            if (shown.size > truth.size || (claims_whole && shown.size < truth.size) ||
                (shown.size && memcmp(shown.data, truth.data, shown.size) != 0))
                cr_assert_fail("byte %zu", at);
            buffer_free(&shown);
            replay_close(r);
        }
        t.bytes[at] ^= 1 << at % 8;
    }
    cr_assert_gt(truth.size, 0);
    buffer_free(&truth);
    free(t.bytes);
}

Test(replay, a_seek_to_any_tick_opens_like_a_new_stream_and_plays_on) {
    tape t = record(play_briefly);
    replay *r = open_tape(t, t.size);
    playhead *p = playhead_create(r);
    const lockon_tick first = STUDIO_FIRST_TICK, last = first + 99;
    for (lockon_tick wanted = last + 2; wanted > first - 3; wanted--) {
        lockon_tick due = wanted < first ? first : wanted > last ? last : wanted;
        byte_buffer frames = {0};
        watcher w = {0};
        playhead_seek(p, wanted, &frames);
        watcher_take(&w, (stream_bytes){frames.data, frames.size});
        cr_assert(w.frame_count == 4 && w.opening[0] == STREAM_MAP && w.opening[3] == STREAM_STATE);
        cr_assert(playhead_tick(p) == due && w.newest_tick <= due && w.newest_tick > due - 3);
        cr_assert_eq(playhead_step(p, &frames), due < last);
        buffer_free(&frames);
        buffer_free(&w.frames);
    }
    playhead_destroy(p);
    replay_close(r);
    free(t.bytes);
}
