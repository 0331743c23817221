#include "truth.h"

#include <stdlib.h>
#include <string.h>

#include "math/hash.h"
#include "sim/armoury.h"
#include "sim/objects.h"
#include "sim/veil.h"

enum { KEPT_TICKS = 1024, KEPT_ACTORS = 64, KEPT_PROJECTILES = 192, KEPT_PLAYERS = 64 };
enum { KEPT_EVENTS = 512, KEPT_OBJECTS = 48 };

typedef struct instant {
    lockon_tick tick;
    size_t actor_count, projectile_count;
    int32_t actors[KEPT_ACTORS][ACTOR_FIELDS];
    int32_t projectiles[KEPT_PROJECTILES][PROJECTILE_FIELDS];
    // As their enemies know them.
    int32_t veiled_actors[KEPT_ACTORS][ACTOR_FIELDS];
    int32_t veiled_projectiles[KEPT_PROJECTILES][PROJECTILE_FIELDS];
    movement_state movements[KEPT_ACTORS];
    combat_status combats[KEPT_ACTORS];
    lockon_active_effect effects[KEPT_ACTORS][MAX_CARRIED_EFFECTS + 1]; // zero after the last
    size_t object_count;
    int32_t objects[KEPT_OBJECTS][OBJECT_FIELDS];
} instant;

typedef struct history {
    uint32_t judged[NAME_LIST_COUNT(LOCKON_VERDICTS)];
    int64_t event_count;
    uint64_t events[KEPT_EVENTS]; // their fingerprints
} history;

typedef struct truth {
    history histories[KEPT_PLAYERS]; // by player id
    instant instants[KEPT_TICKS];
} truth;

static history *history_of(const netsim *n, lockon_id player_id) {
    return &n->truth->histories[player_id % KEPT_PLAYERS];
}

// Those that the protocol promises to the player who acted, from its seating on.
static bool is_promised(const lockon_event *e) {
    return e->type >= LOCKON_EVENT_SPAWNED && e->type != LOCKON_EVENT_PROJECTILE_ENDED &&
           e->type != LOCKON_EVENT_OBJECT && e->type != LOCKON_EVENT_DIVERTED;
}

static uint64_t fingerprint(const lockon_event *e) {
    const uint64_t fields[] = {(uint64_t)e->tick,  e->type,          e->actor_id,
                               e->other_id,        e->projectile_id, e->lock.target_id,
                               e->lock.switch_seq, e->verdict,       e->effect,
                               e->active,          e->mark_seq};
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) hash = hash_mix(hash ^ fields[i]);
    return hash;
}

static void record_event(netsim *n, const lockon_event *e) {
    if (e->player_id >= KEPT_PLAYERS) return; // an enemy or a filler
    history *h = history_of(n, e->player_id);
    if (e->type == LOCKON_EVENT_ATTACK) h->judged[e->verdict]++;
    if (is_promised(e)) h->events[h->event_count++ % KEPT_EVENTS] = fingerprint(e);
}

// The last match's. New pages for each seed would take a fifth of a long run's time.
static truth *spare;

truth *truth_create(void) {
    truth *t = spare;
    if (!t) return calloc(1, sizeof *t);
    spare = NULL;
    memset(t->histories, 0, sizeof t->histories);
    for (instant *then = t->instants; then < t->instants + KEPT_TICKS; then++) {
        then->tick = 0;
        then->actor_count = then->projectile_count = then->object_count = 0;
    }
    return t;
}

void truth_destroy(truth *t) {
    free(spare);
    spare = t;
}

static void record_effects_and_objects(const world *w, instant *now) {
    for (size_t i = 0; i < now->actor_count; i++) {
        for (size_t k = 0; k <= MAX_CARRIED_EFFECTS; k++) {
            const lockon_active_effect *effect =
                world_active_effect(w, (lockon_id)now->actors[i][ACTOR_ID], k);
            now->effects[i][k] = effect ? *effect : (lockon_active_effect){0};
        }
    }
    now->object_count = world_object_count(w);
    if (now->object_count > KEPT_OBJECTS) abort();
    for (size_t i = 0; i < now->object_count; i++)
        object_quantise(world_object(w, i), now->tick, now->objects[i]);
}

