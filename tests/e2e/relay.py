"""A loopback UDP relay that delays, loses, repeats and queues datagrams, ENet's own included."""

import heapq
import itertools
import random
import selectors
import socket
import threading
import time


class Relay:
    """Stands in front of a port on 127.0.0.1. Each direction has half of the round trip.

    `down_bits_s` narrows the way to each client, behind a queue of `queue_s`, and may be changed.
    """

    def __init__(self, port, round_trip_s=0.0, jitter_s=0.0, loss=0.0, duplication=0.0, seed=1,
                 down_bits_s=None, queue_s=1.0):
        self._server = ("127.0.0.1", port)
        self._delay_s = ((round_trip_s - jitter_s) / 2, (round_trip_s + jitter_s) / 2)
        self._loss, self._duplication = loss, duplication
        self._random = random.Random(seed)
        self._selector = selectors.DefaultSelector()
        self._source, self._moving_to = "127.0.0.1", None
        self._moved = threading.Semaphore(0)
        self._front = self._open(client=None)
        self._backs = {}  # a socket towards the server for each client's address
        self._retired = []  # of those, the ones that have been replaced
        self._queue_s, self._free_at = queue_s, {}
        self._due, self._numbers = [], itertools.count()
        self._stopping = False
        self._thread = threading.Thread(target=self._run)
        self.address = f"127.0.0.1:{self._front.getsockname()[1]}"
        self.datagrams = []  # all that came, from either side
        self.from_clients = []  # those of them that have been passed on to the server
        self.lost = 0
        self.down_bits_s = down_bits_s
        self.down_bytes = 0  # that the server has sent, with their IP and UDP headers

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stopping = True
        self._thread.join()
        self._selector.close()
        for opened in (self._front, *self._backs.values(), *self._retired):
            opened.close()

    def move(self, source="127.0.0.1"):
        """Gives every client a new port at that loopback address, unannounced, as a NAT does."""
        self._moving_to = source
        self._moved.acquire()

    def _move(self):
        self._source, self._moving_to = self._moving_to, None
        for opened in self._backs.values():
            self._selector.unregister(opened)
            self._retired.append(opened)
        self._backs.clear()
        self._moved.release()

    def _pass_bottleneck(self, client, size):
        """Returns when the datagram is through, or None if the queue is full."""
        now = time.monotonic()
        self.down_bytes += size
        if not self.down_bits_s:
            return now
        begins = max(now, self._free_at.get(client, now))
        if begins - now > self._queue_s:
            return None
        self._free_at[client] = begins + 8 * size / self.down_bits_s
        return self._free_at[client]

    def _open(self, client):
        opened = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        opened.bind((self._source, 0))
        self._selector.register(opened, selectors.EVENT_READ, client)
        return opened

    def _take(self, source, client):
        data, sender = source.recvfrom(65536)
        self.datagrams.append(data)
        if not client and sender not in self._backs:
            self._backs[sender] = self._open(sender)
        route = (self._front, client) if client else (self._backs[sender], self._server)
        if self._random.random() < self._loss:
            self.lost += 1
            return
        through_at = self._pass_bottleneck(client, len(data) + 28) if client else time.monotonic()
        if through_at is None:
            return
        for _ in range(1 + (self._random.random() < self._duplication)):
            due = through_at + self._random.uniform(*self._delay_s)
            heapq.heappush(self._due, (due, next(self._numbers), data, *route))

    def _run(self):
        while not self._stopping:
            while self._due and self._due[0][0] <= time.monotonic():
                _, _, data, through, to = heapq.heappop(self._due)
                through.sendto(data, to)
                if to == self._server:
                    self.from_clients.append(data)
            if self._moving_to:
                self._move()
            wait_s = self._due[0][0] - time.monotonic() if self._due else 0.05
            for key, _ in self._selector.select(wait_s):
                self._take(key.fileobj, key.data)
