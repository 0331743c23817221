#include "targeting/acquire.h"

#include <assert.h>
#include <stdlib.h>

#include "targeting/aggro.h"
#include "world/sockets.h"

// The actors that anyone could pick, as arrays for a first pass that the compiler vectorises.
struct acquisition {
    bool current;
    uint32_t count;
    float *x, *y, *z;
    float *extents; // from the centre to the farthest point of the body
    uint32_t *slots, *teams, *near;
    candidate *candidates;
};

struct acquisition *acquisition_create(uint32_t slot_capacity) {
    struct acquisition *q = calloc(1, sizeof *q);
    if (!q) return NULL;
    q->x = malloc(4 * sizeof *q->x * slot_capacity);
    q->slots = malloc(3 * sizeof *q->slots * slot_capacity);
    q->candidates = malloc(sizeof *q->candidates * slot_capacity);
    if (!q->x || !q->slots || !q->candidates) {
        acquisition_destroy(q);
        return NULL;
    }
    q->y = q->x + slot_capacity;
    q->z = q->y + slot_capacity;
    q->extents = q->z + slot_capacity;
    q->teams = q->slots + slot_capacity;
    q->near = q->teams + slot_capacity;
    return q;
}

void acquisition_destroy(struct acquisition *acquisition) {
    if (!acquisition) return;
    free(acquisition->x);
    free(acquisition->slots);
    free(acquisition->candidates);
    free(acquisition);
}

void acquisition_invalidate(const world *w) {
    w->acquisition->current = false;
}

static void gather_pickable(const world *w, struct acquisition *q) {
    q->current = true;
    q->count = 0;
    for (const actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        if (actor_is_gone(a) || actor_is_invulnerable(a)) continue;
        q->x[q->count] = a->pub.position.x;
        q->y[q->count] = a->pub.position.y;
        q->z[q->count] = a->pub.position.z;
        q->extents[q->count] = capsule_half_axis(actor_body(a)) + a->pub.radius;
        q->teams[q->count] = a->pub.team;
        q->slots[q->count++] = a->slot;
    }
}

uint32_t profile_of_weapon(const world *w, const actor *a, uint32_t weapon) {
    return settings_profile_for(&w->settings, a->pub.class_index, weapon,
                                w->seats[a->slot].preferences.device);
}

uint32_t profile_in_state(const world *w, const actor *a, uint32_t index) {
    const settings *s = &w->settings;
    if (a->fighter.phase == ATTACK_STARTUP && s->profiles[index].in_wind_up >= 0) {
        index = (uint32_t)s->profiles[index].in_wind_up;
    }
    if ((a->input.input.held & LOCKON_BUTTON_PRECISION) && s->profiles[index].in_precision >= 0) {
        index = (uint32_t)s->profiles[index].in_precision;
    }
    return index;
}

const targeting_profile *profile_for_weapon(const world *w, const actor *a, uint32_t weapon) {
    return &w->settings.profiles[profile_in_state(w, a, profile_of_weapon(w, a, weapon))];
}

bool acquire_admits(const world *w, const actor *a, const targeting_profile *profile,
                    const actor *other) {
    if (other == a || !other->alive) return false;
    view v = view_of(w, a, profile);
    vec3 point = other->pub.position;
    return !view_state_excludes(&v, other) && !view_range_excludes(&v, other, point) &&
           view_sees_actor(&v, other);
}

bool acquire_accepts(const view *v, const actor *other) {
    return !view_state_excludes(v, other) &&
           (socket_preferred(v, other) ||
            (!view_place_excludes(v, other) && view_sees_actor(v, other)));
}

// ---- Scores

static candidate score(const view *v, const actor *other, uint32_t socket) {
    const targeting_profile *profile = v->profile;
    const score_terms *weights = &profile->weights;
    vec3 point = socket ? socket_position(v->world, other, socket, other->pub.position)
                        : other->pub.position;
    float distance = vec3_distance(point, v->eye);
    float nearness = distance > profile->near_distance_m ? profile->near_distance_m / distance : 1;
    grudge held = aggro_against(v->world, v->owner, other->pub.id);
    score_terms terms = {
        .distance = weights->distance * nearness,
        .facing = weights->facing * float_max(view_alignment(v, point), 0),
        .threat = weights->threat * float_min(other->threat + held.aggro, 1),
        .damage = weights->damage * held.damage,
    };
    float sum = terms.distance + terms.facing + terms.threat + terms.damage;
    return (candidate){other, socket, point, distance, terms, sum, sum, SIGHT_UNTESTED, false};
}

