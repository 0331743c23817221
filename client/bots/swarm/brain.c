#include "brain.h"

#include "math/trig.h"

static const double think_s = 0.1;
static const float turn_deg_s = 540, longest_stand_off_m = 20, probe_m = 2;

// Its own state, and the enemy that it goes for.
typedef struct sighting {
    lockon_actor self, enemy;
    bool in_sight;
    float distance_m;
} sighting;

brain brain_create(behaviour kind, uint64_t seed) {
    brain b = {.behaviour = kind, .random = {seed}, .strafe = 1, .input.aim = {1, 0, 0}};
    b.think_at_s = think_s * rng_unit(&b.random);
    return b;
}

static double after(brain *b, float least_s, float most_s) {
    return b->now_s + rng_between(&b->random, least_s, most_s);
}

static vec3 eye_of(const lockon_actor *a) {
    return vec3_add(a->position, (vec3){0, a->eye, 0});
}

static bool is_enemy(const lockon_actor *self, const lockon_actor *other) {
    return other->id != self->id && other->action != LOCKON_ACTION_DEAD &&
           (other->team != self->team || self->team == LOCKON_NO_TEAM);
}

// Its lock target, else the nearest enemy in sight, else the nearest that it knows of.
static sighting look_around(lockon_client *client, const lockon_actor *self) {
    sighting s = {.self = *self, .distance_m = INFINITY};
    const lockon_actor *other = lockon_client_find_actor(client, s.self.lock.target_id);
    if (other)
        return (sighting){s.self, *other, true, vec3_distance(s.self.position, other->position)};
    for (size_t i = 0; (other = lockon_client_actor(client, i)); i++) {
        float distance_m = vec3_distance(s.self.position, other->position);
        if (!is_enemy(&s.self, other) || (s.in_sight && distance_m >= s.distance_m)) continue;
        bool in_sight = !map_blocked(client_map(client), eye_of(&s.self), other->position,
                                     MAP_SOLID | MAP_SMOKE);
        if (in_sight || (!s.in_sight && distance_m < s.distance_m)) {
            s = (sighting){s.self, *other, in_sight, distance_m};
        }
    }
    return s;
}

// Halfway between two spawn points is usually on the floor, and usually where the others are.
static vec3 roam(brain *b, const map *m, vec3 position) {
    const map_parts *parts = map_get_parts(m);
    bool arrived = vec3_length(vec3_horizontal(vec3_sub(b->waypoint, position))) < 3;
    if (!arrived && b->now_s < b->roam_until_s) return b->waypoint;
    b->roam_until_s = after(b, 3, 6);
    b->waypoint = vec3_scale(rng_direction(&b->random), 8);
    for (int i = 0; i < 2 && parts->spawn_count > 0; i++) {
        const map_spawn *spawn =
            &parts->spawns[rng_below(&b->random, (uint32_t)parts->spawn_count)];
        b->waypoint = vec3_add_scaled(b->waypoint, spawn->position, 0.5f);
    }
    return b->waypoint;
}

// The direction nearest to `wanted` that meets no wall or hazard soon.
static vec3 steer(const brain *b, const map *m, const lockon_actor *self, vec3 wanted) {
    vec3 knee = vec3_add(self->position, (vec3){0, 0.5f - self->height / 2, 0});
    for (int turn = 0; turn < 8; turn++) {
        vec3 way = vec3_from_angles(vec3_yaw(wanted) + b->strafe * 45 * (float)turn, 0);
        map_hit hit;
        bool wall = map_sweep_sphere(m, self->position, vec3_scale(way, probe_m), self->radius / 2,
                                     MAP_SOLID, &hit) &&
                    hit.normal.y < 0.6f;
        vec3 ahead = vec3_add_scaled(knee, way, probe_m);
        if (!wall && !map_blocked(m, ahead, vec3_add(ahead, (vec3){0, -0.6f, 0}), MAP_HAZARD)) {
            return way;
        }
    }
    return wanted;
}

