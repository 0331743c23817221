#include "decode.h"

#include <stdio.h>
#include <string.h>

#include "base/quantity.h"
#include "base/text.h"
#include "keys/rows.h"
#include "keys/value.h"
#include "phrase.h"
#include "yaml_reader.h"

enum { MAX_EXTENDS_CHAIN = 16, DESCRIPTION_BYTES = 64 };

typedef struct decoder {
    const decode_plan *plan;
    lockon_error *error;
    int32_t tick_rate;
    char path[KEY_PATH_BYTES];
    const node *near; // the innermost node on the path, for a key that is absent
    bool off;         // within an optional group that is off, where nothing is required
} decoder;

#define FAIL(d, at, ...) (node_fail((d)->error, at, (d)->path, __VA_ARGS__), false)

static size_t path_enter(decoder *d, const char *key) {
    size_t length = strlen(d->path);
    snprintf(d->path + length, sizeof d->path - length, "%s%s",
             length && *key && *key != '[' ? "." : "", key);
    return length;
}

static bool fail_shape(decoder *d, const node *n, const char *wanted) {
    char found[DESCRIPTION_BYTES];
    return FAIL(d, n, "expected %s, but found %s", wanted, node_describe(n, found, sizeof found));
}

static bool fail_choice(decoder *d, const node *n, const char *problem, const choices *c) {
    char advice[VALUE_RULE_BYTES];
    return FAIL(d, n, "%s; %s", problem, choices_advice(c, advice, sizeof advice));
}

// Blank counts as empty, for a heading whose lines are all commented out.
static bool expect_kind(decoder *d, const node *n, node_kind kind, const char *wanted) {
    return !n || n->kind == kind || n->kind == NODE_BLANK || fail_shape(d, n, wanted);
}

// ---- Single values

// Flags write minutes as 5m. In a file that is more likely a distance in the wrong place.
static const char *with_minutes_spelt(const key_row *row, const node *n, char *out) {
    size_t digits = strspn(n->text, "0123456789.");
    if (row->type != KEY_TYPE_DURATION || n->line || strcmp(n->text + digits, "m") != 0)
        return n->text;
    snprintf(out, VALUE_RULE_BYTES, "%sin", n->text);
    return out;
}

static bool read_value(decoder *d, const key_row *row, const node *n, double *value) {
    char text[VALUE_RULE_BYTES];
    if (n->kind != NODE_SCALAR) return fail_shape(d, n, value_rule(row, text));
    lockon_error cause;
    return value_parse(row, with_minutes_spelt(row, n, text), d->tick_rate, value, &cause) ||
           FAIL(d, n, "%s %s", node_describe(n, text, sizeof text), cause.message);
}

static bool decode_text(decoder *d, const key_row *row, const node *n, char *out) {
    if (n->kind != NODE_SCALAR) return fail_shape(d, n, "text");
    if (row->type == KEY_TYPE_PATH)
        return node_file_path(n, d->path, out, row->field.size, d->error);
    return text_copy(out, row->field.size, n->text) ||
           FAIL(d, n, "longer than the limit of %zu bytes", row->field.size - 1);
}

static bool decode_vec3(decoder *d, const key_row *row, const node *n, char *out) {
    if (n->kind != NODE_LIST) return fail_shape(d, n, "[x, y, z]");
    if (n->count != 3)
        return FAIL(d, n, "expected [x, y, z], but found %u values%s", n->count,
                    n->count > 3 ? "; a decimal comma splits a number, so write 1.5" : "");
    float xyz[3];
    for (size_t i = 0; i < 3; i++) {
        double value;
        if (!read_value(d, row, n->items[i], &value)) return false;
        xyz[i] = (float)value;
    }
    memcpy(out, xyz, sizeof xyz);
    return true;
}

static bool read_flags(decoder *d, const key_row *row, const node *n, double *value) {
    uint32_t bits = 0;
    bool several = n->kind == NODE_LIST;
    for (uint32_t i = 0; i < (several ? n->count : 1); i++) {
        double bit;
        if (!read_value(d, row, several ? n->items[i] : n, &bit)) return false;
        bits |= 1u << (unsigned)bit;
    }
    *value = bits;
    return true;
}

// The row's default as a node in the place of the absent key.
static const node *default_node(decoder *d, const key_row *row, node *scalar) {
    static const source defaults = {"default", ""};
    if (row->fallback[0] == '[')
        return yaml_read_value(d->plan->pool, &defaults, row->fallback, d->error);
    *scalar = (node){.source = d->near->source,
                     .line = d->near->line,
                     .kind = NODE_SCALAR,
                     .text = row->fallback};
    if (row->type == KEY_TYPE_PATH) scalar->source = &defaults;
    return scalar;
}

