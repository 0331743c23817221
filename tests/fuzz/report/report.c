// Reports of `lockon bots`, as --merge reads, combines and prints them.
#include "report/report.h"
#include "report/json.h"
#include "report/merge.h"
#include "report/page.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static report part, whole;
    static FILE *nowhere;
    if (!nowhere) nowhere = fopen("/dev/null", "w");
    if (!report_parse(&part, (const char *)bytes, size, NULL)) return 0;
    whole = (report){.started_at_ms = 1800000000000, .counts.players = 1};
    report_merge(&whole, &part);
    report_print_json(&whole, nowhere);
    report_print_html(&whole, nowhere);
    return 0;
}
