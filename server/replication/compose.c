#include "compose.h"

#include <assert.h>
#include <string.h>

#include "rationing.h"
#include "sim/armoury.h"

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

    TABLE_HEADER_BYTES = LEADING_TABLES * PACK_OPEN_ARRAY_BYTES,
    MIN_EVENT_BYTES = 9 + PACK_OPEN_ARRAY_BYTES,
};

#define NEAR_M 20.0f
#define FAR_M 50.0f

// A record that could go into a snapshot.
typedef struct candidate {
    stored_record record;
    uint16_t slot;
    uint8_t priority;
} candidate;

// The records of one table that are due. Loops hold it by value, which keeps it in registers.
typedef struct offers {
    candidate *first, *end;
    uint32_t bytes, value_count;
} offers;

typedef struct composer {
    recipient *recipient;
    shown_world *shown;
    uint32_t elapsed; // as recipient_begin_snapshot gives it
    uint32_t kept;
    offers tables[TABLE_COUNT]; // one after another in the list of candidates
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
            offer(o, slot, store_removal(&c->shown->store, slot), PRIORITY_REMOVAL);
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

// Baselines of the other version are of no use to a player that has changed sides.
static inline audience address(sighting *seen, audience to, const track *it) {
    if (seen->audience != to && it->veiled) seen->sent = 0;
    seen->audience = to;
    return to;
}

static inline bool goes_unsaid(uint32_t age, uint32_t still_for) {
    return age <= still_for && age < REFRESH_AGE;
}

static own_state own_state_of(const composer *c, const world *w) {
    const player_view *v = &c->recipient->view;
    own_state own = {0};
    if (v->actor_slot == NO_SLOT) return own;
    const lockon_actor *actor = shown_actors(c->shown)[v->actor_slot].actor;
    const movement_state *movement = world_movement(w, actor->id);
    own.actor_id = actor->id;
    own.incoming = shown_actors(c->shown)[v->actor_slot].incoming;
    own_take_from_actor(&own, actor);
    if (movement) own.movement = *movement;
    world_profile(w, actor->id, &own.cone);
    world_combat_status(w, actor->id, &own.combat);
    return own;
}

static offers offer_own(composer *c, const own_state *own, candidate *first) {
    own_history *sent = &c->recipient->own;
    offers o = offers_from(first);
    advance(c, &o, &sent->state, 0, true);
    uint32_t age = baseline_age(c, &sent->state) % SNAPSHOT_HISTORY;
    int32_t *row = sent->rows[c->shown->clock.number % SNAPSHOT_HISTORY];
    const int32_t *baseline = sent->rows[(c->shown->clock.number - age) % SNAPSHOT_HISTORY];
    own_quantise(own, row);
    offer(&o, 0, store_record(&c->shown->store, TABLE_OWN, 0, row, baseline, age), PRIORITY_ALWAYS);
    c->always_bytes += o.bytes;
    return o;
}

static offers offer_loadout(const composer *c, const combat_status *combat) {
    own_history *sent = &c->recipient->own;
    offers o = offers_from(c->tables[TABLE_OWN].end);
    if (combat->slot_count > sent->loadout_count) sent->loadout_count = combat->slot_count;
    for (uint32_t slot = 0; slot < sent->loadout_count; slot++) {
        loadout_slot *it = &sent->slots[slot];
        if (!advance(c, &o, &sent->loadout[slot], slot, slot < combat->slot_count)) continue;
        bool same = memcmp(&it->status, &combat->slots[slot], sizeof it->status) == 0;
        it->still_for = same ? it->still_for + (it->still_for < SNAPSHOT_HISTORY) : 0;
        it->status = combat->slots[slot];
        if (goes_unsaid(baseline_age(c, &sent->loadout[slot]), it->still_for)) continue;
        int32_t row[LOADOUT_FIELDS];
        loadout_quantise(&it->status, row);
        offer(&o, slot, store_record(&c->shown->store, TABLE_LOADOUT, slot, row, NULL, 0),
              PRIORITY_LOADOUT);
    }
    return o;
}

static bool is_incoming(int32_t own_slot, const shown_projectile *p) {
    return (p->target_slot == own_slot) & (own_slot != NO_SLOT);
}

// How one entity that is on show stands to the recipient.
typedef struct interest {
    int32_t owner_slot; // the actor whose friends may know all of it
    bool always;        // it is in every snapshot
    bool seldom;        // once in a far_period is enough
} interest;

static inline interest interest_in(const player_view *v, shown_kind kind, const void *details,
                                   const sighting *seen, int32_t slot) {
    if (kind == SHOWN_ACTORS)
        return (interest){slot, .always = (slot == v->actor_slot) | (slot == v->target_slot) |
                                          seen->marked};
    if (kind == SHOWN_OBJECTS) return (interest){NO_SLOT, .seldom = true};
    const shown_projectile *p = (const shown_projectile *)details + slot;
    return (interest){p->owner_slot, .seldom = !is_incoming(v->actor_slot, p)};
}

// Inlined, so that each kind gets a loop without the tests that only the others need. The
// priorities of what is not always sent are left at 0 until a snapshot turns out not to fit.
__attribute__((always_inline)) static inline void offer_entities(composer *c, shown_kind kind) {
    const player_view v = c->recipient->view;
    const shown_actor *actors = shown_actors(c->shown);
    entity_table *table = &c->shown->tables[kind];
    const void *details = table->details;
    offers o = offers_from(c->tables[table->table - 1].end);
    sighting *seen = v.seen[kind];
    uint32_t lately = (1u << c->shown->far_period) - 1;
    uint32_t always_bytes = 0;
    for (uint32_t slot = 0, count = table->count; slot < count; slot++, seen++) {
        if (!advance(c, &o, seen, slot, seen->shown_for)) continue;
        interest it = interest_in(&v, kind, details, seen, (int32_t)slot);
        if ((seen->sent & lately) && it.seldom) continue;
        audience to = address(seen, view_audience(&v, actors, it.owner_slot), &table->tracks[slot]);
        uint32_t age = baseline_age(c, seen);
        if (goes_unsaid(age, table->tracks[slot].still_for[to]) && !it.always) continue;
        stored_record record =
            entities_record(table, slot, age % SNAPSHOT_HISTORY, to, &c->shown->store);
        offer(&o, slot, record, it.always ? PRIORITY_ALWAYS : 0);
        always_bytes += it.always * record.size;
    }
    c->always_bytes += always_bytes;
    c->tables[table->table] = o;
}

static uint8_t waiting_priority(const composer *c, shown_kind kind, const sighting *seen,
                                vec3 offset, uint32_t far_weight) {
    float squared_m2 = vec3_length_squared(offset);
    uint32_t weight = far_weight << ((squared_m2 < FAR_M * FAR_M) + (squared_m2 < NEAR_M * NEAR_M));
    if (is_rationed(c->recipient)) return ration_priority(c->recipient, kind, seen, weight);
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

static inline uint8_t priority_of(const composer *c, shown_kind kind, uint32_t slot, vec3 centre) {
    const player_view *v = &c->recipient->view;
    const sighting *seen = &v->seen[kind][slot];
    if (kind == SHOWN_ACTORS)
        return waiting_priority(c, kind, seen,
                                vec3_sub(shown_actors(c->shown)[slot].actor->position, centre), 8);
    if (kind == SHOWN_OBJECTS)
        return waiting_priority(
            c, kind, seen, vec3_sub(shown_objects(c->shown)[slot].object->position, centre), 4);
    const shown_projectile *p = &shown_projectiles(c->shown)[slot];
    vec3 offset = vec3_sub(p->position, centre);
    if (is_incoming(v->actor_slot, p)) return incoming_priority(p, offset);
    bool rationed_own = is_rationed(c->recipient) && p->owner_slot == v->actor_slot;
    return waiting_priority(c, kind, seen, offset, rationed_own ? 8 : 1);
}

static void rank(const composer *c) {
    int32_t own_slot = c->recipient->view.actor_slot;
    vec3 centre =
        own_slot == NO_SLOT ? (vec3){0} : shown_actors(c->shown)[own_slot].actor->position;
    for (shown_kind kind = 0; kind < SHOWN_KINDS; kind++) {
        const offers o = c->tables[c->shown->tables[kind].table];
        for (candidate *it = o.first; it < o.end; it++)
            if (!it->priority) it->priority = priority_of(c, kind, it->slot, centre);
    }
}

// Keeps the highest priorities that fit.
static void cut_to(composer *c, size_t budget_bytes) {
    uint32_t bytes_at[PRIORITY_COUNT] = {0};
    rank(c);
    for (const candidate *it = c->tables[0].first; it < c->tables[TABLE_COUNT - 1].end; it++)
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
        c->recipient->hub->counters.dropped[DROP_NO_SPACE] += (uint64_t)(all->end - kept.end);
        *all = kept;
    }
}

_Static_assert((int)RECORD_PADDING_BYTES <= SEAL_TAG_BYTES,
               "a copy may overrun into the tag's room");

// Most records are one block long, and copying a whole block needs no call and no branch on size.
static inline void write_table(const composer *c, table_id table, sighting *seen, pack_writer *w) {
    const uint8_t *store = c->shown->store.bytes;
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

// Every slot may have a record or a removal.
static bool make_room(candidate_list *scratch, const shown_world *shown) {
    size_t count = 1 + MAX_LOADOUT;
    for (shown_kind kind = 0; kind < SHOWN_KINDS; kind++) count += shown->tables[kind].count;
    return ARRAY_RESERVE(scratch->items, scratch->capacity, count);
}

// Packs the own actor's marks and effects, and counts them in the header.
static void pack_own_lists(pack_writer *out, const world *w, const own_state *own,
                           snapshot_header *header) {
    lockon_mark marks[MAX_MARKS];
    lockon_active_effect effects[MAX_CARRIED_EFFECTS];
    header->mark_count = own->mark_seq ? (uint32_t)world_marks(w, own->actor_id, marks) : 0;
    for (const lockon_active_effect *next;
         (next = world_active_effect(w, own->actor_id, header->effect_count));)
        effects[header->effect_count++] = *next;
    snapshot_write_own_lists(out, header, marks, effects);
}

void compose_snapshot(recipient *r, shown_world *shown, const world *w, candidate_list *scratch) {
    session *s = r->session;
    session_counters *counters = &r->hub->counters;
    if (session_is_closed(s) || !make_room(scratch, shown)) return;
    composer c = {.recipient = r, .shown = shown, .elapsed = recipient_begin_snapshot(r)};
    c.kept = r->delivery.kept;
    own_state own = own_state_of(&c, w);
    c.tables[TABLE_OWN] = offer_own(&c, &own, scratch->items);
    c.tables[TABLE_LOADOUT] = offer_loadout(&c, &own.combat);
    offer_entities(&c, SHOWN_ACTORS);
    offer_entities(&c, SHOWN_PROJECTILES);
    offer_entities(&c, SHOWN_OBJECTS);
    assert(c.tables[TABLE_COUNT - 1].end <= scratch->items + scratch->capacity);
    size_t due_bytes = 0;
    for (table_id table = 0; table < TABLE_COUNT; table++) due_bytes += c.tables[table].bytes;

    snapshot_header header = {
        .tick = snapshot_tick(&shown->clock),
        .input_received = input_queue_received(&r->inputs),
        .input_applied = r->inputs.applied,
        .input_slack = input_queue_slack(&r->inputs),
        .has_objects = c.tables[TABLE_OBJECTS].value_count > 0,
    };
    uint8_t list_bytes[MAX_OWN_LISTS_BYTES];
    pack_writer lists = pack_into(list_bytes, sizeof list_bytes);
    pack_own_lists(&lists, w, &own, &header);
    size_t fixed_bytes =
        TABLE_HEADER_BYTES + lists.size + (header.has_objects ? PACK_OPEN_ARRAY_BYTES : 0);
    pack_writer out = session_compose(s, session_snapshot_bytes(s));
    snapshot_write_header(&out, &header);
    size_t budget_bytes = ration_bytes(r, out.size + fixed_bytes + c.always_bytes);
    size_t left_bytes = out.overflowed ? 0 : budget_bytes - out.size - fixed_bytes;

    // Events may have half of what the player's own state and its target leave, and all that the
    // other records do not need.
    size_t spare_bytes = left_bytes > c.always_bytes ? (left_bytes - c.always_bytes) / 2 : 0;
    if (left_bytes > due_bytes + spare_bytes) spare_bytes = left_bytes - due_bytes;
    if (is_rationed(r) && spare_bytes < LEAST_RATION_BYTES) // or the longest would never go
        spare_bytes = 2 * spare_bytes < LEAST_RATION_BYTES ? 2 * spare_bytes : LEAST_RATION_BYTES;
    uint8_t event_bytes[MAX_SNAPSHOT_BYTES];
    pack_writer events =
        pack_into(event_bytes, spare_bytes > MIN_EVENT_BYTES ? spare_bytes : MIN_EVENT_BYTES);
    event_queue_write(&r->events, &events, header.tick, recipient_check_resending(r), counters);

    if (due_bytes + events.size > left_bytes)
        cut_to(&c, left_bytes > events.size ? left_bytes - events.size : 0);
    write_table(&c, TABLE_OWN, &r->own.state, &out);
    write_table(&c, TABLE_LOADOUT, r->own.loadout, &out);
    write_table(&c, TABLE_ACTORS, r->view.seen[SHOWN_ACTORS], &out);
    write_table(&c, TABLE_PROJECTILES, r->view.seen[SHOWN_PROJECTILES], &out);
    pack_raw(&out, events.bytes, events.size);
    if (lists.size) pack_raw(&out, list_bytes, lists.size);
    if (header.has_objects) write_table(&c, TABLE_OBJECTS, r->view.seen[SHOWN_OBJECTS], &out);
    counters->snapshots++;
    counters->snapshot_bytes += out.size;
    session_send(s, CHANNEL_PLAY, &out);
}
