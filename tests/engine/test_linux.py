"""A game for Linux takes the client from the SDK's archive, or from the source."""

import os
import re
import shutil

import pytest

import archives
from harness import ROOT, run

GAME = """\
cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES C)
add_compile_options(-ffast-math -Werror -Wdeclaration-after-statement)
include(FetchContent)
FetchContent_Declare(lockon GIT_REPOSITORY "${URL}" GIT_TAG main)
FetchContent_MakeAvailable(lockon)
add_executable(game client.c)
target_compile_options(game PRIVATE -Wno-declaration-after-statement -fno-finite-math-only)
target_link_libraries(game PRIVATE lockon::client m)
install(TARGETS game)
"""


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    return archives.unpack("linux", tmp_path_factory.mktemp("sdk"))


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """The environment of a machine that has the client's five libraries, and no C++ compiler."""
    directory = tmp_path_factory.mktemp("pkgconfig")
    for name in ["libenet", "jansson", "msgpack", "msgpack-c", "libsodium", "libzstd"]:
        if path := run("pkg-config", "--path", name, code=None).stdout.strip():
            shutil.copy(path, directory)
    return {**os.environ, "PKG_CONFIG_LIBDIR": str(directory), "PKG_CONFIG_PATH": "",
            "CXX": "/bin/false"}


def play(program, ticketed, spawn):
    server = ticketed(settings=archives.ARENA)
    archives.wait_for_a_lock_and_a_hit(
        spawn(program, server.address, env={"LOCKON_TICKET": server.issue("ana")}))


@pytest.mark.parametrize("library", ["lockon-client", "lockon-sim"])
def test_a_library_needs_only_glibc_and_exports_what_it_declares(library, top):
    path = top / f"lib/lib{library}.so"
    headers = run("objdump", "-p", path).stdout
    needed = re.findall(r"NEEDED +(\S+)", headers)
    assert needed and all(re.match(r"(libc|libm|ld-linux\S*)\.so", name) for name in needed)
    exported = run("nm", "-D", "--defined-only", "-j", path).stdout.split()
    assert set(exported) == archives.declared(top, library)


def test_the_archive_has_the_notices_and_every_page_that_it_links_to(top):
    archives.check_manual(top)
    archives.check_notices(top)


def test_a_checkout_may_have_spaces_in_its_path(top, tmp_path):
    checkout = tmp_path / "my checkout"
    checkout.symlink_to(ROOT)
    packed = run(checkout / "deploy/package", "--only", "linux", tmp_path / "my out", timeout=600)
    assert packed.stdout == f"{tmp_path}/my out/{top.name}.tar.gz\n"


def test_the_example_plays_a_ticketed_match(top, ticketed, spawn, tmp_path):
    built = archives.build_example(top, tmp_path / "example")
    play(built / "client", ticketed, spawn)
    assert "bo has 80 health" in run(built / "sim").stdout


def test_the_pinned_hash_holds(top, tmp_path):
    archives.play_pinned_match("linux", tmp_path)


def test_the_client_builds_alone_and_is_found(bare, tmp_path):
    build, prefix = tmp_path / "build", tmp_path / "prefix"
    run("cmake", "-S", ROOT, "-B", build, "-G", "Ninja", "-DLOCKON_PARTS=client",
        "-DCMAKE_BUILD_TYPE=None", env=bare)
    run("cmake", "--build", build, env=bare, timeout=600)
    run("cmake", "--install", build, "--prefix", prefix)
    assert [path for path in prefix.rglob("*") if "sim" in path.name] == []
    shutil.copytree(ROOT / "client/examples/c", prefix / "example")
    built = archives.build_example(prefix, tmp_path / "example")
    assert "port 0" in run(built / "client", "127.0.0.1:0", code=2).stderr


def test_a_game_fetches_the_source_and_nothing_spills(bare, ticketed, spawn, tmp_path):
    remote, game, build = tmp_path / "remote", tmp_path / "game", tmp_path / "build"
    shutil.copytree(ROOT, remote, ignore=shutil.ignore_patterns(".*", "build", "node_modules"))
    for command in ["init -b main", "add .", "commit -m source"]:
        run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", *command.split(),
            cwd=remote)
    game.mkdir()
    (game / "CMakeLists.txt").write_text(GAME)
    shutil.copy(ROOT / "client/examples/c/client.c", game)
    run("cmake", "-S", game, "-B", build, "-G", "Ninja", f"-DURL={remote.as_uri()}", env=bare)
    run("cmake", "--build", build, env=bare, timeout=600)
    play(build / "game", ticketed, spawn)

    commands = run("ninja", "-C", build, "-t", "commands", "game").stdout.splitlines()
    [own] = [line for line in commands if line.endswith(f"-c {game}/client.c")]
    assert not re.search(r"-DLOCKON|-std=|-Wshadow|-ffp-contract|-fvisibility|-O\d", own)
    [headers] = re.findall(r" -I(\S+)", own)
    assert os.listdir(headers) == ["lockon"]
    assert not any("-ffast-math" in line for line in commands if "lockon-src" in line)
    cache = (build / "CMakeCache.txt").read_text()
    assert "CMAKE_BUILD_TYPE:STRING=\n" in cache and "CMAKE_PROJECT_VERSION" not in cache
    assert not [*build.rglob("CTestTestfile.cmake"), *build.glob("CPack*"), *build.glob("*.json")]
    run("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    assert [path.name for path in (tmp_path / "prefix").rglob("*") if path.is_file()] == ["game"]
