// Layers: files, presets, `extends` and single keys.
#include "document.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/path.h"
#include "base/quantity.h"
#include "base/text.h"
#include "keys/rows.h"
#include "keys/tables.h"
#include "math/hash.h"
#include "phrase.h"
#include "yaml_reader.h"

enum { MAX_EXTENDS_DEPTH = 8, MAX_EXTENDS_FILES = 64, PRESET_NAME_BYTES = 64 };

// One call that adds a layer, with all that it extends.
typedef struct layering {
    document *document;
    lockon_error *error;
    int depth, files;
} layering;

static bool add_layer(layering *l, const node *layer);

char *document_read_file(const char *path, size_t limit_bytes, size_t *size, lockon_error *error) {
    FILE *file = path_open(path, "rb");
    // Pages that the file does not reach are never touched, and so cost nothing.
    char *bytes = file ? malloc(limit_bytes + 1) : NULL;
    if (bytes) *size = fread(bytes, 1, limit_bytes + 1, file);
    if (!bytes || ferror(file)) {
        error_set(error, "%s", strerror(errno));
        free(bytes);
        bytes = NULL;
    }
    if (file) fclose(file);
    return bytes;
}

static const source *make_source(document *d, const char *name, const char *directory,
                                 size_t directory_length, lockon_error *error) {
    source *s = pool_take(&d->pool, sizeof *s);
    if (s) s->name = pool_text(&d->pool, name, strlen(name));
    if (s && directory) s->directory = pool_text(&d->pool, directory, directory_length);
    if (s && s->name && (s->directory || !directory)) return s;
    error_set(error, "%s: out of memory", name);
    return NULL;
}

static bool add_bytes(layering *l, const source *from, const char *bytes, size_t size) {
    const node *layer = from ? yaml_read(&l->document->pool, from, bytes, size, l->error) : NULL;
    return layer && add_layer(l, layer);
}

// `at` is the `extends` that names the file, if one does.
static bool add_file(layering *l, const char *path, const node *at) {
    size_t size;
    lockon_error cause;
    char *bytes = document_read_file(path, MAX_SETTINGS_BYTES, &size, &cause);
    if (!bytes && at)
        return node_fail(l->error, at, "extends", "cannot read %s: %s", path, cause.message);
    if (!bytes) return error_fail(l->error, "cannot read %s: %s", path, cause.message);
    size_t directory_length = path_directory_length(path);
    bool ok =
        add_bytes(l, make_source(l->document, path, path, directory_length, l->error), bytes, size);
    free(bytes);
    return ok;
}

const embedded_file *preset_find(const char *name) {
    char file_name[PRESET_NAME_BYTES];
    snprintf(file_name, sizeof file_name, "%s.yaml", name);
    for (char *c = file_name; *c; c++)
        if (*c >= 'A' && *c <= 'Z') *c += 'a' - 'A';
    return embedded_find(preset_files, file_name);
}

static bool add_preset(layering *l, const char *name, const node *at) {
    char shown[2 * PRESET_NAME_BYTES];
    const embedded_file *file = preset_find(name);
    if (file) {
        snprintf(shown, sizeof shown, "preset %s", name);
        return add_bytes(l, make_source(l->document, shown, NULL, 0, l->error), file->bytes,
                         file->size);
    }
    choices c = {.wrong = name};
    for (file = preset_files; file->name; file++) {
        const char *stem = pool_text(&l->document->pool, file->name, strcspn(file->name, "."));
        if (stem) choices_add(&c, stem);
    }
    char advice[2 * sizeof c.list];
    choices_advice(&c, advice, sizeof advice);
    if (!at) return error_fail(l->error, "\"%.64s\" is no preset; %s", name, advice);
    return node_fail(l->error, at, "extends", "\"%.64s\" is no preset; %s", name, advice);
}

