"""The page of `lockon-lab replay serve`, in Chromium, and what it asks of the server."""

import contextlib
import json
import re

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from browser import SIZES
from harness import PATIENCE_S, ROOT, Daemon, Process, http_get, json_lines, run, wait_for
from viewers import Viewer

FIXTURE = ROOT / "tests/fixtures/format-1.replay"
PANELS = "#heading > *, #screen, #timeline, #controls > *, #filters > *, #rows, #pager > *"
DESCRIPTIONS = {"map", "arena", "match", "state"}
NAMES = ["张伟", "W" * 28, "<img src=x>", "שלום עולם", "Alex", "Alex"]
CROWD = """
match: {mode: freeForAll, rounds: 99, timeLimit: 2 s, betweenRounds: 0.2 s, spawnProtection: 1 s}
weapons: {hornet: {damage: 50}}
"""


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """The replay of 64 players with hard names, some of them cheats, until the server stops."""
    top = tmp_path_factory.mktemp("crowd")
    (top / "settings.yaml").write_text(CROWD)
    with contextlib.ExitStack() as stack:
        daemon = Daemon(top / "d", "--config", top / "settings.yaml", "--arena-size", 64,
                        "--record", top, "--set", "match.minPlayers=64")
        stack.callback(daemon.close)
        daemon.wait_until_ready()
        for number, name in enumerate([*NAMES, "bot"]):
            flags = (["--players", 64 - len(NAMES), "--cheaters", 16] if name == "bot"
                     else ["--players", 1, "--cheaters", int(number in (1, 5))])
            stack.callback(Process(top / str(number), "lockon", "bots", daemon.address,
                                   "--name", name, *flags).close)
        viewer = Viewer(daemon.http_port)
        viewer.until("match", lambda match: match["round"] >= 2)
        for wanted in {"wrongSeq", "wrongTarget"}, {"invulnerable"}:
            while not any(message.get("verdict") in wanted for message in viewer.seen):
                assert viewer.next()["tick"] < 60 * PATIENCE_S, f"no {wanted}"
        viewer.until("state")
        daemon.stop()
    [path] = top.glob("*.replay")
    return path


@pytest.fixture
def serve(spawn):
    def start(path, *flags):
        server = spawn("lockon-lab", "replay", "serve", path, "--http-port", 0, "--paused", *flags)
        return server.wait_for_text(r"http://\S+")[0]
    return start


def stream(path):
    return json_lines(run("lockon-lab", "replay", "events", path, "--json").stdout)


def is_refusal(message):
    return message.get("verdict") not in (None, "ok", "invulnerable", "parried")


def every_row(url, query):
    rows = []
    while True:
        answer = json.loads(http_get(f"{url}replay/events?{query}&position={len(rows)}"))
        assert len(answer["rows"]) <= 50 and len(answer["pins"]) <= 480
        rows += answer["rows"]
        if len(rows) == answer["total"]:
            return rows


def open_viewer(page, url):
    page.resize(*SIZES[1])
    page.open(url)
    page.wait_for_text("#time", "tick")


def wait_for_tick(page, tick):
    wait_for(lambda: page.text("#time").endswith(f"tick {tick}"), lambda: page.text("#time"))


def test_the_rows_say_what_explain_prints(serve):
    rows = every_row(serve(FIXTURE), "kinds=refusal,lock,lost,failed")
    listed = [line for row in rows for line in (f"{row['tick']}  {row['text']}", *row["evidence"])]
    printed = run("lockon-lab", "replay", "explain", FIXTURE).stdout.splitlines()
    printed = [re.sub(r"^ +(\d+:\S+ +)?", "", line) for line in printed
               if "[claims" not in line or "invulnerable]" not in line]
    assert listed == printed and any(row["evidence"] for row in rows)


def test_every_event_of_a_crowd_is_listed_once_and_only_refusals_as_such(serve, crowded):
    url = serve(crowded)
    events = [one for one in stream(crowded) if one["type"] not in DESCRIPTIONS]
    rows = every_row(url, "kinds=refusal,kill,lock,lost,failed,shot,hit,arrival")
    assert [(row["tick"], row["kind"] == "refusal") for row in rows] == [
        (event["tick"], is_refusal(event)) for event in events]
    assert not any("someone" in row["text"] for row in rows)
    assert any("invulnerable" in row["text"] and row["kind"] == "hit" for row in rows)


def test_a_seek_in_a_crowd_still_brings_the_refusals_before_it(serve, crowded):
    refusal = [one for one in stream(crowded) if is_refusal(one)][-1]
    viewer = Viewer(int(serve(crowded).split(":")[2][:-1]))
    viewer.until("playback")
    viewer.send(seek=refusal["tick"])
    viewer.until("playback", lambda now: now["tick"] == refusal["tick"])
    assert refusal in viewer.seen


