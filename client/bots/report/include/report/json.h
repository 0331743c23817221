// A report as JSON, both ways.
#ifndef REPORT_JSON_H
#define REPORT_JSON_H

#include <stdio.h>

#include "report/report.h"

void report_print_json(const report *r, FILE *out);

// Reads what report_print_json wrote.
bool report_parse(report *r, const char *json, size_t size, lockon_error *error);

#endif
