#include "targeting/inspect.h"

static candidate_report candidate_report_of(const candidate *c) {
    return (candidate_report){.actor_id = c->actor->pub.id,
                              .socket = c->socket,
                              .distance_m = c->distance_m,
                              .terms = c->terms,
                              .score = c->score,
                              .capped = c->score < c->uncapped_score};
}

static exclusion sight_excludes(const view *v, const actor *other) {
    uint32_t blockers = view_blockers(v, other);
    if (blockers & MAP_WALL) return EXCLUDED_WALL;
    if (blockers & MAP_COVER) return EXCLUDED_COVER;
    return blockers ? EXCLUDED_SMOKE : EXCLUDED_NOT;
}

// Every filter but sight and rank.
static exclusion place_excludes(const view *v, const actor *other) {
    exclusion excluded = view_state_excludes(v, other);
    return excluded ? excluded : view_place_excludes(v, other);
}

static candidate_report excluded_report(const view *v, const actor *other, exclusion excluded) {
    return (candidate_report){.actor_id = other->pub.id,
                              .excluded = excluded,
                              .distance_m = vec3_distance(other->pub.position, v->eye)};
}

// The later the filter that an actor failed, the nearer it came.
static bool reads_before(const candidate_report *a, const candidate_report *b) {
    if (a->excluded != b->excluded)
        return !a->excluded || (b->excluded && a->excluded > b->excluded);
    return a->score != b->score ? a->score > b->score : a->distance_m < b->distance_m;
}

// Keeps the first `capacity` reports in order, and returns how many there now are.
static size_t insert(candidate_report *list, size_t count, size_t capacity,
                     candidate_report report) {
    size_t at = count;
    for (; at > 0 && reads_before(&report, &list[at - 1]); at--) {
        if (at < capacity) list[at] = list[at - 1];
    }
    if (at < capacity) list[at] = report;
    return count < capacity ? count + 1 : count;
}

// Angles cost too much to measure for the reports that are not kept.
static void measure_failures(const view *v, candidate_report *list, size_t count) {
    for (candidate_report *report = list; report < list + count; report++) {
        capsule body = actor_body(actor_find(v->world, report->actor_id));
        report->failed = view_measure(v, report->excluded, &v->cone, body);
    }
}

// Casts no ray: in a crowd, finding visible runners-up would cost more than the choice did.
void explain_choice(evidence *reasons, const contest *c, const candidate *chosen) {
    reasons->candidates[0] = candidate_report_of(chosen);
    size_t others = 0;
    for (const candidate *one = c->candidates; one < c->candidates + c->count; one++) {
        if (one == chosen || one->outranked || one->sight == SIGHT_BLOCKED) continue;
        candidate_report report = candidate_report_of(one);
        report.sight_untested = one->sight == SIGHT_UNTESTED && c->view->blocking;
        others = insert(reasons->candidates + 1, others, EVIDENCE_CANDIDATES - 1, report);
    }
    reasons->candidate_count = 1 + (uint32_t)others;
}

void explain_misses(evidence *reasons, const view *v) {
    const world *w = v->world;
    size_t count = 0;
    for (const actor *other = w->actors; other < w->actors + w->slot_count; other++) {
        if (!other->pub.id || other == v->owner) continue;
        // There was no candidate, so whoever passes the rest is hidden; by what is asked below.
        exclusion excluded = place_excludes(v, other);
        count = insert(reasons->candidates, count, EVIDENCE_CANDIDATES,
                       excluded_report(v, other, excluded ? excluded : EXCLUDED_WALL));
    }
    for (candidate_report *miss = reasons->candidates; miss < reasons->candidates + count; miss++) {
        if (miss->excluded != EXCLUDED_WALL) continue;
        miss->excluded = sight_excludes(v, actor_find(w, miss->actor_id));
    }
    measure_failures(v, reasons->candidates, count);
    reasons->candidate_count = (uint32_t)count;
}

static candidate_report inspect(const contest *c, const actor *other) {
    const view *v = c->view;
    uint32_t socket = view_state_excludes(v, other) ? 0 : socket_preferred(v, other);
    if (!socket) {
        exclusion excluded = place_excludes(v, other);
        if (!excluded) excluded = sight_excludes(v, other);
        if (excluded) return excluded_report(v, other, excluded);
    }
    candidate scored = contest_score(c, other, socket);
    candidate_report report = candidate_report_of(&scored);
    if (scored.outranked) report.excluded = EXCLUDED_TIER;
    return report;
}

// A held lock may rank below every report that there is room for, and then takes the last place.
static void include_target(const contest *c, const actor *target, candidate_report *list,
                           size_t count) {
    if (!target || count == 0) return;
    for (size_t i = 0; i < count; i++)
        if (list[i].actor_id == target->pub.id) return;
    list[count - 1] = inspect(c, target);
}

size_t world_inspect(const world *w, lockon_id actor_id, candidate_report *out, size_t capacity) {
    const actor *a = actor_find(w, actor_id);
    if (!a) return 0;
    view v = view_of(w, a, &w->settings.profiles[a->pub.profile]);
    acquisition_invalidate(w);
    contest c = contest_open(&v);
    size_t count = 0;
    for (const actor *other = w->actors; other < w->actors + w->slot_count; other++) {
        if (other->pub.id && other != a) count = insert(out, count, capacity, inspect(&c, other));
    }
    include_target(&c, actor_find(w, a->pub.lock.target_id), out, count);
    measure_failures(&v, out, count);
    return count;
}

const targeting_profile *world_profile(const world *w, lockon_id actor_id, cone *narrowed) {
    const actor *a = actor_find(w, actor_id);
    if (!a) return NULL;
    const targeting_profile *profile = &w->settings.profiles[a->pub.profile];
    if (narrowed) *narrowed = acquisition_cone(a, profile);
    return profile;
}
