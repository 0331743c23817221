#include "schema/records.h"

#include <string.h>

#include "math/trig.h"
#include "schema/bits.h"
#include "schema/grid.h"

enum {
    METRE_STEPS = 128,
    SPEED_STEPS = 16,
    TURN_STEPS = 1024,
    HUNDREDTHS = 100,
    MILLIMETRES = 1000,
    MOST_STEPS = 1 << 30,
    LOW_MASK_BITS = 32,
    LEAST_HEALTH_EXPONENT = -3,
    MOST_HEALTH_EXPONENT = 9,
};

#define DEGREE_STEPS (TURN_STEPS / 360.0f)

_Static_assert((int)ACTOR_FIELDS <= MAX_RECORD_FIELDS && (int)OWN_FIELDS <= MAX_RECORD_FIELDS,
               "a mask has a bit for each field");

// A slot rests for SNAPSHOT_HISTORY between entities, so a table has more slots than entities.
const table_layout table_layouts[TABLE_COUNT] = {
    [TABLE_OWN] = {OWN_FIELDS,
                   1,
                   MOVEMENT_STEPS_PER_M / MOVEMENT_STEPS_PER_M_S,
                   {OWN_MOVEMENT, OWN_MOVEMENT + 1, OWN_MOVEMENT + 2},
                   {OWN_MOVEMENT + 3, OWN_MOVEMENT + 4, OWN_MOVEMENT + 5},
                   -1},
    [TABLE_LOADOUT] = {.field_count = LOADOUT_FIELDS, .slot_limit = MAX_LOADOUT, .countdown = -1},
    [TABLE_ACTORS] = {ACTOR_FIELDS,
                      4 * MAX_ACTORS,
                      METRE_STEPS / SPEED_STEPS,
                      {ACTOR_X, ACTOR_Y, ACTOR_Z},
                      {ACTOR_VELOCITY_X, ACTOR_VELOCITY_Y, ACTOR_VELOCITY_Z},
                      -1},
    [TABLE_PROJECTILES] = {PROJECTILE_FIELDS,
                           2 * MAX_PROJECTILES,
                           METRE_STEPS / SPEED_STEPS,
                           {PROJECTILE_X, PROJECTILE_Y, PROJECTILE_Z},
                           {PROJECTILE_VELOCITY_X, PROJECTILE_VELOCITY_Y, PROJECTILE_VELOCITY_Z},
                           PROJECTILE_LIFE},
};

// All arithmetic on fields wraps at 32 bits.
static int32_t wrapping_add(int32_t a, int64_t b) {
    return (int32_t)((uint32_t)a + (uint32_t)b);
}

static int64_t floor_divide(int64_t dividend, int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0);
}

void row_predict(table_id table, const int32_t *from, int32_t ticks, uint32_t tick_rate,
                 int32_t *predicted) {
    const table_layout *layout = &table_layouts[table];
    memcpy(predicted, from, layout->field_count * sizeof *from);
    for (int axis = 0; layout->velocity_scale && axis < 3; axis++) {
        int64_t travel = (int64_t)from[layout->velocity[axis]] * layout->velocity_scale * ticks;
        if (travel == 0) continue;
        predicted[layout->position[axis]] = wrapping_add(
            from[layout->position[axis]], floor_divide(travel + tick_rate / 2, tick_rate));
    }
    if (layout->countdown >= 0)
        predicted[layout->countdown] = wrapping_add(from[layout->countdown], -ticks);
}

// A table, since a shift by the index would keep the comparison of rows from vectorising.
#define FOUR_BITS(n) 1u << (n), 2u << (n), 4u << (n), 8u << (n)
static const uint32_t field_bits[LOW_MASK_BITS] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),
                                                   FOUR_BITS(12), FOUR_BITS(16), FOUR_BITS(20),
                                                   FOUR_BITS(24), FOUR_BITS(28)};

