// A secrets file; what is read must print and read back the same.
#include <stdlib.h>
#include <string.h>

#include "proto/secrets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    secrets all, again;
    lockon_error error;
    if (!secrets_parse(&all, (const char *)bytes, size, &error)) return 0;
    for (size_t i = 0; i < all.count; i++) {
        char line[SECRET_LINE_BYTES];
        secret_print(&all.items[i], line);
        if (!secrets_parse(&again, line, strlen(line), &error) ||
            memcmp(&again.items[0], &all.items[i], sizeof(secret)) != 0)
            abort();
    }
    return 0;
}
