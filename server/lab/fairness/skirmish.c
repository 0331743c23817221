#include "skirmish.h"

#include <string.h>

#include "math/trig.h"

enum { PLAYER = 1, REMEMBERED_TICKS = 256, PROJECTILE_CAPACITY = 1024 };

static const float STICK_TURN_DEG_S = 180, AIM_ERROR_DEG = 12, AIM_ERROR_LASTS_S = 0.3f;
static const float KEPT_SHARE_OF_REACH = 0.8f, FARTHEST_KEPT_M = 15, CIRCLING = 0.4f;

typedef struct modelled_player {
    const skirmish_plan *plan;
    rng random;
    int32_t reaction_ticks, next_press_tick, next_lock_tick;
    float yaw_deg, error_deg, side;
    vec3 seen[REMEMBERED_TICKS]; // the quarry's place, by tick
} modelled_player;

static const lockon_actor *actor_of(const world *w, const lockon_player *player) {
    const lockon_actor *a = player ? world_find_actor(w, player->actor_id) : NULL;
    return a && a->action != LOCKON_ACTION_DEAD ? a : NULL;
}

// Several enemies of one kind are numbered: "grunt 1".
static const lockon_player *find_quarry(const world *w, const char *kind) {
    size_t count, length = strlen(kind);
    for (const lockon_player *p = world_players(w, &count); count; count--, p++)
        if (p->npc && strncmp(p->name, kind, length) == 0 &&
            (!p->name[length] || strcmp(p->name + length, " 1") == 0))
            return p;
    return NULL;
}

static vec3 turn_camera(modelled_player *p, int32_t tick, vec3 towards) {
    float rate = (float)p->plan->settings->tick_rate, most_deg = STICK_TURN_DEG_S / rate;
    if (tick % (int32_t)(AIM_ERROR_LASTS_S * rate) == 0)
        p->error_deg = AIM_ERROR_DEG * draw_error(&p->random);
    float off_deg = trig_wrap(vec3_yaw(towards) + p->error_deg - p->yaw_deg);
    p->yaw_deg = trig_wrap(p->yaw_deg + float_clamp(off_deg, -most_deg, most_deg));
    return vec3_from_angles(p->yaw_deg, vec3_pitch(towards));
}

// One press for each reaction time, since the player must see what the last one did.
static uint32_t work_the_lock(modelled_player *p, int32_t tick, const lockon_actor *me,
                              const lockon_actor *quarry) {
    bool hard = me->lock.mode == LOCKON_MODE_HARD;
    if (hard && me->lock.target_id == quarry->id) p->next_lock_tick = tick + p->reaction_ticks;
    if (!p->plan->hard_lock || tick < p->next_lock_tick) return 0;
    p->next_lock_tick = tick + p->reaction_ticks;
    if (!hard) return LOCKON_BUTTON_LOCK;
    float rightwards = vec3_dot(vec3_right_of(me->aim), vec3_sub(quarry->position, me->position));
    return rightwards > 0 ? LOCKON_BUTTON_CYCLE_RIGHT : LOCKON_BUTTON_CYCLE_LEFT;
}

static lockon_input decide(modelled_player *p, int32_t tick, const lockon_actor *me,
                           const lockon_actor *quarry) {
    const settings *s = p->plan->settings;
    p->seen[tick % REMEMBERED_TICKS] = quarry->position;
    int32_t then = tick > p->reaction_ticks ? tick - p->reaction_ticks : 0;
    vec3 eye = vec3_add(me->position, (vec3){0, me->eye, 0});
    vec3 towards = vec3_sub(p->seen[then % REMEMBERED_TICKS], eye);

    lockon_input input = {.held = LOCKON_BUTTON_ATTACK,
                          .pressed = work_the_lock(p, tick, me, quarry)};
    if (tick == 0 || me->lock.mode == LOCKON_MODE_HARD) p->yaw_deg = vec3_yaw(me->aim);
    if (me->lock.mode != LOCKON_MODE_HARD) input.aim = turn_camera(p, tick, towards);

    float reach_m = weapon_range_m(&s->weapons[me->weapon], s->tick_rate);
    float kept_m = float_min(KEPT_SHARE_OF_REACH * reach_m, FARTHEST_KEPT_M);
    float ahead = float_clamp(vec3_length(towards) - kept_m, -0.5f, 1);
    vec3 forward = vec3_unit_or(vec3_horizontal(towards), me->facing);
    vec3 move =
        vec3_add_scaled(vec3_scale(forward, ahead), vec3_right_of(forward), p->side * CIRCLING);
    input.move = vec3_scale(move, 1 / float_max(vec3_length(move), 1));

    if (vec3_length(towards) <= reach_m && me->action == LOCKON_ACTION_IDLE &&
        tick >= p->next_press_tick) {
        input.pressed |= LOCKON_BUTTON_ATTACK;
        p->next_press_tick = tick + p->reaction_ticks;
    }
    return input;
}

