"""The zones, pickups and barriers of a model, and the settings file that an import writes."""

import math

import pytest
import yaml

from harness import json_lines, run
from models import FLOOR, WRITERS, Node, box, import_model, quad

GATE = Node("Barrier_Gate", box((2, 0, -1), (2.5, 3, 1)))
PACK = Node("HealthPickup", box((-3, 0, 0), (-2.5, 0.5, 0.5)))
HILL = Node("Zone_Hill", box((-2, 0, -2), (1, 2, 2)))


def objects(tmp_path, name="level.objects.yaml"):
    return yaml.safe_load((tmp_path / name).read_text())["objects"]


def at(name, *position):
    return Node(name, transform={"translation": list(position)})


def ball(radius):
    def point(i, j):
        yaw, pitch = math.radians(45 * i), math.radians(45 * j)
        across = radius * math.cos(pitch)
        return (across * math.cos(yaw), radius * math.sin(pitch), across * math.sin(yaw))
    return [t for i in range(8) for j in range(-2, 2)
            for t in quad(point(i, j), point(i + 1, j), point(i + 1, j + 1), point(i, j + 1))]


@pytest.mark.parametrize("suffix", WRITERS)
def test_named_meshes_leave_the_map_for_settings_that_a_designer_can_extend(tmp_path, suffix):
    level = import_model(tmp_path, suffix, [FLOOR, GATE, PACK, HILL, Node("OrbZone", ball(3))])
    assert level.triangles == {"wall": FLOOR.triangles} and "warning" not in level.warnings
    assert level.listed == {"Barrier_Gate": "barrier", "HealthPickup": "pickup",
                            "Zone_Hill": "zone", "OrbZone": "zone"}
    assert objects(tmp_path) == {
        "Barrier_Gate": {"kind": "barrier", "size": [0.5, 3, 2], "posts": [[2.25, 1.5, 0]]},
        "HealthPickup": {"kind": "pickup", "health": 25, "respawn": "20 s",
                         "posts": [[-2.75, 0.8, 0.25]]},
        "Zone_Hill": {"kind": "zone", "size": [3, 2, 4], "posts": [[-0.5, 1, 0]]},
        "OrbZone": {"kind": "zone", "radius": 3, "posts": [[0, 0, 0]]}}
    (tmp_path / "mine.yaml").write_text("""
extends: level.objects.yaml
objects: {Barrier_Gate: {health: 5}}
duration: 1 s
weapons: {w: {kind: hitscan, damage: 10}}
actors: [{name: me, position: [0, 1, 0], aim: [1, 0, 0]}]
timeline: [{at: 0.5 s, actor: me, do: attack, weapon: w}]
""")
    events = json_lines(run("lockon-lab", "run", tmp_path / "mine.yaml", "--json").stdout)
    told = {(e["object"], e["change"]) for e in events if e["type"] == "object"}
    assert {("Barrier_Gate", "broken"), ("Zone_Hill", "entered")} <= told


def test_copies_share_a_name_and_any_name_makes_a_valid_key(tmp_path):
    import_model(tmp_path, "glb", [
        FLOOR, GATE, Node("Barrier_Gate.001", box((4, 0, -1), (4.5, 3, 1))),
        Node("Barrier_Gate.002", box((6, 0, -1), (7, 3, 1))), at("AmmoSpawn1", 1, 0, 0),
        at("AmmoSpawn_2", 2, 0, 0), at('Zone "é": [a.b] #\\\n' + "é" * 99, 0, 0, 0),
        at("VehicleSpawn", 0, 0, 0), *(at(f"Pickup.{i}", 0, 5, i / 100) for i in range(300))])
    posts = [(name[:14], len(o["posts"])) for name, o in objects(tmp_path).items()]
    assert posts == [("Barrier_Gate", 2), ("Barrier_Gate-2", 1), ("AmmoSpawn", 2),
                     ('Zone "é": _a_b', 1), ("Pickup", 64), ("Pickup-2", 64), ("Pickup-3", 64),
                     ("Pickup-4", 64), ("Pickup-5", 44)]
    run("lockon-lab", "settings", tmp_path / "level.objects.yaml")


def test_scenery_that_only_has_the_word_stays_in_the_map(tmp_path):
    turned = quad((0, 0, 0), (2, 0, 2), (2, 3, 2), (0, 3, 0))
    frame = box((0, 0, 0), (0.2, 3, 0.3)) + box((0, 0, 2), (0.2, 3, 2.3))
    scenery = [Node("Barrier_Turned", turned), Node("Barrier_Frame", frame),
               Node("Zone_Floor", box((0, 0, 0), (5, 0.2, 5))),
               Node("Pickup_Truck", box((0, 0, 0), (5, 2, 2))),
               Node("BarrierWall", box((0, 0, 0), (1, 1, 1))),
               Node("Old_Barrier_Post", box((0, 0, 0), (1, 1, 1)))]
    level = import_model(tmp_path, "gltf", [Node("Zone1", children=[FLOOR, *scenery])])
    assert len(level.triangles["wall"]) == sum(len(n.triangles) for n in [FLOOR, *scenery])
    assert level.warnings.count("stays a wall") == 3 and "Barrier_Turned" in level.warnings
    assert not list(tmp_path.glob("*.yaml"))


def test_an_import_replaces_its_own_file_and_never_an_edited_one(tmp_path):
    path = tmp_path / "level.objects.yaml"
    import_model(tmp_path, "obj", [FLOOR, GATE])
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    import_model(tmp_path, "obj", [FLOOR])
    assert objects(tmp_path) == {}
    import_model(tmp_path, "obj", [FLOOR, PACK])
    edited = path.read_text().replace("health: 25", "health: 50")
    path.write_text(edited)
    level = import_model(tmp_path, "obj", [FLOOR, PACK])
    assert "your edits stay" in level.report and "warning" not in level.warnings
    level = import_model(tmp_path, "obj", [FLOOR, PACK, GATE])
    assert "has been edited" in level.warnings and path.read_text() == edited
    assert set(objects(tmp_path, "level.objects.new.yaml")) == {"HealthPickup", "Barrier_Gate"}


def test_too_many_names_are_refused_before_anything_is_written(tmp_path):
    zones = [at(f"Zone{i}", i, 0, 0) for i in range(33)]
    assert "more than 32 names" in import_model(tmp_path, "glb", [FLOOR, *zones], code=2)
