#include "rules/network.h"
#include "base/limits.h"
#include "tables.h"

// clang-format off
#define KEY_OWNER network_settings
const key_table network_keys = {KEY_ROWS(
    KEY_INTEGER("snapshotRate", snapshot_rate, "everyTick", 5, MAX_TICK_RATE,
        "Snapshots a second to each player, rounded to a whole number of ticks apart.",
        KEY_WORD("everyTick", 0), KEY_RESTART),
    KEY_INTEGER("snapshotBytes", snapshot_bytes, "1200", 548, MAX_SNAPSHOT_BYTES,
        "The largest snapshot, seal included. A peer's MTU may lower it."),
    KEY_INTEGER("eventBacklogBytes", event_backlog_bytes, "65536", 4096, 1 << 22,
        "Of unacknowledged events. A player with more draws on its arena's reserve, and is dropped "
        "once it stops acknowledging or the reserve runs out."),
    KEY_DURATION("maxInterpolation", max_interpolation_s, "100 ms", 0, 1,
        "How far behind its newest snapshot a client may draw, and still have its claims honoured."),
    KEY_DURATION("handshakeTimeout", handshake_timeout_s, "5 s", 0.1, 60,
        "How long a connection may take to prove its key."),
    KEY_DURATION("silenceTimeout", silence_timeout_s, "10 s", 0.1, 600,
        "How long a client may go without a sealed message. Clients send one each second at least."),
    KEY_INTEGER("messagesPerSecond", messages_per_s, "400", 10, 100000,
        "From one client on each channel, with a second's burst. The rest are dropped."),
    KEY_INTEGER("bytesPerSecond", bytes_per_s, "131072", 4096, 1 << 26,
        "From one client on each channel, likewise."),
    KEY_GROUP("gameMessages", "The game's own messages, which the server passes on unread.",
        KEY_INTEGER("perSecond", game_messages_per_s, "10", 0, 1000,
            "From one player, with a second's burst. 0 turns them off."),
        KEY_INTEGER("bytes", game_message_bytes, "512", 1, MAX_GAME_MESSAGE_BYTES, "The largest.")),
    KEY_GROUP("culling", "Withholding what a player cannot see.",
        KEY_BOOL("enabled", culling.enabled, "true",
            "Withhold enemies behind walls and smoke. Cloaked ones are withheld either way."),
        KEY_DURATION("lookAhead", culling.look_ahead_s, "250 ms", 0, 2,
            "An enemy is sent if the two could come into sight by moving for this long."),
        KEY_DURATION("linger", culling.linger_s, "200 ms", 0, 2,
            "How long an enemy is still sent once it is out of sight."),
        KEY_METRES("cameraDistance", culling.camera_distance_m, "6", 0, 50,
            "How far from the eye a player's camera may see from. 0 suits a first-person game.")))};
#undef KEY_OWNER
// clang-format on