static void walk(brain *b, const map *m, const sighting *s, float stand_off_m) {
    if (b->now_s >= b->swerve_at_s) {
        b->swerve_at_s = after(b, 1, 3);
        b->strafe = rng_below(&b->random, 2) ? 1 : -1;
        if (rng_below(&b->random, 8) == 0) b->input.pressed |= LOCKON_BUTTON_JUMP;
    }
    vec3 goal = s->enemy.id ? s->enemy.position : roam(b, m, s->self.position);
    vec3 wanted = vec3_unit_or(vec3_horizontal(vec3_sub(goal, s->self.position)), s->self.aim);
    b->focus = s->enemy.id ? goal : vec3_add_scaled(eye_of(&s->self), wanted, 50);
    b->focus_velocity = s->enemy.velocity;
    if (s->in_sight) {
        float closing = float_clamp(2 * (s->distance_m / stand_off_m - 1), -1, 3);
        wanted = vec3_add_scaled(vec3_scale(vec3_right_of(wanted), b->strafe), wanted, closing);
    }
    b->input.move = steer(b, m, &s->self, wanted);

    if (vec3_length(vec3_horizontal(s->self.velocity)) > 1) b->stuck_since_s = b->now_s;
    if (b->now_s - b->stuck_since_s > 0.7) {
        b->input.pressed |= LOCKON_BUTTON_JUMP;
        b->stuck_since_s = b->roam_until_s = b->swerve_at_s = b->now_s;
    }
}

static void dodge(brain *b, lockon_client *client, const lockon_actor *self) {
    float chance = b->behaviour == BEHAVIOUR_DODGER ? 1 : 0.3f;
    // What it sees is a round trip older than the world that its input will meet.
    float trip_s = lockon_client_get_status(client)->round_trip_ms / 1000,
          warning_s = 0.22f + trip_s;
    const lockon_projectile *p;
    for (size_t i = 0; (p = lockon_client_projectile(client, i)); i++) {
        if (p->target_id != self->id || p->id == b->judged_missile) continue;
        if (vec3_distance(p->position, self->position) > vec3_length(p->velocity) * warning_s)
            continue;
        b->judged_missile = p->id;
        if (rng_unit(&b->random) >= chance) return;
        b->input.move = vec3_scale(vec3_right_of(p->velocity), b->strafe);
        b->input.pressed |= LOCKON_BUTTON_DODGE;
        // A dodge ends a hard lock, which its snapshots will go on showing for a round trip.
        b->fire_at_s = fmax(b->fire_at_s, b->now_s + trip_s + think_s);
        return;
    }
}

static void lock(brain *b, lockon_client *client, const sighting *s) {
    if (s->self.lock.mode == LOCKON_MODE_HARD) {
        if (b->now_s < b->cycle_at_s) return;
        b->input.pressed |= b->strafe > 0 ? LOCKON_BUTTON_CYCLE_RIGHT : LOCKON_BUTTON_CYCLE_LEFT;
    } else {
        const lockon_hud *hud = lockon_client_hud(client);
        float off_deg = vec3_angle(b->input.aim, vec3_sub(s->enemy.position, eye_of(&s->self)));
        if (!hud || !s->in_sight || s->distance_m > hud->range_m || b->now_s < b->lock_at_s ||
            off_deg > hud->cone_horizontal_deg / 2) {
            return;
        }
        b->input.pressed |= LOCKON_BUTTON_LOCK;
        b->lock_at_s = b->now_s + 0.25;
    }
    b->cycle_at_s = after(b, 3, 8);
}

// Takes the first weapon that hurts and has ammunition. NULL if there is none.
static const weapon_summary *arm(brain *b, lockon_client *client) {
    const arena_summary *arena = client_summary(client);
    const combat_status *own = &client_own_state(client)->combat;
    for (uint32_t i = 0; i < own->slot_count; i++) {
        const slot_status *slot = &own->slots[i];
        if (slot->weapon >= arena->weapon_count) continue;
        const weapon_summary *weapon = &arena->weapons[slot->weapon];
        if (weapon->damage < 0 || weapon->meter_cost > own->meter) continue;
        if (slot->magazine == 0 && slot->reserve == 0) continue;
        b->input.weapon = i;
        return weapon;
    }
    return NULL;
}

