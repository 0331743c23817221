// The messages between a client and a server, as docs/protocol.md specifies them. Each is one
// MessagePack array that starts with its type. Inputs, snapshots and the welcome have headers of
// their own.
//
// A writer writes the whole message. A reader takes the cursor that message_open left, and returns
// false if the message is malformed. Spans point into the message's bytes.
#ifndef PROTO_MESSAGES_H
#define PROTO_MESSAGES_H

#include "auth/seal.h"
#include "rules/command.h"
#include "schema/pack.h"
#include "stream/stream.h"

enum {
    PROTOCOL_VERSION = 1,
    CHANNEL_CONTROL = 0, // reliable: every message but these four
    CHANNEL_PLAY = 1,    // unreliable: input, snapshot, ping and pong
    CHANNEL_COUNT = 2,
    MAX_SERVER_MESSAGE_BYTES = 4 << 20,
    MAX_CAUSE_BYTES = 256, // with the NUL
    MAP_CHUNK_BYTES = 16384,
    MAP_HASH_BYTES = 32,
};

// clang-format off
#define MESSAGE_TYPES(X) \
    X(MESSAGE_HELLO, "hello") \
    X(MESSAGE_CHALLENGE, "challenge") \
    X(MESSAGE_REFUSAL, "refusal") \
    X(MESSAGE_PROOF, "proof") \
    X(MESSAGE_WELCOME, "welcome") \
    X(MESSAGE_JOIN, "join") \
    X(MESSAGE_INPUT, "input") \
    X(MESSAGE_SNAPSHOT, "snapshot") \
    X(MESSAGE_GOODBYE, "goodbye") \
    X(MESSAGE_PING, "ping") \
    X(MESSAGE_PONG, "pong") \
    X(MESSAGE_MAP_REQUEST, "mapRequest") \
    X(MESSAGE_MAP_CHUNK, "mapChunk") \
    X(MESSAGE_MATCH, "match") \
    X(MESSAGE_ROSTER, "roster") \
    X(MESSAGE_PLAYER_DATA, "playerData") \
    X(MESSAGE_GAME, "game") \
    X(MESSAGE_STREAM, "stream") \
    X(MESSAGE_CAMERA, "camera") \
    X(MESSAGE_VALUES, "values")

// Why a connection is refused or ends.
#define CLOSE_REASONS(X) \
    X(CLOSE_UNKNOWN, "unknown") \
    X(CLOSE_VERSION, "version") \
    X(CLOSE_MALFORMED, "malformed") \
    X(CLOSE_TICKET_NEEDED, "ticketNeeded") \
    X(CLOSE_BAD_TICKET, "badTicket") \
    X(CLOSE_BAD_PROOF, "badProof") \
    X(CLOSE_FORBIDDEN, "forbidden") \
    X(CLOSE_NO_ARENA, "noArena") \
    X(CLOSE_FULL, "full") \
    X(CLOSE_BANNED, "banned") \
    X(CLOSE_DRAINING, "draining") \
    X(CLOSE_LEFT, "left") \
    X(CLOSE_TIMED_OUT, "timedOut") \
    X(CLOSE_BACKLOG, "backlog") \
    X(CLOSE_REPLACED, "replaced") \
    X(CLOSE_KICKED, "kicked") \
    X(CLOSE_IDLE, "idle") \
    X(CLOSE_MATCH_OVER, "matchOver") \
    X(CLOSE_SHUTDOWN, "shutdown") \
    X(CLOSE_SERVER_FAULT, "serverFault")

typedef enum message_type { MESSAGE_TYPES(LOCKON_ENUMERATOR) MESSAGE_UNKNOWN } message_type;
typedef enum close_reason { CLOSE_REASONS(LOCKON_ENUMERATOR) CLOSE_REASON_COUNT } close_reason;
// clang-format on
extern const name_list message_type_names, close_reason_names;

// Unpacks a body and reads its type. MESSAGE_UNKNOWN is a newer release's message, to be ignored,
// unless read_ok(body) is false: then the bytes were no message at all.
message_type message_open(unpacker *u, const void *bytes, size_t size, pack_reader *body);

// Writes the start of a message; `field_count` values follow.
void message_begin(pack_writer *w, message_type type, size_t field_count);

// Optional parts of the protocol. A hello names those that the client wants, as text, and the
// challenge those of them that the server has.
enum {
    FEATURE_ROSTER = 1 << 0,        // match, roster, playerData and values messages
    FEATURE_GAME_MESSAGES = 1 << 1, // to receive them
    FEATURE_ZSTD = 1 << 2,          // the map comes compressed
    FEATURE_AES = 1 << 3,           // SEAL_AES in place of SEAL_CHACHA; only if seal_has_aes
    FEATURE_COMPACT = 1 << 4,       // snapshots come in the compact coding
    // All that do not depend on the processor.
    FEATURE_ALL = FEATURE_ROSTER | FEATURE_GAME_MESSAGES | FEATURE_ZSTD | FEATURE_COMPACT,
};

