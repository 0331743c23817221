"""The overlay in headless Chromium, against the real programs."""

import math
import re
import signal

import pytest

from harness import ROOT, free_port, wait_for
from viewers import Observer, Viewer, spectator_ticket

MAGENTA, GREEN = [255, 0, 255], [0, 255, 0]
ALL_PANELS = "panels=score,arena,card,ticker,roster,camera,training"


def is_shown(page, selector):
    return page.element(selector).is_displayed()


def test_a_lock_is_drawn_and_told_with_nothing_from_outside(page, lockond, spawn):
    daemon = lockond(settings="spectators: {inspect: true}")
    page.open(f"{daemon.http}/?layout=full&player=bot-1&{ALL_PANELS}")
    page.restyle("--lock-line", "#f0f")
    page.restyle("--guide", "#0f0")
    page.wait_for_text("#card", "Waiting for bot-1")
    assert page.find_color("action", MAGENTA) is None

    spawn("lockon", "bots", daemon.address, "--players", 6, "--cheaters", 1)
    wait_for(lambda: (page.find_color("action", MAGENTA) or {}).get("count", 0) > 100, "a line")
    page.wait_for_text("#card", "hard lock")
    page.wait_for_text("#ticker", "locks")
    page.wait_for_text("#ticker .refused", "bot-6")
    page.wait_for_text("#training dl", "cooldown36 f")
    wait_for(lambda: re.search(r"bot-\d(\d\.\d\d){5}", page.text("#training")), "score terms")
    wait_for(lambda: page.find_color("action", GREEN), "a missile's velocity")

    assert page.run("return [document.documentElement, document.body, stage]"
                    ".map((e) => getComputedStyle(e).backgroundColor)") == ["rgba(0, 0, 0, 0)"] * 3
    fetched = page.run("return performance.getEntriesByType('resource').map((e) => e.name)")
    assert fetched and all(url.startswith(daemon.http + "/") for url in fetched)


MODE = """
script: %s
effects: {aegis: {duration: 60 s, shield: 30}}
objects:
  hill: {kind: zone, radius: 6, posts: [[0, 2, 0]]}
  gate: {kind: barrier, size: [8, 3, 1], health: 500, posts: [[10, 1.5, -10]]}
  medkit: {kind: pickup, health: 20, posts: [[-10, 1, 12]]}
  cloud: {kind: smoke, radius: 4, posts: [[12, 1, 14]]}
"""


def test_a_new_mode_is_shown_with_no_change_to_the_page(page, lockond, spawn, tmp_path):
    script = tmp_path / "mode.lua"
    script.write_text("""
        function on.spawned(event)
          game.apply{actorId = event.actorId, effect = "aegis"}
          game.publish("lastArrival", event.name)
        end
    """)
    daemon = lockond(settings=MODE % script)
    page.open(f"{daemon.http}/?layout=full")
    page.wait_for_status("live")
    spawn("lockon", "bots", daemon.address, "--players", 2, "--mix", "idler=1", "--name", "<u>")
    page.wait_for_text("#score .objective", "last arrival<u>-")
    page.wait_for_text("#card .effects", "aegis")
    page.wait_for_text("#card .health", "+30")
    page.screenshot("mode")
    for name in "shield", "barrier", "heal", "map-smoke":
        page.restyle(f"--{name}", "#f0f")
        wait_for(lambda: page.find_color("action", MAGENTA), f"the {name}")
        page.restyle(f"--{name}", "#444")
        wait_for(lambda: not page.find_color("action", MAGENTA), "the next frame")


