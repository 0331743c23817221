"""The Godot add-on, unpacked from its archive into projects outside the checkout.

The scripts in godot/ play, and print what they saw. With LOCKON_SCREENSHOTS=DIRECTORY, the sample's
test saves its picture there.
"""

import json
import os
import re
import shutil
import signal
import socket
import struct
import sys
import zipfile
from pathlib import Path

import pytest

from harness import BUILD, ROOT, free_port, run

sys.path.insert(0, str(ROOT / "client/bindings"))
import headers  # noqa: E402

GODOT = ROOT / "client/godot/godot"
SCRIPTS = Path(__file__).parent / "godot"
SAMPLE = ROOT / "client/godot/sample"
WALL, COVER, SMOKE, HAZARD = range(4)


class Project:
    """A Godot project, with a home directory of its own."""

    def __init__(self, path):
        self.path = path
        home = str(path.parent / "home")
        self.env = {name: value for name, value in os.environ.items()
                    if not name.startswith(("XDG_", "LOCKON_TICKET", "WAYLAND_"))}
        self.env.update(HOME=home, GODOT_SILENCE_ROOT_WARNING="1")

    def command(self, script, *arguments, window=False):
        start = ["xvfb-run", "-a", GODOT, "--audio-driver", "Dummy"] if window else [
            GODOT, "--headless"]
        return [*start, "--path", self.path, "--script", script, "--", *arguments]

    def run(self, script, *arguments, code=0, window=False):
        return run(*self.command(script, *arguments, window=window), env=self.env, code=code,
                   timeout=300)

    def export(self, *arguments, code=0):
        """What it printed."""
        done = self.run("addons/lockon/export_map.gd", *arguments, code=code)
        assert "SCRIPT ERROR" not in done.stderr, done.stderr
        return done.stdout + done.stderr

    def copy(self, directory):
        return Project(shutil.copytree(self.path, directory / "project"))


def seen(done):
    """What a script saw, given that Godot complained of nothing meanwhile."""
    assert not re.search("ERROR|leaked", done.stderr), done.stderr[-4000:]
    return json.loads(re.search(r"^SEEN (.*)", done.stdout, re.MULTILINE)[1])


def read_map(path):
    """Its triangles, boxes and spawn points, as tuples."""
    data = path.read_bytes()
    parts, offset = [], 24
    for count, layout in zip(struct.unpack_from("<3I", data, 12), ["<9fB", "<6fB", "<4fB"]):
        end = offset + count * struct.calcsize(layout)
        parts.append(list(struct.iter_unpack(layout, data[offset:end])))
        offset = end
    return parts


@pytest.fixture(scope="session")
def archive():
    return Path(run(ROOT / "client/godot/pack", timeout=1800).stdout.strip())


def install(archive, path):
    zipfile.ZipFile(archive).extractall(path)
    project = Project(path)
    done = run(GODOT, "--headless", "--path", path, "--import", env=project.env,
               timeout=300)
    assert "ERROR" not in done.stderr, done.stderr
    return project


@pytest.fixture(scope="session")
def game(archive, tmp_path_factory):
    """A new project with the add-on in it. A test that changes it takes a copy."""
    project = install(archive, shutil.copytree(SCRIPTS, tmp_path_factory.mktemp("g") / "my gäme"))
    seen(project.run("make_levels.gd"))
    return project


@pytest.fixture(scope="session")
def sample(archive, tmp_path_factory):
    path = shutil.copytree(SAMPLE, tmp_path_factory.mktemp("sample") / "sample",
                           ignore=shutil.ignore_patterns(".godot", "addons", "*.uid"))
    for name in ["trial", "play_sample", "compare_rays", "check_scripts"]:
        shutil.copy(SCRIPTS / f"{name}.gd", path)
    return install(archive, path)


# ---- The archive and its sources


