// A report as one page that needs no script and no other file.
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include <stdio.h>

#include "report/report.h"

void report_print_html(const report *r, FILE *out);

#endif