// ---- References, which are resolved on the tree so that their order in the file does not matter

static const node *referenced_entries(decoder *d, const char *path) {
    bool stated;
    const node *entries = node_follow(d->plan->root, path, &stated);
    if (stated) return entries;
    for (const key_table *const *table = d->plan->tables; *table; table++) {
        const key_row *row = rows_follow(*table, path, NULL);
        if (row && row->fallback && row->fallback[0] == '[') return default_node(d, row, NULL);
    }
    return NULL;
}

// NULL for an entry that a layer removed.
static const char *entry_name(const node *entries, uint32_t index) {
    if (entries->kind == NODE_MAP) {
        const node_pair *pair = &entries->pairs[index];
        return pair->value->kind == NODE_NULL ? NULL : pair->key->text;
    }
    const node *item = entries->items[index];
    if (item->kind == NODE_MAP) item = node_get(item, "name");
    return item && item->kind == NODE_SCALAR ? item->text : "";
}

static bool fail_reference(decoder *d, const node *n, const node *entries, const char *where) {
    choices c = {.wrong = n->text};
    for (uint32_t i = 0; entries && i < entries->count; i++)
        if (entry_name(entries, i)) choices_add(&c, entry_name(entries, i));
    char found[DESCRIPTION_BYTES], problem[2 * DESCRIPTION_BYTES];
    snprintf(problem, sizeof problem, "%s names nothing in %s",
             node_describe(n, found, sizeof found), where);
    return fail_choice(d, n, problem, &c);
}

static bool read_reference(decoder *d, const key_row *row, const node *n, double *value) {
    if (n->kind != NODE_SCALAR) return fail_shape(d, n, "a name");
    const node *entries = referenced_entries(d, row->refers_to);
    *value = row->first_index;
    for (uint32_t i = 0; entries && i < entries->count; i++) {
        const char *name = entry_name(entries, i);
        if (name && strcmp(name, n->text) == 0) return true;
        if (name) *value += 1;
    }
    const key_word *word = value_find_word(row, n->text);
    if (!word) return fail_reference(d, n, entries, row->refers_to);
    *value = word->value;
    return true;
}

// ---- Tables

static bool decode_row(decoder *d, const key_row *row, const node *n, void *owner);

static bool table_knows(const char *key, const void *table) {
    return rows_find(table, key, NULL) != NULL;
}

static void offer_keys(choices *c, const key_table *table) {
    FOR_EACH_ROW(row, table) {
        if (row->type == KEY_TYPE_INCLUDE)
            offer_keys(c, row->table);
        else if (*row->name)
            choices_add(c, row->name);
    }
}

static bool check_keys_known(decoder *d, const key_table *const *tables, const node *map) {
    for (uint32_t i = 0; map && i < map->count; i++) {
        const node *key = map->pairs[i].key;
        const key_table *const *table = tables;
        while (*table && !table_knows(key->text, *table)) table++;
        if (*table) continue;
        choices c = {.wrong = key->text};
        for (table = tables; *table; table++) offer_keys(&c, *table);
        char shown[DESCRIPTION_BYTES];
        text_copy(shown, sizeof shown, key->text);
        path_enter(d, shown);
        if (strchr(key->text, ':')) return FAIL(d, key, "unknown key; put a space after the colon");
        if (strchr(key->text, '.')) return FAIL(d, key, "unknown key; nest keys instead of dots");
        return fail_choice(d, key, "unknown key", &c);
    }
    return true;
}

static bool run_check(decoder *d, const key_table *table, void *owner) {
    key_fault fault;
    if (!table->check || d->off || table->check(owner, &fault)) return true;
    bool reached;
    path_enter(d, fault.key);
    return FAIL(d, node_follow(d->near, fault.key, &reached), "%s", fault.cause.message);
}

static bool decode_rest(decoder *d, const key_table *table, const key_row *row, const node *map,
                        void *owner) {
    if (!map || map->kind != NODE_MAP) return true;
    const node *rest = node_without(d->plan->pool, map, table_knows, table);
    if (!rest) return FAIL(d, map, "out of memory");
    return decode_row(d, row, rest, owner);
}

