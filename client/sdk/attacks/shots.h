// The own projectiles, from their predicted launch for as long as the snapshots have them.
//
// The own actor is drawn ahead of the newest snapshot, and all else behind it. A shot starts in the
// first of those times and has to end in the second, where its target is drawn and its end is
// known. So each has a clock of its own, which runs slow by just enough for the view's to catch up
// with it where it should meet something, or within MERGE_S.
#ifndef SDK_SHOTS_H
#define SDK_SHOTS_H

#include "aliases.h"
#include "course.h"
#include "parts/timeline.h"

#define MERGE_S 0.75f

// How long past its tick a launch can go unconfirmed, in snapshots' time, before it leaves the
// list.
#define CONFIRMATION_S 0.1f

typedef struct shot {
    course course;
    lockon_id server_id; // 0 until it is paired with a projectile of the server's
    lockon_projectile shown;
    bool flying;    // as of the last advance
    bool withdrawn; // it seems never to have been launched, but the server may yet say otherwise
    int64_t made_us;
    lockon_tick end_tick;  // as its event has told it, or 0
    lockon_tick seen_tick; // of the last snapshot that had it, or 0
    lockon_tick gone_tick; // of the one after that, or 0

    double age, merge_age; // its clock, in ticks since it left the muzzle
    bool rerouted;         // a snapshot has come since that clock last moved
    vec3 error;            // where it is drawn, less where its course has it; this fades
} shot;

// Whether `shown` is in the game's list.
static inline bool shot_is_listed(const shot *s) {
    return s->flying && !s->withdrawn;
}

typedef struct shots {
    attempts *attempts;
    launches *launches;
    inboxes *inboxes;
    const timeline *timeline;
    course_scene scene;

    aliases aliases;
    shot *items; // in the order of their launches
    size_t count, capacity;
    int64_t input_applied; // by the snapshot that is being taken
    double view_tick;      // as of the last advance
} shots;

void shots_free(shots *all);

// Call before a snapshot's events, while the newest is still the one before it.
void shots_take_header(shots *all, const snapshot_header *header, bool paused);

// Learns from one of its events, and gives that the game's id for its projectile.
void shots_take_event(shots *all, lockon_event *event);

// Once the prediction has started again from it.
void shots_take_snapshot(shots *all);

// Lists those that the prediction has launched since the last call.
void shots_take_launches(shots *all);

// Once the view's clock has moved on.
void shots_advance(shots *all, int64_t elapsed_us);

#endif
