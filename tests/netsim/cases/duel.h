// A player whose attacks are watched frame by frame, and a foe 18 m away.
#ifndef DUEL_H
#define DUEL_H

#include "fixture.h"
#include "math/vec3.h"

// The slots of the default class, which are also the weapons' places in this list.
enum { BOLT, SLOW, FAN, RACK, LOB, BLADE, LUNGE, CHARGE, BLINK, JAB, CANNON };

#define DUEL_WEAPONS(bolt_keys) \
    "weapons:\n" \
    "  bolt: {kind: projectile, damage: 1, radius: 0.2, lifetime: 2 s, " bolt_keys "}\n" \
    "  slow: {kind: projectile, damage: 1, speed: 30, startup: 30 frames, recovery: 20 frames,\n" \
    "         needsLock: atLaunch, guidance: {law: intercept, turnRate: 3 deg/frame}}\n" \
    "  fan: {kind: projectile, damage: 1, speed: 24, count: 5, spread: 60, lifetime: 1 s,\n" \
    "        magazine: 2, reserve: 2, reload: 1 s}\n" \
    "  rack: {kind: projectile, damage: 1, speed: 24, stagger: 3 frames, lifetime: 2 s,\n" \
    "         multiLock: {max: 4, perTarget: 4}, guidance: {law: pursuit, turnRate: 6 " \
    "deg/frame}}\n" \
    "  lob: {kind: grenade, damage: 1, speed: 20, lifetime: 3 s, cooldown: 0.5 s}\n" \
    "  blade: {kind: melee, damage: 1, startup: 6 frames, recovery: 12 frames}\n" \
    "  lunge: {kind: lunge, damage: 1, speed: 45, lifetime: 30 frames, recovery: 8 frames,\n" \
    "          whiffRecovery: 10 frames, guidance: {law: pursuit, turnRate: 4 deg/frame}}\n" \
    "  charge: {kind: charge, damage: 1, speed: 30, lifetime: 50 frames, startup: 4 frames,\n" \
    "           recovery: 5 frames, launch: lead, speedUp: {from: 8, over: 10 frames},\n" \
    "           guidance: {law: pn, turnRate: 3 deg/frame, slowdown: {by: 0.3, for: 5 frames}}}\n" \
    "  blink: {kind: teleport, damage: 1, needsLock: atLaunch, maxRange: 30, reach: 3,\n" \
    "          recovery: 10 frames}\n" \
    "  jab: {kind: hitscan, damage: 1, hitstun: 30 frames}\n" \
    "  cannon: {kind: projectile, damage: 1000, speed: 2000, radius: 0.5, lifetime: 1 s}\n" \
    "classes:\n" \
    "  fighter: {health: 500, parry: {duration: 1 s},\n" \
    "            loadout: [bolt, slow, fan, rack, lob, blade, lunge, charge, blink, jab, " \
    "cannon]}\n"

// No spawn is on the grid of a snapshot's positions.
#define DUEL_GROUND \
    "map:\n" \
    "  boxes: [{min: [-200, -1, -200], max: [200, 0, 200]}]\n" \
    "  spawns: [{position: [-9.003, 0, 0.411]}, {position: [9.002, 0, -0.277]}]\n"
#define DUEL_RULES "match: {mode: freeForAll, spawnProtection: 0 s, scoreLimit: 1000}\n"
#define DUEL_WITH(bolt_keys) DUEL_GROUND DUEL_RULES DUEL_WEAPONS(bolt_keys)
#define DUEL DUEL_WITH("speed: 30")

static const faults far_link = {.round_trip_us = MS(150)};

extern player *hero, *foe;

// What the hero's game has been shown since duel_start.
typedef struct showing {
    uint32_t id_count; // of the projectiles of its weapons that were ever listed
    lockon_id ids[64];
    uint32_t listed, most_listed;
    float longest_step_m; // of its own body in one frame, teleports aside
} showing;

extern showing shown;

player *duel_enter(faults f);

// The hero is on that link, and the foe on a clean one. They face each other.
void duel_start(const char *yaml, faults hero_link);

// Holds the weapon, faces the other and presses the buttons once.
void duel_press(player *p, uint32_t slot, uint32_t buttons);

void duel_frames(int count);

// Takes the weapon in hand, and waits for a hard lock on the foe.
void duel_lock(uint32_t slot);

void duel_pause(bool paused);

const lockon_actor *duel_self(void);

#endif
