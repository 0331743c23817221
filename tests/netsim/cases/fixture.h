// One simulated network for each test. A test also fails on whatever the rig itself has noticed.
#ifndef FIXTURE_H
#define FIXTURE_H

#include <criterion/criterion.h>

#include "netsim.h"

// Two spawns, 18 m apart along X, with nothing to run into.
#define PLAIN \
    "map:\n" \
    "  boxes: [{min: [-200, -1, -200], max: [200, 0, 200]}]\n" \
    "  spawns: [{position: [-9, 0, 0]}, {position: [9, 0, 0]}]\n"

extern netsim *net;

static const faults clean_link = {0};
static const faults poor_link = {
    .round_trip_us = MS(150), .jitter_us = MS(30), .loss = 0.05f, .sequenced = true};

// Both end the test's earlier network, if it has one.
void start_with(netsim_plan plan);
void start(const char *yaml);

void run(int64_t duration_us);
void finish(void); // each suite's `fini`

// Joins, and runs until the player has a body.
player *enter(faults f, pilot flown_by);

// Presses the buttons once, aiming as it stands.
void tap(player *p, uint32_t buttons);

#endif
