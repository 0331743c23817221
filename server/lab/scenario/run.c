// lockon-lab run: a scenario's events, and on request the reasons for them.
#include <stdio.h>

#include "base/quantity.h"
#include "base/text.h"
#include "feed/narrator.h"
#include "load.h"
#include "playback.h"
#include "stream/stream_print.h"
#include "verbs.h"

static const char NAME[] = "lockon-lab run";

typedef struct telling {
    bool json, trace, explain, inspects;
    lockon_tick inspect_tick;
    const world *world;
    stream_printer *printer;
} telling;

typedef struct shown_name {
    char text[TEXT_PRINTABLE_BYTES(LOCKON_NAME_BYTES)];
} shown_name;

static shown_name actor_name(const world *w, lockon_id actor_id) {
    const lockon_actor *a = world_find_actor(w, actor_id);
    const lockon_player *player = a ? world_find_player(w, a->player_id) : NULL;
    shown_name name;
    text_printable(name.text, sizeof name.text, player ? player->name : "(gone)");
    return name;
}

static void print_candidates(const world *w, lockon_id actor_id) {
    static candidate_report reports[MAX_ACTORS];
    size_t count = world_inspect(w, actor_id, reports, MAX_ACTORS);
    for (size_t i = 0; i < count; i++) {
        char text[EVIDENCE_TEXT_BYTES];
        printf("%12s%-12s %s\n", "", actor_name(w, reports[i].actor_id).text,
               candidate_describe(&reports[i], text, sizeof text));
    }
}

static void explain_tick(const world *w) {
    size_t count;
    const lockon_event *events = world_events(w, &count);
    for (size_t i = 0; i < count; i++) {
        const lockon_event *e = &events[i];
        const evidence *why = world_evidence(w, i);
        if (!why) continue;
        char text[EVIDENCE_TEXT_BYTES];
        shown_name name = actor_name(w, e->actor_id);
        if (*measurement_describe(&why->decisive, text, sizeof text))
            printf("%10s%s, %s: %s\n", "", name.text, lockon_event_type_name(e->type), text);
        // A new lock or mark has candidates. A lock can fail with nobody else there.
        if (!why->candidate_count && e->type != LOCKON_EVENT_LOCK_FAILED) continue;
        printf("%10s%s chose among:\n", "", name.text);
        print_candidates(w, e->actor_id);
    }
}

static void inspect_everyone(const world *w) {
    size_t count;
    const lockon_actor *actors = world_actors(w, &count);
    for (size_t i = 0; i < count; i++) {
        printf("%10sat tick %lld, %s sees:\n", "", (long long)world_next_tick(w) - 1,
               actor_name(w, actors[i].id).text);
        print_candidates(w, actors[i].id);
    }
}

static void print_state(const world *w) {
    size_t count;
    const lockon_actor *a = world_actors(w, &count);
    for (; count; count--, a++)
        printf("%10stick %lld: %s at (%.2f, %.2f, %.2f), health %g\n", "",
               (long long)world_next_tick(w) - 1, actor_name(w, a->id).text, a->position.x,
               a->position.y, a->position.z, a->health);
    for (size_t i = 0; i < world_projectile_count(w); i++) {
        lockon_projectile p = world_projectile(w, i);
        printf("%10stick %lld: projectile %u at (%.2f, %.2f, %.2f), %s\n", "",
               (long long)world_next_tick(w) - 1, p.id, p.position.x, p.position.y, p.position.z,
               name_of(&flight_phase_names, p.phase));
    }
    for (size_t i = 0; i < world_object_count(w); i++) {
        const lockon_object *o = world_object(w, i);
        printf("%10stick %lld: %s %u at (%.2f, %.2f, %.2f)\n", "",
               (long long)world_next_tick(w) - 1, name_of(&object_kind_names, o->kind), o->id,
               o->position.x, o->position.y, o->position.z);
    }
}

static bool has_evidence(const world *w) {
    size_t count;
    world_events(w, &count);
    while (count--)
        if (world_evidence(w, count)) return true;
    return false;
}

static bool tell_tick(const telling *t, narrator *n) {
    lockon_tick tick = world_next_tick(t->world) - 1;
    bool inspect = t->inspects && tick == t->inspect_tick;
    unsigned parts = NARRATE_EVENTS | (tick == 0 ? NARRATE_ARENA : 0);
    if (t->json && t->trace) parts |= NARRATE_STATE;
    if (t->json && (inspect || (t->explain && has_evidence(t->world))))
        parts |= NARRATE_INSPECTIONS;
    if (!narrate(n, t->world, tick, parts, stream_print_line, t->printer)) return false;
    if (t->json) return true;
    if (t->explain) explain_tick(t->world);
    if (inspect) inspect_everyone(t->world);
    if (t->trace) print_state(t->world);
    return true;
}

static int play(const scenario *s, telling *t) {
    lockon_error error;
    playback *p = playback_create(s, &error);
    if (!p) return program_fail(NAME, EXIT_USAGE, "%s", error.message);
    narrator *n = narrator_create();
    t->printer = stream_printer_create(t->json ? STREAM_JSON : STREAM_TEXT);
    t->world = playback_world(p);
    bool ok = n && t->printer;
    if (ok) narrator_set_scene(n, &(scene){.arena = 1, .settings = &s->settings});
    while (ok && !ferror(stdout) && playback_step(p)) ok = tell_tick(t, n);
    stream_printer_destroy(t->printer);
    narrator_destroy(n);
    bool script_failed = playback_script_failed(p);
    playback_destroy(p);
    if (!ok) return program_fail(NAME, EXIT_FAILED, "out of memory");
    int exit_code = program_finish_output(NAME);
    return script_failed ? EXIT_FAILED : exit_code;
}

int verb_run(int argc, char **argv) {
    telling t = {0};
    flag_list sets = {0};
    double inspect_s = 0;
    const flag flags[] = {
        {"json", NULL, "Print the stream, one JSON object a line", .on = &t.json},
        {"trace", NULL, "Add the state after each tick", .on = &t.trace},
        {"explain", NULL, "Add each decision's reason, score terms and filters", .on = &t.explain},
        {"inspect", "D", "Add every actor's candidates at this time", .seconds = &inspect_s,
         .max = 3600, .given = &t.inspects},
        SET_FLAG(&sets),
        {0},
    };
    const usage u = {NAME, "FILE", "Runs a scenario and prints what happens.", NULL, flags, 1, 1};
    const char *path = flags_parse(&u, argc, argv).items[0];
    lockon_error error;
    scenario *s = load_scenario(path, &sets, &error);
    if (!s) return program_fail(NAME, EXIT_USAGE, "%s", error.message);
    size_t late = 0;
    for (size_t i = 0; i < s->cue_count; i++) late += s->cues[i].tick >= s->duration_ticks;
    if (late)
        program_fail(NAME, EXIT_OK, "note: the duration ends before %zu of the timeline's entries",
                     late);
    t.inspect_tick = quantity_ticks(inspect_s, (int32_t)s->settings.tick_rate);
    int exit_code = t.inspect_tick < s->duration_ticks
                        ? play(s, &t)
                        : program_fail(NAME, EXIT_USAGE, "--inspect is past the scenario's end");
    scenario_destroy(s);
    return exit_code;
}
