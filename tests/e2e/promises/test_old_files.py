"""What the first release's own programs store, today's open whole."""

import json
import os
import sys

import pytest
import yaml

from harness import json_lines, run, wait_for
from mocks import Backend
from released import EXAMPLES, LAB, LOCKON, LOCKOND, SOURCE, YARD, lost


@pytest.fixture
def old_secret(tmp_path):
    for flag in "--new-secret", "--add-secret":
        run(LOCKON, "ticket", flag, tmp_path / "secrets")
    return tmp_path / "secrets"


def test_a_replay_a_result_and_a_load_report_of_one_match(lockond, spawn, old_secret, tmp_path):
    flags = "--secret-file", old_secret, "--state-dir", tmp_path / "state"
    old = lockond(*flags, "--record", tmp_path / "replays", settings=YARD, program=LOCKOND)
    old.ctl("book", "m1")
    bots = spawn(LOCKON, "bots", old.address, "--players", 4, "--secret-file", old_secret,
                 "--match", "m1", "--json")
    wait_for(lambda: old.metric("lockon_attacks_total", verdict="ok") >= 12, "a fight")
    bots.stop(code=None)
    old.ctl("end", "m1")
    old.stop()
    stored, = (tmp_path / "state" / "results").glob("*.json")
    result = stored.read_bytes()

    replay = json.loads(result)["replay"]
    then, now = (json_lines(run(lab, "replay", "events", replay, "--json").stdout)
                 for lab in (LAB, "lockon-lab"))
    assert len(then) == len(now) > 20 and lost(then, now) == set()
    explained = run("lockon-lab", "replay", "explain", replay, "--player", "bot-1").stdout
    assert "bot-1 has a hard lock" in explained

    with Backend() as backend:
        backend.listen()
        lockond(*flags, "--set", f"results.url={backend.url}")
        assert backend.wait_for_call("/results").body == result

    (tmp_path / "report.json").write_text(bots.stdout)
    then, now = (json.loads(run(cli, "bots", "--merge", tmp_path / "report.json", "--json",
                                code=None).stdout) for cli in (LOCKON, "lockon"))
    assert then["joined"] == 4 and lost(then, now) == set()


def test_bans_and_secrets_admit_the_same_players(lockond, spawn, old_secret, tmp_path):
    flags = "--secret-file", old_secret, "--state-dir", tmp_path / "state"
    old = lockond(*flags, program=LOCKOND)
    old.ctl("ban", "--exact", "bot-1", "--reason", "forged claims, «twice»")
    old.ctl("ban", "--address", "192.0.2.0/24", "--for", "48h")
    listed = json.loads(old.ctl("bans", "--json").stdout)
    old.stop()

    new = lockond(*flags)
    assert len(listed["bans"]) == 2 and json.loads(new.ctl("bans", "--json").stdout) == listed
    for name, outcome in ("bot-1", "banned"), ("ana", '"name": "ana"'):
        issued = run(LOCKON, "ticket", "--secret-file", old_secret, "--name", name).stdout
        spawn(sys.executable, "-u", EXAMPLES / "python" / "hunter.py", new.address,
              env={**os.environ, "LOCKON_TICKET": issued}).wait_for_text(outcome)


PRESETS = sorted(path.stem for path in (SOURCE / "server/content/presets").glob("*.yaml"))


@pytest.mark.parametrize("preset", PRESETS)
def test_the_settings_that_it_printed_keep_every_value(preset, tmp_path):
    printed = run(LAB, "settings", preset).stdout
    (tmp_path / "saved.yaml").write_text(printed)
    today = run("lockon-lab", "settings", tmp_path / "saved.yaml").stdout
    assert lost(yaml.safe_load(printed), yaml.safe_load(today)) == set()


@pytest.mark.parametrize("path", [SOURCE / "deploy/lockond.yaml",
                                  *sorted((SOURCE / "examples/settings").glob("*.yaml"))],
                         ids=lambda path: path.name)
def test_the_server_settings_that_it_shipped_keep_every_value(path):
    then, now = (yaml.safe_load(run(daemon, "--config", path, "--print-settings").stdout)
                 for daemon in (LOCKOND, "lockond"))
    assert then and lost(then, now) == set()


@pytest.mark.parametrize("path", sorted((SOURCE / "examples/scenarios").glob("*.yaml")),
                         ids=lambda path: path.name)
def test_the_scenarios_that_it_shipped_still_pass(path):
    assert run("lockon-lab", "run", path).stdout
