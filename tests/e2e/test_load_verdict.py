"""lockon bots never says that a failed test passed."""

import json
import signal

import pytest

from harness import ROOT, run, wait_for

FIRST_VERSION = ROOT / "tests/e2e/fixtures/report-v1.json"


def merged(*paths, code):
    return json.loads(run("lockon", "bots", "--merge", *paths, "--json", code=code).stdout)


def altered(path, **fields):
    path.write_text(json.dumps({**json.loads(FIRST_VERSION.read_text()), **fields}))
    return path


def test_a_server_that_dies_just_before_the_end_fails_the_run(lockond, spawn):
    server = lockond()
    generators = [spawn("lockon", "bots", server.address, "--players", 2, "--mix", mix,
                        "--name", mix, "--min-snapshots", 0, "--json")
                  for mix in ("idler", "spectator")]
    server.wait_for_players(2)
    until = server.metric("lockon_ticks_total") + 60
    wait_for(lambda: server.metric("lockon_ticks_total") >= until, "a second of play")
    server.signal(signal.SIGKILL)
    server.wait(code=None)
    for generator in generators:
        generator.signal(signal.SIGTERM)
    for generator in generators:
        generator.wait(code=1)
        report = json.loads(generator.stdout)
        assert (report["joined"], report["dropped"]) == (2, 2)
        assert "2 bots were dropped" in report["failures"][0]


def test_reports_of_the_first_version_open_and_merge(tmp_path):
    other = altered(tmp_path / "other.json", durationMs=1130)
    assert merged(FIRST_VERSION, code=0)["players"] == 2
    whole = merged(FIRST_VERSION, other, code=0)
    assert (whole["players"], whole["valid"], len(whole["parts"])) == (4, True, 2)


@pytest.mark.parametrize("fields, cause, players", [
    ({}, "the same run was given twice", 2),
    ({"durationMs": 1130, "failures": ["too slow"]}, "a part failed: too slow", 4),
    ({"startedAtMs": 1798177299084}, "overlap at full load for only 0.1 s of 1.1 s", 4),
])
def test_a_merge_that_is_no_passed_test_says_why(tmp_path, fields, cause, players):
    whole = merged(FIRST_VERSION, altered(tmp_path / "other.json", **fields), code=1)
    assert cause in whole["failures"][0] and whole["players"] == players
