// A third-person camera that frames a lock. It knows no connection and no clock, and sees the level
// only through a callback, so it also serves a game with its own server and its own physics.
//
// Free, it orbits the player as the stick or mouse says, and a soft lock draws it gently towards
// the target. Under a hard lock it stays behind the player, looks at the point midway to the
// target's chest, and the stick swings it to either side.
#ifndef LOCKON_CAMERA_H
#define LOCKON_CAMERA_H

#include "lockon/types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lockon_camera lockon_camera;

// A field that is zero takes the default in brackets.
typedef struct lockon_camera_options {
    float distance_m;  // of the orbit, behind the player [4.2]
    float height_m;    // of the orbit's middle, above the player's centre [1.5]
    float clearance_m; // kept from walls; make it cover the near plane [0.2]
    float switch_s;    // the ease to a new target [0.15]
    float release_s;   // the ease back to the free view [0.2]
    // Above the eye [2]. A server counts a camera up to lockon_hud.camera_height_m, so one that
    // rises higher may look at enemies that it is not sent.
    float max_height_m;
} lockon_camera_options;

// `options` may be NULL. Returns NULL without memory.
LOCKON_API lockon_camera *lockon_camera_create(const lockon_camera_options *options, size_t size);
LOCKON_API void lockon_camera_destroy(lockon_camera *camera);

// As lockon_client_cast: how far a sphere gets along `motion`, 0 to 1, among the kinds of surface
// that have their bit 1 << kind in `surfaces`.
typedef float (*lockon_camera_cast)(void *context, lockon_vec3 from, lockon_vec3 motion,
                                    float radius, uint32_t surfaces);

typedef struct lockon_camera_input {
    float elapsed_s;
    // Of the actors, it reads id, position, radius, height and teleports; of `self` also eye,
    // lock.mode and the aim, for the first view of a new life.
    const lockon_actor *self;          // NULL holds the view
    const lockon_actor *target;        // the lock's; NULL for none
    float turn_right_deg, turn_up_deg; // by the stick or mouse, in this frame
    float assist_reduction;            // 0 for the whole bias of a soft lock, 1 for none
    lockon_camera_cast cast;           // NULL for empty space
    void *context;
} lockon_camera_input;

typedef struct lockon_camera_view {
    lockon_vec3 position;
    lockon_vec3 forward; // of unit length, and never vertical
    float boom; // the share of the orbit's distance that walls leave; fade the player by it
} lockon_camera_view;

// Call it once a frame. The view belongs to the camera. There is always a clear line from its
// position to the player's head.
LOCKON_API const lockon_camera_view *
lockon_camera_update(lockon_camera *camera, const lockon_camera_input *input, size_t size);

#ifdef __cplusplus
}
#endif

#endif
