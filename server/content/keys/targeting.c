// The keys of a profile under `targeting`.
#include "sim/settings.h"
#include "tables.h"

enum { MAX_RANGE_M = 100000, MAX_WAIT_S = 3600 };

static double range_max(const void *owner) {
    return ((const targeting_profile *)owner)->range_max_m;
}

static double default_break_range(const void *owner) {
    return (float)(1.25 * range_max(owner));
}

static bool check_profile(void *owner, key_fault *fault) {
    const targeting_profile *p = owner;
    if (p->range_min_m > p->range_max_m) {
        return key_fail(fault, "range.min", "%g m is past range.max, which is %g m", p->range_min_m,
                        p->range_max_m);
    }
    return true;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `member` is a designator
#define CONE(member, horizontal, vertical) \
    KEY_DEGREES("horizontal", member.horizontal_deg, horizontal, 0.01, 360, "From side to side."), \
        KEY_DEGREES("vertical", member.vertical_deg, vertical, 0.01, 360, \
                    "From bottom to top; 180 covers all.")
// NOLINTEND(bugprone-macro-parentheses)
#define WEIGHT(key, help) KEY_NUMBER(#key, weights.key, "1", 0, 1000000, help)
#define PROFILE(key, member, help) \
    KEY_REFERENCE(key, member, "none", "targeting", help, KEY_WORD("none", -1))
#define GRACE(key, member, initial, help) \
    KEY_DURATION(key, member, initial, 0, MAX_WAIT_S, help, \
                 KEY_WORDS({"unlimited", NEVER_TICKS}, {"never", NEVER_TICKS}))

#define KEY_OWNER targeting_profile
const key_table profile_keys = {
    KEY_ROWS(
        KEY_ENUM("targets", targets, "enemies", &target_mask_names, "Who can be a candidate."),
        KEY_GROUP("range", "The distance of a candidate, from the eye to its socket.",
                  KEY_METRES("min", range_min_m, "0", 0, MAX_RANGE_M, "The nearest."),
                  KEY_METRES("max", range_max_m, "40", 0, MAX_RANGE_M, "The farthest.")),
        KEY_METRES("flyerRange", flyer_range_m, "range.max", 0, MAX_RANGE_M,
                   "The farthest that a flying actor is a candidate.", .derive = range_max),
        KEY_GROUP("cone", "Full angles about the aim, within which a candidate lies.",
                  CONE(cone, "75", "50")),
        KEY_GROUP("precisionCone", "Narrows `cone` while precision aim is held.",
                  CONE(precision_cone, "20", "15")),
        KEY_ENUM("sight", sight, "hard", &sight_rule_names,
                 "`soft` sees through cover, and `none` through everything."),
        KEY_ENUM("sightTo", sight_to, "body", &sight_point_names,
                 "`body` sees a candidate whose centre or eye is in sight. `centre` hides all who "
                 "are half hidden."),
        KEY_METRES("sightRadius", sight_radius_m, "0", 0, 10,
                   "Above 0, sight needs a clear capsule of this radius, where 0 casts a ray."),
        KEY_ENUM("viewpoint", viewpoint, "eye", &viewpoint_names,
                 "Where angles and sight run from. Distance always runs from the eye."),
        KEY_METRES("cameraDistance", camera_distance_m, "6", 0, 100,
                   "The farthest that the server lets a `camera` viewpoint be from the eye."),

        KEY_GROUP("weights", "Of the score's terms.",
                  WEIGHT(distance, "Of nearDistance over the distance, at most 1."),
                  WEIGHT(facing, "Of the cosine of the angle off the aim, at least 0."),
                  WEIGHT(threat, "Of the candidate's threat plus its aggro, at most 1."),
                  WEIGHT(damage, "Of the damage that the candidate lately dealt to this actor, as "
                                 "a share of its full health.")),
        KEY_METRES("nearDistance", near_distance_m, "1", 0.001, MAX_RANGE_M,
                   "Within this, being nearer scores no more."),
        KEY_DURATION("damageHalfLife", damage_half_life_s, "3 s", 0, MAX_WAIT_S,
                     "How fast the damage term fades."),
        KEY_OPTIONAL_GROUP("addCap", add_cap,
                           "Holds adds down while an elite or a boss is a candidate.",
                           KEY_FRACTION("factor", add_cap_factor, "0.3", 0, 1000,
                                        "An add scores at most this share of the best of them."),
                           KEY_METRES("exceptWithin", add_cap_except_within_m, "0", 0, MAX_RANGE_M,
                                      "An add this near is not capped.")),
        KEY_ENUM("tiers", tiers, "ignore", &tier_rule_names,
                 "Under `strict` only the highest rank competes: lethal cast, boss, elite, add."),
        KEY_NUMBER("tieEpsilon", tie_epsilon, "0.01", 0, 1000000,
                   "A fresh pick between two scores this close is a seeded draw; 0 for no draw."),

        KEY_ENUM("soft", soft, "never", &soft_rule_names,
                 "When a soft lock follows the best candidate."),
        KEY_BOOL("hardLock", hard_lock, "true", "Whether `lock` starts a hard lock."),
        KEY_DURATION("lockTime", lock_ticks, "0 s", 0, MAX_WAIT_S,
                     "On one target, from `acquiring` to `locked`."),
        KEY_NUMBER("switchMargin", switch_margin, "0.15", 0, 1000000,
                   "How far a rival's score must lead to take over a soft lock."),
        KEY_DURATION("switchDwell", switch_dwell_ticks, "200 ms", 0, MAX_WAIT_S,
                     "How long it must lead by that, without a pause."),
        KEY_BOOL("cycleNeedsMargin", cycle_needs_margin, "false",
                 "Cycling skips candidates that do not lead by switchMargin."),
        KEY_BOOL("switchDuringSuperArmor", switch_during_super_armor, "false",
                 "Allows a switch away from a target that has super armour."),
        KEY_METRES("breakRange", break_range_m, "1.25 x range.max", 0, 2 * MAX_RANGE_M,
                   "A lock ends beyond this.", .derive = default_break_range),
        KEY_GROUP("breakOn", "What ends a hard lock when it befalls the owner.",
                  KEY_BOOL("dodge", break_on_dodge, "true", "The start of a dodge."),
                  KEY_BOOL("hitstun", break_on_hitstun, "true", "Hitstun that is heavy.")),
        KEY_OPTIONAL_GROUP("holdCone", has_hold_cone,
                           "A hard lock or a mark ends outside these full angles. Without them, a "
                           "mark ends outside `cone`.",
                           CONE(hold_cone, "360", "180")),
        GRACE("occlusionGrace", occlusion_grace_ticks, "0.6 s",
              "How long a lock lasts behind a wall, or cover that blocks its sight."),
        GRACE("smokeGrace", smoke_grace_ticks, "0 s", "How long a lock lasts behind smoke."),
        KEY_FRACTION("lookOverride", look_override, "0.8", 0, 1,
                     "A look input above this ends a soft lock; 1 for never."),

        KEY_GROUP(
            "assist", "The most help that a driven actor gets. A player can only lower it.",
            KEY_TURN_RATE("turnRate", assist.turn_rate_deg_s, "720 deg/s", 0, 100000,
                          "At which the server turns it to the target of a hard lock."),
            KEY_DEGREES("attackYaw", assist.attack_yaw_deg, "45", 0, 180,
                        "How far to either side of its facing an attack turns to that target."),
            KEY_FRACTION("softBias", assist.soft_bias, "0.5", 0, 1,
                         "The share of the angle to a soft lock's target that an attack closes."),
            KEY_DEGREES("softBiasMax", assist.soft_bias_max_deg, "6", 0, 180,
                        "The most that this bends an attack."),
            KEY_FRACTION("strafe", assist.strafe, "1", 0, 1,
                         "How far clients turn sideways input into an orbit under a hard lock.")),

        KEY_GROUP("byMode", "A profile that takes this one's place in a game mode.",
                  PROFILE("freeForAll", by_mode[GAME_FREE_FOR_ALL], "In free-for-all."),
                  PROFILE("teams", by_mode[GAME_TEAMS], "In a match of teams."),
                  PROFILE("duel", by_mode[GAME_DUEL], "In a duel."),
                  PROFILE("pve", by_mode[GAME_PVE], "Against the server's enemies."),
                  PROFILE("training", by_mode[GAME_TRAINING], "In training.")),
        KEY_GROUP("byDevice",
                  "Then, for an input device. In PvP only with rules.deviceProfilesInPvp.",
                  PROFILE("gamepad", by_device[LOCKON_DEVICE_GAMEPAD], "For a gamepad."),
                  PROFILE("mouse", by_device[LOCKON_DEVICE_MOUSE], "For a mouse."),
                  PROFILE("touch", by_device[LOCKON_DEVICE_TOUCH], "For a touch screen.")),
        KEY_GROUP("byState", "Then, for as long as a state lasts.",
                  PROFILE("windUp", in_wind_up, "During an attack's startup."),
                  PROFILE("precision", in_precision, "While precision aim is held."))),
    .check = check_profile};
#undef KEY_OWNER
