#include "sim/walkers.h"

#include "match/room.h"
#include "math/hash.h"

_Static_assert(MAX_CLASSES <= 32 && (int)MAX_CLASSES <= (int)MAX_NAV_MESHES,
               "a bit and a mesh each");

nav_walker class_walker(const settings *s, uint32_t class_index) {
    const class_settings *c = &s->classes[class_index];
    return nav_walker_of(c->body, &c->movement, (int32_t)s->tick_rate);
}

static uint32_t playable_classes(const settings *s) {
    uint32_t classes = 1u << settings_default_class(s);
    for (uint32_t i = 0; i < s->class_count; i++) classes |= (uint32_t)s->classes[i].playable << i;
    return classes;
}

static uint32_t enemy_classes(const settings *s) {
    uint32_t classes = 0;
    for (uint32_t i = 0; i < s->npc_count; i++)
        if (s->npcs[i].count > 0) classes |= 1u << s->npcs[i].class_index;
    return classes;
}

// Those that follow paths.
static uint32_t steered_classes(const settings *s) {
    uint32_t spawnable = 0;
    for (uint32_t i = 0; s->rules.max_spawned_enemies > 0 && i < s->npc_count; i++)
        spawnable |= 1u << s->npcs[i].class_index;
    uint32_t fillers =
        s->match.fill_every_class ? playable_classes(s) : 1u << settings_default_class(s);
    return enemy_classes(s) | spawnable | (s->match.fill > 0 ? fillers : 0);
}

uint32_t classes_required(const settings *s) {
    return 1u << settings_default_class(s) | enemy_classes(s);
}

// How many of the places where a class may start have room for it, and how many have none.
typedef struct starts {
    uint32_t roomy, cramped;
} starts;

static void count_start(starts *found, const map *m, const class_settings *c, vec3 feet) {
    if (room_to_stand_near(m, c, feet))
        found->roomy++;
    else
        found->cramped++;
}

static starts survey_starts(const settings *s, const map *m, uint32_t class_index) {
    enum { ENOUGH_CRAMPED = 64 }; // each costs hundreds of queries
    const class_settings *c = &s->classes[class_index];
    const map_parts *parts = map_get_parts(m);
    starts found = {0};
    for (const npc_settings *kind = s->npcs; kind < s->npcs + s->npc_count; kind++)
        for (uint32_t i = 0; kind->class_index == (int32_t)class_index && i < kind->post_count; i++)
            count_start(&found, m, c, kind->posts[i]);
    for (size_t i = 0; i < parts->spawn_count && found.cramped < ENOUGH_CRAMPED; i++)
        count_start(&found, m, c, parts->spawns[i].position);
    return found;
}

static bool needs_spawn_points(const settings *s, const map *m) {
    const uint32_t classes = playable_classes(s) | enemy_classes(s);
    if (map_get_parts(m)->spawn_count == 0) return true;
    for (uint32_t i = 0; i < s->class_count; i++)
        if (classes >> i & 1 && survey_starts(s, m, i).cramped) return true;
    return false;
}

static void add_walker(nav_walker *all, uint32_t *count, nav_walker walker) {
    for (uint32_t i = 0; i < *count; i++)
        if (nav_walkers_equal(all[i], walker)) return;
    all[(*count)++] = walker;
}

// The default class comes first, since the first mesh chooses the floor.
static uint32_t list_walkers(const settings *s, const map *m, uint32_t classes, nav_walker *out) {
    uint32_t count = 0;
    for (uint32_t n = 0; map_kinds(m) & MAP_SOLID && n < s->class_count; n++) {
        const uint32_t i = (settings_default_class(s) + n) % s->class_count;
        const nav_walker walker = class_walker(s, i);
        if (!(classes >> i & 1)) continue;
        add_walker(out, &count, steered_classes(s) >> i & 1 ? walker : nav_walker_standing(walker));
    }
    return count;
}

uint32_t walkers_needed(const settings *s, const map *m, nav_walker out[MAX_CLASSES]) {
    const uint32_t standing = needs_spawn_points(s, m) ? playable_classes(s) | enemy_classes(s) : 0;
    return list_walkers(s, m, standing | steered_classes(s), out);
}

uint32_t walkers_steered(const settings *s, const map *m, nav_walker out[MAX_CLASSES]) {
    return list_walkers(s, m, steered_classes(s), out);
}

uint64_t walkers_hash(const settings *s) {
    uint64_t hash = hash_u64(hash_u64(HASH_START, playable_classes(s)), enemy_classes(s));
    hash = hash_u64(hash, steered_classes(s));
    for (uint32_t i = 0; i < s->class_count; i++) {
        const nav_walker walker = class_walker(s, i);
        hash = hash_bytes(hash, &walker, sizeof walker);
        hash = hash_u64(hash, class_needs_ground(&s->classes[i]));
    }
    for (const npc_settings *kind = s->npcs; kind < s->npcs + s->npc_count; kind++) {
        hash = hash_u64(hash, (uint64_t)kind->class_index);
        for (uint32_t i = 0; i < kind->post_count; i++) hash = hash_vec3(hash, kind->posts[i]);
    }
    return hash;
}

static bool has_room(const settings *s, const map *m, const navigation *n, uint32_t class_index) {
    const nav_mesh *mesh = navigation_find(n, class_walker(s, class_index));
    if ((mesh && mesh->spawn_count) || survey_starts(s, m, class_index).roomy) return true;
    // With no spawn points of any kind, everybody starts at the origin.
    return !map_get_parts(m)->spawn_count && !(n && n->mesh_count && n->meshes->spawn_count) &&
           room_to_stand_near(m, &s->classes[class_index], (vec3){0});
}

uint32_t classes_without_room(const settings *s, const map *m, const navigation *n) {
    const uint32_t classes = playable_classes(s) | enemy_classes(s);
    uint32_t without = 0;
    for (uint32_t i = 0; map_kinds(m) & MAP_SOLID && i < s->class_count; i++)
        if (classes >> i & 1 && !has_room(s, m, n, i)) without |= 1u << i;
    return without;
}
