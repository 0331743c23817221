#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "state.h"

// Guests take turns at the checks that need not run every tick.
enum { CHECK_EVERY_TICKS = 8 };

static const double SILENCE_S = 1;    // of a guest or of the host, from which the other may be gone
static const double BACKLOG_S = 0.25; // ample for reading all that a socket can hold

void host_note(const host *h, bool warning, const char *event, const char *format, ...) {
    if (!h->observer.note) return;
    char text[768];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    h->observer.note(h->observer.context, warning, event, text);
}

lockon_tick host_ticks_in(const host *h, double seconds) {
    return (lockon_tick)(seconds * h->tick_rate) + 1;
}

static bool create_arenas(host *h, const host_plan *plan) {
    uint32_t largest = 0;
    for (uint32_t i = 0; i < plan->arena_count; i++) {
        arena *a = &h->arenas[h->arena_count++];
        a->host = h;
        a->number = i + 1;
        if (!arena_init(a, &plan->arenas[i], plan->feed)) return false;
        if (a->size > largest) largest = a->size;
    }
    h->commands = calloc(COMMANDS_A_SEAT * largest + MATCH_COMMANDS, sizeof *h->commands);
    return h->commands != NULL;
}

static bool set_up(host *h, const host_plan *plan) {
    h->network = plan->network;
    h->observer = plan->observer;
    h->recorder = plan->recorder;
    h->random = (rng){plan->seed};
    h->tick_rate = plan->arenas[0].rotation.setups[0]->settings.tick_rate;
    h->tick = plan->first_tick;
    h->guest_capacity = plan->connection_capacity;
    h->spectator_capacity = plan->spectator_capacity;
    h->guests = calloc(h->guest_capacity, sizeof *h->guests);
    h->live = calloc(h->guest_capacity, sizeof(guest *));
    h->arenas = calloc(plan->arena_count, sizeof *h->arenas);
    if (!h->guests || !h->live || !h->arenas || !session_hub_init(&h->hub)) return false;
    h->hub.network.context = plan->network.context;
    h->hub.network.send = plan->network.send;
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
    for (guest *g = h->guests; g && g < h->guests + h->guest_capacity; g++) {
        if (g->arena) feed_unsubscribe(g->arena->feed, &g->viewer);
        room_leave(&g->member);
        session_destroy(g->member.session);
    }
    for (uint32_t i = 0; i < h->arena_count; i++) arena_free(&h->arenas[i]);
    session_hub_free(&h->hub);
    free(h->commands);
    free(h->arenas);
    free(h->live);
    free(h->guests);
    free(h);
}

// Whether what its hello was admitted on has since been taken away.
static bool dismiss_if_revoked(const host *h, guest *g) {
    lockon_error cause;
    if (session_has_ticket(g->member.session)) {
        if (!h->policy.secrets ||
            ticket_stands(&h->hub.verifier, session_identity(g->member.session), &cause))
            return false;
        guest_dismiss(g, CLOSE_BAD_TICKET, cause.message);
        return true;
    }
    if (!h->policy.secrets || !h->policy.private_feed) return false;
    guest_dismiss(g, CLOSE_TICKET_NEEDED, "this feed needs a ticket");
    return true;
}

void host_set_policy(host *h, const host_policy *policy) {
    h->policy = *policy;
    h->hub.settings = *policy->network;
    h->hub.verifier.secrets = policy->secrets;
    h->hub.verifier.server = policy->name ? policy->name : TICKET_DEFAULT_AUDIENCE;
    h->hub.verifier.fleet = policy->fleet;
    h->hub.open_spectators = !policy->private_feed;
    // Players stay, so that rotating a secret spoils no match.
    for (uint32_t i = 0; i < h->live_count; i++) {
        if (h->live[i]->arena && !h->live[i]->seat) dismiss_if_revoked(h, h->live[i]);
    }
}

void host_set_wall_time(host *h, int64_t wall_us) {
    h->wall_us = wall_us;
    h->hub.verifier.now_s = wall_us / 1000000;
}

static guest *guest_on(const host *h, uint32_t connection) {
    bool used = connection < h->guest_capacity && h->guests[connection].member.session;
    return used ? &h->guests[connection] : NULL;
}

static void note_refusal(const host *h, const guest *g) {
    const close_message *ending = session_ending(g->member.session);
    host_note(h, true, "refused", "refused " IP_FORMAT " (%s): %s", IP_PARTS(g->ip),
              name_of(&close_reason_names, ending->reason), ending->cause);
}

static void forget_guest(host *h, guest *g) {
    if (!g->admitted) note_refusal(h, g);
    guest_withdraw(g);
    room_leave(&g->member);
    session_destroy(g->member.session);
    guest *moved = h->live[--h->live_count];
    moved->live_index = g->live_index;
    h->live[g->live_index] = moved;
    *g = (guest){0};
}

