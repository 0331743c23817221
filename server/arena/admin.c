#include "arena/admin.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "directory.h"
#include "replay/recorder.h"

const name_list admin_fault_names = NAME_LIST(ADMIN_FAULTS);

#define FAULT(code, error, ...) (error_set(error, __VA_ARGS__), code)

// 0 unless the text is nothing but a positive number.
static unsigned long number_in(const char *text) {
    return text[strspn(text, "0123456789")] ? 0 : strtoul(text, NULL, 10);
}

uint32_t host_find_arena(const host *h, const char *name_or_number) {
    for (uint32_t i = 0; *name_or_number && i < h->arena_count; i++) {
        if (strcmp(h->arenas[i].name, name_or_number) == 0) return i + 1;
    }
    unsigned long number = number_in(name_or_number);
    return number <= h->arena_count ? (uint32_t)number : 0;
}

uint32_t host_find_match(const host *h, const char *match_id) {
    for (uint32_t i = 0; *match_id && i < h->arena_count; i++) {
        if (strcmp(h->arenas[i].match.id, match_id) == 0) return i + 1;
    }
    return 0;
}

// ---- Booking

static bool is_free(const arena *a) {
    return a->seating.used == 0 && !a->match.id[0];
}

// All who are left in it walked away on purpose.
static bool yields_to_booking(const arena *a) {
    for (const seat *s = a->seating.seats; s < a->seating.seats + a->seating.size; s++) {
        if (s->state != SEAT_FREE && !s->yields) return false;
    }
    return !a->match.booked;
}

// Arenas that are kept for bookings go first, which leaves the others to walk-ins, and those where
// a seat has to yield go last. 0 for one that cannot be booked.
static int fitness_for_booking(const arena *a, const booking *b) {
    if ((b->arena && b->arena != a->number) || a->seating.size < b->roster_count) return 0;
    if (is_free(a)) return a->booked_only ? 3 : 2;
    return yields_to_booking(a) ? 1 : 0;
}

static const arena *free_arena(const host *h, const booking *b) {
    const arena *found = NULL;
    int best = 0;
    for (const arena *a = h->arenas; a < h->arenas + h->arena_count; a++) {
        int fitness = fitness_for_booking(a, b);
        if (fitness <= best) continue;
        found = a;
        best = fitness;
    }
    return found;
}

admin_fault host_place_booking(const host *h, const booking *b, uint32_t *arena_number,
                               lockon_error *error) {
    if (!h->context.policy.secrets) {
        return FAULT(ADMIN_NO_SECRET, error, "a booked match needs tickets: set a secret file");
    }
    if (h->context.draining) return FAULT(ADMIN_DRAINING, error, "the server is draining");
    if (host_find_match(h, b->match_id)) {
        return FAULT(ADMIN_DUPLICATE_MATCH, error, "match \"%s\" is booked already", b->match_id);
    }
    if (h->context.holds_matches) return FAULT(ADMIN_SPOOL_FULL, error, HOLD_CAUSE);
    const arena *a = free_arena(h, b);
    if (!a && b->roster_count == 0) return FAULT(ADMIN_FULL, error, "no arena is free");
    if (!a) return FAULT(ADMIN_FULL, error, "no arena with %u seats is free", b->roster_count);
    *arena_number = a->number;
    return ADMIN_OK;
}

static bool check_roster(const booking *b, const settings *rules, lockon_error *error) {
    if (b->roster_count > settings_seat_limit(rules)) {
        return error_fail(error, "this mode seats only %u", settings_seat_limit(rules));
    }
    for (const roster_entry *e = b->roster; e < b->roster + b->roster_count; e++) {
        if (e->team[0] && settings_find_team(rules, e->team) < 0) {
            return error_fail(error, "this mode has no team \"%s\"", e->team);
        }
        for (const roster_entry *before = b->roster; before < e; before++) {
            if (strcmp(before->player, e->player) == 0) {
                return error_fail(error, "\"%s\" is on the roster twice", e->player);
            }
        }
    }
    return true;
}

// One on a roster who has yet to come has no address.
static bool is_banned(const host *h, const seat *s, const ban_list *bans) {
    if (!bans) return false;
    const ban *b = bans_find(bans, s->stats.identity, s->last_ip, h->context.hub.verifier.now_s);
    return b && (b->player[0] || s->last_ip);
}

