"""A second implementation of the protocol, from its page alone, against the real daemon."""

import contextlib
import gc
import json
import os
import socket
import sys

import enet
import msgpack
import pytest

from harness import ROOT, free_port, run

EXAMPLE = ROOT / "client/examples/python"
sys.path.insert(0, str(EXAMPLE))
import connection  # noqa: E402
import hunter  # noqa: E402
import sealing  # noqa: E402
import world  # noqa: E402


def vectors(name):
    return json.loads((ROOT / f"proto/vectors/{name}.json").read_text())


@pytest.mark.parametrize("suite", sealing.SUITES)
def test_it_joins_undoes_deltas_locks_fires_and_hits(suite, lockond, spawn, secret):
    guard = [] if suite == "open" else ["--secret-file", secret]
    server = lockond(*guard)
    spawn("lockon", "bots", server.address, "--players", 15, "--mix", "idler", *guard)
    ticket = guard and run("lockon", "ticket", *guard, "--name", "ana", "--suite", suite).stdout
    seen = {}
    with contextlib.closing(connection.Connection("127.0.0.1", server.port, "ana", ticket)) as link:
        for event in hunter.hunt(link, 60):
            seen[event["type"]] = event
            if event["type"] == "damage":
                break
        assert link.seal.suite == suite
        assert link.world.tables["actors"].deltas > 10

        # Two tables hold its position, each undone from its own chain of deltas.
        own = link.world.rows("own")[0]
        me, = (row for row in link.world.rows("actors").values() if row["id"] == own["actorId"])
        assert all(abs(own[axis] / 1024 - me[axis] / 128) < 0.02 for axis in "xz")
    assert {"lock", "attack", "launched", "damage"} <= set(seen)
    hit = seen["damage"]
    assert hit["verdict"] == 0 and hit["amount"] > 0 and hit["lockTargetId"] and hit["switchSeq"]
    assert server.metric("lockon_session_drops_total", cause="malformed") == 0


def test_another_version_is_refused_in_one_line(lockond, monkeypatch):
    monkeypatch.setattr(connection, "VERSION", 2)
    with pytest.raises(connection.Closed, match=r"^[^\n]*\b2\b[^\n]*\(version\)$"):
        connection.Connection("127.0.0.1", lockond().port)


def test_the_ten_line_issuer_admits_the_program(lockond, spawn, secret):
    server = lockond("--secret-file", secret)
    program = [sys.executable, EXAMPLE / "hunter.py", server.address]
    assert "ticketNeeded" in run(*program, code=1).stderr
    ticket = run(sys.executable, EXAMPLE / "issue_ticket.py", secret, "bo").stdout
    spawn(*program, env={**os.environ, "LOCKON_TICKET": ticket}).wait_for_text('"name": "bo"')


@pytest.mark.parametrize("suite", ["chacha20poly1305", "hmacSha256"])  # it asks for no other
def test_it_agrees_with_the_sealing_vectors(suite):
    case, = (case for case in vectors("sealing")["cases"] if case["suite"] == suite)
    key = sealing.split_pass(case["pass"])[1]
    seal = sealing.Seal(case["suite"], key, bytes.fromhex(case["hello"]),
                        bytes.fromhex(case["challenge"]))
    assert (seal.client_key.hex(), seal.server_key.hex()) == (case["clientKey"], case["serverKey"])
    for vector in case["messages"]:
        channel = vector["channel"]
        body, message = bytes.fromhex(vector["body"]), bytes.fromhex(vector["message"])
        if vector["from"] == "client":
            assert seal.seal(channel, body) == message
        else:
            assert seal.open(channel, message[:-1] + bytes([message[-1] ^ 1])) is None
            assert seal.open(channel, message) == body
            assert seal.open(channel, message) is None


def test_it_agrees_with_the_snapshot_vectors():
    run_of_snapshots = vectors("snapshots")
    decoded = world.World(run_of_snapshots["tickRate"], run_of_snapshots["snapshotTicks"])
    for vector in run_of_snapshots["snapshots"]:
        events = decoded.apply(msgpack.unpackb(bytes.fromhex(vector["bytes"]))[1:])
        assert [event["tick"] for event in events] == [event[0] for event in vector["events"]]
        assert vector["acknowledgement"] == {"seenTick": decoded.tick, "kept": decoded.kept,
                                             "eventCount": decoded.event_count}
        for name, table in decoded.tables.items():
            newest = [{"slot": slot, "tick": max(rows), "row": list(rows[max(rows)].values())}
                      for slot, rows in sorted(table.slots.items())]
            assert newest == vector[name], vector["name"]


def test_a_client_that_crashed_plays_again_from_the_same_port(lockond, monkeypatch):
    # As behind a NAT, while the server still sends the old session's snapshots to that port.
    server = lockond()
    own, make_host = enet.Address(b"127.0.0.1", free_port(socket.SOCK_DGRAM)), enet.Host
    monkeypatch.setattr(enet, "Host", lambda _, *rest: make_host(own, *rest))
    for name in "ana", "bo", "cy":
        link = connection.Connection("127.0.0.1", server.port, name)
        for _ in hunter.hunt(link, 1):
            pass
        own_id = link.world.rows("own")[0]["actorId"]
        assert [row["playerId"] for row in link.world.rows("actors").values()
                if row["id"] == own_id] == [link.player_id]
        del link  # with no goodbye
        gc.collect()
