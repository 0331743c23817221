// Nobody is locked or shot by an enemy that it is not sent, and no camera buys more than its due.
// A failure of a property names its seed, which reproduces it.
#include <stdio.h>
#include <stdlib.h>

#include "fixture.h"
#include "math/trig.h"

TestSuite(exposure, .fini = fixture_close);

enum { TEST_TICKS = 6 };

static bool are_sent_both_ways(const client *a, const client *b) {
    return client_row(a, b, NULL) && client_row(b, a, NULL);
}

Test(exposure, an_opening_at_any_height_midway_shows_both_ends) {
    for (int low_cm = 80; low_cm <= 160; low_cm += 5) {
        char yaml[512];
        snprintf(yaml, sizeof yaml,
                 FLOOR "    - {min: [0, 0, -30], max: [0.2, %g, 30]}\n"
                       "    - {min: [0, %g, -30], max: [0.2, 9, 30]}\n",
                 low_cm / 100.0, low_cm / 100.0 + 0.05);
        rig *r = fixture_open(yaml);
        client *a = rig_join(r, RED, at(-10, 0)), *b = rig_join(r, BLUE, at(10, 0));
        rig_run(r, 1);
        cr_assert(are_sent_both_ways(a, b), "%d cm", low_cm);
    }
}

#define WALL(height) FLOOR "    - {min: [1, 0, -90], max: [1.2, " height ", 90]}\n"

static bool camera_shows(const char *yaml, vec3 camera, bool *shown_back) {
    rig *r = fixture_open(yaml);
    client *c = rig_join(r, RED, at(0, 0)), *enemy = rig_join(r, BLUE, at(20, 0));
    c->input.camera = camera;
    rig_run(r, 2 * TEST_TICKS);
    *shown_back = client_row(enemy, c, NULL);
    return client_row(c, enemy, NULL);
}

Test(exposure, a_camera_counts_only_up_to_the_rules_height) {
    bool back;
    cr_assert_not(camera_shows(WALL("5"), (vec3){0, 6, 0}, &back) || back);
    cr_assert(camera_shows(WALL("5") "rules: {cameraHeight: 6}", (vec3){0, 6, 0}, &back));
    cr_assert(camera_shows(WALL("3.2"), (vec3){0, 6, 0}, &back) && !back);
}

Test(exposure, one_who_could_lock_from_its_camera_is_shown_to_its_target) {
    bool back;
    cr_assert(camera_shows(WALL("3.2") "targeting: {default: {viewpoint: camera}}", (vec3){0, 2, 0},
                           &back) &&
              back);
}

Test(exposure, a_muzzle_or_a_weak_point_that_stands_out_exposes_both) {
    const char *const worlds[] = {
        WALL("4") "weapons: {hornet: {muzzle: [0, 3, 0]}}",
        WALL("4") "classes: {ranger: {weakPoints: {mast: {offset: [0, 4, 0]}}}}"};
    for (int i = 0; i < 2; i++) {
        bool back;
        cr_assert(camera_shows(worlds[i], (vec3){0}, &back) && back, "%d", i);
    }
}

Test(exposure, a_lock_that_needs_no_sight_shows_only_those_within_its_range) {
    bool back;
    cr_assert_not(camera_shows(WALL("9") "targeting: {default: {sight: none, range: {max: 19}}}",
                               (vec3){0}, &back));
    cr_assert_not(camera_shows(WALL("9") "targeting: {default: {sight: none, targets: allies}}",
                               (vec3){0}, &back));
}

// ---- Random maps

typedef struct builder {
    rng *random;
    map_box boxes[64];
    map_triangle triangles[256];
    map_parts parts;
    vec3 origin, along; // of the wall that is being built
    bool meshed;
    lockon_surface kind;
} builder;

static vec3 wall_point(const builder *b, float along_m, float up_m) {
    return vec3_add(vec3_add_scaled(b->origin, b->along, along_m), (vec3){0, up_m, 0});
}

static void add_panel(builder *b, float left, float right, float low, float high) {
    vec3 p = wall_point(b, left, low), q = wall_point(b, right, high);
    if (!b->meshed) {
        vec3 thickness = {0.15f * b->along.z, 0, 0.15f * b->along.x};
        b->boxes[b->parts.box_count++] = (map_box){p, vec3_add(q, thickness), b->kind};
        return;
    }
    b->triangles[b->parts.triangle_count++] =
        (map_triangle){p, wall_point(b, right, low), q, b->kind};
    b->triangles[b->parts.triangle_count++] =
        (map_triangle){p, q, wall_point(b, left, high), b->kind};
}

