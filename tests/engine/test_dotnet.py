"""The C# binding's packages, used from outside the checkout under .NET and under Mono."""

import json
import os
import re
import shutil
import signal
import socket
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
import yaml

from harness import ROOT, run, wait_for

sys.path.insert(0, str(ROOT / "client/bindings"))
import csharp  # noqa: E402
import headers  # noqa: E402

BINDING = ROOT / "client/dotnet"
DOTNET = BINDING / "dotnet"
LIBRARY = "liblockon-client.so"

ARENA = """
match: {mode: training, teams: [players, dummies]}
map:
  boxes: [{min: [-40, -1, -40], max: [40, 0, 40]}]
  spawns: [{position: [-6, 0, 2], team: 1}]
targeting: {default: {lockTime: 0.1 s}}
objects: {hill: {kind: zone, radius: 2, posts: [[0, 1, 10]]}}
weapons:
  dart: {kind: projectile, damage: 3, speed: 60, cooldown: 0.15 s, needsLock: atLaunch}
classes:
  pilot: {loadout: [dart]}
  dummy: {playable: false, health: 100000, loadout: [sabre], movement: {speed: 0}}
enemies:
  dummy: {class: dummy, count: 1, posts: [[6, 0, 2]], noticeRange: 0}
"""
SCRIPT = """
function on.round() game.publish("motto", "à l'attaque") end
function on.message(m)
  game.send{playerId = m.playerId, bytes = m.bytes}
  return false
end
"""


def manual(language):
    page = (ROOT / "docs/dotnet.md").read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="session")
def packages():
    """The paths of the NuGet package and the Unity package."""
    return [Path(line) for line in run(BINDING / "pack", timeout=1800).stdout.splitlines()]


@pytest.fixture(scope="session")
def unity(packages, tmp_path_factory):
    directory = tmp_path_factory.mktemp("unity")
    with tarfile.open(packages[1]) as archive:
        archive.extractall(directory)
    return directory / "package"


@pytest.fixture(scope="session")
def dotnet(tmp_path_factory):
    """With a cache of its own, since NuGet would keep an earlier package of the same version."""
    env = {**os.environ, "NUGET_PACKAGES": str(tmp_path_factory.mktemp("nuget"))}
    return lambda directory, *words: run(DOTNET, *words, cwd=directory, env=env, timeout=600)


def new_project(directory, package):
    (directory / "packages").mkdir()
    shutil.copy(package, directory / "packages")
    shutil.copy(BINDING / "global.json", directory)
    (directory / "nuget.config").write_text(manual("xml")[0])


@pytest.fixture(scope="session")
def built(packages, unity, dotnet, tmp_path_factory):
    project = tmp_path_factory.mktemp("checks")
    new_project(project, packages[0])
    for source in [*Path(__file__).with_name("dotnet").iterdir(), *unity.glob("Runtime/*.cs")]:
        shutil.copy(source, project)
    script = next(block for block in manual("csharp") if "MonoBehaviour" in block)
    (project / "Pilot.cs").write_text("#nullable disable\n" + script)  # as Unity has it
    dotnet(project, "build", "-c", "Release", "-m:1")
    return project / "bin/Release"


@pytest.fixture(scope="session")
def mono_facade(tmp_path_factory):
    """The directory of netstandard.dll, which Debian ships only among 140 packages of tools."""
    inside = "usr/lib/mono/4.5/Facades"
    for root in Path("/"), ROOT / "build/dotnet/mono":
        if (root / inside / "netstandard.dll").exists():
            return root / inside
    download = tmp_path_factory.mktemp("mono")
    run("apt-get", "download", "-qq", "mono-devel", cwd=download)
    run("dpkg-deb", "-x", next(download.glob("*.deb")), download / "files")
    (root / inside).mkdir(parents=True, exist_ok=True)
    shutil.copy(download / "files" / inside / "netstandard.dll", root / inside)
    return root / inside


class Runtime:
    """A copy of the built checks, whose native library a test may replace."""

    def __init__(self, command, library, env):
        self.command, self.library, self.env = command, library, {**os.environ, **env}

    def __call__(self, *words):
        return run(*self.command, *words, env=self.env).stdout


