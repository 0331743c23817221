// The tables of a settings file. Each is defined in the file of its subject.
#ifndef CONTENT_TABLES_H
#define CONTENT_TABLES_H

#include "content/keys.h"

// The top level of a file holds the keys of these four.
extern const key_table settings_keys; // struct settings
extern const key_table server_keys;   // struct server_settings
extern const key_table level_keys;    // `map`
extern const key_table script_keys;   // struct script_settings

extern const key_table profile_keys;  // targeting_profile
extern const key_table match_keys;    // match_settings
extern const key_table body_keys;     // body_settings
extern const key_table movement_keys; // movement_settings

extern const key_table weapon_keys;       // weapon_settings
extern const key_table defence_keys;      // defence_settings
extern const key_table combat_rules_keys; // combat_rules
extern const key_table npc_keys;          // npc_settings

extern const key_table effect_keys; // lockon_effect
extern const key_table object_keys; // object_settings

extern const key_table network_keys; // network_settings

#endif
