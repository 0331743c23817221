// Random weapons, in random hands, in a closed room with thin walls.
#include <stdio.h>
#include <stdlib.h>

#include "math/random.h"
#include "math/trig.h"
#include "range.h"

TestSuite(properties, .fini = range_close);

enum { FIGHTERS = 10, WEAPONS = 14, POOL = 96, MAX_IDS = 1 << 14, ROOM_M = 14 };

static const char room[] =
    "tickRate: %u\nmatch: {respawn: 0.2 s, mode: %s}\nextends: weapons\n"
    "targeting: {default: {cone: {horizontal: 360, vertical: 180}, sight: none}}\n"
    "classes: {c: {meter: {start: 100}, movement: {flight: {mode: fly}, boost: {speed: 30}}}}\n"
    "weapons: {spare: {extends: hornet}, other: {extends: hornet}}\n"
    "map:\n"
    "  spawns: [{position: [-9, 0, 9]}, {position: [9, 0, -9]}, {position: [9, 0, 9]}]\n"
    "  boxes:\n"
    "  - {min: [-15, -0.05, -15], max: [15, 0, 15]}\n"
    "  - {min: [-15, 14, -15], max: [15, 14.05, 15]}\n"
    "  - {min: [-14.05, 0, -15], max: [-14, 14, 15]}\n"
    "  - {min: [14, 0, -15], max: [14.05, 14, 15]}\n"
    "  - {min: [-15, 0, -14.05], max: [15, 14, -14]}\n"
    "  - {min: [-15, 0, 14], max: [15, 14, 14.05]}\n"
    "  - {min: [0, 0, -6], max: [0.05, 5, 6], kind: cover}\n"
    "  triangles: [{a: [-12, 0, -12], b: [-2, 0, -8], c: [-8, 7, 2]}]\n";

typedef struct flight_record {
    lockon_projectile last;
    lockon_tick launched_tick;
    float flown_m;
    bool seen, reflected, ended;
} flight_record;

typedef struct audit {
    const settings *s;
    uint64_t seed;
    flight_record flights[MAX_IDS];
    size_t in_flight, steps, causes[LOCKON_END_CLASH + 1], reflections;
} audit;

// Criterion's own assertions are too slow to make a million of.
#define CHECK(a, condition) \
    do { \
        if (!(condition)) \
            cr_assert_fail("seed %llu, tick %lld: " #condition, (unsigned long long)(a)->seed, \
                           (long long)world_next_tick(range_world) - 1); \
    } while (0)

static bool chance(rng *r, uint32_t one_in) {
    return rng_below(r, one_in) == 0;
}

static void randomise_guidance(rng *r, guidance_settings *g) {
    g->law = rng_below(r, 4);
    g->iterations = (int32_t)rng_below(r, 3);
    g->gain = rng_between(r, 0, 9);
    g->turn_rate_deg_s = chance(r, 6) ? INFINITY : rng_between(r, 1, 900);
    g->straight_ticks = (int32_t)rng_below(r, 10);
    g->tracking = rng_below(r, 2);
    g->snapshot_ticks = (int32_t)rng_below(r, 20);
    g->plane = chance(r, 4);
    g->airborne_after_ticks = (int32_t)rng_below(r, 20) - 1;
    g->slowdown_by = rng_between(r, 0, 0.9f);
    g->slowdown_ticks = (int32_t)rng_below(r, 30);
    g->velocity_match = (velocity_match){.enabled = chance(r, 3), .gain = 1.5f};
    g->velocity_match.turn_rate_deg_s = g->velocity_match.enabled ? rng_between(r, 0, 900) : 0;
}

