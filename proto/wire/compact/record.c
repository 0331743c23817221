// A record has two parts. Motion changes in most snapshots, so each of its fields has a prediction
// and a context of its own. All other fields are listed by number when they change, which is also
// how a field that is added to a table travels, with no change here.
//
// The walk through motion serves both ends, so that the two cannot disagree.
#include "wire/compact/record.h"

#include <math.h>

#define INLINED __attribute__((always_inline)) static inline

// A record starts with the set of these that miss their prediction.
enum {
    GROUP_LISTED = 1 << 0,
    GROUP_VELOCITY = 1 << 1, // along the ground
    GROUP_POSITION = 1 << 2, // likewise
    GROUP_VERTICAL = 1 << 3,
    GROUP_AIM = 1 << 4,
    GROUP_FACING = 1 << 5,
};

enum { MOST_MOTION_FIELDS = 9, TURN_STEPS = 1024, FULL_PROGRESS = 100, NO_TREND = TRENDS - 1 };
enum { AXIS_X, AXIS_Z, AXIS_Y };
enum { FIRST_LONG_SPAN = 2, FASTEST_ON_A_CURVE = 1 << 16, ONE_Q16 = 1 << 16 };

// The own table's movement, in movement_pack's order.
enum {
    OWN_POSITION = OWN_MOVEMENT,
    OWN_VELOCITY = OWN_MOVEMENT + 3,
    OWN_FLAGS = OWN_MOVEMENT + 6,
    OWN_ENERGY_SPENT,
    OWN_FIRST_TIMER,
    OWN_LAST_TIMER = OWN_FIRST_TIMER + 5,
};

