#include "report/report.h"
#include "report/json.h"
#include "report/merge.h"
#include "report/page.h"
#include "report/print.h"
#include "report/verdict.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static report a, b, whole;

// A run in which every input took the same time.
static void fill(report *r, int64_t started_at_s, int64_t inputs, int64_t latency_us) {
    r->started_at_ms = started_at_s * 1000;
    r->duration_ms = 4000;
    r->counts =
        (report_counts){.players = 8, .joined = 8, .down_bytes = 320000, .player_us = 32000000};
    histogram_add(&r->input_latency, latency_us, inputs);
    for (int second = 0; second < 4; second++) {
        report_add_second(r, second, &(report_sample){.players = 8, .down_bytes = 80000});
    }
}

static char *printed(void (*print)(const report *, FILE *), const report *r) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    print(r, out);
    fclose(out);
    return text;
}

Test(histogram, a_percentile_is_never_under_and_at_most_one_percent_over) {
    for (int64_t us = 1; us < 3000000000; us += us / 7 + 1) {
        memset(&a.lag, 0, sizeof a.lag);
        histogram_add(&a.lag, us, 99);
        histogram_add(&a.lag, 4000000000, 1);
        double found_us = histogram_percentile_ms(&a.lag, 0.99) * 1000;
        cr_assert(found_us > us - 0.01 && found_us <= us * 1.01, "%g for %lld", found_us,
                  (long long)us);
    }
}

Test(report, percentiles_of_a_merge_come_from_all_samples) {
    fill(&a, 100, 9950, 20000);
    fill(&b, 100, 50, 900000);
    report_merge(&whole, &a);
    report_merge(&whole, &b);
    cr_assert_float_eq(histogram_percentile_ms(&whole.input_latency, 0.99), 20, 0.2);
    cr_assert_float_eq(histogram_percentile_ms(&whole.input_latency, 1), 900, 0);
    cr_assert_eq(whole.counts.players, 16);
    cr_assert_eq(report_per_player_second(&whole, whole.counts.down_bytes), 10000);
    cr_assert_eq(whole.invalid.count, 0);
}

Test(report, a_merge_lines_timelines_up_by_their_starts) {
    fill(&a, 102, 1, 1);
    fill(&b, 100, 1, 1);
    report_merge(&whole, &a);
    report_merge(&whole, &b);
    const double players[] = {8, 8, 16, 16, 8, 8};
    cr_assert_eq(whole.sample_count, 6);
    cr_assert_eq(whole.duration_ms, 6000);
    for (size_t i = 0; i < 6; i++) cr_assert_eq(whole.samples[i].players, players[i]);
}

Test(report, a_merge_is_invalid_if_one_part_was) {
    fill(&a, 100, 1, 1);
    fill(&b, 100, 2, 1);
    reason_add(&b.invalid, "the generator fell behind", 1);
    report_merge(&whole, &a);
    report_merge(&whole, &b);
    cr_assert_str_eq(report_failures(&whole).rows[0].text,
                     "the run is invalid: the generator fell behind");
}

Test(report, parts_that_never_overlapped_are_no_single_test) {
    fill(&whole, 100, 1, 1);
    fill(&b, 200, 1, 1);
    report_merge(&whole, &b);
    cr_assert_eq(whole.invalid.count, 1);
}

// `players` bots that come in evenly over the ramp, and then stay.
static void fill_ramped(report *r, int64_t started_at_s, int ramp_s, int hold_s, int players) {
    *r = (report){.started_at_ms = started_at_s * 1000,
                  .duration_ms = (ramp_s + hold_s) * INT64_C(1000),
                  .counts = {.players = players, .joined = players}};
    for (int second = 0; second < ramp_s + hold_s; second++) {
        double share = second < ramp_s ? (second + 0.5) / ramp_s : 1;
        report_add_second(r, second, &(report_sample){.players = players * share});
    }
}

Test(report, parts_must_bear_their_full_load_together) {
    const struct {
        int start_s, ramp_s, hold_s;
        bool valid;
    } others[] = {{100, 0, 60, true},  {102, 0, 60, true}, {100, 5, 60, true},  {159, 0, 60, false},
                  {130, 0, 60, false}, {120, 0, 5, false}, {100, 58, 2, false}, {41, 0, 60, false}};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        fill_ramped(&whole, 100, 0, 60, 8);
        fill_ramped(&b, others[i].start_s, others[i].ramp_s, others[i].hold_s, 9);
        report_merge(&whole, &b);
        cr_assert_eq(whole.invalid.count, !others[i].valid, "case %zu", i);
        cr_assert(others[i].valid || strstr(whole.invalid.rows[0].text, "overlap"));
    }
}

