#include "view.h"

#include <assert.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "math/vec3.h"

void view_free(view *v) {
    timeline_free(&v->timeline);
    free(v->actors);
    free(v->projectiles);
    free(v->objects);
}

bool view_take_snapshot(view *v) {
    v->current = false;
    if (v->no_interpolation) return true;
    moment *m = timeline_add(&v->timeline, v->snapshot->header.tick,
                             snapshot_slot_count(v->snapshot->decoder, TABLE_ACTORS),
                             snapshot_slot_count(v->snapshot->decoder, TABLE_PROJECTILES),
                             snapshot_slot_count(v->snapshot->decoder, TABLE_OBJECTS));
    if (!m) return false;
    for (uint32_t i = 0; i < m->actor_count; i++) m->actors[i] = newest_actor(v->snapshot, i);
    for (uint32_t i = 0; i < m->projectile_count; i++)
        m->projectiles[i] = newest_projectile(v->snapshot, i);
    for (uint32_t i = 0; i < m->object_count; i++) m->objects[i] = newest_object(v->snapshot, i);
    return true;
}

moment *view_add_state(view *v, lockon_tick tick, size_t actor_count, size_t projectile_count,
                       size_t object_count) {
    const moment *last = timeline_newest(&v->timeline);
    lockon_tick gap = last ? tick - last->tick : 0;
    assert(!last || gap > 0);
    if (gap <= v->session->welcome.tick_rate) v->state_ticks = (uint32_t)gap;
    v->current = false;
    return timeline_add(&v->timeline, tick, actor_count, projectile_count, object_count);
}

static double view_tick(const view *v) {
    return v->timeline.view_tick > 0 ? v->timeline.view_tick : (double)v->session->status.tick;
}

lockon_claim view_claim(const view *v) {
    double drawn = fmin(view_tick(v), (double)v->snapshot->header.tick), whole = floor(drawn);
    return (lockon_claim){
        .lock_target_id = v->snapshot->self.id ? v->snapshot->self.lock.target_id : 0,
        .switch_seq = v->snapshot->self.id ? v->snapshot->self.lock.switch_seq : 0,
        .mark_seq = v->snapshot->self.id ? v->snapshot->self.mark_seq : 0,
        .lock_tick = v->snapshot->header.tick,
        .view_tick = (lockon_tick)whole,
        .view_fraction = float_min((float)(drawn - whole), 0.999f),
    };
}

float view_action_time_s(const view *v, const lockon_actor *a) {
    if (!v->session->welcome.tick_rate) return 0;
    double now = view_tick(v);
    if (a->id == v->snapshot->self.id) now = (double)v->snapshot->header.tick;
    if (a->id == v->snapshot->self.id && v->prediction->history)
        now = prediction_tick(v->prediction);
    double whole = floor(now);
    int32_t ticks = (int32_t)((uint32_t)(lockon_tick)whole - a->action_tick);
    return float_max((float)(ticks + (now - whole)), 0) / (float)v->session->welcome.tick_rate;
}

void view_advance(view *v, int64_t elapsed_us) {
    v->current = false;
    if (!v->timeline.count) return;
    double rate = v->session->welcome.tick_rate;
    bool spectator = v->session->welcome.player_id == 0;
    timeline_pace pace = {
        .now = (double)v->session->now_us * 1e-6 * rate,
        .elapsed = (double)elapsed_us * 1e-6 * rate,
        .interval = spectator ? v->state_ticks
                              : v->session->welcome.snapshot_ticks * (1.0 + v->cadence.gap),
        // A spectator makes no claims, so nothing bounds its delay.
        .max_delay =
            spectator ? rate + 2.0 * v->state_ticks : v->session->summary->max_interpolation_ticks,
        .rate = rate,
    };
    timeline_advance(&v->timeline, &pace);
    v->session->status.jitter_ms = (float)(v->timeline.lag_spread * 1000 / rate);
    v->session->status.view_delay_ms =
        (float)(((double)v->session->status.tick - view_tick(v)) * 1000 / rate);
}

// How far the view clock is past the moment before it.
typedef struct blend {
    float fraction; // of the way to the next
    float ticks, seconds;
} blend;

static vec3 blend_direction(vec3 from, vec3 to, float fraction) {
    return vec3_unit_or(vec3_lerp(from, to, fraction), to);
}

// Entities that are gone by the next moment carry on until then.
static lockon_actor blend_actor(lockon_actor a, const moment *after, size_t index, blend b) {
    const lockon_actor *next = NULL;
    for (size_t i = 0; i < after->actor_count && !next; i++) {
        const lockon_actor *candidate = &after->actors[(index + i) % after->actor_count];
        if (candidate->id == a.id) next = candidate;
    }
    if (!next) {
        a.position = vec3_add_scaled(a.position, a.velocity, b.seconds);
    } else if (next->teleports == a.teleports) {
        a.position = vec3_lerp(a.position, next->position, b.fraction);
        a.velocity = vec3_lerp(a.velocity, next->velocity, b.fraction);
        a.aim = blend_direction(a.aim, next->aim, b.fraction);
        a.facing = blend_direction(a.facing, next->facing, b.fraction);
    }
    return a;
}

