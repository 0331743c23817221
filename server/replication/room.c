#include <stdlib.h>
#include <string.h>

#include "backlog.h"
#include "state.h"

enum {
    SIGHT_TESTS_PER_S = 10,
    FAR_PROJECTILES_PER_S = 20,
    GAME_ENVELOPE_BYTES = 16,
};

// How many of `per_s` make one of `wanted_per_s`.
static uint32_t period_of(uint32_t per_s, uint32_t wanted_per_s) {
    uint32_t period = wanted_per_s ? (per_s + wanted_per_s / 2) / wanted_per_s : 1;
    return period ? period : 1;
}

room *room_create(const room_plan *plan) {
    room *r = calloc(1, sizeof *r);
    if (r) r->viewers = calloc(plan->player_capacity + 1, sizeof(viewer *));
    if (!r || !r->viewers) {
        free(r);
        return NULL;
    }
    r->plan = *plan;
    r->snapshot_ticks = period_of(plan->tick_rate, plan->hub->settings.snapshot_rate);
    r->sight_period = period_of(plan->tick_rate / r->snapshot_ticks, SIGHT_TESTS_PER_S);
    r->far_period = period_of(plan->tick_rate / r->snapshot_ticks, FAR_PROJECTILES_PER_S);
    r->number = -1;
    r->actor_table.table = TABLE_ACTORS;
    r->projectile_table.table = TABLE_PROJECTILES;
    r->store.tick_rate = plan->tick_rate;
    r->store.snapshot_ticks = r->snapshot_ticks;
    return r;
}

void room_destroy(room *r) {
    if (!r) return;
    while (r->sessions) room_remove(r, r->sessions);
    entities_free(&r->actor_table);
    entities_free(&r->projectile_table);
    free(r->actors);
    free(r->vantages);
    free(r->projectiles);
    free(r->store.bytes);
    free(r->news);
    free(r->candidates);
    free(r->roster.players);
    free(r->setup.summary);
    free(r->viewers);
    free(r);
}

void room_admit(room *r, session *s, lockon_id player_id) {
    if (s->room) room_remove(s->room, s);
    s->room = r;
    s->player_id = player_id;
    s->next = r->sessions;
    if (s->next) s->next->previous = s;
    r->sessions = s;
    setup_send_welcome(r, s);
}

static void unseat(room *r, uint32_t index) {
    viewer *v = r->viewers[index];
    r->viewers[index] = r->viewers[--r->viewer_count];
    v->session->viewer = NULL;
    viewer_destroy(v);
}

static void unseat_closed(room *r) {
    for (uint32_t i = r->viewer_count; i-- > 0;)
        if (r->viewers[i]->session->state == CLOSED) unseat(r, i);
}

bool room_seat(room *r, session *s) {
    if (s->viewer) return true;
    unseat_closed(r);
    if (s->room != r || r->viewer_count == r->plan.player_capacity) return false;
    s->viewer = viewer_create(r, s);
    if (s->viewer) r->viewers[r->viewer_count++] = s->viewer;
    return s->viewer != NULL;
}

void room_remove(room *r, session *s) {
    for (uint32_t i = 0; s->viewer && i < r->viewer_count; i++)
        if (r->viewers[i] == s->viewer) unseat(r, i);
    if (s->next) s->next->previous = s->previous;
    *(s->previous ? &s->previous->next : &r->sessions) = s->next;
    s->room = NULL;
    s->previous = s->next = NULL;
}

void room_relay(room *r, const viewer *from, game_message message) {
    uint8_t bytes[GAME_ENVELOPE_BYTES + MAX_GAME_MESSAGE_BYTES];
    pack_writer w = pack_into(bytes, sizeof bytes);
    message.player_id = from->player_id;
    game_write(&w, MESSAGE_GAME, &message);
    for (uint32_t i = 0; i < r->viewer_count; i++) {
        const viewer *to = r->viewers[i];
        bool teammate = to == from || (from->team != LOCKON_NO_TEAM && to->team == from->team);
        if (to->session->features & FEATURE_GAME_MESSAGES && (teammate || !message.team_only))
            session_send_copy(to->session, &w);
    }
}

// The slot of an entity, with `*slots` grown to hold it. NO_SLOT if there is none to be had.
static int32_t place(room *r, entity_table *table, lockon_id id, void *slots, uint32_t *capacity,
                     size_t slot_size) {
    int32_t slot = entities_place(table, id);
    if (array_grow(slots, *capacity, table->capacity, slot_size))
        *capacity = table->capacity;
    else if (table->count > *capacity)
        table->count = *capacity;
    if (slot != NO_SLOT && (uint32_t)slot < *capacity) return slot;
    r->plan.hub->counters.dropped[DROP_NO_SLOT]++;
    return NO_SLOT;
}

// Where to write a row's version for enemies. Without memory for that, friends get it too.
static int32_t *draft_veiled(entity_table *t, uint32_t slot) {
    int32_t *row = entities_draft(t, slot, ENEMIES);
    return row ? row : entities_draft(t, slot, FRIENDS);
}

static void show_actor(room *r, const world *w, uint32_t slot, const lockon_actor *actor) {
    entity_table *t = &r->actor_table;
    shown_actor *shown = &r->actors[slot];
    bool cloaked = actor->flags & (LOCKON_FLAG_STEALTHED | LOCKON_FLAG_PHASED);
    shown->moved = !entities_continues(t, slot) || shown->teleports != actor->teleports ||
                   (shown->cloaked && !cloaked);
    shown->actor = actor;
    shown->player_id = actor->player_id;
    shown->team = actor->team;
    shown->teleports = actor->teleports;
    shown->cloaked = cloaked;
    actor_quantise(actor, entities_draft(t, slot, FRIENDS));
    lockon_actor overt = *actor;
    bool veiled = world_veil_actor(w, &overt) != VEIL_NONE;
    if (veiled) actor_quantise(&overt, draft_veiled(t, slot));
    entities_commit(t, slot, veiled && t->rows[ENEMIES]);
}

