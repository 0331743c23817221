// What the name of an object in a model says about it.
#ifndef LAB_MODEL_NAMES_H
#define LAB_MODEL_NAMES_H

#include "lockon/types.h"

typedef struct object_role {
    lockon_surface kind;
    bool ignored, spawn;
    uint32_t team;
    bool has_yaw;
    float yaw_deg;
} object_role;

// `inherited`, changed by the words of `name`. Words end at punctuation, at digits and before a
// capital, so `SmokeBank.002` has the word `smoke` and `Smokestack` has not.
object_role role_from_name(object_role inherited, const char *name);

#endif
