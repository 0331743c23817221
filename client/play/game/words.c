#include "words.h"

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
