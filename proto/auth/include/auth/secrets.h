// The secrets that a ticket issuer shares with its servers.
//
// A secrets file has one a line, `lks1.ID.HEX`, and may have blank lines and # comments. The last
// one signs and all of them verify, so appending a line starts a rotation and deleting one ends it.
// No error quotes the file.
#ifndef PROTO_SECRETS_H
#define PROTO_SECRETS_H

#include "lockon/types.h"

enum {
    SECRET_BYTES = 32,
    SECRET_ID_BYTES = 17, // up to 16 letters, digits, - and _, and a NUL
    SECRET_LINE_BYTES = 96,
    MAX_SECRETS = 16,
    MAX_SECRETS_FILE_BYTES = 16384,
};

typedef struct secret {
    char id[SECRET_ID_BYTES];
    uint8_t bytes[SECRET_BYTES];
} secret;

// Flat, so it can be copied. A count of 0 means that there is no secret.
typedef struct secrets {
    secret items[MAX_SECRETS];
    size_t count;
} secrets;

// Both leave `out` alone on failure, so that a bad reload keeps the old secrets.
bool secrets_parse(secrets *out, const char *text, size_t size, lockon_error *error);
bool secrets_load(secrets *out, const char *path, lockon_error *error);

// The secret whose id is these bytes, or NULL.
const secret *secrets_find(const secrets *all, const char *id, size_t id_size);

// A random secret with a random id.
secret secret_generate(void);

// Its line of a secrets file, with the newline and a NUL.
void secret_print(const secret *s, char line[SECRET_LINE_BYTES]);

#endif
