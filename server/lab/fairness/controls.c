#include "controls.h"

#include <assert.h>
#include <stdio.h>

const name_list control_names = NAME_LIST(CONTROLS);

_Static_assert(CONTROL_COUNT < 32, "a control_set has a bit for each");

// Just short of the true diagonal, so that the input is never longer than 1.
#define DIAGONAL 0.7071f

const control_input *control_input_of(control c) {
    static const control_input inputs[CONTROL_COUNT] = {
        [CONTROL_RIGHT] = {.move = {0, 0, -1}},
        [CONTROL_LEFT] = {.move = {0, 0, 1}},
        [CONTROL_FORWARD_RIGHT] = {.move = {-DIAGONAL, 0, -DIAGONAL}},
        [CONTROL_FORWARD_LEFT] = {.move = {-DIAGONAL, 0, DIAGONAL}},
        [CONTROL_BACK_RIGHT] = {.move = {DIAGONAL, 0, -DIAGONAL}},
        [CONTROL_BACK_LEFT] = {.move = {DIAGONAL, 0, DIAGONAL}},
        [CONTROL_FORWARD] = {.move = {-1, 0, 0}},
        [CONTROL_BACK] = {.move = {1, 0, 0}},
        [CONTROL_UP] = {.move = {0, 1, 0}},
        [CONTROL_JUMP] = {.pressed = LOCKON_BUTTON_JUMP},
        [CONTROL_SUPER_JUMP] = {.pressed = LOCKON_BUTTON_SUPER_JUMP},
        [CONTROL_DODGE] = {.pressed = LOCKON_BUTTON_DODGE},
        [CONTROL_BOOST] = {.held = LOCKON_BUTTON_BOOST},
        [CONTROL_FLY] = {.pressed = LOCKON_BUTTON_JUMP, .held = LOCKON_BUTTON_JUMP},
        [CONTROL_FLARE] = {.pressed = LOCKON_BUTTON_ATTACK},
        [CONTROL_SMOKE] = {.pressed = LOCKON_BUTTON_ATTACK},
        [CONTROL_CLOAK] = {.pressed = LOCKON_BUTTON_ATTACK},
        [CONTROL_SHIELD] = {.pressed = LOCKON_BUTTON_ATTACK},
        [CONTROL_PARRY] = {.pressed = LOCKON_BUTTON_PARRY},
        [CONTROL_BLOCK] = {.held = LOCKON_BUTTON_BLOCK},
    };
    assert(c < CONTROL_COUNT);
    return &inputs[c];
}

// What a weapon makes, at its owner or where its flight ends, that lures or else that hides.
static const object_settings *object_of(const settings *s, const weapon_settings *weapon,
                                        bool lures) {
    const uint32_t made[] = {weapon->use_object, weapon->end_object};
    for (size_t i = 0; i < sizeof made / sizeof *made; i++) {
        if (made[i] == NO_OBJECT) continue;
        const object_settings *object = &s->objects[made[i] - 1];
        const object_traits *traits = object_kind_traits(object->kind);
        if (lures ? traits->lures : traits->hides) return object;
    }
    return NULL;
}

const object_settings *decoy_of(const settings *s, const weapon_settings *weapon) {
    return object_of(s, weapon, true);
}

static bool serves_as(const settings *s, const weapon_settings *weapon, control c) {
    if (c == CONTROL_FLARE || c == CONTROL_SMOKE) return object_of(s, weapon, c == CONTROL_FLARE);
    if (weapon->use_effect == NO_EFFECT) return false;
    const lockon_effect *effect = &s->effects[weapon->use_effect - 1];
    if (c == CONTROL_CLOAK) return effect->flags & (LOCKON_FLAG_STEALTHED | LOCKON_FLAG_PHASED);
    return c == CONTROL_SHIELD && (effect->shield > 0 || effect->damage_taken_scale < 1 ||
                                   effect->flags & LOCKON_FLAG_INVULNERABLE);
}

const weapon_settings *control_weapon(const settings *s, const class_settings *class, control c) {
    uint32_t implied = s->weapon_count < MAX_LOADOUT ? s->weapon_count : MAX_LOADOUT;
    for (uint32_t slot = 0; slot < (class->loadout_count ? class->loadout_count : implied);
         slot++) {
        const weapon_settings *weapon =
            &s->weapons[class->loadout_count ? class->loadout[slot] : slot];
        if (serves_as(s, weapon, c)) return weapon;
    }
    return NULL;
}

static bool class_has(const settings *s, const class_settings *class, control c) {
    const movement_settings *m = &class->movement;
    bool flies = m->flight != FLIGHT_NONE && m->jump_height > 0;
    if (CONTROL_BIT(c) & COUNTERMEASURES) return control_weapon(s, class, c);
    switch (c) {
    case CONTROL_UP: return flies && m->flight == FLIGHT_FLY;
    case CONTROL_JUMP: return m->jump_height > 0;
    case CONTROL_SUPER_JUMP: return m->super_jump_height > 0;
    case CONTROL_DODGE: return m->dodge_ticks > 0;
    case CONTROL_BOOST: return m->boost_speed > 0;
    case CONTROL_FLY: return flies;
    case CONTROL_PARRY: return class->defence.parry_ticks > 0;
    case CONTROL_BLOCK: return class->defence.block_arc_deg > 0;
    default: return true; // even one that cannot walk may point a dodge
    }
}

control_set controls_of_class(const settings *s, const class_settings *class) {
    control_set set = 0;
    for (control c = 0; c < CONTROL_COUNT; c++)
        if (class_has(s, class, c)) set |= CONTROL_BIT(c);
    return set;
}

const char *controls_list(control_set set, char *out, size_t capacity) {
    size_t length = 0;
    *out = '\0';
    for (control c = 0; c < CONTROL_COUNT && length < capacity; c++)
        if (set & CONTROL_BIT(c))
            length += (size_t)snprintf(out + length, capacity - length, "%s%s", length ? ", " : "",
                                       name_of(&control_names, c));
    return out;
}
