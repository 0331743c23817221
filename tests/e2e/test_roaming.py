"""Ticket holders whose address changes, over real ENet, and strangers who would have it seem so."""

import contextlib
import json
import select
import socket
import struct
import subprocess
import time

import pytest

from harness import BIN, run, wait_for
from relay import Relay
from relayed import RelayedPlayer

PING = 9


def ticket(secret, name, *flags):
    return run("lockon", "ticket", "--secret-file", secret, "--name", name, *flags).stdout.strip()


def join(relay, pass_=""):
    link = RelayedPlayer(relay, pass_)
    play_until(link, lambda: link.world.inputs_received > 5, "its inputs to be received")
    return link


def play_until(link, condition, what):
    def step():
        link.send_input([])
        link.receive(time.monotonic())
        return condition()
    wait_for(step, what)


def moves(server, result="followed"):
    return server.metric("lockon_address_changes_total", result=result)


def strays(server):
    return server.metric("lockon_transport_drops_total", cause="stray")


def address_of_ana(server):
    return next(player["address"] for player in server.status()["arenas"][0]["players"]
                if player["name"] == "ana")


@contextlib.contextmanager
def stranger():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as opened:
        opened.bind(("127.0.0.66", 0))
        opened.setblocking(False)
        yield opened


@pytest.mark.parametrize("suite", ["chacha20poly1305", "hmacSha256"])
def test_a_client_on_stock_enet_is_followed_to_a_new_port_and_a_new_address(suite, lockond, secret):
    server = lockond("--secret-file", secret)
    with Relay(server.port, 0.04) as relay:
        link = join(relay, ticket(secret, "ana", "--suite", suite))
        for count, source in enumerate(["127.0.0.1", "127.0.0.7"], 1):
            relay.move(source)
            play_until(link, lambda count=count: moves(server) == count, "the move")
            tick = link.world.tick
            play_until(link, lambda tick=tick: link.world.tick > tick + 10, "snapshots")
        assert address_of_ana(server) == "127.0.0.7"
        link.close()  # on the reliable channel, which must have come along
        server.wait_for_text(r'"ana" left \(left\)')
    assert '"ana" moved from 127.0.0.1 to 127.0.0.7:' in server.stderr


def test_the_library_is_followed_as_a_player_and_as_a_spectator(lockond, spawn, secret):
    server = lockond("--secret-file", secret)
    with Relay(server.port, 0.04, loss=0.05) as relay:
        bots = spawn("lockon", "bots", relay.address, "--secret-file", secret, "--players", 4,
                     "--json")
        server.wait_for_players(4)
        spectator = spawn("lockon", "spectate", relay.address, "--json", "--ticket",
                          ticket(secret, "eye", "--role", "spectator", "--live"))
        spectator.wait_for_text('"state"')
        relay.move("127.0.0.7")
        wait_for(lambda: moves(server) == 5, "five moves")
        states = spectator.stdout.count('"state"')
        wait_for(lambda: spectator.stdout.count('"state"') > states + 20, "the stream to go on")
        bots.stop(code=None)
    report = json.loads(bots.stdout)
    assert (report["joined"], report["dropped"], report["switchSeqGaps"]) == (4, 0, 0)


def test_replays_from_another_address_move_nothing_and_draw_nothing(lockond, secret):
    server = lockond("--secret-file", secret)
    with Relay(server.port) as relay, stranger() as thief:
        link = join(relay, ticket(secret, "ana"))
        play_until(link, lambda: link.world.inputs_received > 60, "more inputs")
        # From here on the client is silent, as it would be had it really moved.
        heard = relay.from_clients[-40:]
        for _ in range(10):
            before = strays(server)
            for datagram in heard:
                thief.sendto(datagram, ("127.0.0.1", server.port))
            wait_for(lambda before=before: strays(server) >= before + 30, "the strays")
        tick = link.world.tick
        play_until(link, lambda: link.world.tick > tick + 10, "snapshots")
        with pytest.raises(BlockingIOError):
            thief.recv(1500)
    assert moves(server) == 0


