// A connection and a camera, driven by the player's intent. Nothing here draws.
#ifndef PLAY_GAME_H
#define PLAY_GAME_H

#include "loadout.h"
#include "lockon/camera.h"
#include "lockon/client.h"
#include "math/vec3.h"

enum {
    SOLID_SURFACES = 1 << LOCKON_SURFACE_WALL | 1 << LOCKON_SURFACE_COVER,
    SIGHT_SURFACES = 1 << LOCKON_SURFACE_WALL | 1 << LOCKON_SURFACE_SMOKE, // cover hides nobody
};

typedef struct game {
    lockon_client *client;
    lockon_camera *camera;
    float camera_scale; // it stands further back from a larger body
    float camera_ceiling_m;
    const lockon_client_status *status;
    lockon_camera_view view;
    lockon_id player_id; // whose view it is: the own player, or the one that a spectator follows
    const lockon_actor *self, *target; // NULL when dead, and with no lock; until the next step
    uint32_t team;                     // kept while there is no body
    loadout loadout;
    uint32_t held;
    vec3 aim;
    float zoom;        // 0 to 1, for precision and free aim
    float hands_off_s; // since a spectator last turned the camera
    lockon_preferences preferences;
} game;

bool game_connect(game *g, const lockon_client_options *options, int64_t now_us,
                  lockon_error *error);
void game_leave(game *g);

// Sends the intent, as aimed in the view that was last drawn, and then moves the view on.
void game_step(game *g, const intent *in, const settings *s, int64_t now_us, float elapsed_s);

bool game_is_watching(const game *g);
bool game_is_hard_locked(const game *g);
bool game_is_friend(const game *g, lockon_id player_id, uint32_t team);
const char *game_player_name(const game *g, lockon_id player_id);

// The weapon in hand, or NULL.
const lockon_weapon *game_weapon(const game *g);

// Where a ray stops: at the map, or after `range_m`.
vec3 game_ray_end(const game *g, vec3 from, vec3 direction, float range_m);

bool game_sees(const game *g, vec3 from, vec3 to);

static inline vec3 actor_above(const lockon_actor *a, float height_m) {
    return vec3_add(a->position, (vec3){0, height_m, 0});
}

#endif
