// What the files of the web module share.
#ifndef WEB_SERVER_H
#define WEB_SERVER_H

#include <libwebsockets.h>
#include <pthread.h>
#include <stdatomic.h>

#include "channel.h"
#include "web/web.h"

enum { WRITE_BYTES = 128 << 10 }; // about the most that one write gives a socket

enum { MAX_HEADER_BYTES = 8192 }; // of a request, with its address

typedef struct viewer viewer;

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
    viewer *viewers;
    bool out_of_memory;
} route;

// In the inbox, each of these is followed by `size` bytes: frames, or with a tag the cause for
// which its viewers are dismissed.
typedef struct parcel {
    uint64_t tag, mask;
    uint32_t route, epoch, size;
} parcel;

struct web {
    web_plan plan;
    uint16_t port;
    struct lws_protocols protocols[4];
    struct lws_context *context;
    pthread_t thread;

    pthread_mutex_t inbox_lock; // held only to append or to swap
    stream_buffer inbox;
    atomic_bool wants_changed, woken, stopping;
    atomic_uint viewer_count;
    atomic_uint_fast64_t sent_bytes, refused, dropped_slow, overflows;

    // The feeds' thread.
    bool has_news;
    unsigned pumps_since_wake;

    // The web thread.
    stream_buffer taken; // the inbox's other half
    unsigned last_epoch;
    unsigned socket_count; // the viewers, and those that are closing

    size_t route_count;
    route routes[]; // FEED_VIEWS for each arena
};

extern const struct lws_protocols listener_protocol, pages_protocol, viewer_protocol;

// Returns a listening socket and its port, or -1.
int listener_open(const char *address, uint16_t *port, lockon_error *error);

// Only /feed upgrades, and only to a WebSocket: viewers' messages are framed for HTTP/1.1. The
// question comes to the viewers' protocol on a new connection, and to the pages' on a reused one.
int pages_confirm_upgrade(struct lws *wsi, const char *protocol);

// Turns the inbox into messages, offers them to the viewers and drops those that lag.
void viewers_deliver(web *w);

// Closes each viewer once it has been sent what is queued.
void viewers_dismiss(web *w);

#endif
