"""Booked matches, and their results on the way to the studio's backend."""

import hmac
import json
import re
import shutil
import signal
import ssl

import pytest

from harness import ROOT, http_get, json_lines, run, wait_for
from mocks import Backend

VERSION_1 = ROOT / "tests/e2e/fixtures/result-v1.json"
RANKED = """
bookedOnly: true
arenaCount: 2
modes:
  ranked: {match: {mode: teams, scoreLimit: 3, results: 0 s}}
maps:
  yard:
    weapons: {hornet: {damage: 100}}
    map:
      boxes: [{min: [-30, -1, -30], max: [30, 0, 30]}]
      spawns: [{position: [-7, 0, 0], team: 1}, {position: [7, 0, 0], yaw: 180, team: 2}]
"""


@pytest.fixture
def backend():
    with Backend() as mock:
        yield mock


@pytest.fixture
def start(lockond, secret, backend, tmp_path):
    return lambda *flags: lockond("--secret-file", secret, "--state-dir", tmp_path / "state",
                                  "--set", f"results.url={backend.url}", *flags, settings=RANKED)


def spooled(tmp_path):
    return sorted((tmp_path / "state/results").glob("*.json"))


def is_signed(call, secret):
    """As docs/matches.md tells a backend to check."""
    fields = dict(part.split("=") for part in call.headers["Lockon-Signature"].split(","))
    keys = dict(re.findall(r"lks1\.(\S+)\.(\w+)", secret.read_text()))
    message = f"lockon result {fields['t']}.".encode() + call.body
    expected = hmac.new(bytes.fromhex(keys[fields["secret"]]), message, "sha256").hexdigest()
    return hmac.compare_digest(expected, fields["v1"])


def finish_a_match(server, match):
    server.ctl("book", match)
    server.ctl("end", match)


def test_a_booked_4v4_reaches_a_backend_that_fails_at_first(start, backend, secret, tmp_path):
    backend.listen().failure = 503
    server = start("--record", tmp_path / "replays")
    teams = {f"p-{n}": "red" if n <= 4 else "blue" for n in range(1, 9)}
    server.ctl("book", "other", "--player", "q-1")
    server.ctl("book", "final", "--mode", "ranked", "--map", "yard",
               *(f"--player={player}={team}" for player, team in teams.items()))

    def bots(*flags, code):
        return run("lockon", "bots", server.address, "--secret-file", secret, "--name", "p",
                   "--json", *flags, code=code)

    refused = bots("--players", 1, "--arena", 2, "--match", "other", code=1)
    assert 'not on the roster of match "other"' in refused.stderr
    assert 'no match "over"' in bots("--players", 1, "--match", "over", code=1).stderr
    report = json.loads(bots("--players", 8, "--match", "final", code=None).stdout)
    assert (report["joined"], report["dropped"]) == (8, 0)

    wait_for(lambda: backend.calls, "a first attempt")
    assert server.status()["pendingResults"] == len(spooled(tmp_path)) == 1
    backend.failure = None
    call = backend.wait_for_call("/results")
    assert is_signed(call, secret) and call.body == backend.calls[0].body
    wait_for(lambda: server.metric("lockon_result_posts_total", result="ok") == 1)
    assert not spooled(tmp_path)

    result = json.loads(call.body)
    assert (result["matchId"], result["mode"], result["map"]) == ("final", "ranked", "yard")
    assert (result["end"], result["leavers"], result["noShows"]) == ("scoreLimit", [], [])
    red, blue = (team["score"] for team in result["teams"])
    assert result["winner"] == (None if red == blue else {"team": "red" if red > blue else "blue"})
    assert {player["player"]: player["team"] for player in result["players"]} == teams
    kills = sum(player["kills"] for player in result["players"])
    assert kills == sum(player["deaths"] for player in result["players"]) >= 3
    for team in result["teams"]:
        assert team["score"] == sum(player["score"] for player in result["players"]
                                    if player["team"] == team["name"])
    first = json.loads(VERSION_1.read_text())
    assert first.keys() <= result.keys()
    assert first["players"][0].keys() <= result["players"][0].keys()

    server.stop()
    run("lockon-lab", "replay", "verify", result["replay"])
    events = json_lines(run("lockon-lab", "replay", "events", result["replay"], "--json").stdout)
    assert sum(event["type"] == "died" for event in events) == kills


def test_a_result_survives_kill_9_and_is_delivered_after_the_restart(start, backend, tmp_path):
    server = start()
    finish_a_match(server, "m1")
    wait_for(lambda: spooled(tmp_path), "the result on disk")
    server.signal(signal.SIGKILL)
    server.wait(-signal.SIGKILL)
    backend.listen()
    start()
    assert json.loads(backend.wait_for_call("/results").body)["matchId"] == "m1"


def test_a_version_1_result_is_delivered_as_it_was_written(start, backend, secret, tmp_path):
    (tmp_path / "state/results").mkdir(parents=True)
    shutil.copy(VERSION_1, tmp_path / "state/results")
    backend.listen()
    start()
    call = backend.wait_for_call("/results")
    assert call.body == VERSION_1.read_bytes() and is_signed(call, secret)


