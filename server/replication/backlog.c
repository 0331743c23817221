#include "backlog.h"

enum {
    RESERVE_BYTES_AN_ACTOR = 64 << 10, // about ten of the largest volleys, on every actor
    LEAST_RESERVE_BYTES = 1 << 20,
    SWAMPED_BYTES = 1 << 20, // some twenty seconds of full snapshots
    PATIENCE_S = 5,
};

static size_t own_limit_bytes(const recipient *r) {
    return r->hub->settings.event_backlog_bytes;
}

// What it takes of the reserve.
static size_t drawn_bytes(const recipient *r) {
    size_t held = r->events.backlog_bytes, limit = own_limit_bytes(r);
    return held > limit && !session_is_closed(r->session) ? held - limit : 0;
}

static size_t reserve_bytes(recipient_list all, const world *w) {
    size_t actors;
    world_actors(w, &actors);
    if (actors < all.capacity) actors = all.capacity;
    size_t bytes = actors * RESERVE_BYTES_AN_ACTOR;
    return bytes > LEAST_RESERVE_BYTES ? bytes : LEAST_RESERVE_BYTES;
}

// By time rather than by bytes, so that it is one that dawdles and not one that has just fired.
static recipient *furthest_behind(recipient_list all, lockon_tick tick) {
    recipient *furthest = NULL;
    for (recipient **r = all.items; r < all.items + all.count; r++) {
        if (!drawn_bytes(*r)) continue;
        if (!furthest || event_queue_age_ticks(&(*r)->events, tick) >
                             event_queue_age_ticks(&furthest->events, tick))
            furthest = *r;
    }
    return furthest;
}

void backlog_enforce(event_reserve *reserve, recipient_list all, const world *w) {
    lockon_tick tick = world_next_tick(w) - 1;
    size_t drawn = 0, limit = reserve_bytes(all, w);
    for (recipient **r = all.items; r < all.items + all.count; r++) {
        if (!drawn_bytes(*r)) continue;
        if (tick - (*r)->events.moved_tick > PATIENCE_S * (lockon_tick)(*r)->clock->tick_rate)
            session_close((*r)->session, CLOSE_BACKLOG,
                          "the client has not acknowledged its events");
        drawn += drawn_bytes(*r);
    }
    while (drawn > limit) {
        recipient *r = furthest_behind(all, tick);
        drawn -= drawn_bytes(r);
        session_close(r->session, CLOSE_BACKLOG, "the client is too far behind with its events");
    }
    reserve->is_low = drawn > limit / 2;
}

bool backlog_is_swamped(const event_reserve *reserve, const recipient *r) {
    return drawn_bytes(r) > (reserve->is_low ? 0 : SWAMPED_BYTES);
}

bool backlog_holds_fire(const event_reserve *reserve, const recipient *r) {
    return r->events.own_bytes > own_limit_bytes(r) && backlog_is_swamped(reserve, r);
}
