// What a client is told before it plays: the welcome and the map.
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "sim/settings.h"
#include "state.h"

enum {
    ENVELOPE_BYTES = 128, // of a welcome or a chunk, around its bulk
    MAP_DOWNLOADS = 2,    // how often one connection may fetch one map
};

static class_summary summarise_class(const class_settings *c, uint32_t weapon_count) {
    class_summary out = {
        .body = c->body,
        .health = c->health,
        .playable = c->playable,
        .loadout_count = c->loadout_count,
        .movement = c->movement,
        .weak_point_count = c->weak_point_count,
    };
    text_copy(out.name, sizeof out.name, c->name);
    memcpy(out.loadout, c->loadout, sizeof out.loadout);
    memcpy(out.weak_points, c->weak_points, sizeof out.weak_points);
    if (c->loadout_count == 0)
        for (; out.loadout_count < weapon_count && out.loadout_count < MAX_LOADOUT;
             out.loadout_count++)
            out.loadout[out.loadout_count] = (uint8_t)out.loadout_count;
    return out;
}

static void summarise(const room *r, const settings *s, arena_summary *out) {
    out->mode = s->match.mode;
    out->friendly_fire = s->rules.combat.friendly_fire;
    out->devices_differ = settings_devices_differ(s);
    out->max_rewind_ticks = s->rules.max_rewind_ticks;
    out->camera_height_m = s->rules.camera_height_m;
    out->max_interpolation_ticks =
        (int32_t)(r->plan.hub->settings.max_interpolation_s * (float)s->tick_rate + 0.5f);
    out->team_count = s->match.team_count;
    for (uint32_t i = 0; i < out->team_count; i++)
        text_copy(out->teams[i], sizeof out->teams[i], s->match.teams[i].name);
    out->class_count = s->class_count;
    for (uint32_t i = 0; i < out->class_count; i++)
        out->classes[i] = summarise_class(&s->classes[i], s->weapon_count);
    out->weapon_count = s->weapon_count;
    for (uint32_t i = 0; i < out->weapon_count; i++)
        out->weapons[i] = weapon_summarise(&s->weapons[i], s->tick_rate);
    out->profile_count = s->profile_count;
    memcpy(out->profiles, s->profiles, s->profile_count * sizeof *s->profiles);
}

// Returns bytes for the caller to free, or NULL without memory.
static uint8_t *pack_summary(const room *r, const settings *s, size_t *size) {
    struct {
        arena_summary summary;
        uint8_t packed[MAX_WELCOME_BYTES];
    } *scratch = malloc(sizeof *scratch);
    if (!scratch) return NULL;
    summarise(r, s, &scratch->summary);
    pack_writer w = pack_into(scratch->packed, sizeof scratch->packed);
    arena_summary_write(&w, &scratch->summary);
    uint8_t *bytes = w.overflowed ? NULL : malloc(w.size);
    if (bytes) memcpy(bytes, w.bytes, w.size);
    *size = w.size;
    free(scratch);
    return bytes;
}

static uint32_t opaque_kinds(const settings *s) {
    for (uint32_t i = 0; i < s->profile_count; i++)
        if (s->profiles[i].sight != SIGHT_HARD) return MAP_WALL | MAP_SMOKE;
    return MAP_SOLID | MAP_SMOKE;
}

bool room_set_setup(room *r, const settings *s, const map *m, const map_package *package) {
    setup *st = &r->setup;
    size_t size = 0;
    uint8_t *summary = pack_summary(r, s, &size);
    if (!summary) return false;
    bool new_map = memcmp(st->offer.hash, package->offer.hash, MAP_HASH_BYTES) != 0;
    bool changed = new_map || size != st->summary_size || memcmp(summary, st->summary, size) != 0;
    free(st->summary);
    *st = (setup){
        .map = m,
        .package = package,
        .offer = package->offer,
        .summary = summary,
        .summary_size = size,
        .max_rewind_ticks = s->rules.max_rewind_ticks,
        .opaque = opaque_kinds(s),
    };
    for (session *admitted = r->sessions; changed && admitted; admitted = admitted->next) {
        if (new_map) admitted->chunks_served = 0;
        setup_send_welcome(r, admitted);
    }
    return true;
}

void setup_send_welcome(const room *r, session *s) {
    const setup *st = &r->setup;
    const uint8_t *map_bytes;
    welcome_message welcome = {
        .arena = r->plan.arena,
        .player_id = s->player_id,
        .tick_rate = r->plan.tick_rate,
        .snapshot_ticks = r->snapshot_ticks,
        .map = map_package_offer(st->package, s->features, &map_bytes),
    };
    pack_writer w = session_compose(s, ENVELOPE_BYTES + st->summary_size);
    welcome_write(&w, &welcome, (byte_span){st->summary, st->summary_size});
    session_send(s, CHANNEL_CONTROL, &w);
}

bool setup_send_chunk(const setup *st, session *s, int64_t index) {
    const uint8_t *bytes;
    map_offer offer = map_package_offer(st->package, s->features, &bytes);
    uint32_t count = map_chunk_count(&offer);
    // Requests for the map before this one may still be on their way.
    if (index >= count || s->chunks_served >= MAP_DOWNLOADS * count + MAP_REQUEST_WINDOW)
        return false;
    s->chunks_served++;
    map_chunk_message chunk = {
        .index = (uint32_t)index,
        .bytes = {bytes + index * MAP_CHUNK_BYTES, map_chunk_size(&offer, (uint32_t)index)},
    };
    memcpy(chunk.hash, offer.hash, sizeof chunk.hash);
    pack_writer w = session_compose(s, ENVELOPE_BYTES + chunk.bytes.size);
    map_chunk_write(&w, &chunk);
    session_send(s, CHANNEL_CONTROL, &w);
    return true;
}
