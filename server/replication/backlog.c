#include "backlog.h"

#include "state.h"

enum {
    RESERVE_BYTES_AN_ACTOR = 64 << 10, // about ten of the largest volleys, on every actor
    LEAST_RESERVE_BYTES = 1 << 20,
    SWAMPED_BYTES = 1 << 20, // some twenty seconds of full snapshots
    PATIENCE_S = 5,
};

static size_t own_limit_bytes(const viewer *v) {
    return v->session->hub->settings.event_backlog_bytes;
}

// What it takes of the reserve.
static size_t drawn_bytes(const viewer *v) {
    size_t held = v->events.backlog_bytes, limit = own_limit_bytes(v);
    return held > limit && v->session->state != CLOSED ? held - limit : 0;
}

static size_t reserve_bytes(const room *r, const world *w) {
    size_t actors;
    world_actors(w, &actors);
    if (actors < r->plan.player_capacity) actors = r->plan.player_capacity;
    size_t bytes = actors * RESERVE_BYTES_AN_ACTOR;
    return bytes > LEAST_RESERVE_BYTES ? bytes : LEAST_RESERVE_BYTES;
}

// By time rather than by bytes, so that it is one that dawdles and not one that has just fired.
static viewer *furthest_behind(const room *r, lockon_tick tick) {
    viewer *furthest = NULL;
    for (viewer **v = r->viewers; v < r->viewers + r->viewer_count; v++) {
        if (!drawn_bytes(*v)) continue;
        if (!furthest || event_queue_age_ticks(&(*v)->events, tick) >
                             event_queue_age_ticks(&furthest->events, tick))
            furthest = *v;
    }
    return furthest;
}

void backlog_enforce(room *r, const world *w) {
    lockon_tick tick = r->number * r->snapshot_ticks;
    size_t drawn = 0, reserve = reserve_bytes(r, w);
    for (viewer **v = r->viewers; v < r->viewers + r->viewer_count; v++) {
        if (!drawn_bytes(*v)) continue;
        if (tick - (*v)->events.moved_tick > PATIENCE_S * (lockon_tick)r->plan.tick_rate)
            session_close((*v)->session, CLOSE_BACKLOG,
                          "the client has not acknowledged its events");
        drawn += drawn_bytes(*v);
    }
    while (drawn > reserve) {
        viewer *v = furthest_behind(r, tick);
        drawn -= drawn_bytes(v);
        session_close(v->session, CLOSE_BACKLOG, "the client is too far behind with its events");
    }
    r->reserve_is_low = drawn > reserve / 2;
}

bool backlog_is_swamped(const viewer *v) {
    return drawn_bytes(v) > (v->room->reserve_is_low ? 0 : SWAMPED_BYTES);
}

bool backlog_holds_fire(const viewer *v) {
    return v->events.own_bytes > own_limit_bytes(v) && backlog_is_swamped(v);
}
