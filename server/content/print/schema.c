// The schema describes the usual spelling of each value; the reader accepts more.
#include <jansson.h>
#include <math.h>
#include <stdio.h>

#include "base/quantity.h"
#include "content/manual.h"
#include "keys/rows.h"
#include "keys/tables.h"
#include "keys/value.h"
#include "phrase.h"
#include "read/document.h"

#define NUMBER_PATTERN "^[-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)? ?"

static const key_table *const arena_tables[] = {&settings_keys, &level_keys, &script_keys};

static json_t *describe_row(const key_row *row, bool in_list);

static json_t *number(double value) {
    return value == floor(value) ? json_integer((json_int_t)value) : json_real(value);
}

static json_t *ranged(const key_row *row) {
    return json_pack("{ss so so}", "type", row->type == KEY_TYPE_INTEGER ? "integer" : "number",
                     "minimum", number(row->min), "maximum", number(row->max));
}

static json_t *with_unit(const char *units) {
    return json_pack("{ss ss+}", "type", "string", "pattern", NUMBER_PATTERN, units);
}

static json_t *names_of(const key_row *row) {
    json_t *names = json_array();
    for (uint32_t i = 0; i < row->names->count; i++)
        if (value_takes_name(row, i))
            json_array_append_new(names, json_string(row->names->names[i]));
    return json_pack("{so}", "enum", names);
}

static json_t *extends_property(void) {
    return json_pack("{ss s[ss] s{ss}}", "description",
                     "Presets or files that this one is laid over.", "type", "string", "array",
                     "items", "type", "string");
}

// An overlay takes an arena's keys, which the top level already describes.
static void add_arena_properties(json_t *properties) {
    json_object_set_new(properties, "extends", extends_property());
    for (size_t i = 0; i < sizeof arena_tables / sizeof(key_table *); i++) {
        FOR_EACH_ROW(row, arena_tables[i]) {
            if (!json_object_get(properties, row->name))
                json_object_set_new(properties, row->name,
                                    json_pack("{ss+}", "$ref", "#/properties/", row->name));
        }
    }
}

// Only the element of a list must be complete, since anything else may lie over a lower layer.
static void add_properties(json_t *object, const key_table *table, bool in_list) {
    json_t *properties = json_object_get(object, "properties");
    FOR_EACH_ROW(row, table) {
        if (row->type == KEY_TYPE_INCLUDE) {
            add_properties(object, row->table, in_list);
        } else if (row_takes_the_rest(row)) {
            add_arena_properties(properties);
        } else {
            json_object_set_new(properties, row->name, describe_row(row, in_list));
            if (!in_list || !row_is_required(row) || row->relevant) continue;
            if (!json_object_get(object, "required"))
                json_object_set_new(object, "required", json_array());
            json_array_append_new(json_object_get(object, "required"), json_string(row->name));
        }
    }
}

static json_t *describe_table(const key_table *table, bool in_list) {
    json_t *object = json_pack("{s[ss] sb s{}}", "type", "object", "null", "additionalProperties",
                               false, "properties");
    if (table) add_properties(object, table, in_list);
    return object;
}

static json_t *describe_named(const key_row *row) {
    json_t *entry = describe_table(row->table, false);
    json_t *properties = json_object_get(entry, "properties");
    if (!json_object_get(properties, "extends"))
        json_object_set_new(properties, "extends",
                            json_pack("{ss ss}", "description", "The entry that this one changes.",
                                      "type", "string"));
    return json_pack("{s[ss] so}", "type", "object", "null", "additionalProperties", entry);
}

