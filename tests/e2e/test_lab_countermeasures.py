"""The lab on flares, smoke, cloaks, shields and damage over time."""

import shlex

import pytest

from harness import json_lines, run

SETTINGS = """
extends: none
effects:
  burn: {duration: 2 s, damage: {amount: 5, interval: 0.5 s}}
  ward: {duration: 3 s, shield: 25}
  veil: {duration: 3 s, flags: [stealthed]}
objects:
  spark: {kind: decoy, radius: 8, lifetime: 3 s}
  cloud: {kind: smoke, radius: 4, lifetime: 3 s}
  haze: {kind: smoke, radius: 50, posts: [[5, 0, 0]]}
weapons:
  seeker:
    {kind: projectile, damage: 20, speed: 15, lifetime: 2 s, needsLock: atLaunch,
     guidance: {law: pursuit, turnRate: 12 deg/frame}}
  rider: {extends: seeker, lifetime: 4 s, needsLock: throughout}
  torch: {extends: seeker, onHit: {effect: burn}}
  "drop: 1": {kind: ability, meterCost: 50, onUse: {spawn: spark}}
  pop: {kind: ability, onUse: {spawn: cloud}}
  can: {kind: grenade, speed: 10, lifetime: 0.5 s, onEnd: {spawn: cloud}}
  hide: {kind: ability, onUse: {effect: veil}}
  guard: {kind: ability, startup: 10 frames, onUse: {effect: ward}}
classes:
  kitted: {loadout: [seeker, "drop: 1", pop, hide, guard], movement: {dodge: {duration: 0 s}}}
  thrower: {extends: kitted, loadout: [can]}
  bare: {extends: kitted, loadout: [seeker]}
"""


@pytest.fixture
def lab(tmp_path):
    """lab("verb flags...") runs the verb on SETTINGS, and gives its lines of JSON."""
    (tmp_path / "s.yaml").write_text(SETTINGS)

    def start(line, code=0):
        verb, *flags = shlex.split(line)
        done = run("lockon-lab", verb, "s.yaml", "--json", *flags, code=code, cwd=tmp_path)
        assert "note" not in done.stderr
        return done.stderr if code else json_lines(done.stdout)
    return start


def by_route(lab, flags, field="hitRate"):
    return {row["route"]: row[field] for row in lab(f"sweep --trials 20 {flags}")}


def test_a_class_has_a_route_for_each_countermeasure_that_it_carries(lab):
    kitted, bare = (by_route(lab, f"--weapon seeker --class {c}") for c in ("kitted", "bare"))
    assert {route: kitted[route] for route in set(kitted) - set(bare)} == {
        "flare": 0, "cloak": 0, "smoke": 1, "shield": 1}
    assert kitted["strafe"] == 1
    assert "lacks the move" in lab("sweep --weapon seeker --class bare --routes flare", code=2)


def test_smoke_beats_a_missile_that_needs_its_lock(lab):
    assert by_route(lab, "--weapon rider --routes strafe,smoke") == {"strafe": 1, "smoke": 0}
    assert by_route(lab, "--weapon rider --class thrower --range 25 --routes strafe,smoke") == {
        "strafe": 1, "smoke": 0}


def test_each_trial_has_its_own_draw_of_a_flares_chance(lab):
    line = "sweep --weapon seeker --routes flare --trials 300 --vary objects.spark.chance=0.3,0.8"
    rows = lab(f"{line} --threads 1")
    assert [row["hitRate"] for row in rows] == pytest.approx([0.7, 0.2], abs=0.08)
    assert rows == lab(f"{line} --threads 3")


def test_damage_runs_to_the_end_of_a_burn_and_leaves_out_a_shields_share(lab):
    assert by_route(lab, "--weapon torch --routes stand,shield,flare", "expectedDamage") == {
        "stand": 40, "shield": 15, "flare": 0}
    sheet, = lab("sheet --weapon torch")
    assert (sheet["stillDamage"], sheet["hitEffect"], sheet["hitEffectFor"]) == (40, "burn", 120)


def test_a_shield_is_not_counted_among_the_routes_that_evade(lab):
    lab("sweep --weapon seeker --trials 10 --routes shield,flare --band 0-5%")


def test_a_designers_route_can_use_countermeasures(lab):
    assert by_route(lab, "--weapon seeker --routes stand --own-route 'a=shield, after 0.2s: left' "
                         "--own-route 'b=left, before 0.6s: flare'", "expectedDamage") == {
        "stand": 20, "a": 0, "b": 0}
    assert "one weapon" in lab("sweep --weapon seeker --own-route 'a=flare cloak'", code=2)


def test_an_escape_by_flare_replays_and_is_drawn(lab, tmp_path):
    answer, = lab("dodge --weapon seeker --buttons flare --step 3 --output escape.yaml")
    assert "flare" in [change.get("do") for change in answer["inputs"]]
    played = run("lockon-lab", "run", tmp_path / "escape.yaml", "--json", "--set", "duration=4s")
    kinds = [event["type"] for event in json_lines(played.stdout)]
    assert "diverted" in kinds and "damage" not in kinds
    drawn = run("lockon-lab", "plot", tmp_path / "escape.yaml").stdout
    assert ">spark 0." in drawn and ">diverted 0." in drawn


@pytest.mark.parametrize("doubt", ["objects.spark.chance=0.99",
                                   "weapons.seeker.guidance.decoyResistance=0.01"])
def test_no_escape_rests_on_luck_or_on_a_shield(lab, doubt):
    answer, = lab(f"dodge --weapon seeker --buttons flare,shield --step 6 --set {doubt}")
    assert answer["answer"] == "noneWithin"


def test_an_ability_has_a_sheet_but_no_bench(lab):
    sheet, = lab("sheet --weapon guard --strict")
    assert sheet["useEffect"] == "ward" and "range" not in sheet
    for weapon in ("guard", "can"):
        assert "attacks nobody" in lab(f"sweep --weapon {weapon}", code=2)
