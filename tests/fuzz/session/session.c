// The input as what one client does to a running arena: each step is a byte that says what to do,
// and for some a message after it. An honest player beside it must get every snapshot, and the rig
// checks all that either is sent.
#include <stdlib.h>

#include "rig.h"

enum { MAX_TICKS = 150 };

typedef enum step {
    STEP_SEALED,
    STEP_RAW, // as a stranger who has not greeted, or a forger
    STEP_TICKS,
    STEP_LINK,
    STEP_PRESS,
    STEP_COUNT,
} step;

static size_t send_message(client *c, client *stranger, step how, unsigned detail,
                           const uint8_t *bytes, size_t left) {
    if (left > MAX_CLIENT_MESSAGE_BYTES + 1) left = MAX_CLIENT_MESSAGE_BYTES + 1;
    size_t size = pack_measure(bytes, left);
    if (size == 0) size = left;
    if (how == STEP_RAW)
        client_send_raw(detail & 4 ? c : stranger, detail & 3, bytes, size, c->rig->now_us);
    else if (size)
        client_send(c, detail & 1, &(pack_writer){.bytes = (uint8_t *)bytes, .size = size});
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const rig_setup *setup;
    if (!setup) setup = rig_setup_load("network: {eventBacklogBytes: 4096}");
    rig *r = rig_create(setup);
    client *honest = rig_join(r, 1, (vec3){-10, 1, 5}), *c = rig_connect(r, 548);
    client *stranger = rig_connect(r, 548);
    rig_require_tickets(r);
    client_greet(c, &(ticket_claims){.audience = "lockon", .expires_s = 2000, .player = "p"},
                 FEATURE_ALL);
    client_sit(c, 2);
    client_spawn(c, 2, (vec3){10, 1, 5}, false);
    c->input.aim.x = -1;

    uint32_t ticks = 0;
    for (const uint8_t *end = bytes + size; bytes < end && ticks < MAX_TICKS;) {
        step how = *bytes % STEP_COUNT;
        unsigned detail = *bytes++ / STEP_COUNT;
        if (how == STEP_TICKS) {
            rig_run(r, (int)detail);
            ticks += detail;
        } else if (how == STEP_LINK) {
            c->silent = detail & 1;
            c->loss = detail & 2 ? 1 : 0;
            c->lag_ticks = (int32_t)detail;
        } else if (how == STEP_PRESS) {
            (detail & 16 ? honest : c)->input.pressed |= 1u << detail % 16;
        } else {
            c->deaf = true; // after a false acknowledgement it could not decode what it asked for
            bytes += send_message(c, stranger, how, detail, bytes, (size_t)(end - bytes));
        }
    }
    if (session_is_closed(honest->session) || honest->received[MESSAGE_SNAPSHOT] != ticks) abort();
    rig_destroy(r);
    return 0;
}
