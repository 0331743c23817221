#include "print.h"

#include <assert.h>
#include <string.h>

#include "base/quantity.h"
#include "keys/rows.h"
#include "keys/tables.h"
#include "keys/value.h"
#include "math/vec3.h"
#include "read/node.h"
#include "sim/settings.h"

// Mappings take a line for each key, except within a list, where each element takes one line.
typedef struct printer {
    phrase *out;
    const struct settings *settings;
    const key_table *root_table;
    const void *root;
    int32_t tick_rate;
    int indent;
    bool flow, first;
} printer;

static bool can_be_plain(const char *text) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_/";
    if (!*text || !strchr(letters, *text) || value_truth(text) >= 0) return false;
    for (const char *c = text; *c; c++)
        if (!strchr(letters, *c) && !strchr("0123456789-.", *c)) return false;
    return name_find(KEY_NAMES("null"), text) < 0;
}

// All but printable ASCII is escaped, so the text is safe on a terminal and in any editor.
static void print_text(printer *p, const char *text) {
    if (can_be_plain(text)) {
        phrase_add(p->out, "%s", text);
        return;
    }
    phrase_add(p->out, "\"");
    for (const uint8_t *c = (const uint8_t *)text; *c;) {
        uint32_t point = *c++;
        int more = point >= 0xf0 ? 3 : point >= 0xe0 ? 2 : point >= 0xc0 ? 1 : 0;
        if (more) point &= 0x3fu >> more;
        for (; more && *c; more--) point = point << 6 | (*c++ & 0x3fu);
        const char *format = point > 0xffff                  ? "\\U%08x"
                             : point < ' ' || point > '~'    ? "\\u%04x"
                             : point == '"' || point == '\\' ? "\\%c"
                                                             : "%c";
        phrase_add(p->out, format, point);
    }
    phrase_add(p->out, "\"");
}

static void print_key(printer *p, const char *key) {
    if (p->flow)
        phrase_add(p->out, "%s", p->first ? "" : ", ");
    else
        phrase_add(p->out, "\n%*s", p->indent, "");
    p->first = false;
    print_text(p, key);
    phrase_add(p->out, ": ");
}

static void drop_trailing_space(printer *p) {
    if (p->out->length && p->out->text[p->out->length - 1] == ' ') p->out->length--;
}

static printer open_map(printer *p) {
    printer inner = *p;
    inner.indent += 2;
    inner.first = true;
    if (p->flow)
        phrase_add(p->out, "{");
    else
        drop_trailing_space(p);
    return inner;
}

static void close_map(const printer *inner) {
    phrase_add(inner->out, "%s", inner->flow ? "}" : inner->first ? " {}" : "");
}

static void print_node(printer *p, const node *n);

static void print_pairs(printer *p, const node *pairs) {
    for (uint32_t i = 0; pairs && i < pairs->count; i++) {
        print_key(p, pairs->pairs[i].key->text);
        print_node(p, pairs->pairs[i].value);
    }
}

static void print_node(printer *p, const node *n) {
    if (n->kind == NODE_SCALAR) {
        quantity q;
        bool number = quantity_split(n->text, &q, NULL) && (!*q.unit || can_be_plain(q.unit)) &&
                      strchr("-0123456789", *n->text) && !strchr(n->text, '\t');
        if (!n->quoted && (number || value_truth(n->text) >= 0))
            phrase_add(p->out, "%s", n->text);
        else
            print_text(p, n->text);
    } else if (n->kind == NODE_LIST) {
        printer inner = *p;
        inner.flow = true;
        phrase_add(p->out, "[");
        for (uint32_t i = 0; i < n->count; i++) {
            phrase_add(p->out, "%s", i ? ", " : "");
            print_node(&inner, n->items[i]);
        }
        phrase_add(p->out, "]");
    } else if (n->kind == NODE_NULL) {
        phrase_add(p->out, "null");
    } else {
        printer inner = open_map(p);
        print_pairs(&inner, n);
        close_map(&inner);
    }
}