void truth_record(netsim *n) {
    const world *w = host_world(n->host, 1);
    if (!w) return;
    lockon_error error;
    if (!world_validate(w, &error)) netsim_fail(n, "the world is damaged: %s", error.message);
    if (n->plan.used) coverage_note(n->plan.used, w);
    lockon_tick tick = world_next_tick(w) - 1;
    instant *now = &n->truth->instants[tick % KEPT_TICKS];
    now->tick = tick;
    n->digest = hash_mix(n->digest ^ world_hash(w));
    const lockon_actor *actors = world_actors(w, &now->actor_count);
    now->projectile_count = world_projectile_count(w);
    if (now->actor_count > KEPT_ACTORS || now->projectile_count > KEPT_PROJECTILES) abort();
    for (size_t i = 0; i < now->actor_count; i++) {
        actor_quantise(&actors[i], now->actors[i]);
        lockon_actor veiled = actors[i];
        world_veil_actor(w, &veiled);
        actor_conceal(&veiled, &actors[i]);
        actor_quantise(&veiled, now->veiled_actors[i]);
        now->movements[i] = *world_movement(w, actors[i].id);
        world_combat_status(w, actors[i].id, &now->combats[i]);
    }
    for (size_t i = 0; i < now->projectile_count; i++) {
        lockon_projectile projectile = world_projectile(w, i);
        projectile_quantise(&projectile, now->projectiles[i]);
        lockon_projectile veiled = projectile;
        world_veil_projectile(w, i, &veiled);
        projectile_conceal(&veiled, &projectile);
        projectile_quantise(&veiled, now->veiled_projectiles[i]);
    }
    record_effects_and_objects(w, now);
    size_t count;
    const lockon_event *events = world_events(w, &count);
    for (size_t i = 0; i < count; i++) record_event(n, &events[i]);
}

uint32_t player_judged(const player *p, lockon_verdict verdict) {
    return history_of(p->net, player_status(p)->player_id)->judged[verdict];
}

uint32_t player_all_judged(const player *p) {
    uint32_t sum = 0;
    for (uint32_t verdict = 0; verdict < verdict_names.count; verdict++)
        sum += player_judged(p, (lockon_verdict)verdict);
    return sum;
}

// NULL for a tick that is forgotten, and for a match's last, which takes its world with it.
static const instant *recall(const netsim *n, lockon_tick tick) {
    const instant *then = &n->truth->instants[tick % KEPT_TICKS];
    return then->tick == tick ? then : NULL;
}

void truth_check_event(netsim *n, player *p, const lockon_event *e) {
    // After one that is too old to check, the place in its history has to be found again.
    if (n->truth->instants[e->tick % KEPT_TICKS].tick > e->tick) p->next_event = -1;
    if (!is_promised(e) || !recall(n, e->tick)) return;
    const history *h = history_of(n, e->player_id);
    uint64_t got = fingerprint(e);
    if (p->next_event < 0) { // a new client starts wherever it came in
        p->next_event = h->event_count > KEPT_EVENTS ? h->event_count - KEPT_EVENTS : 0;
        while (p->next_event < h->event_count && h->events[p->next_event % KEPT_EVENTS] != got)
            p->next_event++;
    }
    if (p->next_event >= h->event_count || h->events[p->next_event++ % KEPT_EVENTS] != got)
        netsim_fail(n, "player %u: its %s event of tick %lld is not the next that happened",
                    e->player_id, lockon_event_type_name(e->type), (long long)e->tick);
}

static int find_actor(const instant *then, int32_t id) {
    for (size_t i = 0; i < then->actor_count; i++)
        if (then->actors[i][ACTOR_ID] == id) return (int)i;
    return -1;
}

static bool is_friend(const instant *then, lockon_id player_id, const int32_t *row) {
    for (size_t i = 0; i < then->actor_count; i++) {
        const int32_t *own = then->actors[i];
        if ((lockon_id)own[ACTOR_PLAYER_ID] == player_id)
            return own == row || (own[ACTOR_TEAM] && own[ACTOR_TEAM] == row[ACTOR_TEAM]);
    }
    return false;
}

static const int32_t *true_object_row(const instant *then, int32_t id) {
    for (size_t i = 0; i < then->object_count; i++)
        if (then->objects[i][OBJECT_ID] == id) return then->objects[i];
    return NULL;
}

