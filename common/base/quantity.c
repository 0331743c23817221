#include "base/quantity.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/names.h"

enum { MAX_DIGITS = 80 };

static bool skip(const char **text, const char *prefix) {
    size_t length = strlen(prefix);
    if (strncmp(*text, prefix, length) != 0) return false;
    *text += length;
    return true;
}

// Word processors and spreadsheets put no-break and thin spaces before a unit.
static const char *skip_blanks(const char *text) {
    while (skip(&text, " ") || skip(&text, "\t") || skip(&text, "\xc2\xa0") ||
           skip(&text, "\xe2\x80\xaf") || skip(&text, "\xe2\x80\x89"))
        continue;
    return text;
}

static long read_exponent(const char **text) {
    const char *e = *text;
    if (*e != 'e' && *e != 'E') return 0;
    if (!isdigit((uint8_t)e[1 + (e[1] == '+' || e[1] == '-')])) return 0;
    char *end;
    long exponent = strtol(e + 1, &end, 10);
    *text = end;
    return exponent > 9999 ? 9999 : exponent < -9999 ? -9999 : exponent;
}

// Multiplies by ten to the `power` before rounding, so that 99.9% is the same double as 0.999.
static bool split(const char *text, int power, quantity *out, lockon_error *error) {
    text = skip_blanks(text);
    bool negative = skip(&text, "-") || skip(&text, "\xe2\x88\x92");
    if (!negative) skip(&text, "+");
    if (name_find(&(name_list){(const char *[]){".nan", "nan", ".inf", "inf", "infinity"}, 5},
                  text) >= 0)
        return error_fail(error, "is not a finite number");

    if (text[0] == '0' && tolower((uint8_t)text[1]) == 'x' && isxdigit((uint8_t)text[2])) {
        char *end;
        double whole = (double)strtoull(text, &end, 16) * pow(10, power);
        *out = (quantity){negative ? 0 - whole : whole, skip_blanks(end)};
        return true;
    }

    // strtod gets digits and an exponent but no point, whose form would depend on the locale.
    char plain[MAX_DIGITS + 16];
    size_t digits = 0;
    long decimals = 0;
    for (bool point = false; isdigit((uint8_t)*text) || (*text == '.' && !point); text++) {
        if (digits == MAX_DIGITS) return error_fail(error, "has too many digits");
        if (*text == '.') {
            point = true;
            continue;
        }
        plain[digits++] = *text;
        decimals += point;
    }
    if (*text == ',' && isdigit((uint8_t)text[1]))
        return error_fail(error, "has a decimal comma or a thousands separator; write numbers "
                                 "like 1234.5");
    if (!digits) return error_fail(error, "is not a number");
    snprintf(plain + digits, sizeof plain - digits, "e%ld",
             read_exponent(&text) - decimals + power);
    double number = strtod(plain, NULL);
    if (!isfinite(number)) return error_fail(error, "is not a finite number");
    *out = (quantity){negative && number != 0 ? -number : number, skip_blanks(text)};
    if (isdigit((uint8_t)*out->unit) || (*out->unit && strchr("._':", *out->unit)))
        return error_fail(error, "is not a number; write numbers like 1234.5");
    return true;
}

bool quantity_split(const char *text, quantity *out, lockon_error *error) {
    return split(text, 0, out, error);
}

// Spellings are in lower case, between bars.
static const struct {
    const char *base, *spellings;
    double factor;
} units[] = {
    {"s", "|s|sec|secs|second|seconds|", 1},
    {"s", "|ms|msec|millisecond|milliseconds|", 0.001},
    {"s", "|f|frame|frames|", 1.0 / FRAMES_PER_SECOND},
    {"s", "|min|mins|minute|minutes|", 60},
    {"s", "|h|hour|hours|", 3600},
    {"s", "|d|day|days|", 86400},
    {"deg", "|deg|degree|degrees|\xc2\xb0|\xc2\xba|", 1},
    {"m", "|m|metre|metres|meter|meters|", 1},
    {"m", "|cm|", 0.01},
    {"m/s2", "|m/s2|m/s^2|m/s\xc2\xb2|", 1},
    {"%", "|%|", 0.01},
};

static double simple_factor(const char *unit, size_t length, const char *base, size_t base_length) {
    char wanted[24];
    if (length + 3 > sizeof wanted || memchr(unit, '|', length)) return 0;
    snprintf(wanted, sizeof wanted, "|%.*s|", (int)length, unit);
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (strlen(units[i].base) == base_length && !memcmp(units[i].base, base, base_length) &&
            strstr(units[i].spellings, wanted))
            return units[i].factor;
    return 0;
}

