#include "sdk/prefetch.h"

#include "base/prefetch.h"
#include "client.h"

enum { RECENT_INPUTS = 3 }; // which are sent again, on a quick link

static void prefetch_between(const void *first, const void *beyond) {
    prefetch(first, (size_t)((const char *)beyond - (const char *)first));
}

// It leaves out the texts, the handshake and the histories, which are most of a client's size.
static void prefetch_parts(const lockon_client *c) {
    const client_session *s = &c->session;
    prefetch_between(s, s->reason);
    prefetch_between(&s->created_us, &s->handshake.hello);
    prefetch_between(&s->seal, s->class_name);
    prefetch_between(&c->download, c->inputs.presses);
    prefetch_between(&c->inputs.press_count, c->inputs.sent);
    prefetch_between(&c->inputs.sent[INPUT_HISTORY], &c->prediction.now);
    prefetch_between(&c->prediction.now + 1, c->view.timeline.moments);
    prefetch_between(&c->view.timeline.count, &c->warning + 1);
    prefetch(&c->link, sizeof c->link);
}

static void prefetch_inputs(const inputs *in) {
    for (int64_t number = in->last + 1; number >= 0 && number > in->last - RECENT_INPUTS; number--)
        prefetch(&in->sent[number % INPUT_HISTORY], sizeof *in->sent);
}

void client_prefetch(const lockon_client *c, int depth) {
    if (depth == 0) prefetch_parts(c);
    if (depth == 1) prefetch_inputs(&c->inputs);
    if (depth > 0 && c->snapshot.decoder) snapshot_prefetch(c->snapshot.decoder, depth - 1);
}
