// lockon-lab script: what a script's author gives an editor, and the manual's reference.
#include "os/flags.h"
#include "script/manual.h"
#include "verbs.h"

static const char NAME[] = "lockon-lab script";

int verb_script(int argc, char **argv) {
    bool types = false, reference = false;
    const flag flags[] = {
        {"types", NULL, "Print annotations for the Lua language server", .on = &types},
        {"reference", NULL, "Print the handlers and calls as Markdown", .on = &reference},
        {0},
    };
    flags_parse(&(usage){.name = NAME, .summary = "Prints what a script may use.", .flags = flags},
                argc, argv);
    if (types == reference) return program_fail(NAME, EXIT_USAGE, "give --types or --reference");
    (types ? script_print_types : script_print_reference)(stdout);
    return program_finish_output(NAME);
}