def test_an_admin_finds_a_cheats_refusal_among_64(page, serve, crowded):
    events = stream(crowded)
    refusal = [one for one in events if one.get("verdict") in ("wrongSeq", "wrongTarget")][-1]
    open_viewer(page, serve(crowded))
    assert "64 players" in page.text("#facts") and "Shut down" in page.text("#ending")
    assert page.text("#rounds").startswith("Round 1Round 2")
    options = [option.text for option in Select(page.element("#who")).options]
    assert len(set(options)) == 65 and sum("Alex-1" in option for option in options) == 2
    page.screenshot("replay-start")

    Select(page.element("#who")).select_by_value(str(refusal["playerId"]))
    own = [one for one in events if is_refusal(one) and one["playerId"] == refusal["playerId"]]
    page.wait_for_text("#kinds .refusal", f"Refusals{len(own)}")
    Select(page.element("#verdict")).select_by_value(refusal["verdict"])
    count = sum(one["verdict"] == refusal["verdict"] for one in own)
    page.wait_for_text("#range", f"1–{count} of {count}")
    page.element("#rows li:last-child button").click()
    wait_for_tick(page, refusal["tick"])
    page.wait_for_text("#rows [aria-current] .evidence", f"player #{refusal['playerId']}")
    assert refusal["evidence"]["decisive"]["text"] in page.text("#rows [aria-current]")
    page.screenshot("replay-filtered")

    Select(page.element("#who")).select_by_index(0)
    Select(page.element("#verdict")).select_by_index(0)
    for kind in "kill", "lock", "hit":
        page.element(f"#kinds .{kind}").click()
    page.element("#refusals").click()
    page.wait_for_text("#rows .refusal[aria-current]", "tick")
    for size in SIZES:
        page.resize(*size)
        page.check_layout(PANELS)
        page.driver.switch_to.frame("picture")
        wait_for(lambda: page.small_text() == [], page.small_text)
        wait_for(lambda: page.overlaps("#score, #arena, #card, #roster") == [], "panels to part")
        page.driver.switch_to.default_content()
        page.screenshot(f"replay-crowd-{size[0]}")

    first = int(page.text("#range").split("–")[0].replace(",", ""))
    page.element("#earlier" if first > 1 else "#later").click()
    page.wait_for_text("#range", f"{first - 50 if first > 1 else 51:,}–")
    assert len(page.boxes("#rows li")) == 50


@pytest.mark.parametrize("address", ["", "?layout=full"])
def test_the_keys_work_after_a_click_and_add_up(page, serve, address):
    open_viewer(page, serve(FIXTURE, "--at", "0:02.35", "--speed", 0.05) + address)
    page.wait_for_text("#time", "0:02.35 / 0:06")
    start = stream(FIXTURE)[0]["tick"]
    page.element("#seek").click()
    page.wait_for_text("#time", "0:03.")
    page.press(Keys.LEFT, Keys.LEFT, Keys.RIGHT)
    wait_for_tick(page, start + 300)
    page.element("#seek").send_keys(Keys.SHIFT, *[Keys.LEFT] * 7)
    wait_for_tick(page, start + 293)
    page.press(" " * 3)
    page.wait_for_text("#pause", "Pause")
    page.element("#pause").click()
    page.wait_for_text("#pause", "Play")
    page.press(" ")
    page.wait_for_text("#pause", "Pause")
    page.press(Keys.RIGHT)
    page.wait_for_text("#pause", "Restart")
    page.press(" ")
    page.wait_for_text("#time", "0:00.")


def test_n_and_p_walk_through_the_listed_events(page, serve):
    url = serve(FIXTURE)
    rows = every_row(url, "kinds=refusal,kill,match")
    later = [row for row in rows if row["tick"] > stream(FIXTURE)[0]["tick"]]
    open_viewer(page, url)
    assert "c2cfe4604fd9b86f" in page.driver.title
    assert "2026-12-25 06:42:26 UTC" in page.text("#facts")
    page.press("nnnp")
    wait_for_tick(page, later[1]["tick"])
    page.wait_for_text("#rows [aria-current]", later[1]["text"])
    assert page.text("#round") == "Round 1"
    page.resize(*SIZES[2])
    page.driver.switch_to.frame("picture")
    page.wait_for_text("#card", "bot-6")  # who was refused
    page.wait_for_text("#card", "bot-5")  # on whom its lock really was
    page.driver.switch_to.default_content()
    page.resize(*SIZES[1])
    page.driver.switch_to.frame("picture")
    wait_for(lambda: not page.boxes("#card"), "the smaller picture")
    page.driver.switch_to.default_content()
    page.screenshot("replay-fixture")


def test_a_won_match_names_its_winner(page, serve, lockond, spawn, tmp_path):
    daemon = lockond("--record", tmp_path,
                     settings="match: {mode: duel, minPlayers: 2, holdSeat: 0s}")
    viewer = Viewer(daemon.http_port)
    _, leaver = [spawn("lockon", "bots", daemon.address, "--players", 1, "--name", name)
                 for name in (NAMES[2], NAMES[1])]
    viewer.until("match", lambda match: match["phase"] == "playing")
    leaver.stop(code=None)
    viewer.until("match", lambda match: match["phase"] == "ended")
    daemon.stop()
    [path] = tmp_path.glob("*.replay")
    open_viewer(page, serve(path, "--at", "1h"))
    assert page.text("#ending") == "\u2068<img src=x>-1\u2069 winsby forfeit"
    page.driver.switch_to.frame("picture")
    page.wait_for_text("#score", "<img src=x>-1")
    page.driver.switch_to.default_content()
    page.screenshot("replay-won")


@pytest.mark.parametrize("damage, words", [
    (lambda data: data, "No result"),
    (lambda data: data[:len(data) // 2], "The recording is cut short"),
    (lambda data: data[:len(data) // 2] + b"?" + data[len(data) // 2:], "The recording is damaged"),
])
def test_a_replay_with_no_result_says_why_it_stops(page, serve, tmp_path, damage, words):
    path = tmp_path / "match.replay"
    path.write_bytes(damage(FIXTURE.read_bytes()))
    last_line = run("lockon-lab", "replay", "events", path).stdout.splitlines()[-1]
    assert last_line.startswith(words.replace("No result", "The recording ends"))
    open_viewer(page, serve(path, "--at", "1h"))
    assert words in page.text("#ending")
    page.wait_for_text("#notice", words)
    page.screenshot(f"replay-{words.split()[-1]}")
    page.resize(*SIZES[0])
    page.check_layout(PANELS)
    page.press(Keys.LEFT)
    wait_for(lambda: not page.boxes("#notice"), "the notice to go")
