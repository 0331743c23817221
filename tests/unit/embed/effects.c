// Effects and objects, through the shared library and its public header alone.
#include <criterion/criterion.h>
#include <lockon/sim.h>

static const char rules[] =
    "effects: {ward: {duration: 1 s, shield: 15, speedScale: 0.5}}\n"
    "objects: {cloud: {kind: smoke, radius: 3}}\n"
    "weapons: {kit: {kind: ability, onUse: {effect: ward, spawn: cloud}}}\n";

Test(embedded_effects, a_host_reads_them_with_their_names) {
    lockon_settings *layers = lockon_settings_create(NULL);
    cr_assert(lockon_settings_add_text(layers, rules, NULL));
    lockon_sim *sim = lockon_sim_create(layers, NULL, 0, NULL);
    lockon_input use = {.pressed = LOCKON_BUTTON_ATTACK};
    cr_assert(lockon_sim_join(sim, 1, NULL, 0, NULL));
    cr_assert(lockon_sim_input(sim, 1, &use, sizeof use, NULL));
    lockon_sim_step(sim);
    lockon_sim_step(sim);

    const lockon_actor *actor = lockon_sim_actor(sim, 0);
    const lockon_active_effect *ward = lockon_sim_active_effect(sim, actor->id, 0);
    cr_assert(actor->effects == 1 && actor->shield == 15);
    cr_assert(ward->ticks_left == 59 && ward->shield == 15 && ward->source_id == actor->id);
    cr_assert_str_eq(lockon_sim_effect(sim, ward->effect)->name, "ward");
    cr_assert_eq(lockon_sim_effect(sim, ward->effect)->speed_scale, 0.5f);
    const lockon_object *cloud = lockon_sim_object(sim, 0);
    cr_assert(cloud->radius == 3 && cloud->life_ticks == -1 && cloud->actor_id == actor->id);
    cr_assert_str_eq(lockon_sim_object_name(sim, cloud->object), "cloud");

    cr_assert(!lockon_sim_active_effect(sim, actor->id, 1) && !lockon_sim_object(sim, 1));
    cr_assert(!lockon_sim_effect(sim, 0) && !lockon_sim_effect(sim, 2));
    cr_assert(!lockon_sim_object_name(sim, 0) && !lockon_sim_object_name(sim, 2));
    lockon_sim_destroy(sim);
    lockon_settings_destroy(layers);
}
