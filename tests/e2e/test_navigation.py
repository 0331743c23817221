"""Spawn points, room for each class, the cache, and what `map info` says of the floor."""

import itertools
import json
import math
import re
import xml.etree.ElementTree as ElementTree

import pytest

from harness import json_lines, run, wait_for
from viewers import Viewer

FAR_FLOOR = "map: {boxes: [{min: [10, -1, 10], max: [50, 0, 40]}]}\n"
COURT = "{min: [-30, -1, -30], max: [30, 0, 30]}"
TWO_SPAWNS = "spawns: [{position: [-20, 0, 0], team: 1}, {position: [11, 0, 0], team: 2}]"
BOSS = "extends: boss\nmatch: {warmup: 0 s}\nenemies: {grunt: null, caster: null}\n"


def roofed(roof, spawns=TWO_SPAWNS):
    return f"map: {{boxes: [{COURT}, {roof}], {spawns}}}\n"


LOW_PORCH = roofed("{min: [8, 2.5, -3], max: [14, 2.8, 3]}")
LOW_CEILING = "{min: [-30, 2.5, -30], max: [30, 2.8, 30]}"


def check(tmp_path, settings, code=0):
    path = tmp_path / "checked.yaml"
    path.write_text(settings)
    return run("lockond", "--config", path, "--check", code=code)


def first_places(tmp_path, settings, players):
    """The actors as they stand once all have fallen out of the world and come back."""
    actors = [{"name": f"p{i}", "team": "ab"[i % 2], "motion": "driven", "position": [0, -500, 0]}
              for i in range(players)]
    path = tmp_path / "scenario.yaml"
    path.write_text(settings + "match: {respawn: 2 frames}\nduration: 1 s\n"
                    + "actors: " + json.dumps(actors))
    stream = json_lines(run("lockon-lab", "run", path, "--json", "--trace").stdout)
    assert sum(message["type"] == "died" for message in stream) == players, "none fell again"
    return [message for message in stream if message["type"] == "state"][-1]["actors"]


def test_players_start_on_a_floor_that_has_no_spawn_points_with_teams_apart(tmp_path):
    lives = first_places(tmp_path, FAR_FLOOR, 12)
    assert len(lives) == 12
    for life in lives:
        x, y, z = life["position"]
        assert 10.3 < x < 49.7 and 10.3 < z < 39.7 and y == pytest.approx(0.9, abs=0.02)
    assert min(math.dist(a["position"], b["position"]) for a, b in itertools.combinations(lives, 2)
               if a["team"] != b["team"]) > 8


def test_a_crowd_at_one_spawn_point_a_team_starts_apart_and_on_its_side_of_a_wall(tmp_path):
    lives = first_places(tmp_path, roofed("{min: [12, 0, -30], max: [12.1, 5, 30]}"), 64)
    assert len(lives) == 64
    assert min(math.dist(a["position"], b["position"])
               for a, b in itertools.combinations(lives, 2)) >= 0.8
    assert max(life["position"][0] for life in lives) <= 11.61


def boss_start(lockond, spawn, settings):
    daemon = lockond(settings=BOSS + "classes: {warlord: {movement: {speed: 0}}}\n" + settings)
    viewer = Viewer(daemon.http_port)
    spawn("lockon", "bots", daemon.address, "--players", 1)
    state = viewer.until("state", lambda state: any(a["tier"] == "boss" for a in state["actors"]))
    return next(a["position"] for a in state["actors"] if a["tier"] == "boss")


def test_a_boss_starts_beside_a_roof_that_is_too_low_for_it(lockond, spawn):
    x, y, z = boss_start(lockond, spawn, LOW_PORCH)
    assert y == pytest.approx(2, abs=0.02)
    assert math.hypot(max(abs(x - 11) - 3, 0), max(abs(z) - 3, 0)) >= 1.19


def test_a_boss_starts_in_the_one_far_hall_that_has_room(lockond, spawn):
    x, y, _ = boss_start(lockond, spawn, roofed("{min: [-30, 2.5, -30], max: [22, 2.8, 30]}",
                                                "spawns: [{position: [-25, 0, 0]}]"))
    assert x > 23 and y == pytest.approx(2, abs=0.02)


@pytest.mark.parametrize("spawns", [TWO_SPAWNS, "spawns: []"])
def test_a_boss_that_fits_only_on_the_roof_fails_the_check(tmp_path, spawns):
    error = check(tmp_path, BOSS + roofed(LOW_CEILING, spawns), code=2).stderr
    assert 'the class "warlord"' in error and "nowhere to stand" in error


