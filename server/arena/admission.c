#include "admission.h"

#include <string.h>

#include "arena/admin.h"
#include "base/text.h"

#define REPLACED_CAUSE "the same player has connected again"

static bool names_arena(const ticket_claims *claims) {
    return claims->match[0] || claims->arena_name[0] || claims->arena;
}

static airing airing_for(const arena *a, const ticket_claims *claims) {
    return airtime_find(&a->airtime, a->match.id, claims->match, claims->live);
}

static arena *arena_of_match(host *h, const ticket_claims *claims) {
    uint32_t number = host_find_match(h, claims->match);
    if (number) return &h->arenas[number - 1];
    if (!claims->spectator || claims->live) return NULL;
    for (arena *a = h->arenas; a < h->arenas + h->arena_count; a++) {
        if (airing_for(a, claims).number) return a;
    }
    return NULL;
}

static arena *named_arena(host *h, guest *g) {
    const ticket_claims *claims = session_identity(g->member.session);
    if (claims->match[0]) {
        arena *a = arena_of_match(h, claims);
        return a ? a
                 : guest_refuse(g, CLOSE_NO_ARENA, "there is no match \"%s\" here", claims->match);
    }
    if (claims->arena_name[0]) {
        uint32_t number = host_find_arena(h, claims->arena_name);
        if (number) return &h->arenas[number - 1];
        return guest_refuse(g, CLOSE_NO_ARENA, "there is no arena \"%s\" here", claims->arena_name);
    }
    if (claims->arena <= h->arena_count) return &h->arenas[claims->arena - 1];
    return guest_refuse(g, CLOSE_NO_ARENA, "there is no arena %u: this server has %u",
                        claims->arena, h->arena_count);
}

// ---- Spectators

static void pass_frames(void *context, stream_bytes frames) {
    const guest *g = context;
    // It is dismissed only at its next check.
    if (g->view_end && feed_shown(g->arena->feed) > g->view_end) return;
    session_send_stream(g->member.session, frames.data, frames.size);
}

static unsigned rank_of(const guest *g) {
    return ticket_spectator_rank(
        session_has_ticket(g->member.session) ? session_identity(g->member.session) : NULL);
}

// Neither strangers nor an audience must be able to keep a broadcast's own crew out.
static void displace_spectator_below(const host *h, unsigned rank) {
    guest *lowest = NULL;
    for (uint32_t i = h->guests.count; rank > 0 && i-- > 0;) {
        guest *g = h->guests.live[i];
        if (!g->arena || g->seat || rank_of(g) >= rank) continue;
        lowest = g;
        rank = rank_of(g);
    }
    if (lowest)
        guest_dismiss(lowest, CLOSE_FULL,
                      "the server is full, and a spectator's ticket goes first");
}

static bool has_connection_left(const host *h) {
    if (h->guests.count <= MAX_CONNECTIONS) return true; // the newcomer's among them
    uint32_t in_arenas = 0;
    for (uint32_t i = 0; i < h->guests.count; i++) in_arenas += h->guests.live[i]->arena != NULL;
    return in_arenas < MAX_CONNECTIONS;
}

// A process can have more seats than connections. Refuses the guest if it returns false.
static bool find_connection(host *h, guest *g, unsigned rank) {
    if (!has_connection_left(h)) displace_spectator_below(h, rank);
    if (has_connection_left(h)) return true;
    guest_refuse(g, CLOSE_FULL, "the server is full: all %d connections are taken",
                 MAX_CONNECTIONS);
    return false;
}

static void admit_spectator(host *h, guest *g) {
    const ticket_claims *claims = session_identity(g->member.session);
    arena *a = names_arena(claims) ? named_arena(h, g) : h->arenas;
    if (!a) return;
    if (h->context.spectators >= h->spectator_capacity) displace_spectator_below(h, rank_of(g));
    if (h->context.spectators >= h->spectator_capacity) {
        guest_refuse(g, CLOSE_FULL, "the server is full: it takes %u spectators",
                     h->spectator_capacity);
        return;
    }
    if (!find_connection(h, g, rank_of(g))) return;
    g->admitted = true;
    g->arena = a;
    h->context.spectators++;
    a->spectators++;
    LIST_INSERT_HEAD(&a->audience, g, link);
    airing bound = claims->match[0] ? airing_for(a, claims) : (airing){0};
    g->view_end = bound.end;
    g->subscription = (feed_viewer){.view = claims->live ? FEED_LIVE : FEED_DELAYED,
                                    .sink = pass_frames,
                                    .context = g,
                                    .from = bound.from};
    room_admit(a->room, &g->member, 0);
    feed_subscribe(a->feed, &g->subscription);
    host_note(&h->context, false, "spectator", "arena %u: spectator \"%s\" has the %s view",
              a->number, claims->name, claims->live ? "live" : "delayed");
}

// ---- Players

static bool takes_walk_ins(const arena *a) {
    return !a->booked_only && !a->match.booked;
}

static seat *own_seat(const arena *a, const guest *g) {
    return seats_find(&a->seating, guest_identity(g), session_has_ticket(g->member.session));
}

static bool is_held(const arena *a) {
    return a->host->holds_matches && !a->match.id[0];
}

// Arenas fill in turn, so that players meet.
static arena *any_arena(host *h, guest *g) {
    arena *vacant = NULL;
    uint32_t seats = 0;
    for (arena *a = h->arenas; a < h->arenas + h->arena_count; a++) {
        if (!takes_walk_ins(a)) continue;
        if (own_seat(a, g)) return a;
        if ((!vacant || is_held(vacant)) && seats_find_vacant(&a->seating)) vacant = a;
        seats += seats_limit(&a->seating);
    }
    if (vacant) return vacant;
    if (seats == 0)
        return guest_refuse(g, CLOSE_FORBIDDEN, "only booked matches are played here now");
    return guest_refuse(g, CLOSE_FULL, "the server is full: all %u seats are taken", seats);
}

