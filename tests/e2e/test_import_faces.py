"""An OBJ face of any outline keeps its true shape."""

import math
import random

import pytest

from models import area, import_model, normal


def faces_obj(faces):
    lines = []
    for face in faces:
        lines += ["v {:.6f} {:.6f} {:.6f}".format(*corner) for corner in face]
        lines.append("f " + " ".join(str(i - len(face)) for i in range(len(face))))
    return "\n".join(lines).encode() + b"\n"


def walls_of(tmp_path, *faces):
    return import_model(tmp_path, "obj", faces_obj(faces)).triangles["wall"]


def on_floor(outline):
    return [(x, 0, z) for x, z in outline]


def edges(outline):
    return zip(outline, outline[1:] + outline[:1])


def signed_area(outline):
    return sum(a[0] * b[1] - b[0] * a[1] for a, b in edges(outline)) / 2


def encloses(outline, x, y):
    return sum((a[1] > y) != (b[1] > y) and x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
               for a, b in edges(outline)) % 2


def test_an_l_shaped_floor_leaves_its_corner_empty(tmp_path):
    outline = [(0, 0), (8, 0), (8, 4), (4, 4), (4, 8), (0, 8)]
    for start in range(len(outline)):
        assert area(walls_of(tmp_path, on_floor(outline[start:] + outline[:start]))) == 48


def test_a_doorway_stays_open(tmp_path):
    outline = [(0, 4), (2, 4), (2, 6), (0, 6), (0, 10), (2, 10), (4, 10), (4, 0), (2, 0), (0, 0)]
    walls = walls_of(tmp_path, [(0, y, z) for y, z in outline])
    assert area(walls) == 36
    assert not any(encloses([corner[1:] for corner in t], 1.1, 5.2) for t in walls)


@pytest.mark.parametrize("outline, expected", [
    ([(0, 0), (4, 4), (4, 0), (0, 4)], 8),  # a bow tie
    ([(0, 0), (2, 1), (4, 0), (2, 4)], 6),  # a dart, whose first diagonal is outside it
    ([(0, 0), (4, 0), (4, 0), (9, 0), (4, 0), (4, 4), (0, 4), (0, 0)], 16),  # repeats and a spike
    # A hole that is drawn the same way round as its face.
    ([(0, 0), (6, 0), (6, 6), (0, 6), (0, 0), (2, 2), (4, 2), (4, 4), (2, 4), (2, 2)], 32),
])
def test_odd_outlines_keep_their_area(tmp_path, outline, expected):
    assert area(walls_of(tmp_path, on_floor(outline))) == expected


def test_a_bent_quad_folds_along_the_diagonal_from_its_first_corner(tmp_path):
    a, b, c, d = (0, 0, 0), (0, 1, 4), (4, 0, 4), (4, 1, 0)
    assert walls_of(tmp_path, [a, b, c, d]) == [(a, b, c), (a, c, d)]


def test_a_face_with_no_area_is_counted(tmp_path):
    faces = [on_floor([(0, 0), (1, 0), (2, 0), (3, 0), (4, 0)]), on_floor([(0, 0), (1, 0), (0, 1)])]
    assert "1 degenerate" in import_model(tmp_path, "obj", faces_obj(faces)).report


def test_a_face_that_crosses_itself_without_end_is_refused(tmp_path):
    turns = [i * 1000 / 2001 * math.tau for i in range(2001)]
    star = on_floor([(100 * math.cos(turn), 100 * math.sin(turn)) for turn in turns])
    assert "crosses itself" in import_model(tmp_path, "obj", faces_obj([star]), code=2)


