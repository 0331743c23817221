#include "ticket_claims.h"

#include <jansson.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"

typedef struct text_claim {
    const char *key;
    size_t offset, capacity;
    bool required;
} text_claim;

#define FIELD(name) offsetof(ticket_claims, name), sizeof((ticket_claims *)0)->name
static const text_claim text_claims[] = {
    {"audience", FIELD(audience), true}, {"player", FIELD(player), true},
    {"name", FIELD(name), false},        {"match", FIELD(match), false},
    {"team", FIELD(team), false},        {"class", FIELD(class_name), false},
    {"data", FIELD(data), false},
};
enum { TEXT_CLAIM_COUNT = sizeof text_claims / sizeof *text_claims };

static bool read_text(char *out, size_t capacity, const char *key, const json_t *value,
                      lockon_error *error) {
    if (json_is_string(value) && text_copy(out, capacity, json_string_value(value))) return true;
    return error_fail(error, "`%s` takes text of at most %zu bytes", key, capacity - 1);
}

// Takes 1.5e9 too, as a clock in most scripting languages gives it.
static bool read_number(int64_t *out, double max, const char *key, const json_t *value,
                        lockon_error *error) {
    double number = json_number_value(value);
    if (number < 1 || number > max)
        return error_fail(error, "`%s` takes a number from 1 to %.0f", key, max);
    *out = (int64_t)number;
    return true;
}

static bool read_switch(bool *out, const char *key, const json_t *value, lockon_error *error) {
    *out = json_is_true(value);
    return json_is_boolean(value) || error_fail(error, "`%s` is true or false", key);
}

static bool read_loadout(ticket_claims *out, const json_t *value, lockon_error *error) {
    size_t count = json_array_size(value);
    if (!json_is_array(value) || count > MAX_LOADOUT)
        return error_fail(error, "`loadout` takes a list of at most %d weapons", MAX_LOADOUT);
    for (size_t i = 0; i < count; i++) {
        if (!read_text(out->loadout[i], LOCKON_NAME_BYTES, "loadout", json_array_get(value, i),
                       error))
            return false;
    }
    out->loadout_count = (uint32_t)count;
    return true;
}

static bool read_claim(ticket_claims *out, const char *key, const json_t *value,
                       lockon_error *error) {
    for (const text_claim *c = text_claims; c < text_claims + TEXT_CLAIM_COUNT; c++)
        if (strcmp(key, c->key) == 0)
            return read_text((char *)out + c->offset, c->capacity, key, value, error);

    const char *word = json_is_string(value) ? json_string_value(value) : "";
    // The limit catches a time in milliseconds, which would make a ticket last for ever.
    if (strcmp(key, "expires") == 0) return read_number(&out->expires_s, 1e11, key, value, error);
    if (strcmp(key, "loadout") == 0) return read_loadout(out, value, error);
    if (strcmp(key, "arena") == 0 && word[0])
        return read_text(out->arena_name, sizeof out->arena_name, key, value, error);
    if (strcmp(key, "arena") == 0) {
        int64_t arena = 0;
        if (!read_number(&arena, MAX_ARENAS, key, value, error)) return false;
        if ((double)arena != json_number_value(value))
            return error_fail(error, "`arena` takes a whole number or a name");
        out->arena = (uint32_t)arena;
        return true;
    }
    if (strcmp(key, "role") == 0) {
        out->spectator = strcmp(word, "spectator") == 0;
        return out->spectator || strcmp(word, "player") == 0 ||
               error_fail(error, "`role` is player or spectator");
    }
    if (strcmp(key, "live") == 0) return read_switch(&out->live, key, value, error);
    if (strcmp(key, "observer") == 0) return read_switch(&out->observer, key, value, error);
    if (strcmp(key, "suite") == 0) {
        int suite = name_find(&seal_suite_names, word);
        if (!seal_suite_is_for_tickets(suite))
            return error_fail(error, "`suite` is chacha20poly1305 or hmacSha256");
        out->suite = (seal_suite)suite;
        return true;
    }
    return error_fail(error, "there is no claim called `%.40s`", key);
}

static bool read_claims(ticket_claims *out, json_t *object, lockon_error *error) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        if (!json_is_null(value) && !read_claim(out, key, value, error)) return false;
    }
    for (const text_claim *c = text_claims; c < text_claims + TEXT_CLAIM_COUNT; c++)
        if (c->required && !((char *)out)[c->offset])
            return error_fail(error, "`%s` is missing", c->key);
    if (!out->expires_s) return error_fail(error, "`expires` is missing");
    if ((out->live || out->observer) && !out->spectator)
        return error_fail(error, "`live` and `observer` are only for a spectator");
    if (!out->name[0]) memcpy(out->name, out->player, sizeof out->name);
    return true;
}

bool ticket_claims_parse(ticket_claims *out, const char *json, size_t size, lockon_error *error) {
    *out = (ticket_claims){.suite = SEAL_CHACHA};
    json_t *object = json_loadb(json, size, JSON_REJECT_DUPLICATES, NULL);
    bool good = json_is_object(object)
                    ? read_claims(out, object, error)
                    : error_fail(error, "they are not a JSON object with each key once");
    json_decref(object);
    return good;
}

size_t ticket_claims_print(const ticket_claims *claims, char *out, size_t capacity) {
    json_t *object = json_object();
    int failed = json_object_set_new(object, "expires", json_integer(claims->expires_s));
    for (const text_claim *c = text_claims; c < text_claims + TEXT_CLAIM_COUNT; c++) {
        const char *text = (const char *)claims + c->offset;
        if (*text) failed |= json_object_set_new(object, c->key, json_string(text));
    }
    if (claims->spectator) failed |= json_object_set_new(object, "role", json_string("spectator"));
    if (claims->live) failed |= json_object_set_new(object, "live", json_true());
    if (claims->observer) failed |= json_object_set_new(object, "observer", json_true());
    if (claims->arena) failed |= json_object_set_new(object, "arena", json_integer(claims->arena));
    if (claims->arena_name[0])
        failed |= json_object_set_new(object, "arena", json_string(claims->arena_name));
    if (claims->suite > SEAL_CHACHA) {
        const char *name = name_of(&seal_suite_names, claims->suite);
        failed |= json_object_set_new(object, "suite", json_string(name));
    }
    if (claims->loadout_count) {
        json_t *loadout = json_array();
        for (uint32_t i = 0; i < claims->loadout_count && i < MAX_LOADOUT; i++)
            failed |= json_array_append_new(loadout, json_string(claims->loadout[i]));
        failed |= json_object_set_new(object, "loadout", loadout);
    }
    size_t size = failed ? 0 : json_dumpb(object, out, capacity, JSON_COMPACT);
    json_decref(object);
    return size;
}
