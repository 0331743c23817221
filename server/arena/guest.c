#include "guest.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

#include "arena.h"
#include "base/text.h"

void *guest_refuse(guest *g, close_reason reason, const char *format, ...) {
    char cause[2 * MAX_CAUSE_BYTES], cut[MAX_CAUSE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    text_copy(cut, sizeof cut, cause);
    guest_dismiss(g, reason, cut);
    return NULL;
}

const char *guest_identity(const guest *g) {
    if (g->seat) return g->seat->stats.identity;
    const ticket_claims *claims = session_identity(g->member.session);
    return session_has_ticket(g->member.session) ? claims->player : claims->name;
}

bool guest_dismiss_if_banned(guest *g, const ban_list *bans, int64_t now_s) {
    const ban *b = bans_find(bans, guest_identity(g), g->ip, now_s);
    if (b)
        guest_refuse(g, CLOSE_BANNED, "banned from this server%s%s", *b->reason ? ": " : "",
                     b->reason);
    return b != NULL;
}

void guest_join(guest *g, const choose_command *choice) {
    seat *s = g->seat;
    if (!s) return;
    int32_t class_before = s->choice.class_index;
    s->choice = *choice;
    if (choice->class_index == COMMAND_ANY) s->choice.class_index = class_before;
    s->choice_changed = true;
    if (s->state == SEAT_TAKEN) return;
    if (!room_seat(g->arena->room, &g->member)) {
        guest_dismiss(g, CLOSE_SERVER_FAULT, "the server is out of memory");
        return;
    }
    s->state = SEAT_TAKEN;
    host_note(g->arena->host, false, "joined", "arena %u: \"%s\" joined as player %u",
              g->arena->number, s->stats.player.name, s->stats.player.id);
}

void guest_dismiss(guest *g, close_reason reason, const char *cause) {
    session_close(g->member.session, reason, cause);
    guest_withdraw(g);
}

void guest_withdraw(guest *g) {
    arena *a = g->arena;
    if (!a) return;
    assert(session_is_closed(g->member.session));
    if (g->seat) {
        const close_message *ending = session_ending(g->member.session);
        host_note(a->host, false, "left", "arena %u: \"%s\" left (%s)%s%s", a->number,
                  g->seat->stats.player.name, name_of(&close_reason_names, ending->reason),
                  ending->cause[0] ? ": " : "", ending->cause);
        seat_vacate(&a->seating, g->seat, ending->reason, a->match.booked);
    } else {
        feed_unsubscribe(a->feed, &g->subscription);
        assert(a->spectators > 0);
        LIST_REMOVE(g, link);
        a->spectators--;
        a->host->spectators--;
    }
    g->arena = NULL;
    g->seat = NULL;
}
