// Where everything in a scenario went, and what happened on the way.
#ifndef LAB_PLOT_TRACKS_H
#define LAB_PLOT_TRACKS_H

#include "scenario/scenario.h"

typedef struct waypoint {
    vec3 position;
    lockon_flight_phase phase; // on the way here
    bool jumped;               // a teleport led here
} waypoint;

// One life of an actor, or one projectile. Point i is its place at the start of first_tick + i.
typedef struct track {
    lockon_id id;
    bool is_projectile;
    size_t colour; // the same for a player and what it launches
    lockon_tick first_tick;
    waypoint *points;
    size_t point_count, point_capacity;

    // Of an actor.
    char name[LOCKON_NAME_BYTES];
    float radius, height;

    // Of a projectile.
    uint32_t weapon;
    bool has_snapshot;
} track;

typedef enum note_kind {
    NOTE_HOMING,   // a projectile began to steer
    NOTE_SNAPSHOT, // its target's position was frozen
    NOTE_HIT,
    NOTE_FENDED, // an attack met an actor and did no harm
    NOTE_ENDED,  // a flight ended on no body
    NOTE_DIED,
    NOTE_DECOY, // one was dropped here
    NOTE_DIVERTED,
} note_kind;

typedef struct note {
    note_kind kind;
    lockon_tick tick;
    vec3 position;
    size_t track;     // the projectile's; else the attacker's, or that of who died or dropped it
    uint32_t weapon;  // but for a death
    const char *word; // the verdict, the cause of the end, or the decoy's name
} note;

typedef struct tracks {
    track *items;
    note *notes;
    size_t count, note_count;
    lockon_tick first_tick, end_tick;
} tracks;

// Plays the scenario and keeps the ticks from `first_tick` up to `end_tick`. Free `out` either way.
bool tracks_record(const scenario *s, lockon_tick first_tick, lockon_tick end_tick, tracks *out,
                   lockon_error *error);
void tracks_free(tracks *t);

#endif
