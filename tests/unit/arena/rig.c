#include "rig.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "content/content.h"
#include "content/server.h"
#include "math/vec3.h"

enum { PACKET_BYTES = 1200 };

typedef struct packet {
    struct packet *next;
    uint32_t connection;
    bool to_host;
    uint8_t channel;
    size_t size;
    uint8_t bytes[];
} packet;

typedef struct line {
    lockon_client *client;
    bool cut;
} line;

struct rig rig;
static server_settings defaults;
static secrets signing;
static line lines[RIG_CONNECTIONS];
static uint32_t line_count;
static packet *first, **last = &first;
static int64_t now_us;

static void post(uint32_t connection, bool to_host, uint8_t channel, const uint8_t *bytes,
                 size_t size) {
    packet *p = malloc(sizeof *p + size);
    *p = (packet){NULL, connection, to_host, channel, size};
    memcpy(p->bytes, bytes, size);
    *last = p;
    last = &p->next;
}

static void deliver(void) {
    while (first) {
        packet *p = first;
        first = p->next;
        if (!first) last = &first;
        const line *l = &lines[p->connection];
        if (!l->cut && p->to_host) {
            host_received(rig.host, p->connection, p->channel, p->bytes, p->size, now_us);
        } else if (!l->cut) {
            client_received(l->client, p->channel, p->bytes, p->size, now_us);
        }
        free(p);
    }
}

static void host_sends(void *context, uint32_t connection, uint8_t channel, const uint8_t *bytes,
                       size_t size) {
    (void)context;
    rig.sent_bytes[connection] += size;
    post(connection, false, channel, bytes, size);
}

// The goodbye that came before has told the client all.
static void host_closes(void *context, uint32_t connection) {
    (void)context;
    (void)connection;
}

static void client_sends(void *context, unsigned channel, const uint8_t *bytes, size_t size) {
    post((uint32_t)((line *)context - lines), true, (uint8_t)channel, bytes, size);
}

static void keep_result(void *context, const match_result *r) {
    (void)context;
    cr_assert(r->player_count <= MAX_RIG_PLAYERS);
    rig.result_count++;
    rig.result = (kept_result){
        .ending = r->ending, .played_ticks = r->played_ticks, .player_count = r->player_count};
    rig.result.started = r->started_wall_us != 0;
    if (r->match && r->match->phase == LOCKON_MATCH_ENDED) {
        rig.result.winner_team = r->match->winner_team;
        rig.result.winner_player_id = r->match->winner_player_id;
    }
    rig.result.serial = r->serial;
    text_copy(rig.result.match_id, sizeof rig.result.match_id, r->match_id);
    memcpy(rig.result.players, r->players, r->player_count * sizeof *r->players);
}

static void count_standing(void *context, const match_result *r) {
    (void)context;
    cr_assert_eq(r->ending, LOCKON_ENDED_SERVER_FAULT);
    rig.standing_count++;
    rig.standing_serial = r->serial;
}

static void count_withdrawn(void *context, const match_result *r) {
    (void)context;
    cr_assert_eq(r->serial, rig.standing_serial);
    rig.withdrawn_count++;
}

setup *setup_of(const char *yaml, const char *map_name) {
    static settings rules;
    lockon_error error = {0};
    map *m = NULL;
    document *d = document_create(DOCUMENT_ARENA, &error);
    cr_assert(d && (!yaml || document_add_text(d, "test", yaml, strlen(yaml), &error)) &&
                  content_server(d, &defaults, &error) && content_arena(d, &rules, &m, &error),
              "%s", error.message);
    document_destroy(d);
    setup *s = setup_create(&rules, m, &error);
    text_copy(s->map_name, sizeof s->map_name, map_name);
    return s;
}

void rig_start(rig_plan plan) {
    rotation turns = {{setup_of(plan.yaml, "first")}, 1};
    if (plan.second_yaml) turns.setups[turns.count++] = setup_of(plan.second_yaml, "second");
    arena_plan arenas[3] = {{.name = "alpha"}, {.name = "beta"}, {.name = "gamma"}};
    uint32_t count = plan.arenas ? plan.arenas : 1;
    for (uint32_t i = 0; i < count; i++) {
        arenas[i].size = plan.size ? plan.size : MAX_RIG_PLAYERS;
        arenas[i].rotation = turns;
        arenas[i].last_ids = plan.last_ids;
    }
    arenas[count - 1].booked_only = plan.last_is_booked_only;
    if (plan.tickets) signing = (secrets){{secret_generate()}, 1};
    lockon_error error;
    rig.host = host_create(
        &(host_plan){.network = {NULL, host_sends, host_closes},
                     .observer.result = keep_result,
                     .observer.standing = count_standing,
                     .observer.withdrawn = count_withdrawn,
                     .policy = {.network = &defaults.network,
                                .secrets = plan.tickets ? &signing : NULL,
                                .bans = &rig.bans,
                                .idle_timeout_s = plan.idle_timeout_s},
                     .connection_capacity = RIG_CONNECTIONS,
                     .spectator_capacity = plan.spectator_capacity ? plan.spectator_capacity : 4,
                     .arenas = arenas,
                     .arena_count = count,
                     .feed.delay_ticks = plan.delay_ticks,
                     .seed = 7,
                     .first_tick = plan.first_tick},
        &error);
    cr_assert(rig.host, "%s", error.message);
    rotation_clear(&turns);
    now_us = plan.first_us;
    rig.wall_us = INT64_C(1800000000) * 1000000;
    host_set_wall_time(rig.host, rig.wall_us);
}

