// Judging a run: by its thresholds, and by what no run may get wrong.
#ifndef REPORT_VERDICT_H
#define REPORT_VERDICT_H

#include "report/report.h"

// Gravest first.
typedef enum check_kind {
    CHECK_FORGED,
    CHECK_JOINED,
    CHECK_DROPS,
    CHECK_VALID,
    CHECK_GAPS,
    CHECK_SNAPSHOTS,
    CHECK_ACCEPTED,
    CHECK_LATENCY,
    CHECK_DOWN,
    CHECK_KINDS
} check_kind;

typedef enum check_outcome {
    CHECK_NOT_JUDGED, // it has no threshold, or the run gave nothing to measure
    CHECK_PASSED,
    CHECK_FAILED,
} check_outcome;

enum { CHECK_TEXT_BYTES = 64 };

typedef struct check {
    const char *subject;
    char measured[CHECK_TEXT_BYTES], required[CHECK_TEXT_BYTES]; // the second may be empty
    check_outcome outcome;
    char failure[2 * REPORT_REASON_BYTES]; // as a sentence, if it failed
} check;

check report_check(const report *r, check_kind kind);

// Makes the report invalid if its bots ran late. Give it each thread's own, so that those which
// kept up cannot hide one that did not.
void report_judge_generator(report *r);

// Why the run failed, gravest first; empty if it passed.
reason_list report_failures(const report *r);

#endif
