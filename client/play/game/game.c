#include "game.h"

#include "base/error.h"
#include "follow.h"
#include "lob.h"
#include "math/shapes.h"
#include "math/trig.h"

#define AIM_RANGE_M 150.f
#define USUAL_HEIGHT_M 1.8f
#define ZOOM_HALF_LIFE_S 0.04f
#define FOLLOW_AFTER_S 2.f

bool game_connect(game *g, const lockon_client_options *options, int64_t now_us,
                  lockon_error *error) {
    *g = (game){.view.forward = {1, 0, 0}, .camera_scale = 1};
    g->client = lockon_client_connect(options, sizeof *options, now_us, error);
    if (!g->client) return false;
    g->status = lockon_client_get_status(g->client);
    g->camera = lockon_camera_create(NULL, 0);
    if (g->camera) return true;
    game_leave(g);
    return error_fail(error, "out of memory");
}

void game_leave(game *g) {
    lockon_client_destroy(g->client);
    lockon_camera_destroy(g->camera);
    *g = (game){0};
}

bool game_is_watching(const game *g) {
    return g->status->arena && !g->status->player_id;
}

bool game_is_hard_locked(const game *g) {
    return g->self && g->self->lock.mode == LOCKON_MODE_HARD;
}

bool game_is_friend(const game *g, lockon_id player_id, uint32_t team) {
    return (player_id && player_id == g->player_id) || (team != LOCKON_NO_TEAM && team == g->team);
}

const char *game_player_name(const game *g, lockon_id player_id) {
    const lockon_player *player = lockon_client_find_player(g->client, player_id);
    return player ? player->name : "";
}

const lockon_weapon *game_weapon(const game *g) {
    const lockon_hud_slot *slot = lockon_client_hud_slot(g->client, g->loadout.in_hand);
    return slot ? lockon_client_weapon(g->client, slot->weapon) : NULL;
}

vec3 game_ray_end(const game *g, vec3 from, vec3 direction, float range_m) {
    vec3 ray = vec3_scale(direction, range_m);
    return vec3_add_scaled(from, ray, lockon_client_cast(g->client, from, ray, 0, SOLID_SURFACES));
}

bool game_sees(const game *g, vec3 from, vec3 to) {
    return lockon_client_cast(g->client, from, vec3_sub(to, from), 0, SIGHT_SURFACES) == 1;
}

// What the crosshair covers, from the player onwards.
static vec3 crosshair_point(const game *g, vec3 eye) {
    const vec3 forward = g->view.forward;
    const float past_player_m = vec3_dot(vec3_sub(eye, g->view.position), forward) + 1;
    const vec3 from = vec3_add_scaled(g->view.position, forward, past_player_m);
    vec3 to = game_ray_end(g, from, forward, AIM_RANGE_M);
    const lockon_actor *a;
    for (size_t i = 0; (a = lockon_client_actor(g->client, i)); i++) {
        capsule body = {a->position, a->radius, a->height};
        float fraction;
        if (a != g->self && a->action != LOCKON_ACTION_DEAD &&
            sweep_sphere_capsule(from, vec3_sub(to, from), 0, body, &fraction))
            to = vec3_lerp(from, to, fraction);
    }
    return to;
}

// Under a hard lock the camera looks short of the target, so only its heading counts. The rest of
// the turn is the server's assist.
static vec3 aim_from(const game *g, vec3 eye) {
    if (game_is_hard_locked(g) && g->target)
        return vec3_from_angles(vec3_yaw(g->view.forward),
                                vec3_pitch(vec3_sub(g->target->position, eye)));
    const vec3 offset = vec3_sub(crosshair_point(g, eye), eye);
    const lockon_weapon *weapon = game_weapon(g);
    // A lofted aim would lift the cone off a soft lock's target.
    const bool lofts = weapon && weapon->gravity_m_s2 > 0 && !g->target;
    return lofts ? lob_aim(weapon, offset) : vec3_unit_or(offset, g->view.forward);
}