static const void *pointer_member(const void *owner, key_field field) {
    const void *pointer;
    memcpy(&pointer, (const char *)owner + field.offset, sizeof pointer);
    return pointer;
}

static const char *element(const key_row *row, const void *owner, size_t index) {
    const char *items = row->allocated ? pointer_member(owner, row->field)
                                       : (const char *)owner + row->field.offset;
    return items + index * row->stride;
}

// NULL if the value refers to nothing.
static const char *referenced_name(const printer *p, const key_row *row, double value) {
    if (value_word_for(row, value)) return value_word_for(row, value);
    size_t offset = 0;
    const char *owner = (const char *)p->settings;
    const key_row *entries = rows_follow(&settings_keys, row->refers_to, &offset);
    if (!entries) {
        offset = 0;
        owner = p->root;
        entries = rows_follow(p->root_table, row->refers_to, &offset);
    }
    double index = value - row->first_index;
    if (!entries || index < 0 || index >= field_load(owner + offset, entries->count)) return NULL;
    const char *entry = element(entries, owner + offset, (size_t)index);
    if (entries->type == KEY_TYPE_NAMED) return entry + entries->entry_name.offset;
    if (!entries->item->table) return entry;
    offset = 0;
    const key_row *name = rows_find(entries->item->table, "name", &offset);
    return entry + offset + name->field.offset;
}

static void print_value(printer *p, const key_row *row, const void *owner);
static void print_rows(printer *p, const key_table *table, const void *owner);

static void print_table(printer *p, const key_table *table, const void *owner) {
    assert(table);
    printer inner = open_map(p);
    print_rows(&inner, table, owner);
    close_map(&inner);
}

static void print_named(printer *p, const key_row *row, const void *owner) {
    printer inner = open_map(p);
    for (size_t i = 0; i < (size_t)field_load(owner, row->count); i++) {
        print_key(&inner, element(row, owner, i) + row->entry_name.offset);
        print_table(&inner, row->table, element(row, owner, i));
    }
    close_map(&inner);
}

static void print_list(printer *p, const key_row *row, const void *owner) {
    size_t count = (size_t)field_load(owner, row->count);
    bool lines = count && row->item->table && !p->flow;
    printer inner = *p;
    inner.flow = true;
    if (lines) drop_trailing_space(p);
    phrase_add(p->out, "%s", lines ? "" : "[");
    for (size_t i = 0; i < count; i++) {
        if (lines) phrase_add(p->out, "\n%*s- ", p->indent + 2, "");
        if (!lines && i) phrase_add(p->out, ", ");
        print_value(&inner, row->item, element(row, owner, i));
    }
    phrase_add(p->out, "%s", lines ? "" : "]");
}

static void print_flags(printer *p, const key_row *row, uint32_t bits) {
    const char *separator = "";
    phrase_add(p->out, "[");
    for (uint32_t bit = 0; bit < row->names->count; bit++) {
        if (!(bits >> bit & 1)) continue;
        phrase_add(p->out, "%s%s", separator, row->names->names[bit]);
        separator = ", ";
    }
    phrase_add(p->out, "]");
}

static void print_vec3(printer *p, const vec3 *v) {
    char x[QUANTITY_TEXT_BYTES], y[QUANTITY_TEXT_BYTES], z[QUANTITY_TEXT_BYTES];
    phrase_add(p->out, "[%s, %s, %s]", quantity_format(v->x, true, x),
               quantity_format(v->y, true, y), quantity_format(v->z, true, z));
}

