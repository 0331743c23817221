"""The LÖVE example on a virtual display, against the real daemon."""

import hashlib
import hmac
import json
import shutil

import pytest

from desktop import GOLD, Desktop, Range
from harness import ROOT, run

EXAMPLE = ROOT / "client" / "examples" / "love"
FLOOR = (33, 41, 56)


@pytest.fixture
def desktop(spawn, tmp_path):
    return Desktop(spawn, tmp_path, 1120, 700)


def ticket(secret, *flags):
    return run("lockon", "ticket", "--secret-file", secret, "--name", "ana", *flags).stdout


def test_it_joins_with_an_hmac_ticket_locks_and_hits(lockond, spawn, desktop, secret):
    arena = Range(lockond, spawn, secret)
    game = spawn("love", EXAMPLE, arena.daemon.address,
                 env={**desktop.env, "LOCKON_TICKET": ticket(secret, "--suite", "hmacSha256")})
    game.wait_for_text("^playing")
    desktop.focus("Lockon")
    ahead = arena.dummy_at(z=0)
    round_the_target = (0.68, 0.45, 0.74, 0.55)
    desktop.wait_for_colour(FLOOR, 0.3, 0.3, 0.35, 0.35, within=6)  # the map has come

    assert desktop.count(GOLD, *round_the_target) == 0
    desktop.do("mousemove", 1000, 350, "click", 3)
    arena.wait_for("lock", lockTargetId=ahead, phase="locked")
    desktop.wait_for_colour(GOLD, *round_the_target)
    desktop.do("mousedown", 1)
    arena.wait_for("damage", victimId=ahead, amount=16, verdict="ok", lockTargetId=ahead)
    desktop.do("mouseup", 1, "key", "Escape")
    game.wait()
    arena.wait_for("left", name="ana")


def test_a_refusal_shows_its_reason(lockond, spawn, desktop, secret):
    game = spawn("love", EXAMPLE, lockond("--secret-file", secret).address, env=desktop.env)
    game.wait_for_text("^closed: .*ticket")
    desktop.focus("Lockon")
    desktop.wait_for_colour(GOLD, 0.3, 0.45, 0.7, 0.55)
    desktop.do("key", "Escape")
    game.wait(1)


SEAL_CHECK = """
local Seal = require("seal")
local function bytes(hex) return love.data.decode("string", "hex", hex) end
local _, key = Seal.split(os.getenv("PASS"))
local seal = Seal.new(key, bytes(os.getenv("HELLO")), bytes(os.getenv("CHALLENGE")))
local message = bytes(os.getenv("MESSAGE"))
print(seal:unwrap(1, message:sub(1, -2) .. "x"))
print(love.data.encode("string", "hex", seal:unwrap(1, message)))
print(seal:unwrap(1, message))
for size = 0, 130 do print(love.data.encode("string", "hex", seal:wrap(0, ("x"):rep(size)))) end
love.event.quit()
"""


def test_its_seal_agrees_with_the_vectors_at_every_length_and_drops_forgeries(tmp_path):
    cases = json.loads((ROOT / "proto" / "vectors" / "sealing.json").read_text())["cases"]
    case = next(case for case in cases if case["suite"] == "hmacSha256")
    sent = next(message for message in case["messages"] if message["from"] == "server")
    shutil.copy(EXAMPLE / "seal.lua", tmp_path)
    (tmp_path / "main.lua").write_text(SEAL_CHECK)
    (tmp_path / "conf.lua").write_text(
        "function love.conf(t) t.modules.window, t.modules.graphics, t.modules.audio = nil end")
    lines = run("love", tmp_path, timeout=30, env={
        "HOME": str(tmp_path), "PASS": case["pass"], "HELLO": case["hello"],
        "CHALLENGE": case["challenge"], "MESSAGE": sent["message"]}).stdout.split()

    assert lines[:3] == ["nil", sent["body"], "nil"]
    messages = [size.to_bytes(4, "big") + b"x" * size for size in range(131)]
    key = bytes.fromhex(case["clientKey"])
    assert lines[3:] == [(m + hmac.digest(key, bytes(8) + m, hashlib.sha256)[:16]).hex()
                         for m in messages]
