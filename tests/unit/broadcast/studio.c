#include "studio.h"

#include <criterion/criterion.h>
#include <stdio.h>

#include "content/content.h"

studio *studio_create(feed_plan plan) {
    if (plan.tick_rate == 0) plan.tick_rate = 60;
    studio *s = calloc(1, sizeof *s);
    char rate[16];
    snprintf(rate, sizeof rate, "%u", plan.tick_rate);
    lockon_error error;
    document *d = document_create(DOCUMENT_ARENA, &error);
    cr_assert(s && d && document_set(d, "test", "tickRate", rate, &error) &&
                  content_arena(d, &s->settings, &s->map, &error),
              "%s", error.message);
    document_destroy(d);
    s->plan = (world_plan){.settings = &s->settings,
                           .map = s->map,
                           .match_id = "../final",
                           .seed = 0xfedcba9876543210,
                           .first_tick = STUDIO_FIRST_TICK,
                           .player_capacity = STUDIO_PLAYERS + 1,
                           .projectile_capacity = 64};
    s->world = world_create(&s->plan, &error);
    s->feed = feed_create(&plan);
    cr_assert(s->world && s->feed && sketch_map(s->map, &s->sketch), "%s", error.message);
    feed_set_scene(s->feed, &(scene){1, "main", &s->settings, &s->sketch});
    s->tick = STUDIO_FIRST_TICK - 1;
    return s;
}

void studio_destroy(studio *s) {
    feed_destroy(s->feed);
    world_destroy(s->world);
    sketch_free(&s->sketch);
    map_destroy(s->map);
    free(s);
}

void studio_step(studio *s, const command *commands, size_t count) {
    world_step(s->world, commands, count);
    feed_tick(s->feed, s->world, ++s->tick);
    recording_tick(s->recording, s->world, commands, count);
}

static const lockon_actor *body_of(const studio *s, lockon_id player_id) {
    const lockon_player *player = world_find_player(s->world, player_id);
    return player ? world_find_actor(s->world, player->actor_id) : NULL;
}

static command play(const studio *s, lockon_id id) {
    command c = {.type = COMMAND_INPUT, .player_id = id};
    if (s->tick < STUDIO_FIRST_TICK) {
        c.type = COMMAND_JOIN;
        c.join = (join_command){.team = COMMAND_ANY, .class_index = COMMAND_ANY};
        snprintf(c.join.name, sizeof c.join.name, "player %u", id);
        return c;
    }
    c.input = (input_command){.claim_current = true};
    const lockon_actor *self = body_of(s, id), *rival = body_of(s, ((id - 1) ^ 1) + 1);
    if (!self || !rival) return c;
    c.input.input.aim = vec3_sub(rival->position, self->position);
    c.input.input.move = vec3_scale(c.input.input.aim, 0.015f);
    if (s->tick % 20 == id)
        c.input.input.pressed = self->lock.target_id ? LOCKON_BUTTON_ATTACK : LOCKON_BUTTON_LOCK;
    return c;
}

void studio_run(studio *s, int ticks) {
    for (int i = 0; i < ticks; i++) {
        command commands[STUDIO_PLAYERS];
        for (lockon_id id = 1; id <= STUDIO_PLAYERS; id++) commands[id - 1] = play(s, id);
        studio_step(s, commands, STUDIO_PLAYERS);
    }
}

static void note(void *context, const stream_frame *frame) {
    watcher *w = context;
    if (w->frame_count < 4) w->opening[w->frame_count] = frame->kind;
    w->frame_count++;
    w->counts[frame->kind]++;
    if (frame->tick > w->newest_tick) w->newest_tick = frame->tick;
}

void watcher_take(void *context, stream_bytes frames) {
    watcher *w = context;
    buffer_append(&w->frames, frames.data, frames.size);
    if (!stream_unpack(frames, note, w, NULL)) cr_assert_fail("a frame is malformed");
}

void watcher_join(watcher *w, feed *f, feed_view view) {
    w->viewer = (feed_viewer){.view = view, .sink = watcher_take, .context = w};
    feed_subscribe(f, &w->viewer);
}
