"""lockon-lab as a designer uses it: run, sweep, dodge, sheet and encounter."""

import csv
import re
import shlex

import pytest

from harness import ROOT, json_lines, run

SCENARIOS = ROOT / "examples" / "scenarios"
ROUTES = ["stand", "strafe", "circle", "reverse", "backdash", "jump", "emptyJump", "doubleJump",
          "superJump", "baitAndJuke"]
WEAPONS = """
weapons:
  seeker:
    {kind: projectile, damage: 20, speed: 20, lifetime: 1.5 s, needsLock: atLaunch, launch: target,
     guidance: {law: pursuit, turnRate: 1 deg/frame, straightFor: 6 frames}}
  relentless:
    {extends: seeker, speed: 60, guidance: {turnRate: unlimited, straightFor: 0 s}}
  wide: {extends: seeker, speed: 30, launch: aim, guidance: {turnRate: 180 deg/s}}
  axe: {extends: sabre, cleave: all}
classes:
  ranger: {loadout: [seeker, sabre, axe]}
  statue: {movement: {jump: {height: 0, superHeight: 0}, dodge: {duration: 0 s}}, loadout: [wide]}
"""


@pytest.fixture
def lab(tmp_path):
    """lab("verb flags...") runs the verb on WEAPONS."""
    (tmp_path / "weapons.yaml").write_text(WEAPONS)

    def start(line, code=0):
        verb, *flags = shlex.split(line)
        return run("lockon-lab", verb, "weapons.yaml", *flags, code=code, cwd=tmp_path)
    return start


def events(path, *flags):
    return json_lines(run("lockon-lab", "run", path, "--json", *flags).stdout)


def hits(stream):
    return [e for e in stream if e["type"] == "damage" and e["verdict"] == "ok"]


# ---- run

def test_the_duel_shows_a_parry_a_broken_lock_and_a_refused_claim():
    text = run("lockon-lab", "run", SCENARIOS / "duel.yaml").stdout
    assert re.search(r"ana hits bo.*ana reflects.*occluded.*refused.*noLock", text, re.DOTALL)


def test_one_against_three_cycles_and_loses_the_one_who_cloaks():
    stream = events(SCENARIOS / "one-against-three.yaml")
    locks = [(e["lockTargetId"], e["lockBreakReason"]) for e in stream
             if e["type"] == "lock" and e["actorId"] == 1]
    assert locks == [(2, "none"), (3, "switched"), (4, "switched"), (0, "targetCloaked"),
                     (2, "none")]
    assert 4 not in [e["victimId"] for e in hits(stream)]


def test_the_boss_gets_the_lock_only_because_of_the_add_cap():
    def first_lock(*flags):
        text = run("lockon-lab", "run", SCENARIOS / "boss-with-adds.yaml", *flags).stdout
        return re.search(r"hero has a hard lock on (\w+)", text)[1]
    no_threat = ("--set", "targeting.default.weights.threat=0")
    assert first_lock() == first_lock(*no_threat) == "warlord"
    assert first_lock(*no_threat, "--set", "targeting.default.addCap=off") == "grunt"


def test_explain_gives_each_score_and_each_filter(tmp_path):
    (tmp_path / "s.yaml").write_text("""
duration: 0.1 s
actors:
  - {name: me, team: red}
  - {name: "near\\e[2J", team: blue, position: [10, 0.7, 0], threat: 0.25}
  - {name: far, team: blue, position: [50, 0.7, 0]}
timeline: [{at: 0 s, actor: me, do: lock}]
""")
    text = run("lockon-lab", "run", tmp_path / "s.yaml", "--explain", "--trace").stdout
    assert re.search(r"near\\x1b\[2J .*1\.35.*distance 0\.10.*facing 1\.00.*threat 0\.25", text)
    assert re.search(r"far .*50\b.*40\b", text)
    assert "\x1b" not in text


# ---- sweep

def test_a_sweep_has_a_line_for_each_value_and_route(lab):
    rows = json_lines(lab("sweep --weapon seeker --range 12 --trials 20 --json "
                          "--vary guidance.turnRate=0deg/s,unlimited").stdout)
    assert [(row["values"], row["route"]) for row in rows] == [
        ({"guidance.turnRate": value}, route) for value in ("0deg/s", "unlimited")
        for route in ROUTES]
    assert all(row["low"] <= row["hitRate"] == row["hits"] / 20 <= row["high"] for row in rows)
    assert [row["hitRate"] for row in rows if row["route"] == "strafe"] == [0, 1]


