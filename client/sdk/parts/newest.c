#include "newest.h"

// A slot's row as of the newest snapshot, or NULL. One that it left out carries on as the protocol
// predicts.
static const int32_t *current_row(const newest *n, table_id table, uint32_t slot,
                                  int32_t room[MAX_RECORD_FIELDS]) {
    lockon_tick tick;
    const int32_t *row = snapshot_row(n->decoder, table, slot, &tick);
    if (!row || tick == n->header.tick) return row;
    row_predict(table, row, (int32_t)(n->header.tick - tick), n->session->welcome.tick_rate, room);
    return room;
}

lockon_actor newest_actor(const newest *n, uint32_t slot) {
    int32_t room[MAX_RECORD_FIELDS];
    const int32_t *row = current_row(n, TABLE_ACTORS, slot, room);
    return row ? actor_expand(row) : (lockon_actor){0};
}

lockon_projectile newest_projectile(const newest *n, uint32_t slot) {
    int32_t room[MAX_RECORD_FIELDS];
    const int32_t *row = current_row(n, TABLE_PROJECTILES, slot, room);
    return row ? projectile_expand(row) : (lockon_projectile){0};
}

lockon_object newest_object(const newest *n, uint32_t slot) {
    int32_t room[MAX_RECORD_FIELDS];
    const int32_t *row = current_row(n, TABLE_OBJECTS, slot, room);
    return row ? object_expand(row, n->header.tick) : (lockon_object){0};
}

// It is nearly always where it was last time, and each row that is passed over costs a cache miss.
static void find_self(newest *n) {
    n->self.id = 0;
    uint32_t count = n->own.actor_id ? snapshot_slot_count(n->decoder, TABLE_ACTORS) : 0;
    for (uint32_t tried = 0; tried < count; tried++) {
        uint32_t slot = (n->self_slot + tried) % count;
        const int32_t *row = snapshot_row(n->decoder, TABLE_ACTORS, slot, NULL);
        if (!row || (lockon_id)row[ACTOR_ID] != n->own.actor_id) continue;
        n->self_slot = slot;
        n->self = newest_actor(n, slot);
        n->self.position = n->own.movement.position;
        n->self.velocity = n->own.movement.velocity;
        own_give_to_actor(&n->own, &n->self);
        return;
    }
}

void newest_take(newest *n, const snapshot_header *header) {
    n->header = *header;
    snapshot_own(n->decoder, &n->own);
    find_self(n);
}

const class_summary *newest_own_class(const newest *n) {
    bool known = n->self.id && n->self.class_index < n->session->summary->class_count;
    return known ? &n->session->summary->classes[n->self.class_index] : NULL;
}

const targeting_profile *newest_own_profile(const newest *n) {
    bool known = n->self.id && n->own.profile < n->session->summary->profile_count;
    return known ? &n->session->summary->profiles[n->own.profile] : NULL;
}