static const int32_t *true_row(const instant *then, lockon_id player_id, table_id table,
                               const int32_t *row) {
    if (table == TABLE_OBJECTS) return true_object_row(then, row[OBJECT_ID]);
    int actor = find_actor(then, table == TABLE_ACTORS ? row[ACTOR_ID] : row[PROJECTILE_ACTOR_ID]);
    bool friendly = actor >= 0 && is_friend(then, player_id, then->actors[actor]);
    if (table == TABLE_ACTORS)
        return actor < 0 ? NULL : friendly ? then->actors[actor] : then->veiled_actors[actor];
    for (size_t i = 0; i < then->projectile_count; i++) {
        if (then->projectiles[i][PROJECTILE_ID] != row[PROJECTILE_ID]) continue;
        // An owner that has gone is known as a friend only for a while.
        if (actor < 0 && !memcmp(row, then->projectiles[i], sizeof then->projectiles[i]))
            friendly = true;
        return friendly ? then->projectiles[i] : then->veiled_projectiles[i];
    }
    return NULL;
}

static void check_table(netsim *n, player *p, table_id table) {
    const snapshot_decoder *decoder = client_decoder(p->client);
    for (uint32_t slot = 0; slot < snapshot_slot_count(decoder, table); slot++) {
        lockon_tick tick;
        const int32_t *row = snapshot_row(decoder, table, slot, &tick);
        const instant *then = row ? recall(n, tick) : NULL;
        if (!then) continue;
        const int32_t *expected = true_row(then, player_status(p)->player_id, table, row);
        uint32_t field = 0, count = table_layouts[table].field_count;
        while (expected && field < count && row[field] == expected[field]) field++;
        if (field < count) {
            netsim_fail(n, "player %u, tick %lld: table %d, slot %u, field %u is %d, not %d",
                        player_status(p)->player_id, (long long)tick, table, slot, field,
                        row[field], expected ? expected[field] : -1);
        }
        p->tally.checked_rows++;
    }
}

// An effect cloaks at the end of a tick, and the locks on its actor end in the next.
static bool is_uncloaked(const instant *then, int32_t actor_id) {
    int index = find_actor(then, actor_id);
    return index >= 0 &&
           !(then->actors[index][ACTOR_FLAGS] & (LOCKON_FLAG_STEALTHED | LOCKON_FLAG_PHASED));
}

static bool is_fresh(const player *p, int32_t actor_id) {
    const snapshot_decoder *decoder = client_decoder(p->client);
    for (uint32_t slot = 0; slot < snapshot_slot_count(decoder, TABLE_ACTORS); slot++) {
        lockon_tick tick;
        const int32_t *row = snapshot_row(decoder, TABLE_ACTORS, slot, &tick);
        if (row && row[ACTOR_ID] == actor_id) return tick == player_status(p)->tick;
    }
    return false;
}

static bool has_own_effects(const player *p, const lockon_active_effect *truly) {
    for (size_t k = 0;; k++) {
        const lockon_active_effect *got = snapshot_effect(client_decoder(p->client), k);
        if (!got || !truly[k].effect) return !got && !truly[k].effect;
        if (got->effect != truly[k].effect || got->source_id != truly[k].source_id ||
            got->ticks_left != truly[k].ticks_left || got->shield != truly[k].shield)
            return false;
    }
}

// A slot that had no room in this snapshot is left for the next.
static bool has_own_weapons(const player *p, const combat_status *truly) {
    for (uint32_t slot = 0; slot < truly->slot_count; slot++) {
        int32_t expected[LOADOUT_FIELDS];
        loadout_quantise(&truly->slots[slot], expected);
        lockon_tick tick;
        const int32_t *row = snapshot_row(client_decoder(p->client), TABLE_LOADOUT, slot, &tick);
        if (row && tick == player_status(p)->tick && memcmp(row, expected, sizeof expected) != 0)
            return false;
    }
    return client_own_state(p->client)->combat.busy_ticks == truly->busy_ticks;
}

void truth_check_rows(netsim *n, player *p) {
    check_table(n, p, TABLE_ACTORS);
    check_table(n, p, TABLE_PROJECTILES);
    check_table(n, p, TABLE_OBJECTS);

    const own_state *own = client_own_state(p->client);
    const instant *then = recall(n, player_status(p)->tick);
    int index = then && own->actor_id ? find_actor(then, (int32_t)own->actor_id) : -1;
    if (index < 0) return;
    const int32_t *self = then->actors[index];
    if (!is_fresh(p, self[ACTOR_ID]) ||
        (is_uncloaked(then, self[ACTOR_LOCK_TARGET]) && !is_fresh(p, self[ACTOR_LOCK_TARGET])))
        netsim_fail(n, "player %u, tick %lld: the snapshot lacks its actor or its target",
                    player_status(p)->player_id, (long long)then->tick);
    if (!has_own_effects(p, then->effects[index]))
        netsim_fail(n, "player %u, tick %lld: its own effects are not the server's",
                    player_status(p)->player_id, (long long)then->tick);
    if (!has_own_weapons(p, &then->combats[index]))
        netsim_fail(n, "player %u, tick %lld: its own weapons are not the server's",
                    player_status(p)->player_id, (long long)then->tick);
    if (movement_hash(0, &own->movement) != movement_hash(0, &then->movements[index]))
        netsim_fail(n, "player %u, tick %lld: its own movement is not the server's",
                    player_status(p)->player_id, (long long)then->tick);
}

