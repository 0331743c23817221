// The keys that give an arena its script, and reading the free-form data among them.
#ifndef CONTENT_SCRIPT_H
#define CONTENT_SCRIPT_H

#include "content/content.h"

enum { SCRIPT_PATH_BYTES = 4096 };

typedef struct script_settings {
    char file[SCRIPT_PATH_BYTES]; // "" for none
    const struct node *data;      // NULL for none; it belongs to the document
    uint32_t memory_mib;
    double time_s;
} script_settings;

bool content_script(document *d, script_settings *out, lockon_error *error);

// Equal wherever the keys say the same. No file is read.
uint64_t script_settings_hash(const script_settings *keys);

typedef enum datum_kind {
    DATUM_NONE,
    DATUM_BOOLEAN,
    DATUM_NUMBER,
    DATUM_TEXT,
    DATUM_COLLECTION, // a mapping, or a list, whose keys count from 1
} datum_kind;

typedef struct datum {
    datum_kind kind;
    double number; // for a boolean, 0 or 1
    const char *text;
    size_t count;
    const struct node *node;
} datum;

// What is in quotes is text. So is a number with a unit.
datum datum_of(const struct node *n);
datum datum_key(datum collection, size_t index); // a number or text
datum datum_item(datum collection, size_t index);

#endif
