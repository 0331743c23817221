#include "attempts.h"

#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "combat/timing.h"

// How far from its estimate the server runs a press, on a link that loses none.
enum { USUAL_SLIP_TICKS = MAX_MESSAGE_INPUTS };

void attempts_free(attempts *all) {
    free(all->items);
}

static const arena_summary *summary_of(const attempts *all) {
    return all->snapshot->session->summary;
}

static lock_sighting sight_lock(const newest *n) {
    lock_sighting seen = {.tick = n->header.tick, .weapon = n->self.weapon, .lock = n->self.lock};
    const lockon_mark *mark;
    for (size_t i = 0; i < MAX_MARKS && (mark = snapshot_mark(n->decoder, i)); i++)
        if (mark->phase == LOCKON_PHASE_LOCKED)
            seen.marked_ids[seen.mark_count++] = mark->target_id;
    return seen;
}

void attempts_note_press(attempts *all) {
    if (all->snapshot->self.id) all->at_press = sight_lock(all->snapshot);
}

// A lock that another weapon made has to suit this one's profile too.
static bool survives_swap(attempts *all, const attempt *it, const lock_sighting *seen, vec3 eye) {
    const arena_summary *summary = summary_of(all);
    int32_t profile = summary->attacks[it->weapon].profile;
    if (profile < 0 || (uint32_t)profile >= summary->profile_count ||
        (seen->weapon < summary->weapon_count && summary->attacks[seen->weapon].profile == profile))
        return true;
    const lockon_actor *target = others_find(all->others, it->claim.lock_target_id);
    return target && vec3_distance(eye, target->position) <= summary->profiles[profile].range_max_m;
}

static void read_claim(attempts *all, attempt *it, const lock_sighting *seen, const map *m,
                       vec3 eye) {
    const weapon_settings *weapon = &summary_of(all)->attacks[it->weapon];
    it->shots = weapon_kind_traits(weapon->kind)->launches ? weapon->count : 0;
    lockon_id target_id = it->claim.lock_target_id;
    bool suits =
        target_id && target_id == seen->lock.target_id && survives_swap(all, it, seen, eye);
    it->claim_holds = weapon->needs_lock == NEEDS_LOCK_NEVER ||
                      (suits && seen->lock.phase == LOCKON_PHASE_LOCKED);
    if (!suits) return;
    it->targets[0] = seen->lock.socket ? (aimed){target_id, seen->lock.socket}
                                       : others_aim_at(all->others, m, eye, target_id);
}

static void read_salvo(attempts *all, attempt *it, const lock_sighting *seen, const map *m,
                       vec3 eye) {
    for (uint32_t i = 0; i < seen->mark_count; i++)
        if (others_find(all->others, seen->marked_ids[i]))
            it->targets[it->shots++] = others_aim_at(all->others, m, eye, seen->marked_ids[i]);
    it->claim_holds = it->shots > 0 && seen->weapon == it->weapon;
}

attempt *attempts_open(attempts *all, int64_t input, uint32_t weapon, const lockon_claim *claim,
                       const map *m, vec3 eye) {
    for (size_t i = all->count; i-- > 0 && all->items[i].input >= input;)
        if (all->items[i].input == input && all->items[i].weapon == weapon) return &all->items[i];
    if (input <= all->last_input || all->count == MAX_ATTEMPTS ||
        !ARRAY_RESERVE(all->items, all->capacity, all->count + 1))
        return NULL;
    all->last_input = input;
    attempt *it = &all->items[all->count++];
    *it = (attempt){
        .input = input, .actor_id = all->snapshot->self.id, .weapon = weapon, .claim = *claim};
    lock_sighting seen =
        all->at_press.tick == claim->lock_tick ? all->at_press : sight_lock(all->snapshot);
    if (summary_of(all)->attacks[weapon].multi_lock.enabled)
        read_salvo(all, it, &seen, m, eye);
    else
        read_claim(all, it, &seen, m, eye);
    return it;
}

// A salvo spends its marks, but the player goes on seeing them for a round trip.
static bool are_marks_spent(const attempts *all, const attempt *it) {
    for (const attempt *earlier = all->items; earlier < it; earlier++)
        if (earlier->weapon == it->weapon && (earlier->expected || earlier->accepted) &&
            earlier->tick > it->claim.lock_tick)
            return true;
    return false;
}

bool attempts_claim_stands(const attempts *all, const attempt *it) {
    if (!it->claim_holds || it->actor_id != all->snapshot->self.id) return false;
    bool jammed = all->snapshot->self.flags & LOCKON_FLAG_JAMMED;
    if (summary_of(all)->attacks[it->weapon].multi_lock.enabled)
        return !jammed && !are_marks_spent(all, it);
    return !it->claim.lock_target_id ||
           (!jammed &&
            (!it->targets[0].target_id || others_find(all->others, it->claim.lock_target_id)));
}

static void cue(attempts *all, const attempt *it, lockon_verdict verdict) {
    bool salvo = it->weapon < summary_of(all)->weapon_count &&
                 summary_of(all)->attacks[it->weapon].multi_lock.enabled;
    lockon_event event = {
        .type = LOCKON_EVENT_ATTACK,
        .tick = it->tick,
        .player_id = all->snapshot->session->welcome.player_id,
        .actor_id = it->actor_id,
        .weapon = it->weapon,
        .verdict = verdict,
    };
    if (salvo)
        event.mark_seq = it->claim.mark_seq;
    else
        event.lock = (lockon_lock){.target_id = it->claim.lock_target_id,
                                   .switch_seq = it->claim.switch_seq};
    inboxes_keep_cue(all->inboxes, &event);
}

void attempts_expect(attempts *all, attempt *it) {
    it->expected = true;
    it->unlaunched = it->shots;
    if (!it->cued) cue(all, it, LOCKON_VERDICT_OK);
    it->cued = true;
}