void rig_stop(void) {
    for (uint32_t i = 0; i < line_count; i++) {
        lines[i].cut = true;
        lockon_client_destroy(lines[i].client);
    }
    deliver();
    host_destroy(rig.host);
}

int64_t rig_now_us(void) {
    return now_us;
}

void run(int ticks) {
    while (ticks-- > 0) {
        now_us += 1000000 / RATE;
        host_set_wall_time(rig.host, rig.wall_us += 1000000 / RATE);
        for (uint32_t i = 0; i < line_count; i++) lockon_client_update(lines[i].client, now_us);
        if (!rig.hears_late) deliver();
        while (host_tick_next_arena(rig.host, now_us)) deliver();
        deliver();
    }
}

static lockon_client *connect_with(lockon_client_options options) {
    cr_assert(line_count < RIG_CONNECTIONS);
    uint32_t connection = line_count++;
    lockon_error error;
    client_plan plan = {.options = options, .send = client_sends, .context = &lines[connection]};
    lockon_client *c = lines[connection].client = client_create(&plan, now_us, &error);
    cr_assert(c, "%s", error.message);
    host_connected(rig.host, connection, RIG_IP + connection, PACKET_BYTES, now_us);
    client_connected(c, PACKET_BYTES, now_us);
    lockon_client_state enough = options.spectator ? LOCKON_CLIENT_LOADING : LOCKON_CLIENT_ACTIVE;
    RUN_UNTIL(lockon_client_get_status(c)->state >= enough);
    return c;
}

lockon_client *join_as(ticket_claims claims) {
    lockon_client_options options = {.name = claims.player, .spectator = claims.spectator};
    char pass[TICKET_PASS_BYTES];
    if (signing.count > 0) {
        text_copy(claims.audience, sizeof claims.audience, TICKET_DEFAULT_AUDIENCE);
        if (!claims.name[0]) text_copy(claims.name, sizeof claims.name, claims.player);
        claims.expires_s = rig.wall_us / 1000000 + 60;
        lockon_error error;
        cr_assert(ticket_issue(&signing, &claims, pass, &error), "%s", error.message);
        options.ticket = pass;
    } else {
        options.arena = claims.arena;
        options.arena_name = claims.arena_name[0] ? claims.arena_name : NULL;
    }
    return connect_with(options);
}

lockon_client *join(const char *name) {
    ticket_claims claims = {0};
    text_copy(claims.player, sizeof claims.player, name);
    return join_as(claims);
}

lockon_client *watch_without_ticket(void) {
    return connect_with((lockon_client_options){.spectator = true});
}

static void cut(const lockon_client *c, close_reason reason) {
    for (uint32_t i = 0; i < line_count; i++) {
        if (lines[i].client != c) continue;
        lines[i].cut = true;
        host_disconnected(rig.host, i, reason, "");
    }
    run(1);
}

void drop(lockon_client *c) {
    cut(c, CLOSE_TIMED_OUT);
}

void leave(lockon_client *c) {
    cut(c, CLOSE_LEFT);
}

void silence(lockon_client *c) {
    for (uint32_t i = 0; i < line_count; i++) lines[i].cut |= lines[i].client == c;
}

void stall(int ticks) {
    while (ticks-- > 0) {
        now_us += 1000000 / RATE;
        for (uint32_t i = 0; i < line_count; i++) lockon_client_update(lines[i].client, now_us);
    }
    deliver();
}

const char *fate(const lockon_client *c) {
    return lockon_client_get_status(c)->reason;
}

lockon_id id_of(const lockon_client *c) {
    return lockon_client_get_status(c)->player_id;
}

const lockon_match *match_now(void) {
    cr_assert(host_world(rig.host, 1), "there is no match");
    return world_match(host_world(rig.host, 1));
}

const lockon_actor *actor_of(const lockon_client *c) {
    const world *w = host_world(rig.host, 1);
    return world_find_actor(w, world_find_player(w, id_of(c))->actor_id);
}

player_stats stats_of(const char *identity) {
    for (uint32_t i = 0; i < host_arena_status(rig.host, 1).size; i++) {
        seat_status seat;
        if (host_seat_status(rig.host, 1, i, &seat) && !strcmp(seat.stats.identity, identity)) {
            return seat.stats;
        }
    }
    return (player_stats){0};
}

void steer(match_command order) {
    lockon_error error;
    cr_assert_eq(host_steer_match(rig.host, 1, order, &error), ADMIN_OK, "%s", error.message);
    run(1);
}

void press_at(lockon_client *c, const lockon_client *other, uint32_t buttons) {
    lockon_input input = {.aim = vec3_sub(actor_of(other)->position, actor_of(c)->position),
                          .pressed = buttons};
    lockon_client_set_input(c, &input, sizeof input);
    run(8);
}

void shoot_down(lockon_client *c, const lockon_client *other) {
    press_at(c, other, LOCKON_BUTTON_LOCK);
    RUN_UNTIL(actor_of(c)->lock.phase == LOCKON_PHASE_LOCKED);
    run(8);
    press_at(c, other, LOCKON_BUTTON_ATTACK);
    RUN_UNTIL(world_find_player(host_world(rig.host, 1), id_of(other))->deaths > 0);
}
