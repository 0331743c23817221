#include "plain.h"

// Metres or degrees, and score, by which float32 may differ from these doubles.
static const double EDGE_ROUNDING = 1e-3, SCORE_ROUNDING = 1e-5;

static const double NO_CANDIDATE = -1;

static vec3 eye_of(const lockon_actor *a) {
    return vec3_add(a->position, (vec3){0, a->eye, 0});
}

bool plain_targets(const targeting_profile *profile, const lockon_actor *a,
                   const lockon_actor *other) {
    bool allied = a->team != LOCKON_NO_TEAM && a->team == other->team;
    return profile->targets == TARGETS_ALL || allied == (profile->targets == TARGETS_ALLIES);
}

double plain_distance_m(const lockon_actor *a, const lockon_actor *other) {
    vec3 o = vec3_sub(other->position, eye_of(a));
    double x = o.x, y = o.y, z = o.z;
    return sqrt(x * x + y * y + z * z);
}

uint32_t plain_blockers(const plain_scene *scene, const targeting_profile *profile,
                        const lockon_actor *a, const lockon_actor *other) {
    if (profile->sight == SIGHT_NONE) return 0;
    uint32_t kinds = MAP_WALL | MAP_SMOKE | (profile->sight == SIGHT_HARD ? MAP_COVER : 0);
    if (!map_crossed(scene->map, eye_of(a), eye_of(other), kinds)) return 0;
    return map_crossed(scene->map, eye_of(a), other->position, kinds);
}

typedef struct bearing {
    double horizontal_deg, vertical_deg, cosine;
} bearing;

typedef struct offset {
    double x, y, z;
} offset;

static double length_of(offset o) {
    return sqrt(o.x * o.x + o.y * o.y + o.z * o.z);
}

static offset offset_of(const lockon_actor *a, const lockon_actor *other) {
    vec3 o = vec3_sub(other->position, eye_of(a));
    return (offset){o.x, o.y, o.z};
}

static double distance_from_aim(vec3 aim, offset o) {
    double along = fmax(0, o.x * aim.x + o.y * aim.y + o.z * aim.z) /
                   ((double)aim.x * aim.x + (double)aim.y * aim.y + (double)aim.z * aim.z);
    return length_of((offset){o.x - aim.x * along, o.y - aim.y * along, o.z - aim.z * along});
}

// The point of the other's axis that is nearest to the aim, by narrowing down.
static offset axis_point(const lockon_actor *a, const lockon_actor *other) {
    offset low = offset_of(a, other), high = low;
    low.y -= other->height / 2 - other->radius;
    high.y += other->height / 2 - other->radius;
    for (int i = 0; i < 36; i++) {
        offset one = low, two = high;
        one.y += (high.y - low.y) / 3;
        two.y -= (high.y - low.y) / 3;
        if (distance_from_aim(a->aim, one) < distance_from_aim(a->aim, two))
            high = two;
        else
            low = one;
    }
    return low;
}

// Undoes the aim's yaw and then its pitch, which leaves the aim along +X.
static bearing bearing_of(const lockon_actor *a, offset o) {
    double x = a->aim.x, y = a->aim.y, z = a->aim.z;
    double yaw = atan2(z, x), pitch = atan2(y, hypot(x, z));
    double level = o.x * cos(yaw) + o.z * sin(yaw), right = o.z * cos(yaw) - o.x * sin(yaw);
    double ahead = level * cos(pitch) + o.y * sin(pitch),
           up = o.y * cos(pitch) - level * sin(pitch);
    double distance = length_of(o);
    if (distance == 0) return (bearing){.cosine = 1};
    return (bearing){atan2(right, ahead) * 180 / M_PI, atan2(up, hypot(ahead, right)) * 180 / M_PI,
                     ahead / distance};
}

// Every limit is widened by `slack`.
static double score(const plain_scene *scene, const lockon_actor *a, const lockon_actor *other,
                    double slack) {
    const targeting_profile *p = &scene->settings->profiles[a->profile];
    const uint32_t shielded = LOCKON_FLAG_STEALTHED | LOCKON_FLAG_PHASED | LOCKON_FLAG_INVULNERABLE;
    if (other->id == a->id || other->health <= 0 || other->flags & shielded ||
        !plain_targets(p, a, other) || plain_blockers(scene, p, a, other))
        return NO_CANDIDATE;
    double distance = plain_distance_m(a, other);
    if (distance < p->range_min_m - slack || distance > p->range_max_m + slack ||
        (other->flags & LOCKON_FLAG_FLYING && distance > p->flyer_range_m + slack))
        return NO_CANDIDATE;
    offset nearest = axis_point(a, other);
    bearing b = bearing_of(a, nearest);
    double margin_deg = asin(fmin(1, other->radius / length_of(nearest))) * 180 / M_PI;
    if (fabs(b.horizontal_deg) - margin_deg > p->cone.horizontal_deg / 2 + slack ||
        fabs(b.vertical_deg) - margin_deg > p->cone.vertical_deg / 2 + slack)
        return NO_CANDIDATE;
    return p->weights.distance * fmin(1, p->near_distance_m / distance) +
           p->weights.facing * fmax(0, bearing_of(a, offset_of(a, other)).cosine) +
           p->weights.threat * fmin(1, scene->settings->classes[other->class_index].threat);
}

static int rank_of(const lockon_actor *a) {
    return a->flags & LOCKON_FLAG_LETHAL_CAST ? 3 : (int)a->tier;
}

static bool allows_pick(const plain_scene *scene, const lockon_actor *a, lockon_id target_id,
                        double slack) {
    const targeting_profile *p = &scene->settings->profiles[a->profile];
    double scores[MAX_ACTORS], leader = NO_CANDIDATE, best = NO_CANDIDATE, picked = NO_CANDIDATE;
    int top_rank = 0;
    for (size_t i = 0; i < scene->count; i++) {
        const lockon_actor *other = &scene->actors[i];
        scores[i] = score(scene, a, other, slack);
        if (scores[i] < 0) continue;
        if (other->tier != LOCKON_TIER_ADD) leader = fmax(leader, scores[i]);
        if (rank_of(other) > top_rank) top_rank = rank_of(other);
    }
    for (size_t i = 0; i < scene->count; i++) {
        const lockon_actor *other = &scene->actors[i];
        if (scores[i] < 0 || (p->tiers == TIERS_STRICT && rank_of(other) < top_rank)) continue;
        if (p->add_cap && leader >= 0 && other->tier == LOCKON_TIER_ADD &&
            plain_distance_m(a, other) > p->add_cap_except_within_m + slack)
            scores[i] = fmin(scores[i], p->add_cap_factor * leader);
        best = fmax(best, scores[i]);
        if (other->id == target_id) picked = scores[i];
    }
    return target_id ? picked >= 0 && best - picked <= p->tie_epsilon + SCORE_ROUNDING : best < 0;
}

bool plain_allows_pick(const plain_scene *scene, const lockon_actor *a, lockon_id target_id) {
    return allows_pick(scene, a, target_id, 0) || allows_pick(scene, a, target_id, EDGE_ROUNDING) ||
           allows_pick(scene, a, target_id, -EDGE_ROUNDING);
}

bool plain_allows_switch(const plain_scene *scene, const lockon_actor *a,
                         const lockon_actor *other) {
    return score(scene, a, other, EDGE_ROUNDING) >= 0;
}
