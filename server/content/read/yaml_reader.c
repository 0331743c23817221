#include "yaml_reader.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "base/buffer.h"
#include "base/limits.h"
#include "content/encoding.h"
#include "mend.h"

enum {
    MAX_VALUES = 1 << 20, // with every alias expanded
    MAX_KEYS = 256,       // in one mapping, since finding a key takes a scan
    MAX_ANCHORS = 1024,
    TEXT_BYTES_PER_VALUE = 64, // so that aliases cannot multiply a long text either
};

typedef struct anchor {
    const char *name;
    const node *value;
    size_t values;
    int height;
} anchor;

typedef struct reader {
    yaml_parser_t parser;
    yaml_event_t event;
    pool *pool;
    const source *source;
    const char *text;
    bool has_lines;
    lockon_error *error;
    char path[KEY_PATH_BYTES];
    const node **stack; // the children of every open list and mapping
    size_t stack_count, stack_capacity;
    anchor anchors[MAX_ANCHORS];
    size_t anchor_count, values;
    int deepest; // within the value being read
} reader;

static node place(const reader *r, size_t line_from_0) {
    return (node){.source = r->source, .line = r->has_lines ? (uint32_t)line_from_0 + 1 : 0};
}

#define FAIL_HERE(r, ...) \
    (node_fail((r)->error, (const node[]){place(r, (r)->event.start_mark.line)}, (r)->path, \
               __VA_ARGS__), \
     false)

static const char *next_line(const char *text) {
    text += strcspn(text, "\r\n");
    return *text ? text + 1 + (text[0] == '\r' && text[1] == '\n') : NULL;
}

// libyaml decodes ahead of what it parses, so this has only an offset, and belongs to no key.
static bool fail_decoding(const reader *r) {
    const yaml_parser_t *p = &r->parser;
    size_t line = 0;
    for (const char *c = r->text; (c = next_line(c)) && c <= r->text + p->problem_offset;) line++;
    node at = place(r, line);
    if (p->problem_value > 0 && strstr(p->problem, "control"))
        return node_fail(r->error, &at, "", "not valid YAML: %s", p->problem);
    return node_fail(r->error, &at, "", "this line is not UTF-8 or UTF-16; save the file as UTF-8");
}

static bool fail_syntax(reader *r) {
    const yaml_parser_t *p = &r->parser;
    if (p->error == YAML_READER_ERROR) return fail_decoding(r);
    size_t line = p->problem_mark.line;
    node at = place(r, line);
    const char *start = r->text, *problem = p->problem;
    for (size_t i = 0; i < line && next_line(start); i++) start = next_line(start);
    if (!problem) problem = "out of memory";
    if (!p->flow_level && start[strspn(start, " -")] == '\t')
        return node_fail(r->error, &at, r->path, "a tab indents this line; YAML needs spaces");
    if (strncmp(start, "```", 3) == 0)
        return node_fail(r->error, &at, r->path, "this line is a Markdown fence; remove it");
    if (!p->context || p->context_mark.line == line)
        return node_fail(r->error, &at, r->path, "not valid YAML: %s", problem);
    return node_fail(r->error, &at, r->path, "not valid YAML: %s, %s from line %zu", problem,
                     p->context, p->context_mark.line + 1);
}

static bool advance(reader *r) {
    yaml_event_delete(&r->event);
    return yaml_parser_parse(&r->parser, &r->event) || fail_syntax(r);
}

static bool push(reader *r, const node *n) {
    if (!array_reserve(&r->stack, &r->stack_capacity, r->stack_count + 1, sizeof(const node *)))
        return FAIL_HERE(r, "out of memory");
    r->stack[r->stack_count++] = n;
    return true;
}

static bool grow(reader *r, size_t values, int depth) {
    r->values += values;
    if (depth > r->deepest) r->deepest = depth;
    if (depth > MAX_SETTINGS_DEPTH)
        return FAIL_HERE(r, "nested deeper than the limit of %d levels", MAX_SETTINGS_DEPTH);
    if (r->values > MAX_VALUES)
        return FAIL_HERE(r, "past the limit of %d values, with aliases expanded", MAX_VALUES);
    return true;
}

static bool read_value(reader *r, int depth, const node **out);

