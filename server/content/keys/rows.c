#include "rows.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

bool key_fail(key_fault *fault, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->cause.message, sizeof fault->cause.message, format, arguments);
    va_end(arguments);
    if (key != fault->key) text_copy(fault->key, sizeof fault->key, key);
    return false;
}

const key_row *rows_find(const key_table *table, const char *key, size_t *offset) {
    FOR_EACH_ROW(row, table) {
        if (row->type == KEY_TYPE_INCLUDE) {
            const key_row *found = rows_find(row->table, key, offset);
            if (found && offset) *offset += row->field.offset;
            if (found) return found;
        } else if (*key && *key == *row->name && strcmp(row->name, key) == 0) {
            return row;
        }
    }
    return NULL;
}

const key_row *rows_follow(const key_table *table, const char *path, size_t *offset) {
    for (;;) {
        char key[64];
        size_t length = strcspn(path, ".");
        snprintf(key, sizeof key, "%.*s", (int)length, path);
        const key_row *row = rows_find(table, key, offset);
        if (!row || !path[length]) return row;
        if (row->type != KEY_TYPE_GROUP) return NULL;
        if (offset) *offset += row->field.offset;
        table = row->table;
        path += length + 1;
    }
}

bool row_is_required(const key_row *row) {
    return !row->fallback && !row->derive && !row->table && !row->item;
}

bool rows_take_the_rest(const key_table *table) {
    FOR_EACH_ROW(row, table) {
        if (row_takes_the_rest(row)) return true;
    }
    return false;
}
