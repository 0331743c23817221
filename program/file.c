#include "program/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/error.h"
#include "common/text.h"

// Reads to the end without asking for the size, so that pipes work. Sets errno on failure.
static char *read_all(FILE *file, size_t limit_bytes, size_t *size) {
    char *bytes = NULL;
    *size = 0;
    for (size_t capacity = 1 << 16;; capacity *= 2) {
        if (capacity > limit_bytes) capacity = limit_bytes + 1;
        char *grown = realloc(bytes, capacity + 1);
        if (!grown) break;
        bytes = grown;
        *size += fread(bytes + *size, 1, capacity - *size, file);
        if (ferror(file)) break;
        if (*size > limit_bytes) {
            errno = EFBIG;
            break;
        }
        if (*size < capacity) {
            bytes[*size] = '\0';
            return bytes;
        }
    }
    free(bytes);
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
    snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    if (descriptor < 0) return false;
    fchmod(descriptor, mode); // where modes are not supported, it stays owner-only
    if (!write_and_close(descriptor, bytes, size, true) || rename(temporary, path) != 0) {
        int cause = errno;
        unlink(temporary);
        errno = cause;
        return false;
    }
    // The new name is durable only once its directory is.
    int directory = open(dirname(temporary), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory >= 0) {
        fsync(directory);
        close(directory);
    }
    return true;
}

bool file_replace(const char *path, const void *bytes, size_t size, unsigned mode,
                  lockon_error *error) {
    if (replace(path, bytes, size, mode)) return true;
    return error_fail(error, "cannot write %s: %s", path, strerror(errno));
}

bool directory_create(const char *path, lockon_error *error) {
    char partial[PATH_MAX];
    if (!*path) return error_fail(error, "a directory needs a name");
    if (!text_copy(partial, sizeof partial, path)) return error_fail(error, "the path is too long");
    for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(partial, 0777); // a failure here shows in the last one
        *slash = '/';
    }
    if (mkdir(path, 0777) == 0) return true;
    int cause = errno;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) return true;
    if (exists) cause = ENOTDIR;
    return error_fail(error, "cannot create the directory %s: %s", path, strerror(cause));
}