// An ability is a weapon that reaches nobody but its owner.
static void survey_loadout(game *g) {
    loadout *l = &g->loadout;
    const lockon_hud_slot *slot;
    l->abilities = 0;
    for (l->count = 0; (slot = lockon_client_hud_slot(g->client, l->count)); l->count++) {
        const lockon_weapon *w = lockon_client_weapon(g->client, slot->weapon);
        if (w && w->range_m == 0 && (w->use_effect || w->use_object))
            l->abilities |= 1u << l->count;
    }
}

static vec3 movement(const game *g, const intent *in) {
    const vec3 ahead = vec3_unit_or(vec3_horizontal(g->view.forward), (vec3){1, 0, 0});
    vec3 move = vec3_add_scaled(vec3_scale(ahead, in->ahead), vec3_right_of(ahead), in->right);
    move = lockon_client_assist_move(g->client, move, ahead);
    if (g->self->flags & LOCKON_FLAG_FLYING)
        move.y = in->held & CONTROL_DESCEND ? -1.f : in->held & LOCKON_BUTTON_JUMP ? 1.f : 0.f;
    return vec3_scale(move, 1 / float_max(vec3_length(move), 1));
}

static bool has_complete_salvo(const game *g) {
    size_t count = 0;
    for (const lockon_mark *mark; (mark = lockon_client_mark(g->client, g->self->id, count));
         count++)
        if (mark->phase != LOCKON_PHASE_LOCKED) return false;
    return count > 0;
}

// A held trigger fires again whenever the weapon would accept it.
static bool fires_again(const game *g, const intent *in) {
    const lockon_hud_slot *slot = lockon_client_hud_slot(g->client, g->loadout.in_hand);
    const lockon_weapon *weapon = game_weapon(g);
    if (!(in->held & LOCKON_BUTTON_ATTACK) || !slot || !slot->ready) return false;
    if (weapon && weapon->max_marks > 0) return has_complete_salvo(g);
    return !slot->needs_lock || g->self->lock.phase == LOCKON_PHASE_LOCKED;
}

// The ability is in hand for this one input. Until it can be used, it keeps the trigger and the
// guard from making the player busy again. False if none is waiting.
static bool use_ability(game *g, lockon_input *input) {
    const lockon_hud_slot *slot = lockon_client_hud_slot(g->client, g->loadout.wanted);
    if (!slot || g->loadout.wanted_s == 0) return false;
    if (slot->magazine == 0 || slot->cooldown_s > g->loadout.wanted_s) return false;
    input->held &= ~(uint32_t)LOCKON_BUTTON_BLOCK;
    input->pressed &= ~(uint32_t)LOCKON_BUTTON_ATTACK;
    if (!slot->ready) return true;
    input->weapon = g->loadout.wanted;
    input->pressed |= LOCKON_BUTTON_ATTACK;
    g->loadout.wanted_s = 0;
    return true;
}

static bool declares_ready(const game *g, const intent *in) {
    const lockon_player *me = lockon_client_find_player(g->client, g->status->player_id);
    const lockon_match *match = lockon_client_match(g->client);
    return in->pressed & LOCKON_BUTTON_JUMP && me && !me->ready && match &&
           match->phase == LOCKON_MATCH_WAITING;
}

static void send_input(game *g, const intent *in) {
    lockon_input input = {.look = in->look,
                          .held = in->held & SERVER_BUTTONS,
                          .pressed = in->pressed & SERVER_BUTTONS,
                          .weapon = g->loadout.in_hand};
    if (declares_ready(g, in)) input.pressed |= LOCKON_BUTTON_READY;
    if (g->self) {
        const vec3 eye = actor_above(g->self, g->self->eye);
        input.move = movement(g, in);
        input.aim = g->aim = aim_from(g, eye);
        input.camera = vec3_sub(g->view.position, eye);
        if (!use_ability(g, &input) && fires_again(g, in)) input.pressed |= LOCKON_BUTTON_ATTACK;
    }
    lockon_client_set_input(g->client, &input, sizeof input);
}

