// Telling the designer what an import did not make into walls.
#ifndef IMPORT_REPORT_H
#define IMPORT_REPORT_H

#include "level.h"

// Counts what was skipped and lists those objects on standard output, and warns on standard error.
void report_objects(const level *l, const model *m);

#endif
