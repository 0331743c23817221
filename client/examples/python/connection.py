"""A player's connection: "Transport", "Handshake" and "Input" in docs/protocol.md."""

import os
import time
from typing import Any

import enet
import msgpack

from sealing import SUITES, Seal, split_pass
from world import Event, World, padded

VERSION = 1
HELLO, CHALLENGE, REFUSAL, PROOF, WELCOME, JOIN, INPUT, SNAPSHOT, GOODBYE = range(9)
RELIABLE, UNRELIABLE = 0, 1
PATIENCE_S = 10


class Closed(Exception):
    def __init__(self, reason: str, cause: str) -> None:
        super().__init__(f"{cause} ({reason})")
        self.reason = reason


class Connection:
    """Takes a seat, or raises Closed, as any later call may."""

    def __init__(self, host: str, port: int, name: str = "", ticket: str = "") -> None:
        self._host = enet.Host(None, 1, 2, 0, 0)
        # pyenet cannot turn the throttle off, but the server's setting reaches both ends.
        self._peer = self._host.connect(enet.Address(host.encode(), port), 2)
        self._inputs: list[list[Any]] = []
        self._input_count = 0
        while self._wait().type != enet.EVENT_TYPE_CONNECT:
            pass
        self.seal = self._shake_hands(name, ticket)
        self.send([PROOF])
        self.arena, self.player_id, self.tick_rate, snapshot_ticks = self._welcome()[1:5]
        self.world = World(self.tick_rate, snapshot_ticks)
        self.send([JOIN])
        self._heard_at = time.monotonic()

    def send(self, message: list[Any], channel: int = RELIABLE) -> None:
        self._send_bytes(channel, self.seal.seal(channel, msgpack.packb(message)))

    def send_input(self, values: list[Any]) -> None:
        """Call it once a tick. It repeats the inputs that the server may not have."""
        self._input_count += 1
        world = self.world
        unreceived = max(1, min(8, self._input_count - world.inputs_received))
        self._inputs = (self._inputs + [values])[-unreceived:]
        self.send([INPUT, world.tick, world.kept, world.event_count, self._input_count,
                   self._inputs], UNRELIABLE)

    def receive(self, until: float) -> list[Event]:
        """Applies snapshots until that time.monotonic(), and returns their events."""
        events: list[Event] = []
        while (arrival := self._service(until)) is not None:
            if (message := self._open(arrival)) and message[0] == SNAPSHOT:
                events += self.world.apply(message[1:])
        if time.monotonic() > self._heard_at + PATIENCE_S:
            raise Closed("timedOut", "the server fell silent")
        return events

    def close(self) -> None:
        if self._peer.state == enet.PEER_STATE_CONNECTED:
            self.send([GOODBYE, "left", ""])
            self._peer.disconnect_now()

    def _shake_hands(self, name: str, ticket: str) -> Seal:
        public, key = split_pass(ticket) if ticket else ("", b"")
        hello = msgpack.packb([HELLO, VERSION, os.urandom(16), [], name, public])
        self._send_bytes(RELIABLE, hello)
        challenge = self._wait().packet.data
        _, _nonce, suite = padded(self._read(challenge, ends=REFUSAL), 3)
        if suite not in SUITES or (ticket and suite == "open"):
            raise Closed("forbidden", f"the server offers the suite {suite!r}")
        return Seal(suite, key, hello, challenge)

    def _welcome(self) -> list[Any]:
        while True:
            arrival = self._wait()
            if arrival.packet.data[:1] != b"\0":
                self._read(arrival.packet.data, ends=REFUSAL)
            elif (message := self._open(arrival)) and message[0] == WELCOME:
                return message

    def _open(self, arrival: Any) -> list[Any] | None:
        body = self.seal.open(arrival.channelID, arrival.packet.data)
        if body is None:
            return None
        self._heard_at = time.monotonic()
        return self._read(body, ends=GOODBYE)

    @staticmethod
    def _read(body: bytes, ends: int) -> list[Any]:
        message: list[Any] = msgpack.unpackb(body)
        if message[0] == ends:
            raise Closed(*padded(message[1:], 2))
        return message

    def _send_bytes(self, channel: int, data: bytes) -> None:
        flags = enet.PACKET_FLAG_RELIABLE if channel == RELIABLE else 0
        self._peer.send(channel, enet.Packet(data, flags))
        self._host.flush()

    def _service(self, until: float) -> Any:
        arrival = self._host.service(max(0, round((until - time.monotonic()) * 1000)))
        if arrival.type == enet.EVENT_TYPE_DISCONNECT:
            raise Closed("disconnected", "the connection was lost")
        return None if arrival.type == enet.EVENT_TYPE_NONE else arrival

    def _wait(self) -> Any:
        if (arrival := self._service(time.monotonic() + PATIENCE_S)) is None:
            raise Closed("timedOut", "the server does not answer")
        return arrival
