#include "weapons/strike.h"

#include "combat/launch.h"
#include "objects/barriers.h"
#include "projectiles/homing.h"
#include "weapons/aiming.h"
#include "world/hits.h"
#include "world/sockets.h"

// The claimed target, unless the weapon needs the lock throughout and the startup outlasted it.
static lockon_id directed_target(const world *w, const attack *at) {
    bool lapsed = attack_weapon(w, at)->needs_lock == NEEDS_LOCK_THROUGHOUT &&
                  w->clock > at->began_clock && !homing_lock_holds(w, at) &&
                  !actor_is_gone(actor_find(w, at->claim.lock_target_id));
    return lapsed ? 0 : at->claim.lock_target_id;
}

static hit hit_from(const actor *a, hit_kind kind, vec3 from) {
    return (hit){kind, a->fighter.attack, actor_source(a), .from = from, .to = from};
}

// Aims `h` at its socket on a body centred at `centre`, and returns the distance that the weapon
// has to reach: a ray's runs to that socket, and a blow's to the nearest point of the body.
static float aim_hit(const world *w, const weapon_settings *weapon, const actor *victim,
                     vec3 centre, hit *h) {
    h->to = socket_position(w, victim, h->socket, centre);
    float line_m = vec3_distance(h->from, h->to);
    if (weapon_kind_traits(weapon->kind)->casts_ray) return line_m;
    float gap_m =
        blow_gap_m((capsule){centre, victim->pub.radius, victim->pub.height}, h->from, h->to);
    h->depth_m = line_m - gap_m;
    return gap_m;
}

// Sends `rayEnded`, unless the ray is clear for `needed_m`, where it meets a body.
static void end_ray(world *w, const actor *a, vec3 from, vec3 direction, float needed_m) {
    const attack *at = actor_attack(w, a);
    float reach_m = attack_weapon(w, at)->reach_m;
    vec3 ray = vec3_scale(direction, float_min(reach_m, needed_m));
    map_hit wall = {.fraction = 1};
    bool stopped = map_sweep_sphere(w->map, from, ray, 0, MAP_SOLID, &wall) && wall.fraction < 1;
    if (!stopped && needed_m <= reach_m) return;
    barrier_strike(w, wall.barrier_id, attack_weapon(w, at)->damage, at->by);
    lockon_event *event = attack_event(w, LOCKON_EVENT_RAY_ENDED, at, at->by);
    event->position = vec3_add_scaled(from, ray, wall.fraction);
    event->cause = stopped ? LOCKON_END_WALL : LOCKON_END_RANGE;
    if (!actor_is_gone(actor_find(w, at->claim.lock_target_id)))
        event->other_id = at->claim.lock_target_id;
}

// A ray at one who is gone follows the aim, or its end would point to where that one is hiding.
static void end_converged_ray(world *w, const actor *a, const actor *target, const hit *h) {
    vec3 line = vec3_sub(h->to, h->from);
    if (actor_is_gone(target))
        end_ray(w, a, h->from, a->pub.aim, INFINITY);
    else
        end_ray(w, a, h->from, vec3_unit_or(line, a->pub.aim), vec3_length(line));
}

// Queues the hit even if the target is gone, so that the attack ends with a verdict.
static outcome strike_claimed(world *w, const actor *a, vec3 from, bool rewind) {
    const attack *at = actor_attack(w, a);
    hit h = hit_from(a, HIT_DIRECTED, from);
    h.victim_id = at->claim.lock_target_id;
    h.socket = at->socket;
    const actor *target = actor_find(w, h.victim_id);
    const weapon_settings *weapon = attack_weapon(w, at);
    bool met = false;
    if (target) {
        vec3 centre = target->pub.position;
        if (rewind) attack_seen_position(w, at, target, &centre);
        met = aim_hit(w, weapon, target, centre, &h) <= weapon->reach_m && !actor_is_gone(target);
    }
    hit_add(w, &h);
    if (weapon_kind_traits(weapon->kind)->casts_ray) end_converged_ray(w, a, target, &h);
    return met ? OUTCOME_DONE : OUTCOME_WHIFFED;
}

outcome strike_ray(world *w, actor *a) {
    const attack *at = actor_attack(w, a);
    const weapon_settings *weapon = attack_weapon(w, at);
    vec3 aim = attack_direction(w, a, at, a->pub.aim, true);
    vec3 from = weapon_muzzle(weapon, w->map, actor_eye(a), aim),
         ray = vec3_scale(aim, weapon->reach_m);
    if (weapon->converge && directed_target(w, at)) return strike_claimed(w, a, from, true);

    map_hit wall;
    float nearest = map_sweep_sphere(w->map, from, ray, 0, MAP_SOLID, &wall) ? wall.fraction : 2;
    hit h = hit_from(a, HIT_STRIKE, from);
    // Being turned to a head above a wall is no feat of aim.
    vec3 own_aim = at->socket == SOCKET_EYE ? a->pub.aim : aim;
    for (uint32_t slot = 0; slot < w->slot_count; slot++) {
        const actor *other = &w->actors[slot];
        capsule body = actor_body(other);
        float fraction;
        if (!weapon_affects(w, h.by, weapon, other) ||
            !attack_seen_position(w, at, other, &body.centre) ||
            !sweep_sphere_capsule(from, ray, 0, body, &fraction) || fraction >= nearest)
            continue;
        nearest = fraction;
        h.victim_id = other->pub.id;
        h.socket = socket_along(w, other, body.centre, from, own_aim, 0);
        h.to = vec3_add_scaled(from, ray, fraction);
    }
    if (!h.victim_id) {
        end_ray(w, a, from, aim, INFINITY);
        return OUTCOME_WHIFFED;
    }
    hit_add(w, &h);
    return OUTCOME_DONE;
}

