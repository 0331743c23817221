// What the targeting tests add to the firing range: controls, and ways to read locks and evidence.
#ifndef TESTS_PROBE_H
#define TESTS_PROBE_H

#include "../weapons/range.h"
#include "math/trig.h"

enum {
    LOCK = LOCKON_BUTTON_LOCK,
    UNLOCK = LOCKON_BUTTON_UNLOCK,
    LEFT = LOCKON_BUTTON_CYCLE_LEFT,
    RIGHT = LOCKON_BUTTON_CYCLE_RIGHT,
    ATTACK = LOCKON_BUTTON_ATTACK,
    DODGE = LOCKON_BUTTON_DODGE,
};

// Boxes that hide BEHIND from the origin, and leave AHEAD in the open.
#define SCREEN(kind) "map: {boxes: [{min: [9, -5, 2], max: [10, 5, 8], kind: " kind "}]}\n"
#define AHEAD V(20, 0, 0)
#define BEHIND V(20, 0, 10)

#define FLOOR "map: {boxes: [{min: [-99, -1, -99], max: [99, 0, 99]}]}\n"

// The input lasts, less its presses, until the next.
#define control(who, ...) \
    order((command){COMMAND_INPUT, who, .input = {{__VA_ARGS__}, .claim_current = true}})
#define change(who, ...) order((command){COMMAND_SET, who, .set = {__VA_ARGS__}})
#define prefer(who, ...) \
    order((command){COMMAND_CHOOSE, who, .choose = {{__VA_ARGS__}, COMMAND_ANY}})

// ME presses, and that tick runs.
void tap(uint32_t buttons);

// A point as seen from the origin along +X.
vec3 polar(float distance_m, float right_deg, float up_deg);

lockon_lock my_lock(void);

// Lets go, locks afresh and returns the target, or 0.
lockon_id pick(void);

// Runs until ME's target changes, at most `most` ticks. Returns how many ran before that one, or
// -1.
int32_t ticks_until_change(int32_t most);

// How the acquisition of ME sees that actor.
candidate_report report_on(lockon_id actor_id);

// For the first event of that type in the last tick.
const evidence *evidence_for(lockon_event_type type);

// Lays the YAML over nothing, as range_open does.
bool retune(const char *yaml, lockon_error *error);

#define assert_lock(target, seq, reason) \
    do { \
        lockon_lock lock_ = my_lock(); \
        cr_assert(lock_.target_id == (lockon_id)(target) && lock_.switch_seq == (seq) && \
                      lock_.break_reason == LOCKON_BREAK_##reason, \
                  "the lock is on %u, number %u, after %s", lock_.target_id, lock_.switch_seq, \
                  lockon_break_reason_name(lock_.break_reason)); \
    } while (0)

#define assert_measured(type, kind, measured, allowed) \
    do { \
        measurement m_ = evidence_for(type)->decisive; \
        cr_assert_eq(m_.what, kind); \
        assert_equal(m_.value, measured); \
        assert_equal(m_.limit, allowed); \
    } while (0)

#endif
