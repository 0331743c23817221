// A report in words.
#ifndef REPORT_PRINT_H
#define REPORT_PRINT_H

#include <stdio.h>

#include "report/report.h"

// Prints one labelled line. `text` is safe for a terminal, but not yet for markup.
typedef void figure_printer(FILE *out, const char *label, const char *text);

void report_print_figures(const report *r, figure_printer *print, FILE *out);

// The figures and the verdict, for a terminal.
void report_print_text(const report *r, FILE *out);

#endif
