#include "os/flags.h"
#include "verbs.h"

int main(int argc, char **argv) {
    static const verb verbs[] = {
        {"run", "Run a scenario and print what happens", verb_run},
        {"sweep", "Measure hit rates over ranges of settings", verb_sweep},
        {"dodge", "Search for inputs that escape an attack", verb_dodge},
        {"sheet", "Print each weapon's frame data, with warnings", verb_sheet},
        {"encounter", "Measure how a lock holds on one enemy among others", verb_encounter},
        {"plot", "Draw a scenario's paths, or a sweep's results", verb_plot},
        {"map", "Import a level, or check a map file", verb_map},
        {"replay", "Check, read and watch a recorded match", verb_replay},
        {"settings", "Print the settings in force, the presets or the schema", verb_settings},
        {"script", "Print what a script may use, for an editor or the manual", verb_script},
        {NULL, NULL, NULL},
    };
    return verbs_run("lockon-lab", "Scenarios, tuning, replays and maps.", verbs, argc, argv);
}