def test_the_archive_has_both_platforms_and_their_notices(archive, game):
    assert all(name.startswith("addons/") for name in zipfile.ZipFile(archive).namelist())
    addon = game.path / "addons/lockon"
    named = re.findall(r'"(bin/[^"]+)"', (addon / "lockon.gdextension").read_text())
    assert len(named) == 4 and all((addon / name).stat().st_size > 10_000 for name in named)
    for platform in ["linux", "windows"]:
        notices = (addon / f"bin/NOTICES-{platform}.txt").read_text()
        assert all(name in notices for name in ["ENet", "libsodium", "msgpack-c", "Zstandard"])
    assert "Permission is hereby granted" in (addon / "bin/NOTICES-godot.txt").read_text()

    linux = run("objdump", "-p", addon / "bin/liblockon-godot.so").stdout
    assert set(re.findall(r"NEEDED +(\S+)", linux)) == {"liblockon-client.so.0", "libc.so.6"}
    windows = run("x86_64-w64-mingw32-objdump", "-p", addon / "bin/lockon-godot.dll").stdout
    assert set(re.findall(r"DLL Name: (\S+)", windows)) == {
        "lockon-client.dll", "KERNEL32.dll", "msvcrt.dll"}
    assert re.findall(r"^\t\[ *\d+\] (\w+)$", windows, re.MULTILINE) == ["lockon_godot_start"]


@pytest.mark.parametrize("platform, program, libraries", [
    ("Linux", "game.x86_64", ["liblockon-client.so.0", "liblockon-godot.so"]),
    ("Windows Desktop", "game.exe", ["lockon-client.dll", "lockon-godot.dll"])])
def test_an_exported_game_has_its_platforms_libraries(game, tmp_path, platform, program, libraries):
    project, out = game.copy(tmp_path), tmp_path / "out"
    out.mkdir()
    # Debian has no export templates. Godot only copies one, so any binary of the platform will do.
    (project.path / "export_presets.cfg").write_text(f"""[preset.0]
name="game"
platform="{platform}"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
custom_template/release="{project.path}/addons/lockon/bin/{libraries[0]}"
binary_format/architecture="x86_64"
application/modify_resources=false
""")
    run(GODOT, "--headless", "--path", project.path, "--export-release", "game", out / program,
        env=project.env, timeout=300)
    assert {path.name for path in out.iterdir()} == {program, "game.pck", *libraries}


def test_the_c_passes_the_linter(archive):
    run(ROOT / "tests/lint", "client/godot/native", timeout=600,
        env={**os.environ, "LOCKON_LINT_BUILD": str(ROOT / "build/godot/linux")})


def test_every_script_passes_godots_checker_with_warnings_as_errors(game, sample):
    for project in [game, sample]:
        done = project.run("check_scripts.gd")
        assert "ERROR" not in done.stderr, done.stderr
        assert done.stdout.count("checked ") == len(list(project.path.rglob("*.gd")))


def test_the_checker_is_awake_inside_the_addon(game, tmp_path):
    project = game.copy(tmp_path)
    (project.path / "addons/lockon/canary.gd").write_text(
        "extends Node\nvar loose = 1\nfunc poke(other: Node) -> void:\n\tother.nonsense()\n")
    said = project.run("check_scripts.gd").stderr
    assert '"loose" has no static type' in said and '"nonsense()" is not present' in said


def test_every_function_of_the_header_is_bound_and_bears_absurd_arguments(game, lockond):
    result = seen(game.run("misuse.gd", lockond().address))
    assert result["state"] == "ACTIVE"
    elsewhere = {"version", "connect", "destroy", "update", "wait", "map_triangle", "next_event",
                 "next_cue", "next_message"}
    for function in headers.read().functions:
        name = function.name.removeprefix("lockon_client_")
        if name != function.name and name not in elsewhere:
            assert {name, f"get_{name}", f"get_{name}s"} & set(result["methods"]), name


# ---- Playing

