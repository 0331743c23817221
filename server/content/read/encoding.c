#include "content/encoding.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"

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
