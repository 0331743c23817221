#include "frame.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "sdk/validate.h"

static void check_text(const char *text) {
    if (text && !text_is_utf8(text, strlen(text))) abort();
}

static void validate(lockon_client *c) {
    lockon_error error;
    if (client_validate(c, ANY_SERVER, &error)) return;
    fprintf(stderr, "%s\n", error.message);
    abort();
}

static void read_view(lockon_client *c) {
    const lockon_actor *a;
    for (size_t i = 0; (a = lockon_client_actor(c, i)); i++) {
        if (!a->id || !vec3_is_finite(a->position) || !vec3_is_finite(a->aim)) abort();
        check_text(lockon_client_class_name(c, a->class_index));
        check_text(lockon_client_weapon_name(c, a->weapon));
        lockon_client_weapon(c, a->weapon);
        lockon_client_action_time_s(c, a);
        if (lockon_client_mark(c, a->id, MAX_MARKS)) abort();
        if (i == 0) lockon_client_cast(c, a->position, a->aim, a->radius, MAP_ANY);
    }
    const lockon_projectile *p;
    for (size_t i = 0; (p = lockon_client_projectile(c, i)); i++)
        if (!p->id || !vec3_is_finite(p->position)) abort();
    const lockon_object *o;
    for (size_t i = 0; (o = lockon_client_object(c, i)); i++)
        if (!vec3_is_finite(o->position)) abort();
    if (lockon_client_active_effect(c, MAX_CARRIED_EFFECTS)) abort();
    lockon_client_missile(c, 0);
    lockon_client_hud(c);
    for (size_t i = 0; lockon_client_hud_slot(c, i); i++)
        if (i >= MAX_LOADOUT) abort();
    lockon_client_map_triangle(c, 0);
}

static void read_roster_and_inboxes(lockon_client *c) {
    const lockon_player *player;
    for (size_t i = 0; (player = lockon_client_player(c, i)); i++) {
        check_text(player->name);
        if (lockon_client_find_player(c, player->id) != player) abort();
        if (strlen(lockon_client_player_data(c, player->id)) > MAX_GAME_MESSAGE_BYTES) abort();
    }
    for (size_t i = 0; lockon_client_team(c, i); i++) check_text(lockon_client_team(c, i)->name);
    const lockon_named_value *value;
    for (size_t i = 0; (value = lockon_client_value(c, i)); i++) {
        check_text(value->key);
        if (!lockon_client_find_value(c, value->key)) abort();
    }
    check_text(lockon_client_match(c)->id);
    check_text(lockon_client_get_status(c)->cause);
    const lockon_event *event;
    while ((event = lockon_client_next_event(c))) check_text(event->name);
    while ((event = lockon_client_next_cue(c))) check_text(event->name);
    const lockon_message *message;
    while ((message = lockon_client_next_message(c)))
        if (message->size > MAX_GAME_MESSAGE_BYTES) abort();
}

// Most buttons keep it from attacking, so they come only now and then.
static uint32_t press_of(int64_t frame) {
    uint32_t other = frame % 128 >= 96 ? 1u << frame % 15 : frame % 32 ? 0 : LOCKON_BUTTON_LOCK;
    return LOCKON_BUTTON_ATTACK | other;
}

void play_frame(lockon_client *c, int64_t frame) {
    lockon_client_update(c, frame * FRAME_US);
    validate(c);
    read_view(c);
    read_roster_and_inboxes(c);
    const vec3 ahead = {1, 0, 0};
    lockon_input input = {.move = lockon_client_assist_move(c, (vec3){0, 0, 1}, ahead),
                          .aim = ahead,
                          .held = (uint32_t)frame / 64 << 5,
                          .pressed = press_of(frame),
                          .weapon = (uint32_t)frame / 8 % MAX_LOADOUT};
    lockon_client_set_input(c, &input, sizeof input);
    validate(c);
}