// A low wall, or a high one with a level slit, an upright one or a small window.
static void add_wall(builder *b) {
    rng *r = b->random;
    b->origin.x = rng_between(r, -8, 8);
    b->origin.z = rng_between(r, -8, 8);
    b->meshed = rng_below(r, 2);
    b->along =
        vec3_from_angles(b->meshed ? rng_between(r, 0, 180) : 90.0f * (float)rng_below(r, 2), 0);
    b->kind = rng_below(r, 4) ? LOCKON_SURFACE_WALL : LOCKON_SURFACE_COVER;
    const float end = 14, top = 8;
    float left = rng_between(r, -3, 3), right = left + rng_between(r, 0.05f, 0.6f);
    float low = rng_between(r, 0.1f, 2), high = low + rng_between(r, 0.03f, 0.4f);
    uint32_t shape = rng_below(r, 6);
    if (shape != 1) add_panel(b, -end, end, 0, low);
    if (shape == 0) return;
    if (shape != 1) add_panel(b, -end, end, high, top);
    if (shape == 2) return;
    add_panel(b, -end, left, shape == 1 ? 0 : low, shape == 1 ? top : high);
    add_panel(b, right, end, shape == 1 ? 0 : low, shape == 1 ? top : high);
}

static map *random_map(rng *r) {
    builder b = {.random = r, .boxes = {{.min = {-99, -1, -99}, .max = {99, 0, 99}}}};
    b.parts = (map_parts){b.triangles, b.boxes, .box_count = 1};
    for (uint32_t walls = 1 + rng_below(r, 3); walls > 0; walls--) add_wall(&b);
    return map_create(&b.parts, NULL);
}

static vec3 eye_of(const lockon_actor *a) {
    return vec3_add(a->position, (vec3){0, a->eye, 0});
}

// Fires at the centre, the eye and all over the body, but for the rim that the rule leaves out.
static bool could_hit(rng *r, const map *m, const lockon_actor *a, const lockon_actor *target) {
    capsule body = {target->position, target->radius, target->height};
    for (int shot = 0; shot < 150; shot++) {
        vec3 point = shot ? body.centre : eye_of(target);
        if (shot > 1) {
            point.y += capsule_half_axis(body) * float_clamp(rng_between(r, -1.5f, 1.5f), -1, 1);
            point = vec3_add_scaled(point, rng_direction(r), 0.97f * body.radius);
        }
        if (!map_blocked(m, eye_of(a), point, MAP_SOLID)) return true;
    }
    return false;
}

enum { PLAYERS = 8 };

// The settings' map gives way to a random one.
static rig *open_on(rig_setup *setup, map *m) {
    map_destroy(setup->map);
    setup->map = m;
    return rig_create(setup);
}

static void scatter(rig *r, bool posed) {
    for (int i = 0; i < PLAYERS; i++) {
        client *c = rig_connect(r, MAX_SNAPSHOT_BYTES);
        client_greet(c, NULL, 0);
        client_sit(c, r->client_count);
        capsule body = {.radius = 0.4f, .height = 1.8f};
        do {
            body.centre = at(rng_between(&r->random, -11, 11), 0);
            body.centre.z = rng_between(&r->random, -11, 11);
        } while (map_overlaps(r->setup->map, body, MAP_SOLID));
        client_spawn(c, COMMAND_ANY, body.centre, posed);
    }
}

static void stir(rig *r) {
    for (client *c = r->clients; c < r->clients + PLAYERS; c++) {
        if (rng_below(&r->random, 15) == 0) {
            c->input.move = vec3_horizontal(rng_direction(&r->random));
            c->input.aim = vec3_horizontal(rng_direction(&r->random));
            c->input.camera = vec3_scale(rng_direction(&r->random), 7);
        }
        const uint32_t buttons[] = {LOCKON_BUTTON_JUMP, LOCKON_BUTTON_DODGE, LOCKON_BUTTON_UNLOCK};
        c->input.pressed =
            rng_below(&r->random, 20) ? LOCKON_BUTTON_LOCK : buttons[rng_below(&r->random, 3)];
    }
    rig_run(r, 1);
}

static bool could_lock(const rig *r, const lockon_actor *a, const lockon_actor *target) {
    candidate_report reports[PLAYERS];
    for (size_t i = world_inspect(r->world, a->id, reports, PLAYERS); i-- > 0;)
        if (reports[i].actor_id == target->id) return reports[i].excluded == EXCLUDED_NOT;
    return false;
}

#define BRAWL "match: {mode: freeForAll}\n"

// With no look-ahead or linger, nothing but the test of this very tick can pass it.
#define BARE "network: {culling: {lookAhead: 0 s, linger: 0 s}}\n"
#define ALL_ROUND(keys) "targeting: {default: {cone: {horizontal: 360, vertical: 180}, " keys "}}\n"

