// A sweep's results on standard output, a cell at a time.
#ifndef LAB_SWEEP_REPORT_H
#define LAB_SWEEP_REPORT_H

#include "grid.h"

typedef enum report_style { REPORT_TABLE, REPORT_CSV, REPORT_JSON } report_style;

void report_heading(report_style style, const grid *g, const trial_plan *plan);
void report_cell(report_style style, const grid *g, const trial_plan *plan, const measured *m);

#endif