static void randomise(rng *r, weapon_settings *w, uint32_t index) {
    w->kind = index <= WEAPON_GRENADE ? index : WEAPON_PROJECTILE;
    w->profile = -1;
    w->needs_lock = rng_below(r, 3);
    w->select = rng_below(r, 4);
    w->launch = rng_below(r, 3);
    w->on_reflect = rng_below(r, 3);
    w->speed_m_s = chance(r, 4) ? rng_between(r, 100, 900) : rng_between(r, 2, 40);
    w->speed_up_from_m_s = 0;
    w->radius_m = chance(r, 2) ? 0 : rng_between(r, 0, 0.5f);
    w->lifetime_ticks = 1 + (int32_t)rng_below(r, w->kind == WEAPON_PROJECTILE ? 120 : 30);
    w->max_range_m = chance(r, 2) ? INFINITY : rng_between(r, 1, 30);
    w->count = 1 + (int32_t)rng_below(r, 5);
    w->stagger_ticks = (int32_t)rng_below(r, 3);
    w->startup_ticks = (int32_t)rng_below(r, 4);
    w->cooldown_ticks = 0;
    w->clashes = chance(r, 2);
    w->clash_priority = (int32_t)rng_below(r, 2);
    w->splash_radius_m = chance(r, 4) ? 5 : 0;
    randomise_guidance(r, &w->guidance);
}

static void act_at_random(rng *r, lockon_id who) {
    static const uint32_t buttons[] = {
        LOCKON_BUTTON_ATTACK, LOCKON_BUTTON_ATTACK, LOCKON_BUTTON_ATTACK,     LOCKON_BUTTON_LOCK,
        LOCKON_BUTTON_PARRY,  LOCKON_BUTTON_DODGE,  LOCKON_BUTTON_CYCLE_LEFT, LOCKON_BUTTON_JUMP};
    if (!chance(r, 5)) return;
    input_command c = {.claim_current = true};
    c.input.move = rng_direction(r);
    c.input.aim = chance(r, 2) ? rng_direction(r) : V(0, 0, 0);
    c.input.pressed = buttons[rng_below(r, sizeof buttons / sizeof *buttons)];
    c.input.held = (uint32_t)rng_next(r) & (LOCKON_BUTTON_JUMP | LOCKON_BUTTON_BOOST);
    c.input.weapon = rng_below(r, WEAPONS);
    order((command){COMMAND_INPUT, who, .input = c});
}

static bool is_in_the_room(vec3 p) {
    const float limit = ROOM_M + 1e-3f;
    return fabsf(p.x) <= limit && fabsf(p.z) <= limit && p.y >= -1e-3f && p.y <= limit;
}

// One step of a flight, which may end on a wall but not past it.
static void audit_step(audit *a, flight_record *f, uint32_t weapon, vec3 to) {
    const weapon_settings *w = &a->s->weapons[weapon];
    CHECK(a, is_in_the_room(to));
    CHECK(a, world_next_tick(range_world) - f->launched_tick <= w->lifetime_ticks);
    if (!f->seen) return;
    float step_m = vec3_distance(f->last.position, to);
    f->flown_m += step_m;
    CHECK(a, f->flown_m <= w->max_range_m + 1e-2f);
    if (step_m > 2e-3f)
        CHECK(a, !map_blocked(range_map(), f->last.position,
                              vec3_lerp(f->last.position, to, 1 - 1e-3f / step_m), MAP_SOLID));
    a->steps++;
}

static void audit_events(audit *a) {
    size_t count;
    const lockon_event *events = world_events(range_world, &count);
    for (const lockon_event *e = events; e < events + count; e++) {
        CHECK(a, e->projectile_id < MAX_IDS && isfinite(e->amount));
        flight_record *f = &a->flights[e->projectile_id];
        if (e->type == LOCKON_EVENT_LAUNCHED) {
            *f = (flight_record){.launched_tick = e->tick};
            a->in_flight++;
        } else if (e->type == LOCKON_EVENT_REFLECTED) {
            f->reflected = true;
            a->reflections++;
        } else if (e->type == LOCKON_EVENT_PROJECTILE_ENDED) {
            CHECK(a, !f->ended);
            audit_step(a, f, e->weapon, e->position);
            f->ended = true;
            a->in_flight--;
            a->causes[e->cause]++;
        } else if (e->type == LOCKON_EVENT_DAMAGE) {
            CHECK(a, e->actor_id != e->other_id);
            CHECK(a, e->verdict == LOCKON_VERDICT_OK || e->amount == 0);
        }
    }
}