admin_fault host_book(host *h, const booking *b, setup *s, lockon_error *error) {
    uint32_t number;
    admin_fault fault = host_place_booking(h, b, &number, error);
    if (fault) return fault;
    arena *a = &h->arenas[number - 1];
    if (!s) s = a->rotation.setups[a->turn];
    if (!check_roster(b, &s->settings, error)) return ADMIN_INVALID;
    if (!is_free(a)) match_close(a, LOCKON_ENDED_ABANDONED);
    if (!arena_set_setup(a, s, s)) return FAULT(ADMIN_FAILED, error, "out of memory");
    a->match = (match_state){
        .booked = true,
        .turnout.has_roster = b->roster_count > 0,
        .turnout.start_short = b->start_short,
        .turnout.no_show_tick = h->context.tick + host_ticks_in(&h->context, b->no_show_timeout_s)};
    text_copy(a->match.id, sizeof a->match.id, b->match_id);
    for (uint32_t i = 0; i < b->roster_count; i++) {
        seat *reserved = &a->seating.seats[i];
        seat_assign(&a->seating, reserved, b->roster[i].player, true);
        reserved->rostered = true;
        text_copy(reserved->team, sizeof reserved->team, b->roster[i].team);
        int team = settings_find_team(&s->settings, reserved->team);
        reserved->stats.player.team = team > 0 ? (uint32_t)team : LOCKON_NO_TEAM;
        if (is_banned(h, reserved, h->context.policy.bans))
            seat_revoke(&a->seating, reserved, CLOSE_BANNED);
    }
    host_note(&h->context, false, "booked", "arena %u: match %s is booked", number, b->match_id);
    return ADMIN_OK;
}

void host_lend_standing(host *h, uint32_t arena_number,
                        void (*use)(void *context, const match_result *standing), void *context) {
    report_lend(&h->arenas[arena_number - 1], LOCKON_ENDED_SERVER_FAULT, use, context);
}

void host_unbook(host *h, uint32_t arena_number, uint64_t serial) {
    arena *a = &h->arenas[arena_number - 1];
    match_state *m = &a->match;
    if (m->report.serial != serial || m->report.given) return;
    host_note(&h->context, true, "unbooked", "arena %u: match %s is not booked after all",
              a->number, m->id);
    m->booked = m->started = m->report.eventful = false;
    match_close(a, LOCKON_ENDED_SERVER_FAULT);
}

// ---- Steering

static bool order_fits(match_command order, const world *w) {
    lockon_match_phase phase = world_match(w)->phase;
    switch (order) {
    case MATCH_START: return phase == LOCKON_MATCH_WAITING || phase == LOCKON_MATCH_WARMUP;
    case MATCH_PAUSE: return phase != LOCKON_MATCH_PAUSED && phase != LOCKON_MATCH_ENDED;
    case MATCH_RESUME: return phase == LOCKON_MATCH_PAUSED;
    case MATCH_RESTART_ROUND: return world_phase_in_progress(w) == LOCKON_MATCH_PLAYING;
    case MATCH_END: return phase != LOCKON_MATCH_ENDED;
    case MATCH_FORFEIT:
    case MATCH_FAULT: break; // not the operator's to give
    }
    return false;
}

admin_fault host_steer_match(host *h, uint32_t arena_number, match_command order,
                             lockon_error *error) {
    arena *a = &h->arenas[arena_number - 1];
    match_state *m = &a->match;
    if (!m->id[0]) return FAULT(ADMIN_UNKNOWN_MATCH, error, "arena %u has no match", a->number);
    if (!m->world && order == MATCH_END) {
        match_close(a, LOCKON_ENDED_COMMAND);
        return ADMIN_OK;
    }
    if (!m->world) return FAULT(ADMIN_WRONG_PHASE, error, "nobody has joined match %s", m->id);
    if (!order_fits(order, m->world)) {
        bool paused = world_match(m->world)->phase == LOCKON_MATCH_PAUSED;
        return FAULT(ADMIN_WRONG_PHASE, error, "match %s is %sin the phase \"%s\"", m->id,
                     paused ? "paused " : "",
                     name_of(&match_phase_names, world_phase_in_progress(m->world)));
    }
    if (m->order_waits) return FAULT(ADMIN_BUSY, error, "another order for match %s waits", m->id);
    m->order_waits = true;
    m->order = order;
    return ADMIN_OK;
}

typedef enum likeness { UNLIKE, SAME_NUMBER, SAME_NAME, SAME_IDENTITY } likeness;

typedef struct player_search {
    const char *text;
    likeness least, best;
    bool ambiguous;
    player_choice *found;
} player_search;

static void consider(player_search *search, const char *identity, const char *name, lockon_id id) {
    likeness is = UNLIKE;
    if (id && number_in(search->text) == id) is = SAME_NUMBER;
    if (strcmp(name, search->text) == 0) is = SAME_NAME;
    if (strcmp(identity, search->text) == 0) is = SAME_IDENTITY;
    if (is < search->least || is < search->best) return;
    player_choice *found = search->found;
    bool rival =
        is == search->best && (search->ambiguous || strcmp(identity, found->identity) != 0);
    search->ambiguous = rival;
    search->best = is;
    text_copy(found->identity, sizeof found->identity, identity);
    found->player_id = is == SAME_NUMBER ? id : 0;
}

