#include "audit.h"

#include <stdlib.h>

#include "math/vec3.h"
#include "sim/armoury.h"
#include "sim/world.h"

// Each is remembered at the remainder of its id, sequence or tick.
enum { LIVES = 128, LOCKS = 256, PLACES = 128, SHOTS = 1024, PLAYERS = 64 };

static const lockon_tick long_ago = INT64_MIN / 2;
static const vec3 cell_low = {-8, 0, 4}, cell_high = {-4, 3, 8};

// When a lock with this sequence last stood.
typedef struct held_lock {
    uint32_t switch_seq;
    lockon_id target_id;
    lockon_tick held, completed;
} held_lock;

// What a life has done with one weapon.
typedef struct account {
    lockon_tick accepted;
    int32_t rounds_spent; // since it could last have reloaded
    int32_t shots_owed, blows_owed;
} account;

typedef struct life {
    lockon_actor last; // as the tick before left it
    lockon_tick born, disturbed, dodged, busy_until;
    int32_t dodge_ticks;
    float speed_m_s, floor_m;
    uint32_t claimed_seq;
    vec3 places[PLACES];
    held_lock locks[LOCKS];
    lockon_tick marked[LIVES];     // when it last had a complete mark on that life
    lockon_tick authorised[LIVES]; // when it last had an attack accepted that could go for that one
    account accounts[MAX_WEAPONS];
} life;

struct audit {
    settings rules;
    lockon_tick now;
    life lives[LIVES];
    lockon_id shot_owners[SHOTS];
    lockon_tick deaths[PLAYERS], last_alive[PLAYERS];
    bool restarted; // in this tick, which gives everyone a new life at once
};

audit *audit_create(const settings *rules) {
    audit *a = calloc(1, sizeof *a);
    if (!a) abort();
    a->rules = *rules;
    for (size_t i = 0; i < PLAYERS; i++) a->deaths[i] = a->last_alive[i] = long_ago;
    return a;
}

void audit_destroy(audit *a) {
    free(a);
}

static life *life_of(const netsim *n, lockon_id actor_id) {
    return &n->audit->lives[actor_id % LIVES];
}

static const class_settings *class_of(const netsim *n, const life *l) {
    return &n->audit->rules.classes[l->last.class_index];
}

static void require(netsim *n, const life *l, bool holds, const char *breach) {
    if (!holds)
        netsim_fail(n, "tick %lld: player %u %s", (long long)n->audit->now, l->last.player_id,
                    breach);
}

static bool is_in_the_window(const netsim *n, lockon_tick tick) {
    return n->audit->now - tick <= n->audit->rules.rules.max_rewind_ticks;
}

static bool is_in_the_cell(vec3 p) {
    return p.x > cell_low.x && p.x < cell_high.x && p.y > cell_low.y && p.y < cell_high.y &&
           p.z > cell_low.z && p.z < cell_high.z;
}

static bool is_the_prisoner(const netsim *n, lockon_id actor_id) {
    return actor_id && is_in_the_cell(life_of(n, actor_id)->last.position);
}

// ---- What is written down before a tick's events are judged

static void begin_life(netsim *n, const world *w, const lockon_actor *actor) {
    audit *a = n->audit;
    life *l = life_of(n, actor->id);
    *l = (life){*actor, a->now, long_ago, long_ago, long_ago, .floor_m = actor->position.y};
    l->last.health = class_of(n, l)->health; // it may have been hit in this very tick
    for (size_t i = 0; i < PLACES; i++) l->places[i] = actor->position;
    for (size_t i = 0; i < LIVES; i++) l->marked[i] = l->authorised[i] = long_ago;
    for (size_t i = 0; i < MAX_WEAPONS; i++) l->accounts[i].accepted = long_ago;
    if (world_find_player(w, actor->player_id)->npc) return;
    require(n, l, class_of(n, l)->playable, "took a class that is not playable");
    require(n, l,
            a->restarted ||
                a->now - a->deaths[actor->player_id % PLAYERS] >= a->rules.match.respawn_ticks,
            "came back too soon");
}