static bool add_parent(layering *l, const node *name) {
    if (name->kind != NODE_SCALAR)
        return node_fail(l->error, name, "extends", "expected a preset, a file or a list of them");
    if (name_find(KEY_NAMES("none"), name->text) == 0) {
        l->document->root = l->document->empty;
        return true;
    }
    if (l->depth == MAX_EXTENDS_DEPTH || l->files == MAX_EXTENDS_FILES)
        return node_fail(l->error, name, "extends",
                         "goes round in a circle, or past the limit of %d levels or %d files",
                         MAX_EXTENDS_DEPTH, MAX_EXTENDS_FILES);
    l->depth++;
    l->files++;
    char path[FILE_PATH_BYTES];
    bool ok = strpbrk(name->text, "./")
                  ? node_file_path(name, "extends", path, sizeof path, l->error) &&
                        add_file(l, path, name)
                  : add_preset(l, name->text, name);
    l->depth--;
    return ok;
}

static bool check_version(const node *version, lockon_error *error) {
    quantity q;
    if (version->kind == NODE_SCALAR && quantity_split(version->text, &q, NULL) && !*q.unit &&
        q.number == SETTINGS_FORMAT_VERSION)
        return true;
    char found[64];
    return node_fail(error, version, "version", "this release reads version %d, not %s",
                     SETTINGS_FORMAT_VERSION, node_describe(version, found, sizeof found));
}

// Keys that speak of the file itself. Those under x- are a place for anchors.
static bool is_about_the_file(const char *key, const void *unused) {
    (void)unused;
    return !strcmp(key, "version") || !strcmp(key, "extends") || !strcmp(key, "$schema") ||
           !strncmp(key, "x-", 2);
}

static bool add_layer(layering *l, const node *layer) {
    document *d = l->document;
    char found[64];
    // An empty file is a layer too, so that what it lacks is reported in its name.
    const node empty = {.source = layer->source, .line = layer->line, .kind = NODE_MAP};
    if (layer->kind == NODE_BLANK || layer->kind == NODE_NULL) layer = &empty;
    if (layer->kind != NODE_MAP)
        return node_fail(l->error, layer, "", "expected `key: value` lines, but found %s",
                         node_describe(layer, found, sizeof found));
    const node *version = node_get(layer, "version"), *parents = node_get(layer, "extends");
    if (version && !check_version(version, l->error)) return false;
    bool several = parents && parents->kind == NODE_LIST;
    for (uint32_t i = 0; parents && i < (several ? parents->count : 1); i++)
        if (!add_parent(l, several ? parents->items[i] : parents)) return false;
    const node *own = node_without(&d->pool, layer, is_about_the_file, NULL);
    const node *merged = own ? node_merge(&d->pool, d->root, own) : NULL;
    if (merged) d->root = merged;
    return merged || node_fail(l->error, layer, "", "out of memory");
}

bool document_states(const document *d, const char *key) {
    bool reached;
    const node *value = node_follow(d->root, key, &reached);
    return reached && value->kind != NODE_NULL;
}

uint64_t document_hash(const document *d, const char *key) {
    return node_hash(HASH_START, node_get(d->root, key));
}

uint64_t overlay_hash(const node *overlay) {
    return node_hash(HASH_START, overlay);
}

document_checkpoint document_save(const document *d) {
    return (document_checkpoint){d->root, d->pool.used_bytes};
}

void document_restore(document *d, document_checkpoint saved) {
    d->root = saved.root;
    pool_rewind(&d->pool, saved.allocated_bytes);
}

static bool keep_if(document *d, document_checkpoint saved, bool added) {
    if (!added) document_restore(d, saved);
    return added;
}

document *document_create(document_base base, lockon_error *error) {
    // The default profile comes first, so that its index is 0 in all settings.
    static const char empty[] = "targeting: {default: {}}";
    static const source defaults = {"defaults", NULL};
    document *d = calloc(1, sizeof *d);
    if (!d) {
        error_set(error, "out of memory");
        return NULL;
    }
    d->root = d->empty = yaml_read_value(&d->pool, &defaults, empty, error);
    if (d->root && (base == DOCUMENT_EMPTY || document_add_preset(d, "arena", error))) return d;
    document_destroy(d);
    return NULL;
}

