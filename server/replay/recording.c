// The tick thread's side of a recording: it packs, and hands over a chunk twice a second.
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/text.h"
#include "format.h"
#include "math/hash.h"
#include "sim/settings.h"
#include "writer.h"

enum { CHUNKS_A_SECOND = 2, FULL_CHUNK_BYTES = 4 << 20, FILE_NAME_BYTES = 128 };

struct recording {
    replay_file *file;
    feed *feed;
    feed_viewer subscription;
    uint32_t chunk_ticks;
    bool tentative;

    // The chunk so far. Commands and frames compress better apart than interleaved.
    lockon_tick first_tick;
    uint32_t tick_count;
    byte_buffer ticks, frames;
    size_t framed_bytes; // of `frames`, those that belong to a tick in `ticks`
    byte_buffer reload;  // the settings of each reload since the last tick, each ended by a 0
};

typedef struct tick_entry {
    const recording *recording;
    uint32_t hash;
    const command *commands;
    size_t command_count;
} tick_entry;

// Such as 20270131T203000Z-arena1-final-5f3a.replay. The digits tell apart matches that share the
// rest, on this server or another.
static void name_file(char *out, const recording_plan *plan) {
    char date[32] = "", id[LOCKON_NAME_BYTES];
    struct tm parts;
    if (gmtime_r(&(time_t){plan->started_unix_s}, &parts))
        strftime(date, sizeof date, "%Y%m%dT%H%M%SZ", &parts);
    text_copy(id, sizeof id, plan->world->match_id ? plan->world->match_id : "");
    for (char *c = id; *c; c++) {
        bool is_letter = (*c | 0x20) >= 'a' && (*c | 0x20) <= 'z';
        if (!is_letter && !strchr("0123456789-", *c)) *c = '_';
    }
    uint64_t mark = hash_mix(plan->world->seed ^ hash_mix((uint64_t)plan->world->first_tick));
    snprintf(out, FILE_NAME_BYTES, "%s-arena%u-%s-%04x%s" REPLAY_SUFFIX, date, plan->arena, id,
             (unsigned)(mark & 0xffff), plan->walk_in ? WALK_IN_MARK : "");
}

static replay_file *open_file(recorder *owner, const recording_plan *plan) {
    const world_plan *start = plan->world;
    replay_header header = {
        .simulation_version = SIMULATION_VERSION,
        .release = LOCKON_VERSION,
        .arena = plan->arena,
        .tick_rate = start->settings->tick_rate,
        .started_unix_s = plan->started_unix_s,
        .first_tick = start->first_tick,
        .seed_high = (uint32_t)(start->seed >> 32),
        .seed_low = (uint32_t)start->seed,
        .player_capacity = start->player_capacity,
        .projectile_capacity = start->projectile_capacity,
        .wait_for_start = start->wait_for_start,
        .last_actor_id = start->last_ids.actor_id,
        .last_projectile_id = start->last_ids.projectile_id,
    };
    if (start->match_id) text_copy(header.match_id, sizeof header.match_id, start->match_id);
    char name[FILE_NAME_BYTES];
    name_file(name, plan);
    return writer_open(owner, name, &header, plan);
}

static void take_frames(void *context, stream_bytes frames) {
    recording *r = context;
    if (r->frames.size + frames.size > MAX_CHUNK_BYTES / 2)
        writer_abandon(r->file, "a tick is too large to store");
    if (writer_stopped(r->file))
        feed_unsubscribe(r->feed, &r->subscription);
    else
        buffer_append(&r->frames, frames.data, frames.size);
}

recording *recording_begin(recorder *owner, const recording_plan *plan) {
    replay_file *file = open_file(owner, plan);
    if (!file) return NULL;
    recording *r = malloc(sizeof *r);
    if (!r) {
        writer_abandon(file, "out of memory");
        writer_close(file);
        return NULL;
    }
    *r = (recording){
        .file = file,
        .feed = plan->feed,
        .subscription = {.view = FEED_LIVE, .sink = take_frames, .context = r, .from_start = true},
        .chunk_ticks = plan->world->settings->tick_rate / CHUNKS_A_SECOND,
        .tentative = plan->tentative,
        .first_tick = plan->world->first_tick,
    };
    feed_subscribe(r->feed, &r->subscription);
    if (!r->tentative) writer_start(file);
    return r;
}

