// The HTTP port: the overlay's files, a list of what is on, and each arena's feed as JSON
// over WebSocket.
//
// It runs on a thread of its own, behind a bounded queue, so no spectator can delay a tick. All of
// these functions belong to the one thread that owns the feeds.
#ifndef WEB_WEB_H
#define WEB_WEB_H

#include "feed/feed.h"

typedef struct web web;

// A request for `/feed` or `/arenas`.
typedef struct web_request {
    uint32_t arena;     // 0 in a survey
    const char *ticket; // NULL if there is none
    // IPv4 in host byte order, or 0: who connected, and whom it says that it is a proxy for.
    uint32_t peer_ip, forwarded_ip;
} web_request;

// What an admitted spectator gets. It starts zeroed, which is the delayed view and the lowest rank.
typedef struct web_grant {
    feed_view view;
    lockon_tick from; // it is shown nothing from before this feed_position
    unsigned rank;    // when the port is full, a spectator takes the place of one of a lower rank
    void *holder;     // the owner's record of this spectator
} web_grant;

// Whether a request would be admitted to an arena, and with which `view` and `from` in its grant.
typedef struct web_sight {
    bool allowed;
    feed_view view;
    lockon_tick from;
} web_sight;

// A request for a page, which the owner of the port may answer itself.
typedef struct web_query web_query;

// The value of a parameter, valid until the next call, or NULL.
const char *web_query_value(web_query *q, const char *name);

// The callbacks run on the web thread, and any of them may be NULL. A spectator is shown each
// refusal.
typedef struct web_plan {
    const char *address; // numeric
    uint16_t port;       // 0 picks a free one
    uint32_t arena_count;
    uint32_t max_spectators; // 0 for 1,000
    // Unless this is NULL, a port on loopback serves only this machine's own pages and programs.
    // All others are told what would let them in: "pass --public".
    const char *how_to_share;
    void *context;
    bool (*admit)(void *context, const web_request *request, web_grant *grant,
                  lockon_error *refusal);
    // What `admit` would say for each arena in turn. False if it refuses whatever the arena.
    bool (*survey)(void *context, const web_request *request, web_sight *sights,
                   lockon_error *refusal);
    // Whether a spectator may stay, asked after a web_review. Only for a grant that has a holder.
    bool (*review)(void *context, void *holder, lockon_error *refusal);
    void (*release)(void *context, void *holder); // once for each holder that `admit` has granted
    // A spectator's text message, not terminated. Without it, they are ignored.
    void (*receive)(void *context, const char *text, size_t size);
    // JSON for a path that is none of the port's own, for the port to free; NULL if there is none.
    char *(*look_up)(void *context, const char *path, web_query *query);
    const char *front_page; // for `/` with no parameters, in place of index.html
    void (*warn)(void *context, const char *text);
} web_plan;

typedef struct web_counts {
    uint32_t spectators;
    uint64_t sent_bytes;
    uint64_t refused, dropped_slow;
    uint64_t overflows; // times that the web thread fell behind and its spectators started afresh
} web_counts;

// Returns NULL if it cannot listen.
web *web_start(const web_plan *plan, lockon_error *error);

// Sends what is queued if it can, and closes. Call it before destroying the attached feeds.
void web_stop(web *w);

uint16_t web_port(const web *w);

// Serves `f` as that arena, from 1.
void web_attach(web *w, uint32_t arena, feed *f);

// Also puts an attached arena on the list, and lets spectators ask for it by name. With NULL it
// answers to any name.
void web_list(web *w, uint32_t arena, const char *name);

// Call once a tick, after the arenas have run: wakes the web thread if frames wait, and
// subscribes to the feeds that spectators now want. Never blocks on a spectator.
void web_pump(web *w);

// Has the plan's `review` judge every spectator. Those that it refuses get no later frame.
void web_review(web *w);

// Whether a numeric address or a name can only mean this machine.
bool web_is_loopback(const char *host);

web_counts web_count(const web *w); // from any thread

#endif
