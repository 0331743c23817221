#include "reading.h"

#include <stdio.h>

bool try_bytes(const char *bytes, size_t size, settings *out, lockon_error *error) {
    document *d = document_create(DOCUMENT_ARENA, error);
    cr_assert(d, "%s", error->message);
    bool ok =
        document_add_text(d, "my.yaml", bytes, size, error) && content_arena(d, out, NULL, error);
    document_destroy(d);
    return ok;
}

const settings *read_text(const char *text) {
    static settings s;
    lockon_error error;
    cr_assert(try_bytes(text, strlen(text), &s, &error), "%s", error.message);
    return &s;
}

const weapon_settings *weapon_of(const settings *s, const char *name) {
    int index = settings_find_weapon(s, name);
    cr_assert_geq(index, 0, "no weapon %s", name);
    return &s->weapons[index];
}

void expect_refused(const char *text, const char *place, const char *cause) {
    static settings s;
    lockon_error error;
    cr_assert_not(try_bytes(text, strlen(text), &s, &error), "accepted: %.200s", text);
    cr_expect(strncmp(error.message, place, strlen(place)) == 0 && strstr(error.message, cause),
              "expected \"%s ... %s\", got: %s", place, cause, error.message);
}

char *repeated(const char *start, const char *piece, int count, const char *end) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fputs(start, out);
    for (int i = 0; i < count; i++) fprintf(out, piece, i, i);
    fputs(end, out);
    fclose(out);
    return text;
}
