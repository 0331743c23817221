// The ways in which editors save text.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "yaml_reader.h"

static bool is_surrogate_pair(uint32_t first, uint32_t second) {
    return first >> 10 == 0xd800 >> 10 && second >> 10 == 0xdc00 >> 10;
}

static uint32_t join_surrogates(uint32_t first, uint32_t second) {
    return 0x10000 + ((first & 0x3ff) << 10 | (second & 0x3ff));
}

static size_t put_utf8(char *out, uint32_t point) {
    static const uint8_t leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t size = point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--, point >>= 6) out[i] = (char)(0x80 | (point & 0x3f));
    out[0] = (char)(leads[size] | point);
    return size;
}

// A lone surrogate or half a unit comes out as malformed UTF-8, which is then reported by line.
static size_t from_utf16(char *out, const uint8_t *in, size_t size, bool big_endian) {
    size_t length = 0, high = big_endian ? 0 : 1, low = 1 - high;
    for (size_t i = 0; i + 1 < size; i += 2) {
        uint32_t point = (uint32_t)in[i + high] << 8 | in[i + low];
        uint32_t next = i + 3 < size ? (uint32_t)in[i + 2 + high] << 8 | in[i + 2 + low] : 0;
        if (is_surrogate_pair(point, next)) {
            point = join_surrogates(point, next);
            i += 2;
        }
        length += put_utf8(out + length, point);
    }
    if (size % 2) out[length++] = (char)0xff;
    return length;
}

// Without a byte order mark, a first character from ASCII gives UTF-16 away by its zero byte.
static size_t to_utf8(char *out, const uint8_t *in, size_t size) {
    if (size >= 2 && ((in[0] == 0xfe && in[1] == 0xff) || (!in[0] && in[1])))
        return from_utf16(out, in, size, true);
    if (size >= 2 && ((in[0] == 0xff && in[1] == 0xfe) || (in[0] && !in[1])))
        return from_utf16(out, in, size, false);
    if (size) memcpy(out, in, size);
    return size;
}

static size_t tidy_line_ends(char *text, size_t size) {
    size_t from = 0, length = 0;
    while (size - from >= 3 && memcmp(text + from, "\xef\xbb\xbf", 3) == 0) from += 3;
    for (; from < size; from++) {
        if (text[from] != '\r')
            text[length++] = text[from];
        else if (from + 1 == size || text[from + 1] != '\n')
            text[length++] = '\n';
    }
    text[length] = '\0';
    return length;
}

// Text that was copied from a web page has these for spaces. Within a value they stay.
static size_t tidy_no_break_spaces(char *text, size_t size) {
    size_t length = 0;
    bool in_value = false;
    for (size_t from = 0; from < size; from++) {
        char c = text[from];
        if (!in_value && c == '\xc2' && text[from + 1] == '\xa0') {
            c = ' ';
            from++;
        }
        if (c == '\n') in_value = false;
        bool after_key = length && text[length - 1] == ':';
        in_value |= c != '\n' && (after_key || !(isalnum((uint8_t)c) || strchr(" -_:", c)));
        text[length++] = c;
    }
    text[length] = '\0';
    return length;
}

// The number in an escape such as \u00e9, or 0.
static uint32_t escaped_unit(const char *text) {
    if (text[0] != '\\' || text[1] != 'u') return 0;
    char digits[5] = "";
    for (size_t i = 0; i < 4 && isxdigit((uint8_t)text[2 + i]); i++) digits[i] = text[2 + i];
    return (uint32_t)strtoul(digits, NULL, 16);
}

// JSON writes a character such as an emoji as two escapes, of which libyaml takes neither.
static size_t join_json_escapes(char *text, size_t size) {
    if (text[strspn(text, " \t\n")] != '{') return size;
    size_t length = 0;
    for (size_t from = 0; from < size;) {
        uint32_t first = escaped_unit(text + from);
        uint32_t second = first >= 0xd800 ? escaped_unit(text + from + 6) : 0;
        if (is_surrogate_pair(first, second)) {
            length += put_utf8(text + length, join_surrogates(first, second));
            from += 12;
            continue;
        }
        if (text[from] == '\\' && from + 1 < size) text[length++] = text[from++];
        text[length++] = text[from++];
    }
    text[length] = '\0';
    return length;
}

char *encoding_normalise(const source *from, const char *bytes, size_t size, lockon_error *error) {
    node at = {.source = from};
    char *text = malloc(size + size / 2 + 2);
    if (!text) {
        node_fail(error, &at, "", "out of memory");
        return NULL;
    }
    size = tidy_line_ends(text, to_utf8(text, (const uint8_t *)bytes, size));
    const char *end = text + join_json_escapes(text, tidy_no_break_spaces(text, size));
    for (char *line = text; line < end;) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        size_t length = (size_t)((newline ? newline : end) - line);
        at.line++;
        if (!text_is_utf8(line, length)) {
            node_fail(error, &at, "", "this line is not UTF-8 or UTF-16; save the file as UTF-8");
            free(text);
            return NULL;
        }
        size_t indent = strspn(line, " \t");
        if (indent == length || line[indent] == '#') memset(line, ' ', indent);
        line += length + 1;
    }
    return text;
}
