#include "rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "content/content.h"
#include "content/server.h"
#include "sim/veil.h"

#define REQUIRE(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))

static _Noreturn void fail(int line, const char *what) {
    fprintf(stderr, "rig.c:%d: %s\n", line, what);
    abort();
}

rig_setup *rig_setup_load(const char *yaml) {
    static server_settings server;
    lockon_error error;
    rig_setup *setup = calloc(1, sizeof *setup);
    document *d = document_create(DOCUMENT_ARENA, &error);
    REQUIRE(setup && d);
    if (!document_add_text(d, "test", yaml, strlen(yaml), &error) ||
        !content_server(d, &server, &error) ||
        !content_arena(d, &setup->settings, &setup->map, &error) ||
        !map_package_create(&setup->package, setup->map, &error))
        fail(__LINE__, error.message);
    setup->network = server.network;
    document_destroy(d);
    return setup;
}

void rig_setup_free(rig_setup *setup) {
    map_package_destroy(&setup->package);
    map_destroy(setup->map);
    free(setup);
}

static bool is_hostile(const client *c, lockon_id actor_id) {
    const lockon_actor *a = world_find_actor(c->rig->world, actor_id);
    const lockon_player *self = world_find_player(c->rig->world, c->player_id);
    return !a || !self || (a->player_id != self->id && (!a->team || a->team != self->team));
}

static void quantise_truth(const client *c, table_id table, const int32_t *row, int32_t *truth) {
    const world *w = c->rig->world;
    if (table == TABLE_ACTORS) {
        const lockon_actor *actor = world_find_actor(w, (lockon_id)row[ACTOR_ID]);
        if (!actor) return;
        lockon_actor shown = *actor;
        if (is_hostile(c, shown.id)) {
            world_veil_actor(w, &shown);
            actor_conceal(&shown, actor);
        }
        actor_quantise(&shown, truth);
        return;
    }
    for (size_t i = 0; i < world_projectile_count(w); i++) {
        lockon_projectile p = world_projectile(w, i), shown = p;
        if (p.id != (lockon_id)row[PROJECTILE_ID]) continue;
        if (is_hostile(c, p.actor_id)) {
            world_veil_projectile(w, i, &shown);
            projectile_conceal(&shown, &p);
        }
        projectile_quantise(&shown, truth);
    }
}

static void check_fresh_rows(const client *c, table_id table) {
    for (uint32_t slot = 0; slot < snapshot_slot_count(c->decoder, table); slot++) {
        lockon_tick tick;
        const int32_t *row = snapshot_row(c->decoder, table, slot, &tick);
        if (!row || tick != c->header.tick) continue;
        int32_t truth[MAX_RECORD_FIELDS] = {0};
        quantise_truth(c, table, row, truth);
        REQUIRE(memcmp(row, truth, table_layouts[table].field_count * sizeof *row) == 0);
    }
}

static void take_snapshot(client *c, pack_reader *r) {
    REQUIRE(snapshot_decode(c->decoder, r, &c->header) == SNAPSHOT_APPLIED);
    check_fresh_rows(c, TABLE_ACTORS);
    check_fresh_rows(c, TABLE_PROJECTILES);
    for (lockon_event event; snapshot_next_event(c->decoder, &event);) {
        if (c->event_count < RIG_EVENTS) c->events[c->event_count++] = event;
        if (event.type != LOCKON_EVENT_DAMAGE) continue;
        c->hits_dealt += event.player_id == c->player_id;
        c->hits_taken += client_actor(c) && event.other_id == client_actor(c)->id;
    }
}

static void deliver(void *context, uint32_t connection, uint8_t channel, const uint8_t *bytes,
                    size_t size) {
    rig *r = context;
    client *c = &r->clients[connection];
    if (channel == CHANNEL_PLAY) {
        REQUIRE(size <= c->packet_limit_bytes && size <= r->hub.settings.snapshot_bytes);
        if (c->deaf || rng_unit(&r->random) < c->loss) return;
    }
    uint8_t body[sizeof c->latest[0]->bytes];
    size_t body_size = size;
    REQUIRE(size <= sizeof body);
    if (bytes[0])
        memcpy(body, bytes, size);
    else
        REQUIRE(seal_open(&c->seal, channel, bytes, size, body, &body_size) == SEAL_OK);
    pack_reader reader;
    message_type type = message_open(r->unpacker, body, body_size, &reader);
    REQUIRE(type != MESSAGE_UNKNOWN);
    c->received[type]++;
    if (!c->latest[type]) c->latest[type] = malloc(sizeof *c->latest[type]);
    memcpy(c->latest[type]->bytes, body, body_size);
    c->latest[type]->size = body_size;
    if (type != MESSAGE_SNAPSHOT) return;
    c->snapshot_bytes = size;
    take_snapshot(c, &reader);
}

