// The HTTP port: the overlay's files, and each arena's feed as JSON over WebSocket.
//
// It runs on a thread of its own, behind a bounded queue, so no viewer can delay a tick. All of
// these functions belong to the one thread that owns the feeds.
#ifndef WEB_WEB_H
#define WEB_WEB_H

#include "feed/feed.h"

typedef struct web web;

// The callbacks run on the web thread, and any of them may be NULL.
typedef struct web_plan {
    const char *address; // numeric
    uint16_t port;       // 0 picks a free one
    uint32_t arena_count;
    uint32_t max_viewers; // 0 for 1,000
    void *context;
    // Judges `/feed?arena=N&ticket=TEXT`; `ticket` is NULL if there is none. `*view` starts as
    // FEED_DELAYED. A refused viewer is shown the cause. Without it, all get the delayed view.
    // `*tag` starts as 0, and marks the viewer for web_dismiss.
    bool (*admit)(void *context, uint32_t arena, const char *ticket, feed_view *view, uint64_t *tag,
                  lockon_error *refusal);
    // A viewer's text message, not terminated. Without it, they are ignored.
    void (*receive)(void *context, const char *text, size_t size);
    void (*warn)(void *context, const char *text);
} web_plan;

typedef struct web_counts {
    uint32_t viewers;
    uint64_t sent_bytes;
    uint64_t refused, dropped_slow;
    uint64_t overflows; // times that the web thread fell behind and its viewers started afresh
} web_counts;

// Returns NULL if it cannot listen.
web *web_start(const web_plan *plan, lockon_error *error);

// Sends what is queued if it can, and closes. Call it before destroying the attached feeds.
void web_stop(web *w);

uint16_t web_port(const web *w);

// Serves `f` as that arena, from 1.
void web_attach(web *w, uint32_t arena, feed *f);

// Call once a tick, after the arenas have run: wakes the web thread if there is news, and
// subscribes to the feeds that viewers now want. Never blocks on a viewer.
void web_pump(web *w);

// Closes the viewers whose tags, under the mask, equal `tag`, which is not 0. Shows them the cause.
void web_dismiss(web *w, uint64_t tag, uint64_t mask, const char *cause);

web_counts web_count(const web *w); // from any thread

#endif