def test_the_table_csv_and_json_agree_at_any_thread_count(lab):
    line = "sweep --weapon seeker --range 10..14:4 --vary speed=18,22 --routes reverse --trials 100"
    rows = json_lines(lab(f"{line} --json --threads 1").stdout)
    assert rows == json_lines(lab(f"{line} --json --threads 5").stdout)
    assert rows != json_lines(lab(f"{line} --json --seed 2").stdout)
    table = list(csv.DictReader(lab(f"{line} --csv").stdout.splitlines()))
    assert [(int(r["range"]), int(r["speed"]), int(r["hits"])) for r in table] == [
        (row["range"], row["values"]["speed"], row["hits"]) for row in rows]
    assert re.findall(r"m +\d+ +(\d+) ±", lab(line).stdout) == [str(row["hits"]) for row in rows]


def test_a_name_in_csv_is_never_a_formula(lab):
    out = lab("sweep --weapon =cmd --set 'weapons={=cmd: {extends: seeker}}' --trials 1 --csv")
    assert list(csv.reader(out.stdout.splitlines()))[1][0] == "'=cmd"


def test_a_band_sets_the_exit_code_and_can_be_solved_for(lab):
    line = "sweep --weapon seeker --range 12 --trials 60 --routes strafe,reverse --band 40-55%"
    assert "outside the band" in lab(f"{line} --vary turnRate=unlimited", code=1).stderr
    solved = json_lines(lab(f"{line} --solve turnRate=0..4deg/frame --json").stdout)
    lab(f"{line} --vary 'turnRate={solved[0]['values']['turnRate']}'")
    assert "no value" in lab(f"{line} --solve turnRate=8..9deg/frame", code=1).stderr


@pytest.mark.parametrize("flags, cause", [
    ("--vary sped=1,2", 'weapons.seeker.sped: unknown key; did you mean "speed"?'),
    ("--vary speed=", "the range is empty"),
    ("--vary speed=30..10", "the range is empty"),
    ("--vary speed=10..30:0", "the step must be above 0"),
    ("--vary speed=10,20,-1", "out of range"),
    ("--vary turnRate=2,6", "has no unit"),
    ("--vary speed=1,2 --vary speed=3", "varies twice"),
    ("--vary speed=1..1e9:1", "past the limit of 256"),
    ("--vary speed=1..200:1 --vary damage=1..200:1", "40000 combinations"),
    ("--vary speed=1..200:1", "200000000 trials in all"),
    ("--vary damage=1,-1", "heals"),
    ("--range 0", "is not a distance"),
    ("--range nan", "is not a distance"),
    ("--trials 0", "--trials"),
    ("--weapon seekr", "seeker"),
    ("--routes hop", "the choices are stand"),
    ("--class statue --routes jump", "lacks the move"),
    ("--band 55-40%", "--band"),
    ("--solve speed=1..2", "needs a --band"),
])
def test_a_mistaken_sweep_is_refused_before_any_work(lab, flags, cause):
    done = lab(f"sweep --weapon seeker --trials 100000 {flags}", code=2)
    assert cause in done.stderr and not done.stdout


# ---- dodge

def test_an_escape_is_a_scenario_that_replays_without_a_hit(lab, tmp_path):
    answers = json_lines(lab("dodge --weapon seeker --range 8,12 --buttons none --json "
                             "--output escape.yaml").stdout)
    assert [a["scenario"] for a in answers] == ["escape-8m.yaml", "escape-12m.yaml"]
    for answer in answers:
        assert answer["answer"] == "dodgeable" and answer["clearance"] > 0
        assert answer["latestFrame"] == answer["inputs"][0]["frame"] < answer["hitFrame"]
        replay = (tmp_path / answer["scenario"], "--set", "duration=3s")
        assert not hits(events(*replay))
        assert hits(events(*replay, "--set", "classes.ranger.movement.speed=0"))


def test_no_dodge_and_unknown_are_told_apart(lab):
    line = "dodge --weapon relentless --range 10 --class statue"
    assert json_lines(lab(f"{line} --json").stdout)[0]["answer"] == "noneWithin"
    assert "no dodge within 2 input changes" in lab(line).stdout
    assert json_lines(lab(f"{line} --json --budget 100").stdout)[0]["answer"] == "unknown"


