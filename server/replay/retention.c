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

static void delete_if_finished(int directory, const char *name) {
    int fd = openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) return;
    char magic[MAGIC_BYTES];
    if (flock(fd, LOCK_EX | LOCK_NB) == 0 && read(fd, magic, sizeof magic) == sizeof magic &&
        memcmp(magic, REPLAY_MAGIC, sizeof magic) == 0)
        unlinkat(directory, name, 0);
    close(fd);
}

void retention_enforce(const char *directory, uint64_t keep_bytes) {
    int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) return;
    struct dirent **entries = NULL;
    uint64_t newer_bytes = 0;
    for (int i = scandir(directory, &entries, is_recorders, alphasort) - 1; i >= 0; i--) {
        struct stat status;
        const char *name = entries[i]->d_name;
        if (fstatat(fd, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(status.st_mode)) {
            newer_bytes += (uint64_t)status.st_size;
            if (newer_bytes > keep_bytes) delete_if_finished(fd, name);
        }
        free(entries[i]);
    }
    free(entries);
    close(fd);
}