// Completes `h` if a swing about `facing` covers `other`, walls aside.
static bool swing_covers(const world *w, const actor *a, vec3 facing, const actor *other,
                         bool rewind, hit *h) {
    const attack *at = ledger_entry(w, h->attack);
    const weapon_settings *weapon = attack_weapon(w, at);
    vec3 centre = other->pub.position;
    if (!weapon_affects(w, h->by, weapon, other)) return false;
    if (rewind && !attack_seen_position(w, at, other, &centre)) return false;
    h->victim_id = other->pub.id;
    h->socket = other->pub.id == at->claim.lock_target_id ? at->socket : 0;
    if (aim_hit(w, weapon, other, centre, h) > weapon->reach_m) return false;
    h->socket = attack_socket(w, a, at, other, centre); // its rays are only for those in reach
    return aim_hit(w, weapon, other, centre, h) <= weapon->reach_m &&
           arc_contains(facing, weapon->arc_deg, vec3_sub(h->to, h->from));
}

bool strike_reaches(const world *w, const actor *a, vec3 facing, const actor *other) {
    hit h = hit_from(a, HIT_STRIKE, actor_eye(a));
    return swing_covers(w, a, facing, other, false, &h);
}

// Those in the arc, or only the nearest of them.
static void swing_at_barriers(world *w, const actor *a, vec3 facing, bool cleaves_all) {
    const weapon_settings *weapon = attack_weapon(w, actor_attack(w, a));
    const vec3 eye = actor_eye(a), reach = vec3_scale(facing, weapon->reach_m);
    lockon_id nearest_id = 0;
    float least_m = INFINITY;
    uint32_t cursor = 0;
    for (const object *o; (o = barriers_next_breakable(w, &cursor));) {
        vec3 point;
        map_hit ahead;
        if (!barrier_find_opening(w, o, eye, weapon->reach_m, &point)) continue;
        // The nearest point of a long one may be beside the arc.
        if (!arc_contains(facing, weapon->arc_deg, vec3_sub(point, eye)) &&
            !(map_sweep_sphere(w->map, eye, reach, 0, MAP_SOLID, &ahead) &&
              ahead.barrier_id == o->pub.id))
            continue;
        if (cleaves_all) {
            barrier_strike(w, o->pub.id, weapon->damage, actor_source(a));
        } else if (vec3_distance(eye, point) < least_m) {
            nearest_id = o->pub.id;
            least_m = vec3_distance(eye, point);
        }
    }
    barrier_strike(w, nearest_id, weapon->damage, actor_source(a));
}

outcome strike_swing(world *w, actor *a, vec3 facing, bool rewind) {
    const attack *at = actor_attack(w, a);
    bool cleaves_all = attack_weapon(w, at)->cleave == CLEAVE_ALL, met = false;
    hit h = hit_from(a, HIT_STRIKE, actor_eye(a)), best = h;
    float best_rank = INFINITY;
    for (uint32_t slot = 0; slot < w->slot_count; slot++) {
        if (!swing_covers(w, a, facing, &w->actors[slot], rewind, &h)) continue;
        bool clear = !map_blocked(w->map, h.from, h.to, MAP_SOLID);
        met |= clear;
        if (cleaves_all) {
            hit_add(w, &h);
            continue;
        }
        // The lock target, else the nearest; one behind a wall only if there is no other.
        float rank =
            h.victim_id == at->claim.lock_target_id ? -1 : vec3_distance(h.from, h.to) - h.depth_m;
        if (!clear) rank += attack_weapon(w, at)->reach_m + 2;
        if (rank < best_rank) {
            best_rank = rank;
            best = h;
        }
    }
    if (best.victim_id) hit_add(w, &best);
    if (cleaves_all || !met) swing_at_barriers(w, a, facing, cleaves_all);
    return met ? OUTCOME_DONE : OUTCOME_WHIFFED;
}

outcome strike_melee(world *w, actor *a) {
    vec3 facing = attack_direction(w, a, actor_attack(w, a), swing_facing(a), true);
    return strike_swing(w, a, facing, true);
}

// Whose body does not count.
typedef struct teleporter {
    const world *w;
    const actor *a;
} teleporter;

static bool is_taken(void *context, capsule body) {
    const teleporter *t = context;
    for (const actor *other = t->w->actors; other < t->w->actors + t->w->slot_count; other++)
        if (other->alive && other != t->a && capsules_overlap(body, actor_body(other))) return true;
    return false;
}

static bool find_spot(const world *w, const actor *a, const actor *target, vec3 *spot) {
    teleport_scene scene = {&(teleporter){w, a}, w->map, is_taken,
                            .target_stands =
                                !target->posed && target->movement.flags & MOVEMENT_GROUNDED};
    return teleport_find_spot(attack_weapon(w, actor_attack(w, a)), &a->pub, &target->pub, &scene,
                              spot);
}

outcome strike_by_teleport(world *w, actor *a) {
    const attack *at = actor_attack(w, a);
    lockon_id target_id = directed_target(w, at);
    if (!target_id) return OUTCOME_WHIFFED;
    const actor *target = actor_find(w, target_id);
    vec3 spot;
    if (!actor_is_gone(target) && find_spot(w, a, target, &spot)) actor_teleport(w, a, spot);
    return strike_claimed(w, a, actor_eye(a), false);
}
