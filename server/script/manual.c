#include "script/manual.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

#include "interface.h"

static const name_list parameter_types = NAME_LIST(PARAMETER_TYPES);

static const schema *event_schema(uint32_t type) {
    if (type == LOCKON_EVENT_MATCH) return stream_schema(&(stream_frame){.kind = STREAM_MATCH});
    return stream_schema(&(stream_frame){.kind = STREAM_EVENT, .event.event.type = type});
}

// ---- Annotations

enum { MOST_CLASSES = 32 };

// The structs that have been mentioned, each by the first member that held it.
typedef struct classes {
    const schema_member *holders[MOST_CLASSES];
    size_t count;
} classes;

static const schema_member *mention(classes *all, const schema_member *m) {
    for (size_t i = 0; i < all->count; i++) {
        if (all->holders[i]->child == m->child) return all->holders[i];
    }
    assert(all->count < MOST_CLASSES);
    return all->holders[all->count++] = m;
}

// "actors" holds each lockon.Actor.
static void print_class_name(FILE *out, const schema_member *holder) {
    int size = (int)strlen(holder->key);
    size -= holder->key[size - 1] == 's';
    fprintf(out, "lockon.%c%.*s", toupper(holder->key[0]), size - 1, holder->key + 1);
}

static void print_event_name(FILE *out, uint32_t type) {
    const char *name = event_type_names.names[type];
    fprintf(out, "lockon.%c%sEvent", toupper(name[0]), name + 1);
}

static void print_member_type(FILE *out, classes *all, const schema_member *m) {
    switch (m->kind) {
    case MEMBER_BOOL: fputs("boolean", out); break;
    case MEMBER_U32:
    case MEMBER_I32:
    case MEMBER_TICK:
    case MEMBER_COUNT:
    case MEMBER_TICK_RATE: fputs("integer", out); break;
    case MEMBER_DURATION:
    case MEMBER_FLOAT:
    case MEMBER_DOUBLE: fputs("number", out); break;
    case MEMBER_LIMIT: fputs("number?", out); break;
    case MEMBER_VEC3: fputs("lockon.Vector", out); break;
    case MEMBER_TEXT:
    case MEMBER_DESCRIPTION: fputs("string", out); break;
    case MEMBER_VALUE: fputs("number|string|boolean|nil", out); break;
    case MEMBER_ENUM:
        for (uint32_t i = 0; i < m->names->count; i++)
            fprintf(out, "%s\"%s\"", i ? "|" : "", m->names->names[i]);
        break;
    case MEMBER_EFFECTS:
    case MEMBER_FLAGS: fputs("string[]", out); break;
    case MEMBER_WEAPON:
    case MEMBER_TEAM:
    case MEMBER_CLASS:
    case MEMBER_PROFILE:
    case MEMBER_EFFECT:
    case MEMBER_OBJECT:
    case MEMBER_PLAYER_NAME: fputs("string?", out); break;
    case MEMBER_NESTED:
    case MEMBER_OPTIONAL:
    case MEMBER_ARRAY:
    case MEMBER_LIST:
        print_class_name(out, mention(all, m));
        fputs(m->kind == MEMBER_NESTED ? "" : m->kind == MEMBER_OPTIONAL ? "?" : "[]", out);
        break;
    }
}

static void print_members(FILE *out, classes *all, const schema *s) {
    for (size_t i = 0; i < s->count; i++) {
        fprintf(out, "---@field %s ", schema_member_at(s, i)->key);
        print_member_type(out, all, schema_member_at(s, i));
        fputc('\n', out);
    }
}

static void print_records(FILE *out) {
    classes all = {0};
    const schema *state = stream_schema(&(stream_frame){.kind = STREAM_STATE});
    for (const schema_member *m = state->members; m < state->members + state->count; m++) {
        if (m->child && strcmp(m->key, "projectiles") != 0) mention(&all, m);
    }
    for (uint32_t type = 0; type < event_type_names.count; type++) {
        fputs("\n---@class ", out);
        print_event_name(out, type);
        fprintf(out, "\n---@field type \"%s\"\n---@field tick integer\n",
                event_type_names.names[type]);
        print_members(out, &all, event_schema(type));
    }
    for (size_t i = 0; i < all.count; i++) {
        fputs("\n---@class ", out);
        print_class_name(out, all.holders[i]);
        fputc('\n', out);
        print_members(out, &all, all.holders[i]->child);
    }
}

static void print_fields(FILE *out, const char *class, const interface_field *f) {
    fprintf(out, "\n---@class %s\n", class);
    for (; f->name; f++) fprintf(out, "---@field %s %s %s\n", f->name, f->type, f->help);
}