static seat *choose_seat(const arena *a, guest *g) {
    const match_state *m = &a->match;
    if (!takes_walk_ins(a) && !session_identity(g->member.session)->match[0]) {
        return guest_refuse(g, CLOSE_FORBIDDEN,
                            "arena %u is for a booked match, and needs its ticket", a->number);
    }
    if (m->booked && m->report.given) return guest_refuse(g, CLOSE_MATCH_OVER, "the match is over");
    seat *s = own_seat(a, g);
    if (s) return s;
    if (m->turnout.has_roster) {
        return guest_refuse(g, CLOSE_FORBIDDEN, "\"%s\" is not on the roster of match \"%s\"",
                            guest_identity(g), m->id);
    }
    if (a->host->draining && !m->booked) {
        return guest_refuse(g, CLOSE_DRAINING, "the server is draining, and takes no new players");
    }
    if (is_held(a)) return guest_refuse(g, CLOSE_FULL, HOLD_CAUSE);
    s = seats_find_vacant(&a->seating);
    if (s) return s;
    return guest_refuse(g, CLOSE_FULL, "arena %u is full: all %u seats are taken", a->number,
                        seats_limit(&a->seating));
}

// A mode without teams ignores the team, so that one ticket serves a whole rotation.
static const char *unknown_claim(const settings *s, const ticket_claims *claims,
                                 const char **kind) {
    *kind = "team";
    if (claims->team[0] && s->match.team_count > 0 && settings_find_team(s, claims->team) < 0) {
        return claims->team;
    }
    *kind = "class";
    if (claims->class_name[0] && settings_find_class(s, claims->class_name) < 0) {
        return claims->class_name;
    }
    *kind = "weapon";
    for (uint32_t i = 0; i < claims->loadout_count; i++) {
        if (settings_find_weapon(s, claims->loadout[i]) < 0) return claims->loadout[i];
    }
    return NULL;
}

static bool is_seated_twin(const guest *other, const guest *g) {
    return other->seat && session_has_ticket(g->member.session) &&
           strcmp(guest_identity(other), guest_identity(g)) == 0;
}

// The end of a handshake that its client has given up can arrive after the whole of the next.
static bool is_superseded(const host *h, const guest *g) {
    for (uint32_t i = 0; i < h->guests.count; i++) {
        const guest *other = h->guests.live[i];
        if (other->serial > g->serial && is_seated_twin(other, g)) return true;
    }
    return false;
}

// In the same seat, the actor plays on: reconnecting must not heal it or shake off a missile.
static void replace_earlier_session(host *h, const guest *g, seat *wanted) {
    for (uint32_t i = 0; i < h->guests.count; i++) {
        guest *earlier = h->guests.live[i];
        if (!is_seated_twin(earlier, g)) continue;
        if (earlier->seat == wanted) {
            earlier->seat = NULL;
            earlier->arena = NULL;
        }
        guest_dismiss(earlier, CLOSE_REPLACED, REPLACED_CAUSE);
    }
}

// Or one ticket could hold a seat in every arena, by letting each connection time out.
static void release_other_holds(host *h, const guest *g) {
    if (!session_has_ticket(g->member.session)) return;
    for (arena *a = h->arenas; a < h->arenas + h->arena_count; a++) {
        seat *held = a->match.booked ? NULL : own_seat(a, g);
        if (held && held->state == SEAT_KEPT) held->yields = true;
    }
}

static void offer_seat(arena *a, seat *s, guest *g) {
    const char *name = session_identity(g->member.session)->name;
    if (s != own_seat(a, g))
        seat_assign(&a->seating, s, guest_identity(g), session_has_ticket(g->member.session));
    lockon_player *player = &s->stats.player;
    if (name[0]) text_copy(player->name, sizeof player->name, name);
    s->state = SEAT_OFFERED;
    s->guest = g;
    s->last_ip = g->ip;
    s->yields = false;
    g->admitted = true;
    g->admitted_tick = a->host->tick;
    g->arena = a;
    g->seat = s;
    room_admit(a->room, &g->member, player->id);
}

static void admit_player(host *h, guest *g) {
    const ticket_claims *claims = session_identity(g->member.session);
    arena *a = names_arena(claims) ? named_arena(h, g) : any_arena(h, g);
    seat *s = a ? choose_seat(a, g) : NULL;
    if (!s) return;
    const char *kind, *unknown = unknown_claim(&a->tuning->settings, claims, &kind);
    if (unknown) {
        guest_refuse(g, CLOSE_BAD_TICKET, "arena %u has no %s \"%s\"", a->number, kind, unknown);
        return;
    }
    replace_earlier_session(h, g, s);
    unsigned above_strangers = ticket_spectator_rank(NULL) + 1;
    if (!find_connection(h, g, above_strangers)) return;
    offer_seat(a, s, g);
    release_other_holds(h, g);
}

void guest_admit(host *h, guest *g) {
    if (guest_dismiss_if_banned(g, h->context.policy.bans, h->context.hub.verifier.now_s)) return;
    if (session_identity(g->member.session)->spectator) {
        admit_spectator(h, g);
    } else if (is_superseded(h, g)) {
        guest_dismiss(g, CLOSE_REPLACED, REPLACED_CAUSE);
    } else {
        admit_player(h, g);
    }
}
