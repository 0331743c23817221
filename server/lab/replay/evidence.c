#include "evidence.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"

void evidence_lines(const stream_names *names, const stream_event *e,
                    void (*line)(void *context, const char *text), void *context) {
    if (!e->has_evidence) return;
    for (uint32_t i = 0; i < e->evidence.candidate_count; i++) {
        const candidate_report *candidate = &e->evidence.candidates[i];
        const char *name = stream_actor_name(names, candidate->actor_id);
        char shown[TEXT_PRINTABLE_BYTES(LOCKON_NAME_BYTES)], standing[EVIDENCE_TEXT_BYTES];
        char text[sizeof shown + sizeof standing + 16];
        snprintf(text, sizeof text, "%" PRIu32 ". %s: %s", i + 1,
                 text_printable(shown, sizeof shown, name ? name : "someone"),
                 candidate_describe(candidate, standing, sizeof standing));
        line(context, text);
    }
    if (e->event.type == LOCKON_EVENT_LOCK_FAILED && e->evidence.candidate_count == 0 &&
        e->evidence.decisive.what == MEASURE_NONE)
        line(context, "there was nobody to consider");
}