static bool decode_rows(decoder *d, const key_table *table, const node *map, void *owner) {
    uint32_t given = 0;
    FOR_EACH_ROW(row, table) {
        const node *n = *row->name ? node_get(map, row->name) : NULL;
        size_t length = path_enter(d, row->name);
        bool ok = row->type == KEY_TYPE_INCLUDE
                      ? decode_rows(d, row->table, map, (char *)owner + row->field.offset)
                  : row_takes_the_rest(row) ? decode_rest(d, table, row, map, owner)
                                            : decode_row(d, row, n, owner);
        if (!ok) return false;
        d->path[length] = '\0';
        if (n) given |= row->given_bit;
        if (row->is_tick_rate) d->tick_rate = (int32_t)field_load(owner, row->field);
    }
    if (table->given.size) field_store(owner, table->given, given);
    return run_check(d, table, owner);
}

static bool decode_table(decoder *d, const key_table *table, const node *n, void *owner) {
    if (!expect_kind(d, n, NODE_MAP, "a mapping of keys")) return false;
    if (!rows_take_the_rest(table) && !check_keys_known(d, (const key_table *[]){table, NULL}, n))
        return false;
    const node *near = d->near;
    if (n) d->near = n;
    bool ok = decode_rows(d, table, n, owner);
    d->near = near;
    return ok;
}

static bool decode_group(decoder *d, const key_row *row, const node *n, void *owner) {
    bool was_off = d->off;
    if (row->enabled.size) {
        bool on = n != NULL;
        if (n && n->kind == NODE_SCALAR) {
            int truth = name_find(KEY_NAMES("none"), n->text) == 0 ? 0 : value_truth(n->text);
            if (truth < 0) return fail_shape(d, n, "a mapping of keys, or off");
            on = truth;
            n = NULL;
        }
        field_store(owner, row->enabled, on);
        d->off |= !on;
    }
    bool ok = decode_table(d, row->table, n, (char *)owner + row->field.offset);
    d->off = was_off;
    return ok;
}

// ---- Named entries and lists

static bool is_extends(const char *key, const void *unused) {
    (void)unused;
    return strcmp(key, "extends") == 0;
}

// The entry laid over the one that it extends, if any.
static bool flatten_entry(decoder *d, const node *entries, const char *where, const node **entry,
                          int depth) {
    if (!node_find(*entry, "extends")) return true;
    const node *name = node_get(*entry, "extends"), *stated = *entry;
    *entry = node_without(d->plan->pool, stated, is_extends, NULL);
    if (name && *entry) {
        size_t length = path_enter(d, "extends");
        if (name->kind != NODE_SCALAR) return fail_shape(d, name, "a name");
        const node *parent = node_get(entries, name->text);
        if (!parent) return fail_reference(d, name, entries, where);
        if (depth == MAX_EXTENDS_CHAIN)
            return FAIL(d, name, "goes round in a circle, or through more than %d entries", depth);
        d->path[length] = '\0';
        if (!flatten_entry(d, entries, where, &parent, depth + 1)) return false;
        *entry = node_merge(d->plan->pool, parent, *entry);
    }
    return *entry || FAIL(d, stated, "out of memory");
}

// Names go into dotted keys, terminals and pages.
static bool decode_entry_name(decoder *d, const key_row *row, const node *key, char *entry) {
    char printable[TEXT_PRINTABLE_BYTES(LOCKON_NAME_BYTES)];
    if (!text_copy(entry + row->entry_name.offset, row->entry_name.size, key->text))
        return FAIL(d, key, "a name has at most %zu bytes", row->entry_name.size - 1);
    if (*key->text && !strpbrk(key->text, ".[]") && strcmp(key->text, "<<") != 0 &&
        strcmp(text_printable(printable, sizeof printable, key->text), key->text) == 0)
        return true;
    return FAIL(d, key, "a name cannot be empty or hold dots, brackets or control characters");
}

static bool decode_named(decoder *d, const key_row *row, const node *n, void *owner) {
    if (!expect_kind(d, n, NODE_MAP, "a mapping from names to their keys")) return false;
    size_t count = 0;
    for (uint32_t i = 0; n && i < n->count; i++) {
        const node *key = n->pairs[i].key, *value = n->pairs[i].value;
        if (value->kind == NODE_NULL) continue;
        if (count == row->capacity)
            return FAIL(d, key, "past the limit of %zu entries, presets included", row->capacity);
        char *entry = (char *)owner + row->field.offset + count++ * row->stride;
        char shown[DESCRIPTION_BYTES + 4];
        text_copy(shown, sizeof shown, key->text);
        size_t length = path_enter(d, shown);
        if (!decode_entry_name(d, row, key, entry)) return false;
        // In an overlay `extends` names presets and files, as it does at the top.
        if (!rows_take_the_rest(row->table) && !flatten_entry(d, n, row->name, &value, 0))
            return false;
        if (!decode_table(d, row->table, value, entry)) return false;
        d->path[length] = '\0';
    }
    field_store(owner, row->count, (double)count);
    return true;
}