// Adds each form that the value may take.
static void add_forms(json_t *forms, const key_row *row, bool in_list) {
    json_t *form;
    switch (row->type) {
    case KEY_TYPE_BOOL: form = json_pack("{ss}", "type", "boolean"); break;
    case KEY_TYPE_INTEGER:
    case KEY_TYPE_NUMBER:
        form = ranged(row);
        if (row->unit) json_array_append_new(forms, with_unit("[a-z%\xc2\xb0]"));
        break;
    case KEY_TYPE_DURATION: form = with_unit("(s|ms|frames?|min|h)$"); break;
    case KEY_TYPE_TURN_RATE: form = with_unit("(deg|\xc2\xb0)/(s|frame)$"); break;
    case KEY_TYPE_ENUM: form = names_of(row); break;
    case KEY_TYPE_FLAGS:
        form = json_pack("{ss so}", "type", "array", "items", names_of(row));
        break;
    case KEY_TYPE_VEC3:
        form = json_pack("{ss si si so}", "type", "array", "minItems", 3, "maxItems", 3, "items",
                         ranged(row));
        break;
    case KEY_TYPE_GROUP:
        form = describe_table(row->table, in_list);
        if (row->enabled.size)
            json_array_append_new(forms, json_pack("{s[ssbb]}", "enum", "off", "on", false, true));
        break;
    case KEY_TYPE_NAMED: form = describe_named(row); break;
    case KEY_TYPE_LIST:
        form = json_pack("{ss sI so}", "type", "array", "maxItems", (json_int_t)row->capacity,
                         "items", describe_row(row->item, true));
        break;
    case KEY_TYPE_DATA: form = json_pack("{ss}", "type", "object"); break;
    case KEY_TYPE_OVERLAY:
        form = describe_table(NULL, false);
        add_arena_properties(json_object_get(form, "properties"));
        break;
    default: form = json_pack("{s[ss]}", "type", "string", "integer"); break;
    }
    json_array_insert_new(forms, 0, form);
    for (const key_word *w = value_words(row); w->word; w++) {
        json_array_append_new(forms, json_pack("{ss}", "const", w->word));
        // YAML 1.1 tools read these words as booleans.
        if (value_truth(w->word) >= 0)
            json_array_append_new(forms, json_pack("{sb}", "const", value_truth(w->word)));
    }
}

static json_t *describe_row(const key_row *row, bool in_list) {
    json_t *schema = json_object(), *forms = json_array();
    if (row->help && *row->help) {
        phrase text = {0};
        phrase_add(&text, "%s%s", row->help, row_restart_note(row));
        if (row->fallback && *row->fallback) phrase_add(&text, " Default: %s.", row->fallback);
        char *description = phrase_finish(&text);
        json_object_set_new(schema, "description", json_string(description));
        free(description);
    }
    add_forms(forms, row, in_list);
    bool is_object = row->table || row->type == KEY_TYPE_OVERLAY;
    if (!in_list && !is_object) json_array_append_new(forms, json_pack("{ss}", "type", "null"));
    if (json_array_size(forms) == 1)
        json_object_update(schema, json_array_get(forms, 0));
    else
        json_object_set(schema, "anyOf", forms);
    json_decref(forms);
    return schema;
}

char *manual_schema(const key_table *scenario_keys) {
    json_t *root = json_pack("{ss ss s{s{}}}", "$schema", "http://json-schema.org/draft-07/schema#",
                             "title", scenario_keys ? "Lockon scenario" : "Lockon settings",
                             "patternProperties", "^(x-|\\$schema$)");
    json_t *object = describe_table(NULL, false);
    json_t *properties = json_object_get(object, "properties");
    json_object_set_new(properties, "version",
                        json_pack("{ss si}", "description", "The version of the file format.",
                                  "const", SETTINGS_FORMAT_VERSION));
    json_object_set_new(properties, "extends", extends_property());
    for (size_t i = 0; i < sizeof arena_tables / sizeof(key_table *); i++)
        add_properties(object, arena_tables[i], false);
    add_properties(object, scenario_keys ? scenario_keys : &server_keys, false);
    json_object_update(root, object);
    char *text = json_dumps(root, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    json_decref(object);
    json_decref(root);
    return text;
}
