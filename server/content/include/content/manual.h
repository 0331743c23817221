// The tables of keys as documents for people and editors (target lockon_manual).
// Both return text for the caller to free, or NULL without memory.
#ifndef CONTENT_MANUAL_H
#define CONTENT_MANUAL_H

#include "content/keys.h"

// JSON Schema of a settings file or, given its own keys, of a scenario.
char *manual_schema(const key_table *scenario_keys);

// Markdown: every key of both.
char *manual_reference(const key_table *scenario_keys);

#endif
