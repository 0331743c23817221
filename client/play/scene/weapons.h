// The weapon in an actor's hand, which shows others an attack before it lands.
#ifndef PLAY_WEAPONS_H
#define PLAY_WEAPONS_H

#include "frame.h"

void weapon_draw(const frame *f, const lockon_actor *a, vec3 grip, float opacity);

#endif
