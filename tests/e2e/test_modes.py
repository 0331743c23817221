"""The shipped modes: whole matches of server-run players, and single rules in the lab."""

import contextlib
import json
import os
import shutil
import sys

import msgpack
import pytest

from harness import ROOT, json_lines, run, wait_for
from viewers import Viewer

sys.path.insert(0, str(ROOT / "client/examples/python"))
import connection  # noqa: E402
import sealing  # noqa: E402

MODES = ROOT / "server/modes"
PATIENT = "scriptLimits.time=1 s"  # a sanitizer makes everything slow
VALUES = 19


class Latecomer(connection.Connection):
    """A player that asks for published values."""

    def _shake_hands(self, name, ticket):
        hello = msgpack.packb([connection.HELLO, connection.VERSION, os.urandom(16), ["roster"],
                               name, ""])
        self._send_bytes(connection.RELIABLE, hello)
        return sealing.Seal("open", b"", hello, self._wait().packet.data)

    def first_values(self):
        while True:
            message = self._open(self._wait())
            if message and message[0] == VALUES:
                assert message[1], "the first list is the complete one"
                return dict(message[2])


def flags_for(keys):
    return [word for key in (PATIENT, *keys) for word in ("--set", key)]


def changes(stream, key):
    return [e["value"] for e in stream if e["type"] == "value" and e["key"] == key]


@pytest.fixture
def play(lockond, spawn, tmp_path):
    """play(mode, *keys) gives the result and the replay's stream. The one person does nothing."""
    def play_to_the_end(mode, *keys):
        copy = shutil.copytree(MODES, tmp_path / "modes")
        server = lockond("--config", copy / f"{mode}.yaml", "--record", tmp_path / "replays",
                         *flags_for(keys))
        spawn("lockon", "bots", server.address, "--players", 1, "--mix", "idler")
        path = wait_for(lambda: next(server.control.parent.glob("ctl.state/results/*.json"), None),
                        lambda: f"a result:\n{server.stderr}", 120)
        result = json.loads(path.read_text())
        server.stop()
        shutil.rmtree(copy)
        run("lockon-lab", "replay", "verify", result["replay"])
        events = run("lockon-lab", "replay", "events", result["replay"], "--json")
        return result, json_lines(events.stdout)
    return play_to_the_end


def test_fillers_take_the_hill(play):
    result, stream = play("hill", "match.scoreLimit=2")
    assert result["end"] == "scoreLimit" and len(result["fillers"]) == 7
    assert result["values"]["hill"] == changes(stream, "hill")[-1] == result["winner"]["team"]


def test_a_filler_captures_the_flag(play):
    result, stream = play("flag", "match.scoreLimit=1", "match.fill=2",
                          "scriptSettings.bases={red: [-6, 0.9, 0], blue: [6, 0.9, 0]}")
    (filler,) = result["fillers"]
    assert (result["end"], result["winner"], filler["score"]) == ("scoreLimit", {"team": "blue"}, 1)
    assert changes(stream, "redFlag") == ["home", filler["name"], "home"]
    assert result["values"] == {"redFlag": "home", "blueFlag": "home"}


def test_fillers_finish_the_raid(play):
    result, stream = play("raid", "classes.captain.health=5", "classes.keeper.health=5",
                          "classes.warlord.health=300", "scriptSettings.lives=99")
    assert (result["end"], result["winner"]) == ("script", {"team": "players"})
    assert changes(stream, "objective") == [
        "Kill the guards", "Enter the lair", "Fight the warlord", "Kill the keepers",
        "Finish the warlord"]
    assert [e["change"] for e in stream if e.get("object") == "gate"][:3] == [
        "spawned", "ended", "spawned"]
    assert result["values"]["warlord"] == "0%"


