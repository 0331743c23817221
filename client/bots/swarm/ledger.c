#include "ledger.h"

#include "base/prefetch.h"

static int64_t waited_us(const ledger *l, int64_t number, int64_t now_us) {
    return (uint32_t)((uint32_t)now_us - l->scheduled_us[number % LEDGER_INPUTS]);
}

static void time_inputs(ledger *l, int64_t newest, int64_t now_us) {
    while (l->input_timed < newest && l->input_timed < l->input_sent) {
        int64_t latency_us = waited_us(l, ++l->input_timed, now_us);
        histogram_add(&l->books->report->input_latency, latency_us, 1);
        histogram_add(&l->books->recent_latency, latency_us, 1);
    }
}

void ledger_inputs_applied(ledger *l, int64_t newest, int64_t now_us) {
    time_inputs(l, newest, now_us);
    if (l->awaited_input == 0 || newest < l->awaited_input) return;
    histogram_add(&l->books->report->outage, now_us - l->port_changed_us, 1);
    l->awaited_input = 0;
}

void ledger_prefetch(const ledger *l) {
    prefetch(&l->scheduled_us[(l->input_timed + 1) % LEDGER_INPUTS], 1);
    prefetch(&l->scheduled_us[(l->input_sent + 1) % LEDGER_INPUTS], 1);
}

void ledger_port_changed(ledger *l, int64_t now_us) {
    l->books->report->counts.port_changes++;
    l->awaited_input = l->input_sent + 1;
    l->port_changed_us = now_us;
}

void ledger_input_sent(ledger *l, int64_t number, int64_t scheduled_us, bool attacks) {
    time_inputs(l, number - LEDGER_INPUTS, scheduled_us); // it has waited at least so long
    while (l->input_sent < number) {
        l->scheduled_us[++l->input_sent % LEDGER_INPUTS] = (uint32_t)scheduled_us;
    }
    if (!attacks) return;
    report_counts *counts = &l->books->report->counts;
    ++*(l->forges ? &counts->forged_sent : &counts->honest_sent);
    l->unanswered_attacks++;
}

// Where a refusal counts that an honest bot could not have seen coming, or NULL.
static int64_t *unforeseeable(const ledger *l, lockon_verdict verdict) {
    report_counts *counts = &l->books->report->counts;
    if (verdict == LOCKON_VERDICT_BUSY) return &counts->busy;
    if (verdict == LOCKON_VERDICT_TARGET_GONE) return &counts->target_gone;
    if (verdict == LOCKON_VERDICT_NO_LOCK && l->jammed) return &counts->jammed;
    // Its lock changed on the way. On a link that the window covers, the server is to blame.
    return verdict == LOCKON_VERDICT_TOO_OLD && l->far ? &counts->too_old : NULL;
}

static void count_verdict(ledger *l, const lockon_event *attack) {
    report *r = l->books->report;
    // More verdicts than attacks would mean that the server doubled a press.
    if (l->unanswered_attacks == 0) {
        reason_add(&r->refused_attacks, "doubled", 1);
        r->counts.honest_sent++;
        return;
    }
    l->unanswered_attacks--;
    int64_t *excuse = unforeseeable(l, attack->verdict);
    if (l->forges) {
        // A weapon that needs no lock fires without a late one, which gains a forger nothing.
        r->counts.forged_accepted +=
            attack->verdict == LOCKON_VERDICT_OK && (attack->lock.target_id || attack->mark_seq);
    } else if (attack->verdict == LOCKON_VERDICT_OK) {
        r->counts.honest_accepted++;
    } else if (excuse) {
        ++*excuse;
        r->counts.honest_sent--;
    } else {
        reason_add(&r->refused_attacks, lockon_verdict_name(attack->verdict), 1);
    }
}

// An actor's first event is taken on trust unless it is its spawn: the bot may have come late.
static void follow_lock(ledger *l, const lockon_event *event) {
    uint32_t slot = event->actor_id % LEDGER_ACTORS, seq = event->lock.switch_seq;
    if (l->locks[slot].actor_id == event->actor_id && event->type == LOCKON_EVENT_LOCK &&
        seq - l->locks[slot].switch_seq > 1) {
        l->books->report->counts.switch_seq_gaps++;
    }
    l->locks[slot].actor_id = event->actor_id;
    l->locks[slot].switch_seq = seq;
}

void ledger_event(ledger *l, const lockon_event *event) {
    report_counts *counts = &l->books->report->counts;
    bool spectates = l->player_id == 0;
    if (!spectates && event->player_id != l->player_id) return;
    if (event->type == LOCKON_EVENT_SPAWNED || event->type == LOCKON_EVENT_LOCK)
        follow_lock(l, event);
    if (spectates) {
        counts->spectator_events++;
    } else if (event->type == LOCKON_EVENT_ATTACK) {
        count_verdict(l, event);
    } else if (event->type == LOCKON_EVENT_DAMAGE) {
        counts->damage_events++;
    }
}

void ledger_note_standstill(ledger *l) {
    l->cut_off_attacks = l->unanswered_attacks;
}

void ledger_close(ledger *l, int64_t now_us, int64_t patience_us) {
    while (l->input_timed < l->input_sent &&
           waited_us(l, l->input_timed + 1, now_us) > patience_us) {
        time_inputs(l, l->input_timed + 1, now_us);
    }
    if (l->forges) return;
    report *r = l->books->report;
    int64_t lost = l->unanswered_attacks - l->cut_off_attacks;
    int64_t excused = lost < 0 ? l->unanswered_attacks : l->cut_off_attacks;
    r->counts.busy += excused;
    r->counts.honest_sent -= excused;
    if (lost > 0) reason_add(&r->refused_attacks, "unanswered", lost);
}