static void send_preferences(game *g, const settings *s) {
    const lockon_preferences p = settings_preferences(s), was = g->preferences;
    if (p.device == was.device && p.hard_lock_off == was.hard_lock_off &&
        p.hold_to_lock == was.hold_to_lock && p.assist_reduction == was.assist_reduction)
        return;
    g->preferences = p;
    lockon_client_choose(g->client, &p, sizeof p, NULL);
}

static float cast_in_map(void *client, vec3 from, vec3 motion, float radius, uint32_t surfaces) {
    return lockon_client_cast(client, from, motion, radius, surfaces);
}

static void fit_camera(game *g) {
    const float scale = float_max(g->self->height / USUAL_HEIGHT_M, 1);
    // To the library, a limit of 0 is none given.
    const float ceiling_m = float_max(lockon_client_hud(g->client)->camera_height_m, 0.01f);
    if (scale == g->camera_scale && ceiling_m == g->camera_ceiling_m) return;
    const lockon_camera_options options = {
        .distance_m = 4.2f * scale, .height_m = 1.5f * scale, .max_height_m = ceiling_m};
    lockon_camera *fitted = lockon_camera_create(&options, sizeof options);
    if (!fitted) return;
    lockon_camera_destroy(g->camera);
    g->camera = fitted;
    g->camera_scale = scale;
    g->camera_ceiling_m = ceiling_m;
}

// Alive or dead, since the camera orbits the dead too.
static const lockon_actor *own_body(const game *g) {
    return game_is_watching(g) ? follow_body(g->client, g->player_id)
                               : lockon_client_self(g->client);
}

static void move_camera(game *g, const intent *in, float elapsed_s) {
    const lockon_camera_input input = {.elapsed_s = elapsed_s,
                                       .self = own_body(g),
                                       .target = g->target,
                                       .turn_right_deg = in->turn_right_deg,
                                       .turn_up_deg = in->turn_up_deg,
                                       .assist_reduction = g->preferences.assist_reduction,
                                       .cast = cast_in_map,
                                       .context = g->client};
    g->view = *lockon_camera_update(g->camera, &input, sizeof input);
    const float zoom = in->held & (LOCKON_BUTTON_PRECISION | LOCKON_BUTTON_FREE_AIM) ? 1.f : 0.f;
    g->zoom = zoom + (g->zoom - zoom) * trig_decay(elapsed_s / ZOOM_HALF_LIFE_S);
}

static void update(game *g, const intent *in, int64_t now_us) {
    lockon_client_update(g->client, now_us);
    g->player_id =
        game_is_watching(g) ? follow_choose(g->client, g->player_id, in) : g->status->player_id;
    const lockon_actor *own = own_body(g);
    g->self = own && own->action != LOCKON_ACTION_DEAD ? own : NULL;
    g->target = g->self ? lockon_client_find_actor(g->client, g->self->lock.target_id) : NULL;
    if (own) g->team = own->team;
    if (g->self) fit_camera(g);
    survey_loadout(g);
}

static void watch(game *g, intent in, int64_t now_us, float elapsed_s) {
    update(g, &in, now_us);
    g->hands_off_s = in.look > 0 ? 0 : g->hands_off_s + elapsed_s;
    if (g->self && !game_is_hard_locked(g) && g->hands_off_s > FOLLOW_AFTER_S)
        in.turn_right_deg += follow_turn_deg(g->view.forward, g->self->aim, elapsed_s);
    move_camera(g, &in, elapsed_s);
    if (!g->player_id) g->view = follow_overview();
}

void game_step(game *g, const intent *in, const settings *s, int64_t now_us, float elapsed_s) {
    g->held = in->held;
    if (game_is_watching(g)) {
        watch(g, *in, now_us, elapsed_s);
        return;
    }
    loadout_choose(&g->loadout, in, elapsed_s);
    send_input(g, in);
    send_preferences(g, s);
    update(g, in, now_us);
    move_camera(g, in, elapsed_s);
}
