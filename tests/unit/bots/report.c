#include "bots/report.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static report a, b, whole;
static const reason_list no_failures;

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

static char *printed(void (*print)(const report *, const reason_list *, FILE *), const report *r) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    print(r, &no_failures, out);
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
    fill(&b, 100, 1, 1);
    reason_add(&b.invalid, "the generator fell behind", 1);
    report_merge(&whole, &a);
    report_merge(&whole, &b);
    cr_assert_str_eq(report_failures(&whole, &(thresholds){0}).rows[0].text,
                     "the run is invalid: the generator fell behind");
}

Test(report, parts_that_never_overlapped_are_no_single_test) {
    fill(&whole, 100, 1, 1);
    fill(&b, 200, 1, 1);
    report_merge(&whole, &b);
    cr_assert_eq(whole.invalid.count, 1);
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
    cr_assert_eq(report_failures(&a, &(thresholds){1, 10000, 0.98, 0.98, 0.05}).count, 0);
    cr_assert_eq(report_failures(&a, &(thresholds){0, 9999, 0.99, 0.99, 0.049}).count, 5);
}
