// What the feeds' thread (web.c) and the web thread (spectators.c) share.
#ifndef WEB_SERVER_H
#define WEB_SERVER_H

#include <pthread.h>
#include <stdatomic.h>

#include "channel.h"
#include "http_socket.h"
#include "listing.h"
#include "web/web.h"

typedef struct spectator spectator;

// One view of one arena. An epoch is one unbroken subscription to it: frames that were queued in an
// earlier one are dropped, so nobody is shown a stream with a hole in it.
typedef struct route {
    web *web;
    atomic_uint wanted_epoch; // set by the web thread; 0 while nobody watches
    atomic_uint broken_epoch; // set by the feeds' thread when the inbox had no room

    // The feeds' thread.
    feed *feed;
    feed_viewer subscription;
    unsigned epoch;

    // The web thread.
    channel channel;
    lockon_tick position, state_position; // of the latest parcel, and of the channel's state
    spectator *spectators;
    bool out_of_memory;
} route;

// In the inbox, each of these is followed by `size` bytes of frames. With none, it asks for a
// review.
typedef struct parcel {
    uint32_t route, epoch, size;
    lockon_tick position; // in the feed
} parcel;

struct web {
    web_plan plan;
    http_server *server;
    pthread_t thread;
    listing *listing;

    pthread_mutex_t inbox_lock; // held only to append or to swap
    byte_buffer inbox;
    atomic_bool wants_changed, woken, stopping;
    atomic_uint spectator_count;
    atomic_uint_fast64_t sent_bytes, refused, dropped_slow, overflows;

    // The feeds' thread.
    bool has_posted, owes_review;
    unsigned pumps_since_wake;

    // The web thread.
    byte_buffer taken; // the inbox's other half
    unsigned last_epoch;
    unsigned socket_count; // the spectators, and those that are closing
    byte_buffer list;      // the body of the last answer to `/arenas`
    char *looked_up;       // likewise, of the plan's `look_up`
    lockon_error refusal;  // the body of the last page that was refused

    size_t route_count;
    route routes[]; // FEED_VIEWS for each arena
};

#endif
