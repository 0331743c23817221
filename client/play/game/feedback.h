// What the server's events leave on the screen and in the ear for a moment.
#ifndef PLAY_FEEDBACK_H
#define PLAY_FEEDBACK_H

#include "game.h"
#include "graphics/palette.h"

typedef enum visual_kind {
    VISUAL_NONE,
    VISUAL_BURST,    // a projectile ended or an actor died; `amount` is the radius
    VISUAL_NUMBER,   // `amount` of damage
    VISUAL_STRIKE,   // an instant attack, whose range is `amount`
    VISUAL_SNAPSHOT, // where a target's position froze
} visual_kind;

typedef struct visual {
    visual_kind kind;
    float age_s, life_s; // the age is negative until it starts
    bool placed;         // until then it waits for the actors below
    bool ended;          // a strike whose `to` the server has told
    lockon_tick tick;    // of a strike's attack
    lockon_id actor_id, target_id;
    vec3 from, to;
    float amount;
    const char *note; // after a number
    colour colour;
} visual;

typedef struct notice {
    char text[2 * LOCKON_NAME_BYTES + 64];
    colour colour;
    float left_s;
} notice;

typedef struct tally {
    uint32_t locks, hits, kills;
} tally;

enum { MAX_VISUALS = 256, KILL_LINES = 5 };

#define PULSE_S 0.25f
#define FLASH_S 0.35f

// All zero is a fresh start.
typedef struct feedback {
    visual visuals[MAX_VISUALS]; // the oldest gives way
    size_t next_visual;
    notice notice, kills[KILL_LINES];            // the newest kill first
    float pulse_left_s, hit_left_s, hurt_left_s; // after a switch, a hit and being hit
    uint32_t cues;                               // to play, as for sound_play
    lockon_lock lock;                            // as the last event had it
    lockon_verdict verdict;                      // of the last attack
    lockon_id actor_id;                          // the latest life
    bool locked_on, hunted;                      // by a lock or a mark, and by a missile
    tally tally;
} feedback;

// Takes the cues and the events that have arrived, and ages the rest.
void feedback_step(feedback *f, const game *g, float elapsed_s);

// 0 as it starts and 1 as it ends; negative if there is nothing to draw.
float visual_progress(const visual *e);

#endif
