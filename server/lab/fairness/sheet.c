// lockon-lab sheet: frame data and warnings for each weapon.
#include <string.h>

#include "base/quantity.h"
#include "jobs.h"
#include "output.h"
#include "scenario/load.h"
#include "series.h"
#include "verbs.h"
#include "weapon_sheet.h"

static const char NAME[] = "lockon-lab sheet";

typedef struct request {
    const char *weapon_names, *class_name;
    double range_m, reaction_s;
    bool json, strict;
    escape_plan plan;
    settings settings;
    const class_settings *class;
    bool chosen[MAX_WEAPONS];
    size_t warning_count;
} request;

static bool prepare(request *r, const char *operand, const flag_list *sets, lockon_error *error) {
    if (!load_arena(operand, sets, &r->settings, NULL, error)) return false;
    r->plan.first_tick = (int32_t)quantity_ticks(r->reaction_s, (int32_t)r->settings.tick_rate);
    r->class = duel_class(&r->settings, r->class_name, error);
    memset(r->chosen, !r->weapon_names, sizeof r->chosen);
    series names = {.count = 0};
    if (!r->class || (r->weapon_names && !series_parse("--weapon", r->weapon_names, &names, error)))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const weapon_settings *weapon = duel_weapon(&r->settings, names.values[i], error);
        if (!weapon) return false;
        r->chosen[weapon - r->settings.weapons] = true;
    }
    return true;
}

// `kind` is "weapon" or "class".
static void print_sheet(request *r, const char *kind, const char *name, const weapon_sheet *sheet) {
    json_t *line = json_pack("{ss}", kind, name), *warnings = json_array();
    if (!r->json) printf("%s %s\n", kind, name);
    for (const fact *f = sheet->facts; f < sheet->facts + sheet->fact_count; f++) {
        if (r->json)
            json_object_set_new(line, f->key,
                                f->word ? json_string(f->word) : json_out_number(f->number));
        else if (f->word)
            printf("  %-31s %s\n", f->label, f->word);
        else
            printf(f->number < 1e4 ? "  %-31s %.4g%s%s\n" : "  %-31s %.0f%s%s\n", f->label,
                   f->number, *f->unit ? " " : "", f->unit);
    }
    for (const warning *w = sheet->warnings; w < sheet->warnings + sheet->warning_count; w++) {
        json_array_append_new(warnings, json_pack("{ss ss}", "code", w->code, "message", w->text));
        if (!r->json) printf("  warning (%s): %s\n", w->code, w->text);
    }
    r->warning_count += sheet->warning_count;
    json_object_set_new(line, "warnings", warnings);
    if (r->json) {
        json_out_line(line);
    } else {
        putchar('\n');
        json_decref(line);
    }
    fflush(stdout);
}

static bool report_weapon(request *r, const weapon_settings *weapon, lockon_error *error) {
    const settings *s = &r->settings;
    float range_m = r->range_m > 0 ? (float)r->range_m : duel_usual_range_m(s, weapon, r->class);
    bool harms = duel_can_try(weapon, NULL);
    duel *d =
        harms ? duel_create(&(duel_plan){s, weapon->name, r->class_name, range_m}, error) : NULL;
    escape e;
    bool ok = !harms || (d && escape_search(d, &r->plan, &e, error));
    if (ok) {
        weapon_sheet sheet;
        sheet_fill(&sheet, s, weapon, &r->class->body, d, d ? &e : NULL);
        print_sheet(r, "weapon", weapon->name, &sheet);
    }
    duel_destroy(d);
    return ok;
}

static void report_class(request *r, const class_settings *class) {
    bool carries_chosen = !class->loadout_count;
    for (uint32_t i = 0; i < class->loadout_count; i++)
        carries_chosen |= r->chosen[class->loadout[i]];
    weapon_sheet sheet = {.warning_count = 1};
    if (carries_chosen && sheet_mixed_cleave(&r->settings, class, sheet.warnings))
        print_sheet(r, "class", class->name, &sheet);
}

int verb_sheet(int argc, char **argv) {
    static request r;
    flag_list sets = {0};
    int64_t budget = 3000000;
    const flag flags[] = {
        {"weapon", "A,B", "Only these weapons [all]", .text = &r.weapon_names},
        {"range", "M", "Metres to the target [one that suits each weapon]", .number = &r.range_m,
         .min = 0.01, .max = MAX_RANGE_M},
        {"class", "NAME", "The target's class [the first playable]", .text = &r.class_name},
        {"reaction", "D", "No dodge begins sooner after the attack [0s]", .seconds = &r.reaction_s,
         .max = 60},
        {"budget", "N", "Ticks to simulate in each search for a dodge [3000000]",
         .integer = &budget, .min = 1, .max = 1e12},
        {"strict", NULL, "Exit 1 if there is a warning", .on = &r.strict},
        SET_FLAG(&sets),
        {"json", NULL, "One JSON object for each weapon, and each class with a warning",
         .on = &r.json},
        {0},
    };
    const usage u = {NAME,
                     "SETTINGS",
                     "Prints each weapon's frame data, and warns of what may be unfair or faulty.",
                     "SETTINGS is a file or a preset. Frames are 1/60 s, and count from the press.",
                     flags,
                     1,
                     1};
    const char *operand = flags_parse(&u, argc, argv).items[0];
    r.plan = (escape_plan){.max_changes = 2,
                           .buttons = ESCAPE_BUTTONS,
                           .step_ticks = 1,
                           .budget = (uint64_t)budget,
                           .threads = parallel_processors()};
    lockon_error error;
    if (!prepare(&r, operand, &sets, &error))
        return program_fail(NAME, EXIT_USAGE, "%s", error.message);
    for (uint32_t i = 0; i < r.settings.weapon_count && !ferror(stdout); i++)
        if (r.chosen[i] && !report_weapon(&r, &r.settings.weapons[i], &error))
            return program_fail(NAME, EXIT_FAILED, "%s", error.message);
    for (uint32_t i = 0; i < r.settings.class_count; i++) report_class(&r, &r.settings.classes[i]);
    if (!r.strict || !r.warning_count) return program_finish_output(NAME);
    return program_fail(NAME, EXIT_FAILED, "%zu warning%s", r.warning_count,
                        r.warning_count == 1 ? "" : "s");
}
