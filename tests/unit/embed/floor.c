// A game's own triangles, with no spawn points.
#include <criterion/criterion.h>
#include <lockon/sim.h>

static lockon_vec3 first_place(lockon_settings *layers) {
    lockon_error error;
    lockon_sim *sim = lockon_sim_create(layers, NULL, 0, &error);
    cr_assert(sim && lockon_sim_join(sim, 1, NULL, 0, &error), "%s", error.message);
    for (int tick = 0; tick < 30; tick++) lockon_sim_step(sim);
    const lockon_vec3 position = lockon_sim_actor(sim, 0)->position;
    lockon_sim_destroy(sim);
    return position;
}

static void add_floor(lockon_settings *layers, float x, float y, float side) {
    const lockon_vec3 corners[] = {{x, y, 0}, {x, y, side}, {x + side, y, 0}};
    cr_assert(lockon_settings_add_triangles(layers, corners, 1, LOCKON_SURFACE_WALL, NULL));
}

Test(floor, a_player_starts_on_the_largest_also_once_the_map_has_changed) {
    lockon_settings *layers = lockon_settings_create(NULL);
    add_floor(layers, 50, 5, 20);
    cr_assert_float_eq(first_place(layers).y, 5.9, 0.02);
    cr_assert_gt(first_place(layers).x, 50);
    add_floor(layers, -90, -3, 40);
    cr_assert_float_eq(first_place(layers).y, -2.1, 0.02);
    lockon_settings_destroy(layers);
}
