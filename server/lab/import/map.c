// lockon-lab map: makes a map file from a model, and says what is in one.
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/names.h"
#include "model.h"
#include "os/file.h"
#include "os/flags.h"
#include "verbs.h"

#ifdef LOCKON_HAS_ASSIMP
#include <assimp/cimport.h>
#endif

static const char import_name[] = "lockon-lab map import";

static void describe(const map *m) {
    const map_parts *p = map_get_parts(m);
    const bounds b = map_bounds(m);
    size_t triangles[NAME_LIST_COUNT(LOCKON_SURFACES)] = {0};
    for (size_t i = 0; i < p->triangle_count; i++) triangles[p->triangles[i].kind]++;
    printf("triangles: %zu (", p->triangle_count);
    for (uint32_t kind = 0; kind < surface_names.count; kind++)
        printf("%s%zu %s", kind ? ", " : "", triangles[kind], name_of(&surface_names, kind));
    printf(")\nboxes: %zu\n", p->box_count);
    printf("bounds: [%g, %g, %g] to [%g, %g, %g] m\n", b.min.x + 0, b.min.y + 0, b.min.z + 0,
           b.max.x + 0, b.max.y + 0, b.max.z + 0);
    printf("spawn points: %zu\n", p->spawn_count);
}

// What would spoil a match without making the map unreadable.
static void warn_of_spawns(const map *m) {
    enum { MOST_WARNINGS = 10 };
    const map_parts *p = map_get_parts(m);
    if (p->spawn_count == 0)
        fputs("warning: no spawn points; name an object `spawn`, or set map.spawns\n", stderr);
    size_t faulty = 0;
    for (size_t i = 0; i < p->spawn_count; i++) {
        const vec3 feet = p->spawns[i].position;
        const capsule chest = {{feet.x, feet.y + 1, feet.z}, 0.3f, 1};
        const vec3 depths = {feet.x, map_bounds(m).min.y - 1, feet.z};
        const char *fault = map_overlaps(m, chest, MAP_SOLID)    ? "is in a wall"
                            : map_overlaps(m, chest, MAP_HAZARD) ? "is in a hazard"
                            : !map_blocked(m, chest.centre, depths, MAP_SOLID)
                                ? "has no ground below it; is the up axis right?"
                                : NULL;
        if (fault && faulty++ < MOST_WARNINGS)
            fprintf(stderr, "warning: the spawn point at [%g, %g, %g] %s\n", feet.x, feet.y, feet.z,
                    fault);
    }
    if (faulty > MOST_WARNINGS)
        fprintf(stderr, "warning: and %zu more spawn points\n", faulty - MOST_WARNINGS);
}

static int verb_info(int argc, char **argv) {
    const usage u = {.name = "lockon-lab map info",
                     .operands = "MAP",
                     .summary = "Checks a map file and says what is in it.",
                     .flags = (const flag[]){{0}},
                     .min_operands = 1,
                     .max_operands = 1};
    const char *path = flags_parse(&u, argc, argv).items[0];
    lockon_error error;
    size_t size;
    char *bytes = file_read(path, MAX_MAP_BYTES, &size, &error);
    if (!bytes) return program_fail(u.name, EXIT_USAGE, "%s", error.message);
    map *m = map_decode(bytes, size, &error);
    free(bytes);
    if (!m) return program_fail(u.name, EXIT_USAGE, "%s: %s", path, error.message);
    describe(m);
    const map_spawn *spawns = map_get_parts(m)->spawns;
    for (const map_spawn *s = spawns; s < spawns + map_get_parts(m)->spawn_count; s++)
        printf("  [%g, %g, %g] yaw %g team %u\n", s->position.x, s->position.y, s->position.z,
               s->yaw_deg, s->team);
    warn_of_spawns(m);
    map_destroy(m);
    return EXIT_OK;
}

