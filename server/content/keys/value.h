// The single values of a row: booleans, numbers, durations, turn rates and enums.
// A value here is what the field stores, as a double.
#ifndef CONTENT_VALUE_H
#define CONTENT_VALUE_H

#include "content/keys.h"

enum { VALUE_TEXT_BYTES = 96, VALUE_RULE_BYTES = 320 };

double field_load(const void *owner, key_field field);
void field_store(void *owner, key_field field, double value);

// The words of a row, ending with a NULL one; never NULL itself.
const key_word *value_words(const key_row *row);
const key_word *value_find_word(const key_row *row, const char *text);
const char *value_word_for(const key_row *row, double value); // NULL if there is none

// 1, 0, or -1 for text that is neither.
int value_truth(const char *text);

// The error says what is wrong with the text, without quoting it, and what is allowed.
bool value_parse(const key_row *row, const char *text, int32_t tick_rate, double *value,
                 lockon_error *error);

// Text that value_parse reads back to `value`. False if there is none, as for an unset zero that
// is out of range.
bool value_format(const key_row *row, double value, int32_t tick_rate, char out[VALUE_TEXT_BYTES]);

// What the row allows: "0 to 60 s, or never". Returns `out`.
const char *value_rule(const key_row *row, char out[VALUE_RULE_BYTES]);

// Whether the row takes that one of its `names`.
bool value_takes_name(const key_row *row, uint32_t index);

#endif
