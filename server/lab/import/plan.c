#include "plan.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { NAME_BYTES = 1024, HULL_PREFIX_BYTES = 4 };

// The start of a name.
typedef struct stem {
    const char *text;
    size_t length;
} stem;

// A mesh that a hull or a lower level of detail may stand for.
typedef struct named_mesh {
    stem name;
    size_t parent, node;
} named_mesh;

typedef struct mesh_range {
    const named_mesh *first, *end;
} mesh_range;

typedef struct planner {
    const model *model;
    node_plan *plans;
    named_mesh *meshes; // by name, and then by parent
    size_t mesh_count;
} planner;

// ---- Names

static stem whole(const char *name) {
    return (stem){name, strlen(name)};
}

// Without a number at its end that follows `mark`, in any case.
static stem without_number(stem s, const char *mark) {
    size_t end = s.length;
    while (end > 0 && isdigit((unsigned char)s.text[end - 1])) end--;
    const size_t length = strlen(mark);
    if (end < s.length && end > length && strncasecmp(s.text + end - length, mark, length) == 0)
        s.length = end - length;
    return s;
}

// Where one of Godot's suffixes begins, or NULL. It follows `-` or `_` at the end of the name,
// where a copy's number may come after it, or `$` anywhere.
static const char *find_suffix(const char *name, const char *suffix) {
    const size_t length = strlen(suffix);
    for (const char *at = name; (at = strpbrk(at, "-_$")); at++) {
        if (strncasecmp(at + 1, suffix, length) != 0) continue;
        const char *rest = at + 1 + length;
        if (*at == '$' || !rest[strspn(rest, "0123456789._ ")]) return at;
    }
    return NULL;
}

static const char *find_collision_suffix(const char *name) {
    const char *at = find_suffix(name, "colonly");
    return at ? at : find_suffix(name, "convcolonly");
}

// Convex, box, sphere and capsule.
static bool has_hull_prefix(const char *name) {
    static const char *const prefixes[] = {"UCX_", "UBX_", "USP_", "UCP_"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncasecmp(name, prefixes[i], HULL_PREFIX_BYTES) == 0) return true;
    return false;
}

static convex_rule convex_rule_of(const char *name) {
    if (has_hull_prefix(name)) return CONVEX_PARTS;
    return find_suffix(name, "convcol") || find_suffix(name, "convcolonly") ? CONVEX_WHOLE
                                                                            : CONVEX_NOT;
}

// The n of `Rock_LODn`, or -1.
static long level_of_detail(const char *name) {
    const char *rest = name + without_number(whole(name), "_LOD").length;
    return *rest ? strtol(rest + strlen("_LOD"), NULL, 10) : -1;
}

// ---- Finding a mesh by name

static int compare_names(stem a, stem b) {
    const int order = strncasecmp(a.text, b.text, a.length < b.length ? a.length : b.length);
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

static int compare_meshes(const void *one, const void *other) {
    const named_mesh *a = one, *b = other;
    const int order = compare_names(a->name, b->name);
    return order ? order : (a->parent > b->parent) - (a->parent < b->parent);
}

static void sort_meshes(planner *p) {
    for (size_t i = 0; i < p->model->node_count; i++) {
        const model_node *node = &p->model->nodes[i];
        const node_plan *plan = &p->plans[i];
        // An OBJ group often repeats its object's name, and goes wherever that object does.
        const bool repeats =
            node->tie != TIE_OBJECT && strcmp(node->name, p->model->nodes[node->parent].name) == 0;
        if (!plan->has_mesh || plan->is_hull || node->outside_scene || repeats ||
            level_of_detail(node->name) > 0)
            continue;
        p->meshes[p->mesh_count++] =
            (named_mesh){without_number(whole(node->name), "_LOD"), node->parent, i};
    }
    qsort(p->meshes, p->mesh_count, sizeof *p->meshes, compare_meshes);
}

// The first mesh that sorts after `key`, or with `or_equal` no earlier.
static const named_mesh *first_after(const planner *p, named_mesh key, bool or_equal) {
    size_t low = 0, high = p->mesh_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (compare_meshes(&p->meshes[middle], &key) >= !or_equal)
            high = middle;
        else
            low = middle + 1;
    }
    return p->meshes + low;
}

static mesh_range find_meshes(const planner *p, stem name, size_t least_parent,
                              size_t most_parent) {
    return (mesh_range){first_after(p, (named_mesh){.name = name, .parent = least_parent}, true),
                        first_after(p, (named_mesh){.name = name, .parent = most_parent}, false)};
}

// The nodes of the one object of this name that `node` can mean. Where several objects share the
// name, that is its parent or its only such sibling: a guess would take a wall away.
static mesh_range find_namesake(const planner *p, stem name, size_t node) {
    const mesh_range all = find_meshes(p, name, 0, NO_NODE);
    if (all.end - all.first <= 1 || p->model->names_are_unique) return all;
    const size_t parent = p->model->nodes[node].parent;
    if (parent != NO_NODE) {
        const size_t above = p->model->nodes[parent].parent;
        const mesh_range near = find_meshes(p, name, above, above);
        for (const named_mesh *m = near.first; m < near.end; m++)
            if (m->node == parent) return (mesh_range){m, m + 1};
    }
    const mesh_range siblings = find_meshes(p, name, parent, parent);
    return siblings.end - siblings.first == 1 ? siblings : (mesh_range){0};
}

