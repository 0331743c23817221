#include "objects/objects.h"

#include <assert.h>
#include <stdlib.h>

#include "base/prefetch.h"
#include "world/actor.h"
#include "world/output.h"

// A decoy that falls for a whole round ends out here, while its numbers are still of use.
#define FARTHEST_M 1e6f

// It comes to rest this far short of what it meets.
#define STANDOFF_M 0.02f

static const object_traits kinds[] = {
    [LOCKON_OBJECT_SMOKE] = {.hides = true},
    [LOCKON_OBJECT_DECOY] = {.lures = true, .moves = true},
    [LOCKON_OBJECT_PICKUP] = {.gives = true},
    [LOCKON_OBJECT_ZONE] = {.counts = true},
    [LOCKON_OBJECT_BARRIER] = {.blocks = true},
};
_Static_assert(sizeof kinds / sizeof *kinds == NAME_LIST_COUNT(LOCKON_OBJECT_KINDS),
               "each kind of object needs a row of traits");

const object_traits *object_kind_traits(lockon_object_kind kind) {
    assert((size_t)kind < sizeof kinds / sizeof *kinds);
    return &kinds[kind];
}

static uint32_t capacity_for(const settings *s) {
    return s->object_count ? s->rules.max_objects : 0;
}

bool settings_name_barriers(const settings *s) {
    for (uint32_t i = 0; i < s->object_count; i++)
        if (object_kind_traits(s->objects[i].kind)->blocks) return true;
    return false;
}

bool objects_create(world *w) {
    uint32_t capacity = capacity_for(&w->settings);
    objects *pool = w->objects = capacity ? calloc(1, sizeof *pool) : NULL;
    if (!pool) return !capacity;
    pool->capacity = capacity;
    pool->entries = malloc(capacity * sizeof(object));
    pool->away = malloc(capacity * sizeof(object));
    pool->clouds = malloc(capacity * sizeof(sphere));
    if (settings_name_barriers(&w->settings)) {
        pool->barriers = malloc(capacity * sizeof(map_barrier));
        w->map = pool->overlay = map_create_overlay(w->map, capacity);
        if (!pool->barriers || !pool->overlay) return false;
    }
    return pool->entries && pool->away && pool->clouds;
}

void objects_destroy(objects *pool) {
    if (!pool) return;
    free(pool->entries);
    free(pool->clouds);
    free(pool->away);
    free(pool->barriers);
    map_destroy(pool->overlay);
    free(pool);
}

void objects_copy(objects *to, const objects *from) {
    if (!from) return;
    assert(to->capacity == from->capacity);
    memcpy(to, from, offsetof(objects, entries));
    COPY_ROWS(to, from, entries, from->count);
    COPY_ROWS(to, from, clouds, from->cloud_count);
    COPY_ROWS(to, from, away, from->away_count);
    if (!to->overlay) return;
    if (from->barrier_count) COPY_ROWS(to, from, barriers, from->barrier_count);
    map_set_barriers(to->overlay, to->barriers, to->barrier_count);
}

static uint64_t object_hash(uint64_t h, const object *o) {
    const lockon_object *p = &o->pub;
    h = HASH_INTEGERS(hash_u64(h, o->seed), p->id, p->actor_id, p->player_id, p->team, p->object,
                      p->kind, p->life_ticks, o->born_clock, o->gift.rounds, o->gift.effect,
                      o->respawn_ticks);
    h = hash_vec3(hash_vec3(hash_vec3(h, p->position), p->velocity), p->size);
    return HASH_FLOATS(h, p->radius, p->health, o->gravity_m_s2, o->chance, o->gift.health);
}

uint64_t objects_hash(uint64_t h, const objects *pool) {
    if (!pool) return h;
    h = HASH_INTEGERS(h, pool->count, pool->last_id, pool->away_count);
    for (uint32_t i = 0; i < pool->count; i++) h = object_hash(h, &pool->entries[i]);
    for (uint32_t i = 0; i < pool->away_count; i++) h = object_hash(h, &pool->away[i]);
    return h;
}

// Each place can lose its object and gain one, twice with a new round, and lose the last.
uint32_t objects_events_a_tick(const settings *s) {
    return 5 * capacity_for(s);
}

uint32_t objects_room(const world *w) {
    const objects *pool = w->objects;
    return pool ? pool->capacity - pool->count - pool->away_count - w->ledger->reserved_objects : 0;
}