static void note_locks(netsim *n, const world *w, const lockon_actor *actor) {
    life *l = life_of(n, actor->id);
    held_lock *lock = &l->locks[actor->lock.switch_seq % LOCKS];
    if (lock->switch_seq != actor->lock.switch_seq || lock->target_id != actor->lock.target_id)
        *lock = (held_lock){actor->lock.switch_seq, actor->lock.target_id, .completed = long_ago};
    lock->held = n->audit->now;
    if (actor->lock.phase == LOCKON_PHASE_LOCKED) lock->completed = n->audit->now;
    require(n, l, !is_the_prisoner(n, lock->target_id), "locked through a wall");

    lockon_mark marks[MAX_MARKS];
    for (size_t i = 0, count = world_marks(w, actor->id, marks); i < count; i++) {
        if (marks[i].phase == LOCKON_PHASE_LOCKED)
            l->marked[marks[i].target_id % LIVES] = n->audit->now;
        require(n, l, !is_the_prisoner(n, marks[i].target_id), "marked through a wall");
    }
}

// ---- Attacks

static bool carries(const class_settings *c, uint32_t weapon) {
    for (uint32_t slot = 0; slot < c->loadout_count; slot++)
        if (c->loadout[slot] == weapon) return true;
    return false;
}

static void judge_timing(netsim *n, life *l, const weapon_settings *weapon, account *used) {
    lockon_tick now = n->audit->now, since = now - used->accepted;
    require(n, l, l->last.action != LOCKON_ACTION_DEAD, "attacked while dead");
    require(n, l, since >= weapon->cooldown_ticks, "attacked within a cooldown");
    require(n, l, now >= l->busy_until, "attacked within another attack");
    if (weapon->reload_ticks != NEVER_TICKS && since >= weapon->reload_ticks)
        used->rounds_spent = 0;
    require(n, l, weapon->magazine == AMMO_UNLIMITED || ++used->rounds_spent <= weapon->magazine,
            "fired more than a magazine");
    used->accepted = now;
    l->busy_until = now + weapon->startup_ticks + weapon->recovery_ticks;
}

static void judge_claim(netsim *n, life *l, const weapon_settings *weapon, const lockon_event *e) {
    bool needs_lock = weapon->needs_lock != NEEDS_LOCK_NEVER;
    require(n, l, e->lock.target_id || !needs_lock, "fired without the lock that it needs");
    if (!e->lock.target_id) return;
    const held_lock *lock = &l->locks[e->lock.switch_seq % LOCKS];
    require(n, l, lock->switch_seq == e->lock.switch_seq && lock->target_id == e->lock.target_id,
            "claimed a lock that it never had");
    require(n, l, is_in_the_window(n, needs_lock ? lock->completed : lock->held),
            "claimed a lock that it had not had lately");
    require(n, l, e->lock.switch_seq >= l->claimed_seq, "claimed a lock from before its last");
    l->claimed_seq = e->lock.switch_seq;
    l->authorised[e->lock.target_id % LIVES] = n->audit->now;
}

static void judge_salvo(netsim *n, life *l) {
    bool any = false;
    for (size_t i = 0; i < LIVES; i++) {
        if (!is_in_the_window(n, l->marked[i])) continue;
        l->authorised[i] = n->audit->now;
        any = true;
    }
    require(n, l, any, "fired a salvo without a mark");
}

static void judge_attack(netsim *n, life *l, const lockon_event *e) {
    const weapon_settings *weapon = &n->audit->rules.weapons[e->weapon];
    account *used = &l->accounts[e->weapon];
    require(n, l, carries(class_of(n, l), e->weapon), "used a weapon that it does not carry");
    judge_timing(n, l, weapon, used);
    if (weapon->multi_lock.enabled)
        judge_salvo(n, l);
    else
        judge_claim(n, l, weapon, e);
    used->shots_owed += weapon->multi_lock.enabled ? weapon->multi_lock.max : weapon->count;
    used->blows_owed = weapon->cleave == CLEAVE_ALL ? LIVES : 1;
}

