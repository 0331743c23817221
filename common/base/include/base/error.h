// Reporting why a call failed.
#ifndef COMMON_ERROR_H
#define COMMON_ERROR_H

#include "lockon/types.h"

#if defined(__MINGW32__) && !defined(__clang__) // where plain printf means Microsoft's, of C89
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define PRINTF_LIKE(format_at, first_at)
#endif

// Writes the cause to `error`, which may be NULL, as one line that is safe to print whatever the
// arguments hold. They may include `error->message` itself, to add context to an earlier cause.
void error_set(lockon_error *error, const char *format, ...) PRINTF_LIKE(2, 3);

// error_set, and false: `return error_fail(error, "...")`. A macro, so that analysers see the
// value.
#define error_fail(error, ...) (error_set(error, __VA_ARGS__), false)

#endif
