#include "event_routing.h"

#include <stdlib.h>

#include "sim/veil.h"

enum {
    NO_ITEM = -1,
    VICTIM_CHAINS = 1024,
    KEPT_ITEMS = 2048, // the room that a volley needed beyond this is given back
};

typedef struct batched_event {
    shared_event versions[AUDIENCE_COUNT]; // that for enemies only if it is altered
    veiling veil;
    lockon_event_type type;
    bool ends_mark;
    bool taken;        // of an object
    bool by_effect;    // of damage
    bool places_actor; // of an object: it says that its actor is there
    bool placeless;    // the second version of a damage event, which does not say where it struck
    lockon_id player_id, actor_id, other_id, projectile_id, object_id;
    int32_t actor_slot, other_slot, projectile_slot, object_slot;
    int32_t next_victim; // of a projectile's end or damage: the next damage in its chain, or -1
} batched_event;

static void collect(batched_event *item, const world *w, size_t index, lockon_event truth,
                    bool placeless) {
    if (placeless) {
        truth.position = (vec3){0};
        truth.weak_point = 0;
    }
    item->placeless = placeless;
    item->ends_mark = truth.type == LOCKON_EVENT_MARK && truth.lock.phase == LOCKON_PHASE_NONE;
    event_share(&item->versions[FRIENDS], &truth);
    lockon_event event = truth;
    item->veil = world_veil_event(w, index, &event);
    if (item->veil != VEIL_WITHHELD)
        item->veil = event_conceal(&event, &truth) ? VEIL_ALTERED : VEIL_NONE;
    if (item->veil == VEIL_ALTERED) event_share(&item->versions[ENEMIES], &event);
    item->type = event.type;
    item->player_id = event.player_id;
    item->actor_id = event.actor_id;
    // Only what its enemies may know of it makes an event anybody's business.
    item->other_id = event.type == LOCKON_EVENT_LOCK ? event.lock.target_id : event.other_id;
    if (item->veil == VEIL_WITHHELD) item->other_id = 0;
    if (event.type == LOCKON_EVENT_RAY_ENDED) item->other_id = truth.other_id;
    item->projectile_id = event.projectile_id;
    item->object_id = event.object_id;
    item->places_actor = event.change == LOCKON_OBJECT_TAKEN ||
                         event.change == LOCKON_OBJECT_ENTERED ||
                         event.change == LOCKON_OBJECT_LEFT;
    item->taken = event.change == LOCKON_OBJECT_TAKEN;
    item->by_effect = event.type == LOCKON_EVENT_DAMAGE && event.effect;
    item->next_victim = NO_ITEM;
}

bool event_batch_collect(event_batch *b, const world *w) {
    size_t count;
    const lockon_event *events = world_events(w, &count);
    size_t needed = b->count + count;
    for (size_t i = 0; i < count; i++) needed += events[i].type == LOCKON_EVENT_DAMAGE;
    if (!ARRAY_RESERVE(b->items, b->capacity, needed)) return false;
    for (size_t i = 0; i < count; i++) {
        collect(&b->items[b->count++], w, i, events[i], false);
        if (events[i].type == LOCKON_EVENT_DAMAGE)
            collect(&b->items[b->count++], w, i, events[i], true);
    }
    return true;
}

// Chains the damage that a projectile did to the event of its end. Projectiles whose ids are a
// multiple of VICTIM_CHAINS apart share a chain.
static void link_victims(event_batch *b) {
    int32_t chains[VICTIM_CHAINS];
    for (size_t i = 0; i < VICTIM_CHAINS; i++) chains[i] = NO_ITEM;
    for (batched_event *item = b->items; item < b->items + b->count; item++) {
        if (!item->placeless || !item->projectile_id) continue;
        item->next_victim = chains[item->projectile_id % VICTIM_CHAINS];
        chains[item->projectile_id % VICTIM_CHAINS] = (int32_t)(item - b->items);
    }
    for (batched_event *item = b->items; item < b->items + b->count; item++)
        if (item->type == LOCKON_EVENT_PROJECTILE_ENDED)
            item->next_victim = chains[item->projectile_id % VICTIM_CHAINS];
}

