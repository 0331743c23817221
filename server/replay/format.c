#include "format.h"

#include "map/map.h"
#include "schema/record.h"

void word_store(uint8_t *bytes, uint32_t word) {
    for (int i = 0; i < WORD_BYTES; i++) bytes[i] = (uint8_t)(word >> 8 * i);
}

uint32_t word_load(const uint8_t *bytes) {
    uint32_t word = 0;
    for (int i = 0; i < WORD_BYTES; i++) word |= (uint32_t)bytes[i] << 8 * i;
    return word;
}

#define RECORD replay_header
static const record_field header_fields[] = {
    {FIELD("simulation", U32, simulation_version)},
    {FIELD("release", TEXT, release)},
    {FIELD("matchId", TEXT, match_id)},
    {FIELD("arena", U32, arena)},
    {FIELD("tickRate", U32, tick_rate), .max = MAX_TICK_RATE},
    {FIELD("started", TICK, started_unix_s)},
    {FIELD("firstTick", TICK, first_tick)},
    {FIELD("seedHigh", U32, seed_high)},
    {FIELD("seedLow", U32, seed_low)},
    {FIELD("players", U32, player_capacity), .max = MAX_PLAYERS},
    {FIELD("projectiles", U32, projectile_capacity), .max = MAX_PROJECTILES},
    {FIELD("waitForStart", BOOL, wait_for_start)},
    {FIELD("lastActorId", U32, last_actor_id)},
    {FIELD("lastProjectileId", U32, last_projectile_id)},
};
static const record_type header_type = RECORD_TYPE(header_fields);

void header_pack(pack_writer *w, const void *header) {
    const replay_header *h = header;
    pack_array(w, 3 + record_width(&header_type));
    pack_int(w, CHUNK_HEADER);
    pack_bytes(w, h->settings_yaml.bytes, h->settings_yaml.size);
    pack_bytes(w, h->map.bytes, h->map.size);
    record_pack(w, &header_type, h);
}

void header_read(pack_reader *r, replay_header *header) {
    header->settings_yaml = read_bytes(r, MAX_SETTINGS_BYTES);
    header->map = read_bytes(r, MAX_MAP_BYTES);
    record_read(r, &header_type, header);
    if (header->tick_rate == 0 || header->first_tick < 0) read_fail(r);
}