def test_a_local_file_waits_for_the_server_and_reconnects_after_a_restart(page, lockond, spawn):
    port = free_port()
    page.open((ROOT / "client/overlay/page/index.html").as_uri()
              + f"?server=127.0.0.1:{port}&panels=roster")
    wait_for(lambda: any(f"127.0.0.1:{port}" in entry["message"]
                         for entry in page.driver.get_log("browser")), "a failed attempt")
    for name in "before", "after":
        daemon = lockond("--http-port", port)
        spawn("lockon", "bots", daemon.address, "--players", 1, "--name", name)
        page.wait_for_text("#roster", f"{name}-1")
        page.wait_for_status("live")
        assert page.text("#status") == ""
        if name == "before":
            daemon.signal(signal.SIGKILL)
            daemon.wait(-signal.SIGKILL)
            page.wait_for_status("stale")
            assert "No data for" in page.text("#status")
    assert "before" not in page.text("#roster")


def test_a_name_with_markup_is_shown_as_text(page, lockond, spawn):
    name = "<img src=x onerror=document.title=1>&lt;"
    daemon = lockond(settings="match: {rounds: 3, scoreLimit: 1, betweenRounds: 20 s}\n"
                              "weapons: {hornet: {damage: 1000}}")
    page.open(f"{daemon.http}/?{ALL_PANELS}&teams=<u>A</u>,<u>B</u>")
    spawn("lockon", "bots", daemon.address, "--players", 4, "--name", name)
    for panel in "#roster", "#card", "#ticker":
        page.wait_for_text(panel, name)
    page.wait_for_text("#score", "<U>A</U>")
    page.wait_for_text("#score", "Round 1 goes to<U>")
    assert page.run("return document.querySelector('#stage img, u')") is None
    assert page.driver.title == "Lockon"


def test_parameters_choose_the_arena_panels_scale_and_teams(page, lockond, spawn):
    daemon = lockond("--arenas", 2)
    for number in (1, 2):  # in turn, since a playerId goes by the order of arrival
        spawn("lockon", "bots", daemon.address, "--players", 1, "--first", number, "--arena", 2,
              "--mix", "idler=1")
        daemon.wait_for_players(number)
    page.open(f"{daemon.http}/?arena=2&player=2&panels=score,card,arena&scale=1.5"
              "&teams=Vipers,Comets&colors=0f0,magenta")
    page.wait_for_text("#card", "bot-2")
    wait_for(lambda: re.fullmatch("VIPERS0.*COMETS0", page.text("#score")), "the score")
    wait_for(lambda: page.find_color("action", GREEN) and page.find_color("action", MAGENTA),
             "both teams' colours")
    assert page.element("#card").size["width"] == pytest.approx(22 * 12.6 * 1.5, abs=1)
    assert not is_shown(page, "#ticker") and not is_shown(page, "#composer")
    shapes = page.run("return [...score.querySelectorAll('.badge')].map((e) => e.style.clipPath)")
    assert len(set(shapes)) == 2

    page.open(f"{daemon.http}/?arena=3&scale=huge&pannels=score")
    page.wait_for_text("#status", "no such arena")
    assert "no parameter “pannels”; scale must be" in page.text("#status")


def test_an_observers_camera_places_outlines_and_directs_the_overlay(page, lockond, spawn, secret):
    daemon = lockond("--secret-file", secret)
    ticket = spectator_ticket(secret, "--live", "--observer")
    spawn("lockon", "bots", daemon.address, "--players", 2, "--mix", "idler=1",
          "--secret-file", secret)
    state = Viewer(daemon.http_port, ticket=ticket).until(
        "state", lambda state: len(state["actors"]) == 2)
    seen, followed = sorted(state["actors"], key=lambda actor: actor["team"] != "red")
    x, y, z = seen["position"]
    page.open(f"{daemon.http}/?panels=camera,card&colors=0f0,f0f&ticket={ticket}")
    page.restyle("--casing", "transparent")

    def outline_ends_at(right, bottom):
        box = page.find_color("camera", GREEN)
        return box and abs(box["right"] - right) < 3 and abs(box["bottom"] - bottom) < 3

    observer = Observer(spawn, daemon.address, ticket)
    # Facing +X, +Z is on the right. The body is 10 m ahead, 2 m to the right and 1 m up.
    observer.look([x - 10, y - 1, z - 2], [1, 0, 0], fov=50, playerId=followed["playerId"])
    metre = 270 / math.tan(math.radians(25)) / 10
    wait_for(lambda: outline_ends_at(480 + (2 + seen["radius"]) * metre,
                                     270 - (1 - seen["height"] / 2) * metre),
             lambda: f"the outline: {page.find_color('camera', GREEN)}")
    page.wait_for_text("#card", followed["name"])

    observer.look([x - 1, y, z + 10], [1, 0, 0], fov=50)
    wait_for(lambda: (page.find_color("camera", GREEN) or {}).get("right", 960) < 960 / 3,
             "an arrow on the left")


