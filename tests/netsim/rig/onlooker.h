// Watches a player's own projectiles and cues at every frame, as its game would. None may jump,
// have a twin or stay unconfirmed for long, and each attack and launch must be cued once.
#ifndef ONLOOKER_H
#define ONLOOKER_H

#include "lockon/client.h"

enum { WATCHED_SHOTS = 512 };

struct netsim;
struct player;

typedef struct watched_shot {
    lockon_event cue; // its `launched`; zero but for the id if it was listed first
    int64_t cued_us;
    uint64_t listed_frame; // the last in which it was, or 0
    lockon_vec3 position;
    float speed_m_s;
    bool returned;   // to the list
    bool launched;   // its event has come
    bool outran_cue; // listed before it was cued, so it is the server's and was never predicted
} watched_shot;

// Starts afresh with each client.
typedef struct onlooker {
    bool has_cues; // as any client that predicts
    uint64_t frame;
    int64_t frame_us;
    double view_tick;
    uint32_t shot_count; // number n is at n % WATCHED_SHOTS
    watched_shot shots[WATCHED_SHOTS];

    uint32_t begun, taken_back, accepted; // attacks: by cues, and by events
    lockon_verdict last_taken_back;
    uint32_t launches, renamed; // by events; of those, under an id of the client's
    uint32_t returns;           // to the list, of what had left it
} onlooker;

// After each update, and before its events.
void onlooker_watch(struct netsim *n, struct player *p);

void onlooker_take_own_event(struct netsim *n, struct player *p, const lockon_event *e);

// Once all is at rest.
void onlooker_check_cues(struct netsim *n, struct player *p);

#endif