#define BIT(field) (UINT64_C(1) << (field))
#define OWN_TIMERS ((BIT(OWN_LAST_TIMER + 1) - BIT(OWN_FIRST_TIMER)) | BIT(OWN_BUSY))
#define MOTION_CODES(NAME) \
    .codes = {CODE_##NAME##_GROUPS, CODE_##NAME##_SIDE,     CODE_##NAME##_SPEED, \
              CODE_##NAME##_CLIMB,  CODE_##NAME##_POSITION, CODE_##NAME##_HEIGHT}
#define MOVES_AS(NAME) \
    .position = {NAME##_POSITION_X, NAME##_POSITION_Z, NAME##_POSITION_Y}, \
    .velocity = {NAME##_VELOCITY_X, NAME##_VELOCITY_Z, NAME##_VELOCITY_Y}, \
    .velocity_scale = NAME##_POSITION_STEPS / NAME##_VELOCITY_STEPS

// All but `field_count` is wire format.
typedef struct table_coding {
    uint32_t field_count;
    uint32_t modelled, modelled_before; // the model's fields: of this table, and of earlier ones
    uint32_t motion;                    // this many fields, from the first, are never listed
    uint64_t timers;                    // these are expected to run down to zero
    uint64_t clocks;                    // these to count ticks, once they have started
    uint64_t drifting;                  // and these to go on changing as they did
    uint64_t absolute;                  // these are listed as they are, and not as a difference
    uint8_t position[3], velocity[3];
    int32_t velocity_scale;
    bool walks;
    struct {
        uint16_t groups, side, speed, climb, position, height;
    } codes;
} table_coding;

static const table_coding codings[TABLE_COUNT] = {
    [TABLE_OWN] = {OWN_FIELDS, 38, 0, .motion = 6, .timers = OWN_TIMERS,
                   .clocks = BIT(OWN_ATTACK_AGE) | BIT(OWN_RUSH_STEERED),
                   .drifting = BIT(OWN_ENERGY_SPENT) | BIT(OWN_METER),
                   .absolute = OWN_TIMERS | BIT(OWN_ATTACK_PHASE) | BIT(OWN_ATTACK_AGE),
                   .position = {OWN_POSITION, OWN_POSITION + 2, OWN_POSITION + 1},
                   .velocity = {OWN_VELOCITY, OWN_VELOCITY + 2, OWN_VELOCITY + 1},
                   .velocity_scale = MOVEMENT_STEPS_PER_M / MOVEMENT_STEPS_PER_M_S, .walks = true,
                   MOTION_CODES(OWN)},
    [TABLE_LOADOUT] = {LOADOUT_FIELDS, 5, 38,
                       .timers = BIT(LOADOUT_COOLDOWN) | BIT(LOADOUT_RELOAD)},
    [TABLE_ACTORS] = {ACTOR_FIELDS, 36, 43, .motion = 9, .drifting = BIT(ACTOR_LOCK_PROGRESS),
                      .absolute = BIT(ACTOR_ACTION) | BIT(ACTOR_LOCK_PHASE) | BIT(ACTOR_LOCK_MODE) |
                                  BIT(ACTOR_BREAK_REASON),
                      MOVES_AS(ACTOR), .walks = true, MOTION_CODES(ACTOR)},
    [TABLE_PROJECTILES] = {PROJECTILE_FIELDS, 13, 79, .motion = 6, .timers = BIT(PROJECTILE_LIFE),
                           MOVES_AS(PROJECTILE), MOTION_CODES(SHOT)},
    [TABLE_OBJECTS] = {OBJECT_FIELDS, 19, 92, .motion = 6, MOVES_AS(OBJECT), MOTION_CODES(SHOT)},
};
_Static_assert((int)TABLE_COUNT == MODEL_TABLES, "a later table follows the bits, in plain form");

// How much of a change is expected to go on, in sixteenths. A walker soon reaches its speed.
static const uint8_t persistence[SPANS] = {16, 16, 16, 8};
static const uint8_t walking_persistence[SPANS] = {16, 16, 8, 0};

record_timing record_timing_of(baseline_ages ages, uint32_t tick_rate, uint32_t snapshot_ticks) {
    uint32_t ticks = ages.age * snapshot_ticks, sixtieths = ticks * 60;
    return (record_timing){
        .ages = ages,
        .ticks = (int32_t)ticks,
        .span = (uint32_t)(sixtieths >= 2 * tick_rate) + (sixtieths >= 4 * tick_rate) +
                (sixtieths >= 8 * tick_rate),
        .seconds_q16 = (int32_t)((ticks << 16) / tick_rate),
        .gap_q16 = (int32_t)((ages.gap * snapshot_ticks << 16) / tick_rate),
        .tick_q16 = (int32_t)((1u << 16) / tick_rate),
        .stretch_q8 = ages.gap ? ages.age * 256 / ages.gap : 0,
    };
}

static inline uint32_t at_most(uint32_t value, uint32_t most) {
    return value < most ? value : most;
}

// 0, 1, 2 to 7, or more.
static inline uint32_t miss_of(int32_t number) {
    static const uint8_t near_zero[] = {2, 2, 2, 2, 2, 2, 1, 0, 1, 2, 2, 2, 2, 2, 2, 3};
    return near_zero[at_most((uint32_t)number + 7, sizeof near_zero - 1)];
}

static inline int32_t step_of(const record_basis *b, uint32_t field) {
    return minus(b->first[field], b->second[field]);
}

// What a step between the baselines comes to by now, at that many sixteenths of its rate.
static inline int32_t carried_on(const record_basis *b, int32_t step, int32_t sixteenths) {
    return (int32_t)(((int64_t)step * b->timing.stretch_q8 * sixteenths + 2048) >> 12);
}

static inline int32_t within_a_turn(int32_t angle) {
    return (plus(angle, TURN_STEPS / 2) & (TURN_STEPS - 1)) - TURN_STEPS / 2;
}

// ---- Motion

typedef struct guess {
    int32_t value, spare;
    bool falling; // its miss is written negated, so that one code serves both directions
    uint32_t code;
} guess;

// A field as the writer has found it.
typedef struct finding {
    int32_t miss;
    uint16_t code;
    bool spare;
} finding;

// It reads if it has a reader. Otherwise it gathers findings, two for each group but the last,
// since the set of groups must be written first.
typedef struct walk {
    bit_reader *reader;
    int32_t *read_row;
    const int32_t *row;
    uint32_t groups;
    finding *next;
} walk;

static inline int32_t negated_if(int32_t number, bool negate) {
    return (int32_t)(((uint32_t)number ^ -(uint32_t)negate) + negate);
}

// Returns the field's miss.
INLINED int32_t code_field(walk *k, uint32_t group, uint32_t field, guess g) {
    if (k->reader) {
        int32_t value = g.value;
        if (k->groups & group) {
            uint32_t symbol;
            int32_t miss = get_number_and_symbol(k->reader, g.code, &symbol);
            value = plus(symbol == NUMBER_SPARE ? g.spare : value, negated_if(miss, g.falling));
        }
        k->read_row[field] = value;
        return minus(value, g.value);
    }
    int32_t value = k->row[field], miss = minus(value, g.value);
    k->groups |= group * (miss != 0);
    *k->next++ =
        (finding){negated_if(miss, g.falling), (uint16_t)g.code, (miss != 0) & (value == g.spare)};
    return miss;
}

static inline uint32_t trend_of(const record_basis *b, int32_t step) {
    return b->timing.stretch_q8
               ? at_most(bit_length(magnitude(carried_on(b, step, 16))), NO_TREND - 1)
               : NO_TREND;
}

// It goes on as it did, or else it has stopped changing.
static inline guess guess_by_trend(const record_basis *b, uint32_t field, int32_t step,
                                   int32_t sixteenths, uint32_t code) {
    int32_t was = b->first[field];
    return (guess){plus(was, carried_on(b, step, sixteenths)), was, step < 0, code};
}

// The actor's row has the same value in steps that are `ratio` times as long.
static inline guess guided(guess g, const int32_t *actor, uint32_t field, uint32_t ratio,
                           uint32_t code) {
    if (!actor) return g;
    int32_t middle = (int32_t)((uint32_t)actor[field] * ratio);
    if (magnitude(minus(g.value, middle)) <= ratio / 2) return g;
    return (guess){middle, g.spare, false, code};
}

INLINED int32_t code_velocity(walk *k, const table_coding *t, const int32_t *actor, uint32_t axis,
                              guess g) {
    g = guided(g, actor, codings[TABLE_ACTORS].velocity[axis],
               MOVEMENT_STEPS_PER_M_S / ACTOR_VELOCITY_STEPS, CODE_GUIDED);
    return code_field(k, axis == AXIS_Y ? GROUP_VERTICAL : GROUP_VELOCITY, t->velocity[axis], g);
}

// What turns mostly keeps its speed, so the smaller part of its velocity tells the larger.
static inline guess at_the_same_speed(guess g, int32_t was, int32_t side_was, int32_t side) {
    if (side == side_was ||
        (magnitude(was) | magnitude(side_was) | magnitude(side)) >= FASTEST_ON_A_CURVE)
        return g;
    int64_t square = (int64_t)was * was + (int64_t)side_was * side_was - (int64_t)side * side;
    if (square <= 0) return g;
    int32_t size = (int32_t)(sqrt((double)square) + 0.5);
    return (guess){negated_if(size, was < 0), g.spare, was < 0, g.code};
}

INLINED void code_ground_velocity(walk *k, const table_coding *t, const record_basis *b,
                                  const int32_t *actor) {
    uint32_t span = b->timing.span;
    int32_t sixteenths = t->walks ? walking_persistence[span] : persistence[span];
    bool z_first =
        magnitude(b->first[t->velocity[AXIS_X]]) > magnitude(b->first[t->velocity[AXIS_Z]]);
    uint32_t smaller = t->velocity[z_first], larger = t->velocity[!z_first];
    int32_t step = step_of(b, smaller);
    uint32_t code = t->codes.side + span * TRENDS + trend_of(b, step);
    int32_t miss =
        code_velocity(k, t, actor, z_first, guess_by_trend(b, smaller, step, sixteenths, code));

    step = step_of(b, larger);
    code = t->codes.speed + (span * MISSES + miss_of(carried_on(b, step, 16))) * MISSES +
           miss_of(miss);
    guess g = guess_by_trend(b, larger, step, sixteenths, code);
    if (!t->walks || span >= FIRST_LONG_SPAN)
        g = at_the_same_speed(g, b->first[larger], b->first[smaller], k->row[smaller]);
    code_velocity(k, t, actor, !z_first, g);
}

INLINED void code_climb(walk *k, const table_coding *t, const record_basis *b,
                        const int32_t *actor) {
    uint32_t field = t->velocity[AXIS_Y], span = b->timing.span;
    int32_t step = step_of(b, field);
    uint32_t code = t->codes.climb + span * MISSES + miss_of(carried_on(b, step, 16));
    guess g = guess_by_trend(b, field, step, persistence[span], code);
    if (t->walks) { // it stands, or it falls until it lands
        g = guess_by_trend(b, field, b->first[field] ? step : 0, 16, code);
        g.spare = 0;
    }
    code_velocity(k, t, actor, AXIS_Y, g);
}

// The new velocity is known by now, and is taken to have been reached evenly. A tick moves by the
// velocity that it ends with, so the new one counts for a little more than half.
INLINED guess guess_position(const table_coding *t, const record_basis *b, uint32_t axis,
                             int32_t gain, uint32_t code) {
    uint32_t field = t->position[axis];
    int32_t before = b->first[t->velocity[axis]], now = plus(before, gain);
    uint64_t scale = (uint64_t)t->velocity_scale;
    uint64_t travel_q17 = scale * ((uint64_t)plus(before, now) * (uint64_t)b->timing.seconds_q16 +
                                   (uint64_t)gain * (uint64_t)b->timing.tick_q16);
    bool falling = gain < 0;
    if (b->timing.span < FIRST_LONG_SPAN) {
        // Over a short time a miss is mostly rounding. If the last step was longer than its
        // velocity accounts for, the baseline was probably rounded up.
        uint64_t excess_q16 = (uint64_t)step_of(b, field) * ONE_Q16 -
                              scale * (uint64_t)before * (uint64_t)b->timing.gap_q16;
        travel_q17 -= excess_q16 + ONE_Q16 < 2 * (uint64_t)ONE_Q16 ? excess_q16 : 0;
        falling = travel_q17 & ONE_Q16;
    }
    int32_t travel = (int32_t)((travel_q17 + ONE_Q16) >> 17);
    return (guess){plus(b->first[field], travel), b->first[field], falling, code};
}

INLINED int32_t code_position(walk *k, const table_coding *t, const int32_t *actor, uint32_t axis,
                              guess g) {
    g = guided(g, actor, codings[TABLE_ACTORS].position[axis],
               MOVEMENT_STEPS_PER_M / ACTOR_POSITION_STEPS, CODE_GUIDED + 1);
    return code_field(k, axis == AXIS_Y ? GROUP_VERTICAL : GROUP_POSITION, t->position[axis], g);
}

INLINED int32_t gain_of(const walk *k, const table_coding *t, const record_basis *b,
                        uint32_t axis) {
    return minus(k->row[t->velocity[axis]], b->first[t->velocity[axis]]);
}

static inline uint32_t position_code(const table_coding *t, const record_basis *b, uint32_t turn,
                                     int32_t gain) {
    return t->codes.position + (b->timing.span * 2 + turn) * TRENDS +
           at_most(bit_length(magnitude(gain)), TRENDS - 1);
}

// The axis whose velocity changed more goes first. Its miss tells how early the change came, which
// holds for the other as well.
INLINED void code_ground_position(walk *k, const table_coding *t, const record_basis *b,
                                  const int32_t *actor, int32_t gain_x, int32_t gain_z) {
    bool z_first = magnitude(gain_z) > magnitude(gain_x);
    int32_t more = z_first ? gain_z : gain_x, less = z_first ? gain_x : gain_z;
    int32_t miss = code_position(k, t, actor, z_first,
                                 guess_position(t, b, z_first, more, position_code(t, b, 0, more)));
    guess g = guess_position(t, b, !z_first, less, position_code(t, b, 1, less));
    if (b->timing.span >= FIRST_LONG_SPAN && !actor && more)
        g.value = plus(g.value, (int64_t)miss * less / more);
    code_position(k, t, actor, !z_first, g);
}

INLINED void code_aim(walk *k, const record_basis *b) {
    uint32_t span = b->timing.span;
    int32_t sixteenths = persistence[span];
    int32_t turn = within_a_turn(step_of(b, ACTOR_AIM_YAW)), tilt = step_of(b, ACTOR_AIM_PITCH);
    guess yaw = guess_by_trend(b, ACTOR_AIM_YAW, turn, sixteenths,
                               CODE_YAW + span * TRENDS + trend_of(b, turn));
    yaw.value = within_a_turn(yaw.value);
    int32_t miss = code_field(k, GROUP_AIM, ACTOR_AIM_YAW, yaw);
    uint32_t context = (span * MISSES + miss_of(tilt)) * MISSES + miss_of(miss);
    code_field(k, GROUP_AIM, ACTOR_AIM_PITCH,
               guess_by_trend(b, ACTOR_AIM_PITCH, tilt, sixteenths, CODE_PITCH + context));
}

// An actor faces where it aims, unless a lock turns it.
INLINED void code_facing(walk *k, const record_basis *b) {
    int32_t aim = k->row[ACTOR_AIM_YAW];
    int32_t apart = within_a_turn(minus(b->first[ACTOR_FACING_YAW], b->first[ACTOR_AIM_YAW]));
    guess facing = {within_a_turn(plus(aim, apart)), aim, apart < 0,
                    CODE_FACING + b->timing.span * MISSES + miss_of(apart)};
    code_field(k, GROUP_FACING, ACTOR_FACING_YAW, facing);
}

// Takes one step of the walk. A reader gets two copies of it, so that the one for a group that is
// absent works out no contexts.
#define WALK(step, k, group, ...) \
    do { \
        if (!(k)->reader) \
            step(k, __VA_ARGS__); \
        else if ((k)->groups & (group)) \
            step(&(walk){(k)->reader, (k)->read_row, (k)->row, .groups = (group)}, __VA_ARGS__); \
        else \
            step(&(walk){(k)->reader, (k)->read_row, (k)->row, .groups = 0}, __VA_ARGS__); \
    } while (0)

// Many keep their velocity, and then there is little to work out.
INLINED void code_ground(walk *k, const table_coding *t, const record_basis *b,
                         const int32_t *actor) {
    uint32_t x = t->velocity[AXIS_X], z = t->velocity[AXIS_Z];
    bool was_steady = !(step_of(b, x) | step_of(b, z));
    bool as_guessed = k->reader ? !(k->groups & GROUP_VELOCITY)
                                : !((k->row[x] ^ b->first[x]) | (k->row[z] ^ b->first[z]));
    if (was_steady & as_guessed && !actor) {
        if (!k->reader) k->next += 2;
        WALK(code_ground_position, k, GROUP_POSITION, t, b, NULL, 0, 0);
        return;
    }
    WALK(code_ground_velocity, k, GROUP_VELOCITY, t, b, actor);
    WALK(code_ground_position, k, GROUP_POSITION, t, b, actor, gain_of(k, t, b, AXIS_X),
         gain_of(k, t, b, AXIS_Z));
}

// Most stay at one height, and then there is nothing to work out.
INLINED void code_vertical(walk *k, const table_coding *t, const record_basis *b,
                           const int32_t *actor) {
    uint32_t y = t->position[AXIS_Y], climb = t->velocity[AXIS_Y];
    bool was_level = !(b->first[climb] | b->second[climb] | step_of(b, y));
    bool as_guessed =
        k->reader ? !(k->groups & GROUP_VERTICAL) : !(k->row[climb] | (k->row[y] ^ b->first[y]));
    if (was_level & as_guessed && !actor) {
        if (!k->reader) k->next += 2;
        return;
    }
    code_climb(k, t, b, actor);
    int32_t gain = gain_of(k, t, b, AXIS_Y);
    uint32_t code = t->codes.height + b->timing.span * MISSES + miss_of(gain);
    code_position(k, t, actor, AXIS_Y, guess_position(t, b, AXIS_Y, gain, code));
}

INLINED void code_motion(walk *k, table_id table, const record_basis *b) {
    const table_coding *t = &codings[table];
    const int32_t *actor = NULL;
    if (table == TABLE_OWN && k->row[OWN_ACTOR_ID] == b->first[OWN_ACTOR_ID]) actor = b->actor;
    code_ground(k, t, b, actor);
    code_vertical(k, t, b, actor);
    if (table != TABLE_ACTORS) return;
    WALK(code_aim, k, GROUP_AIM, b);
    WALK(code_facing, k, GROUP_FACING, b);
}

INLINED uint32_t groups_code(table_id table, const record_basis *b) {
    const table_coding *t = &codings[table];
    uint32_t x = t->velocity[AXIS_X], z = t->velocity[AXIS_Z];
    uint32_t pace = !b->timing.stretch_q8           ? 3
                    : step_of(b, x) | step_of(b, z) ? 2
                                                    : (b->first[x] | b->first[z]) != 0;
    uint32_t state = (b->timing.span * 4 + pace) * 2 + (b->first[t->velocity[AXIS_Y]] != 0);
    if (table == TABLE_ACTORS) state = state * 2 + (step_of(b, ACTOR_AIM_YAW) != 0);
    return t->codes.groups + state;
}

// ---- The other fields

static inline int32_t run_down(int32_t timer, int32_t ticks) {
    return timer <= 0 ? timer : timer > ticks ? timer - ticks : 0;
}

INLINED void predict_listed(table_id table, const record_basis *b, int32_t *row) {
    const table_coding *t = &codings[table];
    memcpy(row, b->first, t->field_count * sizeof *row);
    for (uint64_t left = t->timers; left; left &= left - 1) {
        int field = __builtin_ctzll(left);
        row[field] = run_down(row[field], b->timing.ticks);
    }
    for (uint64_t left = t->clocks; left; left &= left - 1) {
        int field = __builtin_ctzll(left);
        row[field] = row[field] ? plus(row[field], b->timing.ticks) : 0;
    }
    for (uint64_t left = t->drifting; left; left &= left - 1) {
        uint32_t field = (uint32_t)__builtin_ctzll(left);
        if (row[field] == 0) continue;
        int32_t next = plus(row[field], carried_on(b, step_of(b, field), 16));
        int32_t most = table == TABLE_ACTORS ? FULL_PROGRESS
                       : field == OWN_METER  ? b->first[OWN_FULL_METER]
                                             : INT32_MAX;
        row[field] = next < 0 ? 0 : next > most ? most : next;
    }
}

void compact_predict_loadout(const int32_t *from, int32_t ticks, int32_t *predicted) {
    record_basis b = {.first = from, .second = from, .timing.ticks = ticks};
    predict_listed(TABLE_LOADOUT, &b, predicted);
}

// `after` is one more than the field that was listed last, or 0.
static inline uint32_t next_code(table_id table, uint32_t after) {
    const table_coding *t = &codings[table];
    return CODE_NEXT + t->modelled_before + 2 * table + at_most(after, t->modelled + 1);
}

bit_word compact_foreseen_loadout(void) {
    return symbol_word(next_code(TABLE_LOADOUT, 0), 0);
}

static inline uint32_t change_code(table_id table, uint32_t field) {
    const table_coding *t = &codings[table];
    return CODE_CHANGE + t->modelled_before + table + at_most(field, t->modelled);
}

static inline int32_t change_basis(table_id table, const record_basis *b, uint32_t field,
                                   int32_t predicted) {
    if (table == TABLE_ACTORS && field == ACTOR_ACTION_TICK) return (int32_t)b->tick;
    return codings[table].absolute >> field & 1 ? 0 : predicted;
}

static void write_listed(bit_writer *w, table_id table, const record_basis *b, uint64_t fields,
                         const int32_t *row, const int32_t *predicted) {
    uint32_t after = 0;
    for (; fields; fields &= fields - 1) {
        uint32_t field = (uint32_t)__builtin_ctzll(fields);
        put_word(w, symbol_word(next_code(table, after), field + 1));
        put_word(w, field_word(change_code(table, field), row[field],
                               change_basis(table, b, field, predicted[field])));
        after = field + 1;
    }
    put_word(w, symbol_word(next_code(table, after), 0));
}

// `row` holds the prediction. Fields must rise, which also ends the list.
static void read_listed(bit_reader *r, table_id table, const record_basis *b, int32_t *row) {
    const table_coding *t = &codings[table];
    for (uint32_t after = 0, next; (next = get_symbol(r, next_code(table, after))); after = next) {
        uint32_t field = next - 1;
        if (field < after || field < t->motion) {
            bit_reader_fail(r);
            return;
        }
        int32_t unknown = 0, *value = field < t->field_count ? &row[field] : &unknown;
        *value = get_field(r, change_code(table, field), change_basis(table, b, field, *value));
    }
}

// Mostly none do, which is quick to find.
static inline uint64_t differing_fields(const int32_t *a, const int32_t *b, uint32_t first,
                                        uint32_t count) {
    int32_t any = 0;
    for (uint32_t i = first; i < count; i++) any |= a[i] ^ b[i];
    uint64_t fields = 0;
    for (uint32_t i = first; any && i < count; i++) fields |= (uint64_t)(a[i] != b[i]) << i;
    return fields;
}

// ---- Whole records

static inline int32_t whole_basis(table_id table, const record_basis *b, uint32_t field,
                                  const int32_t *row) {
    if (table == TABLE_PROJECTILES && field == PROJECTILE_TARGET_ID)
        return row[PROJECTILE_ACTOR_ID];
    if (table == TABLE_OBJECTS && field == OBJECT_END) return (int32_t)b->tick;
    if (table != TABLE_ACTORS) return 0;
    if (field == ACTOR_FACING_YAW) return row[ACTOR_AIM_YAW];
    if (field == ACTOR_FULL_HEALTH) return row[ACTOR_HEALTH];
    return field == ACTOR_ACTION_TICK ? (int32_t)b->tick : 0;
}

static void write_whole(bit_writer *w, table_id table, const record_basis *b, const int32_t *row) {
    static const int32_t zeros[MAX_RECORD_FIELDS];
    const table_coding *t = &codings[table];
    for (uint32_t field = 0; field < t->modelled; field++)
        put_word(w, field_word(CODE_WHOLE + t->modelled_before + field, row[field],
                               whole_basis(table, b, field, row)));
    uint64_t later = differing_fields(row, zeros, t->modelled, t->field_count);
    put_word(w, (bit_word){later != 0, 1});
    if (later) write_listed(w, table, b, later, row, zeros);
}

static void read_whole(bit_reader *r, table_id table, const record_basis *b, int32_t *row) {
    const table_coding *t = &codings[table];
    memset(row, 0, t->field_count * sizeof *row);
    for (uint32_t field = 0; field < t->modelled; field++)
        row[field] = get_field(r, CODE_WHOLE + t->modelled_before + field,
                               whole_basis(table, b, field, row));
    if (get_bits(r, 1)) read_listed(r, table, b, row);
}

static inline bit_word word_of(finding f) {
    return f.spare ? symbol_word(f.code, NUMBER_SPARE) : number_word(f.code, f.miss);
}

static void write_findings(bit_writer *w, const finding *findings, uint32_t groups) {
    bit_writer out = *w;
    for (uint32_t left = (groups & ~(uint32_t)GROUP_FACING) / GROUP_VELOCITY; left;
         left &= left - 1) {
        const finding *pair = &findings[2 * (size_t)__builtin_ctz(left)];
        put_word(&out, word_of(pair[0]));
        put_word(&out, word_of(pair[1]));
    }
    if (groups & GROUP_FACING) put_word(&out, word_of(findings[MOST_MOTION_FIELDS - 1]));
    *w = out;
}

// ---- Records against baselines. Each table gets its own copy of these, with its constants in it.

INLINED void write_changes(bit_writer *w, table_id table, const record_basis *b,
                           const int32_t *row) {
    const table_coding *t = &codings[table];
    int32_t predicted[MAX_RECORD_FIELDS];
    predict_listed(table, b, predicted);
    uint64_t listed = differing_fields(row, predicted, t->motion, t->field_count);
    if (!t->motion) {
        write_listed(w, table, b, listed, row, predicted);
        return;
    }
    finding findings[MOST_MOTION_FIELDS];
    walk k = {.row = row, .groups = listed != 0, .next = findings};
    code_motion(&k, table, b);
    put_word(w, symbol_word(groups_code(table, b), k.groups));
    if (listed) write_listed(w, table, b, listed, row, predicted);
    write_findings(w, findings, k.groups);
}

INLINED void read_changes(bit_reader *restrict r, table_id table, const record_basis *restrict b,
                          int32_t *restrict row) {
    predict_listed(table, b, row);
    uint32_t groups = codings[table].motion ? get_symbol(r, groups_code(table, b)) : GROUP_LISTED;
    if (groups & GROUP_LISTED) read_listed(r, table, b, row);
    if (!codings[table].motion) return;
    bit_reader in = *r;
    code_motion(&(walk){.reader = &in, .read_row = row, .row = row, .groups = groups}, table, b);
    r->at = in.at;
}

void compact_write_record(bit_writer *w, table_id table, const record_basis *basis,
                          const int32_t *row) {
    if (!basis->first)
        write_whole(w, table, basis, row);
    else if (table == TABLE_ACTORS)
        write_changes(w, TABLE_ACTORS, basis, row);
    else if (table == TABLE_OWN)
        write_changes(w, TABLE_OWN, basis, row);
    else if (table == TABLE_PROJECTILES)
        write_changes(w, TABLE_PROJECTILES, basis, row);
    else if (table == TABLE_LOADOUT)
        write_changes(w, TABLE_LOADOUT, basis, row);
    else
        write_changes(w, TABLE_OBJECTS, basis, row);
}

void compact_read_record(bit_reader *r, table_id table, const record_basis *basis, int32_t *row) {
    if (!basis->first)
        read_whole(r, table, basis, row);
    else if (table == TABLE_ACTORS)
        read_changes(r, TABLE_ACTORS, basis, row);
    else if (table == TABLE_OWN)
        read_changes(r, TABLE_OWN, basis, row);
    else if (table == TABLE_PROJECTILES)
        read_changes(r, TABLE_PROJECTILES, basis, row);
    else if (table == TABLE_LOADOUT)
        read_changes(r, TABLE_LOADOUT, basis, row);
    else
        read_changes(r, TABLE_OBJECTS, basis, row);
}
