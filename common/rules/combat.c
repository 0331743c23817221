#include "rules/combat.h"

const name_list weapon_kind_names = NAME_LIST(WEAPON_KINDS);
const name_list lock_need_names = NAME_LIST(LOCK_NEEDS);
