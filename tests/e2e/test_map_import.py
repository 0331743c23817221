"""lockon-lab map, and a match on a level that it made."""

import json
import math
import re
from functools import partial
from pathlib import Path

import pytest

from harness import json_lines, run, wait_for
from models import (FLOOR, SLIVER, WRITERS, Node, box, glb, glb_of, gltf_parts, import_model, obj,
                    quad)

every_format = pytest.mark.parametrize("suffix", WRITERS)


@pytest.fixture
def convert(tmp_path):
    return partial(import_model, tmp_path)


@every_format
def test_names_give_kinds_and_spawn_points(convert, suffix):
    crate, bank, pit = (box((x, 0, 0), (x + 1, 1, 1)) for x in (2, 4, 6))
    level = convert(suffix, [
        FLOOR, Node("cover_crate.001", crate), Node("SmokeWall", bank), Node("PIT-HAZARD", pit),
        Node("Smokestack", SLIVER), Node("ivy_ignore", SLIVER),
        Node("spawn_team2_yaw-90", box((-5, 0, 3), (-4, 2, 4))),
        Node("Spawn.Red", box((-1, 0, -7), (1, 2, -5)))])
    assert level.triangles == {"wall": FLOOR.triangles + SLIVER, "cover": crate, "smoke": bank,
                               "hazard": pit}
    assert level.spawns == [(-4.5, 0, 3.5, -90, 2), (0, 0, -6, 90, 1)]  # that one faces the middle
    assert "1 ignored objects" in level.report and level.warnings == ""


@pytest.mark.parametrize("suffix", ["gltf", "glb"])
def test_transforms_and_names_pass_down_the_tree(convert, suffix):
    quarter_turn = [0, math.sqrt(0.5), 0, math.sqrt(0.5)]  # +X to -Z
    lift = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 5, 0, 1]
    level = convert(suffix, [FLOOR, Node(
        "Cover", transform={"translation": [10, 0, 0], "rotation": quarter_turn}, children=[
            Node("Rock", SLIVER, transform={"scale": [2, 1, 1]}),
            Node("Wall", SLIVER, transform={"matrix": lift}),
            Node("spawn yaw0", transform={"translation": [3, 0, -4]})])])
    assert level.triangles["cover"] == [((10, 0, -2), (10, 2, 0), (13, 0, 0))]
    assert level.triangles["wall"][2:] == [((10, 5, -1), (10, 7, 0), (13, 5, 0))]
    assert level.spawns == [(6, 0, -3, 0, 0)]


def test_a_mesh_names_an_object_that_has_no_name(convert):
    document, data = gltf_parts([FLOOR, Node("", SLIVER)])
    del document["nodes"][1]["name"]
    document["meshes"][1]["name"] = "cover"
    assert convert("glb", glb_of(document, data)).triangles["cover"] == SLIVER


@every_format
@pytest.mark.parametrize("up, expected", [
    ("y", ((0.5, 0, 0), (0, 1, 0), (0, 0, 1.5))),
    ("Z", ((0.5, 0, 0), (0, 0, -1), (0, 1.5, 0))),
    ("x", ((0, 0.5, 0), (-1, 0, 0), (0, 0, 1.5))),
])
def test_scale_and_up_axis_turn_the_model_and_never_mirror_it(convert, suffix, up, expected):
    level = convert(suffix, [Node("Rock", SLIVER)], "--scale", 0.5, "--up", up)
    assert level.triangles == {"wall": [expected]}
    assert "no spawn points" in level.warnings


def test_a_mirrored_volume_still_has_an_inside(convert):
    lava = Node("hazard", box((1, -1, -2), (5, 3, 2)), transform={"scale": [-1, 1, 1]})
    spawn = Node("spawn", transform={"translation": [-3, 0, 0]})
    assert "[-3, 0, 0] is in a hazard" in convert("glb", [FLOOR, lava, spawn]).warnings


def test_a_spawn_room_stays_a_room_and_a_spawn_in_the_air_is_warned_of(convert):
    room = box((-5, -1, -5), (5, 0, 5))
    level = convert("glb", [Node("SpawnRoom", room),
                            Node("spawn", transform={"translation": [40, 0, 0]})])
    assert level.triangles == {"wall": room} and len(level.spawns) == 1
    assert "no ground below it" in level.warnings


def test_an_obj_object_with_no_vertices_marks_nothing(convert):
    assert convert("obj", b"o spawns\n" + obj([FLOOR])).spawns == []


@pytest.mark.parametrize("marker", ["v 1 0 2\np -1", "v 1 0 2"])
def test_a_lone_vertex_marks_a_spawn_point_in_obj(convert, marker):
    for text in (f"o spawn_yaw0\n{marker}\no Floor\nv 0 0 0\nv 0 0 9\nv 9 0 0\nf -3 -2 -1\n",
                 f"o Floor\nv 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 3\no spawn_yaw0\n{marker}\n"):
        level = convert("obj", text.encode())
        assert level.spawns == [(1, 0, 2, 0, 0)] and " 0 points and lines" in level.report


