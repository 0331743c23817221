// A modified client. It holds its own key, so it opens what an honest client would have sent,
// changes it and seals it again. It also knows the whole world, as no real cheat does.
#ifndef CHEAT_H
#define CHEAT_H

#include "netsim.h"

typedef enum trick {
    TRICK_FORGE = 1 << 0,      // claims with any target, sequence or tick
    TRICK_RECALL = 1 << 1,     // claims that were true once
    TRICK_MASH = 1 << 2,       // every button and any slot, in every input
    TRICK_SPEED = 1 << 3,      // several inputs a tick, and a stick pushed into its corner
    TRICK_FAKE_LAG = 1 << 4,   // acknowledgements that are held back
    TRICK_FALSE_ACK = 1 << 5,  // acknowledgements of what never came
    TRICK_LAG_SWITCH = 1 << 6, // messages that are held, and then let go together
    TRICK_REPLAY = 1 << 7,     // earlier messages again, as they were and sealed afresh
    TRICK_PERISCOPE = 1 << 8,  // a camera beside anyone, wherever they are
    TRICK_CHOOSE = 1 << 9,     // joins with any class
    TRICKS_ALL = (1 << 10) - 1,
} trick;

// From its next connection on. Later calls change the tricks at once.
void cheat_begin(player *p, uint32_t tricks);

// The player has to connect again, since its seal is no longer its client's.
void cheat_end(player *p);

// Stand between the player's client and its connection.
void cheat_send(player *p, unsigned channel, const uint8_t *bytes, size_t size);
void cheat_overhear(player *p, const uint8_t *bytes, size_t size);

// What it does in a frame, after its pilot.
void cheat_act(netsim *n, player *p);

#endif
