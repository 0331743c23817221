#include "view.h"

#include "base/buffer.h"
#include "math/vec3.h"

// A slot's row as of the newest snapshot, or NULL. One with no news carries on as the protocol
// predicts.
static const int32_t *current_row(const lockon_client *c, table_id table, uint32_t slot,
                                  int32_t room[MAX_RECORD_FIELDS]) {
    lockon_tick tick;
    const int32_t *row = snapshot_row(c->decoder, table, slot, &tick);
    if (!row || tick == c->header.tick) return row;
    row_predict(table, row, (int32_t)(c->header.tick - tick), c->welcome.tick_rate, room);
    return room;
}

static lockon_actor current_actor(const lockon_client *c, uint32_t slot) {
    int32_t room[MAX_RECORD_FIELDS];
    const int32_t *row = current_row(c, TABLE_ACTORS, slot, room);
    return row ? actor_expand(row) : (lockon_actor){0};
}

static lockon_projectile current_projectile(const lockon_client *c, uint32_t slot) {
    int32_t room[MAX_RECORD_FIELDS];
    const int32_t *row = current_row(c, TABLE_PROJECTILES, slot, room);
    return row ? projectile_expand(row) : (lockon_projectile){0};
}

static void find_self(lockon_client *c) {
    c->self.id = 0;
    uint32_t count = c->own.actor_id ? snapshot_slot_count(c->decoder, TABLE_ACTORS) : 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        const int32_t *row = snapshot_row(c->decoder, TABLE_ACTORS, slot, NULL);
        if (!row || (lockon_id)row[ACTOR_ID] != c->own.actor_id) continue;
        c->self = current_actor(c, slot);
        c->self.position = c->own.movement.position;
        c->self.velocity = c->own.movement.velocity;
        c->self.locked_by = c->own.locked_by;
        c->self.profile = c->own.profile;
        return;
    }
}

bool view_take_snapshot(lockon_client *c) {
    find_self(c);
    c->view.current = false;
    if (c->plan.no_interpolation) return true;
    moment *m =
        timeline_add(&c->timeline, c->header.tick, snapshot_slot_count(c->decoder, TABLE_ACTORS),
                     snapshot_slot_count(c->decoder, TABLE_PROJECTILES));
    if (!m) return false;
    for (uint32_t i = 0; i < m->actor_count; i++) m->actors[i] = current_actor(c, i);
    for (uint32_t i = 0; i < m->projectile_count; i++) m->projectiles[i] = current_projectile(c, i);
    return true;
}

double view_tick(const lockon_client *c) {
    return c->timeline.view_tick > 0 ? c->timeline.view_tick : (double)c->status.tick;
}

void view_advance(lockon_client *c, int64_t elapsed_us) {
    c->view.current = false;
    if (!c->timeline.count) return;
    double rate = c->welcome.tick_rate;
    bool spectator = c->welcome.player_id == 0;
    timeline_pace pace = {
        .now = (double)c->now_us * 1e-6 * rate,
        .elapsed = (double)elapsed_us * 1e-6 * rate,
        .interval = spectator ? c->state_ticks : c->welcome.snapshot_ticks,
        // A spectator makes no claims, so nothing bounds its delay.
        .max_delay = spectator ? rate + 2.0 * c->state_ticks : c->summary->max_interpolation_ticks,
        .rate = rate,
    };
    timeline_advance(&c->timeline, &pace);
    c->status.jitter_ms = (float)(c->timeline.lag_spread * 1000 / rate);
    c->status.view_delay_ms = (float)(((double)c->status.tick - view_tick(c)) * 1000 / rate);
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

// The own actor comes first, and from the prediction alone.
static bool begin_view(lockon_client *c, size_t actor_count, size_t projectile_count) {
    view *v = &c->view;
    if (!ARRAY_RESERVE(v->actors, v->actor_capacity, actor_count + 1) ||
        !ARRAY_RESERVE(v->projectiles, v->projectile_capacity, projectile_count))
        return false;
    if (c->self.id) {
        v->actors[v->actor_count] = c->self;
        prediction_place(c, &v->actors[v->actor_count++]);
    }
    return true;
}

static bool is_other(const lockon_client *c, const lockon_actor *a) {
    return a->id && (!c->self.id || a->player_id != c->self.player_id);
}

static void build_interpolated(lockon_client *c, const moment *before, const moment *after) {
    view *v = &c->view;
    if (!begin_view(c, before->actor_count, before->projectile_count)) return;
    blend b = {.ticks = float_max(0, (float)(c->timeline.view_tick - (double)before->tick))};
    b.seconds = b.ticks / (float)c->welcome.tick_rate;
    if (after != before) b.fraction = b.ticks / (float)(after->tick - before->tick);

    for (size_t i = 0; i < before->actor_count; i++)
        if (is_other(c, &before->actors[i]))
            v->actors[v->actor_count++] = blend_actor(before->actors[i], after, i, b);
    for (size_t i = 0; i < before->projectile_count; i++)
        if (before->projectiles[i].id)
            v->projectiles[v->projectile_count++] =
                blend_projectile(before->projectiles[i], after, i, b);
}

static void build_newest(lockon_client *c) {
    view *v = &c->view;
    uint32_t actors = snapshot_slot_count(c->decoder, TABLE_ACTORS);
    uint32_t projectiles = snapshot_slot_count(c->decoder, TABLE_PROJECTILES);
    if (!begin_view(c, actors, projectiles)) return;
    for (uint32_t slot = 0; slot < actors; slot++) {
        v->actors[v->actor_count] = current_actor(c, slot);
        if (is_other(c, &v->actors[v->actor_count])) v->actor_count++;
    }
    for (uint32_t slot = 0; slot < projectiles; slot++) {
        v->projectiles[v->projectile_count] = current_projectile(c, slot);
        if (v->projectiles[v->projectile_count].id) v->projectile_count++;
    }
}

// On first use after an update, so that a client that does not look pays nothing.
static const view *current_view(lockon_client *c) {
    view *v = &c->view;
    if (v->current) return v;
    v->current = true;
    v->actor_count = v->projectile_count = 0;
    const moment *before, *after;
    if (timeline_around(&c->timeline, &before, &after)) {
        build_interpolated(c, before, after);
    } else if (c->decoder) {
        build_newest(c);
    }
    return v;
}

const lockon_actor *lockon_client_self(lockon_client *client) {
    return client->self.id ? lockon_client_actor(client, 0) : NULL;
}

const lockon_actor *lockon_client_actor(lockon_client *client, size_t index) {
    const view *v = current_view(client);
    return index < v->actor_count ? &v->actors[index] : NULL;
}

const lockon_actor *lockon_client_find_actor(lockon_client *client, lockon_id id) {
    const view *v = current_view(client);
    for (size_t i = 0; i < v->actor_count; i++)
        if (v->actors[i].id == id) return &v->actors[i];
    return NULL;
}

const lockon_projectile *lockon_client_projectile(lockon_client *client, size_t index) {
    const view *v = current_view(client);
    return index < v->projectile_count ? &v->projectiles[index] : NULL;
}
