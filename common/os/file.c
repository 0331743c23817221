#include "os/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/text.h"

// What follows a file's name while its replacement is being written.
#define TEMPORARY_MARK ".tmp-"
#define RANDOM_PART "XXXXXX"

enum { READ_BYTES = 1 << 16 };

// Reads to the end without asking for the size, so that pipes work. Sets errno on failure.
static char *read_all(FILE *file, size_t limit_bytes, size_t *size) {
    byte_buffer b = {0};
    for (uint8_t *end; (end = buffer_reserve(&b, READ_BYTES + 1));) {
        *size = b.size += fread(end, 1, READ_BYTES, file);
        if (b.size > limit_bytes) errno = EFBIG;
        if (b.size > limit_bytes || ferror(file)) break;
        if (!feof(file)) continue;
        b.data[b.size] = '\0';
        return (char *)b.data;
    }
    buffer_free(&b);
    return NULL;
}

char *file_read(const char *path, size_t limit_bytes, size_t *size, lockon_error *error) {
    size_t read = 0;
    FILE *file = fopen(path, "rbe");
    char *bytes = file ? read_all(file, limit_bytes, &read) : NULL;
    if (!bytes && errno == EFBIG) {
        error_set(error, "%s: larger than the limit of %zu bytes", path, limit_bytes);
    } else if (!bytes) {
        error_set(error, "cannot read %s: %s", path, strerror(errno));
    }
    if (file) fclose(file);
    if (size) *size = read;
    return bytes;
}

// Closes the descriptor, and leaves in errno the cause of the first failure.
static bool write_and_close(int descriptor, const char *bytes, size_t size, bool sync) {
    while (size > 0) {
        ssize_t written = write(descriptor, bytes, size);
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) break;
        bytes += written;
        size -= (size_t)written;
    }
    if (size == 0 && (!sync || fsync(descriptor) == 0)) return close(descriptor) == 0;
    int cause = errno;
    close(descriptor);
    errno = cause;
    return false;
}

static bool replace(const char *path, const void *bytes, size_t size, unsigned mode) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return descriptor >= 0 && write_and_close(descriptor, bytes, size, false);
    }
    // Renaming over a symbolic link would replace the link rather than the file.
    char resolved[PATH_MAX], temporary[PATH_MAX + 16];
    if (realpath(path, resolved)) path = resolved;
    snprintf(temporary, sizeof temporary, "%s" TEMPORARY_MARK RANDOM_PART, path);
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    if (descriptor < 0) return false;
    fchmod(descriptor, mode); // where modes are not supported, it stays owner-only
    if (!write_and_close(descriptor, bytes, size, true) || rename(temporary, path) != 0) {
        int cause = errno;
        unlink(temporary);
        errno = cause;
        return false;
    }
    directory_sync(dirname(temporary));
    return true;
}

bool file_replace(const char *path, const void *bytes, size_t size, unsigned mode,
                  lockon_error *error) {
    if (replace(path, bytes, size, mode)) return true;
    return error_fail(error, "cannot write %s: %s", path, strerror(errno));
}

bool file_overwrite(const char *path, const void *bytes, size_t size, unsigned mode,
                    lockon_error *error) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, mode);
    if (descriptor >= 0) {
        // Cutting first keeps the blocks that the contents need.
        if (ftruncate(descriptor, (off_t)size) != 0) {
            error_set(error, "cannot write %s: %s", path, strerror(errno));
            close(descriptor);
            return false;
        }
        if (write_and_close(descriptor, bytes, size, true)) return true;
    }
    return error_fail(error, "cannot write %s: %s", path, strerror(errno));
}

bool file_reserve(const char *path, size_t size, unsigned mode, lockon_error *error) {
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, mode);
    int cause = descriptor < 0 ? errno : posix_fallocate(descriptor, 0, (off_t)size);
    if (descriptor >= 0) close(descriptor);
    return cause == 0 || error_fail(error, "cannot write %s: %s", path, strerror(cause));
}

// 0 unless the name ends with the mark and six letters or digits.
static size_t length_before(const char *name, const char *mark) {
    static const char alphabet[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    size_t size = strlen(name), ending = strlen(mark) + strlen(RANDOM_PART);
    if (size <= ending || strncmp(name + size - ending, mark, strlen(mark)) != 0) return 0;
    bool random = strspn(name + size - strlen(RANDOM_PART), alphabet) == strlen(RANDOM_PART);
    return random ? size - ending : 0;
}

void file_visit_leftovers(const char *directory, void (*visit)(void *, const file_leftover *),
                          void *context) {
    DIR *stream = opendir(directory);
    if (!stream) return;
    for (const struct dirent *entry; (entry = readdir(stream));) {
        size_t marked = length_before(entry->d_name, TEMPORARY_MARK);
        size_t length = marked ? marked : length_before(entry->d_name, ".");
        if (!length) continue;
        char path[PATH_MAX], name[NAME_MAX + 1];
        snprintf(path, sizeof path, "%s/%s", directory, entry->d_name);
        snprintf(name, sizeof name, "%.*s", (int)length, entry->d_name);
        visit(context, &(file_leftover){.path = path, .name = name, .certain = marked > 0});
    }
    closedir(stream);
}

void directory_sync(const char *path) {
    int directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0) return;
    fsync(directory);
    close(directory);
}

static bool make_directory(const char *path) {
    if (mkdir(path, 0750) != 0) return false;
    char copy[PATH_MAX];
    text_copy(copy, sizeof copy, path);
    directory_sync(dirname(copy));
    return true;
}

bool directory_create(const char *path, lockon_error *error) {
    char partial[PATH_MAX];
    if (!*path) return error_fail(error, "a directory needs a name");
    if (!text_copy(partial, sizeof partial, path)) return error_fail(error, "the path is too long");
    for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        make_directory(partial); // a failure here shows in the last one
        *slash = '/';
    }
    if (make_directory(path)) return true;
    int cause = errno;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) return true;
    if (exists) cause = ENOTDIR;
    return error_fail(error, "cannot create the directory %s: %s", path, strerror(cause));
}

bool file_is_same(const char *a, const char *b) {
    struct stat one, other;
    return a && b && stat(a, &one) == 0 && stat(b, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}
