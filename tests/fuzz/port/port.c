// The game port as the network meets it: a real listener and host, and a real client's transport.
// The input is the network. It forges, alters, copies, delays and drops datagrams in both
// directions, and moves the client about. The connection must never be sent to an address that has
// not answered or is banned, and a player's must never settle where the player has not been.
#include <string.h>

#include "arena/admin.h"
#include "arrivals.h"
#include "content/content.h"
#include "content/server.h"
#include "datagram.h"
#include "fuzz.h"
#include "sockets.h"
#include "visitor.h"

enum { TICK_RATE = 20, TICK_US = 1000000 / TICK_RATE, CONNECTIONS = 4, WALL_S = 1000 };
enum {
    LEAST_ROUNDS = 5,
    ARRIVALS_A_ROUND = 8,
    BYTES_AN_ALLOWANCE = 128,
    KEPT = 4,
    MAX_WAITING = 32
};

// The first byte says who has connected before the steps begin. The second limits the steps.
enum { SCENE_EMPTY, SCENE_PLAYER, SCENE_SPECTATOR, SCENE_COUNT };

// Each step is a byte, whose rest is a detail. A place is a detail's low three bits.
typedef enum step {
    STEP_FORGE,   // a size and that many bytes, from a place; or, with 8, to the client
    STEP_REPEAT,  // the last arrival, from a place, from one to 64 times
    STEP_SAY,     // the client speaks, and the network keeps it back
    STEP_PASS,    // one of the client's latest datagrams, from a place
    STEP_ALTER,   // an offset and bits to flip there, in one of those
    STEP_MOVE,    // the client is at that place; or, with 8, only says so
    STEP_WEATHER, // sets the bits below
    STEP_PLAY,    // rounds, in which the client speaks and the host ticks
    STEP_WAIT,    // 2 to the power of the detail, in quarters of a millisecond
    STEP_COUNT,
} step;

enum { LOSES_UP = 1, LOSES_DOWN = 2, COPIER_RACES = 4, COPIER_ANSWERS = 8, COPIER_AFAR = 16 };

// The client can be at the first four. A copier reads the next two, and nobody the last two.
enum { BANNED = 3, COPIER = 4, BYSTANDER = 6, PLACES = 8 };
static const transport_address places[PLACES] = {{0x7f000002, 1}, {0x7f000002, 2}, {0x7f000003, 1},
                                                 {0x7f000004, 1}, {0x7f000002, 3}, {0x7f000005, 1},
                                                 {0x7f000006, 1}, {0x7f000006, 2}};

static const secrets signing = {.items = {{"test", {1}}}, .count = 1};
static server_settings defaults;
static arena_plan arena = {.size = 1, .projectile_capacity = 1};

static struct {
    transport *listener, *client;
    host *host;
    visitor visitor;
    int64_t now_us;
    bool connected, watched; // the second while peer 0 is still the visitor's connection
    unsigned at, source, weather;
    unsigned visited; // a bit for each place
    uint64_t moves;
    size_t most_rounds, rounds, arrivals;
    size_t said_count, passed_count, waiting_count;
    unsigned probed;   // the copier's place that has a probe to answer, or 0
    unsigned greeting; // the first word of the client's datagrams
} net;
static packet said[KEPT], waiting[MAX_WAITING], latest, probe;

static unsigned place_of(transport_address a) {
    unsigned place = 0;
    while (place < PLACES && (places[place].ip != a.ip || places[place].port != a.port)) place++;
    REQUIRE(place < PLACES);
    return place;
}

static bool is_probe(const packet *p) {
    return p->size == PROBE_BYTES && p->bytes[5] == 0xfe;
}

void sockets_carry(intptr_t socket, transport_address to, const packet *p) {
    if (socket != transport_socket(net.listener)) {
        packet_copy(&said[net.said_count++ % KEPT], p);
        net.greeting = (p->bytes[0] << 8 | p->bytes[1]) & 0x3fff;
        return;
    }
    REQUIRE(datagram_read(p->bytes, p->size, SIZE_MAX).kind != DATAGRAM_GARBAGE);
    unsigned place = place_of(to);
    if (place == net.at && !(net.weather & LOSES_DOWN) && net.waiting_count < MAX_WAITING)
        packet_copy(&waiting[net.waiting_count++], p);
    if (place >= COPIER && place < BYSTANDER && is_probe(p)) {
        packet_copy(&probe, p);
        net.probed = place;
    }
}

static void check_whereabouts(void) {
    net.watched = net.watched && host_is_admitted(net.host, 0);
    if (!net.watched) return;
    unsigned place = place_of(transport_peer_address(net.listener, 0));
    REQUIRE(place != BANNED && place < BYSTANDER);
    uint64_t moves = host_session_counters(net.host)->moves[MOVE_FOLLOWED];
    // A spectator acknowledges no snapshots, so it cannot give the third proof.
    if (moves > net.moves && net.visitor.decoder) REQUIRE(net.visited >> place & 1);
    net.moves = moves;
}