static void gather_actors(room *r, const world *w) {
    for (uint32_t slot = 0; slot < r->actor_table.count; slot++) {
        r->actors[slot].actor = NULL;
        r->actors[slot].viewer = NULL;
    }
    entities_begin(&r->actor_table, r->number);
    size_t count;
    const lockon_actor *actors = world_actors(w, &count);
    for (size_t i = 0; i < count; i++) {
        int32_t slot = place(r, &r->actor_table, actors[i].id, &r->actors, &r->actor_capacity,
                             sizeof *r->actors);
        if (slot != NO_SLOT) show_actor(r, w, (uint32_t)slot, &actors[i]);
    }
}

static void show_projectile(room *r, const world *w, size_t index, uint32_t slot,
                            lockon_projectile *projectile) {
    entity_table *t = &r->projectile_table;
    r->projectiles[slot] = (shown_projectile){
        .flying = true,
        .launched = !entities_continues(t, slot),
        .owner_slot = entities_find(&r->actor_table, projectile->actor_id),
        .target_slot = entities_find(&r->actor_table, projectile->target_id),
        .has_target = projectile->target_id != 0,
        .position = projectile->position,
        .velocity = projectile->velocity,
    };
    projectile_quantise(projectile, entities_draft(t, slot, FRIENDS));
    bool veiled = world_veil_projectile(w, index, projectile) != VEIL_NONE;
    if (veiled) projectile_quantise(projectile, draft_veiled(t, slot));
    entities_commit(t, slot, veiled && t->rows[ENEMIES]);
}

static void gather_projectiles(room *r, const world *w) {
    for (uint32_t slot = 0; slot < r->projectile_table.count; slot++)
        r->projectiles[slot].flying = false;
    entities_begin(&r->projectile_table, r->number);
    for (size_t i = 0, count = world_projectile_count(w); i < count; i++) {
        lockon_projectile projectile = world_projectile(w, i);
        int32_t slot = place(r, &r->projectile_table, projectile.id, &r->projectiles,
                             &r->projectile_capacity, sizeof *r->projectiles);
        if (slot != NO_SLOT) show_projectile(r, w, i, (uint32_t)slot, &projectile);
    }
}

static void find_own_actor(room *r, viewer *v, const world *w) {
    const lockon_player *player = world_find_player(w, v->player_id);
    int32_t slot = entities_find(&r->actor_table, player ? player->actor_id : 0);
    if (slot != NO_SLOT && !r->actors[slot].actor) slot = NO_SLOT;
    v->team = player ? player->team : LOCKON_NO_TEAM;
    v->moved = slot != NO_SLOT && (slot != v->actor_slot || r->actors[slot].moved);
    v->actor_slot = slot;
    if (slot != NO_SLOT) r->actors[slot].viewer = v;
}

static void close_without_memory(const viewer *v) {
    session_close(v->session, CLOSE_SERVER_FAULT, "the server ran out of memory");
}

static void gather(room *r, const world *w) {
    const char *match_id = world_match(w)->id;
    if (strcmp(match_id, r->match_id) != 0) {
        memcpy(r->match_id, match_id, sizeof r->match_id);
        entities_forget_ids(&r->actor_table);
        entities_forget_ids(&r->projectile_table);
    }
    gather_actors(r, w);
    gather_projectiles(r, w);
    bool fits = array_grow(&r->vantages, r->vantage_capacity, r->actor_capacity, sizeof(vantage));
    if (fits) r->vantage_capacity = r->actor_capacity;
    for (uint32_t i = 0; i < r->viewer_count; i++)
        if (!fits || !viewer_fit_tables(r->viewers[i])) close_without_memory(r->viewers[i]);
    unseat_closed(r);
    for (uint32_t i = 0; i < r->viewer_count; i++) find_own_actor(r, r->viewers[i], w);
}

void room_prefetch(const room *r) {
    for (uint32_t i = 0; i < r->viewer_count; i++) viewer_prefetch(r->viewers[i]);
    for (uint32_t i = 0; i < r->viewer_count; i++)
        prefetch(r->viewers[i]->session, offsetof(session, identity));
}

void room_publish(room *r, const world *w, int64_t now_us) {
    lockon_tick tick = world_next_tick(w) - 1;
    if (r->viewer_count == 0) {
        news_clear(r);
        return;
    }
    if (!news_collect(r, w)) // a player must not silently miss an event
        for (uint32_t i = 0; i < r->viewer_count; i++) close_without_memory(r->viewers[i]);
    if (tick % r->snapshot_ticks || tick / r->snapshot_ticks <= r->number) return;

    r->number = tick / r->snapshot_ticks;
    r->store.size = 0;
    r->sent_us = now_us;
    prefetch(r->actors, r->actor_table.count * sizeof *r->actors);
    prefetch(r->projectiles, r->projectile_table.count * sizeof *r->projectiles);
    gather(r, w);
    roster_publish(r, w, tick);
    visibility_begin(r, world_settings(w));
    news_resolve(r);
    for (uint32_t i = 0; i < r->viewer_count; i++) {
        viewer *v = r->viewers[i];
        if (i + 1 < r->viewer_count) viewer_prefetch_view(r->viewers[i + 1]);
        visibility_cull(v);
        news_deliver(v);
        compose_snapshot(v, w);
    }
    news_clear(r);
    backlog_enforce(r, w);
}
