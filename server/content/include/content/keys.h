// Tables of keys. A row says once what a key is called, where its value goes, its default, its
// range and its meaning; reading, printing, the JSON Schema and the reference page all follow it.
//
//     #define KEY_OWNER profile
//     const key_table profile_keys = {
//         KEY_ROWS(KEY_GROUP("range", "Where candidates may be.",
//                            KEY_METRES("min", range_min_m, "0", 0, 4000, "The nearest."),
//                            KEY_METRES("max", range_max_m, "40", 0, 4000, "The farthest.")),
//                  KEY_DURATION("lockTime", lock_ticks, "0 s", 0, 60, "Time to complete a lock."),
//                  KEY_DEGREES("holdCone", hold_deg, "none", 0, 360, "...", KEY_WORD("none", 0))),
//         .check = check_profile};
//     #undef KEY_OWNER
//
// A default is written as a user would write it. KEY_REQUIRED has none; KEY_UNSET leaves zero.
// A number goes into any integer, enum, bool, float or double field. Options follow the help text.
#ifndef CONTENT_KEYS_H
#define CONTENT_KEYS_H

#include "base/error.h"
#include "base/names.h"

#define KEY_REQUIRED NULL
#define KEY_UNSET ""

typedef enum key_type {
    KEY_TYPE_BOOL,
    KEY_TYPE_INTEGER,
    KEY_TYPE_NUMBER,
    KEY_TYPE_DURATION,
    KEY_TYPE_TURN_RATE,
    KEY_TYPE_ENUM,
    KEY_TYPE_REFERENCE,
    KEY_TYPE_TEXT,
    KEY_TYPE_PATH,
    KEY_TYPE_FLAGS,
    KEY_TYPE_VEC3,
    KEY_TYPE_GROUP,
    KEY_TYPE_INCLUDE,
    KEY_TYPE_NAMED,
    KEY_TYPE_LIST,
    KEY_TYPE_OVERLAY,
    KEY_TYPE_DATA,
} key_type;

typedef enum key_storage {
    KEY_STORE_OTHER,
    KEY_STORE_SIGNED,
    KEY_STORE_UNSIGNED,
    KEY_STORE_REAL,
} key_storage;

// A member of the struct that a table describes. Its size is 0 if there is none.
typedef struct key_field {
    size_t offset, size;
    key_storage storage;
} key_field;

// A word that may stand in place of a value, and what it stores, unconverted.
typedef struct key_word {
    const char *word;
    double value;
} key_word;

typedef struct key_row {
    const char *name;
    key_type type;
    key_field field;
    const char *fallback; // the default
    double min, max;
    const char *unit; // optional after a number; "%" makes `12%` mean 0.12
    const char *help;
    const key_word *words;
    const name_list *names;
    uint32_t barred_names; // a bit for each of those that this key does not take
    const char *refers_to; // a path from the top of the file, to named entries or a list
    int32_t first_index;   // what a reference to the first of them stores
    const struct key_table *table;
    const struct key_row *item; // of a list
    key_field count, enabled, entry_name;
    size_t capacity, stride;
    bool allocated;

    // Options.
    // Computes the default, as stored, from the rows above it; `fallback` then only describes it.
    double (*derive)(const void *owner);
    // From the rows above it. While false the key is not required, and a default is not printed.
    bool (*relevant)(const void *owner);
    uint32_t given_bit; // set in the table's `given` field if the file states this key
    bool is_tick_rate;  // the rate at which the rows after it turn durations into ticks
    // Unless this is NULL, a running daemon cannot follow a change to the key, and a reload's
    // answer lists it by this name; "" stands for its dotted path.
    const char *restart;
} key_row;

// Why a check failed. `key` is a dotted path from the checked struct, such as "range.max" or
// "weapons.rifle.cost"; it gives the message its file and line, and may be empty.
typedef struct key_fault {
    char key[256];
    lockon_error cause;
} key_fault;

typedef struct key_table {
    const key_row *rows; // ends with a row whose help is NULL
    // Optional; runs once the rows are read. It may also fill fields that have no key.
    bool (*check)(void *owner, key_fault *fault);
    key_field given;
} key_table;

// Fills `fault` and returns false.
bool key_fail(key_fault *fault, const char *key, const char *format, ...) PRINTF_LIKE(3, 4);

