// Where a request comes from. Each function needs the request's headers, which the library keeps
// only until it has been answered or upgraded.
#ifndef WEB_PROVENANCE_H
#define WEB_PROVENANCE_H

#include <stdint.h>

struct lws;

// NULL for one of this machine's own pages or programs. Otherwise a few words on what it is.
// It trusts that the port listens on loopback.
const char *provenance_foreign(struct lws *request);

// IPv4 addresses in host byte order, or 0: the other end of the connection, and the client that it
// claims to be a proxy for.
uint32_t provenance_peer_ip(struct lws *request);
uint32_t provenance_forwarded_ip(struct lws *request);

#endif
