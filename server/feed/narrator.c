#include "feed/narrator.h"

#include <stdlib.h>

#include "base/text.h"
#include "sim/armoury.h"
#include "sim/settings.h"

struct narrator {
    scene scene;
    byte_buffer actors, marks, projectiles, objects; // room for a state
};

// One call of narrate.
typedef struct telling {
    const scene *scene;
    const world *world;
    stream_visitor visit;
    void *context;
    stream_frame frame;
} telling;

narrator *narrator_create(void) {
    return calloc(1, sizeof(narrator));
}

void narrator_destroy(narrator *n) {
    if (!n) return;
    buffer_free(&n->actors);
    buffer_free(&n->marks);
    buffer_free(&n->projectiles);
    buffer_free(&n->objects);
    free(n);
}

void narrator_set_scene(narrator *n, const scene *s) {
    n->scene = *s;
}

static void tell(telling *t, stream_kind kind) {
    t->frame.kind = kind;
    t->visit(t->context, &t->frame);
}

static float time_left_s(const telling *t) {
    lockon_tick ticks = t->world ? world_match(t->world)->ticks_left : -1;
    return ticks < 0 ? INFINITY : (float)ticks / (float)t->scene->settings->tick_rate;
}

static void tell_map(telling *t) {
    t->frame.map = *t->scene->map;
    tell(t, STREAM_MAP);
}

static void tell_arena(telling *t) {
    const settings *s = t->scene->settings;
    stream_name teams[MAX_TEAMS], classes[MAX_CLASSES], objects[MAX_OBJECT_DESIGNS];
    weapon_summary weapons[MAX_WEAPONS];
    for (uint32_t i = 0; i < s->match.team_count; i++)
        text_copy(teams[i].name, sizeof teams[i].name, s->match.teams[i].name);
    for (uint32_t i = 0; i < s->class_count; i++)
        text_copy(classes[i].name, sizeof classes[i].name, s->classes[i].name);
    for (uint32_t i = 0; i < s->object_count; i++)
        text_copy(objects[i].name, sizeof objects[i].name, s->objects[i].name);
    for (uint32_t i = 0; i < s->weapon_count; i++)
        weapons[i] = weapon_summarise(&s->weapons[i], s->tick_rate);
    stream_arena *arena = &t->frame.arena;
    *arena = (stream_arena){
        .version = STREAM_VERSION,
        .number = t->scene->arena,
        .tick_rate = s->tick_rate,
        .mode = s->match.mode,
        .rounds = s->match.rounds,
        .teams = teams,
        .team_count = s->match.team_count,
        .weapons = weapons,
        .weapon_count = s->weapon_count,
        .profiles = s->profiles,
        .profile_count = s->profile_count,
        .classes = classes,
        .class_count = s->class_count,
        .effects = s->effects,
        .effect_count = s->effect_count,
        .objects = objects,
        .object_count = s->object_count,
    };
    if (t->scene->arena_name) text_copy(arena->name, sizeof arena->name, t->scene->arena_name);
    tell(t, STREAM_ARENA);
    *arena = (stream_arena){0};
}

// Returns whether the match frame's scores, players or values changed.
static bool tell_events(telling *t) {
    bool match_changed = false;
    size_t count;
    const lockon_event *events = world_events(t->world, &count);
    for (size_t i = 0; i < count; i++) {
        lockon_event_type type = events[i].type;
        match_changed |= type == LOCKON_EVENT_MATCH || type == LOCKON_EVENT_JOINED ||
                         type == LOCKON_EVENT_LEFT || type == LOCKON_EVENT_SPAWNED ||
                         type == LOCKON_EVENT_DIED || type == LOCKON_EVENT_VALUE;
        if (type == LOCKON_EVENT_MATCH) continue;
        const evidence *reasons = world_evidence(t->world, i);
        t->frame.event.event = events[i];
        t->frame.event.has_evidence = reasons != NULL;
        if (reasons) t->frame.event.evidence = *reasons;
        tell(t, STREAM_EVENT);
    }
    return match_changed;
}

static void describe_match(telling *t) {
    stream_match *m = &t->frame.match;
    *m = (stream_match){.match.phase = LOCKON_MATCH_WAITING, .time_left_s = time_left_s(t)};
    if (t->world) {
        m->match = *world_match(t->world);
        m->teams = world_teams(t->world, &m->team_count);
        m->players = world_players(t->world, &m->player_count);
        m->values = world_values(t->world, &m->value_count);
    }
}