void object_announce(world *w, const object *o, lockon_object_change change, source by) {
    lockon_event *event = event_add(w, LOCKON_EVENT_OBJECT, NULL);
    event->actor_id = by.actor_id;
    event->player_id = by.player_id;
    event->object_id = o->pub.id;
    event->object = o->pub.object;
    event->position = o->pub.position;
    event->change = change;
}

void object_use_up(world *w, object *o, lockon_object_change change, source by) {
    assert(!o->used_up);
    o->used_up = true;
    object_announce(w, o, change, by);
}

static void enlist(objects *pool, const object *o) {
    const object_traits *traits = object_kind_traits(o->pub.kind);
    if (traits->hides) pool->clouds[pool->cloud_count++] = (sphere){o->pub.position, o->pub.radius};
    pool->decoy_count += traits->lures;
    if (traits->blocks)
        pool->barriers[pool->barrier_count++] = (map_barrier){object_box(&o->pub), o->pub.id};
}

// Puts one axis of a box on the grid of snapshots. It only grows, so it leaves no crack in a door.
static void snap(float *centre, float *size) {
    const float step_m = 1.0f / OBJECT_STEPS_PER_M;
    const float snapped = step_m * floorf(*centre * OBJECT_STEPS_PER_M + 0.5f);
    *size = step_m * ceilf((*size + 2 * fabsf(snapped - *centre)) * OBJECT_STEPS_PER_M);
    *centre = snapped;
}

static void make_barrier(objects *pool, lockon_object *o, const object_settings *design) {
    o->size = design->size_m;
    o->radius = 0;
    o->health = o->full_health = design->health;
    snap(&o->position.x, &o->size.x);
    snap(&o->position.y, &o->size.y);
    snap(&o->position.z, &o->size.z);
    pool->barriers_changed = true;
}

object *object_spawn(world *w, uint32_t number, source owner, vec3 position) {
    assert(number != NO_OBJECT && number <= w->settings.object_count && objects_room(w) > 0);
    objects *pool = w->objects;
    const object_settings *design = &w->settings.objects[number - 1];
    const object_traits *traits = object_kind_traits(design->kind);
    // Objects and actors share their ids, so that an order can name either.
    if (++w->last_actor_id == 0) w->last_actor_id = 1;
    pool->last_id = w->last_actor_id;
    object *o = &pool->entries[pool->count++];
    *o = (object){.pub = {.id = pool->last_id,
                          .actor_id = owner.actor_id,
                          .player_id = owner.player_id,
                          .team = owner.team,
                          .object = number,
                          .kind = design->kind,
                          .position = position,
                          .radius = design->radius_m,
                          .life_ticks = design->lifetime_ticks},
                  .born_clock = w->clock,
                  .respawn_ticks = NEVER_TICKS};
    if (traits->moves) {
        const actor *a = actor_find(w, owner.actor_id);
        if (a && design->speed_m_s > 0)
            o->pub.velocity = vec3_scale(a->pub.aim, -design->speed_m_s);
        o->gravity_m_s2 = design->gravity_m_s2;
    }
    if (traits->lures) {
        o->chance = design->chance;
        o->seed = rng_next(&w->random);
    }
    if (traits->gives) {
        o->gift = (gift){design->health, design->rounds, design->effect};
        o->respawn_ticks = design->respawn_ticks;
    }
    if (traits->counts) o->pub.size = design->size_m;
    if (traits->blocks) make_barrier(pool, &o->pub, design);
    enlist(pool, o);
    object_announce(w, o, LOCKON_OBJECT_SPAWNED, owner);
    return o;
}

object *object_spawn_for(world *w, attack *at, uint32_t number, source owner, vec3 position) {
    ledger_reserve_objects(w, at, -1);
    return object_spawn(w, number, owner, position);
}

