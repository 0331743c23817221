#include "address.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

transport_address address_from_enet(ENetAddress address) {
    return (transport_address){ENET_NET_TO_HOST_32(address.host), address.port};
}

ENetAddress address_to_enet(transport_address address) {
    return (ENetAddress){ENET_HOST_TO_NET_32(address.ip), address.port};
}

// Copies what comes before the separator, and reads the number after it if there is one.
static bool split(const char *text, char separator, char *head, size_t capacity, long max,
                  long *number) {
    const char *mark = strchr(text, separator);
    size_t size = mark ? (size_t)(mark - text) : strlen(text);
    if (size == 0 || size >= capacity) return false;
    memcpy(head, text, size);
    head[size] = '\0';
    if (!mark) return true;
    size_t digits = strspn(mark + 1, "0123456789");
    *number = strtol(mark + 1, NULL, 10);
    return digits > 0 && !mark[1 + digits] && *number <= max;
}

bool transport_resolve(const char *text, uint16_t default_port, transport_address *out,
                       lockon_error *error) {
    if (strchr(text, ':') != strrchr(text, ':'))
        return error_fail(error, "'%s' is not HOST:PORT; ENet has no IPv6", text);
    char host[256];
    long port = default_port;
    if (!split(text, ':', host, sizeof host, UINT16_MAX, &port))
        return error_fail(error, "'%s' is not HOST:PORT with a port up to 65535", text);
    ENetAddress address = {.port = (uint16_t)port};
    if (enet_initialize() != 0) return error_fail(error, "the system's sockets did not start");
    bool found = enet_address_set_host(&address, host) == 0;
    enet_deinitialize();
    if (!found) return error_fail(error, "cannot find an IPv4 address for '%s'", host);
    *out = address_from_enet(address);
    return true;
}

const char *transport_address_text(transport_address address, char out[TRANSPORT_ADDRESS_BYTES]) {
    unsigned ip = address.ip;
    snprintf(out, TRANSPORT_ADDRESS_BYTES, "%u.%u.%u.%u:%u", ip >> 24, ip >> 16 & 255,
             ip >> 8 & 255, ip & 255, (unsigned)address.port);
    return out;
}

bool transport_is_loopback(transport_address address) {
    return address.ip >> 24 == 127;
}

bool transport_network_parse(const char *text, transport_network *out, lockon_error *error) {
    char host[16];
    long bits = 32;
    ENetAddress address = {0};
    if (!split(text, '/', host, sizeof host, 32, &bits) ||
        enet_address_set_host_ip(&address, host) != 0)
        return error_fail(error, "'%s' is not an IPv4 address or a network such as 192.0.2.0/24",
                          text);
    out->mask = bits == 0 ? 0 : UINT32_MAX << (32 - bits);
    out->ip = address_from_enet(address).ip & out->mask;
    return true;
}
