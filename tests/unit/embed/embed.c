// lockon-sim as a studio uses it: through the shared library and its public header alone.
#include <criterion/criterion.h>
#include <lockon/sim.h>
#include <math.h>
#include <string.h>

enum { ANA = 1, BO = 7, CY = 3 };

static const char rules[] =
    "weapons:\n"
    "  beam: {kind: hitscan, converge: true, damage: 10, needsLock: atLaunch}\n"
    "  seeker: {kind: projectile, damage: 20, speed: 20,\n"
    "           guidance: {law: pursuit, turnRate: unlimited}}\n"
    "classes: {scout: {}, tank: {health: 300}, monster: {playable: false}}\n"
    "match: {respawn: 0 s, holdSeat: 1 s}\n";

static lockon_settings *layers;
static lockon_sim *sim;
static lockon_error error;

#define succeeds(call) cr_assert(call, "%s", error.message)
#define fails(call, cause) \
    do { \
        error.message[0] = '\0'; \
        cr_assert_not(call); \
        cr_assert(strstr(error.message, cause), "%s", error.message); \
    } while (0)

static void begin(void) {
    layers = lockon_settings_create(&error);
    succeeds(layers && lockon_settings_add_text(layers, rules, &error));
}

static void end(void) {
    lockon_sim_destroy(sim);
    lockon_settings_destroy(layers);
}

TestSuite(embed, .init = begin, .fini = end);

static bool create(lockon_sim_options options) {
    return (sim = lockon_sim_create(layers, &options, sizeof options, &error)) != NULL;
}

static bool join(lockon_id id, lockon_sim_join_options options) {
    return lockon_sim_join(sim, id, &options, sizeof options, &error);
}

static bool enter(lockon_id id) {
    return lockon_sim_join(sim, id, NULL, 0, &error);
}

static bool set(lockon_id id, lockon_sim_change change) {
    return lockon_sim_set(sim, id, &change, sizeof change, &error);
}

static bool input(lockon_id id, lockon_input given) {
    return lockon_sim_input(sim, id, &given, sizeof given, &error);
}

static void step(int ticks) {
    while (ticks-- > 0) lockon_sim_step(sim);
}

static const lockon_actor *actor_of(lockon_id id) {
    return lockon_sim_find_actor(sim, lockon_sim_find_player(sim, id)->actor_id);
}

static size_t index_of(lockon_event_type type) {
    size_t i = 0;
    while (lockon_sim_event(sim, i) && lockon_sim_event(sim, i)->type != type) i++;
    cr_assert(lockon_sim_event(sim, i), "no %s event", lockon_event_type_name(type));
    return i;
}

// Ana asks for a lock on Bo, 20 m ahead, in the first tick.
static void face_off(void) {
    succeeds(create((lockon_sim_options){.max_players = 2}));
    succeeds(join(ANA, (lockon_sim_join_options){.name = "ana", .team = "red"}));
    succeeds(join(BO, (lockon_sim_join_options){.name = "bo", .team = "blue"}));
    succeeds(set(BO, (lockon_sim_change){LOCKON_CHANGE_POSITION, .position = {20, 1, 0}}));
    succeeds(input(ANA, (lockon_input){.pressed = LOCKON_BUTTON_LOCK}));
    step(1);
}

static const char *attack(lockon_tick seen_at, int32_t window_ticks) {
    lockon_input fire = {.pressed = LOCKON_BUTTON_ATTACK};
    lockon_claim claim = {actor_of(BO)->id, 1, seen_at, .view_tick = seen_at};
    succeeds(lockon_sim_remote_input(sim, ANA, &fire, sizeof fire, &claim, sizeof claim,
                                     window_ticks, &error));
    step(1);
    return lockon_verdict_name(lockon_sim_event(sim, index_of(LOCKON_EVENT_ATTACK))->verdict);
}

