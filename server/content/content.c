// Reading a document as settings, and printing them.
#include "content/content.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "content/script.h"
#include "content/server.h"
#include "keys/rows.h"
#include "keys/tables.h"
#include "keys/value.h"
#include "print/print.h"
#include "read/decode.h"
#include "read/document.h"
#include "read/level.h"
#include "sim/settings.h"

static bool read_table(document *d, const key_table *table, void *out, lockon_error *error) {
    const key_table *tables[] = {&settings_keys, &level_keys, &script_keys,
                                 &server_keys,   d->extra,    NULL};
    return decode_root(&(decode_plan){&d->pool, d->root, tables}, table, out, error);
}

// A value of the wrong kind counts as one, and is left for the decoder to refuse.
static bool has_entry(const node *entries) {
    if (!entries || entries->kind != NODE_MAP) return entries != NULL;
    for (uint32_t i = 0; i < entries->count; i++)
        if (entries->pairs[i].value->kind != NODE_NULL) return true;
    return false;
}

// May add a layer, for the caller to take back.
static bool read_settings(document *d, settings *out, lockon_error *error) {
    const node_pair *profiles = node_find(d->root, "targeting");
    const node_pair *first = node_find(profiles->value, "default");
    bool removed = profiles->value->kind == NODE_NULL ||
                   (profiles->value->kind == NODE_MAP &&
                    (first != profiles->value->pairs || first->value->kind == NODE_NULL));
    if (removed)
        return node_fail(error, (first ? first : profiles)->key, "targeting.default",
                         "this profile cannot be removed");
    if (!has_entry(node_get(d->root, "classes")) &&
        !document_set(d, "defaults", "classes", "{default: {}}", error))
        return false;
    // With its padding, so that equal settings are equal bytes.
    memset(out, 0, sizeof *out);
    return read_table(d, &settings_keys, out, error);
}

// The answer is kept in the settings, since a replay has those but not the script.
static void allow_for_script(const document *d, rules_settings *rules) {
    enum { SPAWNED_ENEMIES = 32 };
    const node *script = node_get(d->root, "script");
    bool scripted = script && script->kind == NODE_SCALAR && *script->text;
    if (rules->max_spawned_enemies < 0) rules->max_spawned_enemies = scripted ? SPAWNED_ENEMIES : 0;
}

bool content_rules(document *d, settings *out, lockon_error *error) {
    document_checkpoint saved = document_save(d);
    bool ok = read_settings(d, out, error);
    if (ok) allow_for_script(d, &out->rules);
    document_restore(d, saved);
    return ok;
}

bool content_map(document *d, map_filter *wanted, void *context, map **out, lockon_error *error) {
    document_checkpoint saved = document_save(d);
    level l = {0};
    if (out) *out = NULL;
    bool ok = read_table(d, &level_keys, &l, error) &&
              (!out || level_build(&l, d->root, wanted, context, out, error));
    document_restore(d, saved);
    return ok;
}

bool content_arena(document *d, settings *out, map **out_map, lockon_error *error) {
    if (out_map) *out_map = NULL;
    return (!out || content_rules(d, out, error)) && content_map(d, NULL, NULL, out_map, error);
}

bool content_script(document *d, script_settings *out, lockon_error *error) {
    memset(out, 0, sizeof *out);
    return read_table(d, &script_keys, out, error);
}

bool content_server(document *d, struct server_settings *server, lockon_error *error) {
    memset(server, 0, sizeof *server);
    return read_table(d, &server_keys, server, error);
}

bool content_extra(document *d, const key_table *keys, void *out, lockon_error *error) {
    d->extra = keys;
    return read_table(d, keys, out, error);
}

bool content_fail(const document *d, const char *key, lockon_error *error, const char *format,
                  ...) {
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    bool reached;
    return node_fail(error, node_follow(d->root, key, &reached), key, "%s", cause);
}

bool content_is_built_in(const document *d, const char *key) {
    bool reached;
    const node *n = node_follow(d->root, key, &reached);
    return reached && !n->source->directory;
}

// The one group of the table that has this key, or NULL.
static const key_row *only_group_with(const key_table *table, const char *key, size_t *count) {
    const key_row *found = NULL;
    FOR_EACH_ROW(row, table) {
        if (row->type == KEY_TYPE_INCLUDE) {
            const key_row *inner = only_group_with(row->table, key, count);
            if (inner) found = inner;
        } else if (row->type == KEY_TYPE_GROUP && rows_follow(row->table, key, NULL)) {
            found = row;
            ++*count;
        }
    }
    return *count == 1 ? found : NULL;
}

