// Which events each player gets: those about itself or what it is shown, and those that are public.
#include <stdlib.h>

#include "backlog.h"
#include "state.h"

enum {
    NO_ITEM = -1,
    VICTIM_CHAINS = 1024,
    KEPT_ITEMS = 2048, // the room that a volley needed beyond this is given back
};

static void collect(news_item *item, const world *w, size_t index, lockon_event event) {
    event_pack(&item->packed[FRIENDS], &event);
    item->veil = world_veil_event(w, index, &event);
    if (item->veil == VEIL_ALTERED) event_pack(&item->packed[ENEMIES], &event);
    item->type = event.type;
    item->player_id = event.player_id;
    item->actor_id = event.actor_id;
    // Only what its enemies may know of it makes an event anybody's business.
    item->other_id = event.type == LOCKON_EVENT_LOCK ? event.lock.target_id : event.other_id;
    if (item->veil == VEIL_WITHHELD) item->other_id = 0;
    item->projectile_id = event.projectile_id;
}

bool news_collect(room *r, const world *w) {
    size_t count;
    const lockon_event *events = world_events(w, &count);
    if (r->news_count + count > r->news_capacity) {
        size_t capacity = 2 * (r->news_count + count);
        if (!array_grow(&r->news, r->news_capacity, capacity, sizeof *r->news)) return false;
        r->news_capacity = capacity;
    }
    for (size_t i = 0; i < count; i++) collect(&r->news[r->news_count++], w, i, events[i]);
    return true;
}

// Chains the damage that a projectile did to the event of its end. Projectiles whose ids are a
// multiple of VICTIM_CHAINS apart share a chain.
static void link_victims(room *r) {
    int32_t chains[VICTIM_CHAINS];
    for (size_t i = 0; i < VICTIM_CHAINS; i++) chains[i] = NO_ITEM;
    for (news_item *item = r->news; item < r->news + r->news_count; item++) {
        if (item->type != LOCKON_EVENT_DAMAGE || !item->projectile_id) continue;
        item->next_victim = chains[item->projectile_id % VICTIM_CHAINS];
        chains[item->projectile_id % VICTIM_CHAINS] = (int32_t)(item - r->news);
    }
    for (news_item *item = r->news; item < r->news + r->news_count; item++)
        if (item->type == LOCKON_EVENT_PROJECTILE_ENDED)
            item->next_victim = chains[item->projectile_id % VICTIM_CHAINS];
}

void news_resolve(room *r) {
    bool any_ended = false;
    for (news_item *item = r->news; item < r->news + r->news_count; item++) {
        item->actor_slot = entities_find(&r->actor_table, item->actor_id);
        item->other_slot = entities_find(&r->actor_table, item->other_id);
        item->projectile_slot = entities_find(&r->projectile_table, item->projectile_id);
        any_ended |= item->type == LOCKON_EVENT_PROJECTILE_ENDED;
    }
    if (any_ended) link_victims(r);
}

void news_clear(room *r) {
    if (r->news_capacity > KEPT_ITEMS && r->news_count < r->news_capacity / 16) {
        free(r->news);
        r->news = NULL;
        r->news_capacity = 0;
    }
    r->news_count = 0;
}

static bool shows(const sighting *seen, int32_t slot) {
    return slot != NO_SLOT && seen[slot].shown_for;
}

// What has just left the view, as a projectile does by ending, still has its last events told.
static bool showed(const sighting *seen, int32_t slot) {
    return slot != NO_SLOT && (seen[slot].was_shown || shows(seen, slot));
}

// The only event with a position, which is also where its victims stand.
static bool may_know_end(const viewer *v, const news_item *ended) {
    const news_item *news = v->room->news;
    for (int32_t i = ended->next_victim; i != NO_ITEM; i = news[i].next_victim)
        if (news[i].projectile_id == ended->projectile_id && !shows(v->actors, news[i].other_slot))
            return false;
    if (ended->projectile_slot == NO_SLOT) // it began and ended between two snapshots
        return shows(v->actors, ended->actor_slot);
    return showed(v->projectiles, ended->projectile_slot);
}

typedef enum relevance { WITHHELD, ONLOOKER, ESSENTIAL } relevance;

static relevance relevance_of(const viewer *v, const news_item *item) {
    switch (item->type) {
    case LOCKON_EVENT_MATCH:
    case LOCKON_EVENT_JOINED:
    case LOCKON_EVENT_LEFT:
    case LOCKON_EVENT_DIED: return ESSENTIAL;
    case LOCKON_EVENT_PROJECTILE_ENDED: return may_know_end(v, item) ? ONLOOKER : WITHHELD;
    default: break;
    }
    bool done_to_it =
        item->other_slot != NO_SLOT && v->room->actors[item->other_slot].player_id == v->player_id;
    if (item->player_id == v->player_id || done_to_it) return ESSENTIAL;
    bool on_show = showed(v->actors, item->actor_slot) ||
                   (item->type == LOCKON_EVENT_DAMAGE && showed(v->actors, item->other_slot)) ||
                   showed(v->projectiles, item->projectile_slot);
    return on_show ? ONLOOKER : WITHHELD;
}

// What weapons can make by the thousand.
static bool is_fire(const news_item *item) {
    return item->type == LOCKON_EVENT_DAMAGE || item->type == LOCKON_EVENT_LAUNCHED ||
           item->type == LOCKON_EVENT_REFLECTED;
}

void news_deliver(viewer *v) {
    const room *r = v->room;
    if (r->news_count == 0) return;
    session *s = v->session;
    // Events arrive in order, so on a link that cannot keep up, those about others would delay a
    // player's own. They are only effects: snapshots alone decide what exists.
    const size_t *due_bytes =
        viewer_check_resending(v) ? &v->events.backlog_bytes : &v->events.unsent_bytes;
    size_t shed_above_bytes = viewer_snapshot_bytes(v);
    bool swamped = backlog_is_swamped(v);
    for (const news_item *item = r->news; item < r->news + r->news_count; item++) {
        relevance need = relevance_of(v, item);
        bool own = item->player_id == v->player_id;
        audience to = item->veil && !own ? viewer_audience(v, item->actor_slot) : FRIENDS;
        if (need == WITHHELD || (to == ENEMIES && item->veil == VEIL_WITHHELD)) continue;
        if (need == ONLOOKER ? *due_bytes > shed_above_bytes : swamped && !own && is_fire(item)) {
            session_count_drop(s, DROP_SHED_EVENT);
        } else if (!event_queue_push(&v->events, &item->packed[to], own)) {
            session_close(s, CLOSE_SERVER_FAULT, "the server ran out of memory");
            return;
        }
    }
}