void document_destroy(document *d) {
    if (d) pool_rewind(&d->pool, 0);
    free(d);
}

bool document_add_file(document *d, const char *path, lockon_error *error) {
    document_checkpoint saved = document_save(d);
    return keep_if(d, saved, add_file(&(layering){.document = d, .error = error}, path, NULL));
}

bool document_add_preset(document *d, const char *name, lockon_error *error) {
    document_checkpoint saved = document_save(d);
    return keep_if(d, saved, add_preset(&(layering){.document = d, .error = error}, name, NULL));
}

bool document_add_text(document *d, const char *name, const char *text, size_t size,
                       lockon_error *error) {
    document_checkpoint saved = document_save(d);
    const source *from = make_source(d, name, NULL, 0, error);
    return keep_if(d, saved,
                   add_bytes(&(layering){.document = d, .error = error}, from, text, size));
}

bool document_add_overlay(document *d, const node *overlay, lockon_error *error) {
    for (uint32_t i = 0; overlay && i < overlay->count; i++) {
        const node *key = overlay->pairs[i].key;
        if (rows_find(&server_keys, key->text, NULL))
            return node_fail(error, key, key->text,
                             "holds for the whole server, so it belongs at the top of the file");
    }
    document_checkpoint saved = document_save(d);
    return !overlay ||
           keep_if(d, saved, add_layer(&(layering){.document = d, .error = error}, overlay));
}

static const node *make_scalar(pool *p, const source *from, const char *text, size_t length) {
    node *n = pool_take(p, sizeof *n);
    if (n) *n = (node){.source = from, .kind = NODE_SCALAR, .text = pool_text(p, text, length)};
    return n && n->text ? n : NULL;
}

// {a: {b: value}} from "a.b".
static const node *nest(pool *p, const char *key, const node *value) {
    size_t length = strcspn(key, ".");
    node *map = pool_take(p, sizeof *map);
    node_pair *pair = pool_take(p, sizeof *pair);
    if (!map || !pair) return NULL;
    pair->key = make_scalar(p, value->source, key, length);
    pair->value = key[length] ? nest(p, key + length + 1, value) : value;
    *map = (node){.source = value->source, .kind = NODE_MAP, .pairs = pair, .count = 1};
    return pair->key && pair->value ? map : NULL;
}

static bool set_key(document *d, const char *origin, const char *key, const char *text,
                    bool is_yaml, lockon_error *error) {
    if (strlen(key) >= KEY_PATH_BYTES)
        return error_fail(error, "%s: a key has at most %d bytes", origin, KEY_PATH_BYTES - 1);
    if (!text_is_utf8(text, strlen(text)))
        return error_fail(error, "%s: %s: the value is not UTF-8", origin, key);
    const source *from = make_source(d, origin, "", 0, error);
    if (!from) return false;
    const node *value = is_yaml ? yaml_read_value(&d->pool, from, text, error)
                                : make_scalar(&d->pool, from, text, strlen(text));
    if (!value && is_yaml) return false;
    const node *layer = value ? nest(&d->pool, key, value) : NULL;
    if (!layer) return error_fail(error, "%s: out of memory", origin);
    return add_layer(&(layering){.document = d, .error = error}, layer);
}

bool document_set(document *d, const char *origin, const char *key, const char *value,
                  lockon_error *error) {
    document_checkpoint saved = document_save(d);
    return keep_if(d, saved, set_key(d, origin, key, value, true, error));
}

bool document_set_text(document *d, const char *origin, const char *key, const char *text,
                       lockon_error *error) {
    document_checkpoint saved = document_save(d);
    return keep_if(d, saved, set_key(d, origin, key, text, false, error));
}
