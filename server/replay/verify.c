#include "replay/verify.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "content/content.h"
#include "feed/narrator.h"
#include "navigation/navigation.h"
#include "sim/settings.h"
#include "stream/stream_frame.h"

typedef struct rerun {
    settings settings;
    map *map;
    navigation *navigation;
    world *world;
    narrator *narrator;
    byte_buffer told, recorded; // a tick's events
} rerun;

static bool parse_settings(rerun *run, byte_span yaml, lockon_error *error) {
    return content_parse((const char *)yaml.bytes, yaml.size, &run->settings, error);
}

// Two reloads in one tick can leave another world than the second alone would.
static bool reload(rerun *run, byte_span all, lockon_error *error) {
    for (size_t at = 0, size; at < all.size; at += size + 1) {
        const uint8_t *yaml = all.bytes + at, *end = memchr(yaml, 0, all.size - at);
        size = end ? (size_t)(end - yaml) : all.size - at;
        if (!parse_settings(run, (byte_span){yaml, size}, error) ||
            !world_retune(run->world, &run->settings, error))
            return false;
    }
    return true;
}

static bool begin(rerun *run, const replay_header *h, lockon_error *error) {
    if (h->simulation_version != SIMULATION_VERSION) {
        return error_fail(error,
                          "Lockon %s recorded it with simulation version %" PRIu32
                          ", and this is version %d; events, explain, summary and serve still work",
                          h->release, h->simulation_version, SIMULATION_VERSION);
    }
    if (!(run->narrator = narrator_create())) return error_fail(error, "out of memory");
    if (!parse_settings(run, h->settings_yaml, error) ||
        !(run->map = map_decode(h->map.bytes, h->map.size, error)))
        return false;
    if (h->navigation.size &&
        !(run->navigation = navigation_decode(h->navigation.bytes, h->navigation.size, error)))
        return false;
    if (run->navigation && run->navigation->map_hash != map_hash(run->map))
        return error_fail(error, "the navigation is that of another map");
    narrator_set_scene(run->narrator, &(scene){.settings = &run->settings});
    world_plan plan = {
        .settings = &run->settings,
        .map = run->map,
        .navigation = run->navigation,
        .match_id = h->match_id,
        .seed = (uint64_t)h->seed_high << 32 | h->seed_low,
        .first_tick = h->first_tick,
        .player_capacity = h->player_capacity,
        .projectile_capacity = h->projectile_capacity,
        .wait_for_start = h->wait_for_start,
        .last_ids = {h->last_actor_id, h->last_projectile_id},
    };
    return (run->world = world_create(&plan, error)) != NULL;
}

static void pack_event(void *buffer, const stream_frame *frame) {
    if (frame->kind == STREAM_EVENT) stream_pack(buffer, frame);
}

// The hash covers the state but not the stored events, which are what `explain` answers from.
static bool same_events(rerun *run, const replay_tick *tick) {
    run->told.size = run->recorded.size = 0;
    narrate(run->narrator, run->world, tick->tick, NARRATE_EVENTS, pack_event, &run->told);
    stream_bytes rest = tick->frames, frame;
    for (uint32_t kind; stream_split(&rest, &frame, &kind);)
        if (kind == STREAM_EVENT) buffer_append(&run->recorded, frame.data, frame.size);
    return run->told.size == run->recorded.size &&
           (run->told.size == 0 || memcmp(run->told.data, run->recorded.data, run->told.size) == 0);
}

static verify_outcome compare(rerun *run, replay *r, int64_t *ticks, lockon_error *error) {
    const replay_header *h = replay_get_header(r);
    // Another release may give the same events more fields.
    bool compare_events = strcmp(h->release, LOCKON_VERSION) == 0;
    replay_tick tick;
    const command *commands;
    size_t count;
    for (; replay_next(r, &tick) && replay_commands(r, &tick, &commands, &count); ++*ticks) {
        if (!reload(run, tick.settings_yaml, error)) return VERIFY_IMPOSSIBLE;
        world_step(run->world, commands, count);

        bool same_state = (uint32_t)world_hash(run->world) == tick.hash;
        if (same_state && (!compare_events || same_events(run, &tick))) continue;
        error_set(error, "tick %" PRId64 " (at %.2f s) is the first that differs, in its %s",
                  tick.tick, (double)*ticks / h->tick_rate, same_state ? "events" : "state hash");
        return VERIFY_DIFFERENT;
    }
    return VERIFY_SAME;
}

verify_outcome replay_verify(replay *r, int64_t *ticks, lockon_error *error) {
    *ticks = 0;
    rerun *run = calloc(1, sizeof *run);
    if (!run) {
        error_set(error, "out of memory");
        return VERIFY_IMPOSSIBLE;
    }
    verify_outcome outcome = VERIFY_IMPOSSIBLE;
    if (begin(run, replay_get_header(r), error)) outcome = compare(run, r, ticks, error);
    if (run->world) world_destroy(run->world);
    if (run->map) map_destroy(run->map);
    navigation_release(run->navigation);
    narrator_destroy(run->narrator);
    buffer_free(&run->told);
    buffer_free(&run->recorded);
    free(run);
    return outcome;
}