Test(embed, marks_can_be_read_and_claimed_and_their_missiles_warn_the_target) {
    succeeds(lockon_settings_add_text(
        layers, "weapons: {seeker: {stagger: 5 frames, multiLock: {max: 2, perTarget: 2}}}",
        &error));
    face_off();
    succeeds(input(ANA, (lockon_input){.weapon = 1}));
    step(1);
    lockon_tick seen_at = lockon_sim_step(sim);
    lockon_id ana = actor_of(ANA)->id, bo = actor_of(BO)->id;
    cr_assert(lockon_sim_mark(sim, ana, 1)->target_id == bo && !lockon_sim_mark(sim, ana, 2));

    lockon_input fire = {.pressed = LOCKON_BUTTON_ATTACK, .weapon = 1};
    lockon_claim claim = {
        .lock_tick = seen_at, .view_tick = seen_at, .mark_seq = actor_of(ANA)->mark_seq};
    succeeds(
        lockon_sim_remote_input(sim, ANA, &fire, sizeof fire, &claim, sizeof claim, 9, &error));
    step(10);
    lockon_missile first = *lockon_sim_missile(sim, bo, 0),
                   second = *lockon_sim_missile(sim, bo, 1);
    cr_assert(!lockon_sim_missile(sim, bo, 2) && !lockon_sim_missile(sim, ana, 0));
    cr_assert(first.located && fabsf(first.bearing_deg) > 179, "it comes from behind");
    cr_assert(fabsf(first.impact_s - 0.81f) < 0.03f && second.impact_s > first.impact_s);
}

Test(embed, a_missile_can_be_read_in_flight_and_lands) {
    face_off();
    succeeds(input(ANA, (lockon_input){.pressed = LOCKON_BUTTON_ATTACK, .weapon = 1}));
    step(10);
    const lockon_projectile *missile = lockon_sim_projectile(sim, 0);
    cr_assert(missile->target_id == actor_of(BO)->id && !lockon_sim_projectile(sim, 1));
    cr_assert_str_eq(lockon_sim_weapon_name(sim, missile->weapon), "seeker");
    cr_assert_null(lockon_sim_weapon_name(sim, 2));
    step(60);
    cr_assert_eq(actor_of(BO)->health, 80);
}

Test(embed, lists_end_with_null) {
    face_off();
    cr_assert(lockon_sim_actor(sim, 1) && !lockon_sim_actor(sim, 2));
    cr_assert_str_eq(lockon_sim_player(sim, 1)->name, "bo");
    cr_assert_str_eq(lockon_sim_team(sim, 1)->name, "blue");
    cr_assert(!lockon_sim_player(sim, 2) && !lockon_sim_team(sim, 2));
    cr_assert(!lockon_sim_event(sim, SIZE_MAX) && !lockon_sim_find_actor(sim, 0));
}

Test(embed, a_remote_claim_keeps_to_its_window_and_never_goes_backwards) {
    face_off();
    step(9);
    lockon_input unlock = {.pressed = LOCKON_BUTTON_UNLOCK};
    cr_assert(lockon_sim_input(sim, ANA, &unlock, sizeof unlock, NULL));
    step(10);
    cr_assert_str_eq(attack(5, 20), "ok");
    cr_assert_str_eq(attack(900, 20), "futureTick");
    cr_assert_str_eq(attack(5, 20), "ok");
    cr_assert_str_eq(attack(5, 9), "tooOld");
    cr_assert_str_eq(attack(5, 20), "tooOld");
}

Test(embed, an_attack_from_a_client_needs_a_claim) {
    face_off();
    lockon_input fire = {.pressed = LOCKON_BUTTON_ATTACK};
    fails(lockon_sim_remote_input(sim, ANA, &fire, sizeof fire, NULL, 0, 9, &error), "a claim");
}

Test(embed, the_hosts_triangles_block_sight) {
    const lockon_vec3 wall[] = {{9, -9, -9}, {9, -9, 9}, {9, 9, 0}}, bad[3] = {{NAN, 0, 0}};
    fails(lockon_settings_add_triangles(layers, bad, 1, LOCKON_SURFACE_WALL, &error), "finite");
    fails(lockon_settings_add_triangles(layers, wall, 1, (lockon_surface)9, &error), "kind");
    fails(lockon_settings_add_triangles(layers, wall, SIZE_MAX, 0, &error), "limit");
    succeeds(lockon_settings_add_triangles(layers, wall, 1, LOCKON_SURFACE_COVER, &error));
    face_off();
    char why[256];
    lockon_sim_explain(sim, index_of(LOCKON_EVENT_LOCK_FAILED), why, sizeof why);
    cr_assert_str_eq(why, "actor 2: filtered out: cover\n");
}

Test(embed, an_explanation_is_cut_to_fit_and_gives_its_whole_length) {
    face_off();
    char whole[256], cut[8];
    size_t length = lockon_sim_inspect(sim, actor_of(ANA)->id, whole, sizeof whole);
    cr_assert(length == strlen(whole) && strstr(whole, "distance 0.050"), "%s", whole);
    cr_assert_eq(lockon_sim_inspect(sim, actor_of(ANA)->id, cut, sizeof cut), length);
    cr_assert_str_eq(cut, "actor 2");
    cr_assert_eq(lockon_sim_inspect(sim, actor_of(ANA)->id, NULL, 0), length);
    cr_assert_eq(lockon_sim_explain(sim, index_of(LOCKON_EVENT_JOINED), cut, sizeof cut), 0);
}