static bool spells_null(const char *text) {
    return !strcmp(text, "null") || !strcmp(text, "Null") || !strcmp(text, "NULL") ||
           !strcmp(text, "~");
}

#define CORE_TAG_PREFIX "tag:yaml.org,2002:"

static const char *tag_of(const yaml_event_t *e) {
    switch (e->type) {
    case YAML_SCALAR_EVENT: return (const char *)e->data.scalar.tag;
    case YAML_SEQUENCE_START_EVENT: return (const char *)e->data.sequence_start.tag;
    default: return (const char *)e->data.mapping_start.tag;
    }
}

// Gives YAML's own tags their meaning. Any other asks for something that this reader does not do,
// such as !env or !include, and to drop it would leave a value that its writer never meant.
static bool apply_tag(reader *r, const char *tag, node *n) {
    bool is_text = n->kind != NODE_LIST && n->kind != NODE_MAP;
    if (strcmp(tag, "!") == 0) tag = is_text ? YAML_STR_TAG : NULL;
    if (!tag) return true;
    bool is_core = strncmp(tag, CORE_TAG_PREFIX, strlen(CORE_TAG_PREFIX)) == 0;
    const char *name = is_core ? tag + strlen(CORE_TAG_PREFIX) : "";
    bool fits;
    if (!strcmp(name, "str")) {
        fits = is_text;
        if (fits) n->kind = NODE_SCALAR;
    } else if (!strcmp(name, "null")) {
        fits = is_text && (!*n->text || spells_null(n->text));
        if (fits) n->kind = NODE_NULL;
    } else if (!strcmp(name, "int") || !strcmp(name, "float") || !strcmp(name, "bool") ||
               !strcmp(name, "merge")) {
        fits = n->kind == NODE_SCALAR; // its key knows how to read it
    } else if (!strcmp(name, "seq") || !strcmp(name, "map")) {
        fits = n->kind == (*name == 's' ? NODE_LIST : NODE_MAP);
    } else {
        return node_fail(r->error, n, r->path,
                         "the tag %s%.64s is not supported; write the value itself, in quotes if "
                         "it starts with !",
                         is_core ? "!!" : "", is_core ? name : tag);
    }
    char found[64];
    return fits || node_fail(r->error, n, r->path, "the tag !!%s does not fit %s", name,
                             node_describe(n, found, sizeof found));
}

static bool read_scalar(reader *r, int depth, node *n) {
    const char *text = (const char *)r->event.data.scalar.value;
    size_t length = r->event.data.scalar.length;
    if (strlen(text) != length) return FAIL_HERE(r, "text cannot hold a NUL character");
    n->kind = NODE_SCALAR;
    n->quoted = r->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    if (!n->quoted) {
        if (!length) n->kind = NODE_BLANK;
        if (spells_null(text)) n->kind = NODE_NULL;
    }
    n->text = pool_text(r->pool, text, length);
    if (!n->text) return FAIL_HERE(r, "out of memory");
    return grow(r, 1 + length / TEXT_BYTES_PER_VALUE, depth);
}

static bool read_list(reader *r, int depth, node *n) {
    size_t base = r->stack_count, path_length = strlen(r->path);
    if (!grow(r, 1, depth + 1)) return false;
    for (;;) {
        if (!advance(r)) return false;
        if (r->event.type == YAML_SEQUENCE_END_EVENT) break;
        snprintf(r->path + path_length, sizeof r->path - path_length, "[%u]", n->count++);
        const node *item;
        if (!read_value(r, depth + 1, &item) || !push(r, item)) return false;
        r->path[path_length] = '\0';
    }
    const node **items = pool_take(r->pool, n->count * sizeof(const node *));
    if (!items) return FAIL_HERE(r, "out of memory");
    for (uint32_t i = 0; i < n->count; i++) items[i] = r->stack[base + i];
    r->stack_count = base;
    n->kind = NODE_LIST;
    n->items = items;
    return true;
}

// The earlier key of that text in the mapping whose pairs start at `base`.
static const node *open_key(const reader *r, size_t base, const char *text) {
    for (size_t i = base; i < r->stack_count; i += 2)
        if (strcmp(r->stack[i]->text, text) == 0) return r->stack[i];
    return NULL;
}

