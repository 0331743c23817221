// lockon-lab dodge: whether, how and how late a target can get out of an attack.
#include <stdlib.h>
#include <string.h>

#include "base/quantity.h"
#include "escape.h"
#include "jobs.h"
#include "output.h"
#include "scenario/load.h"
#include "series.h"
#include "verbs.h"

static const char NAME[] = "lockon-lab dodge";

typedef struct request {
    const char *weapon, *range, *class_name, *buttons, *output;
    double reaction_s;
    bool json;
    escape_plan plan;
    float ranges_m[MAX_SERIES];
    size_t range_count;
    settings settings;
} request;

static bool parse_buttons(const char *text, control_set *buttons, lockon_error *error) {
    series names;
    char list[256];
    if (!series_parse("--buttons", text, &names, error)) return false;
    *buttons = 0;
    for (size_t i = 0; i < names.count && name_find(KEY_NAMES("none"), text) != 0; i++) {
        int c = name_find(&control_names, names.values[i]);
        if (c < 0 || !(CONTROL_BIT(c) & ESCAPE_BUTTONS))
            return error_fail(error, "--buttons takes %s, or none",
                              controls_list(ESCAPE_BUTTONS, list, sizeof list));
        *buttons |= CONTROL_BIT(c);
    }
    return true;
}

static bool prepare(request *r, const char *operand, const flag_list *sets, lockon_error *error) {
    if (!load_arena(operand, sets, &r->settings, NULL, error)) return false;
    const weapon_settings *weapon = duel_weapon(&r->settings, r->weapon, error);
    if (!duel_can_try(weapon, error)) return false;
    const class_settings *class = duel_class(&r->settings, r->class_name, error);
    if (!class) return false;
    r->plan.first_tick = (int32_t)quantity_ticks(r->reaction_s, (int32_t)r->settings.tick_rate);
    r->ranges_m[r->range_count++] = duel_usual_range_m(&r->settings, weapon, class);
    return (!r->range || series_parse_ranges(r->range, r->ranges_m, &r->range_count, error)) &&
           (!r->buttons || parse_buttons(r->buttons, &r->plan.buttons, error));
}

static const char *change_name(const input_change *c) {
    return name_of(&control_names, c->control);
}

static bool is_direction(const input_change *c) {
    return c->control < (control)FIRST_BUTTON;
}

static const char *change_verb(const input_change *c) {
    if (is_direction(c)) return "move";
    if (CONTROL_BIT(c->control) & COUNTERMEASURES) return "use";
    return control_input_of(c->control)->held ? "hold" : "press";
}

static void print_json(const duel *d, const escape *e, const char *path) {
    json_t *line = json_pack(
        "{ss so ss sI sI}", "weapon", d->weapon->name, "range", json_out_number(d->range_m),
        "answer", name_of(&escape_answer_names, e->answer), "coveredChanges",
        (json_int_t)e->covered_changes, "ticksSimulated", (json_int_t)e->spent);
    if (d->arrival_tick >= 0)
        json_object_set_new(line, "hitFrame", json_out_number(duel_frames(d, d->arrival_tick)));
    if (e->answer == ESCAPE_FOUND) {
        json_t *inputs = json_array();
        for (const input_change *c = e->changes; c < e->changes + e->change_count; c++)
            json_array_append_new(
                inputs, json_pack("{so ss}", "frame", json_out_number(duel_frames(d, c->tick)),
                                  is_direction(c) ? "move" : "do", change_name(c)));
        double latest = e->change_count ? duel_frames(d, e->changes[0].tick) : NAN;
        json_object_update_new(line, json_pack("{so so so sb}", "inputs", inputs, "latestFrame",
                                               json_out_number(latest), "clearance",
                                               json_out_number(e->clearance_m), "invulnerable",
                                               e->through));
    }
    if (*path) json_object_set_new(line, "scenario", json_string(path));
    json_out_line(line);
}

static void print_escape(const duel *d, const escape *e) {
    if (!e->change_count) {
        printf("dodgeable by standing still\n");
        return;
    }
    printf(
        "dodgeable, starting on frame %.4g at the latest (standing still is hit on frame %.4g)\n",
        duel_frames(d, e->changes[0].tick), duel_frames(d, d->arrival_tick));
    for (const input_change *c = e->changes; c < e->changes + e->change_count; c++)
        printf("  frame %.4g: %s %s\n", duel_frames(d, c->tick), change_verb(c), change_name(c));
    if (e->through)
        printf("  clearance: none; the attack passes through while it is invulnerable\n");
    else if (isfinite(e->clearance_m))
        printf("  clearance: %.2f m\n", e->clearance_m);
}

