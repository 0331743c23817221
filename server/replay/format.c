#include "format.h"

#include "navigation/navigation.h"
#include "schema/schema.h"

void word_store(uint8_t *bytes, uint32_t word) {
    for (int i = 0; i < WORD_BYTES; i++) bytes[i] = (uint8_t)(word >> 8 * i);
}

uint32_t word_load(const uint8_t *bytes) {
    uint32_t word = 0;
    for (int i = 0; i < WORD_BYTES; i++) word |= (uint32_t)bytes[i] << 8 * i;
    return word;
}

#define DESCRIBED replay_header
static const schema_member header_members[] = {
    {MEMBER(simulation_version, "simulation", U32)},
    {MEMBER(release, "release", TEXT)},
    {MEMBER(match_id, "matchId", TEXT)},
    {MEMBER(arena, "arena", U32)},
    {MEMBER(tick_rate, "tickRate", TICK_RATE)},
    {MEMBER(started_unix_s, "started", TICK)},
    {MEMBER(first_tick, "firstTick", TICK)},
    {MEMBER(seed_high, "seedHigh", U32)},
    {MEMBER(seed_low, "seedLow", U32)},
    {MEMBER(player_capacity, "players", UP_TO(MAX_PLAYERS))},
    {MEMBER(projectile_capacity, "projectiles", UP_TO(MAX_PROJECTILES))},
    {MEMBER(wait_for_start, "waitForStart", BOOL)},
    {MEMBER(last_actor_id, "lastActorId", U32)},
    {MEMBER(last_projectile_id, "lastProjectileId", U32)},
};
static const schema header_schema = {SCHEMA(header_members)};

void header_pack(pack_writer *w, const void *header) {
    const replay_header *h = header;
    pack_array(w, 4 + schema_width(&header_schema));
    pack_int(w, CHUNK_HEADER);
    pack_bytes(w, h->settings_yaml.bytes, h->settings_yaml.size);
    pack_bytes(w, h->map.bytes, h->map.size);
    schema_pack(w, &header_schema, h);
    pack_bytes(w, h->navigation.bytes, h->navigation.size);
}

void header_read(pack_reader *r, replay_header *header) {
    header->settings_yaml = read_bytes(r, MAX_SETTINGS_BYTES);
    header->map = read_bytes(r, MAX_MAP_BYTES);
    schema_read(r, &header_schema, header);
    if (read_left(r) > 0) header->navigation = read_bytes(r, MAX_NAVIGATION_BYTES);
    if (header->tick_rate == 0 || header->first_tick < 0) read_fail(r);
}
