"""The game port among strangers, at its limit, and on a host with several addresses."""

import json
import os
import socket
import sys
import time

import enet
import msgpack
import pytest

from harness import PATIENCE_S, ROOT, run, wait_for

sys.path.insert(0, str(ROOT / "client/examples/python"))
from connection import (CHALLENGE, HELLO, PROOF, REFUSAL, VERSION, WELCOME, Closed,  # noqa: E402
                        Connection)
from sealing import Seal  # noqa: E402


def ticket(secret, name):
    return run("lockon", "ticket", "--secret-file", secret, "--name", name).stdout.strip()


def service(host):
    while (event := host.service(0)).type != enet.EVENT_TYPE_NONE:
        yield event


def connect(host, server):
    return host.connect(enet.Address(b"127.0.0.1", server.port), 2)


def test_datagrams_of_every_size_are_counted_and_players_play_on(lockond, spawn):
    server = lockond()
    bots = spawn("lockon", "bots", server.address, "--players", 4, "--duration", "2s", "--json")
    server.wait_for_players(4)
    before = server.metric("lockon_transport_drops_total", cause="garbage")
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as stranger:
        for size in [0, 0, 0, 1, 4096, 4097] * 15:
            stranger.sendto(bytes(size), ("127.0.0.1", server.port))
    wait_for(lambda: server.metric("lockon_transport_drops_total", cause="oversized") == 15)
    assert server.metric("lockon_transport_drops_total", cause="garbage") >= before + 75
    bots.wait(code=None)
    assert json.loads(bots.stdout)["joined"] == 4


def test_a_server_on_every_address_is_joined_by_its_second(lockond, secret):
    server = lockond("--bind", "0.0.0.0", "--secret-file", secret)
    player = Connection("127.0.0.2", server.port, ticket=ticket(secret, "ana"))
    wait_for(lambda: player.receive(time.monotonic() + 0.05) or player.world.tick > 0, "a snapshot")


def test_silent_connections_from_five_addresses_give_way_to_ticket_holders(lockond, secret):
    server = lockond("--secret-file", secret, settings="""
        limits: {limitLoopback: true}
        network: {handshakeTimeout: 60 s, silenceTimeout: 60 s}""")
    crowds = [enet.Host(enet.Address(b"127.0.0.%d" % n, 0), 32, 2, 0, 0) for n in range(10, 15)]

    def press():
        for crowd in crowds:
            for _ in service(crowd):
                pass
            if any(peer.state == enet.PEER_STATE_DISCONNECTED for peer in crowd.peers):
                connect(crowd, server)
        return server.metric("lockon_transport_drops_total", cause="full")

    players = []
    for number in range(12):
        displaced = press()
        wait_for(lambda: press() >= displaced + 15, "the silent ones to displace each other")
        players.append(Connection("127.0.0.1", server.port, ticket=ticket(secret, f"p{number}")))
    server.wait_for_players(12)


def test_a_player_does_not_give_way_to_newer_connections_from_its_own_address(lockond):
    server = lockond(settings="network: {handshakeTimeout: 60 s, silenceTimeout: 60 s}")
    player = Connection("127.0.0.1", server.port)
    crowd = enet.Host(None, 300, 2, 0, 0)
    for _ in range(30):
        for _ in range(10):
            connect(crowd, server)
        wait_for(lambda: list(service(crowd)), "an answer")
    wait_for(lambda: server.metric("lockon_transport_drops_total", cause="full") >= 100)
    player.receive(time.monotonic() + 0.1)
    assert server.metric("lockon_players") == 1


class Crowd:
    """Players without tickets on one socket, who are welcomed or refused and do no more."""

    def __init__(self, server, size):
        self.server, self.host = server, enet.Host(None, size, 2, 0, 0)
        self.hello = msgpack.packb([HELLO, VERSION, os.urandom(16), [], "", ""])
        self.seals, self.answers = {}, []

    def grow(self, count):
        wanted, deadline = len(self.answers) + count, time.monotonic() + PATIENCE_S
        for _ in range(count):
            connect(self.host, self.server)
        while len(self.answers) < wanted:
            assert time.monotonic() < deadline
            self._take(self.host.service(10))

    def _take(self, event):
        if event.type == enet.EVENT_TYPE_CONNECT:
            event.peer.send(0, enet.Packet(self.hello, enet.PACKET_FLAG_RELIABLE))
        if event.type != enet.EVENT_TYPE_RECEIVE:
            return
        data, number = event.packet.data, event.peer.incomingPeerID
        sealed = data[:1] == b"\0"
        message = msgpack.unpackb(self.seals[number].open(0, data) if sealed else data)
        if message[0] == CHALLENGE:
            seal = self.seals[number] = Seal("open", b"", self.hello, data)
            proof = seal.seal(0, msgpack.packb([PROOF]))
            event.peer.send(0, enet.Packet(proof, enet.PACKET_FLAG_RELIABLE))
        elif message[0] in (WELCOME, REFUSAL):
            self.answers.append("welcome" if message[0] == WELCOME else message[1])


def test_past_4000_connections_a_newcomer_is_refused_and_counted_as_full(lockond):
    server = lockond(settings="""
        arenaCount: 128
        arenaSize: 32
        network: {silenceTimeout: 60 s}""")
    crowd = Crowd(server, 4000)
    for _ in range(80):
        crowd.grow(50)
    assert crowd.answers == ["welcome"] * 4000
    wait_for(lambda: server.metric("lockon_connections") == server.metric("lockon_max_connections"))
    with pytest.raises(Closed, match=r"4000 .*\(full\)"):
        Connection("127.0.0.1", server.port)
    wait_for(lambda: server.metric("lockon_disconnects_total", reason="full") == 1)
    assert server.metric("lockon_transport_drops_total", cause="halfOpen") == 0
