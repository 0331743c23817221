// The keys of a weapon, of a class's defence and meter, and of the rules that concern damage.
#include <math.h>

#include "sim/weapon.h"
#include "tables.h"

enum { LONGEST_S = 600, FARTHEST_M = 2 * MAX_MAP_EXTENT_M, FASTEST_M_S = 100000 };

#define MOST 1e6 // of damage, meter and the like

static const name_list law_names = NAME_LIST(GUIDANCE_LAWS),
                       tracking_names = NAME_LIST(TRACKING_RULES),
                       plane_names = NAME_LIST(GUIDANCE_PLANES),
                       launch_names = NAME_LIST(LAUNCH_RULES),
                       select_names = NAME_LIST(SELECT_RULES),
                       cleave_names = NAME_LIST(CLEAVE_RULES),
                       reflect_names = NAME_LIST(REFLECT_RULES);

static const weapon_traits *traits_of(const void *weapon) {
    return weapon_kind_traits(((const weapon_settings *)weapon)->kind);
}

static bool is_hitscan(const void *weapon) {
    return traits_of(weapon)->casts_ray;
}

static bool is_grenade(const void *weapon) {
    return traits_of(weapon)->falls;
}

static bool is_launched(const void *weapon) {
    return traits_of(weapon)->launches;
}

static bool is_rush(const void *weapon) {
    return traits_of(weapon)->rushes;
}

static bool is_swung(const void *weapon) {
    return traits_of(weapon)->swings;
}

static bool has_reach(const void *weapon) {
    return is_hitscan(weapon) || is_swung(weapon) || traits_of(weapon)->teleports;
}

static bool travels(const void *weapon) {
    return is_launched(weapon) || is_rush(weapon);
}

static bool has_law(const void *weapon) {
    return ((const weapon_settings *)weapon)->guidance.law != LAW_NONE;
}

static bool has_magazine(const void *weapon) {
    return ((const weapon_settings *)weapon)->magazine != AMMO_UNLIMITED;
}

static double default_reach(const void *weapon) {
    return is_hitscan(weapon) ? 100 : 2;
}

static double default_splash(const void *weapon) {
    return is_grenade(weapon) ? 3 : 0;
}

static bool check_weapon(void *owner, key_fault *fault) {
    const weapon_settings *weapon = owner;
    if (weapon->speed_up_ticks > 0 && weapon->speed_up_from_m_s > weapon->speed_m_s)
        return key_fail(fault, "speedUp.from", "%g m/s is above the speed of %g m/s",
                        weapon->speed_up_from_m_s, weapon->speed_m_s);
    if (weapon->multi_lock.enabled && !is_launched(weapon))
        return key_fail(fault, "multiLock", "needs a weapon that launches projectiles, not `%s`",
                        name_of(&weapon_kind_names, weapon->kind));
    if (weapon->magazine == AMMO_UNLIMITED && weapon->reserve != AMMO_UNLIMITED)
        return key_fail(fault, "reserve", "needs a magazine to refill");
    if (weapon->end_object && !is_launched(weapon))
        return key_fail(fault, "onEnd.spawn", "needs a projectile or a grenade; try onUse");
    if (weapon->reserve > 0 && weapon->reload_ticks == NEVER_TICKS)
        return key_fail(fault, "reserve", "needs a reload, such as `reload: 1.5 s`");
    return true;
}

#define KEY_OWNER weapon_settings
#define UNLIMITED_AMMO KEY_WORD("unlimited", AMMO_UNLIMITED)

