"""lockon-lab as a designer uses it: run, sweep, dodge, sheet and encounter."""

import csv
import re
import shlex

import pytest

from harness import ROOT, json_lines, run

SCENARIOS = ROOT / "docs" / "examples" / "scenarios"
ROUTES = ["stand", "strafe", "circle", "reverse", "backdash", "jump", "emptyJump", "doubleJump",
          "superJump", "baitAndJuke", "sideDash"]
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


def test_explain_gives_the_candidates_for_each_new_mark(tmp_path):
    (tmp_path / "s.yaml").write_text("""
duration: 1 s
targeting: {default: {lockTime: 100 ms}}
weapons: {rack: {kind: projectile, speed: 30, cooldown: 5 s, multiLock: {max: 2}}}
actors:
  - {name: me, team: red}
  - {name: near, team: blue, position: [10, 0, 0]}
  - {name: next, team: blue, position: [20, 0, 5]}
  - {name: far, team: blue, position: [50, 0, 0]}
timeline: [{at: 0.5 s, actor: me, do: attack, weapon: rack}]
""")
    text = run("lockon-lab", "run", tmp_path / "s.yaml", "--explain").stdout
    assert text.count("me chose among:") == 2, "not when a mark completes or ends"
    assert re.search(r"near +score .*\n +next +score .*\n +far +filtered out", text)


@pytest.mark.parametrize("teams, stated, listed", [
    (["cats", "dogs"], "", ["cats", "dogs"]),
    (["cats", "blue"], "", ["blue", "cats"]),
    (["cats", "cats"], "", ["cats"]),
    (["blue", "blue"], "", ["red", "blue"]),
    (["cats", "red"], "match: {teams: [red, blue]}", ["red", "blue", "cats"]),
])
def test_a_scenario_with_its_own_teams_lists_no_others(tmp_path, teams, stated, listed):
    (tmp_path / "s.yaml").write_text(f"""{stated}
duration: 0.1 s
actors: [{{name: a, team: {teams[0]}}}, {{name: b, team: {teams[1]}, position: [5, 0, 0]}}]
timeline: [{{at: 0 s, actor: a, do: lock}}]
""")
    stream = events(tmp_path / "s.yaml")
    assert [team["name"] for team in stream[0]["teams"]] == listed
    assert [e["team"] for e in stream if e["type"] == "spawned"] == teams
    assert any(e["type"] == "lock" for e in stream) == (teams[0] != teams[1])


def test_a_timeline_entry_that_can_do_nothing_is_pointed_out(tmp_path):
    path = tmp_path / "s.yaml"
    path.write_text("duration: 1 s\nactors: [{name: a}]\ntimeline: [{at: 1 s, actor: a, do: lock}]")
    assert "ends before 1 of" in run("lockon-lab", "run", path).stderr
    path.write_text(path.read_text().replace("do: lock", "move: [1, 0, 0]"))
    assert "s.yaml:3: timeline[0].move: a is posed" in run("lockon-lab", "run", path, code=2).stderr


def test_a_brawler_earns_its_super_back(tmp_path):
    jabs = "".join(f"  - {{at: {2 + i / 2} s, actor: a, do: attack, weapon: jab}}\n"
                   for i in range(5))
    (tmp_path / "s.yaml").write_text(f"""
extends: harbor-brawl
duration: 5 s
actors: [{{name: a}}, {{name: b, position: [1.4, 0, 0], health: 1000}}]
timeline:
  - {{at: 0 s, actor: a, do: lock}}
  - {{at: 0.1 s, actor: a, do: attack, weapon: orbsAfter}}
  - {{at: 1.5 s, actor: a, do: attack, weapon: orbsAfter}}
  - {{at: 4.5 s, actor: a, do: attack, weapon: orbsAfter}}
{jabs}""")
    assert [e["verdict"] for e in events(tmp_path / "s.yaml") if e["type"] == "attack"
            and e["weapon"] == "orbsAfter"] == ["ok", "noAmmo", "ok"]


