"""Collision meshes that Godot and Unreal wrap in convex shapes."""

import math

import pytest

from models import FLOOR, WRITERS, Node, area, box, import_model, normal, obj, quad

every_format = pytest.mark.parametrize("suffix", WRITERS)
ARCH = box((0, 0, 0), (1, 3, 1)) + box((3, 0, 0), (4, 3, 1)) + box((0, 3, 0), (4, 4, 1))
BIN = box((0, 0, 0), (2, 1, 3))[:6] + box((0, 0, 0), (2, 1, 3))[8:]  # it has no lid


def walls(tmp_path, suffix, model):
    return import_model(tmp_path, suffix, model).triangles["wall"]


def volume(triangles):
    return sum(p * n for t in triangles for p, n in zip(t[0], normal(t))) / 3


@every_format
@pytest.mark.parametrize("name", ["Arch-convcol", "Arch-convcolonly.001"])
def test_godot_wraps_all_of_a_mesh_in_one_hull(tmp_path, suffix, name):
    hull = walls(tmp_path, suffix, [Node(name, ARCH)])
    assert (area(hull), volume(hull)) == pytest.approx((48, 16))


@every_format
def test_unreal_wraps_each_part_so_that_a_doorway_stays_open(tmp_path, suffix):
    assert sorted(walls(tmp_path, suffix, [Node("UCX_Arch", ARCH)])) == sorted(ARCH)
    hull = walls(tmp_path, suffix, [Node("UCX_Bin", BIN)])
    assert (area(hull), volume(hull)) == pytest.approx((22, 6))


@pytest.mark.parametrize("name", ["Bin", "Bin-col", "Bin-colonly"])
def test_other_meshes_are_not_wrapped(tmp_path, name):
    assert walls(tmp_path, "glb", [Node(name, BIN)]) == BIN


def test_the_groups_of_an_obj_object_share_its_hull(tmp_path):
    text = obj([Node("posts", ARCH[:24]), Node("lintel", ARCH[24:])])
    text = text.replace(b"o posts", b"o Arch-convcol\ng posts").replace(b"o lintel", b"g lintel")
    assert volume(walls(tmp_path, "obj", text)) == pytest.approx(16)


@pytest.mark.parametrize("sheet", [
    FLOOR.triangles, FLOOR.triangles[:1], quad((1, 0, 0), (1, 2, 0), (1, 2, 2), (1, 0, 2)),
    quad((0, 0, 0), (0, 0, 2), (2, 1, 2), (2, 1, 0))])
def test_a_flat_mesh_stays_as_it_is(tmp_path, sheet):
    level = import_model(tmp_path, "glb", [Node("Sheet-convcol", sheet)])
    assert level.triangles == {"wall": sheet} and "qhull" not in level.warnings.lower()


def test_a_vertex_that_is_no_number_is_refused(tmp_path):
    broken = BIN + [((0, 0, 0), (1, math.nan, 0), (0, 0, 1))]
    assert "NaN" in import_model(tmp_path, "glb", [Node("UCX_Bin", broken)], code=2)
