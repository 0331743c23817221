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

// The records of one table that are due. Loops hold it by value, which keeps it in registers.
typedef struct offers {
    candidate *first, *end;
    uint32_t bytes, value_count;
} offers;

typedef struct composer {
    viewer *viewer;
    room *room;
    uint32_t elapsed; // snapshots since the viewer's last, up to SNAPSHOT_HISTORY
    uint32_t kept;
    offers tables[TABLE_COUNT]; // one after another in the room's candidates
    uint32_t always_bytes;
} composer;

static inline offers offers_from(candidate *first) {
    return (offers){.first = first, .end = first};
}

static inline void offer(offers *o, uint32_t slot, stored_record record, uint8_t priority) {
    *o->end++ = (candidate){record, (uint16_t)slot, priority};
    o->bytes += record.size;
    o->value_count += record.value_count;
}

// A removal repeats until it is acknowledged, or the client must have forgotten the entity anyway.
static bool is_removal_due(const composer *c, sighting *seen) {
    if (seen->removing) {
        bool done = seen->sent & c->kept || seen->removing <= c->elapsed;
        seen->removing = done ? 0 : (uint8_t)(seen->removing - c->elapsed);
        if (done) seen->sent = 0;
    } else {
        seen->removing = (uint8_t)(SNAPSHOT_HISTORY - bits_newest(seen->sent));
        seen->sent = 0;
    }
    return seen->removing;
}