uint32_t record_write(pack_writer *w, table_id table, uint32_t slot, uint32_t age,
                      const int32_t *row, const int32_t *predicted) {
    static const int32_t zeros[MAX_RECORD_FIELDS];
    if (!predicted) predicted = zeros;
    int64_t values[3 + MAX_RECORD_FIELDS];
    uint32_t count = 3, low_mask = 0, field_count = table_layouts[table].field_count;
    uint32_t low_count = field_count < LOW_MASK_BITS ? field_count : LOW_MASK_BITS;
    for (uint32_t i = 0; i < low_count; i++) low_mask |= field_bits[i] & -(row[i] != predicted[i]);
    for (uint32_t left = low_mask; left; left &= left - 1) {
        uint32_t i = bits_lowest(left);
        values[count++] = wrapping_add(row[i], -(int64_t)predicted[i]);
    }
    int64_t mask = low_mask;
    for (uint32_t i = LOW_MASK_BITS; i < field_count; i++) {
        if (row[i] == predicted[i]) continue;
        mask |= INT64_C(1) << i;
        values[count++] = wrapping_add(row[i], -(int64_t)predicted[i]);
    }
    values[0] = slot;
    values[1] = age;
    values[2] = mask;
    pack_ints(w, values, count);
    return count;
}

uint32_t record_write_removal(pack_writer *w, uint32_t slot) {
    pack_ints(w, (const int64_t[]){slot, RECORD_REMOVED}, 2);
    return 2;
}

static int64_t read_difference(pack_reader *r) {
    if (read_left(r) == 0) read_fail(r);
    return read_int(r, INT32_MIN, INT32_MAX);
}

void record_read_values(pack_reader *r, table_id table, int32_t *row) {
    uint64_t mask = (uint64_t)read_int(r, 0, PACK_MAX_INTEGER);
    uint64_t unknown = mask & UINT64_MAX << table_layouts[table].field_count;
    for (uint64_t known = mask ^ unknown; known; known >>= LOW_MASK_BITS) {
        for (uint32_t left = (uint32_t)known; left; left &= left - 1) {
            int32_t *field = &row[bits_lowest(left)];
            *field = wrapping_add(*field, read_difference(r));
        }
        row += known >> LOW_MASK_BITS ? LOW_MASK_BITS : 0;
    }
    for (; unknown; unknown &= unknown - 1) read_difference(r);
}

// For health and meter, whose count of steps can have more digits than a float holds.
static int32_t fine_grid(float value, double steps) {
    double scaled = value * steps;
    return scaled >= MOST_STEPS ? MOST_STEPS : scaled > 0 ? (int32_t)(scaled + 0.5) : 0;
}

static double health_steps(int32_t exponent) {
    double steps = HUNDREDTHS;
    for (int32_t i = 0; i > exponent && i > LEAST_HEALTH_EXPONENT; i--) steps *= 10;
    for (int32_t i = 0; i < exponent && i < MOST_HEALTH_EXPONENT; i++) steps /= 10;
    return steps;
}

// The exponent is 0 wherever hundredths will do. A client that does not know of it still reads the
// right share of full health.
static void quantise_health(const lockon_actor *actor, int32_t row[ACTOR_FIELDS]) {
    float most = float_max(actor->health, actor->full_health);
    int32_t exponent = most > 0 && most < 1.0f / HUNDREDTHS ? LEAST_HEALTH_EXPONENT : 0;
    while (exponent < MOST_HEALTH_EXPONENT && most * health_steps(exponent) > MOST_STEPS)
        exponent++;
    double steps = health_steps(exponent);
    row[ACTOR_HEALTH_EXPONENT] = exponent;
    row[ACTOR_FULL_HEALTH] = fine_grid(actor->full_health, steps);
    row[ACTOR_HEALTH] = fine_grid(actor->health, steps);
    // The living never show as having no health.
    if (actor->health > 0 && row[ACTOR_HEALTH] == 0) row[ACTOR_HEALTH] = 1;
}

static void quantise_motion(table_id table, vec3 position, vec3 velocity, int32_t *row) {
    const table_layout *layout = &table_layouts[table];
    row[layout->position[0]] = grid(position.x, METRE_STEPS);
    row[layout->position[1]] = grid(position.y, METRE_STEPS);
    row[layout->position[2]] = grid(position.z, METRE_STEPS);
    row[layout->velocity[0]] = grid(velocity.x, SPEED_STEPS);
    row[layout->velocity[1]] = grid(velocity.y, SPEED_STEPS);
    row[layout->velocity[2]] = grid(velocity.z, SPEED_STEPS);
}

static vec3 expand_vector(const int32_t *row, const uint8_t fields[3], float steps) {
    return (vec3){(float)row[fields[0]] / steps, (float)row[fields[1]] / steps,
                  (float)row[fields[2]] / steps};
}

static vec3 expand_direction(int32_t yaw, int32_t pitch) {
    return vec3_from_angles((float)yaw / DEGREE_STEPS, (float)pitch / DEGREE_STEPS);
}

