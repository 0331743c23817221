// What a load test measured, in a form that merges across generators.
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "base/names.h"
#include "report/histogram.h"

// Everything that simply adds up: the field, then its object (or NULL) and key in the JSON.
// clang-format off
#define REPORT_COUNTS(X) \
    X(players, NULL, "players") \
    X(joined, NULL, "joined") \
    X(dropped, NULL, "dropped") \
    X(rejoins, NULL, "rejoins") \
    X(snapshots_expected, "snapshots", "expected") \
    X(snapshots_received, "snapshots", "received") \
    X(honest_sent, "honestAttacks", "sent") \
    X(honest_accepted, "honestAttacks", "accepted") \
    X(busy, "unforeseeableAttacks", "busy") \
    X(target_gone, "unforeseeableAttacks", "targetGone") \
    X(too_old, "unforeseeableAttacks", "tooOld") \
    X(jammed, "unforeseeableAttacks", "jammed") \
    X(forged_sent, "forgedAttacks", "sent") \
    X(forged_accepted, "forgedAttacks", "accepted") \
    X(damage_events, NULL, "damageEvents") \
    X(switch_seq_gaps, NULL, "switchSeqGaps") \
    X(spectator_events, NULL, "spectatorEvents") \
    X(down_bytes, "traffic", "downBytes") \
    X(up_bytes, "traffic", "upBytes") \
    X(player_us, "traffic", "playerMicroseconds") \
    X(port_changes, "portChanges", "made") \
    X(threads, "generator", "threads") \
    X(frames, "generator", "frames") \
    X(frames_missed, "generator", "framesMissed")
// clang-format on

#define REPORT_COUNT_FIELD(field, object, key) int64_t field;
typedef struct report_counts {
    REPORT_COUNTS(REPORT_COUNT_FIELD)
} report_counts;

enum { REPORT_REASONS = 32, REPORT_REASON_BYTES = 256, REPORT_SAMPLES = 512, REPORT_PARTS = 1024 };
enum { REPORT_SERVERS = 256, REPORT_NAME_BYTES = 128 };

// Of any figure in a report's file: small enough that no sum of reports overflows.
#define REPORT_MAX_COUNT (INT64_C(1) << 50)

// Once it is full, further reasons count as "other".
typedef struct reason_list {
    struct {
        char text[REPORT_REASON_BYTES];
        int64_t count;
    } rows[REPORT_REASONS];
    size_t count;
} reason_list;

// What a run must reach. A zero asks for nothing, except that of `max_drops`.
typedef struct thresholds {
    int64_t max_drops, max_down_bytes_per_player_s;
    double min_snapshots, min_accepted, max_latency_p99_s;
} thresholds;

// One interval of the run. The last may be cut short by the run's end.
typedef struct report_sample {
    double players; // on average over the whole interval
    double snapshots_expected, snapshots_received, down_bytes, damage_events;
    double dropped, honest_accepted, honest_refused;
    double latency_p50_ms, latency_p99_ms; // 0 if no input was answered
    double lag_max_ms;
    spread latency; // so that samples which combine get the percentiles of all their inputs
} report_sample;

// One generator's run within a merged report.
typedef struct report_part {
    int64_t id;
    int64_t from_ms, until_ms;    // since 1970: when it was at its full load
    char name[REPORT_NAME_BYTES]; // of its file; empty if the merge did not keep this and the rest
    int64_t players, latency_p99_us;
    bool failed;
} report_part;

typedef struct server_list {
    char names[REPORT_SERVERS][REPORT_NAME_BYTES];
    size_t count;
} server_list;

// All zero is the report of no run.
typedef struct report {
    int64_t started_at_ms, duration_ms; // the start is since 1970
    char name[REPORT_NAME_BYTES];       // of the file that it was read from
    server_list servers;
    thresholds limits;
    report_counts counts;
    reason_list invalid;          // why the figures cannot be trusted; empty if they can
    reason_list refusals, drops;  // of bots that never joined, and of those that had
    reason_list refused_attacks;  // the verdicts of honest ones
    reason_list ceiling;          // after a search: why a run with more players failed
    reason_list failed_parts;     // of a report that was read: why it or its parts had failed
    histogram input_latency, lag; // lag: how long after its time a bot's frame began
    histogram outage;             // from a change of port until play resumed, if it did
    int64_t sample_doublings;     // a sample lasts 2^this seconds, so that any run fits
    report_sample samples[REPORT_SAMPLES];
    size_t sample_count;
    report_part parts[REPORT_PARTS]; // none unless it is a merge
    size_t part_count;
} report;

void reason_add(reason_list *list, const char *text, int64_t count);
int64_t reason_total(const reason_list *list);

// Lists each name once. When the list is full, its last name becomes "others".
void server_list_add(server_list *list, const char *name);

// Records the second of the run with this number, from 0.
void report_add_second(report *r, int64_t second, const report_sample *sample);

// Adds a sample that starts at that second and lasts 2^`doublings` of them.
void report_add_interval(report *r, int64_t second, int64_t doublings, const report_sample *s);

// Moves the samples later, to make room for this many seconds before them.
void report_delay_samples(report *r, int64_t seconds);

// `part` of `whole`, or 1 if there is nothing.
double report_share(int64_t part, int64_t whole);
double report_per_player_second(const report *r, int64_t amount);

#endif