static const key_table guidance_keys = {KEY_ROWS(
    KEY_ENUM("law", guidance.law, "none", &law_names,
             "`pursuit` heads for the target, `intercept` for where it will be, and `pn` turns "
             "with the line of sight."),
    KEY_TURN_RATE("turnRate", guidance.turn_rate_deg_s, KEY_REQUIRED, 0, 100000,
                  "Caps the whole angle turned. Required with a law.", .relevant = has_law),
    KEY_INTEGER("iterations", guidance.iterations, "exact", 1, 2,
                "How `intercept` finds the meeting point. With none to find, it pursues.",
                KEY_WORD("exact", ITERATIONS_EXACT), .relevant = has_law),
    KEY_NUMBER("gain", guidance.gain, "3", 0, 100,
               "`pn` turns by this many times the rotation of the line of sight.",
               .relevant = has_law),
    KEY_DURATION("straightFor", guidance.straight_ticks, "0 s", 0, LONGEST_S,
                 "No steering until it is this old.", .relevant = has_law),
    KEY_ENUM("tracking", guidance.tracking, "live", &tracking_names,
             "`snapshot` freezes the target's position for the whole volley. Past that point, it "
             "flies straight on.",
             .relevant = has_law),
    KEY_DURATION("snapshotAt", guidance.snapshot_ticks, "0 s", 0, LONGEST_S,
                 "From the acceptance of the attack to the snapshot.", .relevant = has_law),
    KEY_ENUM("plane", guidance.plane, "full", &plane_names, "`horizontal` ignores height.",
             .relevant = has_law),
    KEY_DURATION("airborneAfter", guidance.airborne_after_ticks, "0 s", 0, LONGEST_S,
                 "No steering at an airborne target until it is this old.",
                 KEY_WORD("never", NEVER_TICKS), .relevant = has_law),
    KEY_FRACTION("decoyResistance", guidance.decoy_resistance, "0", 0, 1,
                 "The share by which a decoy's chance to divert it falls.", .relevant = has_law),
    KEY_GROUP("slowdown", "A loss of speed once steering starts.",
              KEY_FRACTION("by", guidance.slowdown_by, "0", 0, 0.99, "The share that is lost.",
                           .relevant = has_law),
              KEY_DURATION("for", guidance.slowdown_ticks, "0 s", 0, LONGEST_S,
                           "How long it lasts.", .relevant = has_law)),
    KEY_OPTIONAL_GROUP(
        "velocityMatch", guidance.velocity_match.enabled,
        "Stronger homing while the target is the faster.",
        KEY_NUMBER("gain", guidance.velocity_match.gain, "1", 0, 10,
                   "The share of the difference in speed that it gains. Above 1, it catches up."),
        KEY_TURN_RATE("turnRate", guidance.velocity_match.turn_rate_deg_s, "0 deg/s", 0, 100000,
                      "The cap meanwhile, if that is above the usual one."),
        KEY_METRES("minDistance", guidance.velocity_match.min_distance_m, "0", 0, FARTHEST_M,
                   "Not nearer to the target than this."),
        KEY_SPEED("minTargetSpeed", guidance.velocity_match.min_target_speed_m_s, "0", 0,
                  FASTEST_M_S, "Not against a slower target than this.")))};

static const key_table travel_keys = {KEY_ROWS(
    KEY_SPEED("speed", speed_m_s, KEY_REQUIRED, 0.01, FASTEST_M_S,
              "Of a projectile, grenade, lunge or charge, which require it.", .relevant = travels),
    KEY_GROUP("speedUp", "A slow start.",
              KEY_SPEED("from", speed_up_from_m_s, "0", 0, FASTEST_M_S, "At the launch.",
                        .relevant = travels),
              KEY_DURATION("over", speed_up_ticks, "0 s", 0, LONGEST_S,
                           "Until it has its full speed.", .relevant = travels)),
    KEY_METRES("radius", radius_m, "0", 0, 100,
               "Of a projectile; for a charge, what it adds to the body.", .relevant = travels),
    KEY_DURATION("lifetime", lifetime_ticks, "5 s", 0.001, LONGEST_S,
                 "The longest flight, lunge or charge.", .relevant = travels),
    KEY_METRES("maxRange", max_range_m, "none", 0.01, 1e6,
               "The longest path flown, or the farthest target of a teleport.",
               KEY_WORD("none", INFINITY), .relevant = travels),
    KEY_INTEGER("count", count, "1", 1, MAX_VOLLEY, "Projectiles in a volley.",
                .relevant = is_launched),
    KEY_OPTIONAL_GROUP(
        "multiLock", multi_lock.enabled,
        "Gathers marks while it is in hand and not cooling down, and launches one projectile for "
        "each, in place of `count`, `needsLock` and `select`.",
        KEY_INTEGER("max", multi_lock.max, KEY_REQUIRED, 1, MAX_MARKS, "The most marks in all."),
        KEY_INTEGER("perTarget", multi_lock.per_target, "1", 1, MAX_MARKS,
                    "The most marks on one target."),
        KEY_DURATION("interval", multi_lock.interval_ticks, "0 s", 0, LONGEST_S,
                     "From one mark to the next, which is a tick at least.")),
    KEY_DURATION("stagger", stagger_ticks, "0 s", 0, 60, "Between the launches of a volley.",
                 .relevant = is_launched),
    KEY_DEGREES("spread", spread_deg, "0", 0, 360, "The fan of a volley, from left to right.",
                .relevant = is_launched),
    KEY_ENUM("launch", launch, "aim", &launch_names,
             "It sets off along the aim, at the target, or at one exact intercept.",
             .relevant = travels),
    KEY_ENUM("select", select, "locked", &select_names,
             "Its target. All but `locked` use the profile's filter without the cone.",
             .relevant = travels),
    {.name = "guidance",
     .type = KEY_TYPE_GROUP,
     .table = &guidance_keys,
     .help = "How a projectile, lunge or charge steers."},
    KEY_OPTIONAL_GROUP(
        "clash", clashes, "Collisions with hostile projectiles that also clash.",
        KEY_INTEGER("priority", clash_priority, "1", -1000, 1000, "The higher destroys the lower."),
        KEY_INTEGER("durability", clash_durability, "1", 1, 1000,
                    "Each clash that it does not lose costs one.")),
    KEY_ACCELERATION("gravity", gravity_m_s2, "20", 0, 1000, "On a grenade.",
                     .relevant = is_grenade),
    KEY_GROUP("splash", "Damage round the end of a flight, unless a clash ended it.",
              KEY_METRES("radius", splash_radius_m, "3 for a grenade, else 0", 0, 1000,
                         "To a victim's centre.", .derive = default_splash,
                         .relevant = is_launched),
              KEY_FRACTION("falloff", splash_falloff, "0", 0, 1,
                           "The share of the damage that is lost at the edge.",
                           .relevant = is_launched)))};

