// One player's snapshot: which records are due, which of those fit, and the message.
#include <string.h>

#include "sim/armoury.h"
#include "state.h"

enum {
    // From the top: what always goes, incoming missiles by how soon they land, removals, and the
    // rest by how long they have waited times their weight.
    PRIORITY_ALWAYS = 255,
    PRIORITY_LOADOUT = 254,
    PRIORITY_INCOMING = 253,
    PRIORITY_REMOVAL = 128,
    PRIORITY_WAITING = 127,
    PRIORITY_COUNT = 256,
    INCOMING_STEPS_PER_S = 30,

    // What is at rest goes unsaid while its baseline is younger than this. The other half of the
    // history is left for a fresh one to get through before the client forgets the entity.
    REFRESH_AGE = SNAPSHOT_HISTORY / 2,

    TABLE_HEADER_BYTES = TABLE_COUNT * PACK_OPEN_ARRAY_BYTES,
    MIN_EVENT_BYTES = 9 + PACK_OPEN_ARRAY_BYTES,
};

#define NEAR_M 20.0f
#define FAR_M 50.0f

typedef struct composer {
    viewer *viewer;
    room *room;
    uint32_t elapsed; // snapshots since the viewer's last, up to SNAPSHOT_HISTORY
    uint32_t kept;
    candidate *candidates;
    uint32_t count;
    uint32_t table_ends[TABLE_COUNT]; // candidates are in the order of their tables
    size_t bytes, always_bytes;
} composer;

static inline void offer(composer *c, uint32_t slot, uint32_t offset, uint8_t priority) {
    if (offset == NO_RECORD) return;
    uint8_t size = c->room->store.bytes[offset + RECORD_SIZE];
    c->candidates[c->count++] = (candidate){offset, (uint16_t)slot, size, priority};
    c->bytes += size;
    c->always_bytes += priority == PRIORITY_ALWAYS ? size : 0;
}

// Repeats a removal until it is acknowledged, or the client must have forgotten the entity anyway.
static void consider_removal(composer *c, sighting *seen, uint32_t slot) {
    if (seen->removing) {
        bool done = seen->sent & c->kept || seen->removing <= c->elapsed;
        seen->removing = done ? 0 : (uint8_t)(seen->removing - c->elapsed);
        if (done) seen->sent = 0;
    } else {
        seen->removing = (uint8_t)(SNAPSHOT_HISTORY - bits_newest(seen->sent));
        seen->sent = 0;
    }
    if (seen->removing) offer(c, slot, store_removal(&c->room->store, slot), PRIORITY_REMOVAL);
}

// Ages a sighting, and deals with it if it is not on show. Returns whether it is.
static inline bool advance(composer *c, sighting *seen, uint32_t slot, bool shown) {
    seen->sent = bits_aged(seen->sent, c->elapsed);
    if (!shown) {
        if (seen->sent || seen->removing) consider_removal(c, seen, slot);
    } else if (seen->removing) { // the client may have dropped its baselines
        seen->removing = 0;
        seen->sent = 0;
    }
    return shown;
}

// Of the newest record that the client is known to have; SNAPSHOT_HISTORY if there is none.
static inline uint32_t baseline_age(const composer *c, const sighting *seen) {
    return bits_newest(seen->sent & c->kept);
}

static inline bool goes_unsaid(uint32_t age, uint32_t still_for) {
    return age <= still_for && age < REFRESH_AGE;
}

static inline void offer_entity(composer *c, entity_table *t, uint32_t slot, uint32_t age,
                                uint8_t priority) {
    offer(c, slot, entities_record(t, slot, age % SNAPSHOT_HISTORY, &c->room->store), priority);
}

static own_state own_state_of(const viewer *v, const world *w) {
    own_state own = {0};
    if (v->actor_slot == NO_SLOT) return own;
    const lockon_actor *actor = v->room->actors[v->actor_slot].actor;
    const movement_state *movement = world_movement(w, actor->id);
    own.actor_id = actor->id;
    own.locked_by = actor->locked_by;
    own.profile = actor->profile;
    if (movement) own.movement = *movement;
    world_profile(w, actor->id, &own.cone);
    world_combat_status(w, actor->id, &own.combat);
    return own;
}

static void consider_own(composer *c, const own_state *own) {
    viewer *v = c->viewer;
    advance(c, &v->own, 0, true);
    uint32_t age = baseline_age(c, &v->own) % SNAPSHOT_HISTORY;
    int32_t *row = v->own_rows[c->room->number % SNAPSHOT_HISTORY];
    const int32_t *baseline = v->own_rows[(c->room->number - age) % SNAPSHOT_HISTORY];
    own_quantise(own, row);
    offer(c, 0, store_record(&c->room->store, TABLE_OWN, 0, row, baseline, age), PRIORITY_ALWAYS);
    c->table_ends[TABLE_OWN] = c->count;
}

