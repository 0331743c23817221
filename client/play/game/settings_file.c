#include "settings_file.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#include <yaml.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/text.h"
#include "os/file.h"
#include "settings_keys.h"

enum { MAX_FILE_BYTES = 64 << 10 };

static const char heading[] =
    "# The settings of lockon-play. A key that is left out has its default.\n"
    "version: 1\n";

typedef struct span {
    size_t start, end;
} span;

// A file as it was read.
typedef struct document {
    const char *text;
    size_t size, start; // past any byte order mark
    yaml_parser_t parser;
    yaml_event_t event;
    settings settings;
    bool given[SETTING_COUNT];
    bool bare[SETTING_COUNT]; // it has no colon, and its span is the end of the key
    span values[SETTING_COUNT];
    bool flow;  // it is written within braces
    size_t end; // where a new key goes
    int indent;
} document;

// libyaml counts in characters.
static size_t byte_at(const document *d, yaml_mark_t mark) {
    size_t at = d->start;
    uint32_t code;
    for (size_t i = 0; i < mark.index && at < d->size; i++)
        at += text_decode(d->text + at, d->size - at, &code);
    return at;
}

static bool advance(document *d, lockon_error *error) {
    yaml_event_delete(&d->event);
    if (yaml_parser_parse(&d->parser, &d->event)) return true;
    d->event.start_mark = d->parser.problem_mark;
    return error_fail(error, "%s", d->parser.problem ? d->parser.problem : "out of memory");
}

static const char *scalar(const document *d) {
    return d->event.type == YAML_SCALAR_EVENT ? (const char *)d->event.data.scalar.value : NULL;
}

// Of the event, without the line breaks that a block scalar ends with.
static span event_span(const document *d) {
    span s = {byte_at(d, d->event.start_mark), byte_at(d, d->event.end_mark)};
    while (s.end > s.start && strchr(" \t\r\n", d->text[s.end - 1])) s.end--;
    return s;
}

static bool colon_follows(const char *text) {
    while (*(text += strspn(text, " \t\r\n")) == '#') text += strcspn(text, "\r\n");
    return *text == ':';
}

static bool read_version(document *d, lockon_error *error) {
    if (!advance(d, error)) return false;
    return (scalar(d) && strtod(scalar(d), NULL) == 1) ||
           error_fail(error, "this lockon-play reads only version 1");
}

static bool read_pair(document *d, lockon_error *error) {
    if (!scalar(d)) return error_fail(error, "a key should be one word");
    if (strcasecmp(scalar(d), "version") == 0) return read_version(d, error);
    const size_t key = setting_find(scalar(d), error);
    if (key == SETTING_COUNT) return false;
    if (d->given[key]) return error_fail(error, "%s is given twice", setting_name(key));
    const size_t key_end = event_span(d).end;
    if (!advance(d, error)) return false;
    if (!scalar(d)) return error_fail(error, "%s takes one plain value", setting_name(key));
    d->given[key] = true;
    d->bare[key] = !colon_follows(d->text + key_end);
    d->values[key] = d->bare[key] ? (span){key_end, key_end} : event_span(d);
    return !*scalar(d) || setting_read(key, scalar(d), &d->settings, error);
}

static bool read_mapping(document *d, lockon_error *error) {
    d->flow = d->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    const yaml_mark_t opened = d->event.end_mark;
    d->indent = (int)opened.column;
    while (advance(d, error)) {
        if (d->event.type == YAML_MAPPING_END_EVENT) {
            d->end = byte_at(d, d->flow ? opened : d->event.start_mark);
            return true;
        }
        if (!read_pair(d, error)) return false;
    }
    return false;
}

static bool read_stream(document *d, lockon_error *error) {
    for (int mappings = 0; advance(d, error);) {
        const yaml_event_type_t type = d->event.type;
        if (type == YAML_STREAM_END_EVENT) return true;
        if (type == YAML_MAPPING_START_EVENT && mappings++ == 0) {
            if (!read_mapping(d, error)) return false;
        } else if (type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT ||
                   (scalar(d) && *scalar(d))) {
            return error_fail(error, "expected one list of lines such as `mouseAssist: 50%%`");
        } else if (type == YAML_DOCUMENT_END_EVENT && mappings == 0) {
            d->end = event_span(d).start;
        }
    }
    return false;
}

