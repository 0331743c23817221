#include "shots.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "math/trig.h"

// A row may come without its `launched` event, and its launch is then known only this well.
static const float row_slip_s = 0.25f;

// A correction fades by half in this time, but no faster than the projectile flies.
static const float error_half_life_s = 0.06f, least_fade_m_s = 5;

void shots_free(shots *all) {
    aliases_free(&all->aliases);
    free(all->items);
}

static const newest *snapshot_of(const shots *all) {
    return all->attempts->snapshot;
}

static lockon_tick ticks_in(const shots *all, float seconds) {
    return (lockon_tick)(seconds * (float)snapshot_of(all)->session->welcome.tick_rate + 0.5f);
}

static const weapon_settings *weapon_of(const shots *all, uint32_t weapon) {
    const arena_summary *summary = snapshot_of(all)->session->summary;
    return weapon < summary->weapon_count ? &summary->attacks[weapon] : NULL;
}

// ---- From the prediction

static shot *find_foreseen(shots *all, const foreseen_launch *l) {
    for (size_t i = all->count; i-- > 0;) {
        const foreseen_launch *known = &all->items[i].course.launch;
        if (known->input == l->input && known->ordinal == l->ordinal) return &all->items[i];
    }
    return NULL;
}

static void add(shots *all, const foreseen_launch *l) {
    if (all->count == MAX_OWN_SHOTS || all->aliases.count + MAX_OWN_SHOTS >= MAX_ALIASES ||
        !ARRAY_RESERVE(all->items, all->capacity, all->count + 1))
        return;
    const client_session *session = snapshot_of(all)->session;
    shot *s = &all->items[all->count++];
    *s = (shot){.course.launch = *l, .flying = true, .made_us = session->now_us};
    s->merge_age = course_foresee_ticks(&s->course, &all->scene, (int32_t)ticks_in(all, MERGE_S));
    s->shown = course_at(&s->course, &all->scene, 0);
    s->shown.id = aliases_make_id(&all->aliases);
    inboxes_keep_cue(all->inboxes, &(lockon_event){.type = LOCKON_EVENT_LAUNCHED,
                                                   .tick = l->tick,
                                                   .player_id = session->welcome.player_id,
                                                   .actor_id = l->actor_id,
                                                   .other_id = l->at.target_id,
                                                   .projectile_id = s->shown.id,
                                                   .weapon = l->weapon});
}

void shots_take_launches(shots *all) {
    for (size_t i = 0; i < all->launches->count; i++) {
        const foreseen_launch *l = &all->launches->items[i];
        shot *s = find_foreseen(all, l);
        if (!s) {
            add(all, l);
        } else if (!s->server_id) {
            s->course.launch = *l;
            s->withdrawn = false;
        }
    }
    all->launches->count = 0;
}

// ---- From the server

// Whether the server could have launched it by now, and has not been seen to.
static bool awaits(const shot *s, lockon_id actor_id, uint32_t weapon, int64_t input_applied) {
    const foreseen_launch *l = &s->course.launch;
    return !s->server_id && l->actor_id == actor_id && l->weapon == weapon &&
           l->input <= input_applied;
}

// From now on the game knows that projectile as the shot, or without one under the server's id.
static void pair(shots *all, lockon_id server_id, uint32_t weapon, lockon_tick tick, shot *s) {
    const weapon_settings *known = weapon_of(all, weapon);
    lockon_tick until_tick = tick + ticks_in(all, RECENT_S) + (known ? known->lifetime_ticks : 0);
    alias added = {server_id, s ? s->shown.id : server_id, until_tick, .is_shot = s};
    if (!aliases_add(&all->aliases, added) || !s) return;
    s->server_id = server_id;
    s->withdrawn = false;
}

static shot *find_paired(shots *all, lockon_id server_id) {
    const alias *known = aliases_find(&all->aliases, server_id);
    for (size_t i = 0; known && known->is_shot && i < all->count; i++)
        if (all->items[i].server_id == server_id) return &all->items[i];
    return NULL;
}

// Its attack's verdict has come first and set its tick, so the nearest in time is the one.
static shot *find_launched(shots *all, const lockon_event *event) {
    shot *best = NULL;
    double least = 2 * (double)ticks_in(all, row_slip_s) + 2;
    for (size_t i = 0; i < all->count; i++) {
        shot *s = &all->items[i];
        if (!awaits(s, event->actor_id, event->weapon, all->input_applied)) continue;
        const foreseen_launch *l = &s->course.launch;
        double doubt =
            2 * fabs((double)(l->tick - event->tick)) + (l->at.target_id != event->other_id);
        if (doubt >= least) continue;
        best = s;
        least = doubt;
    }
    return best;
}