void rig_restart_world(rig *r, const char *match_id) {
    world_plan plan = {.settings = &r->setup->settings,
                       .map = r->setup->map,
                       .match_id = match_id,
                       .first_tick = r->world ? world_next_tick(r->world) : RIG_FIRST_TICK,
                       .player_capacity = RIG_PLAYERS,
                       .projectile_capacity = RIG_PROJECTILES};
    if (r->world) world_destroy(r->world);
    r->world = world_create(&plan, NULL);
    REQUIRE(r->world);
}

rig *rig_create(const rig_setup *setup) {
    rig *r = calloc(1, sizeof *r);
    REQUIRE(r && session_hub_init(&r->hub));
    r->setup = setup;
    r->unpacker = unpacker_create();
    r->hub.settings = setup->network;
    r->hub.network.context = r;
    r->hub.network.send = deliver;
    r->room =
        room_create(&(room_plan){&r->hub, 1, RIG_PLAYERS, .tick_rate = setup->settings.tick_rate});
    REQUIRE(room_set_setup(r->room, &setup->settings, &setup->package));
    rig_restart_world(r, "first");
    return r;
}

void rig_destroy(rig *r) {
    for (client *c = r->clients; c < r->clients + r->client_count; c++) {
        room_leave(&c->member);
        session_destroy(c->session);
        snapshot_decoder_destroy(c->decoder);
        free(c->events);
        for (int type = 0; type < MESSAGE_UNKNOWN; type++) free(c->latest[type]);
    }
    room_destroy(r->room);
    world_destroy(r->world);
    session_hub_free(&r->hub);
    unpacker_destroy(r->unpacker);
    free(r);
}

void rig_require_tickets(rig *r) {
    r->secrets = (secrets){.items = {{"test", {1}}}, .count = 1};
    r->hub.verifier = (ticket_verifier){&r->secrets, TICKET_DEFAULT_AUDIENCE, NULL, 1000};
}

client *rig_connect(rig *r, size_t packet_limit_bytes) {
    REQUIRE(r->client_count < RIG_PLAYERS);
    client *c = &r->clients[r->client_count];
    c->rig = r;
    c->packet_limit_bytes = packet_limit_bytes;
    c->input.aim.x = 1;
    c->events = malloc(RIG_EVENTS * sizeof *c->events);
    c->session = session_create(&r->hub, r->client_count++, packet_limit_bytes, r->now_us);
    c->member.session = c->session;
    return c;
}

pack_reader client_latest(const client *c, message_type type) {
    pack_reader r;
    REQUIRE(c->latest[type]);
    message_open(c->rig->unpacker, c->latest[type]->bytes, c->latest[type]->size, &r);
    return r;
}

session_request client_send_raw(client *c, unsigned channel, const uint8_t *bytes, size_t size,
                                int64_t now_us) {
    session_request request;
    room_receive(&c->member, channel, bytes, size, now_us, &request);
    return request;
}

bool client_greet(client *c, const ticket_claims *claims, uint32_t features) {
    char pass[TICKET_PASS_BYTES], ticket[TICKET_BYTES] = "";
    uint8_t key[SEAL_KEY_BYTES] = {0}, bytes[MAX_CLIENT_MESSAGE_BYTES];
    if (claims)
        REQUIRE(ticket_issue(&c->rig->secrets, claims, pass, NULL) &&
                ticket_split(pass, ticket, key, NULL));
    pack_writer w = pack_into(bytes, sizeof bytes);
    hello_write(&w, &(hello_message){.version = PROTOCOL_VERSION,
                                     .features = features,
                                     .ticket = {(uint8_t *)ticket, strlen(ticket)}});
    client_send_raw(c, CHANNEL_CONTROL, bytes, w.size, c->rig->now_us);
    if (!c->received[MESSAGE_CHALLENGE]) return false;
    challenge_message challenge;
    pack_reader r = client_latest(c, MESSAGE_CHALLENGE);
    REQUIRE(challenge_read(&r, &challenge));
    seal_start(&c->seal, challenge.suite, SEAL_CLIENT, key,
               &(seal_handshake){bytes, c->latest[MESSAGE_CHALLENGE]->bytes, w.size,
                                 c->latest[MESSAGE_CHALLENGE]->size});
    return true;
}

size_t client_seal(client *c, unsigned channel, const pack_writer *body, uint8_t *out) {
    memcpy(out + SEAL_HEADER_BYTES, body->bytes, body->size);
    return seal_close(&c->seal, channel, out, body->size);
}

session_request client_send(client *c, unsigned channel, const pack_writer *body) {
    uint8_t bytes[2 * MAX_CLIENT_MESSAGE_BYTES];
    size_t size = client_seal(c, channel, body, bytes);
    return client_send_raw(c, channel, bytes, size, c->rig->now_us);
}

