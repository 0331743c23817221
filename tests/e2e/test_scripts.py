"""Scripts in the real programs: their files, results, replays, reloads and failures."""

import json
import os

import pytest

from harness import ROOT, json_lines, run, wait_for

# No test here is about time, and a sanitizer makes everything slow.
PATIENT = "scriptLimits: {time: 1 s}\n"
DUEL = """\
duration: 1 s
script: rules.lua
actors: [{name: me, team: red, position: [0, 0, 0]}, {name: foe, team: blue, position: [9, 0, 0]}]
"""


def write(folder, **files):
    """settings=... is settings.yaml, and anything else a Lua file."""
    for name, text in files.items():
        path = folder / (f"{name}.yaml" if name == "settings" else f"{name}.lua")
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / "settings.yaml"


def check(settings):
    done = run("lockond", "--config", settings, "--check", code=2)
    assert done.stderr.count("\n") == 1
    return done.stderr


def results(server):
    files = sorted(server.control.parent.glob("ctl.state/results/*.json"))
    return [json.loads(path.read_text()) for path in files]


def test_a_match_gives_its_values_to_the_result_and_verifies_without_its_script(
        lockond, spawn, tmp_path):
    settings = write(tmp_path, settings=PATIENT + """\
script: rules.lua
scriptSettings: {points: 5}
classes: {heavy: {health: 250}}
effects: {daze: {duration: 1 s, speedScale: 0.5}}
objects: {fog: {kind: smoke, radius: 1}}
enemies: {imp: {class: heavy, count: 0}}
match: {minPlayers: 2, scoreLimit: 20, killScore: 0, results: 0.1 s}
""", rules="""\
local tally = require "tally"
local function pulse()
  local red, blue = table.unpack(game.actors())
  game.set{actorId = red.id, class = "heavy", loadout = {"hornet"}, ammo = 3}
  game.hurt{actorId = blue.id, amount = 1, sourceId = red.id}
  game.endEffect{actorId = blue.id, effect = "daze"}
  game.apply{actorId = blue.id, effect = "daze"}
  game.goal{team = "blue", targetId = game.spawn{object = "fog", ownerId = red.id}}
  game.remove(game.spawn{enemy = "imp"} - 2)
  game.score{team = "red", points = game.settings.points}
  game.publish("pulses", tally())
  game.after(0.2, pulse)
end
function on.round() game.publish("share", 1 / 8) game.publish("who", "<b>\\27[31m") pulse() end
function on.match(match) game.publish("over", match.phase == "ended") end
""", tally="local n = 0 return function() n = n + 1 return n end")
    server = lockond("--config", settings, "--record", tmp_path / "replays")
    spectator = spawn("lockon", "spectate", server.address)
    spawn("lockon", "bots", server.address, "--players", 2, "--mix", "idler")
    result = wait_for(lambda: results(server), "a result")[0]
    assert (result["end"], result["winner"]) == ("scoreLimit", {"team": "red"})
    assert result["values"] == {"share": 0.125, "who": "<b>\x1b[31m", "pulses": 4, "over": True}
    assert server.metric("lockon_script_seconds_total", arena="1") > 0
    spectator.wait_for_text("over is now true")
    assert "\x1b" not in spectator.stdout
    server.stop()

    for script in tmp_path.glob("*.lua"):
        script.unlink()
    run("lockon-lab", "replay", "verify", result["replay"])
    stream = json_lines(run("lockon-lab", "replay", "events", result["replay"], "--json").stdout)
    assert [e["value"] for e in stream if e.get("key") == "pulses"] == [1, 2, 3, 4]