static void print_value(printer *p, const key_row *row, const void *owner) {
    const void *member = (const char *)owner + row->field.offset;
    char text[VALUE_TEXT_BYTES];
    const char *name;
    switch (row->type) {
    case KEY_TYPE_GROUP:
        if (row->enabled.size && field_load(owner, row->enabled) == 0)
            phrase_add(p->out, "off");
        else
            print_table(p, row->table, member);
        break;
    case KEY_TYPE_NAMED: print_named(p, row, owner); break;
    case KEY_TYPE_LIST: print_list(p, row, owner); break;
    case KEY_TYPE_DATA:
    case KEY_TYPE_OVERLAY: print_node(p, pointer_member(owner, row->field)); break;
    case KEY_TYPE_TEXT:
    case KEY_TYPE_PATH: print_text(p, member); break;
    case KEY_TYPE_VEC3: print_vec3(p, member); break;
    case KEY_TYPE_FLAGS: print_flags(p, row, (uint32_t)field_load(owner, row->field)); break;
    case KEY_TYPE_REFERENCE:
        name = referenced_name(p, row, field_load(owner, row->field));
        print_text(p, name ? name : "");
        break;
    default:
        value_format(row, field_load(owner, row->field), p->tick_rate, text);
        phrase_add(p->out, "%s", text);
    }
}

static bool is_default(const printer *p, const key_row *row, const void *owner);

static bool all_default(const printer *p, const key_table *table, const void *owner) {
    FOR_EACH_ROW(row, table)
    if (!is_default(p, row, owner)) return false;
    return true;
}

// Errs towards false, which only prints a line too many.
static bool is_default(const printer *p, const key_row *row, const void *owner) {
    const char *member = (const char *)owner + row->field.offset;
    bool has_fallback = row->fallback && *row->fallback;
    if (row->enabled.size) return field_load(owner, row->enabled) == 0;
    if (row->count.size) return !has_fallback && field_load(owner, row->count) == 0;
    if (row->table) return all_default(p, row->table, member);
    if (row->type == KEY_TYPE_TEXT || row->type == KEY_TYPE_PATH)
        return strcmp(member, has_fallback ? row->fallback : "") == 0;
    if (row->field.storage == KEY_STORE_OTHER) return false;
    double value = field_load(owner, row->field), initial = 0;
    if (row->refers_to && has_fallback) {
        const char *name = referenced_name(p, row, value);
        return name && strcmp(name, row->fallback) == 0;
    }
    if (row->derive)
        initial = row->derive(owner);
    else if (has_fallback && !value_parse(row, row->fallback, p->tick_rate, &initial, NULL))
        return false;
    return value == initial || (row->field.size == sizeof(float) && value == (float)initial);
}

// A value that no text gives can only have come from leaving the key out.
static bool can_be_written(const printer *p, const key_row *row, const void *owner) {
    char text[VALUE_TEXT_BYTES];
    if (row->type == KEY_TYPE_OVERLAY || row->type == KEY_TYPE_DATA)
        return pointer_member(owner, row->field) != NULL;
    if (row->field.storage == KEY_STORE_OTHER || row->type == KEY_TYPE_FLAGS) return true;
    double value = field_load(owner, row->field);
    if (row->refers_to) return referenced_name(p, row, value) != NULL;
    return value_format(row, value, p->tick_rate, text);
}

static void print_rows(printer *p, const key_table *table, const void *owner) {
    uint32_t given = table->given.size ? (uint32_t)field_load(owner, table->given) : 0;
    FOR_EACH_ROW(row, table) {
        if (row->given_bit && !(given & row->given_bit)) continue;
        if (!row->given_bit && row->relevant && !row->relevant(owner) && is_default(p, row, owner))
            continue;
        if (row->type == KEY_TYPE_INCLUDE) {
            print_rows(p, row->table, (const char *)owner + row->field.offset);
        } else if (row_takes_the_rest(row)) {
            print_pairs(p, pointer_member(owner, row->field));
        } else if (can_be_written(p, row, owner)) {
            print_key(p, row->name);
            print_value(p, row, owner);
        }
    }
}

void print_root(phrase *out, const key_table *table, const void *owner,
                const struct settings *arena) {
    printer p = {.out = out,
                 .settings = arena,
                 .root_table = table,
                 .root = owner,
                 .tick_rate = (int32_t)arena->tick_rate};
    print_rows(&p, table, owner);
}
