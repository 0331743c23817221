#include "metrics/metrics.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/limits.h"

static const int64_t bucket_limits_us[TICK_BUCKETS] = {100,  250,   500,   1000,  2000,   4000,
                                                       8000, 12000, 16000, 33000, 100000, 1000000};

void tick_figures_add(tick_figures *t, int64_t duration_us) {
    t->count++;
    t->total_us += duration_us;
    size_t i = 0;
    while (i < TICK_BUCKETS && duration_us > bucket_limits_us[i]) i++;
    if (i < TICK_BUCKETS) t->buckets[i]++;
}

static void describe(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

// Prometheus's naming rule decides the type.
static void single(FILE *out, const char *name, double value, const char *help) {
    describe(out, name, strstr(name, "_total") ? "counter" : "gauge", help);
    fprintf(out, "%s %.15g\n", name, value);
}

typedef struct labelled_counter {
    const char *name, *label;
    const name_list *names;
    const uint64_t *counts;
    uint32_t first; // leaves out a "none"
    const char *help;
} labelled_counter;

static void labelled(FILE *out, labelled_counter c) {
    describe(out, c.name, "counter", c.help);
    for (uint32_t i = c.first; i < c.names->count; i++) {
        fprintf(out, "%s{%s=\"%s\"} %" PRIu64 "\n", c.name, c.label, c.names->names[i],
                c.counts[i]);
    }
}

#define LABELLED(out, ...) labelled(out, (labelled_counter){__VA_ARGS__})
#define WORDS(a, b) (&(const name_list){(const char *const[]){a, b}, 2})
#define PAIR(a, b) ((const uint64_t[]){a, b})

static void print_ticks(FILE *out, const tick_thread_figures *f) {
    const tick_figures *t = &f->ticks;
    single(out, "lockon_tick_rate_hertz", f->tick_rate, "Ticks due each second.");
    single(out, "lockon_ticks_total", t->count, "Ticks run.");
    single(out, "lockon_ticks_late_total", t->late, "Ticks that finished after the next was due.");
    single(out, "lockon_ticks_skipped_total", t->skipped, "Ticks given up after a stall.");
    describe(out, "lockon_tick_seconds", "histogram", "Time to receive, run every arena and send.");
    uint64_t below = 0;
    for (size_t i = 0; i < TICK_BUCKETS; i++) {
        below += t->buckets[i];
        fprintf(out, "lockon_tick_seconds_bucket{le=\"%g\"} %" PRIu64 "\n",
                bucket_limits_us[i] / 1e6, below);
    }
    fprintf(out, "lockon_tick_seconds_bucket{le=\"+Inf\"} %" PRIu64 "\n", t->count);
    fprintf(out, "lockon_tick_seconds_sum %.6f\n", t->total_us / 1e6);
    fprintf(out, "lockon_tick_seconds_count %" PRIu64 "\n", t->count);
}

static void print_census(FILE *out, const host_census *c) {
    single(out, "lockon_players", c->players, "Players who are connected and seated.");
    single(out, "lockon_narrow_links", c->narrow_links,
           "Players who are sent less, to fit their links.");
    single(out, "lockon_spectators", c->spectators, "Spectators on the game port.");
    single(out, "lockon_connections", c->connections, "Connections to the game port.");
    single(out, "lockon_max_connections", MAX_CONNECTIONS,
           "Players and spectators that a process can hold.");
    single(out, "lockon_seats", c->seats, "Seats in all arenas.");
    single(out, "lockon_seats_used", c->used_seats, "Seats that are taken, held or reserved.");
    single(out, "lockon_arenas", c->arenas, "Arenas.");
    single(out, "lockon_matches_open", c->matches, "Matches that are booked or running.");
    single(out, "lockon_projectiles", c->projectiles, "Projectiles in flight.");
    single(out, "lockon_feed_held_bytes", c->feed_held_bytes, "What the spectator delay holds.");
    single(out, "lockon_feed_skipped_ticks_total", c->feed_skipped_ticks,
           "Ticks left out of the delayed feed because its buffer was full.");
}

static void print_play(FILE *out, const play_counters *p) {
    LABELLED(out, "lockon_locks_total", "mode", &lock_mode_names, p->locks, 1, "Targets acquired.");
    LABELLED(out, "lockon_lock_breaks_total", "reason", &break_reason_names, p->breaks, 1,
             "Locks ended.");
    single(out, "lockon_lock_failures_total", p->lock_failures, "Lock presses with no candidate.");
    LABELLED(out, "lockon_attacks_total", "verdict", &verdict_names, p->attacks, 0,
             "Attacks judged.");
    LABELLED(out, "lockon_damage_events_total", "verdict", &verdict_names, p->damage, 0,
             "Hits judged.");
    LABELLED(out, "lockon_projectiles_ended_total", "cause", &end_cause_names, p->projectiles_ended,
             0, "Projectiles ended.");
    LABELLED(out, "lockon_matches_total", "end", &match_end_names, p->matches, 1, "Matches ended.");
}

static void print_scripts(FILE *out, const play_counters *p, uint32_t arena_count) {
    describe(out, "lockon_script_seconds_total", "counter", "Time in each arena's script.");
    for (uint32_t i = 0; i < arena_count; i++) {
        fprintf(out, "lockon_script_seconds_total{arena=\"%" PRIu32 "\"} %.6f\n", i + 1,
                p->script_us[i] / 1e6);
    }
    single(out, "lockon_script_faults_total", p->script_faults, "Scripts that failed in a match.");
}

static void print_traffic(FILE *out, const transport_counters *t, const session_counters *s) {
    const name_list *directions = WORDS("in", "out");
    LABELLED(out, "lockon_datagrams_total", "direction", directions,
             PAIR(t->datagrams_in, t->datagrams_out), 0, "Datagrams on the game port.");
    LABELLED(out, "lockon_traffic_bytes_total", "direction", directions,
             PAIR(t->bytes_in, t->bytes_out), 0, "UDP payload on the game port.");
    LABELLED(out, "lockon_transport_drops_total", "cause", &transport_drop_names, t->dropped, 0,
             "Datagrams, connects and peers dropped before a session saw them.");
    LABELLED(out, "lockon_session_drops_total", "cause", &session_drop_names, s->dropped, 0,
             "Messages, inputs and snapshot entries that sessions threw away.");
    LABELLED(out, "lockon_disconnects_total", "reason", &close_reason_names, s->closed, 0,
             "Connections refused or ended.");
    LABELLED(out, "lockon_tickets_total", "result", &ticket_result_names, s->tickets, 0,
             "Tickets checked on the game port.");
    LABELLED(out, "lockon_inputs_total", "state", WORDS("applied", "missing"),
             PAIR(s->inputs_applied, s->inputs_missing), 0,
             "Ticks of a player with a fresh input, and without.");
    single(out, "lockon_snapshots_total", s->snapshots, "Snapshots sent.");
    LABELLED(out, "lockon_narrow_snapshots_total", "state", WORDS("sent", "skipped"),
             PAIR(s->snapshots_narrowed, s->snapshots_skipped), 0,
             "Snapshots that were due on a narrow link.");
    LABELLED(out, "lockon_address_changes_total", "result", &move_result_names, s->moves, 0,
             "New addresses at which a client proved its key.");
    single(out, "lockon_events_sent_total", s->events_sent, "Events sent to players.");
    single(out, "lockon_events_resent_total", s->events_resent, "Events sent to players again.");
}

static void print_background(FILE *out, const background_figures *b) {
    single(out, "lockon_web_viewers", b->web.spectators, "Spectators on the HTTP port.");
    single(out, "lockon_web_sent_bytes_total", b->web.sent_bytes, "Sent to them.");
    LABELLED(out, "lockon_web_drops_total", "cause", WORDS("refused", "slow"),
             PAIR(b->web.refused, b->web.dropped_slow), 0, "Spectators refused or dropped.");
    single(out, "lockon_web_overflows_total", b->web.overflows,
           "Times the web thread fell behind.");
    single(out, "lockon_replay_bytes_total", b->replays.written_bytes, "Written to replays.");
    single(out, "lockon_replay_failures_total", b->replays.failed,
           "Recordings that stopped early.");
    LABELLED(out, "lockon_result_writes_total", "result", WORDS("ok", "failed"),
             PAIR(b->results.written, b->results.failed_writes), 0, "Writes to the result spool.");
    LABELLED(out, "lockon_result_posts_total", "result", WORDS("ok", "failed"),
             PAIR(b->results.delivered, b->results.failed_deliveries), 0, "Posts of results.");
    single(out, "lockon_results_pending", b->results.unwritten + b->results.undelivered,
           "Results not yet written or posted.");
    single(out, "lockon_results_lost_total", b->results.lost, "Results that found no memory.");
    single(out, "lockon_results_recovered_total", b->results.recovered,
           "Matches that the last run left open.");
    single(out, "lockon_results_rolled_over_total", b->results.rolled_over,
           "Results of walk-in matches deleted to keep within results.keep.");
    single(out, "lockon_results_uncollected", b->results.uncollected,
           "Results of booked matches in a spool that has no URL.");
    single(out, "lockon_state_disk_failing", b->results.disk_refuses,
           "1 while the state directory refuses writes.");
    LABELLED(out, "lockon_log_lines_omitted_total", "cause", WORDS("rate", "unread"),
             PAIR(b->log.suppressed, b->log.dropped), 0, "Log lines left out.");
}

static double resident_bytes(void) {
    char line[128] = "";
    FILE *statm = fopen("/proc/self/statm", "re");
    if (!statm) return 0;
    const char *second = fgets(line, sizeof line, statm) ? strchr(line, ' ') : NULL;
    fclose(statm);
    return second ? strtod(second, NULL) * (double)sysconf(_SC_PAGESIZE) : 0;
}

static double open_descriptors(void) {
    DIR *directory = opendir("/proc/self/fd");
    if (!directory) return 0;
    int count = -3; // ".", ".." and this listing itself
    while (readdir(directory)) count++;
    closedir(directory);
    return count;
}

static void print_process(FILE *out, int64_t started_s) {
    struct timespec cpu;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
    single(out, "process_cpu_seconds_total", cpu.tv_sec + cpu.tv_nsec / 1e9, "Processor time.");
    single(out, "process_resident_memory_bytes", resident_bytes(), "Resident memory.");
    single(out, "process_open_fds", open_descriptors(), "Open file descriptors.");
    single(out, "process_max_fds", sysconf(_SC_OPEN_MAX), "The limit on them.");
    single(out, "process_start_time_seconds", started_s, "The start, since 1970.");
}

void metrics_print(FILE *out, const tick_thread_figures *f, const background_figures *b) {
    describe(out, "lockon_build_info", "gauge", "The release, as a label.");
    fputs("lockon_build_info{version=\"" LOCKON_VERSION "\"} 1\n", out);
    single(out, "lockon_healthy", b->healthy, "0 while ticks are stalled.");
    single(out, "lockon_spool_full", f->spool_full, "1 while bookings are refused as spoolFull.");
    single(out, "lockon_draining", f->draining, "1 once a drain has begun.");
    LABELLED(out, "lockon_reloads_total", "result", WORDS("ok", "failed"),
             PAIR(f->reloads, f->failed_reloads), 0, "Reloads.");
    single(out, "lockon_last_reload_failed", f->last_reload_failed,
           "1 if the settings on disk were refused.");
    single(out, "lockon_bans", f->bans, "Bans on the list.");
    LABELLED(out, "lockon_control_requests_total", "result", &admin_fault_names,
             f->control_outcomes, 0, "Requests on the control socket.");
    single(out, "lockon_agones_bookings_refused_total", f->refused_allocations,
           "Allocations whose booking was refused.");
    single(out, "lockon_agones_failures_total", f->failed_agones_calls,
           "Calls that the Agones sidecar did not take.");
    print_ticks(out, f);
    print_census(out, &f->census);
    print_play(out, &f->play);
    print_scripts(out, &f->play, f->census.arenas);
    print_traffic(out, &f->transport, &f->sessions);
    print_background(out, b);
    print_process(out, b->started_s);
}
