// The reference page.
#include <stdio.h>
#include <stdlib.h>

#include "content/manual.h"
#include "keys/rows.h"
#include "keys/tables.h"
#include "keys/value.h"
#include "phrase.h"
#include "read/node.h"

static const char TABLE_HEAD[] = "| Key | Default | Allowed | Meaning |\n|---|---|---|---|\n";

// The keys within the row's value, if it has any.
static const key_table *inner_table(const key_row *row) {
    return row->item ? row->item->table : row->table;
}

static void add_allowed(phrase *out, const key_row *row) {
    char rule[VALUE_RULE_BYTES];
    switch (row->type) {
    case KEY_TYPE_TEXT: phrase_add(out, "text, up to %zu bytes", row->field.size - 1); break;
    case KEY_TYPE_PATH: phrase_add(out, "a path"); break;
    case KEY_TYPE_VEC3: phrase_add(out, "[x, y, z], each %s", value_rule(row, rule)); break;
    case KEY_TYPE_FLAGS: phrase_add(out, "a list of %s", value_rule(row, rule)); break;
    case KEY_TYPE_GROUP: phrase_add(out, "keys%s", row->enabled.size ? ", or off" : ""); break;
    case KEY_TYPE_NAMED: phrase_add(out, "up to %zu named entries", row->capacity); break;
    case KEY_TYPE_DATA: phrase_add(out, "any keys"); break;
    case KEY_TYPE_OVERLAY: phrase_add(out, "an arena's keys"); break;
    case KEY_TYPE_REFERENCE:
        phrase_add(out, "a name in `%s`", row->refers_to);
        for (const key_word *w = value_words(row); w->word; w++)
            phrase_add(out, ", or %s", w->word);
        break;
    case KEY_TYPE_LIST:
        phrase_add(out, "a list of up to %zu%s", row->capacity, row->item->table ? "" : ", each ");
        if (!row->item->table) add_allowed(out, row->item);
        break;
    default: phrase_add(out, "%s", value_rule(row, rule));
    }
}

static void add_line(phrase *out, const key_row *row, const char *prefix) {
    phrase_add(out, "| `%s%s` | ", prefix, row_takes_the_rest(row) ? "..." : row->name);
    if (row_is_required(row))
        phrase_add(out, "required");
    else if (row->enabled.size)
        phrase_add(out, "`off`");
    else if (row->fallback && *row->fallback)
        phrase_add(out, row->derive ? "%s" : "`%s`", row->fallback);
    phrase_add(out, " | ");
    add_allowed(out, row);
    phrase_add(out, " | %s%s |\n", row->help, row_restart_note(row));
}

// With `plain_only`, leaves out the rows that have keys within them.
static void add_lines(phrase *out, const key_table *table, const char *prefix, bool plain_only) {
    FOR_EACH_ROW(row, table) {
        if (row->type == KEY_TYPE_INCLUDE) {
            add_lines(out, row->table, prefix, plain_only);
            continue;
        }
        if (plain_only && inner_table(row)) continue;
        add_line(out, row, prefix);
        if (!inner_table(row)) continue;
        char inner[KEY_PATH_BYTES];
        snprintf(inner, sizeof inner, "%s%s%s.", prefix, row->name,
                 row->type == KEY_TYPE_LIST    ? "[]"
                 : row->type == KEY_TYPE_NAMED ? ".NAME"
                                               : "");
        add_lines(out, inner_table(row), inner, false);
    }
}

static void add_sections(phrase *out, const key_table *table) {
    FOR_EACH_ROW(row, table) {
        if (row->type == KEY_TYPE_INCLUDE) add_sections(out, row->table);
        if (row->type == KEY_TYPE_INCLUDE || !inner_table(row)) continue;
        phrase_add(out, "\n### %s\n\n%s", row->name, row->help);
        if (row->capacity) {
            phrase_add(out, " It holds ");
            add_allowed(out, row);
            phrase_add(out, ", each with these keys.");
        }
        phrase_add(out, "\n\n%s", TABLE_HEAD);
        add_lines(out, inner_table(row), "", false);
    }
}

static void add_chapter(phrase *out, const char *title, const key_table *table) {
    phrase plain = {0};
    add_lines(&plain, table, "", true);
    phrase_add(out, "\n## %s\n", title);
    if (plain.length) phrase_add(out, "\n%s%s", TABLE_HEAD, plain.text);
    out->failed |= plain.failed;
    free(plain.text);
    add_sections(out, table);
}

char *manual_reference(const key_table *scenario_keys) {
    phrase out = {0};
    phrase_add(&out,
               "# Settings reference\n\n"
               "Every key of a settings file and of a scenario. [Settings](settings.md) explains "
               "files,\npresets and units. A default applies where no layer states the key; the "
               "built-in arena changes\nsome, and `lockon-lab settings` prints the result.\n\n"
               "`tests/update-reference` writes this page from the tables of keys.\n");
    add_chapter(&out, "An arena", &settings_keys);
    add_sections(&out, &level_keys);
    add_chapter(&out, "An arena's script", &script_keys);
    add_chapter(&out, "The server", &server_keys);
    add_chapter(&out, "A scenario", scenario_keys);
    return phrase_finish(&out);
}
