// What the words in the name of an object say about it.
#ifndef IMPORT_NAMES_H
#define IMPORT_NAMES_H

#include "lockon/types.h"

// What appears at the place that an object marks.
typedef enum marker_kind { MARKS_NOTHING, MARKS_PLAYER, MARKS_ITEM } marker_kind;

typedef enum item_kind { ITEM_OTHER, ITEM_HEALTH, ITEM_AMMO, ITEM_VEHICLE } item_kind;

// What its shape is to become, if that suits.
typedef enum shape_use { USE_NONE, USE_ZONE, USE_BARRIER } shape_use;

typedef struct object_role {
    lockon_surface kind;
    bool ignored;
    marker_kind marks;
    item_kind item;
    uint32_t team;
    bool has_yaw;
    float yaw_deg;
    // These come from its own name, and are not passed on.
    bool named_as_marker;
    shape_use use;
    bool named_as_area;    // such as `SpawnRoom` or `Spawns`, which hold markers
    bool named_as_fixture; // such as `Lamp`, which is an empty object if lights are not exported
} object_role;

// `inherited`, changed by the words of `name`. Words end at punctuation, at digits and before a
// capital, so `SmokeBank.002` has the word `smoke` and `Smokestack` has not.
object_role role_from_name(object_role inherited, const char *name);

#endif