static void fire(brain *b, lockon_client *client, const sighting *s, const weapon_summary *weapon) {
    if (b->holds_fire || b->now_s < b->fire_at_s) return;
    if (!s->in_sight || s->distance_m > weapon->range_m + s->enemy.radius) return;
    // It gives a lock a second to come, and then fires without one if the weapon can.
    bool impatient = weapon->needs_lock == NEEDS_LOCK_NEVER && b->now_s > b->fire_at_s + 1;
    if (s->self.lock.phase != LOCKON_PHASE_LOCKED && !impatient) return;
    const lockon_hud_slot *slot = lockon_client_hud_slot(client, b->input.weapon);
    // Until it sees the weapon in hand, its lock is that of the last one's profile.
    if (!slot || !slot->ready || slot->weapon != s->self.weapon) return;
    b->input.pressed |= LOCKON_BUTTON_ATTACK;
    b->fire_at_s = after(b, 0.55f, 0.85f);
}

static void get_ready(brain *b, lockon_client *client) {
    const lockon_player *player =
        lockon_client_find_player(client, lockon_client_get_status(client)->player_id);
    if (!player || player->ready || b->now_s < b->ready_at_s) return;
    b->input.pressed |= LOCKON_BUTTON_READY;
    b->ready_at_s = b->now_s + 1;
}

static void think(brain *b, lockon_client *client) {
    const lockon_match *match = lockon_client_match(client);
    lockon_match_phase phase = match ? match->phase : LOCKON_MATCH_WAITING;
    if (phase <= LOCKON_MATCH_WARMUP) get_ready(b, client);

    const lockon_actor *self = lockon_client_self(client);
    b->input.move = (vec3){0};
    if (b->behaviour == BEHAVIOUR_IDLER || !self || self->action == LOCKON_ACTION_DEAD) return;
    if (self->id != b->life) {
        b->life = self->id;
        b->eye_m = self->eye;
        b->input.aim = self->aim;
        b->stuck_since_s = b->roam_until_s = b->now_s;
    }
    sighting s = look_around(client, self);
    const weapon_summary *weapon = arm(b, client);
    float stand_off_m = weapon ? 0.6f * weapon->range_m : longest_stand_off_m;
    walk(b, client_map(client), &s, float_clamp(stand_off_m, 1, longest_stand_off_m));
    dodge(b, client, &s.self);
    lock(b, client, &s);
    if (weapon && b->behaviour != BEHAVIOUR_DODGER && phase < LOCKON_MATCH_PAUSED) {
        fire(b, client, &s, weapon);
    }
}

// Between thoughts its aim still follows, so that each tick's input differs as a player's does.
static void track(brain *b, lockon_client *client, float step_s) {
    b->focus = vec3_add_scaled(b->focus, b->focus_velocity, step_s);
    vec3 eye = vec3_add(client_predicted(client)->position, (vec3){0, b->eye_m, 0});
    vec3 wanted = vec3_unit_or(vec3_sub(b->focus, eye), b->input.aim);
    b->input.aim = vec3_turn_towards(b->input.aim, wanted, turn_deg_s * step_s);
}

lockon_input brain_step(brain *b, lockon_client *client) {
    float step_s = 1 / (float)lockon_client_get_status(client)->tick_rate;
    b->now_s += step_s;
    b->input.pressed = 0;
    if (b->now_s >= b->think_at_s && client_map(client)) {
        b->think_at_s += think_s;
        think(b, client);
    }
    if (b->life) track(b, client, step_s);
    return b->input;
}

lockon_claim brain_forge(brain *b, lockon_client *client) {
    lockon_claim claim = client_claim(client);
    lockon_tick far_ticks = client_summary(client)->max_rewind_ticks + 10 * MAX_TICK_RATE;
    lockon_tick old_ticks = client_summary(client)->max_rewind_ticks + 2;
    uint32_t way = claim.lock_target_id ? rng_below(&b->random, 4) : 0;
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
        claim.lock_target_id = b->life;
        const lockon_actor *other;
        for (size_t i = 0; (other = lockon_client_actor(client, i)); i++) {
            if (other->id != truth && other->id != b->life) claim.lock_target_id = other->id;
        }
    }
    return claim;
}
