// A weapon's frame data, and what about it a designer should look at twice.
#ifndef LAB_WEAPON_SHEET_H
#define LAB_WEAPON_SHEET_H

#include "escape.h"

enum { MAX_FACTS = 64, MAX_WARNINGS = 8, WARNING_BYTES = 400 };

// A number with its unit, or a word.
typedef struct fact {
    const char *key, *label;
    double number;
    const char *unit, *word;
} fact;

typedef struct warning {
    const char *code;
    char text[WARNING_BYTES];
} warning;

typedef struct weapon_sheet {
    fact facts[MAX_FACTS];
    warning warnings[MAX_WARNINGS];
    size_t fact_count, warning_count;
} weapon_sheet;

// `d` and `e` are the weapon's bench and the search on it; both are NULL for a weapon that
// duel_can_try refuses.
void sheet_fill(weapon_sheet *out, const settings *s, const weapon_settings *weapon,
                const body_settings *target, const duel *d, const escape *e);

// Whether the class carries swings that hit one and swings that hit all.
bool sheet_mixed_cleave(const settings *s, const class_settings *class, warning *out);

#endif
