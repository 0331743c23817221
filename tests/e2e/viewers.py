"""Those who watch: a WebSocket viewer, and an observer that publishes a camera."""

import contextlib
import ctypes
import json
import socket
import threading
import time
import urllib.parse

import websocket

from harness import BUILD, PATIENCE_S, run, wait_for


def spectator_ticket(secret, *flags):
    return run("lockon", "ticket", "--secret-file", secret, "--name", "caster",
               "--role", "spectator", *flags).stdout.strip()


class Dismissed(Exception):
    def __init__(self, code, reason):
        super().__init__(code, reason)
        self.code, self.reason = code, reason


class Viewer:
    """Reads /feed. `seen` holds every message so far."""

    def __init__(self, port, receive_buffer=None, **query):
        link = socket.socket()
        if receive_buffer:
            link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        link.settimeout(PATIENCE_S)
        link.connect(("127.0.0.1", port))
        url = f"ws://127.0.0.1:{port}/feed?{urllib.parse.urlencode(query)}"
        self.socket = websocket.create_connection(url, socket=link, skip_utf8_validation=True)
        self.seen = []

    def next(self):
        opcode, data = self.socket.recv_data()
        if opcode == websocket.ABNF.OPCODE_CLOSE:
            raise Dismissed(int.from_bytes(data[:2], "big"), data[2:].decode())
        self.seen.append(json.loads(data))
        return self.seen[-1]

    def until(self, kind, condition=lambda message: True):
        deadline = time.monotonic() + PATIENCE_S
        while not ((message := self.next())["type"] == kind and condition(message)):
            assert time.monotonic() < deadline, f"no such {kind}; the last message was {message}"
        return message

    def dismissal(self):
        try:
            self.until("nothing")
        except Dismissed as dismissed:
            return dismissed

    def send(self, **order):
        self.socket.send(json.dumps(order))


class _Options(ctypes.Structure):
    _fields_ = [(name, ctypes.c_char_p) for name in
                ("address", "name", "ticket", "class_name", "map_cache", "arena_name")] + [
        ("arena", ctypes.c_uint32), ("timeout_ms", ctypes.c_uint32), ("spectator", ctypes.c_bool)]


class _Pose(ctypes.Structure):
    _fields_ = [(name, ctypes.c_float * 3) for name in ("position", "forward", "up")] + [
        ("fov_deg", ctypes.c_float), ("player_id", ctypes.c_uint32)]


class Observer(threading.Thread):
    """A spectator on the installed client library, which keeps publishing its last pose."""

    def __init__(self, address, ticket):
        super().__init__()
        self._options = _Options(address.encode(), b"observer", ticket.encode(), spectator=True)
        self._pose, self._stopping, self.poses_sent = None, False, 0

    def look(self, position, forward, fov=60, player_id=0):
        self._pose = _Pose(tuple(position), tuple(forward), (0, 1, 0), fov, player_id)
        sent = self.poses_sent
        wait_for(lambda: self.poses_sent > sent + 5, "the observer's poses")

    def run(self):
        def now():
            return ctypes.c_int64(time.monotonic_ns() // 1000)

        def sized(value):
            return ctypes.byref(value), ctypes.c_size_t(ctypes.sizeof(value))

        active = 2
        library = ctypes.CDLL(str(next(BUILD.rglob("liblockon-client.so"))))
        library.lockon_client_connect.restype = ctypes.c_void_p
        client = ctypes.c_void_p(library.lockon_client_connect(*sized(self._options), now(), None))
        while not self._stopping:
            if library.lockon_client_update(client, now()) == active and self._pose:
                library.lockon_client_set_observer_pose(client, *sized(self._pose))
                self.poses_sent += 1
            library.lockon_client_wait(client, 15)
        library.lockon_client_destroy(client)

    @contextlib.contextmanager
    def running(self):
        self.start()
        try:
            yield self
        finally:
            self._stopping = True
            self.join()
