#include "os/flags.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/quantity.h"
#include "base/text.h"

enum { HELP_COLUMN = 28, HELP_WIDTH = 100, NEAR_ENOUGH = 2 };

int program_fail(const char *name, int exit_code, const char *format, ...) {
    char cause[2048], shown[sizeof cause];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s\n", name, text_printable(shown, sizeof shown, cause));
    return exit_code;
}

int program_finish_output(const char *name) {
    if (fflush(stdout) == 0 && !ferror(stdout)) return EXIT_OK;
    return program_fail(name, EXIT_FAILED, "cannot write the output");
}

#define REFUSE(name, ...) exit(program_fail(name, EXIT_USAGE, __VA_ARGS__))

static void print_row(const char *left, const char *help) {
    int column = printf("  %s", left);
    if (column > HELP_COLUMN - 2) column = printf("\n") - 1;
    while (*help) {
        int word = (int)strcspn(help, " ");
        if (column > HELP_COLUMN && column + 1 + word > HELP_WIDTH) column = printf("\n") - 1;
        column +=
            printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", word, help);
        help += word + (help[word] == ' ');
    }
    printf("\n");
}

static void print_help(const usage *u) {
    printf("Usage: %s [OPTION]...%s%s\n%s\n\nOptions:\n", u->name, u->operands ? " " : "",
           u->operands ? u->operands : "", u->summary);
    for (const flag *f = u->flags; f && f->name; f++) {
        char left[96];
        snprintf(left, sizeof left, "--%s%s%s", f->name, f->value ? " " : "",
                 f->value ? f->value : "");
        print_row(left, f->help);
    }
    print_row("--help", "print this help");
    print_row("--version", "print the version");
    if (u->details) printf("\n%s\n", u->details);
}