def test_a_range_at_which_the_attack_is_refused_is_pointed_out(lab):
    assert "is refused: noLock" in lab("dodge --weapon seeker --range 100").stderr


# ---- sheet

def test_the_sheet_gives_each_warning_where_it_is_due_and_nowhere_else(lab):
    rows = json_lines(lab("sheet --weapon seeker,relentless,wide --class statue --json").stdout)
    assert {row.get("weapon") or row["class"]: [w["code"] for w in row["warnings"]]
            for row in rows} == {
        "seeker": [], "wide": ["deadZone", "noDodgeFound"], "ranger": ["mixedCleave"],
        "relentless": ["uncappedTurn", "homingFromFrameZero", "liveLockWithoutCap", "noDodgeFound"]}
    assert rows[2]["turningRadius"] == pytest.approx(9.549, abs=0.001)
    assert "dead zone" in lab("sheet --weapon wide --strict", code=1).stdout
    lab("sheet --weapon pulseRifle --strict")


def test_the_sheets_frames_are_those_of_play(tmp_path):
    weapon = ("weapons: {w: {kind: melee, damage: 1, startup: 7 frames, recovery: 13 frames, "
              "hitstun: 16 frames}, poke: {kind: melee, reach: 0.01}}\n")
    (tmp_path / "w.yaml").write_text(weapon)
    sheet, = json_lines(run("lockon-lab", "sheet", tmp_path / "w.yaml", "--weapon", "w",
                            "--json").stdout)
    pokes = "".join(f"  - {{at: {frame} frames, actor: {who}, do: attack, weapon: poke}}\n"
                    for frame in range(8, 40) for who in "ab")
    (tmp_path / "s.yaml").write_text(
        f"duration: 1 s\n{weapon}actors: [{{name: a}}, {{name: b, position: [1, 0, 0]}}]\n"
        f"timeline:\n  - {{at: 0 s, actor: a, do: attack, weapon: w}}\n{pokes}")
    stream = events(tmp_path / "s.yaml")
    free = [min(e["tick"] for e in stream if e["type"] == "attack" and e["actorId"] == actor
                and e["weapon"] == "poke" and e["verdict"] == "ok") for actor in (1, 2)]
    assert sheet["hitAfter"] == hits(stream)[0]["tick"] == 7
    assert sheet["total"] == free[0] == 20
    assert sheet["advantageOnHit"] == free[1] - free[0]


# ---- The studies, by the commands that the tuning guide gives

def study(heading, trials):
    guide = (ROOT / "docs" / "tuning.md").read_text()
    command = re.search(rf"## {heading}\n.*?```sh\n(.*?)```", guide, re.DOTALL)[1]
    arguments = shlex.split(command.replace("\\\n", ""))[1:]
    return json_lines(run("lockon-lab", *arguments, "--trials", trials, "--json", cwd=ROOT).stdout)


def mean_rates(rows, key):
    groups = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row["hitRate"])
    return {name: sum(rates) / len(rates) for name, rates in groups.items()}


def test_the_hit_rate_rises_through_the_turn_rate_table():
    rates = list(mean_rates(study("Turn rates", 40), lambda r: r["values"]["turnRate"]).values())
    assert rates == sorted(rates) and rates[0] < 0.5 and rates[-1] > 0.99


def test_the_harbor_brawl_refactor_lowers_the_hit_rate_through_its_snapshot():
    rates = mean_rates(study("Harbor Brawl", 30), lambda row: row["weapon"])
    assert len(rates) == 8
    assert rates["orbsAfter"] < rates["orbsBefore"] - 0.25
    assert min((name for name in rates if name.startswith("only")), key=rates.get) == "onlySnapshot"


def test_the_harbor_ruins_refactor_keeps_the_lock_on_the_captain():
    before, after, soft_only = study("Harbor Ruins", 100)
    assert [row["hardLock"] for row in (before, after, soft_only)] == [False, True, False]
    assert after["high"] < before["low"] and soft_only["high"] < before["low"]
    assert after["firstHitSeconds"] <= before["firstHitSeconds"]


def test_an_encounter_is_the_same_at_any_thread_count_and_checks_its_quarry():
    line = ["lockon-lab", "encounter", "pve", "--trials", 12, "--duration", "4s", "--quarry"]
    assert run(*line, "captain", "--threads", 1).stdout == run(*line, "captain").stdout
    assert "grunt, captain, caster" in run(*line, "boss", code=2).stderr
