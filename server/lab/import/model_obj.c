#include "model_obj.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "model_names.h"

static const char blanks[] = " \t\r\v\f";

typedef struct simplifier {
    FILE *out;
    const char *object, *group;
    bool announced; // whether the names have been written; they are once they have an element
    long vertices, vertices_before_object, elements;
    lockon_error *error;
} simplifier;

static void announce(simplifier *s) {
    if (!s->announced)
        fprintf(s->out, "g %s%s%s\n", *s->object || *s->group ? s->object : "unnamed",
                *s->object && *s->group ? " " : "", s->group);
    s->announced = true;
    s->elements++;
}

// OBJ has no empty objects, so a vertex alone is how it marks a spawn point.
static void end_object(simplifier *s) {
    const object_role role = role_from_name(role_from_name((object_role){0}, s->object), s->group);
    if (role.spawn && !s->announced && s->vertices == s->vertices_before_object + 1) {
        announce(s);
        fputs("p -1\n", s->out);
    }
    s->announced = false;
    s->vertices_before_object = s->vertices;
}

static bool take_vertex(simplifier *s, char *rest) {
    float position[3];
    for (int axis = 0; axis < 3; axis++) {
        char *word = strtok_r(NULL, blanks, &rest), *end;
        if (!word) return error_fail(s->error, "a vertex has %d of its 3 numbers", axis);
        char *comma = strchr(word, ','); // as some exporters write in their user's locale
        if (comma && comma[1]) *comma = '.';
        position[axis] = strtof(word, &end);
        // Older Windows programs write 1.#QNAN and 1.#INF.
        if (!isfinite(position[axis]) || *end == '#')
            return error_fail(s->error, "object \"%s\" has a vertex that is NaN or infinite",
                              *s->object ? s->object : s->group);
        if (*end) return error_fail(s->error, "\"%s\" is not a number", word);
    }
    s->vertices++;
    fprintf(s->out, "v %.9g %.9g %.9g\n", position[0], position[1], position[2]);
    return true;
}

static bool take_element(simplifier *s, char keyword, char *rest) {
    announce(s);
    fputc(keyword, s->out);
    int corners = 0;
    for (char *word, *end; (word = strtok_r(NULL, blanks, &rest)); corners++) {
        const long index = strtol(word, &end, 10);
        if (index == 0 || (*end && *end != '/'))
            return error_fail(s->error, "\"%s\" is not the number of a vertex", word);
        fprintf(s->out, " %ld", index);
    }
    fputc('\n', s->out);
    return keyword != 'f' || corners >= 3 ||
           error_fail(s->error, "a face has %d of at least 3 corners", corners);
}

static void drop_comment(char *line) {
    char *at = strchr(line, '#');
    while (at && at > line && !strchr(blanks, at[-1])) at = strchr(at + 1, '#');
    if (at) *at = '\0';
}

static bool take_line(simplifier *s, char *line) {
    drop_comment(line);
    char *rest;
    const char *keyword = strtok_r(line, blanks, &rest);
    if (!keyword || keyword[1]) return true;
    if (*keyword == 'v') return take_vertex(s, rest);
    if (strchr("flp", *keyword)) return take_element(s, *keyword, rest);
    if (*keyword != 'o' && *keyword != 'g') return true;
    end_object(s);
    const char *name = rest + strspn(rest, blanks);
    if (*keyword == 'o') s->object = name;
    s->group = *keyword == 'g' ? name : "";
    return true;
}

// Ends the line at `text`, with those that a backslash joins to it. Returns the next, or NULL.
static char *cut_line(char *text, size_t *number) {
    for (char *end = text; *(end += strcspn(end, "\r\n")); end++) {
        const bool two = end[0] == '\r' && end[1] == '\n';
        if (end == text || end[-1] != '\\' || text[strspn(text, blanks)] == '#') {
            *end = '\0';
            return end + 1 + two;
        }
        memset(end - 1, ' ', 2 + two);
        ++*number;
    }
    return NULL;
}

static bool take_lines(simplifier *s, char *text) {
    size_t number = 1;
    for (char *line = text, *next; line; line = next, number++) {
        next = cut_line(line, &number);
        // OBJ has no length or end mark, so a cut shows only where it leaves a line incomplete.
        if (!take_line(s, line))
            return error_fail(s->error, "%sline %zu: %s", next ? "" : "the model is truncated at ",
                              number, s->error->message);
    }
    end_object(s);
    return s->elements > 0 ||
           error_fail(s->error, "the model is %s: it has %ld vertices and no faces",
                      s->vertices ? "truncated" : "empty", s->vertices);
}

char *obj_simplify(char *text, size_t *size, lockon_error *error) {
    char *plain = NULL;
    simplifier s = {.out = open_memstream(&plain, size), .object = "", .group = "", .error = error};
    error_set(error, "out of memory");
    if (!s.out) return NULL;
    const bool read = take_lines(&s, text);
    if (fclose(s.out) == 0 && read) return plain;
    free(plain);
    return NULL;
}
