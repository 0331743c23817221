// Reads the fields of a JSON object, such as a control request. The first mistake is kept, and
// later reads then do nothing, so a caller reads all its fields and checks once.
#ifndef DAEMON_REQUEST_H
#define DAEMON_REQUEST_H

#include <jansson.h>

#include "base/error.h"

enum { MAX_REQUEST_FIELDS = 12 };

// Starts zeroed, but for the object.
typedef struct request {
    json_t *object;
    const char *known[MAX_REQUEST_FIELDS];
    size_t known_count;
    bool failed;
    lockon_error error;
} request;

// One that knows the fields of every request: `verb` and `id`.
request request_open(json_t *object);

void request_fail(request *r, const char *format, ...) PRINTF_LIKE(2, 3);

// NULL if it is absent or null, or if a read has failed.
json_t *request_field(request *r, const char *key);

// These return whether they set `out`. Text is never empty.
bool request_text(request *r, const char *key, char *out, size_t capacity);
bool request_number(request *r, const char *key, double min, double max, double *out);
// As request_text, but a whole number is taken as its digits.
bool request_name(request *r, const char *key, char *out, size_t capacity);

// False unless it is given as true.
bool request_flag(request *r, const char *key);

// False after any mistake, including a field that nothing asked for.
bool request_finish(request *r);

#endif
