#include "settings_keys.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/quantity.h"
#include "base/text.h"

typedef struct key_row {
    const char *name;
    enum { SWITCH, SHARE, STYLE, NAME } kind;
    size_t offset;
    double min, max; // of a share
} key_row;

#define AT(member) .offset = offsetof(settings, member)
// clang-format off
#define DEVICE_KEYS(prefix, device) \
    {prefix "HardLock", STYLE, AT(devices[device].hard_lock)}, \
    {prefix "Assist", SHARE, AT(devices[device].assist), .max = 1}, \
    {prefix "LookSpeed", SHARE, AT(devices[device].look_speed), MIN_LOOK_SPEED, MAX_LOOK_SPEED}, \
    {prefix "InvertLook", SWITCH, AT(devices[device].invert_look)}, \
    {prefix "LargeReticle", SWITCH, AT(devices[device].large_reticle)}
// clang-format on

static const key_row keys[] = {
    DEVICE_KEYS("mouse", LOCKON_DEVICE_MOUSE),
    DEVICE_KEYS("gamepad", LOCKON_DEVICE_GAMEPAD),
    {"leftStickDeadZone", SHARE, AT(move_dead_zone), .max = MAX_DEAD_ZONE},
    {"rightStickDeadZone", SHARE, AT(look_dead_zone), .max = MAX_DEAD_ZONE},
    {"triggerDeadZone", SHARE, AT(trigger_dead_zone), .max = MAX_DEAD_ZONE},
    {"class", NAME, AT(class_name)},
    {"trainingView", SWITCH, AT(training_view)},
    {"networkView", SWITCH, AT(network_view)},
    {"mute", SWITCH, AT(muted)},
};
_Static_assert(sizeof keys / sizeof *keys == SETTING_COUNT, "SETTING_COUNT counts the keys");

const char *setting_name(size_t key) {
    return keys[key].name;
}

size_t setting_find(const char *name, lockon_error *error) {
    size_t nearest = 0;
    for (size_t key = 0; key < SETTING_COUNT; key++) {
        if (strcasecmp(name, keys[key].name) == 0) return key;
        if (text_distance(name, keys[key].name) < text_distance(name, keys[nearest].name))
            nearest = key;
    }
    if (text_distance(name, keys[nearest].name) <= 4)
        error_set(error, "there is no setting \"%s\"; did you mean %s?", name, keys[nearest].name);
    else
        error_set(error, "there is no setting \"%s\"", name);
    return SETTING_COUNT;
}

// `count` if it is none of them.
static size_t word_index(const char *text, const char *const *words, size_t count) {
    size_t index = 0;
    while (index < count && strcasecmp(text, words[index]) != 0) index++;
    return index;
}

static bool read_switch(const key_row *row, const char *text, bool *on, lockon_error *error) {
    static const char *const words[] = {"off", "on", "false", "true", "no", "yes", "0", "1"};
    const size_t count = sizeof words / sizeof *words, index = word_index(text, words, count);
    *on = index % 2;
    return index < count || error_fail(error, "%s is on or off, not \"%s\"", row->name, text);
}

static bool read_style(const key_row *row, const char *text, lock_style *style,
                       lockon_error *error) {
    const size_t index = word_index(text, lock_style_names, LOCK_STYLE_COUNT);
    // A program that rewrites YAML 1.1 turns `off` into `false`.
    if (index == LOCK_STYLE_COUNT && strcasecmp(text, "false") != 0)
        return error_fail(error, "%s is toggle, hold or off, not \"%s\"", row->name, text);
    *style = index < LOCK_STYLE_COUNT ? (lock_style)index : LOCK_OFF;
    return true;
}

static bool read_share(const key_row *row, const char *text, float *share, lockon_error *error) {
    double number;
    lockon_error cause;
    if (!quantity_parse(text, "%", &number, &cause))
        return error_fail(error, "%s is a share such as 50%%, not \"%s\", which %s", row->name,
                          text, cause.message);
    *share = (float)number;
    if (*share >= (float)row->min && *share <= (float)row->max) return true;
    return error_fail(error, "%s is from %g%% to %g%%, not \"%s\"", row->name, 100 * row->min,
                      100 * row->max, text);
}

bool setting_read(size_t key, const char *text, settings *s, lockon_error *error) {
    const key_row *row = &keys[key];
    void *member = (char *)s + row->offset;
    switch (row->kind) {
    case SWITCH: return read_switch(row, text, member, error);
    case SHARE: return read_share(row, text, member, error);
    case STYLE: return read_style(row, text, member, error);
    default:
        return text_copy(member, LOCKON_NAME_BYTES, text) ||
               error_fail(error, "%s takes at most %d bytes", row->name, LOCKON_NAME_BYTES - 1);
    }
}

// A class's name comes from a server, so all that could end the string or the line is escaped.
static void write_name(const char *name, char out[SETTING_TEXT_BYTES]) {
    size_t used = 0, size = strlen(name);
    uint32_t code;
    out[used++] = '"';
    for (size_t at = 0, length; at < size && (length = text_decode(name + at, size - at, &code));
         at += length) {
        const size_t room = SETTING_TEXT_BYTES - used;
        if (code >= ' ' && code < 0x7f && code != '"' && code != '\\')
            out[used++] = (char)code;
        else
            used += (size_t)snprintf(out + used, room,
                                     code < 0x100     ? "\\x%02x"
                                     : code < 0x10000 ? "\\u%04x"
                                                      : "\\U%08x",
                                     code);
    }
    memcpy(out + used, "\"", 2);
}

const char *setting_write(size_t key, const settings *s, char out[SETTING_TEXT_BYTES]) {
    const void *member = (const char *)s + keys[key].offset;
    switch (keys[key].kind) {
    case SWITCH: text_copy(out, SETTING_TEXT_BYTES, *(const bool *)member ? "on" : "off"); break;
    case SHARE: snprintf(out, SETTING_TEXT_BYTES, "%.5g%%", 100 * *(const float *)member); break;
    case STYLE:
        text_copy(out, SETTING_TEXT_BYTES, lock_style_names[*(const lock_style *)member]);
        break;
    default: write_name(member, out);
    }
    return out;
}
