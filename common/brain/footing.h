// Whether a short move is safe: by the mesh where there is one underfoot, and otherwise by feel.
#ifndef BRAIN_FOOTING_H
#define BRAIN_FOOTING_H

#include "brain/senses.h"

// Whether going `length_m` along the level unit vector `way` meets no wall, edge or hazard.
bool footing_is_open(const brain_body *body, nav_place from, vec3 way, float length_m);

// Whether a jump from a standstill would find a floor, whichever way it went.
bool footing_surrounds(const brain_body *body);

// How far the body goes on from that speed before it can stop.
float footing_braking_m(const brain_body *body, float speed_m_s);

#endif