static void arrive(const packet *p, unsigned place) {
    if (p != &latest) packet_copy(&latest, p);
    net.arrivals++;
    sockets_offer(&latest, places[place]);
    arrivals_take(net.listener, net.host, net.now_us);
    check_whereabouts();
}

static void reach_client(const packet *p) {
    if (!net.client) return;
    net.arrivals++;
    sockets_offer(p, transport_local_address(net.listener));
    for (transport_event e; transport_poll(net.client, net.now_us, &e);) {
        REQUIRE(e.peer == 0 && e.type != TRANSPORT_STRAY);
        if (e.type == TRANSPORT_MESSAGE) visitor_hear(&net.visitor, e.channel, e.bytes, e.size);
        net.connected = e.type != TRANSPORT_CLOSED;
    }
}

static void say(void) {
    if (!net.connected) return;
    visitor_message m;
    visitor_speak(&net.visitor, &m);
    if (m.size)
        transport_send(net.client, 0, m.channel, m.bytes, m.size, m.channel == CHANNEL_CONTROL);
    transport_flush(net.client, net.now_us);
}

// As ENet would: an acknowledgement of each ping.
static void answer_as_copier(void) {
    static packet echo = {.size = 2 + 8 * PROBE_PINGS};
    memcpy(echo.bytes, (uint8_t[]){(uint8_t)(net.greeting >> 8), (uint8_t)net.greeting}, 2);
    for (size_t i = 0; i < PROBE_PINGS; i++) {
        const uint8_t *ping = probe.bytes + 4 + 4 * i;
        memcpy(echo.bytes + 2 + 8 * i, (uint8_t[8]){1, ping[1], 0, 0, ping[2], ping[3]}, 8);
    }
    unsigned place = net.probed;
    net.probed = 0;
    arrive(&echo, place);
}

// Carries what waits, both ways.
static void exchange(void) {
    if (net.said_count - net.passed_count > KEPT) net.passed_count = net.said_count - KEPT;
    while (net.passed_count < net.said_count) {
        const packet *p = &said[net.passed_count++ % KEPT];
        if (net.weather & COPIER_RACES) arrive(p, COPIER + !!(net.weather & COPIER_AFAR));
        if (!(net.weather & LOSES_UP)) arrive(p, net.source);
    }
    if (net.probed && net.weather & COPIER_ANSWERS) answer_as_copier();
    for (size_t i = 0; i < net.waiting_count; i++) reach_client(&waiting[i]);
    net.waiting_count = 0;
}

static void play_round(void) {
    net.rounds++;
    net.now_us += TICK_US;
    say();
    exchange();
    host_tick(net.host, net.now_us);
    transport_flush(net.listener, net.now_us);
    check_whereabouts();
    exchange();
}

static void forge(fuzz_input *in, unsigned detail) {
    static packet forged;
    size_t size = fuzz_byte(in);
    fuzz_input part = fuzz_take(in, size);
    // With 16 it is padded, to sizes on both sides of the limit.
    forged.size = detail & 16 ? 17 * size : part.left;
    memset(forged.bytes, 0, forged.size < sizeof forged.bytes ? forged.size : sizeof forged.bytes);
    memcpy(forged.bytes, part.bytes, part.left);
    fuzz_note_comparisons(true);
    if (detail & 8)
        reach_client(&forged);
    else
        arrive(&forged, detail % PLACES);
    fuzz_note_comparisons(false);
}

static packet *said_before(unsigned age) {
    return &said[(net.said_count + KEPT - 1 - age) % KEPT];
}

static void alter(fuzz_input *in, packet *p) {
    size_t at = fuzz_byte(in);
    uint8_t bits = fuzz_byte(in);
    if (p->size) p->bytes[at % p->size] ^= bits;
}

static void move(unsigned detail) {
    net.source = detail % PLACES;
    if (detail & 8) return;
    net.at = net.source %= COPIER;
    net.visited |= 1u << net.at;
}

static void take_step(fuzz_input *in) {
    unsigned byte = fuzz_byte(in), detail = byte / STEP_COUNT;
    switch ((step)(byte % STEP_COUNT)) {
    case STEP_FORGE: forge(in, detail); break;
    case STEP_REPEAT:
        for (unsigned i = 0; i < 1u << detail / PLACES * 2; i++) arrive(&latest, detail % PLACES);
        break;
    case STEP_SAY: say(), net.passed_count = net.said_count; break;
    case STEP_PASS: arrive(said_before(detail / PLACES), detail % PLACES); break;
    case STEP_ALTER: alter(in, said_before(detail % KEPT)); break;
    case STEP_MOVE: move(detail); break;
    case STEP_WEATHER: net.weather = fuzz_byte(in); break;
    case STEP_PLAY:
        for (unsigned i = 0; i <= detail % 8 && net.rounds < net.most_rounds; i++) play_round();
        break;
    default: net.now_us += INT64_C(250) << detail % 20;
    }
}

