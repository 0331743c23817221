// Booking a match, for the control socket or the fleet.
#ifndef DAEMON_BOOK_H
#define DAEMON_BOOK_H

#include "control/control_socket.h"

struct service;

// `call` is NULL if the fleet has asked.
void book_begin(struct service *s, control_call *call, json_t *object);

// Answers the bookings that the spool has since kept, and takes back those that it has refused.
void book_confirm(struct service *s);

// The same for a stop: it waits for the disk.
void book_confirm_all(struct service *s);

#endif