@pytest.fixture(params=["dotnet", "mono"])
def check(request, built, unity, tmp_path):
    home = tmp_path / "game"
    if request.param == "dotnet":
        shutil.copytree(built / "net8.0", home)
        return Runtime([DOTNET, home / "Checks.dll"],
                       home / "runtimes/linux-x64/native" / LIBRARY, {})
    shutil.copytree(built / "netstandard2.1", home)
    for name in "Lockon.Client.dll", f"linux-x64/{LIBRARY}":
        shutil.copy(unity / "Plugins" / name, home)
    return Runtime(["mono", home / "Checks.dll"], home / LIBRARY,
                   {"MONO_PATH": str(request.getfixturevalue("mono_facade")), "LANG": "C.UTF-8"})


@pytest.fixture
def arena(ticketed, tmp_path):
    script = tmp_path / "echo.lua"
    script.write_text(SCRIPT)
    daemon = ticketed("--spectator-delay", "0s", settings=f"{ARENA}script: {script}\n")
    daemon.seat = daemon.address, daemon.issue("Zoë", "--class", "pilot", "--data", "gold")
    return daemon


# ---- Against the headers

RUNTIME_NAMES = {"void": "Void", "bool": "Byte", "char": "Byte", "uint8_t": "Byte",
                 "float": "Single", "double": "Double", "int32_t": "Int32", "uint32_t": "UInt32",
                 "int64_t": "Int64", "uint64_t": "UInt64", "size_t": "UIntPtr"}


def runtime_name(api, c_type):
    base = c_type.replace("const", "").strip(" *")
    if base in api.handles + [callback.name for callback in api.callbacks]:
        return "IntPtr"
    base = api.aliases.get(base, base)
    return (RUNTIME_NAMES.get(base) or csharp.type_name(base)) + "*" * c_type.count("*")


def expected_lines(api):
    for enum in api.enums:
        key = enum.name or csharp.prefix_of(enum)
        for constant in enum.constants if key != "LOCKON_" else ():
            member = csharp.member_name(enum, constant)
            yield f"enum {csharp.type_name(key)} {member} {constant.value}"
    for struct in api.structs:
        name = csharp.type_name(struct.name)
        yield f"struct {name} {struct.size}"
        for field in struct.fields:
            kind = f"Text{field.count}" if field.count else runtime_name(api, field.type)
            yield f"field {name} {field.name} {field.offset} {kind}"
    for function in api.functions + api.callbacks:
        types = [function.result, *(parameter.type for parameter in function.parameters)]
        yield f"function {function.name} {' '.join(runtime_name(api, each) for each in types)}"


def test_every_value_size_offset_and_signature_is_that_of_c(check):
    api = headers.read()
    assert api == headers.read(headers.WINDOWS)
    assert not set(expected_lines(api)) - set(check("Interop.Describe").splitlines())


def test_every_exported_function_is_wrapped(unity):
    exported = run("nm", "-D", "--defined-only", unity / "Plugins/linux-x64" / LIBRARY).stdout
    names = set(re.findall(r"\blockon_\w+", exported))
    assert names == {function.name for function in headers.read().functions}
    written = "".join(path.read_text() for path in BINDING.glob("Lockon.Client/*.cs"))
    assert not names - set(re.findall(r"(lockon_\w+)\(", written))


def test_it_suits_ahead_of_time_compilers(check, unity):
    check("Interop.SuitsAheadOfTimeCompilers")
    assembly = (unity / "Plugins/Lockon.Client.dll").read_bytes()
    assert not re.search(rb"Reflection\.Emit|Linq\.Expressions|Activator|MakeGeneric", assembly)


# ---- Playing

def test_a_ticketed_player_locks_and_hits(check, arena):
    check("Playing.LockAndHit", *arena.seat)


def test_a_frame_makes_no_garbage_while_events_flow(check, arena):
    said = check("Playing.MakesNoGarbage", *arena.seat)
    print(said)
    assert said.startswith("0 bytes in ")


def test_a_spectator_watches(check, arena):
    check("Playing.Watch", *arena.seat, arena.issue("eye", "--role", "spectator"))


def test_a_refusal_is_one_event_with_its_reason(check, arena):
    assert re.fullmatch(r".+ \(badTicket\)\n", check(
        "Playing.Stay", arena.address, arena.issue("ana", "--audience", "elsewhere")))
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        assert re.fullmatch(r".+ \(unreachable\)\n",
                            check("Playing.Stay", f"127.0.0.1:{silent.getsockname()[1]}", ""))


