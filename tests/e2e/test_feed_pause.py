"""The delayed feed through a pause that outlasts its delay."""

from harness import json_lines
from viewers import Viewer, spectator_ticket

DELAY_TICKS = 60


def is_in(phase):
    return lambda match: match["phase"] == phase


def test_a_pause_shows_no_stranger_the_present_and_holds_back_tickets_and_a_drain(
        lockond, spawn, secret):
    daemon = lockond("--secret-file", secret, "--spectator-delay", "1s",
                     settings="match: {results: 0 s}")
    daemon.ctl("book", "m1")
    ticket = spectator_ticket(secret, "--match", "m1")
    live = Viewer(daemon.http_port, ticket=spectator_ticket(secret, "--live"))
    viewer = Viewer(daemon.http_port, ticket=ticket)
    log = spawn("lockon", "spectate", daemon.address)
    stream = spawn("lockon", "spectate", daemon.address, "--json", "--ticket", ticket)
    spawn("lockon", "bots", daemon.address, "--players", 2, "--secret-file", secret,
          "--match", "m1")
    viewer.until("match", is_in("playing"))
    stream.wait_for_text('"playing"')

    daemon.ctl("pause")
    paused_at = live.until("match", is_in("paused"))["tick"]
    viewer.until("match", is_in("paused"))
    log.wait_for_text("match m1, round 1: paused")
    live.until("state", lambda state: state["tick"] > paused_at + 2 * DELAY_TICKS)
    newcomer = Viewer(daemon.http_port)
    newcomer.until("state")
    assert newcomer.seen[2]["phase"] == "paused" and len(newcomer.seen[3]["actors"]) == 2
    for seen in newcomer.seen, json_lines(stream.stdout):
        assert max(message["tick"] for message in seen) < paused_at - DELAY_TICKS

    daemon.ctl("drain")
    daemon.ctl("end")
    ended_at = live.until("match", is_in("ended"))["tick"]
    assert viewer.dismissal().reason == "the match is over"
    stream.wait(code=None)
    daemon.wait()
    live.dismissal()
    assert live.seen[-1]["tick"] >= ended_at + DELAY_TICKS - 3
    for seen in viewer.seen, json_lines(stream.stdout):
        ticks = [message["tick"] for message in seen]
        assert ticks == sorted(ticks) and ticks[-1] == ended_at
        phases = [message["phase"] for message in seen if message["type"] == "match"]
        assert phases[phases.index("paused") + 1] == "playing" and phases[-1] == "ended"
        assert any(paused_at - 3 <= tick < paused_at for tick in ticks)
