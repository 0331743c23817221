#include "script/program.h"

#include <dirent.h>
#include <errno.h>
#include <lauxlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/quantity.h"
#include "base/text.h"
#include "chunks.h"
#include "math/hash.h"
#include "os/file.h"

enum { MAX_FILE_BYTES = 1 << 20, MAX_MODULE_BYTES = 8 << 20, MAX_MODULES = 1024 };

static const char SUFFIX[] = ".lua";

static int keep_code(lua_State *L, const void *bytes, size_t size, void *code) {
    (void)L;
    buffer_append(code, bytes, size);
    return 0;
}

// A first line of `#!` is left out, but still counts.
static bool compile(chunk *c, const char *file, const char *text, size_t size,
                    lockon_error *error) {
    size_t start;
    lockon_error cause;
    if (!text_find_start(text, size, &start, &cause))
        return error_fail(error, "%s: %s", file, cause.message);
    if (start < size && text[start] == LUA_SIGNATURE[0])
        return error_fail(error, "%s is compiled; give its source", file);
    if (start < size && text[start] == '#')
        while (start < size && text[start] != '\n') start++;
    lua_State *L = luaL_newstate();
    if (!L) return error_fail(error, "out of memory");
    char label[NAME_MAX + 2];
    snprintf(label, sizeof label, "@%s", file);
    int status = luaL_loadbufferx(L, text + start, size - start, label, "t");
    if (status == LUA_OK)
        lua_dump(L, keep_code, &c->code, false);
    else
        error_set(error, "%s%s%s", status == LUA_ERRSYNTAX ? "" : file,
                  status == LUA_ERRSYNTAX ? "" : ": ", lua_tostring(L, -1));
    lua_close(L);
    return status == LUA_OK && (!c->code.failed || error_fail(error, "out of memory"));
}

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// Opening a pipe could block for good.
static bool compile_file(chunk *c, const char *path, lockon_error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return error_fail(error, "%s is not a file", path);
    size_t size;
    char *text = file_read(path, MAX_FILE_BYTES, &size, error);
    bool compiled = text && compile(c, file_name(path), text, size, error);
    free(text);
    return compiled;
}

// ---- The settings become a chunk too, so that a match makes its own tables of them.

static void write_text(byte_buffer *out, const char *text) {
    buffer_append(out, text, strlen(text));
}

static void write_string(byte_buffer *out, const char *text) {
    write_text(out, "'");
    for (; *text; text++) {
        char escape[8];
        snprintf(escape, sizeof escape, "\\%03u", (uint8_t)*text);
        write_text(out, escape);
    }
    write_text(out, "'");
}

static void write_datum(byte_buffer *out, datum d) {
    char number[QUANTITY_TEXT_BYTES];
    switch (d.kind) {
    case DATUM_NONE: write_text(out, "nil"); return;
    case DATUM_BOOLEAN: write_text(out, d.number != 0 ? "true" : "false"); return;
    case DATUM_NUMBER: write_text(out, quantity_format(d.number, false, number)); return;
    case DATUM_TEXT: write_string(out, d.text); return;
    case DATUM_COLLECTION: break;
    }
    write_text(out, "{");
    for (size_t i = 0; i < d.count; i++) {
        write_text(out, "[");
        write_datum(out, datum_key(d, i));
        write_text(out, "]=");
        write_datum(out, datum_item(d, i));
        write_text(out, ",");
    }
    write_text(out, "}");
}

static bool compile_settings(chunk *c, const struct node *data, lockon_error *error) {
    byte_buffer text = {0};
    write_text(&text, "return ");
    write_datum(&text, data ? datum_of(data) : (datum){.kind = DATUM_COLLECTION});
    bool compiled = text.failed ? error_fail(error, "out of memory")
                                : compile(c, "scriptSettings", (char *)text.data, text.size, error);
    buffer_free(&text);
    return compiled;
}

// ---- The files beside it. A match cannot wait for the disk, so all are read now.

static int is_lua_file(const struct dirent *entry) {
    size_t size = strlen(entry->d_name);
    return entry->d_name[0] != '.' && size > strlen(SUFFIX) &&
           strcmp(entry->d_name + size - strlen(SUFFIX), SUFFIX) == 0;
}

