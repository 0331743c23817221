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
    uint32_t count;
    enemy enemies[];
};

uint32_t npcs_seats_needed(const settings *s) {
    uint32_t count = 0;
    for (uint32_t kind = 0; kind < s->npc_count; kind++) count += (uint32_t)s->npcs[kind].count;
    return count;
}

npcs *npcs_create(const settings *s) {
    npcs *n = calloc(1, sizeof *n + npcs_seats_needed(s) * sizeof(enemy));
    if (!n) return NULL;
    for (uint32_t kind = 0; kind < s->npc_count; kind++)
        for (uint32_t i = 0; i < (uint32_t)s->npcs[kind].count; i++)
            n->enemies[n->count++] = (enemy){kind, i, .slot = -1, .due = true};
    return n;
}

void npcs_copy(npcs *to, const npcs *from) {
    memcpy(to->enemies, from->enemies, from->count * sizeof(enemy));
}

uint64_t npcs_hash(uint64_t hash, const npcs *n) {
    for (const enemy *e = n->enemies; e < n->enemies + n->count; e++)
        hash = HASH_INTEGERS(hash, e->slot, e->due, e->dead_ticks);
    return hash;
}

void npcs_restart_stage(world *w) {
    if (!w->match.round_began) return;
    for (uint32_t i = 0; i < w->npcs->count; i++) w->npcs->enemies[i].due = true;
}

bool npcs_same_roster(const settings *a, const settings *b) {
    if (a->npc_count != b->npc_count) return false;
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
    e->slot = (int32_t)seat_enemy(w, numbered ? name : kind->name, team_of(w, kind),
                                  (uint32_t)kind->class_index);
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
    assert(seat_is_enemy(s) && &w->seats[e->slot] == s); // they are seated in their order
    return &w->settings.npcs[e->kind];
}

void npcs_stage(world *w) {
    npcs *n = w->npcs;
    if (!n->count || (n->enemies[0].slot < 0 && !seats_count_people(w, false))) return;
    for (enemy *e = n->enemies; e < n->enemies + n->count; e++)
        embody(w, e, &w->settings.npcs[e->kind]);
}
