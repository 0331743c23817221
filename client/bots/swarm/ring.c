#include "ring.h"

#include <arpa/inet.h>
#include <assert.h>
#include <errno.h>
#include <liburing.h>
#include <stdlib.h>

enum {
    READS_A_SOCKET = 2, // a snapshot, and the failure which shows that there is no other
    MOST_WRITES = 2 * RING_MOST_READERS,
    ENTRIES = READS_A_SOCKET * RING_MOST_READERS + MOST_WRITES,
    OUTBOX_BYTES = 4 * TRANSPORT_DATAGRAM_BYTES,
    // A longer datagram shows by its size. The rest keeps the buffers in different sets of a cache.
    READ_BYTES = TRANSPORT_DATAGRAM_BYTES + 192,
};

typedef struct ring_read {
    int results[READS_A_SOCKET]; // a size, or less than 0 for an error
    uint8_t bytes[READS_A_SOCKET][READ_BYTES];
} ring_read;

struct ring {
    struct io_uring uring;
    unsigned readers, writes;
    size_t outbox_size;
    uint8_t outbox[OUTBOX_BYTES];
    ring_read reads[RING_MOST_READERS];
};

static bool make_places(ring *r, size_t count) {
    int *empty = malloc(count * sizeof *empty);
    for (size_t i = 0; empty && i < count; i++) empty[i] = -1;
    bool made = empty && io_uring_register_files(&r->uring, empty, (unsigned)count) == 0;
    free(empty);
    return made;
}

ring *ring_create(size_t places) {
    ring *r = calloc(1, sizeof *r);
    struct io_uring_params granted = {0};
    if (!r || io_uring_queue_init_params(ENTRIES, &r->uring, &granted) != 0) {
        free(r);
        return NULL;
    }
    // This feature marks Linux 5.12, which has all that is used here.
    if (granted.features & IORING_FEAT_NATIVE_WORKERS && make_places(r, places)) return r;
    ring_destroy(r);
    return NULL;
}

void ring_destroy(ring *r) {
    if (r) io_uring_queue_exit(&r->uring);
    free(r);
}

// A write that fails is a lost datagram, as on any network.
void ring_run(ring *r) {
    if (!r) return;
    for (unsigned left = r->readers * READS_A_SOCKET + r->writes; left > 0;) {
        int status = io_uring_submit_and_wait(&r->uring, left);
        if (status < 0 && status != -EINTR && status != -EAGAIN && status != -EBUSY) abort();
        unsigned head, done = 0;
        struct io_uring_cqe *completion;
        io_uring_for_each_cqe(&r->uring, head, completion) {
            int *result = io_uring_cqe_get_data(completion);
            if (result) *result = completion->res;
            done++;
        }
        io_uring_cq_advance(&r->uring, done);
        left -= done;
    }
    r->readers = r->writes = 0;
    r->outbox_size = 0;
}

static uint8_t *queue_write(void *context, size_t size) {
    const ring_socket *s = context;
    ring *r = s->ring;
    assert(size <= OUTBOX_BYTES && r->readers == 0);
    if (r->writes == MOST_WRITES || size > OUTBOX_BYTES - r->outbox_size) ring_run(r);
    uint8_t *room = r->outbox + r->outbox_size;
    r->outbox_size += size;
    r->writes++;
    struct io_uring_sqe *entry = io_uring_get_sqe(&r->uring);
    io_uring_prep_send(entry, (int)s->place, room, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    io_uring_sqe_set_flags(entry, IOSQE_FIXED_FILE);
    io_uring_sqe_set_data(entry, NULL);
    return room;
}

void ring_queue_read(ring_socket *s) {
    ring *r = s->ring;
    if (!r) return;
    assert(r->readers < RING_MOST_READERS && !s->read);
    s->read = &r->reads[r->readers++];
    for (int i = 0; i < READS_A_SOCKET; i++) {
        struct io_uring_sqe *entry = io_uring_get_sqe(&r->uring);
        io_uring_prep_recv(entry, (int)s->place, s->read->bytes[i], READ_BYTES, MSG_DONTWAIT);
        io_uring_sqe_set_flags(entry, IOSQE_FIXED_FILE);
        io_uring_sqe_set_data(entry, &s->read->results[i]);
    }
}

void ring_deliver(ring_socket *s) {
    const ring_read *read = s->read;
    if (!read) return;
    s->read = NULL;
    for (int i = 0; i < READS_A_SOCKET; i++) {
        if (read->results[i] >= 0)
            transport_deliver(s->transport, read->bytes[i], (size_t)read->results[i]);
    }
    // Otherwise the transport reads the rest for itself.
    if (read->results[READS_A_SOCKET - 1] == -EAGAIN) transport_note_empty(s->transport);
}

// A connected socket takes only the server's datagrams, and its route is looked up only once.
void ring_attach(ring_socket *s, ring *r, unsigned place, transport *t) {
    *s = (ring_socket){0};
    if (!r) return;
    transport_address server = transport_peer_address(t, 0);
    struct sockaddr_in name = {
        .sin_family = AF_INET, .sin_port = htons(server.port), .sin_addr = {htonl(server.ip)}};
    int socket = (int)transport_socket(t);
    if (connect(socket, (struct sockaddr *)&name, sizeof name) != 0 ||
        io_uring_register_files_update(&r->uring, place, &socket, 1) != 1)
        return;
    *s = (ring_socket){r, t, place, NULL};
    transport_set_outlet(t, queue_write, s);
}

void ring_detach(ring_socket *s) {
    if (!s->ring) return;
    ring_run(s->ring);
    transport_set_outlet(s->transport, NULL, NULL);
    io_uring_register_files_update(&s->ring->uring, s->place, &(int){-1}, 1);
    *s = (ring_socket){0};
}