RANGE = """
extends: [level.server.yaml]
script: range.lua
match: {mode: training, fill: 0}
weapons:
  feather: {kind: melee, damage: 0, reach: 0.1}
  salvo: {extends: hornet, multiLock: {max: 2, perTarget: 2}}
classes:
  ranger: {loadout: [hornet, salvo]}
  post: {health: 5000, playable: false, loadout: [feather], movement: {speed: 0}}
enemies:
  post: {class: post, noticeRange: 0, posts: [[2, 0, -2]]}
"""
RANGE_SCRIPT = """
game.publish("greeting", "[b]grüß[/b]")
function on.message(message)
  game.send{playerId = message.playerId, bytes = message.bytes:reverse()}
  return false
end
"""


def test_a_ticketed_match_on_an_exported_level_comes_to_a_lock_and_a_hit(
        game, ticketed, spawn, tmp_path):
    game.export("level.tscn", tmp_path / "level.map")
    (tmp_path / "range.yaml").write_text(RANGE)
    (tmp_path / "range.lua").write_text(RANGE_SCRIPT)
    daemon = ticketed("--config", tmp_path / "range.yaml")
    name = "[b]Zoë[/b] 機%s"
    ticket = daemon.issue(name, "--player", "zoe", "--data", "gold")
    player = spawn(*game.command("play_level.gd", daemon.address, ticket + "\r\n", window=True),
                   env=game.env)
    player.wait_for_text("ready to be kicked", timeout=240)
    daemon.ctl("kick", "zoe", "--reason", "[color=red]bye")
    player.wait()

    result = seen(player)
    assert result["connected"] and (result["name"], result["data"]) == (name, "gold")
    assert result["own"] == ["ranger", 100, pytest.approx(1.8), 1]
    assert result["feet"] == pytest.approx([2, 0, 10], abs=0.05)
    assert result["facing"] == pytest.approx([0, 0, -1], abs=0.02)
    assert result["pickup"] == pytest.approx([5, 0.9, 5], abs=0.02)
    assert result["floor_triangles"] == 12
    assert result["hit"] == [result["locked"], "ok", "hornet", True]
    assert (result["attacks"], result["launches"]) == (1, 1)
    assert sorted(result["scenes"]) == ["", "Health", "Hornet", "Ranger"]  # "" is a placeholder
    assert len(result["reticle"]) == 10 and min(result["reticle"]) > 80
    assert (result["message"], result["value"]) == ([7, 255, 0], "[b]grüß[/b]")
    assert result["ended"][0] == "kicked" and "[color=red]bye" in result["status"]


def test_a_refused_or_lost_connection_is_a_signal_with_its_reason(game, ticketed, spawn):
    daemon = ticketed()
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        attempts = [
            (daemon.address, "", "ticketNeeded"),
            (daemon.address, daemon.issue("ana", "--audience", "elsewhere"), "badTicket"),
            (daemon.address, "nonsense", "badOptions"),
            ("127.0.0.1:99999", "", "badOptions"),
            (f"127.0.0.1:{silent.getsockname()[1]}", "", "unreachable"),
            (daemon.address, daemon.issue("ana"), "timedOut")]
        arguments = [text for address, ticket, _ in attempts
                     for text in (address, f"ticket={ticket}")]
        player = spawn(*game.command("join.gd", *arguments), env=game.env)
        player.wait_for_text("^connected", timeout=120)
    daemon.signal(signal.SIGKILL)
    player.wait()

    result = seen(player)
    assert [reason for reason, _ in result["ends"]] == [reason for *_, reason in attempts]
    assert all(len(cause) > 10 for _, cause in result["ends"])
    assert result["ends"][-1][1] in result["status"]
    assert result["untold_events"] == []


def mishap(game, name, daemon, *more):
    return seen(game.run("mishaps.gd", name, daemon.address, *more))


@pytest.fixture
def shooting_range(game, lockond, tmp_path):
    game.export("level.tscn", tmp_path / "level.map")
    (tmp_path / "range.yaml").write_text(RANGE)
    (tmp_path / "range.lua").write_text(RANGE_SCRIPT)
    return lockond("--config", tmp_path / "range.yaml")


