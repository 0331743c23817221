"""The lab on large, fast bodies and on volleys: routes, damage, ranges, bands and their charts."""

import csv
import json
import re
import shlex
from xml.etree import ElementTree

import pytest

from harness import json_lines, run

SVG = "{http://www.w3.org/2000/svg}"
MECHS = """
extends: none
targeting:
  default: {range: {max: 240}}
weapons:
  slug: {kind: projectile, damage: 100, speed: 100, lifetime: 2 s, launch: target}
  blast: {extends: slug, speed: 40, lifetime: 1.5 s, splash: {radius: 30}}
  missile:
    {extends: slug, needsLock: atLaunch, speedUp: {from: 20, over: 1 s},
     guidance: {law: pursuit, turnRate: 90 deg/s, straightFor: 6 frames}}
  rack: {extends: missile, count: 4, stagger: 4 frames, spread: 40}
  salvo:
    {extends: missile, stagger: 4 frames, select: lastHitter,
     multiLock: {max: 8, perTarget: 3, interval: 0.25 s}}
  fist: {kind: melee, damage: 50, reach: 3}
classes:
  frame:
    health: 150
    body: {radius: 2, height: 8, eye: 3}
    movement:
      speed: 10
      acceleration: 200
      jump: {height: 4, superHeight: 0, airJumps: 0}
      dodge: {duration: 18 frames, invulnerable: 0 s, cooldown: 20 frames, speed: 90}
      boost: {speed: 70}
      flight: {mode: fly, speed: 60}
  hulk:
    {extends: frame, movement: {dodge: {duration: 0 s}, boost: {speed: 0}, flight: {mode: none}}}
"""


@pytest.fixture
def lab(tmp_path):
    """lab("verb flags...") runs the verb on MECHS."""
    (tmp_path / "mechs.yaml").write_text(MECHS)

    def start(line, code=0):
        verb, *flags = shlex.split(line)
        return run("lockon-lab", verb, "mechs.yaml", *flags, code=code, cwd=tmp_path)
    return start


def by_route(lab, flags, field="hitRate"):
    rows = json_lines(lab(f"sweep --trials 20 --json {flags}").stdout)
    return {row["route"]: row[field] for row in rows}


# ---- Routes

def test_a_class_is_given_the_routes_that_it_has_the_moves_for(lab):
    frame, hulk = (set(by_route(lab, f"--weapon slug --class {c}")) for c in ("frame", "hulk"))
    assert frame - hulk == {"backdash", "sideDash", "boost", "fly"}


def test_a_sideways_dash_beats_a_missile_that_no_walk_does(lab):
    rates = by_route(lab, "--weapon missile --routes strafe,reverse,sideDash")
    assert rates["strafe"] == rates["reverse"] == 1 and rates["sideDash"] < 0.3


def test_a_boost_and_a_flight_get_clear_of_a_blast(lab):
    assert by_route(lab, "--weapon blast --range 60 --routes strafe,boost,fly") == {
        "strafe": 1, "boost": 0, "fly": 0}


def test_a_key_that_brings_a_move_brings_its_route(lab):
    rows = json_lines(lab("sweep --weapon blast --range 60 --class hulk --trials 5 --json "
                          "--vary classes.hulk.movement.boost.speed=0,70").stdout)
    assert [row["hitRate"] for row in rows if row["route"] == "boost"] == [1, 0]


def test_a_designers_route_is_played_step_by_step(lab):
    assert by_route(lab, "--weapon slug --range 150 --routes stand --timing-spread 0s "
                         "--own-route 'timed=before 0.15s: left dodge' "
                         "--own-route 'late=after 2 s: left dodge' "
                         "--own-route 'away=Left+boost, after 18 frames : stop' "
                         "--own-route 'rise=fly up'") == {
        "stand": 1, "timed": 0, "late": 1, "away": 0, "rise": 0}


def test_a_held_button_lasts_until_the_next_step(lab):
    assert by_route(lab, "--weapon slug --routes stand --own-route held=block "
                         "--own-route 'dropped=block, after 0.1s: stop'", "expectedDamage") == {
        "stand": 100, "held": pytest.approx(20), "dropped": 100}


