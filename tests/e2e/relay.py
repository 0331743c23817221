"""A loopback UDP relay that delays, loses and repeats datagrams, ENet's own included."""

import heapq
import itertools
import random
import selectors
import socket
import threading
import time


class Relay:
    """Stands in front of a port on 127.0.0.1. Each direction has half of the round trip."""

    def __init__(self, port, round_trip_s=0.0, jitter_s=0.0, loss=0.0, duplication=0.0, seed=1):
        self._server = ("127.0.0.1", port)
        self._delay_s = ((round_trip_s - jitter_s) / 2, (round_trip_s + jitter_s) / 2)
        self._loss, self._duplication = loss, duplication
        self._random = random.Random(seed)
        self._selector = selectors.DefaultSelector()
        self._front = self._open(client=None)
        self._backs = {}  # a socket towards the server for each client's address
        self._due, self._numbers = [], itertools.count()
        self._stopping = False
        self._thread = threading.Thread(target=self._run)
        self.address = f"127.0.0.1:{self._front.getsockname()[1]}"
        self.datagrams = []  # all that came, from either side
        self.lost = 0

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stopping = True
        self._thread.join()
        self._selector.close()
        for opened in (self._front, *self._backs.values()):
            opened.close()

    def _open(self, client):
        opened = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        opened.bind(("127.0.0.1", 0))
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
        for _ in range(1 + (self._random.random() < self._duplication)):
            due = time.monotonic() + self._random.uniform(*self._delay_s)
            heapq.heappush(self._due, (due, next(self._numbers), data, *route))

    def _run(self):
        while not self._stopping:
            while self._due and self._due[0][0] <= time.monotonic():
                _, _, data, through, to = heapq.heappop(self._due)
                through.sendto(data, to)
            wait_s = self._due[0][0] - time.monotonic() if self._due else 0.05
            for key, _ in self._selector.select(wait_s):
                self._take(key.fileobj, key.data)