static void save_and_open(report *r, const thresholds *limits) {
    char *json;
    size_t size;
    FILE *out = open_memstream(&json, &size);
    r->limits = *limits;
    report_print_json(r, out);
    fclose(out);
    cr_assert(report_parse(r, json, size, NULL));
    free(json);
}

Test(report, a_chain_of_parts_that_each_overlap_the_next_is_no_single_test) {
    fill_ramped(&whole, 100, 0, 60, 8);
    for (int i = 1; i <= 2; i++) {
        cr_assert_eq(whole.invalid.count, 0);
        fill_ramped(&b, 100 + 15 * i, 0, 60, 8);
        report_merge(&whole, &b);
        save_and_open(&whole, &(thresholds){0});
    }
    cr_assert_eq(whole.invalid.count, 1);
}

Test(report, a_run_counts_once_even_inside_an_earlier_merge) {
    fill(&a, 100, 1, 1);
    fill(&b, 100, 2, 1);
    report_merge(&whole, &a);
    report_merge(&whole, &b);
    save_and_open(&whole, &(thresholds){0});
    save_and_open(&b, &(thresholds){0});
    report_merge(&whole, &b);
    cr_assert_eq(whole.counts.players, 16);
    cr_assert_str_eq(report_failures(&whole).rows[0].text,
                     "the run is invalid: the same run was given twice");
}

Test(report, a_part_that_missed_its_threshold_fails_every_merge_that_holds_it) {
    fill(&whole, 100, 1000, 1000);
    fill(&b, 100, 1, 90000);
    save_and_open(&b, &(thresholds){.max_latency_p99_s = 0.05});
    report_merge(&whole, &b);
    for (int merges = 0; merges < 3; merges++) {
        reason_list failures = report_failures(&whole);
        cr_assert_eq(failures.count, 1);
        cr_assert_str_eq(failures.rows[0].text, "a part failed: the 99th percentile of input "
                                                "latency is 90.0 ms, over 50 ms");
        save_and_open(&whole, &(thresholds){0});
    }
}

Test(report, a_week_fits_the_timeline_and_keeps_its_totals) {
    enum { WEEK_S = 7 * 86400 };
    for (int second = 0; second < WEEK_S; second++) {
        report_add_second(&a, second, &(report_sample){.players = 8, .damage_events = 2});
    }
    double damage = 0;
    for (size_t i = 0; i < a.sample_count; i++) damage += a.samples[i].damage_events;
    cr_assert_eq(damage, 2 * WEEK_S);
    cr_assert_eq(a.samples[7].players, 8);
}

Test(report, reads_back_what_it_wrote) {
    fill(&a, 1800000000, 1000, 23456);
    histogram_add(&a.input_latency, 1234567, 3);
    reason_add(&a.drops, "kicked: \"\xC3\xA9\"", 2);
    server_list_add(&a.servers, "eu-1.example:7777");
    a.limits = (thresholds){2, 20000, 0.99, 0.95, 2};
    spread_add(&a.samples[1].latency, 23456, 7);
    char *json = printed(report_print_json, &a);
    cr_assert(report_parse(&b, json, strlen(json), NULL));
    cr_assert_arr_eq(&a, &b, sizeof a);
    free(json);
}

Test(report, another_file_or_a_newer_version_is_refused_by_name) {
    const char *cases[][2] = {{"{\"version\":2}", "version 2"},
                              {"[]", "not a report"},
                              {"{\"version\":1}", "players is missing"},
                              {"{\n\"version", "line 2"}};
    for (size_t i = 0; i < 4; i++) {
        lockon_error error;
        cr_assert_not(report_parse(&a, cases[i][0], strlen(cases[i][0]), &error));
        cr_assert_not_null(strstr(error.message, cases[i][1]), "%s", error.message);
    }
}

