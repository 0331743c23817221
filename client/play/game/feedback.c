#include "feedback.h"

#include <stdio.h>
#include <string.h>

#include "sound.h"
#include "words.h"

#define NOTICE_S 1.6f
#define KILL_LINE_S 6.f

static void add_visual(feedback *f, visual e) {
    f->visuals[f->next_visual++ % MAX_VISUALS] = e;
}

float visual_progress(const visual *e) {
    return e->kind != VISUAL_NONE && e->placed ? e->age_s / e->life_s : -1;
}

static void announce(feedback *f, colour c, const char *text, const char *more) {
    f->notice = (notice){.colour = c, .left_s = NOTICE_S};
    snprintf(f->notice.text, sizeof f->notice.text, "%s%s", text, more);
}

// NULL for the ends that the player asked for, or can see.
static const char *break_text(lockon_break_reason reason) {
    switch (reason) {
    case LOCKON_BREAK_TARGET_LEFT: return "the target left";
    case LOCKON_BREAK_TARGET_CLOAKED: return "the target cloaked";
    case LOCKON_BREAK_RULES_CHANGED: return "the rules changed";
    case LOCKON_BREAK_DODGED: return "you dodged";
    case LOCKON_BREAK_HITSTUN: return "a heavy hit";
    case LOCKON_BREAK_OUT_OF_RANGE: return "out of range";
    case LOCKON_BREAK_OUT_OF_CONE: return "out of the cone";
    case LOCKON_BREAK_OCCLUDED: return "out of sight";
    case LOCKON_BREAK_SMOKE: return "smoke";
    case LOCKON_BREAK_JAMMED: return "you are jammed";
    default: return NULL;
    }
}

static bool is_complete(lockon_lock lock) {
    return lock.mode == LOCKON_MODE_HARD && lock.phase == LOCKON_PHASE_LOCKED;
}

static void take_own_lock(feedback *f, lockon_lock lock) {
    const bool changed = lock.target_id != f->lock.target_id;
    if (is_complete(lock) && (changed || !is_complete(f->lock))) {
        f->cues |= 1 << CUE_LOCK_TICK;
        f->notice.left_s = 0;
        f->tally.locks++;
    }
    if (lock.target_id && (changed || lock.mode != f->lock.mode)) f->pulse_left_s = PULSE_S;
    if (changed && f->lock.mode == LOCKON_MODE_HARD && break_text(lock.break_reason))
        announce(f, GREY, "Lock lost: ", break_text(lock.break_reason));
    f->lock = lock;
}

static bool is_jammed(const game *g) {
    return g->self && g->self->flags & LOCKON_FLAG_JAMMED;
}

static const char *no_lock_text(const game *g, const lockon_event *event) {
    const lockon_weapon *weapon = lockon_client_weapon(g->client, event->weapon);
    if (is_jammed(g)) return "You are jammed";
    return weapon && weapon->max_marks > 0 ? "Nothing is marked" : "This weapon needs a lock";
}

static void take_own_attack(feedback *f, const game *g, const lockon_event *event) {
    const lockon_verdict verdict = f->verdict = event->verdict;
    switch (verdict) {
    case LOCKON_VERDICT_OK:
    case LOCKON_VERDICT_BUSY: break;
    case LOCKON_VERDICT_UNFIT_LOCK:
    case LOCKON_VERDICT_NO_LOCK: announce(f, GOLD, no_lock_text(g, event), ""); break;
    case LOCKON_VERDICT_STILL_ACQUIRING: announce(f, GOLD, "Still locking on", ""); break;
    case LOCKON_VERDICT_NO_AMMO: announce(f, GOLD, "Out of ammunition or meter", ""); break;
    case LOCKON_VERDICT_POOL_FULL: announce(f, GOLD, "The arena has no room for more", ""); break;
    case LOCKON_VERDICT_TOO_OLD:
        announce(f, GOLD, "The attack reached the server too late", "");
        break;
    default: announce(f, GOLD, "Attack refused: ", lockon_verdict_name(verdict));
    }
}

static colour colour_of_player(const game *g, lockon_id player_id) {
    const lockon_player *player = lockon_client_find_player(g->client, player_id);
    return player && game_is_friend(g, player_id, player->team) ? FRIEND : FOE;
}

