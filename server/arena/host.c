#include "arena/host.h"

#include <stdlib.h>

#include "admission.h"
#include "arena/admin.h"
#include "base/prefetch.h"
#include "tick.h"

// Guests take turns at the checks that need not run every tick.
enum { CHECK_EVERY_TICKS = 8 };

static const double SILENCE_S = 1;    // of a guest or of the host, from which the other may be gone
static const double BACKLOG_S = 0.25; // ample for reading all that a socket can hold

static bool create_arenas(host *h, const host_plan *plan) {
    size_t largest = 1;
    for (uint32_t i = 0; i < plan->arena_count; i++) {
        arena *a = &h->arenas[h->arena_count++];
        a->host = &h->context;
        a->number = i + 1;
        if (!arena_init(a, &plan->arenas[i], plan->feed)) return false;
        if (arena_command_capacity(a) > largest) largest = arena_command_capacity(a);
    }
    h->commands = calloc(largest, sizeof *h->commands);
    return h->commands != NULL;
}

static bool set_up(host *h, const host_plan *plan) {
    h->network = plan->network;
    h->context.observer = plan->observer;
    h->context.recorder = plan->recorder;
    h->context.random = (rng){plan->seed};
    h->context.tick_rate = plan->arenas[0].rotation.setups[0]->settings.tick_rate;
    h->context.tick = plan->first_tick;
    h->guests.capacity = plan->connection_capacity;
    h->spectator_capacity = plan->spectator_capacity;
    h->guests.all = calloc(h->guests.capacity, sizeof *h->guests.all);
    h->guests.live = calloc(h->guests.capacity, sizeof(guest *));
    h->arenas = calloc(plan->arena_count, sizeof *h->arenas);
    if (!h->guests.all || !h->guests.live || !h->arenas || !session_hub_init(&h->context.hub))
        return false;
    h->context.hub.network.context = plan->network.context;
    h->context.hub.network.send = plan->network.send;
    host_set_policy(h, &plan->policy);
    return create_arenas(h, plan);
}

host *host_create(const host_plan *plan, lockon_error *error) {
    host *h = calloc(1, sizeof *h);
    if (h && set_up(h, plan)) return h;
    host_destroy(h);
    error_set(error, "out of memory for %u arenas", plan->arena_count);
    return NULL;
}

void host_destroy(host *h) {
    if (!h) return;
    for (guest *g = h->guests.all; g && g < h->guests.all + h->guests.capacity; g++) {
        if (g->arena) feed_unsubscribe(g->arena->feed, &g->subscription);
        room_leave(&g->member);
        session_destroy(g->member.session);
        free(g->roaming);
    }
    for (uint32_t i = 0; i < h->arena_count; i++) {
        referee_end(&h->arenas[i].referee);
        match_free(&h->arenas[i].match);
        arena_free(&h->arenas[i]);
    }
    session_hub_free(&h->context.hub);
    free(h->commands);
    free(h->arenas);
    free(h->guests.live);
    free(h->guests.all);
    free(h);
}

// Whether what its hello was admitted on has since been taken away.
static bool dismiss_if_revoked(const host *h, guest *g) {
    lockon_error cause;
    if (session_has_ticket(g->member.session)) {
        if (!h->context.policy.secrets ||
            ticket_stands(&h->context.hub.verifier, session_identity(g->member.session), &cause))
            return false;
        guest_dismiss(g, CLOSE_BAD_TICKET, cause.message);
        return true;
    }
    if (!h->context.policy.secrets || !h->context.policy.private_feed) return false;
    guest_dismiss(g, CLOSE_TICKET_NEEDED, "this feed needs a ticket");
    return true;
}

void host_set_policy(host *h, const host_policy *policy) {
    h->context.policy = *policy;
    h->context.hub.settings = *policy->network;
    h->context.hub.verifier.secrets = policy->secrets;
    h->context.hub.verifier.server = policy->name ? policy->name : TICKET_DEFAULT_AUDIENCE;
    h->context.hub.verifier.fleet = policy->fleet;
    h->context.hub.open_spectators = !policy->private_feed;
    // Players stay, so that rotating a secret spoils no match.
    for (uint32_t i = 0; i < h->guests.count; i++) {
        if (h->guests.live[i]->arena && !h->guests.live[i]->seat)
            dismiss_if_revoked(h, h->guests.live[i]);
    }
}