static const char *optional_mark(const parameter *p) {
    return p->required || p->type == TAKES_ANYTHING ? "" : "?";
}

static void print_parameter_names(FILE *out, const interface_call *c, bool marked) {
    for (const parameter *p = c->parameters; p->name; p++)
        fprintf(out, "%s%s%s", p == c->parameters ? "" : ", ", p->name,
                marked ? optional_mark(p) : "");
}

static void print_call_type(FILE *out, const interface_call *c) {
    fprintf(out, "\n---%s\n%s", c->help, c->by_name ? "---@param fields {" : "");
    for (const parameter *p = c->parameters; p->name; p++) {
        const char *type = parameter_types.names[p->type];
        if (c->by_name)
            fprintf(out, "%s%s: %s%s", p->name, optional_mark(p), type, p[1].name ? ", " : "}\n");
        else
            fprintf(out, "---@param %s%s %s\n", p->name, optional_mark(p), type);
    }
    if (c->returns) fprintf(out, "---@return %s\n", c->returns);
    fprintf(out, "function %s(%s", c->name, c->by_name ? "fields" : "");
    if (!c->by_name) print_parameter_names(out, c, false);
    fputs(") end\n", out);
}

static void print_handler_types(FILE *out) {
    fputs("\n---@class lockon.Handlers\n", out);
    for (const interface_handler *h = interface_handlers; h->name; h++) {
        fprintf(out, "---@field %s? fun(", h->name);
        if (h->parameter) fprintf(out, "%s: %s", h->parameter, h->type);
        fprintf(out, ")%s%s # %s\n", h->returns ? ": " : "", h->returns ? h->returns : "", h->help);
    }
    for (uint32_t type = 0; type < event_type_names.count; type++) {
        fprintf(out, "---@field %s? fun(event: ", event_type_names.names[type]);
        print_event_name(out, type);
        fputs(")\n", out);
    }
    fputs("on = {}\n", out);
}

void script_print_types(FILE *out) {
    fputs("---@meta\n-- What a script of Lockon " LOCKON_VERSION " is given.\n\n"
          "---@alias lockon.Vector number[] # {x, y, z}, in metres with Y up\n",
          out);
    print_records(out);
    print_fields(out, "lockon.Message", interface_message_fields);
    print_handler_types(out);
    print_fields(out, "lockon.Game", interface_fields);
    fputs("game = {}\n", out);
    for (const interface_call *c = interface_calls; c->name; c++) print_call_type(out, c);
}

// ---- The reference

static void print_handler_rows(FILE *out) {
    fputs("### Handlers\n\n| Handler | Called |\n|---|---|\n", out);
    for (const interface_handler *h = interface_handlers; h->name; h++)
        fprintf(out, "| `on.%s(%s)` | %s |\n", h->name, h->parameter ? h->parameter : "", h->help);
    fputs("\nEvery event has a handler too. It is given `type`, `tick` and these fields, which\n"
          "[the stream](stream.md#events) explains.\n\n| Handler | Fields |\n|---|---|\n",
          out);
    for (uint32_t type = 0; type < event_type_names.count; type++) {
        const schema *s = event_schema(type);
        fprintf(out, "| `on.%s(event)` |", event_type_names.names[type]);
        for (size_t i = 0; i < s->count; i++)
            fprintf(out, "%s `%s`", i ? "," : "", schema_member_at(s, i)->key);
        fputs(" |\n", out);
    }
}

static void print_field_rows(FILE *out, const char *owner, const interface_field *f) {
    for (; f->name; f++) fprintf(out, "| `%s.%s` | %s |\n", owner, f->name, f->help);
}

void script_print_reference(FILE *out) {
    fputs("## Reference\n\n`tests/update-reference` writes this section from the script's "
          "interface.\n\n",
          out);
    print_handler_rows(out);
    fputs("\n### Fields\n\n| Field | Holds |\n|---|---|\n", out);
    print_field_rows(out, "game", interface_fields);
    print_field_rows(out, "message", interface_message_fields);
    fputs("\n### Calls\n\nA call with braces takes one table, and `?` marks what may be left out."
          "\n\n| Call | Does |\n|---|---|\n",
          out);
    for (const interface_call *c = interface_calls; c->name; c++) {
        fprintf(out, "| `%s%c", c->name, c->by_name ? '{' : '(');
        print_parameter_names(out, c, true);
        fprintf(out, "%c` | %s |\n", c->by_name ? '}' : ')', c->help);
    }
}
