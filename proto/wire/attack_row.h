// The welcome's row for a weapon's attacks: what prediction needs beyond the weapon's own row.
#ifndef PROTO_ATTACK_ROW_H
#define PROTO_ATTACK_ROW_H

#include "combat/weapon.h"
#include "schema/pack.h"

void attack_row_write(pack_writer *w, const weapon_settings *weapon);

// Makes `weapon` of both rows, or of the summary alone if `r` is NULL. Whatever was sent, it is
// safe to give to common/combat.
void attack_row_read(pack_reader *r, const weapon_summary *summary, weapon_settings *weapon);

#endif