def test_commands_that_ride_beside_a_fresh_seal_never_reach_enet(lockond, secret):
    """A disconnect, and a sequence number that would make every later input look old."""
    server = lockond("--secret-file", secret)
    with Relay(server.port) as relay, stranger() as thief:
        link = join(relay, ticket(secret, "ana"))
        header = bytes([relay.from_clients[-1][0] & 0x3f, relay.from_clients[-1][1]])
        sent = []

        def draws_a_probe():
            """It draws none if the client's own last input comes in beside it."""
            sent.append(link.seal.seal(1, bytes([0x92, PING, 1])))
            thief.sendto(header + struct.pack(">BBHI", 0x44, 0xff, 0, 0)
                         + struct.pack(">BBHHH", 7, 1, 0, 0xffff, len(sent[-1])) + sent[-1],
                         ("127.0.0.1", server.port))
            wait_for(lambda: strays(server) == len(sent), "the stray")
            return select.select([thief], [], [], 0)[0]
        wait_for(draws_a_probe, "a probe")
        received = link.world.inputs_received
        play_until(link, lambda: link.world.inputs_received > received + 20, "more inputs")
        probes = []
        while select.select([thief], [], [], 0)[0]:
            probes.append(thief.recv(1500))
        assert len(probes) <= len(sent) and all(len(probe) < len(sent[0]) for probe in probes)
    assert moves(server) == 0


def test_a_banned_or_crowded_address_is_not_followed(lockond, secret):
    server = lockond("--secret-file", secret,
                     settings="limits: {limitLoopback: true, perAddress: 1}\n"
                              "network: {silenceTimeout: 60 s}\n")
    server.ctl("ban", "--address", "127.0.0.8")
    with Relay(server.port) as relay, Relay(server.port) as other:
        other.move("127.0.0.9")
        join(other, ticket(secret, "bo"))
        link = join(relay, ticket(secret, "ana"))
        for source, result in (("127.0.0.8", "banned"), ("127.0.0.9", "crowded"),
                               ("127.0.0.1", "followed")):
            assert moves(server) == 0
            relay.move(source)
            play_until(link, lambda result=result: moves(server, result) > 0, result)


def test_a_session_without_a_ticket_stays_where_it_is(lockond):
    server = lockond()
    with Relay(server.port) as relay:
        link = join(relay)
        relay.move("127.0.0.7")
        play_until(link, lambda: strays(server) > 30, "the strays")
        assert (moves(server), address_of_ana(server)) == (0, "127.0.0.1")


def test_the_library_survives_losing_its_interface_and_getting_another(spawn, secret, tmp_path):
    """In a network of its own, where the test may change the routes."""
    own_network = ["--map-root-user", "--net", "sh", "-c",
                   'ip link set lo up && echo ready && exec "$@"', "sh"]
    if run("unshare", *own_network, "true", code=None).returncode != 0:
        pytest.skip("a network namespace is not allowed here")
    holder = spawn("unshare", *own_network, "cat", stdin=subprocess.PIPE)
    holder.wait_for_text("ready")
    inside = ["nsenter", f"--target={holder.pid}", "--user", "--net", "--preserve-credentials"]

    def route(*words):
        run(*inside, "ip", "route", *words, "table", "local")

    run(*inside, "ip", "address", "add", "127.1.0.1/32", "dev", "lo")
    server = spawn(*inside, BIN / "lockond", "--bind", "0.0.0.0", "--secret-file", secret,
                   "--control", tmp_path / "ctl")
    server.wait_for_text("ready game=")
    route("replace", "local", "127.1.0.1", "dev", "lo", "src", "127.0.0.1")
    # Only to give it something to watch, by a route that stays: a bot's socket is tied to its own.
    spawn(*inside, BIN / "lockon", "bots", "127.0.0.1", "--secret-file", secret, "--players", 1)
    spectator = spawn(*inside, BIN / "lockon", "spectate", "127.1.0.1", "--json", "--ticket",
                      ticket(secret, "eye", "--role", "spectator", "--live"))
    spectator.wait_for_text('"state"')
    route("replace", "unreachable", "127.1.0.1")
    time.sleep(0.7)  # the fault itself, in which every send fails
    route("replace", "local", "127.1.0.1", "dev", "lo", "src", "127.1.0.1")
    server.wait_for_text('"eye" moved from 127.0.0.1 to 127.1.0.1:')
    states = spectator.stdout.count('"state"')
    wait_for(lambda: spectator.stdout.count('"state"') > states + 20, "the stream to go on")
