#include "tracks.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "base/text.h"
#include "scenario/playback.h"
#include "sim/armoury.h"

enum { MAX_TRACKS = 2048, MAX_NOTES = 8192, MAX_WAYPOINTS = 500000 };

typedef struct recorder {
    tracks *out;
    const world *world;
    const settings *settings; // the scenario's, which outlast the world
    lockon_tick tick;         // the one that ran last
    float tick_s;
    uint32_t teleports[MAX_TRACKS];
    size_t waypoints;
    bool full, starved;
} recorder;

static track *find_track(const recorder *r, lockon_id id, bool is_projectile) {
    for (size_t i = r->out->count; i-- > 0;) {
        track *t = &r->out->items[i];
        if (t->id == id && t->is_projectile == is_projectile) return t;
    }
    return NULL;
}

static size_t index_of(const recorder *r, const track *t) {
    return (size_t)(t - r->out->items);
}

static void add_point(recorder *r, track *t, waypoint point) {
    r->full |= ++r->waypoints > MAX_WAYPOINTS;
    r->starved |= !ARRAY_RESERVE(t->points, t->point_capacity, t->point_count + 1);
    if (!r->starved) t->points[t->point_count++] = point;
}

static void add_note(recorder *r, note m) {
    m.tick = r->tick;
    r->full |= r->out->note_count == MAX_NOTES;
    if (!r->full) r->out->notes[r->out->note_count++] = m;
}

static track *start_track(recorder *r, track start, lockon_id player_id, vec3 position) {
    r->full |= r->out->count == MAX_TRACKS;
    if (r->full) return NULL;
    track *t = &r->out->items[r->out->count++];
    *t = start;
    t->first_tick = r->tick;
    size_t count;
    const lockon_player *players = world_players(r->world, &count);
    while (t->colour < count && players[t->colour].id != player_id) t->colour++;
    add_point(r, t, (waypoint){.position = position});
    return r->starved ? NULL : t;
}

static void follow_actor(recorder *r, const lockon_actor *a) {
    track *t = find_track(r, a->id, false);
    bool is_new = !t;
    if (a->action == LOCKON_ACTION_DEAD) return;
    if (is_new)
        t = start_track(r, (track){.id = a->id, .radius = a->radius, .height = a->height},
                        a->player_id, vec3_add_scaled(a->position, a->velocity, -r->tick_s));
    if (!t) return;
    const lockon_player *player = world_find_player(r->world, a->player_id);
    if (is_new && player) text_copy(t->name, sizeof t->name, player->name);
    uint32_t *teleports = &r->teleports[index_of(r, t)];
    add_point(r, t, (waypoint){a->position, .jumped = !is_new && *teleports != a->teleports});
    *teleports = a->teleports;
}

static track *start_flight(recorder *r, lockon_id id, lockon_id owner_id, uint32_t weapon,
                           vec3 position) {
    const lockon_actor *owner = world_find_actor(r->world, owner_id);
    return start_track(r, (track){.id = id, .is_projectile = true, .weapon = weapon},
                       owner ? owner->player_id : 0, position);
}

static bool has_steered(const track *t) {
    for (size_t i = t->point_count; i-- > 0;)
        if (t->points[i].phase == LOCKON_FLIGHT_HOMING) return true;
    return false;
}

static void follow_projectile(recorder *r, size_t index) {
    lockon_projectile p = world_projectile(r->world, index);
    track *t = find_track(r, p.id, true);
    if (!t)
        t = start_flight(r, p.id, p.actor_id, p.weapon,
                         vec3_add_scaled(p.position, p.velocity, -r->tick_s));
    if (!t) return;
    note m = {NOTE_HOMING, .position = t->points[t->point_count - 1].position,
              .track = index_of(r, t), .weapon = p.weapon};
    if (p.phase == LOCKON_FLIGHT_HOMING && !has_steered(t)) add_note(r, m);
    if (!t->has_snapshot && world_projectile_frozen_point(r->world, index, &m.position)) {
        t->has_snapshot = true;
        m.kind = NOTE_SNAPSHOT;
        add_note(r, m);
    }
    add_point(r, t, (waypoint){p.position, p.phase, false});
}

