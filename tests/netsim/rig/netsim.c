#include "netsim.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arena/admin.h"
#include "audit.h"
#include "cheat.h"
#include "content/content.h"
#include "content/server.h"
#include "math/hash.h"
#include "sdk/validate.h"
#include "sim/world.h"
#include "truth.h"

enum { STEP_US = 1000, ENET_PACKET_LIMIT_BYTES = 1372 };

static void require(bool condition, const lockon_error *error) {
    if (condition) return;
    fprintf(stderr, "netsim: %s\n", error->message);
    abort();
}

void netsim_fail(netsim *n, const char *format, ...) {
    if (n->failure.message[0]) return;
    char cause[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_set(&n->failure, "at %.3f s: %s", (double)(n->now_us - n->plan.start_us) / 1e6, cause);
}

static setup *read_settings(netsim *n, const char *yaml) {
    lockon_error error = {"out of memory"};
    settings *s = calloc(1, sizeof *s);
    server_settings *server = calloc(1, sizeof *server);
    map *m = NULL;
    document *d = document_create(DOCUMENT_ARENA, &error);
    require(s && server && d, &error);
    require(!yaml || document_add_text(d, "test", yaml, strlen(yaml), &error), &error);
    require(content_server(d, server, &error) && content_arena(d, s, &m, &error), &error);
    n->network = server->network;
    n->max_projectiles = server->max_projectiles;
    n->tick_rate = s->tick_rate;
    setup *made = setup_create(s, m, &error);
    require(made, &error);
    if (n->plan.script) {
        script_settings keys;
        require(content_script(d, &keys, &error), &error);
        keys.time_s = 60; // the clock that it is held to is the real one
        made->script = script_program_parse(&keys, n->plan.script, strlen(n->plan.script), &error);
        require(made->script, &error);
    }
    document_destroy(d);
    free(server);
    free(s);
    return made;
}

void netsim_reload(netsim *n, const char *yaml) {
    setup *next = read_settings(n, yaml);
    lockon_error deferred;
    host_set_rotation(n->host, 1, &(rotation){{next}, 1}, next, &deferred);
    setup_release(next);
}

static void host_sends(void *context, uint32_t number, uint8_t channel, const uint8_t *bytes,
                       size_t size) {
    netsim *n = context;
    connection *c = &n->connections[number];
    if (channel != CHANNEL_CONTROL && size > n->plan.packet_limit_bytes)
        netsim_fail(n, "the server sent %zu bytes in one datagram", size);
    n->digest = hash_mix(n->digest ^ size ^ (uint64_t)n->now_us << 16);
    addresses_send_down(n, c, channel, bytes, size);
}

static void host_closes(void *context, uint32_t number) {
    netsim *n = context;
    n->connections[number].open = false;
}

void player_send(player *p, unsigned channel, const uint8_t *bytes, size_t size) {
    netsim *n = p->net;
    if (!p->connection) return;
    if (channel != CHANNEL_CONTROL && size > n->plan.packet_limit_bytes)
        netsim_fail(n, "a client sent %zu bytes in one datagram", size);
    addresses_send_up(p, channel, bytes, size);
}

static void client_sends(void *context, unsigned channel, const uint8_t *bytes, size_t size) {
    player *p = context;
    (p->cheat ? cheat_send : player_send)(p, channel, bytes, size);
}

static void set_wall_time(netsim *n) {
    host_set_wall_time(n->host, SECONDS(NETSIM_WALL_START_S) + n->now_us - n->plan.start_us);
}

netsim *netsim_create(const netsim_plan *plan) {
    lockon_error error = {"out of memory"};
    netsim *n = calloc(1, sizeof *n);
    require(n, &error);
    n->plan = *plan;
    if (!plan->packet_limit_bytes) n->plan.packet_limit_bytes = ENET_PACKET_LIMIT_BYTES;
    n->rng.state = plan->seed;
    n->now_us = n->tick_origin_us = plan->start_us;
    n->secrets = (secrets){.items = {secret_generate()}, .count = 1};
    n->shared = client_shared_create();
    n->truth = truth_create();
    if (plan->audited_by) {
        setup *rules = read_settings(n, plan->audited_by);
        n->audit = audit_create(&rules->settings);
        setup_release(rules);
    }
    setup *first = read_settings(n, plan->settings);
    arena_plan arena = {.size = plan->seats ? plan->seats : NETSIM_PLAYERS,
                        .projectile_capacity = n->max_projectiles,
                        .rotation = {{first}, 1}};
    n->host = host_create(
        &(host_plan){
            .network = {n, host_sends, host_closes},
            .policy = {.network = &n->network, .secrets = plan->open ? NULL : &n->secrets},
            .connection_capacity = NETSIM_CONNECTIONS,
            .spectator_capacity = NETSIM_PLAYERS,
            .arenas = &arena,
            .arena_count = 1,
            .seed = plan->seed,
            .first_tick = plan->first_tick,
        },
        &error);
    require(n->host && n->shared && n->truth, &error);
    setup_release(first);
    set_wall_time(n);
    return n;
}

static void vanish(player *p) {
    if (p->connection) p->connection->player = NULL;
    p->connection = NULL;
    lockon_client_destroy(p->client);
    p->client = NULL;
}

void netsim_destroy(netsim *n) {
    for (size_t i = 0; i < n->player_count; i++) {
        vanish(&n->players[i]);
        cheat_end(&n->players[i]);
    }
    host_destroy(n->host);
    for (connection *c = n->connections; c < n->connections + NETSIM_CONNECTIONS; c++) {
        lane_clear(&c->up);
        lane_clear(&c->down);
        lane_clear(&c->where.copies);
    }
    client_shared_destroy(n->shared);
    truth_destroy(n->truth);
    audit_destroy(n->audit);
    free(n);
}

ticket_claims netsim_claims(const netsim *n) {
    ticket_claims claims = {.audience = TICKET_DEFAULT_AUDIENCE,
                            .expires_s = NETSIM_WALL_START_S + 3600,
                            .suite = n->player_count % 2 ? SEAL_HMAC : SEAL_CHACHA};
    snprintf(claims.player, sizeof claims.player, "p%zu", n->player_count + 1);
    return claims;
}

player *netsim_add(netsim *n, const ticket_claims *claims) {
    lockon_error error = {"too many players"};
    require(n->player_count < NETSIM_PLAYERS, &error);
    ticket_claims valid = netsim_claims(n);
    player *p = &n->players[n->player_count++];
    *p = (player){.net = n, .frame_us = 1000000 / 60, .rng = {rng_next(&n->rng)}};
    p->plain = n->player_count % 3 == 2;
    p->address = (route){.ip = 0x7f000001, .port = (uint16_t)(1000 * n->player_count)};
    if (!n->plan.open)
        require(ticket_issue(&n->secrets, claims ? claims : &valid, p->pass, &error), &error);
    return p;
}

void netsim_connect(netsim *n, player *p, const client_plan *plan) {
    vanish(p);
    lockon_error error = {"too many connections"};
    uint32_t number = 0;
    while (number < NETSIM_CONNECTIONS && n->connections[number].used) number++;
    require(number < NETSIM_CONNECTIONS, &error);
    p->connection = &n->connections[number];
    *p->connection = (connection){.player = p, .used = true, .open = true};
    p->connection->where.home = p->connection->where.target = p->address;
    p->actor_id = 0;
    p->next_event = -1;
    p->last_claim = (lockon_claim){0};
    p->next_frame_us = n->now_us + rng_below(&p->rng, (uint32_t)p->frame_us);

    client_plan own = plan ? *plan : (client_plan){.shared = n->shared};
    if (!own.options.ticket) own.options.ticket = p->pass;
    p->onlooker = (onlooker){.has_cues = !own.no_prediction};
    own.plain_snapshots |= p->plain;
    own.send = client_sends;
    own.context = p;
    p->client = client_create(&own, n->now_us, &error);
    require(p->client, &error);
    host_connected(n->host, number, p->address.ip, n->plan.packet_limit_bytes, n->now_us);
    client_connected(p->client, n->plan.packet_limit_bytes, n->now_us);
}

player *netsim_join(netsim *n, faults f, pilot flown_by) {
    player *p = netsim_add(n, NULL);
    p->faults = f;
    p->pilot = flown_by;
    netsim_connect(n, p, NULL);
    return p;
}

const lockon_client_status *player_status(const player *p) {
    return lockon_client_get_status(p->client);
}

const lockon_actor *player_actor(const player *p) {
    const world *w = host_world(p->net->host, 1);
    const lockon_player *seated = w ? world_find_player(w, player_status(p)->player_id) : NULL;
    return seated ? world_find_actor(w, seated->actor_id) : NULL;
}

static void follow_lock(netsim *n, player *p, const lockon_event *e) {
    // A client that has rejoined takes up the count where it stands.
    bool known = e->actor_id == p->actor_id;
    if (known && e->lock.switch_seq != p->switch_seq && e->lock.switch_seq != p->switch_seq + 1)
        netsim_fail(n, "player %u: switchSeq went from %u to %u", e->player_id, p->switch_seq,
                    e->lock.switch_seq);
    p->tally.lock_changes += known && e->lock.switch_seq != p->switch_seq;
    p->actor_id = e->actor_id;
    p->switch_seq = e->lock.switch_seq;
}

static void read_events(netsim *n, player *p) {
    const lockon_event *e;
    while (player_status(p)->player_id && (e = lockon_client_next_event(p->client))) {
        if (e->player_id != player_status(p)->player_id) continue;
        if (e->type == LOCKON_EVENT_SPAWNED) {
            p->actor_id = e->actor_id;
            p->switch_seq = 0;
        }
        if (e->type == LOCKON_EVENT_LOCK) follow_lock(n, p, e);
        onlooker_take_own_event(n, p, e);
        lockon_event as_sent = *e;
        as_sent.projectile_id = client_server_projectile_id(p->client, e->projectile_id);
        truth_check_event(n, p, &as_sent);
        p->tally.hits += e->type == LOCKON_EVENT_DAMAGE && e->amount > 0;
    }
}

static void check_claim(netsim *n, player *p) {
    lockon_claim now = client_claim(p->client), last = p->last_claim;
    double view = (double)now.view_tick + now.view_fraction;
    if (view > (double)now.lock_tick || now.lock_tick < last.lock_tick ||
        view < (double)last.view_tick + last.view_fraction)
        netsim_fail(n, "player %u: its view went to %.3f, with its lock at %lld",
                    player_status(p)->player_id, view, (long long)now.lock_tick);
    p->last_claim = now;
}

static void validate_client(netsim *n, player *p) {
    lockon_error error;
    if (!client_validate(p->client, HONEST_SERVER, &error))
        netsim_fail(n, "player %u: %s", player_status(p)->player_id, error.message);
}

static void run_frame(netsim *n, player *p) {
    p->next_frame_us += p->frame_us + rng_below(&p->rng, (uint32_t)p->frame_spread_us + 1);
    parcel *got;
    while (!p->deaf && (got = addresses_receive(p))) {
        lockon_tick before = client_snapshot_header(p->client)->tick;
        if (p->cheat) cheat_overhear(p, got->bytes, got->size);
        client_received(p->client, got->channel, got->bytes, got->size, n->now_us);
        if (client_snapshot_header(p->client)->tick != before) truth_check_rows(n, p);
        free(got);
    }
    lockon_client_state state = lockon_client_update(p->client, n->now_us);
    validate_client(n, p);
    if (!p->cheat) onlooker_watch(n, p);
    if (n->audit) audit_view(n, p);
    if (!p->keeps_events && !p->cheat) read_events(n, p);
    check_claim(n, p);
    if (p->pilot && state == LOCKON_CLIENT_ACTIVE) p->pilot(n, p);
    if (p->cheat && state == LOCKON_CLIENT_ACTIVE) cheat_act(n, p);
}

static void run_server(netsim *n) {
    if (n->now_us < n->tick_origin_us) return;
    set_wall_time(n);
    for (connection *c = n->connections; c < n->connections + NETSIM_CONNECTIONS && c->used; c++)
        addresses_serve(n, c);
    if (n->now_us < n->tick_origin_us + SECONDS(n->ticks) / n->tick_rate) return;
    n->ticks++;
    host_tick(n->host, n->now_us);
    truth_record(n);
    if (n->audit) audit_tick(n);
}

void netsim_stall_server(netsim *n, int64_t duration_us) {
    n->tick_origin_us = n->now_us + duration_us;
    n->ticks = 0;
}

void netsim_run(netsim *n, int64_t duration_us) {
    for (int64_t end_us = n->now_us + duration_us; n->now_us < end_us; n->now_us += STEP_US) {
        run_server(n);
        for (player *p = n->players; p < n->players + n->player_count; p++)
            if (p->client && n->now_us >= p->next_frame_us) run_frame(n, p);
    }
}

void netsim_heal(netsim *n) {
    for (player *p = n->players; p < n->players + n->player_count; p++) {
        p->faults = (faults){0};
        p->copier = (copier){0};
        p->pilot = pilot_at_rest;
    }
    // Long enough for the last missile to land, and for whoever it kills to be back and standing.
    netsim_run(n, SECONDS(8));
    // Those who stand in a pickup may still be taking turns to heal.
    for (int wait = 0; wait < 10 && !truth_is_settled(n); wait++) netsim_run(n, MS(100));
    truth_check_converged(n);
    for (player *p = n->players; p < n->players + n->player_count; p++) onlooker_check_cues(n, p);
}
