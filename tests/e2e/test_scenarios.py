"""Every case in tests/scenarios, through `lockon-lab run`.

A case has a `name`, a `scenario` (see docs/lab.md) and any of:
  script   the Lua text of the scenario's script
  expect   patterns that must match events in this order
  never    patterns that no event may match
  count    patterns, each with the `times` that it must match
  maxTurn  degrees that a projectile may turn in one tick
A pattern lists an event's fields, with actors by name. It may add `at` seconds (give or take
`within`, by default 0.03), `after` or `before` seconds, or `near: [x, y, z, metres]`.
"""

import json
import math

import pytest
import yaml

from harness import ROOT, json_lines, run

ACTOR_FIELDS = ("actorId", "victimId", "lockTargetId", "targetId", "killerId", "sourceId")
NOT_FIELDS = ("at", "within", "after", "before", "near", "times")
CASES = [pytest.param(case, id=f"{path.stem}: {case['name']}")
         for path in sorted((ROOT / "tests" / "scenarios").glob("*.yaml"))
         for case in yaml.load(path.read_text(), yaml.CSafeLoader)["cases"]]


def play(scenario, path):
    """The scenario's stream, with names for actor ids and a `time` in mid-tick."""
    path.write_text(json.dumps(scenario))
    events = json_lines(run("lockon-lab", "run", path, "--json", "--trace").stdout)
    names = {e["actorId"]: e["name"] for e in events if e["type"] == "spawned"}
    for event in events:
        event["time"] = (event["tick"] + 0.5) / scenario.get("tickRate", 60)
        for record in [event, *event.get("actors", [])]:
            for field in set(ACTOR_FIELDS) & set(record):
                record[field] = names.get(record[field], record[field])
    return events


def matches(pattern, event):
    if any(event.get(k) != v for k, v in pattern.items() if k not in NOT_FIELDS):
        return False
    if "at" in pattern and abs(event["time"] - pattern["at"]) > pattern.get("within", 0.03):
        return False
    if "near" in pattern and math.dist(event["position"], pattern["near"][:3]) > pattern["near"][3]:
        return False
    return pattern.get("after", -1) <= event["time"] <= pattern.get("before", math.inf)


def check_sequences(events):
    """switchSeq rises by one exactly when the target changes, and the state lines agree."""
    last = {}
    for event in events:
        if event["type"] == "lock":
            target, seq = last.get(event["actorId"], (0, 0))
            assert event["switchSeq"] == seq + (event["lockTargetId"] != target), event
            last[event["actorId"]] = (event["lockTargetId"], event["switchSeq"])
        for actor in event.get("actors", []):
            assert (actor["lockTargetId"], actor["switchSeq"]) == last.get(actor["name"], (0, 0))
    assert any(event.get("actors") for event in events)


def turns(events):
    """Of each projectile in each tick, in degrees."""
    last = {}
    for event in events:
        for projectile in event.get("projectiles", []):
            speed = math.hypot(*projectile["velocity"])
            heading = [v / speed for v in projectile["velocity"]]
            if projectile["id"] in last:
                chord = math.dist(heading, last[projectile["id"]])
                yield math.degrees(2 * math.asin(min(1, chord / 2)))
            last[projectile["id"]] = heading


@pytest.mark.parametrize("case", CASES)
def test_case(case, tmp_path):
    scenario = case["scenario"]
    if "script" in case:
        (tmp_path / "rules.lua").write_text(case["script"])
        scenario = {**scenario, "script": "rules.lua"}
    events = play(scenario, tmp_path / "scenario.json")
    check_sequences(events)
    remaining = iter(events)
    for pattern in case.get("expect", []):
        seen = [event for event in events if event["type"] == pattern["type"]]
        assert any(matches(pattern, event) for event in remaining), f"{pattern} not in {seen[:6]}"
    for pattern in case.get("count", []) + [{**p, "times": 0} for p in case.get("never", [])]:
        found = [event for event in events if matches(pattern, event)]
        assert len(found) == pattern["times"], f"{pattern} matched {found[:6]}"
    if "maxTurn" in case:
        assert max(turns(events)) <= case["maxTurn"] + 0.1
