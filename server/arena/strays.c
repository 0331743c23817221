#include "arena/strays.h"

#include <stdlib.h>

#include "directory.h"

static void note_move(host *h, const guest *g, route to, move_result result) {
    h->context.hub.counters.moves[result]++;
    if (result == MOVE_FOLLOWED) {
        host_note(&h->context, false, "moved",
                  "arena %u: \"%s\" moved from " IP_FORMAT " to " IP_FORMAT ":%u", g->arena->number,
                  guest_identity(g), IP_PARTS(g->ip), IP_PARTS(to.ip), (unsigned)to.port);
    } else {
        host_note(&h->context, true, "moveRefused",
                  "arena %u: \"%s\" is not followed to " IP_FORMAT " (%s)", g->arena->number,
                  guest_identity(g), IP_PARTS(to.ip), name_of(&move_result_names, result));
    }
}

static bool is_banned_at(const host *h, const guest *g, uint32_t ip) {
    return bans_find(h->context.policy.bans, guest_identity(g), ip, h->context.hub.verifier.now_s);
}

// A refusal ends nothing, since the address may be a copier's.
static bool begin_trial(host *h, guest *g, const stray *s, const stray_handler *network,
                        int64_t now_us) {
    bool banned = is_banned_at(h, g, s->from.ip);
    if (banned || !network->divert(network->context)) {
        roaming_refuse(g->roaming, s, now_us);
        note_move(h, g, s->from, banned ? MOVE_BANNED : MOVE_CROWDED);
        return false;
    }
    roaming_begin_trial(g->roaming, s, room_read_link(&g->member).last_sent, now_us);
    return true;
}

static void continue_trial(host *h, guest *g, const stray *s, const stray_handler *network,
                           int64_t now_us) {
    // A reliable message is left for the transport to bring in its order, once the move is done.
    if (s->size && s->channel == CHANNEL_PLAY)
        host_received(h, (uint32_t)(g - h->guests.all), CHANNEL_PLAY, s->bytes, s->size, now_us);
    if (!g->arena || !roaming_is_proven(g->roaming, room_read_link(&g->member).last_seen)) return;
    network->settle(network->context);
    note_move(h, g, s->from, MOVE_FOLLOWED);
    g->ip = s->from.ip;
    if (g->seat) g->seat->last_ip = g->ip;
    // The address may have been banned during the trial.
    guest_dismiss_if_banned(g, h->context.policy.bans, h->context.hub.verifier.now_s);
}

void host_take_stray(host *h, uint32_t connection, const stray *s, const stray_handler *network,
                     int64_t now_us) {
    guest *g = connection < h->guests.capacity ? &h->guests.all[connection] : NULL;
    if (!g || !g->arena) return;
    stray_facts facts = {.newest =
                             session_is_newest(g->member.session, s->channel, s->bytes, s->size),
                         .acknowledges = room_read_link(&g->member).last_seen >= 0};
    if (!g->roaming && facts.newest) g->roaming = calloc(1, sizeof *g->roaming);
    if (!g->roaming) return;
    uint64_t token = 0;
    switch (roaming_judge(g->roaming, s, facts, now_us, &token)) {
    case ROAMING_IGNORE: break;
    case ROAMING_PROBE: network->probe(network->context, token); break;
    case ROAMING_TOO_OFTEN: note_move(h, g, s->from, MOVE_TOO_OFTEN); break;
    case ROAMING_BEGIN:
        if (begin_trial(h, g, s, network, now_us)) continue_trial(h, g, s, network, now_us);
        break;
    case ROAMING_ON_TRIAL: continue_trial(h, g, s, network, now_us); break;
    }
}
