// A report in words, for the terminal or as one page that needs no script and no other file.
#ifndef REPORT_PRINT_H
#define REPORT_PRINT_H

#include <stdio.h>

#include "report/report.h"

void report_print_text(const report *r, const reason_list *failures, FILE *out);
void report_print_html(const report *r, const reason_list *failures, FILE *out);

#endif
