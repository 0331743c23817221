#include "tally.h"

// Only a change of target has evidence. A change of mode or phase repeats the last break reason.
static void tally_lock(play_counters *counters, const lockon_lock *lock, const evidence *why) {
    if (!why) return;
    if (lock->target_id) counters->locks[lock->mode]++;
    if (lock->break_reason != LOCKON_BREAK_NONE) counters->breaks[lock->break_reason]++;
}

// An honest client can earn any other refusal, on a slow link or by firing too soon.
static bool doubts_the_claim(const lockon_event *e) {
    // A salvo that claims no markSeq at all is from a client that does not know of marks.
    if (e->verdict == LOCKON_VERDICT_WRONG_SEQ) return e->lock.target_id || e->mark_seq;
    return e->verdict == LOCKON_VERDICT_FUTURE_TICK || e->verdict == LOCKON_VERDICT_WRONG_TARGET;
}

static void tally_attack(seating *t, const lockon_event *e) {
    t->host->counters.attacks[e->verdict]++;
    for (seat *s = t->seats; s < t->seats + t->size; s++) {
        if (s->world_id != e->player_id) continue;
        s->stats.attacks++;
        s->stats.refused_claims += doubts_the_claim(e);
        return;
    }
}

void tally_events(seating *t) {
    play_counters *counters = &t->host->counters;
    size_t count;
    const lockon_event *events = world_events(t->world, &count);
    for (size_t i = 0; i < count; i++) {
        const lockon_event *e = &events[i];
        switch (e->type) {
        case LOCKON_EVENT_LOCK: tally_lock(counters, &e->lock, world_evidence(t->world, i)); break;
        case LOCKON_EVENT_LOCK_FAILED: counters->lock_failures++; break;
        case LOCKON_EVENT_ATTACK: tally_attack(t, e); break;
        case LOCKON_EVENT_DAMAGE: counters->damage[e->verdict]++; break;
        case LOCKON_EVENT_PROJECTILE_ENDED: counters->projectiles_ended[e->cause]++; break;
        default: break;
        }
    }
}
