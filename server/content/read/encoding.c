#include "content/encoding.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"

#if defined(_WIN32)

#include <windows.h>

static char *convert_utf16(const char *bytes, size_t *size, lockon_error *error) {
    int count = (int)(*size / 2) - 1, room = 3 * count, made = 0;
    wchar_t *units = malloc(*size);
    char *text = calloc((size_t)room + 1, 1);
    if (units && text && count > 0) {
        const uint8_t *unit = (const uint8_t *)bytes + 2;
        int high = bytes[0] == '\xff'; // which byte of a unit is the high one, by the mark
        for (int i = 0; i < count; i++, unit += 2) units[i] = unit[high] << 8 | unit[!high];
        made = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, count, text, room, NULL,
                                   NULL);
    }
    free(units);
    if (text && *size % 2 == 0 && (made > 0 || count == 0)) {
        *size = (size_t)made;
        return text;
    }
    error_set(error, "its UTF-16 cannot be read; save it as UTF-8");
    free(text);
    return NULL;
}

#else

#include <iconv.h>

static char *convert_utf16(const char *bytes, size_t *size, lockon_error *error) {
    size_t room = *size / 2 * 3;
    char *text = calloc(room + 1, 1), *in = (char *)bytes, *out = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool opened = (intptr_t)converter != -1;
    bool converted = text && opened && iconv(converter, &in, size, &out, &room) != (size_t)-1;
    if (opened) iconv_close(converter);
    if (converted) {
        *size = (size_t)(out - text);
        return text;
    }
    error_set(error, "its UTF-16 cannot be read past byte %td; save it as UTF-8", in - bytes);
    free(text);
    return NULL;
}

#endif

char *encoding_to_utf8(const char *bytes, size_t *size, lockon_error *error) {
    if (*size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2)))
        return convert_utf16(bytes, size, error);
    size_t start;
    if (!text_find_start(bytes, *size, &start, error)) return NULL;
    *size -= start;
    char *text = calloc(*size + 1, 1);
    if (!text) error_set(error, "out of memory");
    return text && *size ? memcpy(text, bytes + start, *size) : text;
}
