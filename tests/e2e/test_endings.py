"""However a match ends, the stream gives its result's end: live, delayed and recorded."""

import json

import pytest

from harness import json_lines, run, wait_for
from viewers import Viewer, spectator_ticket

SETTINGS = "match: {holdSeat: 0s}"


def ended(viewer):
    return viewer.until("match", lambda match: match["phase"] == "ended")


def play(daemon, spawn, secret, viewer):
    bots = spawn("lockon", "bots", daemon.address, "--players", 2, "--secret-file", secret)
    viewer.until("attack", lambda attack: attack["verdict"] == "ok")
    return bots


def abandon(daemon, spawn, secret, viewer):
    play(daemon, spawn, secret, viewer).stop(code=None)


def end_by_command(daemon, spawn, secret, viewer):
    play(daemon, spawn, secret, viewer)
    daemon.ctl("end", "--arena", 1)


def shut_down_in_a_pause(daemon, spawn, secret, viewer):
    play(daemon, spawn, secret, viewer)
    daemon.ctl("pause", "--arena", 1)
    viewer.until("match", lambda match: match["phase"] == "paused")
    daemon.ctl("drain", "--timeout", "0s")
    daemon.wait()


@pytest.mark.parametrize("end, cause", [
    ("abandoned", abandon), ("command", end_by_command), ("shutdown", shut_down_in_a_pause)])
def test_a_played_match_ends_on_its_result(lockond, spawn, secret, tmp_path, end, cause):
    daemon = lockond("--secret-file", secret, "--spectator-delay", "500ms", "--record", tmp_path,
                     "--state-dir", tmp_path, settings=SETTINGS)
    live = Viewer(daemon.http_port, ticket=spectator_ticket(secret, "--live"))
    delayed = Viewer(daemon.http_port)
    delayed.until("state")
    cause(daemon, spawn, secret, live)
    told = ended(live)
    assert ended(delayed) == told and told["end"] == end
    if daemon.running:
        daemon.stop()

    results = [json.loads(path.read_text()) for path in (tmp_path / "results").rglob("*.json")]
    [result] = [one for one in results if one["matchId"] == told["matchId"]]
    assert result["end"] == end
    [path] = tmp_path.glob(f"*{told['matchId']}*.replay")
    recorded = json_lines(run("lockon-lab", "replay", "events", path, "--json").stdout)
    last = [message for message in recorded if message["type"] == "match"][-1]
    assert (last["phase"], last["end"]) == ("ended", end)
    assert f"[{end}]" in run("lockon-lab", "replay", "events", path).stdout
    assert run("lockon-lab", "replay", "verify", path).stderr == ""


def test_a_booking_that_nobody_came_to_ends_for_its_tickets_too(lockond, spawn, secret):
    daemon = lockond("--secret-file", secret, "--spectator-delay", "200ms")
    daemon.ctl("book", "cup", "--arena", 1)
    tickets = [spectator_ticket(secret, "--match", "cup", *live) for live in ([], ["--live"])]
    viewers = [Viewer(daemon.http_port, ticket=ticket) for ticket in ["", *tickets]]
    printers = [spawn("lockon", "spectate", daemon.address, "--ticket", one) for one in tickets]
    for viewer in viewers:
        viewer.until("state")
    for printer in printers:
        printer.wait_for_text("waiting")
    daemon.ctl("drain", "--timeout", "0s")
    assert {(told["matchId"], told["end"]) for told in map(ended, viewers)} == {("cup", "shutdown")}
    for printer in printers:
        wait_for(lambda: "nobody wins [shutdown]" in printer.stdout, lambda: printer.stdout)


def test_a_sudden_stop_ends_the_delayed_view_where_it_is(lockond, spawn, secret):
    daemon = lockond("--secret-file", secret, "--spectator-delay", "2s")
    live = Viewer(daemon.http_port, ticket=spectator_ticket(secret, "--live"))
    delayed = Viewer(daemon.http_port)
    printer = spawn("lockon", "spectate", daemon.address, "--ticket", spectator_ticket(secret))
    spawn("lockon", "bots", daemon.address, "--players", 1, "--secret-file", secret)
    delayed.until("match", lambda match: match["players"])
    spawn("lockon", "bots", daemon.address, "--players", 1, "--secret-file", secret, "--name", "b")
    live.until("match", lambda match: len(match["players"]) == 2)
    printer.wait_for_text("playing")
    daemon.stop()
    printer.wait_for_text(r"nobody wins \[shutdown]")
    now, earlier = ended(live), ended(delayed)
    assert now["end"] == earlier["end"] == "shutdown"
    assert earlier["tick"] <= now["tick"] - 120
    shown = [message for message in delayed.seen if message["type"] == "match"]
    assert earlier["players"] == shown[-2]["players"]


def test_a_no_show_is_told(lockond, secret):
    daemon = lockond("--secret-file", secret, "--spectator-delay", "200ms")
    viewer = Viewer(daemon.http_port)
    viewer.until("state")
    daemon.ctl("book", "cup", "--arena", 1, "--no-show", "100ms")
    told = ended(viewer)
    assert (told["matchId"], told["end"], told["winnerTeam"]) == ("cup", "noShow", None)
    assert viewer.until("match")["phase"] == "waiting"
