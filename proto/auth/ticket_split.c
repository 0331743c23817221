// Apart from ticket.c, so that a client links no JSON parser.
#include <string.h>

#include "auth/ticket.h"
#include "base/error.h"
#include "signing.h"

bool ticket_split(const char *pass, char ticket[TICKET_BYTES], uint8_t key[SEAL_KEY_BYTES],
                  lockon_error *error) {
    static const char space[] = " \t\r\n";
    pass += strspn(pass, space);
    size_t size = strlen(pass);
    while (size > 0 && strchr(space, pass[size - 1])) size--;

    // A secret pasted by mistake must not be sent to anyone.
    if (strncmp(pass, "lk1.", 4) != 0)
        return error_fail(error,
                          "that is not a pass (a ticket with its key): one starts with `lk1.`");
    const char *colon = memchr(pass, ':', size);
    if (!colon) return error_fail(error, "the pass lacks its key, the part after the colon");
    size_t ticket_size = (size_t)(colon - pass);
    if (ticket_size >= TICKET_BYTES)
        return error_fail(error, "the ticket is longer than %d bytes", TICKET_BYTES - 1);
    if (signing_read_base64(key, SEAL_KEY_BYTES, colon + 1, size - ticket_size - 1) !=
        SEAL_KEY_BYTES)
        return error_fail(error, "the pass's key, after the colon, is cut short or malformed");
    memcpy(ticket, pass, ticket_size);
    ticket[ticket_size] = '\0';
    return true;
}
