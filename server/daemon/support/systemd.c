#include "support/systemd.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int64_t watchdog_interval_us(void) {
    const char *limit_us = getenv("WATCHDOG_USEC"), *pid = getenv("WATCHDOG_PID");
    if (!limit_us || (pid && strtol(pid, NULL, 10) != getpid())) return 0;
    return strtoll(limit_us, NULL, 10) / 3;
}

systemd_link systemd_open(void) {
    systemd_link s = {.address.sun_family = AF_UNIX};
    const char *path = getenv("NOTIFY_SOCKET");
    size_t size = path ? strlen(path) : 0;
    if (size == 0 || size >= sizeof s.address.sun_path) return s;
    s.descriptor = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (s.descriptor < 0) return s;
    memcpy(s.address.sun_path, path, size);
    if (path[0] == '@') s.address.sun_path[0] = '\0'; // the abstract namespace
    s.address_size = offsetof(struct sockaddr_un, sun_path) + size;
    s.watchdog_us = watchdog_interval_us();
    return s;
}

void systemd_close(systemd_link *s) {
    if (s->address_size) close(s->descriptor);
    *s = (systemd_link){0};
}

void systemd_notify(const systemd_link *s, const char *state) {
    if (!s->address_size) return;
    sendto(s->descriptor, state, strlen(state), MSG_NOSIGNAL, (const struct sockaddr *)&s->address,
           s->address_size);
}

void systemd_show_life(systemd_link *s, int64_t now_us) {
    if (s->watchdog_us <= 0 || now_us < s->next_signal_us) return;
    s->next_signal_us = now_us + s->watchdog_us;
    systemd_notify(s, "WATCHDOG=1");
}
