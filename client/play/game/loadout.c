#include "loadout.h"

#include "math/vec3.h"

#define PATIENCE_S 0.6f

static uint32_t abilities_before(const loadout *l, uint32_t slot) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < slot; i++) count += l->abilities >> i & 1;
    return count;
}

uint32_t loadout_ability_count(const loadout *l) {
    return abilities_before(l, l->count);
}

uint32_t loadout_ability_number(const loadout *l, uint32_t slot) {
    return slot < l->count && l->abilities >> slot & 1 ? abilities_before(l, slot) + 1 : 0;
}

// A gamepad has no buttons for an ability past the first few, and takes it in hand instead.
static bool can_be_held(const loadout *l, uint32_t slot) {
    const uint32_t number = loadout_ability_number(l, slot);
    return number == 0 || number > PAD_ABILITIES;
}

static void cycle(loadout *l, uint32_t step) {
    for (uint32_t tried = 0; tried < l->count; tried++) {
        l->in_hand = (l->in_hand + step) % l->count;
        if (can_be_held(l, l->in_hand)) return;
    }
}

void loadout_choose(loadout *l, const intent *in, float elapsed_s) {
    l->wanted_s = l->wanted < l->count ? float_max(l->wanted_s - elapsed_s, 0) : 0;
    if (l->count == 0) return;
    for (uint32_t slot = 0; slot < l->count; slot++) {
        const uint32_t number = loadout_ability_number(l, slot);
        const bool keyed = in->weapon_key == slot + 1;
        if (number && (keyed || in->ability == number)) {
            l->wanted = slot;
            l->wanted_s = PATIENCE_S;
        } else if (keyed) {
            l->in_hand = slot;
        }
    }
    l->in_hand %= l->count;
    if (in->pressed & CONTROL_LAST_WEAPON) cycle(l, l->count - 1);
    if (in->pressed & CONTROL_NEXT_WEAPON || !can_be_held(l, l->in_hand)) cycle(l, 1);
}