static void judge_launch(netsim *n, life *l, const lockon_event *e) {
    const weapon_settings *weapon = &n->audit->rules.weapons[e->weapon];
    account *used = &l->accounts[e->weapon];
    require(n, l, used->shots_owed-- > 0, "launched more than it paid for");
    lockon_tick wait = weapon->startup_ticks + (lockon_tick)MAX_MARKS * weapon->stagger_ticks;
    require(n, l,
            !e->other_id || weapon->select != SELECT_LOCKED ||
                n->audit->now - l->authorised[e->other_id % LIVES] <= wait,
            "launched at a target that it had not claimed");
}

// ---- Hits

static float most_damage(const netsim *n, const life *victim, const lockon_event *e) {
    const settings *rules = &n->audit->rules;
    const weapon_settings *weapon = &rules->weapons[e->weapon];
    float most = fabsf(weapon->damage);
    if (e->weak_point) most *= class_of(n, victim)->weak_points[e->weak_point - 1].damage_scale;
    float counter = 1;
    for (uint32_t i = 0; i < rules->weapon_count; i++) {
        const weapon_settings *its = &rules->weapons[i];
        if (n->audit->now - victim->accounts[i].accepted <=
            its->counter_hit_from_ticks + its->counter_hit_ticks)
            counter = float_max(counter, its->counter_hit_scale);
    }
    for (uint32_t i = 0; i < rules->effect_count; i++)
        most *= float_max(1, rules->effects[i].damage_taken_scale);
    return most * counter;
}

// Wherever the victim has been in the window, and however its body was met.
static bool was_in_reach(const netsim *n, const life *l, const life *victim, float reach_m) {
    lockon_tick now = n->audit->now;
    vec3 eye = vec3_add(l->places[now % PLACES], (vec3){0, l->last.eye, 0});
    for (lockon_tick then = now; then >= 0 && is_in_the_window(n, then + 1); then--)
        if (vec3_distance(eye, victim->places[then % PLACES]) <= reach_m + victim->last.height)
            return true;
    return false;
}

static void judge_hit(netsim *n, life *l, const lockon_event *e) {
    const weapon_settings *weapon = &n->audit->rules.weapons[e->weapon];
    const life *victim = life_of(n, e->other_id);
    require(n, l, !is_the_prisoner(n, e->other_id), "hit through a wall");
    require(n, l, fabsf(e->amount) + e->absorbed <= 1.001f * most_damage(n, victim, e),
            "dealt more than its weapon does");
    if (e->projectile_id) {
        require(n, l, n->audit->shot_owners[e->projectile_id % SHOTS] == e->actor_id,
                "hit with a shot that it never launched");
        return;
    }
    require(n, l, l->accounts[e->weapon].blows_owed-- > 0, "hit without an attack");
    float reach_m = weapon->kind == WEAPON_CHARGE ? l->last.height : weapon->reach_m;
    require(n, l, was_in_reach(n, l, victim, reach_m), "hit from out of reach");
}

// A hit can cancel an attack and throw a body, and so can a parry of one's own blow.
static void disturb(const netsim *n, life *l) {
    l->disturbed = n->audit->now;
    l->busy_until = long_ago;
}

static void note_gift(const netsim *n, life *l, const object_settings *pickup) {
    l->last.health += pickup->health;
    for (size_t i = 0; pickup->rounds && i < n->audit->rules.weapon_count; i++)
        l->accounts[i].rounds_spent = 0;
}