def test_a_result_that_is_always_refused_holds_up_no_other(start, backend):
    backend.judge = lambda _, body: 422 if b'"bad"' in body else 200
    backend.listen()
    server = start()
    finish_a_match(server, "bad")
    finish_a_match(server, "good")
    assert json.loads(backend.wait_for_call("/results").body)["matchId"] == "good"
    wait_for(lambda: server.metric("lockon_results_pending") == 1)


def test_a_backend_that_hangs_holds_up_neither_the_spool_nor_the_stop(start, backend, tmp_path):
    backend.listen(serve=False)
    server = start()
    finish_a_match(server, "m1")
    server.ctl("book", "m2", "--player", "ana")
    server.stop()
    results = [json.loads(path.read_text()) for path in spooled(tmp_path)]
    assert [(r["matchId"], r["end"]) for r in results] == [("m1", "command"), ("m2", "shutdown")]


def test_a_stop_blames_only_those_who_were_due(start, spawn, secret, tmp_path):
    server = start()
    server.ctl("book", "waiting", "--player", "ana")
    server.ctl("book", "begun", "--mode", "ranked", "--player", "p-1=red", "--player", "p-2=blue",
               "--player", "cy=blue")
    spawn("lockon", "bots", server.address, "--players", 2, "--mix", "idler", "--name", "p",
          "--secret-file", secret, "--match", "begun")
    server.wait_for_players(2)
    server.ctl("start", "begun")
    wait_for(lambda: "playing" in [arena["phase"] for arena in server.status()["arenas"]])
    server.stop()
    results = {r["matchId"]: r for r in (json.loads(p.read_text()) for p in spooled(tmp_path))}
    assert {name: (r["end"], r["noShows"]) for name, r in results.items()} == {
        "waiting": ("shutdown", []), "begun": ("shutdown", ["cy"])}
    assert [(p["player"], p["played"]) for p in results["waiting"]["players"]] == [("ana", False)]


def test_a_result_waits_in_memory_while_the_disk_refuses_it(lockond, secret, tmp_path):
    server = lockond("--secret-file", secret, "--state-dir", tmp_path / "state")
    blocker = tmp_path / "state/results"
    blocker.touch()
    finish_a_match(server, "m1")
    server.wait_for_text("a result is kept in memory only")
    blocker.unlink()
    server.stop()
    assert len(spooled(tmp_path)) == 1


def plant(tmp_path, id, booked):
    (tmp_path / "state/results").mkdir(parents=True, exist_ok=True)
    result = {**json.loads(VERSION_1.read_text()), "matchId": id, "booked": booked}
    (tmp_path / f"state/results/result-{id}.json").write_text(
        json.dumps(result, separators=(",", ":")))


def matches_spooled(tmp_path):
    return [json.loads(path.read_text())["matchId"] for path in spooled(tmp_path)]


def test_without_a_url_booked_results_stay_until_they_are_collected(lockond, secret, tmp_path):
    flags = "--secret-file", secret, "--state-dir", tmp_path / "state", "--set", "results.keep=2"
    server = lockond(*flags, "--arenas", 2)
    server.ctl("book", "m1")
    finish_a_match(server, "m2")
    finish_a_match(server, "../m3")
    assert "(spoolFull)" in server.ctl("book", "m4", code=1).stderr
    server.stop()
    assert matches_spooled(tmp_path) == ["m1", "m2", "../m3"]

    server = lockond(*flags)
    assert "(spoolFull)" in server.ctl("book", "m4", code=1).stderr
    assert server.metric("lockon_results_uncollected") == 3
    for path in spooled(tmp_path)[:2]:
        path.unlink()
    wait_for(lambda: not server.status()["spoolFull"])
    server.ctl("book", "m4")


def test_without_a_url_the_oldest_walk_ins_roll_over(lockond, secret, tmp_path):
    for id, booked in ("1", True), ("2", False), ("20", False), ("200", False):
        plant(tmp_path, id, booked)
    server = lockond("--secret-file", secret, "--state-dir", tmp_path / "state",
                     "--set", "results.keep=3")
    finish_a_match(server, "new")
    wait_for(lambda: server.metric("lockon_results_rolled_over_total") == 2)
    assert matches_spooled(tmp_path) == ["1", "200", "new"]
    server.wait_for_text("result-20.json, of a walk-in match, was deleted")


def play_as_walk_ins(server, spawn):
    spawn("lockon", "bots", server.address, "--players", 4)
    wait_for(lambda: server.metric("lockon_attacks_total", verdict="ok") > 0, "a fight")


def test_a_clock_that_was_set_back_does_not_cost_the_newest_result(lockond, spawn, tmp_path):
    plant(tmp_path, "29991231T000000000Z-0", booked=False)
    server = lockond("--state-dir", tmp_path / "state", "--set", "results.keep=1")
    play_as_walk_ins(server, spawn)
    server.stop()
    assert [json.loads(path.read_text())["end"] for path in spooled(tmp_path)] == ["shutdown"]


