// The one file of the library that knows a socket.
#include "sdk/link.h"

#include "client.h"
#include "sized.h"

void client_take_event(lockon_client *c, const transport *t, const transport_event *event,
                       int64_t now_us) {
    if (event->type == TRANSPORT_CONNECTED) {
        client_connected(c, transport_message_limit(t, 0), now_us);
    } else if (event->type == TRANSPORT_MESSAGE) {
        client_received(c, event->channel, event->bytes, event->size, now_us);
    } else if (event->cause == TRANSPORT_PEER_LEFT) {
        client_disconnected(c, "lost", "the server closed the connection without saying why");
    } else {
        close_reason reason = event->cause == TRANSPORT_TIMED_OUT ? CLOSE_TIMED_OUT
                              : event->cause == TRANSPORT_BACKLOG ? CLOSE_BACKLOG
                                                                  : CLOSE_FULL;
        client_disconnected(c, name_of(&close_reason_names, reason),
                            transport_cause_text(event->cause));
    }
}

static void send_to_server(void *context, unsigned channel, const uint8_t *bytes, size_t size) {
    const lockon_client *c = context;
    transport_send(c->link.transport, 0, channel, bytes, size, channel == CHANNEL_CONTROL);
}

lockon_client *lockon_client_connect(const lockon_client_options *options, size_t size,
                                     int64_t now_us, lockon_error *error) {
    client_plan plan = {.send = send_to_server};
    copy_sized(&plan.options, sizeof plan.options, options, size);
    const char *text = plan.options.address ? plan.options.address : "";
    transport_address address;
    if (!transport_resolve(text, TRANSPORT_DEFAULT_PORT, &address, error)) return NULL;
    lockon_client *c = client_create(&plan, now_us, error);
    if (!c) return NULL;
    c->session.context = c;
    c->link.transport = transport_connect(address, now_us, error);
    if (c->link.transport) return c;
    client_free(c);
    return NULL;
}

lockon_client_state lockon_client_update(lockon_client *client, int64_t now_us) {
    // The lookup may have used up the timeout, and so may whatever the game did since.
    if (!client->link.updated) client->session.heard_us = now_us;
    client->link.updated = true;
    transport *t = client->link.transport;
    transport_event event;
    while (t && transport_poll(t, now_us, &event)) client_take_event(client, t, &event, now_us);
    client_advance(client, now_us);
    if (t) transport_flush(t, now_us);
    return client->session.status.state;
}

void lockon_client_wait(lockon_client *client, uint32_t timeout_ms) {
    if (client->link.transport) transport_wait(client->link.transport, timeout_ms);
}

void lockon_client_destroy(lockon_client *client) {
    if (!client) return;
    session_fail(&client->session, CLOSE_LEFT, "the client left");
    transport_destroy(client->link.transport);
    client_free(client);
}
