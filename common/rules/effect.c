#include "rules/effect.h"

static const char *const endings[] = {"attack", "damage"};
const name_list effect_ending_names = {endings, sizeof endings / sizeof *endings};
const name_list object_kind_names = NAME_LIST(LOCKON_OBJECT_KINDS);
const name_list object_change_names = NAME_LIST(LOCKON_OBJECT_CHANGES);

float effects_speed_scale(const lockon_effect *effects, uint32_t count, uint32_t set) {
    float scale = 1;
    for (uint32_t i = 0; i < count; i++) {
        if (set >> i & 1) scale *= effects[i].speed_scale;
    }
    return scale;
}
