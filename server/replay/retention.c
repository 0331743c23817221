#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "format.h"
#include "writer.h"

// The recorder's names start with the time, so they sort by age. One that somebody has renamed, to
// keep it, no longer counts.
static int is_recorders(const struct dirent *entry) {
    const char *name = entry->d_name, *suffix = strrchr(name, '.');
    return suffix && strcmp(suffix, REPLAY_SUFFIX) == 0 && strspn(name, "0123456789") == 8 &&
           name[8] == 'T';
}

// A file that is locked is being written.
static void delete_if(int directory, const char *name, bool (*test)(int fd)) {
    int fd = openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) return;
    if (flock(fd, LOCK_EX | LOCK_NB) == 0 && test(fd)) unlinkat(directory, name, 0);
    close(fd);
}

static bool is_replay(int fd) {
    char magic[MAGIC_BYTES];
    return read(fd, magic, sizeof magic) == sizeof magic &&
           memcmp(magic, REPLAY_MAGIC, sizeof magic) == 0;
}

static bool is_walk_in(const char *name) {
    return strstr(name, WALK_IN_MARK REPLAY_SUFFIX);
}

static uint64_t size_of(int directory, const char *name) {
    struct stat status;
    bool found = fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) == 0;
    return found && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
}

// Strangers must not be able to push the evidence of booked matches out.
int retention_enforce(const char *directory, uint64_t keep_bytes) {
    int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) return 0;
    struct dirent **entries = NULL;
    int count = scandir(directory, &entries, is_recorders, alphasort);
    uint64_t all_bytes[2] = {0}, newer_bytes[2] = {0}, half_bytes = keep_bytes / 2;
    for (int i = 0; i < count; i++)
        all_bytes[is_walk_in(entries[i]->d_name)] += size_of(fd, entries[i]->d_name);
    bool over = all_bytes[0] + all_bytes[1] > keep_bytes;
    for (int i = count - 1; i >= 0; i--) {
        const char *name = entries[i]->d_name;
        bool kind = is_walk_in(name);
        uint64_t bytes = over ? size_of(fd, name) : 0;
        uint64_t others_bytes = all_bytes[!kind] < half_bytes ? all_bytes[!kind] : half_bytes;
        newer_bytes[kind] += bytes;
        if (bytes && newer_bytes[kind] > keep_bytes - others_bytes) delete_if(fd, name, is_replay);
        free(entries[i]);
    }
    free(entries);
    close(fd);
    return count > 0 ? count : 0;
}

static bool lacks_header(int fd) {
    uint8_t start[MAGIC_BYTES + 2 * WORD_BYTES]; // up to the size of the first chunk
    struct stat status;
    ssize_t size = read(fd, start, sizeof start);
    if (size < 0 || fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) return false;
    if (memcmp(start, REPLAY_MAGIC, size < MAGIC_BYTES ? (size_t)size : MAGIC_BYTES) != 0)
        return false;
    if ((size_t)size < sizeof start) return true;
    return word_load(start + MAGIC_BYTES) == REPLAY_FORMAT &&
           (uint64_t)status.st_size <
               sizeof start + (uint64_t)word_load(start + MAGIC_BYTES + WORD_BYTES);
}

void retention_remove_stubs(const char *directory) {
    DIR *stream = opendir(directory);
    if (!stream) return;
    for (const struct dirent *entry; (entry = readdir(stream));) {
        if (is_recorders(entry)) delete_if(dirfd(stream), entry->d_name, lacks_header);
    }
    closedir(stream);
}