Test(report, a_servers_words_stay_text) {
    fill(&a, 100, 1, 1);
    reason_add(&a.drops, "<script>\x1b[2J", 1);
    char *page = printed(report_print_html, &a), *text = printed(report_print_text, &a);
    cr_assert_not_null(strstr(page, "&#60;script&#62;\\x1b[2J"));
    cr_assert_not_null(strstr(text, "<script>\\x1b[2J"));
    free(page);
    free(text);
}

Test(report, reasons_past_the_limit_still_count) {
    for (int i = 0; i < 100; i++) {
        char text[16];
        snprintf(text, sizeof text, "%d", i);
        reason_add(&a.drops, text, 1);
    }
    cr_assert_str_eq(a.drops.rows[REPORT_REASONS - 1].text, "other");
    cr_assert_eq(a.drops.rows[REPORT_REASONS - 1].count, 100 - (REPORT_REASONS - 1));
}

Test(report, each_threshold_fails_a_run_only_when_it_is_missed) {
    fill(&a, 100, 100, 50000);
    a.counts.snapshots_expected = a.counts.honest_sent = 100;
    a.counts.snapshots_received = a.counts.honest_accepted = 98;
    a.counts.dropped = 1;
    a.limits = (thresholds){1, 10000, 0.98, 0.98, 0.05};
    cr_assert_eq(report_failures(&a).count, 0);
    a.limits = (thresholds){0, 9999, 0.99, 0.99, 0.049};
    cr_assert_eq(report_failures(&a).count, 5);
}

static void fill_timed(report *r, int64_t inputs, int64_t latency_us) {
    fill(r, 100, inputs, latency_us);
    for (report_sample *s = r->samples; s < r->samples + r->sample_count; s++) {
        s->latency_p50_ms = s->latency_p99_ms = (double)latency_us / 1000;
        spread_add(&s->latency, latency_us, (double)inputs / 4);
    }
}

Test(report, a_merged_timeline_has_the_percentiles_of_all_inputs_as_the_table_does) {
    const int64_t slow_inputs[] = {40, 400, 40000};
    for (size_t i = 0; i < 3; i++) {
        whole = b = (report){0};
        fill_timed(&whole, 10000, 20000);
        fill_timed(&b, slow_inputs[i], 900000);
        save_and_open(&b, &(thresholds){0});
        report_merge(&whole, &b);
        double p50 = histogram_percentile_ms(&whole.input_latency, 0.5);
        double p99 = histogram_percentile_ms(&whole.input_latency, 0.99);
        cr_assert_float_eq(whole.samples[2].latency_p50_ms, p50, p50 * 0.032);
        cr_assert_float_eq(whole.samples[2].latency_p99_ms, p99, p99 * 0.032);
    }
}

Test(report, a_merge_keeps_the_loosest_thresholds_of_its_parts_unless_given_others) {
    fill(&whole, 100, 1, 1);
    fill(&b, 100, 2, 1);
    whole.limits = (thresholds){0, 5000, 0.99, 0.9, 0.05};
    b.limits = (thresholds){0, 0, 0.98, 0.9, 0.1};
    report_merge(&whole, &b);
    report_set_thresholds(&whole, &(thresholds){.min_accepted = 0.5});
    cr_assert_arr_eq(&whole.limits, (&(thresholds){0, 0, 0.98, 0.5, 0.1}), sizeof whole.limits);
}

Test(report, each_server_is_named_once_up_to_the_limit) {
    for (int i = 0; i < 2 * (REPORT_SERVERS + 1); i++) {
        char name[16];
        snprintf(name, sizeof name, "host%d", i / 2);
        server_list_add(&a.servers, name);
    }
    cr_assert_str_eq(a.servers.names[1], "host1");
    cr_assert_str_eq(a.servers.names[REPORT_SERVERS - 1], "others");
}

Test(report, threads_that_kept_up_do_not_hide_one_that_fell_behind) {
    fill(&a, 100, 10, 1000);
    fill(&b, 100, 10, 1000);
    a.counts.frames = 10000;
    b.counts.frames = 1000;
    b.counts.frames_missed = 100; // under 1% of the whole
    report_judge_generator(&a);
    report_add_thread(&whole, &a);
    cr_assert_eq(whole.invalid.count, 0);
    report_judge_generator(&b);
    report_add_thread(&whole, &b);
    cr_assert(whole.invalid.count == 1 && whole.counts.threads == 2 && whole.part_count == 0);
    cr_assert(whole.input_latency.total == 20 && whole.sample_count == a.sample_count);
}
