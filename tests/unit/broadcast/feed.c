#include <criterion/criterion.h>

#include "stream/stream_names.h"
#include "studio.h"

static void assert_introduced(const watcher *w) {
    const stream_kind opening[] = {STREAM_MAP, STREAM_ARENA, STREAM_MATCH, STREAM_STATE};
    cr_assert_arr_eq(w->opening, opening, sizeof opening);
}

Test(feed, states_come_at_their_rate_whatever_the_tick_rate) {
    const uint32_t cases[][3] = {{60, 0, 20}, {128, 0, 20}, {20, 0, 20}, {50, 7, 7}, {30, 60, 30}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        studio *s = studio_create((feed_plan){.tick_rate = cases[i][0], .state_rate = cases[i][1]});
        watcher w = {0};
        watcher_join(&w, s->feed, FEED_DELAYED);
        studio_run(s, 1);
        assert_introduced(&w);
        studio_run(s, 2 * (int)cases[i][0]);
        cr_assert_eq(w.counts[STREAM_STATE], 1 + 2 * cases[i][2], "case %zu", i);
        buffer_free(&w.frames);
        studio_destroy(s);
    }
}

Test(feed, the_delayed_view_is_the_live_one_exactly_that_many_ticks_later) {
    studio *s = studio_create((feed_plan){.delay_ticks = 200, .inspect = true});
    watcher live = {0}, delayed = {0};
    watcher_join(&live, s->feed, FEED_LIVE);
    watcher_join(&delayed, s->feed, FEED_DELAYED);
    studio_run(s, 200);
    cr_assert_eq(delayed.frame_count, 0);
    size_t live_bytes = live.frames.size;
    studio_run(s, 200);
    cr_assert_eq(delayed.frames.size, live_bytes);
    cr_assert_arr_eq(delayed.frames.data, live.frames.data, live_bytes);
    cr_assert(delayed.counts[STREAM_EVENT] > 0 && delayed.counts[STREAM_INSPECTION] > 0);
    buffer_free(&live.frames);
    buffer_free(&delayed.frames);
    studio_destroy(s);
}

Test(feed, a_newcomer_learns_nothing_newer_than_the_delay_at_any_moment) {
    studio *s = studio_create((feed_plan){.delay_ticks = 30});
    for (int i = 0; i < 60; i++) {
        // A new map and a camera are news too.
        if (i == 20) feed_set_scene(s->feed, &(scene){1, "next", &s->settings, &s->sketch});
        feed_set_camera(s->feed, &(stream_camera){.fov_deg = 60});
        watcher w = {0};
        watcher_join(&w, s->feed, FEED_DELAYED);
        while (w.frame_count == 0) studio_run(s, 1);
        assert_introduced(&w);
        cr_assert_eq(w.newest_tick, s->tick - 30);
        feed_unsubscribe(s->feed, &w.viewer);
        buffer_free(&w.frames);
    }
    studio_destroy(s);
}

Test(feed, an_empty_arena_introduces_a_delayed_viewer_within_half_a_second) {
    studio *s = studio_create((feed_plan){.delay_ticks = 120});
    lockon_tick tick = 0;
    while (tick < 301) feed_tick(s->feed, NULL, tick++);
    watcher w = {0};
    watcher_join(&w, s->feed, FEED_DELAYED);
    while (tick < 331) feed_tick(s->feed, NULL, tick++);
    assert_introduced(&w);
    cr_assert_eq(w.counts[STREAM_STATE], 1);
    buffer_free(&w.frames);
    studio_destroy(s);
}

Test(feed, a_full_buffer_skips_ticks_and_never_shortens_the_delay) {
    enum { CAP_BYTES = 12000, DELAY_TICKS = 600 };
    studio *s = studio_create((feed_plan){.delay_ticks = DELAY_TICKS, .buffer_bytes = CAP_BYTES});
    watcher w = {0};
    watcher_join(&w, s->feed, FEED_DELAYED);
    size_t most_bytes = 0;
    bool early = false;
    for (int i = 0; i < 3 * DELAY_TICKS; i++) {
        studio_run(s, 1);
        early |= w.newest_tick > s->tick - DELAY_TICKS;
        if (feed_count(s->feed).held_bytes > most_bytes)
            most_bytes = feed_count(s->feed).held_bytes;
    }
    cr_assert_not(early);
    cr_assert_gt(feed_count(s->feed).skipped_ticks, 0);
    cr_assert_gt(w.counts[STREAM_MAP], 1, "it starts afresh after a gap");
    // The block that is being read is held unpacked.
    cr_assert_leq(most_bytes, CAP_BYTES + 16384);
    buffer_free(&w.frames);
    studio_destroy(s);
}

Test(feed, a_viewer_after_a_time_with_none_sees_the_present) {
    studio *s = studio_create((feed_plan){0});
    studio_run(s, 100);
    watcher w = {0};
    watcher_join(&w, s->feed, FEED_DELAYED);
    studio_run(s, 1);
    assert_introduced(&w);
    cr_assert_eq(w.newest_tick, s->tick);
    cr_assert_eq(feed_count(s->feed).held_bytes, 0);
    buffer_free(&w.frames);
    studio_destroy(s);
}

