// Preloaded into lockond by the tests, to make it die or wait where a real fault could.
//
//     FAULT_KILL_UNDER=DIRECTORY FAULT_KILL_AT=N
//         SIGKILL at the Nth step. Each call that changes something under that directory, sends a
//         booking's answer or sends a post is two steps: just before it, and just after.
//     FAULT_STALL_WHILE=FILE
//         fsync does not return while that file exists.
//     FAULT_SILENT_DNS=FILE
//         getaddrinfo never answers for a name under .test, and creates that file once it is asked.
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <netdb.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#define REAL(name) (__extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name))

// The body of a function that stands in for `name`.
#define AS_STEP(counts, name, ...) \
    bool counted = (counts); \
    if (counted) step("before " #name); \
    __typeof__(name(__VA_ARGS__)) outcome = REAL(name)(__VA_ARGS__); \
    if (counted) step("after " #name); \
    return outcome

static void step(const char *what) {
    static atomic_long steps;
    const char *at = getenv("FAULT_KILL_AT");
    if (!at || ++steps != strtol(at, NULL, 10)) return;
    dprintf(STDERR_FILENO, "killed %s\n", what);
    kill(getpid(), SIGKILL);
}

static bool is_watched(const char *path) {
    const char *top = getenv("FAULT_KILL_UNDER");
    return top && strncmp(path, top, strlen(top)) == 0;
}

static bool is_watched_file(int descriptor) {
    char link[32], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return readlink(link, path, sizeof path - 1) > 0 && is_watched(path);
}

static bool holds(const void *bytes, size_t size, const char *text) {
    return memmem(bytes, size, text, strlen(text)) != NULL;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
ssize_t write(int descriptor, const void *bytes, size_t size) {
    AS_STEP(is_watched_file(descriptor), write, descriptor, bytes, size);
}

ssize_t writev(int descriptor, const struct iovec *parts, int count) {
    AS_STEP(count > 0 && holds(parts->iov_base, parts->iov_len, "\"matchId\""), writev, descriptor,
            parts, count);
}

ssize_t send(int descriptor, const void *bytes, size_t size, int flags) {
    AS_STEP(holds(bytes, size, "\"resultId\""), send, descriptor, bytes, size, flags);
}

int posix_fallocate(int descriptor, off_t offset, off_t size) {
    AS_STEP(is_watched_file(descriptor), posix_fallocate, descriptor, offset, size);
}

int ftruncate(int descriptor, off_t size) {
    AS_STEP(is_watched_file(descriptor), ftruncate, descriptor, size);
}

int rename(const char *from, const char *to) {
    AS_STEP(is_watched(from), rename, from, to);
}

int unlink(const char *path) {
    AS_STEP(is_watched(path), unlink, path);
}

int fsync(int descriptor) {
    const char *sign = getenv("FAULT_STALL_WHILE");
    while (sign && access(sign, F_OK) == 0) usleep(10000);
    return REAL(fsync)(descriptor);
}

int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                struct addrinfo **found) {
    const char *sign = getenv("FAULT_SILENT_DNS");
    if (!sign || !name || !strstr(name, ".test"))
        return REAL(getaddrinfo)(name, service, hints, found);
    close(open(sign, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    for (;;) pause();
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