void event_batch_resolve(event_batch *b, const shown_world *shown) {
    bool any_ended = false;
    for (batched_event *item = b->items; item < b->items + b->count; item++) {
        item->actor_slot = shown_slot(shown, SHOWN_ACTORS, item->actor_id);
        item->other_slot = shown_slot(shown, SHOWN_ACTORS, item->other_id);
        item->projectile_slot = shown_slot(shown, SHOWN_PROJECTILES, item->projectile_id);
        item->object_slot = shown_slot(shown, SHOWN_OBJECTS, item->object_id);
        any_ended |= item->type == LOCKON_EVENT_PROJECTILE_ENDED;
    }
    if (any_ended) link_victims(b);
}

void event_batch_free(event_batch *b) {
    free(b->items);
    *b = (event_batch){0};
}

void event_batch_clear(event_batch *b) {
    if (b->capacity > KEPT_ITEMS && b->count < b->capacity / 16) event_batch_free(b);
    b->count = 0;
}

// Its position is also where its victims stand.
static bool may_know_end(const event_batch *b, const player_view *v, const batched_event *ended) {
    for (int32_t i = ended->next_victim; i != NO_ITEM; i = b->items[i].next_victim)
        if (b->items[i].projectile_id == ended->projectile_id &&
            !view_shows(v, SHOWN_ACTORS, b->items[i].other_slot))
            return false;
    if (ended->projectile_slot == NO_SLOT) // it began and ended between two snapshots
        return view_shows(v, SHOWN_ACTORS, ended->actor_slot);
    return view_showed(v, SHOWN_PROJECTILES, ended->projectile_slot);
}

// The point of a hit is on its victim, and on the side that faces whatever dealt it.
static bool may_know_point(const player_view *v, const batched_event *hit) {
    return view_shows(v, SHOWN_ACTORS, hit->other_slot) &&
           (!hit->actor_id || view_shows(v, SHOWN_ACTORS, hit->actor_slot) ||
            view_showed(v, SHOWN_PROJECTILES, hit->projectile_slot));
}

// A ray runs from its owner, and its lock may have turned it towards the target.
static bool may_know_ray(const player_view *v, const batched_event *ray) {
    return view_shows(v, SHOWN_ACTORS, ray->actor_slot) &&
           (!ray->other_id || view_shows(v, SHOWN_ACTORS, ray->other_slot));
}

// Or another's marks would be a radar. One who is marked hears why it ended only as an onlooker,
// as with a lock.
static bool may_know_mark(const player_view *v, const batched_event *mark) {
    return view_showed(v, SHOWN_ACTORS, mark->actor_slot) &&
           view_showed(v, SHOWN_ACTORS, mark->other_slot);
}

typedef enum relevance { WITHHELD, ONLOOKER, ESSENTIAL } relevance;

// A zone must be no tripwire for hidden enemies. A pickup may be taken before it is in any
// snapshot.
static relevance relevance_of_object(const player_view *v, const batched_event *item) {
    bool shown = view_showed(v, SHOWN_OBJECTS, item->object_slot);
    if (!item->places_actor) return shown ? ONLOOKER : WITHHELD;
    if (item->player_id == v->player_id) return shown || item->taken ? ESSENTIAL : WITHHELD;
    return shown && view_shows(v, SHOWN_ACTORS, item->actor_slot) ? ONLOOKER : WITHHELD;
}