static void send_message(void *context, uint32_t connection, uint8_t channel, const uint8_t *bytes,
                         size_t size) {
    transport_send(context, connection, channel, bytes, size, channel == CHANNEL_CONTROL);
}

static void close_connection(void *context, uint32_t connection) {
    transport_close(context, connection);
}

static void load_settings(void) {
    static const char yaml[] = "tickRate: 20\n"
                               "rules: {maxObjects: 1}\n"
                               "map: {boxes: [{min: [-9, -1, -9], max: [9, 0, 9]}]}\n";
    static settings rules;
    map *level;
    document *d = document_create(DOCUMENT_ARENA, NULL);
    lockon_error error;
    if (!document_add_text(d, "fuzz", yaml, sizeof yaml - 1, &error) ||
        !content_server(d, &defaults, &error) || !content_arena(d, &rules, &level, &error))
        fuzz_fail(__FILE__, __LINE__, error.message);
    document_destroy(d);
    arena.rotation = (rotation){{setup_create(&rules, level, NULL)}, 1};
}

// The limits are low, so that a short input can reach each of them.
static void open_server(void) {
    static ban banned = {.ip = 0x7f000004, .mask = UINT32_MAX};
    static const ban_list bans = {&banned, 1};
    const transport_limits limits = {.per_address = 2,
                                     .half_open = 3,
                                     .half_open_per_address = 2,
                                     .half_open_ms = 500,
                                     .datagrams_per_s = 100,
                                     .bytes_per_s = 16 << 10,
                                     .queued_bytes = 16 << 10,
                                     .limit_loopback = true};
    net.listener = transport_listen((transport_address){0x7f000001, 0}, CONNECTIONS, &limits, NULL);
    net.host = host_create(&(host_plan){.network = {net.listener, send_message, close_connection},
                                        .policy = {&defaults.network, &signing, .bans = &bans},
                                        .connection_capacity = CONNECTIONS,
                                        .spectator_capacity = 2,
                                        .arenas = &arena,
                                        .arena_count = 1,
                                        .first_tick = 1},
                           NULL);
    REQUIRE(net.listener && net.host);
    host_set_wall_time(net.host, INT64_C(1000000) * WALL_S);
}

static void bring_visitor(bool spectator, seal_suite suite) {
    const ticket_claims claims = {TICKET_DEFAULT_AUDIENCE, 2 * (int64_t)WALL_S, "p",
                                  .spectator = spectator, .suite = suite};
    visitor_start(&net.visitor, &signing, &claims, TICK_RATE);
    net.client = transport_connect(transport_local_address(net.listener), net.now_us, NULL);
    REQUIRE(net.client);
    for (int tries = 0; net.visitor.state != VISITOR_INSIDE; tries++) {
        REQUIRE(tries < 16);
        exchange();
        say();
    }
    play_round();
    if (!spectator) {
        play_round();
        seat_status seat;
        REQUIRE(host_seat_status(net.host, 1, 0, &seat) && seat.link.last_seen >= 0);
    }
    net.watched = true;
    net.rounds = net.arrivals = 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_note_comparisons(false);
    if (!arena.rotation.count) load_settings();
    memset(&net, 0, sizeof net);
    net.now_us = 1000000;
    net.visited = 1;
    for (int i = 0; i < KEPT; i++) said[i].size = 0;
    latest.size = 0;

    fuzz_input in = {bytes, size};
    unsigned first = fuzz_byte(&in);
    net.most_rounds = LEAST_ROUNDS + fuzz_byte(&in);
    open_server();
    if (first % SCENE_COUNT != SCENE_EMPTY)
        bring_visitor(first % SCENE_COUNT == SCENE_SPECTATOR,
                      first & 128 ? SEAL_HMAC : SEAL_CHACHA);
    while (in.left && net.arrivals < ARRIVALS_A_ROUND * net.most_rounds) take_step(&in);

    transport_destroy(net.client);
    visitor_free(&net.visitor);
    host_destroy(net.host);
    transport_destroy(net.listener);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed) {
    uint8_t allowance = fuzz_draw_allowance(&(rng){seed}, 2);
    size_t most = BYTES_AN_ALLOWANCE * (allowance + (size_t)1);
    if (max_size > most) max_size = most;
    size = LLVMFuzzerMutate(bytes, size < max_size ? size : max_size, max_size);
    if (size >= 2) bytes[1] = allowance;
    return size;
}
