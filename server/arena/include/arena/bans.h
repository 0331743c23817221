// Who is kept out.
#ifndef ARENA_BANS_H
#define ARENA_BANS_H

#include "lockon/types.h"

enum { MAX_BANS = 10000, BAN_REASON_BYTES = 129 };

// For printing an IPv4 address that is in host byte order.
#define IP_FORMAT "%u.%u.%u.%u"
#define IP_PARTS(ip) (ip) >> 24, (ip) >> 16 & 255, (ip) >> 8 & 255, (ip)&255

// Of a player or of an IPv4 network, never both.
typedef struct ban {
    char player[LOCKON_NAME_BYTES]; // a ticket's player id; on an open server, a name
    uint32_t ip, mask;              // in host byte order
    int64_t expires_s;              // since 1970; 0 for never
    char reason[BAN_REASON_BYTES];
} ban;

// Starts zeroed.
typedef struct ban_list {
    ban *items;
    size_t count;
} ban_list;

// The ban in force for this player or this address, or NULL.
const ban *bans_find(const ban_list *list, const char *player, uint32_t ip, int64_t now_s);

// Whether the two name the same player or network.
bool ban_same_subject(const ban *a, const ban *b);

bool ban_expired(const ban *b, int64_t now_s);

// Makes `out` a copy of `list` without what has expired, and without the subject of `dropped` if
// that is not NULL. There is room for one more. False without memory.
bool bans_copy(ban_list *out, const ban_list *list, const ban *dropped, int64_t now_s);

void bans_free(ban_list *list);

#endif
