"""Writes small glTF, GLB and OBJ files, imports them, and reads the maps that they give."""

import base64
import json
import math
import re
import struct
from dataclasses import dataclass, field

from harness import run

KINDS = ("wall", "cover", "smoke", "hazard")


@dataclass
class Node:
    name: str
    triangles: list = field(default_factory=list)
    children: list = field(default_factory=list)
    transform: dict = field(default_factory=dict)  # glTF's keys; OBJ has none


def quad(a, b, c, d):
    return [(a, b, c), (a, c, d)]


def box(low, high):
    """Anticlockwise as seen from outside."""
    corners = [tuple((low, high)[bits >> axis & 1][axis] for axis in range(3)) for bits in range(8)]
    faces = ("0462", "1375", "0154", "2673", "0231", "4576")
    return [t for face in faces for t in quad(*(corners[int(i)] for i in face))]


def normal(triangle):
    """As long as the triangle's area."""
    a, b, c = triangle
    u, v = [[q - p for p, q in zip(a, corner)] for corner in (b, c)]
    return [(u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2]) / 2 for i in range(3)]


def area(triangles):
    return sum(math.hypot(*normal(t)) for t in triangles)


FLOOR = Node("Floor", quad((-9, 0, -9), (-9, 0, 9), (9, 0, 9), (9, 0, -9)))
SLIVER = [((1, 0, 0), (0, 2, 0), (0, 0, 3))]


def obj(nodes):
    lines, count = [], 0
    for node in nodes:
        lines.append(f"o {node.name}")
        for triangle in node.triangles:
            lines += ["v {} {} {}".format(*corner) for corner in triangle]
            lines.append(f"f {count + 1} {count + 2} {count + 3}")
            count += 3
    return "\n".join(lines).encode() + b"\n"


def gltf_parts(nodes):
    """The JSON, whose buffer has no address yet, and that buffer."""
    document = {"asset": {"version": "2.0"}, "scene": 0, "nodes": [], "meshes": [],
                "accessors": [], "bufferViews": []}
    data = bytearray()

    def append(key, value):
        document[key].append(value)
        return len(document[key]) - 1

    def add(node):
        entry = {"name": node.name, **node.transform}
        if node.children:
            entry["children"] = [add(child) for child in node.children]
        if node.triangles:
            packed = b"".join(struct.pack("<3f", *corner) for t in node.triangles for corner in t)
            view = append("bufferViews",
                          {"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
            data.extend(packed)
            accessor = append("accessors", {"bufferView": view, "componentType": 5126,
                                            "count": len(packed) // 12, "type": "VEC3"})
            entry["mesh"] = append("meshes",
                                   {"primitives": [{"attributes": {"POSITION": accessor}}]})
        return append("nodes", entry)

    document["scenes"] = [{"nodes": [add(node) for node in nodes]}]
    document["buffers"] = [{"byteLength": len(data)}]
    return document, bytes(data)


def gltf(nodes):
    document, data = gltf_parts(nodes)
    document["buffers"][0]["uri"] = (
        "data:application/octet-stream;base64," + base64.b64encode(data).decode())
    return json.dumps(document, indent=1).encode()


def glb_of(document, data):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    return (struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON")
            + text + struct.pack("<I4s", len(data), b"BIN") + data)


def glb(nodes):
    return glb_of(*gltf_parts(nodes))


WRITERS = {"gltf": gltf, "glb": glb, "obj": obj}


class MapFile:
    """`triangles` by kind, and `spawns` as (x, y, z, yaw, team), all rounded to a millimetre."""

    def __init__(self, path):
        data = path.read_bytes()
        magic, version, triangles, boxes, spawns = struct.unpack_from("<8s4I", data)
        assert (magic, version) == (b"LOCKMAP\0", 1)
        checksum = 0xcbf29ce484222325
        for byte in data[:-8]:
            checksum = (checksum ^ byte) * 0x100000001b3 % 2**64
        assert data[-8:] == struct.pack("<Q", checksum)

        def rows(layout, start, count):
            part = data[start:start + struct.calcsize(layout) * count]
            return [tuple(round(x, 3) for x in row) for row in struct.iter_unpack(layout, part)]

        self.triangles = {}
        for row in rows("<9fB", 24, triangles):
            self.triangles.setdefault(KINDS[row[9]], []).append((row[0:3], row[3:6], row[6:9]))
        self.spawns = rows("<4fB", 24 + 37 * triangles + 25 * boxes, spawns)


def import_model(directory, suffix, model, *flags, code=0):
    """Imports bytes, or nodes, from a file with this suffix. Gives the error, or the map with its
    `report`, its `warnings`, and what is `listed` of each object that is no wall."""
    path, output = directory / f"level.{suffix}", directory / "level.map"
    path.write_bytes(model if isinstance(model, bytes) else WRITERS[suffix](model))
    output.unlink(missing_ok=True)
    done = run("lockon-lab", "map", "import", path, *flags, code=code)
    if code:
        assert not output.exists() and path.name in done.stderr
        assert "its reader ended" not in done.stderr
        return done.stderr
    level = MapFile(output)
    level.report, level.warnings = done.stdout, done.stderr
    level.listed = dict(re.findall(r'(?m)^  "(.*)": (.*)$', done.stdout))
    return level