def test_whoever_comes_late_gets_the_values(lockond, spawn):
    server = lockond("--config", MODES / "raid.yaml", *flags_for(
        ["match.fill=0", "scriptSettings.guards=[[16, 0, 18]]", "spectators.delay=0 s"]))
    early = spawn("lockon", "spectate", server.address)
    spawn("lockon", "bots", server.address, "--players", 1, "--mix", "idler")
    early.wait_for_text("Kill the guards")
    expected = {"lives": 10, "objective": "Kill the guards"}
    match = Viewer(server.http_port).until("match")
    assert {value["key"]: value["value"] for value in match["values"]} == expected
    with contextlib.closing(Latecomer("127.0.0.1", server.port, "late")) as link:
        assert link.first_values() == expected


# ---- Single rules, with posed actors

def stage(tmp_path, mode, seconds, actors, timeline=(), keys=()):
    """Actors are (name, team, position), and the timeline is (seconds, name, what to set)."""
    path = tmp_path / "scenario.json"
    path.write_text(json.dumps({
        "extends": ["arena", str(MODES / f"{mode}.yaml")], "duration": f"{seconds} s",
        "match": {"fill": 0},
        "actors": [{"name": name, "team": team, "position": at} for name, team, at in actors],
        "timeline": [{"at": f"{at} s", "actor": name, **({"set": to} if to else {"do": "leave"})}
                     for at, name, to in timeline]}))
    return json_lines(run("lockon-lab", "run", path, "--json", *flags_for(keys)).stdout)


def last_match(stream):
    return [e for e in stream if e["type"] == "match"][-1]


def scores(stream):
    return [team["score"] for team in last_match(stream)["teams"]]


AWAY = [20, 0.9, 0]
RED_BASE, BLUE_BASE = [-24, 0.9, -26], [24, 0.9, 26]


def test_the_hill_scores_for_a_majority_and_moves_on(tmp_path):
    stream = stage(tmp_path, "hill", 6.5,
                   [("ana", "red", [1, 1.4, 0]), ("bo", "blue", AWAY), ("cy", "blue", AWAY)],
                   [(1.5, "bo", {"position": [-1, 1.4, 0]}),
                    (2.5, "cy", {"position": [0, 1.4, 1]})],
                   ["scriptSettings.secondsPerSite=4"])
    assert changes(stream, "hill") == ["free", "red", "contested", "blue", "free"]
    assert scores(stream) == [1, 2]


def test_a_dropped_flag_goes_home_at_a_touch_or_in_time(tmp_path):
    stream = stage(tmp_path, "flag", 5,
                   [("ana", "red", BLUE_BASE), ("di", "red", AWAY), ("bo", "blue", [0, 9, 0])],
                   [(0.2, "ana", {"position": [9, 0.9, 0]}), (0.4, "ana", {"health": 0}),
                    (0.6, "bo", {"position": [9, 0.9, 0]}), (1, "di", {"position": BLUE_BASE}),
                    (1.2, "di", {"position": AWAY}), (1.4, "di", {"health": 0})],
                   ["scriptSettings.returnSeconds=2"])
    assert changes(stream, "blueFlag") == [
        "home", "ana", "dropped", "home", "di", "dropped", "home"]
    # The first drop's timer must not cut the second short.
    assert [e for e in stream if e.get("key") == "blueFlag"][-1]["tick"] > 3.4 * 60


def test_a_capture_waits_for_the_own_flag_which_a_leaver_gives_back(tmp_path):
    stream = stage(tmp_path, "flag", 2,
                   [("ana", "red", BLUE_BASE), ("bo", "blue", RED_BASE), ("cy", "blue", AWAY)],
                   [(0.2, "ana", {"position": RED_BASE}), (1, "bo", None)])
    assert scores(stream) == [1, 0]
    assert [e for e in stream if e.get("key") == "blueFlag"][-1]["tick"] > 60
    assert [e["active"] for e in stream if e["type"] == "effect" and e["actorId"] == 1] == [
        True, False]


def test_a_party_that_runs_out_of_lives_loses_the_raid(tmp_path):
    stream = stage(tmp_path, "raid", 60, [("ana", "players", [-28, 0.9, 0])],
                   keys=["scriptSettings.lives=2"])
    assert changes(stream, "lives")[:3] == [2, 1, 0]
    assert any(e.get("end") == "script" and e["winnerTeam"] == "enemies" for e in stream)
