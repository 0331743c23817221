// docs/protocol.md, docs/stream.md and the overlay's types, against the schemas.
#include <criterion/criterion.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "schema/records.h"
#include "stream/stream_frame.h"

static char page[1 << 17];
static const char *section = page; // where the search for a row starts

static void open_page(const char *path) {
    FILE *file = fopen(path, "r");
    cr_assert(file, "%s", path);
    cr_assert_lt(fread(page, 1, sizeof page - 1, file), sizeof page - 1);
    fclose(file);
}

static const char *find(const char *from, const char *text) {
    const char *found = strstr(from, text);
    cr_assert(found, "this is missing: %s", text);
    return found;
}

static bool skip(const char **at, const char *text) {
    bool there = strncmp(*at, text, strlen(text)) == 0;
    if (there) *at += strlen(text);
    return there;
}

// The last cell of the first row that has `label` in another cell.
static const char *row_of(const char *label) {
    char quoted[64];
    snprintf(quoted, sizeof quoted, "`%s`", label);
    for (const char *at = section;; at++) {
        at = find(at, quoted);
        const char *end = find(at, "\n"), *cell = memrchr(at, '|', (size_t)(end - at - 1));
        if (end[-1] == '|' && cell) return cell + 2;
    }
}

// The next key of a list, or its end. Brackets hold remarks, and a full stop ends the list.
static const char *next_key(const char *at) {
    for (int depth = 0; depth > 0 || !strchr("`).|", *at); at++)
        depth += (*at == '(') - (*at == ')');
    return at;
}

// The members of a struct within the struct follow its key in brackets, or have a row of their own.
static const char *expect_keys(const char *at, const schema *s) {
    for (size_t i = 0; i < s->count; i++) {
        const schema_member *m = schema_member_at(s, i);
        at = next_key(at);
        cr_assert(skip(&at, "`") && skip(&at, m->key) && skip(&at, "`"), "`%s` is due at: %.60s",
                  m->key, at);
        if (m->child && strncmp(at, " (`", 3) == 0)
            at = expect_keys(at + 2, m->child) + 1;
        else if (m->child)
            expect_keys(row_of(m->key), m->child);
    }
    at = next_key(at);
    cr_assert_neq(*at, '`', "there is no such member: %.60s", at);
    return at;
}

static const schema *frame_schema(stream_kind kind, lockon_event_type type) {
    return stream_schema(&(stream_frame){.kind = kind, .event.event.type = type});
}

Test(manual, the_stream_page_lists_every_frame_as_it_is_packed) {
    open_page(LOCKON_SOURCE_DIR "/docs/stream.md");
    section = find(page, "## Descriptions");
    for (stream_kind kind = 0; kind < STREAM_KINDS; kind++)
        if (kind != STREAM_EVENT)
            expect_keys(row_of(stream_type_name(&(stream_frame){.kind = kind})),
                        frame_schema(kind, 0));
    for (uint32_t type = LOCKON_EVENT_MATCH + 1; type < event_type_names.count; type++)
        expect_keys(row_of(name_of(&event_type_names, type)), frame_schema(STREAM_EVENT, type));
}

#define PLACED_KEY_AT(place) [place].key = KEPT_KEY
#define PLACED_KEY_ELSEWHERE(key)
#define KEPT_KEY(key) key,
#define MESSAGE_KEY(member, key, kind, who, wire, stream) MESSAGE_FOR_##who(PLACED_KEY_##wire(key))
#define EVENT_KEY(member, name, kind, who, part) [part].key = (name),
#define EXPECT_MESSAGE(label, ...) \
    expect_keys(row_of(label), &(schema){.members = (schema_member[]){__VA_ARGS__}, \
                                         .count = sizeof((schema_member[]){__VA_ARGS__}) / \
                                                  sizeof(schema_member)})

