"""Players who come and go, against the real daemon."""

import json
import sys
import time

from harness import ROOT, run, wait_for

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
