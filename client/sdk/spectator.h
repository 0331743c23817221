// A spectator's stream, turned into the same view, roster and events that a player has.
#ifndef SDK_SPECTATOR_H
#define SDK_SPECTATOR_H

#include "parts/inboxes.h"
#include "parts/view.h"

typedef struct seen_mark {
    lockon_id actor_id;
    lockon_mark mark;
} seen_mark;

typedef struct spectator {
    client_session *session;
    view *view;
    walls *walls;
    roster *roster;
    inboxes *inboxes;

    client_stream_tap tap; // if set, it gets the stream instead
    void *tap_context;
    int64_t pose_due_us;

    seen_mark *marks; // of the newest state; each actor's lie together
    size_t mark_count, mark_capacity;
} spectator;

void spectator_free(spectator *s);

const lockon_mark *spectator_mark(const spectator *s, lockon_id actor_id, size_t index); // or NULL

bool spectator_take_frames(spectator *s, pack_reader *r); // false if they are malformed

// Does nothing for a player, or if the last pose went too recently.
void spectator_send_pose(spectator *s, const lockon_observer_pose *pose);

#endif
