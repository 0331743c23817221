#include "welcome.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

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

static void summarise(const settings *s, const network_settings *network, arena_summary *out) {
    out->mode = s->match.mode;
    out->friendly_fire = s->rules.combat.friendly_fire;
    out->devices_differ = settings_devices_differ(s);
    out->max_rewind_ticks = s->rules.max_rewind_ticks;
    out->camera_height_m = s->rules.camera_height_m;
    out->max_interpolation_ticks =
        (int32_t)(network->max_interpolation_s * (float)s->tick_rate + 0.5f);
    out->team_count = s->match.team_count;
    for (uint32_t i = 0; i < out->team_count; i++)
        text_copy(out->teams[i], sizeof out->teams[i], s->match.teams[i].name);
    out->class_count = s->class_count;
    for (uint32_t i = 0; i < out->class_count; i++)
        out->classes[i] = summarise_class(&s->classes[i], s->weapon_count);
    out->weapon_count = s->weapon_count;
    for (uint32_t i = 0; i < out->weapon_count; i++) {
        out->weapons[i] = weapon_summarise(&s->weapons[i], s->tick_rate);
        out->weapons[i].countermeasures = settings_countermeasures(s, &s->weapons[i]);
    }
    out->describes_attacks = true;
    memcpy(out->attacks, s->weapons, s->weapon_count * sizeof *s->weapons);
    out->profile_count = s->profile_count;
    memcpy(out->profiles, s->profiles, s->profile_count * sizeof *s->profiles);
    out->effect_count = s->effect_count;
    memcpy(out->effects, s->effects, s->effect_count * sizeof *s->effects);
    out->object_count = s->object_count;
    for (uint32_t i = 0; i < out->object_count; i++)
        text_copy(out->objects[i], sizeof out->objects[i], s->objects[i].name);
}

// Returns bytes for the caller to free, or NULL without memory.
static uint8_t *pack_summary(const settings *s, const network_settings *network, size_t *size) {
    struct {
        arena_summary summary;
        uint8_t packed[MAX_WELCOME_BYTES];
    } *scratch = malloc(sizeof *scratch);
    if (!scratch) return NULL;
    summarise(s, network, &scratch->summary);
    pack_writer w = pack_into(scratch->packed, sizeof scratch->packed);
    arena_summary_write(&w, &scratch->summary);
    uint8_t *bytes = w.overflowed ? NULL : malloc(w.size);
    if (bytes) memcpy(bytes, w.bytes, w.size);
    *size = w.size;
    free(scratch);
    return bytes;
}

welcome_change welcome_update(welcome *w, const settings *s, const network_settings *network,
                              const map_package *package) {
    size_t size = 0;
    uint8_t *summary = pack_summary(s, network, &size);
    if (!summary) return WELCOME_FAILED;
    bool new_map = memcmp(w->offer.hash, package->offer.hash, MAP_HASH_BYTES) != 0;
    bool same = size == w->summary_size && memcmp(summary, w->summary, size) == 0;
    free(w->summary);
    w->package = package;
    w->offer = package->offer;
    w->summary = summary;
    w->summary_size = size;
    return new_map ? WELCOME_NEW_MAP : same ? WELCOME_SAME : WELCOME_NEW_SETTINGS;
}

void welcome_free(welcome *w) {
    free(w->summary);
}

void welcome_send(const welcome *w, session *s, lockon_id player_id) {
    const uint8_t *map_bytes;
    welcome_message message = {
        .arena = w->arena,
        .player_id = player_id,
        .tick_rate = w->tick_rate,
        .snapshot_ticks = w->snapshot_ticks,
        .map = map_package_offer(w->package, session_features(s), &map_bytes),
    };
    pack_writer out = session_compose(s, ENVELOPE_BYTES + w->summary_size);
    welcome_write(&out, &message, (byte_span){w->summary, w->summary_size});
    session_send(s, CHANNEL_CONTROL, &out);
}

bool welcome_send_chunk(const welcome *w, session *s, int64_t index, uint32_t *served) {
    const uint8_t *bytes;
    map_offer offer = map_package_offer(w->package, session_features(s), &bytes);
    uint32_t count = map_chunk_count(&offer);
    // Requests for the map before this one may still be on their way.
    if (index >= count || *served >= MAP_DOWNLOADS * count + MAP_REQUEST_WINDOW) return false;
    ++*served;
    map_chunk_message chunk = {
        .index = (uint32_t)index,
        .bytes = {bytes + index * MAP_CHUNK_BYTES, map_chunk_size(&offer, (uint32_t)index)},
    };
    memcpy(chunk.hash, offer.hash, sizeof chunk.hash);
    pack_writer out = session_compose(s, ENVELOPE_BYTES + chunk.bytes.size);
    map_chunk_write(&out, &chunk);
    session_send(s, CHANNEL_CONTROL, &out);
    return true;
}
