// What one frame is drawn from and into.
#ifndef PLAY_FRAME_H
#define PLAY_FRAME_H

#include "game/feedback.h"
#include "game/game.h"
#include "graphics/canvas.h"

typedef struct frame {
    const game *game;
    const settings *settings;
    const feedback *feedback;
    lens lens;
    float elapsed_s;
    float time_s; // for what turns or drifts; it starts afresh every ten minutes
    float beat;   // from 0 to 1 and back, twice a second, for what throbs
    mesh *figures, *haze;
    canvas *canvas;
} frame;

// A round patch of light that faces the eye.
static inline void frame_glow(const frame *f, vec3 centre, float radius, colour c) {
    mesh_blot(f->haze, centre, vec3_scale(f->lens.right, radius), vec3_scale(f->lens.up, radius),
              c);
}

static inline colour frame_actor_colour(const frame *f, const lockon_actor *a) {
    return game_is_friend(f->game, a->player_id, a->team) ? FRIEND : FOE;
}

// Of the ring round a target, in points.
static inline float reticle_radius(const frame *f) {
    return settings_in_use(f->settings)->large_reticle ? 40 : 24;
}

#endif
