"""glTF as exporters and optimisers write it, and as it may be damaged."""

import base64
import json
import math
import os
import struct
from pathlib import Path

import pytest

from models import FLOOR, SLIVER, Node, area, box, glb_of, gltf_parts, import_model, normal

COMPONENTS = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}
TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
CUBE = box((0, 0, 0), (1, 1, 1))


class Gltf:
    """A file to be changed by hand. `node` and `primitive` are its first."""

    def __init__(self, directory, *nodes):
        self.directory = directory
        self.json, self.data = gltf_parts(nodes or [Node("Rock", SLIVER)])
        self.node = self.json["nodes"][0]
        self.primitive = self.json["meshes"][0]["primitives"][0]

    def add(self, key, **item):
        self.json.setdefault(key, []).append(item)
        return len(self.json[key]) - 1

    def view(self, data, **fields):
        view = self.add("bufferViews", buffer=0, byteOffset=len(self.data), byteLength=len(data),
                        **fields)
        self.data += data + bytes(-len(data) % 4)
        self.json["buffers"][0]["byteLength"] = len(self.data)
        return view

    def accessor(self, kind, rows, **fields):
        rows = [row if isinstance(row, (tuple, list)) else [row] for row in rows]
        view = self.view(b"".join(struct.pack(f"<{len(row)}{kind}", *row) for row in rows))
        return self.add("accessors", bufferView=view, componentType=COMPONENTS[kind],
                        count=len(rows), type=TYPES[len(rows[0])], **fields)

    def instance(self, **attributes):
        self.node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
        self.json["extensionsRequired"] = ["EXT_mesh_gpu_instancing"]

    def level(self, code=0):
        return import_model(self.directory, "glb", glb_of(self.json, self.data), code=code)

    def walls(self):
        return self.level().triangles["wall"]

    def refusal(self):
        return self.level(code=2)


@pytest.fixture
def rock(tmp_path):
    return Gltf(tmp_path)


def moved(triangles, by):
    return [tuple(tuple(p + q for p, q in zip(corner, by)) for corner in t) for t in triangles]


def test_instanced_pillars_each_stand_in_their_place(tmp_path):
    places = [(10, 0, 10), (-10, 0, 10), (10, 0, -10), (-10, 0, -10)]
    model = Gltf(tmp_path, Node("Pillars", CUBE))
    model.instance(TRANSLATION=model.accessor("f", places))
    assert model.walls() == [t for place in places for t in moved(CUBE, place)]


def test_an_instance_is_scaled_turned_and_moved_before_its_node(rock):
    rock.node.update(translation=[0, 5, 0], scale=[1, 1, 2])
    rock.instance(TRANSLATION=rock.accessor("f", [(10, 0, 1)]),
                  ROTATION=rock.accessor("b", [(0, 90, 0, 90)], normalized=True),
                  SCALE=rock.accessor("f", [(2, 1, 1)]))
    assert rock.walls() == [((10, 5, -2), (10, 7, 2), (13, 5, 2))]


def test_each_instance_of_a_marker_is_a_spawn_point(tmp_path):
    model = Gltf(tmp_path, Node("spawn_yaw0", CUBE), FLOOR)
    model.instance(TRANSLATION=model.accessor("f", [(4, 0, 0), (-5, 0, 0)]))
    level = model.level()
    assert level.spawns == [(4.5, 0, 0.5, 0, 0), (-4.5, 0, 0.5, 0, 0)]
    assert level.listed == {"spawn_yaw0": "spawn point (2 copies)"}


@pytest.mark.parametrize("kind, normalized, low, high, expected", [
    ("b", True, -128, 127, (-1, 1)), ("B", True, 51, 255, (0.2, 1)),
    ("h", True, -32767, 32767, (-1, 1)), ("H", True, 13107, 65535, (0.2, 1)),
    ("b", False, -128, 127, (-128, 127)), ("h", False, -300, 7, (-300, 7)),
    ("H", False, 1, 999, (1, 999))])
