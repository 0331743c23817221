"""How the overlay and the watch page look, with streams that are made to be hard to show."""

import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from browser import SIZES
from harness import Daemon, Process, wait_for
from staged import PLAYER, Staged, box, effect, missile, quad, thing
from test_overlay import ALL_PANELS, GREEN, MAGENTA
from viewers import Viewer

PANELS = "#top, #score, #arena, #roster, #card, #ticker, #training, #status"

# The panels whose contents do not fit them, or that run off the stage where it does not scroll.
CUT_OFF = """
const floor = stage.dataset.arrangement === "single" ? Infinity : innerHeight;
return [...document.querySelectorAll("#stage section, .side, .item")].filter((one) =>
    one.getBoundingClientRect().bottom > floor + 1 ||
    one.getBoundingClientRect().right > innerWidth + 1 ||
    (one.scrollHeight > one.clientHeight + 2 && getComputedStyle(one).overflowY !== "auto"))
    .map((one) => one.id || one.className);
"""

# Puts a bare overlay on the list's page, where `configure(query)` changes it without a reload.
BARE_OVERLAY = """
Promise.all([import("./overlay.js"), import("./options.js")]).then(([made, { readOptions }]) => {
    document.body.className = document.body.dataset.view = "";
    const read = (query) => readOptions(new URLSearchParams(query));
    const overlay = new made.Overlay(read(""));
    window.configure = (query) => overlay.configure(read(query));
}).then(arguments[0]);
"""

# Returns the size of a rem. The map is slow to draw and has no say in the layout, so it may be off.
RESCALE = """
terrain.hidden = action.hidden = !arguments[1];
configure(arguments[0]);
step();
return parseFloat(getComputedStyle(stage).fontSize);
"""

# Where the terrain is green, of any shade, as shares of its canvas.
GREEN_BOX = """
const { width, height } = terrain;
const { data } = terrain.getContext("2d").getImageData(0, 0, width, height);
const found = { left: 1, top: 1, right: 0, bottom: 0 };
for (let i = 0; i < data.length; i += 4) {
    if (data[i + 1] < data[i] + 100) continue;
    const x = i / 4 % width / width, y = Math.floor(i / 4 / width) / height;
    Object.assign(found, { left: Math.min(found.left, x), right: Math.max(found.right, x),
        top: Math.min(found.top, y), bottom: y });
}
return found;
"""


@pytest.fixture(scope="module")
def served():
    """A daemon's address, for its files, and the first messages of its feed."""
    with tempfile.TemporaryDirectory(prefix="lockon-") as top, ExitStack() as stack:
        daemon = stack.enter_context(closing(Daemon(Path(top, "daemon")))).wait_until_ready()
        bot = stack.enter_context(closing(
            Process(Path(top, "bot"), "lockon", "bots", daemon.address, "--players", 1)))
        viewer = Viewer(daemon.http_port)
        viewer.until("state", lambda state: state["actors"])
        viewer.socket.close()
        bot.close()
        yield daemon.http, {message["type"]: message for message in viewer.seen}


@pytest.fixture
def real(served):
    return served[1]


@pytest.fixture
def show(page, served):
    """show(address, staged) opens the page and plays that to it."""
    script = page.devtools("Page.addScriptToEvaluateOnNewDocument", source=PLAYER)
    page.devtools("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-reduced-motion", "value": "reduce"}])
    page.resize(1280, 720)

    def show(address, staged=None):
        page.open("about:blank")
        page.open(f"{served[0]}/{address}")
        if staged:
            staged.play(page)
    yield show
    page.devtools("Page.removeScriptToEvaluateOnNewDocument", **script)


def texts(page, selector):
    return page.run("return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)",
                    selector)


def is_whole(page, selector):
    return page.run("return [...document.querySelectorAll(arguments[0])]"
                    ".map((e) => e.scrollWidth <= e.clientWidth)", selector)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("name, address", [("watch", "#arena=1&player=1&training=1"),
                                           ("overlay", f"?player=1&{ALL_PANELS}")])
def test_64_players_with_hard_names_are_readable(page, show, real, size, name, address):
    page.resize(*size)
    show(address, Staged(real, teams=("red", "The Very Long Team Name Society"), rounds=3))
    page.screenshot(f"{name}-{size[0]}")
    page.check_layout(PANELS)
    assert page.run(CUT_OFF) == []
    assert page.overlaps(".side bdi, .side small, .side > b, .clock") == []
    assert all(is_whole(page, ".side .title"))
    # 张伟 has killed the 28 letters, which alone are shortened.
    assert is_whole(page, "#ticker .item:nth-child(2) bdi") == [True, False]
    shown = len(texts(page, "#roster [data-player]"))
    if name == "watch":
        assert shown == 64
    else:
        assert page.text("#roster .more") == f"Not shown: {64 - shown} players"


