// What a modified client could learn: every check reads decoded traffic.
#include "fixture.h"

TestSuite(visibility, .fini = fixture_close);

// Between x = 9 and 10, from z = -20 to 20.
#define SCREEN(kind) FLOOR "    - {min: [9, 0, -20], max: [10, 30, 20], kind: " kind "}\n"

enum { TEST_TICKS = 6, LINGER_TICKS = 12, RIFLE = 1, GRENADE = 3 };

static void set_flags(client *c, uint32_t flags) {
    client_set(c, (set_command){SET_FLAGS, .flags = flags});
}

static void move_to(client *c, vec3 position, uint32_t how) {
    client_set(c, (set_command){SET_POSITION | how, .position = position});
}

static void assert_heard_nothing_of(const client *c, const client *hidden) {
    for (const lockon_event *e = c->events; e < c->events + c->event_count; e++)
        cr_assert(e->player_id != hidden->player_id || e->type == LOCKON_EVENT_JOINED, "%s",
                  lockon_event_type_name(e->type));
}

Test(visibility, an_enemy_behind_a_wall_cover_or_smoke_is_absent_with_its_shots_and_events) {
    const char *const maps[] = {SCREEN("wall"), SCREEN("cover"), SCREEN("smoke")};
    for (int i = 0; i < 3; i++) {
        rig *r = fixture_open(maps[i]);
        client *c = rig_join(r, RED, at(0, 0)), *enemy = rig_join(r, BLUE, at(20, 0));
        client *ally = rig_join(r, BLUE, at(0, -1));
        for (int tick = 0; tick < 300; tick++) {
            enemy->input.weapon = tick < 100 ? GRENADE : RIFLE;
            tap(enemy, tick % 10 == 5 ? LOCKON_BUTTON_ATTACK | LOCKON_BUTTON_LOCK : 0, 1);
            cr_assert(!client_row(c, enemy, NULL) && client_row(ally, enemy, NULL));
            cr_assert_eq(client_count_rows(c, TABLE_PROJECTILES), 0);
        }
        cr_assert_gt(client_count_events(enemy, LOCKON_EVENT_PROJECTILE_ENDED), 0);
        assert_heard_nothing_of(c, enemy);
    }
}

// The same screen, as a mesh of half-metre tiles.
static map *tiled_screen(void) {
    enum { COLUMNS = 80, ROWS = 20 };
    static map_triangle triangles[2 * COLUMNS * ROWS];
    map_triangle *next = triangles;
    for (int column = 0; column < COLUMNS; column++) {
        for (int row = 0; row < ROWS; row++) {
            float y = 0.5f * (float)row, z = 0.5f * (float)column - 20;
            vec3 low = {9, y, z}, high = {9, y + 0.5f, z + 0.5f};
            *next++ = (map_triangle){low, {9, y, high.z}, high, LOCKON_SURFACE_WALL};
            *next++ = (map_triangle){low, high, {9, high.y, z}, LOCKON_SURFACE_WALL};
        }
    }
    return map_create(&(map_parts){triangles, .triangle_count = 2 * COLUMNS * ROWS}, NULL);
}

Test(visibility, a_wall_of_many_small_triangles_has_no_seam_and_takes_a_bounded_number_of_rays) {
    rig *r = fixture_open(FLOOR);
    map *screen = tiled_screen();
    static rig_setup screened;
    screened = *r->setup;
    screened.map = screen;
    r->setup = &screened;
    rig_restart_world(r, "screened");
    client *c = rig_join(r, RED, at(0, -5)), *enemy = rig_join(r, BLUE, at(15, 5));
    client_set(enemy, (set_command){SET_VELOCITY, .velocity = {0, 0, -1}});
    for (int tick = 0; tick < 100 * TEST_TICKS; tick++) {
        rig_run(r, 1);
        cr_assert_not(client_row(c, enemy, NULL));
    }
    // Sixty to look ahead, and as many for the tiles in front of both bodies.
    cr_assert_lt(r->hub.counters.sight_rays, 100 * (60 + 60));
    map_destroy(screen);
}

Test(visibility, nobody_is_hidden_by_what_a_profile_sees_through_or_with_culling_off) {
    const char *const maps[] = {SCREEN("cover") "targeting: {closeQuarters: {sight: soft}}",
                                SCREEN("wall") "targeting: {default: {sight: none}}",
                                SCREEN("wall") "network: {culling: {enabled: false}}"};
    for (int i = 0; i < 3; i++) {
        rig *r = fixture_open(maps[i]);
        client *c = rig_join(r, RED, at(0, 0)), *enemy = rig_join(r, BLUE, at(20, 0));
        rig_run(r, 1);
        cr_assert(client_row(c, enemy, NULL));
    }
}

Test(visibility, leaning_on_a_thin_wall_or_pushing_the_camera_through_it_shows_nothing) {
    rig *r = fixture_open(SCREEN("wall"));
    client *c = rig_join(r, RED, at(8.5f, 0)), *enemy = rig_join(r, BLUE, at(10.5f, 0));
    for (int tick = 0; tick < 60; tick++) {
        c->input.camera = vec3_scale(rng_direction(&r->random), 100);
        rig_run(r, 1);
        cr_assert_not(client_row(c, enemy, NULL));
    }
}

