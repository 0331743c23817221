// A client's life: making it, keeping it alive, and ending it with a cause.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "shared.h"
#include "view.h"

enum { ANSWER_TIMEOUT_MS = 5000, SILENCE_TIMEOUT_MS = 10000, PING_INTERVAL_US = 500000 };

static bool allocate_parts(lockon_client *c, const char *map_cache) {
    c->owns_shared = !c->plan.shared;
    if (c->owns_shared) c->plan.shared = client_shared_create();
    if (!c->plan.no_prediction) {
        c->prediction.history = calloc(INPUT_HISTORY, sizeof *c->prediction.history);
        if (!c->prediction.history) return false;
    }
    if (map_cache && map_cache[0]) {
        c->map_cache = malloc(strlen(map_cache) + 1);
        if (!c->map_cache) return false;
        memcpy(c->map_cache, map_cache, strlen(map_cache) + 1);
    }
    return c->plan.shared != NULL;
}

lockon_client *client_create(const client_plan *plan, int64_t now_us, lockon_error *error) {
    lockon_client *c = calloc(1, sizeof *c);
    if (!c) {
        error_set(error, "out of memory");
        return NULL;
    }
    c->plan = *plan;
    c->plan.options = (lockon_client_options){.timeout_ms = plan->options.timeout_ms};
    c->status.reason = c->reason;
    c->status.cause = c->cause.message;
    c->created_us = c->now_us = c->heard_us = c->spoke_us = c->pose_due_us = now_us;
    c->prediction.through = -1;
    const char *address = plan->options.address;
    text_copy(c->address, sizeof c->address, address ? address : "the server");
    if (!allocate_parts(c, plan->options.map_cache)) {
        error_set(error, "out of memory");
    } else if (handshake_prepare(c, &plan->options, error)) {
        return c;
    }
    client_free(c);
    return NULL;
}

void client_free(lockon_client *c) {
    shared_release(c->plan.shared, c->map);
    shared_release(c->plan.shared, c->summary);
    if (c->owns_shared) client_shared_destroy(c->plan.shared);
    if (c->decoder) snapshot_decoder_destroy(c->decoder);
    timeline_free(&c->timeline);
    roster_free(&c->roster);
    inbox_free(&c->events);
    inbox_free(&c->messages);
    free(c->view.actors);
    free(c->view.projectiles);
    free(c->prediction.history);
    free(c->download.bytes);
    free(c->map_cache);
    seal_wipe(&c->handshake, sizeof c->handshake);
    seal_wipe(&c->seal, sizeof c->seal);
    free(c);
}

void client_send_raw(lockon_client *c, unsigned channel, const uint8_t *bytes, size_t size) {
    c->status.bytes_sent += size;
    c->spoke_us = c->now_us;
    c->plan.send(c->plan.context, channel, bytes, size);
}

pack_writer *outgoing_begin(outgoing *out) {
    out->w = pack_into(out->bytes + SEAL_HEADER_BYTES, MAX_PLAIN_BYTES);
    return &out->w;
}

void outgoing_send(lockon_client *c, outgoing *out, unsigned channel) {
    if (client_is_closed(c) || c->handshake.step < AWAIT_WELCOME || out->w.overflowed) return;
    size_t size = seal_close(&c->seal, channel, out->bytes, out->w.size);
    if (size) client_send_raw(c, channel, out->bytes, size);
}

void client_disconnected(lockon_client *c, const char *reason, const char *cause) {
    if (client_is_closed(c)) return;
    c->status.state = LOCKON_CLIENT_CLOSED;
    text_copy(c->reason, sizeof c->reason, reason);
    error_set(&c->cause, "%s", cause[0] ? cause : reason);
}

void client_fail(lockon_client *c, close_reason reason, const char *format, ...) {
    char cause[MAX_CAUSE_BYTES];
    lockon_error written;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(written.message, sizeof written.message, format, arguments);
    va_end(arguments);
    text_copy(cause, sizeof cause, written.message);

    outgoing out;
    close_write(outgoing_begin(&out), MESSAGE_GOODBYE, reason, cause);
    outgoing_send(c, &out, CHANNEL_CONTROL);
    client_disconnected(c, name_of(&close_reason_names, reason), cause);
}

void client_leave(lockon_client *c) {
    client_fail(c, CLOSE_LEFT, "the client left");
}

void client_note_state(lockon_client *c) {
    if (client_is_closed(c) || c->handshake.step != WELCOMED) return;
    bool waiting = c->download.bytes || (c->welcome.player_id && !c->status.snapshots_received);
    c->status.state = waiting ? LOCKON_CLIENT_LOADING : LOCKON_CLIENT_ACTIVE;
}

static void check_silence(lockon_client *c) {
    bool answered = c->handshake.step != AWAIT_CONNECTION;
    uint32_t timeout_ms = c->plan.options.timeout_ms;
    if (!timeout_ms) timeout_ms = answered ? SILENCE_TIMEOUT_MS : ANSWER_TIMEOUT_MS;
    if (c->now_us - c->heard_us < timeout_ms * INT64_C(1000)) return;
    if (answered) {
        client_fail(c, CLOSE_TIMED_OUT, "nothing came from %s for %g s", c->address,
                    timeout_ms / 1000.0);
        return;
    }
    lockon_error cause;
    error_set(&cause, "%s is unreachable: no answer in %g s", c->address, timeout_ms / 1000.0);
    client_disconnected(c, "unreachable", cause.message);
}

static void keep_alive(lockon_client *c) {
    if (c->handshake.step != WELCOMED || c->now_us - c->spoke_us < PING_INTERVAL_US) return;
    outgoing out;
    number_write(outgoing_begin(&out), MESSAGE_PING, c->now_us - c->created_us);
    outgoing_send(c, &out, CHANNEL_PLAY);
}

void client_advance(lockon_client *c, int64_t now_us) {
    int64_t elapsed_us = now_us > c->now_us ? now_us - c->now_us : 0;
    c->now_us += elapsed_us;
    if (!client_is_closed(c)) check_silence(c);
    if (client_is_closed(c)) return;
    inputs_run_clock(c);
    keep_alive(c);
    prediction_fade(c, elapsed_us);
    view_advance(c, elapsed_us);
}

bool lockon_client_send_message(lockon_client *client, const void *bytes, size_t size,
                                bool team_only) {
    bool playing = client->status.state == LOCKON_CLIENT_ACTIVE && client->status.player_id;
    if (!playing || size > MAX_GAME_MESSAGE_BYTES) return false;
    game_message message = {.bytes = {bytes, size}, .team_only = team_only};
    outgoing out;
    game_write(outgoing_begin(&out), MESSAGE_GAME, &message);
    outgoing_send(client, &out, CHANNEL_CONTROL);
    return true;
}

const lockon_client_status *lockon_client_get_status(const lockon_client *client) {
    return &client->status;
}

const snapshot_header *client_snapshot_header(const lockon_client *c) {
    return &c->header;
}

const own_state *client_own_state(const lockon_client *c) {
    return &c->own;
}

const snapshot_decoder *client_decoder(const lockon_client *c) {
    return c->decoder;
}

const welcome_message *client_welcome(const lockon_client *c) {
    return c->summary ? &c->welcome : NULL;
}

const arena_summary *client_summary(const lockon_client *c) {
    return c->summary;
}

const map *client_map(const lockon_client *c) {
    return c->map;
}

uint64_t client_ignored_messages(const lockon_client *c) {
    return c->ignored;
}
