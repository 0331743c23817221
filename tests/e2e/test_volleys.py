"""One volley on a crowd: every hit is told to all who watch, in the replay and to the shooter."""

import json
import signal

import pytest

from harness import json_lines, run, wait_for
from viewers import Viewer

# The one round is fired at the first lock, and bursts at once on dummies that cannot fight back.
SETTINGS = """
map: {{boxes: [{{min: [-60, -1, -60], max: [60, 0, 60]}}], spawns: [{{position: [0, 0, 0]}}]}}
match: {{mode: pve, teams: [players, enemies]}}
weapons:
  mortar: {{kind: projectile, damage: 1, speed: 60, lifetime: 1 s, count: {shells}, magazine: 1,
           splash: {{radius: 200}}}}
  nothing: {{kind: melee, meterCost: 1000}}
classes:
  gunner: {{loadout: [mortar]}}
  dummy: {{playable: false, health: 50000000, loadout: [nothing], movement: {{speed: 0}}}}
enemies:
  dummy: {{class: dummy, count: {victims}, posts: [[9, 0, 0]], noticeRange: 0}}
"""


def count_hits(messages):
    return sum(message["type"] == "damage" for message in messages)


@pytest.mark.parametrize("shells, victims", [(256, 8), (32, 200), (128, 100)])
def test_every_hit_is_told_everywhere(lockond, spawn, tmp_path, shells, victims):
    hits = shells * victims
    server = lockond("--record", tmp_path, settings=SETTINGS.format(shells=shells, victims=victims))
    viewer = Viewer(server.http_port)
    viewer.until("state")
    spectator = spawn("lockon", "spectate", server.address, "--json")
    spectator.wait_for_text('"state"')
    library = spawn("lockon", "bots", server.address, "--players", 1, "--mix", "spectator",
                    "--json")
    wait_for(lambda: server.metric("lockon_spectators") == 2, "both spectators")
    shooter = spawn("lockon", "bots", server.address, "--players", 1, "--class", "gunner", "--json")

    for _ in range(hits):
        viewer.until("damage")
    dummy = next(actor for actor in viewer.until("state")["actors"] if actor["fullHealth"] > 1000)
    assert (dummy["health"], dummy["fullHealth"]) == (50_000_000 - shells, 50_000_000)
    wait_for(lambda: spectator.stdout.count('"type":"damage"') == hits, "the spectator's hits")

    def all_are_sent():
        before = server.metric("lockon_events_sent_total")
        ticks = server.metric("lockon_ticks_total") + 30
        wait_for(lambda: server.metric("lockon_ticks_total") >= ticks)
        return hits <= before > server.metric("lockon_events_sent_total") - 10

    wait_for(all_are_sent, "the shooter's hits")
    shooter.signal(signal.SIGTERM)
    shooter.wait(code=None)
    report = json.loads(shooter.stdout)
    assert (report["damageEvents"], report["dropped"]) == (hits, 0)

    library.stop(code=None)
    assert json.loads(library.stdout)["spectatorEvents"] > hits + 2 * shells

    server.stop()
    [replay] = tmp_path.glob("*.replay")
    events = json_lines(run("lockon-lab", "replay", "events", replay, "--json").stdout)
    assert count_hits(events) == hits
    run("lockon-lab", "replay", "verify", replay)


def test_the_room_for_a_volley_is_not_resident_until_it_is_used(lockond, spawn):
    server = lockond("--arenas", 16, "--arena-size", 2, settings="maxProjectiles: 16384")
    before = server.resident_bytes
    spawn("lockon", "bots", server.address, "--players", 32)
    server.wait_for_players(32)
    assert server.resident_bytes - before < 16 * 2**21  # each world reserves over 15 MiB