static bool push_pair(reader *r, size_t base, const node *key, const node *value) {
    if (r->stack_count - base >= 2 * (size_t)MAX_KEYS)
        return FAIL_HERE(r, "past the limit of %d keys in one mapping", MAX_KEYS);
    return push(r, key) && push(r, value);
}

// `<<`: the mapping's own keys win, then those of the earlier source.
static bool merge_keys(reader *r, size_t base, const node *merged) {
    bool several = merged->kind == NODE_LIST;
    for (uint32_t i = 0; i < (several ? merged->count : 1); i++) {
        const node *map = several ? merged->items[i] : merged;
        if (map->kind != NODE_MAP)
            return node_fail(r->error, map, r->path, "<< takes a mapping or a list of mappings");
        for (const node_pair *pair = map->pairs; pair < map->pairs + map->count; pair++)
            if (!open_key(r, base, pair->key->text) && !push_pair(r, base, pair->key, pair->value))
                return false;
    }
    return true;
}

// In {a: 1,5} YAML sees the value 1 and then a key 5 with no value.
static bool check_decimal_comma(reader *r, size_t base, const node *key, const node *value) {
    if (r->stack_count == base || value->kind != NODE_BLANK || !isdigit((uint8_t)*key->text))
        return true;
    const node *before = r->stack[r->stack_count - 1];
    if (before->kind != NODE_SCALAR) return true;
    size_t length = strlen(r->path);
    snprintf(r->path + length, sizeof r->path - length, "%s%s", length ? "." : "",
             r->stack[r->stack_count - 2]->text);
    return node_fail(r->error, key, r->path,
                     "\"%.40s,%.40s\" has a decimal comma or a thousands separator; write numbers "
                     "like 1234.5",
                     before->text, key->text);
}

static bool read_pair(reader *r, int depth, size_t base, node_pair *merged) {
    size_t path_length = strlen(r->path);
    const node *key, *value;
    if (!read_value(r, depth, &key)) return false;
    if (key->kind == NODE_LIST || key->kind == NODE_MAP)
        return node_fail(r->error, key, r->path, "a key must be plain text");
    snprintf(r->path + path_length, sizeof r->path - path_length, "%s%s", path_length ? "." : "",
             key->text);
    bool merges = strcmp(key->text, "<<") == 0;
    const node *first = merges ? merged->key : open_key(r, base, key->text);
    if (first)
        return node_fail(r->error, key, r->path, "duplicate key; it is already set on line %u",
                         first->line);
    if (!advance(r) || !read_value(r, depth, &value)) return false;
    r->path[path_length] = '\0';
    if (merges) *merged = (node_pair){key, value};
    return merges || (check_decimal_comma(r, base, key, value) && push_pair(r, base, key, value));
}

static bool read_map(reader *r, int depth, node *n) {
    size_t base = r->stack_count;
    node_pair merged = {0};
    if (!grow(r, 1, depth + 1)) return false;
    for (;;) {
        if (!advance(r)) return false;
        if (r->event.type == YAML_MAPPING_END_EVENT) break;
        if (!read_pair(r, depth + 1, base, &merged)) return false;
    }
    if (merged.key && !merge_keys(r, base, merged.value)) return false;
    n->count = (uint32_t)((r->stack_count - base) / 2);
    node_pair *pairs = pool_take(r->pool, n->count * sizeof *pairs);
    if (!pairs) return FAIL_HERE(r, "out of memory");
    for (size_t i = 0; i < n->count; i++)
        pairs[i] = (node_pair){r->stack[base + 2 * i], r->stack[base + 2 * i + 1]};
    r->stack_count = base;
    n->kind = NODE_MAP;
    n->pairs = pairs;
    return true;
}

// An anchor counts only once its value is complete, so no tree can hold itself.
static bool read_alias(reader *r, int depth, const node **out) {
    const char *name = (const char *)r->event.data.alias.anchor;
    for (size_t i = r->anchor_count; i-- > 0;) {
        const anchor *a = &r->anchors[i];
        if (strcmp(a->name, name) != 0) continue;
        // On the alias's own line, where a value that does not suit its place has to be changed.
        node *n = pool_take(r->pool, sizeof *n);
        if (!n) return FAIL_HERE(r, "out of memory");
        *n = *a->value;
        n->line = place(r, r->event.start_mark.line).line;
        *out = n;
        return grow(r, a->values, depth + a->height);
    }
    return FAIL_HERE(r, "*%.64s refers to no complete &%.64s above it", name, name);
}