@pytest.mark.parametrize("flags, cause", [
    ("--own-route left", "--own-route"),
    ("--own-route a=lft", 'step 1: there is no move "lft"; the choices are right, left'),
    ("--own-route 'a=left, soon: dodge'", "step 2: a time is `after 0.4 s`"),
    ("--own-route 'a=after 3: left'", "unit"),
    ("--own-route 'a=after 1s:'", "names no move"),
    ("--own-route 'a=left right'", "one direction"),
    ("--own-route strafe=left", "built-in"),
    ("--own-route @a=left", "a name takes letters"),
    ("--own-route a=left --own-route a=right", "two are named a"),
    ("--own-route a=" + "left," * 16 + "left", "limit of 16 steps"),
    (" ".join(f"--own-route r{i}=left" for i in range(9)), "limit of 8"),
    ("--class hulk --own-route 'a=left boost'", "hulk lacks the move for boost"),
    ("--measure damage", "needs a --band"),
    ("--band 1-2% --measure harm", "hits or damage"),
])
def test_a_mistaken_route_or_measure_is_refused(lab, flags, cause):
    done = lab(f"sweep --weapon slug {flags}", code=2)
    assert cause in done.stderr and not done.stdout


# ---- Damage, range and notes

def test_expected_damage_counts_every_shot_even_past_the_targets_health(lab):
    line = ("sweep --weapon rack --routes stand,sideDash --trials 40 --vary stagger=0.5s "
            "--set classes.frame.movement.dodge.cooldown=10s")
    stand, dash = json_lines(lab(f"{line} --json").stdout)
    assert stand["expectedDamage"] == stand["fullDamage"] == dash["fullDamage"] == 400
    assert 100 * dash["hitRate"] <= dash["expectedDamage"] < 400 * dash["hitRate"]
    table = list(csv.DictReader(lab(f"{line} --csv").stdout.splitlines()))
    assert [float(row["expectedDamage"]) for row in table] == [400, dash["expectedDamage"]]
    assert re.search(r"^  damage +400 ", lab(line).stdout, re.MULTILINE)


def test_a_salvo_is_fired_with_every_mark_that_one_target_can_take(lab, tmp_path):
    slow_lock = "--weapon salvo --set targeting.default.lockTime=0.5s --json"
    done = lab(f"sweep {slow_lock} --routes stand --trials 1 --vary multiLock.max=2,8")
    assert [row["expectedDamage"] for row in json_lines(done.stdout)] == [200, 300]
    assert "note" not in done.stderr
    sheet, = json_lines(lab(f"sheet {slow_lock}").stdout)
    assert [sheet[key] for key in ("marks", "marksPerTarget", "marking", "active", "hits")] == [
        8, 3, 105, 28, 3]
    lab(f"dodge {slow_lock} --output escape.yaml")
    played = run("lockon-lab", "run", tmp_path / "escape.yaml", "--json").stdout
    kinds = [event["type"] for event in json_lines(played)]
    assert kinds.count("launched") == 3 and "damage" not in kinds


@pytest.mark.parametrize("flags, metres", [
    ("--weapon slug", 75),
    ("--weapon missile", 60),  # its slow start costs it 40 of its 200 m
    ("--weapon slug --set targeting.short.range.max=20 --set classes.frame.targeting=short", 10),
    ("--weapon fist", 4),  # where the bodies touch
])
def test_the_default_range_suits_the_weapon_the_lock_and_the_body(lab, flags, metres):
    for verb in ("sweep --trials 1 --routes stand", "dodge --budget 1", "sheet --budget 1"):
        done = lab(f"{verb} {flags} --json")
        assert json_lines(done.stdout)[0]["range"] == metres and "note" not in done.stderr


@pytest.mark.parametrize("vary", [
    "cooldown=1,2s", "meterCost=0,50", "magazine=1,5", "onReflect=strip,ignore",
    "classes.frame.health=100,9000", "classes.frame.block.arc=10,90", "match.scoreLimit=1,2",
    "targeting.default.switchMargin=0,1", "rules.creditFor=1,2s"])
def test_any_key_that_the_bench_ignores_gets_a_note(lab, vary):
    notes = lab(f"sweep --weapon missile --trials 2 --vary damage=1,2 --vary {vary}").stderr
    assert re.findall(r"note: (\S+) (?:changes nothing|made no difference)", notes) == [
        vary.split("=")[0]]


def test_a_note_names_its_row_and_a_refusal_is_no_hit_rate(lab):
    done = lab("sweep --weapon missile --range 60 --trials 2 --vary lifetime=0.1,2s")
    assert re.findall(r"stands still \((.*)\)", done.stderr) == ["lifetime=0.1 s"]
    line = "sweep --weapon missile --range 300 --trials 2 --routes strafe"
    assert re.search(r"300 m +refused: noLock\n$", lab(line).stdout)
    assert json_lines(lab(f"{line} --json").stdout)[0]["verdict"] == "noLock"
    lab(f"{line} --band 0-10%", code=1)


# ---- Solving