static const key_table timing_keys = {KEY_ROWS(
    KEY_DURATION("startup", startup_ticks, "0 s", 0, LONGEST_S,
                 "From acceptance to the first launch or blow. Hitstun cancels it."),
    KEY_DURATION("recovery", recovery_ticks, "0 s", 0, LONGEST_S, "From the last launch or blow."),
    KEY_DURATION("whiffRecovery", whiff_recovery_ticks, "0 s", 0, LONGEST_S,
                 "More recovery after a ray, swing, lunge, charge or teleport that meets nobody."),
    KEY_DURATION("cooldown", cooldown_ticks, "0 s", 0, LONGEST_S,
                 "From acceptance until this weapon can be used again."),
    KEY_DURATION("hitstun", hitstun_ticks, "0 s", 0, LONGEST_S,
                 "Of a victim without super armour."),
    KEY_DURATION("blockstun", blockstun_ticks, "0 s", 0, LONGEST_S, "Of a victim who blocks."),
    KEY_GROUP(
        "counterHit",
        "A window in which a hit on the attacker cancels what it has not yet launched.",
        KEY_DURATION("from", counter_hit_from_ticks, "0 s", 0, LONGEST_S, "After acceptance."),
        KEY_DURATION("for", counter_hit_ticks, "0 s", 0, LONGEST_S, "0 for no window."),
        KEY_NUMBER("damageScale", counter_hit_scale, "1.5", 1, 100, "Of that hit's damage.")),
    KEY_BOOL("whileDodging", while_dodging, "false", "It can attack during a dodge."),
    KEY_BOOL("superArmor", super_armor, "false", "The attacker has this flag until its recovery."),
    KEY_BOOL("lethalCast", lethal_cast, "false",
             "The attacker has this flag until its recovery."))};

#define NAME_OR_NONE KEY_WORD("none", 0), .first_index = 1

static const key_table trigger_keys = {KEY_ROWS(
    KEY_GROUP("onHit", "What happens to each victim of an `ok` hit.",
              KEY_REFERENCE("effect", hit_effect, "none", "effects", "It gets this effect.",
                            NAME_OR_NONE),
              KEY_SPEED("knockback", knockback_m_s, "0", 0, 1000,
                        "Away from the blow, for a driven actor without super armour.")),
    KEY_GROUP("onUse", "What happens when the startup is over. An `ability` does nothing else.",
              KEY_REFERENCE("effect", use_effect, "none", "effects", "Its owner gets this effect.",
                            NAME_OR_NONE),
              KEY_REFERENCE("spawn", use_object, "none", "objects",
                            "This object appears at its owner's centre.", NAME_OR_NONE)),
    KEY_GROUP("onEnd", "What happens where a projectile or grenade ends.",
              KEY_REFERENCE("spawn", end_object, "none", "objects", "This object appears there.",
                            NAME_OR_NONE, .relevant = is_launched)))};