def test_quantised_vertices_with_padding_between(rock, kind, normalized, low, high, expected):
    rows = [(low, 0, 0), (0, high, 0), (0, 0, high)]
    view = rock.view(b"????" + b"".join(struct.pack(f"<4{kind}", *row, 99) for row in rows),
                     byteStride=struct.calcsize(f"4{kind}"))
    rock.json["accessors"][0].update(bufferView=view, byteOffset=4, normalized=normalized,
                                     componentType=COMPONENTS[kind])
    rock.json["extensionsRequired"] = ["KHR_mesh_quantization"]
    assert rock.walls() == [((expected[0], 0, 0), (0, expected[1], 0), (0, 0, expected[1]))]


def yard():
    """What the fixtures were packed from, by gltfpack 0.18: yard-named.glb with `-cc -kn`, and
    yard-instanced.glb with `-cc -mi`."""
    pillars = [Node(f"Pillar{i}", CUBE, transform={
        "translation": [2 * i - 7, 0, 5], "rotation": [0, math.sin(i / 4), 0, math.cos(i / 4)],
        "scale": [1, 1 + i, 1]}) for i in range(6)]
    document, data = gltf_parts([
        *pillars, FLOOR, Node("Smoke", box((2, 0, 2), (4, 2, 4))),
        Node("Spawn_yaw0", box((-5, 0, -5), (-4, 2, -4))), Node("Desk", box((6, 0, 0), (7, 1, 1))),
        Node("UCX_Desk", box((6, 0, 0), (8, 1, 1)))])
    for node in document["nodes"][:len(pillars)]:
        node["mesh"] = 0
    return glb_of(document, data)


def assert_alike(triangles, others):
    def middles(triangles):
        return [[sum(axis) / 3 for axis in zip(*t)] for t in triangles]

    assert len(triangles) == len(others) and area(triangles) == pytest.approx(area(others), 0.01)
    for middle in middles(triangles):
        assert min(math.dist(middle, other) for other in middles(others)) < 0.02


def import_fixture(tmp_path, name):
    return import_model(tmp_path, "glb", (Path(__file__).parent / "fixtures" / name).read_bytes())


def test_a_level_that_gltfpack_packed_is_the_same_level(tmp_path):
    plain = import_model(tmp_path, "glb", yard())
    packed = import_fixture(tmp_path, "yard-named.glb")
    assert packed.listed == plain.listed and len(plain.listed) == 3
    assert packed.spawns[0] == pytest.approx(plain.spawns[0], abs=0.01)
    for kind in ("wall", "smoke"):
        assert_alike(packed.triangles[kind], plain.triangles[kind])


def test_gltfpack_instances_are_placed_and_lost_names_are_warned_of(tmp_path):
    nameless = yard()
    for name in (b"Smoke", b"Spawn", b"UCX_"):
        nameless = nameless.replace(name, b"x" * len(name))
    packed = import_fixture(tmp_path, "yard-instanced.glb")
    plain = import_model(tmp_path, "glb", nameless)
    assert_alike(packed.triangles["wall"], plain.triangles["wall"])
    assert "-kn" in packed.warnings


@pytest.mark.parametrize("fields", [
    {"byteStride": 6}, {"byteStride": 0}, {"byteStride": 260}, {"mode": "TRIANGLES", "count": 4},
    {"mode": "OTHER"}, {}])
def test_damaged_meshopt_is_refused(rock, fields):
    rock.json["bufferViews"][0]["extensions"] = {"EXT_meshopt_compression": {
        "buffer": 0, "byteLength": 36, "byteStride": 4, "count": 9, "mode": "ATTRIBUTES", **fields}}
    assert "meshopt" in rock.refusal()


