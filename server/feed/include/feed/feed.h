// One arena's spectator stream: packed once a tick, held back by the delay, handed to viewers.
//
// A feed has no clock, socket or lock, and counts its delay in ticks of play: for as long as the
// match is paused, the delayed view stands still and says so. With no viewer and no delay it packs
// nothing.
#ifndef FEED_FEED_H
#define FEED_FEED_H

#include "feed/narrator.h"

typedef struct feed feed;

typedef enum feed_view { FEED_DELAYED, FEED_LIVE, FEED_VIEWS } feed_view;

typedef struct feed_plan {
    uint32_t tick_rate;
    uint32_t state_rate; // states a second; 0 for 20
    lockon_tick delay_ticks;
    size_t buffer_bytes; // the most that the delay may hold; 0 for 16 MiB
    bool inspect;        // also streams the players' candidates, for the training view
} feed_plan;

// Gets whole frames, valid during the call. The first call starts with the map, the arena, the
// match and a state. It may unsubscribe its own viewer, but no other.
typedef void (*feed_sink)(void *context, stream_bytes frames);

// The caller fills the first five fields, and keeps the struct in place while it is subscribed.
typedef struct feed_viewer {
    feed_view view;
    feed_sink sink;
    void *context;
    bool from_start;  // for a live recorder: the first call is a whole tick, events and all
    lockon_tick from; // it is given nothing while feed_position is below this
    bool subscribed, introduced;
    struct feed_viewer *next;
} feed_viewer;

typedef struct feed_counts {
    uint32_t viewers;
    size_t held_bytes;
    uint64_t skipped_ticks; // left out of the delayed view because the buffer was full
} feed_counts;

// Returns NULL without memory.
feed *feed_create(const feed_plan *plan);
void feed_destroy(feed *f);

// Call before the first tick, and whenever the map changes. While the arena is empty and unwatched,
// the stream takes it up after as many ticks as there are arenas before this one.
void feed_set_scene(feed *f, const scene *s);

// In place of that, for other settings on the same map.
void feed_retune(feed *f, const scene *s);

// Call for each new match, whose ids owe nothing to the last: the next tick opens with the map.
void feed_start_afresh(feed *f);

// Call once for every tick, after world_step; `w` is NULL while the arena has no world.
void feed_tick(feed *f, const world *w, lockon_tick tick);

// Call as the match of the last tick closes, while its world stands; `w` is NULL if it never had
// one. Unless the stream has said so already, it now says that the match has ended, and how.
void feed_end_match(feed *f, const world *w, const char *match_id, lockon_match_end end);

// Call when no tick will follow, for a match that is being shut down. If the delayed view is
// showing it, that view is told so at once, with the scores that it has seen and no later ones.
void feed_cut(feed *f, const char *match_id);

// In place of feed_tick, for a stream that is already packed, such as a replay's.
void feed_relay(feed *f, lockon_tick tick, stream_bytes frames);

// Passes on an observer's camera with the next state.
void feed_set_camera(feed *f, const stream_camera *camera);

// The sink is first called from a later feed_tick, as soon as the delay has let something through.
void feed_subscribe(feed *f, feed_viewer *viewer);
void feed_unsubscribe(feed *f, feed_viewer *viewer); // harmless if it is not subscribed

// Positions in the stream: the end of the last tick, and how far the delayed view has come. It has
// shown all that was before a position once it has reached it.
lockon_tick feed_present(const feed *f);
lockon_tick feed_shown(const feed *f);

// The position of what that view is being given, or was last given. While a full buffer leaves
// ticks out, the delayed view's stays behind feed_shown.
lockon_tick feed_position(const feed *f, feed_view view);

// Appends the latest arena and match frames that the view has shown, if any, as of feed_position.
// A feed that packs nothing has none that are fresh, unless they were wanted before its last tick.
void feed_headline(const feed *f, feed_view view, byte_buffer *out);
void feed_want_headline(feed *f);

double feed_delay_s(const feed *f);

// True once the delayed view has been given every tick that had a world.
bool feed_drained(const feed *f);

feed_counts feed_count(const feed *f);

#endif
