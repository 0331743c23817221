// States wait out the delay as deltas, and must come back as they were.
#include <criterion/criterion.h>

#include "feed/state_delta.h"
#include "math/random.h"
#include "studio.h"

enum { MOST = 40 };

static vec3 any_vector(rng *r, float size) {
    return vec3_scale(rng_direction(r), size * rng_unit(r));
}

// Changes a quarter of its bytes.
static void fill(rng *r, void *entity, size_t size) {
    for (uint8_t *at = entity; size--; at++) *at = rng_below(r, 4) ? *at : (uint8_t)rng_next(r);
}

static void change_actor(rng *r, stream_actor *it, lockon_id id) {
    lockon_actor *a = &it->actor;
    fill(r, a, sizeof *a);
    a->id = id;
    a->position = any_vector(r, 40000);
    a->velocity = any_vector(r, 30);
    a->aim = rng_direction(r);
    a->facing = rng_direction(r);
    a->lock.progress = rng_unit(r);
    a->radius = a->height = a->eye = 3 * rng_unit(r);
}

static void assert_comes_back(state_chain ends[2], const stream_state *state) {
    byte_buffer delta = {0}, expected = {0}, restored = {0};
    stream_pack(&expected, &(stream_frame){.kind = STREAM_STATE, .tick = 7, .state = *state});
    cr_assert(state_delta_write(&ends[0], state, &delta));
    cr_assert(state_delta_read(&ends[1], (stream_bytes){delta.data, delta.size}));
    state_chain_pack(&ends[1], 7, &restored);
    cr_assert(restored.size == expected.size &&
              !memcmp(restored.data, expected.data, expected.size));
    buffer_free(&delta);
    buffer_free(&expected);
    buffer_free(&restored);
}

Test(delayed_states, come_back_byte_for_byte_as_entities_come_go_and_change_places) {
    static stream_actor actors[MOST];
    static stream_projectile shots[MOST];
    static lockon_object objects[MOST];
    state_chain ends[2] = {0};
    rng r = {5};
    for (uint32_t step = 0; step < 200; step++) {
        for (uint32_t i = 0; i < MOST; i++) {
            change_actor(&r, &actors[i], rng_below(&r, 8) ? i : rng_below(&r, MOST));
            shots[i].projectile = (lockon_projectile){.id = step + 2 * i,
                                                      .position = any_vector(&r, 100),
                                                      .life_ticks = (int32_t)rng_below(&r, 9) - 1};
            objects[i] = (lockon_object){.id = i, .size = any_vector(&r, 9), .radius = 0.5f};
        }
        assert_comes_back(ends, &(stream_state){step % 2 ? INFINITY : rng_unit(&r), actors, shots,
                                                rng_below(&r, MOST), rng_below(&r, MOST), objects,
                                                rng_below(&r, 3)});
    }
    state_chain_free(&ends[0]);
    state_chain_free(&ends[1]);
}

Test(delayed_states, one_that_a_delta_cannot_hold_is_declined_and_the_chain_goes_on) {
    state_chain ends[2] = {0};
    byte_buffer delta = {0};
    const lockon_mark mark = {.target_id = 2};
    stream_actor actor = {.actor.id = 1};
    stream_projectile shot = {.projectile.id = 1};
    const stream_state state = {0, &actor, &shot, 1, 1, NULL, 0};
    for (int fault = 0; fault < 4; fault++) {
        actor = (stream_actor){.actor = {.id = 1, .position.x = (float)fault}};
        shot.frozen = false;
        assert_comes_back(ends, &state);
        if (fault == 0) actor = (stream_actor){actor.actor, &mark, 1};
        if (fault == 1) shot.frozen = true;
        if (fault == 2) actor.actor.position.y = 1e6f;
        if (fault == 3) actor.actor.velocity.y = NAN;
        cr_assert(!state_delta_write(&ends[0], &state, &delta) && delta.size == 0);
    }
    buffer_free(&delta);
    state_chain_free(&ends[0]);
    state_chain_free(&ends[1]);
}

Test(delayed_states, what_nobody_watched_live_is_shown_as_if_somebody_had) {
    watcher seen[2] = {0}, live = {0};
    for (int watched = 0; watched < 2; watched++) {
        studio *s = studio_create((feed_plan){.delay_ticks = 100, .inspect = true});
        if (watched) watcher_join(&live, s->feed, FEED_LIVE);
        studio_run(s, 250);
        watcher_join(&seen[watched], s->feed, FEED_DELAYED);
        studio_run(s, 250);
        studio_destroy(s);
    }
    cr_assert(seen[0].counts[STREAM_STATE] > 80 && seen[0].frames.size == seen[1].frames.size);
    cr_assert_arr_eq(seen[0].frames.data, seen[1].frames.data, seen[0].frames.size);
    buffer_free(&seen[0].frames);
    buffer_free(&seen[1].frames);
    buffer_free(&live.frames);
}