static bool same_place(vec3 a, vec3 b) {
    return vec3_distance(a, b) < 0.03f; // the wire's grid
}

static bool is_clouded(const world *w, vec3 from, vec3 to) {
    size_t count;
    const sphere *clouds = world_clouds(w, &count);
    for (size_t i = 0; i < count; i++)
        if (sphere_meets(clouds[i], from, vec3_sub(to, from), 0)) return true;
    return false;
}

static bool lacks_visible_actor(const world *w, player *p) {
    const lockon_actor *self = player_actor(p);
    size_t count;
    const lockon_actor *actors = world_actors(w, &count);
    for (const lockon_actor *a = actors; self && a < actors + count; a++) {
        if (!map_blocked(client_map(p->client), self->position, a->position, MAP_ANY) &&
            !is_clouded(w, self->position, a->position) &&
            !(a->flags & (LOCKON_FLAG_STEALTHED | LOCKON_FLAG_PHASED)) &&
            !lockon_client_find_actor(p->client, a->id))
            return true;
    }
    return false;
}

static const char *find_difference(const world *w, player *p) {
    lockon_client *c = p->client;
    if (player_status(p)->state == LOCKON_CLIENT_CLOSED) return player_status(p)->cause;
    if (player_status(p)->state != LOCKON_CLIENT_ACTIVE) return "it is not yet playing";
    if (world_next_tick(w) - player_status(p)->tick > 10) return "its snapshots are behind";
    if (player_actor(p) && !lockon_client_self(c)) return "it lacks its own actor";
    if (lacks_visible_actor(w, p)) return "it lacks an actor in plain sight";
    if (lockon_client_projectile(c, world_projectile_count(w))) return "it has a ghost missile";
    if (lockon_client_object(c, world_object_count(w))) return "it has a ghost object";

    const lockon_actor *seen;
    for (size_t i = 0; (seen = lockon_client_actor(c, i)); i++) {
        const lockon_actor *real = world_find_actor(w, seen->id);
        if (!real) return "it has a ghost actor";
        if (!same_place(seen->position, real->position)) return "an actor is out of place";
        if (fabsf(seen->health - real->health) > 0.5f) return "an actor's health is wrong";
        if (seen->effects != real->effects) return "an actor's effects are wrong";
        lockon_actor shown = *real;
        const lockon_actor *self = player_actor(p);
        if (real != self && (!self || !real->team || real->team != self->team))
            world_veil_actor(w, &shown);
        if (seen->lock.switch_seq != shown.lock.switch_seq) return "a switchSeq is wrong";
    }
    if (p->next_event >= 0 &&
        p->next_event != history_of(p->net, player_status(p)->player_id)->event_count)
        return "it has missed an event";

    size_t count;
    const lockon_player *players = world_players(w, &count);
    for (size_t i = 0; i < count; i++) {
        const lockon_player *listed = lockon_client_find_player(c, players[i].id);
        if (!listed || listed->score != players[i].score) return "its roster is wrong";
    }
    return lockon_client_player(c, count) ? "its roster is too long" : NULL;
}

bool truth_is_settled(const netsim *n) {
    const world *w = host_world(n->host, 1);
    if (!w) return true;
    lockon_tick tick = world_next_tick(w) - 1;
    const instant *now = &n->truth->instants[tick % KEPT_TICKS];
    const instant *before = &n->truth->instants[(tick - n->tick_rate / 4) % KEPT_TICKS];
    for (size_t i = 0; i < now->actor_count && i < before->actor_count; i++)
        if (now->actors[i][ACTOR_HEALTH] != before->actors[i][ACTOR_HEALTH]) return false;
    return true;
}

void truth_check_converged(netsim *n) {
    const world *w = host_world(n->host, 1);
    for (player *p = n->players; p < n->players + n->player_count; p++) {
        const char *difference = w ? find_difference(w, p) : "there is no match";
        if (difference)
            netsim_fail(n, "player %u has not converged: %s", player_status(p)->player_id,
                        difference);
    }
}