static void tally(const world *w, lockon_id me, lockon_id quarry, bool was_locked,
                  skirmish_result *out) {
    size_t count;
    for (const lockon_event *e = world_events(w, &count); count; count--, e++) {
        if (e->actor_id != me) continue;
        if (e->type == LOCKON_EVENT_DAMAGE && e->verdict == LOCKON_VERDICT_OK) {
            out->stray_hits += e->other_id != quarry;
            if (e->other_id == quarry && !out->hits++) out->first_hit_tick = out->ticks;
        }
        if (e->type != LOCKON_EVENT_LOCK || !was_locked || e->lock.target_id == quarry) continue;
        was_locked = false;
        out->losses += e->lock.break_reason != LOCKON_BREAK_TARGET_DIED &&
                       e->lock.break_reason != LOCKON_BREAK_OWNER_DIED;
    }
    const lockon_actor *a = world_find_actor(w, me);
    out->locked_ticks += a && a->lock.target_id == quarry;
    out->ticks++;
}

// Seats the player and starts play. The enemies come in the tick after.
static void enter(world *w, const skirmish_plan *plan) {
    const command entrance[] = {
        {COMMAND_JOIN, PLAYER,
         .join = {.name = "player",
                  .team = COMMAND_ANY,
                  .class_index = (int32_t)(plan->class - plan->settings->classes),
                  .preferences.hard_lock_off = !plan->hard_lock}},
        {COMMAND_MATCH, .match = MATCH_START},
    };
    world_step(w, entrance, 2);
    world_step(w, NULL, 0);
}

bool skirmish_play(const skirmish_plan *plan, uint64_t seed, skirmish_result *out,
                   lockon_error *error) {
    world *w = world_create(&(world_plan){.settings = plan->settings,
                                          .map = plan->map,
                                          .navigation = plan->navigation,
                                          .match_id = "encounter",
                                          .seed = seed,
                                          .player_capacity = 1,
                                          .projectile_capacity = PROJECTILE_CAPACITY},
                            error);
    if (!w) return false;
    modelled_player p = {.plan = plan, .random = {hash_mix(seed)}};
    p.side = rng_below(&p.random, 2) ? 1 : -1;
    p.reaction_ticks = draw_reaction_ticks(&plan->person, plan->settings->tick_rate, &p.random);
    p.reaction_ticks = (int32_t)float_clamp((float)p.reaction_ticks, 1, REMEMBERED_TICKS - 1);
    p.next_lock_tick = p.reaction_ticks;
    *out = (skirmish_result){.first_hit_tick = -1};
    for (enter(w, plan); out->ticks < plan->duration_ticks;) {
        const lockon_actor *me = actor_of(w, world_find_player(w, PLAYER));
        const lockon_actor *quarry = actor_of(w, find_quarry(w, plan->quarry));
        if (!me || !quarry) break;
        const command input = {
            COMMAND_INPUT, PLAYER,
            .input = {decide(&p, out->ticks, me, quarry), .claim_current = true}};
        lockon_id my_id = me->id, quarry_id = quarry->id;
        bool was_locked = me->lock.target_id == quarry_id;
        world_step(w, &input, 1);
        tally(w, my_id, quarry_id, was_locked, out);
    }
    world_destroy(w);
    return out->ticks > 0 || error_fail(error, "the player or %s never came to life", plan->quarry);
}
