#include "wire/messages.h"

#include <string.h>

#include "base/text.h"
#include "schema/tables.h"

const name_list message_type_names = NAME_LIST(MESSAGE_TYPES);
const name_list close_reason_names = NAME_LIST(CLOSE_REASONS);

// Indexed by bit.
static const name_list feature_names = {
    (const char *const[]){"roster", "gameMessages", "zstd", "aes256gcm", "compact"}, 5};

message_type message_open(unpacker *u, const void *bytes, size_t size, pack_reader *body) {
    *body = unpack(u, bytes, size);
    if (read_left(body) == 0) read_fail(body);
    uint32_t type = read_u32(body);
    return read_ok(body) && type < MESSAGE_UNKNOWN ? (message_type)type : MESSAGE_UNKNOWN;
}

void message_begin(pack_writer *w, message_type type, size_t field_count) {
    pack_array(w, 1 + field_count);
    pack_int(w, type);
}

static void read_exactly(pack_reader *r, uint8_t *out, size_t size) {
    byte_span span = read_bytes(r, size);
    if (span.size == size)
        memcpy(out, span.bytes, size);
    else
        read_fail(r);
}

// The value of a name in `list`, or -1.
static int read_name(pack_reader *r, const name_list *list) {
    char name[LOCKON_NAME_BYTES];
    read_text(r, name, sizeof name);
    return name_find(list, name);
}

static void write_features(pack_writer *w, uint32_t features) {
    size_t list = pack_array_open(w), count = 0;
    for (uint32_t bit = 0; bit < feature_names.count; bit++) {
        if (!(features >> bit & 1)) continue;
        pack_text(w, feature_names.names[bit]);
        count++;
    }
    pack_array_close(w, list, count);
}

static uint32_t read_features(pack_reader *r) {
    uint32_t features = 0;
    for (pack_reader list = read_array(r); read_left(&list);) {
        int bit = read_name(&list, &feature_names);
        if (bit >= 0) features |= 1u << bit;
    }
    return features;
}

void hello_write(pack_writer *w, const hello_message *hello) {
    message_begin(w, MESSAGE_HELLO, 7);
    pack_int(w, hello->version);
    pack_bytes(w, hello->nonce, sizeof hello->nonce);
    write_features(w, hello->features);
    pack_text(w, hello->name);
    pack_bytes(w, hello->ticket.bytes, hello->ticket.size);
    pack_bool(w, hello->spectator);
    if (hello->arena_name[0])
        pack_text(w, hello->arena_name);
    else
        pack_int(w, hello->arena);
}

bool hello_read(pack_reader *r, hello_message *hello) {
    *hello = (hello_message){.version = read_u32(r)};
    if (hello->version != PROTOCOL_VERSION) return read_ok(r);
    read_exactly(r, hello->nonce, sizeof hello->nonce);
    hello->features = read_features(r);
    read_text(r, hello->name, sizeof hello->name);
    hello->ticket = read_bytes(r, MAX_CLIENT_MESSAGE_BYTES);
    hello->spectator = read_bool(r);
    if (read_is_text(r))
        read_text(r, hello->arena_name, sizeof hello->arena_name);
    else
        hello->arena = read_u32(r);
    return read_ok(r);
}

void challenge_write(pack_writer *w, const challenge_message *challenge) {
    message_begin(w, MESSAGE_CHALLENGE, 3);
    pack_bytes(w, challenge->nonce, sizeof challenge->nonce);
    pack_text(w, name_of(&seal_suite_names, challenge->suite));
    write_features(w, challenge->features);
}

bool challenge_read(pack_reader *r, challenge_message *challenge) {
    read_exactly(r, challenge->nonce, sizeof challenge->nonce);
    int suite = read_name(r, &seal_suite_names);
    if (suite < 0) read_fail(r);
    challenge->suite = suite < 0 ? SEAL_OPEN : (seal_suite)suite;
    challenge->features = read_features(r);
    return read_ok(r);
}

void close_write(pack_writer *w, message_type type, close_reason reason, const char *cause) {
    char cut[MAX_CAUSE_BYTES];
    text_copy(cut, sizeof cut, cause);
    message_begin(w, type, 2);
    pack_text(w, name_of(&close_reason_names, reason));
    pack_text(w, cut);
}

bool close_read(pack_reader *r, close_message *close) {
    int reason = read_name(r, &close_reason_names);
    close->reason = reason < 0 ? CLOSE_UNKNOWN : (close_reason)reason;
    read_text(r, close->cause, sizeof close->cause);
    return read_ok(r);
}

void join_write(pack_writer *w, const choose_command *choice) {
    message_begin(w, MESSAGE_JOIN, 5);
    pack_int(w, (int64_t)choice->class_index - COMMAND_ANY);
    pack_int(w, choice->preferences.device);
    pack_bool(w, choice->preferences.hard_lock_off);
    pack_bool(w, choice->preferences.hold_to_lock);
    pack_float(w, choice->preferences.assist_reduction);
}

bool join_read(pack_reader *r, choose_command *choice) {
    lockon_preferences *preferences = &choice->preferences;
    choice->class_index = (int32_t)read_int(r, 0, MAX_CLASSES) + COMMAND_ANY;
    uint32_t device = read_u32(r);
    preferences->device =
        device < device_names.count ? (lockon_device)device : LOCKON_DEVICE_GAMEPAD;
    preferences->hard_lock_off = read_bool(r);
    preferences->hold_to_lock = read_bool(r);
    preferences->assist_reduction = read_float(r);
    if (preferences->assist_reduction < 0 || preferences->assist_reduction > 1) read_fail(r);
    return read_ok(r);
}

void number_write(pack_writer *w, message_type type, int64_t number) {
    message_begin(w, type, 1);
    pack_int(w, number);
}

