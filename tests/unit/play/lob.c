#include <criterion/criterion.h>

#include "game/lob.h"

#define TICK_S (1.f / 60)

static const lockon_weapon grenade = {
    .speed_m_s = 16, .radius_m = 0.1f, .gravity_m_s2 = 20, .lifetime_ticks = 180};
static const vec3 eye = {0, 1.6f, 0};

Test(lob, the_preview_is_the_path_that_ticks_of_gravity_give) {
    const lob l = lob_plan(&grenade, TICK_S, eye, (vec3){0.8f, 0.6f, 0}, NULL);
    vec3 position = eye, velocity = {12.8f, 9.6f, 0};
    for (int tick = 1; tick <= 60; tick++) {
        velocity.y -= grenade.gravity_m_s2 * TICK_S;
        position = vec3_add_scaled(position, velocity, TICK_S);
        cr_assert_lt(vec3_distance(position, lob_position(&l, (float)tick * TICK_S)), 1e-3f);
    }
}

Test(lob, a_locked_throw_ends_on_the_ground_under_the_target) {
    const lob l = lob_plan(&grenade, TICK_S, eye, (vec3){1, 0, 0}, &(vec3){12, 2, -5});
    cr_assert_lt(vec3_distance(lob_position(&l, l.duration_s), (vec3){12, 2.1f, -5}), 1e-3f);
}

Test(lob, a_free_throw_is_lofted_to_land_under_the_crosshair) {
    const vec3 wanted = {0, 0, 9};
    const lob l = lob_plan(&grenade, TICK_S, eye, lob_aim(&grenade, vec3_sub(wanted, eye)), NULL);
    cr_assert_lt(vec3_distance(lob_position(&l, wanted.z / l.velocity.z), wanted), 0.15f);
    const vec3 too_far = lob_aim(&grenade, (vec3){100, 0, 0});
    cr_assert(too_far.y > 0.3f && too_far.y < 0.4f);
}
