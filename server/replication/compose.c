#include "compose.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "draft.h"
#include "own_attack.h"
#include "rationing.h"
#include "sim/armoury.h"

enum {
    // From the top: the player itself, which is never cut, what always goes, incoming missiles by
    // how soon they land, removals, and the rest by how long they have waited times their weight.
    PRIORITY_SELF = 255,
    PRIORITY_ALWAYS = 254,
    PRIORITY_LOADOUT = 253,
    PRIORITY_INCOMING = 252,
    PRIORITY_REMOVAL = 128,
    PRIORITY_WAITING = 127,
    PRIORITY_COUNT = 256,
    INCOMING_STEPS_PER_S = 30,

    // What is at rest goes unsaid while its baseline is younger than this. The other half of the
    // history is left for a fresh one to get through before the client forgets the entity.
    REFRESH_AGE = SNAPSHOT_HISTORY / 2,
    GAP_AGE = 4, // from here on, the second baseline is two snapshots before the first
};

#define NEAR_M 20.0f
#define FAR_M 50.0f

typedef struct composer {
    recipient *recipient;
    shown_world *shown;
    uint32_t elapsed; // as recipient_begin_snapshot gives it
    uint32_t kept;
    uint32_t always_bits;
    draft *draft; // its tables lie one after another in the list of candidates
} composer;

static inline offers offers_from(candidate *first) {
    return (offers){.first = first, .end = first};
}

