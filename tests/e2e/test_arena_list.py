"""/arenas, and choosing an arena by name or ticket: the list tells only what the feed would."""

import json

from harness import run, wait_for
from test_feed_access import FOREIGN, fetch
from viewers import Viewer, spectator_ticket

NAMED = "arenas: [{name: lobby}, {name: grand final, match: {mode: freeForAll, rounds: 3}}]\n"


def listed(daemon, ticket=""):
    status, body = fetch(daemon.http_port, f"/arenas?ticket={ticket}", {})
    assert status == 200, body
    return json.loads(body)["arenas"]


def players(daemon, ticket=""):
    return [arena.get("match", {}).get("players") for arena in listed(daemon, ticket)]


def test_arenas_that_nobody_watches_are_listed_with_their_leaders(lockond, spawn):
    daemon = lockond(settings=NAMED)
    spawn("lockon", "bots", daemon.address, "--players", 6, "--arena", 2, "--name", '张"\\')
    wait_for(lambda: players(daemon) == [0, 6], "the players")
    lobby, final = listed(daemon)
    assert (lobby["name"], lobby["mode"], lobby["delay"]) == ("lobby", "teams", 0)
    assert (final["name"], final["mode"], final["rounds"]) == ("grand final", "freeForAll", 3)
    assert final["match"]["sides"] == 6
    assert [side["name"][:3] for side in final["match"]["leaders"]] == ['张"\\'] * 4
    assert Viewer(daemon.http_port, arena="grand final").until("arena")["arena"] == 2
    assert Viewer(daemon.http_port, arena="semi").dismissal().code == 4404
    for headers in FOREIGN:
        assert fetch(daemon.http_port, "/arenas", headers)[0] == 403, headers


def test_the_list_is_as_late_as_the_feed(lockond, spawn, secret):
    daemon = lockond("--secret-file", secret, "--spectator-delay", "300s", settings=NAMED)
    spawn("lockon", "bots", daemon.address, "--players", 2, "--secret-file", secret)
    live = spectator_ticket(secret, "--live")
    wait_for(lambda: players(daemon, live) == [2, 0], "the players")
    for ticket in "", spectator_ticket(secret):
        assert listed(daemon, ticket) == [{"arena": 1, "name": "lobby", "delay": 300},
                                          {"arena": 2, "name": "grand final", "delay": 300}]


def test_a_ticket_lists_and_selects_only_its_own(lockond, secret):
    daemon = lockond("--secret-file", secret, settings=NAMED + "spectators: {private: true}")
    daemon.ctl("book", "cup", "--arena", 2)
    for flags in ("--arena", 2), ("--arena", "grand final"), ("--match", "cup"):
        ticket = spectator_ticket(secret, "--live", *flags)
        wait_for(lambda: [arena["arena"] for arena in listed(daemon, ticket)] == [2], "its arena")
        assert Viewer(daemon.http_port, ticket=ticket).until("arena")["arena"] == 2
    assert listed(daemon, spectator_ticket(secret, "--match", "other")) == []

    player = run("lockon", "ticket", "--secret-file", secret, "--name", "ana").stdout.strip()
    for ticket in "", "nonsense", player:
        refusals = {Viewer(daemon.http_port, arena=name, ticket=ticket).dismissal().args
                    for name in (1, "lobby", "semi")}
        status, reason = fetch(daemon.http_port, f"/arenas?ticket={ticket}", {})
        assert status == 403 and refusals == {(4403, reason)}


def test_a_match_ticket_is_not_told_of_the_match_before_its_own(lockond, spawn, secret):
    daemon = lockond("--secret-file", secret, "--spectator-delay", "3s",
                     settings="match: {results: 0.5 s}")

    def play(match):
        wait_for(lambda: daemon.ctl("book", match, code=None).returncode == 0, "a free arena")
        spawn("lockon", "bots", daemon.address, "--players", 2, "--secret-file", secret,
              "--match", match, "--name", match)

    play("first")
    wait_for(lambda: players(daemon) == [2], "the first match")
    daemon.ctl("end", "first")
    play("second")
    ticket, seen = spectator_ticket(secret, "--match", "second"), set()

    def shows_its_own():
        seen.update(arena.get("match", {}).get("matchId") for arena in listed(daemon, ticket))
        return "second" in seen
    wait_for(shows_its_own, "its own match")
    assert "first" not in seen
