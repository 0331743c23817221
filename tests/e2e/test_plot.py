"""The pictures of lockon-lab plot."""

import json
import math
import re
from xml.etree import ElementTree

import pytest

from harness import ROOT, run

SCENARIOS = ROOT / "docs" / "examples" / "scenarios"
SVG = "{http://www.w3.org/2000/svg}"
CIRCLING = """
duration: 3 s
targeting: {default: {range: {max: 99}}}
weapons:
  w: {kind: projectile, speed: 30, select: nearest, guidance: {law: pursuit, turnRate: 180 deg/s}}
actors:
  - {name: me}
  - {name: "</text><script>&\\e\\uffff", position: [0, 0.7, 8]}
timeline: [{at: 0 s, actor: me, do: attack, weapon: w}]
"""


def plot(*arguments, **options):
    svg = run("lockon-lab", "plot", *arguments, **options).stdout
    assert not re.search(r"\b(nan|inf)\b", svg)
    return ElementTree.fromstring(svg)


def texts(picture):
    return [text.text or "" for text in picture.iter(f"{SVG}text")]


def sweep(*flags):
    return run("lockon-lab", "sweep", "turn-rates", "--weapon", "turnCapable", "--routes",
               "strafe,reverse", "--trials", 10, "--json", *flags).stdout


@pytest.mark.parametrize("path", sorted(SCENARIOS.glob("*.yaml")), ids=lambda path: path.stem)
def test_each_shipped_scenario_is_drawn_from_above_and_from_the_side(path):
    found = " | ".join(texts(plot(path)))
    assert "From above" in found and "From the side" in found and "turn radius" in found


def test_the_snapshot_and_the_start_of_homing_are_marked():
    assert {"snapshot", "homing 0.30 s"} <= set(texts(plot(SCENARIOS / "snapshot-orbs.yaml")))


def test_a_missile_that_circles_flies_on_its_turn_circle(tmp_path):
    (tmp_path / "s.yaml").write_text(CIRCLING)
    picture = plot(tmp_path / "s.yaml")
    assert "turn radius 9.55 m" in texts(picture)
    above = picture.find(f"{SVG}svg")
    circle = max(above.iter(f"{SVG}circle"), key=lambda c: float(c.get("r")))
    centre, radius = (float(circle.get("cx")), float(circle.get("cy"))), float(circle.get("r"))
    path = max((line.get("points").split() for line in above.iter(f"{SVG}polyline")), key=len)
    for point in path:
        assert math.dist(centre, json.loads(f"[{point}]")) == pytest.approx(radius, rel=0.06)


def test_a_name_stays_text(tmp_path):
    (tmp_path / "s.yaml").write_text(CIRCLING)
    assert "</text><script>&\\x1b\ufffd" in texts(plot(tmp_path / "s.yaml"))


def test_the_laws_stand_side_by_side_and_leading_hits_sooner():
    found = "\n".join(texts(plot(SCENARIOS / "guidance-laws.yaml", "--laws")))
    times = dict(re.findall(r"law: (\w+), a hit at ([\d.]+) s", found))
    assert "law: none, no hit" in found
    assert max(float(times["intercept"]), float(times["pn"])) < float(times["pursuit"])


def test_an_empty_scenario_is_an_empty_picture(tmp_path):
    (tmp_path / "s.yaml").write_text("duration: 1 s")
    assert "s.yaml" in texts(plot(tmp_path / "s.yaml"))


def test_a_sweep_is_drawn_as_curves_and_as_a_heat_map():
    results = sweep("--range", "10,20", "--vary", "turnRate=0,1 deg/frame,unlimited")
    curves = set(texts(plot("-", "--curves", input=results)))
    assert {"strafe", "reverse", "All routes that evade", "turnRate (deg/frame)", "20 m"} <= curves
    heat = texts(plot("-", "--heat-map", input=results))
    cells = heat[heat.index("strafe") + 1:]
    strafing = [json.loads(line) for line in results.splitlines() if '"strafe"' in line]
    assert cells[1:4] + cells[5:8] == [str(row["hits"] * 10) for row in strafing]


def test_what_cannot_be_drawn_is_refused_and_leaves_the_old_picture(tmp_path):
    output = tmp_path / "old.svg"
    output.write_text("old")
    one_way = sweep("--range", "10,20")
    for arguments, text, cause in [
            (["-", "--heat-map"], one_way, "needs two things to vary"),
            (["-", "--curves"], sweep(), "in this sweep 0 do"),
            (["-", "--curves"], one_way + "weapon,range\n", "stdin:5: this is not JSON"),
            (["-", "--curves"], "", "holds no results"),
            ([SCENARIOS / "duel.yaml", "--from", "9s"], "", "--from must come before"),
            ([SCENARIOS / "duel.yaml", "--vary", "sped=1,2"], "", "unknown key")]:
        done = run("lockon-lab", "plot", *arguments, "--output", output, input=text, code=2)
        assert cause in done.stderr
    assert output.read_text() == "old"
