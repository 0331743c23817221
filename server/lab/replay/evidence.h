// The evidence for a decision, in the words that `explain` and the viewer share.
#ifndef LAB_EVIDENCE_H
#define LAB_EVIDENCE_H

#include "stream/stream_names.h"

// Passes `line` each line that goes below the event's own. They are safe for a terminal.
void evidence_lines(const stream_names *names, const stream_event *e,
                    void (*line)(void *context, const char *text), void *context);

#endif
