// Numbers with units, as people write them: `250ms`, `18 Frames`, `8°/frame`, `12 %`.
// Settings and flags share this grammar. Reading and writing ignore the locale.
#ifndef BASE_QUANTITY_H
#define BASE_QUANTITY_H

#include "base/error.h"

enum { FRAMES_PER_SECOND = 60, QUANTITY_TEXT_BYTES = 48 };

typedef struct quantity {
    double number;    // finite
    const char *unit; // the rest of the text, from its first character that is not blank
} quantity;

// The error says what is wrong with the text, without quoting it: "has a decimal comma...".
bool quantity_split(const char *text, quantity *out, lockon_error *error);

// What to multiply by for `base`: "s", "deg/s", "deg", "m", "m/s", "m/s2" or "%", whose base is 1.
// Returns 0 if `unit` does not measure the same thing.
double quantity_factor(const char *unit, const char *base);

// Reads a number in `base`, which is also what a bare number is in. A NULL base takes no unit, and
// a turn rate ("deg/s") needs one. The error is of the same kind as quantity_split's.
bool quantity_parse(const char *text, const char *base, double *number, lockon_error *error);

// `2 m` is two minutes on a command line, but in a file that also holds distances it is a mistake.
typedef enum duration_m { M_IS_METRES, M_IS_MINUTES } duration_m;

// Reads a number with a unit of time, a bare 0, or a clock's `0:22.35` or `1:30:00`.
bool duration_parse(const char *text, duration_m m, double *seconds, lockon_error *error);

// The fewest digits that read back to the same double, or to the same float if `single`.
const char *quantity_format(double number, bool single, char out[QUANTITY_TEXT_BYTES]);

// To the nearest tick; half a tick rounds up.
int64_t quantity_ticks(double seconds, int32_t tick_rate);

#endif
