// hello, challenge, proof, welcome, join.
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "shared.h"
#include "state.h"

static bool copy_name(char out[LOCKON_NAME_BYTES], const char *what, const char *text,
                      lockon_error *error) {
    if (!text || (text_is_utf8(text, strlen(text)) && text_copy(out, LOCKON_NAME_BYTES, text)))
        return true;
    return error_fail(error, "a %s is at most %d bytes of UTF-8", what, LOCKON_NAME_BYTES - 1);
}

bool handshake_prepare(lockon_client *c, const lockon_client_options *options,
                       lockon_error *error) {
    handshake *h = &c->handshake;
    h->hello = (hello_message){.version = PROTOCOL_VERSION,
                               .features = FEATURE_ALL,
                               .spectator = options->spectator,
                               .arena = options->arena};
    seal_random(h->hello.nonce, sizeof h->hello.nonce);
    if (options->arena > MAX_ARENAS)
        return error_fail(error, "arenas are numbered from 1 to %d", MAX_ARENAS);
    if (!copy_name(h->hello.name, "name", options->name, error) ||
        !copy_name(h->hello.arena_name, "arena name", options->arena_name, error) ||
        !copy_name(c->class_name, "class name", options->class_name, error))
        return false;
    if (!options->ticket || !options->ticket[0]) return true;
    if (!ticket_split(options->ticket, h->ticket, h->key, error)) return false;
    h->hello.ticket = (byte_span){(const uint8_t *)h->ticket, strlen(h->ticket)};
    return true;
}

static pack_writer write_hello(const lockon_client *c, uint8_t bytes[MAX_CLIENT_MESSAGE_BYTES]) {
    pack_writer w = pack_into(bytes, MAX_CLIENT_MESSAGE_BYTES);
    hello_write(&w, &c->handshake.hello);
    return w;
}

void client_connected(lockon_client *c, size_t packet_limit_bytes, int64_t now_us) {
    if (client_is_closed(c) || c->handshake.step != AWAIT_CONNECTION) return;
    c->packet_limit_bytes = packet_limit_bytes;
    c->heard_us = now_us;
    c->handshake.step = AWAIT_CHALLENGE;
    uint8_t bytes[MAX_CLIENT_MESSAGE_BYTES];
    client_send_raw(c, CHANNEL_CONTROL, bytes, write_hello(c, bytes).size);
}

static void take_challenge(lockon_client *c, const challenge_message *challenge,
                           const uint8_t *bytes, size_t size) {
    handshake *h = &c->handshake;
    // Or anyone on the path could strip the seal from a ticket holder's connection.
    if (h->hello.ticket.size && challenge->suite == SEAL_OPEN) {
        client_disconnected(c, name_of(&close_reason_names, CLOSE_BAD_TICKET),
                            "the server has no secret to check the ticket with; join without one");
        return;
    }
    uint8_t hello[MAX_CLIENT_MESSAGE_BYTES];
    seal_handshake said = {hello, bytes, write_hello(c, hello).size, size};
    seal_start(&c->seal, challenge->suite, SEAL_CLIENT, h->key, &said);
    seal_wipe(h->key, sizeof h->key);
    h->step = AWAIT_WELCOME;

    outgoing out;
    message_begin(outgoing_begin(&out), MESSAGE_PROOF, 0);
    outgoing_send(c, &out, CHANNEL_CONTROL);
}

void handshake_take_unsealed(lockon_client *c, const uint8_t *bytes, size_t size) {
    pack_reader r;
    message_type type = message_open(shared_unpacker(c->plan.shared), bytes, size, &r);
    close_message refusal;
    challenge_message challenge;
    if (type == MESSAGE_REFUSAL && close_read(&r, &refusal)) {
        client_disconnected(c, name_of(&close_reason_names, refusal.reason), refusal.cause);
    } else if (c->handshake.step != AWAIT_CHALLENGE) {
        c->ignored++;
    } else if (type == MESSAGE_CHALLENGE && challenge_read(&r, &challenge)) {
        take_challenge(c, &challenge, bytes, size);
    } else {
        client_fail(c, CLOSE_MALFORMED, "the server does not speak Lockon's protocol %d",
                    PROTOCOL_VERSION);
    }
}

// Another arena's ticks and slots would mean something else.
static bool is_same_place(const welcome_message *a, const welcome_message *b) {
    return a->arena == b->arena && a->tick_rate == b->tick_rate &&
           a->snapshot_ticks == b->snapshot_ticks;
}

bool handshake_take_welcome(lockon_client *c, pack_reader *r) {
    welcome_message welcome;
    bool first = c->handshake.step != WELCOMED;
    arena_summary *read = calloc(1, sizeof *read);
    if (!read || !welcome_read(r, &welcome, read) ||
        !(first || is_same_place(&welcome, &c->welcome))) {
        free(read);
        return false;
    }
    const arena_summary *summary = shared_add_summary(c->plan.shared, read);
    if (!summary) return false;
    shared_release(c->plan.shared, c->summary);
    c->summary = summary;

    bool new_map = first || memcmp(&welcome.map, &c->welcome.map, sizeof welcome.map) != 0;
    c->welcome = welcome;
    c->handshake.step = WELCOMED;
    c->status.arena = welcome.arena;
    c->status.tick_rate = welcome.tick_rate;
    c->status.player_id = welcome.player_id;
    if (first) c->decoder = snapshot_decoder_create(welcome.tick_rate, welcome.snapshot_ticks);
    if (!c->decoder) return false;
    if (new_map && !(c->tap && !welcome.player_id)) download_start(c);
    return true;
}

static int32_t find_class(const lockon_client *c, const char *name) {
    for (uint32_t i = 0; i < c->summary->class_count; i++) {
        const class_summary *candidate = &c->summary->classes[i];
        if (candidate->playable && strcmp(candidate->name, name) == 0) return (int32_t)i;
    }
    return COMMAND_ANY;
}

void handshake_send_join(lockon_client *c) {
    if (!c->welcome.player_id) return;
    choose_command choice = {c->preferences, find_class(c, c->class_name)};
    outgoing out;
    join_write(outgoing_begin(&out), &choice);
    outgoing_send(c, &out, CHANNEL_CONTROL);
    c->joined = true;
}

bool lockon_client_choose(lockon_client *client, const lockon_preferences *preferences, size_t size,
                          const char *class_name) {
    if (class_name && (strlen(class_name) >= sizeof client->class_name ||
                       (client->summary && find_class(client, class_name) == COMMAND_ANY)))
        return false;
    if (class_name) text_copy(client->class_name, sizeof client->class_name, class_name);
    if (preferences) {
        lockon_preferences *own = &client->preferences;
        copy_sized(own, sizeof *own, preferences, size);
        own->assist_reduction = float_clamp(own->assist_reduction, 0, 1);
    }
    if (client->joined) handshake_send_join(client);
    return true;
}