static int32_t quantise_pitch(vec3 direction) {
    return direction.y == 0 ? 0 : grid(vec3_pitch(direction), DEGREE_STEPS);
}

void actor_quantise(const lockon_actor *actor, int32_t row[ACTOR_FIELDS]) {
    quantise_motion(TABLE_ACTORS, actor->position, actor->velocity, row);
    row[ACTOR_YAW] = grid(vec3_yaw(actor->aim), DEGREE_STEPS);
    row[ACTOR_PITCH] = quantise_pitch(actor->aim);
    row[ACTOR_FACING_YAW] = grid(vec3_yaw(actor->facing), DEGREE_STEPS);
    row[ACTOR_FACING_PITCH] = quantise_pitch(actor->facing);
    row[ACTOR_ACTION] = (int32_t)actor->action;
    row[ACTOR_FLAGS] = (int32_t)actor->flags;
    quantise_health(actor, row);
    row[ACTOR_LOCK_PROGRESS] = grid(actor->lock.progress, HUNDREDTHS);
    row[ACTOR_LOCK_PHASE] = (int32_t)actor->lock.phase;
    row[ACTOR_LOCK_MODE] = (int32_t)actor->lock.mode;
    row[ACTOR_WEAPON] = (int32_t)actor->weapon;
    row[ACTOR_LOCK_TARGET] = (int32_t)actor->lock.target_id;
    row[ACTOR_SWITCH_SEQ] = (int32_t)actor->lock.switch_seq;
    row[ACTOR_BREAK_REASON] = (int32_t)actor->lock.break_reason;
    row[ACTOR_LOCK_SOCKET] = (int32_t)actor->lock.socket;
    row[ACTOR_TELEPORTS] = (int32_t)actor->teleports;
    row[ACTOR_ID] = (int32_t)actor->id;
    row[ACTOR_PLAYER_ID] = (int32_t)actor->player_id;
    row[ACTOR_TEAM] = (int32_t)actor->team;
    row[ACTOR_CLASS] = (int32_t)actor->class_index;
    row[ACTOR_TIER] = (int32_t)actor->tier;
    row[ACTOR_RADIUS] = grid(actor->radius, MILLIMETRES);
    row[ACTOR_HEIGHT] = grid(actor->height, MILLIMETRES);
    row[ACTOR_EYE] = grid(actor->eye, MILLIMETRES);
    row[ACTOR_BROKEN_POINTS] = (int32_t)actor->broken_weak_points;
}

lockon_actor actor_expand(const int32_t row[ACTOR_FIELDS]) {
    const table_layout *layout = &table_layouts[TABLE_ACTORS];
    double steps = health_steps(row[ACTOR_HEALTH_EXPONENT]);
    return (lockon_actor){
        .id = (lockon_id)row[ACTOR_ID],
        .player_id = (lockon_id)row[ACTOR_PLAYER_ID],
        .team = (uint32_t)row[ACTOR_TEAM],
        .class_index = (uint32_t)row[ACTOR_CLASS],
        .weapon = (uint32_t)row[ACTOR_WEAPON],
        .flags = (uint32_t)row[ACTOR_FLAGS],
        .tier = (lockon_tier)row[ACTOR_TIER],
        .action = (lockon_action)row[ACTOR_ACTION],
        .position = expand_vector(row, layout->position, METRE_STEPS),
        .velocity = expand_vector(row, layout->velocity, SPEED_STEPS),
        .aim = expand_direction(row[ACTOR_YAW], row[ACTOR_PITCH]),
        .facing = expand_direction(row[ACTOR_FACING_YAW], row[ACTOR_FACING_PITCH]),
        .radius = (float)row[ACTOR_RADIUS] / MILLIMETRES,
        .height = (float)row[ACTOR_HEIGHT] / MILLIMETRES,
        .eye = (float)row[ACTOR_EYE] / MILLIMETRES,
        .health = (float)(row[ACTOR_HEALTH] / steps),
        .full_health = (float)(row[ACTOR_FULL_HEALTH] / steps),
        .lock = {.target_id = (lockon_id)row[ACTOR_LOCK_TARGET],
                 .switch_seq = (uint32_t)row[ACTOR_SWITCH_SEQ],
                 .break_reason = (lockon_break_reason)row[ACTOR_BREAK_REASON],
                 .mode = (lockon_lock_mode)row[ACTOR_LOCK_MODE],
                 .phase = (lockon_lock_phase)row[ACTOR_LOCK_PHASE],
                 .progress = (float)row[ACTOR_LOCK_PROGRESS] / HUNDREDTHS,
                 .socket = (uint32_t)row[ACTOR_LOCK_SOCKET]},
        .teleports = (uint32_t)row[ACTOR_TELEPORTS],
        .broken_weak_points = (uint32_t)row[ACTOR_BROKEN_POINTS],
    };
}