static void tell_match(telling *t) {
    describe_match(t);
    tell(t, STREAM_MATCH);
}

static bool list_actors(narrator *n, const world *w, stream_state *state) {
    size_t count, markers = 0;
    const lockon_actor *actors = world_actors(w, &count);
    for (size_t i = 0; i < count; i++) markers += actors[i].mark_seq != 0;
    stream_actor *all = (void *)buffer_reserve(&n->actors, count * sizeof *all);
    lockon_mark *marks = (void *)buffer_reserve(&n->marks, markers * MAX_MARKS * sizeof *marks);
    if (!all || !marks) return false;
    for (size_t i = 0; i < count; i++) {
        size_t mark_count = actors[i].mark_seq ? world_marks(w, actors[i].id, marks) : 0;
        all[i] = (stream_actor){actors[i], marks, mark_count};
        marks += mark_count;
    }
    state->actors = all;
    state->actor_count = count;
    return true;
}

static bool list_objects(const world *w, byte_buffer *scratch, stream_state *state) {
    size_t count = world_object_count(w);
    if (count == 0) return true;
    lockon_object *all = (void *)buffer_reserve(scratch, count * sizeof *all);
    if (!all) return false;
    for (size_t i = 0; i < count; i++) all[i] = *world_object(w, i);
    state->objects = all;
    state->object_count = count;
    return true;
}

static bool tell_state(telling *t, narrator *n) {
    stream_state *state = &t->frame.state;
    *state = (stream_state){.time_left_s = time_left_s(t)};
    if (t->world) {
        size_t count = world_projectile_count(t->world);
        stream_projectile *all = (void *)buffer_reserve(&n->projectiles, count * sizeof *all);
        if (!all) return false;
        for (size_t i = 0; i < count; i++) {
            all[i].projectile = world_projectile(t->world, i);
            all[i].frozen = world_projectile_frozen_point(t->world, i, &all[i].frozen_point);
        }
        state->projectiles = all;
        state->projectile_count = count;
        if (!list_actors(n, t->world, state) || !list_objects(t->world, &n->objects, state))
            return false;
    }
    tell(t, STREAM_STATE);
    return true;
}

static void tell_inspections(telling *t) {
    size_t count;
    const lockon_player *players = world_players(t->world, &count);
    for (size_t i = 0; i < count; i++) {
        const lockon_actor *actor = world_find_actor(t->world, players[i].actor_id);
        if (players[i].npc || !actor || actor->action == LOCKON_ACTION_DEAD) continue;
        stream_inspection *view = &t->frame.inspection;
        view->actor_id = actor->id;
        world_profile(t->world, actor->id, &view->cone);
        view->candidate_count =
            (uint32_t)world_inspect(t->world, actor->id, view->candidates, STREAM_MAX_CANDIDATES);
        tell(t, STREAM_INSPECTION);
    }
}

bool narrate(narrator *n, const world *w, lockon_tick tick, unsigned parts, stream_visitor visit,
             void *context) {
    telling t = {&n->scene, w, visit, context, {.tick = tick}};
    if (parts & NARRATE_MAP) tell_map(&t);
    if (parts & NARRATE_ARENA) tell_arena(&t);
    if (parts & NARRATE_EVENTS && w && tell_events(&t)) parts |= NARRATE_MATCH;
    if (parts & NARRATE_MATCH) tell_match(&t);
    if (parts & NARRATE_STATE && !tell_state(&t, n)) return false;
    if (parts & NARRATE_INSPECTIONS && w) tell_inspections(&t);
    return true;
}

void narrate_ending(narrator *n, const world *w, lockon_tick tick, const char *match_id,
                    lockon_match_end end, stream_visitor visit, void *context) {
    telling t = {&n->scene, w, visit, context, {.tick = tick}};
    describe_match(&t);
    stream_match *m = &t.frame.match;
    if (m->match.phase != LOCKON_MATCH_ENDED) {
        m->match = (lockon_match){.phase = LOCKON_MATCH_ENDED, .round = m->match.round, .end = end};
        text_copy(m->match.id, sizeof m->match.id, match_id);
        m->time_left_s = 0;
    }
    tell(&t, STREAM_MATCH);
}