bool number_read(pack_reader *r, int64_t *number) {
    *number = read_int(r, 0, PACK_MAX_INTEGER);
    return read_ok(r);
}

void map_chunk_write(pack_writer *w, const map_chunk_message *chunk) {
    message_begin(w, MESSAGE_MAP_CHUNK, 3);
    pack_bytes(w, chunk->hash, sizeof chunk->hash);
    pack_int(w, chunk->index);
    pack_bytes(w, chunk->bytes.bytes, chunk->bytes.size);
}

bool map_chunk_read(pack_reader *r, map_chunk_message *chunk) {
    read_exactly(r, chunk->hash, sizeof chunk->hash);
    chunk->index = read_u32(r);
    chunk->bytes = read_bytes(r, MAP_CHUNK_BYTES);
    return read_ok(r);
}

#define DESCRIBED lockon_team
static const schema_member team_members[] = {TEAM_TABLE(MESSAGE_MEMBER)};
static const schema team_schema = {SCHEMA(team_members), .on_wire = true};
#undef DESCRIBED

#define DESCRIBED lockon_match
static const schema_member match_members[] = {
    [7] = {.key = "teams",
           .kind = MEMBER_ARRAY,
           .child = &team_schema,
           .offset = offsetof(match_message, teams),
           .count_offset = offsetof(match_message, team_count),
           .max = MAX_TEAMS},
    MATCH_TABLE(MESSAGE_MEMBER)};
static const schema match_schema = {SCHEMA(match_members), .on_wire = true};
#undef DESCRIBED

_Static_assert(offsetof(match_message, match) == 0, "the message shares the match's schema");

#define DESCRIBED lockon_player
static const schema_member player_members[] = {PLAYER_TABLE(MESSAGE_MEMBER)};
static const schema player_schema = {SCHEMA(player_members), .on_wire = true};
#undef DESCRIBED

void match_write(pack_writer *w, const match_message *match) {
    message_begin(w, MESSAGE_MATCH, 1 + schema_width(&match_schema));
    pack_int(w, match->tick);
    schema_pack(w, &match_schema, match);
}

bool match_read(pack_reader *r, match_message *match) {
    match->tick = read_tick(r);
    match->team_count = 0;
    schema_read(r, &match_schema, match);
    return read_ok(r);
}

bool roster_read_player(pack_reader *players, lockon_player *player) {
    *player = (lockon_player){0};
    schema_read_array(players, &player_schema, player);
    return read_ok(players);
}

void roster_write(pack_writer *w, bool complete, const lockon_player *const *players,
                  size_t player_count, const lockon_id *gone, size_t gone_count) {
    message_begin(w, MESSAGE_ROSTER, 3);
    pack_bool(w, complete);
    pack_array(w, player_count);
    for (size_t i = 0; i < player_count; i++) schema_pack_array(w, &player_schema, players[i]);
    pack_array(w, gone_count);
    for (size_t i = 0; i < gone_count; i++) pack_int(w, gone[i]);
}

bool roster_read(pack_reader *r, roster_message *roster) {
    roster->complete = read_bool(r);
    roster->players = read_array(r);
    roster->gone = read_array(r);
    return read_ok(r);
}

#define DESCRIBED lockon_named_value
static const schema_member value_members[] = {VALUE_TABLE(MESSAGE_MEMBER)};
static const schema value_schema = {SCHEMA(value_members), .on_wire = true};
#undef DESCRIBED

#define DESCRIBED values_message
static const schema_member values_members[] = {
    {MEMBER(complete, "complete", BOOL)},
    {MEMBER(values, "values", ARRAY(value_schema, count, MAX_PUBLISHED))},
};
static const schema values_schema = {SCHEMA(values_members), .on_wire = true};
#undef DESCRIBED

void values_write(pack_writer *w, const values_message *message) {
    message_begin(w, MESSAGE_VALUES, schema_width(&values_schema));
    schema_pack(w, &values_schema, message);
}

bool values_read(pack_reader *r, values_message *message) {
    message->count = 0;
    schema_read(r, &values_schema, message);
    return read_ok(r);
}

void game_write(pack_writer *w, message_type type, const game_message *message) {
    message_begin(w, type, 3);
    pack_bytes(w, message->bytes.bytes, message->bytes.size);
    pack_bool(w, message->team_only);
    pack_int(w, message->player_id);
}

bool game_read(pack_reader *r, game_message *message) {
    message->bytes = read_bytes(r, MAX_GAME_MESSAGE_BYTES);
    message->team_only = read_bool(r);
    message->player_id = read_u32(r);
    return read_ok(r);
}

void frames_write(pack_writer *w, byte_span frames) {
    message_begin(w, MESSAGE_STREAM, 1);
    pack_bytes(w, frames.bytes, frames.size);
}

bool frames_read(pack_reader *r, byte_span *frames) {
    *frames = read_bytes(r, MAX_SERVER_MESSAGE_BYTES);
    return read_ok(r);
}

void camera_write(pack_writer *w, const stream_camera *camera) {
    message_begin(w, MESSAGE_CAMERA, 5);
    pack_vec3(w, camera->position);
    pack_vec3(w, camera->forward);
    pack_vec3(w, camera->up);
    pack_float(w, camera->fov_deg);
    pack_int(w, camera->player_id);
}

bool camera_read(pack_reader *r, stream_camera *camera) {
    camera->position = read_vec3(r);
    camera->forward = read_vec3(r);
    camera->up = read_vec3(r);
    camera->fov_deg = read_float(r);
    camera->player_id = read_u32(r);
    if (camera->fov_deg <= 0 || camera->fov_deg >= 180) read_fail(r);
    return read_ok(r);
}
