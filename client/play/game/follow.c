#include "follow.h"

#include "math/trig.h"

#define TURN_HALF_LIFE_S 0.3f

// The living player that comes next by id, round and round. Enemies count only if there is nobody
// else, since a horde would bury the players.
static lockon_id neighbour(lockon_client *client, lockon_id from, bool backwards) {
    lockon_id best = 0;
    uint64_t best_rank = UINT64_MAX;
    const lockon_actor *a;
    for (size_t i = 0; (a = lockon_client_actor(client, i)); i++) {
        const lockon_player *p = lockon_client_find_player(client, a->player_id);
        if (!p || a->action == LOCKON_ACTION_DEAD) continue;
        const uint32_t gap = (backwards ? from - p->id : p->id - from) - 1;
        const uint64_t rank = (uint64_t)(p->npc && !p->filler) << 32 | gap;
        if (rank >= best_rank) continue;
        best = p->id;
        best_rank = rank;
    }
    return best;
}

lockon_id follow_choose(lockon_client *client, lockon_id followed, const intent *in) {
    const bool onwards = in->pressed & (LOCKON_BUTTON_ATTACK | CONTROL_NEXT_WEAPON);
    const bool backwards = in->pressed & (LOCKON_BUTTON_LOCK | CONTROL_LAST_WEAPON);
    const lockon_player *p = lockon_client_find_player(client, followed);
    if (p && p->present && (!p->npc || p->filler) && !onwards && !backwards) return followed;
    // From just before it, so that an enemy is kept until it dies or a player comes.
    const lockon_id from = p && !onwards && !backwards ? followed - 1 : followed;
    const lockon_id next = neighbour(client, from, backwards);
    return next || !p ? next : followed;
}

const lockon_actor *follow_body(lockon_client *client, lockon_id player_id) {
    const lockon_actor *a, *body = NULL;
    for (size_t i = 0; player_id && (a = lockon_client_actor(client, i)); i++)
        if (a->player_id == player_id && (!body || a->action != LOCKON_ACTION_DEAD)) body = a;
    return body;
}

float follow_turn_deg(vec3 forward, vec3 aim, float elapsed_s) {
    const float gap_deg = remainderf(vec3_yaw(aim) - vec3_yaw(forward), 360);
    return gap_deg * (1 - trig_decay(elapsed_s / TURN_HALF_LIFE_S));
}

lockon_camera_view follow_overview(void) {
    return (lockon_camera_view){{-30, 20, 0}, vec3_from_angles(0, -30), 1};
}
