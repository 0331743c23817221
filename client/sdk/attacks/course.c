#include "course.h"

#include <string.h>

#include "parts/inputs.h"

// A flight from some tick on.
typedef struct flight {
    const course *course;
    const course_scene *scene;
    const weapon_settings *weapon;
    float tick_s;
    lockon_tick tick;
    seeker seeker;
    lone_flight lone;
    bool stopped;
} flight;

static lockon_projectile at_muzzle(const course *c) {
    const foreseen_launch *l = &c->launch;
    return (lockon_projectile){.actor_id = l->actor_id,
                               .target_id = l->at.target_id,
                               .weapon = l->weapon,
                               .position = l->from.position,
                               .velocity = l->from.velocity,
                               .life_ticks = l->from.life_ticks};
}

// From `p` as `tick` left it. A row does not say how long it has steered, so that is reckoned.
static flight flight_from(const course *c, const course_scene *scene, const lockon_projectile *p,
                          lockon_tick tick) {
    const client_session *session = scene->others->snapshot->session;
    flight f = {
        .course = c,
        .scene = scene,
        .tick_s = 1 / (float)session->welcome.tick_rate,
        .tick = tick,
        .seeker = {p->target_id, .phase = (uint8_t)p->phase,
                   .socket = (uint8_t)c->launch.at.socket},
        .lone = {p->position, vec3_unit_or(p->velocity, (vec3){0, 1, 0}), vec3_length(p->velocity)},
        .stopped = scene->paused || p->weapon >= session->summary->weapon_count,
    };
    if (f.stopped) return f;
    f.weapon = &session->summary->attacks[p->weapon];
    f.seeker.age_ticks = (int32_t)fmin(fmax((double)(tick - c->launch.tick + 1), 0), INT32_MAX / 2);
    if (p->phase == LOCKON_FLIGHT_HOMING && f.seeker.age_ticks > f.weapon->guidance.straight_ticks)
        f.seeker.steered_ticks = f.seeker.age_ticks - f.weapon->guidance.straight_ticks;
    return f;
}

static void fly(flight *f) {
    lockon_actor room;
    aimed at = {f->seeker.target_id, f->seeker.socket};
    quarry target = others_tracked(f->scene->others, at, f->weapon, f->course->launch.began_tick,
                                   ++f->tick, &room);
    lone_flight next = f->lone;
    seeker_steer(&f->seeker, f->weapon, target, &next, f->tick_s);
    vec3 motion = vec3_scale(next.heading, next.speed_m_s * f->tick_s);
    f->stopped = !(vec3_length(motion) <= MAX_MAP_EXTENT_M);
    if (f->stopped) return;
    const map *m = walls_map(f->scene->walls);
    map_hit wall = {.fraction = 1};
    f->stopped =
        m && map_sweep_sphere(m, next.position, motion, f->weapon->radius_m, MAP_SOLID, &wall);
    next.position = vec3_add_scaled(next.position, motion, wall.fraction);
    f->lone = next;
}

// Carries `p` on from `tick` by that many more.
static void fly_on(const course *c, const course_scene *scene, lockon_projectile *p,
                   lockon_tick tick, double ticks) {
    flight f = flight_from(c, scene, p, tick);
    ticks = fmin(ticks, INPUT_HISTORY);
    for (int32_t done = 0; done < ticks && !f.stopped; done++) {
        vec3 from = f.lone.position;
        fly(&f);
        p->position = vec3_lerp(from, f.lone.position, (float)fmin(ticks - done, 1));
        if (!f.stopped) p->velocity = vec3_scale(f.lone.heading, f.lone.speed_m_s);
        p->phase = f.seeker.phase;
    }
}

void course_take_row(course *c, const course_row *row, double age) {
    if (c->row_count && row->tick <= c->rows[c->row_count - 1].tick) return;
    if (c->row_count == COURSE_ROWS) {
        c->row_count--;
        if ((double)(c->rows[1].tick - c->launch.tick + 1) <= age)
            memmove(c->rows, c->rows + 1, c->row_count * sizeof *c->rows);
    }
    c->rows[c->row_count++] = *row;
}

lockon_projectile course_at(const course *c, const course_scene *scene, double age) {
    course_row from = {c->launch.tick - 1, at_muzzle(c)};
    const double tick = (double)from.tick + age;
    uint32_t next = 0;
    while (next < c->row_count && (double)c->rows[next].tick <= tick) from = c->rows[next++];
    lockon_projectile p = from.projectile;
    double ticks = tick - (double)from.tick;
    if (next < c->row_count) {
        const course_row *to = &c->rows[next];
        float fraction = (float)(ticks / (double)(to->tick - from.tick));
        p.position = vec3_lerp(p.position, to->projectile.position, fraction);
        p.velocity = vec3_lerp(p.velocity, to->projectile.velocity, fraction);
    } else {
        fly_on(c, scene, &p, from.tick, ticks);
    }
    p.life_ticks = (int32_t)fmin(fmax(p.life_ticks - floor(ticks), 0), INT32_MAX);
    return p;
}

static bool meets_body(const flight *f, vec3 from) {
    others *all = f->scene->others;
    size_t count;
    const lockon_actor *list = others_list(all, &count);
    for (size_t i = 0; i < count; i++) {
        if (!others_is_affected(all, f->weapon, &list[i])) continue;
        capsule body = {others_at(all, &list[i], f->tick).position, list[i].radius, list[i].height};
        float fraction;
        if (sweep_sphere_capsule(from, vec3_sub(f->lone.position, from), f->weapon->radius_m, body,
                                 &fraction))
            return true;
    }
    return false;
}

int32_t course_foresee_ticks(const course *c, const course_scene *scene, int32_t most_ticks) {
    lockon_projectile p = at_muzzle(c);
    flight f = flight_from(c, scene, &p, c->launch.tick - 1);
    int32_t ticks = 0;
    float travelled_m = 0;
    while (!f.stopped && ticks < most_ticks && ticks < p.life_ticks) {
        vec3 from = f.lone.position;
        fly(&f);
        ticks++;
        travelled_m += vec3_distance(from, f.lone.position);
        if (travelled_m >= f.weapon->max_range_m || meets_body(&f, from)) break;
    }
    return ticks;
}