// Ages a sighting, and deals with it if it is not on show. Returns whether it is.
static inline bool advance(const composer *c, offers *o, sighting *seen, uint32_t slot,
                           bool shown) {
    seen->sent = bits_aged(seen->sent, c->elapsed);
    if (!shown) {
        if ((seen->sent | seen->removing) && is_removal_due(c, seen))
            offer(o, slot, store_removal(&c->room->store, slot), PRIORITY_REMOVAL);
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

// Baselines of the other version are of no use to a viewer that has changed sides.
static inline audience address(sighting *seen, audience to, const track *it) {
    if (seen->audience != to && it->veiled) seen->sent = 0;
    seen->audience = to;
    return to;
}

static inline bool goes_unsaid(uint32_t age, uint32_t still_for) {
    return age <= still_for && age < REFRESH_AGE;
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

static offers offer_own(composer *c, const own_state *own) {
    viewer *v = c->viewer;
    offers o = offers_from(c->room->candidates);
    advance(c, &o, &v->own, 0, true);
    uint32_t age = baseline_age(c, &v->own) % SNAPSHOT_HISTORY;
    int32_t *row = v->own_rows[c->room->number % SNAPSHOT_HISTORY];
    const int32_t *baseline = v->own_rows[(c->room->number - age) % SNAPSHOT_HISTORY];
    own_quantise(own, row);
    offer(&o, 0, store_record(&c->room->store, TABLE_OWN, 0, row, baseline, age), PRIORITY_ALWAYS);
    c->always_bytes += o.bytes;
    return o;
}

static offers offer_loadout(const composer *c, const combat_status *combat) {
    viewer *v = c->viewer;
    offers o = offers_from(c->tables[TABLE_OWN].end);
    if (combat->slot_count > v->loadout_count) v->loadout_count = combat->slot_count;
    for (uint32_t slot = 0; slot < v->loadout_count; slot++) {
        loadout_slot *it = &v->slots[slot];
        if (!advance(c, &o, &v->loadout[slot], slot, slot < combat->slot_count)) continue;
        bool same = memcmp(&it->status, &combat->slots[slot], sizeof it->status) == 0;
        it->still_for = same ? it->still_for + (it->still_for < SNAPSHOT_HISTORY) : 0;
        it->status = combat->slots[slot];
        if (goes_unsaid(baseline_age(c, &v->loadout[slot]), it->still_for)) continue;
        int32_t row[LOADOUT_FIELDS];
        loadout_quantise(&it->status, row);
        offer(&o, slot, store_record(&c->room->store, TABLE_LOADOUT, slot, row, NULL, 0),
              PRIORITY_LOADOUT);
    }
    return o;
}

// The priorities of the rest are left at 0 until a snapshot turns out not to fit.
static offers offer_actors(composer *c) {
    const viewer *v = c->viewer;
    entity_table *table = &c->room->actor_table;
    offers o = offers_from(c->tables[TABLE_LOADOUT].end);
    sighting *seen = v->actors;
    uint32_t own_slot = (uint32_t)v->actor_slot, target_slot = (uint32_t)v->target_slot;
    uint32_t always_bytes = 0;
    for (uint32_t slot = 0, count = table->count; slot < count; slot++, seen++) {
        if (!advance(c, &o, seen, slot, seen->shown_for)) continue;
        bool always = (slot == own_slot) | (slot == target_slot);
        audience to = address(seen, viewer_audience(v, (int32_t)slot), &table->tracks[slot]);
        uint32_t age = baseline_age(c, seen);
        if (goes_unsaid(age, table->tracks[slot].still_for[to]) && !always) continue;
        stored_record record =
            entities_record(table, slot, age % SNAPSHOT_HISTORY, to, &c->room->store);
        offer(&o, slot, record, always ? PRIORITY_ALWAYS : 0);
        always_bytes += always * record.size;
    }
    c->always_bytes += always_bytes;
    return o;
}

static bool is_incoming(int32_t own_slot, const shown_projectile *p) {
    return (p->target_slot == own_slot) & (own_slot != NO_SLOT);
}

static offers offer_projectiles(const composer *c) {
    room *r = c->room;
    entity_table *table = &r->projectile_table;
    offers o = offers_from(c->tables[TABLE_ACTORS].end);
    sighting *seen = c->viewer->projectiles;
    const shown_projectile *p = r->projectiles;
    int32_t own_slot = c->viewer->actor_slot;
    uint32_t lately = (1u << r->far_period) - 1;
    for (uint32_t slot = 0, count = table->count; slot < count; slot++, seen++, p++) {
        if (!advance(c, &o, seen, slot, seen->shown_for)) continue;
        if ((seen->sent & lately) && !is_incoming(own_slot, p)) continue;
        audience to =
            address(seen, viewer_audience(c->viewer, p->owner_slot), &table->tracks[slot]);
        uint32_t age = baseline_age(c, seen) % SNAPSHOT_HISTORY;
        offer(&o, slot, entities_record(table, slot, age, to, &r->store), 0);
    }
    return o;
}

static uint8_t waiting_priority(const sighting *seen, vec3 offset, uint32_t far_weight) {
    float squared_m2 = vec3_length_squared(offset);
    uint32_t weight = far_weight << ((squared_m2 < FAR_M * FAR_M) + (squared_m2 < NEAR_M * NEAR_M));
    // Among those that have reached the top, the longest wait wins, so that none waits for ever.
    uint32_t age = bits_newest(seen->sent), top = PRIORITY_WAITING - SNAPSHOT_HISTORY;
    return (uint8_t)(weight * age < top ? weight * age : top + age);
}

static uint8_t incoming_priority(const shown_projectile *p, vec3 offset) {
    float seconds = vec3_length(offset) / float_max(vec3_length(p->velocity), 1);
    float steps =
        float_min(seconds * INCOMING_STEPS_PER_S, PRIORITY_INCOMING - PRIORITY_REMOVAL - 1);
    return (uint8_t)(PRIORITY_INCOMING - (int)steps);
}

static void rank(const composer *c) {
    const viewer *v = c->viewer;
    const room *r = c->room;
    const offers *actors = &c->tables[TABLE_ACTORS], *projectiles = &c->tables[TABLE_PROJECTILES];
    vec3 centre = v->actor_slot == NO_SLOT ? (vec3){0} : r->actors[v->actor_slot].actor->position;
    for (candidate *it = actors->first; it < actors->end; it++) {
        if (it->priority) continue;
        vec3 offset = vec3_sub(r->actors[it->slot].actor->position, centre);
        it->priority = waiting_priority(&v->actors[it->slot], offset, 8);
    }
    for (candidate *it = projectiles->first; it < projectiles->end; it++) {
        if (it->priority) continue;
        const shown_projectile *p = &r->projectiles[it->slot];
        vec3 offset = vec3_sub(p->position, centre);
        it->priority = is_incoming(v->actor_slot, p)
                           ? incoming_priority(p, offset)
                           : waiting_priority(&v->projectiles[it->slot], offset, 1);
    }
}

// Keeps the highest priorities that fit.
static void cut_to(composer *c, size_t budget_bytes) {
    uint32_t bytes_at[PRIORITY_COUNT] = {0};
    rank(c);
    for (const candidate *it = c->room->candidates; it < c->tables[TABLE_COUNT - 1].end; it++)
        bytes_at[it->priority] += it->record.size;
    int cutoff = PRIORITY_COUNT - 1;
    for (; cutoff > 0 && bytes_at[cutoff] <= budget_bytes; cutoff--)
        budget_bytes -= bytes_at[cutoff];
    for (offers *all = c->tables; all < c->tables + TABLE_COUNT; all++) {
        offers kept = offers_from(all->first);
        for (const candidate *it = all->first; it < all->end; it++) {
            // Without a branch, which would go either way at random.
            stored_record record = it->record;
            uint32_t squeezed_in = (it->priority == cutoff) & (record.size <= budget_bytes);
            uint32_t stays = squeezed_in | (it->priority > cutoff);
            budget_bytes -= (size_t)squeezed_in * record.size;
            *kept.end = *it;
            kept.end += stays;
            kept.bytes += stays * record.size;
            kept.value_count += stays * record.value_count;
        }
        c->room->plan.hub->counters.dropped[DROP_NO_SPACE] += (uint64_t)(all->end - kept.end);
        *all = kept;
    }
}

_Static_assert((int)RECORD_PADDING_BYTES <= SEAL_TAG_BYTES,
               "a copy may overrun into the tag's room");

// Most records are one block long, and copying a whole block needs no call and no branch on size.
static inline void write_table(const composer *c, table_id table, sighting *seen, pack_writer *w) {
    const uint8_t *store = c->room->store.bytes;
    const offers o = c->tables[table];
    pack_array(w, o.value_count);
    uint8_t *to = pack_reserve(w, o.bytes);
    for (const candidate *it = o.first; to && it < o.end; it++) {
        stored_record record = it->record;
        seen[it->slot].sent |= record.size != 0;
        for (size_t at = 0; at < record.size; at += RECORD_PADDING_BYTES)
            memcpy(to + at, store + record.offset + at, RECORD_PADDING_BYTES);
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
                    .kept = v->kept};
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
    c.tables[TABLE_OWN] = offer_own(&c, &own);
    c.tables[TABLE_LOADOUT] = offer_loadout(&c, &own.combat);
    c.tables[TABLE_ACTORS] = offer_actors(&c);
    c.tables[TABLE_PROJECTILES] = offer_projectiles(&c);
    size_t due_bytes = 0;
    for (table_id table = 0; table < TABLE_COUNT; table++) due_bytes += c.tables[table].bytes;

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
    if (left_bytes > due_bytes + spare_bytes) spare_bytes = left_bytes - due_bytes;
    uint8_t event_bytes[MAX_SNAPSHOT_BYTES];
    pack_writer events =
        pack_into(event_bytes, spare_bytes > MIN_EVENT_BYTES ? spare_bytes : MIN_EVENT_BYTES);
    event_queue_write(&v->events, &events, header.tick, viewer_check_resending(v), counters);

    if (due_bytes + events.size > left_bytes)
        cut_to(&c, left_bytes > events.size ? left_bytes - events.size : 0);
    write_table(&c, TABLE_OWN, &v->own, &out);
    write_table(&c, TABLE_LOADOUT, v->loadout, &out);
    write_table(&c, TABLE_ACTORS, v->actors, &out);
    write_table(&c, TABLE_PROJECTILES, v->projectiles, &out);
    pack_raw(&out, events.bytes, events.size);
    counters->snapshots++;
    counters->snapshot_bytes += out.size;
    session_send(s, CHANNEL_PLAY, &out);
}
