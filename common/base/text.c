#include "base/text.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"

bool text_find_start(const char *bytes, size_t size, size_t *start, lockon_error *error) {
    *start = 0;
    while (size - *start >= 3 && memcmp(bytes + *start, "\xef\xbb\xbf", 3) == 0) *start += 3;
    if (size < 2) return true;
    if (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0)
        return error_fail(error, "it is in UTF-16; save it as UTF-8");
    // In UTF-16, one byte of each ASCII character is zero.
    if (size >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3])
        return error_fail(error, "it looks like UTF-16 with no byte order mark; save it as UTF-8");
    return true;
}

size_t text_decode(const char *bytes, size_t size, uint32_t *code) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)bytes[0];
    *code = lead;
    if (lead < 0x80) return 1;
    size_t length = lead >= 0xf8 ? 0 : lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 0;
    if (length == 0 || length > size) return 0;
    *code = lead & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        uint8_t next = (uint8_t)bytes[i];
        if ((next & 0xc0) != 0x80) return 0;
        *code = *code << 6 | (next & 0x3fu);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < smallest[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

bool text_is_utf8(const char *bytes, size_t size) {
    for (size_t at = 0; at < size;) {
        uint32_t code;
        size_t length = text_decode(bytes + at, size - at, &code);
        if (length == 0 || code == 0) return false;
        at += length;
    }
    return true;
}

bool text_copy(char *out, size_t capacity, const char *text) {
    size_t size = strlen(text);
    bool whole = size < capacity;
    if (!whole) {
        size = capacity - 1;
        while (size > 0 && ((uint8_t)text[size] & 0xc0) == 0x80) size--;
    }
    memmove(out, text, size);
    out[size] = '\0';
    return whole;
}

bool text_steers_display(uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

const char *text_printable(char *out, size_t capacity, const char *text) {
    size_t size = strlen(text), used = 0;
    for (size_t at = 0; at < size;) {
        uint32_t code;
        size_t length = text_decode(text + at, size - at, &code);
        char shown[12] = {0};
        if (length == 0 || (length == 1 && text_steers_display(code))) {
            snprintf(shown, sizeof shown, "\\x%02x", (uint8_t)text[at]);
            length = 1;
        } else if (text_steers_display(code)) {
            snprintf(shown, sizeof shown, "\\u%04x", (unsigned)code);
        } else {
            memcpy(shown, text + at, length);
        }
        size_t shown_size = strlen(shown);
        if (used + shown_size >= capacity) break;
        memcpy(out + used, shown, shown_size + 1);
        used += shown_size;
        at += length;
    }
    out[used] = '\0';
    return out;
}

size_t text_distance(const char *a, const char *b) {
    enum { LONGEST = 64 };
    size_t row[LONGEST + 1], width = 0;
    while (width < LONGEST && b[width]) width++;
    for (size_t j = 0; j <= width; j++) row[j] = j;
    for (size_t i = 0; i < LONGEST && a[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            size_t best = diagonal + (tolower((uint8_t)a[i]) != tolower((uint8_t)b[j - 1]));
            if (row[j] + 1 < best) best = row[j] + 1;
            if (row[j - 1] + 1 < best) best = row[j - 1] + 1;
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row[width];
}
