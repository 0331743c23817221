"""The main job: a daemon, bots and a spectator, each a real process."""

import collections
import json
import os
import socket

from harness import free_port, json_lines, run


def test_bots_lock_fire_and_hit_while_no_forgery_lands(lockond, spawn):
    server = lockond()
    spectator = spawn("lockon", "spectate", server.address, "--json")
    spectator.wait_for_text(r'"type":\s*"state"')
    report = json.loads(run("lockon", "bots", server.address, "--players", 16, "--cheaters", 2,
                            "--duration", "10s", "--min-snapshots", 0.99, "--json").stdout)
    spectator.stop()

    assert report["valid"] and (report["joined"], report["dropped"]) == (16, 0)
    assert report["switchSeqGaps"] == 0
    assert report["honestAttacks"]["accepted"] == report["honestAttacks"]["sent"] > 24
    assert report["forgedAttacks"]["sent"] > 0 == report["forgedAttacks"]["accepted"]

    stream = collections.defaultdict(list)
    for line in json_lines(spectator.stdout):
        stream[line["type"]].append(line)
    sequences = collections.Counter()
    for lock in stream["lock"]:
        assert lock["switchSeq"] - sequences[lock["actorId"]] in (0, 1)
        sequences[lock["actorId"]] = lock["switchSeq"]

    def claim(event):
        return event["actorId"], event["lockTargetId"], event["switchSeq"]

    accepted = {claim(attack) for attack in stream["attack"] if attack["verdict"] == "ok"}
    hits = [hit for hit in stream["damage"] if hit["actorId"] and hit["verdict"] == "ok"]
    assert len(hits) >= 24
    assert all(claim(hit) in accepted for hit in hits)
    cheaters = {life["actorId"] for life in stream["spawned"]
                if life["name"] in ("bot-8", "bot-16")}
    assert cheaters and not cheaters & {hit["actorId"] for hit in hits}


def test_bots_name_a_full_server(lockond):
    server = lockond("--arena-size", 2)
    done = run("lockon", "bots", server.address, "--players", 3, "--duration", "100ms", "--json",
               code=1)
    assert json.loads(done.stdout)["joined"] == 2
    assert done.stderr.count("\n") == 1 and "full" in done.stderr


def test_bots_name_an_unreachable_server():
    address = f"127.0.0.1:{free_port(socket.SOCK_DGRAM)}"
    done = run("lockon", "bots", address, "--players", 200, "--duration", "100ms", code=1)
    assert done.stderr.count("\n") == 1 and f"no answer from {address}" in done.stderr


def test_bots_say_why_the_server_went(lockond, spawn):
    server = lockond()
    bots = spawn("lockon", "bots", server.address, "--players", 2, "--json")
    server.wait_for_players(2)
    server.stop()
    bots.wait(code=1)
    report = json.loads(bots.stdout)
    # A bot that has its seat, and has yet to see a snapshot, counts as refused.
    reasons = collections.Counter(report["dropReasons"])
    reasons.update(report["refusalReasons"])
    assert reasons == {"the server is shutting down": 2}


def test_a_closed_standard_stream_is_not_reused_for_the_socket(lockond):
    done = run("lockon", "spectate", lockond().address, code=1, preexec_fn=lambda: os.close(1))
    assert "Bad file descriptor" in done.stderr
