// A route of the designer's own, from the command line:
//
//     weave=left boost, after 0.4 s: right boost, before 150 ms: dodge
#ifndef LAB_OWN_ROUTE_H
#define LAB_OWN_ROUTE_H

#include "route.h"

bool own_route_parse(const char *text, route_script *out, lockon_error *error);

// The controls that a class must have to take the route.
control_set own_route_needs(const route_script *script);

#endif