@pytest.mark.parametrize("size", SIZES)
def test_no_scale_makes_panels_cover_each_other(page, show, real, size):
    page.resize(*size)
    show("#view=list")
    # A list that began after the bare overlay would hide it.
    wait_for(lambda: page.run("return document.body.dataset.view") == "list", "the list")
    page.driver.execute_async_script(BARE_OVERLAY)
    staged = Staged(real, teams=[f"team {n}" for n in range(9)], rounds=3)
    staged.match |= {"phase": "roundOver", "winnerTeam": "team 0", "end": "scoreLimit"}
    for name, query in ("usual", ""), ("all", ALL_PANELS), ("full", f"{ALL_PANELS}&layout=full"):
        rems = []
        for quarters in range(1, 13):
            address = f"{query}&player=1&scale={quarters / 4}"
            is_pictured = quarters in (6, 12)
            rems.append(page.run(RESCALE, address, is_pictured))
            if quarters == 1:
                staged.play(page)
            if is_pictured:
                page.screenshot(f"scale-{name}-{size[0]}-{quarters / 4}")
            assert page.run("return stage.offsetWidth") == size[0]
            assert (page.overlaps(PANELS), page.run(CUT_OFF)) == ([], []), (name, quarters)
            assert quarters < 4 or page.small_text() == []
        assert rems == sorted(rems) and rems[0] < rems[1] < rems[2] < rems[3]
        if (name, size[0]) == ("usual", 1920):
            assert rems[:11] == list(range(4, 48, 4)) and rems[11] > 44


def test_the_score_and_the_roster_say_which_teams_they_leave_out(page, show, real):
    staged = Staged(real, teams=[f"t{n}" for n in range(32)], rounds=5)
    staged.match["teams"][31]["roundsWon"] = 2
    show("?panels=score,roster", staged)
    page.screenshot("many-teams")
    assert texts(page, ".side bdi") == ["T0", "T1", "T2", "T31"]
    assert "+28 teams" in page.text(".clock")
    assert page.text("#roster .more") == "Not shown: 48 players, 24 teams"


def test_a_free_for_all_shows_all_who_have_most_rounds(page, show, real):
    staged = Staged(real, players=16, teams=(), rounds=7)
    for player in staged.players[13:]:
        player["roundsWon"] = 2
    staged.players[0]["roundsWon"] = 1
    staged.players[15]["present"] = False
    staged.match |= {"phase": "ended", "end": "timeLimit", "round": 7}
    show("#arena=1&player=16", staged)
    page.screenshot("draw")
    assert texts(page, ".side .title") == [f"player {n}2 rounds" for n in (14, 15, 16)]
    assert page.text(".result") == "Drawtime limit"
    assert page.text("#roster [data-player='16']") == "player 16offline203"
    assert page.text("#card .lock") == "Disconnected"


def test_each_ending_is_told_and_outlasts_the_feed(page, show, real):
    staged = Staged(real, players=4, teams=("players", "blue"))
    show("?arena=1", staged)
    assert page.text(".clock") == "12:34"
    waiting = staged.match | {"matchId": "", "phase": "waiting", "players": [], "tick": 600}
    for end, winner, told in [("scoreLimit", "players", "WinnerPLAYERSscore limit"),
                              ("forfeit", "blue", "WinnerBLUEforfeit"),
                              ("abandoned", None, "No winnerabandoned"),
                              ("shutdown", None, "No winnerthe server shut down")]:
        staged.match |= {"matchId": end, "phase": "ended", "end": end, "winnerTeam": winner}
        page.run("play(arguments[0])", staged.messages() + [waiting])
        page.screenshot(f"end-{end}")
        assert (page.text(".result"), page.text(".clock")) == (told, "final")
    page.run("socket.onclose({ code: 1001, reason: 'the server is stopping' }); step(9000)")
    page.wait_for_status("ended")
    assert (page.text(".result"), page.text("#status")) == (told, "")
    page.run("step(); step()")  # the feed is back, and the result has had its time
    assert (page.text(".result"), page.text(".clock")) == ("", "12:34waiting")


def test_the_keyboard_follows_players_by_id(page, show, real):
    staged = Staged(real, players=12, teams=())

    def followed():
        page.run("step()")
        return page.run("return roster.querySelector('.followed').dataset.player")

    show("#arena=1&player=2", staged)
    assert followed() == "2"  # and not the player who is called that
    for keys, expected in ("nn", "4"), ("n", "5"), ("ppppp", "12"), ("a", "1"):
        page.press(keys)
        assert followed() == expected

    page.run("roster.querySelector('[data-player=\"3\"]').focus()")
    page.press("\t")
    staged.players[3]["score"] = 99  # the second Alex goes to the top, and takes the focus along
    staged.play(page)
    page.press("\n")
    assert followed() == "4" and page.driver.current_url.endswith("#arena=1&player=4")
    page.press("t")
    page.run("step()")
    assert "cooldown" in page.text("#training")


