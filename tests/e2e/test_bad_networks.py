"""Real programs over real ENet, on links and among strangers that misbehave."""

import json
import os
import random
import signal
import socket
import struct
import time
from pathlib import Path

import enet

from harness import BUILD, run, wait_for
from relay import Relay

# The full check is a minute: LOCKON_RELAY_SECONDS=60.
RELAY_S = int(os.environ.get("LOCKON_RELAY_SECONDS", 6))


def report_of(bots):
    """Its exit code also judges the generator's own pace, which a loaded machine may spoil."""
    bots.stop(code=None)
    return json.loads(bots.stdout)


def test_nobody_is_dropped_at_150_ms_and_20_percent_loss(lockond, secret):
    server = lockond("--secret-file", secret)
    with Relay(server.port, 0.15, jitter_s=0.03, loss=0.2, duplication=0.02) as relay:
        done = run("lockon", "bots", relay.address, "--secret-file", secret, "--players", 12,
                   "--cheaters", 2, "--duration", f"{RELAY_S}s", "--json", code=None,
                   timeout=RELAY_S + 60)
    report = json.loads(done.stdout)
    print({key: report[key] for key in ("honestAttacks", "forgedAttacks", "snapshots")})
    assert 0.18 < relay.lost / len(relay.datagrams) < 0.22
    assert (report["joined"], report["dropped"], report["switchSeqGaps"]) == (12, 0, 0)
    assert report["honestAttacks"]["accepted"] > 0 and report["forgedAttacks"]["accepted"] == 0
    assert server.metric("lockon_disconnects_total", reason="timedOut") == 0


def test_a_client_with_uneven_frames_gets_99_percent_of_snapshots(lockond, spawn):
    """Slow frames look like a rising round trip, which ENet's throttle answers with loss."""
    server = lockond()
    bots = spawn("lockon", "bots", server.address, "--players", 2, "--json")
    server.wait_for_players(2)
    chance = random.Random(1)
    for _ in range(40):
        bots.signal(signal.SIGSTOP)
        time.sleep(chance.uniform(0, 0.12))  # the fault itself
        bots.signal(signal.SIGCONT)
        time.sleep(chance.uniform(0.01, 0.06))
    sent = server.metric("lockon_snapshots_total")
    wait_for(lambda: server.metric("lockon_snapshots_total") > sent + 30, "more snapshots")
    sent = server.metric("lockon_snapshots_total")
    assert report_of(bots)["snapshots"]["received"] >= 0.99 * sent - 4  # those in flight


def test_a_spectator_that_stops_reading_is_dropped_at_the_cap_and_nobody_notices(lockond, spawn):
    server = lockond(settings="limits: {queuedBytes: 65536}\nspectators: {stateRate: 60}\n"
                              "network: {silenceTimeout: 100 s}\n")
    bots = spawn("lockon", "bots", server.address, "--players", 8, "--json")
    server.wait_for_players(8)
    spectator = spawn("lockon", "spectate", server.address, "--json")
    spectator.wait_for_text('"state"')
    spectator.signal(signal.SIGSTOP)
    wait_for(lambda: server.metric("lockon_spectators") == 0, "the spectator to be dropped")
    assert server.metric("lockon_transport_drops_total", cause="backlog") == 1
    assert report_of(bots)["dropped"] == 0


def connect_datagram(number):
    """ENet's first datagram, which asks for a slot."""
    return struct.pack(">HH BBH HBB 10I", 0x8fff, 0, 0x82, 0xff, 1, 0, 0xff, 0xff,
                       1400, 32768, 2, 0, 0, 5000, 2, 2, number, 0)


def send_junk(server, chance):
    """Waits after each batch, so that the server's socket loses none of it."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as stranger:
        for _ in range(10):
            batch = [chance.randbytes(chance.randrange(1400)) for _ in range(40)]
            batch += [connect_datagram(chance.getrandbits(32)) for _ in range(60)]
            batch.append(chance.randbytes(chance.randrange(5000, 60000)))
            until = server.metric("lockon_transport_drops_total") + 40
            for datagram in batch:
                stranger.sendto(datagram, ("127.0.0.1", server.port))
            wait_for(lambda: server.metric("lockon_transport_drops_total") >= until, "the drops")


def say_junk(server, chance):
    """Finishes ENet's handshake, and then says nothing that is a hello."""
    host = enet.Host(None, 4, 2, 0, 0)
    sizes = [5, 1200, 2000, 100000]
    for _ in sizes:
        host.connect(enet.Address(b"127.0.0.1", server.port), 2)
    refused = server.metric("lockon_disconnects_total", reason="malformed")

    def speak():
        while (event := host.service(1)).type != enet.EVENT_TYPE_NONE:
            if event.type == enet.EVENT_TYPE_CONNECT:
                junk = chance.randbytes(sizes.pop())
                event.peer.send(0, enet.Packet(junk, enet.PACKET_FLAG_RELIABLE))
        return server.metric("lockon_disconnects_total", reason="malformed") >= refused + 3
    wait_for(speak, "three refusals")


def test_garbage_oversized_and_half_open_traffic_drops_no_bot_and_grows_no_memory(lockond, spawn):
    server = lockond()
    bots = spawn("lockon", "bots", server.address, "--players", 4, "--mix", "idler", "--json")
    server.wait_for_players(4)
    chance = random.Random(1)
    resident = []
    for _ in range(8):
        send_junk(server, chance)
        say_junk(server, chance)
        resident.append(server.resident_bytes)
    # The first rounds touch memory that was set aside at the start. ASan holds on to what is freed.
    if "asan" not in Path(f"/proc/{server.pid}/maps").read_text():
        assert resident[-1] - resident[1] <= 256 << 10, resident
    for cause, least in ("garbage", 3000), ("oversized", 80), ("full", 4000):
        assert server.metric("lockon_transport_drops_total", cause=cause) >= least, cause
    assert len(server.stderr.splitlines()) < 60

    spawn(BUILD / "tests/bin/example_client", server.address).wait_for_text("spawned")
    report = report_of(bots)
    assert (report["joined"], report["dropped"]) == (4, 0)
    server.stop()
