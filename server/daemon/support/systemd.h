// Readiness, status and watchdog messages for systemd, as sd_notify(3) describes them.
#ifndef DAEMON_SYSTEMD_H
#define DAEMON_SYSTEMD_H

#include <stdint.h>
#include <sys/socket.h>
#include <sys/un.h>

typedef struct systemd_link {
    int descriptor;
    struct sockaddr_un address;
    socklen_t address_size;              // 0 when not under systemd
    int64_t watchdog_us, next_signal_us; // how often to show life; 0 for never
} systemd_link;

// Reads the environment. Outside systemd, the other calls do nothing.
systemd_link systemd_open(void);
void systemd_close(systemd_link *s);

// Never blocks.
void systemd_notify(const systemd_link *s, const char *state);

// Call after each tick, so that the watchdog fires when ticks stop.
void systemd_show_life(systemd_link *s, int64_t now_us);

#endif
