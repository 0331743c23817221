#include "bench.h"

#include <string.h>

duel *bench_for(const char *settings_text, float range_m) {
    static settings s;
    lockon_error error;
    cr_assert(content_parse(settings_text, strlen(settings_text), &s, &error), "%s\n%s",
              error.message, settings_text);
    duel *d = duel_create(&(duel_plan){&s, "w", NULL, range_m}, &error);
    cr_assert(d, "%s", error.message);
    return d;
}
