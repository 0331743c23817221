// A listener and its clients on loopback, which delivers at once, under a clock that the test sets.
#ifndef RIG_H
#define RIG_H

#include <criterion/criterion.h>

#include "transport/transport.h"

enum { RIG_CLIENTS = 8, STEP_US = 10000 };

typedef struct end {
    transport *t;
    bool deaf; // it is not polled
    bool wary; // it vouches for nobody
    uint32_t connected, messages, closed;
    uint32_t peer; // of the latest event
    size_t size;   // of the latest message
    uint32_t messages_at_close;
    transport_cause cause;
} end;

extern end server, clients[RIG_CLIENTS];
extern int64_t now_us;

void rig_listen(uint32_t capacity, transport_limits limits);
end *rig_connect_to(uint8_t host); // to 127.0.0.`host`
end *rig_connect(void);            // and runs until the server has answered
void rig_run(int64_t duration_us);
void rig_close(void);

uint64_t rig_dropped(transport_drop why);

// Sends to the listener, or to any end, from a plain socket at 127.0.0.`host`, the same one each
// time.
void rig_send_raw(uint8_t host, const void *bytes, size_t size);
void rig_send_raw_to(const end *e, uint8_t host, const void *bytes, size_t size);
void rig_send_connect(uint8_t host, uint32_t id, uint16_t mtu);

// The size of the next datagram that waits at that socket, or 0.
size_t rig_receive_raw(uint8_t host, uint8_t bytes[1500]);

#endif