void recording_commit(recording *r) {
    if (!r) return;
    r->tentative = false;
    writer_start(r->file);
}

static void pack_chunk(pack_writer *w, const void *value) {
    const recording *r = value;
    pack_array(w, 4);
    pack_int(w, CHUNK_TICKS);
    pack_int(w, r->first_tick);
    pack_bytes(w, r->ticks.data, r->ticks.size);
    pack_bytes(w, r->frames.data, r->framed_bytes);
}

static void flush(recording *r) {
    enum { FRAMING_BYTES = 32 };
    if (r->tick_count == 0) return;
    byte_buffer chunk = {.failed = r->ticks.failed || r->frames.failed || r->reload.failed};
    if (buffer_reserve(&chunk, FRAMING_BYTES + r->ticks.size + r->framed_bytes))
        buffer_pack(&chunk, pack_chunk, r);
    writer_append(r->file, &chunk);
    r->first_tick += r->tick_count;
    r->tick_count = 0;
    r->frames.size -= r->framed_bytes; // what is left came after the last tick
    if (r->frames.size > 0)
        memmove(r->frames.data, r->frames.data + r->framed_bytes, r->frames.size);
    r->ticks.size = r->framed_bytes = 0;
}

// Two arrays, so that a reader can step over the commands without decoding them.
static void pack_tick(pack_writer *w, const void *value) {
    const tick_entry *entry = value;
    const recording *r = entry->recording;
    pack_array(w, 3);
    pack_int(w, entry->hash);
    pack_int(w, (int64_t)(r->frames.size - r->framed_bytes));
    pack_bytes(w, r->reload.data, r->reload.size);
    pack_array(w, entry->command_count);
    for (size_t i = 0; i < entry->command_count; i++) command_pack(w, &entry->commands[i]);
}

void recording_tick(recording *r, const world *w, const command *commands, size_t count) {
    if (!r || writer_stopped(r->file)) return;
    buffer_pack(&r->ticks, pack_tick, &(tick_entry){r, (uint32_t)world_hash(w), commands, count});
    r->framed_bytes = r->frames.size;
    r->reload.size = 0;
    bool due = ++r->tick_count >= r->chunk_ticks && !r->tentative;
    if (due || r->ticks.size + r->frames.size >= FULL_CHUNK_BYTES) flush(r);
}

void recording_retune(recording *r, const char *settings_yaml) {
    if (!r || writer_stopped(r->file)) return;
    if (settings_yaml)
        buffer_append(&r->reload, settings_yaml, strlen(settings_yaml) + 1);
    else
        writer_abandon(r->file, "out of memory");
}

const char *recording_path(const recording *r) {
    return r ? writer_path(r->file) : NULL;
}

replay_file *recording_share(recording *r) {
    if (!r) return NULL;
    flush(r);
    return writer_retain(r->file);
}

static void pack_end(pack_writer *w, const void *value) {
    const recording *r = value;
    pack_array(w, 2);
    pack_int(w, CHUNK_END);
    pack_bytes(w, r->frames.data, r->frames.size);
}

static void recording_free(recording *r) {
    feed_unsubscribe(r->feed, &r->subscription);
    buffer_free(&r->ticks);
    buffer_free(&r->frames);
    buffer_free(&r->reload);
    free(r);
}

void recording_end(recording *r) {
    if (!r) return;
    flush(r);
    byte_buffer end = {0};
    buffer_pack(&end, pack_end, r);
    writer_append(r->file, &end);
    writer_close(r->file);
    recording_free(r);
}

void recording_discard(recording *r) {
    if (!r) return;
    writer_discard(r->file);
    recording_free(r);
}
