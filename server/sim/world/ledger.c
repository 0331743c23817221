#include "world/ledger.h"

#include <assert.h>
#include <stdlib.h>

#include "world/output.h"

ledger *ledger_create(uint32_t capacity) {
    // Entries are set as they open, so those that no match needs take up no memory.
    ledger *l = malloc(sizeof *l + (capacity + (size_t)1) * sizeof(attack));
    if (!l) return NULL;
    *l = (ledger){.capacity = capacity};
    l->entries[0] = (attack){0};
    l->retired = malloc(MAX_RETIRED_WEAPONS * sizeof *l->retired);
    if (l->retired) return l;
    free(l);
    return NULL;
}

void ledger_destroy(ledger *l) {
    if (l) free(l->retired);
    free(l);
}

void ledger_copy(ledger *to, const ledger *from) {
    to->used = from->used;
    to->first_free = from->first_free;
    to->reserved_objects = from->reserved_objects;
    to->retired_count = from->retired_count;
    memcpy(to->retired, from->retired, from->retired_count * sizeof *from->retired);
    memcpy(to->entries, from->entries, (from->used + (size_t)1) * sizeof(attack));
}

uint32_t ledger_open(world *w, const actor *a, const judged_claim *claim) {
    ledger *l = w->ledger;
    uint32_t number = l->first_free;
    if (number)
        l->first_free = l->entries[number].next_free;
    else
        number = ++l->used;
    assert(number <= l->capacity);

    l->entries[number] = (attack){
        .holders = 1,
        .weapon = (uint16_t)a->pub.weapon,
        .caps = turn_caps_of(&w->settings.weapons[a->pub.weapon].guidance, w->tick_s),
        .began_clock = w->clock,
        .by = actor_source(a),
        .socket = claim->socket,
        .claim = claim->claim,
        .overt_claim = claim->overt,
    };
    return number;
}

bool ledger_is_open(const world *w, uint32_t number) {
    return number >= 1 && number <= w->ledger->used && ledger_entry(w, number)->holders;
}

void ledger_hold(world *w, uint32_t number) {
    assert(ledger_is_open(w, number));
    ledger_entry(w, number)->holders++;
}

void ledger_release(world *w, uint32_t number) {
    assert(ledger_is_open(w, number));
    ledger *l = w->ledger;
    if (--l->entries[number].holders) return;
    l->reserved_objects -= l->entries[number].unspawned;
    l->entries[number].next_free = l->first_free;
    l->first_free = number;
}

void ledger_reserve_objects(world *w, attack *at, int32_t count) {
    assert(count >= 0 || at->unspawned >= (uint32_t)-count);
    at->unspawned += (uint32_t)count;
    w->ledger->reserved_objects += (uint32_t)count;
}

bool ledger_retire(world *w, const settings *next) {
    ledger *l = w->ledger;
    bool taken[MAX_RETIRED_WEAPONS + 1] = {false}, in_use[MAX_WEAPONS] = {false};
    for (uint32_t number = 1; number <= l->used; number++) {
        const attack *at = &l->entries[number];
        if (!at->holders) continue;
        taken[at->retired] = true;
        if (!at->retired) in_use[at->weapon] = true;
    }

    uint16_t place[MAX_WEAPONS] = {0}, last = 0;
    for (uint32_t i = 0; i < w->settings.weapon_count; i++) {
        // Unequal padding would only retire settings that are the same.
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
        if (!in_use[i] || !memcmp(&w->settings.weapons[i], &next->weapons[i], sizeof *l->retired))
            continue;
        do {
            if (++last > MAX_RETIRED_WEAPONS) return false;
        } while (taken[last]);
        place[i] = last;
    }

    for (uint32_t i = 0; i < w->settings.weapon_count; i++) {
        if (place[i]) l->retired[place[i] - 1] = w->settings.weapons[i];
    }
    if (last > l->retired_count) l->retired_count = last;
    for (uint32_t number = 1; number <= l->used; number++) {
        attack *at = &l->entries[number];
        if (at->holders && !at->retired) at->retired = place[at->weapon];
    }
    return true;
}

uint64_t attack_hash(uint64_t hash, const attack *at) {
    hash = hash_u64(hash, at->weapon);
    hash = hash_float(hash, at->caps.usual.chord_squared);
    hash = hash_float(hash, at->caps.matched.chord_squared);
    hash = hash_u64(hash_u64(hash, at->began_clock), at->unlaunched);
    hash = hash_u64(hash_u64(hash, at->snapshot_target_id), at->snapshot_socket);
    if (at->unspawned) hash = hash_u64(hash, at->unspawned);
    hash = hash_u64(hash, at->snapshot_taken);
    hash = hash_vec3(hash, at->frozen_point);
    hash = source_hash(hash, at->by);
    hash = hash_u64(hash, at->socket);
    hash = hash_u64(hash, at->claim.lock_target_id);
    hash = hash_u64(hash, at->claim.switch_seq);
    if (at->salvo_size)
        hash = HASH_INTEGERS(hash, at->salvo_size, at->salvo_place, at->claim.mark_seq);
    hash = hash_u64(hash, at->claim.view_tick);
    return hash_float(hash, at->claim.view_fraction);
}

lockon_event *attack_event(world *w, lockon_event_type type, const attack *at, source by) {
    lockon_event *event = event_add(w, type, NULL);
    event->actor_id = by.actor_id;
    event->player_id = by.player_id;
    event->weapon = at->weapon;
    event_veil_lock(w, at->overt_claim);
    return event;
}