// Client, unsealed. A ticket's claims override the name and the role, and the arena if they set it.
typedef struct hello_message {
    uint32_t version; // the rest is read only if this is PROTOCOL_VERSION
    uint8_t nonce[SEAL_NONCE_BYTES];
    uint32_t features;
    char name[LOCKON_NAME_BYTES];
    byte_span ticket; // empty for none
    bool spectator;
    uint32_t arena;                     // from 1; 0 for any
    char arena_name[LOCKON_NAME_BYTES]; // if not empty, it travels in place of the number
} hello_message;

void hello_write(pack_writer *w, const hello_message *hello);
bool hello_read(pack_reader *r, hello_message *hello);

// Server, unsealed. The client answers with a sealed MESSAGE_PROOF, which has no fields.
typedef struct challenge_message {
    uint8_t nonce[SEAL_NONCE_BYTES];
    seal_suite suite;
    uint32_t features;
} challenge_message;

void challenge_write(pack_writer *w, const challenge_message *challenge);
bool challenge_read(pack_reader *r, challenge_message *challenge);

// The last message of a connection. MESSAGE_REFUSAL is unsealed, comes from the server, and counts
// only before the welcome. MESSAGE_GOODBYE is sealed, and either end may send it.
typedef struct close_message {
    close_reason reason;         // on the wire by name
    char cause[MAX_CAUSE_BYTES]; // a sentence for people
} close_message;

void close_write(pack_writer *w, message_type type, close_reason reason, const char *cause);
bool close_read(pack_reader *r, close_message *close);

// Client. The first takes the seat that the welcome offered; a later one changes the choices.
// A class of COMMAND_ANY leaves it to the server, or as it is.
void join_write(pack_writer *w, const choose_command *choice);
bool join_read(pack_reader *r, choose_command *choice);

// MESSAGE_PING, which a client sends each second that it sends no input, and its MESSAGE_PONG; or
// MESSAGE_MAP_REQUEST, whose number is a chunk's index.
void number_write(pack_writer *w, message_type type, int64_t number);
bool number_read(pack_reader *r, int64_t *number);

typedef struct map_chunk_message {
    uint8_t hash[MAP_HASH_BYTES];
    uint32_t index;
    byte_span bytes;
} map_chunk_message;

void map_chunk_write(pack_writer *w, const map_chunk_message *chunk);
bool map_chunk_read(pack_reader *r, map_chunk_message *chunk);

// Server: on taking a seat and on any change but the clock's.
typedef struct match_message {
    lockon_match match;
    lockon_tick tick; // at which match.ticks_left held
    uint32_t team_count;
    lockon_team teams[MAX_TEAMS];
} match_message;

void match_write(pack_writer *w, const match_message *match);
bool match_read(pack_reader *r, match_message *match);

// Server: the players that are new or changed, and the ids of those that are gone. `complete` means
// that they replace the whole roster.
typedef struct roster_message {
    bool complete;
    pack_reader players; // for roster_read_player, while read_left
    pack_reader gone;    // for read_u32, likewise
} roster_message;

void roster_write(pack_writer *w, bool complete, const lockon_player *const *players,
                  size_t player_count, const lockon_id *gone, size_t gone_count);
bool roster_read(pack_reader *r, roster_message *roster);
bool roster_read_player(pack_reader *players, lockon_player *player);

// Server: the published values that are new or changed. `complete` means that they replace all.
typedef struct values_message {
    bool complete;
    uint32_t count;
    lockon_named_value values[MAX_PUBLISHED];
} values_message;

void values_write(pack_writer *w, const values_message *message);
bool values_read(pack_reader *r, values_message *message);

// MESSAGE_GAME, either way: the game's own bytes, to a team or to all; the server fills in the
// sender. MESSAGE_PLAYER_DATA, from the server: the `data` claim of that player's ticket.
typedef struct game_message {
    byte_span bytes;
    lockon_id player_id;
    bool team_only;
} game_message;

void game_write(pack_writer *w, message_type type, const game_message *message);
bool game_read(pack_reader *r, game_message *message);

// Server, to a spectator: whole frames for stream_unpack.
void frames_write(pack_writer *w, byte_span frames);
bool frames_read(pack_reader *r, byte_span *frames);

// A spectator that directs the broadcast. It may use either channel.
void camera_write(pack_writer *w, const stream_camera *camera);
bool camera_read(pack_reader *r, stream_camera *camera);

#endif