static void take_launched(shots *all, const lockon_event *event) {
    lockon_id server_id = event->projectile_id;
    if (!aliases_find(&all->aliases, server_id))
        pair(all, server_id, event->weapon, event->tick, find_launched(all, event));
    shot *s = find_paired(all, server_id);
    if (s) s->course.launch.tick = event->tick;
    if (aliases_rename(&all->aliases, server_id) == server_id)
        inboxes_keep_cue(all->inboxes, event);
}

static void take_verdict(shots *all, const lockon_event *event) {
    int64_t input = attempts_take_verdict(all->attempts, event);
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        foreseen_launch *l = &all->items[i].course.launch;
        if (l->input == input && !all->items[i].server_id) {
            if (event->verdict != LOCKON_VERDICT_OK) continue;
            l->tick += event->tick - l->began_tick;
            l->began_tick = event->tick;
        }
        all->items[kept++] = all->items[i];
    }
    all->count = kept;
}

void shots_take_header(shots *all, const snapshot_header *header, bool paused) {
    lockon_tick paused_ticks = paused ? header->tick - snapshot_of(all)->header.tick : 0;
    all->scene.paused = paused;
    all->input_applied = header->input_applied;
    aliases_expire(&all->aliases, header->tick, paused_ticks);
    attempts_take_header(all->attempts, header, paused);
}

void shots_take_event(shots *all, lockon_event *event) {
    bool own = event->player_id == snapshot_of(all)->session->welcome.player_id;
    if (own && event->type == LOCKON_EVENT_ATTACK) take_verdict(all, event);
    if (!event->projectile_id) return;
    if (event->type == LOCKON_EVENT_LAUNCHED) all->aliases.last_seen = event->projectile_id;
    if (own && event->type == LOCKON_EVENT_LAUNCHED) take_launched(all, event);
    if (event->type == LOCKON_EVENT_PROJECTILE_ENDED) {
        shot *s = find_paired(all, event->projectile_id);
        if (s) s->end_tick = event->tick;
        alias *known = aliases_find(&all->aliases, event->projectile_id);
        if (known) known->until_tick = event->tick + ticks_in(all, RECENT_S);
    }
    event->projectile_id = aliases_rename(&all->aliases, event->projectile_id);
}

// The shot whose course comes nearest to a row. One that the player has parried is its own too, but
// has flown for too long to be any of them.
static shot *find_nearest(shots *all, const lockon_projectile *row, lockon_tick tick) {
    const weapon_settings *weapon = weapon_of(all, row->weapon);
    shot *best = NULL;
    float least_m = INFINITY;
    for (size_t i = 0; weapon && i < all->count; i++) {
        shot *s = &all->items[i];
        if (!awaits(s, row->actor_id, row->weapon, all->input_applied)) continue;
        double age = (double)(tick - s->course.launch.tick + 1);
        double row_age = (double)weapon->lifetime_ticks - row->life_ticks;
        // A lob's life is cut to the time that it takes.
        bool dated = !weapon_kind_traits(weapon->kind)->falls;
        if (dated && fabs(age - row_age) > (double)ticks_in(all, row_slip_s)) continue;
        vec3 there = course_at(&s->course, &all->scene, fmax(age, 0)).position;
        float distance_m = vec3_distance(there, row->position);
        if (distance_m >= least_m) continue;
        best = s;
        least_m = distance_m;
    }
    return best;
}

static void take_rows(shots *all) {
    const newest *n = snapshot_of(all);
    for (uint32_t slot = 0; slot < snapshot_slot_count(n->decoder, TABLE_PROJECTILES); slot++) {
        lockon_tick tick;
        const int32_t *fields = snapshot_row(n->decoder, TABLE_PROJECTILES, slot, &tick);
        lockon_id id = fields ? (lockon_id)fields[PROJECTILE_ID] : 0;
        if (!id) continue;
        if ((lockon_id)fields[PROJECTILE_ACTOR_ID] == n->own.actor_id &&
            !aliases_find(&all->aliases, id)) {
            lockon_projectile p = projectile_expand(fields);
            pair(all, id, p.weapon, tick, find_nearest(all, &p, tick));
        }
        shot *s = find_paired(all, id);
        if (!s) continue;
        course_take_row(&s->course, &(course_row){tick, projectile_expand(fields)}, s->age);
        s->seen_tick = n->header.tick;
        s->gone_tick = 0;
    }
}

