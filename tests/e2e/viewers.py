"""Those who watch: a WebSocket viewer, and an observer that publishes a camera."""

import json
import socket
import subprocess
import time
import urllib.parse

import websocket

from harness import PATIENCE_S, run


def spectator_ticket(secret, *flags):
    return run("lockon", "ticket", "--secret-file", secret, "--name", "caster",
               "--role", "spectator", *flags).stdout.strip()


class Dismissed(Exception):
    def __init__(self, code, reason):
        super().__init__(code, reason)
        self.code, self.reason = code, reason


class Viewer:
    """Reads /feed. `seen` holds every message so far."""

    def __init__(self, port, receive_buffer=None, source=None, handshake=None, **query):
        """`handshake` holds options of websocket-client, such as `origin`, `host` and `header`."""
        link = socket.socket()
        if source:
            link.bind((source, 0))
        if receive_buffer:
            link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        link.settimeout(PATIENCE_S)
        link.connect(("127.0.0.1", port))
        url = f"ws://127.0.0.1:{port}/feed?{urllib.parse.urlencode(query)}"
        self.socket = websocket.create_connection(url, socket=link, skip_utf8_validation=True,
                                                  **handshake or {})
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


class Observer:
    """`lockon spectate --camera -`, which keeps publishing its last pose."""

    def __init__(self, spawn, address, ticket):
        self.process = spawn("lockon", "spectate", address, "--ticket", ticket, "--camera", "-",
                             stdin=subprocess.PIPE, bufsize=0)
        self.process.wait_for_text("arena 1")

    def look(self, position, forward, **more):
        pose = {"position": position, "forward": forward, **more}
        self.process.popen.stdin.write(json.dumps(pose).encode() + b"\n")
