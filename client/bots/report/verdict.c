#include "report/verdict.h"

#include <stdio.h>
#include <string.h>

#define WRITE(text, ...) snprintf(text, sizeof(text), __VA_ARGS__)

// Past any of these, the figures say more of the generator than of the server.
static const double most_missed = 0.03, most_median_lag_ms = 8, most_lag_ms = 500;

void report_judge_generator(report *r) {
    double missed = r->counts.frames ? report_share(r->counts.frames_missed, r->counts.frames) : 0;
    double median_ms = histogram_percentile_ms(&r->lag, 0.5);
    double worst_ms = histogram_percentile_ms(&r->lag, 1);
    if (missed <= most_missed && median_ms <= most_median_lag_ms && worst_ms <= most_lag_ms) return;
    char cause[REPORT_REASON_BYTES];
    WRITE(cause,
          "the generator fell behind: it missed %.1f%% of its frames, and lagged %.0f ms at the "
          "median and %.0f ms at worst",
          100 * missed, median_ms, worst_ms);
    reason_add(&r->invalid, cause, 1);
}

static const char *commonest(const reason_list *list) {
    size_t best = 0;
    for (size_t i = 1; i < list->count; i++) {
        if (list->rows[i].count > list->rows[best].count) best = i;
    }
    return list->count > 0 ? list->rows[best].text : "the run ended first";
}

static bool has_reason(const reason_list *list, const char *text) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->rows[i].text, text) == 0) return true;
    return false;
}

static check_outcome outcome_of(bool judged, bool failed) {
    return !judged ? CHECK_NOT_JUDGED : failed ? CHECK_FAILED : CHECK_PASSED;
}

static check check_forged(const report *r) {
    long long accepted = r->counts.forged_accepted, sent = r->counts.forged_sent;
    check c = {"Forged attacks accepted", "none sent", "none",
               .outcome = outcome_of(sent + accepted > 0, accepted > 0)};
    if (sent + accepted > 0) WRITE(c.measured, "%lld of %lld", accepted, sent);
    WRITE(c.failure, "%lld forged attacks were accepted", accepted);
    return c;
}

static check check_joined(const report *r) {
    long long joined = r->counts.joined, players = r->counts.players;
    check c = {"Bots joined", .required = "all", .outcome = outcome_of(true, joined < players)};
    WRITE(c.measured, "%lld of %lld", joined, players);
    WRITE(c.failure, "%lld of %lld bots did not join: %s", players - joined, players,
          commonest(&r->refusals));
    return c;
}

static check check_drops(const report *r) {
    long long dropped = r->counts.dropped, most = r->limits.max_drops;
    check c = {"Bots dropped", .required = "none", .outcome = outcome_of(true, dropped > most)};
    WRITE(c.measured, "%lld", dropped);
    if (most > 0) WRITE(c.required, "at most %lld", most);
    WRITE(c.failure, "%lld bots were dropped: %s", dropped, commonest(&r->drops));
    return c;
}

static check check_valid(const report *r) {
    bool invalid = r->invalid.count > 0;
    check c = {"Figures can be trusted", .required = "yes", .outcome = outcome_of(true, invalid)};
    WRITE(c.measured, "%s", invalid ? "no" : "yes");
    WRITE(c.failure, "the run is invalid: %s", commonest(&r->invalid));
    return c;
}

static check check_gaps(const report *r) {
    long long gaps = r->counts.switch_seq_gaps;
    check c = {"Gaps in switchSeq", .required = "none", .outcome = outcome_of(true, gaps > 0)};
    WRITE(c.measured, "%lld", gaps);
    WRITE(c.failure, "%lld gaps in switchSeq", gaps);
    return c;
}

static check check_share(const char *subject, const char *what, int64_t part, int64_t whole,
                         double least) {
    double share = report_share(part, whole);
    check c = {subject, "none to count",
               .outcome = outcome_of(least > 0 && whole > 0, share < least)};
    if (whole > 0) WRITE(c.measured, "%.2f%%", 100 * share);
    if (least > 0) WRITE(c.required, "at least %g%%", 100 * least);
    WRITE(c.failure, "%.2f%% of %s, under %g%%", 100 * share, what, 100 * least);
    return c;
}

static check check_snapshots(const report *r) {
    return check_share("Snapshots received", "snapshots arrived", r->counts.snapshots_received,
                       r->counts.snapshots_expected, r->limits.min_snapshots);
}

static check check_accepted(const report *r) {
    return check_share("Honest attacks accepted", "honest attacks were accepted",
                       r->counts.honest_accepted, r->counts.honest_sent, r->limits.min_accepted);
}

static check check_latency(const report *r) {
    double ms = histogram_percentile_ms(&r->input_latency, 0.99),
           most_ms = r->limits.max_latency_p99_s * 1000;
    bool answered = r->input_latency.total > 0;
    check c = {"Input latency, p99", "no answers",
               .outcome = outcome_of(most_ms > 0 && answered, ms > most_ms)};
    if (answered) WRITE(c.measured, "%.1f ms", ms);
    if (most_ms > 0) WRITE(c.required, "at most %g ms", most_ms);
    WRITE(c.failure, "the 99th percentile of input latency is %.1f ms, over %g ms", ms, most_ms);
    return c;
}

static check check_down(const report *r) {
    double bytes = report_per_player_second(r, r->counts.down_bytes),
           most = (double)r->limits.max_down_bytes_per_player_s;
    bool played = r->counts.player_us > 0;
    check c = {"Traffic to a player", "no players",
               .outcome = outcome_of(most > 0 && played, bytes > most)};
    if (played) WRITE(c.measured, "%.0f B/s", bytes);
    if (most > 0) WRITE(c.required, "at most %.0f B/s", most);
    WRITE(c.failure, "a player receives %.0f B/s, over %.0f", bytes, most);
    return c;
}

check report_check(const report *r, check_kind kind) {
    static check (*const checks[CHECK_KINDS])(const report *) = {
        [CHECK_FORGED] = check_forged,     [CHECK_JOINED] = check_joined,
        [CHECK_DROPS] = check_drops,       [CHECK_VALID] = check_valid,
        [CHECK_GAPS] = check_gaps,         [CHECK_SNAPSHOTS] = check_snapshots,
        [CHECK_ACCEPTED] = check_accepted, [CHECK_LATENCY] = check_latency,
        [CHECK_DOWN] = check_down,
    };
    return checks[kind](r);
}

// A part was judged by its own thresholds, and the figures of the others must not dilute that.
static void add_failed_parts(reason_list *failures, const reason_list *parts) {
    static const char label[] = "a part failed: ";
    for (size_t i = 0; i < parts->count; i++) {
        const char *cause = parts->rows[i].text;
        bool labelled = strncmp(cause, label, strlen(label)) == 0; // by an earlier merge
        char text[sizeof label + REPORT_REASON_BYTES];
        WRITE(text, "%s%s", labelled ? "" : label, cause);
        if (!has_reason(failures, cause)) reason_add(failures, text, 1);
    }
}

reason_list report_failures(const report *r) {
    reason_list failures = {0};
    for (check_kind kind = 0; kind < CHECK_KINDS; kind++) {
        check c = report_check(r, kind);
        if (c.outcome == CHECK_FAILED) reason_add(&failures, c.failure, 1);
    }
    add_failed_parts(&failures, &r->failed_parts);
    return failures;
}
