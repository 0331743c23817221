// A server's side of a connection, against a client that plays on and reads all that it is shown.
// The input is a run of messages, each after its size in two bytes: the challenge, then bodies for
// the open suite. The seeds are recordings of a real server; record/record.c makes them.
#include <string.h>

#include "frame.h"
#include "fuzz.h"

static void check_sent(void *context, unsigned channel, const uint8_t *bytes, size_t size) {
    (void)context, (void)bytes;
    if (size > (channel == CHANNEL_PLAY ? PACKET_LIMIT_BYTES : MAX_CLIENT_MESSAGE_BYTES)) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static uint8_t message[UINT16_MAX + SEAL_OVERHEAD_BYTES];
    lockon_client *c = client_create(&(client_plan){.send = check_sent}, 0, NULL);
    client_connected(c, PACKET_LIMIT_BYTES, 0);
    seal server = {0};
    for (int64_t frame = 0; size >= 2; frame++) {
        size_t length = (size_t)bytes[0] << 8 | bytes[1];
        if (length > size - 2) length = size - 2;
        if (frame == 0) {
            client_received(c, CHANNEL_CONTROL, bytes + 2, length, 0);
        } else {
            memcpy(message + SEAL_HEADER_BYTES, bytes + 2, length);
            client_received(c, CHANNEL_CONTROL, message,
                            seal_close(&server, CHANNEL_CONTROL, message, length),
                            frame * FRAME_US);
        }
        fuzz_note_comparisons(false);
        play_frame(c, frame);
        fuzz_note_comparisons(true);
        bytes += 2 + length;
        size -= 2 + length;
    }
    lockon_client_destroy(c);
    return 0;
}
