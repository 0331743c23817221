// A report's timeline, as a <figure> for each measure.
#ifndef REPORT_CHARTS_H
#define REPORT_CHARTS_H

#include <stdio.h>

#include "report/report.h"

// Those whose check failed come first. A measure that the run has no value for is left out.
void charts_print(const report *r, FILE *out);

#endif
