// Booking a match. A chosen mode or map may have to be read from disk, so that part is a chore. The
// answer then waits until the spool has made sure of a result for the match.
#ifndef DAEMON_BOOK_H
#define DAEMON_BOOK_H

#include "control/control_socket.h"
#include "settings/policy.h"
#include "support/chores.h"

// The caller fills all but the last field.
typedef struct bookings {
    host *host;
    const policy *policy;
    reporting *reporting;
    chore_queue *chores;               // the settings'
    struct booking_chore *unconfirmed; // they wait for the disk, oldest first
} bookings;

void book_begin(bookings *b, control_call *call, json_t *object);

// The same for a request that did not come over the socket. `match_id` is empty if it named none,
// and `result_id` is of use only without a fault.
typedef void booking_listener(void *context, const char *match_id, const char *result_id,
                              admin_fault fault, const char *cause);
void book_for(bookings *b, json_t *object, booking_listener *listener, void *context);

// Answers the bookings that the spool has since kept, and takes back those that it has refused.
void book_confirm(bookings *b);

// The same for a stop: it waits for the disk.
void book_confirm_all(bookings *b);

#endif
