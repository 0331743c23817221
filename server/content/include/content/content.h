// From YAML to checked settings.
//
// A document is a stack of layers: a base, then files, texts and single keys, each laid over what
// came before. Nothing is checked against the keys until it is read. Every error has the form
// "file:line: key: what is wrong and what is allowed". A document is for one thread at a time.
#ifndef CONTENT_CONTENT_H
#define CONTENT_CONTENT_H

#include "base/embedded.h"
#include "content/keys.h"

typedef struct document document;
struct map;
struct node;
struct server_settings;
struct settings;

// The built-in presets, each named NAME.yaml and starting with a comment that says what it is.
extern const embedded_file preset_files[];

// By its NAME in any letter case, or NULL.
const embedded_file *preset_find(const char *name);

typedef enum document_base {
    DOCUMENT_ARENA, // the built-in arena
    DOCUMENT_EMPTY, // only the defaults of the keys, as for a scenario or printed settings
} document_base;

document *document_create(document_base base, lockon_error *error);
void document_destroy(document *d);

// Each of these adds a layer, or fails and leaves the document as it was.
bool document_add_file(document *d, const char *path, lockon_error *error);
bool document_add_preset(document *d, const char *name, lockon_error *error);
// `name` stands for the file in errors. A text can extend presets, but can name no file.
bool document_add_text(document *d, const char *name, const char *text, size_t size,
                       lockon_error *error);
// `overlay` came from a KEY_OVERLAY row of this document; NULL adds nothing.
bool document_add_overlay(document *d, const struct node *overlay, lockon_error *error);
// Sets a dotted key, such as "weapons.seeker.speed", to a value written as in a file. `origin`,
// such as "--port", stands for the file and line in errors.
bool document_set(document *d, const char *origin, const char *key, const char *value,
                  lockon_error *error);
// The same for a value that is plain text, such as a path, whatever characters it holds.
bool document_set_text(document *d, const char *origin, const char *key, const char *text,
                       lockon_error *error);

// Whether any layer states this dotted key.
bool document_states(const document *d, const char *key);

// These are equal wherever a top-level key, or an overlay, is written alike. No file is read.
uint64_t document_hash(const document *d, const char *key);
uint64_t overlay_hash(const struct node *overlay);

// Takes back the layers added, and frees the memory taken, since document_save.
typedef struct document_checkpoint {
    const struct node *root;
    size_t allocated_bytes;
} document_checkpoint;
document_checkpoint document_save(const document *d);
void document_restore(document *d, document_checkpoint saved);

// One arena's settings and map; either may be NULL. The caller destroys the map.
bool content_arena(document *d, struct settings *settings, struct map **map, lockon_error *error);

// The two halves of content_arena, for a caller that shares maps. `wanted` is given a hash of all
// that the map is made of, its file's bytes included; if it says no, `*map` is NULL.
typedef bool map_filter(void *context, uint64_t made_of);
bool content_rules(document *d, struct settings *settings, lockon_error *error);
bool content_map(document *d, map_filter *wanted, void *context, struct map **map,
                 lockon_error *error);

// The daemon's own keys. Pointers in the result belong to the document.
bool content_server(document *d, struct server_settings *server, lockon_error *error);

// Calls `visit` with the stored bytes of each key that takes a restart, under its row's name for
// that, which keys may share. Keys inside lists are left out. Either struct may be NULL.
typedef void restart_visitor(void *context, const char *name, const char *value, size_t size);
void content_visit_restart_keys(const struct settings *settings,
                                const struct server_settings *server, restart_visitor *visit,
                                void *context);

// The keys of a program that has its own beside an arena's, such as a scenario's `actors`. Call it
// before content_arena, which from then on knows them. `out` must start zeroed.
bool content_extra(document *d, const key_table *keys, void *out, lockon_error *error);

// Reports a fault that the caller found at a key, such as "arenas[2].size", with its file and line.
// Returns false.
bool content_fail(const document *d, const char *key, lockon_error *error, const char *format, ...)
    PRINTF_LIKE(4, 5);

// Whether `key` is there, and no file or flag has said anything of it or of a key within it.
bool content_is_built_in(const document *d, const char *key);

// The whole dotted key that `key` means to someone tuning `weapon`: one of the weapon's own, one in
// a group of it such as `turnRate`, or a path from the top of the file. An unknown key is taken as
// the weapon's, so that setting it names the nearest.
void content_weapon_key(const char *weapon, const char *key, char *out, size_t capacity);

typedef struct key_facts {
    bool is_whole;    // it takes only whole numbers
    bool is_idle;     // the keys around it leave it without effect, as a ray leaves `speed`
    const char *unit; // as a key_row has it, or NULL
} key_facts;

// What `settings` tell of a whole dotted key; nothing of an unknown one, which setting it reports.
// Fails if the key goes through a named entry that they lack.
bool content_key_facts(const struct settings *settings, const char *key, key_facts *out,
                       lockon_error *error);

// The texts below are for the caller to free, and NULL if memory runs out.

// Every value but the map, as YAML that content_parse reads back to the same settings.
char *content_print(const struct settings *settings);
bool content_parse(const char *text, size_t size, struct settings *settings, lockon_error *error);

// Everything in force, with the daemon's keys and the map, as a file that means the same.
char *content_print_document(document *d, lockon_error *error);

#endif