static void judge_event(netsim *n, const lockon_event *e) {
    audit *a = n->audit;
    life *l = life_of(n, e->actor_id);
    bool ok = e->verdict == LOCKON_VERDICT_OK;
    if (e->type == LOCKON_EVENT_MARK && e->lock.phase == LOCKON_PHASE_LOCKED)
        l->marked[e->other_id % LIVES] = a->now;
    if (e->type == LOCKON_EVENT_ATTACK && ok) judge_attack(n, l, e);
    if (e->type == LOCKON_EVENT_LAUNCHED) judge_launch(n, l, e);
    if (e->type == LOCKON_EVENT_LAUNCHED || e->type == LOCKON_EVENT_REFLECTED)
        a->shot_owners[e->projectile_id % SHOTS] = e->actor_id;
    if (e->type == LOCKON_EVENT_DIED) a->deaths[e->player_id % PLAYERS] = a->now;
    // Leaving is as costly as a death. It comes before a tick's action, where a kill comes after.
    if (e->type == LOCKON_EVENT_LEFT && a->last_alive[e->player_id % PLAYERS] == a->now - 1)
        a->deaths[e->player_id % PLAYERS] = a->now - 1;
    if (e->type == LOCKON_EVENT_OBJECT && e->change == LOCKON_OBJECT_TAKEN)
        note_gift(n, l, &a->rules.objects[e->object - 1]);
    if (e->type != LOCKON_EVENT_DAMAGE) return;
    if (e->verdict == LOCKON_VERDICT_PARRIED) disturb(n, l);
    require(n, l, ok || e->amount == 0, "hurt with a hit that was refused");
    if (!ok) return;
    if (e->actor_id && !e->effect && e->weapon != NO_WEAPON) judge_hit(n, l, e);
    life_of(n, e->other_id)->last.health -= e->amount;
    disturb(n, life_of(n, e->other_id));
}

// ---- Bodies

static bool is_rushing(const netsim *n, const life *l) {
    for (uint32_t i = 0; i < n->audit->rules.weapon_count; i++) {
        const weapon_settings *weapon = &n->audit->rules.weapons[i];
        bool carries_its_owner = weapon->kind == WEAPON_LUNGE || weapon->kind == WEAPON_CHARGE ||
                                 weapon->kind == WEAPON_TELEPORT;
        lockon_tick flight = weapon->kind == WEAPON_TELEPORT ? 0 : weapon->lifetime_ticks;
        if (carries_its_owner &&
            n->audit->now - l->accounts[i].accepted <= weapon->startup_ticks + flight + 1)
            return true;
    }
    return false;
}

static void judge_dodge(netsim *n, life *l, const lockon_actor *actor, int32_t dodge_ticks) {
    const movement_settings *m = &class_of(n, l)->movement;
    lockon_tick now = n->audit->now;
    if (dodge_ticks > l->dodge_ticks) {
        require(n, l,
                now - l->dodged >= m->dodge_ticks + m->dodge_cooldown_ticks ||
                    l->disturbed >= l->dodged,
                "dodged within the cooldown");
        l->dodged = now;
    }
    l->dodge_ticks = dodge_ticks;
    require(n, l,
            !(actor->flags & LOCKON_FLAG_INVULNERABLE) ||
                now - l->dodged < m->dodge_invulnerable_ticks ||
                now - l->born <= n->audit->rules.match.spawn_protection_ticks,
            "is invulnerable for too long");
}

// An edge turns a fall aside, which gives the body no more than the speed that it takes away.
static float deflected_m_s(const netsim *n, const life *l, const lockon_actor *actor) {
    if (!(l->last.flags & actor->flags & LOCKON_FLAG_AIRBORNE)) return 0;
    float falling_m_s = class_of(n, l)->movement.gravity / (float)n->tick_rate - l->last.velocity.y;
    if (falling_m_s <= 0) return 0;
    return sqrtf(float_max(0, falling_m_s * falling_m_s - actor->velocity.y * actor->velocity.y));
}