static bool asks_for_help(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static void answer_version(const char *name, const char *argument) {
    if (strcmp(argument, "--version") != 0) return;
    printf("%.*s %s\n", (int)strcspn(name, " "), name, LOCKON_VERSION);
    exit(program_finish_output(name));
}

static const flag *find_flag(const usage *u, const char *argument) {
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
    const char *bare = name + strspn(name, "-"), *near = NULL;
    size_t nearest = NEAR_ENOUGH + 1;
    for (const flag *f = u->flags; f && f->name; f++) {
        if (bare == name + 2 && strcmp(bare, f->name) == 0) return f;
        size_t distance = text_distance(bare, f->name);
        if (distance < nearest) nearest = distance, near = f->name;
    }
    if (near) REFUSE(u->name, "unknown flag %s; did you mean --%s?", name, near);
    REFUSE(u->name, "unknown flag %s; see %s --help", name, u->name);
}

static void append(const usage *u, flag_list *list, const char *item) {
    if (list->count == FLAG_LIST_MAX) REFUSE(u->name, "at most %d values: %s", FLAG_LIST_MAX, item);
    list->items[list->count++] = item;
}

static void store_integer(const usage *u, const flag *f, const char *value) {
    char *end;
    errno = 0;
    *f->integer = strtoll(value, &end, 10);
    double number = (double)*f->integer;
    if (!errno && end != value && !*end && number >= f->min && number <= f->max) return;
    REFUSE(u->name, "--%s takes a whole number from %.16g to %.16g, not '%s'", f->name, f->min,
           f->max, value);
}

static void store_quantity(const usage *u, const flag *f, const char *value) {
    double *out = f->seconds ? f->seconds : f->share ? f->share : f->number;
    assert(out);
    lockon_error cause;
    bool parsed = f->seconds ? duration_parse(value, M_IS_MINUTES, out, &cause)
                             : quantity_parse(value, f->share ? "%" : NULL, out, &cause);
    if (parsed && *out >= f->min && *out <= f->max) return;
    char percent[64] = "";
    if (f->share) snprintf(percent, sizeof percent, " (%g%% to %g%%)", 100 * f->min, 100 * f->max);
    const char *kind = f->seconds ? "duration" : f->share ? "share" : "number";
    const char *unit = f->seconds ? "s" : "";
    REFUSE(u->name, "--%s takes a %s from %.16g%s to %.16g%s%s, not '%s'%s%s", f->name, kind,
           f->min, unit, f->max, unit, percent, value, parsed ? "" : ", which ",
           parsed ? "" : cause.message);
}

// After an unset shell variable, the next flag must not be taken for a value.
static bool is_flag(const usage *u, const char *argument) {
    if (strncmp(argument, "--", 2) != 0) return false;
    const char *name = argument + 2;
    size_t size = strcspn(name, "=");
    for (const flag *f = u->flags; f->name; f++) {
        if (strlen(f->name) == size && strncmp(f->name, name, size) == 0) return true;
    }
    return asks_for_help(argument);
}

// Returns how many of the arguments, which end with NULL, the flag took.
static int read_flag(const usage *u, char **arguments) {
    const flag *f = find_flag(u, arguments[0]);
    const char *equals = strchr(arguments[0], '=');
    if (f->given) *f->given = true;
    if (f->on) {
        if (equals) REFUSE(u->name, "--%s takes no value", f->name);
        *f->on = true;
        return 1;
    }
    const char *value = equals ? equals + 1 : arguments[1];
    if (!value || (!equals && is_flag(u, value))) {
        REFUSE(u->name, "--%s needs a value: %s", f->name, f->value);
    }
    if (f->text) {
        *f->text = value;
    } else if (f->list) {
        append(u, f->list, value);
    } else if (f->integer) {
        store_integer(u, f, value);
    } else {
        store_quantity(u, f, value);
    }
    return equals ? 1 : 2;
}

// A program that starts with one closed would give that number to a socket or a file, and print
// into it. Writing to the stand-in fails, as it would have.
static void reserve_standard_streams(void) {
    int stand_in;
    do stand_in = open("/dev/null", O_RDONLY);
    while (stand_in >= 0 && stand_in <= STDERR_FILENO);
    if (stand_in >= 0) close(stand_in);
}

flag_list flags_parse(const usage *u, int argc, char **argv) {
    reserve_standard_streams();
    flag_list operands = {0};
    bool only_operands = false;
    for (int i = 1; i < argc;) {
        const char *argument = argv[i];
        if (only_operands || argument[0] != '-' || !argument[1]) {
            if (operands.count == u->max_operands &&
                strstr(u->operands ? u->operands : "", "...")) {
                REFUSE(u->name, "takes at most %zu arguments, and '%s' is one more", operands.count,
                       argument);
            }
            if (operands.count == u->max_operands) {
                REFUSE(u->name, "unexpected argument '%s'; see %s --help", argument, u->name);
            }
            append(u, &operands, argv[i++]);
        } else if (strcmp(argument, "--") == 0) {
            only_operands = true;
            i++;
        } else if (asks_for_help(argument)) {
            print_help(u);
            exit(program_finish_output(u->name));
        } else {
            answer_version(u->name, argument);
            i += read_flag(u, argv + i);
        }
    }
    if (operands.count < u->min_operands) {
        REFUSE(u->name, "needs %s; see %s --help", u->operands, u->name);
    }
    return operands;
}

int verbs_run(const char *name, const char *summary, const verb *verbs, int argc, char **argv) {
    if (argc < 2) REFUSE(name, "needs a command; see %s --help", name);
    answer_version(name, argv[1]);
    if (asks_for_help(argv[1])) {
        printf("Usage: %s COMMAND [OPTION]...\n%s\n\nCommands:\n", name, summary);
        for (const verb *v = verbs; v->name; v++) print_row(v->name, v->summary);
        printf("\nEach command has its own --help.\n");
        exit(program_finish_output(name));
    }
    const char *near = NULL;
    for (const verb *v = verbs; v->name; v++) {
        if (strcmp(argv[1], v->name) == 0) return v->run(argc - 1, argv + 1);
        if (!near && text_distance(argv[1], v->name) <= NEAR_ENOUGH) near = v->name;
    }
    if (near) REFUSE(name, "unknown command '%s'; did you mean %s?", argv[1], near);
    REFUSE(name, "unknown %s '%s'; see %s --help", argv[1][0] == '-' ? "flag" : "command", argv[1],
           name);
}
