#include "pilot.h"

#include "math/sphere.h"

enum { THOUGHTS_A_SECOND = 10 };

pilot pilot_create(behaviour kind, navigator *shared, uint64_t seed) {
    pilot p = {.behaviour = kind, .navigator = shared, .random = {seed}};
    p.think_clock = rng_below(&p.random, 6); // so that those who join together think apart
    return p;
}

static int32_t tick_rate_of(const lockon_client *client) {
    return (int32_t)client_welcome(client)->tick_rate;
}

static const lockon_actor *next_actor(void *client, size_t *cursor) {
    return lockon_client_actor(client, (*cursor)++);
}

static const lockon_actor *find_actor(void *client, lockon_id id) {
    return lockon_client_find_actor(client, id);
}

static brain_weapon describe_weapon(void *client, uint32_t index) {
    const arena_summary *arena = client_summary(client);
    if (index >= arena->weapon_count) return (brain_weapon){0};
    const weapon_summary *weapon = &arena->weapons[index];
    return (brain_weapon){.kind = weapon->kind,
                          .needs_lock = weapon->needs_lock != NEEDS_LOCK_NEVER,
                          .heals = weapon->damage < 0,
                          .harmless = weapon->damage == 0,
                          .range_m = weapon->range_m,
                          .speed_m_s = weapon->speed_m_s,
                          .startup_ticks = weapon->startup_ticks,
                          .max_marks = weapon->max_marks,
                          .countermeasures = weapon->countermeasures};
}

static bool clouded(void *client, vec3 from, vec3 to) {
    const lockon_object *o;
    for (size_t i = 0; (o = lockon_client_object(client, i)); i++) {
        if (o->kind == LOCKON_OBJECT_SMOKE &&
            sphere_meets((sphere){o->position, o->radius}, from, vec3_sub(to, from), 0))
            return true;
    }
    return false;
}

static brain_marks count_marks(const lockon_client *client, lockon_id actor_id) {
    brain_marks counted = {0};
    const lockon_mark *mark;
    for (size_t i = 0; (mark = lockon_client_mark(client, actor_id, i)); i++)
        brain_count_mark(&counted, mark);
    return counted;
}

static void sense_slots(lockon_client *client, brain_senses *s) {
    const arena_summary *arena = client_summary(client);
    const combat_status *own = &client_own_state(client)->combat;
    for (; s->slot_count < own->slot_count; s->slot_count++) {
        const slot_status *status = &own->slots[s->slot_count];
        const lockon_hud_slot *hud = lockon_client_hud_slot(client, s->slot_count);
        bool spent = status->weapon >= arena->weapon_count ||
                     arena->weapons[status->weapon].meter_cost > own->meter ||
                     (status->magazine == 0 && status->reserve == 0);
        s->slots[s->slot_count] = (brain_slot){status->weapon, hud && hud->ready, spent};
        s->countermeasures |= describe_weapon(client, status->weapon).countermeasures;
    }
}

// It passes over the one that it has judged, which it may go on seeing for a round trip.
static const lockon_projectile *next_missile(const pilot *p, lockon_client *client,
                                             const lockon_actor *self) {
    const lockon_projectile *soonest = NULL, *shot;
    for (size_t i = 0; (shot = lockon_client_projectile(client, i)); i++) {
        if (shot->target_id != self->id || shot->id == p->brain.guard.judged_missile_id) continue;
        if (!soonest || brain_arrival_s(shot, self) < brain_arrival_s(soonest, self))
            soonest = shot;
    }
    return soonest;
}

static brain_body body_of(const pilot *p, const lockon_client *client) {
    const class_summary *class = &client_summary(client)->classes[p->class_index];
    return (brain_body){
        client_predicted(client),
        {client_map(client), &class->movement, class->body, .tick_rate = tick_rate_of(client)},
        p->mesh,
        p->lag_s};
}

// A load test's figures compare only while each bot keeps to the same weapons.
static void begin_life(pilot *p, const lockon_client *client, const lockon_actor *self) {
    brain_habits habits = brain_player_habits(tick_rate_of(client));
    habits.one_weapon = true;
    habits.no_countermeasures = p->behaviour == BEHAVIOUR_CHEATER; // few have a claim to forge
    if (p->behaviour == BEHAVIOUR_DODGER) habits.skill = 1;
    p->brain = brain_create(habits, rng_next(&p->random), self->aim);
    p->life = self->id;
}