def test_the_training_view_has_the_true_range_and_the_target(page, show, real):
    staged = Staged(real, players=2)
    staged.actors[0] |= {"position": [0, 0.9, 0], "aim": [1, 0, 0]}
    staged.actors[1] |= {"position": [0, 0.9, 25]}
    profile = staged.arena["profiles"][0]
    staged.arena["profiles"] = [profile | {"minRange": 1.25, "range": 4.5}]
    show("?player=1&panels=training,arena&layout=full", staged)
    assert "1.25–4.5 m" in page.text("#training h2")
    assert page.text("#training .chosen").startswith("WWW")

    painted = []
    for nearest in 0, 20:
        staged.arena["profiles"] = [profile | {"minRange": nearest, "range": 25}]
        staged.play(page)
        painted.append(page.run("const { width, height } = action; return action.getContext('2d')"
                                ".getImageData(0, 0, width, height).data.filter(Boolean).length"))
    assert painted[1] / painted[0] == pytest.approx(1 - (20 / 25) ** 2, abs=0.08)


def skirmish(real):
    """One of everything. The first player faces +X, with a missile 1.5 s away on its right."""
    staged = Staged(real, players=6)
    staged.arena["effects"] = [
        effect("energyShield", shield=40), effect("cloak", flags=["stealthed"]),
        effect("jam", flags=["jammed"]), effect("burn", damage=5), effect("<b>" + "flag" * 15)]
    staged.arena["weapons"] = [*real["arena"]["weapons"], {"name": "rack", "maxMarks": 6}]
    places = [(-14, 0), (4, -12), (14, -3), (0, 8), (-18, -14), (20, 14)]
    carried = [["energyShield", "burn", "jam", staged.arena["effects"][4]["name"]], ["burn"],
               ["energyShield"], [], ["cloak"], ["jam"]]
    for actor, (x, z), effects in zip(staged.actors, places, carried):
        actor |= {"position": [x, 0.9, z], "velocity": [0, 0, 0], "lockTargetId": 0,
                  "effects": effects}
    staged.actors[4]["flags"] = ["stealthed"]
    staged.actors[0] |= {"aim": [1, 0, 0], "radius": 0.5, "weapon": "rack", "shield": 25, "marks": [
        {"targetId": target, "phase": "locked" if progress == 1 else "acquiring",
         "progress": progress} for target, progress in ((2, 1), (2, 1), (4, 1), (6, 0.4))]}
    staged.projectiles = [missile(1, 2, 1, [-14, 0.9, 15.5], [0, 0, -10]),
                          missile(2, 2, 1, [-6, 2, -9], [-10, 0, 0], decoyId=2)]
    staged.objects = [
        thing(1, "smoke", "cloud", [10, 1, 18], radius=5),
        thing(2, "decoy", "flare", [-19, 2, -4], radius=15, velocity=[-8, 0, -2]),
        thing(3, "zone", "hill", [0, 1, 6], radius=5),
        thing(4, "zone", "redBase", [-22, 1, 20], size=[8, 2, 6]),
        thing(5, "barrier", "gate", [20, 1.5, -16], size=[8, 3, 1], health=120),
        thing(6, "pickup", "medkit", [-6, 1, -20], radius=1)]
    staged.events = [
        {"type": "attack", "actorId": 1, "playerId": 1, "weapon": "rack", "verdict": "ok"},
        {"type": "diverted", "actorId": 2, "playerId": 2, "targetId": 1, "object": "flare",
         "weapon": "hornet"},
        *[{"type": "effect", "actorId": 1, "playerId": 1, "sourceId": 2, "effect": "burn",
           "active": True}] * 3,
        {"type": "object", "actorId": 3, "playerId": 3, "object": "medkit", "change": "taken"},
        *({"type": "value", "key": "hillHolder", "value": value} for value in ("blue", "red", 7))]
    staged.match["values"] = [{"key": key, "value": value} for key, value in (
        ("hillHolder", "red"), ("bossHealth", 0.12345), ("doorOpen", False))]
    return staged


