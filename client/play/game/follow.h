// Whom a spectator follows, and how its camera keeps up.
#ifndef PLAY_FOLLOW_H
#define PLAY_FOLLOW_H

#include "controls.h"
#include "lockon/camera.h"
#include "lockon/client.h"
#include "math/vec3.h"

// The player to follow after this frame's presses, or 0 for nobody. It stays with one that has
// died, and moves on from one that has left.
lockon_id follow_choose(lockon_client *client, lockon_id followed, const intent *in);

// That player's body in the view, or NULL. A living one comes before a dead one.
const lockon_actor *follow_body(lockon_client *client, lockon_id player_id);

// This frame's turn to the right, which eases the camera's heading round to the aim's.
float follow_turn_deg(vec3 forward, vec3 aim, float elapsed_s);

// The view while there is nobody to follow.
lockon_camera_view follow_overview(void);

#endif