#ifdef LOCKON_HAS_ASSIMP
// Runs in a process of its own.
static int convert(const char *path, const char *output, model_options options) {
    lockon_error error = {"out of memory"};
    const struct aiScene *scene = model_read(path, &error);
    // Assimp leaks when it fails, which a leak checker at exit would put down to this program.
    if (!scene) _exit(program_fail(import_name, EXIT_USAGE, "%s", error.message));
    model_skipped skipped;
    map *m = model_to_map(scene, options, &skipped, &error);
    aiReleaseImport(scene);
    if (!m) return program_fail(import_name, EXIT_USAGE, "%s: %s", path, error.message);

    size_t size;
    uint8_t *bytes = map_encode(m, &size);
    bool written = bytes && file_replace(output, bytes, size, 0666, &error);
    if (written) {
        describe(m);
        printf("skipped: %zu degenerate triangles, %zu points and lines, %zu ignored objects\n",
               skipped.degenerate_triangles, skipped.points_and_lines, skipped.ignored_objects);
        warn_of_spawns(m);
    }
    free(bytes);
    map_destroy(m);
    return written ? EXIT_OK : program_fail(import_name, EXIT_FAILED, "%s", error.message);
}
#else
static int convert(const char *path, const char *output, model_options options) {
    (void)path, (void)output, (void)options;
    return program_fail(import_name, EXIT_FAILED,
                        "this build has no Assimp; install libassimp-dev and build again");
}
#endif

// A few hundred bytes of nested instances can ask for any amount.
static void limit_memory(void) {
    const rlim_t more_bytes = (rlim_t)3 << 30;
    char *status = file_read("/proc/self/status", 1 << 16, NULL, NULL);
    const char *line = status ? strstr(status, "VmData:") : NULL;
    const rlim_t limit =
        more_bytes + (line ? strtoull(line + strlen("VmData:"), NULL, 10) << 10 : 0);
    free(status);
    setrlimit(RLIMIT_DATA, &(struct rlimit){limit, limit}); // fails if the limit is lower already
}

// Some damaged models crash Assimp. In a process of its own, that still ends in a message.
static int convert_apart(const char *path, const char *output, model_options options) {
    pid_t child = fork();
    if (child == 0) {
        limit_memory();
        return convert(path, output, options);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return program_fail(import_name, EXIT_FAILED, "cannot run the reader: %s", strerror(errno));
    if (WIFEXITED(status)) return WEXITSTATUS(status);
    return program_fail(import_name, EXIT_USAGE,
                        "%s: the model is damaged or too large: its reader ended with \"%s\"", path,
                        strsignal(WTERMSIG(status)));
}

static bool same_file(const char *a, const char *b) {
    struct stat one, other;
    return stat(a, &one) == 0 && stat(b, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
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
    const char *output = NULL, *up = "y";
    double scale = 1;
    const flag flags[] = {
        {"output", "FILE", "The map to write [the model's name, ending in .map]", .text = &output},
        {"scale", "N", "Metres in one unit of the model [1]", .number = &scale, .min = 1e-6,
         .max = 1e6},
        {"up", "AXIS", "The model's up axis: x, y or z [y]", .text = &up},
        {0},
    };
    const usage u = {.name = import_name,
                     .operands = "MODEL",
                     .summary = "Makes a map from a glTF, GLB or OBJ file.",
                     .details =
                         "These words in the name of an object, or of a group that holds it,\n"
                         "say what it is: wall (the default), cover, smoke, hazard, ignore,\n"
                         "and spawn, with team1, team2, ... and yaw90 if need be.",
                     .flags = flags,
                     .min_operands = 1,
                     .max_operands = 1};
    const char *path = flags_parse(&u, argc, argv).items[0];
    int axis = name_find(&(name_list){(const char *const[]){"x", "y", "z"}, 3}, up);
    if (axis < 0) return program_fail(u.name, EXIT_USAGE, "--up is x, y or z, not \"%s\"", up);
    char beside[PATH_MAX];
    const char *dot = strrchr(path, '.');
    snprintf(beside, sizeof beside, "%.*s.map", dot ? (int)(dot - path) : PATH_MAX, path);
    if (output && same_file(path, output))
        return program_fail(u.name, EXIT_USAGE, "--output would overwrite the model, %s", path);
    if (!output && holds_something_else(beside))
        return program_fail(u.name, EXIT_USAGE,
                            "%s exists and is no Lockon map; name another file with --output",
                            beside);
    return convert_apart(path, output ? output : beside,
                         (model_options){(float)scale, (model_axis)axis});
}

int verb_map(int argc, char **argv) {
    static const verb verbs[] = {
        {"import", "Make a map from a glTF, GLB or OBJ file", verb_import},
        {"info", "Check a map file and say what is in it", verb_info},
        {0},
    };
    return verbs_run("lockon-lab map", "Levels for the daemon.", verbs, argc, argv);
}