static void consider_loadout(composer *c, const combat_status *combat) {
    viewer *v = c->viewer;
    if (combat->slot_count > v->loadout_count) v->loadout_count = combat->slot_count;
    for (uint32_t slot = 0; slot < v->loadout_count; slot++) {
        loadout_slot *it = &v->loadout[slot];
        if (!advance(c, &it->seen, slot, slot < combat->slot_count)) continue;
        int32_t row[LOADOUT_FIELDS];
        loadout_quantise(&combat->slots[slot], row);
        bool same = memcmp(row, it->row, sizeof row) == 0;
        it->still_for = same ? it->still_for + (it->still_for < SNAPSHOT_HISTORY) : 0;
        memcpy(it->row, row, sizeof row);
        if (!goes_unsaid(baseline_age(c, &it->seen), it->still_for))
            offer(c, slot, store_record(&c->room->store, TABLE_LOADOUT, slot, row, NULL, 0),
                  PRIORITY_LOADOUT);
    }
    c->table_ends[TABLE_LOADOUT] = c->count;
}

// The priorities of the rest are left at 0 until a snapshot turns out not to fit.
static void consider_actors(composer *c) {
    const viewer *v = c->viewer;
    entity_table *table = &c->room->actor_table;
    for (uint32_t slot = 0; slot < table->count; slot++) {
        sighting *seen = &v->actors[slot];
        if (!advance(c, seen, slot, seen->shown_for)) continue;
        bool always = (int32_t)slot == v->actor_slot || (int32_t)slot == v->target_slot;
        uint32_t age = baseline_age(c, seen);
        if (!goes_unsaid(age, table->tracks[slot].still_for) || always)
            offer_entity(c, table, slot, age, always ? PRIORITY_ALWAYS : 0);
    }
    c->table_ends[TABLE_ACTORS] = c->count;
}

static bool is_incoming(const viewer *v, const shown_projectile *p) {
    return p->target_slot == v->actor_slot && v->actor_slot != NO_SLOT;
}

static void consider_projectiles(composer *c) {
    const viewer *v = c->viewer;
    room *r = c->room;
    for (uint32_t slot = 0; slot < r->projectile_table.count; slot++) {
        sighting *seen = &v->projectiles[slot];
        if (!advance(c, seen, slot, seen->shown_for)) continue;
        if (bits_newest(seen->sent) >= r->far_period || is_incoming(v, &r->projectiles[slot]))
            offer_entity(c, &r->projectile_table, slot, baseline_age(c, seen), 0);
    }
    c->table_ends[TABLE_PROJECTILES] = c->count;
}

static uint8_t waiting_priority(const sighting *seen, vec3 offset, uint32_t far_weight) {
    float squared_m2 = vec3_length_squared(offset);
    uint32_t weight = far_weight << ((squared_m2 < FAR_M * FAR_M) + (squared_m2 < NEAR_M * NEAR_M));
    uint32_t priority = weight * bits_newest(seen->sent);
    return priority < PRIORITY_WAITING ? (uint8_t)priority : PRIORITY_WAITING;
}

static uint8_t incoming_priority(const shown_projectile *p, vec3 offset) {
    float seconds = vec3_length(offset) / float_max(vec3_length(p->velocity), 1);
    float steps =
        float_min(seconds * INCOMING_STEPS_PER_S, PRIORITY_INCOMING - PRIORITY_REMOVAL - 1);
    return (uint8_t)(PRIORITY_INCOMING - (int)steps);
}

static void rank(composer *c) {
    const viewer *v = c->viewer;
    const room *r = c->room;
    vec3 centre = v->actor_slot == NO_SLOT ? (vec3){0} : r->actors[v->actor_slot].actor->position;
    for (uint32_t i = c->table_ends[TABLE_LOADOUT]; i < c->count; i++) {
        candidate *it = &c->candidates[i];
        if (it->priority) continue;
        if (i < c->table_ends[TABLE_ACTORS]) {
            vec3 offset = vec3_sub(r->actors[it->slot].actor->position, centre);
            it->priority = waiting_priority(&v->actors[it->slot], offset, 8);
            continue;
        }
        const shown_projectile *p = &r->projectiles[it->slot];
        vec3 offset = vec3_sub(p->position, centre);
        it->priority = is_incoming(v, p) ? incoming_priority(p, offset)
                                         : waiting_priority(&v->projectiles[it->slot], offset, 1);
    }
}

