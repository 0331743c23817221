#include "schema/records.h"

#include <assert.h>
#include <string.h>

#include "math/trig.h"
#include "schema/bits.h"
#include "schema/grid.h"

enum {
    MOST_STEPS = 1 << 30,
    LOW_MASK_BITS = 32,
    DEADLINE_PERIOD_TICKS = 1 << 30,
    LEAST_HEALTH_EXPONENT = -3,
    MOST_HEALTH_EXPONENT = 9,
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ROW_FIELD(name, bit, count) | ((UINT64_C(1) << (count)) - 1) << (bit)
#define CHECK_BITS(TABLE) \
    _Static_assert((0 EACH_##TABLE##_FIELD) == (UINT64_C(1) << TABLE##_FIELDS) - 1, \
                   "the table's bits must count from 0, with none skipped or taken twice"); \
    _Static_assert(TABLE##_FIELDS <= MAX_RECORD_FIELDS && (int)TABLE##_FIELDS <= MASK_BITS, \
                   "a mask has a bit for each field")
CHECK_BITS(OWN);
CHECK_BITS(LOADOUT);
CHECK_BITS(ACTOR);
CHECK_BITS(PROJECTILE);
CHECK_BITS(OBJECT);
_Static_assert((0 PROJECTILE_TABLE(OWN_ROW)) == 0, "the own table has no room for projectiles");
// NOLINTEND(bugprone-macro-parentheses)

#define MOVING(NAME) \
    .velocity_scale = NAME##_POSITION_STEPS / NAME##_VELOCITY_STEPS, \
    .position = {NAME##_POSITION_X, NAME##_POSITION_Y, NAME##_POSITION_Z}, \
    .velocity = {NAME##_VELOCITY_X, NAME##_VELOCITY_Y, NAME##_VELOCITY_Z}

// A slot rests for SNAPSHOT_HISTORY between entities, so a table has more slots than entities.
const table_layout table_layouts[TABLE_COUNT] = {
    [TABLE_OWN] = {OWN_FIELDS,
                   1,
                   MOVEMENT_STEPS_PER_M / MOVEMENT_STEPS_PER_M_S,
                   {OWN_MOVEMENT, OWN_MOVEMENT + 1, OWN_MOVEMENT + 2},
                   {OWN_MOVEMENT + 3, OWN_MOVEMENT + 4, OWN_MOVEMENT + 5},
                   -1},
    [TABLE_LOADOUT] = {LOADOUT_FIELDS, MAX_LOADOUT, .countdown = -1},
    [TABLE_ACTORS] = {ACTOR_FIELDS, 4 * MAX_ACTORS, MOVING(ACTOR), .countdown = -1},
    [TABLE_PROJECTILES] = {PROJECTILE_FIELDS, 2 * MAX_PROJECTILES, MOVING(PROJECTILE),
                           .countdown = PROJECTILE_LIFE},
    [TABLE_OBJECTS] = {OBJECT_FIELDS, 4 * MAX_OBJECTS, MOVING(OBJECT), .countdown = -1},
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
    assert(age < SNAPSHOT_HISTORY && (predicted || age == 0));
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

static double health_steps(double steps, int32_t exponent) {
    for (int32_t i = 0; i > exponent && i > LEAST_HEALTH_EXPONENT; i--) steps *= 10;
    for (int32_t i = 0; i < exponent && i < MOST_HEALTH_EXPONENT; i++) steps /= 10;
    return steps;
}

// The exponent is 0 wherever plain steps will do. A client that does not know of it still reads the
// right share of full health.
static int32_t health_exponent(const lockon_actor *actor, float steps) {
    float most = float_max(actor->health, actor->full_health);
    int32_t exponent = most > 0 && most < 1 / steps ? LEAST_HEALTH_EXPONENT : 0;
    while (exponent < MOST_HEALTH_EXPONENT && most * health_steps(steps, exponent) > MOST_STEPS)
        exponent++;
    return exponent;
}

// The living never show as having no health.
static int32_t health_grid(float health, double steps) {
    int32_t count = fine_grid(health, steps);
    return health > 0 && count == 0 ? 1 : count;
}

static int32_t pitch_grid(vec3 direction, float steps) {
    return direction.y == 0 ? 0 : grid(vec3_pitch(direction), steps);
}

static int32_t deadline_of(int32_t ticks_left, lockon_tick tick) {
    if (ticks_left < 0) return 0;
    return 1 + (int32_t)(((uint64_t)tick + (uint64_t)ticks_left) % DEADLINE_PERIOD_TICKS);
}

// One that has passed leaves no ticks, while its removal is on the way.
static int32_t ticks_until(int32_t deadline, lockon_tick tick) {
    if (deadline == 0) return -1;
    uint64_t ticks = ((uint64_t)deadline - 1 - (uint64_t)tick) % DEADLINE_PERIOD_TICKS;
    return ticks < DEADLINE_PERIOD_TICKS / 2 ? (int32_t)ticks : 0;
}

// Each coding moves `*value`, a member, to or from `row`.
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define PUT_WHOLE(name, bit) row[bit] = (int32_t)*value;
#define GET_WHOLE(name, bit) *value = (__typeof__(*value))row[bit];
#define PUT_SCALED(name, bit, steps) row[bit] = grid(*value, steps);
#define GET_SCALED(name, bit, steps) *value = (float)row[bit] / steps;
#define PUT_FINE(name, bit, steps) row[bit] = fine_grid(*value, steps);
#define GET_FINE(name, bit, steps) *value = (float)(row[bit] / (double)steps);
#define PUT_VECTOR(name, i, j, k, steps) \
    row[i] = grid(value->x, steps); \
    row[j] = grid(value->y, steps); \
    row[k] = grid(value->z, steps);
#define GET_VECTOR(name, i, j, k, steps) \
    *value = (vec3){(float)row[i] / steps, (float)row[j] / steps, (float)row[k] / steps};
#define PUT_DIRECTION(name, yaw, pitch, steps) \
    row[yaw] = grid(vec3_yaw(*value), steps / 360.0f); \
    row[pitch] = pitch_grid(*value, steps / 360.0f);
#define GET_DIRECTION(name, yaw, pitch, steps) \
    *value = vec3_from_angles((float)row[yaw] / (steps / 360.0f), \
                              (float)row[pitch] / (steps / 360.0f));
#define PUT_HEALTH(name, bit, exponent, steps) \
    row[exponent] = health_exponent(from, steps); \
    row[bit] = health_grid(*value, health_steps(steps, row[exponent]));
#define GET_HEALTH(name, bit, exponent, steps) GET_FULL_HEALTH(name, bit, steps)
#define PUT_FULL_HEALTH(name, bit, steps) \
    PUT_FINE(name, bit, health_steps(steps, row[ACTOR_HEALTH_EXPONENT]))
#define GET_FULL_HEALTH(name, bit, steps) \
    GET_FINE(name, bit, health_steps(steps, row[ACTOR_HEALTH_EXPONENT]))
#define PUT_MOVEMENT(name, bit) movement_pack(value, row + bit);
#define GET_MOVEMENT(name, bit) movement_unpack(value, row + bit);
#define PUT_DEADLINE(name, bit) row[bit] = deadline_of(*value, tick);
#define GET_DEADLINE(name, bit) *value = ticks_until(row[bit], tick);
#define PUT_ELSEWHERE (void)value;
#define GET_ELSEWHERE (void)value;

#define WITH(member, code) { __typeof__(member) *value = &member; code }
#define PUT_SHARED(m, key, kind, who, wire, stream) IF_SHARED_##who(WITH(from->m, PUT_##wire))
#define GET_SHARED(m, key, kind, who, wire, stream) IF_SHARED_##who(WITH(to.m, GET_##wire))
#define PUT_OWN(m, key, kind, who, wire, stream) IF_OWN_##who(WITH(from->m, PUT_##wire))
#define GET_OWN(m, key, kind, who, wire, stream) IF_OWN_##who(WITH(to->m, GET_##wire))
#define COPY_OWN(m, key, kind, who, ...) IF_OWN_##who(memcpy(&to->m, &from->m, sizeof to->m);)
#define CONCEAL(m, key, kind, who, ...) \
    differs |= conceal(&shown->m, &truth->m, sizeof shown->m, WHO_##who);
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

void actor_quantise(const lockon_actor *from, int32_t row[ACTOR_FIELDS]){ACTOR_TABLE(PUT_SHARED)}

lockon_actor actor_expand(const int32_t row[ACTOR_FIELDS]) {
    lockon_actor to = {0};
    ACTOR_TABLE(GET_SHARED)
    return to;
}

void projectile_quantise(const lockon_projectile *from,
                         int32_t row[PROJECTILE_FIELDS]){PROJECTILE_TABLE(PUT_SHARED)}

lockon_projectile projectile_expand(const int32_t row[PROJECTILE_FIELDS]) {
    lockon_projectile to = {0};
    PROJECTILE_TABLE(GET_SHARED)
    return to;
}

void object_quantise(const lockon_object *from, lockon_tick tick,
                     int32_t row[OBJECT_FIELDS]){OBJECT_TABLE(PUT_SHARED)}

lockon_object object_expand(const int32_t row[OBJECT_FIELDS], lockon_tick tick) {
    lockon_object to = {0};
    OBJECT_TABLE(GET_SHARED)
    return to;
}

void own_quantise(const own_state *from, int32_t row[OWN_FIELDS]) {
    OWN_TABLE(PUT_OWN)
    ACTOR_TABLE(PUT_OWN)
}

void own_expand(const int32_t row[OWN_FIELDS], own_state *to) {
    OWN_TABLE(GET_OWN)
    ACTOR_TABLE(GET_OWN)
}

void loadout_quantise(const slot_status *from, int32_t row[LOADOUT_FIELDS]){LOADOUT_TABLE(PUT_OWN)}

slot_status loadout_expand(const int32_t row[LOADOUT_FIELDS]) {
    slot_status slot, *to = &slot;
    LOADOUT_TABLE(GET_OWN)
    return slot;
}

void own_take_from_actor(own_state *to, const lockon_actor *from) {
    ACTOR_TABLE(COPY_OWN)
}

void own_give_to_actor(const own_state *from, lockon_actor *to) {
    ACTOR_TABLE(COPY_OWN)
}

// `size` and `who` are constants, so each call comes down to a copy or a comparison.
static inline bool conceal(void *shown, const void *truth, size_t size, known_to who) {
    if (who == WHO_ALL) memcpy(shown, truth, size);
    if (who == WHO_ALLIES) memset(shown, 0, size);
    return (who == WHO_VEILED || who == WHO_ALLIES) && memcmp(shown, truth, size) != 0;
}

bool actor_conceal(lockon_actor *shown, const lockon_actor *truth) {
    bool differs = false;
    ACTOR_TABLE(CONCEAL)
    return differs;
}

bool projectile_conceal(lockon_projectile *shown, const lockon_projectile *truth) {
    bool differs = false;
    PROJECTILE_TABLE(CONCEAL)
    return differs;
}

// An event is packed once for allies and once for enemies, so it has no form for its owner alone.
#define NOT_SHARED(member, key, kind, who, part) || WHO_##who > WHO_ALLIES
_Static_assert(!(false EVENT_TABLE(NOT_SHARED)), "allies may know every member of an event");

bool event_conceal(lockon_event *shown, const lockon_event *truth) {
    bool differs = false;
    EVENT_TABLE(CONCEAL)
    return differs;
}
