#include "model_names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/names.h"

enum { WORD_BYTES = 16 };

static bool starts_word(const unsigned char *at) {
    return isupper(at[0]) && (islower(at[-1]) || islower(at[1]));
}

// Copies the next word in lower case, cut to fit, and returns where it ends; NULL after the last.
static const char *next_word(const char *name, char word[WORD_BYTES]) {
    const unsigned char *at = (const unsigned char *)name;
    while (*at && !isalpha(*at)) at++;
    size_t size = 0;
    for (; isalpha(*at) && (size == 0 || !starts_word(at)); at++)
        if (size < WORD_BYTES - 1) word[size++] = (char)tolower(*at);
    word[size] = '\0';
    return size > 0 ? (const char *)at : NULL;
}

// The number in `team2`, `Team_2` or `yaw-90`.
static bool number_after(const char *word_end, long *number) {
    const char *start = word_end + (*word_end == '_' || *word_end == ' ');
    char *end;
    *number = strtol(start, &end, 10);
    return end != start;
}

object_role role_from_name(object_role inherited, const char *name) {
    object_role role = inherited;
    char word[WORD_BYTES];
    long number;
    while ((name = next_word(name, word))) {
        int kind = name_find(&surface_names, word);
        // `wall` is too common a word to outrank another: a SmokeWall is smoke.
        bool named_already = role.kind != inherited.kind;
        if (kind >= 0 && !(kind == LOCKON_SURFACE_WALL && named_already))
            role.kind = (lockon_surface)kind;
        role.ignored |= strcmp(word, "ignore") == 0;
        role.spawn |= strcmp(word, "spawn") == 0 || strcmp(word, "spawns") == 0 ||
                      strcmp(word, "spawnpoint") == 0;
        if (strcmp(word, "red") == 0) role.team = 1;
        if (strcmp(word, "blue") == 0) role.team = 2;
        if (strcmp(word, "team") == 0 && number_after(name, &number))
            role.team = (uint32_t)labs(number % 1000);
        if (strcmp(word, "yaw") == 0 && number_after(name, &number)) {
            role.has_yaw = true;
            role.yaw_deg = (float)(number % 360);
        }
    }
    return role;
}