def test_solve_speaks_only_of_the_value_that_it_reports(lab):
    done = lab("sweep --weapon missile --range 60 --trials 20 --routes stand,sideDash "
               "--band 90-100% --solve lifetime=0.1..2s --set weapons.missile.guidance.turnRate"
               "=unlimited --json")
    assert json_lines(done.stdout)[0]["hitRate"] == 1 and "stands still" not in done.stderr


def test_solve_never_reaches_the_band_by_breaking_the_weapon(lab):
    done = lab("sweep --weapon rack --trials 10 --routes stand,strafe --band 10-60% "
               "--measure damage --solve turnRate=0..120deg/s --json", code=1)
    assert json_lines(done.stdout)[0]["expectedDamage"] == 400 and "passed over" in done.stderr


def test_a_band_can_bound_the_share_of_the_damage(lab):
    row, = json_lines(lab("sweep --weapon rack --trials 40 --routes sideDash --band 50-70% "
                          "--measure damage --solve turnRate=60..900deg/s --json").stdout)
    assert 200 <= row["expectedDamage"] <= 280


# ---- Pictures

def picture(*arguments, **options):
    return ElementTree.fromstring(run("lockon-lab", "plot", *arguments, **options).stdout)


def texts(drawn):
    return [text.text for text in drawn.iter(f"{SVG}text")]


def chart(lab, flags, *plot_flags):
    results = lab(f"sweep --weapon missile --routes strafe --trials 2 --json {flags}").stdout
    return picture("-", *plot_flags, input=results)


def curve(drawn):
    """The ends of each piece of the curves."""
    return [[json.loads(f"[{point}]") for point in line.get("points").split()]
            for line in drawn.iter(f"{SVG}polyline") if line.get("stroke-width") == "1.8"]


def test_plot_and_sheet_give_the_same_turning_radii(lab, tmp_path):
    sheet, = json_lines(lab("sheet --weapon missile --budget 1 --json").stdout)
    assert sheet["turningRadius"] == pytest.approx(63.66, abs=0.01) and sheet["reach"] == 160
    (tmp_path / "s.yaml").write_text(MECHS + """
duration: 2 s
actors: [{name: a}, {name: b, position: [90, 3, 0], velocity: [0, 0, 30]}]
timeline: [{at: 0 s, actor: a, do: lock}, {at: 0.1 s, actor: a, do: attack, weapon: missile}]
""")
    labels = texts(picture(tmp_path / "s.yaml"))
    assert f"turn radius {sheet['turningRadius']:.3g} m" in labels
    assert f"{sheet['firstTurningRadius']:.3g} m at first" in labels
    varied = texts(picture(tmp_path / "s.yaml", "--vary", "speed=80,90"))
    assert any(text.startswith("speed: 80 m/s,") for text in varied)


def test_a_long_legend_stays_on_the_page(lab):
    drawn = chart(lab, "--vary classes.frame.movement.acceleration=1000..8000:1000 "
                       "--vary speed=80,90")
    entries = [text for text in drawn.iter(f"{SVG}text") if text.text.endswith("000 m/s2")]
    assert len(entries) == 8 and "speed (m/s)" in texts(drawn)
    assert all(float(text.get("x")) + 7 * len(text.text) < float(drawn.get("width"))
               for text in entries)


def test_values_lie_in_order_and_in_one_unit(lab):
    drawn = chart(lab, "--vary 'turnRate=3 deg/frame,60 deg/s,240 deg/s'")
    found = texts(drawn)
    assert found[-4:] == ["4", "3", "1", "turnRate (deg/frame)"]
    (a, b), (_, c) = curve(drawn)
    assert b[0] - a[0] == pytest.approx(2 * (c[0] - b[0]), abs=0.3) and a[0] < b[0]


def test_shares_are_drawn_as_percentages_however_they_are_written(lab):
    found = texts(chart(lab, "--vary splash.falloff=90%,0.2"))
    assert found[-3:] == ["90", "20", "splash.falloff (%)"]


def test_a_refused_attack_is_not_drawn_as_a_miss(lab):
    drawn = chart(lab, "--range 300,60,200")  # refused, hit, and out of reach
    assert len(curve(drawn)) == 1 and any("refused" in text for text in texts(drawn))
    heat = texts(chart(lab, "--range 60,200,300 --vary damage=1,2", "--heat-map"))
    assert heat.count("0") == 2


def test_expected_damage_and_a_designers_route_are_drawn(lab):
    found = texts(chart(lab, "--range 50,60 --vary damage=7,345 --own-route mine=stop",
                        "--heat-map", "--damage"))
    assert found[0] == "Expected damage of missile" and "mine" in found and "345" in found
