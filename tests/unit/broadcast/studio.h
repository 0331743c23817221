// A small match to feed and to record, and a log of what a viewer is shown.
#ifndef TESTS_BROADCAST_STUDIO_H
#define TESTS_BROADCAST_STUDIO_H

#include "feed/sketch.h"
#include "replay/recorder.h"
#include "sim/settings.h"

enum { STUDIO_FIRST_TICK = 1000, STUDIO_PLAYERS = 4 };

typedef struct studio {
    settings settings;
    map *map;
    stream_map sketch;
    world_plan plan;
    world *world;
    feed *feed;
    recording *recording; // may be NULL
    lockon_tick tick;     // the last that ran
} studio;

// The built-in arena. A plan without a tick rate gets 60.
studio *studio_create(feed_plan plan);
void studio_destroy(studio *s);

// The players join in the first tick, and then close in, lock and fire.
void studio_run(studio *s, int ticks);
void studio_step(studio *s, const command *commands, size_t count);

typedef struct watcher {
    feed_viewer viewer;
    byte_buffer frames;
    stream_kind opening[4];
    size_t frame_count, counts[STREAM_KINDS];
    lockon_tick newest_tick;
} watcher;

// `w` must start zeroed. Free its `frames` afterwards.
void watcher_join(watcher *w, feed *f, feed_view view);
void watcher_take(void *context, stream_bytes frames); // a feed_sink for a watcher

#endif