static relevance relevance_of(const event_batch *b, const shown_actor *actors, const player_view *v,
                              const batched_event *item) {
    switch (item->type) {
    case LOCKON_EVENT_MATCH:
    case LOCKON_EVENT_JOINED:
    case LOCKON_EVENT_LEFT:
    case LOCKON_EVENT_DIED: return ESSENTIAL;
    case LOCKON_EVENT_VALUE: return ONLOOKER; // the roster brings the newest in any case
    case LOCKON_EVENT_EFFECT:                 // its source hears no more of it than any onlooker
        if (item->player_id == v->player_id) return ESSENTIAL;
        return view_showed(v, SHOWN_ACTORS, item->actor_slot) ? ONLOOKER : WITHHELD;
    case LOCKON_EVENT_OBJECT: return relevance_of_object(v, item);
    case LOCKON_EVENT_PROJECTILE_ENDED: return may_know_end(b, v, item) ? ONLOOKER : WITHHELD;
    case LOCKON_EVENT_RAY_ENDED:
        if (item->player_id == v->player_id) return ESSENTIAL;
        return may_know_ray(v, item) ? ONLOOKER : WITHHELD;
    case LOCKON_EVENT_DAMAGE:
        if (item->placeless == may_know_point(v, item)) return WITHHELD;
        break;
    default: break;
    }
    bool done_to_it =
        item->other_slot != NO_SLOT && actors[item->other_slot].player_id == v->player_id;
    // Even its owner must see a projectile to know that it has turned.
    if (item->type == LOCKON_EVENT_DIVERTED && !done_to_it)
        return view_showed(v, SHOWN_PROJECTILES, item->projectile_slot) ? ONLOOKER : WITHHELD;
    if (item->player_id == v->player_id || (done_to_it && !item->ends_mark)) return ESSENTIAL;
    if (item->type == LOCKON_EVENT_MARK) return may_know_mark(v, item) ? ONLOOKER : WITHHELD;
    // Its source is doing nothing that could be seen.
    if (item->by_effect)
        return view_showed(v, SHOWN_ACTORS, item->other_slot) ? ONLOOKER : WITHHELD;
    // What has just left the view, as a projectile does by ending, still has its last events told.
    bool on_show =
        view_showed(v, SHOWN_ACTORS, item->actor_slot) ||
        (item->type == LOCKON_EVENT_DAMAGE && view_showed(v, SHOWN_ACTORS, item->other_slot)) ||
        view_showed(v, SHOWN_PROJECTILES, item->projectile_slot);
    return on_show ? ONLOOKER : WITHHELD;
}

// What weapons can make by the thousand.
static bool is_fire(const batched_event *item) {
    return item->type == LOCKON_EVENT_DAMAGE || item->type == LOCKON_EVENT_LAUNCHED ||
           item->type == LOCKON_EVENT_REFLECTED || item->type == LOCKON_EVENT_MARK ||
           item->type == LOCKON_EVENT_DIVERTED;
}

void event_batch_prefetch(const event_batch *b, const recipient *r) {
    const event_memory *memory = r->events.memory;
    if (!memory || b->count == 0) return;
    prefetch(memory->shared, sizeof memory->shared);
    for (size_t i = 0; i < b->count && i < REMEMBERED_ACTORS; i++)
        prefetch(memory->of_actor[b->items[i].actor_id % REMEMBERED_ACTORS],
                 sizeof *memory->of_actor);
}

void event_batch_route(const event_batch *b, const shown_world *shown, recipient *r, bool swamped) {
    if (b->count == 0) return;
    const player_view *v = &r->view;
    const shown_actor *actors = shown_actors(shown);
    // Events arrive in order, so on a link that cannot keep up, those about others would delay a
    // player's own. They are only effects: snapshots alone decide what exists.
    const size_t *due_bytes =
        recipient_check_resending(r) ? &r->events.backlog_bytes : &r->events.unsent_bytes;
    size_t shed_above_bytes = congestion_is_narrow(&r->congestion)
                                  ? r->delivery.allowance_bytes / 4
                                  : session_snapshot_bytes(r->session);
    for (batched_event *item = b->items; item < b->items + b->count; item++) {
        relevance need = relevance_of(b, actors, v, item);
        bool own = item->player_id == v->player_id;
        audience to = item->veil && !own ? view_audience(v, actors, item->actor_slot) : FRIENDS;
        if (need == WITHHELD || (to == ENEMIES && item->veil == VEIL_WITHHELD)) continue;
        if (need == ONLOOKER ? *due_bytes > shed_above_bytes : swamped && !own && is_fire(item)) {
            session_count_drop(r->session, DROP_SHED_EVENT);
        } else if (!event_queue_push(&r->events, &item->versions[to], own)) {
            recipient_close_without_memory(r);
            return;
        }
    }
}