static void forget(attempts *all, size_t index) {
    all->count--;
    memmove(all->items + index, all->items + index + 1, (all->count - index) * sizeof *all->items);
}

// The press was lost, came too late, or fell into a pause.
static void give_up(attempts *all, size_t index) {
    const attempt *it = &all->items[index];
    if (it->cued && !it->accepted) cue(all, it, LOCKON_VERDICT_TOO_OLD);
    forget(all, index);
}

// Until the last shot of an accepted one is due.
static lockon_tick busy_until(const attempts *all, const attempt *it) {
    const arena_summary *summary = summary_of(all);
    if (!it->accepted || !it->shots || it->weapon >= summary->weapon_count) return it->tick;
    return it->tick + attack_shot_due_ticks(&summary->attacks[it->weapon], it->shots - 1);
}

static bool is_stale(const attempts *all, const attempt *it, lockon_tick tick) {
    lockon_tick patience_s = it->accepted && !it->judged ? RECENT_S : VERDICT_PATIENCE_S;
    return it->run &&
           tick - busy_until(all, it) > patience_s * all->snapshot->session->welcome.tick_rate;
}

void attempts_take_header(attempts *all, const snapshot_header *header, bool paused) {
    lockon_tick last_tick = all->snapshot->header.tick;
    for (size_t i = 0; i < all->count;) {
        attempt *it = &all->items[i];
        if (paused && it->accepted) it->tick += header->tick - last_tick;
        if (!it->run && it->input <= header->input_applied) {
            lockon_tick tick = header->tick - (header->input_applied - it->input);
            it->tick = tick > last_tick ? tick : last_tick + 1;
            it->run = true;
        }
        if (is_stale(all, it, header->tick))
            give_up(all, i);
        else
            i++;
    }
}

static lockon_tick ticks_apart(lockon_tick a, lockon_tick b) {
    return a > b ? a - b : b - a;
}

// The one that the server has already shown to be the attack that began in that tick.
static attempt *find_accepted(attempts *all, lockon_tick tick) {
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].accepted && all->items[i].tick == tick) return &all->items[i];
    return NULL;
}

// The oldest that waits, unless that was lost and a later one fits the event's tick.
static attempt *find_judged(attempts *all, const lockon_event *event) {
    attempt *shown = find_accepted(all, event->tick);
    if (shown && !shown->judged && shown->weapon == event->weapon) return shown;
    attempt *oldest = NULL;
    for (size_t i = 0; i < all->count && all->items[i].run; i++) {
        attempt *it = &all->items[i];
        if (it->judged || it->actor_id != event->actor_id || it->weapon != event->weapon) continue;
        if (ticks_apart(it->tick, event->tick) <= USUAL_SLIP_TICKS) return it;
        if (!oldest && it->claim.lock_tick < event->tick) oldest = it;
    }
    return oldest;
}

int64_t attempts_take_verdict(attempts *all, const lockon_event *event) {
    const bool ok = event->verdict == LOCKON_VERDICT_OK;
    attempt *it = find_judged(all, event);
    if (ok) all->last_accepted_tick = event->tick;
    if (ok != (it && it->cued)) inboxes_keep_cue(all->inboxes, event);
    if (!it) return 0;
    int64_t input = it->input;
    it->tick = event->tick;
    it->judged = it->accepted = it->cued = true;
    if (!ok) forget(all, (size_t)(it - all->items));
    for (size_t i = 0; i < all->count && all->items[i].input < input;) {
        if (all->items[i].judged)
            i++;
        else
            give_up(all, i);
    }
    return input;
}

// Of presses in quick succession, the attack under way is likelier to be one that was foreseen. A
// server that catches up may run two of them as one, and then only one may pass for accepted.
static void find_under_way(attempts *all, const attack_status *status) {
    lockon_tick began_tick = all->snapshot->header.tick - status->age_ticks;
    if (began_tick == all->last_accepted_tick || find_accepted(all, began_tick)) return;
    attempt *best = NULL;
    lockon_tick least = USUAL_SLIP_TICKS;
    for (size_t i = 0; i < all->count && all->items[i].run; i++) {
        attempt *it = &all->items[i];
        lockon_tick apart = ticks_apart(it->tick, began_tick);
        if (it->weapon != status->weapon || !(it->expected || it->accepted) || apart > least)
            continue;
        best = it;
        least = apart;
    }
    if (!best) return;
    best->tick = began_tick;
    best->accepted = true;
}

static int32_t shots_after(const attempts *all, const attempt *it, lockon_tick tick) {
    const arena_summary *summary = summary_of(all);
    if (!(it->expected || it->accepted) || it->weapon >= summary->weapon_count) return 0;
    const weapon_settings *weapon = &summary->attacks[it->weapon];
    int32_t count = 0;
    while (count < it->shots &&
           it->tick + attack_shot_due_ticks(weapon, it->shots - 1 - count) > tick)
        count++;
    return count;
}

void attempts_restart(attempts *all) {
    const newest *n = all->snapshot;
    const attack_status *status = &n->own.attack;
    if (status->phase == ATTACK_STARTUP || status->phase == ATTACK_ACTIVE)
        find_under_way(all, status);
    // Whatever the server no longer holds in store was cut off, as by a stun.
    int32_t in_store = status->unlaunched > 0 ? status->unlaunched : 0;
    for (size_t i = all->count; i-- > 0;) {
        attempt *it = &all->items[i];
        if (!it->run) it->expected = false;
        int32_t due =
            it->run && it->actor_id == n->self.id ? shots_after(all, it, n->header.tick) : 0;
        it->unlaunched = due < in_store ? due : in_store;
        in_store -= it->unlaunched;
    }
}
