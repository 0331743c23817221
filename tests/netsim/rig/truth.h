// What really happened on the server, to hold the clients against.
#ifndef TRUTH_H
#define TRUTH_H

#include "netsim.h"

struct truth *truth_create(void);
void truth_destroy(struct truth *t);

void truth_record(netsim *n); // after each tick

// After each snapshot that a client has applied.
void truth_check_rows(netsim *n, player *p);

// For each event that a client gets about its own player.
void truth_check_event(netsim *n, player *p, const lockon_event *e);

void truth_check_converged(netsim *n); // once all is at rest

// False if some health has changed too lately for the clients to show it.
bool truth_is_settled(const netsim *n);

#endif
