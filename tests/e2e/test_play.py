"""lockon-play on a virtual display, worked by mouse and keyboard, against the real daemon."""

import array
import itertools
import re

import pytest

from desktop import GOLD, Desktop, Range
from harness import run, wait_for

GREEN, RED, CYAN, PINK = (92, 230, 158), (255, 69, 82), (94, 235, 255), (255, 107, 217)
BLUE, ORANGE, LIME = (71, 173, 255), (255, 120, 51), (207, 219, 110)
MIDDLE = (0.3, 0.25, 0.7, 0.65)


@pytest.fixture
def desktop(spawn, tmp_path):
    return Desktop(spawn, tmp_path)


@pytest.fixture
def play(spawn, desktop):
    def start(address, *flags, **variables):
        return spawn("lockon-play", address, "--window", desktop.size, *flags,
                     env={**desktop.env, **variables})
    return start


def pitches(path):
    """Of each sound in a file of 48 kHz samples, from how often its wave crosses zero."""
    raw = path.read_bytes()
    samples = array.array("f", raw[:len(raw) // 4 * 4])
    loud = [i for i, sample in enumerate(samples) if sample]
    starts = [b for a, b in itertools.pairwise([-1000, *loud]) if b - a > 100]
    waves = [samples[start:start + 1200] for start in starts]
    return [20 * sum(a * b < 0 for a, b in itertools.pairwise(wave)) for wave in waves]


def test_a_player_locks_hits_and_switches(lockond, spawn, desktop, play, tmp_path):
    arena = Range(lockond, spawn)
    audio = tmp_path / "audio"
    game = play(arena.daemon.address, "--name", "ana", "--large-reticle",
                SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=str(audio))
    game.wait_for_text("playing in arena 1")
    desktop.focus("Lockon")
    ahead, aside = arena.dummy_at(z=0), arena.dummy_at(z=5)

    assert desktop.count(GOLD, *MIDDLE) == 0
    desktop.do("mousedown", 3)
    arena.wait_for("lock", lockTargetId=ahead, phase="locked", switchSeq=1)
    desktop.wait_for_colour(GOLD, *MIDDLE)
    wait_for(lambda: pitches(audio) == [pytest.approx(1760, abs=40)], "the tick of a lock")

    desktop.do("mousedown", 1)
    arena.wait_for("damage", victimId=ahead, weapon="hornet", amount=16, verdict="ok",
                   lockTargetId=ahead, switchSeq=1)
    desktop.do("mouseup", 1, "click", 5)
    arena.wait_for("lock", lockTargetId=aside, lockBreakReason="switched")
    desktop.do("key", "4", "mousedown", 1)
    arena.wait_for("damage", victimId=aside, weapon="fragGrenade", verdict="ok")
    desktop.do("mouseup", 1, "mouseup", 3)
    arena.wait_for("lock", lockTargetId=0, lockBreakReason="cancelled")

    assert desktop.count(GREEN, 0, 0, 0.3, 0.5) == 0
    desktop.do("key", "F2", "key", "F3")
    desktop.wait_for_colour(GREEN, 0, 0, 0.3, 0.5)  # the training view's frame data
    desktop.wait_for_colour(GREEN, 0.8, 0.4, 1, 0.6)  # the network view's graph

    desktop.do("key", "Escape", "key", "Up", "key", "Return")  # the menu's last row quits
    game.wait()
    assert re.fullmatch(r"locks: [12], hits: [1-9]\d*, kills: 0\n", game.stdout)


KIT = """
match: {mode: training, teams: [players, dummies]}
map:
  boxes: [{min: [-30, -1, -30], max: [30, 0, 30]}]
  spawns: [{position: [-6, 0, 0], team: 1}]
targeting: {default: {lockTime: 0.5 s}}
effects:
  energyShield: {duration: 60 s, shield: 40}
  cloak: {duration: 60 s, flags: [stealthed]}
  jam: {duration: 60 s, flags: [jammed]}
  burn: {duration: 60 s, damage: {amount: 1, interval: 1 s}}
objects:
  cloud: {kind: smoke, radius: 3, lifetime: 60 s}
  flare: {kind: decoy, radius: 60, speed: 3, gravity: 9, lifetime: 60 s}
weapons:
  rack:
    {kind: projectile, damage: 5, speed: 30, cooldown: 1 s, onHit: {effect: burn},
     multiLock: {max: 4, perTarget: 2, interval: 0.3 s}, guidance: {law: pn, turnRate: 4 deg/frame}}
  flares: {kind: ability, onUse: {spawn: flare}}
  aegis: {kind: ability, cooldown: 30 s, onUse: {effect: energyShield}}
  vanish: {kind: ability, onUse: {effect: cloak}}
  static: {kind: ability, onUse: {effect: jam}}
  canister: {kind: projectile, speed: 30, onEnd: {spawn: cloud}, lifetime: 0.3 s}
  creeper:
    {kind: projectile, damage: 1, speed: 0.5, lifetime: 60 s, cooldown: 60 s, needsLock: atLaunch,
     guidance: {law: pursuit, turnRate: 4 deg/frame}}
classes:
  pilot: {loadout: [rack, flares, aegis, vanish, static, canister]}
  dummy: {playable: false, health: 10000, loadout: [sabre], movement: {speed: 0}}
  turret: {playable: false, loadout: [creeper], movement: {speed: 0}}
enemies:
  dummy: {class: dummy, count: 2, posts: [[6, 0, -2], [6, 0, 4]], noticeRange: 0}
"""


@pytest.fixture
def pilot(lockond, spawn, desktop, play):
    """pilot(settings) plays with a salvo and abilities, and gives the Range."""
    def start(settings):
        arena = Range(lockond, spawn, settings=settings)
        play(arena.daemon.address, "--class", "pilot", "--large-reticle").wait_for_text("playing")
        desktop.focus("Lockon")
        return arena
    return start


def test_marks_effects_and_smoke_are_drawn_and_abilities_take_one_key(pilot, desktop):
    arena = pilot(KIT)
    arena.wait_for("mark", markSeq=4, phase="locked")
    desktop.wait_for_colour(GREEN, *MIDDLE)
    desktop.wait_for_colour(GREEN, 0.4, 0.85, 0.6, 1)  # the count
    desktop.screenshot("play-marks")

    assert desktop.count(CYAN, 0, 0.7, 0.3, 1) == 0
    desktop.do("key", "3")
    arena.wait_for("effect", effect="energyShield", active=True)
    desktop.wait_for_colour(CYAN, 0, 0.7, 0.3, 1)
    desktop.do("mousedown", 1)  # the rack is still in hand
    arena.wait_for("effect", effect="burn", active=True)
    desktop.screenshot("play-shield")

    desktop.do("mouseup", 1, "key", "6", "click", 1)
    arena.wait_for("object", object="cloud", change="spawned")
    wait_for(lambda: desktop.count((122, 128, 144), *MIDDLE) > 1500, "the smoke")
    desktop.screenshot("play-smoke")

    desktop.do("key", "4")
    arena.wait_for("effect", effect="cloak", active=True)
    assert desktop.count(PINK, *MIDDLE) == 0
    desktop.do("key", "5")
    desktop.wait_for_colour(PINK, *MIDDLE)
    desktop.screenshot("play-cloak-jam")


def test_the_warning_points_to_a_missile_until_a_flare_draws_it_off(pilot, desktop):
    arena = pilot(KIT + "  turret: {class: turret, count: 1, posts: [[-6, 0, 20]]}\n")
    left, right = (0.28, 0.4, 0.4, 0.6), (0.6, 0.4, 0.72, 0.6)
    arena.wait_for("launched", weapon="creeper")
    desktop.wait_for_colour(RED, *right)
    assert desktop.count(RED, *left) == 0
    desktop.screenshot("play-warning")
    desktop.do("key", "2")
    arena.wait_for("diverted", object="flare")
    wait_for(lambda: desktop.count(RED, *right) == 0, "the warning to end")
    desktop.screenshot("play-flare")


def test_a_pickup_a_zone_and_a_barrier_are_drawn_while_they_last(pilot, desktop):
    arena = pilot(KIT.replace("[rack,", "[gun,").replace("objects:", """objects:
  hill: {kind: zone, radius: 4, posts: [[6, 1, 4]]}
  redBase: {kind: zone, size: [5, 3, 5], posts: [[10, 1, 14]]}
  gate: {kind: barrier, size: [0.5, 3, 4], health: 20, posts: [[2, 1.5, -1.5]]}
  medkit: {kind: pickup, effect: energyShield, posts: [[-6, 1, -3]]}""").replace(
        "weapons:", "weapons:\n  gun: {kind: hitscan, damage: 10, reach: 30, cooldown: 0.2 s}"))
    barrier, pickup, zone = (0.35, 0.35, 0.55, 0.6), (0.05, 0.5, 0.35, 0.8), (0.66, 0.5, 0.8, 0.6)
    desktop.wait_for_colour(LIME, *barrier)
    desktop.wait_for_colour(GREEN, *pickup)
    desktop.wait_for_colour(ORANGE, *zone, within=100)  # a dummy stands in it
    desktop.screenshot("play-fixtures")

    desktop.do("mousedown", 1)
    arena.wait_for("object", object="gate", change="broken")
    desktop.do("mouseup", 1)
    wait_for(lambda: desktop.count(LIME, *barrier) == 0, "the barrier to go")
    desktop.do("keydown", "a")
    arena.wait_for("object", object="medkit", change="taken")
    desktop.do("keyup", "a")
    desktop.wait_for_colour(CYAN, 0, 0.7, 0.3, 1)
    desktop.screenshot("play-taken")


def test_a_scripts_values_are_shown_as_objectives(pilot, desktop, tmp_path):
    script = tmp_path / "mode.lua"
    script.write_text("""
        function on.round() game.publish("hillHolder", "dummies") end
        function on.attack()
          game.publish("hillHolder", "players")
          game.publish("a" .. ("VeryLong"):rep(7), 2 / 3)
          game.publish("motto", "%s%n\\27[2J" .. ("W"):rep(50))
          game.publish("doorOpen", true)
        end
    """)
    pilot(KIT + f"script: {script}\n")
    panel = (0, 0.22, 0.26, 0.5)
    wait_for(lambda: desktop.count(ORANGE, *panel, within=140), "the rival's name")
    assert desktop.count(BLUE, *panel, within=100) == 0
    desktop.do("key", "2")
    wait_for(lambda: desktop.count(BLUE, *panel, within=100), "the own team's name")
    desktop.screenshot("play-objectives")
    assert desktop.count((242, 247, 255), 0.26, 0.22, 0.34, 0.4, within=200) == 0


def test_an_empty_cone_clicks_and_a_lost_connection_shows_why(lockond, desktop, play, tmp_path):
    daemon = lockond()
    audio = tmp_path / "audio"
    game = play(daemon.address, SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=str(audio))
    game.wait_for_text("playing")
    desktop.focus("Lockon")
    desktop.do("mousedown", 3)
    wait_for(lambda: pitches(audio) == [pytest.approx(220, abs=40)], "the click")

    assert desktop.count(GOLD, *MIDDLE) == 0
    daemon.ctl("kick", 1)
    cause = game.wait_for_text(r"lockon-play: (.+) \(kicked\)")[1]
    desktop.focus(f"Lockon: {cause}")
    desktop.wait_for_colour(GOLD, *MIDDLE)
    desktop.do("key", "Escape")
    game.wait(1)


def test_a_refused_player_sees_why_and_gets_in_with_a_new_ticket(
        lockond, desktop, play, secret, tmp_path):
    daemon = lockond("--secret-file", secret)
    ticket = tmp_path / "ticket"
    issue = ("lockon", "ticket", "--secret-file", secret, "--name", "ana")
    ticket.write_text(run(*issue, "--audience", "elsewhere").stdout)
    game = play(daemon.address, "--ticket-file", ticket)
    game.wait_for_text(r"\(badTicket\)")
    desktop.focus("Lockon: .*ticket")
    desktop.wait_for_colour(GOLD, *MIDDLE)

    ticket.write_text(run(*issue).stdout, encoding="utf-8-sig", newline="\r\n")
    desktop.do("key", "Return")
    game.wait_for_text("playing")
    game.stop()


def test_a_ticket_comes_from_the_environment_and_a_duration_ends_the_game(lockond, play, secret):
    daemon = lockond("--secret-file", secret)
    ticket = run("lockon", "ticket", "--secret-file", secret, "--name", "ana").stdout
    game = play(daemon.address, "--class", "wizard", LOCKON_TICKET=ticket)
    game.wait_for_text('playing in arena 1.*\n.*no class "wizard"')
    game.stop()
    brief = play(daemon.address, "--duration", "1ms", "--ticket", ticket)
    brief.wait(1)
    assert "had not answered" in brief.stderr


@pytest.mark.parametrize("flags, code, cause", [
    (["--window", "big"], 2, "--window is `full`, or a size"),
    (["--window", "100x100"], 2, "--window is `full`, or a size"),
    (["--lock", "sticky"], 2, "--lock is toggle, hold or off"),
    (["--assist", "2"], 2, "--assist"),
    (["--ticket-file", "missing"], 2, "missing"),
    (["--ticket-file", "empty"], 2, "empty is empty"),
    (["--ticket-file", "secret"], 2, "not a pass"),
    ([], 1, "no display"),
])
def test_mistakes_are_named(lockond, secret, tmp_path, flags, code, cause):
    (tmp_path / "empty").write_text("\n")
    done = run("lockon-play", lockond().address, *flags, code=code, cwd=tmp_path,
               env={"XDG_RUNTIME_DIR": str(tmp_path), "ASAN_OPTIONS": "detect_leaks=0"})
    assert cause in done.stderr
