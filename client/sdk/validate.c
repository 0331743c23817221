#include "sdk/validate.h"

#include "client.h"

// Each check below returns what is wrong, or NULL.
#define REQUIRE(condition, breach) \
    do { \
        if (!(condition)) return breach; \
    } while (0)

typedef const char *check(lockon_client *c, bool honest);

static const char *check_session(lockon_client *c, bool honest) {
    const client_session *s = &c->session;
    const download *d = &c->download;
    REQUIRE(session_has_ended(s) == (s->reason[0] != 0), "a reason goes with being closed");
    REQUIRE(session_is_welcomed(s) == (s->summary != NULL), "settings go with the welcome");
    REQUIRE(s->status.state != LOCKON_CLIENT_ACTIVE || (c->snapshot.decoder && !d->bytes),
            "it is active before it has loaded");
    REQUIRE(!d->bytes || !d->map, "it shows one map while it fetches another");
    REQUIRE(!honest || s->status.snapshots_received <= s->status.snapshots_expected,
            "it got more snapshots than it expected");
    return NULL;
}

static const char *check_roster(lockon_client *c, bool honest) {
    (void)honest;
    const roster *all = &c->roster;
    REQUIRE(all->listed_count <= all->count && all->count <= all->capacity &&
                all->team_count <= all->team_capacity,
            "the roster overflows");
    REQUIRE(all->value_count <= all->value_capacity && all->value_count <= MAX_PUBLISHED,
            "the values overflow");
    for (size_t i = 0; i < all->count; i++) {
        const roster_entry *entry = &all->entries[i];
        REQUIRE(entry->listed == (i < all->listed_count), "listed players do not come first");
        REQUIRE(roster_find(all, entry->player.id) == entry, "a player is in the roster twice");
    }
    return NULL;
}

static const char *check_inboxes(lockon_client *c, bool honest) {
    (void)honest;
    const inbox *events = &c->inboxes.events, *messages = &c->inboxes.messages;
    REQUIRE(!events->first == !events->count && !messages->first == !messages->count,
            "an inbox has lost count");
    REQUIRE(!c->inboxes.cues.first == !c->inboxes.cues.count &&
                c->inboxes.cues.count <= MAX_UNREAD_CUES,
            "the cues have lost count");
    REQUIRE(events->count <= MAX_RECENT_EVENTS && messages->count <= MAX_UNREAD,
            "an inbox is past its limit");
    return NULL;
}

static const char *check_inputs(lockon_client *c, bool honest) {
    const inputs *in = &c->inputs;
    const snapshot_header *header = &c->snapshot.header;
    REQUIRE(in->last >= 0 && in->press_count <= MAX_WAITING_PRESSES, "the inputs overflow");
    REQUIRE(!in->controls.pressed, "a press would repeat with every input");
    REQUIRE(vec3_is_finite(in->controls.aim), "the aim is not finite");
    for (uint32_t i = 0; i < in->press_count; i++)
        REQUIRE(in->presses[i].input.pressed, "an input waits with no press");
    for (int64_t n = in->last; n > 1 && inputs_find(in, n - 1); n--)
        REQUIRE(inputs_find(in, n - 1)->sent_us <= inputs_find(in, n)->sent_us,
                "inputs were sent out of order");
    REQUIRE(!honest || (header->input_applied <= header->input_received &&
                        header->input_received <= in->last),
            "the server answers an input that was not sent");
    return NULL;
}

static const char *check_prediction(lockon_client *c, bool honest) {
    const prediction *p = &c->prediction;
    const lockon_actor *self = &c->snapshot.self;
    REQUIRE(p->through >= -1 && p->through <= c->inputs.last,
            "the prediction is ahead of the inputs");
    REQUIRE(p->now.effects.count <= MAX_CARRIED_EFFECTS, "the predicted effects overflow");
    REQUIRE(!self->id || self->id == c->snapshot.own.actor_id, "the own actor is another's");
    // A snapshot that closes the client may have been taken only in part.
    if (!p->history || !inputs_are_wanted(&c->inputs)) return NULL;
    REQUIRE(p->actor_id == self->id, "the prediction is of another life");
    REQUIRE(p->through == c->inputs.last, "an input was sent and not predicted");
    REQUIRE(!self->id || vec3_is_finite(p->now.movement.position), "the prediction is not finite");
    const attack_outlook *attack = &p->now.attack;
    REQUIRE(attack->phase <= ATTACK_RECOVERY &&
                (!attack->carried || attack->phase == ATTACK_ACTIVE),
            "a rush goes on outside of its attack");
    if (!honest) return NULL;
    vec3 remembered = p->history[p->through % INPUT_HISTORY].position;
    REQUIRE(vec3_distance(remembered, p->now.movement.position) == 0,
            "the prediction differs from its history");
    REQUIRE(vec3_length(p->error) <= (p->gliding ? DASH_SNAP_DISTANCE_M : SNAP_DISTANCE_M),
            "a jump is being smoothed");
    return NULL;
}

