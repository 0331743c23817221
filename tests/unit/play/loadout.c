#include <criterion/criterion.h>

#include "game/loadout.h"

static void choose(loadout *l, intent in) {
    loadout_choose(l, &in, 0.1f);
}

Test(loadout, an_ability_is_asked_for_and_the_weapon_stays_in_hand) {
    loadout l = {.count = 4, .abilities = 1 << 1 | 1 << 3};
    choose(&l, (intent){.weapon_key = 3});
    cr_assert(l.in_hand == 2 && l.wanted_s == 0);
    choose(&l, (intent){.weapon_key = 2});
    cr_assert(l.in_hand == 2 && l.wanted == 1 && l.wanted_s > 0);
    choose(&l, (intent){.ability = 2});
    cr_assert(l.in_hand == 2 && l.wanted == 3 && l.wanted_s > 0);
    for (int frame = 0; frame < 10; frame++) choose(&l, (intent){0});
    cr_assert(l.wanted_s == 0);
}

Test(loadout, cycling_passes_over_abilities) {
    loadout l = {.count = 4, .abilities = 1 << 0 | 1 << 2};
    choose(&l, (intent){0});
    cr_assert_eq(l.in_hand, 1);
    choose(&l, (intent){.pressed = CONTROL_NEXT_WEAPON});
    cr_assert_eq(l.in_hand, 3);
    choose(&l, (intent){.pressed = CONTROL_NEXT_WEAPON});
    cr_assert_eq(l.in_hand, 1);
    choose(&l, (intent){.pressed = CONTROL_LAST_WEAPON});
    cr_assert_eq(l.in_hand, 3);
}

Test(loadout, an_ability_that_has_no_button_on_a_gamepad_can_be_held) {
    loadout l = {.count = PAD_ABILITIES + 2, .abilities = (1 << (PAD_ABILITIES + 2)) - 2};
    choose(&l, (intent){.pressed = CONTROL_NEXT_WEAPON});
    cr_assert_eq(l.in_hand, PAD_ABILITIES + 1);
}

Test(loadout, a_smaller_loadout_drops_what_it_lacks) {
    loadout l = {.count = 2, .in_hand = 5, .wanted = 4, .wanted_s = 1};
    choose(&l, (intent){.weapon_key = 9, .ability = 1});
    cr_assert(l.in_hand < 2 && l.wanted_s == 0);
}