// False without memory.
static bool add_module(script_program *p, const char *folder, const char *file, size_t *bytes) {
    if (!ARRAY_RESERVE(p->modules, p->module_capacity, p->module_count + 1)) return false;
    chunk *c = &p->modules[p->module_count++];
    *c = (chunk){.name = strndup(file, strlen(file) - strlen(SUFFIX))};
    char path[SCRIPT_PATH_BYTES + NAME_MAX];
    snprintf(path, sizeof path, "%s%s", folder, file);
    lockon_error cause;
    error_set(&cause, "the Lua files beside the script pass %d MiB", MAX_MODULE_BYTES >> 20);
    bool compiled = *bytes <= MAX_MODULE_BYTES && compile_file(c, path, &cause);
    *bytes += c->code.size;
    if (!compiled) c->fault = strdup(cause.message);
    return c->name && (compiled || c->fault);
}

static bool add_modules(script_program *p, const char *script_path, lockon_error *error) {
    char folder[SCRIPT_PATH_BYTES];
    const char *own = file_name(script_path);
    snprintf(folder, sizeof folder, "%.*s", (int)(own - script_path), script_path);
    struct dirent **entries;
    int count = scandir(*folder ? folder : ".", &entries, is_lua_file, alphasort);
    if (count < 0)
        return error_fail(error, "cannot list the folder of %s: %s", script_path, strerror(errno));
    bool added = count <= MAX_MODULES || error_fail(error, "more than %d Lua files are beside %s",
                                                    MAX_MODULES, script_path);
    size_t bytes = 0;
    for (int i = 0; i < count; i++) {
        if (added && strcmp(entries[i]->d_name, own) != 0)
            added = add_module(p, folder, entries[i]->d_name, &bytes) ||
                    error_fail(error, "out of memory");
        free(entries[i]);
    }
    free(entries);
    return added;
}

// ---- The whole

static uint64_t chunk_hash(uint64_t h, const chunk *c) {
    h = hash_text(hash_text(h, c->name ? c->name : ""), c->fault ? c->fault : "");
    return hash_bytes(h, c->code.data, c->code.size);
}

static void chunk_free(chunk *c) {
    free(c->name);
    free(c->fault);
    buffer_free(&c->code);
}

static void destroy(script_program *p) {
    chunk_free(&p->main);
    chunk_free(&p->settings);
    for (size_t i = 0; i < p->module_count; i++) chunk_free(&p->modules[i]);
    free(p->modules);
    free(p);
}

static script_program *begin(const script_settings *keys, lockon_error *error) {
    script_program *p = calloc(1, sizeof *p);
    if (!p || !(p->main.name = strdup(file_name(keys->file)))) {
        free(p);
        error_set(error, "out of memory");
        return NULL;
    }
    p->references = 1;
    p->memory_bytes = (size_t)keys->memory_mib << 20;
    p->time_s = keys->time_s;
    return p;
}

static script_program *finish(script_program *p, bool compiled, const script_settings *keys,
                              lockon_error *error) {
    if (!compiled || !compile_settings(&p->settings, keys->data, error)) {
        if (p) destroy(p);
        return NULL;
    }
    p->hash = hash_float(hash_u64(HASH_START, p->memory_bytes), (float)p->time_s);
    p->hash = chunk_hash(chunk_hash(p->hash, &p->main), &p->settings);
    for (size_t i = 0; i < p->module_count; i++) p->hash = chunk_hash(p->hash, &p->modules[i]);
    return p;
}

script_program *script_program_read(const script_settings *keys, lockon_error *error) {
    script_program *p = begin(keys, error);
    bool compiled =
        p && compile_file(&p->main, keys->file, error) && add_modules(p, keys->file, error);
    return finish(p, compiled, keys, error);
}

script_program *script_program_parse(const script_settings *keys, const char *text, size_t size,
                                     lockon_error *error) {
    script_program *p = begin(keys, error);
    return finish(p, p && compile(&p->main, p->main.name, text, size, error), keys, error);
}

script_program *script_program_retain(script_program *p) {
    if (p) p->references++;
    return p;
}

void script_program_release(script_program *p) {
    if (p && --p->references == 0) destroy(p);
}

bool script_program_equals(const script_program *a, const script_program *b) {
    return a && b ? a->hash == b->hash : a == b;
}