def test_connected_comes_once_though_the_map_changes(game, lockond):
    daemon = lockond(settings="""
match: {fill: 2, warmup: 0 s, timeLimit: 3 s, results: 1 s}
maps:
  low: {map: {boxes: [{min: [-30, -1, -30], max: [30, 0, 30]}]}}
  high: {map: {boxes: [{min: [-30, -1, -30], max: [30, 1, 30]}]}}
rotation: [low, high]
""")
    told = mishap(game, "change_map", daemon)["told"]
    assert told.count("connected") == 1 and told.count("map") >= 2


def test_no_signal_follows_a_handler_that_leaves_or_changes_the_scene(game, lockond):
    daemon = lockond(settings="match: {fill: 4}")
    assert mishap(game, "stop_in_a_handler", daemon) == {"leave": 1, "queue_free": 1, "remove": 1}
    assert mishap(game, "return_to_the_tree", daemon) == {"outside": [], "inside": ["badOptions"]}


def test_auto_join_keeps_a_connection_that_has_begun(game, ticketed):
    daemon = ticketed()
    assert mishap(game, "join_before_ready", daemon, daemon.issue("ana")) == {}


def test_a_spawned_scene_keeps_its_size_and_place_under_any_parent(game, shooting_range):
    assert mishap(game, "scale_the_level", shooting_range) == {
        "scaled": pytest.approx([1, 1, 1], abs=0.001), "feet": pytest.approx([2, 0, 10], abs=0.05)}


def test_a_label_that_is_wired_in_code_shows_the_cause_until_a_leave(game, lockond):
    result = mishap(game, "wire_in_code", lockond())
    assert "99999" in result["failed"] and result["left"] == ""


def test_preferences_outlast_a_change_of_class_or_of_client(game, shooting_range):
    assert mishap(game, "keep_the_preferences", shooting_range) == {
        "chose": True, "after_a_class": False, "on_another_client": False, "once_allowed": True}


def replace_in(path, pattern, text):
    data, count = re.subn(pattern, text, path.read_bytes())
    assert count > 0
    path.write_bytes(data)


@pytest.mark.parametrize("damage, message", [
    (lambda addon: shutil.rmtree(addon / "bin"), "is missing or could not be loaded"),
    (lambda addon: (addon / "bin/liblockon-client.so.0").unlink(), "is missing"),
    (lambda addon: shutil.copy(addon / "bin/lockon-godot.dll", addon / "bin/liblockon-godot.so"),
     "is missing or could not be loaded"),
    (lambda addon: replace_in(addon / "bin/liblockon-client.so.0", b"lockon_client_version",
                              b"lockon_client_vintage"), "is missing or could not be loaded"),
    (lambda addon: replace_in(addon / "api/lockon.gd", b'(_FINGERPRINT := ")', rb"\1x"),
     "from different releases"),
    (lambda addon: replace_in(addon / "api/lockon.gd", b'VERSION := ".*"', b'VERSION := "99.0.0"'),
     "is release 99.0.0, but the lockon-client library"),
], ids=["none", "no client", "foreign", "lacks a function", "other scripts", "other client"])
def test_a_missing_or_mismatched_library_gives_a_message(game, tmp_path, damage, message):
    project = game.copy(tmp_path)
    damage(project.path / "addons/lockon")
    done = project.run("join.gd", f"127.0.0.1:{free_port(socket.SOCK_DGRAM)}", "ticket=")
    assert "SCRIPT ERROR" not in done.stderr, done.stderr
    result = json.loads(done.stdout.partition("SEEN ")[2])
    [(reason, cause)] = result["ends"]
    assert reason == "noLibrary" and message in cause and cause in result["status"]


# ---- Exporting


def test_every_shape_under_every_transform_is_where_godots_rays_find_it(game, lockond, tmp_path):
    assert "warning" not in game.export("shapes.tscn", tmp_path / "shapes.map")
    daemon = lockond("--config", tmp_path / "shapes.objects.yaml")
    result = seen(game.run("compare_rays.gd", "res://shapes.tscn", daemon.address, 14))
    del result["Start"]
    assert len(result) == 60
    curved = ("sphere", "capsule", "cylinder")
    assert {piece: (hits, worst_m) for piece, (hits, worst_m) in result.items()
            if hits < 100 or worst_m > (0.025 if piece.startswith(curved) else 0.002)} == {}
    assert len(read_map(tmp_path / "shapes.map")[1]) >= 2  # boxes along the axes stay boxes


