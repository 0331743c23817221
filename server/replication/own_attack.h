// What a player is told so that its client can predict its attacks.
#ifndef REPLICATION_OWN_ATTACK_H
#define REPLICATION_OWN_ATTACK_H

#include "view.h"

// Sets the attack and the anchor of `own`, whose other members are set. They tell nothing of an
// actor that the view, which has been culled, does not show.
void own_attack_describe(own_state *own, const player_view *v, const shown_world *shown,
                         const world *w);

#endif