// A body keeps its momentum, so what it may not do is gain speed past what its state allows.
static void judge_movement(netsim *n, life *l, const lockon_actor *actor) {
    const movement_settings *m = &class_of(n, l)->movement;
    float most_m_s = m->speed;
    if (n->audit->now - l->dodged <= m->dodge_ticks) most_m_s = float_max(most_m_s, m->dodge_speed);
    if (actor->flags & LOCKON_FLAG_BOOSTING) most_m_s = float_max(most_m_s, m->boost_speed);
    if (actor->flags & LOCKON_FLAG_FLYING) most_m_s = float_max(most_m_s, m->flight_speed);
    for (uint32_t i = 0; i < n->audit->rules.effect_count; i++)
        if ((actor->effects | l->last.effects) >> i & 1)
            most_m_s *= float_max(1, n->audit->rules.effects[i].speed_scale);
    most_m_s = float_max(most_m_s, l->speed_m_s);

    vec3 step = vec3_sub(actor->position, l->last.position);
    float speed_m_s = vec3_length(vec3_horizontal(actor->velocity));
    bool carried = is_rushing(n, l) || n->audit->now - l->disturbed <= 1;
    bool grounded = !(actor->flags & LOCKON_FLAG_AIRBORNE);
    if (!carried) {
        require(n, l, speed_m_s <= hypotf(most_m_s, deflected_m_s(n, l, actor)) + 0.02f,
                "moved faster than its class");
        require(n, l,
                vec3_length(vec3_horizontal(step)) <=
                    (most_m_s + fabsf(l->last.velocity.y)) / (float)n->tick_rate + 0.01f,
                "went further than one tick allows");
    }
    if (carried || grounded || m->flight) l->floor_m = actor->position.y;
    float top_m = float_max(m->jump_height, m->super_jump_height) +
                  (float)m->air_jumps * m->jump_height + m->step_height;
    require(n, l, actor->position.y <= l->floor_m + top_m, "jumped higher than its class");
    require(n, l, is_in_the_cell(actor->position) == is_in_the_cell(l->last.position),
            "went through a wall");
    l->speed_m_s = speed_m_s;
}

void audit_tick(netsim *n) {
    const world *w = host_world(n->host, 1);
    if (!w) return;
    audit *a = n->audit;
    a->now = world_next_tick(w) - 1;
    size_t actor_count, event_count;
    const lockon_actor *actors = world_actors(w, &actor_count);
    const lockon_event *events = world_events(w, &event_count);
    a->restarted = false;
    for (size_t i = 0; i < event_count; i++) a->restarted |= events[i].type == LOCKON_EVENT_MATCH;

    for (const lockon_actor *actor = actors; actor < actors + actor_count; actor++) {
        if (life_of(n, actor->id)->last.id != actor->id) begin_life(n, w, actor);
        life_of(n, actor->id)->places[a->now % PLACES] = actor->position;
    }
    for (size_t i = 0; i < actor_count; i++) note_locks(n, w, &actors[i]);
    for (size_t i = 0; i < event_count; i++) judge_event(n, &events[i]);
    for (const lockon_actor *actor = actors; actor < actors + actor_count; actor++) {
        life *l = life_of(n, actor->id);
        require(n, l, actor->health <= float_max(l->last.health, 0) + 0.01f,
                "has health that nothing gave it");
        judge_dodge(n, l, actor, world_movement(w, actor->id)->dodge_ticks);
        if (l->born < a->now) judge_movement(n, l, actor);
        if (actor->action != LOCKON_ACTION_DEAD) a->last_alive[actor->player_id % PLAYERS] = a->now;
        l->last = *actor;
    }
}

void audit_view(netsim *n, player *p) {
    const lockon_actor *self = player_actor(p), *seen;
    for (size_t i = 0; self && (seen = lockon_client_actor(p->client, i)); i++) {
        if (seen->player_id == self->player_id || (seen->team && seen->team == self->team))
            continue;
        const life *l = life_of(n, self->id);
        require(n, l, !is_the_prisoner(n, seen->id), "was shown an enemy in a closed cell");
        require(n, l, !(seen->flags & (LOCKON_FLAG_STEALTHED | LOCKON_FLAG_PHASED)),
                "was shown a cloaked enemy");
        require(n, l, seen->lock.mode != LOCKON_MODE_SOFT, "was shown an enemy's soft lock");
    }
}
