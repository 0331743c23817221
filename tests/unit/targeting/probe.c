#include "probe.h"

#include <stdlib.h>

void tap(uint32_t buttons) {
    press(ME, buttons);
    run(1);
}

vec3 polar(float distance_m, float right_deg, float up_deg) {
    return vec3_scale(vec3_from_angles(right_deg, up_deg), distance_m);
}

lockon_lock my_lock(void) {
    return actor_of(ME)->lock;
}

lockon_id pick(void) {
    tap(UNLOCK);
    tap(LOCK);
    return my_lock().target_id;
}

int32_t ticks_until_change(int32_t most) {
    uint32_t before = my_lock().switch_seq;
    for (int32_t ticks = 0; ticks < most; ticks++) {
        run(1);
        if (my_lock().switch_seq != before) return ticks;
    }
    return -1;
}

candidate_report report_on(lockon_id actor_id) {
    candidate_report reports[RANGE_SEATS];
    size_t count = world_inspect(range_world, actor_of(ME)->id, reports, RANGE_SEATS);
    for (size_t i = 0; i < count; i++)
        if (reports[i].actor_id == actor_id) return reports[i];
    cr_assert_fail("no report on actor %u", actor_id);
    abort();
}

const evidence *evidence_for(lockon_event_type type) {
    size_t count, i = 0;
    const lockon_event *events = world_events(range_world, &count);
    while (i < count && events[i].type != type) i++;
    const evidence *reasons = world_evidence(range_world, i);
    cr_assert(reasons, "no %s event with evidence", lockon_event_type_name(type));
    return reasons;
}

bool retune(const char *yaml, lockon_error *error) {
    settings *next = range_settings(yaml);
    bool taken = world_retune(range_world, next, error);
    free(next);
    return taken;
}