// The own attacks are drawn in the present, and so with no delay.
static void show_strike(feedback *f, const game *g, const lockon_event *attack, float delay_s) {
    const lockon_weapon *weapon = lockon_client_weapon(g->client, attack->weapon);
    if (!weapon || weapon->snapshot_ticks >= 0 || weapon->speed_m_s > 0 || weapon->range_m == 0)
        return;
    add_visual(
        f, (visual){.kind = VISUAL_STRIKE,
                    .age_s = -(float)weapon->startup_ticks / (float)g->status->tick_rate - delay_s,
                    .life_s = 0.18f,
                    .tick = attack->tick,
                    .actor_id = attack->actor_id,
                    .target_id = attack->lock.target_id,
                    .amount = weapon->range_m,
                    .colour = colour_of_player(g, attack->player_id)});
}

// The actor's newest strike that was made by that tick, or NULL.
static visual *find_strike(feedback *f, lockon_id actor_id, lockon_tick tick) {
    for (size_t back = 1; back <= MAX_VISUALS; back++) {
        visual *e = &f->visuals[(f->next_visual - back) % MAX_VISUALS];
        if (e->kind == VISUAL_STRIKE && e->actor_id == actor_id && e->tick <= tick) return e;
    }
    return NULL;
}

static void take_cue(feedback *f, const game *g, const lockon_event *own) {
    if (own->type != LOCKON_EVENT_ATTACK) return;
    if (own->verdict == LOCKON_VERDICT_OK) {
        f->cues |= 1 << CUE_SHOT;
        show_strike(f, g, own, 0);
        return;
    }
    visual *refused = find_strike(f, own->actor_id, own->tick);
    if (refused && !refused->placed) refused->kind = VISUAL_NONE;
}

// An own strike has been shown by its cue.
static void take_attack(feedback *f, const game *g, const lockon_event *event, bool own) {
    if (event->verdict != LOCKON_VERDICT_OK) return;
    const float tick_s = 1 / (float)g->status->tick_rate, delay_s = g->status->view_delay_ms / 1000;
    if (!own) show_strike(f, g, event, delay_s);
    const lockon_weapon *weapon = lockon_client_weapon(g->client, event->weapon);
    if (!weapon || weapon->snapshot_ticks < 0) return;
    add_visual(f, (visual){.kind = VISUAL_SNAPSHOT,
                           .age_s = -(float)weapon->snapshot_ticks * tick_s - delay_s,
                           .life_s = (float)weapon->lifetime_ticks * tick_s,
                           .actor_id = event->actor_id,
                           .target_id = event->lock.target_id,
                           .colour = colour_of_player(g, event->player_id)});
}

// A weapon that picks its own target names it only at the launch.
static void take_launch(feedback *f, const lockon_event *event) {
    for (visual *e = f->visuals; e < f->visuals + MAX_VISUALS; e++)
        if (e->kind == VISUAL_SNAPSHOT && !e->placed && e->actor_id == event->actor_id)
            e->target_id = event->other_id;
}

static void take_burst(feedback *f, const game *g, const lockon_event *event) {
    const lockon_weapon *weapon = lockon_client_weapon(g->client, event->weapon);
    const bool explodes = weapon && weapon->gravity_m_s2 > 0;
    if (!explodes && (event->cause == LOCKON_END_EXPIRED || event->cause == LOCKON_END_RANGE))
        return;
    add_visual(f, (visual){.kind = VISUAL_BURST,
                           .age_s = -g->status->view_delay_ms / 1000,
                           .life_s = explodes ? 0.5f : 0.3f,
                           .from = event->position,
                           .amount = explodes ? 4 : 1.2f,
                           .colour = colour_of_player(g, event->player_id)});
}

// Draws the actor's strike to where the server says that it ended.
static void end_strike(feedback *f, const lockon_event *event) {
    visual *e = find_strike(f, event->actor_id, event->tick);
    if (!e || e->ended) return;
    e->to = event->position;
    e->ended = true;
}

static void add_spark(feedback *f, const game *g, vec3 at, float radius, colour c) {
    add_visual(f, (visual){.kind = VISUAL_BURST,
                           .age_s = -g->status->view_delay_ms / 1000,
                           .life_s = 0.25f,
                           .from = at,
                           .amount = radius,
                           .colour = c});
}

static void take_miss(feedback *f, const game *g, const lockon_event *event) {
    end_strike(f, event);
    if (event->cause == LOCKON_END_WALL) add_spark(f, g, event->position, 0.4f, GREY);
}

