// Pause, position and speed, as the spectators of `serve` order them from the web thread.
#ifndef LAB_STEERING_H
#define LAB_STEERING_H

#include <pthread.h>

#include "lockon/types.h"

#define STEERING_MIN_SPEED 0.05
#define STEERING_MAX_SPEED 16

typedef struct course {
    lockon_tick tick; // where the replay is or, if it `moves`, is to go
    bool moves, paused;
    float speed;
} course;

typedef struct steering {
    pthread_mutex_t lock;
    lockon_tick first_tick, last_tick;
    course course;
} steering;

void steering_init(steering *s, lockon_tick first_tick, lockon_tick last_tick, course start);

// Applies a spectator's message (docs/stream.md). What it cannot read, it ignores.
void steering_obey(steering *s, const char *text, size_t size);

// The course to follow. With `takes_move`, the caller makes the move, and is not told of it again.
course steering_read(steering *s, bool takes_move);

// Notes where playing has come to, and pauses at the end.
void steering_arrive(steering *s, lockon_tick tick);

#endif