void host_set_wall_time(host *h, int64_t wall_us) {
    h->context.wall_us = wall_us;
    h->context.hub.verifier.now_s = wall_us / 1000000;
}

static guest *guest_on(const host *h, uint32_t connection) {
    bool used = connection < h->guests.capacity && h->guests.all[connection].member.session;
    return used ? &h->guests.all[connection] : NULL;
}

static void note_refusal(const host *h, const guest *g) {
    const close_message *ending = session_ending(g->member.session);
    host_note(&h->context, true, "refused", "refused " IP_FORMAT " (%s): %s", IP_PARTS(g->ip),
              name_of(&close_reason_names, ending->reason), ending->cause);
}

static void forget_guest(host *h, guest *g) {
    if (!g->admitted) note_refusal(h, g);
    guest_withdraw(g);
    room_leave(&g->member);
    session_destroy(g->member.session);
    free(g->roaming);
    guest *moved = h->guests.live[--h->guests.count];
    moved->live_index = g->live_index;
    h->guests.live[g->live_index] = moved;
    *g = (guest){0};
}

static void hang_up(host *h, guest *g) {
    h->network.close(h->network.context, (uint32_t)(g - h->guests.all));
    forget_guest(h, g);
}

static void hang_up_on_closed(host *h) {
    uint64_t closes = 0;
    for (close_reason reason = 0; reason < CLOSE_REASON_COUNT; reason++)
        closes += h->context.hub.counters.closed[reason];
    if (closes == h->closes_seen) return;
    h->closes_seen = closes;
    for (uint32_t i = h->guests.count; i-- > 0;) {
        if (session_is_closed(h->guests.live[i]->member.session)) hang_up(h, h->guests.live[i]);
    }
}

void host_connected(host *h, uint32_t connection, uint32_t ip, size_t packet_limit_bytes,
                    int64_t now_us) {
    host_disconnected(h, connection, CLOSE_TIMED_OUT, "its connection was reused");
    session *s = connection < h->guests.capacity
                     ? session_create(&h->context.hub, connection, packet_limit_bytes, now_us)
                     : NULL;
    if (!s) {
        h->network.close(h->network.context, connection);
        return;
    }
    h->guests.all[connection] = (guest){.member.session = s,
                                        .ip = ip,
                                        .live_index = h->guests.count,
                                        .serial = ++h->guests.last_serial};
    h->guests.live[h->guests.count++] = &h->guests.all[connection];
}

static void direct_overlay(const host *h, const guest *g, const stream_camera *camera) {
    bool allowed = h->context.policy.open_cameras || session_identity(g->member.session)->observer;
    if (allowed && g->arena) feed_set_camera(g->arena->feed, camera);
}

// Ticks stand still in a stall, so what was heard before it would pass for recent.
static void note_stall(host *h, int64_t now_us) {
    bool stalled = h->last_tick_us && (double)(now_us - h->last_tick_us) > SILENCE_S * 1e6;
    if (!stalled) return;
    h->last_tick_us = now_us;
    h->backlog_until_tick = h->context.tick + host_ticks_in(&h->context, BACKLOG_S);
    for (uint32_t i = 0; i < h->guests.count; i++) h->guests.live[i]->answers_until_tick = 0;
}

void host_received(host *h, uint32_t connection, uint8_t channel, const uint8_t *bytes, size_t size,
                   int64_t now_us) {
    guest *g = guest_on(h, connection);
    if (!g) return;
    note_stall(h, now_us);
    if (h->context.tick >= h->backlog_until_tick)
        g->answers_until_tick = h->context.tick + host_ticks_in(&h->context, SILENCE_S);
    session_request request;
    room_receive(&g->member, channel, bytes, size, now_us, &request);
    switch (request.type) {
    case SESSION_ADMIT:
        if (!dismiss_if_revoked(h, g)) guest_admit(h, g);
        break;
    case SESSION_JOIN: guest_join(g, &request.choice); break;
    case SESSION_CAMERA: direct_overlay(h, g, &request.camera); break;
    default: break;
    }
    if (session_is_closed(g->member.session)) hang_up(h, g);
}