static int rank_of(const actor *a) {
    return a->pub.flags & LOCKON_FLAG_LETHAL_CAST ? LOCKON_TIER_BOSS + 1 : (int)a->pub.tier;
}

static void apply_tiers(const contest *c, candidate *one) {
    if (one->actor->pub.tier == LOCKON_TIER_ADD &&
        one->distance_m > c->view->profile->add_cap_except_within_m) {
        one->score = float_min(one->score, c->add_cap);
    }
    one->outranked = rank_of(one->actor) < c->least_rank;
}

candidate contest_score(const contest *c, const actor *other, uint32_t socket) {
    candidate scored = score(c->view, other, socket);
    apply_tiers(c, &scored);
    return scored;
}

// A total order, so that the result does not depend on who sits in which slot.
static bool is_better(const candidate *a, const candidate *b) {
    if (a->score != b->score) return a->score > b->score;
    if (a->uncapped_score != b->uncapped_score) return a->uncapped_score > b->uncapped_score;
    return a->actor->pub.id < b->actor->pub.id;
}

static bool is_visible(const contest *c, candidate *one) {
    if (one->sight == SIGHT_UNTESTED) {
        one->sight = view_sees_actor(c->view, one->actor) ? SIGHT_OPEN : SIGHT_BLOCKED;
    }
    return one->sight == SIGHT_OPEN;
}

// The best visible score among elites and bosses, or -1.
static float best_leader_score(contest *c) {
    for (;;) {
        candidate *best = NULL;
        for (candidate *one = c->candidates; one < c->candidates + c->count; one++) {
            if (one->actor->pub.tier == LOCKON_TIER_ADD || one->sight == SIGHT_BLOCKED) continue;
            if (!best || is_better(one, best)) best = one;
        }
        if (!best) return -1;
        if (is_visible(c, best)) return best->score;
    }
}

static int highest_visible_rank(contest *c) {
    int highest = LOCKON_TIER_ADD;
    for (candidate *one = c->candidates; one < c->candidates + c->count; one++) {
        if (rank_of(one->actor) > highest && is_visible(c, one)) highest = rank_of(one->actor);
    }
    return highest;
}

static void settle_tiers(contest *c) {
    const targeting_profile *profile = c->view->profile;
    if (profile->add_cap) {
        float leader = best_leader_score(c);
        if (leader >= 0) c->add_cap = profile->add_cap_factor * leader;
    }
    if (profile->tiers == TIERS_STRICT) c->least_rank = highest_visible_rank(c);
    if (c->add_cap == INFINITY && c->least_rank == LOCKON_TIER_ADD) return;
    for (uint32_t i = 0; i < c->count; i++) apply_tiers(c, &c->candidates[i]);
}

// ---- The filter

// Flags those who may be within the range and the side edges of the cone. It errs towards
// flagging, and the exact tests follow, so its rounding cannot change a result.
static void flag_near(const view *v, const struct acquisition *q, uint32_t *restrict near) {
    const vec3 origin = v->origin, forward = v->forward, right = v->right;
    const float sine = v->cone.horizontal_sin, cosine = v->cone.horizontal_cos;
    const float reach = (v->profile->range_max_m + vec3_distance(v->eye, origin)) * 1.001f + 0.1f;
    const float reach_squared = reach * reach, slack = reach * 1e-4f;
    const bool skips_allies = v->profile->targets == TARGETS_ENEMIES && v->owner->pub.team;
    const uint32_t skipped_team = skips_allies ? v->owner->pub.team : UINT32_MAX, count = q->count;
    const float *x = q->x, *y = q->y, *z = q->z, *extents = q->extents;
    const uint32_t *teams = q->teams;
    for (uint32_t i = 0; i < count; i++) {
        vec3 offset = {x[i] - origin.x, y[i] - origin.y, z[i] - origin.z};
        float inside = vec3_dot(offset, forward) * sine - fabsf(vec3_dot(offset, right)) * cosine;
        near[i] = (vec3_length_squared(offset) <= reach_squared) & (inside + extents[i] >= -slack) &
                  (teams[i] != skipped_team);
    }
}