def test_an_endless_loop_ends_only_its_own_match_and_a_reload_mends_it(lockond, spawn, tmp_path):
    settings = write(tmp_path, settings="""\
arenas: [{name: broken, script: rules.lua}, {name: plain}]
match: {results: 0 s}
""", rules="function on.tick()\n  pcall(function() while true do end end)\nend")
    server = lockond("--config", settings)
    plain = spawn("lockon", "bots", server.address, "--players", 1, "--arena", 2)
    server.wait_for_text("arena 2: match .* started")
    broken = spawn("lockon", "bots", server.address, "--players", 1, "--arena", 1)
    match = server.wait_for_text(r"arena 1: match (\w+): rules.lua:2: the script ran for more "
                                 r"than 10 ms .*traceback: rules.lua:2 < pcall")[1]
    result = wait_for(lambda: results(server), "a result")[0]
    assert (result["matchId"], result["end"], result["winner"]) == (match, "serverFault", None)
    assert server.stderr.count(f"match {match}: rules.lua") == 1

    write(tmp_path, rules="function on.tik() end")
    assert 'did you mean "tick"' in server.ctl("reload", code=1).stderr
    write(tmp_path, rules="function on.round() game.log('mended\\n\\27[0m') end")
    server.ctl("reload")
    server.wait_for_text(r"arena 1: mended\\\S+\\x1b")
    assert plain.running and broken.running
    assert {result["arena"] for result in results(server)} == {1}


@pytest.mark.parametrize("rules, told", [
    ("\nfunction on.tick(", "rules.lua:2:"),
    ("\n\nfunction on.deid() end", 'rules.lua:3: on: there is no handler called "deid"'),
    ("while true do end", "rules.lua:1: the script ran for more than 50 ms"),
    ("require 'helpre'", 'did you mean "helper"'),
    ("require '../outside'", "there is no Lua file beside the script"),
    ("require 'broken'", "broken.lua:1:"),
    ("require 'circle'", "needs itself"),
    ("print(1)".encode("utf-16"), "UTF-16"),
    (b"\x1bLuaT", "is compiled"),
])
def test_check_names_the_file_the_line_and_the_cause(rules, told, tmp_path):
    write(tmp_path, outside="")
    (tmp_path / "mode").mkdir()
    said = check(write(tmp_path / "mode", settings="name: x\nscript: rules.lua", rules=rules,
                       helper="", broken="(", circle="require 'circle'"))
    assert "settings.yaml:2: script: " in said and told in said


def test_check_loads_the_script_of_every_mode_with_its_own_settings(tmp_path):
    settings = write(tmp_path, rules="assert(game.settings.laps < game.settings.most, 'too many')",
                     settings="""\
scriptSettings: {laps: 1, most: 3}
modes: {race: {script: rules.lua}, long: {script: rules.lua, scriptSettings: {laps: 9}}}
""")
    assert 'too many (with arena 1, mode "long")' in check(settings)
    (tmp_path / "rules.lua").unlink()
    assert "No such file" in check(settings)
    os.mkfifo(tmp_path / "rules.lua")
    assert "is not a file" in check(settings)


def test_printed_settings_mean_the_same_to_the_script(tmp_path):
    settings = write(
        tmp_path, settings="script: rules.lua\nscriptSettings: {a: '1', b: 1, c: 'on'}",
        rules="local s = game.settings assert(s.a == '1' and s.b == 1 and s.c == 'on')")
    settings.write_text(run("lockond", "--config", settings, "--print-settings").stdout)
    assert "rules.lua" in settings.read_text()
    run("lockond", "--config", settings, "--check")


def test_a_script_saved_on_windows_plays_and_its_failure_fails_the_run(tmp_path):
    rules = "\ufeff#!/usr/bin/lua\r\nprint('caf\u00e9')\r\nfunction on.round() error('no') end\r\n"
    done = run("lockon-lab", "run", write(tmp_path, settings=PATIENT + DUEL, rules=rules), code=1)
    assert done.stderr.count("caf\u00e9") == 1 and "rules.lua:3: no" in done.stderr
    assert "nobody wins [serverFault]" in done.stdout


def test_the_manual_and_the_annotations_describe_what_a_script_is_given(tmp_path):
    reference = run("lockon-lab", "script", "--reference").stdout
    page = (ROOT / "docs/scripting.md").read_text()
    assert page.endswith(reference), "run tests/update-reference"

    # The annotations are Lua, and declare just the calls that there are.
    types = run("lockon-lab", "script", "--types").stdout
    write(tmp_path, types=f"local game, on\n{types}\nreturn game")
    run("lockon-lab", "run", write(tmp_path, settings=PATIENT + DUEL, rules="""\
local declared = require "types"
for name in pairs(declared) do assert(type(game[name]) == "function", name) end
for name, call in pairs(game) do assert(type(call) ~= "function" or declared[name], name) end
"""))
    assert "---@field died? fun(event: lockon.DiedEvent)" in types
    assert "---@class lockon.Actor\n---@field id integer" in types