static void learn(void *names, const stream_frame *frame) {
    stream_names_learn(names, frame);
}

Test(feed, a_newcomer_can_name_an_actor_that_has_respawned) {
    studio *s = studio_create((feed_plan){.delay_ticks = 1});
    studio_run(s, 1);
    lockon_id first_life = world_find_player(s->world, 1)->actor_id, life;
    studio_step(s, &(command){COMMAND_SET, 1, .set = {SET_HEALTH, .health = 0}}, 1);
    do studio_step(s, NULL, 0);
    while ((life = world_find_player(s->world, 1)->actor_id) <= first_life && s->tick < 9000);
    cr_assert_gt(life, first_life);
    studio_step(s, NULL, 0);

    watcher w = {0};
    watcher_join(&w, s->feed, FEED_DELAYED);
    while (w.frame_count == 0) studio_step(s, NULL, 0);
    static stream_names names;
    stream_unpack((stream_bytes){w.frames.data, w.frames.size}, learn, &names, NULL);
    cr_assert_str_eq(stream_actor_name(&names, life), "player 1");
    buffer_free(&w.frames);
    studio_destroy(s);
}

Test(feed, it_is_drained_once_the_delayed_view_has_seen_the_end) {
    studio *s = studio_create((feed_plan){.delay_ticks = 10});
    studio_run(s, 5);
    for (int i = 0; i < 10; i++) {
        cr_assert_not(feed_drained(s->feed));
        feed_tick(s->feed, NULL, ++s->tick);
    }
    cr_assert(feed_drained(s->feed));
    studio_destroy(s);
}

// Takes the map.
static stream_map picture(map *m) {
    stream_map sketch;
    cr_assert(m && sketch_map(m, &sketch));
    map_destroy(m);
    return sketch;
}

Test(feed, of_too_many_boxes_the_largest_are_pictured) {
    enum { BOXES = STREAM_MAX_SHAPES + 100 };
    static map_box boxes[BOXES];
    for (int i = 0; i < BOXES; i++) {
        int column = i % 100, row = i / 100;
        vec3 corner = {(float)column, 0, (float)row};
        boxes[i] = (map_box){.min = corner, .max = vec3_add(corner, (vec3){0.5f, 0.5f, 0.5f})};
    }
    boxes[BOXES - 1] = (map_box){.min = {-50, -1, -50}, .max = {50, 0, 50}};
    stream_map sketch = picture(map_create(&(map_parts){.boxes = boxes, .box_count = BOXES}, NULL));
    cr_assert_eq(sketch.box_count, STREAM_MAX_SHAPES);
    cr_assert_eq(sketch.omitted, 100);
    cr_assert_eq(sketch.boxes[STREAM_MAX_SHAPES - 1].max.x, 50);
    sketch_free(&sketch);
}

Test(feed, a_finely_divided_floor_is_pictured_whole) {
    enum { SIDE = 120, TRIANGLES = 2 * SIDE * SIDE };
    static map_triangle triangles[TRIANGLES];
    map_triangle *next = triangles;
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            float x = (float)column / 2, z = (float)row / 2;
            vec3 b = {x, 0, z + 0.5f}, c = {x + 0.5f, 0, z};
            *next++ = (map_triangle){.a = {x, 0, z}, .b = b, .c = c};
            *next++ = (map_triangle){.a = b, .b = {c.x, 0, b.z}, .c = c};
        }
    }
    stream_map sketch = picture(
        map_create(&(map_parts){.triangles = triangles, .triangle_count = TRIANGLES}, NULL));
    float area_m2 = 0;
    for (size_t i = 0; i < sketch.triangle_count; i++) {
        const map_triangle *t = &sketch.triangles[i];
        area_m2 += vec3_cross(vec3_sub(t->b, t->a), vec3_sub(t->c, t->a)).y / 2;
    }
    cr_assert_leq(sketch.triangle_count, STREAM_MAX_SHAPES);
    cr_assert(area_m2 > 0.95f * 60 * 60 && area_m2 <= 60 * 60, "%f", area_m2);
    sketch_free(&sketch);
}

Test(prepacking, a_sketch_gives_the_same_frame_either_way) {
    map *m = map_create_builtin(NULL);
    stream_map sketch;
    cr_assert(m && sketch_map(m, &sketch) && sketch.packed.size > 0);
    stream_frame frame = {.kind = STREAM_MAP, .tick = 70000, .map = sketch};
    byte_buffer copied = {0}, packed = {0};
    stream_pack(&copied, &frame);
    frame.map.packed = (stream_bytes){0};
    stream_pack(&packed, &frame);
    cr_assert_eq(copied.size, packed.size);
    cr_assert_arr_eq(copied.data, packed.data, packed.size);
    buffer_free(&copied);
    buffer_free(&packed);
    sketch_free(&sketch);
    map_destroy(m);
}