@every_format
def test_degenerate_triangles_are_skipped_and_counted(convert, suffix):
    flat = [((0, 0, 0), (1, 1, 1), (2, 2, 2)), ((1, 2, 3), (1, 2, 3), (4, 5, 6))]
    level = convert(suffix, [Node("Rock", flat + SLIVER)])
    assert level.triangles == {"wall": SLIVER}
    assert "2 degenerate triangles" in level.report


@pytest.mark.parametrize("change", [
    lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    lambda text: text.replace("\n", "\r").encode(),
    lambda text: text.encode("utf-16"),
    lambda text: text.replace("\n", " \n\n\t").replace(" ", "  ").encode(),
    lambda text: ("# made by hand\nmtllib missing.mtl\n" + text.rstrip()).encode(),
    lambda text: text.replace("o ", "g ").encode(),
    lambda text: text.replace("o Cover", "o Low cover\ng mesh 1").encode(),
    lambda text: text.replace("\n", " # a note\n").replace("v ", "v \\\r\n").encode(),
    lambda text: re.sub(r"(?m)^(v .*)", r"\1 .5 .5 .5", text).replace(" 2 0", " .2e1 0").encode(),
    lambda text: re.sub(r"(?m)^f (\d+) (\d+)", r"vn 0 1 0\nf \1//1 \2/7/1", text).encode(),
    lambda text: text.replace("9", "9,0").replace("f 7 8 9,0", "f 7 8 9").encode(),
])
def test_obj_reads_alike_however_it_was_saved(convert, change):
    level = convert("obj", change(obj([FLOOR, Node("Cover", SLIVER)]).decode()))
    assert level.triangles == {"wall": FLOOR.triangles, "cover": SLIVER}


@pytest.mark.parametrize("line, cause", [
    ("v 1 2", "line 2: a vertex has 2 of its 3 numbers"),
    ("v 1 two 3", 'line 2: "two" is not a number'),
    ("v 1.#QNAN 2 3", "line 2: object \"Rock\" has a vertex that is NaN"),
    ("f 1 2", "line 2: a face has 2 of at least 3 corners"),
    ("f 1 2 0", 'line 2: "0" is not the number of a vertex'),
    ("f 1 2 99", "index out of range"),
    ("f 1 2 -1", "line 2: index out of range"),
    ("v1 2 3", 'line 2: "v1" is no OBJ statement'),
    ("\ufeffv 1 2 3", "is no OBJ statement"),
    ("surf 0 1 0 1 1 2 3 4", "free-form surfaces"),
    ("\0", "not text"),
])
def test_an_obj_line_that_cannot_be_read_is_never_skipped(convert, line, cause):
    assert cause in convert("obj", f"o Rock\n{line}\n".encode() + obj([FLOOR]), code=2)


def test_a_name_that_comes_again_in_obj_keeps_its_kind(convert):
    level = convert("obj", [Node("Cover", SLIVER), FLOOR, Node("Cover", SLIVER)])
    assert level.triangles == {"wall": FLOOR.triangles, "cover": SLIVER * 2}


def test_a_gltf_finds_its_buffer_beside_it_or_names_it(convert, tmp_path):
    document, data = gltf_parts([FLOOR])
    document["buffers"][0]["uri"] = "my%20level.bin"
    model = json.dumps(document).encode()
    assert "level.bin" in convert("gltf", model, code=2)
    (tmp_path / "my level.bin").write_bytes(data[:-4])
    assert "truncated" in convert("gltf", model, code=2)
    (tmp_path / "my level.bin").write_bytes(data)
    assert convert("gltf", model).triangles == {"wall": FLOOR.triangles}


@every_format
def test_bad_models_are_refused_with_the_cause(convert, suffix):
    def cause(model):
        return convert(suffix, model, code=2)

    whole = WRITERS[suffix]([FLOOR])
    assert "empty" in cause(b"")
    assert "empty" in cause([Node("Line", [((0, 0, 0), (1, 0, 0), (2, 0, 0))])])
    assert "truncated" in cause(whole[:-4])
    assert "Git LFS" in cause(b"version https://git-lfs.github.com/spec/v1\n")
    for bad in (math.nan, math.inf):
        assert '"Rock" has a vertex that is NaN' in cause(
            [FLOOR, Node("Rock", [((0, 0, 0), (1, bad, 0), (0, 0, 1))])])
    assert "--scale 0.01" in cause([Node("Rock", box((0, 0, 0), (5000, 300, 5000)))])


def test_a_far_level_is_refused_with_the_offset_that_brings_it_in(convert):
    far = [Node("floor", quad((5000, 0, 5000), (5100, 0, 5000), (5100, 0, 5100), (5000, 0, 5100)))]
    cause = convert("obj", far, code=2)
    assert "--offset -5050,0,-5050 " in cause and "centimetres" not in cause
    assert "--offset -5050,7,-5050 " in convert("obj", far, "--offset", "1,7,1", code=2)
    level = convert("obj", far, "--offset", "-5050,0,-5050")
    assert "bounds: [-50, 0, -50] to [50, 0, 50] m" in level.report