// clang-format off
#define KEY_MEMBER(member) (((KEY_OWNER *)0)->member)
#define KEY_STORAGE(value) _Generic((value), \
    float: KEY_STORE_REAL, double: KEY_STORE_REAL, \
    signed char: KEY_STORE_SIGNED, short: KEY_STORE_SIGNED, int: KEY_STORE_SIGNED, \
    long: KEY_STORE_SIGNED, long long: KEY_STORE_SIGNED, \
    bool: KEY_STORE_UNSIGNED, unsigned char: KEY_STORE_UNSIGNED, \
    unsigned short: KEY_STORE_UNSIGNED, unsigned: KEY_STORE_UNSIGNED, \
    unsigned long: KEY_STORE_UNSIGNED, unsigned long long: KEY_STORE_UNSIGNED, \
    default: KEY_STORE_OTHER)
// NOLINTBEGIN(bugprone-sizeof-expression,bugprone-macro-parentheses)
#define KEY_FIELD(member) \
    {offsetof(KEY_OWNER, member), sizeof KEY_MEMBER(member), KEY_STORAGE(KEY_MEMBER(member))}
#define KEY_ROWS(...) .rows = (const key_row[]){__VA_ARGS__, {.help = NULL}}
#define KEY_ROW(kind, key, member, initial, ...) \
    {.name = key, .type = KEY_TYPE_##kind, .field = KEY_FIELD(member), .fallback = initial, \
     __VA_ARGS__}
#define KEY_RANGED(kind, suffix, key, member, initial, low, high, ...) \
    KEY_ROW(kind, key, member, initial, .unit = suffix, .min = low, .max = high, \
            .help = __VA_ARGS__)

// Options: KEY_WORD("never", -1), or KEY_WORDS({"exact", 0}, {"none", INFINITY}).
#define KEY_WORDS(...) .words = (const key_word[]){__VA_ARGS__, {NULL, 0}}
#define KEY_WORD(word, value) KEY_WORDS({word, value})

// Options: a change takes a restart. Keys that make up one thing are listed by one name.
#define KEY_RESTART .restart = ""
#define KEY_RESTART_AS(name) .restart = name

// (key, member, default, min, max, help, options...)
#define KEY_INTEGER(...) KEY_RANGED(INTEGER, NULL, __VA_ARGS__)
#define KEY_NUMBER(...) KEY_RANGED(NUMBER, NULL, __VA_ARGS__)
#define KEY_FRACTION(...) KEY_RANGED(NUMBER, "%", __VA_ARGS__)
#define KEY_METRES(...) KEY_RANGED(NUMBER, "m", __VA_ARGS__)
#define KEY_SPEED(...) KEY_RANGED(NUMBER, "m/s", __VA_ARGS__)
#define KEY_ACCELERATION(...) KEY_RANGED(NUMBER, "m/s2", __VA_ARGS__)
#define KEY_DEGREES(...) KEY_RANGED(NUMBER, "deg", __VA_ARGS__)
// The range is in seconds. An integer member gets ticks; a float or double, seconds.
#define KEY_DURATION(...) KEY_RANGED(DURATION, "s", __VA_ARGS__)
// In degrees a second. `unlimited` stores INFINITY, unless the row has words of its own.
#define KEY_TURN_RATE(...) KEY_RANGED(TURN_RATE, "deg/s", __VA_ARGS__)
// [x, y, z] into a vec3; the range holds for each.
#define KEY_VEC3(...) KEY_RANGED(VEC3, NULL, __VA_ARGS__)

// (key, member, default, help, options...)
#define KEY_BOOL(key, member, initial, ...) KEY_ROW(BOOL, key, member, initial, .help = __VA_ARGS__)
// Into a char array. A relative path is taken from the directory of the file that states it.
#define KEY_TEXT(key, member, initial, ...) KEY_ROW(TEXT, key, member, initial, .help = __VA_ARGS__)
#define KEY_PATH(key, member, initial, ...) KEY_ROW(PATH, key, member, initial, .help = __VA_ARGS__)

// (key, member, default, &name_list or KEY_NAMES("a", "b"), help, options...)
#define KEY_NAMES(...) \
    (&(const name_list){(const char *const[]){__VA_ARGS__}, \
                        sizeof(const char *[]){__VA_ARGS__} / sizeof(const char *)})
#define KEY_ENUM(key, member, initial, list, ...) \
    KEY_ROW(ENUM, key, member, initial, .names = list, .help = __VA_ARGS__)
// A list of names, each setting the bit of its index. The default may be "[a, b]".
#define KEY_FLAGS(key, member, initial, list, ...) \
    KEY_ROW(FLAGS, key, member, initial, .names = list, .help = __VA_ARGS__)

// A name, stored as its index among the entries at `path` ("weapons", "match.teams"), wherever in
// the file those are. Add KEY_WORD("none", -1) to make it optional, or .first_index = 1.
#define KEY_REFERENCE(key, member, initial, path, ...) \
    KEY_ROW(REFERENCE, key, member, initial, .refers_to = path, .help = __VA_ARGS__)