void shots_take_snapshot(shots *all) {
    const lockon_tick tick = snapshot_of(all)->header.tick;
    if (!all->timeline->count) return; // without interpolation no launch is predicted
    take_rows(all);
    for (size_t i = 0; i < all->count; i++) {
        shot *s = &all->items[i];
        s->rerouted = true;
        if (s->seen_tick && s->seen_tick < tick && !s->gone_tick) s->gone_tick = tick;
        // One that is yet to come stays only if this prediction launches it too.
        lockon_tick late_ticks = tick - s->course.launch.tick;
        if (!s->server_id && (late_ticks < 0 || late_ticks >= ticks_in(all, CONFIRMATION_S)))
            s->withdrawn = true;
    }
    shots_take_launches(all);
}

// ---- From the clock

static double age_at(const shot *s, double tick) {
    return tick - (double)(s->course.launch.tick - 1);
}

// The age at which it leaves the list, as far as that is known.
static double last_age(const shot *s) {
    lockon_tick tick = s->end_tick ? s->end_tick : s->gone_tick;
    return tick ? age_at(s, (double)tick) : INFINITY;
}

static void run_clock(const shots *all, shot *s, double elapsed_ticks) {
    s->merge_age = fmin(s->merge_age, last_age(s));
    double left = s->merge_age - s->age, view_left = s->merge_age - age_at(s, all->view_tick);
    if (left > 0) s->age += fmin(elapsed_ticks * left / fmax(view_left, left), left);
    s->age = fmax(s->age, age_at(s, all->timeline->view_tick));
}

static vec3 fade(vec3 error, float speed_m_s, float elapsed_s) {
    float error_m = vec3_length(error);
    float left_m = float_max(error_m * trig_decay(elapsed_s / error_half_life_s),
                             error_m - speed_m_s * elapsed_s);
    return left_m > 0.001f && isfinite(error_m) ? vec3_scale(error, left_m / error_m) : (vec3){0};
}

// Where the shot is drawn next, given where its course now has it. Whatever the server has done
// with it, it goes at no more than twice its speed, by the game's clock or else the view's.
static vec3 approach(const shots *all, shot *s, const lockon_projectile *p, float elapsed_s) {
    float speed_m_s = float_max(vec3_length(p->velocity), least_fade_m_s);
    float view_s = (float)(all->timeline->view_tick - all->view_tick) / (float)ticks_in(all, 1);
    vec3 wanted = vec3_add(p->position, fade(s->error, speed_m_s, elapsed_s));
    float step_m = vec3_distance(s->shown.position, wanted);
    float most_m = 2 * speed_m_s * float_max(elapsed_s, view_s);
    return step_m > most_m && isfinite(step_m)
               ? vec3_lerp(s->shown.position, wanted, most_m / step_m)
               : wanted;
}

static void move(const shots *all, shot *s, float elapsed_s) {
    // Its course may have changed, or turned out to have begun before the view's time.
    const bool was_flying = s->flying;
    s->age = fmax(s->age, age_at(s, all->view_tick));
    if (was_flying && s->rerouted)
        s->error = vec3_sub(s->shown.position, course_at(&s->course, &all->scene, s->age).position);
    s->rerouted = false;

    run_clock(all, s, (double)elapsed_s * (double)ticks_in(all, 1));
    s->flying = !s->withdrawn && s->age < last_age(s);
    if (!s->flying) return;
    lockon_projectile p = course_at(&s->course, &all->scene, s->age);
    vec3 position = was_flying ? approach(all, s, &p, elapsed_s) : p.position;
    s->error = vec3_sub(position, p.position);
    p.position = position;
    p.id = s->shown.id;
    s->shown = p;
}

// Once the view has lost a projectile too, it can be left to the view. One that no snapshot has had
// is out of sight or has ended, and goes when the view would have begun to miss it.
static bool is_over(const shots *all, shot *s) {
    double view_tick = all->timeline->view_tick;
    if (s->seen_tick) return s->gone_tick && view_tick >= (double)s->gone_tick;
    if (s->server_id) return s->age <= age_at(s, view_tick);
    int64_t waited_us = snapshot_of(all)->session->now_us - s->made_us;
    if (waited_us > VERDICT_PATIENCE_S * INT64_C(1000000)) s->withdrawn = true;
    return waited_us > VERDICT_PATIENCE_S * INT64_C(2000000);
}

void shots_advance(shots *all, int64_t elapsed_us) {
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        shot *s = &all->items[i];
        move(all, s, (float)elapsed_us * 1e-6f);
        if (!is_over(all, s)) {
            if (kept++ != i) all->items[kept - 1] = *s;
        } else if (s->server_id) {
            aliases_find(&all->aliases, s->server_id)->is_shot = false;
        }
    }
    all->count = kept;
    all->view_tick = all->timeline->view_tick;
}
