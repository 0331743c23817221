// A report as labelled lines of words, for the terminal and the page alike.
#ifndef BOTS_SUMMARY_H
#define BOTS_SUMMARY_H

#include "bots/report.h"

// `text` is safe for a terminal, but not yet for markup.
typedef void summary_printer(FILE *out, const char *label, const char *text);

void summary_print(const report *r, const reason_list *failures, summary_printer *print, FILE *out);

#endif
