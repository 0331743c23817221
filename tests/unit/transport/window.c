// How much reliable data a peer may have on its way.
#include "window.h"

#include <criterion/criterion.h>

enum { MTU = 1400, BASE_MS = 60 };

typedef struct sender {
    window window;
    ENetPeer peer;
    int64_t now_ms;
} sender;

static void acknowledge(sender *s, uint32_t in_transit_bytes, int64_t round_trip_ms) {
    s->now_ms += 10;
    s->peer.reliableDataInTransit = in_transit_bytes;
    window_follow(&s->window, &s->peer, 1, (uint16_t)(s->now_ms - round_trip_ms), s->now_ms * 1000);
}

// Its window is as it was at first, after that many short messages.
static void shake_hands(sender *s, int messages) {
    *s = (sender){.peer = {.mtu = MTU, .windowSize = 65536}};
    for (int i = 0; i < messages; i++) acknowledge(s, 60, BASE_MS);
}

Test(window, short_messages_before_a_long_one_do_not_widen_it_on_a_narrow_link) {
    for (int messages = 1; messages <= 12; messages++) {
        sender s;
        shake_hands(&s, messages);
        const uint32_t first = s.peer.windowSize;
        // The last short one is answered as the window fills, and then each takes 88 ms to pass.
        for (uint32_t i = 0; i < first / MTU; i++) {
            acknowledge(&s, first, BASE_MS + 88 * i);
            cr_assert_leq(s.peer.windowSize, first, "after %d messages", messages);
        }
        cr_assert_lt(s.peer.windowSize, first, "after %d messages", messages);
    }
}

Test(window, it_opens_fully_in_two_rounds_on_a_wide_link) {
    sender s;
    shake_hands(&s, 5);
    for (int round = 0; round < 2; round++)
        for (uint32_t left = s.peer.windowSize / MTU; left > 0; left--)
            acknowledge(&s, s.peer.windowSize, BASE_MS);
    cr_assert_eq(s.peer.windowSize, 65536);
}
