#include "onlooker.h"

#include "math/vec3.h"
#include "netsim.h"

// A projectile may be corrected as fast as it flies, and one that is slow a little faster.
static const float slowest_m_s = 5, slack_m = 0.05f;
static const int64_t longest_unconfirmed_us = SECONDS(2);

static watched_shot *find(onlooker *o, lockon_id id) {
    for (uint32_t n = o->shot_count; n > 0 && o->shot_count - n < WATCHED_SHOTS; n--)
        if (o->shots[(n - 1) % WATCHED_SHOTS].cue.projectile_id == id)
            return &o->shots[(n - 1) % WATCHED_SHOTS];
    return NULL;
}

static watched_shot *find_or_add(onlooker *o, lockon_id id) {
    watched_shot *s = find(o, id);
    if (s) return s;
    s = &o->shots[o->shot_count++ % WATCHED_SHOTS];
    *s = (watched_shot){.cue.projectile_id = id};
    return s;
}

static void take_cue(netsim *n, onlooker *o, const lockon_event *cue) {
    if (cue->type == LOCKON_EVENT_LAUNCHED) {
        watched_shot *s = find_or_add(o, cue->projectile_id);
        if (s->cued_us) netsim_fail(n, "projectile %u was cued twice", cue->projectile_id);
        s->cue = *cue;
        s->cued_us = n->now_us;
        s->outran_cue = s->listed_frame;
    } else if (cue->verdict == LOCKON_VERDICT_OK) {
        o->begun++;
    } else {
        o->last_taken_back = cue->verdict;
        if (++o->taken_back > o->begun) netsim_fail(n, "an attack was taken back, and never cued");
    }
}

static bool is_ghost(const player *p, const watched_shot *s) {
    return s->cued_us && !s->launched && !s->outran_cue &&
           client_server_projectile_id(p->client, s->cue.projectile_id) == s->cue.projectile_id;
}

static void follow(netsim *n, player *p, const lockon_projectile *seen, float elapsed_s) {
    onlooker *o = &p->onlooker;
    watched_shot *s = find_or_add(o, seen->id);
    float speed_m_s = float_max(vec3_length(seen->velocity), slowest_m_s);
    float step_m = vec3_distance(seen->position, s->position);
    bool stayed = s->listed_frame && s->listed_frame + 1 == o->frame;
    o->returns += s->listed_frame && !stayed;
    // One that was not predicted, or has been out of sight, is drawn like anybody else's.
    s->returned |= s->listed_frame && !stayed;
    bool blending = !s->returned && client_server_projectile_id(p->client, seen->id) != seen->id;
    if (stayed && (blending || is_ghost(p, s)) &&
        step_m > 2 * float_max(speed_m_s, s->speed_m_s) * elapsed_s + slack_m)
        netsim_fail(n, "player %u: projectile %u jumped %g m in %g s, at %g m/s",
                    player_status(p)->player_id, seen->id, step_m, elapsed_s, speed_m_s);
    if (!p->keeps_events && is_ghost(p, s) && o->frame_us - s->cued_us > longest_unconfirmed_us)
        netsim_fail(n, "player %u: projectile %u is a ghost", player_status(p)->player_id,
                    seen->id);
    s->listed_frame = o->frame;
    s->position = seen->position;
    s->speed_m_s = speed_m_s;
}

void onlooker_watch(netsim *n, player *p) {
    onlooker *o = &p->onlooker;
    for (const lockon_event *cue; (cue = lockon_client_next_cue(p->client));) take_cue(n, o, cue);

    // After a stall the whole view moves on at once.
    lockon_claim now = client_claim(p->client);
    double view_tick = (double)now.view_tick + now.view_fraction;
    float elapsed_s = float_max((float)(n->now_us - o->frame_us) * 1e-6f,
                                (float)(view_tick - o->view_tick) / (float)n->tick_rate);
    o->frame++;
    lockon_id actor_id = client_own_state(p->client)->actor_id;
    const lockon_projectile *seen;
    for (size_t i = 0; actor_id && (seen = lockon_client_projectile(p->client, i)); i++)
        if (seen->actor_id == actor_id || find(o, seen->id)) follow(n, p, seen, elapsed_s);
    o->frame_us = n->now_us;
    o->view_tick = view_tick;
}

static void take_launch(netsim *n, player *p, const lockon_event *e) {
    onlooker *o = &p->onlooker;
    watched_shot *s = find(o, e->projectile_id);
    if (!s || !s->cued_us || s->launched) {
        netsim_fail(n, "player %u: the launch of %u has no cue of its own", e->player_id,
                    e->projectile_id);
        return;
    }
    s->launched = true;
    o->launches++;
    if (client_server_projectile_id(p->client, e->projectile_id) != e->projectile_id) {
        o->renamed++;
        return;
    }
    for (const watched_shot *other = o->shots; other < o->shots + WATCHED_SHOTS; other++)
        if (other->listed_frame == o->frame && other->cue.weapon == e->weapon &&
            other->cue.tick == e->tick && other->cued_us < n->now_us && is_ghost(p, other))
            netsim_fail(n, "player %u: projectile %u has the twin %u", e->player_id,
                        e->projectile_id, other->cue.projectile_id);
}

void onlooker_take_own_event(netsim *n, player *p, const lockon_event *e) {
    if (!p->onlooker.has_cues) return;
    if (e->type == LOCKON_EVENT_LAUNCHED) take_launch(n, p, e);
    p->onlooker.accepted += e->type == LOCKON_EVENT_ATTACK && e->verdict == LOCKON_VERDICT_OK;
}

void onlooker_check_cues(netsim *n, player *p) {
    const onlooker *o = &p->onlooker;
    if (o->has_cues && !p->keeps_events && o->begun - o->taken_back != o->accepted)
        netsim_fail(n, "player %u: %u attacks were cued and %u taken back, but %u accepted",
                    player_status(p)->player_id, o->begun, o->taken_back, o->accepted);
}
