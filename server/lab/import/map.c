// lockon-lab map: makes a map file from a model, and says what is in one.
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/names.h"
#include "objects_file.h"
#include "os/file.h"
#include "os/flags.h"
#include "read.h"
#include "report.h"
#include "survey/survey.h"
#include "verbs.h"

static const char import_name[] = "lockon-lab map import";

#ifdef LOCKON_HAS_IMPORT
static int write_level(const level *l, const model *m, const char *objects, const char *output) {
    lockon_error error = {"out of memory"};
    size_t size;
    uint8_t *bytes = map_encode(l->map, &size);
    const bool written = bytes && file_replace(output, bytes, size, 0666, &error);
    free(bytes);
    if (!written) return program_fail(import_name, EXIT_FAILED, "%s", error.message);
    survey_print_parts(l->map);
    report_objects(l, m);
    survey_warn_of_spawns(l->map);
    if (!objects_file_write(objects, output, &error))
        return program_fail(import_name, EXIT_FAILED, "%s", error.message);
    return EXIT_OK;
}

static void name_memory_limit(lockon_error *error) {
    struct rlimit bytes;
    if (!strstr(error->message, "out of memory") && !strstr(error->message, strerror(ENOMEM)))
        return;
    if (getrlimit(RLIMIT_DATA, &bytes) == 0)
        error_set(error, "%s, under a limit of %ju MiB", error->message,
                  (uintmax_t)bytes.rlim_cur >> 20);
}

// Runs in a process of its own.
static int convert(const char *path, const char *output, affine to_map) {
    lockon_error error;
    model m;
    level l = {0};
    const bool read = model_read(&m, path, &error);
    char *objects = read && level_from_model(&l, &m, to_map, &error)
                        ? objects_file_compose(&l, &m, output, &error)
                        : NULL;
    const bool made = objects;
    if (read && !made) error_set(&error, "%s: %s", path, error.message);
    if (!made) name_memory_limit(&error);
    const int code = made ? write_level(&l, &m, objects, output)
                          : program_fail(import_name, EXIT_USAGE, "%s", error.message);
    free(objects);
    level_free(&l);
    model_free(&m);
    // GLU leaks when it is stopped, which a leak checker at exit would put down to this program.
    if (!made) _exit(code);
    return code;
}
#else
static int convert(const char *path, const char *output, affine to_map) {
    (void)path, (void)output, (void)to_map;
    return program_fail(import_name, EXIT_FAILED,
                        "this build cannot import; run `deploy/install maps` and build again");
}
#endif

typedef struct allowance {
    struct rlimit bytes, processor_s;
} allowance;

// The readers count their own work, but not that of the libraries. A limit that is already lower
// stays.
static allowance find_allowance(void) {
    char *status = file_read("/proc/self/status", 1 << 16, NULL, NULL);
    const char *line = status ? strstr(status, "VmData:") : NULL;
    const rlim_t used_bytes = line ? strtoull(line + strlen("VmData:"), NULL, 10) << 10 : 0;
    free(status);
    allowance a;
    getrlimit(RLIMIT_DATA, &a.bytes);
    getrlimit(RLIMIT_CPU, &a.processor_s);
    a.bytes.rlim_cur = MIN(a.bytes.rlim_cur, used_bytes + ((rlim_t)3 << 30));
    a.processor_s.rlim_cur = MIN(a.processor_s.rlim_cur, 60);
    a.processor_s.rlim_max = MIN(a.processor_s.rlim_max, a.processor_s.rlim_cur + 1);
    return a;
}

// A damaged model may crash a decoder. In a process of its own, that still ends in a message.
static int convert_apart(const char *path, const char *output, affine to_map) {
    const allowance a = find_allowance();
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_DATA, &a.bytes);
        setrlimit(RLIMIT_CPU, &a.processor_s);
        return convert(path, output, to_map);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return program_fail(import_name, EXIT_FAILED, "cannot run the reader: %s", strerror(errno));
    if (WIFEXITED(status)) return WEXITSTATUS(status);
    if (WTERMSIG(status) == SIGPIPE) return EXIT_FAILED; // nobody read the list to its end
    if (WTERMSIG(status) == SIGXCPU)
        return program_fail(import_name, EXIT_USAGE,
                            "%s: past the limit of %ju s of processor time", path,
                            (uintmax_t)a.processor_s.rlim_cur);
    return program_fail(import_name, EXIT_USAGE,
                        "%s: the model is damaged or too large: its reader ended with \"%s\"", path,
                        strsignal(WTERMSIG(status)));
}