def grid_outline(rng):
    """One walk round random cells of a grid. It has corners in a line, touches itself where cells
    meet at a corner, and goes out and back along a seam to each hole and island."""
    cells = {(x, y) for x in range(6) for y in range(6) if rng.random() < 0.7} | {(0, 0)}
    sides = {side for x, y in cells
             for side in edges([(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)])}
    onward = {}
    for a, b in sorted(sides):
        if (b, a) not in sides:
            onward.setdefault(a, []).append(b)
    outline = []
    while starts := [corner for corner in onward if onward[corner]]:
        loop = [rng.choice(starts)]
        while onward[loop[-1]]:
            ways = onward[loop[-1]]
            loop.append(ways.pop(rng.randrange(len(ways))))
        if outline:
            at = min(range(len(outline)), key=lambda i: math.dist(outline[i], loop[0]))
            outline[at:at] = [outline[at], *loop]
        else:
            outline = loop[:-1]
    assert signed_area(outline) == len(cells)
    return outline


def star_outline(rng):
    count = rng.randrange(4, 24)
    spokes = [((i + rng.random() * 0.9) / count * math.tau, rng.uniform(0.5, 3))
              for i in range(count)]
    return [(3 + reach * math.cos(turn), 3 + reach * math.sin(turn)) for turn, reach in spokes]


def dot(a, b):
    return sum(p * q for p, q in zip(a, b))


def random_axes(rng, tilted):
    """Two that span a plane, and its normal."""
    axes = rng.sample([[1, 0, 0], [0, 1, 0], [0, 0, 1]], 3)
    for i in range(3 if tilted else 0):
        turn = rng.uniform(0, math.tau)
        pairs = list(zip(axes[i - 1], axes[i]))
        axes[i - 1] = [p * math.cos(turn) + q * math.sin(turn) for p, q in pairs]
        axes[i] = [q * math.cos(turn) - p * math.sin(turn) for p, q in pairs]
    return axes


@pytest.mark.parametrize("draw", [grid_outline, star_outline])
@pytest.mark.parametrize("tilted, bend", [(False, 0), (True, 0), (False, 0.02), (True, 0.02)])
def test_random_concave_faces_keep_their_area_and_their_holes(tmp_path, draw, tilted, bend):
    rng, spacing = random.Random(f"{draw.__name__} {tilted} {bend}"), 24
    cases, faces = [], []
    for i in range(-50, 50):
        outline, axes = draw(rng)[::rng.choice((1, -1))], random_axes(rng, tilted)
        lift = {corner: rng.uniform(-bend, bend) for corner in outline}
        origin = (i * spacing, 0, 0)
        cases.append((outline, axes, origin, []))
        faces.append([[origin[k] + dot((*corner, lift[corner]), [axis[k] for axis in axes])
                       for k in range(3)] for corner in outline])
    for triangle in walls_of(tmp_path, *faces):
        _, axes, origin, flat = cases[round(triangle[0][0] / spacing) + 50]
        moved = [[p - o for p, o in zip(corner, origin)] for corner in triangle]
        flat.append([(dot(corner, axes[0]), dot(corner, axes[1])) for corner in moved])
    for outline, _, _, flat in cases:
        # The map is read to a millimetre. Equal signed and unsigned areas mean that no triangle
        # faces the wrong way.
        expected = pytest.approx(signed_area(outline), abs=0.03)
        assert sum(map(signed_area, flat)) == expected, outline
        assert math.copysign(sum(abs(signed_area(t)) for t in flat),
                             signed_area(outline)) == expected, outline
        for x, y in ((x + 0.31, y + 0.57) for x in range(6) for y in range(6)):
            around = {encloses(outline, x + dx, y + dy)
                      for dx in (-0.01, 0.01) for dy in (-0.01, 0.01)}
            assert any(encloses(t, x, y) for t in flat) in around, outline


def test_a_concave_face_of_a_volume_keeps_its_side(tmp_path):
    outline = on_floor([(0, 0), (8, 0), (8, 4), (4, 4), (4, 8), (0, 8)])
    assert all(normal(t)[1] < 0 for t in walls_of(tmp_path, outline))
    assert all(normal(t)[1] > 0 for t in walls_of(tmp_path, outline[::-1]))
