"""The first release's bots, examples and clients, against today's server and libraries."""

import json
import os
import sys
from pathlib import Path

import pytest

from desktop import Desktop, Range
from harness import BUILD, json_lines, run, wait_for
from released import EXAMPLES, HEADERS, LOCKON, TOP, YARD

# What it was made for, and an arena that is full of what it has never heard of.
ARENAS = {"plain": YARD, "mechs": YARD + "extends: [arena, countermeasures]\n"
          "classes: {heavy: {playable: false, loadout: [salvoRack, flares, shield]}}\n"
          "enemies: {guard: {class: heavy, count: 1, posts: [[0, 0, 12]]}}\n"}


@pytest.fixture(params=ARENAS)
def server(request, lockond, secret):
    return lockond("--secret-file", secret, "--spectator-delay", "0s",
                   settings=ARENAS[request.param])


def old_pass(secret, *flags):
    return run(LOCKON, "ticket", "--secret-file", secret, "--name", "ana", *flags).stdout.strip()


def with_a_target(spawn, server, secret):
    spawn("lockon", "bots", server.address, "--players", 1, "--mix", "idler",
          "--secret-file", secret)
    server.wait_for_players(1)


def linked_to_the_old_library(name, directory):
    """An example as a game shipped it: built with the old headers, and not built again."""
    program = directory / name
    run("cc", *(f"-I{path}" for path in HEADERS), EXAMPLES / "c" / f"{name}.c", "-o", program,
        f"-L{TOP / 'lib'}", f"-llockon-{name}", "-lm")
    return program


TODAYS_LIBRARIES = {**os.environ, "LD_LIBRARY_PATH": str(BUILD / "lib")}


def test_its_bots_fight_and_watch(server, spawn, secret):
    # No cheaters: they count a true claim that comes late as a forgery. See the changelog.
    bots = spawn(LOCKON, "bots", server.address, "--players", 6, "--secret-file", secret, "--json",
                 "--mix", "fighter=4,dodger,spectator", "--latency", "60ms", "--loss", 0.02)
    wait_for(lambda: server.metric("lockon_attacks_total", verdict="ok") >= 16, "a fight")
    bots.stop(code=None)  # which also fails on a machine that is too busy
    report = json.loads(bots.stdout)
    assert (report["joined"], report["dropped"], report["switchSeqGaps"]) == (6, 0, 0)
    assert report["damageEvents"] and report["spectatorEvents"]
    assert server.metric("lockon_session_drops_total", cause="malformed") == 0


def test_its_c_client_hits_with_todays_library(server, spawn, secret, tmp_path):
    with_a_target(spawn, server, secret)
    game = spawn(linked_to_the_old_library("client", tmp_path), server.address,
                 env={**TODAYS_LIBRARIES, "LOCKON_TICKET": old_pass(secret)})
    game.wait_for_text(r"^\d+ damage of 50 to actor")
    assert str(BUILD / "lib") in Path(f"/proc/{game.pid}/maps").read_text()


def test_its_embedding_example_gives_the_same_events_with_todays_library(tmp_path):
    program = linked_to_the_old_library("sim", tmp_path)
    then = run(program, env={**os.environ, "LD_LIBRARY_PATH": str(TOP / "lib")}).stdout
    assert "damage" in then and run(program, env=TODAYS_LIBRARIES).stdout == then


def test_its_c_examples_build_against_todays_installation(tmp_path):
    for component in "libraries", "dev":
        run("cmake", "--install", BUILD, "--prefix", tmp_path / "prefix", "--component", component)
    run("cmake", "-S", EXAMPLES / "c", "-B", tmp_path / "build", "-G", "Ninja",
        f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}", "-DCMAKE_C_FLAGS=-Wall -Wextra -Werror")
    run("cmake", "--build", tmp_path / "build")
    assert "damage" in run(tmp_path / "build" / "sim").stdout


def test_its_python_client_hits_with_a_pass_from_its_issuer(server, spawn, secret):
    with_a_target(spawn, server, secret)
    issued = run(sys.executable, EXAMPLES / "python" / "issue_ticket.py", secret, "bo").stdout
    spawn(sys.executable, "-u", EXAMPLES / "python" / "hunter.py", server.address,
          env={**os.environ, "LOCKON_TICKET": issued}).wait_for_text('"type": "damage"')
    assert server.metric("lockon_session_drops_total", cause="malformed") == 0


def test_its_love_client_locks_and_hits(lockond, spawn, secret, tmp_path):
    desktop, arena = Desktop(spawn, tmp_path, 1120, 700), Range(lockond, spawn, secret)
    game = spawn("love", EXAMPLES / "love", arena.daemon.address,
                 env={**desktop.env, "LOCKON_TICKET": old_pass(secret, "--suite", "hmacSha256")})
    game.wait_for_text("^playing")
    desktop.focus("Lockon")
    ahead = arena.dummy_at(z=0)
    desktop.wait_for_colour((33, 41, 56), 0.3, 0.3, 0.35, 0.35, within=6)  # the map's floor
    desktop.do("mousemove", 1000, 350, "click", 3)
    arena.wait_for("lock", lockTargetId=ahead, phase="locked")
    desktop.do("mousedown", 1)
    arena.wait_for("damage", victimId=ahead, verdict="ok", lockTargetId=ahead)


def test_its_spectator_follows_a_match_and_its_ctl_ends_it(server, spawn, secret):
    watching = spawn(LOCKON, "spectate", server.address, "--json",
                     "--ticket", old_pass(secret, "--role", "spectator"))
    spawn("lockon", "bots", server.address, "--players", 4, "--secret-file", secret)
    watching.wait_for_text('"type": ?"died"')
    run(LOCKON, "ctl", "--control", server.control, "end", "--arena", 1)
    watching.wait_for_text('"end": ?"command"')
    assert {"arena", "state", "lock", "damage"} <= {m["type"] for m in json_lines(watching.stdout)}
