"""The compact coding, as docs/compact.md gives it, against its vectors and the real daemon."""

import contextlib
import hashlib
import json
import random
import sys
import time

import msgpack
import pytest

import compact
from harness import ROOT

sys.path.insert(0, str(ROOT / "client/examples/python"))
import connection  # noqa: E402
import hunter  # noqa: E402

VECTORS = ROOT / "proto/vectors"


def state_of(decoder, events):
    """What a vector gives after each snapshot."""
    return {
        "header": [decoder.tick, decoder.applied, decoder.waiting, decoder.slack],
        "slots": {name: list(decoder.newest(name)) for name in compact.TABLES},
        "records": [[name, slot, row] for name in compact.TABLES
                    for slot, (tick, row) in decoder.newest(name).items() if tick == decoder.tick],
        "marks": decoder.marks, "effects": decoder.effects, "events": events,
        "acknowledgement": [decoder.tick, decoder.kept, decoder.event_count],
    }


class CompactConnection(connection.Connection):
    """The example's connection, asking for the feature. Its `world` is a compact.Decoder."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.world = compact.Decoder(self.tick_rate, self.world.snapshot_ticks)

    def _send_bytes(self, channel, data):
        if not hasattr(self, "seal"):  # only the hello comes before it, and `open` does not sign it
            hello = msgpack.unpackb(data)
            hello[3] = ["compact"]
            data = msgpack.packb(hello)
        super()._send_bytes(channel, data)


def test_the_model_is_the_one_that_clients_were_built_with():
    digest = hashlib.sha256(json.dumps(compact.MODEL).encode()).hexdigest()
    assert digest == "3205885668650987f2c93ae800313019755036549714b13aa435b9e33522a247"


@pytest.mark.parametrize("name", ["played", "drawn"])
def test_the_page_agrees_with_the_vectors(name):
    run = json.loads((VECTORS / "compact.json").read_text())[name]
    decoder = compact.Decoder(run["tickRate"], run["snapshotTicks"])
    for step in run["snapshots"]:
        events = decoder.apply(msgpack.unpackb(bytes.fromhex(step.pop("bytes")))[1:])
        assert state_of(decoder, events) == step
    assert decoder.event_count > 10


def test_a_compact_client_is_told_just_what_a_plain_one_is(lockond, spawn):
    # On one team, both are sent the same version of each ally, and hear all that allies do.
    server = lockond("--set", "extends=mechs", "--set", "match.mode=pve", "--set", "match.fill=0",
                     "--set", "match.teams=[players, enemies]",
                     "--set", "enemies={foe: {class: striker, count: 4}}")
    spawn("lockon", "bots", server.address, "--players", 4)
    with contextlib.ExitStack() as stack:
        plain, small = (stack.enter_context(contextlib.closing(kind("127.0.0.1", server.port)))
                        for kind in (connection.Connection, CompactConnection))
        rows, events, sizes = ({"plain": {}, "compact": {}} for _ in range(3))
        record(plain, small, rows, events, sizes)
        deadline, number = time.monotonic() + 60, 0
        while len(common(rows)) < 2000 or not {4, 6, 7, 9} <= {key[1] for key in common(events)}:
            assert time.monotonic() < deadline, (len(common(rows)), common(events))
            for _ in range(30):
                number += 1
                plain.send_input(hunter.decide(plain.world, number))
                small.send_input([0, 32 * (number % 50 == 0), 60, 30, number * 70 % 36000, 0])
                plain.receive(time.monotonic())
                small.receive(time.monotonic() + 1 / 60)

    for key in common(rows):
        assert rows["compact"][key] == rows["plain"][key], key
    for key in common(events):
        assert events["compact"][key] == events["plain"][key]
    mean = {coding: sum(of.values()) / len(of) for coding, of in sizes.items()}
    assert mean["compact"] < 0.6 * mean["plain"]
    assert server.metric("lockon_session_drops_total", cause="badAck") == 0


def common(by_coding):
    return by_coding["plain"].keys() & by_coding["compact"].keys()


def record(plain, small, rows, events, sizes):
    """Notes what each connection decodes. The compact one loses a tenth of its snapshots."""
    apply_plain, apply_compact, chance = plain.world.apply, small.world.apply, random.Random(1)

    def note_events(coding, told):
        # Two of a kind in one tick need not both reach both, so a projectile's id is in the key.
        for tick, kind, *values in told:
            if kind in (4, 6, 7, 9) and values[0] not in (0, plain.player_id, small.player_id):
                events[coding][tick, kind, values[1], values[3], *values[5:] * (kind == 4)] = values

    def take_plain(values):
        before, tick = plain.world.event_count, values[0]
        named = apply_plain(values)
        sizes["plain"][tick] = len(msgpack.packb(values))
        for name in "actors", "projectiles":
            for slot, kept in plain.world.tables[name].slots.items():
                if tick in kept:
                    rows["plain"][name, slot, tick] = list(kept[tick].values())
        fresh = plain.world.event_count - before
        note_events("plain", [[tick - age, *rest] for age, *rest in values[9][-fresh:] if fresh])
        return named

    def take_compact(values):
        if chance.random() < 0.1:
            return []
        note_events("compact", apply_compact(values))
        sizes["compact"][small.world.tick] = len(msgpack.packb(values))
        for name in "actors", "projectiles":
            width = len(plain.world.tables[name].fields)
            for slot, (tick, row) in small.world.newest(name).items():
                rows["compact"][name, slot, tick] = row[:width]
        return []

    plain.world.apply, small.world.apply = take_plain, take_compact
