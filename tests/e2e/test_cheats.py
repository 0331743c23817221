"""A modified client against the real daemon: what docs/security.md says is protected."""

import contextlib
import itertools
import sys
import time

import pytest

from harness import PATIENCE_S, ROOT, run

sys.path.insert(0, str(ROOT / "client/examples/python"))
from connection import INPUT, UNRELIABLE, Closed, Connection  # noqa: E402

ATTACK, LOCK, UNLOCK = 1, 2, 4
OK, FUTURE_TICK, TOO_OLD, NO_LOCK, WRONG_TARGET, WRONG_SEQ, STILL_ACQUIRING = 0, *range(3, 9)
UNFIT_LOCK = 15
LOCKED = 2

ARENA = """
map:
  boxes: [{min: [-90, -1, -90], max: [90, 0, 90]}, %s]
  spawns: [{position: [-8, 0, 0], team: 1}, {position: [9, 0, 0], yaw: 180, team: 2}]
weapons:
  beam: {kind: hitscan, converge: true, damage: 1, needsLock: atLaunch}
  stubby: {extends: beam, targeting: short}
  slow: {extends: beam, targeting: slow}
classes: {ranger: {loadout: [beam, stubby, slow]}}
"""
PROFILES = "targeting: {short: {range: {max: 10}}, slow: {lockTime: 1 h}, default: {%s}}\n"


def controls(pressed=0, move=(0, 0), weapon=0, camera=(0, 0, 0), claim=None):
    return [0, pressed, *move, 0, 0, weapon, 0, 0, *camera, *([claim] if claim else [])]


class Duel:
    """The cheat faces +X, where an honest enemy stands 17 m off."""

    def __init__(self, server, cheat, enemy):
        self.server, self.cheat, self.enemy = server, cheat, enemy
        self.heard = {cheat: [], enemy: []}
        self.holding = controls()
        self.until(lambda: self.row(cheat, cheat) and self.row(enemy, enemy))

    @staticmethod
    def row(viewer, of):
        rows = viewer.world.rows("actors").values()
        return next((row for row in rows if row["playerId"] == of.player_id), None)

    @property
    def me(self):
        return self.row(self.cheat, self.cheat)

    def step(self, values=None):
        self.cheat.send_input(values or self.holding)
        self.enemy.send_input(controls())
        for link, heard in self.heard.items():
            heard += link.receive(time.monotonic() + 1 / 120)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not (value := condition()):
            assert time.monotonic() < deadline
            self.step()
        return value

    def play(self, ticks):
        end = self.cheat.world.tick + ticks
        self.until(lambda: min(self.cheat.world.tick, self.enemy.world.tick) >= end)

    def lock(self):
        self.step(controls(LOCK))
        self.until(lambda: self.me["lockPhase"] == LOCKED)
        return self.me["lockTargetId"], self.me["switchSeq"], self.cheat.world.tick

    def attack(self, target, seq, tick, weapon=0):
        heard = self.heard[self.cheat]
        heard.clear()
        self.step(controls(ATTACK, weapon=weapon, claim=[target, seq, tick, tick, 0]))
        return self.until(lambda: [e for e in heard if e["type"] == "attack"])[0]["verdict"]

    def enemy_is_unhurt(self):
        self.play(3)
        return self.row(self.enemy, self.enemy)["health"] == 10000


@pytest.fixture
def duel(lockond, secret):
    with contextlib.ExitStack() as stack:
        def start(boxes="", profile=""):
            server = lockond("--secret-file", secret, settings=ARENA % boxes + PROFILES % profile)
            links = []
            for team in "red", "blue":
                ticket = run("lockon", "ticket", "--secret-file", secret, "--name", team,
                             "--team", team).stdout
                links.append(stack.enter_context(
                    contextlib.closing(Connection("127.0.0.1", server.port, ticket=ticket))))
            return Duel(server, *links)
        yield start


def test_forged_claims_hurt_nobody_and_are_told_from_honest_refusals(duel):
    d = duel()
    enemy_id = d.until(lambda: d.row(d.cheat, d.enemy))["id"]
    assert d.attack(enemy_id, 1, d.cheat.world.tick) in (NO_LOCK, TOO_OLD)
    target, seq, _ = d.lock()
    # A claim that a busy machine has made late is tooOld, so each is tried until it is on time.
    for forged, verdict in ((d.me["id"], seq), WRONG_TARGET), ((target, seq + 1), WRONG_SEQ):
        verdicts = (d.attack(*forged, d.cheat.world.tick) for _ in range(50))
        assert next(v for v in verdicts if v != TOO_OLD) == verdict
    assert d.attack(target, seq, d.cheat.world.tick + 10000) == FUTURE_TICK
    assert d.enemy_is_unhurt()
    players = d.server.status()["arenas"][0]["players"]
    assert sorted(player["refusedClaims"] for player in players) == [0, 3]


