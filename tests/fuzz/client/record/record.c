// Records the seeds of the client's fuzzer from a real host. Run it again, in the seeds' directory,
// once a change to the protocol or to frame.c has them reach less.
#include <string.h>

#include "../frame.h"
#include "arena/host.h"
#include "base/buffer.h"
#include "content/content.h"
#include "content/server.h"
#include "fuzz.h"

#define DUEL \
    "map:\n" \
    "  boxes: [{min: [-30, -1, -30], max: [30, 0, 30]}]\n" \
    "  spawns: [{position: [-2, 0, 0]}, {position: [2, 0, 0], yaw: 180}]\n" \
    "match: {mode: freeForAll, spawnProtection: 0 s}\n" \
    "targeting: {default: {lockTime: 0 s}}\n" \
    "classes: {ranger: {loadout: [a, b, c, d]}}\n"
#define QUICK "damage: 1, startup: 1 frames, recovery: 2 frames, cooldown: 5 frames"
#define HOMING \
    "kind: projectile, speed: 9, lifetime: 0.4 s, guidance: {law: pursuit, turnRate: 90 deg/s}"

static const struct recipe {
    const char *name, *yaml;
    bool plain;
} recipes[] = {
    {"shots",
     DUEL "weapons:\n"
          "  a: {" QUICK ", " HOMING ", count: 2, stagger: 2 frames, magazine: 2}\n"
          "  b: {" QUICK ", " HOMING ", multiLock: {max: 2, perTarget: 2}}\n"
          "  c: {" QUICK ", kind: grenade, speed: 9, lifetime: 0.2 s}\n"
          "  d: {" QUICK ", kind: projectile, speed: 9, select: nearest}\n",
     .plain = false},
    {"dashes",
     DUEL "effects: {haste: {duration: 0.3 s, speedScale: 1.5, endsOn: [attack]}}\n"
          "objects: {pane: {kind: barrier, size: [1, 1, 1], posts: [[0, 0, 4], [3, 0, 4]]}}\n"
          "weapons:\n"
          "  a: {" QUICK ", kind: melee, onUse: {effect: haste}}\n"
          "  b: {" QUICK ", kind: teleport, reach: 9}\n"
          "  c: {" QUICK ", kind: lunge, speed: 30}\n"
          "  d: {" QUICK ", kind: hitscan}\n",
     .plain = true},
};

enum { FRAMES = 72, RECORDED = 0, OPPONENT = 1 };

// Messages, each after its size in two bytes and its channel.
static byte_buffer down[2], up[2];

static void post(byte_buffer *line, unsigned channel, const uint8_t *bytes, size_t size) {
    buffer_append(line, (uint8_t[]){(uint8_t)(size >> 8), (uint8_t)size, (uint8_t)channel}, 3);
    buffer_append(line, bytes, size);
}

// The first, which lasts until the next call.
static byte_span collect(byte_buffer *line, uint8_t *channel) {
    static uint8_t message[UINT16_MAX];
    size_t size = (size_t)line->data[0] << 8 | line->data[1];
    *channel = line->data[2];
    memcpy(message, line->data + 3, size);
    line->size -= 3 + size;
    memmove(line->data, line->data + 3 + size, line->size);
    return (byte_span){message, size};
}

static void host_sends(void *context, uint32_t connection, uint8_t channel, const uint8_t *bytes,
                       size_t size) {
    (void)context;
    post(&down[connection], channel, bytes, size);
}

static void client_sends(void *line, unsigned channel, const uint8_t *bytes, size_t size) {
    post(line, channel, bytes, size);
}

static host *open_host(const char *yaml) {
    static settings rules;
    static server_settings defaults;
    lockon_error error;
    map *level;
    document *d = document_create(DOCUMENT_ARENA, &error);
    if (!document_add_text(d, "seed", yaml, strlen(yaml), &error) ||
        !content_server(d, &defaults, &error) || !content_arena(d, &rules, &level, &error))
        fuzz_fail(__FILE__, __LINE__, error.message);
    document_destroy(d);
    arena_plan arena = {.size = 2, .rotation = {{setup_create(&rules, level, NULL)}, 1}};
    host *h = host_create(&(host_plan){.network.send = host_sends,
                                       .policy.network = &defaults.network,
                                       .connection_capacity = 2,
                                       .arenas = &arena,
                                       .arena_count = 1,
                                       .first_tick = 1},
                          NULL);
    rotation_clear(&arena.rotation);
    return h;
}

static void write_message(FILE *out, byte_span m) {
    fwrite((uint8_t[]){(uint8_t)(m.size >> 8), (uint8_t)m.size}, 1, 2, out);
    fwrite(m.bytes, 1, m.size, out);
}

// A script would send these.
static void write_extras(FILE *out) {
    static const values_message values = {.count = 1, .values = {{.key = "laps"}}};
    uint8_t bytes[64];
    pack_writer w = pack_into(bytes, sizeof bytes);
    values_write(&w, &values);
    write_message(out, (byte_span){bytes, w.size});
    w = pack_into(bytes, sizeof bytes);
    game_write(&w, MESSAGE_PLAYER_DATA, &(game_message){{(const uint8_t *)"x", 1}, .player_id = 1});
    write_message(out, (byte_span){bytes, w.size});
}

// As in the target, the recorded client gets one message a frame.
static void play(host *h, lockon_client **clients, FILE *out) {
    uint8_t channel;
    for (int64_t frame = 0; frame < FRAMES; frame++) {
        int64_t now_us = frame * FRAME_US;
        for (uint32_t i = RECORDED; i <= OPPONENT; i++) {
            while (up[i].size) {
                byte_span m = collect(&up[i], &channel);
                host_received(h, i, channel, m.bytes, m.size, now_us);
            }
        }
        if (!down[RECORDED].size) host_tick(h, now_us);
        REQUIRE(down[RECORDED].size);
        while (down[OPPONENT].size) {
            byte_span m = collect(&down[OPPONENT], &channel);
            client_received(clients[OPPONENT], channel, m.bytes, m.size, now_us);
        }
        byte_span m = collect(&down[RECORDED], &channel);
        size_t header = frame ? SEAL_HEADER_BYTES : 0;
        write_message(out, (byte_span){m.bytes + header, m.size - header});
        client_received(clients[RECORDED], channel, m.bytes, m.size, now_us);
        for (int i = RECORDED; i <= OPPONENT; i++) play_frame(clients[i], frame);
    }
}

static void record(const struct recipe *r) {
    host *h = open_host(r->yaml);
    FILE *out = fopen(r->name, "wb");
    REQUIRE(h && out);
    lockon_client *clients[2];
    for (uint32_t i = RECORDED; i <= OPPONENT; i++) {
        clients[i] = client_create(&(client_plan){.options.name = i ? "bo" : "ana",
                                                  .send = client_sends,
                                                  .context = &up[i],
                                                  .plain_snapshots = r->plain},
                                   0, NULL);
        host_connected(h, i, 0, PACKET_LIMIT_BYTES, 0);
        client_connected(clients[i], PACKET_LIMIT_BYTES, 0);
    }
    play(h, clients, out);
    write_extras(out);
    REQUIRE(fclose(out) == 0);
    host_destroy(h);
    for (int i = RECORDED; i <= OPPONENT; i++) {
        lockon_client_destroy(clients[i]);
        buffer_free(&up[i]);
        buffer_free(&down[i]);
    }
}

int main(void) {
    for (size_t i = 0; i < sizeof recipes / sizeof *recipes; i++) record(&recipes[i]);
    return 0;
}