static bool decode_list(decoder *d, const key_row *row, const node *n, void *owner) {
    if (!expect_kind(d, n, NODE_LIST, "a list")) return false;
    if (n->count > row->capacity)
        return FAIL(d, n, "%u entries are past the limit of %zu", n->count, row->capacity);
    char *items = (char *)owner + row->field.offset;
    if (row->allocated) {
        char *memory = pool_take(d->plan->pool, n->count * row->stride);
        if (!memory) return FAIL(d, n, "out of memory");
        memcpy(items, &memory, sizeof memory);
        items = memory;
    }
    for (uint32_t i = 0; i < n->count; i++) {
        char index[16];
        snprintf(index, sizeof index, "[%u]", i);
        size_t length = path_enter(d, index);
        if (!decode_row(d, row->item, n->items[i], items + i * row->stride)) return false;
        d->path[length] = '\0';
    }
    field_store(owner, row->count, n->count);
    return true;
}

// ---- Rows

static bool decode_stated(decoder *d, const key_row *row, const node *n, void *owner) {
    char *member = (char *)owner + row->field.offset;
    double value;
    bool read;
    switch (row->type) {
    case KEY_TYPE_TEXT:
    case KEY_TYPE_PATH: return decode_text(d, row, n, member);
    case KEY_TYPE_VEC3: return decode_vec3(d, row, n, member);
    case KEY_TYPE_LIST: return decode_list(d, row, n, owner);
    case KEY_TYPE_DATA:
    case KEY_TYPE_OVERLAY:
        if (n->kind == NODE_MAP) memcpy(member, &n, sizeof(const node *));
        return expect_kind(d, n, NODE_MAP, "a mapping of settings");
    case KEY_TYPE_FLAGS: read = read_flags(d, row, n, &value); break;
    case KEY_TYPE_REFERENCE: read = read_reference(d, row, n, &value); break;
    default: read = read_value(d, row, n, &value); break;
    }
    if (read) field_store(owner, row->field, value);
    return read;
}

static bool fail_missing(decoder *d, const key_row *row) {
    char rule[VALUE_RULE_BYTES];
    if (row->refers_to) return FAIL(d, d->near, "missing; give a name from %s", row->refers_to);
    if (row->type == KEY_TYPE_VEC3) return FAIL(d, d->near, "missing; give [x, y, z]");
    if (row->field.storage == KEY_STORE_OTHER) return FAIL(d, d->near, "missing");
    return FAIL(d, d->near, "missing (allowed: %s)", value_rule(row, rule));
}

static bool decode_row(decoder *d, const key_row *row, const node *n, void *owner) {
    if (row->type == KEY_TYPE_GROUP) return decode_group(d, row, n, owner);
    if (row->type == KEY_TYPE_NAMED) return decode_named(d, row, n, owner);
    if (n) return decode_stated(d, row, n, owner);
    if (row->derive) {
        field_store(owner, row->field, row->derive(owner));
        return true;
    }
    if (row_is_required(row))
        return d->off || (row->relevant && !row->relevant(owner)) || fail_missing(d, row);
    if (!row->fallback || !*row->fallback) return true;
    node scalar;
    n = default_node(d, row, &scalar);
    return n && decode_stated(d, row, n, owner);
}

// Any table of the file may have durations, whichever is read first.
static bool read_tick_rate(decoder *d) {
    for (const key_table *const *table = d->plan->tables; *table; table++) {
        FOR_EACH_ROW(row, *table) {
            if (!row->is_tick_rate) continue;
            key_row alone = *row;
            alone.field = (key_field){0, sizeof d->tick_rate, KEY_STORE_SIGNED};
            path_enter(d, row->name);
            if (!decode_row(d, &alone, node_get(d->near, row->name), &d->tick_rate)) return false;
            d->path[0] = '\0';
        }
    }
    return true;
}

bool decode_root(const decode_plan *plan, const key_table *table, void *out, lockon_error *error) {
    decoder d = {.plan = plan, .error = error, .tick_rate = FRAMES_PER_SECOND, .near = plan->root};
    return check_keys_known(&d, plan->tables, plan->root) && read_tick_rate(&d) &&
           decode_rows(&d, table, plan->root, out);
}