static const char *check_attempts(lockon_client *c, bool honest) {
    const attempts *all = &c->attempts;
    REQUIRE(all->count <= all->capacity && all->count <= MAX_ATTEMPTS, "the attempts overflow");
    REQUIRE(all->last_input <= c->inputs.last, "an attempt is of an input that was not sent");
    for (size_t i = 0; i < all->count; i++) {
        const attempt *it = &all->items[i];
        REQUIRE(it->input <= all->last_input && (i == 0 || it[-1].input < it->input),
                "the attempts are out of order");
        REQUIRE(it->unlaunched >= 0 && it->unlaunched <= it->shots && it->shots <= MAX_VOLLEY,
                "an attempt launches more than its volley");
        REQUIRE((!it->judged || it->accepted) && (!it->accepted || it->run),
                "an attempt was judged before it was run");
        REQUIRE(it->cued || !(it->expected || it->judged), "an attack was not cued");
        REQUIRE(!honest || session_has_ended(&c->session) ||
                    it->run == (it->input <= c->snapshot.header.input_applied),
                "an attempt disagrees with the snapshot on whether it was run");
    }
    return NULL;
}

static const char *check_aliases(lockon_client *c, bool honest) {
    (void)honest;
    const aliases *all = &c->shots.aliases;
    REQUIRE(all->count <= all->capacity && all->count <= MAX_ALIASES, "the aliases overflow");
    size_t shot_count = 0;
    for (size_t i = 0; i < all->count; i++) {
        REQUIRE(all->items[i].id &&
                    (i == 0 || all->items[i - 1].server_id < all->items[i].server_id),
                "the aliases are out of order");
        shot_count += all->items[i].is_shot;
    }
    for (size_t i = 0; i < c->shots.count && i < c->shots.capacity; i++) {
        const shot *s = &c->shots.items[i];
        if (!s->server_id) continue;
        const alias *its = aliases_find(all, s->server_id);
        REQUIRE(its && its->is_shot && its->id == s->shown.id && shot_count-- > 0,
                "a shot would have a twin in the view");
    }
    REQUIRE(shot_count == 0, "a projectile is hidden for a shot that is gone");
    return NULL;
}

static const char *check_shots(lockon_client *c, bool honest) {
    const shots *all = &c->shots;
    REQUIRE(all->count <= all->capacity && all->count <= MAX_OWN_SHOTS, "the shots overflow");
    if (session_has_ended(&c->session)) return NULL;
    REQUIRE(c->launches.count == 0, "a launch was predicted and not taken");
    double patience_ticks = CONFIRMATION_S * (double)c->session.welcome.tick_rate + 1;
    for (size_t i = 0; i < all->count; i++) {
        const shot *s = &all->items[i];
        REQUIRE(isfinite(s->age) && s->age >= 0 && vec3_is_finite(s->error),
                "a shot's clock or error is not finite");
        REQUIRE(!s->withdrawn || !s->server_id, "a confirmed shot is withdrawn");
        REQUIRE(!honest || !shot_is_listed(s) || s->server_id ||
                    (double)(c->snapshot.header.tick - s->course.launch.tick) <= patience_ticks,
                "a shot has outlived its confirmation");
    }
    return NULL;
}

static const char *check_timeline(lockon_client *c, bool honest) {
    const timeline *t = &c->view.timeline;
    REQUIRE(isfinite(t->view_tick) && t->view_tick >= 0 && isfinite(t->lag) && t->lag_spread >= 0,
            "the view clock is not a time");
    const moment *earlier = NULL;
    for (uint64_t n = t->count > TIMELINE_MOMENTS ? t->count - TIMELINE_MOMENTS : 0; n < t->count;
         n++) {
        const moment *m = &t->moments[n % TIMELINE_MOMENTS];
        REQUIRE(m->actor_count <= m->actor_capacity &&
                    m->projectile_count <= m->projectile_capacity,
                "a moment overflows");
        REQUIRE(!honest || !earlier || earlier->tick < m->tick, "the timeline is out of order");
        earlier = m;
    }
    if (!honest || !earlier) return NULL;
    REQUIRE(earlier->tick == c->session.status.tick, "the timeline lacks the newest tick");
    REQUIRE(t->view_tick <= (double)earlier->tick, "the view is ahead of the newest moment");
    return NULL;
}

