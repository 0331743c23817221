#include "inboxes.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct letter {
    struct letter *next;
    max_align_t contents[];
} letter;

static letter *pop(inbox *box) {
    letter *first = box->first;
    if (!first) return NULL;
    box->first = first->next;
    assert(box->count > 0);
    box->count--;
    return first;
}

static void *inbox_add(inbox *box, size_t size) {
    letter *added = malloc(sizeof *added + size);
    if (!added) return NULL;
    added->next = NULL;
    *(box->first ? &box->last->next : &box->first) = added;
    box->last = added;
    box->count++;
    return added->contents;
}

const void *inbox_take(inbox *box) {
    free(box->lent);
    box->lent = pop(box);
    return box->lent ? box->lent->contents : NULL;
}

void inboxes_free(inboxes *all) {
    while (inbox_take(&all->events)) continue;
    while (inbox_take(&all->cues)) continue;
    while (inbox_take(&all->messages)) continue;
}

static bool has_room_for_event(const inboxes *all, lockon_tick tick) {
    if (all->events.count < MAX_UNREAD) return true;
    const lockon_event *oldest = (const void *)all->events.first->contents;
    return all->events.count < MAX_RECENT_EVENTS &&
           tick - oldest->tick <= RECENT_S * (lockon_tick)all->session->welcome.tick_rate;
}

bool inboxes_keep_event(inboxes *all, const lockon_event *event) {
    for (; !has_room_for_event(all, event->tick); all->session->status.events_dropped++)
        free(pop(&all->events));
    lockon_event *kept = inbox_add(&all->events, sizeof *event);
    if (kept) *kept = *event;
    return kept != NULL;
}

void inboxes_keep_cue(inboxes *all, const lockon_event *cue) {
    if (all->cues.count == MAX_UNREAD_CUES) free(pop(&all->cues));
    lockon_event *kept = inbox_add(&all->cues, sizeof *cue);
    if (kept) *kept = *cue;
}

bool inboxes_take_message(inboxes *all, pack_reader *r) {
    game_message message;
    if (!game_read(r, &message)) return false;
    for (; all->messages.count >= MAX_UNREAD; all->session->status.messages_dropped++)
        free(pop(&all->messages));
    lockon_message *kept = inbox_add(&all->messages, sizeof *kept + message.bytes.size);
    if (!kept) return false;
    *kept = (lockon_message){message.player_id, message.team_only, kept + 1, message.bytes.size};
    if (message.bytes.size) memcpy(kept + 1, message.bytes.bytes, message.bytes.size);
    return true;
}
