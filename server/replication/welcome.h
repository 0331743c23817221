// What a client is told before it plays: the welcome and the map.
#ifndef REPLICATION_WELCOME_H
#define REPLICATION_WELCOME_H

#include "connection/session.h"
#include "sim/settings.h"
#include "wire/map_package.h"

// Starts zeroed but for the first three.
typedef struct welcome {
    uint32_t arena, tick_rate, snapshot_ticks;
    const map_package *package;
    map_offer offer; // a copy, to compare with once the package has gone
    uint8_t *summary;
    size_t summary_size;
} welcome;

typedef enum welcome_change {
    WELCOME_FAILED, // for lack of memory, with nothing changed
    WELCOME_SAME,
    WELCOME_NEW_SETTINGS,
    WELCOME_NEW_MAP,
} welcome_change;

// It borrows the package until the next call.
welcome_change welcome_update(welcome *w, const settings *s, const network_settings *network,
                              const map_package *package);
void welcome_free(welcome *w);

void welcome_send(const welcome *w, session *s, lockon_id player_id);

// `served` counts the chunks of this map that the session has had. False if it is not due this one.
bool welcome_send_chunk(const welcome *w, session *s, int64_t index, uint32_t *served);

#endif
