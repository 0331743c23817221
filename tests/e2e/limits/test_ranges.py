"""Every range in the reference page: both ends work, and a step past either is refused."""

import copy
import re
from dataclasses import dataclass

import pytest

from caps import attempt, write
from harness import run

NUMBER = r"-?\d+(?:\.\d+)?"
RANGE = re.compile(rf"(a whole number from |\[x, y, z\], each )?({NUMBER}) to ({NUMBER})( [^,]+)?")

# Two actors lock, shoot, move and guard, so that most keys come into play.
FIGHT = {
    "duration": "1.5 s",
    "match": {"targeting": "it"},
    "targeting": {"it": {}},
    "weapons": {"it": {"kind": "projectile", "damage": 5, "speed": 30,
                       "guidance": {"law": "pn", "turnRate": "90 deg/s"},
                       "onHit": {"effect": "it"}, "onEnd": {"spawn": "it"}}},
    "effects": {"it": {"duration": "1 s", "damage": {"amount": 1, "interval": "0.2 s"}}},
    "objects": {"it": {"kind": "smoke", "radius": 1}},
    "classes": {"it": {"weakPoints": {"NAME": {"offset": [0, 0.5, 0]}}}},
    "map": {"boxes": [{"min": [-20, -1, -20], "max": [20, 0, 20]}]},
    "actors": [{"name": "a", "motion": "driven", "position": [0, 0.9, 0]},
               {"name": "b", "motion": "driven", "position": [8, 0.9, 0], "aim": [-1, 0, 0]}],
    "timeline": [{"at": "0.1 s", "actor": "a", "do": "attack"},
                 {"at": "0 s", "actor": "a", "do": "lock"},
                 {"at": "0 s", "actor": "b", "do": "jump", "move": [0, 0, 0.2]},
                 {"at": "0.5 s", "actor": "b", "hold": ["jump", "boost", "block"]},
                 {"at": "0.6 s", "actor": "a", "do": "dodge"},
                 {"at": "1 s", "actor": "a", "do": "parry"}]}

# What a key, or any key under it, needs beside it for both of its ends to be valid.
COMPANIONS = {
    "enemies": {"enemies.it.class": "it"},
    "map.boxes.0.min": {"map.boxes.0.max": [2000] * 3},
    "map.boxes.0.max": {"map.boxes.0.min": [-2000] * 3},
    "map.triangles": {"map.triangles.0.a": [1, 5, 0], "map.triangles.0.b": [0, 5, 1],
                      "map.triangles.0.c": [0, 6, 0]},
    "map.spawns": {"map.spawns.0.position": [0, 0, 0]},
    "targeting.it.range.min": {"targeting.it.range.max": 100000},
    "weapons.it.multiLock": {"weapons.it.multiLock.max": 16},
    "weapons.it.reserve": {"weapons.it.magazine": 1, "weapons.it.reload": "0.1 s"},
    "classes.it.body.radius": {"classes.it.body.height": 100},
    "classes.it.body.height": {"classes.it.body.radius": 0.01},
    "classes.it.meter.start": {"classes.it.meter.max": 1000000},
    "actors.0.body.height": {"actors.0.body.radius": 0.001},
}

# The ends that another rule forbids, and that rule.
FORBIDDEN = {
    "actors.0.health low": "must be above 0",
    "timeline.0.move low": "at most 1 long",
    "timeline.0.move high": "at most 1 long",
}


@dataclass
class Range:
    path: str
    of_server: bool
    form: str
    low: str
    high: str
    unit: str

    def value(self, number):
        if "[" in self.form:
            return [number] * 3
        return f"{number}{self.unit}"

    def beyond(self):
        low, high = float(self.low), float(self.high)
        if "whole" in self.form:
            return [int(self.low) - 1, int(self.high) + 1]
        return [low - max(abs(low) / 100, 0.001), high * 1.01]


def stated_ranges():
    prefix, part, section = "", "", ""
    for line in run("lockon-lab", "settings", "--reference").stdout.splitlines():
        if line.startswith("## "):
            part, prefix = line, ""
        elif line.startswith("### "):
            section = line[4:]
            prefix = section + "."
        elif "named entries, each" in line:
            prefix = section + ".it."
        elif "It holds a list" in line:
            prefix = section + ".0."
        elif line.startswith("| `") and (found := RANGE.match(line.split(" | ")[2])):
            key = line.split("`")[1].replace("[]", ".0")
            yield Range(prefix + key, part == "## The server", *found.groups(""))


def put(document, path, value):
    keys = path.split(".")
    for key, following in zip(keys, keys[1:]):
        document = document[0] if key == "0" else document.setdefault(
            key, [{}] if following == "0" else {})
    document[keys[-1]] = value


def with_key(document, path, value):
    document = copy.deepcopy(document)
    for start, companions in COMPANIONS.items():
        for companion in companions.items() if path.startswith(start) else ():
            put(document, *companion)
    put(document, path, value)
    return document


@pytest.mark.parametrize("key", stated_ranges(), ids=lambda key: key.path)
def test_both_ends_work_and_a_step_beyond_is_refused(key, tmp_path):
    def use(number):
        path = write(tmp_path / "in.json",
                     with_key({} if key.of_server else FIGHT, key.path, key.value(number)))
        return attempt(*(("lockond", "--check", "--config", path) if key.of_server else
                         ("lockon-lab", "run", path, "--json")), code=None)

    for end, number in (("low", key.low), ("high", key.high)):
        done = use(number)
        if rule := FORBIDDEN.get(f"{key.path} {end}"):
            assert done.returncode == 2 and rule in done.stderr
        else:
            assert done.returncode == 0, f"{end}: {done.stderr}"
            assert not re.search(r"\b(nan|inf)\b", done.stdout)
    for number in key.beyond():
        done = use(number)
        assert done.returncode == 2 and f"{key.low} to {key.high}" in done.stderr, done.stderr
        assert key.path.split(".")[-1] in done.stderr
