// What the player can choose. The mouse and the gamepad each keep their own choices.
#ifndef PLAY_SETTINGS_H
#define PLAY_SETTINGS_H

#include "lockon/types.h"

// Makes an array of names from a list in the style of those in lockon/types.h.
#define LISTED_NAME(constant, name) name,

#define LOCK_STYLES(X) X(LOCK_TOGGLE, "toggle") X(LOCK_HOLD, "hold") X(LOCK_OFF, "off")
typedef enum lock_style { LOCK_STYLES(LOCKON_ENUMERATOR) } lock_style;
enum { LOCK_STYLE_COUNT = LOCK_OFF + 1 };
extern const char *const lock_style_names[LOCK_STYLE_COUNT];

typedef struct device_settings {
    lock_style hard_lock;
    float assist;     // 0 to 1 of what the server allows
    float look_speed; // 1 is the default
    bool invert_look, large_reticle;
} device_settings;

enum { PLAY_DEVICES = LOCKON_DEVICE_MOUSE + 1 };

// SDL lets a stick rest up to 8,000 of 32,767 from its centre along each axis, which is 0.35 of a
// full push along both. A trigger has one axis.
#define STICK_REST 0.35f
#define TRIGGER_REST 0.25f
#define MAX_DEAD_ZONE 0.6
#define MIN_LOOK_SPEED 0.25f
#define MAX_LOOK_SPEED 3.f

typedef struct settings {
    lockon_device device; // the one that was last used
    device_settings devices[PLAY_DEVICES];
    float move_dead_zone, look_dead_zone, trigger_dead_zone; // shares of a full push
    char class_name[LOCKON_NAME_BYTES];                      // empty for the server's choice
    bool training_view, network_view, muted;
} settings;

settings settings_default(void);

static inline const device_settings *settings_in_use(const settings *s) {
    return &s->devices[s->device];
}

lockon_preferences settings_preferences(const settings *s);

#endif