// How a hit went, in the colour of its spark and its number, and a word after that.
static visual hit_style(const lockon_event *event) {
    if (event->amount < 0) return (visual){.colour = GREEN, .note = ""};
    if (event->blocked) return (visual){.colour = GREY, .note = " blocked"};
    if (event->absorbed > 0) return (visual){.colour = CYAN, .note = " shield"};
    if (event->weak_point) return (visual){.colour = RED, .note = " weak point"};
    return (visual){.colour = event->effect ? FIRE : GOLD, .note = ""};
}

// Hits in quick succession add up, since side by side two sixes would read as 66.
static void show_number(feedback *f, const lockon_event *event) {
    visual number = hit_style(event);
    number.kind = VISUAL_NUMBER;
    number.life_s = 0.9f;
    number.actor_id = event->other_id;
    number.amount = event->amount + event->absorbed;
    for (visual *e = f->visuals; e < f->visuals + MAX_VISUALS; e++) {
        if (e->kind != VISUAL_NUMBER || e->actor_id != number.actor_id || e->age_s > FLASH_S)
            continue;
        number.amount += e->amount;
        e->kind = VISUAL_NONE;
    }
    add_visual(f, number);
}

static void take_damage(feedback *f, const game *g, const lockon_event *event, bool own) {
    // The point is zero where it would give away someone who is hidden.
    if (!event->effect && vec3_length_squared(event->position) > 0) {
        if (!event->projectile_id) end_strike(f, event);
        add_spark(f, g, event->position, event->weak_point ? 1 : 0.6f, hit_style(event).colour);
    }
    if (event->other_id == f->actor_id) {
        if (event->verdict == LOCKON_VERDICT_PARRIED) announce(f, GREEN, "Parried", "");
        if (event->amount <= 0) return;
        // A hazard hurts every tick, and a tone that restarts so often only buzzes.
        if (f->hurt_left_s < FLASH_S / 2) {
            f->cues |= 1 << CUE_HURT;
            f->hurt_left_s = FLASH_S;
        }
    } else if (own && (event->amount != 0 || event->absorbed > 0)) {
        show_number(f, event);
        if (event->effect) return; // a burn goes on whatever the player aims at
        f->cues |= 1 << CUE_HIT;
        f->hit_left_s = FLASH_S;
        f->tally.hits++;
    }
}

static void take_diversion(feedback *f, const game *g, const lockon_event *event, bool own) {
    char decoy[WORDS_BYTES];
    words_of_name(lockon_client_object_name(g->client, event->object), decoy);
    if (own) announce(f, GREY, "Your missile went after a decoy: ", decoy);
    if (event->other_id && event->other_id == f->actor_id)
        announce(f, GREEN, "Missile diverted", "");
}

static void take_object(feedback *f, const game *g, const lockon_event *event, bool own) {
    char name[WORDS_BYTES];
    words_of_name(lockon_client_object_name(g->client, event->object), name);
    if (event->change == LOCKON_OBJECT_BROKEN) add_spark(f, g, event->position, 4, LIME);
    if (event->change == LOCKON_OBJECT_TAKEN) add_spark(f, g, event->position, 1.2f, GREEN);
    if (event->change == LOCKON_OBJECT_TAKEN && own) announce(f, GREEN, "Picked up: ", name);
}

static const char *name_of_actor(const game *g, lockon_id actor_id) {
    const lockon_player *player;
    for (size_t i = 0; actor_id && (player = lockon_client_player(g->client, i)); i++)
        if (player->actor_id == actor_id) return player->name;
    return "";
}

static void take_death(feedback *f, const game *g, const lockon_event *event, bool own) {
    const char *victim = game_player_name(g, event->player_id);
    const char *weapon = lockon_client_weapon_name(g->client, event->weapon);
    const bool own_kill = !own && event->other_id && event->other_id == f->actor_id;
    memmove(f->kills + 1, f->kills, (KILL_LINES - 1) * sizeof *f->kills);
    f->kills[0] = (notice){.colour = own ? RED : own_kill ? GOLD : GREY, .left_s = KILL_LINE_S};
    words_of_death(name_of_actor(g, event->other_id), weapon, victim, f->kills[0].text,
                   sizeof f->kills[0].text);
    const lockon_actor *body = lockon_client_find_actor(g->client, event->actor_id);
    if (body)
        add_visual(f, (visual){.kind = VISUAL_BURST,
                               .life_s = 0.6f,
                               .from = body->position,
                               .amount = body->height,
                               .colour = colour_of_player(g, event->player_id)});
    if (!own_kill) return;
    f->tally.kills++;
    announce(f, GOLD, "Eliminated ", victim);
}

