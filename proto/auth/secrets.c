#include "auth/secrets.h"

#include <errno.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "auth/seal.h"
#include "base/error.h"
#include "base/text.h"

static const char prefix[] = "lks1.";
enum { PREFIX_BYTES = sizeof prefix - 1 };

static bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}

static bool is_id(const char *id, size_t size) {
    for (size_t i = 0; i < size; i++) {
        char c = id[i];
        bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
        if (!letter && !(c >= '0' && c <= '9') && c != '-' && c != '_') return false;
    }
    return size > 0 && size < SECRET_ID_BYTES;
}

// Adds the line's secret, if it has one. Returns what is wrong with it, or NULL.
static const char *parse_line(secrets *all, const char *line, const char *end) {
    const char *comment = memchr(line, '#', (size_t)(end - line));
    if (comment) end = comment;
    while (line < end && is_space(*line)) line++;
    while (line < end && is_space(end[-1])) end--;
    if (line == end) return NULL;

    if (end - line < PREFIX_BYTES || memcmp(line, prefix, PREFIX_BYTES) != 0)
        return "a secret is written lks1.ID.HEX; `lockon ticket --new-secret FILE` makes one";
    const char *id = line + PREFIX_BYTES, *dot = memchr(id, '.', (size_t)(end - id));
    size_t id_size = dot ? (size_t)(dot - id) : 0;
    if (!is_id(id, id_size)) return "a secret's id has 1 to 16 letters, digits, - and _";
    if (secrets_find(all, id, id_size)) return "an earlier secret has the same id";
    if (all->count == MAX_SECRETS) return "a file holds at most 16 secrets; delete the oldest";

    secret *s = &all->items[all->count];
    size_t digits = (size_t)(end - dot - 1);
    if (digits != 2 * SECRET_BYTES ||
        sodium_hex2bin(s->bytes, SECRET_BYTES, dot + 1, digits, NULL, NULL, NULL) != 0)
        return "a secret has 64 hexadecimal digits";
    memcpy(s->id, id, id_size);
    all->count++;
    return NULL;
}

bool secrets_parse(secrets *out, const char *text, size_t size, lockon_error *error) {
    const char *end = text + size, *fault = NULL;
    size_t start;
    if (!text_find_start(text, size, &start, error)) return false;
    text += start;
    secrets all = {0};
    int number = 0;
    while (text < end && !fault) {
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        number++;
        fault = parse_line(&all, text, newline ? newline : end);
        text = newline ? newline + 1 : end;
    }
    bool good = !fault && all.count > 0;
    if (good) *out = all;
    seal_wipe(&all, sizeof all);
    if (fault) return error_fail(error, "line %d: %s", number, fault);
    return good || error_fail(error, "no secret; `lockon ticket --new-secret FILE` makes one");
}

bool secrets_load(secrets *out, const char *path, lockon_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) return error_fail(error, "cannot read %s: %s", path, strerror(errno));
    setvbuf(file, NULL, _IONBF, 0); // so that no copy stays behind in a freed buffer
    char text[MAX_SECRETS_FILE_BYTES + 1];
    size_t size = fread(text, 1, sizeof text, file);
    lockon_error cause;
    bool good = false;
    if (ferror(file)) {
        error_set(error, "cannot read %s: %s", path, strerror(errno));
    } else if (size > MAX_SECRETS_FILE_BYTES) {
        error_set(error, "%s: larger than the limit of %d bytes", path, MAX_SECRETS_FILE_BYTES);
    } else {
        good = secrets_parse(out, text, size, &cause);
        if (!good) error_set(error, "%s: %s", path, cause.message);
    }
    fclose(file);
    seal_wipe(text, size);
    return good;
}

const secret *secrets_find(const secrets *all, const char *id, size_t id_size) {
    for (const secret *s = all->items; s < all->items + all->count; s++)
        if (strlen(s->id) == id_size && memcmp(s->id, id, id_size) == 0) return s;
    return NULL;
}

secret secret_generate(void) {
    secret s = {0};
    uint8_t id[4];
    seal_random(id, sizeof id);
    sodium_bin2hex(s.id, sizeof s.id, id, sizeof id);
    seal_random(s.bytes, sizeof s.bytes);
    return s;
}

void secret_print(const secret *s, char line[SECRET_LINE_BYTES]) {
    char hex[2 * SECRET_BYTES + 1];
    sodium_bin2hex(hex, sizeof hex, s->bytes, sizeof s->bytes);
    snprintf(line, SECRET_LINE_BYTES, "%s%s.%s\n", prefix, s->id, hex);
    seal_wipe(hex, sizeof hex);
}