Test(visibility, a_third_person_camera_sees_round_a_corner_only_within_its_reach) {
    rig *r = fixture_open(SCREEN("wall"));
    client *near = rig_join(r, RED, at(5, 16)), *far = rig_join(r, RED, at(5, 5));
    client *enemy = rig_join(r, BLUE, at(20, 17));
    rig_run(r, TEST_TICKS);
    cr_assert_not(client_row(near, enemy, NULL));
    near->input.camera = far->input.camera = (vec3){0, 0, 100};
    rig_run(r, TEST_TICKS);
    cr_assert(client_row(near, enemy, NULL) && !client_row(far, enemy, NULL));
    cr_assert_not(client_row(enemy, near, NULL));
}

Test(visibility, cloaking_ends_sight_linger_and_lock_grace_in_the_same_tick) {
    const uint32_t cloaks[] = {LOCKON_FLAG_STEALTHED, LOCKON_FLAG_PHASED};
    for (int i = 0; i < 2; i++) {
        rig *r = fixture_open(i ? FLOOR "network: {culling: {enabled: false}}" : FLOOR);
        client *c = rig_join(r, RED, at(0, 0)), *enemy = rig_join(r, BLUE, at(20, 0));
        client *ally = rig_join(r, BLUE, at(-50, 0));
        tap(c, LOCKON_BUTTON_LOCK, 30);
        cr_assert_eq(client_actor(c)->lock.target_id, client_actor(enemy)->id);
        set_flags(enemy, cloaks[i]);
        c->event_count = 0;
        for (int tick = 0; tick < 30; tick++) {
            tap(enemy, LOCKON_BUTTON_LOCK, 1);
            cr_assert(!client_row(c, enemy, NULL) && client_row(ally, enemy, NULL));
        }
        assert_heard_nothing_of(c, enemy);
        set_flags(enemy, 0);
        rig_run(r, 1);
        cr_assert(client_row(c, enemy, NULL));
    }
}

static int ticks_until_gone(client *c, const client *enemy) {
    int ticks = 0;
    for (; ticks < 500 && client_row(c, enemy, NULL); ticks++) rig_run(c->rig, 1);
    return ticks;
}

Test(visibility, an_enemy_lingers_briefly_and_a_lock_target_for_its_grace) {
    rig *r = fixture_open(SCREEN("wall") "targeting: {default: {occlusionGrace: 1 s}}");
    client *locker = rig_join(r, RED, at(0, 0)), *watcher = rig_join(r, RED, at(0, 3));
    client *enemy = rig_join(r, BLUE, at(8, 0));
    watcher->input.aim.x = -1;
    tap(locker, LOCKON_BUTTON_LOCK, 30);
    move_to(enemy, at(11, 0), 0);
    int lingered = ticks_until_gone(watcher, enemy);
    cr_assert(lingered > LINGER_TICKS && lingered <= LINGER_TICKS + TEST_TICKS, "%d", lingered);
    int graced = lingered + ticks_until_gone(locker, enemy);
    cr_assert(graced >= 60 && graced <= 61 + TEST_TICKS, "%d", graced);
}

Test(visibility, no_linger_follows_a_teleport_and_an_arrival_shows_at_once) {
    rig *r = fixture_open(SCREEN("wall"));
    client *c = rig_join(r, RED, at(0, 0)), *enemy = rig_join(r, BLUE, at(-8, 0));
    for (int i = 0; i < 2 * TEST_TICKS; i++) {
        move_to(enemy, at(-8, 0), SET_TELEPORT);
        rig_run(r, 1);
        cr_assert(client_row(c, enemy, NULL) && client_row(enemy, c, NULL));
        move_to(enemy, at(20, 0), SET_TELEPORT);
        rig_run(r, 2 + i);
        cr_assert_not(client_row(c, enemy, NULL));
        cr_assert_not(client_row(enemy, c, NULL), "nor does it follow the viewer's own teleport");
    }
}

Test(visibility, a_missile_that_chases_a_hidden_enemy_does_not_give_it_away) {
    rig *r = fixture_open(SCREEN("wall"));
    client *c = rig_join(r, RED, at(0, 0)), *ally = rig_join(r, RED, at(15, 0));
    client *enemy = rig_join(r, BLUE, at(35, 0));
    tap(ally, LOCKON_BUTTON_LOCK, 40);
    for (int tick = 0; tick < 90; tick++) {
        tap(ally, tick ? 0 : LOCKON_BUTTON_ATTACK, 1);
        cr_assert(!client_row(c, enemy, NULL) && !client_count_rows(c, TABLE_PROJECTILES));
    }
    cr_assert_eq(client_count_events(enemy, LOCKON_EVENT_DAMAGE), 1);
    cr_assert_eq(client_count_events(ally, LOCKON_EVENT_PROJECTILE_ENDED), 1);
    cr_assert_eq(client_count_events(c, LOCKON_EVENT_PROJECTILE_ENDED), 0);
}

