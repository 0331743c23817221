// Each of ENet's calls sends to the host's peers, reads the host's socket, and gives up at the
// first error. So a host that is shown no peers only reads, and one with no socket only prepares a
// datagram, which its compressor is shown before the send fails.
#include "engine.h"

#include <string.h>

// ENet keeps its time in a global, so threads take turns from setting it until ENet has read it.
#if defined(_WIN32)
static SRWLOCK clock_lock = SRWLOCK_INIT;
#define LOCK_CLOCK() AcquireSRWLockExclusive(&clock_lock)
#define UNLOCK_CLOCK() ReleaseSRWLockExclusive(&clock_lock)
#else
#include <pthread.h>
static pthread_mutex_t clock_lock = PTHREAD_MUTEX_INITIALIZER;
#define LOCK_CLOCK() pthread_mutex_lock(&clock_lock)
#define UNLOCK_CLOCK() pthread_mutex_unlock(&clock_lock)
#endif

// ENet has read something, and is about to handle the arrival in its place. Its next read will
// fail.
static int on_read(ENetHost *host, ENetEvent *event) {
    (void)event;
    const engine *e = host->compressor.context;
    host->receivedAddress = e->arrival->route.remote;
    host->receivedData = e->arrival->bytes;
    host->receivedDataLength = e->arrival->size;
    host->peerCount = e->peer_count;
    host->socket = ENET_SOCKET_NULL;
    return 0;
}

// The host's buffers hold a whole datagram for its only peer, but for the header's first word.
// NOLINTNEXTLINE(readability-non-const-parameter): ENet's signature
static size_t on_prepared(void *context, const ENetBuffer *body, size_t count, size_t size,
                          enet_uint8 *compressed, size_t limit) {
    (void)body, (void)count, (void)size, (void)compressed, (void)limit;
    engine *e = context;
    ENetHost *host = e->host;
    const ENetPeer *peer = host->peers;
    unsigned word = peer->outgoingPeerID | host->headerFlags;
    if (peer->outgoingPeerID < ENET_PROTOCOL_MAXIMUM_PEER_ID)
        word |= (unsigned)peer->outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT;
    memcpy(host->buffers[0].data, (uint8_t[]){(uint8_t)(word >> 8), (uint8_t)word}, 2);
    udp_departure d = {{peer->address, e->local_host}, host->buffers, host->bufferCount};
    udp_send(e->udp, &d, 1);
    e->sent = true;
    return 0;
}

void engine_start(engine *e, ENetHost *host, udp *u) {
    *e = (engine){.host = host, .udp = u, .peer_count = host->peerCount};
    host->socket = ENET_SOCKET_NULL;
    host->intercept = on_read;
    enet_host_compress(host, &(ENetCompressor){.context = e, .compress = on_prepared});
}

// ENet's own clock is the wall clock. Its comparisons survive the wrap at 2^32 ms.
static void set_time(engine *e, int64_t now_us) {
    enet_uint32 now_ms = (enet_uint32)(now_us / 1000);
    enet_time_set(now_ms);
    // There are no bandwidth limits, so the time to share them out and announce them never comes.
    e->host->bandwidthThrottleEpoch = now_ms;
    e->host->recalculateBandwidthLimits = 0;
}

bool engine_receive(engine *e, udp_arrival *arrival, int64_t now_us, ENetEvent *event) {
    ENetHost *host = e->host;
    e->arrival = arrival;
    host->socket = udp_readable_socket(e->udp);
    LOCK_CLOCK();
    set_time(e, now_us);
    host->peerCount = 0;
    int result = enet_host_service(host, event, 0);
    UNLOCK_CLOCK();
    host->peerCount = e->peer_count; // in case the read failed
    host->socket = ENET_SOCKET_NULL;
    return result > 0;
}

static void show_only(engine *e, ENetPeer *peer, enet_uint32 local_host) {
    e->host->peers = peer;
    e->host->peerCount = 1;
    e->local_host = local_host;
}

static void show_all(engine *e) {
    e->host->peers -= e->host->peers->incomingPeerID;
    e->host->peerCount = e->peer_count;
}

void engine_send(engine *e, ENetPeer *peer, enet_uint32 local_host, int64_t now_us) {
    LOCK_CLOCK();
    set_time(e, now_us);
    show_only(e, peer, local_host);
    e->sent = false;
    if (enet_list_empty(&peer->sentReliableCommands)) {
        enet_host_flush(e->host);
    } else {
        enet_host_service(e->host, NULL, 0); // which also looks for what is overdue
    }
    while (e->sent) {
        e->sent = false;
        enet_host_flush(e->host);
    }
    show_all(e);
    UNLOCK_CLOCK();
}

void engine_disconnect(engine *e, ENetPeer *peer, enet_uint32 local_host, enet_uint32 word) {
    show_only(e, peer, local_host);
    LOCK_CLOCK();
    enet_peer_disconnect_now(peer, word);
    UNLOCK_CLOCK();
    show_all(e);
}
