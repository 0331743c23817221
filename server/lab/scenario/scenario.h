// A scenario: settings, a map, actors and what they do when. docs/lab.md describes the file.
#ifndef LAB_SCENARIO_H
#define LAB_SCENARIO_H

#include "content/content.h"
#include "rules/command.h"
#include "sim/settings.h"

#define MAX_SEED 9007199254740991.0 // the largest whole number that JSON tools keep exactly

// Bits of `given` in an actor, beside the SET_ bits, and in its body.
enum { GIVEN_CLASS = 1 << 16, GIVEN_WEAPON = 1 << 17 };
enum { GIVEN_RADIUS = 1 << 0, GIVEN_HEIGHT = 1 << 1, GIVEN_EYE = 1 << 2, GIVEN_SOLID = 1 << 3 };

typedef enum actor_motion { MOTION_POSED, MOTION_DRIVEN } actor_motion;

typedef struct stated_body {
    uint32_t given;
    body_settings size;
} stated_body;

typedef struct scenario_actor {
    char name[LOCKON_NAME_BYTES], team_name[LOCKON_NAME_BYTES];
    uint32_t given;
    actor_motion motion;
    int32_t class_index, weapon;
    set_command state;
    stated_body body;
    lockon_preferences preferences;

    // Worked out on loading.
    uint32_t team, loadout_count;
    uint8_t loadout[MAX_LOADOUT];
} scenario_actor;

// clang-format off
// What `do` takes, and the button that it presses.
#define CUE_ACTIONS(X) \
    X(CUE_NOTHING, "nothing", 0) \
    X(CUE_LOCK, "lock", LOCKON_BUTTON_LOCK) \
    X(CUE_UNLOCK, "unlock", LOCKON_BUTTON_UNLOCK) \
    X(CUE_CYCLE_LEFT, "cycleLeft", LOCKON_BUTTON_CYCLE_LEFT) \
    X(CUE_CYCLE_RIGHT, "cycleRight", LOCKON_BUTTON_CYCLE_RIGHT) \
    X(CUE_ATTACK, "attack", LOCKON_BUTTON_ATTACK) \
    X(CUE_DODGE, "dodge", LOCKON_BUTTON_DODGE) \
    X(CUE_PARRY, "parry", LOCKON_BUTTON_PARRY) \
    X(CUE_JUMP, "jump", LOCKON_BUTTON_JUMP) \
    X(CUE_SUPER_JUMP, "superJump", LOCKON_BUTTON_SUPER_JUMP) \
    X(CUE_RELOAD, "reload", LOCKON_BUTTON_RELOAD) \
    X(CUE_LEAVE, "leave", 0)
#define CUE_ENUMERATOR(constant, name, button) constant,
typedef enum cue_action { CUE_ACTIONS(CUE_ENUMERATOR) } cue_action;
// clang-format on

extern const name_list cue_action_names;
uint32_t cue_action_button(cue_action action);

enum { CLAIM_TARGET = 1 << 0, CLAIM_SEQ = 1 << 1, CLAIM_MARK_SEQ = 1 << 2 };

typedef struct cue_claim {
    uint32_t given; // CLAIM_ bits; what is not given is claimed honestly
    int32_t target; // an actor's index, or -1 for none
    uint32_t switch_seq, mark_seq;
    int32_t age_ticks;
} cue_claim;

enum {
    CUE_WEAPON = 1 << 0,
    CUE_MOVE = 1 << 1,
    CUE_HOLD = 1 << 2,
    CUE_LOOK = 1 << 3,
    CUE_CAMERA = 1 << 4,
};

// One entry of the timeline. What it says of the controls lasts until another entry changes it.
typedef struct cue {
    int32_t tick, actor;
    uint32_t given; // CUE_ bits
    cue_action action;
    int32_t weapon;
    lockon_input controls; // move, look and camera
    uint32_t hold;         // as the file numbers them; cue_held_buttons converts
    set_command set;
    bool has_claim;
    cue_claim claim;
    size_t order; // in the file
} cue;

uint32_t cue_held_buttons(const cue *c);

typedef struct scenario {
    int32_t duration_ticks;
    uint64_t seed;
    uint32_t projectile_capacity;
    scenario_actor *actors;
    cue *cues; // by tick, then as in the file
    size_t actor_count, cue_count;

    settings settings;
    map *map;
    struct navigation *navigation;
    struct script_program *script; // or NULL
    document *document;            // owns the actors and cues
} scenario;

extern const key_table scenario_keys;

// The first playable class.
const class_settings *scenario_default_class(const settings *s);

// A document with what every scenario starts from, to which the caller adds the file.
document *scenario_document(lockon_error *error);

// Takes the document, also on failure.
scenario *scenario_read(document *d, lockon_error *error);
void scenario_destroy(scenario *s);

#endif
