// Measures the size of snapshots in both codings, and trains a model for the compact one.
#include <string.h>

#include "match.h"
#include "model.h"
#include "os/flags.h"

#define NAME "bench_coding"

// What a model is trained for, unless a latency is given.
static const link_plan usual_links[] = {
    {0, 0, 0}, {0.025, 0.004, 0}, {0.07, 0.01, 0.01}, {0.15, 0.004, 0}, {0.2, 0.03, 0.03}};

typedef struct options {
    double seconds, latency_s;
    bool one_link, train, costs;
    int64_t seed;
    const char *source_file, *json_file;
} options;

static double bytes_each(match_traffic traffic) {
    return (double)traffic.bytes / (double)traffic.snapshots;
}

// Adds the compact snapshots to `snapshots`.
static bool play(const options *o, match_plan plan, uint64_t *snapshots, lockon_error *error) {
    match_traffic compact, plain;
    plan.coding = CODING_COMPACT;
    if (!match_play(&plan, &compact, error)) return false;
    *snapshots += compact.snapshots;
    if (o->train) return true;
    plan.coding = CODING_PLAIN;
    if (!match_play(&plan, &plain, error)) return false;
    const char *slash = strrchr(plan.settings_file, '/');
    printf("%-24s%5.0f ms%9.1f%9.1f%8.2f\n", slash ? slash + 1 : plan.settings_file,
           plan.link.round_trip_s * 1000, bytes_each(plain), bytes_each(compact),
           bytes_each(compact) / bytes_each(plain));
    return true;
}

static bool write_file(const char *path, void (*write)(FILE *out), lockon_error *error) {
    if (!path) return true;
    FILE *out = fopen(path, "w");
    if (out) write(out);
    return (out && fclose(out) == 0) || error_fail(error, "cannot write %s", path);
}

static bool run(const options *o, const flag_list *files, lockon_error *error) {
    link_plan given = {.round_trip_s = o->latency_s};
    const link_plan *links = o->one_link ? &given : usual_links;
    size_t link_count = o->one_link ? 1 : sizeof usual_links / sizeof *usual_links;
    uint64_t snapshots = 0, seed = (uint64_t)o->seed;
    if (o->train)
        model_fit();
    else
        printf("%-24s%8s%9s%9s%8s\n", "bytes a snapshot", "link", "plain", "compact", "ratio");
    for (size_t i = 0; i < files->count; i++)
        for (const link_plan *link = links; link < links + link_count; link++)
            if (!play(o,
                      (match_plan){files->items[i], *link, .seed = seed++, .seconds = o->seconds},
                      &snapshots, error))
                return false;
    if (o->train) model_fit();
    if (o->costs) model_print_costs(snapshots);
    return write_file(o->source_file, model_write_source, error) &&
           write_file(o->json_file, model_write_json, error);
}

int main(int argc, char **argv) {
    options o = {.seconds = 20, .seed = 1};
    const flag flags[] = {
        {"seconds", "D", "of play in each match [20s]", .seconds = &o.seconds, .min = 1,
         .max = 3600},
        {"latency", "D", "play over this round trip alone [five links]", .seconds = &o.latency_s,
         .max = 0.45, .given = &o.one_link},
        {"seed", "N", "of the first match [1]", .integer = &o.seed, .max = 1e15},
        {"costs", NULL, "print where the bits of a compact snapshot go", .on = &o.costs},
        {"train", NULL, "fit a new model to the matches", .on = &o.train},
        {"source", "FILE", "write the new model as C", .text = &o.source_file},
        {"json", "FILE", "write it as JSON", .text = &o.json_file},
        {0},
    };
    flag_list files = flags_parse(
        &(usage){.name = NAME,
                 .operands = "SETTINGS...",
                 .summary = "Play 16 bots under each file, and measure their snapshots.",
                 .flags = flags,
                 .min_operands = 1,
                 .max_operands = FLAG_LIST_MAX},
        argc, argv);
    if (!o.train && (o.source_file || o.json_file))
        return program_fail(NAME, EXIT_USAGE, "only --train makes a model to write");
    lockon_error error;
    if (!run(&o, &files, &error)) return program_fail(NAME, EXIT_FAILED, "%s", error.message);
    return program_finish_output(NAME);
}
