"""Players who come and go, against the real daemon."""

import json
import sys
import time

from harness import ROOT, json_lines, run, wait_for
from viewers import Viewer

sys.path.insert(0, str(ROOT / "client/examples/python"))
from connection import Connection  # noqa: E402


def listen(link):
    link.receive(time.monotonic() + 0.02)
    return link.world


def visit(server, name="ana", ticket=""):
    link = Connection("127.0.0.1", server.port, name, ticket)
    wait_for(lambda: listen(link).rows("own"), "a snapshot")
    return link


def ticket_for(secret, *flags):
    return run("lockon", "ticket", "--secret-file", secret, "--name", "ana", *flags).stdout


def files_in(directory):
    return [*directory.rglob("*.replay"), *directory.rglob("result-*")]


def test_visits_in_which_nothing_happened_leave_no_files(lockond, tmp_path):
    server = lockond("--record", tmp_path / "replays", "--state-dir", tmp_path / "state")
    for _ in range(5):
        visit(server).close()

    link = visit(server)
    wait_for(lambda: listen(link) and files_in(tmp_path), "a long one's replay")
    link.close()
    server.wait_for_players(0)
    server.stop()
    assert files_in(tmp_path) == []


def test_a_ticket_that_has_visited_every_arena_keeps_no_booking_out(lockond, secret, tmp_path):
    server = lockond("--secret-file", secret, "--arenas", 2, "--record", tmp_path / "replays",
                     "--state-dir", tmp_path / "state")
    for arena in 1, 2:
        visit(server, ticket=ticket_for(secret, "--arena", arena)).close()
    server.wait_for_players(0)
    server.ctl("book", "first")
    server.ctl("book", "second")
    server.stop()
    assert sorted(json.loads(path.read_text())["matchId"]
                  for path in files_in(tmp_path)) == ["first", "second"]


def test_a_second_match_has_new_ids_and_its_replay_verifies(lockond, spawn, tmp_path):
    server = lockond("--record", tmp_path, settings="match: {results: 0 s}")
    spawn("lockon", "bots", server.address, "--players", 4)
    viewer = Viewer(server.http_port)
    viewer.until("launched")
    server.ctl("end")
    viewer.until("match", lambda match: match["phase"] == "ended")
    viewer.until("match", lambda match: match["phase"] == "playing")
    viewer.until("launched")
    server.stop()

    ids = []
    for path in tmp_path.glob("*.replay"):
        run("lockon-lab", "replay", "verify", path)
        events = json_lines(run("lockon-lab", "replay", "events", path, "--json").stdout)
        ids.append({("actor", e["actorId"]) for e in events if e["type"] == "spawned"}
                   | {("shot", e["projectileId"]) for e in events if e["type"] == "launched"})
    first, second = ids
    assert first and second and not first & second


def test_a_kick_of_one_who_has_not_come_is_refused(lockond, secret):
    server = lockond("--secret-file", secret)
    server.ctl("book", "m", "--player", "ana")
    assert "is not here" in server.ctl("kick", "ana", code=1).stderr