// Ids rise along the pool, but wrap round, so the search goes by how old they are.
const object *object_find(const world *w, lockon_id id) {
    const objects *pool = w->objects;
    if (!pool) return NULL;
    for (uint32_t low = 0, high = pool->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        const object *o = &pool->entries[middle];
        if (o->pub.id == id) return o;
        if (pool->last_id - o->pub.id > pool->last_id - id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

// Ends those that are used up, or have no life left.
static void sweep_up(world *w) {
    objects *pool = w->objects;
    uint32_t kept = 0;
    pool->cloud_count = pool->decoy_count = pool->barrier_count = 0;
    for (const object *o = pool->entries; o < pool->entries + pool->count; o++) {
        if (o->used_up || o->pub.life_ticks == 0) {
            if (!o->used_up) object_announce(w, o, LOCKON_OBJECT_ENDED, object_owner(o));
            if (o->used_up && o->respawn_ticks != NEVER_TICKS) pool->away[pool->away_count++] = *o;
            pool->barriers_changed |= object_kind_traits(o->pub.kind)->blocks;
            continue;
        }
        enlist(pool, o);
        pool->entries[kept++] = *o;
    }
    pool->count = kept;
}

// One who stands still asks nothing of the map, and so would not notice that its floor has gone.
static void drop_the_unsupported(world *w) {
    const vec3 down = {0, -0.01f, 0};
    for (actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        map_hit ground;
        if (!a->alive || a->posed || !(a->movement.flags & MOVEMENT_GROUNDED) ||
            map_sweep_capsule(w->map, actor_body(a), down, MAP_SOLID, &ground))
            continue;
        a->movement.flags &= ~(uint32_t)MOVEMENT_GROUNDED;
        actor_refresh_flags(a);
    }
}

void objects_stand_barriers(world *w) {
    objects *pool = w->objects;
    if (!pool || !pool->barriers_changed) return;
    pool->barriers_changed = false;
    map_set_barriers(pool->overlay, pool->barriers, pool->barrier_count);
    drop_the_unsupported(w);
}

// Its lifetime has gone on while it was away. Each is taken off the list before it needs its place.
void objects_respawn_stage(world *w) {
    objects *pool = w->objects;
    if (!pool) return;
    uint32_t kept = 0;
    for (uint32_t i = 0, count = pool->away_count; i < count; i++) {
        object o = pool->away[i];
        if (o.pub.life_ticks > 0) o.pub.life_ticks--;
        if (o.pub.life_ticks != 0 && --o.respawn_ticks > 0) {
            pool->away[kept++] = o;
            continue;
        }
        pool->away_count--;
        if (o.pub.life_ticks == 0) continue;
        object *back = object_spawn(w, o.pub.object, object_owner(&o), o.pub.position);
        back->pub.life_ticks = o.pub.life_ticks;
        back->betrays_target = o.betrays_target;
    }
}

void object_remove(world *w, lockon_id id) {
    if (!w->objects) return;
    for (uint32_t i = 0; i < w->objects->away_count; i++)
        if (w->objects->away[i].pub.id == id) w->objects->away[i].pub.life_ticks = 0;
    const object *o = object_find(w, id);
    if (!o) return;
    w->objects->entries[o - w->objects->entries].pub.life_ticks = 0;
    sweep_up(w);
}

void objects_start_round(world *w) {
    if (!w->objects) return;
    for (uint32_t i = 0; i < w->objects->count; i++) w->objects->entries[i].pub.life_ticks = 0;
    sweep_up(w);
    w->objects->away_count = 0;
    for (uint32_t i = 0; i < w->settings.object_count; i++) {
        const object_settings *design = &w->settings.objects[i];
        for (uint32_t post = 0; post < design->post_count; post++)
            object_spawn(w, i + 1, (source){0}, design->posts[post]);
    }
    objects_stand_barriers(w);
}

// The mean of the two velocities gives the same arc at every tick rate.
static void fly(const world *w, object *o) {
    vec3 before = o->pub.velocity;
    o->pub.velocity.y -= o->gravity_m_s2 * w->tick_s;
    vec3 motion = vec3_scale(vec3_add(before, o->pub.velocity), 0.5f * w->tick_s);
    map_hit wall;
    if (map_sweep_sphere(w->map, o->pub.position, motion, 0, MAP_SOLID, &wall)) {
        float length_m = vec3_length(motion);
        motion = vec3_scale(vec3_unit_or(motion, (vec3){0}),
                            float_max(wall.fraction * length_m - STANDOFF_M, 0));
        o->pub.velocity = (vec3){0};
        o->gravity_m_s2 = 0;
    }
    o->pub.position = vec3_add(o->pub.position, motion);
    if (vec3_length(o->pub.position) > FARTHEST_M) o->pub.life_ticks = 1;
}

// A pool of thousands would only push itself out of the cache.
void objects_prefetch(const world *w) {
    enum { MOST = 32 };
    const objects *pool = w->objects;
    if (pool) prefetch(pool->entries, (pool->count < MOST ? pool->count : MOST) * sizeof(object));
}

void objects_move_stage(world *w) {
    objects *pool = w->objects;
    if (!pool) return;
    for (object *o = pool->entries; o < pool->entries + pool->count; o++) {
        if (o->gravity_m_s2 > 0 || vec3_length_squared(o->pub.velocity) > 0) fly(w, o);
    }
}

void objects_age_stage(world *w) {
    objects *pool = w->objects;
    if (!pool) return;
    bool any_ended = false;
    for (object *o = pool->entries; o < pool->entries + pool->count; o++) {
        if (o->pub.life_ticks > 0 && o->born_clock < w->clock) o->pub.life_ticks--;
        any_ended |= o->used_up || o->pub.life_ticks == 0;
    }
    if (any_ended) sweep_up(w);
    objects_stand_barriers(w);
}

bool objects_hide(const world *w, vec3 from, vec3 to, float radius_m) {
    const objects *pool = w->objects;
    if (!pool) return false;
    vec3 line = vec3_sub(to, from);
    for (uint32_t i = 0; i < pool->cloud_count; i++) {
        if (sphere_meets(pool->clouds[i], from, line, radius_m)) return true;
    }
    return false;
}

static const char *object_fault(const world *w, const object *o) {
    if (!o->pub.id || object_find(w, o->pub.id) != o) return "an object's id does not find it";
    if (o->pub.object == NO_OBJECT || o->pub.object > w->settings.object_count)
        return "an object is unknown";
    if (o->pub.life_ticks <= 0 && o->pub.life_ticks != NEVER_TICKS)
        return "an object has outlived its lifetime";
    if (o->used_up) return "an object that was taken or broken is still there";
    if (o->pub.health > o->pub.full_health || (o->pub.health > 0) != (o->pub.full_health > 0))
        return "a barrier's health is out of range";
    bool finite = vec3_is_finite(o->pub.position) && vec3_is_finite(o->pub.velocity);
    return finite ? NULL : "an object's motion is not finite";
}

static const char *barriers_fault(const world *w) {
    const objects *pool = w->objects;
    const map *standing = map_barriers(w->map);
    const map_parts parts = standing ? *map_get_parts(standing) : (map_parts){0};
    uint32_t count = 0;
    for (const object *o = pool->entries; o < pool->entries + pool->count; o++) {
        if (!object_kind_traits(o->pub.kind)->blocks) continue;
        const bounds box = object_box(&o->pub);
        if (count == parts.box_count || vec3_distance(parts.boxes[count].min, box.min) > 0 ||
            vec3_distance(parts.boxes[count++].max, box.max) > 0)
            return "a barrier is no wall where it stands";
    }
    bool counted = count == parts.box_count && count == pool->barrier_count;
    return counted && !pool->barriers_changed ? NULL : "a barrier that has gone is still a wall";
}

const char *objects_fault(const world *w) {
    const objects *pool = w->objects;
    uint32_t promised = 0, clouds = 0, decoys = 0;
    for (uint32_t n = 1; n <= w->ledger->used; n++) {
        if (ledger_is_open(w, n)) promised += ledger_entry(w, n)->unspawned;
    }
    if (promised != w->ledger->reserved_objects)
        return "the places kept for objects are not those of the open attacks";
    if (!pool) return promised ? "an attack is promised an object, and there is no pool" : NULL;
    if (pool->count + pool->away_count + promised > pool->capacity)
        return "the pool of objects is overbooked";
    for (const object *o = pool->entries; o < pool->entries + pool->count; o++) {
        const char *fault = object_fault(w, o);
        if (fault) return fault;
        const object_traits *traits = object_kind_traits(o->pub.kind);
        decoys += traits->lures;
        if (traits->hides && (clouds == pool->cloud_count ||
                              vec3_distance(pool->clouds[clouds++].centre, o->pub.position) > 0))
            return "smoke does not hide where it is";
    }
    bool counted = clouds == pool->cloud_count && decoys == pool->decoy_count;
    return counted ? barriers_fault(w) : "the clouds or the decoys are miscounted";
}

size_t world_object_count(const world *w) {
    return w->objects ? w->objects->count : 0;
}

const lockon_object *world_object(const world *w, size_t index) {
    assert(index < world_object_count(w));
    return &w->objects->entries[index].pub;
}

const lockon_object *world_find_object(const world *w, lockon_id id) {
    const object *o = object_find(w, id);
    return o ? &o->pub : NULL;
}

bool world_object_betrays_target(const world *w, size_t index) {
    assert(index < world_object_count(w));
    return w->objects->entries[index].betrays_target;
}

const sphere *world_clouds(const world *w, size_t *count) {
    *count = w->objects ? w->objects->cloud_count : 0;
    return w->objects ? w->objects->clouds : NULL;
}
