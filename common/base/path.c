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

bool path_is_absolute(const char *path) {
    return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
}

#else

static const char separators[] = "/";

FILE *path_open(const char *path, const char *mode) {
    return fopen(path, mode);
}

bool path_remove(const char *path) {
    return remove(path) == 0;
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
