// A script that follows the firing range's world, with what it has logged, sent and failed with.
#ifndef TESTS_SCRIPT_STAND_H
#define TESTS_SCRIPT_STAND_H

#include <string.h>

#include "../weapons/range.h"
#include "script/script.h"

extern struct stand {
    script *script;
    char log[4096]; // lines
    char failure[1024];
    size_t failure_count, send_count;
} stand;

// Opens the range with ME and FOE 10 m apart, and starts "rules.lua". Unless the YAML says
// otherwise, the script has a second for each tick.
void stand_open(const char *yaml, const char *lua);
void stand_close(void);

void play(int32_t ticks);

// Has it screen a message from ME.
script_verdict say(const char *bytes);

const lockon_value *published(const char *key);

#define assert_log(text) \
    do { \
        cr_assert_str_empty(stand.failure); \
        cr_assert_str_eq(stand.log, text); \
    } while (0)

// It has failed once, and the next tick ends the match.
void assert_failed(const char *with);

#endif