// Writes the slots that are worth the exact tests to q->near, and returns how many.
static uint32_t shortlist(const view *v, struct acquisition *q) {
    if (!q->current) gather_pickable(v->world, q);
    if (v->precise) { // a weak point can be in the cone while the centre is not
        memcpy(q->near, q->slots, q->count * sizeof *q->near);
        return q->count;
    }
    flag_near(v, q, q->near);
    uint32_t count = 0;
    for (uint32_t i = 0, all = q->count; i < all; i++) {
        uint32_t flagged = q->near[i];
        q->near[count] = q->slots[i];
        count += flagged;
    }
    return count;
}

contest contest_open(const view *v) {
    struct acquisition *q = v->world->acquisition;
    contest c = {.view = v, .candidates = q->candidates, .add_cap = INFINITY};
    for (uint32_t i = 0, count = shortlist(v, q); i < count; i++) {
        const actor *other = &v->world->actors[q->near[i]];
        if (other == v->owner || view_state_excludes(v, other)) continue;
        uint32_t socket = socket_preferred(v, other);
        if (!socket && view_place_excludes(v, other)) continue;
        c.candidates[c.count] = score(v, other, socket);
        if (socket) c.candidates[c.count].sight = SIGHT_OPEN;
        c.count++;
    }
    c.pending = c.count;
    settle_tiers(&c);
    return c;
}

// ---- Choices

static void swap(candidate *a, candidate *b) {
    candidate kept = *a;
    *a = *b;
    *b = kept;
}

const candidate *contest_place(contest *c, uint32_t place, float least_score) {
    while (c->ranked <= place && c->ranked < c->pending) {
        candidate *best = &c->candidates[c->ranked];
        for (candidate *one = best + 1; one < c->candidates + c->pending; one++) {
            if (is_better(one, best)) best = one;
        }
        if (best->score < least_score) break;
        bool competes = !best->outranked && is_visible(c, best);
        swap(best, &c->candidates[competes ? c->ranked++ : --c->pending]);
    }
    bool found = place < c->ranked && c->candidates[place].score >= least_score;
    return found ? &c->candidates[place] : NULL;
}

const candidate *contest_pick(contest *c, rng *random, measurement *tie) {
    const candidate *first = contest_place(c, 0, 0);
    float epsilon = c->view->profile->tie_epsilon;
    const candidate *second =
        first && epsilon > 0 ? contest_place(c, 1, first->score - epsilon) : NULL;
    if (!second) return first;

    *tie = (measurement){MEASURE_TIE_GAP, first->score - second->score, epsilon};
    float total = first->score + second->score;
    return rng_unit(random) < (total > 0 ? first->score / total : 0.5f) ? first : second;
}

// A place round the ring. Those in one direction go from the nearest out, so each has its turn.
typedef struct bearing {
    float angle_deg, distance_m;
    lockon_id id;
} bearing;

static bearing bearing_of(const view *v, const candidate *one) {
    return (bearing){view_horizontal_deg(v, one->point), one->distance_m, one->actor->pub.id};
}

static bool comes_before(bearing a, bearing b, int turn) {
    if (a.angle_deg != b.angle_deg) return (a.angle_deg < b.angle_deg) == (turn > 0);
    if (a.distance_m != b.distance_m) return (a.distance_m < b.distance_m) == (turn > 0);
    return (a.id < b.id) == (turn > 0);
}

const candidate *contest_cycle(contest *c, const candidate *current, int turn, float least_score) {
    assert((turn == 1 || turn == -1) && current->actor);
    bearing from = bearing_of(c->view, current), next_bearing = from;
    const candidate *next = NULL;
    bool next_wraps = true;
    for (candidate *one = c->candidates; one < c->candidates + c->count; one++) {
        if (one->actor == current->actor || one->score < least_score) continue;
        bearing b = bearing_of(c->view, one);
        bool wraps = comes_before(b, from, turn);
        bool sooner = !next || (wraps == next_wraps ? comes_before(b, next_bearing, turn) : !wraps);
        if (sooner && is_visible(c, one)) {
            next = one;
            next_bearing = b;
            next_wraps = wraps;
        }
    }
    return next;
}
