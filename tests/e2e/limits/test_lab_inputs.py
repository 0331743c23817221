"""Scenarios, the scripts in them, and the lab's other commands."""

import re

import pytest

from caps import Limit, assert_cost_follows_size, attempt, each, names, write
from harness import json_lines

MIB = 1 << 20
PAIR = [{"name": "a"}, {"name": "b", "position": [9, 0, 0]}]


def played(make):
    return lambda n, folder: ("lockon-lab", "run", "--json", write(
        folder / "in.json", {"duration": "1 s", "actors": PAIR, **make(n)}))


def events(output, kind, **fields):
    return [e for e in json_lines(output) if e["type"] == kind and fields.items() <= e.items()]


def gives(kind, count=int, **fields):
    return lambda n, output: len(events(output, kind, **fields)) == count(n)


def duels(n):
    """Pairs far apart, in which each locks and shoots the other."""
    return {"weapons": {"gun": {"kind": "hitscan", "damage": 1, "needsLock": "atLaunch"}},
            "actors": [{"name": f"n{i}", "aim": [1 - i % 2 * 2, 0, 0],
                        "position": [i // 2 % 32 * 100 + i % 2 * 9 - 1600, 0, i // 64 % 32 * 60]}
                       for i in range(n)],
            "timeline": [{"at": at, "actor": name, "do": action} for name in names(n)
                         for at, action in (("0 s", "lock"), ("0.5 s", "attack"))]}


def cues(n):
    return {"duration": f"{n // 2 + 1} frames",
            "timeline": [{"at": f"{i // 2 * 0.0166667:.2f}s", "actor": "ab"[i % 2], "look": 1}
                         for i in reversed(range(n - 1))] +
                        [{"at": "0s", "actor": "a", "do": "lock"}]}


def volleys(n):
    """Homing shots that can clash, all in flight at once."""
    shooters = names(-(-n // 128))
    return {"maxProjectiles": n, "duration": "0.5 s",
            "weapons": {"gun": {"kind": "projectile", "speed": 30, "count": 128, "spread": 90,
                                "lifetime": "0.3 s", "clash": {}, "radius": 0.1}},
            "actors": [{"name": name, "position": [i % 16 * 30, 0, i // 16 % 16 * 30]}
                       for i, name in enumerate(shooters[:1024])],
            "timeline": [{"at": "0 s", "actor": name, "do": "attack"} for name in shooters[:1024]]}


def scripted(make, **more):
    def command(n, folder):
        write(folder / "rules.lua", make(n))
        return played(lambda n: {"script": "rules.lua", "scriptLimits": {"time": "1 s"},
                                 **more})(n, folder)
    return command


def long_script(n):
    end = "\nfunction on.round() game.publish('read', true) end"
    return ("a = 1\n" * (n // 6))[:(n - len(end)) // 6 * 6].ljust(n - len(end)) + end


def modules(n, folder):
    for name in names(n - 1):
        write(folder / f"{name}.lua", "return 1")
    return scripted(lambda n: f"""
        function on.round()
            local sum = 0
            for i = 0, {n - 2} do sum = sum + require('n' .. i) end
            game.publish('sum', sum + 1)
        end""")(n, folder)


def sweep(make):
    return lambda n, folder: ("lockon-lab", "sweep", "arena", "--weapon", "leadCannon", "--json",
                              "--threads", 1, "--trials", 1, *make(n))


def rows(count=int):
    return lambda n, output: len(json_lines(output)) == count(n)


def numbers(n):
    return ",".join(str(i + 1) for i in range(n))


AXES = ("damage", "speed", "radius", "meterCost", "count", "spread", "splash.radius", "maxRange",
        "reach")
STAND = ("--routes", "stand")
ONE = ("--range", 9, *STAND)

LIMITS = [
    Limit("actors", 1024, played(duels), gives("damage", lambda n: n // 2 * 2, verdict="ok")),
    Limit("timeline", 100000, played(cues), gives("lock", lambda n: 1, phase="locked"), far=1),
    Limit("seconds", 3600, played(lambda n: {"duration": f"{n} s", "timeline": [
        {"at": f"{min(n, 3600) - 1} s", "actor": "a", "do": "lock"}]}),
        gives("lock", lambda n: 1, phase="locked")),
    Limit("projectiles", 16384, played(volleys),
          gives("projectileEnded", lambda n: n // 128 * 128)),
    Limit("teams", 64, played(lambda n: {"actors": [{"name": k, "team": k} for k in names(n)]}),
          gives("spawned")),
    *(Limit(f"bytes of an actor's {key}", 64,
            played(lambda n, key=key: {"actors": [{"name": "a", key: "w" * n}]}),
            lambda n, output: f'"{"w" * n}"' in output) for key in ("name", "team")),
    Limit("bytes of a script", MIB, scripted(long_script), gives("value", lambda n: 1)),
    Limit("files beside a script", 1024, modules,
          lambda n, output: events(output, "value", value=n), far=2),
    Limit("ranges", 256, sweep(lambda n: ("--range", numbers(n), *STAND)), rows(), far=3),
    Limit("metres of range", 1000, sweep(lambda n: ("--range", n, *STAND)), rows(lambda n: 1)),
    Limit("values of a key", 256, sweep(lambda n: (*ONE, "--vary", f"damage=1..{n}:1")), rows()),
    Limit("keys varied", 8, sweep(lambda n: (*ONE, *(f"--vary={k}=1" for k in AXES[:n]))),
          rows(lambda n: 1), far=1),
    Limit("combinations", 10000, sweep(lambda n: (
        *STAND, "--range", numbers(-(-n // 50)), "--vary", "damage=1..50:1")), rows(), size=500,
        far=1),
    Limit("own routes", 8, sweep(lambda n: (
        *ONE, *(f"--own-route={name}=left" for name in names(n)))), rows(lambda n: n + 1)),
    Limit("steps of a route", 16, sweep(lambda n: (*ONE, "--own-route", "mine=left" + "".join(
        f", after {i}0ms: right" for i in range(1, n)))), rows(lambda n: 2)),
    Limit("threads", 256, sweep(lambda n: (*ONE, "--trials", 5000, "--threads", n)),
          rows(lambda n: 1), memory_mib=4096),
    Limit("settings compared", 8, lambda n, folder: (
        "lockon-lab", "encounter", *["pve"] * n, "--quarry", "captain", "--trials", 1, "--json"),
        lambda n, output: len(json_lines(output)) >= n),
    Limit("values plotted", 8, lambda n, folder: (
        "lockon-lab", "plot", played(lambda n: duels(2))(n, folder)[-1], "--vary",
        f"weapons.gun.damage={numbers(n)}"), lambda n, output: "</svg>" in output),
]


@each(LIMITS)
def test_it_runs_whole_up_to_the_limit_and_is_refused_past_it(limit, tmp_path):
    limit.check(tmp_path)


def test_a_sweep_of_over_100_million_trials_is_refused_before_it_begins():
    for flags in (("--trials", 10 ** 8 + 1), ("--trials", 10 ** 9),
                  ("--trials", 10 ** 7 + 1, "--vary", "damage=1..10:1"),
                  ("--trials", 10 ** 8, "--vary", "damage=1..10:1")):
        done = attempt(*sweep(lambda n: (*ONE, *flags))(0, None), code=2, cpu_s=2)
        assert re.search(r"\b100000000\b", done.stderr) and not done.stdout


def test_files_beside_a_script_are_compiled_up_to_8_mib(tmp_path):
    def play(count, code):
        command = modules(count + 1, tmp_path)
        for name in names(count):
            write(tmp_path / f"{name}.lua", f"return #'{'w' * (MIB - 1000)}' > 0 and 1")
        return attempt(*command, code=code, memory_mib=64)

    assert events(play(8, 0).stdout, "value", value=9)
    for count in (10, 80):
        assert "pass 8 MiB" in play(count, 1).stderr


def in_a_round(body):
    return lambda n: f"local n = {n}\nfunction on.round()\n{body}\nend"


OBJECTS = {"objects": {"o": {"kind": "smoke", "radius": 1}}, "rules": {"maxObjects": 4096}}

# The script, its limit, how many of which event it causes within that, and the error past it.
SCRIPTS = {
    "orders": ("for i = 1, n do game.spawn{object = 'o', position = {i % 99, 9, i // 99}} end",
               1024, "object", "1024"),
    "values": ("for i = 1, n do game.publish('k' .. i, i) end", 64, "value", "64"),
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_past_a_limit_is_stopped_with_its_line(name, tmp_path):
    body, most, kind, refusal = SCRIPTS[name]
    command = scripted(in_a_round(body), **OBJECTS)
    assert len(events(attempt(*command(most, tmp_path)).stdout, kind)) == most
    for n in (most + 1, most * 10):
        error = attempt(*command(n, tmp_path), code=1).stderr
        assert refusal in error and "rules.lua:3" in error


@pytest.mark.parametrize("body, refusal", [
    ("local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(9999) .. i end", "memory"),
    ("local s = ('x'):rep(1 << 30)", "memory"),
    ("while true do game.after(1, print) end", "memory"),
    ("local function f() return 1 + f() end f()", "memory|stack"),
    ("while true do pcall(string.find, ('a'):rep(99), ('a*'):rep(30) .. 'b') end", "time"),
    ("game.publish(('k'):rep(65), 1)", "64"),
    ("game.send{bytes = ('k'):rep(1025)} error('went on')", "1024(.|\n)*went on"),
])
def test_a_runaway_script_is_stopped_within_the_caps(body, refusal, tmp_path):
    error = attempt(*scripted(in_a_round(body))(0, tmp_path), code=1, memory_mib=64).stderr
    assert re.search(refusal, error), error


@pytest.mark.parametrize("design", [
    {"kind": "smoke", "radius": 1}, {"kind": "zone", "radius": 1}, {"kind": "pickup", "health": 1},
    {"kind": "barrier", "size": [1, 1, 1]}, {"kind": "decoy", "radius": 1}],
    ids=lambda d: d["kind"])
def test_objects_stop_at_their_limit(design, tmp_path):
    def cost(n):
        script = in_a_round("""
            local i = 0
            game.every(0.01, function()
                for _ = 1, n // 8 do
                    i = i + 1
                    game.spawn{object = 'o', position = {i % 64 * 3, 0, i // 64 * 3 + 9}}
                end
                return i < 2 * n
            end)""")
        done = attempt(*scripted(script, duration="5 s", objects={"o": design},
                                 rules={"maxObjects": n})(n, tmp_path))
        assert len(events(done.stdout, "object", change="spawned")) == n
        return done.cpu_s

    assert_cost_follows_size(design["kind"], cost(410), cost(4096))


def test_the_cost_of_timers_follows_their_number(tmp_path):
    def cost(n):
        done = attempt(*scripted(in_a_round("""
            local calls = 0
            local function count() calls = calls + 1 end
            for i = 1, n do game.after(i % 50 / 60, count) end
            game.after(0.9, function() game.publish('calls', calls) end)"""))(n, tmp_path))
        assert events(done.stdout, "value", value=n)
        return done.cpu_s

    assert_cost_follows_size("timers", cost(20000), cost(200000))
