// A ticket's claims as JSON.
#ifndef TICKET_CLAIMS_H
#define TICKET_CLAIMS_H

#include "auth/ticket.h"

// Unknown keys are refused: a misspelt restriction must not pass for no restriction.
bool ticket_claims_parse(ticket_claims *out, const char *json, size_t size, lockon_error *error);

// Returns the size that the text needs, or 0 if a claim is not UTF-8. Writes no NUL.
size_t ticket_claims_print(const ticket_claims *claims, char *out, size_t capacity);

#endif