def test_a_lost_connection_is_one_event_with_its_reason(check, arena, spawn):
    game = spawn(*check.command, "Playing.Stay", *arena.seat, env=check.env)
    game.wait_for_text("connected")
    arena.ctl("kick", "Zoë")
    game.wait()
    assert re.fullmatch(r"connected\n.+ \(kicked\)\n", game.stdout)


# ---- Mistakes

@pytest.mark.parametrize("name", ["UseAfterDispose", "DisposeInAHandler", "HandlerThrows",
                                  "DisposeWhileAnotherThreadReads"])
def test_a_games_mistake_never_crashes(check, arena, name):
    check(f"Mistakes.{name}", *arena.seat)


def test_wrong_options_and_a_wild_level_are_exceptions(check, arena):
    check("Mistakes.BadOptions", arena.address)
    check("Mistakes.CameraLevelMisbehaves")


def test_a_client_that_is_never_disposed_leaves_when_it_is_collected(check, arena, spawn):
    game = spawn(*check.command, "Mistakes.Forget", *arena.seat, env=check.env)
    game.wait_for_text("collected")
    wait_for(lambda: "the client left" in arena.stderr, lambda: arena.stderr)
    game.signal(signal.SIGKILL)


def test_a_missing_or_mismatched_library_is_named(check, unity):
    def complaint_about(source):
        run("cc", "-shared", "-fPIC", "-xc", "-", "-o", check.library, input=source)
        return check("Mistakes.NoLibrary")

    check.library.unlink()
    assert f"{LIBRARY} is missing" in check("Mistakes.NoLibrary")
    shutil.copy(unity / "Plugins/win-x64/lockon-client.dll", check.library)
    assert "not for this X64 process" in check("Mistakes.NoLibrary")
    assert "from before 0.2" in complaint_about("void lockon_client_connect(void) {}")
    assert "is 0.1.9, and this binding needs" in complaint_about(
        'const char *lockon_client_version(void) { return "0.1.9"; }')


# ---- Unity

def test_unitys_axes(check):
    check("InUnity.Axes")


@pytest.mark.parametrize("name", ["Play", "Reconnect"])
def test_unitys_components(check, arena, name):
    check(f"InUnity.{name}", *arena.seat)


# ---- The packages

def test_the_nuget_package_has_both_libraries_their_notices_and_docs(packages):
    with zipfile.ZipFile(packages[0]) as package:
        assert {f"runtimes/linux-x64/native/{LIBRARY}", "runtimes/win-x64/native/lockon-client.dll",
                "lib/netstandard2.1/Lockon.Client.xml", "README.md"} <= set(package.namelist())
        assert b"mingw-w64" in package.read("NOTICES-win-x64.txt")
        assert b"libsodium" in package.read("NOTICES-linux-x64.txt")
        assert str(ROOT).encode() not in package.read("lib/netstandard2.1/Lockon.Client.dll")


def test_each_of_the_unity_packages_files_has_a_meta_file(packages, unity):
    assets = [path for path in unity.rglob("*") if path.suffix != ".meta"]
    metas = {str(path.relative_to(unity)): yaml.safe_load(Path(f"{path}.meta").read_text())
             for path in assets}
    assert len({meta["guid"] for meta in metas.values()}) == len(assets)
    # A game's scenes hold this, so a new release must keep it.
    assert metas["Runtime/LockonConnection.cs"]["guid"] == "70297e90212a5060987d56dbee18607c"
    for name, player in (f"linux-x64/{LIBRARY}", "Linux64"), ("win-x64/lockon-client.dll", "Win64"):
        rows = metas[f"Plugins/{name}"]["PluginImporter"]["platformData"]
        assert [row["first"] for row in rows if row["second"]["enabled"]] == [
            {"Editor": "Editor"}, {"Standalone": player}]
    assert "NOTICES-win-x64.txt" in metas
    assert json.loads((unity / "package.json").read_text())["version"] in packages[0].name


def test_the_manuals_program_plays(packages, dotnet, arena, spawn, tmp_path):
    project = tmp_path / "Hunter"
    project.mkdir()
    new_project(project, packages[0])
    dotnet(project, "new", "console", "--no-restore", "--no-update-check")
    dotnet(project, "add", "package", "Lockon.Client")
    (project / "Program.cs").write_text(manual("csharp")[0])
    dotnet(project, "build")
    game = spawn(DOTNET, project / "bin/Debug/net8.0/Hunter.dll", *arena.seat)
    game.wait_for_text(r"^Playing in arena 1\n(.*\n)*Hit for 3 with dart$")