static void think(pilot *p, lockon_client *client, int32_t interval_ticks) {
    const arena_summary *arena = client_summary(client);
    const lockon_actor *self = lockon_client_self(client);
    p->plays = self && self->action != LOCKON_ACTION_DEAD &&
               self->class_index < arena->class_count && self->profile < arena->profile_count;
    if (!p->plays) return;
    if (self->id != p->life) begin_life(p, client, self);

    const class_summary *class = &arena->classes[self->class_index];
    int32_t tick_rate = tick_rate_of(client), search_work = 1;
    float waiting_ticks = 1 + (float)client_welcome(client)->snapshot_ticks / 2;
    p->lag_s =
        lockon_client_get_status(client)->round_trip_ms / 1000 + waiting_ticks / (float)tick_rate;
    p->class_index = self->class_index;
    p->mesh = navigator_find(p->navigator, client_map(client),
                             nav_walker_of(class->body, &class->movement, tick_rate));
    const lockon_match *match = lockon_client_match(client);
    p->brain.habits.holds_fire = p->holds_fire || p->behaviour == BEHAVIOUR_DODGER ||
                                 (match && match->phase >= LOCKON_MATCH_PAUSED);
    brain_senses senses = {.body = body_of(p, client),
                           .self = self,
                           .profile = &arena->profiles[self->profile],
                           .marks = count_marks(client, self->id),
                           .interval_ticks = interval_ticks,
                           .insight = INSIGHT_HINTS,
                           .missile = next_missile(p, client, self),
                           .context = client,
                           .next_actor = next_actor,
                           .find_actor = find_actor,
                           .weapon = describe_weapon,
                           .clouded = lockon_client_object(client, 0) ? clouded : NULL,
                           .search = p->navigator->search,
                           .search_work = &search_work};
    sense_slots(client, &senses);
    brain_plan(&p->brain, &senses);
    brain_react(&p->brain, &senses);
}

static bool presses_ready(pilot *p, lockon_client *client) {
    const lockon_match *match = lockon_client_match(client);
    if ((match && match->phase > LOCKON_MATCH_WARMUP) || p->clock < p->ready_clock) return false;
    const lockon_player *player =
        lockon_client_find_player(client, lockon_client_get_status(client)->player_id);
    if (!player || player->ready) return false;
    p->ready_clock = p->clock + tick_rate_of(client);
    return true;
}

lockon_input pilot_step(pilot *p, lockon_client *client) {
    bool ready = false;
    if (!client_map(client) || p->class_index >= client_summary(client)->class_count)
        p->plays = false;
    if (p->clock++ >= p->think_clock && client_map(client)) {
        int32_t interval_ticks = tick_rate_of(client) / THOUGHTS_A_SECOND;
        p->think_clock = p->clock - 1 + interval_ticks;
        ready = presses_ready(p, client);
        if (p->behaviour != BEHAVIOUR_IDLER) think(p, client, interval_ticks);
    }
    lockon_input input = {.aim = p->life ? p->brain.input.aim : (vec3){1, 0, 0}};
    if (p->plays) {
        brain_body body = body_of(p, client);
        input = brain_steer(&p->brain, &body);
    }
    if (ready) input.pressed |= LOCKON_BUTTON_READY;
    return input;
}

lockon_claim pilot_forge(pilot *p, lockon_client *client) {
    lockon_claim claim = client_claim(client);
    lockon_tick far_ticks = client_summary(client)->max_rewind_ticks + 10 * MAX_TICK_RATE;
    lockon_tick old_ticks = client_summary(client)->max_rewind_ticks + 2;
    const lockon_hud_slot *slot = lockon_client_hud_slot(client, p->brain.input.weapon);
    bool salvo = slot && describe_weapon(client, slot->weapon).max_marks;
    uint32_t way = claim.lock_target_id || salvo ? rng_below(&p->random, 4) : 0;
    if (way != 2) claim.mark_seq += way == 3 ? 1000 : UINT32_MAX; // all that a salvo is judged on
    if (way == 1) {
        claim.switch_seq--; // a higher number could come true by the time a late claim is judged
    } else if (way == 2) {
        claim.lock_tick += far_ticks;
    } else if (way == 3 && claim.view_tick > old_ticks) {
        claim.lock_tick -= old_ticks;
        claim.view_tick -= old_ticks;
        claim.switch_seq += 1000; // being late is no forgery, but it must not excuse one
    } else {
        lockon_id truth = claim.lock_target_id;
        claim.lock_target_id = p->life;
        const lockon_actor *other;
        for (size_t i = 0; (other = lockon_client_actor(client, i)); i++) {
            if (other->id != truth && other->id != p->life) claim.lock_target_id = other->id;
        }
    }
    return claim;
}