def test_draco(rock):
    # From draco_encoder: a floor 8 m square, and a triangle 3 m high on one side.
    packed = base64.b64decode("RFJBQ08CAgEBAAAABQMAAwAAAu8A/wERAf8AAAEACQMAAAAAAAAAAAAAAAAAAAAAAABB"
                              "AAAAAAAAAAAAAAAAAABAQAAAAAAAAABBAAAAAAAAAEEAAAAAAAAAAAAAAEE=")
    view = rock.view(packed)
    rock.primitive["extensions"] = {
        "KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 0}}}
    rock.json["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    rock.json["accessors"][0] = {"componentType": 5126, "count": 5, "type": "VEC3"}
    assert area(rock.walls()) == 76
    rock.json["bufferViews"][view]["byteLength"] = 40
    assert "Draco" in rock.refusal()


def test_morph_targets_take_the_nodes_weights_or_else_the_meshes(rock):
    rock.primitive["targets"] = [{"POSITION": rock.accessor("f", [by] * 3)}
                                 for by in ((4, 0, 0), (0, 8, 0))]
    assert rock.walls() == SLIVER
    rock.json["meshes"][0]["weights"] = [0.5, 0.25]
    assert rock.walls() == moved(SLIVER, (2, 2, 0))
    rock.node["weights"] = [0, -1]
    assert rock.walls() == moved(SLIVER, (0, -8, 0))


def test_a_sparse_accessor_changes_its_base_or_zeros(rock):
    accessor = rock.json["accessors"][0]
    accessor["sparse"] = {
        "count": 2, "indices": {"bufferView": rock.view(bytes([0, 2])), "componentType": 5121},
        "values": {"bufferView": rock.view(struct.pack("<6f", 7, 0, 0, 0, 0, 7))}}
    assert rock.walls() == [((7, 0, 0), (0, 2, 0), (0, 0, 7))]
    del accessor["bufferView"]
    assert rock.walls() == [((7, 0, 0), (0, 0, 0), (0, 0, 7))]
    accessor["sparse"]["indices"]["bufferView"] = rock.view(bytes([0, 3]))
    assert "out of range" in rock.refusal()


def test_a_skinned_mesh_follows_its_joints_and_not_its_node(rock):
    joints = [rock.add("nodes", name="Hinge", translation=[0, 10, 0]),
              rock.add("nodes", name="Tip", translation=[5, 0, 0])]
    rock.json["nodes"][joints[0]]["children"] = [joints[1]]
    rock.json["scenes"][0]["nodes"].append(joints[0])
    binds = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1) for x in (0, -3)]
    rock.node.update(translation=[99, 0, 0], skin=rock.add(
        "skins", joints=joints, inverseBindMatrices=rock.accessor("f", binds)))
    rock.primitive["attributes"].update(
        JOINTS_0=rock.accessor("B", [(0, 1, 0, 0)] * 3),
        WEIGHTS_0=rock.accessor("B", [(255, 0, 0, 0), (0, 255, 0, 0), (127, 127, 0, 0)],
                                normalized=True))
    level = rock.level()
    assert level.triangles["wall"] == [((1, 10, 0), (2, 12, 0), (1, 10, 3))]
    assert level.listed["Tip"] == "left out, a bone"


@pytest.mark.parametrize("mode, order", [(4, [0, 1, 2, 0, 2, 3]), (5, [1, 2, 0, 3]),
                                         (6, [0, 1, 2, 3])])
@pytest.mark.parametrize("mirror", [1, -1])
def test_lists_strips_and_fans_face_one_way_even_when_mirrored(rock, mode, order, mirror):
    square = rock.accessor("f", [(0, 0, 0), (0, 0, 2), (2, 0, 2), (2, 0, 0)])
    rock.primitive.update(mode=mode, attributes={"POSITION": square},
                          indices=rock.accessor("H", order))
    rock.node["scale"] = [mirror, 1, 1]
    assert [normal(t) for t in rock.walls()] == [[0, 2, 0]] * 2


def test_only_the_default_scene_is_imported_and_the_rest_is_listed(tmp_path):
    model = Gltf(tmp_path, Node("Draft", SLIVER), FLOOR)
    model.json.update(scenes=[{"nodes": [0]}, {"nodes": [1]}], scene=1)
    level = model.level()
    assert level.triangles == {"wall": FLOOR.triangles}
    assert level.listed == {"Draft": "left out, not in the default scene"}
    del model.json["scene"]
    assert model.walls() == SLIVER
    del model.json["scenes"]
    assert model.walls() == SLIVER + FLOOR.triangles


def test_lights_and_cameras_may_share_a_name(tmp_path):
    lamps = [Node("Lamp", transform={"extensions": {"KHR_lights_punctual": {"light": i}}})
             for i in range(2)]
    model = Gltf(tmp_path, Node("Floor", CUBE), *lamps, *[Node("Eye", transform={"camera": 0})] * 2)
    model.json["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point"}] * 2}}
    model.add("cameras", type="perspective", perspective={"yfov": 1, "znear": 1})
    level = model.level()
    assert level.triangles == {"wall": CUBE}
    assert level.listed == {"Lamp": "left out, a light", "Eye": "left out, a camera"}


