"""Bots, enemies and fillers in real matches."""

import json
import signal
from pathlib import Path

import pytest

from harness import json_lines, run, wait_for

STOREYS = Path(__file__).parents[1] / "fixtures" / "storeys.yaml"
OPEN_EDGES = """
map:
  boxes: [{min: [-10, -1, -10], max: [10, 0, 10]}]
  spawns: [{position: [-5, 0, 0], team: 1}, {position: [5, 0, 0], team: 2}]
"""


class Watcher:
    """The events of an arena, as they come."""

    def __init__(self, spawn, server):
        self.process = spawn("lockon", "spectate", server.address, "--json")
        wait_for(lambda: self.events("arena"), "the spectator")

    def events(self, kind):
        lines = self.process.stdout.split("\n")[:-1]
        return [json.loads(line) for line in lines if f'"{kind}"' in line[:20]]

    def hitters(self):
        hits = self.events("damage")
        return {hit["playerId"] for hit in hits if hit["actorId"] and hit["amount"]}

    def falls(self):
        return [death for death in self.events("died") if death["weapon"] is None]


def verify_replays(server, directory):
    server.stop()
    replays = list(directory.glob("*.replay"))
    assert replays
    for replay in replays:
        assert "verified" in run("lockon-lab", "replay", "verify", replay).stdout


def test_each_of_twelve_bots_lands_a_hit_on_three_floors_and_none_falls(lockond, spawn, tmp_path):
    server = lockond("--record", tmp_path, settings=f"extends: {STOREYS}")
    watcher = Watcher(spawn, server)
    spawn("lockon", "bots", server.address, "--players", 12)
    wait_for(lambda: len(watcher.hitters()) == 12, "a hit by each bot", timeout=90)
    assert not watcher.falls()
    verify_replays(server, tmp_path)


@pytest.mark.parametrize("latency", ["0ms", "150ms"])
def test_no_bot_falls_from_open_edges(lockond, spawn, latency):
    server = lockond(settings=OPEN_EDGES)
    watcher = Watcher(spawn, server)
    spawn("lockon", "bots", server.address, "--players", 16, "--latency", latency)
    wait_for(lambda: len(watcher.events("died")) >= 12, "twelve deaths", timeout=60)
    assert not watcher.falls()


def test_fillers_give_way_to_people_and_leave_an_empty_arena(lockond, spawn):
    server = lockond("--arena-size", 3, settings="match: {fill: 4}")
    watcher = Watcher(spawn, server)

    def has(people, fillers):
        told = watcher.events("match")
        return told and sorted((p["npc"], p["filler"]) for p in told[-1]["players"]) == (
            [(False, False)] * people + [(True, True)] * fillers)

    first = spawn("lockon", "bots", server.address, "--players", 1, "--name", "a")
    wait_for(lambda: has(1, 3), "three fillers")
    others = spawn("lockon", "bots", server.address, "--players", 2, "--name", "b")
    wait_for(lambda: has(3, 1), "one filler")
    others.signal(signal.SIGINT)
    wait_for(lambda: has(1, 3), "three fillers again")
    first.signal(signal.SIGINT)
    server.wait_for_text(r"ended \(abandoned\)")


def test_a_result_names_the_filler_that_won_and_its_replay_verifies(lockond, spawn, tmp_path):
    server = lockond("--record", tmp_path, "--state-dir", tmp_path / "state", settings=OPEN_EDGES
                     + "match: {mode: duel, fill: 2, scoreLimit: 1}")
    spawn("lockon", "bots", server.address, "--players", 1, "--mix", "idler")
    files = wait_for(lambda: list(tmp_path.glob("state/results/result-*.json")), "a result")
    result = json_lines(files[0].read_text())[0]
    (person,), (filler,) = result["players"], result["fillers"]
    assert (person["deaths"], filler["kills"], filler["name"]) == (1, 1, "Bot 1")
    assert result["winner"] == {"player": None, "playerId": filler["playerId"]}
    verify_replays(server, tmp_path)