def test_harbor_ruins_ends_once_the_bridge_is_clear(tmp_path):
    (tmp_path / "s.yaml").write_text("""
extends: harbor-ruins-after
duration: 1 s
weapons: {doom: {kind: melee, damage: 1000, reach: 30, arc: 360, cleave: all}}
actors: [{name: hero, team: players, position: [-8, 0.9, 0]}]
timeline: [{at: 0.5 s, actor: hero, do: attack, weapon: doom}]
""")
    last = [e for e in events(tmp_path / "s.yaml") if e["type"] == "match"][-1]
    assert (last["phase"], last["winnerTeam"]) == ("ended", "players")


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


def test_a_key_of_whole_numbers_is_given_only_those(lab):
    line = "sweep --weapon seeker --range 12 --trials 10 --routes strafe --json"
    assert [row["values"]["count"] for row in json_lines(lab(f"{line} --vary count=1..4").stdout)
            ] == [1, 2, 3, 4]
    solved = json_lines(lab(f"{line} --band 0-100% --solve count=1..4").stdout)
    assert solved[0]["values"]["count"] in range(1, 5)


@pytest.mark.parametrize("flags, idle", [
    ("--vary classes.mech.movement.speed=3,9", ["classes.mech.movement.speed"]),
    ("--vary classes.ranger.movement.speed=3,9", []),
    ("--vary weapons.wide.speed=5,9 --vary speed=5,9", ["weapons.wide.speed"]),
    ("--weapon wide --vary weapons.seeker.lifetime=1s,2s", []),
    ("--vary arc=10,20", ["arc"]),
    ("--vary law=none --vary turnRate=1,2deg/s", ["turnRate"]),
    ("--vary law=none,pn --vary turnRate=1,2deg/s --vary tickRate=30,60", []),
])
def test_a_key_that_the_bench_does_not_use_is_pointed_out(lab, flags, idle):
    done = lab(f"sweep --weapon seeker --trials 1 --routes stand {flags}")
    assert re.findall(r"note: (\S+) changes nothing", done.stderr) == idle


def test_a_switch_is_a_json_boolean_and_a_sweep_plots_without_a_flag(lab, tmp_path):
    out = lab("sweep --weapon lockBeam --trials 1 --routes stand --vary converge=false,true --json")
    assert [row["values"]["converge"] for row in json_lines(out.stdout)] == [False, True]
    (tmp_path / "sweep.json").write_text(out.stdout)
    assert "Hit rate of lockBeam" in run("lockon-lab", "plot", tmp_path / "sweep.json").stdout


def test_a_scenario_serves_as_settings_with_nothing_under_it():
    path = SCENARIOS / "guidance-laws.yaml"
    for verb, *flags in (["sweep", "--trials", 1], ["dodge", "--changes", 1], ["sheet"]):
        out = run("lockon-lab", verb, path, "--weapon", "missile", "--json", *flags).stdout
        assert json_lines(out)[0]["weapon"] == "missile"
    assert run("lockon-lab", "dodge", path, code=2).stderr.endswith("the choices are missile\n")


@pytest.mark.parametrize("flags, cause", [
    ("--vary classes.rangr.health=1,2", '"rangr" names nothing in classes; did you mean "ranger"?'),
    ("--vary targeting.defalt.range.max=9", '"defalt" names nothing in targeting'),
    ("--vary sped=1,2", 'weapons.seeker.sped: unknown key; did you mean "speed"?'),
    ("--vary speed=", "the range is empty"),
    ("--vary speed=30..10", "the range is empty"),
    ("--vary speed=10..30:0", "the step must be above 0"),
    ("--vary speed=10,20,-1", "out of range"),
    ("--vary turnRate=2,6", "has no unit"),
    ("--vary speed=1,2 --vary speed=3", "varies twice"),
    ("--vary speed=1..1e9:1", "past the limit of 256"),
    ("--vary speed=1..200:1 --vary damage=1..200:1", "40000 combinations"),
    ("--vary speed=1..200:1", "220000000 trials in all"),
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


def test_a_search_keeps_to_its_budget(lab):
    answer, = json_lines(lab("dodge --weapon relentless --range 30 --class statue --changes 6 "
                             "--reaction 400ms --budget 20000 --json").stdout)
    assert answer["answer"] == "unknown" and answer["ticksSimulated"] <= 20100


def test_a_weapon_that_seeks_its_last_hitter_has_no_target_on_the_bench(lab):
    assert "has no target" in lab("dodge --weapon seeker --changes 1 "
                                  "--set weapons.seeker.select=lastHitter").stderr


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