static const char *check_claim(const lockon_claim *claim, lockon_tick newest_tick) {
    REQUIRE(claim->view_fraction >= 0 && claim->view_fraction < 1, "a claim's fraction is not one");
    REQUIRE((double)claim->view_tick + claim->view_fraction <= (double)claim->lock_tick,
            "a claim's view is later than its lock");
    REQUIRE(claim->lock_tick <= newest_tick, "a claim is of a tick that has not come");
    return NULL;
}

// Those that were sent are left out, because a test may have forged them.
static const char *check_claims(lockon_client *c, bool honest) {
    (void)honest;
    lockon_claim now = view_claim(&c->view);
    const char *breach = check_claim(&now, c->snapshot.header.tick);
    for (uint32_t i = 0; i < c->inputs.press_count && !breach; i++)
        breach = check_claim(&c->inputs.presses[i].claim, c->snapshot.header.tick);
    return breach;
}

static const char *check_actors(const view *v, bool honest) {
    const lockon_actor *self = &v->snapshot->self;
    REQUIRE(v->actor_count <= v->actor_capacity, "the list of actors overflows");
    REQUIRE(!self->id || (v->actor_count && v->actors[0].id == self->id),
            "the own actor does not come first");
    for (size_t i = 0; i < v->actor_count; i++) {
        const lockon_actor *a = &v->actors[i];
        REQUIRE(a->id, "an actor has no id");
        REQUIRE(vec3_is_finite(a->position) && vec3_is_finite(a->velocity) &&
                    vec3_is_finite(a->aim) && vec3_is_finite(a->facing),
                "an actor is not finite");
        REQUIRE(i == 0 || !self->id || a->player_id != self->player_id,
                "the player has a second body");
        for (size_t j = 0; honest && j < i; j++)
            REQUIRE(v->actors[j].id != a->id, "an actor is listed twice");
    }
    return NULL;
}

static const char *check_projectiles(const view *v, bool honest) {
    REQUIRE(v->projectile_count <= v->projectile_capacity, "the list of projectiles overflows");
    lockon_id highest = 0; // ids mostly rise along the list, which spares most of the searches
    for (size_t i = 0; i < v->projectile_count; i++) {
        const lockon_projectile *p = &v->projectiles[i];
        REQUIRE(p->id, "a projectile has no id");
        REQUIRE(vec3_is_finite(p->position) && vec3_is_finite(p->velocity),
                "a projectile is not finite");
        for (size_t j = 0; honest && p->id <= highest && j < i; j++)
            REQUIRE(v->projectiles[j].id != p->id, "a projectile is listed twice");
        if (p->id > highest) highest = p->id;
    }
    return NULL;
}

static const char *check_objects(const view *v, bool honest) {
    REQUIRE(v->object_count <= v->object_capacity, "the list of objects overflows");
    for (size_t i = 0; i < v->object_count; i++) {
        const lockon_object *o = &v->objects[i];
        REQUIRE(o->id, "an object has no id");
        REQUIRE(vec3_is_finite(o->position) && vec3_is_finite(o->velocity),
                "an object is not finite");
        for (size_t j = 0; honest && j < i; j++)
            REQUIRE(v->objects[j].id != o->id, "an object is listed twice");
    }
    return NULL;
}

static const char *check_lists(lockon_client *c, bool honest) {
    bool was_current = c->view.current;
    const view *v = view_lists(&c->view);
    // The game may change its aim before it first looks, and must then see the new one.
    if (!was_current) view_outdate(&c->view);
    const char *breach = check_actors(v, honest);
    if (!breach) breach = check_objects(v, honest);
    return breach ? breach : check_projectiles(v, honest);
}

bool client_validate(lockon_client *c, server_trust trust, lockon_error *error) {
    // A check relies on those before it to read safely.
    static check *const checks[] = {check_session,    check_roster,   check_inboxes, check_inputs,
                                    check_prediction, check_attempts, check_shots,   check_aliases,
                                    check_timeline,   check_claims,   check_lists};
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) {
        const char *breach = checks[i](c, trust == HONEST_SERVER);
        if (breach) return error_fail(error, "%s", breach);
    }
    return true;
}
