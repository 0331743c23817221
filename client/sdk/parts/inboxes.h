// The events and messages that have arrived, and wait for the game to read them.
#ifndef SDK_INBOXES_H
#define SDK_INBOXES_H

#include "session.h"

// A game that never reads has MAX_UNREAD kept for it. One that does may be sent all the hits of a
// volley between two frames, so recent events have room for twice 256 shells on 256 players.
enum { MAX_UNREAD = 4096, MAX_RECENT_EVENTS = 1 << 17, RECENT_S = 30, MAX_UNREAD_CUES = 1024 };

typedef struct inbox {
    struct letter *first, *last, *lent;
    size_t count;
} inbox;

typedef struct inboxes {
    client_session *session; // whose status counts what is dropped
    inbox events, cues, messages;
} inboxes;

// False without memory, or if the message is malformed.
bool inboxes_keep_event(inboxes *all, const lockon_event *event);
bool inboxes_take_message(inboxes *all, pack_reader *r);

// Without memory the cue is lost, which costs the game only a sound.
void inboxes_keep_cue(inboxes *all, const lockon_event *cue);

// The oldest entry, which lasts until the next call, or NULL.
const void *inbox_take(inbox *box);

void inboxes_free(inboxes *all);

#endif
