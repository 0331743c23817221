// lockon-lab settings: the settings in force, the presets, the schemas and the reference page.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "content/manual.h"
#include "scenario/load.h"
#include "verbs.h"

static const char NAME[] = "lockon-lab settings";

static int print_and_free(char *text) {
    if (!text) return program_fail(NAME, EXIT_FAILED, "out of memory");
    printf("%s%s", text, text[strlen(text) - 1] == '\n' ? "" : "\n");
    free(text);
    return program_finish_output(NAME);
}

static int list_presets(void) {
    for (const embedded_file *file = preset_files; file->name; file++) {
        printf("%-20.*s", (int)strcspn(file->name, "."), file->name);
        // The first sentence of the opening comment.
        const char *c = file->bytes;
        for (bool ended = false; !ended && *c == '#'; c += *c == '\n') {
            for (c++; !ended && *c && *c != '\n'; c++) {
                putchar(*c);
                ended = *c == '.' && (c[1] == ' ' || c[1] == '\n');
            }
        }
        putchar('\n');
    }
    return program_finish_output(NAME);
}

static int show_preset(const char *name) {
    const embedded_file *file = preset_find(name);
    if (!file)
        return program_fail(NAME, EXIT_USAGE, "\"%s\" is no preset; --presets lists them", name);
    fputs(file->bytes, stdout);
    return program_finish_output(NAME);
}

static int print_in_force(const char *operand, const flag_list *sets) {
    lockon_error error;
    document *d = load_settings(operand, sets, &error);
    char *text = d ? content_print_document(d, &error) : NULL;
    document_destroy(d);
    return text ? print_and_free(text) : program_fail(NAME, EXIT_USAGE, "%s", error.message);
}

int verb_settings(int argc, char **argv) {
    flag_list sets = {0};
    bool presets = false, reference = false;
    const char *preset = NULL, *schema = NULL;
    const flag flags[] = {
        SET_FLAG(&sets),
        {"presets", NULL, "List the built-in presets instead", .on = &presets},
        {"preset", "NAME", "Print a preset as it is written instead", .text = &preset},
        {"schema", "KIND", "Print the JSON Schema of `settings` or `scenario` instead",
         .text = &schema},
        {"reference", NULL, "Print the reference page instead", .on = &reference},
        {0},
    };
    const usage u = {.name = NAME,
                     .operands = "[SETTINGS]",
                     .summary = "Prints every value in force for a file or a preset.",
                     .flags = flags,
                     .max_operands = 1};
    flag_list operands = flags_parse(&u, argc, argv);
    if (presets + reference + !!preset + !!schema + (operands.count || sets.count) > 1)
        return program_fail(NAME, EXIT_USAGE, "ask for one thing at a time");
    if (presets) return list_presets();
    if (preset) return show_preset(preset);
    if (reference) return print_and_free(manual_reference(&scenario_keys));
    if (!schema) return print_in_force(operands.count ? operands.items[0] : NULL, &sets);
    if (strcmp(schema, "scenario") == 0) return print_and_free(manual_schema(&scenario_keys));
    if (strcmp(schema, "settings") == 0) return print_and_free(manual_schema(NULL));
    return program_fail(NAME, EXIT_USAGE, "--schema takes settings or scenario");
}
