"""lockon-play's kept settings, its spectator, and what it shows of bosses and blows."""

import pytest

from desktop import GOLD, RANGE, Desktop, Range
from harness import run, wait_for

RED, ORANGE, BLUE, BLACK = (255, 69, 82), (255, 120, 51), (71, 173, 255), (0, 0, 0)


@pytest.fixture
def desktop(spawn, tmp_path):
    return Desktop(spawn, tmp_path)


@pytest.fixture
def play(spawn, desktop):
    def start(address, *flags, until="playing"):
        game = spawn("lockon-play", address, "--window", desktop.size, *flags, env=desktop.env)
        game.wait_for_text(until)
        desktop.focus("Lockon")
        return game
    return start


def keys(*names):
    return [word for name in names for word in ("key", name)]


def test_the_menus_choices_outlast_the_run_and_flags_and_tickets_do_not(
        lockond, spawn, desktop, play, secret, tmp_path):
    arena = Range(lockond, spawn, secret)
    file = tmp_path / ".config/lockon/play.yaml"
    issue = ("lockon", "ticket", "--secret-file", secret, "--name", "ana")
    game = play(arena.daemon.address, "--ticket", run(*issue).stdout, "--assist", 0, "--mute")
    desktop.do(*keys("Escape", "Down", "Left", *["Down"] * 6, "Right", "Escape"))
    wait_for(file.exists, "the settings")
    desktop.do(*keys("F3", "Escape", "Up", "Return"))
    game.wait()
    assert file.read_text().splitlines()[1:] == [
        "version: 1", "mouseHardLock: toggle", "rightStickDeadZone: 40%", "networkView: on"]

    play(arena.daemon.address, "--ticket", run(*issue).stdout)
    desktop.wait_for_colour((92, 230, 158), 0.8, 0.4, 1, 0.6)  # the network view's graph


def test_a_bad_settings_file_is_named_and_left_alone(lockond, desktop, play, tmp_path):
    file = tmp_path / ".config/lockon/play.yaml"
    file.parent.mkdir(parents=True)
    file.write_text("mouseAsist: 1\n")
    game = play(lockond().address)
    assert "play.yaml:1: there is no setting" in game.stderr
    desktop.do(*keys("F2", "Escape"))
    desktop.wait_for_colour(GOLD, 0.1, 0.87, 0.9, 0.95, within=150)
    desktop.screenshot("play-menu")
    desktop.do(*keys("Up", "Return"))
    game.wait()
    assert file.read_text() == "mouseAsist: 1\n"


def test_a_spectator_follows_one_player_after_another(lockond, spawn, desktop, play, tmp_path):
    script = tmp_path / "mode.lua"
    script.write_text("""
        function on.spawned(event)
          if event.name == "hurt-1" then game.hurt{actorId = event.actorId, amount = 80} end
        end
    """)
    daemon = lockond("--spectator-delay", "0s",
                     settings=RANGE + f"script: {script}\n")
    idler = ("lockon", "bots", daemon.address, "--players", 1, "--mix", "idler", "--name")
    spawn(*idler, "whole")
    play(daemon.address, "--spectate", until="watching arena 1")
    health = (0, 0.85, 0.25, 1)
    desktop.wait_for_colour(BLUE, 0.4, 0.5, 0.6, 0.9, within=120)
    spawn(*idler, "hurt")

    def follows_the_hurt():
        desktop.do("click", 1)
        return desktop.count(RED, *health) >= 12
    wait_for(follows_the_hurt, "the other player's health")
    desktop.screenshot("play-spectate")


BOSS = RANGE.replace("count: 2, posts: [[6, 0, 0], [6, 0, 5]]", "count: 1, posts: [[0, 0, 0]]")


def test_a_boss_has_a_bar_that_empties_and_the_reticle_shows_against_its_gold(
        lockond, spawn, desktop, play):
    arena = Range(lockond, spawn, settings=BOSS.replace(
        "health: 10000,", "health: 200, tier: boss, flags: [superArmor], "
        "body: {radius: 2, height: 7},"))
    play(arena.daemon.address)
    bar, middle = (0.28, 0.96, 0.72, 1), (0.45, 0.2, 0.55, 0.55)
    desktop.wait_for_colour(ORANGE, *bar)
    full = desktop.count(ORANGE, *bar)
    desktop.wait_for_colour(BLACK, 0.48, 0.47, 0.52, 0.53, within=120)  # round the crosshair
    desktop.screenshot("play-crosshair")
    desktop.do("mousedown", 3)
    arena.wait_for("lock", phase="locked", switchSeq=1)
    wait_for(lambda: desktop.count(BLACK, *middle, within=40) > 60, "a border round the ring")
    desktop.do("mousedown", 1)
    wait_for(lambda: 0 < desktop.count(ORANGE, *bar) < 0.8 * full, "the bar to shorten")
    desktop.screenshot("play-boss")


def test_a_melee_blow_shows_its_reach_while_it_winds_up(lockond, spawn, desktop, play, tmp_path):
    script = tmp_path / "mode.lua"
    script.write_text("""
        function on.effect(event)
          for _, actor in ipairs(game.actors()) do
            if actor.team == "dummies" then game.hurt{actorId = actor.id, amount = 1e5} end
          end
        end
    """)
    settings = BOSS.replace("sabre", "maul").replace("[[0, 0, 0]], noticeRange: 0", "[[-3, 0, 2]]")
    arena = Range(lockond, spawn, settings=settings.replace("classes:", f"""
script: {script}
effects: {{signal: {{duration: 1 s}}}}
weapons:
  maul: {{kind: melee, damage: 1, reach: 4, startup: 3 s, recovery: 1 frames, cooldown: 0 s}}
  horn: {{kind: ability, onUse: {{effect: signal}}}}
classes:
  pilot: {{loadout: [hornet, horn]}}"""))
    play(arena.daemon.address, "--class", "pilot")
    ground = (0.3, 0.55, 0.75, 0.9)
    arena.wait_for("attack", weapon="maul")
    wait_for(lambda: desktop.count(RED, *ground, within=90) > 150, "the reach")
    desktop.screenshot("play-wind-up")
    desktop.do("key", "2")
    arena.wait_for("died", weapon=None)
    wait_for(lambda: desktop.count(RED, *ground, within=90) == 0, "the reach to go")
    desktop.screenshot("play-script-kill")
