#include "words.h"

#include <math.h>
#include <stdio.h>

const char *words_of_name(const char *name, char out[WORDS_BYTES]) {
    size_t size = 0;
    for (size_t i = 0; name && name[i] && size + 2 < WORDS_BYTES; i++) {
        const bool starts_word =
            i > 0 && name[i] >= 'A' && name[i] <= 'Z' && name[i - 1] >= 'a' && name[i - 1] <= 'z';
        if (starts_word) out[size++] = ' ';
        out[size++] = starts_word ? (char)(name[i] - 'A' + 'a') : name[i];
    }
    out[size] = '\0';
    return out;
}

const char *words_of_value(const lockon_value *value, char out[WORDS_BYTES]) {
    if (value->kind == LOCKON_VALUE_BOOLEAN)
        snprintf(out, WORDS_BYTES, "%s", value->number != 0 ? "yes" : "no");
    else if (value->kind != LOCKON_VALUE_NUMBER)
        snprintf(out, WORDS_BYTES, "%s", *value->text ? value->text : "-");
    else if (fabs(value->number) < 1e12) // adding zero drops the sign of a negative one
        snprintf(out, WORDS_BYTES, "%.14g", round(100 * value->number) / 100 + 0.0);
    else
        snprintf(out, WORDS_BYTES, "%.3g", value->number);
    return out;
}

const char *words_of_death(const char *killer, const char *weapon, const char *victim, char *out,
                           size_t capacity) {
    if (weapon)
        snprintf(out, capacity, "%s  [%s]  %s", killer, weapon, victim);
    else if (*killer)
        snprintf(out, capacity, "%s  eliminated  %s", killer, victim);
    else
        snprintf(out, capacity, "%s  died", victim);
    return out;
}
