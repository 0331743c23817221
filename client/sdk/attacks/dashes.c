#include "dashes.h"

vec3 scene_assist(const dash_scene *scene, const lockon_actor *self, vec3 direction, aimed claimed,
                  lockon_tick tick) {
    lockon_actor room;
    quarry target = others_quarry(scene->others, claimed, tick, &room);
    if (!target.actor) return direction;
    vec3 assisted =
        aim_assist(self, &scene->assist, scene->assist_strength, direction, target.point);
    return vec3_is_finite(assisted) ? assisted : direction;
}

static quarry track(const dash *d, aimed at, lockon_actor *room) {
    return others_tracked(d->scene->others, at, d->weapon, d->began_tick, d->tick, room);
}

// A weapon that needs its lock throughout loses its target with it.
static bool keeps_target(const dash *d, lockon_id target_id) {
    return d->weapon->needs_lock != NEEDS_LOCK_THROUGHOUT || d->self->lock.target_id == target_id;
}

rush dash_set_off(const dash *d, aimed claimed) {
    const dash_scene *scene = d->scene;
    aimed at = others_select(scene->others, scene->rules->map, d->self, d->weapon, claimed);
    vec3 aim = scene_assist(scene, d->self, rush_unassisted(d->weapon, d->self), claimed, d->tick);
    lockon_actor room;
    return (rush){
        .seeker = {at.target_id, .socket = (uint8_t)at.socket},
        .heading = rush_heading(d->weapon, d->self, aim, track(d, at, &room), scene->tick_s),
    };
}

// What the callbacks of one step work on.
typedef struct stride {
    const dash *d;
    rush *r;
    bool met;
} stride;

static bool swing_covers(const dash *d, vec3 facing, aimed at) {
    lockon_actor room;
    quarry target = others_quarry(d->scene->others, at, d->tick, &room);
    if (!target.actor || !others_is_affected(d->scene->others, d->weapon, &room)) return false;
    vec3 eye = aim_eye(d->self);
    capsule body = {room.position, room.radius, room.height};
    return blow_gap_m(body, eye, target.point) <= d->weapon->reach_m &&
           arc_contains(facing, d->weapon->arc_deg, vec3_sub(target.point, eye));
}

static bool swing_covers_anybody(const dash *d, vec3 facing) {
    size_t count;
    const lockon_actor *list = others_list(d->scene->others, &count);
    for (size_t i = 0; i < count; i++)
        if (swing_covers(d, facing, (aimed){.target_id = list[i].id})) return true;
    return false;
}

static bool target_is_in_reach(void *context) {
    const stride *s = context;
    return swing_covers(s->d, s->r->heading, (aimed){s->r->seeker.target_id, s->r->seeker.socket});
}

static bool meet_body(void *context, vec3 *motion) {
    stride *s = context;
    const dash *d = s->d;
    others *all = d->scene->others;
    float earliest = 2;
    size_t count;
    const lockon_actor *list = others_list(all, &count);
    for (size_t i = 0; i < count; i++) {
        if (!others_is_affected(all, d->weapon, &list[i])) continue;
        lockon_actor other = others_at(all, &list[i], d->tick);
        s->met |= rush_meets(d->weapon, d->scene->rules->map, d->self, *motion, &other,
                             others_at(all, &list[i], d->tick - 1).position, &earliest);
    }
    if (s->met) *motion = vec3_scale(*motion, earliest);
    return s->met;
}

static bool carry(void *context, vec3 motion) {
    const dash *d = ((stride *)context)->d;
    if (!(vec3_length(motion) <= MAX_MAP_EXTENT_M)) return false;
    bool clear = movement_carry(d->body, d->scene->rules, motion);
    d->self->position = d->body->position;
    return clear;
}

// Turns the rush, and returns how far it would go in this tick.
static float steer(const dash *d, rush *r) {
    seeker *s = &r->seeker;
    lockon_actor room;
    quarry target = track(d, (aimed){s->target_id, s->socket}, &room);
    if (!target.actor || !keeps_target(d, s->target_id)) s->target_id = 0;
    lone_flight flight = {d->self->position, r->heading, 0};
    seeker_steer(s, d->weapon, target, &flight, d->scene->tick_s);
    if (vec3_is_finite(flight.heading)) r->heading = flight.heading;
    return flight.speed_m_s * d->scene->tick_s;
}

outcome dash_advance(const dash *d, rush *r) {
    stride s = {d, r, false};
    rush_scene scene = {&s, d->self, target_is_in_reach, meet_body, carry};
    vec3 before = d->self->position;
    rush_stride taken = rush_step(r, d->weapon, steer(d, r), &scene);
    vec3 velocity = vec3_scale(vec3_sub(d->self->position, before), 1 / d->scene->tick_s);
    rush_show_motion(r, taken.ended ? (vec3){0} : velocity, d->self, d->body);
    if (!taken.ended) return OUTCOME_GOES_ON;
    bool arrived = weapon_kind_traits(d->weapon->kind)->swings
                       ? target_is_in_reach(&s) || swing_covers_anybody(d, r->heading)
                       : s.met && !taken.stopped;
    return arrived ? OUTCOME_DONE : OUTCOME_WHIFFED;
}

static bool is_taken(void *context, capsule body) {
    const dash *d = ((stride *)context)->d;
    size_t count;
    const lockon_actor *list = others_list(d->scene->others, &count);
    for (size_t i = 0; i < count; i++) {
        lockon_actor other = others_at(d->scene->others, &list[i], d->tick);
        if (capsules_overlap(body, (capsule){other.position, other.radius, other.height}))
            return true;
    }
    return false;
}

outcome dash_teleport(const dash *d, aimed claimed) {
    lockon_actor room;
    quarry target = others_quarry(d->scene->others, claimed, d->tick, &room);
    if (!target.actor || !keeps_target(d, claimed.target_id)) return OUTCOME_WHIFFED;
    teleport_scene scene = {&(stride){.d = d}, d->scene->rules->map, is_taken,
                            .target_stands = !(room.flags & LOCKON_FLAG_AIRBORNE)};
    vec3 spot;
    if (teleport_find_spot(d->weapon, d->self, &room, &scene, &spot)) {
        movement_place(d->body, d->scene->rules, spot);
        d->self->position = d->body->position;
        d->self->teleports++;
    }
    capsule body = {room.position, room.radius, room.height};
    bool reaches = blow_gap_m(body, aim_eye(d->self), target.point) <= d->weapon->reach_m;
    return reaches ? OUTCOME_DONE : OUTCOME_WHIFFED;
}