def test_groups_give_kinds_and_markers_give_spawn_points_and_objects(game, tmp_path):
    assert "warning" not in game.export("volumes.tscn", tmp_path / "volumes.map")
    triangles, boxes, spawns = read_map(tmp_path / "volumes.map")
    assert [box[6] for box in boxes] == [WALL, COVER, HAZARD]
    assert {triangle[9] for triangle in triangles} == {SMOKE}
    # A mesh that is inside out would take its volume away.
    volume = sum(ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx)
                 for ax, ay, az, bx, by, bz, cx, cy, cz, _ in triangles) / 6
    assert volume == pytest.approx(2 * (16 + 24 + 48), abs=0.05)
    [(*feet, yaw, team)] = spawns
    assert [*feet, abs(yaw), team] == pytest.approx([10, 0.5, -3, 180, 2], abs=0.001)
    assert "spawn points: 1" in run("lockon-lab", "map", "info", tmp_path / "volumes.map").stdout
    run("lockond", "--config", tmp_path / "volumes.server.yaml", "--check")
    assert (r'"the \"gate\": #1 é":' "\n    kind: barrier\n    size: [1, 3, 4]\n    health: 25\n"
            "    posts:\n      - [10, 0.5, 0]\n") in (tmp_path / "volumes.objects.yaml").read_text()


def test_a_post_is_either_refused_or_written_so_that_the_server_loads_it(game, tmp_path):
    names = ["yes", "null", "~", "12", "a: b", " x ", "機🎯", "*a", "a\\b", "extends", "${x}"]
    good = [{"object_name": name} for name in names]
    bad = [{"object_name": f"a{odd}b"} for odd in "\t\x85\x9b\u2028\u2029\ufffe"] + [
        {"object_name": "<<"}, {"radius": 0}, {"kind": "smoke", "radius": 1e6}, {"kind": "cake"},
        {"health": 0}, {"health": 1e12}, {"respawn": 1e9}, {"kind": "zone", "radius": 0.0001}]
    errors = seen(game.run("name_posts.gd", tmp_path, json.dumps(good + bad)))["errors"]
    unusable = []
    for index, (post, error) in enumerate(zip(good + bad, errors, strict=True)):
        if not error:
            [settings] = tmp_path.glob(f"{index}:*.server.yaml")
            check = run("lockond", "--config", settings, "--check", code=None)
            if check.returncode:
                unusable.append((post, check.stderr))
        elif post in good:
            unusable.append((post, error))
    assert not unusable, "\n".join(map(str, unusable))


def test_what_is_left_out_is_named_with_its_cause(game, tmp_path):
    said = game.export("partly.tscn", tmp_path / "partly.map")
    warnings = dict(re.findall(r"^warning: (\S+): (.*)", said, re.MULTILINE))
    causes = {"Ground/Shape": "endless plane", "Barrel": "RigidBody3D moves", "Lift": "moves",
              "Trigger": "an area", "Ray/Shape": "SeparationRayShape3D", "Empty/Shape": "no shape",
              "Sketch": "Use Collision", "Ghost": "no collision layer", "Tiles": '"Bush"'}
    assert warnings.keys() == causes.keys()
    assert all(causes[node] in warnings[node] for node in causes)
    triangles, boxes, _ = read_map(tmp_path / "partly.map")
    assert not boxes and [t[1:9:3] for t in triangles] == [(-1.75,) * 3] * 2


