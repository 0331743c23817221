"""What a server keeps for later: bakes on disk, and maps in memory."""

import json
import os

import pytest

from caps import attempt, names, sparse, write
from models import Node, glb

MIB = 1 << 20


@pytest.mark.parametrize("count, size, kept", [
    (255, 1, 255), (256, 1, 255), (512, 1, 255), (7, 32 * MIB, 7), (8, 32 * MIB, 7),
    (80, 32 * MIB, 7)])
def test_a_bake_displaces_the_least_recently_used(count, size, kept, server, tmp_path):
    (cache := tmp_path / "navigation").mkdir()
    bakes = [sparse(cache / f"{i:016x}-{0:016x}.navigation", size) for i in range(count)]
    notes = sparse(cache / "notes.navigation", 300 * MIB)
    for i, path in enumerate([notes, *reversed(bakes)]):
        os.utime(path, (i, i))
    daemon = server("--state-dir", tmp_path, "--set", "match.fill=2")
    print(f"\n{count} bakes: {daemon.cpu_seconds:.3f} s", end=" ")
    assert [path for path in bakes if path.exists()] == bakes[:kept]
    fresh, = set(cache.iterdir()) - {notes, *bakes}
    assert notes.exists() and kept * size + fresh.stat().st_size <= 256 * MIB


def test_a_bake_that_is_used_again_stays(server, tmp_path):
    def bake(width):
        before = set(tmp_path.glob("navigation/*"))
        server("--state-dir", tmp_path, settings=json.dumps({
            "match": {"fill": 2},
            "map": {"boxes": [{"min": [0, -1, 0], "max": [width, 0, 20]}]}})).stop()
        return set(tmp_path.glob("navigation/*")) - before

    used, = bake(20)
    others = [sparse(used.with_name(f"{i:016x}-{0:016x}.navigation"), 1) for i in range(255)]
    for i, path in enumerate([used, *others]):
        os.utime(path, (i, i))
    assert not bake(20) and bake(21)
    assert used.exists() and not others[0].exists() and others[1].exists()


def test_of_a_million_triangles_that_nobody_plays_few_stay_in_memory(server, secret, tmp_path):
    rocks = [((x, 0, z), (x, 0, z + 1), (x + 1, 0, z)) for x in range(200) for z in range(200)]
    attempt("lockon-lab", "map", "import", write(tmp_path / "rocks.glb", glb([Node("R", rocks)])))
    maps = {name: {"map": {"file": str(tmp_path / "rocks.map"),
                           "boxes": [{"min": [-30 - i, -1, -30], "max": [-9, 0, -9]}],
                           "spawns": [{"position": [-20, 0, -20]}]}}
            for i, name in enumerate(names(25))}
    daemon = server("--secret-file", secret, "--arenas", 8, "--config",
                    write(tmp_path / "in.json", {"maps": maps}), memory_mib=256)
    print(f"\nmaps: {daemon.cpu_seconds:.3f} s, {daemon.resident_bytes >> 20} MiB", end=" ")
    daemon.ctl("book", "reads-it-again", "--map", "n0")
    (tmp_path / "rocks.map").unlink()
    in_memory = [name for name in maps
                 if daemon.ctl("book", name, "--map", name, code=None).returncode == 0]
    assert in_memory == ["n0", "n23", "n24"]
