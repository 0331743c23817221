// What an operator can tune about sessions. The keys are in server/content/keys/network.c.
#ifndef COMMON_NETWORK_H
#define COMMON_NETWORK_H

#include "lockon/types.h"

typedef struct culling_settings {
    bool enabled; // cloaked enemies are withheld either way
    float look_ahead_s, linger_s;
    float camera_distance_m;
} culling_settings;

typedef struct network_settings {
    uint32_t snapshot_rate; // 0 for every tick
    uint32_t snapshot_bytes;
    uint32_t event_backlog_bytes;
    float max_interpolation_s;
    float handshake_timeout_s, silence_timeout_s;
    uint32_t messages_per_s, bytes_per_s;
    uint32_t game_messages_per_s, game_message_bytes;
    culling_settings culling;
} network_settings;

#endif