Test(embed, bad_settings_and_options_are_named) {
    fails(lockon_settings_add_text(layers, "a: [", &error), "settings:");
    fails(lockon_settings_add_file(layers, "/no/such.yaml", &error), "/no/such.yaml");
    fails(create((lockon_sim_options){.max_players = UINT32_MAX}), "1024");
    fails(create((lockon_sim_options){.max_projectiles = 20000}), "16384");
    fails(create((lockon_sim_options){.first_tick = -1}), "first tick");
    succeeds(lockon_settings_set(layers, "targeting.default.lockTime", "250", &error));
    fails(create((lockon_sim_options){0}), "lockTime");
    cr_assert_null(lockon_sim_create(NULL, NULL, 0, NULL));
}

Test(embed, a_bad_command_is_named_and_changes_nothing) {
    face_off();
    lockon_sim *twin = lockon_sim_clone(sim, &error);
    fails(enter(ANA), "already");
    fails(enter(CY), "all 2 seats");
    fails(join(CY, (lockon_sim_join_options){.team = "green"}), "green");
    fails(join(CY, (lockon_sim_join_options){.class_name = "monster"}), "monster");
    fails(join(CY, (lockon_sim_join_options){.name = "\xff"}), "UTF-8");
    fails(input(CY, (lockon_input){0}), "not joined");
    fails(lockon_sim_leave(sim, CY, false, &error), "not joined");
    fails(input(ANA, (lockon_input){.aim.x = NAN}), "aim");
    fails(set(ANA, (lockon_sim_change){LOCKON_CHANGE_POSITION, .position.y = INFINITY}),
          "position");
    fails(set(ANA, (lockon_sim_change){.fields = 1u << 30}), "fields");
    fails(lockon_sim_control(sim, (lockon_sim_order)99, &error), "unknown");
    cr_assert_eq(lockon_sim_step(sim), lockon_sim_step(twin));
    cr_assert_eq(lockon_sim_hash(sim), lockon_sim_hash(twin));
    lockon_sim_destroy(twin);
}

Test(embed, a_full_queue_refuses_until_the_next_step) {
    face_off();
    int queued = 0;
    while (queued < 1000 && input(ANA, (lockon_input){0})) queued++;
    cr_assert_geq(queued, 16);
    fails(lockon_sim_leave(sim, BO, false, &error), "commands for one step");
    step(1);
    succeeds(input(BO, (lockon_input){0}));
}

Test(embed, a_held_seat_is_taken_until_it_runs_out) {
    face_off();
    succeeds(lockon_sim_leave(sim, BO, true, &error));
    fails(input(BO, (lockon_input){0}), "not joined");
    step(59);
    fails(enter(CY), "seats");
    step(1);
    fails(enter(0), "player id");
    succeeds(enter(CY) && lockon_sim_leave(sim, ANA, true, &error) && enter(ANA));
    succeeds(lockon_sim_leave(sim, CY, false, &error) && enter(BO));
    step(1);
    cr_assert(actor_of(ANA) && actor_of(BO) && !lockon_sim_find_player(sim, CY));
}

Test(embed, a_choice_of_class_waits_for_the_next_life) {
    face_off();
    lockon_preferences preferences = {.hard_lock_off = true};
    succeeds(lockon_sim_choose(sim, ANA, &preferences, sizeof preferences, "tank", &error));
    step(1);
    cr_assert(actor_of(ANA)->lock.target_id == 0 && actor_of(ANA)->health == 100);
    succeeds(set(ANA, (lockon_sim_change){LOCKON_CHANGE_HEALTH, .health = 0}));
    step(1);
    cr_assert_eq(actor_of(ANA)->health, 300);
}

Test(embed, structs_from_older_and_newer_releases_are_read) {
    struct {
        lockon_sim_options known;
        char unknown[32];
    } newer = {{.first_tick = 500, .match_id = "m"}, "later"};
    succeeds(sim = lockon_sim_create(layers, &newer.known, sizeof newer, &error));
    lockon_sim_join_options older = {.name = "ana", .team = "past its size"};
    succeeds(lockon_sim_join(sim, ANA, &older, offsetof(lockon_sim_join_options, team), &error));
    cr_assert_eq(lockon_sim_step(sim), 500);
    cr_assert_str_eq(lockon_sim_match(sim)->id, "m");
    cr_assert_str_eq(lockon_sim_player(sim, 0)->name, "ana");
}

