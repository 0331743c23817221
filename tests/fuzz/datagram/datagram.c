// The reader that every datagram meets before ENet does.
#include <stdlib.h>

#include "datagram.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    datagram d = datagram_read(bytes, size, 2400);
    if (d.peer > 4095 || d.session > 3) abort();
    // A refusal is 10 bytes, and must never be more than what drew it.
    if (d.kind == DATAGRAM_CONNECT && size < 50) abort();
    return 0;
}
