#include "ledger.h"
#include "report/verdict.h"

#include <criterion/criterion.h>

static report r;
static books kept = {.report = &r};
static ledger l = {.books = &kept, .player_id = 7};

static void verdict(lockon_verdict v) {
    ledger_event(
        &l, &(lockon_event){
                .type = LOCKON_EVENT_ATTACK, .player_id = 7, .lock.target_id = 3, .verdict = v});
}

static void sequence(lockon_event_type type, lockon_id actor_id, uint32_t seq) {
    ledger_event(&l,
                 &(lockon_event){
                     .type = type, .player_id = 7, .actor_id = actor_id, .lock.switch_seq = seq});
}

Test(ledger, every_input_that_a_stall_held_up_is_timed_from_when_it_was_due) {
    const int64_t start_us = (INT64_C(1) << 32) - 500000; // across the wrap of the stored times
    for (int i = 0; i < 200; i++) ledger_input_sent(&l, i + 1, start_us + i * 10000, false);
    ledger_inputs_applied(&l, 200, start_us + 2000000);
    cr_assert_eq(r.input_latency.total, 200);
    cr_assert_float_eq(histogram_percentile_ms(&r.input_latency, 0.5), 1000, 10);
    cr_assert_eq(r.input_latency.max_us, 2000000);
}

Test(ledger, a_stall_that_outlasts_the_run_still_shows) {
    ledger_input_sent(&l, 1, 0, false);
    ledger_input_sent(&l, 2, 2990000, false);
    ledger_close(&l, 3000000, 250000);
    cr_assert_eq(r.input_latency.total, 1);
    cr_assert_eq(r.input_latency.max_us, 3000000);
}

Test(ledger, only_unforeseeable_refusals_are_left_out_of_honest_attacks) {
    for (int i = 1; i <= 5; i++) ledger_input_sent(&l, i, 0, true);
    verdict(LOCKON_VERDICT_OK);
    verdict(LOCKON_VERDICT_BUSY);
    verdict(LOCKON_VERDICT_TARGET_GONE);
    verdict(LOCKON_VERDICT_TOO_OLD);
    ledger_close(&l, 0, 1);
    cr_assert(r.counts.honest_sent == 3 && r.counts.honest_accepted == 1);
    cr_assert(r.counts.busy == 1 && r.counts.target_gone == 1);
    cr_assert_str_eq(r.refused_attacks.rows[0].text, "tooOld");
    cr_assert_str_eq(r.refused_attacks.rows[1].text, "unanswered");
}

Test(ledger, a_far_bot_is_not_blamed_for_a_lock_that_changed_on_the_way) {
    l.far = true;
    ledger_input_sent(&l, 1, 0, true);
    verdict(LOCKON_VERDICT_TOO_OLD);
    cr_assert(r.counts.honest_sent == 0 && r.counts.too_old == 1 && r.refused_attacks.count == 0);
}

Test(ledger, nor_any_bot_for_a_press_that_a_pause_dropped) {
    ledger_input_sent(&l, 1, 0, true);
    ledger_note_standstill(&l);
    ledger_input_sent(&l, 2, 0, true);
    ledger_close(&l, 0, 1);
    cr_assert(r.counts.honest_sent == 1 && r.counts.busy == 1 && r.refused_attacks.count == 1);
}

Test(ledger, a_forger_whose_weapon_fired_without_the_lock_has_gained_nothing) {
    l.forges = true;
    ledger_input_sent(&l, 1, 0, true);
    ledger_event(&l, &(lockon_event){.type = LOCKON_EVENT_ATTACK, .player_id = 7});
    cr_assert(r.counts.forged_sent == 1 && r.counts.forged_accepted == 0);
}

Test(ledger, a_forgers_salvo_counts_though_it_names_no_lock) {
    l.forges = true;
    ledger_input_sent(&l, 1, 0, true);
    ledger_event(&l, &(lockon_event){.type = LOCKON_EVENT_ATTACK, .player_id = 7, .mark_seq = 3});
    cr_assert_eq(r.counts.forged_accepted, 1);
}

Test(ledger, an_accepted_forgery_fails_the_run) {
    l.forges = true;
    ledger_input_sent(&l, 1, 0, true);
    verdict(LOCKON_VERDICT_OK);
    cr_assert_str_eq(report_failures(&r).rows[0].text, "1 forged attacks were accepted");
}

Test(ledger, a_gap_is_a_skipped_or_backward_step_within_one_life) {
    sequence(LOCKON_EVENT_SPAWNED, 1, 0);
    sequence(LOCKON_EVENT_LOCK, 1, 1);
    sequence(LOCKON_EVENT_LOCK, 1, 1);
    sequence(LOCKON_EVENT_SPAWNED, 2, 0);
    cr_assert_eq(r.counts.switch_seq_gaps, 0);
    sequence(LOCKON_EVENT_LOCK, 2, 2);
    sequence(LOCKON_EVENT_LOCK, 1, 0);
    cr_assert_eq(r.counts.switch_seq_gaps, 2);
}

Test(ledger, a_lock_that_jamming_took_on_the_way_is_no_refusal_of_an_honest_attack) {
    for (int i = 1; i <= 2; i++) ledger_input_sent(&l, i, 0, true);
    verdict(LOCKON_VERDICT_NO_LOCK);
    l.jammed = true;
    verdict(LOCKON_VERDICT_NO_LOCK);
    cr_assert(r.counts.honest_sent == 1 && r.counts.jammed == 1);
}

Test(ledger, an_outage_lasts_until_an_input_from_the_new_port_is_applied) {
    ledger_input_sent(&l, 1, 0, false);
    ledger_port_changed(&l, 10000);
    ledger_input_sent(&l, 2, 10000, false);
    ledger_inputs_applied(&l, 1, 20000);
    cr_assert(r.counts.port_changes == 1 && r.outage.total == 0);
    ledger_inputs_applied(&l, 2, 70000);
    ledger_inputs_applied(&l, 2, 90000);
    cr_assert(r.outage.total == 1 && r.outage.max_us == 60000);
}

Test(ledger, play_that_never_resumes_is_not_counted_as_resumed) {
    ledger_port_changed(&l, 0);
    for (int i = 1; i <= 2 * LEDGER_INPUTS; i++) ledger_input_sent(&l, i, i * 10000, false);
    ledger_close(&l, 60000000, 0);
    cr_assert_eq(r.outage.total, 0);
}
