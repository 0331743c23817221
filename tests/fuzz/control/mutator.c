// Changes one request at a time and keeps it JSON, since few changed bytes get past the parser.
#include <jansson.h>
#include <string.h>

#include "fuzz.h"

#define PICK(r, list) ((list)[rng_below(r, sizeof(list) / sizeof *(list))])

enum { TEXT_BYTES = 160, MATCH_ALLOWANCE = 10 };

static const char *const verbs[] = {"status",  "book",  "start",  "pause",    "resume",
                                    "restart", "end",   "kick",   "ban",      "unban",
                                    "bans",    "drain", "reload", "watchExit"};

static const char *const keys[] = {
    "id",   "matchId", "arena",  "mode",    "map",     "roster", "noShowSeconds",  "onNoShow",
    "team", "player",  "reason", "address", "seconds", "loose",  "timeoutSeconds", "expires"};

static const char values[] =
    "[\"m\", \"a\", \"b\", \"ana\", \"cy\", \"twin\", \"red\", \"duel\", \"yard\", \"start\","
    " \"10.1.2.3\", \"10.0.0.0/8\", \"\", \"\\u001b\", 0, 1, 2, -1, 0.1, 86400, 1e308, 4294967297,"
    " 9223372036854775807, true, null, [], {}, [\"ana\", \"bo\"],"
    " [{\"player\": \"ana\", \"team\": \"red\"}]]";

static json_t *pick_value(rng *r) {
    static json_t *all;
    if (!all) REQUIRE((all = json_loads(values, 0, NULL)));
    return json_deep_copy(json_array_get(all, rng_below(r, (uint32_t)json_array_size(all))));
}

static json_t *mutate_text(const json_t *old) {
    char text[TEXT_BYTES];
    size_t size = json_string_length(old) < sizeof text ? json_string_length(old) : sizeof text;
    memcpy(text, json_string_value(old), size);
    return json_stringn(text, LLVMFuzzerMutate((uint8_t *)text, size, sizeof text));
}

// Takes the old value, and returns a new one or NULL.
static json_t *mutate_value(json_t *old, rng *r) {
    size_t count = json_is_array(old) ? json_array_size(old) : json_object_size(old);
    if (json_is_array(old) && count && rng_below(r, 4)) {
        size_t at = rng_below(r, (uint32_t)count);
        json_t *item = mutate_value(json_deep_copy(json_array_get(old, at)), r);
        (rng_below(r, 2) ? json_array_set_new : json_array_insert_new)(old, at, item);
        return old;
    }
    if (json_is_object(old) && count && rng_below(r, 16)) {
        void *it = json_object_iter(old);
        for (uint32_t n = rng_below(r, (uint32_t)count); n; n--)
            it = json_object_iter_next(old, it);
        const char *key = rng_below(r, 3) ? json_object_iter_key(it) : PICK(r, keys);
        json_t *value = strcmp(key, "verb") == 0
                            ? json_string(PICK(r, verbs))
                            : mutate_value(json_deep_copy(json_object_get(old, key)), r);
        if (json_object_set_new(old, key, value) != 0) json_object_del(old, key);
        return old;
    }
    json_t *made = !rng_below(r, 8)                         ? NULL
                   : json_is_string(old) && rng_below(r, 2) ? mutate_text(old)
                                                            : pick_value(r);
    json_decref(old);
    return made;
}

// The start of the line after `at`, or the size.
static size_t next_line(const uint8_t *bytes, size_t size, size_t at) {
    const uint8_t *end = memchr(bytes + at, '\n', size - at);
    return end ? (size_t)(end - bytes) + 1 : size;
}

static size_t mutate_line(uint8_t *bytes, size_t size, size_t max_size, rng *r) {
    size_t start = 0, count = 0;
    for (size_t at = size && bytes[0] == '+'; at < size; at = next_line(bytes, size, at))
        if (rng_below(r, (uint32_t)++count) == 0) start = at;
    size_t end = next_line(bytes, size, start);
    json_t *request = json_loadb((const char *)bytes + start, end - start, 0, NULL);
    if (!request) request = json_pack("{ss}", "verb", PICK(r, verbs));
    request = mutate_value(request, r);
    if (!rng_below(r, 4)) start = end; // it follows its original
    char line[1024];
    size_t length = request ? json_dumpb(request, line, sizeof line - 1, JSON_COMPACT) : 0;
    json_decref(request);
    if (length >= sizeof line || size - (end - start) + length + 1 > max_size) return size;
    if (length) line[length++] = '\n';
    memmove(bytes + start + length, bytes + end, size - end);
    memcpy(bytes + start, line, length);
    return size - (end - start) + length;
}

static size_t cut(uint8_t *bytes, size_t size, size_t start, size_t end) {
    memmove(bytes + start, bytes + end, size - end);
    return size - (end - start);
}

static size_t drop_lines_with(uint8_t *bytes, size_t size, const char *word) {
    for (size_t at = size && bytes[0] == '+'; at < size;) {
        size_t end = next_line(bytes, size, at);
        if (memmem(bytes + at, end - at, word, strlen(word)))
            size = cut(bytes, size, at, end);
        else
            at = end;
    }
    return size;
}

// Some things cost ten or a hundred times what a plain request does.
static size_t fit_allowance(uint8_t *bytes, size_t size, rng *r) {
    static const struct {
        const char *word;
        uint32_t allowance;
    } costly[] = {{"\"drain\"", MATCH_ALLOWANCE},
                  {"\"book\"", MATCH_ALLOWANCE},
                  {"\"mode\"", 32},
                  {"\"map\"", 32},
                  {"\"reload\"", 128}};
    uint32_t allowance = fuzz_draw_allowance(r, 2);
    if (allowance < MATCH_ALLOWANCE && size && bytes[0] == '+') size = cut(bytes, size, 0, 1);
    for (size_t i = 0; i < sizeof costly / sizeof *costly; i++)
        if (allowance < costly[i].allowance) size = drop_lines_with(bytes, size, costly[i].word);
    size_t end = 0;
    for (uint32_t line = 0; line <= 2 * allowance; line++) end = next_line(bytes, size, end);
    return end;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed) {
    rng r = {seed};
    size = rng_below(&r, 3) ? mutate_line(bytes, size, max_size, &r)
                            : LLVMFuzzerMutate(bytes, size, max_size);
    return fit_allowance(bytes, size, &r);
}