def test_a_map_that_only_a_booking_would_choose_is_checked_too(tmp_path):
    settings = BOSS + "maps: {cellar: {" + roofed(LOW_CEILING).strip() + "}}"
    assert re.search('"warlord".*map "cellar"', check(tmp_path, settings, code=2).stderr)


@pytest.mark.parametrize("more", ["", "extends: pve\n", "classes: {scout: {health: 80}}\n"])
def test_a_built_in_class_that_has_no_room_is_withdrawn_and_named(tmp_path, more):
    assert '"mech" has nowhere to stand' in check(tmp_path, more + roofed(LOW_CEILING)).stderr


@pytest.mark.parametrize("name, keys", [("mech", "health: 900"), ("giant", "body: {height: 5}")])
def test_a_class_of_the_settings_that_has_no_room_fails_the_check_but_the_daemon_starts(
        lockond, tmp_path, name, keys):
    settings = roofed(LOW_CEILING) + f"classes: {{{name}: {{{keys}}}}}"
    assert f'"{name}"' in check(tmp_path, settings, code=2).stderr
    check(tmp_path, settings.replace(keys, keys + ", playable: false"))
    lockond(settings=settings).wait_for_text(f'"{name}" has nowhere to stand')


@pytest.mark.parametrize("settings", [
    "map: {builtIn: never}",
    "map: {boxes: [{min: [5, 0, 5], max: [5.1, 9, 5.1]}]}\n"
    "classes: {ranger: {movement: {gravity: 0}}}",
    "map: {boxes: [{min: [-0.3, -1, -0.3], max: [0.3, 0, 0.3]}]}",
])
def test_levels_with_no_floor_to_bake_still_load(tmp_path, settings):
    check(tmp_path, settings)


def test_a_match_on_chosen_spawn_points_verifies(lockond, spawn, tmp_path):
    daemon = lockond("--record", tmp_path, settings="extends: pve\nmatch: {warmup: 0 s}\n"
                     + FAR_FLOOR)
    viewer = Viewer(daemon.http_port)
    viewer.until("state")
    spawn("lockon", "bots", daemon.address, "--players", 4)
    viewer.until("damage")
    wait_for(lambda: list(tmp_path.glob("*.replay")))
    daemon.stop()
    for path in tmp_path.glob("*.replay"):
        assert "verified" in run("lockon-lab", "replay", "verify", path).stdout


def test_a_bake_is_kept_on_disk_and_a_damaged_one_is_replaced(lockond, tmp_path):
    settings = FAR_FLOOR + f"stateDirectory: {tmp_path / 'state'}\n"
    check(tmp_path, settings)
    assert not (tmp_path / "state").exists()
    lockond(settings=settings).stop()
    [kept] = (tmp_path / "state" / "navigation").iterdir()
    whole, inode = kept.read_bytes(), kept.stat().st_ino
    lockond(settings=settings).stop()
    assert kept.stat().st_ino == inode
    kept.write_bytes(whole[:-100])
    lockond(settings=settings).stop()
    assert kept.read_bytes() == whole


def test_map_info_reports_the_floor_and_draws_each_storey(tmp_path):
    level, plan = tmp_path / "a<b.yaml", tmp_path / "plan.svg"
    level.write_text("map: {boxes: [{min: [0, -1, 0], max: [20, 0, 20]},"
                     " {min: [0, 2.6, 0], max: [20, 2.8, 5]},"
                     " {min: [40, -1, 0], max: [45, 0, 5]}]}")
    said = run("lockon-lab", "map", "info", "--settings", level, "--svg", plan).stdout
    walkable, reached = map(int, re.search(r"area: (\d+) m2, of which (\d+)", said).groups())
    assert 420 < reached < 460 and 12 < walkable - reached < 20
    assert "islands: 3\n" in said and said.count("out of reach") == 1
    spawns = re.findall(r"\[(\S+), (\S+), \S+\] yaw \S+ team (\d)", said)
    assert len(spawns) > 20 and all(float(x) < 20 and float(y) == 0 for x, y, _ in spawns)
    assert {team for _, _, team in spawns} == {"0", "1", "2"}
    words = "".join(ElementTree.parse(plan).getroot().itertext())
    assert "Storey 1, at y = 0.0 m" in words and "Storey 2, at y = 2.8 m" in words

    mech = run("lockon-lab", "map", "info", "--settings", level, "--class", "mech").stdout
    assert int(re.search(r"area: (\d+)", mech)[1]) < walkable - 100
    assert "no class" in run("lockon-lab", "map", "info", "--settings", level, "--class", "x",
                             code=2).stderr
    assert "overwrite" in run("lockon-lab", "map", "info", "--settings", level, "--svg", level,
                              code=2).stderr