Test(embed, a_restore_brings_back_state_tuning_seats_and_waiting_commands) {
    face_off();
    succeeds(input(ANA, (lockon_input){.pressed = LOCKON_BUTTON_ATTACK}));
    lockon_sim *saved = lockon_sim_clone(sim, &error);
    step(5);
    uint64_t hash = lockon_sim_hash(sim);
    succeeds(lockon_settings_set(layers, "weapons.beam.damage", "50", &error));
    succeeds(lockon_sim_retune(sim, layers, &error) && lockon_sim_leave(sim, BO, false, &error));
    step(5);
    succeeds(lockon_sim_copy(sim, saved, &error));
    lockon_sim_destroy(saved);
    step(5);
    cr_assert(lockon_sim_hash(sim) == hash && actor_of(BO)->health == 90);
    fails(enter(BO), "already");
}

Test(embed, only_clones_can_be_copied_and_they_outlive_the_first) {
    face_off();
    lockon_sim *stranger = lockon_sim_create(layers, NULL, 0, &error);
    fails(lockon_sim_copy(stranger, sim, &error), "clones");
    lockon_sim_destroy(stranger);
    lockon_sim *first = sim;
    sim = lockon_sim_clone(first, &error);
    lockon_sim_destroy(first);
    cr_assert_str_eq(attack(0, 5), "ok");
}

Test(embed, retuning_takes_effect_or_names_what_cannot_change) {
    face_off();
    succeeds(lockon_settings_set(layers, "weapons.beam.damage", "50", &error));
    succeeds(lockon_sim_retune(sim, layers, &error));
    attack(0, 5);
    cr_assert_eq(actor_of(BO)->health, 50);
    succeeds(lockon_settings_set(layers, "tickRate", "30", &error));
    fails(lockon_sim_retune(sim, layers, &error), "tickRate");
    cr_assert_eq(lockon_sim_tick_rate(sim), 60);
}

Test(embed, a_booked_match_waits_for_its_order) {
    succeeds(create((lockon_sim_options){.wait_for_start = true}) && enter(ANA));
    step(5);
    cr_assert_eq(lockon_sim_match(sim)->phase, LOCKON_MATCH_WAITING);
    const lockon_match_phase after[] = {LOCKON_MATCH_PLAYING, LOCKON_MATCH_PAUSED,
                                        LOCKON_MATCH_PLAYING, LOCKON_MATCH_PLAYING,
                                        LOCKON_MATCH_ENDED};
    for (int order = LOCKON_SIM_START; order <= LOCKON_SIM_END; order++) {
        succeeds(lockon_sim_control(sim, order, &error));
        step(1);
        cr_assert_eq(lockon_sim_match(sim)->phase, after[order]);
    }
}

Test(embed, the_built_in_arena_moves_a_driven_player) {
    lockon_settings_destroy(layers);
    layers = lockon_settings_create(&error);
    succeeds(lockon_settings_add_text(layers, "extends: arena", &error));
    succeeds(create((lockon_sim_options){0}) &&
             join(ANA, (lockon_sim_join_options){.driven = true}));
    step(1);
    lockon_actor before = *actor_of(ANA);
    succeeds(input(ANA, (lockon_input){.move = {1, 0, 0}}));
    step(30);
    cr_assert_gt(actor_of(ANA)->position.x, before.position.x + 1);
    cr_assert_not(actor_of(ANA)->flags & LOCKON_FLAG_AIRBORNE);
}

Test(embed, the_simulations_own_enemies_can_be_set_but_not_steered) {
    succeeds(lockon_settings_add_text(layers, "enemies: {grunt: {class: monster}}", &error));
    succeeds(create((lockon_sim_options){0}) && enter(ANA));
    step(1);
    lockon_id enemy = lockon_sim_player(sim, 1)->id;
    fails(input(enemy, (lockon_input){0}), "run by the simulation");
    fails(lockon_sim_leave(sim, enemy, false, &error), "run by the simulation");
    succeeds(set(enemy, (lockon_sim_change){LOCKON_CHANGE_HEALTH, .health = 5}));
    step(1);
    cr_assert_eq(actor_of(enemy)->health, 5);
}