double quantity_factor(const char *unit, const char *base) {
    char tidy[32];
    size_t length = 0;
    for (; *(unit = skip_blanks(unit)); unit++) {
        if (length + 1 == sizeof tidy) return 0;
        tidy[length++] = (char)(*unit >= 'A' && *unit <= 'Z' ? *unit - 'A' + 'a' : *unit);
    }
    tidy[length] = '\0';
    const char *per = strchr(tidy, '/'), *base_per = strchr(base, '/');
    if (!per || !base_per || strcmp(base_per, "/s") != 0)
        return simple_factor(tidy, length, base, strlen(base));
    double seconds = simple_factor(per + 1, strlen(per + 1), "s", 1);
    if (seconds == 0) return 0;
    return simple_factor(tidy, (size_t)(per - tidy), base, (size_t)(base_per - base)) / seconds;
}

bool quantity_parse(const char *text, const char *base, double *number, lockon_error *error) {
    quantity q;
    if (!quantity_split(text, &q, error)) return false;
    bool is_turn_rate = base && strcmp(base, "deg/s") == 0;
    const char *choices = is_turn_rate ? "deg/frame or deg/s" : base;
    *number = q.number;
    if (!*q.unit) return !is_turn_rate || error_fail(error, "has no unit; add %s", choices);
    if (!base) return error_fail(error, "is not a plain number");
    double factor = quantity_factor(q.unit, base);
    if (factor == 0) return error_fail(error, "has an unknown unit; use %s", choices);
    *number = strcmp(base, "%") == 0 && split(text, -2, &q, NULL) ? q.number : q.number * factor;
    return true;
}

// Whatever follows a colon has two digits and is below 60. Only the seconds have a fraction.
static bool parse_clock(const char *text, double *seconds) {
    static const char digits[] = "0123456789";
    double whole = 0;
    for (int colons = 0; colons < 3; colons++) {
        size_t length = strspn(text, digits);
        if (colons ? length != 2 || *text > '5' : length == 0 || length > 9) return false;
        if (text[length] == ':') {
            whole = 60 * (whole + (double)strtol(text, NULL, 10));
            text += length + 1;
            continue;
        }
        const char *end = text + length;
        if (*end == '.') end += 1 + strspn(end + 1, digits);
        quantity last;
        if (*skip_blanks(end) || !quantity_split(text, &last, NULL)) return false;
        *seconds = whole + last.number;
        return true;
    }
    return false;
}

bool duration_parse(const char *text, duration_m m, double *seconds, lockon_error *error) {
    static const char choices[] = "s, ms, frames or min";
    if (strchr(text, ':'))
        return parse_clock(skip_blanks(text), seconds) ||
               error_fail(error, "is not a time such as 0:22.35 or 1:30:00");
    quantity q;
    if (!quantity_split(text, &q, error)) return false;
    if (!*q.unit && q.number != 0) return error_fail(error, "has no unit; add %s", choices);
    bool is_m = tolower((uint8_t)*q.unit) == 'm' && !*skip_blanks(q.unit + 1);
    double factor = quantity_factor(!*q.unit                    ? "s"
                                    : is_m && m == M_IS_MINUTES ? "min"
                                                                : q.unit,
                                    "s");
    *seconds = q.number * factor;
    return factor != 0 || error_fail(error, "has an unknown unit; use %s", choices);
}

// Puts a point in the place of whatever the locale made printf write.
static void restore_point(char *text) {
    static const char number[] = "0123456789e+-";
    char *point = text + strspn(text, number);
    if (!*point) return;
    const char *rest = point + strcspn(point, number);
    memmove(point + 1, rest, strlen(rest) + 1);
    *point = '.';
}

const char *quantity_format(double number, bool single, char out[QUANTITY_TEXT_BYTES]) {
    if (!isfinite(number)) {
        snprintf(out, QUANTITY_TEXT_BYTES, "%s", isnan(number) ? ".nan" : ".inf");
        return out;
    }
    bool fixed = number == 0 || (fabs(number) >= 1e-6 && fabs(number) < 1e16);
    for (int decimals = 0; decimals <= 24; decimals++) {
        snprintf(out, QUANTITY_TEXT_BYTES, fixed ? "%.*f" : "%.*e", decimals, number + 0.0);
        restore_point(out);
        quantity back;
        if (quantity_split(out, &back, NULL) &&
            (single ? (float)back.number == (float)number : back.number == number))
            break;
    }
    return out;
}

int64_t quantity_ticks(double seconds, int32_t tick_rate) {
    // The nudge keeps an exact half, such as one frame at 30 Hz, from falling either way by chance.
    return (int64_t)floor(seconds * tick_rate + 0.5 + 1e-9);
}