static inline void offer(offers *o, uint32_t slot, stored_record record, uint8_t priority) {
    *o->end++ = (candidate){record, (uint16_t)slot, priority, 0};
    o->bits += record.bits;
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
            offer(o, slot, store_removal(&c->shown->store, c->draft->coding, slot),
                  PRIORITY_REMOVAL);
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

// A second baseline gives a rate of change. The further ahead that is carried, the longer the time
// over which it should be taken, or rounding would swamp it.
static inline baseline_ages baselines_of(const composer *c, const sighting *seen, uint32_t age) {
    if (age == SNAPSHOT_HISTORY) return (baseline_ages){0};
    if (c->draft->coding == CODING_PLAIN) return (baseline_ages){.age = (uint8_t)age};
    uint32_t older = (seen->sent & c->kept) >> age & ~1u;
    uint32_t wide = older & (age < GAP_AGE ? ~1u : ~3u);
    uint32_t gap = bits_newest(wide ? wide : older) % SNAPSHOT_HISTORY;
    return (baseline_ages){(uint8_t)age, (uint8_t)gap};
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
    own_attack_describe(&own, v, c->shown, w);
    return own;
}

// The own actor's row, if the snapshot has it.
static const int32_t *own_actor_row(const composer *c) {
    const player_view *v = &c->recipient->view;
    if (!view_shows(v, SHOWN_ACTORS, v->actor_slot)) return NULL;
    return entities_row(&c->shown->tables[SHOWN_ACTORS], (uint32_t)v->actor_slot, FRIENDS);
}

static inline size_t own_entry(const composer *c, uint32_t age) {
    return (uint64_t)(c->shown->clock.number - age) % SNAPSHOT_HISTORY;
}

// Leaves in `reference_applied` the last input of the snapshot that its baseline is from.
static offers offer_own(composer *c, const own_state *own, candidate *first,
                        int64_t *reference_applied) {
    own_history *sent = &c->recipient->own;
    offers o = offers_from(first);
    advance(c, &o, &sent->state, 0, true);
    baseline_ages ages = baselines_of(c, &sent->state, baseline_age(c, &sent->state));
    int64_t applied = sent->applied[own_entry(c, 0)] = c->recipient->inputs.applied;
    *reference_applied = sent->applied[own_entry(c, ages.age)];
    // A client may number its inputs as it likes, and a compact header has 32 bits for the step.
    if (llabs(applied - *reference_applied) > INT32_MAX / 2) ages = (baseline_ages){0};
    own_quantise(own, sent->rows[own_entry(c, 0)]);
    record_rows rows = {sent->rows[own_entry(c, 0)], sent->rows[own_entry(c, ages.age)],
                        sent->rows[own_entry(c, ages.age + ages.gap)], own_actor_row(c)};
    offer(&o, 0, store_record(&c->shown->store, c->draft->coding, TABLE_OWN, 0, ages, &rows),
          PRIORITY_SELF);
    c->always_bits += o.bits;
    return o;
}

static inline uint8_t lengthened(const composer *c, uint8_t snapshots) {
    return (uint8_t)(snapshots < SNAPSHOT_HISTORY ? snapshots + c->elapsed : snapshots);
}

static void follow_slot(const composer *c, loadout_slot *it, const slot_status *status) {
    int32_t row[LOADOUT_FIELDS], foreseen[LOADOUT_FIELDS];
    loadout_quantise(status, row);
    compact_predict_loadout(it->row, (int32_t)(c->elapsed * c->shown->clock.snapshot_ticks),
                            foreseen);
    it->still_for = memcmp(row, it->row, sizeof row) ? 0 : lengthened(c, it->still_for);
    it->foreseen_for = memcmp(row, foreseen, sizeof row) ? 0 : lengthened(c, it->foreseen_for);
    memcpy(it->row, row, sizeof row);
}

static offers offer_loadout(const composer *c, const combat_status *combat) {
    own_history *sent = &c->recipient->own;
    record_store *store = &c->shown->store;
    snapshot_coding coding = c->draft->coding;
    offers o = offers_from(c->draft->tables[TABLE_OWN].end);
    if (combat->slot_count > sent->loadout_count) sent->loadout_count = combat->slot_count;
    for (uint32_t slot = 0; slot < sent->loadout_count; slot++) {
        loadout_slot *it = &sent->slots[slot];
        if (!advance(c, &o, &sent->loadout[slot], slot, slot < combat->slot_count)) continue;
        follow_slot(c, it, &combat->slots[slot]);
        uint32_t age = baseline_age(c, &sent->loadout[slot]);
        if (goes_unsaid(age, it->still_for)) continue;
        stored_record record =
            coding == CODING_COMPACT && age <= it->foreseen_for && age < SNAPSHOT_HISTORY
                ? store_foreseen_loadout(store, age)
                : store_record(store, coding, TABLE_LOADOUT, slot, (baseline_ages){0},
                               &(record_rows){.row = it->row});
        offer(&o, slot, record, PRIORITY_LOADOUT);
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
    offers o = offers_from(c->draft->tables[table->table - 1].end);
    sighting *seen = v.seen[kind];
    uint32_t lately = (1u << c->shown->far_period) - 1;
    uint32_t always_bits = 0;
    for (uint32_t slot = 0, count = table->count; slot < count; slot++, seen++) {
        if (!advance(c, &o, seen, slot, seen->shown_for)) continue;
        interest it = interest_in(&v, kind, details, seen, (int32_t)slot);
        if ((seen->sent & lately) && it.seldom) continue;
        audience to = address(seen, view_audience(&v, actors, it.owner_slot), &table->tracks[slot]);
        uint32_t age = baseline_age(c, seen);
        if (goes_unsaid(age, table->tracks[slot].still_for[to]) && !it.always) continue;
        stored_record record = entities_record(table, slot, baselines_of(c, seen, age), to,
                                               c->draft->coding, &c->shown->store);
        bool self = kind == SHOWN_ACTORS && (int32_t)slot == v.actor_slot;
        offer(&o, slot, record, (uint8_t)(it.always * PRIORITY_ALWAYS + self));
        always_bits += it.always * record.bits;
    }
    c->always_bits += always_bits;
    c->draft->tables[table->table] = o;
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
        const offers o = c->draft->tables[c->shown->tables[kind].table];
        for (candidate *it = o.first; it < o.end; it++)
            if (!it->priority) it->priority = priority_of(c, kind, it->slot, centre);
    }
}

// Keeps the highest priorities that fit, by the sizes that draft_measure found.
static void cut_once(const composer *c, size_t budget_bits) {
    offers *tables = c->draft->tables;
    uint32_t bits_at[PRIORITY_COUNT] = {0};
    for (const offers *all = tables; all < tables + TABLE_COUNT; all++)
        for (const candidate *it = all->first; it < all->end; it++)
            bits_at[it->priority] += candidate_bits(it);
    budget_bits -= bits_at[PRIORITY_SELF] < budget_bits ? bits_at[PRIORITY_SELF] : budget_bits;
    int cutoff = PRIORITY_SELF - 1;
    for (; cutoff > 0 && bits_at[cutoff] <= budget_bits; cutoff--) budget_bits -= bits_at[cutoff];
    for (offers *all = tables; all < tables + TABLE_COUNT; all++) {
        offers kept = offers_from(all->first);
        for (const candidate *it = all->first; it < all->end; it++) {
            // Without a branch, which would go either way at random.
            uint32_t bits = candidate_bits(it), record_bits = it->record.bits;
            uint32_t squeezed_in = (it->priority == cutoff) & (bits <= budget_bits);
            uint32_t stays = squeezed_in | (it->priority > cutoff);
            budget_bits -= (size_t)squeezed_in * bits;
            *kept.end = *it;
            kept.end += stays;
            kept.bits += stays * record_bits;
        }
        c->recipient->hub->counters.dropped[DROP_NO_SPACE] += (uint64_t)(all->end - kept.end);
        *all = kept;
    }
}

// A compact head grows when the records before it are cut, so one cut may not be enough.
static void cut_to(const composer *c, size_t budget_bits) {
    size_t bits = draft_measure(c->draft);
    if (bits <= budget_bits) return;
    rank(c);
    for (size_t goal_bits = budget_bits;;) {
        cut_once(c, goal_bits);
        bits = draft_measure(c->draft);
        if (bits <= budget_bits || goal_bits == 0) return;
        goal_bits -= bits - budget_bits < goal_bits ? bits - budget_bits : goal_bits;
    }
}

// Events may have half of what the player's own state and its target leave, and all that the other
// records do not need.
static size_t event_room_bits(const composer *c, size_t left_bits, size_t due_bits) {
    enum { LEAST_RATION_BITS = 8 * LEAST_RATION_BYTES };
    size_t bits = left_bits > c->always_bits ? (left_bits - c->always_bits) / 2 : 0;
    if (left_bits > due_bits + bits) bits = left_bits - due_bits;
    if (is_rationed(c->recipient) && bits < LEAST_RATION_BITS) // or the longest would never go
        bits = 2 * bits < LEAST_RATION_BITS ? 2 * bits : LEAST_RATION_BITS;
    return bits > LEAST_EVENTS_BITS ? bits : LEAST_EVENTS_BITS;
}

// What the budget leaves for records and events, if so much beside what always goes cannot wait.
static size_t bits_after_frame(const composer *c, size_t frame_bits, size_t urgent_bytes) {
    size_t needed_bytes = bytes_for(frame_bits + c->always_bits) + urgent_bytes;
    size_t budget_bits = 8 * ration_bytes(c->recipient, needed_bytes);
    return budget_bits > frame_bits ? budget_bits - frame_bits : 0;
}

// Adds the events, and cuts the records to what is left of the budget.
static void fill(const composer *c, size_t frame_bits) {
    recipient *r = c->recipient;
    draft *d = c->draft;
    size_t left_bits = bits_after_frame(c, frame_bits, LEAST_RATION_BYTES);
    size_t due_bits = draft_bound(d);
    if (due_bits + 8 * r->events.backlog_bytes + LEAST_EVENTS_BITS > left_bits)
        due_bits = draft_measure(d);
    d->events.bits =
        event_queue_write(&r->events, d->events.bytes, event_room_bits(c, left_bits, due_bits),
                          d->store->tick, recipient_check_resending(r), &r->hub->counters);
    if (is_rationed(r))
        left_bits = bits_after_frame(c, frame_bits, bytes_for(d->events.bits) + URGENT_BYTES);
    if (due_bits + d->events.bits > left_bits)
        cut_to(c, left_bits > d->events.bits ? left_bits - d->events.bits : 0);
}

static inline void note_sent(offers o, sighting *seen) {
    for (const candidate *it = o.first; it < o.end; it++) seen[it->slot].sent |= 1;
}

_Static_assert((int)RECORD_PADDING_BYTES <= SEAL_TAG_BYTES,
               "a copy may overrun into the tag's room");

static void send_draft(const composer *c) {
    recipient *r = c->recipient;
    const offers *tables = c->draft->tables;
    note_sent(tables[TABLE_OWN], &r->own.state);
    note_sent(tables[TABLE_LOADOUT], r->own.loadout);
    for (shown_kind kind = 0; kind < SHOWN_KINDS; kind++)
        note_sent(tables[c->shown->tables[kind].table], r->view.seen[kind]);
    pack_writer out = session_compose(r->session, session_snapshot_bytes(r->session));
    draft_write(c->draft, &out);
    r->hub->counters.snapshots++;
    r->hub->counters.snapshot_bytes += out.size;
    session_send(r->session, CHANNEL_PLAY, &out);
}

// Every slot may have a record or a removal.
static bool make_room(candidate_list *scratch, const shown_world *shown) {
    size_t count = 1 + MAX_LOADOUT;
    for (shown_kind kind = 0; kind < SHOWN_KINDS; kind++) count += shown->tables[kind].count;
    return ARRAY_RESERVE(scratch->items, scratch->capacity, count);
}

static void gather_lists(const world *w, const own_state *own, own_lists *lists) {
    lists->mark_count = own->mark_seq ? (uint32_t)world_marks(w, own->actor_id, lists->marks) : 0;
    lists->effect_count = 0;
    for (const lockon_active_effect *next;
         (next = world_active_effect(w, own->actor_id, lists->effect_count));)
        lists->effects[lists->effect_count++] = *next;
}

void compose_snapshot(recipient *r, shown_world *shown, const world *w, candidate_list *scratch) {
    if (session_is_closed(r->session) || !make_room(scratch, shown)) return;
    draft d; // too large to clear
    d.coding = r->events.coding;
    d.store = &shown->store;
    composer c = {.recipient = r, .shown = shown, .elapsed = recipient_begin_snapshot(r)};
    c.kept = r->delivery.kept;
    c.draft = &d;
    own_state own = own_state_of(&c, w);
    int64_t reference_applied;
    d.tables[TABLE_OWN] = offer_own(&c, &own, scratch->items, &reference_applied);
    d.tables[TABLE_LOADOUT] = offer_loadout(&c, &own.combat);
    offer_entities(&c, SHOWN_ACTORS);
    offer_entities(&c, SHOWN_PROJECTILES);
    offer_entities(&c, SHOWN_OBJECTS);
    assert(d.tables[TABLE_COUNT - 1].end <= scratch->items + scratch->capacity);
    if (shown->store.failed) return; // to the client, it is as if this one were lost

    snapshot_header header = {
        .tick = snapshot_tick(&shown->clock),
        .input_received = input_queue_received(&r->inputs),
        .input_applied = r->inputs.applied,
        .input_slack = input_queue_slack(&r->inputs),
    };
    own_lists lists;
    gather_lists(w, &own, &lists);
    fill(&c, draft_frame(&d, &header, reference_applied, &lists, own.actor_id));
    send_draft(&c);
}