@pytest.mark.parametrize("size", SIZES)
def test_marks_effects_missiles_and_objectives_are_told(page, show, real, size):
    page.resize(*size)
    show("?player=1&layout=full&teams=Vipers,Comets", skirmish(real))
    page.screenshot(f"skirmish-{size[0]}")
    page.check_layout(PANELS)
    assert page.run(CUT_OFF) == []
    assert texts(page, "#card .gear > *") == ["rack", "3/6", "1 incoming 1.5 s"]
    assert page.run("return card.querySelector('.bearing').style.rotate") == "90deg"
    assert page.text("#card .health") == "+2599"
    assert texts(page, "#card .effects > *") == ["energy shield", "burn", "jam", "+1"]
    assert texts(page, ".objective") == ["hill holderVipers", "boss health0.12", "door openno"]
    assert texts(page, "#ticker .tag") == ["Update", "Object", "Effect", "Decoy", "Salvo"]
    assert page.text("#ticker .news .headline") == "hill holderVipers"


@pytest.mark.parametrize("canvas", ["action", "camera"])
def test_each_thing_is_drawn_in_both_views(page, show, real, canvas):
    staged = skirmish(real)
    staged.events = [{"type": "camera", "position": [-30, 14, 22], "forward": [1, -0.45, -0.7],
                      "up": [0, 1, 0], "fov": 60, "playerId": 1}]
    show(f"?player=1&layout=full&panels={'arena' if canvas == 'action' else canvas}", staged)
    page.screenshot(f"things-{canvas}")
    assert page.find_color(canvas, GREEN) is None
    for name in "shield", "cloak", "jam", "harm", "heal", "flare", "barrier", "map-smoke":
        page.restyle(f"--{name}", "#0f0")
        page.run("step()")
        assert page.find_color(canvas, GREEN), name
        page.restyle(f"--{name}", "#444")


@pytest.mark.parametrize("size", SIZES)
def test_64_hard_values_take_turns_as_text_in_the_results_place(page, show, real, size):
    page.resize(*size)
    staged = Staged(real, teams=[f"team {n}" for n in range(4)])
    hard = ["<img src=x>" + "W" * 50, "\u202e" + "张" * 20, -1e300, "", True, 2 ** 31]
    staged.match["values"] = [{"key": f"{n} <u>{'W' * 55}", "value": hard[n % len(hard)]}
                              for n in range(64)]
    show(f"?player=1&scale=3&{ALL_PANELS}", staged)
    page.screenshot(f"values-{size[0]}")
    page.check_layout(PANELS)
    assert page.run(CUT_OFF) == [] and page.overlaps(".objective, .page") == []
    assert page.run("return stage.querySelector('img, u')") is None
    assert "\u202e" not in page.text("#score")

    page.run("terrain.hidden = action.hidden = true")
    seen = set()
    for turn in range(int(page.text(".page").split("/")[1])):
        page.run("play(arguments[0])", [staged.messages()[3] | {"tick": 900 + 300 * turn}])
        seen |= {int(key.split()[0]) for key in texts(page, ".objective small")}
    assert seen == set(range(64))


def storeys():
    """A roofed hall with a gallery over its west half, and a crate under that and one on it."""
    boxes = [box([-20, -1, -10], [20, 0, 10]), box([-20, 4, -10], [0, 4.3, 10]),
             box([-21, 9, -11], [21, 9.5, 11]),
             box([-16, 0, -8], [-12, 1, -4]) | {"kind": "cover"},
             box([-8, 4.3, 4], [-4, 5.3, 8]) | {"kind": "cover"},
             box([12, 0, -2], [16, 1, 2]) | {"kind": "cover"}]
    ceiling = quad([-20, 8, -10], [20, 8, -10], [20, 8, 10], [-20, 8, 10])
    return {"type": "map", "min": [-21, -1, -11], "max": [21, 9.5, 11], "boxes": boxes,
            "triangles": ceiling}


def test_an_indoor_level_shows_the_followed_players_floor(page, show, real):
    staged = Staged(real, players=2)
    staged.map = storeys()
    staged.actors[0] |= {"position": [-10, 0.9, 0]}
    staged.actors[1] |= {"position": [-5, 5.2, -5]}
    crates = []
    for player in 1, 2:
        show(f"?player={player}&panels=arena&layout=full&colors=f0f,f0f")
        page.restyle("--map-cover", "#0f0")
        page.restyle("--map-wall", "#222")
        staged.play(page)
        page.screenshot(f"storey-{player}")
        crates.append(page.run(GREEN_BOX))
        assert page.find_color("action", MAGENTA)
    below, above = crates
    assert below["right"] == above["right"] > 0.8  # the crate in the open
    assert below["left"] < 0.2 and below["top"] < 0.3 and below["bottom"] < 0.7
    assert above["left"] > 0.25 and above["top"] > 0.3 and above["bottom"] > 0.7
