// Finding rows in tables, through includes and groups.
#ifndef CONTENT_ROWS_H
#define CONTENT_ROWS_H

#include "content/keys.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses): `row` is being declared
#define FOR_EACH_ROW(row, table) for (const key_row *row = (table)->rows; (row)->help; (row)++)

// The row of that key at the table's own level, or NULL. Adds to `offset`, which may be NULL,
// where the struct that the row describes begins.
const key_row *rows_find(const key_table *table, const char *key, size_t *offset);

// The same for a dotted path through groups.
const key_row *rows_follow(const key_table *table, const char *path, size_t *offset);

// A KEY_OVERLAY that takes whatever keys its table does not know.
static inline bool row_takes_the_rest(const key_row *row) {
    return row->type == KEY_TYPE_OVERLAY && !*row->name;
}

bool rows_take_the_rest(const key_table *table);

// What follows the row's help, wherever that is shown.
static inline const char *row_restart_note(const key_row *row) {
    return row->restart ? " A change takes a restart." : "";
}

// Whether a file must state the key.
bool row_is_required(const key_row *row);

#endif
