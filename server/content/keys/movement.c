// The keys of a class's `body` and `movement`.
#include "movement/movement.h"
#include "tables.h"

static bool check_body(void *owner, key_fault *fault) {
    const body_settings *body = owner;
    if (body->height < 2 * body->radius)
        return key_fail(fault, "height", "%g m is less than the two caps, which take %g m",
                        body->height, 2 * body->radius);
    return true;
}

#define KEY_OWNER body_settings
const key_table body_keys = {
    KEY_ROWS(KEY_METRES("radius", radius, "0.4", 0.01, 50, "Of the upright capsule."),
             KEY_METRES("height", height, "1.8", 0.02, 100, "Both caps included."),
             KEY_METRES("eye", eye, "0.7", -50, 50,
                        "The height above the centre from which the actor looks and fires."),
             KEY_BOOL("solid", solid, "false", "Other driven actors cannot walk through it.")),
    .check = check_body};
#undef KEY_OWNER

#define KEY_OWNER movement_settings
const key_table movement_keys = {KEY_ROWS(
    KEY_SPEED("speed", speed, "6", 0, 100, "Of walking."),
    KEY_ACCELERATION("acceleration", acceleration, "60", 1, 100000,
                     "Of starting, stopping and turning: on the ground, in a boost and in flight."),
    KEY_ACCELERATION("airAcceleration", air_acceleration, "15", 0, 100000,
                     "Of steering a jump or a fall."),
    KEY_ACCELERATION("gravity", gravity, "22", 0, 1000, "On actors."),
    KEY_SPEED("maxFallSpeed", max_fall_speed, "55", 1, 500, "Terminal velocity."),
    KEY_METRES("stepHeight", step_height, "0.35", 0, 10, "The highest step that walking climbs."),
    KEY_DEGREES("maxSlope", max_slope_deg, "50", 0, 80,
                "The steepest slope that can be stood on. Actors slide down steeper ones."),
    KEY_FRACTION("blockSpeedFactor", block_speed_factor, "0.4", 0, 1,
                 "The share of speed that is left while block is held."),
    KEY_FRACTION("attackSpeedFactor", attack_speed_factor, "1", 0, 1,
                 "The share of speed that is left during an attack's startup and recovery."),
    KEY_GROUP("jump", "Jumping.",
              KEY_METRES("height", jump_height, "1.3", 0, 100, "At its top; 0 for no jump."),
              KEY_DURATION("squat", jump_squat_ticks, "3 frames", 0, 2,
                           "From the press to leaving the ground."),
              KEY_INTEGER("airJumps", air_jumps, "1", 0, 16,
                          "More jumps before landing; 1 is a double jump."),
              KEY_METRES("superHeight", super_jump_height, "3", 0, 100,
                         "Of the super jump, which starts only from the ground; 0 for none.")),
    KEY_GROUP("dodge", "A dash along the movement input, or backwards without any.",
              KEY_DURATION("duration", dodge_ticks, "20 frames", 0, 10, "0 for no dodge."),
              KEY_DURATION("invulnerable", dodge_invulnerable_ticks, "12 frames", 0, 10,
                           "From its start, and for no longer than the dodge."),
              KEY_DURATION("cooldown", dodge_cooldown_ticks, "0 s", 0, 60,
                           "From its end to the next dodge."),
              KEY_SPEED("speed", dodge_speed, "10", 0, 200, "Throughout the dodge.")),
    KEY_GROUP("boost", "Faster movement while boost is held.",
              KEY_SPEED("speed", boost_speed, "0", 0, 200, "0 for no boost."),
              KEY_NUMBER("cost", boost_cost, "30", 0, 100000, "Energy a second.")),
    KEY_GROUP("flight", "What holding jump does in the air.",
              KEY_ENUM("mode", flight, "none", KEY_NAMES("none", "hover", "fly"),
                       "`hover` holds the height; `fly` also follows the input up and down."),
              KEY_SPEED("speed", flight_speed, "8", 0, 200, "Without a boost."),
              KEY_NUMBER("cost", flight_cost, "20", 0, 100000, "Energy a second.")),
    KEY_GROUP("energy", "What boost and flight spend. Once empty, a quarter must return first.",
              KEY_NUMBER("max", energy, "100", 1, 100000, "A full tank."),
              KEY_NUMBER("recharge", energy_recharge, "40", 0, 100000,
                         "A second, on the ground and while none is spent.")))};
#undef KEY_OWNER
