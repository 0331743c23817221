#include "report.h"

#include <stdio.h>
#include <string.h>

#include "base/names.h"
#include "base/text.h"

enum { NAME_BYTES = 256, LABEL_BYTES = 2 * NAME_BYTES + 32 };

static const char *const fate_names[] = {
    [FATE_SPAWN] = "spawn point",
    [FATE_ITEM] = "pickup",
    [FATE_ZONE] = "zone",
    [FATE_ROUND_ZONE] = "zone",
    [FATE_BARRIER] = "barrier",
    [FATE_MARKER_PART] = "left out, part of a marker",
    [FATE_IGNORED] = "left out, ignored",
    [FATE_NAVMESH] = "left out, a navigation mesh",
    [FATE_OCCLUDER] = "left out, an occluder",
    [FATE_REPLACED] = "left out for its collision mesh",
    [FATE_LOW_DETAIL] = "left out, a lower level of detail",
    [FATE_OUTSIDE_SCENE] = "left out, not in the default scene",
    [FATE_LIGHT] = "left out, a light",
    [FATE_CAMERA] = "left out, a camera",
    [FATE_BONE] = "left out, a bone",
    [FATE_EMPTY] = "left out, empty",
    [FATE_NO_AREA] = "left out, with no area",
};

// Safe for a terminal. A piece or an OBJ group is shown with the name of its object.
static const char *label_of(const model *m, size_t index, char label[LABEL_BYTES]) {
    const model_node *node = &m->nodes[index];
    char own[NAME_BYTES], object[NAME_BYTES];
    text_printable(own, sizeof own, node->name);
    text_printable(object, sizeof object,
                   node->tie == TIE_OBJECT ? "" : m->nodes[node->parent].name);
    if (strcmp(own, object) == 0) *object = '\0';
    if (*own || *object)
        snprintf(label, LABEL_BYTES, "\"%s%s%s\"", object, *own && *object ? "/" : "", own);
    else
        snprintf(label, LABEL_BYTES, "an object with no name");
    return label;
}

// NULL for a wall.
static const char *outcome_of(const level *l, const level_object *object) {
    const lockon_surface kind = l->plans[object->node].role.kind;
    if (object->fate == FATE_ITEM && !level_object_is_posted(l, object))
        return "left out, a vehicle's place";
    if (object->fate != FATE_SURFACE) return fate_names[object->fate];
    return kind == LOCKON_SURFACE_WALL ? NULL : name_of(&surface_names, kind);
}

static void list_objects(const level *l, const model *m) {
    const char *heading = "objects that are not walls:\n";
    for (size_t i = 0, copies; i < l->object_count; i += copies) {
        const level_object *object = &l->objects[i];
        for (copies = 1; i + copies < l->object_count; copies++)
            if (object[copies].node != object->node || object[copies].fate != object->fate) break;
        const char *outcome = outcome_of(l, object);
        if (!outcome) continue;
        char label[LABEL_BYTES];
        printf("%s  %s: %s", heading, label_of(m, object->node, label), outcome);
        if (copies > 1) printf(" (%zu copies)", copies);
        putchar('\n');
        heading = "";
    }
}

void report_objects(const level *l, const model *m) {
    size_t ignored = 0;
    for (size_t i = 0; i < l->object_count; i++) ignored += l->objects[i].fate == FATE_IGNORED;
    printf("skipped: %zu degenerate triangles, %zu points and lines, %zu ignored objects\n",
           l->degenerate_triangles, l->points_and_lines, ignored);
    list_objects(l, m);
    fflush(stdout);
    if (m->warning) fprintf(stderr, "warning: %s\n", m->warning);
    char label[LABEL_BYTES];
    for (size_t i = 0; i < m->node_count; i++)
        if (l->plans[i].is_misshapen &&
            !(m->nodes[i].tie != TIE_OBJECT && l->plans[m->nodes[i].parent].is_misshapen))
            fprintf(stderr, "warning: %s stays a wall, since a %s\n", label_of(m, i, label),
                    l->plans[i].role.use == USE_ZONE
                        ? "zone must be a ball, or a box along the axes and at least 1 m high"
                        : "barrier must be a box along the axes");
    for (size_t i = 0; i < m->node_count; i++)
        if (l->plans[i].is_stray_hull)
            fprintf(stderr,
                    "warning: the hull %s replaces nothing, since no mesh or more than one has "
                    "the name that it gives\n",
                    label_of(m, i, label));
}
