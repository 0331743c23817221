// The keys of an effect and of an object.
#include "sim/objects.h"
#include "sim/weapon.h"
#include "tables.h"

enum { LONGEST_S = 3600 };

#define MOST 1e6 // of damage and shields

static bool does_damage(const void *effect) {
    return ((const lockon_effect *)effect)->damage != 0;
}

#define KEY_OWNER lockon_effect
const key_table effect_keys = {KEY_ROWS(
    KEY_DURATION("duration", duration_ticks, KEY_REQUIRED, 0.001, LONGEST_S,
                 "From the end of the tick that applies it. Applying it again starts afresh."),
    KEY_FLAGS("flags", flags, "[]", &actor_flag_names, "The actor has these while it lasts.",
              .barred_names = ~(uint32_t)EFFECT_FLAGS),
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
              "its health."))};
#undef KEY_OWNER

static bool lures(const void *object) {
    return object_kind_traits(((const object_settings *)object)->kind)->lures;
}

static bool moves(const void *object) {
    return object_kind_traits(((const object_settings *)object)->kind)->moves;
}

static const object_traits *traits_of(const void *object) {
    return object_kind_traits(((const object_settings *)object)->kind);
}

static bool gives(const void *object) {
    return traits_of(object)->gives;
}

static bool may_be_ball(const void *object) {
    return !traits_of(object)->blocks;
}

static bool may_be_box(const void *object) {
    return traits_of(object)->blocks || traits_of(object)->counts;
}

static bool has_health(const void *object) {
    return traits_of(object)->blocks || gives(object);
}

static bool check_object(void *owner, key_fault *fault) {
    object_settings *o = owner;
    const vec3 size = o->size_m;
    const bool sized = may_be_box(o) && vec3_length_squared(size) > 0;
    if (sized && float_min(size.x, float_min(size.y, size.z)) < 0.01f)
        return key_fail(fault, "size", "each side must be at least 0.01 m");
    if (!may_be_ball(o)) return sized || key_fail(fault, "size", "missing; give [x, y, z]");
    if (gives(o) && o->radius_m == 0) o->radius_m = 1;
    if (sized && o->radius_m > 0)
        return key_fail(fault, "size", "a zone has a radius or a size, not both");
    return sized || o->radius_m > 0 ||
           key_fail(fault, "radius", "missing; give a distance%s",
                    may_be_box(o) ? ", or a size" : "");
}

#define KEY_OWNER object_settings
const key_table object_keys = {
    KEY_ROWS(
        KEY_ENUM("kind", kind, KEY_REQUIRED, &object_kind_names,
                 "`smoke` hides as the map's does. A `decoy` diverts projectiles from its owner. A "
                 "`pickup` is taken, a `zone` says who is in it, and a `barrier` is a wall."),
        KEY_METRES("radius", radius_m, "none", 0.01, 2 * MAX_MAP_EXTENT_M,
                   "Of smoke or a zone, or within which a decoy diverts or a pickup is taken. A "
                   "pickup's is 1 m by default.",
                   KEY_WORD("none", 0), .relevant = may_be_ball),
        KEY_VEC3("size", size_m, "[0, 0, 0]", 0, 2 * MAX_MAP_EXTENT_M,
                 "Of a barrier, or of a zone that has no radius, along each axis.",
                 .relevant = may_be_box),
        KEY_NUMBER("health", health, "none", 0.01, MOST,
                   "That a pickup restores, or the damage that breaks a barrier.",
                   KEY_WORD("none", 0), .relevant = has_health),
        KEY_INTEGER("ammo", rounds, "0", 0, MOST,
                    "Rounds that a pickup restores to each weapon that can run out.",
                    KEY_WORD("full", ALL_ROUNDS), .relevant = gives),
        KEY_REFERENCE("effect", effect, "none", "effects", "That a pickup gives.",
                      KEY_WORD("none", 0), .first_index = 1, .relevant = gives),
        KEY_DURATION("respawn", respawn_ticks, "never", 0.001, LONGEST_S,
                     "From when a pickup is taken until it is back.",
                     KEY_WORD("never", NEVER_TICKS), .relevant = gives),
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
        KEY_ACCELERATION("gravity", gravity_m_s2, "0", 0, 1000, "On a decoy.", .relevant = moves)),
    .check = check_object};
#undef KEY_OWNER
