// A server's side of a connection, against a client that plays on and reads all that it is shown.
// The input is a run of messages, each after its size in two bytes: the challenge, then bodies for
// the open suite. The seeds are recordings of a real server.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "sdk/core.h"
#include "sdk/validate.h"

enum { PACKET_LIMIT_BYTES = 548, FRAME_US = 16667 };

static void check_sent(void *context, unsigned channel, const uint8_t *bytes, size_t size) {
    (void)context, (void)bytes;
    if (size > (channel == CHANNEL_PLAY ? PACKET_LIMIT_BYTES : MAX_CLIENT_MESSAGE_BYTES)) abort();
}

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
        if (i == 0) lockon_client_cast(c, a->position, a->aim, a->radius, MAP_ANY);
    }
    const lockon_projectile *p;
    for (size_t i = 0; (p = lockon_client_projectile(c, i)); i++)
        if (!p->id || !vec3_is_finite(p->position)) abort();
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
    check_text(lockon_client_match(c)->id);
    check_text(lockon_client_get_status(c)->cause);
    const lockon_event *event;
    while ((event = lockon_client_next_event(c))) check_text(event->name);
    while ((event = lockon_client_next_cue(c))) check_text(event->name);
    const lockon_message *message;
    while ((message = lockon_client_next_message(c)))
        if (message->size > MAX_GAME_MESSAGE_BYTES) abort();
}

static void play_frame(lockon_client *c, int64_t frame) {
    lockon_client_update(c, frame * FRAME_US);
    validate(c);
    read_view(c);
    read_roster_and_inboxes(c);
    const vec3 ahead = {1, 0, 0};
    lockon_input input = {.move = lockon_client_assist_move(c, (vec3){0, 0, 1}, ahead),
                          .aim = ahead,
                          .held = (uint32_t)frame << 5,
                          .pressed = 1u << frame % 15 | LOCKON_BUTTON_ATTACK,
                          .weapon = (uint32_t)frame / 8 % MAX_LOADOUT};
    lockon_client_set_input(c, &input, sizeof input);
    validate(c);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static uint8_t message[UINT16_MAX + SEAL_OVERHEAD_BYTES];
    lockon_client *c = client_create(&(client_plan){.send = check_sent}, 0, NULL);
    client_connected(c, PACKET_LIMIT_BYTES, 0);
    seal server = {0};
    for (int64_t frame = 0; size >= 2; frame++) {
        size_t length = (size_t)bytes[0] << 8 | bytes[1];
        if (length > size - 2) length = size - 2;
        if (frame == 0) {
            client_received(c, CHANNEL_CONTROL, bytes + 2, length, 0);
        } else {
            memcpy(message + SEAL_HEADER_BYTES, bytes + 2, length);
            client_received(c, CHANNEL_CONTROL, message,
                            seal_close(&server, CHANNEL_CONTROL, message, length),
                            frame * FRAME_US);
        }
        play_frame(c, frame);
        bytes += 2 + length;
        size -= 2 + length;
    }
    lockon_client_destroy(c);
    return 0;
}
