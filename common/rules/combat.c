#include "rules/combat.h"

const name_list weapon_kind_names = NAME_LIST(WEAPON_KINDS);
const name_list lock_need_names = NAME_LIST(LOCK_NEEDS);

const weapon_traits weapon_kinds[] = {
    [WEAPON_PROJECTILE] = {.launches = true},
    [WEAPON_HITSCAN] = {.casts_ray = true},
    [WEAPON_MELEE] = {.swings = true},
    [WEAPON_LUNGE] = {.rushes = true, .slides = true, .swings = true},
    [WEAPON_CHARGE] = {.rushes = true},
    [WEAPON_TELEPORT] = {.teleports = true},
    [WEAPON_GRENADE] = {.launches = true, .falls = true},
    [WEAPON_ABILITY] = {0},
};
_Static_assert(sizeof weapon_kinds / sizeof *weapon_kinds == WEAPON_KIND_COUNT,
               "each kind of weapon needs a row of traits");
