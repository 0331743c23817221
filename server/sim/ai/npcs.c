#include "ai/npcs.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "match/seats.h"
#include "match/spawn.h"

enum { PVE_ENEMY_TEAM = 2 };

typedef struct enemy {
    uint32_t kind, ordinal; // in the settings, and among its kind
    int32_t slot;           // -1 until it is seated
    bool due;               // a life, at once
    int32_t dead_ticks;
} enemy;

struct npcs {
    uint32_t listed,
        count; // those of the settings come first, and then the places for spawned ones
    enemy enemies[];
};

uint32_t npcs_seats_needed(const settings *s) {
    uint32_t count = s->npc_count ? (uint32_t)s->rules.max_spawned_enemies : 0;
    for (uint32_t kind = 0; kind < s->npc_count; kind++) count += (uint32_t)s->npcs[kind].count;
    return count;
}

npcs *npcs_create(const settings *s) {
    npcs *n = calloc(1, sizeof *n + npcs_seats_needed(s) * sizeof(enemy));
    if (!n) return NULL;
    for (uint32_t kind = 0; kind < s->npc_count; kind++)
        for (uint32_t i = 0; i < (uint32_t)s->npcs[kind].count; i++)
            n->enemies[n->count++] = (enemy){kind, i, .slot = -1, .due = true};
    n->listed = n->count;
    while (n->count < npcs_seats_needed(s)) n->enemies[n->count++] = (enemy){.slot = -1};
    return n;
}

void npcs_copy(npcs *to, const npcs *from) {
    memcpy(to->enemies, from->enemies, from->count * sizeof(enemy));
}

uint64_t npcs_hash(uint64_t hash, const npcs *n) {
    for (const enemy *e = n->enemies; e < n->enemies + n->count; e++)
        hash = HASH_INTEGERS(hash, e->slot, e->due, e->dead_ticks);
    for (const enemy *e = n->enemies + n->listed; e < n->enemies + n->count; e++)
        hash = hash_u64(hash, e->kind);
    return hash;
}

static void dismiss(world *w, enemy *e) {
    if (e->slot >= 0) seat_dismiss(w, (uint32_t)e->slot);
    *e = (enemy){.slot = -1};
}

void npcs_restart_stage(world *w) {
    if (!w->match.round_began) return;
    npcs *n = w->npcs;
    for (uint32_t i = 0; i < n->listed; i++) n->enemies[i].due = true;
    for (uint32_t i = n->listed; i < n->count; i++) dismiss(w, &n->enemies[i]);
}

bool npcs_same_roster(const settings *a, const settings *b) {
    if (a->npc_count != b->npc_count || npcs_seats_needed(a) != npcs_seats_needed(b)) return false;
    for (uint32_t i = 0; i < a->npc_count; i++) {
        const npc_settings *x = &a->npcs[i], *y = &b->npcs[i];
        if (strcmp(x->name, y->name) != 0 || x->count != y->count || x->team != y->team ||
            x->class_index != y->class_index)
            return false;
    }
    return true;
}

static uint32_t team_of(const world *w, const npc_settings *kind) {
    if (kind->team >= 0) return (uint32_t)kind->team;
    return settings_is_pvp(&w->settings) ? LOCKON_NO_TEAM : PVE_ENEMY_TEAM;
}

static void take_seat(world *w, enemy *e, const npc_settings *kind) {
    char name[LOCKON_NAME_BYTES];
    int length = snprintf(name, sizeof name, "%s %u", kind->name, e->ordinal + 1);
    bool numbered = kind->count > 1 && length < (int)sizeof name;
    e->slot = (int32_t)seat_enemy(w, (uint32_t)(e - w->npcs->enemies), numbered ? name : kind->name,
                                  team_of(w, kind), (uint32_t)kind->class_index);
}

// Seats and spawns the enemy when that is due.
static void embody(world *w, enemy *e, const npc_settings *kind) {
    if (e->slot < 0) take_seat(w, e, kind);
    if (w->actors[e->slot].alive && !e->due) return;
    if (!e->due && (kind->respawn_ticks == NEVER_TICKS || e->dead_ticks++ < kind->respawn_ticks))
        return;
    *e = (enemy){e->kind, e->ordinal, .slot = e->slot};
    const vec3 *post = kind->post_count ? &kind->posts[e->ordinal % kind->post_count] : NULL;
    seat_spawn(w, (uint32_t)e->slot, post);
}

const npc_settings *npcs_kind(const world *w, const seat *s) {
    const enemy *e = &w->npcs->enemies[s->pub.id - NPC_FIRST_PLAYER_ID];
    assert(seat_is_enemy(s) && &w->seats[e->slot] == s);
    return &w->settings.npcs[e->kind];
}

// A spawned enemy's body stays for a second, so that its death can be seen and read.
void npcs_stage(world *w) {
    npcs *n = w->npcs;
    for (enemy *e = n->enemies + n->listed; e < n->enemies + n->count; e++) {
        if (e->slot < 0 || w->actors[e->slot].alive) continue;
        if (e->dead_ticks++ >= (int32_t)w->settings.tick_rate) dismiss(w, e);
    }
    if (!n->listed || (n->enemies[0].slot < 0 && !seats_count_people(w, false))) return;
    for (enemy *e = n->enemies; e < n->enemies + n->listed; e++)
        embody(w, e, &w->settings.npcs[e->kind]);
}

// ---- Spawned by an order

static bool is_alive(const world *w, const enemy *e) {
    return e->slot >= 0 && w->actors[e->slot].alive;
}

uint32_t npcs_room_to_spawn(const world *w) {
    const npcs *n = w->npcs;
    uint32_t room = 0;
    for (uint32_t i = n->listed; i < n->count; i++) room += !is_alive(w, &n->enemies[i]);
    return room;
}

// An empty one, or else that of a body. NULL if all are alive.
static enemy *find_place(const world *w) {
    npcs *n = w->npcs;
    enemy *body = NULL;
    for (enemy *e = n->enemies + n->listed; e < n->enemies + n->count; e++) {
        if (e->slot < 0) return e;
        if (!is_alive(w, e)) body = e;
    }
    return body;
}

void npcs_spawn(world *w, const spawn_command *order) {
    enemy *e = order->index < w->settings.npc_count ? find_place(w) : NULL;
    if (!e) return;
    const npc_settings *kind = &w->settings.npcs[order->index];
    const actor *owner = actor_find(w, order->owner_id);
    uint32_t team = owner ? owner->pub.team : team_of(w, kind);
    dismiss(w, e);
    uint32_t slot = seat_enemy(w, (uint32_t)(e - w->npcs->enemies), kind->name, team,
                               (uint32_t)kind->class_index);
    *e = (enemy){.kind = order->index, .slot = (int32_t)slot};
    seat_spawn(w, slot, order->placed ? &order->position : NULL);
}

static enemy *find_spawned(const world *w, lockon_id actor_id) {
    const actor *a = actor_find(w, actor_id);
    if (!a || !seat_is_enemy(&w->seats[a->slot])) return NULL;
    uint32_t number = a->pub.player_id - NPC_FIRST_PLAYER_ID;
    return number >= w->npcs->listed ? &w->npcs->enemies[number] : NULL;
}

bool npcs_is_spawned(const world *w, lockon_id actor_id) {
    const enemy *e = find_spawned(w, actor_id);
    return e && is_alive(w, e);
}

void npcs_remove(world *w, lockon_id actor_id) {
    enemy *e = find_spawned(w, actor_id);
    if (e) dismiss(w, e);
}