static lockon_projectile blend_projectile(lockon_projectile p, const moment *after, size_t index,
                                          blend b) {
    const lockon_projectile *next = NULL;
    for (size_t i = 0; i < after->projectile_count && !next; i++) {
        const lockon_projectile *candidate =
            &after->projectiles[(index + i) % after->projectile_count];
        if (candidate->id == p.id) next = candidate;
    }
    if (next) {
        p.position = vec3_lerp(p.position, next->position, b.fraction);
        p.velocity = vec3_lerp(p.velocity, next->velocity, b.fraction);
    } else {
        p.position = vec3_add_scaled(p.position, p.velocity, b.seconds);
    }
    p.life_ticks = (float)p.life_ticks > b.ticks ? p.life_ticks - (int32_t)b.ticks : 0;
    return p;
}

static lockon_object blend_object(lockon_object o, const moment *after, size_t index, blend b) {
    const lockon_object *next = NULL;
    for (size_t i = 0; i < after->object_count && !next; i++) {
        const lockon_object *candidate = &after->objects[(index + i) % after->object_count];
        if (candidate->id == o.id) next = candidate;
    }
    o.position = next ? vec3_lerp(o.position, next->position, b.fraction)
                      : vec3_add_scaled(o.position, o.velocity, b.seconds);
    if (o.life_ticks > 0)
        o.life_ticks = (float)o.life_ticks > b.ticks ? o.life_ticks - (int32_t)b.ticks : 0;
    return o;
}

// The own actor comes first, and from the prediction alone.
static bool begin_view(view *v, size_t actor_count, size_t projectile_count, size_t object_count) {
    if (!ARRAY_RESERVE(v->actors, v->actor_capacity, actor_count + 1) ||
        !ARRAY_RESERVE(v->projectiles, v->projectile_capacity,
                       projectile_count + v->shots->count) ||
        !ARRAY_RESERVE(v->objects, v->object_capacity, object_count))
        return false;
    if (v->snapshot->self.id) {
        v->actors[v->actor_count] = v->snapshot->self;
        prediction_place(v->prediction, &v->actors[v->actor_count++]);
    }
    return true;
}

static bool is_other(const view *v, const lockon_actor *a) {
    return a->id && (!v->snapshot->self.id || a->player_id != v->snapshot->self.player_id);
}

// One that is still a shot is drawn by that shot's own clock.
static void list_projectile(view *v, lockon_projectile p) {
    const alias *known = aliases_find(&v->shots->aliases, p.id);
    if (known && known->is_shot) return;
    if (known) p.id = known->id;
    v->projectiles[v->projectile_count++] = p;
}

static void build_interpolated(view *v, const moment *before, const moment *after) {
    if (!begin_view(v, before->actor_count, before->projectile_count, before->object_count)) return;
    blend b = {.ticks = float_max(0, (float)(v->timeline.view_tick - (double)before->tick))};
    b.seconds = b.ticks / (float)v->session->welcome.tick_rate;
    if (after != before) b.fraction = b.ticks / (float)(after->tick - before->tick);

    for (size_t i = 0; i < before->actor_count; i++)
        if (is_other(v, &before->actors[i]))
            v->actors[v->actor_count++] = blend_actor(before->actors[i], after, i, b);
    for (size_t i = 0; i < before->projectile_count; i++)
        if (before->projectiles[i].id)
            list_projectile(v, blend_projectile(before->projectiles[i], after, i, b));
    for (size_t i = 0; i < v->shots->count; i++)
        if (shot_is_listed(&v->shots->items[i]))
            v->projectiles[v->projectile_count++] = v->shots->items[i].shown;
    for (size_t i = 0; i < before->object_count; i++)
        if (before->objects[i].id)
            v->objects[v->object_count++] = blend_object(before->objects[i], after, i, b);
}

static void build_newest(view *v) {
    uint32_t actors = snapshot_slot_count(v->snapshot->decoder, TABLE_ACTORS);
    uint32_t projectiles = snapshot_slot_count(v->snapshot->decoder, TABLE_PROJECTILES);
    uint32_t objects = snapshot_slot_count(v->snapshot->decoder, TABLE_OBJECTS);
    if (!begin_view(v, actors, projectiles, objects)) return;
    for (uint32_t slot = 0; slot < actors; slot++) {
        v->actors[v->actor_count] = newest_actor(v->snapshot, slot);
        if (is_other(v, &v->actors[v->actor_count])) v->actor_count++;
    }
    for (uint32_t slot = 0; slot < projectiles; slot++) {
        v->projectiles[v->projectile_count] = newest_projectile(v->snapshot, slot);
        if (v->projectiles[v->projectile_count].id) v->projectile_count++;
    }
    for (uint32_t slot = 0; slot < objects; slot++) {
        v->objects[v->object_count] = newest_object(v->snapshot, slot);
        if (v->objects[v->object_count].id) v->object_count++;
    }
}

const view *view_lists(view *v) {
    if (v->current) return v;
    v->current = true;
    v->actor_count = v->projectile_count = v->object_count = 0;
    const moment *before, *after;
    if (timeline_around(&v->timeline, &before, &after)) {
        build_interpolated(v, before, after);
    } else if (v->snapshot->decoder) {
        build_newest(v);
    }
    return v;
}