void host_expect(const host *h, uint32_t next, uint32_t after_next) {
    if (after_next < h->guests.capacity)
        prefetch(&h->guests.all[after_next], offsetof(guest, link));
    const guest *g = guest_on(h, next);
    if (g) room_prefetch_member(&g->member);
}

void host_disconnected(host *h, uint32_t connection, close_reason reason, const char *cause) {
    guest *g = guest_on(h, connection);
    if (!g) return;
    session_close(g->member.session, reason, cause);
    forget_guest(h, g);
}

static bool overdue(const host *h, lockon_tick since, double timeout_s) {
    return timeout_s > 0 && h->context.tick - since > host_ticks_in(&h->context, timeout_s);
}

static bool is_idle(const host *h, const guest *g) {
    lockon_tick since = room_read_link(&g->member).active_tick;
    if (since < g->admitted_tick) since = g->admitted_tick;
    if (since < g->arena->match.resting_tick) since = g->arena->match.resting_tick;
    return g->arena->match.world && overdue(h, since, h->context.policy.idle_timeout_s);
}

static void check_guest(const host *h, guest *g, int64_t now_us) {
    session_check(g->member.session, now_us);
    if (!g->arena) return;
    if (!g->seat) {
        if (g->view_end && feed_shown(g->arena->feed) >= g->view_end) {
            guest_dismiss(g, CLOSE_MATCH_OVER, "the match is over");
        }
    } else if (g->seat->state == SEAT_OFFERED) {
        if (overdue(h, g->admitted_tick, h->context.policy.join_timeout_s)) {
            guest_dismiss(g, CLOSE_TIMED_OUT, "the seat was not taken in time");
        }
    } else if (is_idle(h, g)) {
        guest_dismiss(g, CLOSE_IDLE, "no input for too long");
    }
}

static void begin_tick(host *h, int64_t now_us) {
    note_stall(h, now_us);
    h->last_tick_us = now_us;
    for (uint32_t i = (uint32_t)(h->context.tick % CHECK_EVERY_TICKS); i < h->guests.count;
         i += CHECK_EVERY_TICKS) {
        check_guest(h, h->guests.live[i], now_us);
    }
}

bool host_tick_next_arena(host *h, int64_t now_us) {
    if (h->next_arena == 0) begin_tick(h, now_us);
    arena_tick(&h->arenas[h->next_arena++], h->commands, now_us);
    hang_up_on_closed(h);
    if (h->next_arena < h->arena_count) return true;
    h->next_arena = 0;
    h->context.tick++;
    return false;
}

void host_tick(host *h, int64_t now_us) {
    while (host_tick_next_arena(h, now_us)) continue;
}

void host_stop(host *h, close_reason reason, const char *cause) {
    h->context.draining = true;
    for (arena *a = h->arenas; a < h->arenas + h->arena_count; a++) {
        if (!a->match.id[0] || a->match.report.given) continue;
        match_tell_ending(a, LOCKON_ENDED_SHUTDOWN);
        feed_cut(a->feed, a->match.id);
    }
    // The goodbyes go before the matches close, so that they carry this cause and not a match's.
    for (uint32_t i = 0; i < h->guests.count; i++)
        session_close(h->guests.live[i]->member.session, reason, cause);
    host_abort_matches(h);
    hang_up_on_closed(h);
}

feed *host_feed(host *h, uint32_t arena_number) {
    return h->arenas[arena_number - 1].feed;
}

const world *host_world(const host *h, uint32_t arena_number) {
    return h->arenas[arena_number - 1].match.world;
}

const play_counters *host_play_counters(const host *h) {
    return &h->context.counters;
}

const session_counters *host_session_counters(const host *h) {
    return &h->context.hub.counters;
}
