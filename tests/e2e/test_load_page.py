"""The page of `lockon bots --html`, in Chromium."""

import json
import signal

import pytest

from browser import SIZES
from harness import ROOT, run, wait_for

FIRST_VERSION = ROOT / "tests/e2e/fixtures/report-v1.json"
PANELS = "header, #subject, section, figure"
HARD_NAME = "<img src=x>&张伟" + "W" * 60 + ".json"

# A chart's lines and threshold in its own units, read off its axis as a person would.
READ_CHART = """
const figure = [...document.querySelectorAll("figure")]
    .find((one) => one.textContent.startsWith(arguments[0]));
const all = (selector) => [...figure.querySelectorAll(selector)];
const labels = all("text.value").map((text) => Number(text.textContent.replace("k", "e3")));
const valueAt = (y) => labels.at(-1) - parseFloat(y) / 100 * (labels.at(-1) - labels[0]);
return {
    lines: all("polyline.line1").map((line) => [...line.points].map((p) => [p.x, valueAt(p.y)])),
    thresholds: all("line.threshold").map((line) => valueAt(line.getAttribute("y1"))),
    gaps: all("rect.gap").length, top: labels.at(-1),
};
"""


def saved(path, players, latency_ms, seconds=45, **fields):
    """A report as the first release wrote it, of a run in which every input took as long."""
    report = json.loads(FIRST_VERSION.read_text())
    inputs = 60 * players * seconds
    each = {"players": players, "snapshotsExpected": 60 * players,
            "snapshotsReceived": 60 * players, "downBytes": 9000 * players, "damageEvents": 20,
            "latencyP50Ms": latency_ms, "latencyP99Ms": latency_ms, "lagMaxMs": 1}
    report["timeline"].update({key: [value] * seconds for key, value in each.items()})
    report["inputLatencyMs"]["histogramUs"] = [[latency_ms * 1000, inputs]]
    report["traffic"].update(downBytes=150 * inputs, playerMicroseconds=players * seconds * 10**6)
    report.update(players=players, joined=players, durationMs=seconds * 1000,
                  snapshots={"expected": inputs, "received": inputs}, **fields)
    path.write_text(json.dumps(report))
    return path


def show(page, tmp_path, *arguments, code):
    run("lockon", "bots", "--merge", *arguments, "--html", tmp_path / "page.html", code=code)
    page.open((tmp_path / "page.html").as_uri())


def check_sizes(page, name):
    for size in SIZES:
        page.resize(*size)
        page.check_layout(PANELS)
        assert page.overlaps("svg text") == []
        assert page.boxes("h1")[0]["bottom"] < 120
        page.screenshot(f"report-{name}-{size[0]}")


@pytest.mark.parametrize("word, limit, fields, hue", [
    ("PASSED", "50ms", {}, "green"),
    ("FAILED", "10ms", {}, "red"),
    ("INVALID", "50ms", {"invalidReasons": {"the generator fell behind": 1}}, "red"),
])
def test_the_verdict_leads_in_words_and_colour(page, tmp_path, word, limit, fields, hue):
    show(page, tmp_path, saved(tmp_path / "a.json", 64, 20, **fields), "--max-latency", limit,
         "--min-snapshots", 0.99, "--max-down", 12000, code=int(word != "PASSED"))
    assert word in page.driver.title.split(":")[0] and word in page.text("h1")
    color = page.run("return getComputedStyle(verdict).backgroundColor")
    red, green, _ = map(int, color[4:-1].split(","))
    assert hue == ("red" if red > green else "green")
    row = f"Input latency, p9920.0 msat most {limit[:2]} ms"
    assert ("✕ FAIL" if word == "FAILED" else "✓ pass") + row in page.text("#checks")
    for title, value in [("Input", int(limit[:2])), ("Snapshots", 99), ("Traffic", 12000)]:
        assert page.run(READ_CHART, title)["thresholds"] == [pytest.approx(value, rel=0.005)]
    check_sizes(page, word.lower())


def test_a_merge_names_its_parts_and_its_chart_agrees_with_its_table(page, tmp_path):
    servers = [f"game-{n}.eu-west.a-rather-long-name.example:7777" for n in range(8)]
    show(page, tmp_path, saved(tmp_path / "many.json", 1000, 20, servers=servers),
         saved(tmp_path / HARD_NAME, 4, 900, servers=[HARD_NAME], failures=["too <b>slow"]), code=1)
    assert "a part failed: too <b>slow" in page.text("#verdict")
    assert all(name in page.text("#subject") for name in [*servers, HARD_NAME])
    assert "many.json100020.0 ms" in page.text("#parts .passed")
    assert "<img src=x>&张伟" in page.text("#parts .failed")
    assert "p99 20.1 ms" in page.text("#figures")
    chart = page.run(READ_CHART, "Input latency")
    [line] = chart["lines"]
    assert all(ms == pytest.approx(20.1, rel=0.032) for _, ms in line)
    assert (line[0][0], line[-1][0]) == (0, 100) and chart["top"] <= 25
    check_sizes(page, "merge")


def test_a_server_that_stalls_leaves_a_gap_and_is_named(page, tmp_path, lockond, spawn):
    server = lockond()
    bots = spawn("lockon", "bots", server.address, "--players", 4, "--max-latency", "100ms",
                 "--html", tmp_path / "page.html", "--json")

    def play_for(seconds):
        until = server.metric("lockon_ticks_total") + 60 * seconds
        wait_for(lambda: server.metric("lockon_ticks_total") >= until, "some play")
    server.wait_for_players(4)
    play_for(1)
    server.signal(signal.SIGSTOP)
    run("sleep", 2.3)  # the fault itself, which must cover a whole second of the run
    server.signal(signal.SIGCONT)
    play_for(1)
    bots.stop(code=1)
    assert json.loads(bots.stdout)["servers"] == [server.address]
    page.open((tmp_path / "page.html").as_uri())
    assert server.address in page.driver.title
    chart = page.run(READ_CHART, "Input latency")
    assert len(chart["lines"]) >= 2 and chart["gaps"] >= 1
    assert min(ms for line in chart["lines"] for _, ms in line) > 0
    check_sizes(page, "stall")
