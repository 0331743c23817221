#include "support/request.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

request request_open(json_t *object) {
    return (request){.object = object, .known = {"verb", "id"}, .known_count = 2};
}

void request_fail(request *r, const char *format, ...) {
    if (r->failed) return;
    r->failed = true;
    char cause[sizeof r->error.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_set(&r->error, "%s", cause);
}

json_t *request_field(request *r, const char *key) {
    assert(r->known_count < MAX_REQUEST_FIELDS);
    r->known[r->known_count++] = key;
    json_t *value = json_object_get(r->object, key);
    return r->failed || json_is_null(value) ? NULL : value;
}

static bool copy_text(request *r, const char *key, json_t *value, char *out, size_t capacity) {
    if (!value) return false;
    if (json_string_length(value) > 0 && text_copy(out, capacity, json_string_value(value))) {
        return true;
    }
    request_fail(r, "%s must be text of 1 to %zu bytes", key, capacity - 1);
    return false;
}

bool request_text(request *r, const char *key, char *out, size_t capacity) {
    return copy_text(r, key, request_field(r, key), out, capacity);
}

bool request_name(request *r, const char *key, char *out, size_t capacity) {
    json_t *value = request_field(r, key);
    if (!json_is_integer(value)) return copy_text(r, key, value, out, capacity);
    snprintf(out, capacity, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    return true;
}

bool request_number(request *r, const char *key, double min, double max, double *out) {
    json_t *value = request_field(r, key);
    if (!value) return false;
    double number = json_number_value(value);
    if (json_is_number(value) && number >= min && number <= max) {
        *out = number;
        return true;
    }
    request_fail(r, "%s must be a number from %.15g to %.15g", key, min, max);
    return false;
}

bool request_flag(request *r, const char *key) {
    json_t *value = request_field(r, key);
    if (value && !json_is_boolean(value)) request_fail(r, "%s must be true or false", key);
    return json_is_true(value);
}

bool request_finish(request *r) {
    const char *key;
    json_t *value;
    json_object_foreach(r->object, key, value) {
        size_t i = 0;
        while (i < r->known_count && strcmp(r->known[i], key) != 0) i++;
        if (i == r->known_count) request_fail(r, "there is no field \"%s\" here", key);
    }
    return !r->failed;
}