def test_without_a_state_directory_each_result_goes_to_the_log(spawn, tmp_path):
    server = spawn("lockond", "--port", 0, "--http-port", 0, "--metrics-port", 0, env={},
                   cwd=tmp_path)
    address, metrics = server.wait_for_text(r"ready game=(\S+) .* metrics=(\S+)").groups()
    spawn("lockon", "bots", address, "--players", 8)
    wait_for(lambda: re.search(r'attacks_total\{verdict="ok"\} [1-9]',
                               http_get(f"http://{metrics}/metrics")), "a fight")
    server.stop()
    result = json.loads(server.wait_for_text(r"no state directory for the result: (.*)").group(1))
    assert result["end"] == "shutdown" and result["players"] and not list(tmp_path.iterdir())


def test_a_full_spool_holds_new_matches_up_and_loses_no_result(start, backend):
    backend.listen().failure = 503
    server = start("--set", "results.keep=2")
    server.ctl("book", "open")
    finish_a_match(server, "m1")
    finish_a_match(server, "m2")
    wait_for(lambda: server.metric("lockon_spool_full") == 1)
    assert "(spoolFull)" in server.ctl("book", "m3", code=1).stderr
    server.ctl("end", "open")
    backend.failure = None
    wait_for(lambda: len(backend.taken("/results")) == 3)
    wait_for(lambda: not server.status()["spoolFull"])
    server.ctl("book", "m3")


def test_a_disk_that_refuses_a_result_does_not_keep_it_from_the_backend(
        start, backend, secret, tmp_path):
    backend.listen()
    server = start()
    (tmp_path / "state/results").rmdir()
    (tmp_path / "state/results").touch()
    finish_a_match(server, "m1")
    call = backend.wait_for_call("/results")
    assert json.loads(call.body)["matchId"] == "m1" and is_signed(call, secret)


def test_a_spool_that_cannot_be_listed_is_not_taken_for_empty(start, backend, tmp_path):
    backend.listen().failure = 503
    server = start()
    finish_a_match(server, "m1")
    wait_for(lambda: backend.calls, "a first attempt")
    spool = tmp_path / "state/results"
    aside = spool.rename(tmp_path / "aside")
    spool.touch()
    server.wait_for_text(f"cannot read {spool}: ")
    assert server.status()["pendingResults"] == 1
    spool.unlink()
    aside.rename(spool)
    backend.failure = None
    backend.wait_for_call("/results")


def make_authority(directory, name):
    """Returns the certificate of a new authority, and a server's context that it vouches for."""
    def certify(stem, *flags):
        run("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
            "-nodes", "-days", 2, "-subj", f"/CN={stem}", "-keyout", f"{stem}.key",
            "-out", f"{stem}.pem", *flags, cwd=directory)
        return directory / f"{stem}.pem", directory / f"{stem}.key"

    authority, key = certify(name)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*certify(f"{name}-server", "-CA", authority, "-CAkey", key, "-addext",
                                     "subjectAltName=IP:127.0.0.1"))
    return authority, context


def test_https_trusts_a_private_authority_only_when_told_to(lockond, secret, backend, tmp_path):
    ours, context = make_authority(tmp_path, "ours")
    other, _ = make_authority(tmp_path, "other")
    backend.secure(context).listen()

    def start(host, settings):
        return lockond("--secret-file", secret, "--state-dir", tmp_path / "state", "--set",
                       f"results.url=https://{host}:{backend.port}/results", settings=settings)

    server = start("127.0.0.1", "{}")
    finish_a_match(server, "m1")
    server.wait_for_text("will be posted again: .*certificate")
    server.stop()
    server = start("localhost", f"results: {{caFile: {ours}}}")
    server.wait_for_text("will be posted again: .*(subject name|hostname)")
    server.stop()
    server = start("127.0.0.1", f"results: {{caFile: {other}}}")
    server.wait_for_text("will be posted again: .*certificate")
    assert not backend.calls
    server.settings.write_text(f"results: {{caFile: {ours}}}")
    server.ctl("reload")
    call = backend.wait_for_call("/results")
    assert json.loads(call.body)["matchId"] == "m1" and is_signed(call, secret)


def test_a_ca_file_that_cannot_serve_is_refused_by_check(secret, tmp_path):
    authority, _ = make_authority(tmp_path, "ours")
    for scheme, path, cause in [("https", tmp_path / "absent", "No such file"),
                                ("https", authority.with_suffix(".key"), "no certificate in PEM"),
                                ("http", authority, "https://")]:
        done = run("lockond", "--check", "--secret-file", secret, "--state-dir", tmp_path, "--set",
                   f"results.url={scheme}://127.0.0.1/", "--set", f"results.caFile={path}", code=2)
        assert "caFile" in done.stderr and cause in done.stderr
