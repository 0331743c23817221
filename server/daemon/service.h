// The running daemon. All of it belongs to the tick thread, but for what is marked as shared.
#ifndef DAEMON_SERVICE_H
#define DAEMON_SERVICE_H

#include <pthread.h>
#include <stdatomic.h>

#include "access/gate.h"
#include "control/book.h"
#include "control/control_socket.h"
#include "fleet/agones.h"
#include "metrics/metrics.h"
#include "metrics/monitor.h"
#include "replay/recorder.h"
#include "results/spool.h"
#include "settings/config.h"
#include "settings/secret_watch.h"
#include "support/chores.h"
#include "support/log.h"
#include "support/pacer.h"
#include "support/systemd.h"
#include "web/web.h"

// An answer that waits for a tick, so that its caller's next look already sees the effect.
typedef struct held_answer {
    control_call *call;
    json_t *fields;
} held_answer;

typedef struct service {
    const config_source *source;
    config *config;         // in force
    json_t *fixed_settings; // what only a restart can change, as it was at the start
    uint32_t arena_count;
    double delay_s;
    bool local;
    int64_t started_us, started_wall_s;

    uv_loop_t loop;
    uv_poll_t timer_poll;
    int timer; // a timerfd
    pacer pacer;
    int32_t napped_ticks; // slept through on purpose, and run on waking
    int64_t awake_until_us, next_deserted_read_us;
    chore_queue chores;
    chore_queue ban_chores; // apart, so that a ban never waits for a map
    bool reload_waits;      // one that a signal asked for
    bool stopping;

    transport *transport;
    uint32_t datagram_room; // in the socket's receive buffer
    host *host;
    recorder *recorder;
    web *web;
    gate *gate;
    spool *spool;
    struct booking_chore *unconfirmed_bookings; // they wait for the disk, oldest first
    monitor *monitor;
    control_socket *control;
    held_answer held[MAX_CONTROL_CALLERS];
    size_t held_count;
    ban_list bans;
    uint64_t bans_edition; // rises whenever they are replaced
    int state_lock;
    char *ban_path; // NULL without a state directory
    systemd_link systemd;
    agones *agones;
    secret_watch secret_watch;
    int64_t agones_idle_since_us;
    int64_t drain_deadline_us; // 0 for none
    bool drained;
    int64_t next_housekeeping_us;
    tick_thread_figures figures;

    // Shared.
    atomic_int_fast64_t last_tick_us;
    pthread_mutex_t published_mutex;
    tick_thread_figures published;
} service;

// ---- service.c
// Takes `c`. From then on, running `s->loop` serves. A failure leaves nothing to stop.
bool service_start(service *s, const config_source *source, config *c, lockon_error *error);
// Ends the matches, tells the clients why, and returns once all is on disk. False if a result
// is not.
bool service_stop(service *s, lockon_error *error);
// Hands the settings and bans in force to all that use them. Spectators whom they no longer admit
// are dismissed, but for those on the game port that a ban names: host_expel deals with them.
void service_apply_policy(service *s);
// `timeout_s` is negative for none.
void service_drain(service *s, double timeout_s);

// ---- ticking.c
bool ticking_start(service *s, lockon_error *error);
void ticking_stop(service *s);
bool ticking_is_healthy(void *service); // from any thread

// ---- verbs.c
control_handler verbs_handle;
void verbs_answer_after_tick(service *s, control_call *call, json_t *fields);
void verbs_release_answers(service *s);

// ---- A verb each. Where `call` may be NULL, a signal or the fleet has asked.
void reload_begin(service *s, control_call *call);
json_t *reload_fixed_settings(const config *c);
void ban_begin(service *s, control_call *call, json_t *object);
void unban_begin(service *s, control_call *call, json_t *object);
json_t *status_json(const service *s);

// ---- fleet.c
bool fleet_start(service *s, lockon_error *error);
void fleet_keep_up(service *s, int64_t now_us);
// How the booking of an allocation went. `match_id` is empty if it named none.
void fleet_note_booking(service *s, const char *match_id, admin_fault fault, const char *cause);

#endif
