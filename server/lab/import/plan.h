// What is to become of each node of a model, by its name, its groups and the conventions of Godot
// and Unreal. No geometry is read for it.
#ifndef IMPORT_PLAN_H
#define IMPORT_PLAN_H

#include "convex.h"
#include "model.h"
#include "names.h"

typedef enum object_fate {
    FATE_SURFACE, // triangles of its role's kind
    FATE_SPAWN,
    FATE_ITEM,
    FATE_ZONE,
    FATE_ROUND_ZONE,
    FATE_BARRIER,
    FATE_MARKER_PART,
    FATE_IGNORED,
    FATE_NAVMESH,
    FATE_OCCLUDER,
    FATE_REPLACED,
    FATE_LOW_DETAIL,
    FATE_OUTSIDE_SCENE,
    FATE_LIGHT,
    FATE_CAMERA,
    FATE_BONE,
    FATE_EMPTY,
    FATE_NO_AREA,
} object_fate;

typedef struct node_plan {
    object_role role;
    object_fate fate;   // FATE_SURFACE unless it is left out whatever it holds
    bool has_mesh;      // itself or in its pieces
    bool has_objects;   // among its children, which are not its pieces
    bool is_hull;       // it is there only to be collided with
    bool is_stray_hull; // one of Unreal's, for which no one mesh was found
    bool is_misshapen;  // for the use that its name gives, as reading it has shown
    convex_rule convex;
} node_plan;

// One for each node, for the caller to free. NULL without memory.
node_plan *plan_nodes(const model *m);

#endif
