#include "base/path.h"

#include <string.h>

#if defined(_WIN32)

#include <errno.h>
#include <windows.h>

enum { PATH_UNITS = 4096, MODE_UNITS = 8 };

static const char separators[] = "/\\:"; // the last ends a drive's name

static bool widen(const char *text, wchar_t *out, int capacity) {
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, out, capacity)) return true;
    errno = GetLastError() == ERROR_INSUFFICIENT_BUFFER ? ENAMETOOLONG : EILSEQ;
    return false;
}

FILE *path_open(const char *path, const char *mode) {
    wchar_t wide_path[PATH_UNITS], wide_mode[MODE_UNITS];
    if (!widen(path, wide_path, PATH_UNITS) || !widen(mode, wide_mode, MODE_UNITS)) return NULL;
    return _wfopen(wide_path, wide_mode);
}

bool path_remove(const char *path) {
    wchar_t wide[PATH_UNITS];
    return widen(path, wide, PATH_UNITS) && _wremove(wide) == 0;
}

static int64_t unix_seconds(FILETIME time) {
    const uint64_t steps = (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
    return (int64_t)(steps / 10000000) - INT64_C(11644473600); // of 100 ns, since 1601
}

void path_list(const char *directory, void (*visit)(void *, const path_entry *), void *context) {
    char text[PATH_BYTES];
    wchar_t pattern[PATH_UNITS];
    if (snprintf(text, sizeof text, "%s/*", directory) >= PATH_BYTES ||
        !widen(text, pattern, PATH_UNITS))
        return;
    WIN32_FIND_DATAW found;
    HANDLE listing = FindFirstFileW(pattern, &found);
    if (listing == INVALID_HANDLE_VALUE) return;
    do {
        if (found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ||
            !WideCharToMultiByte(CP_UTF8, 0, found.cFileName, -1, text, PATH_BYTES, NULL, NULL))
            continue;
        const uint64_t size = (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow;
        visit(context, &(path_entry){text, size, unix_seconds(found.ftLastWriteTime)});
    } while (FindNextFileW(listing, &found));
    FindClose(listing);
}

bool path_is_absolute(const char *path) {
    return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
}

#else

#include <dirent.h>
#include <sys/stat.h>

static const char separators[] = "/";

FILE *path_open(const char *path, const char *mode) {
    return fopen(path, mode);
}

bool path_remove(const char *path) {
    return remove(path) == 0;
}

void path_list(const char *directory, void (*visit)(void *, const path_entry *), void *context) {
    DIR *listing = opendir(directory);
    if (!listing) return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char path[PATH_BYTES];
        struct stat status;
        if (snprintf(path, sizeof path, "%s/%s", directory, entry->d_name) < PATH_BYTES &&
            stat(path, &status) == 0 && S_ISREG(status.st_mode))
            visit(context, &(path_entry){entry->d_name, (uint64_t)status.st_size, status.st_mtime});
    }
    closedir(listing);
}

bool path_is_absolute(const char *path) {
    return path[0] == '/';
}

#endif

size_t path_directory_length(const char *path) {
    size_t length = strlen(path);
    while (length > 0 && !strchr(separators, path[length - 1])) length--;
    return length;
}