# How the feed answers this page or, given a second argument, a sandboxed frame in it.
TRY_FEED = """
const [url, sandboxed, done] = arguments;
const attempt = (url) => {
    const socket = new WebSocket(url);
    socket.onmessage = ({ data }) => parent.postMessage(JSON.parse(data).type, "*");
    socket.onclose = ({ code }) => parent.postMessage(code, "*");
};
onmessage = ({ data }) => done(data);
if (!sandboxed) attempt(url);
else document.body.append(Object.assign(document.createElement("iframe"),
    { sandbox: "allow-scripts", srcdoc: `<script>(${attempt})("${url}")</script>` }));
"""


def test_no_foreign_page_reads_the_default_feed(page, lockond):
    daemon = lockond()
    feed = f"ws://127.0.0.1:{daemon.http_port}/feed"

    def answer(host, url, sandboxed=False):
        page.open(f"http://{host}:{daemon.metrics_port}/healthz")  # any page with no policy
        return page.driver.execute_async_script(TRY_FEED, url, sandboxed)

    assert answer("127.0.0.1", feed) == "map"
    assert answer("foreign.test", feed) == answer("foreign.test", feed, sandboxed=True) == 4403
    assert answer("foreign.test", feed.replace("127.0.0.1", "foreign.test")) == 4403
    page.open(f"http://foreign.test:{daemon.http_port}/")
    assert "set --spectator-delay" in page.text("body")


def test_a_delayed_overlay_says_that_the_match_is_paused(page, lockond, spawn):
    daemon = lockond("--spectator-delay", "1s")
    spawn("lockon", "bots", daemon.address, "--players", 2)
    page.open(f"{daemon.http}/?panels=roster")
    page.wait_for_text("#roster", "bot-2")
    daemon.ctl("pause")
    page.wait_for_text("#status", "Paused")
    page.driver.refresh()
    page.wait_for_text("#status", "Paused")
    assert "bot-2" in page.text("#roster")
    daemon.ctl("resume")
    wait_for(lambda: page.text("#status") == "", "the notice to go")


def test_an_offset_holds_the_overlay_back(page, lockond):
    daemon = lockond()
    page.open(f"{daemon.http}/?offset=1.5s&panels=score")
    page.wait_for_status("live")
    assert page.run("return performance.now()") > 1500


def test_a_replay_plays_with_its_controls(page, spawn):
    path = ROOT / "tests/fixtures/format-1.replay"
    server = spawn("lockon-lab", "replay", "serve", path, "--http-port", 0, "--paused")
    page.open(server.wait_for_text(r"http://\S+")[0] + "?layout=full")
    page.wait_for_text("#time", "0:00.00 / 0:06.05")
    page.element("#seek").click()
    page.wait_for_text("#time", "0:03.")
    page.wait_for_text("#ticker", "bot-")  # of what led up to it, though it is paused
    paused_on = page.text("#ticker")
    page.element("#speed").send_keys("4")
    page.element("#pause").click()
    page.wait_for_text("#time", "0:06.05 / 0:06.05")
    wait_for(lambda: page.text("#ticker") != paused_on, "later rows")