void content_weapon_key(const char *weapon, const char *key, char *out, size_t capacity) {
    const key_table *weapon_table = rows_find(&settings_keys, "weapons", NULL)->table;
    snprintf(out, capacity, "%.*s", (int)strcspn(key, "."), key);
    bool own = rows_follow(weapon_table, key, NULL), top = rows_find(&settings_keys, out, NULL);
    size_t groups = 0;
    const key_row *group = own ? NULL : only_group_with(weapon_table, key, &groups);
    if (top && !own)
        snprintf(out, capacity, "%s", key);
    else
        snprintf(out, capacity, "weapons.%s.%s%s%s", weapon, group ? group->name : "",
                 group ? "." : "", key);
}

// The entry of a KEY_NAMED row that has this name, or NULL.
static const char *named_entry(const key_row *row, const char *owner, const char *name,
                               lockon_error *error) {
    choices c = {.wrong = name};
    for (size_t i = 0; i < (size_t)field_load(owner, row->count); i++) {
        const char *entry = owner + row->field.offset + i * row->stride;
        if (strcmp(entry + row->entry_name.offset, name) == 0) return entry;
        choices_add(&c, entry + row->entry_name.offset);
    }
    char advice[2 * sizeof c.list];
    error_set(error, "\"%.64s\" names nothing in %s; %s", name, row->name,
              choices_advice(&c, advice, sizeof advice));
    return NULL;
}

// Copies a dotted path's first key, and returns the rest.
static const char *first_key(const char *path, char out[KEY_PATH_BYTES]) {
    size_t length = strcspn(path, ".");
    snprintf(out, KEY_PATH_BYTES, "%.*s", (int)length, path);
    return path + length + (path[length] == '.');
}

bool content_key_facts(const settings *s, const char *key, key_facts *out, lockon_error *error) {
    char name[KEY_PATH_BYTES];
    const char *rest = first_key(key, name), *owner = (const char *)s;
    const key_table *table = &settings_keys;
    size_t offset = 0;
    const key_row *row = rows_find(table, name, &offset);
    if (row && row->type == KEY_TYPE_NAMED && *rest) {
        key = first_key(rest, name);
        table = row->table;
        owner = named_entry(row, owner + offset, name, error);
        if (!owner) return false;
    }
    offset = 0;
    row = rows_follow(table, key, &offset);
    *out = (key_facts){.is_whole = row && row->type == KEY_TYPE_INTEGER,
                       .is_idle = row && row->relevant && !row->relevant(owner + offset),
                       .unit = row ? row->unit : NULL};
    return true;
}

static void visit_restart_keys(const key_table *table, const char *owner, const char *prefix,
                               restart_visitor *visit, void *context) {
    FOR_EACH_ROW(row, table) {
        const char *value = owner + row->field.offset;
        char path[KEY_PATH_BYTES];
        snprintf(path, sizeof path, "%s%s%s", prefix, *prefix && *row->name ? "." : "", row->name);
        if (row->type == KEY_TYPE_GROUP || row->type == KEY_TYPE_INCLUDE) {
            visit_restart_keys(row->table, value, path, visit, context);
        } else if (row->restart) {
            bool is_text = row->type == KEY_TYPE_TEXT || row->type == KEY_TYPE_PATH;
            visit(context, *row->restart ? row->restart : path, value,
                  is_text ? strlen(value) : row->field.size);
        }
    }
}

void content_visit_restart_keys(const settings *s, const struct server_settings *server,
                                restart_visitor *visit, void *context) {
    if (s) visit_restart_keys(&settings_keys, (const char *)s, "", visit, context);
    if (server) visit_restart_keys(&server_keys, (const char *)server, "", visit, context);
}

static phrase print_settings(const settings *s) {
    phrase out = {0};
    phrase_add(&out, "version: %d\nextends: none", SETTINGS_FORMAT_VERSION);
    print_root(&out, &settings_keys, s, s);
    return out;
}

char *content_print(const settings *s) {
    phrase out = print_settings(s);
    phrase_add(&out, "\n");
    return phrase_finish(&out);
}

bool content_parse(const char *text, size_t size, settings *out, lockon_error *error) {
    document *d = document_create(DOCUMENT_EMPTY, error);
    bool ok = d && document_add_text(d, "settings", text, size, error) &&
              content_arena(d, out, NULL, error);
    document_destroy(d);
    return ok;
}

char *content_print_document(document *d, lockon_error *error) {
    document_checkpoint saved = document_save(d);
    struct {
        settings settings;
        level level;
        script_settings script;
        struct server_settings server;
    } *all = calloc(1, sizeof *all);
    char *text = NULL;
    error_set(error, "out of memory");
    if (all && read_settings(d, &all->settings, error) &&
        read_table(d, &level_keys, &all->level, error) && content_script(d, &all->script, error) &&
        content_server(d, &all->server, error)) {
        phrase out = print_settings(&all->settings);
        print_root(&out, &level_keys, &all->level, &all->settings);
        print_root(&out, &script_keys, &all->script, &all->settings);
        print_root(&out, &server_keys, &all->server, &all->settings);
        phrase_add(&out, "\n");
        text = phrase_finish(&out);
    }
    free(all);
    document_restore(d, saved);
    return text;
}