def test_the_offset_comes_after_scale_and_up_axis_and_loses_no_precision(convert):
    model = b"v 50000000.1 0 0\nv 50000100.1 0 0\nv 50000000.1 100 0\nf 1 2 3\n"
    level = convert("obj", model, "--scale", 0.01, "--up", "z", "--offset", "[-500000, 2, 0]")
    assert level.triangles == {"wall": [((0.001, 2, 0), (1.001, 2, 0), (0.001, 2, -1))]}


@pytest.mark.parametrize("offset", ["1,2", "1,2,3,4", "1;2;3", "1,nan,3", "1,2,3 m", ""])
def test_an_offset_is_three_numbers(offset):
    done = run("lockon-lab", "map", "import", "level.obj", "--offset", offset, code=2)
    assert "--offset" in done.stderr


def test_oversized_models_are_refused_with_the_limit(convert, tmp_path):
    document, data = gltf_parts([Node("Rock", SLIVER * 1000)])
    document["nodes"] *= 501
    document["scenes"][0]["nodes"] = list(range(501))
    assert "more than 500000 triangles" in convert("glb", glb_of(document, data), code=2)
    with (tmp_path / "huge.glb").open("wb") as huge:
        huge.truncate(257 << 20)
    assert "limit" in run("lockon-lab", "map", "import", huge.name, code=2).stderr


def test_no_cut_of_a_glb_is_taken_for_a_level(convert):
    whole = glb([FLOOR])
    for size in range(1, len(whole), 53):
        assert "truncated" in convert("glb", whole[:size], code=2)


def test_it_overwrites_neither_the_model_nor_an_editors_map(tmp_path):
    model, source = tmp_path / "level.obj", tmp_path / "level.map"
    model.write_bytes(obj([FLOOR]))
    source.write_text('{\n"classname" "worldspawn"\n}\n')
    assert "--output" in run("lockon-lab", "map", "import", model, code=2).stderr
    run("lockon-lab", "map", "import", model, "--output", model, code=2)
    assert "worldspawn" in source.read_text() and model.read_bytes() == obj([FLOOR])


def test_a_version_1_map_still_opens(lockond):
    path = Path(__file__).parent / "fixtures" / "level-v1.map"
    assert run("lockon-lab", "map", "info", path).stdout.startswith(
        "triangles: 2 (1 wall, 1 cover, 0 smoke, 0 hazard)\n"
        "boxes: 2\n"
        "bounds: [-8, -1, -8] to [8, 3, 8] m\n"
        "spawn points: 2\n"
        "  [-4, 0, 0.5] yaw 0 team 1\n"
        "  [4, 0, -0.5] yaw 180 team 2\n")
    assert lockond(settings=f"map: {{file: {json.dumps(str(path))}}}").status()["arenas"]


def terrace():
    """In centimetres with Z up: a ramp and a flight of stairs, on either side of a high deck."""
    stairs = [t for i in range(10) for t in box((300 + 40 * i, -500, 0),
                                                (340 + 40 * i, 500, 200 - 20 * i))]
    ramp = quad((-800, -500, 0), (-300, -500, 200), (-300, 500, 200), (-800, 500, 0))
    spawns = [Node(f"Spawn_team{team}", transform={"translation": [x, y, 0]})
              for team, x in ((1, -1000), (2, 1000)) for y in (-300, -100, 100, 300)]
    return [Node("Hall", box((-1200, -500, 0), (1200, 500, 900))),
            Node("Deck", box((-300, -500, 0), (300, 500, 200))), Node("Stairs", stairs),
            Node("Ramp", ramp), *spawns]


def test_bots_play_a_match_over_the_slopes_and_stairs_of_an_imported_level(
        convert, lockond, spawn, tmp_path):
    assert convert("glb", terrace(), "--scale", 0.01, "--up", "z").warnings == ""
    daemon = lockond(settings=f"""
        map: {{file: {json.dumps(str(tmp_path / "level.map"))}}}
        match: {{scoreLimit: 2, respawn: 0.2 s}}
        targeting: {{default: {{range: {{max: 6}}}}}}
        classes:
          ranger:
            health: 30
            loadout: [sabre]
            movement: {{jump: {{height: 0.01, superHeight: 0, airJumps: 0}}}}
        """)
    stream = spawn("lockon", "spectate", daemon.address, "--json")
    stream.wait_for_text('"match"')
    spawn("lockon", "bots", daemon.address, "--players", 8, "--duration", "120s", "--seed", 1)

    def bodies():
        return [actor for line in json_lines(stream.stdout) for actor in line.get("actors", ())]

    stream.wait_for_text(r'"phase": ?"ended"', timeout=90)
    wait_for(lambda: {a["team"] for a in bodies() if abs(a["position"][0]) < 3} == {"red", "blue"},
             "both teams to climb to the deck")
    for x, y, z in (actor["position"] for actor in bodies()):
        ground = max(0, min(2, 0.4 * (8 + x), 0.5 * (7 - x)))
        assert abs(x) < 12 and abs(z) < 5 and ground - 0.01 < y - 0.9 < ground + 0.6, (x, y, z)
