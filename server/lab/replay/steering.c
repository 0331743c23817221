#include "steering.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

static void move_to(steering *s, double tick) {
    s->course.tick = (lockon_tick)fmin(fmax(tick, (double)s->first_tick), (double)s->last_tick);
    s->course.moves = true;
}

void steering_init(steering *s, lockon_tick first_tick, lockon_tick last_tick, course start) {
    *s = (steering){PTHREAD_MUTEX_INITIALIZER, first_tick, last_tick, start};
    move_to(s, (double)start.tick);
}

static void toggle(steering *s) {
    s->course.paused = !s->course.paused;
    if (!s->course.paused && s->course.tick == s->last_tick) move_to(s, (double)s->first_tick);
}

// Skips and toggles are reckoned here, since a page hears of each too late to reckon the next.
void steering_obey(steering *s, const char *text, size_t size) {
    json_t *order = json_loadb(text, size, 0, NULL);
    json_t *paused = json_object_get(order, "paused"), *speed = json_object_get(order, "speed");
    json_t *seek = json_object_get(order, "seek"), *skip = json_object_get(order, "skip");
    pthread_mutex_lock(&s->lock);
    course *c = &s->course;
    if (json_is_number(seek)) move_to(s, json_number_value(seek));
    if (json_is_number(skip)) move_to(s, (double)c->tick + json_number_value(skip));
    if (json_is_number(speed))
        c->speed =
            (float)fmin(fmax(json_number_value(speed), STEERING_MIN_SPEED), STEERING_MAX_SPEED);
    if (json_is_boolean(paused)) c->paused = json_is_true(paused);
    if (json_is_string(paused) && strcmp(json_string_value(paused), "toggle") == 0) toggle(s);
    pthread_mutex_unlock(&s->lock);
    json_decref(order);
}

course steering_read(steering *s, bool takes_move) {
    pthread_mutex_lock(&s->lock);
    course c = s->course;
    if (takes_move) s->course.moves = false;
    pthread_mutex_unlock(&s->lock);
    return c;
}

void steering_arrive(steering *s, lockon_tick tick) {
    pthread_mutex_lock(&s->lock);
    if (!s->course.moves) {
        s->course.tick = tick;
        s->course.paused |= tick == s->last_tick;
    }
    pthread_mutex_unlock(&s->lock);
}