def test_faked_lag_brings_back_no_lock_from_before_the_window(duel):
    d = duel()
    target, seq, tick = d.lock()
    d.step(controls(UNLOCK))
    d.until(lambda: not d.me["lockTargetId"])
    # It acknowledges nothing new, as on a link of a second or more.
    end = d.cheat.world.tick + 60
    while d.cheat.world.tick < end:
        d.cheat.send([INPUT, tick, 0, 0, 0, []], UNRELIABLE)
        d.cheat.receive(time.monotonic() + 1 / 60)
    assert d.attack(target, seq, tick) == TOO_OLD and d.enemy_is_unhurt()


@pytest.mark.parametrize("weapon, verdicts", [(1, {UNFIT_LOCK, TOO_OLD}), (2, {STILL_ACQUIRING})])
def test_a_lock_cannot_be_borrowed_from_another_weapon(weapon, verdicts, duel):
    d = duel()
    assert d.attack(*d.lock(), weapon=weapon) in verdicts and d.enemy_is_unhurt()


def test_inputs_at_five_times_the_rate_move_no_faster(duel):
    d = duel()
    start, first_tick = d.me["z"], d.cheat.world.tick
    while d.cheat.world.tick < first_tick + 60:
        for _ in range(5):
            d.cheat.send_input(controls(move=(-100, 100)))
        d.cheat.receive(time.monotonic() + 1 / 60)
    metres, seconds = (d.me["z"] - start) / 128, (d.cheat.world.tick - first_tick) / 60
    assert 0 < metres <= 6 * seconds * 0.7072


@pytest.mark.parametrize("kind, height", [("wall", 5), ("cover", 20)])
def test_no_reported_camera_sees_past_a_high_wall(kind, height, duel):
    d = duel(f"{{min: [-7, 0, -90], max: [-6.8, {height}, 90], kind: {kind}}}")
    for camera in (0, 600, 0), *itertools.product((-10000, 10000), (0, 10000), (0,)):
        d.holding = controls(camera=camera)
        d.play(8)
        assert not d.row(d.cheat, d.enemy), camera
    assert {e["type"] for e in d.heard[d.cheat] if e.get("playerId") == d.enemy.player_id} <= {
        "joined"}


def test_a_firing_slit_shows_each_to_the_other(duel):
    d = duel("{min: [0, 0, -30], max: [0.2, 1.4, 30]}, {min: [0, 1.7, -30], max: [0.2, 9, 30]}")
    d.until(lambda: d.row(d.cheat, d.enemy) and d.row(d.enemy, d.cheat))
    assert d.attack(*d.lock()) == OK and not d.enemy_is_unhurt()


def test_a_soft_lock_cannot_be_read_by_its_target(duel):
    d = duel(profile="soft: always")
    d.until(lambda: d.me["lockTargetId"])
    assert d.attack(d.me["lockTargetId"], d.me["switchSeq"], d.cheat.world.tick) == OK
    d.play(3)
    row = d.row(d.enemy, d.cheat)
    assert not any(value for key, value in row.items() if key.startswith(("lock", "switch")))
    told = [e for e in d.heard[d.enemy] if e.get("playerId") == d.cheat.player_id]
    assert "damage" in {e["type"] for e in told}
    assert not any(e.get("lockTargetId") or e.get("switchSeq") for e in told)


def test_a_ticket_holder_refuses_an_impostor(lockond, secret, tmp_path):
    ticket = run("lockon", "ticket", "--secret-file", secret, "--name", "ana").stdout
    run("lockon", "ticket", "--new-secret", tmp_path / "other")
    for impostor in lockond(), lockond("--secret-file", tmp_path / "other"):
        with pytest.raises(Closed, match="forbidden|badTicket"):
            Connection("127.0.0.1", impostor.port, ticket=ticket)
        done = run("lockon", "spectate", impostor.address, "--ticket", ticket.strip(), code=1)
        assert not done.stdout