static void take_event(feedback *f, const game *g, const lockon_event *event) {
    const bool own = !game_is_watching(g) && event->player_id == g->status->player_id;
    switch (event->type) {
    case LOCKON_EVENT_LOCK:
        if (own) take_own_lock(f, event->lock);
        break;
    case LOCKON_EVENT_LOCK_FAILED:
        if (!own) break;
        f->cues |= 1 << CUE_EMPTY_CLICK;
        announce(f, GREY, is_jammed(g) ? "You are jammed" : "No target in sight", "");
        break;
    case LOCKON_EVENT_ATTACK:
        if (own) take_own_attack(f, g, event);
        take_attack(f, g, event, own);
        break;
    case LOCKON_EVENT_LAUNCHED: take_launch(f, event); break;
    case LOCKON_EVENT_PROJECTILE_ENDED: take_burst(f, g, event); break;
    case LOCKON_EVENT_DAMAGE: take_damage(f, g, event, own); break;
    case LOCKON_EVENT_RAY_ENDED: take_miss(f, g, event); break;
    case LOCKON_EVENT_DIVERTED: take_diversion(f, g, event, own); break;
    case LOCKON_EVENT_OBJECT: take_object(f, g, event, own); break;
    case LOCKON_EVENT_MARK:
        if (own && event->lock.phase == LOCKON_PHASE_LOCKED) f->cues |= 1 << CUE_MARK;
        break;
    case LOCKON_EVENT_DIED: take_death(f, g, event, own); break;
    default: break;
    }
}

// Fixes a visual's place from where the actors are drawn as it starts. False without them.
static bool place(visual *e, const game *g) {
    const lockon_actor *actor = lockon_client_find_actor(g->client, e->actor_id);
    const lockon_actor *target = lockon_client_find_actor(g->client, e->target_id);
    if (e->kind == VISUAL_BURST) return true;
    if (e->kind == VISUAL_SNAPSHOT) {
        if (target) e->to = target->position;
        return target;
    }
    if (!actor) return false;
    e->from = actor_above(actor, actor->eye);
    if (e->ended) return true;
    e->to = target && actor->lock.mode == LOCKON_MODE_HARD
                ? target->position
                : game_ray_end(g, e->from, actor->aim, e->amount);
    return true;
}

static void count_down(float *left_s, float elapsed_s) {
    *left_s = float_max(*left_s - elapsed_s, 0);
}

static void age(feedback *f, float elapsed_s) {
    count_down(&f->pulse_left_s, elapsed_s);
    count_down(&f->hit_left_s, elapsed_s);
    count_down(&f->hurt_left_s, elapsed_s);
    count_down(&f->notice.left_s, elapsed_s);
    for (size_t i = 0; i < KILL_LINES; i++) count_down(&f->kills[i].left_s, elapsed_s);
    for (visual *e = f->visuals; e < f->visuals + MAX_VISUALS; e++) {
        e->age_s += elapsed_s;
        if (e->age_s >= e->life_s) e->kind = VISUAL_NONE;
    }
}

void feedback_step(feedback *f, const game *g, float elapsed_s) {
    age(f, elapsed_s);
    if (g->self && !game_is_watching(g)) f->actor_id = g->self->id;
    const bool locked_on = g->self && g->self->locked_by > 0;
    f->cues = locked_on && !f->locked_on ? 1 << CUE_WARNING : 0;
    f->locked_on = locked_on;
    const bool hunted = g->self && lockon_client_missile(g->client, 0);
    if (hunted && !f->hunted) f->cues |= 1 << CUE_MISSILE;
    f->hunted = hunted;
    for (const lockon_event *own; (own = lockon_client_next_cue(g->client));) take_cue(f, g, own);
    for (const lockon_event *event; (event = lockon_client_next_event(g->client));)
        take_event(f, g, event);
    for (visual *e = f->visuals; e < f->visuals + MAX_VISUALS; e++)
        if (e->kind != VISUAL_NONE && !e->placed && e->age_s >= 0) e->placed = place(e, g);
}
