// lockon bots: one run, a search over runs, or a merge of their reports.
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "bots/search.h"
#include "bots/swarm.h"
#include "bots_flags.h"
#include "os/clock.h"
#include "os/file.h"
#include "report/json.h"
#include "report/merge.h"
#include "report/page.h"
#include "report/print.h"
#include "report/verdict.h"
#include "verbs.h"

enum { MAX_REPORT_BYTES = 16 << 20, PAUSE_BETWEEN_RUNS_US = 1000000 };

static volatile sig_atomic_t interrupted;

static void interrupt(int number) {
    (void)number;
    interrupted = 1;
}

static void show_progress(const swarm_progress *s) {
    fprintf(stderr,
            "\r\x1b[K%4lld s  %.0f players  %lld dropped  snapshots %.1f%%  p99 %.0f ms  %.1f kB/s",
            (long long)s->seconds, s->players, (long long)s->dropped,
            100 * report_share(s->snapshots_received, s->snapshots_expected), s->latency_p99_ms,
            s->down_bytes / fmax(s->players, 1) / 1000);
}

static bool run_once(const bots_request *request, const plan *p, report *out, lockon_error *error) {
    bool terminal = isatty(STDERR_FILENO);
    swarm_watcher watcher = {&interrupted, terminal ? show_progress : NULL};
    bool ran = swarm_run(p, &watcher, out, error);
    if (terminal) fputs("\r\x1b[K", stderr);
    out->limits = request->limits;
    for (size_t i = 0; i < request->operands.count && (int64_t)i < p->players; i++)
        server_list_add(&out->servers, request->operands.items[i]);
    return ran;
}

// Leaves in `best` the largest run that passed, or the smallest that failed if none did.
static bool find_most(const bots_request *request, report *best, report *tried,
                      lockon_error *error) {
    search s = {.limit = request->plan.players};
    plan p = request->plan;
    reason_list ceiling = {0};
    while ((p.players = search_next(&s)) > 0) {
        p.cheaters = request->plan.cheaters < p.players ? request->plan.cheaters : p.players;
        if (!run_once(request, &p, tried, error)) return false;
        if (interrupted)
            return error_fail(error, "interrupted; %lld players had passed", (long long)s.held);
        reason_list failures = report_failures(tried);
        program_fail(BOTS_NAME, EXIT_OK, "%lld players: %s", (long long)p.players,
                     failures.count ? failures.rows[0].text : "passed");
        search_record(&s, p.players, failures.count == 0);
        if (failures.count == 0 || s.held == 0) *best = *tried;
        if (failures.count > 0) ceiling = failures;
        if (tried->counts.joined == 0) break;
        clock_sleep_until(clock_monotonic_us() + PAUSE_BETWEEN_RUNS_US);
    }
    if (s.held > 0) best->ceiling = ceiling;
    return true;
}

static bool merge(const bots_request *request, report *whole, report *part, lockon_error *error) {
    const flag_list *paths = &request->operands;
    for (size_t i = 0; i < paths->count; i++) {
        size_t size;
        char *text = file_read(paths->items[i], MAX_REPORT_BYTES, &size, error);
        if (!text) return false;
        bool parsed = report_parse(part, text, size, error);
        free(text);
        if (!parsed) return error_fail(error, "%s: %s", paths->items[i], error->message);
        text_copy(part->name, sizeof part->name, paths->items[i]);
        report_merge(whole, part);
    }
    report_set_thresholds(whole, &request->limits);
    return true;
}

static bool write_page(const char *path, const report *r, lockon_error *error) {
    char *page = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&page, &size);
    if (!memory) return error_fail(error, "out of memory");
    report_print_html(r, memory);
    fclose(memory);
    bool written = file_replace(path, page, size, 0644, error);
    free(page);
    return written;
}

static int conclude(const bots_request *request, const report *r) {
    lockon_error error;
    reason_list failures = report_failures(r);
    // The page goes first, so that a pipe whose reader has gone does not cost the run.
    bool saved = !request->html_path || write_page(request->html_path, r, &error);
    signal(SIGPIPE, SIG_IGN);
    if (request->json) {
        report_print_json(r, stdout);
    } else if (r->counts.joined > 0) {
        report_print_text(r, stdout);
    }
    if (fflush(stdout) != 0) {
        return program_fail(BOTS_NAME, EXIT_FAILED, "cannot print the report: %s", strerror(errno));
    }
    if (!saved) return program_fail(BOTS_NAME, EXIT_FAILED, "%s", error.message);
    if (failures.count == 0) return EXIT_OK;
    return program_fail(BOTS_NAME, EXIT_FAILED, "%s", failures.rows[0].text);
}

static int carry_out(const bots_request *request) {
    static report whole, part;
    lockon_error error;
    if (request->merge) {
        if (merge(request, &whole, &part, &error)) return conclude(request, &whole);
        return program_fail(BOTS_NAME, EXIT_USAGE, "%s", error.message);
    }
    // A second signal ends it at once.
    struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    int64_t wait_us = (int64_t)(request->start_at_s * 1e6) - clock_wall_us();
    if (wait_us > 0) clock_sleep_until(clock_monotonic_us() + wait_us);

    bool ran = request->find_most ? find_most(request, &whole, &part, &error)
                                  : run_once(request, &request->plan, &whole, &error);
    return ran ? conclude(request, &whole)
               : program_fail(BOTS_NAME, EXIT_FAILED, "%s", error.message);
}

int verb_bots(int argc, char **argv) {
    bots_request request;
    lockon_error error;
    int code = bots_request_read(&request, argc, argv, &error)
                   ? carry_out(&request)
                   : program_fail(BOTS_NAME, EXIT_USAGE, "%s", error.message);
    bots_request_free(&request);
    return code;
}