static void end_flight(recorder *r, const lockon_event *e) {
    track *t = find_track(r, e->projectile_id, true);
    if (!t) { // it lasted less than a tick
        const lockon_actor *owner = world_find_actor(r->world, e->actor_id);
        vec3 from = owner ? vec3_add(owner->position, (vec3){0, owner->eye, 0}) : e->position;
        t = start_flight(r, e->projectile_id, e->actor_id, e->weapon, from);
    }
    if (!t) return;
    add_point(r, t, (waypoint){e->position, t->points[t->point_count - 1].phase, false});
    if (e->cause != LOCKON_END_HIT)
        add_note(r, (note){NOTE_ENDED, .position = e->position, .track = index_of(r, t),
                           .weapon = e->weapon, .word = name_of(&end_cause_names, e->cause)});
}

static void add_harm(recorder *r, const lockon_event *e) {
    bool died = e->type == LOCKON_EVENT_DIED;
    const track *victim = find_track(r, died ? e->actor_id : e->other_id, false);
    const track *source = e->projectile_id ? find_track(r, e->projectile_id, true)
                                           : find_track(r, e->actor_id, false);
    if (!victim || !source || (!died && e->effect != NO_EFFECT)) return; // a burn is no new hit
    bool landed = e->verdict == LOCKON_VERDICT_OK;
    add_note(r, (note){died     ? NOTE_DIED
                       : landed ? NOTE_HIT
                                : NOTE_FENDED,
                       .position = victim->points[victim->point_count - 1].position,
                       .track = index_of(r, source), .weapon = e->weapon,
                       .word = lockon_verdict_name(e->verdict)});
}

static void add_decoy(recorder *r, const lockon_event *e) {
    const object_settings *object = &r->settings->objects[e->object - 1];
    const track *owner = find_track(r, e->actor_id, false);
    if (owner && e->change == LOCKON_OBJECT_SPAWNED && object_kind_traits(object->kind)->lures)
        add_note(r, (note){NOTE_DECOY, .position = e->position, .track = index_of(r, owner),
                           .word = object->name});
}

static void add_diversion(recorder *r, const lockon_event *e) {
    const track *t = find_track(r, e->projectile_id, true);
    if (t)
        add_note(r, (note){NOTE_DIVERTED, .position = t->points[t->point_count - 1].position,
                           .track = index_of(r, t), .weapon = e->weapon, .word = "diverted"});
}

static void record_tick(recorder *r) {
    size_t count;
    for (const lockon_actor *a = world_actors(r->world, &count); count; count--, a++)
        follow_actor(r, a);
    for (size_t i = 0; i < world_projectile_count(r->world) && !r->starved; i++)
        follow_projectile(r, i);
    const lockon_event *events = world_events(r->world, &count);
    for (const lockon_event *e = events; e < events + count && !r->starved; e++)
        if (e->type == LOCKON_EVENT_PROJECTILE_ENDED) end_flight(r, e);
    for (const lockon_event *e = events; e < events + count && !r->starved; e++) {
        if (e->type == LOCKON_EVENT_DAMAGE || e->type == LOCKON_EVENT_DIED) add_harm(r, e);
        if (e->type == LOCKON_EVENT_OBJECT) add_decoy(r, e);
        if (e->type == LOCKON_EVENT_DIVERTED) add_diversion(r, e);
    }
}

bool tracks_record(const scenario *s, lockon_tick first_tick, lockon_tick end_tick, tracks *out,
                   lockon_error *error) {
    *out = (tracks){.items = calloc(MAX_TRACKS, sizeof *out->items),
                    .notes = calloc(MAX_NOTES, sizeof *out->notes),
                    .first_tick = first_tick,
                    .end_tick = end_tick};
    if (!out->items || !out->notes) return error_fail(error, "out of memory");
    playback *p = playback_create(s, error);
    if (!p) return false;
    recorder r = {.out = out,
                  .world = playback_world(p),
                  .settings = &s->settings,
                  .tick_s = 1.0f / s->settings.tick_rate};
    for (; r.tick < end_tick && !r.full && !r.starved && playback_step(p); r.tick++)
        if (r.tick >= first_tick) record_tick(&r);
    playback_destroy(p);
    if (r.starved) return error_fail(error, "out of memory");
    return !r.full || error_fail(error,
                                 "one picture holds %d paths, %d points and %d marks, which this "
                                 "passes at %.1f s; choose a part with --from and --to",
                                 MAX_TRACKS, MAX_WAYPOINTS, MAX_NOTES, (double)r.tick * r.tick_s);
}

void tracks_free(tracks *t) {
    for (size_t i = 0; i < t->count; i++) free(t->items[i].points);
    free(t->items);
    free(t->notes);
    *t = (tracks){0};
}
