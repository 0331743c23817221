"""Tickets for one match, on a delayed feed that is still showing others."""

from harness import json_lines
from viewers import Viewer, spectator_ticket


def test_a_ticket_shows_all_of_its_own_match_and_nothing_of_another(lockond, spawn, secret):
    daemon = lockond("--secret-file", secret, "--spectator-delay", "4s",
                     settings="match: {results: 0 s}\nspectators: {private: true}")
    live = Viewer(daemon.http_port, ticket=spectator_ticket(secret, "--live"))
    tickets = {match: spectator_ticket(secret, "--match", match) for match in ("m1", "m2", "m3")}
    watchers, ends = {}, {}
    for match, ticket in tickets.items():
        daemon.ctl("book", match)
        spawn("lockon", "bots", daemon.address, "--players", 2, "--secret-file", secret,
              "--match", match)
        watchers[match] = (Viewer(daemon.http_port, ticket=ticket),
                           spawn("lockon", "spectate", daemon.address, "--json",
                                 "--ticket", ticket))
        daemon.wait_for_text(f"(?s)(has the delayed view.*){{{len(watchers)}}}")
        live.until("match", lambda message: message["phase"] == "playing")
        daemon.ctl("end")
        ends[match] = live.until("match", lambda message: message["phase"] == "ended")["tick"]

    earlier_end = -1
    for match, (viewer, stream) in watchers.items():
        assert viewer.dismissal().reason == "the match is over"
        stream.wait(code=None)
        for seen in viewer.seen, json_lines(stream.stdout):
            # The map and the arena keep the tick at which they were last described.
            ticks = [message["tick"] for message in seen if message["type"] not in ("map", "arena")]
            assert earlier_end < min(ticks) and max(ticks) == ends[match]
        earlier_end = ends[match]
