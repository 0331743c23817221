// Making one report of several threads, or of several generators' runs.
#ifndef REPORT_MERGE_H
#define REPORT_MERGE_H

#include "report/report.h"

// Adds what one of a run's threads measured, whose seconds count from the run's start.
void report_add_thread(report *run, const report *thread);

// Adds another generator's part of the same test. The whole is invalid if it has that run already,
// or if the parts did not bear their load together.
void report_merge(report *into, const report *part);

// A merge has the loosest of its parts' thresholds. These replace them where they ask for anything.
void report_set_thresholds(report *whole, const thresholds *given);

#endif