Test(exposure, whoever_could_lock_or_shoot_another_is_sent_to_it_and_is_sent_it) {
    const char *const rules[] = {BRAWL ALL_ROUND(""), BRAWL BARE ALL_ROUND(""),
                                 BRAWL BARE ALL_ROUND("viewpoint: camera"),
                                 BRAWL BARE ALL_ROUND("sight: soft")};
    int narrow = 0, locks = 0, withheld = 0;
    for (uint64_t seed = 1; seed <= 80; seed++) {
        rig_setup *setup = rig_setup_load(rules[seed % 4]);
        rng random = {seed};
        rig *r = open_on(setup, random_map(&random));
        r->random = random;
        scatter(r, false);
        for (int tick = 0; tick < 40; tick++) {
            stir(r);
            for (int pair = 0; pair < PLAYERS * PLAYERS; pair++) {
                const client *a = &r->clients[pair / PLAYERS], *b = &r->clients[pair % PLAYERS];
                const lockon_actor *from = client_actor(a), *to = client_actor(b);
                if (a == b) continue;
                bool lockable = could_lock(r, from, to);
                bool exposed = lockable || could_hit(&r->random, setup->map, from, to);
                cr_assert(!exposed || are_sent_both_ways(a, b), "seed %d, tick %d, pair %d",
                          (int)seed, tick, pair);
                narrow += exposed && !lockable;
                locks += lockable;
                withheld += !client_row(a, b, NULL);
            }
        }
        rig_destroy(r);
        rig_setup_free(setup);
    }
    cr_assert(narrow > 5000 && locks > 5000 && withheld > 5000, "%d, %d, %d", narrow, locks,
              withheld);
}

// The camera that the rule leaves of a reported one, found in small steps.
static vec3 lawful_camera(const map *m, const lockon_actor *a, vec3 reported) {
    vec3 offset = vec3_scale(reported, fminf(1, 6 / vec3_length(reported)));
    offset.y = fminf(offset.y, 2);
    capsule lens = {eye_of(a), 0.1f, 0};
    for (int step = 1; step <= 600; step++) {
        vec3 next = vec3_add_scaled(eye_of(a), offset, (float)step / 600);
        if (map_overlaps(m, (capsule){next, lens.radius, 0}, MAP_SOLID)) break;
        lens.centre = next;
    }
    return lens.centre;
}

// Whether it sees any of the disc that the other's head could cover within the look-ahead.
static bool sees_surroundings(const map *m, vec3 camera, const lockon_actor *other) {
    for (int i = 0; i < 8 * 8; i++) {
        vec3 one = vec3_from_angles(45.0f * (float)(i % 8), 0), head = other->position;
        int level = i / 8;
        head.y += other->height / 2 - 0.05f + 0.01f * ((float)level - 3.5f);
        for (float out_m = 0; out_m <= 2.01f; out_m += 0.01f)
            if (!map_blocked(m, camera, vec3_add_scaled(head, one, out_m), MAP_SOLID)) return true;
    }
    return false;
}

Test(exposure, a_reported_camera_adds_only_what_a_lawful_one_would_see) {
    int added = 0, denied = 0;
    for (uint64_t seed = 1; seed <= 250; seed++) {
        rig_setup *setup = rig_setup_load(BRAWL "network: {culling: {linger: 0 s}}");
        rng random = {seed};
        rig *r = open_on(setup, random_map(&random));
        r->random = random;
        scatter(r, true);
        rig_run(r, 2 * TEST_TICKS);
        client *cheat = r->clients;
        bool hidden[PLAYERS];
        for (int i = 0; i < PLAYERS; i++) hidden[i] = !client_row(cheat, &r->clients[i], NULL);
        for (int attempt = 0; attempt < 8; attempt++) {
            vec3 way = attempt ? rng_direction(&r->random) : (vec3){0, 1, 0};
            cheat->input.camera = vec3_scale(way, rng_between(&r->random, 1, 100));
            rig_run(r, 2 * TEST_TICKS);
            vec3 camera =
                lawful_camera(setup->map, client_actor(cheat), cheat->taken.input.input.camera);
            for (int i = 0; i < PLAYERS; i++) {
                bool shown = hidden[i] && client_row(cheat, &r->clients[i], NULL);
                cr_assert(!shown ||
                              sees_surroundings(setup->map, camera, client_actor(&r->clients[i])),
                          "seed %d, attempt %d, player %d", (int)seed, attempt, i);
                added += shown;
                denied += hidden[i] && !shown;
            }
        }
        rig_destroy(r);
        rig_setup_free(setup);
    }
    cr_assert(added > 50 && denied > 500, "%d, %d", added, denied);
}
