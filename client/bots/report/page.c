#include "report/page.h"

#include <string.h>
#include <time.h>

#include "base/embedded.h"
#include "base/text.h"
#include "charts.h"
#include "report/print.h"
#include "report/verdict.h"

extern const embedded_file report_page[];

typedef struct verdict {
    const char *style, *word, *meaning;
} verdict;

static const verdict passed = {"passed", "✓ PASSED", "The run met every requirement."};
static const verdict failed = {"failed", "✕ FAILED", NULL};
static const verdict invalid = {"invalid", "⚠ INVALID",
                                "This run failed, and its figures may not be the server's doing."};

static void print_escaped(FILE *out, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&", *text)) {
            fprintf(out, "&#%d;", *text);
        } else {
            fputc(*text, out);
        }
    }
}

// For text that came from a file or a server.
static void print_foreign(FILE *out, const char *text) {
    char shown[TEXT_PRINTABLE_BYTES(REPORT_REASON_BYTES)];
    print_escaped(out, text_printable(shown, sizeof shown, text));
}

static void print_title(const report *r, const verdict *v, FILE *out) {
    fprintf(out, "<title>%s: load test of %lld bots", v->word, (long long)r->counts.players);
    if (r->servers.count > 1) fprintf(out, " on %zu servers", r->servers.count);
    if (r->servers.count == 1) {
        fputs(" on ", out);
        print_foreign(out, r->servers.names[0]);
    }
    fputs("</title>\n", out);
}

static void print_verdict(const verdict *v, const reason_list *failures, FILE *out) {
    fprintf(out, "<header id='verdict' class='%s'><h1>%s</h1>\n", v->style, v->word);
    if (v->meaning) fprintf(out, "<p>%s</p>\n", v->meaning);
    fputs("<ul>", out);
    for (size_t i = 0; i < failures->count; i++) {
        fputs("<li>", out);
        print_foreign(out, failures->rows[i].text);
    }
    fputs("</ul></header>\n", out);
}

static void print_subject(const report *r, FILE *out) {
    char date[64] = "";
    struct tm parts;
    if (gmtime_r(&(time_t){r->started_at_ms / 1000}, &parts))
        strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S UTC", &parts);
    fprintf(out, "<p id='subject'>Lockon load test of <b>%lld bots</b>",
            (long long)r->counts.players);
    if (r->part_count > 1) fprintf(out, " in %zu parts", r->part_count);
    fprintf(out, " for %.1f s, from %s", (double)r->duration_ms / 1000, date);
    for (size_t i = 0; i < r->servers.count; i++) {
        fputs(i ? " <code>" : ", on <code>", out);
        print_foreign(out, r->servers.names[i]);
        fputs("</code>", out);
    }
    fputs("</p>\n", out);
}

static void print_outcome(check_outcome outcome, FILE *out) {
    static const char *const cells[] = {[CHECK_NOT_JUDGED] = "<tr class='unjudged'><td>–",
                                        [CHECK_PASSED] = "<tr class='passed'><td>✓ pass",
                                        [CHECK_FAILED] = "<tr class='failed'><td>✕ FAIL"};
    fputs(cells[outcome], out);
}

static void print_checks(const report *r, FILE *out) {
    static const check_outcome order[] = {CHECK_FAILED, CHECK_PASSED, CHECK_NOT_JUDGED};
    fputs("<section id='checks'><h2>Requirements</h2><table class='judged'>\n"
          "<thead><tr><th>Result<th>Over the whole run<th>Measured<th>Required<tbody>\n",
          out);
    for (size_t i = 0; i < sizeof order / sizeof *order; i++) {
        for (check_kind kind = 0; kind < CHECK_KINDS; kind++) {
            check c = report_check(r, kind);
            if (c.outcome != order[i]) continue;
            print_outcome(c.outcome, out);
            fprintf(out, "<th>%s<td>%s<td>%s\n", c.subject, c.measured,
                    c.required[0] ? c.required : "not set");
        }
    }
    fputs("</table></section>\n", out);
}

static void print_figure(FILE *out, const char *label, const char *text) {
    fprintf(out, "<tr><th>%s<td>", label);
    print_escaped(out, text);
    fputc('\n', out);
}

static void print_part(const report *r, const report_part *p, FILE *out) {
    print_outcome(!p->name[0] ? CHECK_NOT_JUDGED : p->failed ? CHECK_FAILED : CHECK_PASSED, out);
    if (p->name[0]) {
        fputs("<th>", out);
        print_foreign(out, p->name);
        fprintf(out, "<td>%lld", (long long)p->players);
    } else {
        fprintf(out, "<th>run %lld<td>–", (long long)p->id);
    }
    if (p->latency_p99_us > 0) {
        fprintf(out, "<td>%.1f ms", (double)p->latency_p99_us / 1000);
    } else {
        fputs("<td>–", out);
    }
    fprintf(out, "<td>%.0f to %.0f s\n", (double)(p->from_ms - r->started_at_ms) / 1000,
            (double)(p->until_ms - r->started_at_ms) / 1000);
}

static void print_parts(const report *r, FILE *out) {
    if (r->part_count == 0) return;
    fputs("<section id='parts'><h2>Parts, each by its own thresholds</h2><table class='judged'>\n"
          "<thead><tr><th>Result<th>Report<th>Bots<th>Latency, p99<th>At full load<tbody>\n",
          out);
    for (size_t i = 0; i < r->part_count; i++) print_part(r, &r->parts[i], out);
    fputs("</table></section>\n", out);
}

void report_print_html(const report *r, FILE *out) {
    reason_list failures = report_failures(r);
    const verdict *v = r->invalid.count ? &invalid : failures.count ? &failed : &passed;
    fputs(report_page[0].bytes, out);
    print_title(r, v, out);
    print_verdict(v, &failures, out);
    print_subject(r, out);
    fputs("<div class='tables'>\n", out);
    print_checks(r, out);
    fputs("<section id='figures'><h2>Figures</h2><table>\n", out);
    report_print_figures(r, print_figure, out);
    fputs("</table></section></div>\n<div class='charts'>\n", out);
    charts_print(r, out);
    fputs("</div>\n", out);
    print_parts(r, out);
    fputs("</html>\n", out);
}
