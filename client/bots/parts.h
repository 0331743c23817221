// The runs that a merged report is made of, and whether they were one test.
#ifndef BOTS_PARTS_H
#define BOTS_PARTS_H

#include "bots/report.h"

// Adds the runs of `from` to those of `into`, and marks `into` invalid if they did not bear their
// load together. False, with the cause marked, if the figures of `from` must not be added at all.
bool parts_add(report *into, const report *from);

#endif
