#include "mend.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
        bool after_key = length && text[length - 1] == ':';
        in_value = c != '\n' && c != '\r' &&
                   (in_value || after_key || !(isalnum((uint8_t)c) || strchr(" -_:", c)));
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

// JSON writes a character such as an emoji as two escapes, where YAML has one long one.
static size_t join_json_escapes(char *text, size_t size) {
    if (text[strspn(text, " \t\r\n")] != '{') return size;
    size_t length = 0;
    for (size_t from = 0; from < size;) {
        uint32_t first = escaped_unit(text + from);
        uint32_t second = first >= 0xd800 ? escaped_unit(text + from + 6) : 0;
        if (first >> 10 == 0xd800 >> 10 && second >> 10 == 0xdc00 >> 10) {
            unsigned code = 0x10000 + ((first & 0x3ff) << 10 | (second & 0x3ff));
            length += (size_t)snprintf(text + length, 12, "\\U%08x", code);
            from += 12;
            continue;
        }
        if (text[from] == '\\' && from + 1 < size) text[length++] = text[from++];
        text[length++] = text[from++];
    }
    text[length] = '\0';
    return length;
}

size_t mend_yaml(char *text, size_t size) {
    size = join_json_escapes(text, tidy_no_break_spaces(text, size));
    for (char *line = text; line < text + size; line += strcspn(line, "\r\n") + 1) {
        size_t indent = strspn(line, " \t");
        if (!line[indent] || strchr("#\r\n", line[indent])) memset(line, ' ', indent);
    }
    return size;
}
