// A far link on loopback: it holds each datagram between one client and a server for a set time.
#ifndef FEEL_RELAY_H
#define FEEL_RELAY_H

#include <netinet/in.h>
#include <stdbool.h>
#include <stdint.h>

enum { RELAY_DATAGRAMS = 256 };

typedef struct relay {
    int socket;
    uint16_t port; // for the client to connect to
    struct sockaddr_in server, client;
    int64_t one_way_us;
    uint64_t first, end; // datagram n waits at n % RELAY_DATAGRAMS
    struct held {
        int64_t due_us;
        bool to_server;
        size_t size;
        uint8_t bytes[1500];
    } held[RELAY_DATAGRAMS];
} relay;

int64_t clock_us(void);

bool relay_open(relay *r, uint16_t server_port, int64_t round_trip_us);

// Passes datagrams on until that time.
void relay_run(relay *r, int64_t until_us);

#endif
