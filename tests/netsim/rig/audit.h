// A second opinion on a match: whether anyone did more than the manual allows. It watches the
// actors and the events, reads the numbers of the settings, and calls none of the rules' code.
#ifndef AUDIT_H
#define AUDIT_H

#include "netsim.h"
#include "sim/settings.h"

// YARD, with a prisoner in a closed cell. Nobody may see, lock, hurt or visit it.
#define YARD_WITH_A_CELL \
    "map:\n" \
    "  boxes:\n" \
    "    - {min: [-90, -1, -90], max: [90, 0, 90]}\n" \
    "    - {min: [-1, 0, -5], max: [1, 4, -1]}\n" \
    "    - {min: [4, 0, 4], max: [8, 4, 8], kind: smoke}\n" \
    "    - {min: [-8.2, 0, 3.8], max: [-8, 3, 8.2]}\n" \
    "    - {min: [-4, 0, 3.8], max: [-3.8, 3, 8.2]}\n" \
    "    - {min: [-8, 0, 3.8], max: [-4, 3, 4]}\n" \
    "    - {min: [-8, 0, 8], max: [-4, 3, 8.2]}\n" \
    "    - {min: [-8.2, 3, 3.8], max: [-3.8, 3.2, 8.2]}\n" \
    "  spawns: [{position: [-9, 0, 0]}, {position: [9, 0, 0]}, {position: [0, 0, 9]},\n" \
    "           {position: [0, 0, -9]}]\n" \
    "enemies: {prisoner: {class: prisoner, posts: [[-6, 0, 6]], noticeRange: 0}}\n"
#define PRISONER "prisoner: {playable: false, loadout: [sabre], movement: {speed: 0}}"

typedef struct audit audit;

// It holds the match to a copy of these settings, which a test can make stricter than the server's.
audit *audit_create(const settings *rules);
void audit_destroy(audit *a);

// After each tick.
void audit_tick(netsim *n);

// After each of a client's frames: whether it has been shown what it should not know.
void audit_view(netsim *n, player *p);

#endif
