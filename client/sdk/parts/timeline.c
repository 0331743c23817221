#include "timeline.h"

#include <math.h>
#include <stdlib.h>

#include "base/buffer.h"

static const double lag_gain = 1.0 / 16;
static const double lag_jump_s = 0.25; // a change this large is a new route or a stall, not jitter
static const double catch_up_s = 0.5;  // how soon the view makes up an error
static const double max_rate_error = 0.1; // what the eye does not notice

moment *timeline_add(timeline *t, lockon_tick tick, size_t actor_count, size_t projectile_count,
                     size_t object_count) {
    moment *m = &t->moments[t->count % TIMELINE_MOMENTS];
    if (!ARRAY_RESERVE(m->actors, m->actor_capacity, actor_count) ||
        !ARRAY_RESERVE(m->projectiles, m->projectile_capacity, projectile_count) ||
        !ARRAY_RESERVE(m->objects, m->object_capacity, object_count))
        return NULL;
    m->tick = tick;
    m->actor_count = actor_count;
    m->projectile_count = projectile_count;
    m->object_count = object_count;
    t->count++;
    t->fresh = true;
    return m;
}

const moment *timeline_newest(const timeline *t) {
    return t->count ? &t->moments[(t->count - 1) % TIMELINE_MOMENTS] : NULL;
}

// Only the newest moment of an update counts: the others waited for the frame, not the network.
static void measure_lag(timeline *t, double lag, const timeline_pace *pace) {
    double surprise = lag - t->lag;
    if (t->view_tick == 0 || fabs(surprise) > lag_jump_s * pace->rate) {
        t->lag = lag;
        return;
    }
    t->lag += surprise * lag_gain;
    t->lag_spread += (fabs(surprise) - t->lag_spread) * lag_gain;
}

static double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

void timeline_advance(timeline *t, const timeline_pace *pace) {
    if (!t->count) return;
    double newest = (double)timeline_newest(t)->tick;
    if (t->fresh) measure_lag(t, pace->now - newest, pace);
    t->fresh = false;

    // Far enough back to ride out one lost moment and the usual jitter.
    double delay = fmin(2 * pace->interval + 2 * t->lag_spread, pace->max_delay);
    double target = pace->now - t->lag - delay;
    double view = t->view_tick + pace->elapsed;
    double error = (target - view) / (catch_up_s * pace->rate);
    view += pace->elapsed * clamp(error, -max_rate_error, max_rate_error);
    if (target - view > lag_jump_s * pace->rate) view = target;
    t->view_tick = fmax(t->view_tick, clamp(view, newest - pace->max_delay, newest));
}

bool timeline_around(const timeline *t, const moment **before, const moment **after) {
    if (!t->count) return false;
    uint64_t oldest = t->count > TIMELINE_MOMENTS ? t->count - TIMELINE_MOMENTS : 0;
    *before = *after = timeline_newest(t);
    for (uint64_t n = t->count - 1; n > oldest && (double)(*before)->tick > t->view_tick; n--) {
        *after = *before;
        *before = &t->moments[(n - 1) % TIMELINE_MOMENTS];
    }
    return true;
}

void timeline_free(timeline *t) {
    for (moment *m = t->moments; m < t->moments + TIMELINE_MOMENTS; m++) {
        free(m->actors);
        free(m->projectiles);
        free(m->objects);
    }
}