admin_fault host_find_player(const host *h, const char *text, bool loose, player_choice *out,
                             lockon_error *error) {
    player_search search = {
        .text = text, .least = loose ? SAME_NUMBER : SAME_IDENTITY, .found = out};
    for (const arena *a = h->arenas; a < h->arenas + h->arena_count; a++) {
        for (const seat *s = a->seating.seats;
             a->seating.used > 0 && s < a->seating.seats + a->seating.size; s++) {
            const player_stats *r = &s->stats;
            if (s->state != SEAT_FREE) consider(&search, r->identity, r->player.name, r->player.id);
        }
    }
    // Where players have tickets, a stranger's chosen name must not stand in for one of theirs.
    for (uint32_t i = 0; search.best == UNLIKE && i < h->guests.count; i++) {
        const guest *g = h->guests.live[i];
        if (!g->arena || g->seat) continue;
        consider(&search, guest_identity(g), session_identity(g->member.session)->name, 0);
    }
    if (search.best == UNLIKE) {
        return FAULT(ADMIN_UNKNOWN_PLAYER, error, "there is no player \"%s\" here", text);
    }
    if (!search.ambiguous) return ADMIN_OK;
    return FAULT(ADMIN_AMBIGUOUS, error, "several players are called \"%s\": give an id", text);
}

static bool is_chosen(const player_choice *who, const char *identity, lockon_id player_id) {
    return who->player_id ? who->player_id == player_id : strcmp(who->identity, identity) == 0;
}

bool host_kick(host *h, const player_choice *who, const char *cause) {
    bool any = false;
    for (uint32_t i = 0; i < h->guests.count; i++) {
        guest *g = h->guests.live[i];
        if (g->arena && is_chosen(who, guest_identity(g), g->seat ? g->seat->stats.player.id : 0)) {
            guest_dismiss(g, CLOSE_KICKED, cause);
            any = true;
        }
    }
    for (arena *a = h->arenas; a < h->arenas + h->arena_count; a++) {
        for (seat *s = a->seating.seats;
             a->seating.used > 0 && s < a->seating.seats + a->seating.size; s++) {
            if (s->state == SEAT_KEPT && is_chosen(who, s->stats.identity, s->stats.player.id))
                any |= seat_revoke(&a->seating, s, CLOSE_KICKED);
        }
    }
    return any;
}

void host_expel(host *h, const ban_list *bans) {
    for (uint32_t i = 0; i < h->guests.count; i++) {
        if (h->guests.live[i]->arena)
            guest_dismiss_if_banned(h->guests.live[i], bans, h->context.hub.verifier.now_s);
    }
    for (arena *a = h->arenas; a < h->arenas + h->arena_count; a++) {
        for (seat *s = a->seating.seats;
             a->seating.used > 0 && s < a->seating.seats + a->seating.size; s++) {
            if (s->state == SEAT_KEPT && is_banned(h, s, bans))
                seat_revoke(&a->seating, s, CLOSE_BANNED);
        }
    }
}

// ---- Reloading

// Prefers the place that the arena has reached, as a rotation may name a map twice.
static bool find_turn(const arena *a, const rotation *next, uint32_t *turn) {
    const char *map_name = a->rotation.setups[a->turn]->map_name;
    for (uint32_t i = 0; i < next->count; i++) {
        *turn = (a->turn + i) % next->count;
        if (strcmp(next->setups[*turn]->map_name, map_name) == 0) return true;
    }
    *turn = 0;
    return false;
}

static bool retune(arena *a, setup *tuning, lockon_error *deferred) {
    world *w = a->match.world;
    if (!w) return arena_set_setup(a, tuning, tuning) || error_fail(deferred, "out of memory");
    if (tuning != a->tuning) {
        if (!world_retune(w, &tuning->settings, deferred)) return false;
        recording_retune(a->match.recording, tuning->settings_yaml);
    }
    if (!arena_set_setup(a, a->terrain, tuning)) return error_fail(deferred, "out of memory");
    bool new_map = map_hash(a->terrain->map) != map_hash(tuning->map);
    bool new_script = !script_program_equals(a->terrain->script, tuning->script);
    if (new_script) return error_fail(deferred, "the new %sscript", new_map ? "map and " : "");
    return !new_map || error_fail(deferred, "the new map");
}

bool host_set_rotation(host *h, uint32_t arena_number, const rotation *next, setup *tuning,
                       lockon_error *deferred) {
    arena *a = &h->arenas[arena_number - 1];
    uint32_t turn;
    bool found = find_turn(a, next, &turn);
    rotation_assign(&a->rotation, next);
    a->referee = (referee){.script = a->referee.script}; // it may have been mended
    a->turn = turn;
    if (a->match.booked && tuning) return retune(a, tuning, deferred);
    if (a->match.booked) return error_fail(deferred, "all, since its booked mode or map is gone");
    if (found || !a->match.world) return retune(a, next->setups[turn], deferred);
    a->turn = next->count - 1; // so that the new rotation starts from its beginning
    return error_fail(deferred, "all, since its map has left the rotation");
}

// ---- Draining

void host_hold_matches(host *h, bool on) {
    h->context.holds_matches = on;
}

void host_drain(host *h) {
    h->context.draining = true;
}

bool host_is_draining(const host *h) {
    return h->context.draining;
}

void host_abort_matches(host *h) {
    for (arena *a = h->arenas; a < h->arenas + h->arena_count; a++) {
        if (!is_free(a)) match_close(a, LOCKON_ENDED_SHUTDOWN);
    }
}

bool host_is_quiet(const host *h) {
    for (const arena *a = h->arenas; a < h->arenas + h->arena_count; a++) {
        if (!is_free(a) || !feed_drained(a->feed)) return false;
    }
    return true;
}
