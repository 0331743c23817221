#include "ai/goals.h"

#include <assert.h>
#include <stdlib.h>

#include "sim/objects.h"

// At most one of these is set; with none it is every filler. An enemy is known by its life, since
// the next to have its seat may be another kind.
typedef struct holder {
    lockon_id player_id, actor_id;
    uint32_t team;
} holder;

typedef struct goal {
    holder holder;
    lockon_id target_id;
    vec3 position;
    float radius_m;
} goal;

struct goals {
    uint32_t capacity, count;
    uint32_t rounds_begun; // when they were given
    goal entries[];
};

goals *goals_create(uint32_t slot_capacity) {
    uint32_t capacity = slot_capacity + MAX_TEAMS + 1;
    goals *all = malloc(sizeof *all + capacity * sizeof(goal));
    if (all) *all = (goals){.capacity = capacity};
    return all;
}

void goals_copy(goals *to, const goals *from) {
    memcpy(to, from, sizeof *from + from->count * sizeof(goal));
}

static uint32_t count_in_force(const goals *all, const world *w) {
    return all->rounds_begun == w->match.rounds_begun ? all->count : 0;
}

uint64_t goals_hash(uint64_t h, const goals *all, const world *w) {
    for (const goal *g = all->entries; g < all->entries + count_in_force(all, w); g++) {
        h = HASH_INTEGERS(h, g->holder.player_id, g->holder.actor_id, g->holder.team, g->target_id);
        h = hash_float(hash_vec3(h, g->position), g->radius_m);
    }
    return h;
}

static bool same_holder(holder a, holder b) {
    return a.player_id == b.player_id && a.actor_id == b.actor_id && a.team == b.team;
}

static holder holder_in(const seat *s) {
    return seat_is_filler(s) ? (holder){.player_id = s->pub.id}
                             : (holder){.actor_id = s->pub.actor_id};
}

static bool is_gone(const world *w, holder h) {
    return h.actor_id ? !actor_find(w, h.actor_id)
                      : h.player_id && seat_find(w, h.player_id, 0) < 0;
}

static bool find_holder(const world *w, const command *c, holder *out) {
    *out = (holder){.team = c->goal.team};
    if (!c->player_id && !c->goal.actor_id) return c->goal.team <= w->match.team_count;
    const actor *a = actor_find(w, c->goal.actor_id);
    int slot = a ? (int)a->slot : seat_find(w, c->player_id, 0);
    if (slot < 0 || !w->seats[slot].pub.npc) return false;
    *out = holder_in(&w->seats[slot]);
    return out->player_id || out->actor_id;
}

void goals_set(goals *all, const world *w, const command *c) {
    holder h;
    if (!find_holder(w, c, &h)) return;
    uint32_t kept = 0;
    for (const goal *g = all->entries; g < all->entries + count_in_force(all, w); g++) {
        if (!same_holder(g->holder, h) && !is_gone(w, g->holder)) all->entries[kept++] = *g;
    }
    assert(kept < all->capacity);
    if (c->goal.radius_m > 0)
        all->entries[kept++] = (goal){h, c->goal.target_id, c->goal.position, c->goal.radius_m};
    all->count = kept;
    all->rounds_begun = w->match.rounds_begun;
}

// False while what it is to follow is dead or gone, or is the follower itself.
static bool locate(const world *w, const goal *g, const actor *follower, brain_goal *out) {
    *out = (brain_goal){g->position, g->radius_m};
    if (!g->target_id) return true;
    const actor *a = actor_find(w, g->target_id);
    const lockon_object *o = a ? NULL : world_find_object(w, g->target_id);
    if (a || o) out->place = a ? a->pub.position : o->position;
    return o || (a && a->alive && a != follower);
}

bool goals_find(const goals *all, const world *w, const actor *a, brain_goal *out) {
    uint32_t count = count_in_force(all, w);
    const seat *s = &w->seats[a->slot];
    const holder ranks[] = {holder_in(s), {.team = s->pub.team}, {0}};
    for (size_t rank = 0; count && rank < sizeof ranks / sizeof *ranks; rank++) {
        if (same_holder(ranks[rank], (holder){0}) && !seat_is_filler(s)) return false;
        for (const goal *g = all->entries; g < all->entries + count; g++) {
            if (same_holder(g->holder, ranks[rank]) && locate(w, g, a, out)) return true;
        }
    }
    return false;
}
