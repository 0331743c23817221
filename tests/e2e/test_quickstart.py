"""deploy/quickstart, on the build that the tests already have."""

import os
import re
import signal
from pathlib import Path

import pytest

from harness import BUILD, ROOT, http_get, run

QUICKSTART = ROOT / "deploy/quickstart"
ENVIRONMENT = {**os.environ, "LOCKON_BUILD": str(BUILD)}


def children(process):
    return Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()


def test_it_shows_a_match_until_ctrl_c_and_leaves_nothing_behind(spawn):
    over_ssh = {**ENVIRONMENT, "SSH_CONNECTION": "192.0.2.1 50000 192.0.2.7 22"}
    quickstart = spawn(QUICKSTART, "--free-ports", env=over_ssh)
    url, port = quickstart.wait_for_text(r"Watch at (http://127.0.0.1:(\d+)/)", 300).groups()
    quickstart.wait_for_text(r"bot-\d+ hit")
    assert re.search(rf"ssh -N -L {port}:127.0.0.1:{port} \S+@192.0.2.7$", quickstart.stdout, re.M)
    assert "<html" in http_get(url)

    started = children(quickstart)
    os.killpg(quickstart.pid, signal.SIGINT)
    quickstart.wait()
    assert len(started) == 3 and not any(Path("/proc", pid).exists() for pid in started)
    assert "8 of 8 joined" in quickstart.stdout


def test_it_stops_after_a_duration():
    done = run(QUICKSTART, "--free-ports", "--duration", "1s", "--bots", 2, env=ENVIRONMENT)
    assert "2 of 2 joined" in done.stdout


def test_it_plays_a_shipped_mode(spawn):
    quickstart = spawn(QUICKSTART, "--free-ports", "--mode", "raid", env=ENVIRONMENT)
    quickstart.wait_for_text("(lives|objective) is now", 300)


@pytest.mark.parametrize("arguments", [["--durtion"], ["--duration", "10"], ["--bots", "99"],
                                       ["--mode", "hil"]])
def test_bad_usage_is_one_line_before_any_work(arguments):
    done = run(QUICKSTART, *arguments, code=2)
    assert done.stderr.count("\n") == 1 and arguments[0] in done.stderr