def test_a_required_extension_is_refused_by_name_unless_it_is_for_looks(rock):
    rock.add("materials", extensions={"ACME_toon": {}})
    rock.json["extensionsRequired"] = ["KHR_materials_unlit", "KHR_texture_basisu", "ACME_toon"]
    assert rock.walls() == SLIVER
    rock.primitive["extensions"] = {"ACME_toon": {}}
    assert "ACME_toon" in rock.refusal()
    rock.json["extensionsRequired"] = ["ACME_subdivision"]
    assert "ACME_subdivision" in rock.refusal()


@pytest.mark.parametrize("damage, cause", [
    (lambda m: m.node.update(children=[0]), "both a root"),
    (lambda m: m.add("nodes", children=[1]), "its own ancestor"),
    (lambda m: m.node.update(children=[m.add("nodes")] * 2), "more than one parent"),
    (lambda m: [m.add("nodes", children=[i + 2] * (i < 299)) for i in range(300)], "256 deep"),
    (lambda m: m.node.update(mesh=5), "meshes[5]"),
    (lambda m: m.node.update(mesh="0"), "no index"),
    (lambda m: m.node.update(translation=[1, 2]), "`translation`"),
    (lambda m: m.node.update(scale=["2", 1, 1]), "`scale`"),
    (lambda m: m.node.update(matrix=[1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]), "columns"),
    (lambda m: m.primitive.update(indices=m.accessor("B", [0, 1, 3])), "no vertex 3"),
    (lambda m: m.primitive.update(indices=m.accessor("B", [0, 1, 2, 0])), "4 corners"),
    (lambda m: m.primitive.update(mode=7), "`mode`"),
    (lambda m: m.json["accessors"][0].update(count=4), "does not fit"),
    (lambda m: m.json["accessors"][0].update(count=2**40), "`count`"),
    (lambda m: m.json["accessors"][0].update(byteOffset=-4), "`byteOffset`"),
    (lambda m: m.json["accessors"][0].update(type="VEC2"), "VEC3"),
    (lambda m: m.json["accessors"][0].pop("bufferView"), "no data"),
    (lambda m: m.json["bufferViews"][0].update(byteOffset=4), "past the end"),
    (lambda m: m.json["asset"].update(version="1.0"), "export it as glTF 2.0"),
    (lambda m: m.json["buffers"][0].update(uri="data:;base64,@@"), "base64"),
    (lambda m: m.json["buffers"][0].update(uri="https://example.com/a.bin"), "relative"),
    (lambda m: m.instance(TRANSLATION=0, SCALE=m.accessor("f", [(1, 1, 1)])), "wrong count"),
])
def test_damage_is_refused_with_the_cause(rock, damage, cause):
    damage(rock)
    assert cause in rock.refusal()


@pytest.mark.parametrize("count", [2**21, 2**30])
def test_a_few_bytes_cannot_ask_for_endless_work_or_memory(rock, count):
    rock.instance(SCALE=rock.add("accessors", componentType=5126, count=count, type="VEC3"))
    assert "too large" in rock.refusal()


def test_an_ignored_object_is_never_read(tmp_path):
    model = Gltf(tmp_path, Node("Grass_ignore", SLIVER), FLOOR)
    model.instance(SCALE=model.add("accessors", componentType=5126, count=2**30, type="VEC3"))
    assert model.walls() == FLOOR.triangles


def test_a_buffer_that_is_a_pipe_or_a_placeholder_is_refused(rock, tmp_path):
    os.mkfifo(tmp_path / "pipe.bin")
    (tmp_path / "lfs.bin").write_text("version https://git-lfs.github.com/spec/v1\n" * 2)
    for uri, cause in (("pipe.bin", "no ordinary file"), ("lfs.bin", "Git LFS")):
        rock.json["buffers"][0]["uri"] = uri
        assert cause in rock.refusal()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_gltf_reads_alike_however_it_was_saved(rock, tmp_path, encoding):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "é.bin").write_bytes(rock.data)
    rock.json["buffers"][0]["uri"] = "parts\\%C3%A9.bin"
    rock.json["accessors"][0]["count"] = 3.0
    text = json.dumps(rock.json, indent=1).replace("\n", "\r\n")
    assert import_model(tmp_path, "gltf", text.encode(encoding)).triangles == {"wall": SLIVER}