// Nested keys whose rows, given inline, describe members of the same struct.
#define KEY_GROUP(key, text, ...) \
    {.name = key, .type = KEY_TYPE_GROUP, .help = text, \
     .table = &(const key_table){KEY_ROWS(__VA_ARGS__)}}
// The same, but `off` until the file states it, which sets the bool member `flag`.
#define KEY_OPTIONAL_GROUP(key, flag, text, ...) \
    {.name = key, .type = KEY_TYPE_GROUP, .help = text, .enabled = KEY_FIELD(flag), \
     .table = &(const key_table){KEY_ROWS(__VA_ARGS__)}}
// Nested keys for a member that has its own table. Add .enabled = KEY_FIELD(flag) as above.
#define KEY_STRUCT(key, member, keys, ...) \
    KEY_ROW(GROUP, key, member, KEY_UNSET, .table = keys, .help = __VA_ARGS__)
// Another table's keys at this level: for a member, or for the same struct.
#define KEY_INCLUDE(member, keys) KEY_ROW(INCLUDE, "", member, KEY_UNSET, .table = keys, .help = "")
#define KEY_INCLUDE_SAME(keys) {.name = "", .type = KEY_TYPE_INCLUDE, .table = keys, .help = ""}

#define KEY_ARRAY(kind, key, array, counter, ...) \
    {.name = key, .type = KEY_TYPE_##kind, .field = KEY_FIELD(array), .count = KEY_FIELD(counter), \
     .stride = sizeof *KEY_MEMBER(array), __VA_ARGS__}
#define KEY_CAPACITY(array) (sizeof KEY_MEMBER(array) / sizeof *KEY_MEMBER(array))
#define KEY_ITEM(kind, array, ...) \
    &(const key_row){.type = KEY_TYPE_##kind, \
                     .field = {0, sizeof *KEY_MEMBER(array), KEY_STORAGE(*KEY_MEMBER(array))}, \
                     __VA_ARGS__}
// `name: {keys}` entries, into an array of structs that have a `char name[]`. An entry may start
// from another with `extends: other`.
#define KEY_NAMED(key, array, counter, keys, ...) \
    KEY_ARRAY(NAMED, key, array, counter, .capacity = KEY_CAPACITY(array), \
              .entry_name = {offsetof(KEY_OWNER, array[0].name) - offsetof(KEY_OWNER, array), \
                             sizeof KEY_MEMBER(array)->name, KEY_STORE_OTHER}, \
              .table = keys, .help = __VA_ARGS__)
// A list, empty by default, into a fixed array. Option: .fallback = "[a, b]" for plain values.
#define KEY_LIST_OF(key, array, counter, element, ...) \
    KEY_ARRAY(LIST, key, array, counter, .capacity = KEY_CAPACITY(array), .item = element, \
              .help = __VA_ARGS__)
#define KEY_LIST(key, array, counter, keys, ...) \
    KEY_LIST_OF(key, array, counter, KEY_ITEM(GROUP, array, .table = keys), __VA_ARGS__)
#define KEY_REFERENCE_LIST(key, array, counter, path, ...) \
    KEY_LIST_OF(key, array, counter, KEY_ITEM(REFERENCE, array, .refers_to = path), __VA_ARGS__)
#define KEY_TEXT_LIST(key, array, counter, ...) \
    KEY_LIST_OF(key, array, counter, KEY_ITEM(TEXT, array, .help = ""), __VA_ARGS__)
// A list of structs into a pointer member. The memory belongs to the document.
#define KEY_ALLOCATED_LIST(key, pointer, counter, limit, keys, ...) \
    KEY_ARRAY(LIST, key, pointer, counter, .capacity = limit, .allocated = true, \
              .item = KEY_ITEM(GROUP, pointer, .table = keys), .help = __VA_ARGS__)

// Arena settings to lay over those at the top of the file. The member is a `const struct node *`,
// NULL if absent, that belongs to the document; document_add_overlay takes it. With "" as its
// key, the settings stand among the table's own keys.
#define KEY_OVERLAY(key, member, ...) KEY_ROW(OVERLAY, key, member, KEY_UNSET, .help = __VA_ARGS__)
// A mapping of anything, kept as an overlay is.
#define KEY_DATA(key, member, ...) KEY_ROW(DATA, key, member, KEY_UNSET, .help = __VA_ARGS__)
// NOLINTEND(bugprone-sizeof-expression,bugprone-macro-parentheses)
// clang-format on

#endif