void projectile_quantise(const lockon_projectile *projectile, int32_t row[PROJECTILE_FIELDS]) {
    quantise_motion(TABLE_PROJECTILES, projectile->position, projectile->velocity, row);
    row[PROJECTILE_PHASE] = (int32_t)projectile->phase;
    row[PROJECTILE_LIFE] = projectile->life_ticks;
    row[PROJECTILE_ID] = (int32_t)projectile->id;
    row[PROJECTILE_ACTOR_ID] = (int32_t)projectile->actor_id;
    row[PROJECTILE_TARGET_ID] = (int32_t)projectile->target_id;
    row[PROJECTILE_WEAPON] = (int32_t)projectile->weapon;
}

lockon_projectile projectile_expand(const int32_t row[PROJECTILE_FIELDS]) {
    const table_layout *layout = &table_layouts[TABLE_PROJECTILES];
    return (lockon_projectile){
        .id = (lockon_id)row[PROJECTILE_ID],
        .actor_id = (lockon_id)row[PROJECTILE_ACTOR_ID],
        .target_id = (lockon_id)row[PROJECTILE_TARGET_ID],
        .weapon = (uint32_t)row[PROJECTILE_WEAPON],
        .phase = (lockon_flight_phase)row[PROJECTILE_PHASE],
        .position = expand_vector(row, layout->position, METRE_STEPS),
        .velocity = expand_vector(row, layout->velocity, SPEED_STEPS),
        .life_ticks = row[PROJECTILE_LIFE],
    };
}

void own_quantise(const own_state *own, int32_t row[OWN_FIELDS]) {
    movement_pack(&own->movement, row + OWN_MOVEMENT);
    row[OWN_BUSY] = own->combat.busy_ticks;
    row[OWN_ACTOR_ID] = (int32_t)own->actor_id;
    row[OWN_LOCKED_BY] = (int32_t)own->locked_by;
    row[OWN_METER] = fine_grid(own->combat.meter, HUNDREDTHS);
    row[OWN_FULL_METER] = fine_grid(own->combat.full_meter, HUNDREDTHS);
    row[OWN_PROFILE] = (int32_t)own->profile;
    row[OWN_CONE_HORIZONTAL] = grid(own->cone.horizontal_deg, HUNDREDTHS);
    row[OWN_CONE_VERTICAL] = grid(own->cone.vertical_deg, HUNDREDTHS);
}

void own_expand(const int32_t row[OWN_FIELDS], own_state *own) {
    movement_unpack(&own->movement, row + OWN_MOVEMENT);
    own->combat.busy_ticks = row[OWN_BUSY];
    own->actor_id = (lockon_id)row[OWN_ACTOR_ID];
    own->locked_by = (uint32_t)row[OWN_LOCKED_BY];
    own->combat.meter = (float)(row[OWN_METER] / (double)HUNDREDTHS);
    own->combat.full_meter = (float)(row[OWN_FULL_METER] / (double)HUNDREDTHS);
    own->profile = (uint32_t)row[OWN_PROFILE];
    own->cone = (cone){(float)row[OWN_CONE_HORIZONTAL] / HUNDREDTHS,
                       (float)row[OWN_CONE_VERTICAL] / HUNDREDTHS};
}

void loadout_quantise(const slot_status *slot, int32_t row[LOADOUT_FIELDS]) {
    row[LOADOUT_COOLDOWN] = slot->cooldown_ticks;
    row[LOADOUT_RELOAD] = slot->reload_ticks;
    row[LOADOUT_MAGAZINE] = slot->magazine;
    row[LOADOUT_RESERVE] = slot->reserve;
    row[LOADOUT_WEAPON] = (int32_t)slot->weapon;
}

slot_status loadout_expand(const int32_t row[LOADOUT_FIELDS]) {
    return (slot_status){
        .weapon = (uint32_t)row[LOADOUT_WEAPON],
        .cooldown_ticks = row[LOADOUT_COOLDOWN],
        .reload_ticks = row[LOADOUT_RELOAD],
        .magazine = row[LOADOUT_MAGAZINE],
        .reserve = row[LOADOUT_RESERVE],
    };
}