// Keeps the highest priorities that fit, by zeroing the size of the others.
static void cut_to(composer *c, size_t budget_bytes) {
    uint32_t bytes_at[PRIORITY_COUNT] = {0};
    rank(c);
    for (uint32_t i = 0; i < c->count; i++)
        bytes_at[c->candidates[i].priority] += c->candidates[i].size;
    int cutoff = PRIORITY_COUNT - 1;
    for (; cutoff > 0 && bytes_at[cutoff] <= budget_bytes; cutoff--)
        budget_bytes -= bytes_at[cutoff];
    uint64_t deferred = 0;
    for (candidate *it = c->candidates; it < c->candidates + c->count; it++) {
        if (it->priority > cutoff) continue;
        if (it->priority == cutoff && it->size <= budget_bytes) {
            budget_bytes -= it->size;
        } else {
            it->size = 0;
            deferred++;
        }
    }
    c->room->plan.hub->counters.dropped[DROP_NO_SPACE] += deferred;
}

static inline sighting *sighting_of(viewer *v, table_id table, uint32_t slot) {
    switch (table) {
    case TABLE_OWN: return &v->own;
    case TABLE_LOADOUT: return &v->loadout[slot].seen;
    case TABLE_ACTORS: return &v->actors[slot];
    default: return &v->projectiles[slot];
    }
}

_Static_assert((int)RECORD_PADDING_BYTES <= SEAL_TAG_BYTES,
               "a copy may overrun into the tag's room");

// Most records are one block long, and copying a whole block needs no call and no branch on size.
static inline void write_table(const composer *c, table_id table, pack_writer *w) {
    const uint8_t *store = c->room->store.bytes;
    const candidate *first = c->candidates + (table ? c->table_ends[table - 1] : 0);
    const candidate *end = c->candidates + c->table_ends[table];
    size_t value_count = 0, size = 0;
    for (const candidate *it = first; it < end; it++) {
        value_count += it->size ? store[it->offset + RECORD_VALUES] : 0;
        size += it->size;
    }
    pack_array(w, value_count);
    uint8_t *to = pack_reserve(w, size);
    for (const candidate *it = first; to && it < end; it++) {
        candidate record = *it;
        if (!record.size) continue;
        sighting_of(c->viewer, table, record.slot)->sent |= 1;
        for (size_t at = 0; at < record.size; at += RECORD_PADDING_BYTES)
            memcpy(to + at, store + record.offset + RECORD_BODY + at, RECORD_PADDING_BYTES);
        to += record.size;
    }
}

static bool begin(composer *c, viewer *v) {
    room *r = v->room;
    size_t capacity = 1 + MAX_LOADOUT + (size_t)r->actor_capacity + r->projectile_capacity;
    if (!array_grow(&r->candidates, r->candidate_capacity, capacity, sizeof *r->candidates))
        return false;
    r->candidate_capacity = capacity;
    int64_t elapsed = r->number - v->last_sent;
    v->kept = bits_aged(v->kept, elapsed);
    *c = (composer){.viewer = v,
                    .room = r,
                    .elapsed = elapsed < SNAPSHOT_HISTORY ? (uint32_t)elapsed : SNAPSHOT_HISTORY,
                    .kept = v->kept,
                    .candidates = r->candidates};
    v->last_sent = r->number;
    if (v->first_sent < 0) v->first_sent = r->number;
    return true;
}

void compose_snapshot(viewer *v, const world *w) {
    session *s = v->session;
    session_counters *counters = &s->hub->counters;
    composer c;
    if (s->state != PROVEN || !begin(&c, v)) return;
    own_state own = own_state_of(v, w);
    consider_own(&c, &own);
    consider_loadout(&c, &own.combat);
    consider_actors(&c);
    consider_projectiles(&c);

    snapshot_header header = {
        .tick = c.room->number * c.room->snapshot_ticks,
        .input_received = input_queue_received(&v->inputs),
        .input_applied = v->inputs.applied,
        .input_slack = input_queue_slack(&v->inputs),
    };
    pack_writer out = session_compose(s, viewer_snapshot_bytes(v));
    snapshot_write_header(&out, &header);
    size_t left_bytes = out.overflowed ? 0 : out.capacity - out.size - TABLE_HEADER_BYTES;

    // Events may have half of what the player's own state and its target leave, and all that the
    // other records do not need.
    size_t spare_bytes = left_bytes > c.always_bytes ? (left_bytes - c.always_bytes) / 2 : 0;
    if (left_bytes > c.bytes + spare_bytes) spare_bytes = left_bytes - c.bytes;
    uint8_t event_bytes[MAX_SNAPSHOT_BYTES];
    pack_writer events =
        pack_into(event_bytes, spare_bytes > MIN_EVENT_BYTES ? spare_bytes : MIN_EVENT_BYTES);
    event_queue_write(&v->events, &events, header.tick, viewer_check_resending(v), counters);

    if (c.bytes + events.size > left_bytes)
        cut_to(&c, left_bytes > events.size ? left_bytes - events.size : 0);
    for (table_id table = 0; table < TABLE_COUNT; table++) write_table(&c, table, &out);
    pack_raw(&out, events.bytes, events.size);
    counters->snapshots++;
    counters->snapshot_bytes += out.size;
    session_send(s, CHANNEL_PLAY, &out);
}