void client_sit(client *c, lockon_id player_id) {
    static arena_summary summary;
    uint8_t bytes[8];
    pack_writer w = pack_into(bytes, sizeof bytes);
    message_begin(&w, MESSAGE_PROOF, 0);
    REQUIRE(client_send(c, CHANNEL_CONTROL, &w).type == SESSION_ADMIT);
    room_admit(c->rig->room, &c->member, player_id);
    welcome_message welcome;
    pack_reader r = client_latest(c, MESSAGE_WELCOME);
    REQUIRE(welcome_read(&r, &welcome, &summary) && room_seat(c->rig->room, &c->member));
    c->player_id = welcome.player_id;
    c->decoder = snapshot_decoder_create(welcome.tick_rate, welcome.snapshot_ticks);
}

void rig_command(rig *r, command c) {
    REQUIRE(r->command_count < sizeof r->commands / sizeof *r->commands);
    r->commands[r->command_count++] = c;
}

void client_set(client *c, set_command set) {
    rig_command(c->rig, (command){COMMAND_SET, c->player_id, .set = set});
}

void client_spawn(client *c, int32_t team, vec3 position, bool posed) {
    join_command join = {.name = "p", .team = team, .class_index = COMMAND_ANY, .posed = posed};
    rig_command(c->rig, (command){COMMAND_JOIN, c->player_id, .join = join});
    client_set(c, (set_command){SET_POSITION | SET_TELEPORT, .position = position});
}

client *rig_join(rig *r, int32_t team, vec3 position) {
    client *c = rig_connect(r, MAX_SNAPSHOT_BYTES);
    // The whole suite runs a second time with plain snapshots.
    uint32_t unwanted = getenv("LOCKON_TEST_PLAIN") ? FEATURE_COMPACT : 0;
    REQUIRE(client_greet(c, NULL, FEATURE_ALL & ~unwanted));
    client_sit(c, r->client_count);
    client_spawn(c, team, position, true);
    return c;
}

void client_send_inputs(client *c, const input_message *message) {
    uint8_t bytes[MAX_CLIENT_MESSAGE_BYTES];
    pack_writer w = pack_into(bytes, sizeof bytes);
    input_write(&w, message);
    client_send(c, CHANNEL_PLAY, &w);
}

static void speak(client *c, lockon_tick tick) {
    c->acks[tick % RIG_LAG_TICKS] = snapshot_acknowledgement(c->decoder);
    const int32_t *own = client_row(c, c, NULL);
    if (own && !c->claim.lock_tick)
        c->claim =
            (lockon_claim){(lockon_id)own[ACTOR_LOCK_TARGET], (uint32_t)own[ACTOR_SWITCH_SEQ],
                           c->header.tick, .view_tick = c->header.tick};
    input_message message = {c->acks[(tick - c->lag_ticks) % RIG_LAG_TICKS],
                             ++c->input_number,
                             1,
                             {input_quantise(&c->input, &c->claim)}};
    if (c->minimal) message.ack.kept = 0;
    if (c->ack_period && message.ack.events > c->events_acknowledged)
        message.ack.events = c->events_acknowledged + (tick % c->ack_period == 0);
    c->events_acknowledged = message.ack.events;
    client_send_inputs(c, &message);
    c->input.pressed = 0;
    c->claim = (lockon_claim){0};
}

void rig_run(rig *r, int ticks) {
    for (int i = 0; i < ticks; i++) {
        lockon_tick tick = world_next_tick(r->world);
        r->now_us += 1000000 / r->setup->settings.tick_rate;
        for (client *c = r->clients; c < r->clients + r->client_count; c++) {
            if (c->decoder && !c->silent) speak(c, tick);
            session_check(c->session, r->now_us);
            c->taken = (command){0};
            if (room_take_input(&c->member, tick, &c->taken)) rig_command(r, c->taken);
        }
        world_step(r->world, r->commands, r->command_count);
        r->command_count = 0;
        room_publish(r->room, r->world, r->now_us);
    }
}

const lockon_actor *client_actor(const client *c) {
    const lockon_player *player = world_find_player(c->rig->world, c->player_id);
    return player ? world_find_actor(c->rig->world, player->actor_id) : NULL;
}

const int32_t *client_row(const client *c, const client *of, lockon_tick *tick) {
    for (uint32_t slot = 0; slot < snapshot_slot_count(c->decoder, TABLE_ACTORS); slot++) {
        const int32_t *row = snapshot_row(c->decoder, TABLE_ACTORS, slot, tick);
        if (row && (lockon_id)row[ACTOR_PLAYER_ID] == of->player_id) return row;
    }
    return NULL;
}

size_t client_count_rows(const client *c, table_id table) {
    size_t count = 0;
    for (uint32_t slot = 0; slot < snapshot_slot_count(c->decoder, table); slot++)
        count += snapshot_row(c->decoder, table, slot, NULL) != NULL;
    return count;
}

size_t client_count_events(const client *c, lockon_event_type type) {
    size_t count = 0;
    for (size_t i = 0; i < c->event_count; i++) count += c->events[i].type == type;
    return count;
}
