#include "navigation/crossing.h"

#include "math/hash.h"

#define LANDED_WITHIN_M 0.3f
#define EARLY 0.75f // of the time in the air, by when it should be over the landing

enum { LONGEST_S = 6 };

static vec3 move_for(const nav_walker *w, vec3 velocity) {
    vec3 move = vec3_scale(velocity, 1 / float_max(w->speed, 0.01f));
    // In the air, no input at all would keep the present speed.
    return vec3_length_squared(move) > 1 || vec3_length_squared(move) < 1e-3f
               ? vec3_scale(vec3_unit_or(move, (vec3){0}), vec3_length(move) > 1 ? 1 : 0.03f)
               : move;
}

// As fast as still lets it stop there.
static vec3 halting_move(const nav_walker *w, vec3 offset) {
    float distance_m = vec3_length(offset);
    float speed = float_min(sqrtf(w->acceleration * distance_m), distance_m * 10);
    return move_for(w, vec3_scale(vec3_unit_or(offset, (vec3){0}), speed));
}

// Until it comes down to `rise_m` above where it is; negative if it never gets that high.
static float flight_s(const nav_walker *w, float up_m_s, float rise_m) {
    float squared = up_m_s * up_m_s - 2 * w->gravity * rise_m;
    return squared < 0 ? -1 : (up_m_s + sqrtf(squared)) / float_max(w->gravity, 0.01f);
}

static float launch_m_s(const nav_walker *w, float height_m) {
    return sqrtf(2 * w->gravity * height_m);
}

static void steer_in_flight(nav_crossing *c, const nav_walker *w, vec3 to_landing, float up_m_s,
                            lockon_input *input) {
    const vec3 offset = vec3_horizontal(to_landing);
    float left_s = flight_s(w, up_m_s, to_landing.y);
    const bool falls_short = vec3_length(offset) - w->radius > left_s * w->speed || left_s < 0;
    if (falls_short && c->move != NAV_DROP && c->air_jumps < w->air_jumps && w->jump_height > 0) {
        const float rising_s = float_max(up_m_s, 0) / float_max(w->gravity, 0.01f);
        const float above_top_m = float_min(to_landing.y - up_m_s * rising_s / 2, w->jump_height);
        left_s = rising_s + flight_s(w, launch_m_s(w, w->jump_height), above_top_m);
        if (up_m_s <= 0) {
            input->pressed |= LOCKON_BUTTON_JUMP;
            c->air_jumps++;
        }
    }
    input->move = move_for(w, vec3_scale(offset, 1 / float_max(EARLY * left_s, 0.1f)));
}

nav_progress nav_cross(nav_crossing *c, const nav_walker *w, const movement_state *state,
                       lockon_input *input) {
    const vec3 feet = vec3_sub(state->position, (vec3){0, w->height / 2, 0});
    const vec3 to_landing = vec3_sub(c->to, feet), to_start = vec3_sub(c->from, feet);
    const bool grounded = state->flags & MOVEMENT_GROUNDED;
    const float level_m = w->step_height + w->radius / 2;
    if (++c->ticks > LONGEST_S * w->tick_rate || float_min(to_landing.y, to_start.y) > w->height)
        return NAV_MISSED;
    if (!c->launched) {
        input->move = halting_move(w, vec3_horizontal(to_start));
        // A round foot on a slope or a stair may never come to rest on the very spot.
        const float within_m = c->ticks > w->tick_rate ? w->radius : NAV_TAKE_OFF_M;
        if (!grounded || vec3_length(vec3_horizontal(to_start)) > within_m ||
            vec3_length(state->velocity) > NAV_TAKE_OFF_M_S)
            return NAV_CROSSING;
        c->launched = true;
        c->ticks = 0;
        if (c->move == NAV_JUMP) input->pressed |= LOCKON_BUTTON_JUMP;
        if (c->move == NAV_SUPER_JUMP) input->pressed |= LOCKON_BUTTON_SUPER_JUMP;
    }
    if (c->move != NAV_DROP && c->ticks <= w->jump_squat_ticks) {
        const float height_m = c->move == NAV_JUMP ? w->jump_height : w->super_jump_height;
        steer_in_flight(c, w, to_landing, launch_m_s(w, height_m), input);
    } else if (!grounded) {
        steer_in_flight(c, w, to_landing, state->velocity.y, input);
    } else if (vec3_length(vec3_horizontal(to_landing)) < LANDED_WITHIN_M) {
        return fabsf(to_landing.y) <= level_m ? NAV_ARRIVED : NAV_MISSED;
    } else if (to_landing.y < -level_m) {
        steer_in_flight(c, w, to_landing, 0, input); // off the edge, no faster than the fall needs
    } else if (to_landing.y > level_m + w->radius) {
        return NAV_MISSED;
    } else {
        input->move = halting_move(w, vec3_horizontal(to_landing));
    }
    return NAV_CROSSING;
}

uint64_t nav_crossing_hash(uint64_t hash, const nav_crossing *c) {
    hash = hash_u64(hash_vec3(hash_vec3(hash, c->from), c->to), c->move);
    return hash_u64(hash_u64(hash_u64(hash, (uint64_t)c->ticks), (uint64_t)c->air_jumps),
                    c->launched);
}