// Lays the text over `d->settings`.
static bool parse(document *d, const char *path, lockon_error *error) {
    if (!text_find_start(d->text, d->size, &d->start, error))
        return error_fail(error, "%s: %s", path, error->message);
    if (!text_is_utf8(d->text, d->size)) return error_fail(error, "%s is not UTF-8 text", path);
    if (!yaml_parser_initialize(&d->parser)) return error_fail(error, "out of memory");
    yaml_parser_set_input_string(&d->parser, (const uint8_t *)d->text + d->start,
                                 d->size - d->start);
    d->end = d->size;
    const bool read = read_stream(d, error);
    if (!read) error_set(error, "%s:%zu: %s", path, d->event.start_mark.line + 1, error->message);
    yaml_event_delete(&d->event);
    yaml_parser_delete(&d->parser);
    return read;
}

// For the caller to free. A file that does not exist reads as a new one.
static char *read_text(const char *path, size_t *size, lockon_error *error) {
    if (access(path, F_OK) == 0 || errno != ENOENT)
        return file_read(path, MAX_FILE_BYTES, size, error);
    char *text = strdup(heading);
    *size = sizeof heading - 1;
    if (!text) error_set(error, "out of memory");
    return text;
}

bool settings_load(const char *path, settings *s, lockon_error *error) {
    document d = {.settings = *s};
    char *text = read_text(path, &d.size, error);
    d.text = text;
    const bool read = text && parse(&d, path, error);
    if (read) *s = d.settings;
    free(text);
    return read;
}

// ---- Saving

static bool differs(size_t key, const settings *a, const settings *b) {
    char one[SETTING_TEXT_BYTES], other[SETTING_TEXT_BYTES];
    return strcmp(setting_write(key, a, one), setting_write(key, b, other)) != 0;
}

bool settings_differ(const settings *a, const settings *b) {
    for (size_t key = 0; key < SETTING_COUNT; key++)
        if (differs(key, a, b)) return true;
    return false;
}

static void append(byte_buffer *out, const char *text) {
    buffer_append(out, text, strlen(text));
}

// The document's text, with this key set to that value.
static byte_buffer edited(const document *d, size_t key, const char *value) {
    const span old = d->given[key] ? d->values[key] : (span){d->end, d->end};
    const char *newline = strstr(d->text, "\r\n") ? "\r\n" : "\n";
    byte_buffer out = {0};
    buffer_append(&out, d->text, old.start);
    if (!d->given[key] || d->bare[key]) {
        if (!d->flow && old.start > d->start && d->text[old.start - 1] != '\n')
            append(&out, newline);
        for (int i = 0; !d->flow && i < d->indent; i++) append(&out, " ");
        if (!d->given[key]) append(&out, setting_name(key));
        append(&out, ":");
    }
    if (old.start == old.end) append(&out, " ");
    append(&out, value);
    if (!d->given[key]) append(&out, d->flow ? ", " : newline);
    buffer_append(&out, d->text + old.end, d->size - old.end + 1); // with the NUL
    return out;
}

// An edit can reach further than its key: a line after a block scalar gives that a line break.
static bool changed_only(size_t changed, const settings *was, const settings *is,
                         const settings *now) {
    for (size_t key = 0; key < SETTING_COUNT; key++)
        if (differs(key, is, key == changed ? now : was)) return false;
    return true;
}

// Replaces `*text` for each change. It is read again after each, and so after the last.
static bool apply_changes(char **text, size_t *size, const char *path, const settings *before,
                          const settings *now, lockon_error *error) {
    settings was = {0};
    for (size_t key = 0;; key++) {
        document d = {.text = *text, .size = *size};
        const bool read = parse(&d, path, error);
        if (key > 0 && (!read || !changed_only(key - 1, &was, &d.settings, now)))
            return error_fail(
                error, "%s: cannot change %s in YAML of this form; use lines such as `mute: on`",
                path, setting_name(key - 1));
        if (!read) return false;
        was = d.settings;
        while (key < SETTING_COUNT && !differs(key, before, now)) key++;
        if (key == SETTING_COUNT) return true;
        char value[SETTING_TEXT_BYTES];
        const byte_buffer out = edited(&d, key, setting_write(key, now, value));
        free(*text);
        *text = (char *)out.data;
        *size = out.size - 1;
        if (out.failed) return error_fail(error, "out of memory");
    }
}

bool settings_save(const char *path, const settings *before, const settings *now,
                   lockon_error *error) {
    char directory[PATH_MAX];
    text_copy(directory, sizeof directory, path);
    size_t size;
    char *text = read_text(path, &size, error);
    const bool saved = text && apply_changes(&text, &size, path, before, now, error) &&
                       directory_create(dirname(directory), error) &&
                       file_replace(path, text, size, 0644, error);
    free(text);
    return saved;
}
