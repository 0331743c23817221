// One rig a test.
#ifndef FIXTURE_H
#define FIXTURE_H

#include <criterion/criterion.h>

#include "rig.h"

enum { RED = 1, BLUE = 2 };

// Opens the test's rig, closing any before it.
rig *fixture_open(const char *yaml);
void fixture_close(void);

// A bare floor. It is the start of a list of boxes, which the text after it may continue.
#define FLOOR "map:\n  boxes:\n    - {min: [-200, -1, -200], max: [200, 0, 200], kind: wall}\n"

// Where an actor stands on that floor.
static inline vec3 at(float x, float z) {
    return (vec3){x, 0.91f, z};
}

static inline uint64_t dropped(const rig *r, session_drop why) {
    return r->hub.counters.dropped[why];
}

// Taps a button in the next tick, and runs that many.
void tap(client *c, uint32_t button, int ticks);

// The reason in the refusal or goodbye that it was sent.
close_reason told(const client *c, message_type type);

#endif
