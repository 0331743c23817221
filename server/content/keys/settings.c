// The top level of an arena's settings, with the keys of `rules` and of a class.
#include <stdio.h>
#include <string.h>

#include "sim/settings.h"
#include "tables.h"

#define KEY_OWNER rules_settings
static const key_table rules_keys = {KEY_ROWS(
    KEY_DURATION("maxRewind", max_rewind_ticks, "350 ms", 0, 5,
                 "The oldest claim that any player is granted."),
    KEY_METRES("cameraHeight", camera_height_m, "2", 0, 100,
               "How far above the eye a reported camera counts, for culling and for locks."),
    KEY_DURATION("heavyHitstun", heavy_hitstun_ticks, "20 frames", 0, 60,
                 "Hitstun this long or longer ends a hard lock.", KEY_WORD("never", NEVER_TICKS)),
    KEY_INCLUDE(combat, &combat_rules_keys),
    KEY_INTEGER("maxObjects", max_objects, "512", 1, MAX_OBJECTS,
                "Objects at one time. An attack that could make one more is refused."),
    KEY_INTEGER("maxSpawnedEnemies", max_spawned_enemies, "auto", 0, MAX_ACTORS - MAX_PLAYERS,
                "How many enemies a script may have spawned and alive at once. `auto` is 32 in an "
                "arena with a script, and otherwise 0.",
                KEY_WORD("auto", -1)),
    KEY_BOOL("deviceProfilesInPvp", device_profiles_in_pvp, "false",
             "Lets a profile's `byDevice` apply when players fight each other. The welcome message "
             "then discloses it."),
    KEY_GROUP(
        "aggro", "The aggro table, whose entries add to a candidate's threat.",
        KEY_NUMBER("perDamage", aggro_per_damage, "2", 0, 1000,
                   "For damage equal to the victim's full health."),
        KEY_NUMBER("perHealing", aggro_per_healing, "1", 0, 1000,
                   "The same for healing, with everyone who is fighting the patient."),
        KEY_DURATION("halfLife", aggro_half_life_s, "10 s", 0, 3600, "How fast entries fade."),
        KEY_BOOL("players", aggro_for_players, "false",
                 "Players keep a table too. The server's enemies always do.")))};
#undef KEY_OWNER

#define KEY_OWNER weak_point
static const key_table weak_point_keys = {KEY_ROWS(
    KEY_VEC3("offset", offset_m, KEY_REQUIRED, -100, 100,
             "From the centre: ahead, up and to the right."),
    KEY_METRES("radius", radius_m, "0.2", 0.001, 50, "A shot that passes this near strikes it."),
    KEY_NUMBER("damageScale", damage_scale, "2", 0, 1000, "Multiplies the damage that strikes it."),
    KEY_NUMBER("health", health, "unlimited", 0.001, 1e9,
               "It breaks after this much scaled damage.", KEY_WORD("unlimited", 0)))};
#undef KEY_OWNER

static bool check_class(void *owner, key_fault *fault) {
    const class_settings *c = owner;
    for (uint32_t i = 1; i < c->loadout_count; i++) {
        if (memchr(c->loadout, c->loadout[i], i))
            return key_fail(fault, "loadout", "lists a weapon twice");
    }
    return true;
}

#define KEY_OWNER class_settings
static const key_table class_keys = {
    KEY_ROWS(KEY_BOOL("playable", playable, "true",
                      "Players may choose it. The first such class is their default."),
             KEY_STRUCT("body", body, &body_keys, "An upright capsule."),
             KEY_NUMBER("health", health, "100", 0.001, 1e9,
                        "At a spawn, and the most that healing gives."),
             KEY_NUMBER("threat", threat, "0", 0, 1000, "Adds to its score as a candidate."),
             KEY_ENUM("tier", tier, "add", &tier_names, "Its rank for `addCap` and `tiers`."),
             KEY_FLAGS("flags", flags, "[]", &actor_flag_names, "Those that it always has."),
             KEY_REFERENCE("targeting", profile, "none", "targeting",
                           "The profile for its weapons that name none.", KEY_WORD("none", -1)),
             KEY_REFERENCE_LIST("loadout", loadout, loadout_count, "weapons",
                                "Its weapons, by slot. With none it carries the first 16."),
             KEY_STRUCT("movement", movement, &movement_keys, "How it moves when driven."),
             KEY_INCLUDE(defence, &defence_keys),
             KEY_NAMED("weakPoints", weak_points, weak_point_count, &weak_point_keys,
                       "Sockets that precision aim prefers to its centre.")),
    .check = check_class};
#undef KEY_OWNER

// A limit of `objects` that `rules` sets.
static bool check_object_room(const settings *s, key_fault *fault) {
    uint32_t posted = 0;
    for (const object_settings *o = s->objects; o < s->objects + s->object_count; o++) {
        posted += o->post_count;
        if (posted <= s->rules.max_objects) continue;
        snprintf(fault->key, sizeof fault->key, "objects.%s.posts", o->name);
        return key_fail(fault, fault->key, "these make %u posts, past rules.maxObjects of %u",
                        posted, s->rules.max_objects);
    }
    return true;
}

static bool check_settings(void *owner, key_fault *fault) {
    const settings *s = owner;
    if (!check_object_room(s, fault)) return false;
    for (uint32_t i = 0; i < s->class_count; i++) {
        if (s->classes[i].playable) return true;
    }
    return key_fail(fault, "classes", "at least one must be playable");
}

#define KEY_OWNER settings
const key_table settings_keys = {
    KEY_ROWS(KEY_INTEGER("tickRate", tick_rate, "60", MIN_TICK_RATE, MAX_TICK_RATE,
                         "Ticks a second.", .is_tick_rate = true, KEY_RESTART),
             KEY_STRUCT("rules", rules, &rules_keys, "What applies to the whole arena."),
             KEY_STRUCT("match", match, &match_keys, "The mode, its teams, rounds and limits."),
             KEY_NAMED("targeting", profiles, profile_count, &profile_keys,
                       "Named profiles: how an actor finds, holds and loses a target."),
             KEY_NAMED("weapons", weapons, weapon_count, &weapon_keys, "Named weapons."),
             KEY_NAMED("effects", effects, effect_count, &effect_keys,
                       "Named, timed states of an actor."),
             KEY_NAMED("objects", objects, object_count, &object_keys,
                       "Named things that are neither actors nor projectiles."),
             KEY_NAMED("classes", classes, class_count, &class_keys,
                       "Named classes. With none, there is one called `default`."),
             KEY_NAMED("enemies", npcs, npc_count, &npc_keys,
                       "Named kinds of enemy that the server runs.")),
    .check = check_settings};
#undef KEY_OWNER
