#include "settings.h"

const char *const lock_style_names[] = {LOCK_STYLES(LISTED_NAME)};

// A mouse aims well by itself and has a finger to spare; a gamepad has neither, and is further
// from the screen.
settings settings_default(void) {
    return (settings){
        .device = LOCKON_DEVICE_MOUSE,
        .devices[LOCKON_DEVICE_MOUSE] = {.hard_lock = LOCK_HOLD, .assist = 0.5f, .look_speed = 1},
        .devices[LOCKON_DEVICE_GAMEPAD] = {.hard_lock = LOCK_TOGGLE,
                                           .assist = 1,
                                           .look_speed = 1,
                                           .large_reticle = true},
        .move_dead_zone = STICK_REST,
        .look_dead_zone = STICK_REST,
        .trigger_dead_zone = TRIGGER_REST,
    };
}

lockon_preferences settings_preferences(const settings *s) {
    const device_settings *d = settings_in_use(s);
    return (lockon_preferences){.device = s->device,
                                .hard_lock_off = d->hard_lock == LOCK_OFF,
                                .hold_to_lock = d->hard_lock == LOCK_HOLD,
                                .assist_reduction = 1 - d->assist};
}
