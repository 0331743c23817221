#include "datagram.h"

#include <enet/enet.h>
#include <stdbool.h>
#include <string.h>

// ENet allocates for each message that waits, but counts only its bytes towards the limit. No
// message is shorter than its counter, and only the last fragment is far below the least MTU.
enum { MIN_MESSAGE_BYTES = 4, MIN_FRAGMENT_BYTES = ENET_PROTOCOL_MINIMUM_MTU / 2 };

enum { PROBE_CHANNEL = 0xfe };

// Sets how many bytes follow the command.
static datagram_kind judge_command(const ENetProtocol *command, size_t message_limit,
                                   size_t *payload) {
    size_t whole;
    switch (command->header.command & ENET_PROTOCOL_COMMAND_MASK) {
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
        whole = *payload = ENET_NET_TO_HOST_16(command->sendReliable.dataLength);
        break;
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE:
        whole = *payload = ENET_NET_TO_HOST_16(command->sendUnreliable.dataLength);
        break;
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
        whole = *payload = ENET_NET_TO_HOST_16(command->sendUnsequenced.dataLength);
        break;
    case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT:
        *payload = ENET_NET_TO_HOST_16(command->sendFragment.dataLength);
        whole = ENET_NET_TO_HOST_32(command->sendFragment.totalLength);
        // ENet would allocate a bit for each of a million declared fragments.
        if (ENET_NET_TO_HOST_32(command->sendFragment.fragmentCount) >
            whole / MIN_FRAGMENT_BYTES + 1)
            return DATAGRAM_GARBAGE;
        break;
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT: // incomplete ones are never freed
    case ENET_PROTOCOL_COMMAND_CONNECT: return DATAGRAM_GARBAGE;
    default: *payload = 0; return DATAGRAM_TRAFFIC;
    }
    if (whole < MIN_MESSAGE_BYTES) return DATAGRAM_GARBAGE;
    return whole > message_limit ? DATAGRAM_OVERSIZED : DATAGRAM_TRAFFIC;
}

// Copies the command at the start of the bytes. Returns its size, or 0 if there is none.
static size_t read_command(ENetProtocol *command, const uint8_t *bytes, size_t size) {
    if (size == 0 || (bytes[0] & ENET_PROTOCOL_COMMAND_MASK) >= ENET_PROTOCOL_COMMAND_COUNT)
        return 0;
    size_t command_size = enet_protocol_command_size(bytes[0]);
    if (command_size > size) return 0;
    memcpy(command, bytes, command_size);
    return command_size;
}

static bool is_alone(const ENetProtocol *command, size_t command_size, size_t size, int number) {
    return command_size == size && (command->header.command & ENET_PROTOCOL_COMMAND_MASK) == number;
}

static void note_command(datagram *d, const ENetProtocol *command, size_t at, size_t payload) {
    int number = command->header.command & ENET_PROTOCOL_COMMAND_MASK;
    d->commands++;
    if (number == ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE ||
        number == ENET_PROTOCOL_COMMAND_SEND_RELIABLE) {
        d->channel = command->header.channelID;
        d->message_at = (uint16_t)at;
        d->message_size = (uint16_t)payload;
    } else if (number == ENET_PROTOCOL_COMMAND_ACKNOWLEDGE &&
               command->header.channelID == PROBE_CHANNEL) {
        d->echo = d->echo << 16 |
                  ENET_NET_TO_HOST_16(command->acknowledge.receivedReliableSequenceNumber);
    } else if (number == ENET_PROTOCOL_COMMAND_ACKNOWLEDGE) {
        d->acknowledgements++;
        d->sent_ms = ENET_NET_TO_HOST_16(command->acknowledge.receivedSentTime);
    }
}

datagram datagram_read(const uint8_t *bytes, size_t size, size_t message_limit) {
    const datagram garbage = {.kind = DATAGRAM_GARBAGE};
    if (size < sizeof(ENetProtocolHeader)) return garbage;
    unsigned header = (unsigned)bytes[0] << 8 | bytes[1];
    if (header & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED) return garbage;
    datagram d = {
        .peer = header & ENET_PROTOCOL_MAXIMUM_PEER_ID,
        .session =
            (header & ENET_PROTOCOL_HEADER_SESSION_MASK) >> ENET_PROTOCOL_HEADER_SESSION_SHIFT,
    };
    size_t at = header & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME ? 4 : 2;

    ENetProtocol command;
    size_t command_size = read_command(&command, bytes + at, size - at);
    if (command_size == 0) return garbage;
    if (d.peer == ENET_PROTOCOL_MAXIMUM_PEER_ID) {
        if (!is_alone(&command, command_size, size - at, ENET_PROTOCOL_COMMAND_CONNECT))
            return garbage;
        uint32_t channels = ENET_NET_TO_HOST_32(command.connect.channelCount);
        if (channels == 0 || channels > ENET_PROTOCOL_MAXIMUM_CHANNEL_COUNT) return garbage;
        d.kind = DATAGRAM_CONNECT;
        d.peer = ENET_NET_TO_HOST_16(command.connect.outgoingPeerID);
        d.word = command.connect.connectID;
        return d.peer < ENET_PROTOCOL_MAXIMUM_PEER_ID ? d : garbage;
    }
    if (is_alone(&command, command_size, size - at, ENET_PROTOCOL_COMMAND_DISCONNECT)) {
        d.kind = DATAGRAM_DISCONNECT;
        d.word = ENET_NET_TO_HOST_32(command.disconnect.data);
        return d;
    }
    for (;;) {
        size_t payload = 0;
        d.kind = judge_command(&command, message_limit, &payload);
        note_command(&d, &command, at + command_size, payload);
        at += command_size + payload;
        if (at > size) return garbage;
        if (at == size || d.kind != DATAGRAM_TRAFFIC) return d;
        command_size = read_command(&command, bytes + at, size - at);
        if (command_size == 0) return garbage;
    }
}

static uint8_t *put_word(uint8_t *out, uint64_t word) {
    out[0] = (uint8_t)(word >> 8);
    out[1] = (uint8_t)word;
    return out + 2;
}

void datagram_write_probe(uint8_t out[PROBE_BYTES], unsigned header, uint64_t token,
                          int64_t now_us) {
    out = put_word(out, header | ENET_PROTOCOL_HEADER_FLAG_SENT_TIME);
    out = put_word(out, (uint64_t)(now_us / 1000)); // a late answer may reach ENet, which times it
    for (int ping = PROBE_PINGS - 1; ping >= 0; ping--) {
        *out++ = ENET_PROTOCOL_COMMAND_PING | ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE;
        *out++ = PROBE_CHANNEL;
        out = put_word(out, token >> 16 * ping);
    }
}
