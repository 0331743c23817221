// A client is its parts. Each is given, when the client is made, the earlier parts that it needs,
// and none knows of a later one or of the whole.
#ifndef SDK_CLIENT_H
#define SDK_CLIENT_H

#include "parts/warning.h"
#include "spectator.h"

struct lockon_client {
    client_session session;
    download download;
    roster roster;
    inboxes inboxes;
    newest snapshot;
    walls walls;
    inputs inputs;
    others others;
    attempts attempts;
    launches launches;
    prediction prediction;
    shots shots;
    view view;
    warning warning;
    spectator spectator;

    struct {                         // link.c's
        struct transport *transport; // only from lockon_client_connect
        bool updated;
    } link;

    struct { // what queries.c returns by pointer
        lockon_hud hud;
        lockon_hud_slot slots[MAX_LOADOUT];
        lockon_weapon weapon;
        lockon_triangle triangle;
    } answers;
};

// The parts of lockon_client_update and lockon_client_destroy that know no transport.
void client_advance(lockon_client *c, int64_t now_us);
void client_free(lockon_client *c);

#endif
