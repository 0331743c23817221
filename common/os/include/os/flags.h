// Command lines. One table gives the parsing, the ranges and the help.
#ifndef PROGRAM_FLAGS_H
#define PROGRAM_FLAGS_H

#include "base/error.h"

enum { EXIT_OK = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

enum { FLAG_LIST_MAX = 256 }; // a whole roster

typedef struct flag_list {
    const char *items[FLAG_LIST_MAX];
    size_t count;
} flag_list;

// Exactly one of the pointers is set. What it points to is left alone unless the flag is given.
typedef struct flag {
    const char *name;  // without the dashes; NULL ends a table
    const char *value; // as the help shows it, such as "FILE"; NULL for a switch
    const char *help;
    bool *on;
    const char **text;
    flag_list *list; // may be repeated
    int64_t *integer;
    double *number;
    double *share;   // written 0.02 or 2%
    double *seconds; // written 10s, 250ms, 5m or 0:22.35
    double min, max; // for the last four
    bool *given;     // optional
} flag;

typedef struct usage {
    const char *name;     // such as "lockon bots"
    const char *operands; // as the help shows them, such as "HOST:PORT"; NULL for none
    const char *summary;
    const char *details; // optional, printed after the flags
    const flag *flags;
    size_t min_operands, max_operands;
} usage;

// Reads argv from index 1. Exits after --help or --version, and with EXIT_USAGE and a one-line
// cause after a mistake. Returns the operands. Call it before opening anything: it also keeps the
// numbers of closed standard streams from being reused.
flag_list flags_parse(const usage *u, int argc, char **argv);

typedef struct verb {
    const char *name; // NULL ends a table
    const char *summary;
    int (*run)(int argc, char **argv); // argv[0] is the verb
} verb;

// Runs the verb that argv[1] names and returns its exit code. Exits as flags_parse does.
int verbs_run(const char *name, const char *summary, const verb *verbs, int argc, char **argv);

// Prints "name: cause" to standard error, safely, and returns `exit_code`.
int program_fail(const char *name, int exit_code, const char *format, ...) PRINTF_LIKE(3, 4);

// Flushes standard output. Returns EXIT_OK or, having said why, EXIT_FAILED.
int program_finish_output(const char *name);

#endif