static void audit_state(audit *a) {
    CHECK(a, world_projectile_count(range_world) == a->in_flight);
    for (size_t i = 0; i < a->in_flight; i++) {
        lockon_projectile p = world_projectile(range_world, i);
        const weapon_settings *w = &a->s->weapons[p.weapon];
        flight_record *f = &a->flights[p.id];
        audit_step(a, f, p.weapon, p.position);
        float cap_deg_s = w->guidance.law == LAW_NONE
                              ? 0
                              : float_max(w->guidance.turn_rate_deg_s,
                                          w->guidance.velocity_match.turn_rate_deg_s);
        vec3 heading = vec3_scale(p.velocity, f->reflected ? -1 : 1);
        if (f->seen && w->kind == WEAPON_PROJECTILE)
            CHECK(a, vec3_angle(f->last.velocity, heading) <= cap_deg_s / a->s->tick_rate + 2e-3f);
        f->last = p;
        f->seen = true;
        f->reflected = false;
    }
    size_t count;
    const lockon_actor *actors = world_actors(range_world, &count);
    for (size_t i = 0; i < count; i++) CHECK(a, is_in_the_room(actors[i].position));
}

static void open_random_range(rng *r) {
    char yaml[sizeof room + 32];
    uint32_t tick_rate = MIN_TICK_RATE + rng_below(r, MAX_TICK_RATE - MIN_TICK_RATE + 1);
    snprintf(yaml, sizeof yaml, room, tick_rate, chance(r, 2) ? "teams" : "freeForAll");
    range_open_with_pool(POOL, yaml);
    settings *s = range_settings(yaml);
    cr_assert_geq(s->weapon_count, WEAPONS);
    for (uint32_t i = 0; i < WEAPONS; i++) randomise(r, &s->weapons[i], i);
    lockon_error error;
    cr_assert(world_retune(range_world, s, &error), "%s", error.message);
    free(s);
    for (int i = 0; i < FIGHTERS; i++) walker(RED + i % 2, V(2.0f * i - 9, 0, 10));
}

static void play_a_tick(rng *r) {
    for (lockon_id who = 1; who <= FIGHTERS; who++) act_at_random(r, who);
    run(1);
}

// LOCKON_TEST_SEEDS sets how many worlds are tried.
Test(properties, nothing_turns_past_its_cap_outlives_its_limits_or_crosses_a_wall) {
    const char *wanted = getenv("LOCKON_TEST_SEEDS");
    uint64_t seeds = wanted ? strtoull(wanted, NULL, 10) : 60;
    static audit a;
    for (a.seed = 1; a.seed <= seeds; a.seed++) {
        rng r = {a.seed};
        open_random_range(&r);
        a.s = world_settings(range_world);
        a.in_flight = 0;
        for (int tick = 0; tick < 900; tick++) {
            play_a_tick(&r);
            audit_events(&a);
            audit_state(&a);
        }
    }
    cr_assert_gt(a.steps, 1000 * seeds);
    cr_assert_gt(a.reflections, 0);
    for (int cause = 0; cause <= LOCKON_END_CLASH; cause++) cr_assert_gt(a.causes[cause], 0);
}

Test(properties, a_world_restored_in_mid_fight_plays_on_the_same) {
    for (uint64_t seed = 1; seed <= 10; seed++) {
        rng r = {seed};
        open_random_range(&r);
        world_plan plan = {world_settings(range_world), range_map(), .player_capacity = RANGE_SEATS,
                           .projectile_capacity = POOL};
        world *saved = world_create(&plan, NULL);
        for (int tick = 0; tick < 200; tick++) play_a_tick(&r);
        world_copy(saved, range_world);
        uint64_t hashes[2];
        for (int take = 0; take < 2; take++) {
            rng same = r;
            for (int tick = 0; tick < 200; tick++) play_a_tick(&same);
            hashes[take] = world_hash(range_world);
            world_copy(range_world, saved);
        }
        world_destroy(saved);
        cr_assert_eq(hashes[0], hashes[1]);
    }
}