const key_table weapon_keys = {
    KEY_ROWS(
        KEY_ENUM("kind", kind, KEY_REQUIRED, &weapon_kind_names, "What an attack does."),
        KEY_NUMBER("damage", damage, "0", -MOST, MOST,
                   "Of each hit. Negative damage heals allies."),
        KEY_REFERENCE("targeting", profile, "none", "targeting",
                      "The profile while it is in hand; with none, the match's.",
                      KEY_WORD("none", -1)),
        KEY_ENUM("needsLock", needs_lock, "never", &lock_need_names,
                 "Under `never` it attacks with or without a lock. The others need a complete one, "
                 "and under `throughout` guidance ends for good when the lock does."),
        KEY_VEC3("muzzle", muzzle_m, "[0, 0, 0]", -50, 50,
                 "Where shots start, from the eye: ahead, up and to the right."),
        KEY_INCLUDE_SAME(&timing_keys),
        KEY_ENUM("onReflect", on_reflect, "retarget", &reflect_names,
                 "A parry sends a projectile back homing (`retarget`) or unguided (`strip`). With "
                 "`ignore`, no hit of this weapon can be parried."),
        KEY_INTEGER("magazine", magazine, "unlimited", 1, MOST, "Attacks between reloads.",
                    UNLIMITED_AMMO),
        KEY_INTEGER("reserve", reserve, "unlimited", 0, MOST, "Rounds to reload with, each life.",
                    UNLIMITED_AMMO, .relevant = has_magazine),
        KEY_DURATION("reload", reload_ticks, "never", 0, LONGEST_S,
                     "Starts on the reload button, or when the magazine empties.",
                     KEY_WORD("never", NEVER_TICKS), .relevant = has_magazine),
        KEY_NUMBER("meterCost", meter_cost, "0", 0, MOST, "Paid at acceptance."),
        KEY_METRES("reach", reach_m, "100 for hitscan, else 2", 0.01, FARTHEST_M,
                   "Of a ray, a swing or the blow after a teleport.", .derive = default_reach,
                   .relevant = has_reach),
        KEY_BOOL("converge", converge, "false",
                 "The ray goes to the claimed target, whatever the facing.",
                 .relevant = is_hitscan),
        KEY_DEGREES("arc", arc_deg, "90", 0, 360, "Of a swing, about the facing.",
                    .relevant = is_swung),
        KEY_ENUM("cleave", cleave, "one", &cleave_names,
                 "`one` hits the lock target if it is in the arc, else the nearest.",
                 .relevant = is_swung),
        KEY_INCLUDE_SAME(&trigger_keys), KEY_INCLUDE_SAME(&travel_keys)),
    .check = check_weapon};
#undef KEY_OWNER

static bool check_defence(void *owner, key_fault *fault) {
    const defence_settings *defence = owner;
    if (defence->start_meter > defence->full_meter)
        return key_fail(fault, "meter.start", "%g is above the max of %g", defence->start_meter,
                        defence->full_meter);
    return true;
}

#define KEY_OWNER defence_settings
const key_table defence_keys = {
    KEY_ROWS(KEY_GROUP("parry", "A short guard in every direction, which sends projectiles back.",
                       KEY_DURATION("duration", parry_ticks, "10 frames", 0, 10, "0 for no parry."),
                       KEY_DURATION("cooldown", parry_cooldown_ticks, "0 s", 0, 60,
                                    "From its end to the next parry."),
                       KEY_DURATION("stun", parry_stun_ticks, "0 s", 0, 10,
                                    "Hitstun for an attacker whose blow is parried.")),
             KEY_GROUP("block", "A held guard, which turns hitstun into blockstun.",
                       KEY_DEGREES("arc", block_arc_deg, "180", 0, 360,
                                   "About the facing; 0 for no block."),
                       KEY_FRACTION("damageScale", block_damage_scale, "0.2", 0, 1,
                                    "The share that gets through.")),
             KEY_GROUP("meter", "What a weapon's `meterCost` spends.",
                       KEY_NUMBER("max", full_meter, "100", 0, MOST, "A full meter."),
                       KEY_NUMBER("start", start_meter, "0", 0, MOST, "At the start of each life."),
                       KEY_NUMBER("perDamageDealt", meter_per_damage_dealt, "1", 0, 1000,
                                  "Earned for each point of damage dealt."),
                       KEY_NUMBER("perDamageTaken", meter_per_damage_taken, "0.5", 0, 1000,
                                  "Earned for each point of damage taken."))),
    .check = check_defence};
#undef KEY_OWNER

#define KEY_OWNER combat_rules
const key_table combat_rules_keys = {KEY_ROWS(
    KEY_BOOL("friendlyFire", friendly_fire, "false", "Otherwise attacks pass through allies."),
    KEY_DURATION("creditFor", credit_ticks, "5 s", 0, 3600,
                 "For this long after its hit, an enemy gets the kill if the victim falls, dies of "
                 "a hazard or leaves."),
    KEY_GROUP(
        "hazard", "What touching a `hazard` surface does.",
        KEY_NUMBER("damage", hazard_damage, "10", 0, MOST, "At once, and after each interval."),
        KEY_DURATION("interval", hazard_interval_ticks, "0.5 s", 0, 60,
                     "Between two such hits.")))};
#undef KEY_OWNER