Test(visibility, a_shot_that_hits_a_cloaked_enemy_does_not_say_where) {
    rig *r = fixture_open(FLOOR "weapons: {hornet: {needsLock: never}}");
    client *c = rig_join(r, RED, at(0, 0)), *enemy = rig_join(r, BLUE, at(10, 0));
    set_flags(enemy, LOCKON_FLAG_STEALTHED);
    rig_run(r, 5);
    tap(c, LOCKON_BUTTON_ATTACK, 60);
    cr_assert_eq(client_count_events(c, LOCKON_EVENT_DAMAGE), 1);
    cr_assert_eq(client_count_events(c, LOCKON_EVENT_PROJECTILE_ENDED), 0);
}

Test(visibility, a_hidden_death_is_told_with_no_position) {
    rig *r = fixture_open(SCREEN("wall"));
    client *c = rig_join(r, RED, at(0, 0)), *enemy = rig_join(r, BLUE, at(20, 0));
    rig_run(r, 5);
    client_set(enemy, (set_command){SET_HEALTH, .health = 0});
    rig_run(r, 2);
    cr_assert(client_count_events(c, LOCKON_EVENT_DIED) == 1 && !client_row(c, enemy, NULL));
}

static vec3 eye_of(const lockon_actor *a) {
    return vec3_add(a->position, (vec3){0, a->eye, 0});
}

Test(visibility, an_enemy_shows_before_it_comes_in_line_with_a_narrow_doorway) {
    for (int i = 0; i < 8; i++) {
        rig *r = fixture_open(FLOOR "    - {min: [9, 0, -50], max: [10, 30, -0.2], kind: wall}\n"
                                    "    - {min: [9, 0, 0.2], max: [10, 30, 50], kind: wall}\n");
        client *c = rig_join(r, RED, at(0, 0));
        client *enemy = rig_join(r, BLUE, at(19, -10 - 0.1f * (float)i));
        client_set(enemy, (set_command){SET_VELOCITY, .velocity = {0, 0, 6}});
        do rig_run(r, 1);
        while (!client_row(c, enemy, NULL) && client_actor(enemy)->position.z < 0);
        float z = client_actor(enemy)->position.z;
        cr_assert(z > -5 && z < -2, "%g", z);
    }
}

// Any of the target's top, middle and foot, at its centre or either edge.
static bool is_on_screen(const map *m, const lockon_actor *viewer, const lockon_actor *target) {
    vec3 towards = vec3_unit_or(vec3_horizontal(vec3_sub(target->position, viewer->position)),
                                (vec3){1, 0, 0});
    for (int i = 0; i < 9; i++) {
        int across = i % 3 - 1, up = i / 3 - 1;
        float side = (float)across * target->radius * 0.9f;
        float rise = (float)up * (target->height / 2 - (across ? target->radius : 0.1f));
        vec3 point = vec3_add(target->position, (vec3){towards.z * side, rise, -towards.x * side});
        if (!map_blocked(m, eye_of(viewer), point, MAP_SOLID | MAP_SMOKE)) return true;
    }
    return false;
}

static void roam(rig *r) {
    for (client *c = r->clients; c < r->clients + r->client_count; c++) {
        if (rng_below(&r->random, 60) == 0)
            c->input.move = vec3_unit_or(vec3_horizontal(rng_direction(&r->random)), (vec3){0});
        if (rng_below(&r->random, 200) == 0) c->input.pressed = LOCKON_BUTTON_JUMP;
        if (rng_below(&r->random, 200) == 0) c->input.pressed = LOCKON_BUTTON_DODGE;
    }
    rig_run(r, 1);
}

Test(visibility, on_the_built_in_map_an_enemy_is_in_the_view_before_it_is_on_screen) {
    enum { PLAYERS = 16 };
    rig *r = fixture_open("match: {mode: freeForAll}\nclasses: {ranger: {health: 100000}}");
    for (int i = 0; i < PLAYERS; i++) {
        client *c = rig_connect(r, MAX_SNAPSHOT_BYTES);
        client_greet(c, NULL, 0);
        client_sit(c, r->client_count);
        client_spawn(c, COMMAND_ANY, at(3.0f * (float)i - 24, i % 2 ? 10 : -10), false);
    }
    static bool was_on_screen[PLAYERS][PLAYERS];
    int appearances = 0, late = 0, withheld = 0;
    for (int tick = 0; tick < 2400; tick++) {
        roam(r);
        for (int pair = 0; pair < PLAYERS * PLAYERS; pair++) {
            const client *a = &r->clients[pair / PLAYERS], *b = &r->clients[pair % PLAYERS];
            bool on_screen = is_on_screen(r->setup->map, client_actor(a), client_actor(b));
            bool sent = client_row(a, b, NULL), *was = &was_on_screen[0][0] + pair;
            appearances += on_screen && !*was;
            late += on_screen && !sent;
            withheld += !sent;
            *was = on_screen;
        }
    }
    cr_assert(appearances > 1000 && withheld > 10000);
    cr_assert_eq(late, 0, "%d ticks, in %d appearances", late, appearances);
}