// `UCX_Rock_02.001` is for `Rock_02.001` if there is one, or else `Rock.001`, `Rock_02` or `Rock`.
static mesh_range find_hull_target(const planner *p, size_t hull) {
    const char *name = p->model->nodes[hull].name, *suffix = find_collision_suffix(name);
    stem base = without_number(whole(name), ".");
    const char *copy_number = name + base.length;
    if (suffix) base.length = (size_t)(suffix - name);
    if (has_hull_prefix(name) && base.length >= HULL_PREFIX_BYTES)
        base = (stem){name + HULL_PREFIX_BYTES, base.length - HULL_PREFIX_BYTES};
    mesh_range found = {0};
    for (int i = 0; i < 4 && found.first == found.end && base.length > 0; i++) {
        // Godot has no numbered hulls, so there `Rock_02-colonly` is not for `Rock`.
        const stem s = i % 2 && !suffix ? without_number(base, "_") : base;
        char wanted[NAME_BYTES];
        if (snprintf(wanted, sizeof wanted, "%.*s%s", (int)s.length, s.text,
                     i < 2 ? copy_number : "") < (int)sizeof wanted)
            found = find_namesake(p, without_number(whole(wanted), "_LOD"), hull);
    }
    return found;
}

// ---- The passes

static void plan_by_name(planner *p, size_t index) {
    const model_node *node = &p->model->nodes[index];
    node_plan *plan = &p->plans[index];
    node_plan *parent = node->parent == NO_NODE ? &(node_plan){0} : &p->plans[node->parent];
    plan->role = role_from_name(parent->role, node->name);
    plan->role.ignored |= find_suffix(node->name, "noimp") != NULL;
    if (node->tie == TIE_GROUP) { // its name and its object's count as one
        plan->role.named_as_marker |= parent->role.named_as_marker;
        if (plan->role.kind == LOCKON_SURFACE_WALL) plan->role.kind = parent->role.kind;
    }
    plan->fate = node->outside_scene                  ? FATE_OUTSIDE_SCENE
                 : plan->role.ignored                 ? FATE_IGNORED
                 : find_suffix(node->name, "navmesh") ? FATE_NAVMESH
                 : find_suffix(node->name, "occonly") ? FATE_OCCLUDER
                                                      : FATE_SURFACE;
    plan->has_mesh = node->type == NODE_MESH;
    plan->is_hull = has_hull_prefix(node->name) || find_collision_suffix(node->name) ||
                    (node->tie != TIE_OBJECT && parent->is_hull);
    plan->convex =
        node->tie != TIE_OBJECT && parent->convex ? parent->convex : convex_rule_of(node->name);
    parent->has_mesh |= node->tie != TIE_OBJECT;
    parent->has_objects |= node->tie == TIE_OBJECT;
}

static void replace_by_hull(planner *p, size_t hull) {
    const model_node *node = &p->model->nodes[hull];
    if (node->tie != TIE_OBJECT && p->plans[node->parent].is_hull) return;
    const mesh_range target = find_hull_target(p, hull);
    p->plans[hull].is_stray_hull = target.first == target.end && has_hull_prefix(node->name);
    if (target.first == target.end) return;
    // Hulls are often kept in a group of their own, away from the words of their mesh's group.
    const lockon_surface kind = p->plans[target.first->node].role.kind;
    if (!p->plans[hull].role.use) p->plans[hull].role.use = p->plans[target.first->node].role.use;
    for (size_t i = hull; i < node->end; i++)
        if (p->plans[i].is_hull && p->plans[i].role.kind == LOCKON_SURFACE_WALL)
            p->plans[i].role.kind = kind;
    if (p->plans[target.first->node].fate == FATE_REPLACED) return;
    for (const named_mesh *m = target.first; m < target.end; m++)
        if (p->plans[m->node].fate == FATE_SURFACE) p->plans[m->node].fate = FATE_REPLACED;
}

static void drop_low_detail(planner *p, size_t index) {
    const stem name = without_number(whole(p->model->nodes[index].name), "_LOD");
    const mesh_range best = find_namesake(p, name, index);
    if (best.first != best.end && !p->plans[best.first->node].role.ignored)
        p->plans[index].fate = FATE_LOW_DETAIL;
}

static void plan_by_namesake(planner *p, size_t index) {
    if (p->plans[index].fate != FATE_SURFACE || !p->plans[index].has_mesh) return;
    if (p->plans[index].is_hull)
        replace_by_hull(p, index);
    else if (level_of_detail(p->model->nodes[index].name) > 0)
        drop_low_detail(p, index);
}

static void follow_parent(planner *p, size_t index) {
    const model_node *node = &p->model->nodes[index];
    node_plan *plan = &p->plans[index];
    if (node->tie == TIE_OBJECT || plan->fate != FATE_SURFACE) return;
    const object_fate fate = p->plans[node->parent].fate;
    if (!(plan->is_hull && fate == FATE_REPLACED)) plan->fate = fate;
}

node_plan *plan_nodes(const model *m) {
    planner p = {.model = m,
                 .plans = calloc(m->node_count + 1, sizeof *p.plans),
                 .meshes = calloc(m->node_count + 1, sizeof *p.meshes)};
    if (!p.plans || !p.meshes) {
        free(p.plans);
        free(p.meshes);
        return NULL;
    }
    for (size_t i = 0; i < m->node_count; i++) plan_by_name(&p, i);
    sort_meshes(&p);
    for (size_t i = 0; i < m->node_count; i++) plan_by_namesake(&p, i);
    for (size_t i = 0; i < m->node_count; i++) follow_parent(&p, i);
    free(p.meshes);
    return p.plans;
}
