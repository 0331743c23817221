#include "witness.h"

#include <criterion/criterion.h>
#include <string.h>

#include "plain.h"

// The tick that has just run, with its actors as they were at the event that is being read.
typedef struct review {
    witness *witness;
    lockon_tick tick;
    const input_command *inputs[CHAOS_PLAYERS + 1];
    lockon_actor actors[CHAOS_PLAYERS];
    plain_scene scene;
    bool played; // it was no tick of a pause
} review;

#define require(r, condition) \
    do { \
        if (!(condition)) \
            cr_assert_fail("seed %llu, tick %lld: %s", \
                           (unsigned long long)(r)->witness->chaos->plan.seed, \
                           (long long)(r)->tick, #condition); \
    } while (0)

lockon_lock witness_recall(const witness *w, lockon_id player_id, lockon_tick tick) {
    lockon_tick first = w->chaos->plan.first_tick;
    bool recorded = tick >= first && tick < first + WITNESS_TICKS;
    return recorded ? w->locks[tick - first][player_id] : (lockon_lock){0};
}

static life *life_of(review *r, lockon_id id) {
    require(r, id && id < WITNESS_IDS);
    return &r->witness->lives[id];
}

static lockon_actor *body_of(review *r, lockon_id id) {
    for (size_t i = 0; i < r->scene.count; i++)
        if (r->actors[i].id == id) return &r->actors[i];
    return NULL;
}

typedef struct ruling {
    lockon_verdict verdict;
    bool forged;       // it was not so, at the tick at which it is judged
    bool without_lock; // the weapon fires all the same
    bool raised, swapped;
} ruling;

static uint32_t profile_of(const review *r, uint32_t weapon) {
    int32_t own = r->scene.settings->weapons[weapon].profile;
    return own < 0 ? 0 : (uint32_t)own;
}

// The tick at which a claim's lock is judged. Every claim that is in order moves the floor.
static lockon_tick judged_tick(review *r, life *owner, const input_command *input) {
    const lockon_claim *c = &input->claim;
    long double edge =
        r->tick - fmaxl(0, fminl(input->window_ticks, r->scene.settings->rules.max_rewind_ticks));
    long double lock = fmaxl(c->lock_tick, edge);
    owner->lock_floor = owner->has_claimed ? fmaxl(lock, owner->lock_floor) : lock;
    owner->has_claimed = true;
    return (lockon_tick)owner->lock_floor;
}

static lockon_verdict falsehood(const lockon_claim *c, lockon_lock then) {
    if (!then.target_id) return LOCKON_VERDICT_NO_LOCK;
    if (c->lock_target_id != then.target_id) return LOCKON_VERDICT_WRONG_TARGET;
    return c->switch_seq != then.switch_seq ? LOCKON_VERDICT_WRONG_SEQ : LOCKON_VERDICT_OK;
}

static ruling rule_on(review *r, const lockon_event *e) {
    const input_command *input = r->inputs[e->player_id];
    const lockon_claim *c = &input->claim;
    life *owner = life_of(r, e->actor_id);
    bool needs_lock = r->scene.settings->weapons[e->weapon].needs_lock != NEEDS_LOCK_NEVER;
    if (c->lock_tick > r->tick || (long double)c->view_tick + c->view_fraction > c->lock_tick)
        return (ruling){LOCKON_VERDICT_FUTURE_TICK, .forged = true};
    lockon_tick tick = judged_tick(r, owner, input);
    ruling out = {.raised = tick != c->lock_tick};
    if (!c->lock_target_id && !needs_lock) return out;

    lockon_lock then =
        tick == r->tick ? owner->lock : witness_recall(r->witness, e->player_id, tick);
    out.verdict = falsehood(c, tick < owner->born_tick ? (lockon_lock){0} : then);
    out.forged = out.verdict != LOCKON_VERDICT_OK;
    if (out.forged && out.raised) {
        out.without_lock = !needs_lock;
        out.verdict = needs_lock ? LOCKON_VERDICT_TOO_OLD : LOCKON_VERDICT_OK;
    }
    if (out.forged) return out;

    const life *target = life_of(r, then.target_id);
    lockon_tick row = tick - r->witness->chaos->plan.first_tick;
    out.swapped =
        tick < r->tick && r->witness->profiles[row][e->player_id] != profile_of(r, e->weapon);
    bool ended = out.swapped && owner->lock.switch_seq != then.switch_seq;
    out.without_lock = ended && !needs_lock;
    if (out.without_lock) return out;
    if (needs_lock && then.phase != LOCKON_PHASE_LOCKED) {
        out.verdict = LOCKON_VERDICT_STILL_ACQUIRING;
        return out;
    }
    if (!target->alive || target->cloaked_tick >= tick) {
        out.verdict = LOCKON_VERDICT_TARGET_GONE;
    } else if (ended) {
        out.verdict = LOCKON_VERDICT_UNFIT_LOCK;
    } else if (out.swapped && needs_lock && owner->lock.phase != LOCKON_PHASE_LOCKED) {
        out.verdict = LOCKON_VERDICT_STILL_ACQUIRING;
    }
    return out;
}

static void review_attack(review *r, const lockon_event *e) {
    tally *t = r->witness->tally;
    t->verdicts[e->verdict]++;
    ruling deserved = rule_on(r, e);
    // These say nothing of the claim, so they do not count towards the forgeries refused.
    if (e->verdict == LOCKON_VERDICT_BUSY || e->verdict == LOCKON_VERDICT_POOL_FULL) return;
    require(r, e->verdict == deserved.verdict);
    lockon_id claimed_id = r->inputs[e->player_id]->claim.lock_target_id;
    require(r, e->lock.target_id == (deserved.without_lock ? 0 : claimed_id));
    t->forged += deserved.forged;
    if (e->verdict != LOCKON_VERDICT_OK) return;
    require(r, !deserved.forged || !e->lock.target_id);
    t->fired_without += deserved.without_lock;
    t->raised_accepted += deserved.raised && e->lock.target_id;
    t->swapped_accepted += deserved.swapped && e->lock.target_id;
    life *owner = life_of(r, e->actor_id);
    require(r, owner->alive);
    owner->attack =
        (accepted_attack){r->tick, e->actor_id, e->lock.target_id, e->lock.switch_seq, e->weapon};
}

static void review_launch(review *r, const lockon_event *e) {
    const accepted_attack *cause = &life_of(r, e->actor_id)->attack;
    require(r, cause->actor_id && cause->tick == r->tick && cause->target_id == e->other_id);
    require(r, e->projectile_id < WITNESS_IDS);
    r->witness->projectiles[e->projectile_id] = *cause;
}

static void review_damage(review *r, const lockon_event *e) {
    const accepted_attack *cause = e->projectile_id ? &r->witness->projectiles[e->projectile_id]
                                                    : &life_of(r, e->actor_id)->attack;
    require(r, e->projectile_id || cause->tick == r->tick);
    require(r, cause->actor_id == e->actor_id && cause->weapon == e->weapon);
    require(r, cause->target_id == e->lock.target_id && cause->switch_seq == e->lock.switch_seq);
    require(r, !r->scene.settings->weapons[e->weapon].converge || e->other_id == cause->target_id);
    require(r, e->verdict == LOCKON_VERDICT_OK || e->amount == 0);
    life_of(r, e->other_id)->health -= e->amount;
    r->witness->tally->hits += e->amount > 0;
}

// A driven actor may have been turned since, and the plain version does not know recent damage.
static void review_choice(review *r, const lockon_event *e) {
    const lockon_actor *a = body_of(r, e->actor_id), *target = body_of(r, e->lock.target_id);
    if (e->player_id % 2 == 0) return;
    require(r, !e->lock.target_id || plain_allows_switch(&r->scene, a, target));
    if (e->lock.break_reason == LOCKON_BREAK_SWITCHED ||
        r->scene.settings->profiles[a->profile].weights.damage > 0)
        return;
    require(r, plain_allows_pick(&r->scene, a, e->lock.target_id));
    r->witness->tally->judged_picks++;
}

static void review_lock(review *r, const lockon_event *e) {
    life *owner = life_of(r, e->actor_id);
    lockon_lock before = owner->lock, now = e->lock;
    owner->lock = now;
    require(r, now.switch_seq == before.switch_seq + (now.target_id != before.target_id));
    require(r, !now.target_id == (now.mode == LOCKON_MODE_NONE));
    if (now.target_id == before.target_id) {
        require(r, now.break_reason == before.break_reason);
        require(r, now.mode != before.mode || now.phase != before.phase);
        return;
    }
    require(r, !before.target_id == (now.break_reason == LOCKON_BREAK_NONE));
    r->witness->tally->breaks[now.break_reason]++;
    owner->hidden_ticks = 0;
    if (!now.target_id) return;
    require(r, owner->alive && life_of(r, now.target_id)->alive);
    review_choice(r, e);
}

static void end_life(review *r, lockon_id id) {
    if (!id) return;
    life_of(r, id)->alive = false;
    if (body_of(r, id)) body_of(r, id)->health = 0;
}

static void review_spawn(review *r, const lockon_event *e) {
    require(r, !life_of(r, e->actor_id)->player_id);
    for (lockon_id id = 1; id < e->actor_id; id++)
        if (r->witness->lives[id].player_id == e->player_id) end_life(r, id);
    life *l = life_of(r, e->actor_id);
    l->player_id = e->player_id;
    l->born_tick = r->tick;
    l->alive = true;
    l->health = 100;
}

static void review_event(review *r, const lockon_event *e) {
    switch (e->type) {
    case LOCKON_EVENT_SPAWNED: review_spawn(r, e); break;
    case LOCKON_EVENT_LEFT:
    case LOCKON_EVENT_DIED: end_life(r, e->actor_id); break;
    case LOCKON_EVENT_LOCK: review_lock(r, e); break;
    case LOCKON_EVENT_ATTACK: review_attack(r, e); break;
    case LOCKON_EVENT_LAUNCHED: review_launch(r, e); break;
    case LOCKON_EVENT_DAMAGE: review_damage(r, e); break;
    default: break;
    }
}

static void review_held_lock(review *r, const lockon_actor *a) {
    const targeting_profile *profile = &r->scene.settings->profiles[a->profile];
    const lockon_actor *target = body_of(r, a->lock.target_id);
    require(r, target && target != a && plain_targets(profile, a, target));
    require(r, life_of(r, target->id)->cloaked_tick < r->tick);
    if (world_match(r->witness->chaos->world)->phase == LOCKON_MATCH_PAUSED) return;
    require(r, plain_distance_m(a, target) <= profile->break_range_m + 1e-3);
    uint32_t blockers = plain_blockers(&r->scene, profile, a, target);
    int32_t *hidden_ticks = &life_of(r, a->id)->hidden_ticks;
    *hidden_ticks = blockers ? *hidden_ticks + 1 : 0;
    require(r, !(blockers & MAP_SMOKE) && *hidden_ticks <= profile->occlusion_grace_ticks);
}

// A lock is complete only once the weapon in hand could have completed it.
static void review_phase(review *r, const lockon_actor *a, lockon_lock before) {
    life *l = life_of(r, a->id);
    if (!r->played) return;
    const targeting_profile *profile = &r->scene.settings->profiles[profile_of(r, a->weapon)];
    bool swapped = l->profile != profile_of(r, a->weapon);
    l->profile = profile_of(r, a->weapon);
    if (!a->lock.target_id || a->lock.switch_seq != before.switch_seq) {
        l->held_ticks = l->soft_ticks = 0;
        l->on_trial = false;
        l->soft_time_counts = true;
    } else {
        l->held_ticks++;
        l->soft_ticks += before.mode == LOCKON_MODE_SOFT;
        l->on_trial |= swapped;
        if (swapped) l->soft_time_counts = profile->soft != SOFT_NEVER;
    }
    if (!a->lock.target_id) return;
    bool due = l->held_ticks - (l->soft_time_counts ? 0 : l->soft_ticks) >= profile->lock_ticks;
    bool locked = a->lock.phase == LOCKON_PHASE_LOCKED;
    require(r, l->on_trial ? due || !locked : due == locked);
    if (!l->on_trial || !locked) return;
    l->on_trial = false;
    lockon_actor target = *body_of(r, a->lock.target_id);
    target.health = 1; // it may have been killed since
    if (a->player_id % 2) require(r, plain_allows_switch(&r->scene, a, &target));
    r->witness->tally->trials_passed++;
}

static void review_actor(review *r, const lockon_actor *a) {
    const life *l = life_of(r, a->id);
    require(r, vec3_is_finite(a->position) && vec3_is_finite(a->velocity));
    require(r, fabsf(vec3_length(a->aim) - 1) < 1e-4f && fabsf(vec3_length(a->facing) - 1) < 1e-4f);
    require(r, a->lock.progress >= 0 && a->lock.progress <= 1);
    require(r, a->health == (l->alive ? l->health : 0));
    require(r, a->lock.target_id == l->lock.target_id && a->lock.switch_seq == l->lock.switch_seq);
    require(r, a->lock.mode == l->lock.mode && a->lock.phase == l->lock.phase);
    lockon_tick row = r->tick - r->witness->chaos->plan.first_tick;
    bool newborn = l->born_tick == r->tick;
    review_phase(r, a, witness_recall(r->witness, a->player_id, newborn ? -1 : r->tick - 1));
    r->witness->locks[row][a->player_id] = l->lock;
    r->witness->profiles[row][a->player_id] = (uint8_t)l->profile;
    if (a->lock.target_id) review_held_lock(r, a);
}

void witness_tick(witness *w, const command *commands, size_t count) {
    const chaos *c = w->chaos;
    review r = {w, world_next_tick(c->world) - 1,
                .scene = {c->settings, c->map, .actors = r.actors},
                .played = world_match(c->world)->phase != LOCKON_MATCH_PAUSED};
    for (size_t i = 0; i < count; i++)
        if (commands[i].type == COMMAND_INPUT) r.inputs[commands[i].player_id] = &commands[i].input;
    const lockon_actor *actors = world_actors(c->world, &r.scene.count);
    for (size_t i = 0; i < r.scene.count; i++) {
        life *l = life_of(&r, actors[i].id);
        if (!l->player_id) l->cloaked_tick = -1;
        if (actors[i].flags & (LOCKON_FLAG_STEALTHED | LOCKON_FLAG_PHASED))
            l->cloaked_tick = r.tick;
        r.actors[i] = actors[i];
        r.actors[i].health = l->alive || !l->player_id; // until its death is read
    }
    const lockon_event *events = world_events(c->world, &count);
    for (size_t i = 0; i < count; i++) {
        const evidence *reasons = world_evidence(c->world, i);
        if (events[i].type != LOCKON_EVENT_LOCK_FAILED) {
            review_event(&r, &events[i]);
        } else if (reasons->decisive.what != MEASURE_HARD_LOCK_FORBIDDEN) {
            review_choice(&r, &events[i]);
        }
        bool refused = events[i].verdict != LOCKON_VERDICT_OK;
        require(&r, reasons || !refused);
    }
    for (size_t i = 0; i < r.scene.count; i++) review_actor(&r, &actors[i]);
    for (size_t i = 0; i < world_projectile_count(c->world); i++)
        require(&r, vec3_is_finite(world_projectile(c->world, i).position));
}