Test(manual, the_protocol_page_lists_every_message_and_event_as_it_is_packed) {
    open_page(LOCKON_SOURCE_DIR "/docs/protocol.md");
    section = find(page, "## Welcome");
    EXPECT_MESSAGE("weapons", WEAPON_TABLE(MESSAGE_KEY));
    EXPECT_MESSAGE("effects", EFFECT_TABLE(MESSAGE_KEY));
    section = find(page, "| Part | Values |");
    EXPECT_MESSAGE("players", PLAYER_TABLE(MESSAGE_KEY));
    EXPECT_MESSAGE("teams", TEAM_TABLE(MESSAGE_KEY));
    EXPECT_MESSAGE("values", VALUE_TABLE(MESSAGE_KEY));
    EXPECT_MESSAGE("standing", [7].key = "teams", MATCH_TABLE(MESSAGE_KEY));
    section = find(page, "### Events");
    static const schema_member parts[] = {EVENT_TABLE(EVENT_KEY)};
#define EXPECT_EVENT(type, wire, stream) \
    expect_keys(row_of(name_of(&event_type_names, LOCKON_EVENT_##type)), \
                &(schema){.members = parts, EVENT_ORDER wire});
    EVENT_TYPE_TABLE(EXPECT_EVENT)
}

// `coding` is a table's column as text, such as "VECTOR(ACTOR_POSITION, 0, 7, 1, 128)". Returns how
// many rows it has in the manual.
static size_t expect_record_row(const char *key, const char *coding, known_to who) {
    static const char *const words[] = {"all", "veiled", "allies", "owner"};
    const char *bits = strchr(coding, ','), *end = strchr(coding, ')');
    if (!bits) return 0;
    bool whole = skip(&coding, "WHOLE") || skip(&coding, "MOVEMENT") || skip(&coding, "DEADLINE");
    const char *steps = whole ? end : strrchr(coding, ',');
    char row[128];
    snprintf(row, sizeof row, "\n| `%s` |%.*s |%.*s | %s |", key, (int)(steps - bits - 1), bits + 1,
             whole ? 0 : (int)(end - steps - 1), steps + 1, words[who]);
    cr_assert_lt(find(section, row), find(find(section, "\n|"), "\n\n"), "misplaced: %s", row);
    return 1;
}

static size_t count_rows(void) {
    size_t count = 0;
    for (const char *at = find(section, "\n| `"); at[1] == '|'; at = find(at + 1, "\n")) count++;
    return count;
}

#define SHARED_IN_MANUAL(member, key, kind, who, wire, stream) \
    IF_SHARED_##who(rows += expect_record_row(key, #wire, WHO_##who);)
#define OWN_IN_MANUAL(member, key, kind, who, wire, stream) \
    IF_OWN_##who(rows += expect_record_row(key, #wire, WHO_##who);)
#define EXPECT_RECORDS(heading, checks) \
    section = find(page, "\n#### " heading); \
    rows = 0; \
    checks cr_assert_eq(count_rows(), rows, heading " has a row too many")

Test(manual, the_protocol_page_gives_each_field_its_bits_steps_and_audience) {
    open_page(LOCKON_SOURCE_DIR "/docs/protocol.md");
    size_t rows;
    EXPECT_RECORDS("Actors", ACTOR_TABLE(SHARED_IN_MANUAL));
    EXPECT_RECORDS("Projectiles", PROJECTILE_TABLE(SHARED_IN_MANUAL));
    EXPECT_RECORDS("Objects", OBJECT_TABLE(SHARED_IN_MANUAL));
    EXPECT_RECORDS("Own", OWN_TABLE(OWN_IN_MANUAL) ACTOR_TABLE(OWN_IN_MANUAL));
    EXPECT_RECORDS("Loadout", LOADOUT_TABLE(OWN_IN_MANUAL));
}

// ---- The overlay declares only what it reads, so its types may leave members out.

static const char *expect_object_type(const char *at, const schema *s);

static size_t word_size(const char *at) {
    size_t size = 0;
    while (isalnum((unsigned char)at[size])) size++;
    return size;
}

static const char *script_type(member_kind kind) {
    switch (kind) {
    case MEMBER_BOOL: return "boolean";
    case MEMBER_VEC3: return "Vec3";
    case MEMBER_VALUE: return "Value";
    case MEMBER_EFFECTS:
    case MEMBER_FLAGS: return "string[]";
    case MEMBER_LIMIT: return "number | null";
    case MEMBER_TEXT:
    case MEMBER_ENUM:
    case MEMBER_DESCRIPTION: return "string";
    case MEMBER_WEAPON:
    case MEMBER_TEAM:
    case MEMBER_CLASS:
    case MEMBER_PROFILE:
    case MEMBER_EFFECT:
    case MEMBER_OBJECT:
    case MEMBER_PLAYER_NAME: return "string | null";
    default: return "number";
    }
}

// Returns the end of the type.
static const char *expect_property(const char *key, const char *type, const schema *s) {
    const schema_member *m = s->members;
    size_t size = word_size(key);
    while (m < s->members + s->count && (strlen(m->key) != size || memcmp(m->key, key, size) != 0))
        m++;
    cr_assert(m < s->members + s->count, "the stream has no such member: %.40s", key);
    if (m->child) type = expect_object_type(type, m->child);
    bool is_list = m->kind == MEMBER_ARRAY || m->kind == MEMBER_LIST;
    bool agrees = m->child ? skip(&type, "[]") == is_list : skip(&type, script_type(m->kind));
    skip(&type, " | null");
    cr_assert(agrees && strchr(",}", *type), "`%s` has another type", m->key);
    return type;
}

static void expect_typedef(const char *name, const schema *s) {
    char declared[64];
    size_t size = (size_t)snprintf(declared, sizeof declared, "} %.*s", (int)word_size(name), name);
    const char *at = find(page, declared);
    while (isalnum((unsigned char)at[size])) at = find(at + 1, declared);
    const char *end = find(at, "*/");
    while (!skip(&at, "@typedef {")) at--;
    if (!skip(&at, "object}")) expect_object_type(at, s);
    while ((at = strstr(at, "@property {")) && at < end) {
        at += strlen("@property {");
        const char *key = find(at, "} ") + 2;
        key += *key == '[';
        if (!skip(&key, "type\n") && !skip(&key, "tick\n")) expect_property(key, at, s);
    }
}

// Names and {key: type, ...} lists, joined by &.
static const char *expect_object_type(const char *at, const schema *s) {
    do {
        if (!skip(&at, "{")) {
            expect_typedef(at, s);
            at += word_size(at);
            continue;
        }
        do at = expect_property(at, find(at, ": ") + 2, s);
        while (skip(&at, ", "));
        cr_assert(skip(&at, "}"));
    } while (skip(&at, " & "));
    return at;
}

Test(manual, every_property_that_the_overlay_declares_is_in_the_stream_with_that_type) {
    open_page(LOCKON_SOURCE_DIR "/client/overlay/page/types.js");
    for (stream_kind kind = 0; kind < STREAM_KINDS; kind++) {
        if (kind == STREAM_EVENT) continue;
        char tag[64];
        snprintf(tag, sizeof tag, "{type: \"%s\"} & ",
                 stream_type_name(&(stream_frame){.kind = kind}));
        expect_typedef(find(page, tag) + strlen(tag), frame_schema(kind, 0));
    }
    const schema_member *parts = frame_schema(STREAM_EVENT, LOCKON_EVENT_LOCK)->members;
    expect_typedef("GameEvent", &(schema){.members = parts, .count = PART_EVIDENCE + 1});
}
