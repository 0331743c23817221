"""What `lockon-lab map import` reads."""

import math
import os
import resource
import struct
from pathlib import Path

import pytest

from caps import Limit, assert_cost_follows_size, attempt, capped, each, sparse, write
from harness import run, wait_for
from models import FLOOR, SLIVER, Node, glb, glb_of, gltf_parts, obj

MIB = 1 << 20
WIDTH = 500


def imported(suffix, make):
    return lambda n, folder: ("lockon-lab", "map", "import",
                              write(folder / f"level.{suffix}", make(n)))


def triangles(count):
    return lambda n, output: f"triangles: {count(n)} " in output


def terrain(n):
    """Its corners, and its n triangles."""
    corners = [(i % (WIDTH + 1), math.sin(i) / 8, i // (WIDTH + 1))
               for i in range((n // (2 * WIDTH) + 2) * (WIDTH + 1))]
    starts = (i // 2 + i // (2 * WIDTH) for i in range(n))
    return corners, [(a + 1, a + WIDTH + 1, a + i % 2 * (WIDTH + 2)) for i, a in enumerate(starts)]


def terrain_obj(n):
    corners, faces = terrain(n)
    return "".join(["v %d %.2f %d\n" % corner for corner in corners] +
                   [f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in faces])


def instances(n):
    """Of one triangle, each with a node and a name of its own."""
    document, data = gltf_parts([Node("Rock", SLIVER)])
    document["nodes"] = [{"name": f"Rock{i}", "mesh": 0,
                          "translation": [i % WIDTH * 3, 0, i // WIDTH * 3]} for i in range(n)]
    document["scenes"][0]["nodes"] = list(range(n))
    return glb_of(document, data)


def copies(n):
    """Of a mesh of a thousand triangles."""
    rock = [tuple((x + i, y, z) for x, y, z in SLIVER[0]) for i in range(1000)]
    document, data = gltf_parts([Node("Rock", rock), Node("Stone", SLIVER)])
    document["nodes"] = [{"mesh": int(i >= n // 1000), "translation": [0, 0, i % 1000]}
                         for i in range(sum(divmod(n, 1000)))]
    document["scenes"][0]["nodes"] = list(range(len(document["nodes"])))
    return glb_of(document, data)


def separate_objects(n):
    return "".join(f"o Rock{i}\nv {x} 0 {z}\nv {x + 1} 0 {z}\nv {x} 0 {z + 1}\nf -1 -2 -3\n"
                   for i in range(n) for z, x in [divmod(i, WIDTH)])


def face(radius):
    def make(n):
        corners = [(radius(i) * math.cos(i * math.tau / n), radius(i) * math.sin(i * math.tau / n))
                   for i in range(n)]
        return ("".join(f"v {x:.6f} 0 {z:.6f}\n" for x, z in corners) +
                f"f {' '.join(map(str, range(1, n + 1)))}\n")
    return make


def star(n):
    """A face that crosses itself at least n times, and little more."""
    count = math.isqrt(2 * n) + 3 | 1
    angles = [i * (count // 2) * math.tau / count + math.sin(i) / count / 4 for i in range(count)]
    return ("".join(f"v {1000 * math.cos(a):.6f} 0 {1000 * math.sin(a):.6f}\n" for a in angles) +
            f"f {' '.join(map(str, range(1, count + 1)))}\n")


def nested(n):
    document, data = gltf_parts([FLOOR])
    document["nodes"] += [{"children": [i]} for i in range(n - 1)]
    document["scenes"][0]["nodes"] = [n - 1]
    return glb_of(document, data)


def spawns(n):
    return glb([FLOOR, *(Node(f"Spawn.{i}", transform={
        "translation": [i % 64 / 4 - 8, 0, i // 64 % 64 / 4 - 8]}) for i in range(n))])


def long_glb(n, folder):
    document, data = gltf_parts([FLOOR])
    model = bytearray(glb_of(document, data))
    struct.pack_into("<I", model, 8, n)
    struct.pack_into("<I", model, len(model) - len(data) - 8, len(data) + n - len(model))
    return "lockon-lab", "map", "import", sparse(write(folder / "level.glb", bytes(model)), n)


def long_buffer(n, folder):
    document, data = gltf_parts([FLOOR])
    document["buffers"] = [{"uri": "level.bin", "byteLength": n}]
    sparse(write(folder / "level.bin", data), n)
    return "lockon-lab", "map", "import", write(folder / "level.gltf", document)


def zones(n):
    return glb([FLOOR, *(Node(f"Zone_n{i}", transform={"translation": [i, 1, 0]})
                         for i in range(n))])


LIMITS = [
    Limit("triangles in OBJ", 500000, imported("obj", terrain_obj), triangles(int), far=1),
    Limit("triangles in glTF", 500000, imported("glb", copies), triangles(int)),
    Limit("corners of a round face", 65536, imported("obj", face(lambda i: 1900)),
          lambda n, output: "triangles: " in output, far=2),
    Limit("crossings of a face", 65536, imported("obj", star),
          lambda n, output: "triangles: " in output, size=60000),
    Limit("depth of groups", 256, imported("glb", nested), triangles(lambda n: 2)),
    Limit("spawn points", 4096, imported("glb", spawns),
          lambda n, output: f"spawn points: {n}\n" in output),
    Limit("named objects", 32, imported("glb", zones), lambda n, output: f"n{n - 1}" in output),
    Limit("metres from the origin", 2000,
          imported("obj", lambda n: obj([Node("Far", [((n, 0, 0), (0, 0, -n), (0, 0, n))])])),
          triangles(lambda n: 1), "2000|2 km"),
    Limit("bytes of a model", 256 * MIB, long_glb, triangles(lambda n: 2), size=64 * MIB),
    Limit("bytes of a buffer", 256 * MIB, long_buffer, triangles(lambda n: 2), size=64 * MIB),
]


@each(LIMITS)
def test_it_is_imported_whole_up_to_the_limit_and_refused_past_it(limit, tmp_path):
    limit.check(tmp_path)


@pytest.mark.parametrize("suffix, make", [("obj", separate_objects), ("glb", instances)])
def test_the_cost_of_objects_follows_their_number(suffix, make, tmp_path):
    def cost(n):
        done = attempt(*imported(suffix, make)(n, tmp_path))
        assert triangles(int)(n, done.stdout)
        return done.cpu_s

    assert_cost_follows_size(f"objects in {suffix}", cost(5000), cost(50000))


def test_an_import_runs_under_60_s_and_3_gib(spawn, tmp_path):
    """Its model is a pipe, so that the reader waits while the kernel is asked for its limits."""
    os.mkfifo(path := tmp_path / "level.glb")
    tool = spawn("lockon-lab", "map", "import", path, **capped(memory_mib=30720, cpu_s=600))
    children = Path(f"/proc/{tool.pid}/task/{tool.pid}/children")
    reader = int(wait_for(children.read_text, "the reader"))
    with path.open("wb") as pipe:
        assert resource.prlimit(reader, resource.RLIMIT_CPU) == (60, 61)
        assert 3072 <= resource.prlimit(reader, resource.RLIMIT_DATA)[0] / MIB < 3072 + 32
        pipe.write(glb([FLOOR]))
    tool.wait()
    assert triangles(int)(2, tool.stdout)


def test_an_import_names_the_limit_on_its_time(tmp_path):
    """A lower cap stands in for the 60 s. Such a face costs by the square of its corners."""
    command = imported("obj", face(lambda i: 1900 - i % 2 * 900))(65536, tmp_path)
    assert "limit of 1 s of processor time" in attempt(*command, code=2, cpu_s=1).stderr
    assert not (tmp_path / "level.map").exists()


def test_an_import_names_the_limit_on_its_memory(tmp_path):
    """A lower cap stands in for the 3 GiB."""
    command = imported("glb", instances)(50000, tmp_path)
    assert "limit of 24 MiB" in run(*command, code=2, **capped(memory_mib=24)).stderr
    assert not (tmp_path / "level.map").exists()


def test_buffers_may_hold_1_gib_together(tmp_path):
    document, data = gltf_parts([Node(f"Rock{i}", SLIVER) for i in range(5)])
    for i, view in enumerate(document["bufferViews"]):
        view["buffer"] = i
        sparse(write(tmp_path / f"{i}.bin", data), 250 * MIB)
    document["buffers"] = [{"uri": f"{i}.bin", "byteLength": 250 * MIB} for i in range(5)]
    done = attempt("lockon-lab", "map", "import", write(tmp_path / "level.gltf", document), code=2,
                   memory_mib=2048)
    assert "Rock4" in done.stderr and "1024 MiB" in done.stderr, done.stderr
