#include "still.h"

#include <string.h>

#include "stream/stream_frame.h"

typedef struct taking {
    still *still;
    lockon_tick tick;
    float time_left_s;
} taking;

static void restate(void *context, const stream_frame *shown) {
    taking *t = context;
    stream_frame frame = *shown;
    frame.tick = t->tick;
    if (frame.kind == STREAM_STATE) {
        t->time_left_s = frame.state.time_left_s;
        stream_pack(&t->still->state, &frame);
        return;
    }
    frame.match.time_left_s = t->time_left_s;
    stream_pack(&t->still->resumed_match, &frame);
    frame.match.match.phase = LOCKON_MATCH_PAUSED;
    stream_pack(&t->still->paused_match, &frame);
}

static bool is_whole(const byte_buffer *b) {
    return b->size > 0 && !b->failed;
}

bool still_take(still *s, stream_bytes match, stream_bytes state, lockon_tick tick) {
    taking t = {.still = s, .tick = tick};
    if (stream_unpack(state, restate, &t, NULL) && stream_unpack(match, restate, &t, NULL) &&
        is_whole(&s->state) && is_whole(&s->paused_match) && is_whole(&s->resumed_match))
        return true;
    still_free(s);
    return false;
}

void still_free(still *s) {
    buffer_free(&s->paused_match);
    buffer_free(&s->state);
    buffer_free(&s->resumed_match);
}

typedef struct ending {
    lockon_tick tick;
    const char *match_id;
    lockon_match_end end;
    byte_buffer *out;
} ending;

static void restate_as_ended(void *context, const stream_frame *shown) {
    const ending *e = context;
    stream_frame frame = *shown;
    lockon_match *match = &frame.match.match;
    if (strcmp(match->id, e->match_id) != 0) return;
    frame.tick = e->tick;
    frame.match.time_left_s = 0;
    match->phase = LOCKON_MATCH_ENDED;
    match->end = e->end;
    match->winner_team = match->winner_player_id = 0;
    stream_pack(e->out, &frame);
}

void still_end(stream_bytes match, lockon_tick tick, const char *match_id, lockon_match_end end,
               byte_buffer *out) {
    stream_unpack(match, restate_as_ended, &(ending){tick, match_id, end, out}, NULL);
}
