// The keys of an effect and of an object.
#include "sim/objects.h"
#include "sim/weapon.h"
#include "tables.h"

enum { LONGEST_S = 3600 };

#define MOST 1e6 // of damage and shields

static bool does_damage(const void *effect) {
    return ((const lockon_effect *)effect)->damage != 0;
}

static bool check_effect(void *owner, key_fault *fault) {
    const lockon_effect *effect = owner;
    if (effect->flags & ~(uint32_t)EFFECT_FLAGS)
        return key_fail(fault, "flags",
                        "an effect can give only stealthed, phased, invulnerable, superArmor and "
                        "jammed");
    return true;
}

#define KEY_OWNER lockon_effect
const key_table effect_keys = {
    KEY_ROWS(
        KEY_DURATION("duration", duration_ticks, KEY_REQUIRED, 0.001, LONGEST_S,
                     "From the end of the tick that applies it. Applying it again starts afresh."),
        KEY_FLAGS("flags", flags, "[]", &actor_flag_names,
                  "The actor has these: any of `stealthed`, `phased`, `invulnerable`, `superArmor` "
                  "and `jammed`."),
        KEY_GROUP("damage", "Hits that ignore reach, walls, guards and cloaks.",
                  KEY_NUMBER("amount", damage, "0", -MOST, MOST, "Of each hit. Negative heals."),
                  KEY_DURATION("interval", interval_ticks, KEY_REQUIRED, 0.001, LONGEST_S,
                               "From its beginning to the first hit, and between hits. Required "
                               "with an amount.",
                               .relevant = does_damage)),
        KEY_NUMBER("shield", shield, "0", 0, MOST,
                   "It takes this much damage first, and ends when that is spent."),
        KEY_NUMBER("speedScale", speed_scale, "1", 0, 10,
                   "Multiplies the speed of a walk, boost, flight and dodge."),
        KEY_NUMBER("damageTakenScale", damage_taken_scale, "1", 0, 100,
                   "Multiplies the damage that the actor takes, before any shield."),
        KEY_FLAGS("endsOn", ends_on, "[]", &effect_ending_names,
                  "It ends when a later `attack` of the actor is accepted, or when `damage` hurts "
                  "its health.")),
    .check = check_effect};
#undef KEY_OWNER

static bool lures(const void *object) {
    return object_kind_traits(((const object_settings *)object)->kind)->lures;
}

static bool moves(const void *object) {
    return object_kind_traits(((const object_settings *)object)->kind)->moves;
}

#define KEY_OWNER object_settings
const key_table object_keys = {KEY_ROWS(
    KEY_ENUM("kind", kind, KEY_REQUIRED, &object_kind_names,
             "`smoke` hides as the map's does. A `decoy` diverts projectiles from its owner."),
    KEY_METRES("radius", radius_m, KEY_REQUIRED, 0.01, 2 * MAX_MAP_EXTENT_M,
               "Of the smoke, or within which a decoy diverts."),
    KEY_DURATION("lifetime", lifetime_ticks, "round", 0.001, LONGEST_S,
                 "How long it lasts. A new round ends every object.",
                 KEY_WORD("round", NEVER_TICKS)),
    KEY_LIST_OF("posts", posts, post_count,
                KEY_ITEM(VEC3, posts, .min = -MAX_MAP_EXTENT_M, .max = MAX_MAP_EXTENT_M),
                "One has its centre at each of these from the start of every round."),
    KEY_FRACTION("chance", chance, "1", 0, 1, "That a decoy diverts a projectile.",
                 .relevant = lures),
    KEY_SPEED("speed", speed_m_s, "0", 0, 1000,
              "Of a decoy, against its owner's aim. It stops at a wall or a floor.",
              .relevant = moves),
    KEY_ACCELERATION("gravity", gravity_m_s2, "0", 0, 1000, "On a decoy.", .relevant = moves))};
#undef KEY_OWNER
