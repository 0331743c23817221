#include <criterion/criterion.h>

#include "datagram.h"
#include "transport/transport.h"

Test(address, host_and_port_are_read_strictly) {
    transport_address address;
    char text[TRANSPORT_ADDRESS_BYTES];
    cr_assert(transport_resolve("127.0.0.2:65535", 1, &address, NULL));
    cr_assert_str_eq(transport_address_text(address, text), "127.0.0.2:65535");
    cr_assert(transport_resolve("127.0.0.1", 7777, &address, NULL) && address.port == 7777);
    static const char *const wrong[] = {
        "", ":1", "127.0.0.1:", "127.0.0.1:x", "[::1]:7777", "127.0.0.1:-1", "127.0.0.1:65536"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        cr_assert_not(transport_resolve(wrong[i], 1, &address, NULL), "%s", wrong[i]);
}

Test(address, a_network_is_masked) {
    transport_network network;
    cr_assert(transport_network_parse("192.0.2.77/24", &network, NULL));
    cr_assert(network.ip == 0xc0000200 && network.mask == 0xffffff00);
    cr_assert(transport_network_parse("0.0.0.0/0", &network, NULL) && network.mask == 0);
    cr_assert_not(transport_network_parse("192.0.2.0/33", &network, NULL));
    cr_assert_not(transport_network_parse("localhost", &network, NULL));
}

static datagram_kind fragment(uint8_t command, uint32_t count, uint32_t total_bytes) {
    uint8_t bytes[32] = {0x80, 0, 0, 0, command, [11] = 4};
    for (int i = 0; i < 4; i++) {
        bytes[15 - i] = (uint8_t)(count >> 8 * i);
        bytes[23 - i] = (uint8_t)(total_bytes >> 8 * i);
    }
    return datagram_read(bytes, sizeof bytes, 2400).kind;
}

Test(datagram, declared_sizes_that_would_drive_allocation_never_reach_enet) {
    cr_assert_eq(fragment(0x88, 3, 1200), DATAGRAM_TRAFFIC);
    cr_assert_eq(fragment(0x88, 3, 1 << 25), DATAGRAM_OVERSIZED);
    cr_assert_eq(fragment(0x88, 1 << 20, 1200), DATAGRAM_GARBAGE);
    cr_assert_eq(fragment(0x0c, 3, 1200), DATAGRAM_GARBAGE, "an unreliable fragment");
    const uint8_t empty[] = {0x80, 0, 0, 0, 0x86, 0, 0, 9, 0, 0};
    cr_assert_eq(datagram_read(empty, sizeof empty, 2400).kind, DATAGRAM_GARBAGE);
}