static const char *anchor_name(const yaml_event_t *e) {
    switch (e->type) {
    case YAML_SCALAR_EVENT: return (const char *)e->data.scalar.anchor;
    case YAML_SEQUENCE_START_EVENT: return (const char *)e->data.sequence_start.anchor;
    default: return (const char *)e->data.mapping_start.anchor;
    }
}

// Reads the value that starts at the current event, inside `depth` lists and mappings.
static bool read_value(reader *r, int depth, const node **out) {
    if (r->event.type == YAML_ALIAS_EVENT) return read_alias(r, depth, out);
    node *n = pool_take(r->pool, sizeof *n);
    const char *stated = anchor_name(&r->event);
    const char *name = stated ? pool_text(r->pool, stated, strlen(stated)) : NULL;
    const char *tagged = tag_of(&r->event);
    const char *tag = tagged ? pool_text(r->pool, tagged, strlen(tagged)) : NULL;
    if (!n || (stated && !name) || (tagged && !tag)) return FAIL_HERE(r, "out of memory");
    *n = place(r, r->event.start_mark.line);
    *out = n;
    size_t values_before = r->values;
    int deepest_before = r->deepest;
    r->deepest = depth;
    bool read = r->event.type == YAML_SCALAR_EVENT           ? read_scalar(r, depth, n)
                : r->event.type == YAML_SEQUENCE_START_EVENT ? read_list(r, depth, n)
                                                             : read_map(r, depth, n);
    if (!read || (tag && !apply_tag(r, tag, n))) return false;
    if (name && r->anchor_count == MAX_ANCHORS)
        return FAIL_HERE(r, "past the limit of %d anchors", MAX_ANCHORS);
    if (name)
        r->anchors[r->anchor_count++] =
            (anchor){name, n, r->values - values_before, r->deepest - depth};
    if (deepest_before > r->deepest) r->deepest = deepest_before;
    return true;
}

static bool read_stream(reader *r, const node **root) {
    node *blank = pool_take(r->pool, sizeof *blank);
    if (!blank) return FAIL_HERE(r, "out of memory");
    *blank = place(r, 0);
    *root = blank;
    while (advance(r)) {
        if (r->event.type == YAML_STREAM_END_EVENT) return true;
        if (r->event.type != YAML_DOCUMENT_START_EVENT) continue;
        const node *value;
        if (!advance(r) || !read_value(r, 0, &value)) return false;
        if (value->kind == NODE_BLANK) continue;
        if (*root != blank)
            return node_fail(r->error, value, "", "a second YAML document; a file holds one");
        *root = value;
    }
    return false;
}

static const node *read_text(pool *p, const source *from, const char *bytes, size_t size,
                             bool has_lines, lockon_error *error) {
    const node whole = {.source = from}, *root = NULL;
    if (size > MAX_SETTINGS_BYTES) {
        node_fail(error, &whole, "", "larger than the limit of %d MiB", MAX_SETTINGS_BYTES >> 20);
        return NULL;
    }
    lockon_error cause;
    char *text = encoding_to_utf8(bytes, &size, &cause);
    if (!text) {
        node_fail(error, &whole, "", "%s", cause.message);
        return NULL;
    }
    size = mend_yaml(text, size);
    reader *r = calloc(1, sizeof *r);
    if (r && yaml_parser_initialize(&r->parser)) {
        r->pool = p;
        r->source = from;
        r->text = text;
        r->has_lines = has_lines;
        r->error = error;
        yaml_parser_set_input_string(&r->parser, (const unsigned char *)text, size);
        yaml_parser_set_encoding(&r->parser, YAML_UTF8_ENCODING);
        if (!read_stream(r, &root)) root = NULL;
        yaml_event_delete(&r->event);
        yaml_parser_delete(&r->parser);
        free(r->stack);
    } else {
        node_fail(error, &whole, "", "out of memory");
    }
    free(r);
    free(text);
    return root;
}

const node *yaml_read(pool *p, const source *from, const char *bytes, size_t size,
                      lockon_error *error) {
    return read_text(p, from, bytes, size, true, error);
}

const node *yaml_read_value(pool *p, const source *from, const char *text, lockon_error *error) {
    return read_text(p, from, text, strlen(text), false, error);
}