static void hang_up(host *h, guest *g) {
    h->network.close(h->network.context, (uint32_t)(g - h->guests));
    forget_guest(h, g);
}

static void hang_up_on_closed(host *h) {
    for (uint32_t i = h->live_count; i-- > 0;) {
        if (session_is_closed(h->live[i]->member.session)) hang_up(h, h->live[i]);
    }
}

void host_connected(host *h, uint32_t connection, uint32_t ip, size_t packet_limit_bytes,
                    int64_t now_us) {
    host_disconnected(h, connection, CLOSE_TIMED_OUT, "its connection was reused");
    session *s = connection < h->guest_capacity
                     ? session_create(&h->hub, connection, packet_limit_bytes, now_us)
                     : NULL;
    if (!s) {
        h->network.close(h->network.context, connection);
        return;
    }
    h->guests[connection] = (guest){.member.session = s, .ip = ip, .live_index = h->live_count};
    h->live[h->live_count++] = &h->guests[connection];
}

static void direct_overlay(const host *h, const guest *g, const stream_camera *camera) {
    bool allowed = h->policy.open_cameras || session_identity(g->member.session)->observer;
    if (allowed && g->arena) feed_set_camera(g->arena->feed, camera);
}

// Ticks stand still in a stall, so what was heard before it would pass for recent.
static void note_stall(host *h, int64_t now_us) {
    bool stalled = h->last_tick_us && (double)(now_us - h->last_tick_us) > SILENCE_S * 1e6;
    if (!stalled) return;
    h->last_tick_us = now_us;
    h->backlog_until_tick = h->tick + host_ticks_in(h, BACKLOG_S);
    for (uint32_t i = 0; i < h->live_count; i++) h->live[i]->answers_until_tick = 0;
}

void host_received(host *h, uint32_t connection, uint8_t channel, const uint8_t *bytes, size_t size,
                   int64_t now_us) {
    guest *g = guest_on(h, connection);
    if (!g) return;
    note_stall(h, now_us);
    if (h->tick >= h->backlog_until_tick)
        g->answers_until_tick = h->tick + host_ticks_in(h, SILENCE_S);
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

void host_disconnected(host *h, uint32_t connection, close_reason reason, const char *cause) {
    guest *g = guest_on(h, connection);
    if (!g) return;
    session_close(g->member.session, reason, cause);
    forget_guest(h, g);
}

static bool overdue(const host *h, lockon_tick since, double timeout_s) {
    return timeout_s > 0 && h->tick - since > host_ticks_in(h, timeout_s);
}

static bool is_idle(const host *h, const guest *g) {
    lockon_tick since = room_read_link(&g->member).active_tick;
    if (since < g->admitted_tick) since = g->admitted_tick;
    if (since < g->arena->match.resting_tick) since = g->arena->match.resting_tick;
    return g->arena->match.world && overdue(h, since, h->policy.idle_timeout_s);
}

static void check_guest(const host *h, guest *g, int64_t now_us) {
    session_check(g->member.session, now_us);
    if (!g->arena) return;
    if (!g->seat) {
        if (g->view_end && feed_shown(g->arena->feed) >= g->view_end) {
            guest_dismiss(g, CLOSE_MATCH_OVER, "the match is over");
        }
    } else if (g->seat->state == SEAT_OFFERED) {
        if (overdue(h, g->admitted_tick, h->policy.join_timeout_s)) {
            guest_dismiss(g, CLOSE_TIMED_OUT, "the seat was not taken in time");
        }
    } else if (is_idle(h, g)) {
        guest_dismiss(g, CLOSE_IDLE, "no input for too long");
    }
}

void host_tick(host *h, int64_t now_us) {
    note_stall(h, now_us);
    h->last_tick_us = now_us;
    for (uint32_t i = (uint32_t)(h->tick % CHECK_EVERY_TICKS); i < h->live_count;
         i += CHECK_EVERY_TICKS) {
        check_guest(h, h->live[i], now_us);
    }
    for (uint32_t i = 0; i < h->arena_count; i++) arena_tick(&h->arenas[i], now_us);
    hang_up_on_closed(h);
    h->tick++;
}

void host_stop(host *h, close_reason reason, const char *cause) {
    h->draining = true;
    // The goodbyes go first, so that they carry this cause and not a match's.
    for (uint32_t i = 0; i < h->live_count; i++)
        session_close(h->live[i]->member.session, reason, cause);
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
    return &h->counters;
}

const session_counters *host_session_counters(const host *h) {
    return &h->hub.counters;
}