// Three numbers with commas between, and brackets or not, as the bounds are printed.
static bool parse_offset(const char *text, dvec3 *offset) {
    double numbers[3];
    text += strspn(text, " [");
    for (int i = 0; i < 3; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || !isfinite(numbers[i])) return false;
        text = end + strspn(end, " ");
        if (i < 2 && *text++ != ',') return false;
    }
    *offset = (dvec3){numbers[0], numbers[1], numbers[2]};
    return !text[strspn(text, " ]")];
}

// From the model's units and axes to metres with Y up. `up` is 0 for X, 1 for Y and 2 for Z.
static affine map_transform(double s, int up, dvec3 offset) {
    const affine by_axis[] = {{{0, s, 0}, {-s, 0, 0}, {0, 0, s}, offset},
                              {{s, 0, 0}, {0, s, 0}, {0, 0, s}, offset},
                              {{s, 0, 0}, {0, 0, -s}, {0, s, 0}, offset}};
    return by_axis[up];
}

// Level editors of the Quake family keep their own source in a file that ends in .map.
static bool holds_something_else(const char *path) {
    char start[sizeof MAP_MAGIC] = "";
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    const size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return size > 0 && memcmp(start, MAP_MAGIC, sizeof start) != 0;
}

static int verb_import(int argc, char **argv) {
    const char *output = NULL, *up = "y", *offset_text = "0,0,0";
    double scale = 1;
    const flag flags[] = {
        {"output", "FILE", "The map to write [the model's name, ending in .map]", .text = &output},
        {"scale", "N", "Metres in one unit of the model [1]", .number = &scale, .min = 1e-6,
         .max = 1e6},
        {"up", "AXIS", "The model's up axis: x, y or z [y]", .text = &up},
        {"offset", "X,Y,Z", "Metres to move the level by, after --scale and --up [0,0,0]",
         .text = &offset_text},
        {0},
    };
    const usage u = {.name = import_name,
                     .operands = "MODEL",
                     .summary = "Makes a map from a glTF, GLB or OBJ file.",
                     .details =
                         "These words in the name of an object, or of a group that holds it,\n"
                         "say what it is: wall (the default), cover, smoke, hazard, ignore,\n"
                         "and spawn, with team1, team2, ... and yaw90 if need be.\n"
                         "A name that begins or ends with zone, pickup or barrier makes one of\n"
                         "those, in a settings file beside the map that ends in .objects.yaml.\n"
                         "Godot's suffixes and Unreal's collision hulls are understood too.",
                     .flags = flags,
                     .min_operands = 1,
                     .max_operands = 1};
    const char *path = flags_parse(&u, argc, argv).items[0];
    int axis = name_find(&(name_list){(const char *const[]){"x", "y", "z"}, 3}, up);
    if (axis < 0) return program_fail(u.name, EXIT_USAGE, "--up is x, y or z, not \"%s\"", up);
    dvec3 offset;
    if (!parse_offset(offset_text, &offset))
        return program_fail(u.name, EXIT_USAGE,
                            "--offset is three numbers, such as -5000,0,250.5, not \"%s\"",
                            offset_text);
    char beside[PATH_MAX];
    const char *dot = strrchr(path, '.');
    snprintf(beside, sizeof beside, "%.*s.map", dot ? (int)(dot - path) : PATH_MAX, path);
    if (output && file_is_same(path, output))
        return program_fail(u.name, EXIT_USAGE, "--output would overwrite the model, %s", path);
    if (!output && holds_something_else(beside))
        return program_fail(u.name, EXIT_USAGE,
                            "%s exists and is no Lockon map; name another file with --output",
                            beside);
    return convert_apart(path, output ? output : beside, map_transform(scale, axis, offset));
}

int verb_map(int argc, char **argv) {
    static const verb verbs[] = {
        {"import", "Make a map from a glTF, GLB or OBJ file", verb_import},
        {"info", "Say where a class can walk on a map, and draw it", verb_map_info},
        {0},
    };
    return verbs_run("lockon-lab map", "Levels for the daemon.", verbs, argc, argv);
}