static void print_text(const duel *d, const escape_plan *plan, const escape *e) {
    char buttons[256];
    controls_list(escape_buttons(d, plan), buttons, sizeof buttons);
    printf("%s at %g m: ", d->weapon->name, d->range_m);
    if (e->answer == ESCAPE_FOUND)
        print_escape(d, e);
    else if (e->answer == ESCAPE_NONE)
        printf("no dodge within %zu input change%s\n  covered: %d directions and stopping%s%s, "
               "every %.4g frame%s from frame %.4g\n",
               e->covered_changes, e->covered_changes == 1 ? "" : "s", LEVEL_DIRECTIONS,
               *buttons ? ", " : "", buttons, duel_frames(d, plan->step_ticks),
               duel_frames(d, plan->step_ticks) == 1 ? "" : "s", duel_frames(d, plan->first_tick));
    else
        printf("unknown; the budget ended with no dodge within %zu input change%s\n"
               "  to search further, raise --budget or --step\n",
               e->covered_changes, e->covered_changes == 1 ? "" : "s");
}

// With several ranges, escape.yaml becomes escape-10m.yaml and so on.
static void name_output(const request *r, float range_m, char *path, size_t capacity) {
    const char *dot = strrchr(r->output, '.');
    if (!dot || strchr(dot, '/')) dot = r->output + strlen(r->output);
    if (r->range_count == 1)
        snprintf(path, capacity, "%s", r->output);
    else
        snprintf(path, capacity, "%.*s-%gm%s", (int)(dot - r->output), r->output, range_m, dot);
}

static bool save_escape(const duel *d, const escape *e, const char *path, lockon_error *error) {
    memory_file file;
    if (!memory_file_open(&file, error)) return false;
    fprintf(file.stream, "# An escape from %s at %g m, found by lockon-lab dodge.\n",
            d->weapon->name, d->range_m);
    int32_t a_moment = d->movement.tick_rate / 2;
    file.failed = !duel_write(d, e->changes, e->change_count, e->last_tick + a_moment, file.stream);
    return memory_file_save(&file, path, error);
}

static bool answer_range(request *r, float range_m, lockon_error *error) {
    duel *d = duel_create(&(duel_plan){&r->settings, r->weapon, r->class_name, range_m}, error);
    progress shown = {.unit = "ticks of the budget", .total = r->plan.budget};
    escape_plan plan = r->plan;
    plan.progress = &shown;
    escape e;
    bool ok = d && escape_search(d, &plan, &e, error);
    progress_clear(&shown);
    char path[4096] = "", caveat[CAVEAT_BYTES];
    if (ok && r->output && e.answer == ESCAPE_FOUND) {
        name_output(r, range_m, path, sizeof path);
        ok = save_escape(d, &e, path, error);
    }
    if (ok && duel_caveat(d, caveat, sizeof caveat))
        program_fail(NAME, EXIT_OK, "note: %s", caveat);
    if (ok && r->json) print_json(d, &e, path);
    if (ok && !r->json) print_text(d, &plan, &e);
    fflush(stdout);
    if (ok && !r->json && *path) program_fail(NAME, EXIT_OK, "wrote %s", path);
    duel_destroy(d);
    return ok;
}

int verb_dodge(int argc, char **argv) {
    static request r;
    flag_list sets = {0};
    int64_t changes = 2, step = 1, budget = 20000000, threads = (int64_t)parallel_processors();
    const flag flags[] = {
        {"weapon", "NAME", "The weapon", .text = &r.weapon},
        {"range", "M", "Metres to the target: 10, or 5,10,20 or 5..20:5", .text = &r.range},
        {"class", "NAME", "The target's class [the first playable]", .text = &r.class_name},
        {"changes", "K", "The most changes of input [2]", .integer = &changes, .min = 1,
         .max = MAX_CHANGES},
        {"buttons", "A,B", "Such as jump,dodge,boost,flare; or none [all that the class has]",
         .text = &r.buttons},
        {"reaction", "D", "No input until this long after the attack begins [0s]",
         .seconds = &r.reaction_s, .max = 60},
        {"step", "N", "Change inputs only every N ticks [1]", .integer = &step, .min = 1,
         .max = 60},
        {"budget", "N", "Ticks to simulate at each range [20000000]", .integer = &budget, .min = 1,
         .max = 1e12},
        {"threads", "N", "[all cores]", .integer = &threads, .min = 1, .max = MAX_THREADS},
        {"output", "FILE", "Write each escape as a scenario for `run` and `plot`",
         .text = &r.output},
        SET_FLAG(&sets),
        {"json", NULL, "One JSON object for each range", .on = &r.json},
        {0},
    };
    const usage u = {NAME,
                     "SETTINGS",
                     "Searches the target's inputs for an escape from one attack.",
                     "SETTINGS is a file or a preset. A change is a new direction or a press.",
                     flags,
                     1,
                     1};
    const char *operand = flags_parse(&u, argc, argv).items[0];
    r.plan = (escape_plan){.max_changes = (size_t)changes,
                           .buttons = ESCAPE_BUTTONS,
                           .step_ticks = (int32_t)step,
                           .budget = (uint64_t)budget,
                           .threads = (size_t)threads};
    lockon_error error;
    if (!prepare(&r, operand, &sets, &error))
        return program_fail(NAME, EXIT_USAGE, "%s", error.message);
    for (size_t i = 0; i < r.range_count; i++)
        if (!answer_range(&r, r.ranges_m[i], &error))
            return program_fail(NAME, EXIT_FAILED, "%s", error.message);
    return program_finish_output(NAME);
}