@pytest.mark.parametrize("scene, errors", [
    ("bare.tscn", ["nothing solid"]),
    ("unfit.tscn", ["Far/Shape: it reaches more than 2 km", "Dotted: its object name",
                    'Large: it differs from an earlier post of "health"']),
    ("huge.tscn", ["Hills: with it, the map has more than 500000 triangles"]),
    ("absent.tscn", ["absent.tscn is not a scene"]),
    ("trial.gd", ["trial.gd is not a scene"]),
])
def test_a_scene_that_cannot_be_exported_writes_nothing(game, tmp_path, scene, errors):
    said = game.export(scene, tmp_path / "out.map", code=2)
    assert all(error in said for error in errors), said
    assert said.count("error: ") == len(errors) and not list(tmp_path.iterdir())


def test_exporting_again_loses_nothing_that_somebody_wrote(game, tmp_path):
    level, objects, settings = (tmp_path / f"level.{end}"
                                for end in ["map", "objects.yaml", "server.yaml"])
    assert "Cannot write" in game.export("level.tscn", tmp_path / "absent/level.map", code=2)
    level.write_text("// a brush")
    assert "is not a Lockon map" in game.export("level.tscn", level, code=2)
    assert level.read_text() == "// a brush"
    level.unlink()
    settings.write_text("mine")
    game.export("level.tscn", level)
    first = level.read_bytes()
    objects.write_bytes(b"\xef\xbb\xbf" + objects.read_bytes().replace(b"\n", b"\r\n"))
    game.export("level.tscn", level)
    assert level.read_bytes() == first and settings.read_text() == "mine"
    objects.write_text(objects.read_text().replace("25", "26"))
    assert "has been edited" in game.export("volumes.tscn", level, code=2)
    assert level.read_bytes() == first and "26" in objects.read_text()


def test_the_editor_gains_the_actions_and_exports_from_its_menu_with_no_network(game, tmp_path):
    project = game.copy(tmp_path)
    done = run("strace", "-f", "--seccomp-bpf", "-o", tmp_path / "calls",
               "-e", "trace=connect,sendto,sendmsg,sendmmsg,execve", GODOT, "--headless",
               "--editor", "--path", project.path, "--", "drive", env=project.env, timeout=300)
    assert "SCRIPT ERROR" not in done.stderr, done.stderr
    unsaved, exported = json.loads(re.search(r"^SEEN (.*)", done.stdout, re.MULTILINE)[1])
    assert "Open a level" in unsaved
    assert "triangles: 12, boxes: 0, spawn points: 1, posts: 1" in exported
    run("lockond", "--config", project.path / "level.server.yaml", "--check")
    assert "lockon_attack={" in (project.path / "project.godot").read_text()
    calls = (tmp_path / "calls").read_text()
    assert "--editor" in calls and "AF_INET" not in calls


# ---- The sample


@pytest.fixture
def served(sample, spawn):
    server = spawn(sample.path / "serve", "--port", 0, "--http-port", 0, "--metrics-port", 0,
                   env={**sample.env, "LOCKON_BUILD": str(BUILD)})
    server.address = server.wait_for_text(r"ready game=(\S+)", timeout=120)[1]
    return server


def test_the_samples_map_is_that_of_its_scene(sample, served, tmp_path):
    assert "warning" not in sample.export("level/arena.tscn", tmp_path / "arena.map")
    level = sample.path / "level"
    assert ((tmp_path / "arena.objects.yaml").read_text() ==
            (level / "arena.objects.yaml").read_text())
    assert read_map(tmp_path / "arena.map")[2] == read_map(level / "arena.map")[2]
    result = seen(sample.run("compare_rays.gd", "res://level/arena.tscn", served.address, 27))
    assert all(hits > 300 and worst_m < 0.025 for hits, worst_m in result.values()), result


def test_the_sample_plays_a_salvo_flares_and_the_objective(sample, served):
    pictures = [os.environ["LOCKON_SCREENSHOTS"]] if "LOCKON_SCREENSHOTS" in os.environ else []
    result = seen(sample.run("play_sample.gd", served.address, *pictures, window=True))
    assert result.pop("hit") == "salvoRack"
    assert result.keys() >= {f"{name}.tscn" for name in [
        "striker", "bulwark", "missile", "flare", "uplink", "repair"]}
    assert "uplink.lua" not in served.stderr  # as it would be in a fault's traceback
