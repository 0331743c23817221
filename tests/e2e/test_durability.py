"""No result is lost to a daemon that is killed, or to a disk that is full or slow."""

import collections
import contextlib
import itertools
import json
import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, ROOT, json_lines, run, wait_for
from mocks import Backend, Caller, Sidecar

VERSION_1 = ROOT / "tests/e2e/fixtures/result-v1.json"
SETTINGS = "{arenaCount: 4, match: {warmup: 0 s, results: 0 s}}"


def faults(**variables):
    """The environment that preloads faults.c."""
    return {"LD_PRELOAD": str(BUILD / "tests/lib/libfaults.so"),
            "ASAN_OPTIONS": "verify_asan_link_order=0",
            **{f"FAULT_{name.upper()}": str(value) for name, value in variables.items()}}


@pytest.fixture
def backend():
    with Backend() as mock:
        yield mock


@pytest.fixture
def start(lockond, secret):
    def start(state, *flags, to=None, **options):
        url = ("--set", f"results.url={to.url}") if to else ()
        # A drain would otherwise wait 30 s for the delayed feed to end.
        return lockond("--secret-file", secret, "--state-dir", state, "--spectator-delay", "0s",
                       *url, *flags, settings=SETTINGS, **options)
    return start


@pytest.fixture
def disk(spawn, tmp_path):
    """A tmpfs of 512 KiB. It is mounted in a namespace of its own, so none can be left behind."""
    point = tmp_path / "disk"
    point.mkdir()
    mount = ["--map-root-user", "--mount", "sh", "-c",
             'mount -t tmpfs -o size=512k disk "$0" && echo mounted && exec "$@"', point]
    if run("unshare", *mount, "true", code=None).returncode != 0:
        pytest.skip("mounting is not allowed here")
    holder = spawn("unshare", *mount, "cat", stdin=subprocess.PIPE)
    holder.wait_for_text("mounted")
    yield Path(f"/proc/{holder.pid}/root{point}")
    holder.popen.stdin.close()


def fill(disk):
    with open(disk / "filler", "ab", buffering=0) as filler, pytest.raises(OSError, match="space"):
        while True:
            filler.write(bytes(4096))


def kill(process):
    process.signal(signal.SIGKILL)
    process.wait(-signal.SIGKILL)


def files_in(directory):
    return sorted(str(p.relative_to(directory)) for p in directory.rglob("*") if p.is_file())


def results_in(directory):
    return [json.loads(path.read_text()) for path in sorted(directory.glob("result-*.json"))]


def book(server, match, *flags):
    return json.loads(server.ctl("book", match, "--json", *flags).stdout)["resultId"]


def deliver_all(server):
    wait_for(lambda: server.metric("lockon_results_pending") == 0, "every result to be delivered")
    server.stop()


def delivered(backend):
    """The one result of each match, however often it came."""
    bodies = collections.defaultdict(set)
    for call in backend.taken("/results"):
        with contextlib.suppress(ValueError):  # the daemon died within the post
            bodies[json.loads(call.body)["matchId"]].add(call.body)
    assert all(len(each) == 1 for each in bodies.values()), bodies
    return {match: json.loads(each.pop()) for match, each in bodies.items()}


def is_fault(result):
    blamed = result["leavers"] + result["noShows"]
    return (result["end"], result["winner"], blamed) == ("serverFault", None, [])


def play_one(server, match, before_the_end):
    """Books, plays and ends a match, as far as the daemon lives. Returns the booking's answer."""
    answer = None
    with contextlib.suppress(OSError, ValueError), Caller(server.control) as caller:
        answer = caller.ask({"verb": "book", "matchId": match, "roster": ["p-1", "p-2"]})
        assert answer["ok"], answer
        before_the_end(caller)
        caller.ask({"verb": "end", "matchId": match})
        wait_for(lambda: not (now := caller.ask({"verb": "status"}))["pendingResults"]
                 and not now["arenas"][0]["matchId"], "the delivery")
    return answer


def kill_at_each_step(start, backend, state, before_the_end, watched, after_the_kill=lambda: None):
    """Gives each step a match of its own, and checks what the backend has after the restart."""
    ends = collections.Counter()
    for step in itertools.count(1):
        match = f"m{step}"
        server = start(state, to=backend, env=faults(kill_under=watched, kill_at=step))
        answer = play_one(server, match, lambda caller: before_the_end(server, caller, match))
        code = server.stop(code=None)
        deliver_all(start(state, to=backend))
        after_the_kill()
        result = delivered(backend).get(match)
        assert files_in(state) == [], server.stderr
        assert not answer or result["resultId"] == answer["resultId"], server.stderr
        assert not result or result["end"] == "command" or is_fault(result)
        ends[bool(answer), result and result["end"]] += 1
        if code != -signal.SIGKILL:
            assert code == 0 and result["end"] == "command"
            return ends


def test_a_kill_at_any_step_leaves_each_booking_one_result(start, backend, spawn, secret, tmp_path):
    backend.listen()

    def play(server, caller, match):
        bots = spawn("lockon", "bots", server.address, "--secret-file", secret, "--name", "p",
                     "--players", 2, "--match", match)
        try:
            wait_for(lambda: caller.ask({"verb": "status"})["arenas"][0]["phase"] == "playing")
        finally:
            stopped.append(bots)

    def end_bots():
        while stopped:
            stopped.pop().signal(signal.SIGKILL)

    stopped, state = [], tmp_path / "state"
    ends = kill_at_each_step(start, backend, state, play, state.resolve(), end_bots)
    # Before the booking was safe, before its answer, in play, and once the result was safe.
    assert set(ends) == {(False, None), (False, "serverFault"), (True, "serverFault"),
                         (True, "command")}


def test_a_kill_at_any_step_on_a_full_disk_leaves_each_booking_one_result(start, backend, disk,
                                                                          tmp_path):
    backend.listen()
    ends = kill_at_each_step(start, backend, disk / "state", lambda *_: fill(disk),
                             tmp_path.resolve() / "disk",
                             lambda: (disk / "filler").unlink(missing_ok=True))
    assert ends[True, "serverFault"] and ends[True, "command"] > 1


def test_a_kill_at_any_step_of_the_recovery_loses_nothing(start, spawn, secret, tmp_path):
    server = start(tmp_path / "crashed")
    ids = [book(server, "open"), book(server, "decided")]
    kill(server)
    room = tmp_path / f"crashed/open-matches/result-{ids[1]}.room"
    decided = {**json.loads(room.with_suffix(".json").read_text()), "end": "scoreLimit"}
    room.write_bytes(json.dumps(decided).encode().ljust(8192, b"\0"))
    for step in itertools.count(1):
        state = shutil.copytree(tmp_path / "crashed", tmp_path / f"state{step}")
        first = spawn("lockond", "--port", 0, "--http-port", 0, "--metrics-port", 0, "--state-dir",
                      state, env=faults(kill_under=state.resolve(), kill_at=step))
        survived = first.wait_for_text("ready|killed").group() == "ready"
        first.stop(code=None)
        start(state).stop()
        assert files_in(state) == [f"results/result-{id}.json" for id in ids]
        assert [r["end"] for r in results_in(state / "results")] == ["serverFault", "scoreLimit"]
        if survived:
            assert step > 8
            return


def test_a_walk_in_match_that_had_begun_is_reported_after_a_kill(start, spawn, secret, tmp_path):
    state = tmp_path / "state"
    server = start(state, "--record", tmp_path / "replays")
    bots = spawn("lockon", "bots", server.address, "--secret-file", secret, "--players", 4)
    wait_for(lambda: results_in(state / "open-matches"), "play to begin")
    kill(server)
    kill(bots)
    server = start(state)
    result, = results_in(state / "results")
    assert is_fault(result) and result["startedAt"] and not result["booked"] and result["players"]
    run("lockon-lab", "replay", "verify", result["replay"])
    server.wait_for_text(f"match {result['matchId']} was left open by the last run")
    assert server.metric("lockon_results_recovered_total") == 1


def test_a_booking_waits_for_a_slow_disk_and_the_ticks_do_not(start, tmp_path):
    server = start(tmp_path / "state", env=faults(stall_while=tmp_path / "stall"))
    (tmp_path / "stall").touch()
    with Caller(server.control) as caller:
        caller.socket.sendall(b'{"verb": "book", "matchId": "m1"}\n')
        until = server.metric("lockon_ticks_total") + 30
        wait_for(lambda: server.metric("lockon_ticks_total") > until, "ticks to go on")
        assert server.metric("lockon_control_requests_total") == 0
        server.signal(signal.SIGTERM)
        (tmp_path / "stall").unlink()
        answer = caller.answer()
    server.wait()
    result, = results_in(tmp_path / "state/results")
    assert (result["resultId"], result["end"]) == (answer["resultId"], "shutdown")


def test_a_full_disk_refuses_bookings_and_keeps_the_results_of_those_it_took(start, disk):
    server = start(disk / "state")
    ids = [book(server, f"m{n}") for n in range(3)]
    fill(disk)
    for n in range(20):
        refusal = server.ctl("book", f"late{n}", code=1).stderr
        assert "(spoolFull)" in refusal and "No space left on device" in refusal
    assert server.status()["spoolFull"] and server.metric("lockon_matches_open") == 3
    for n in range(3):
        server.ctl("end", f"m{n}")
        fill(disk)
    (disk / "filler").unlink()
    wait_for(lambda: not server.status()["spoolFull"], "the free space to be noticed")
    ids.append(book(server, "late0"))
    fill(disk)
    server.ctl("drain", "--timeout", "0s", "--wait")
    server.wait()
    assert files_in(disk / "state") == [f"results/result-{id}.json" for id in ids]
    assert [r["end"] for r in results_in(disk / "state/results")] == ["command"] * 3 + ["shutdown"]


def test_results_that_are_unwritten_at_a_stop_go_whole_to_the_log(start, tmp_path):
    state = tmp_path / "state"
    server = start(state, "--log-format", "json", "--arenas", 20, "--arena-size", 64)
    roster = [f"--player=player-{n}\u202e" for n in range(60)]
    ids = [book(server, f"m{n}", *roster) for n in range(20)]
    (state / "results").touch()
    for n in range(19):
        server.ctl("end", f"m{n}")
    wait_for(lambda: server.metric("lockon_state_disk_failing") == 1)
    assert "(spoolFull)" in server.ctl("book", "late", code=1).stderr
    assert "20 results" in server.ctl("drain", "--timeout", "0s", "--wait", code=1).stderr
    server.wait(1)
    assert server.stderr.isascii()
    logged = [line["result"] for line in json_lines(server.stderr)
              if line["event"] == "resultUnwritten"]
    (state / "results").unlink()
    start(state).stop()
    assert sorted(logged, key=lambda r: r["resultId"]) == results_in(state / "results")
    assert [r["resultId"] for r in results_in(state / "results")] == ids


def test_a_result_from_the_log_can_be_put_back(start, tmp_path):
    state = tmp_path / "state"
    server = start(state, "--set", "log.level=error")
    id = book(server, "m1")
    (state / f"open-matches/result-{id}.room").unlink()
    (state / f"open-matches/result-{id}.room").symlink_to("/dev/full")
    server.ctl("end", "m1")
    server.stop(code=1)
    text = server.wait_for_text(r"a result could not be written: (.*)").group(1)
    (state / "results").mkdir(exist_ok=True)
    (state / f"results/result-{id}.json").write_text(text)
    start(state).stop()
    assert files_in(state) == [f"results/result-{id}.json"]
    assert results_in(state / "results")[0]["end"] == "command"


def test_a_pod_that_is_stopped_logs_the_results_on_its_disk(start, backend, tmp_path):
    with Sidecar() as sidecar:
        server = start(tmp_path / "state", "--log-format", "json", to=backend,
                       env={"AGONES_SDK_HTTP_PORT": str(sidecar.listen().port)})
        book(server, "m1")
        server.stop()
    logged = [line["result"] for line in json_lines(server.stderr)
              if line["event"] == "resultUndelivered"]
    assert len(logged) == 1 and logged == results_in(tmp_path / "state/results")


def test_an_idle_visit_leaves_no_open_match_behind(start, spawn, secret, tmp_path):
    server = start(tmp_path / "state", "--set", "match.holdSeat=0s")
    bots = spawn("lockon", "bots", server.address, "--secret-file", secret, "--players", 1)
    wait_for(lambda: results_in(tmp_path / "state/open-matches"), "the visit to count")
    bots.stop(code=None)
    wait_for(lambda: server.metric("lockon_matches_open") == 0)
    server.stop()
    assert not files_in(tmp_path / "state/open-matches")


def test_a_drain_that_is_cut_short_by_a_kill_fails(start, spawn, tmp_path):
    server = start(tmp_path / "state")
    book(server, "m1")
    waiter = spawn("lockon", "ctl", "--control", server.control, "drain", "--wait")
    wait_for(lambda: server.status()["draining"])
    kill(server)
    waiter.wait(1)
    assert "died" in waiter.stderr


def test_leftovers_are_taken_up_or_removed_and_an_operators_files_stay(start, tmp_path):
    state, replays, whole = tmp_path / "state", tmp_path / "replays", VERSION_1.read_bytes()
    bans = (ROOT / "tests/e2e/fixtures/bans-v1.json").read_bytes()
    replay = (ROOT / "tests/fixtures/format-1.replay").read_bytes()
    staying = {"state/results/result-c.json": whole, "state/results/notes.backup": b"mine",
               "state/bans.json.backup": bans, "state/bans.json.Bak001": bans,
               "replays/20200101T000000Z-arena1-cut-0000.replay": replay[:-100],
               "replays/20200101T000000Z-foreign.replay": b"mine"}
    going = {"state/results/result-a.json.x7Yq2B": whole,
             "state/results/result-b.json.tmp-abcdef": whole,
             "state/results/result-c.json.x7Yq2B": whole,
             "state/results/result-d.json.x7Yq2B": whole[:100],
             "state/results/result-e.json.tmp-abcdef": b"",
             "state/open-matches/result-f.json.tmp-abcdef": whole,
             "state/open-matches/result-f.room": bytes(4096),
             "state/bans.json.tmp-abcdef": bans, "state/bans.json.x7Yq2B": bans,
             "state/bans.json.abcdef": bans[:20],
             **{f"replays/20200101T000000Z-arena1-m-{size:04}.replay": replay[:size]
                for size in (0, 12, 100)}}
    for name, contents in {**staying, **going}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(contents)
    start(state, "--record", replays).stop()
    taken_up = {f"state/results/result-{id}.json": whole for id in "ab"}
    found = {name: (tmp_path / name).read_bytes() for name in files_in(tmp_path)}
    assert found == {**staying, **taken_up, "secret": found["secret"]}


def test_a_spool_on_a_volume_of_its_own_gets_its_results(start, disk, tmp_path):
    (tmp_path / "state").mkdir()
    (tmp_path / "state/results").symlink_to(disk)
    server = start(tmp_path / "state")
    id = book(server, "m1")
    server.stop()
    assert files_in(disk) == [f"result-{id}.json"] and not files_in(tmp_path / "state/open-matches")


@pytest.mark.parametrize("fault", ["no file", "cut short"])
def test_a_result_does_not_name_a_replay_that_could_not_be_written(start, spawn, secret, tmp_path,
                                                                   fault):
    state, replays = tmp_path / "state", tmp_path / "replays"
    server = start(state, "--record", replays)
    if fault == "no file":
        replays.rmdir()
        replays.touch()
    else:
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (30000, 30000))
    book(server, "m1")
    spawn("lockon", "bots", server.address, "--secret-file", secret, "--players", 16,
          "--match", "m1")
    wait_for(lambda: server.metric("lockon_replay_failures_total") == 1)
    server.stop()
    result, = results_in(state / "results")
    assert result["players"] and result["replay"] is None


def test_nothing_that_the_daemon_makes_is_open_to_other_users(start, spawn, secret, tmp_path):
    top = tmp_path / "top"
    server = start(top / "a/state", "--record", top / "b/replays", preexec_fn=lambda: os.umask(0))
    server.ctl("ban", "cheat")
    book(server, "m1")
    server.ctl("end", "m1")
    book(server, "m2")
    bots = spawn("lockon", "bots", server.address, "--secret-file", secret, "--players", 1,
                 "--match", "m2")
    wait_for(lambda: list(top.rglob("*.replay")), "the recording")
    kill(server)
    kill(bots)
    made = [top, server.control, *top.rglob("*")]
    assert {".json", ".room", ".replay"} <= {path.suffix for path in made}
    assert [path for path in made if path.stat().st_mode & 0o027] == []


def test_a_stop_does_not_wait_for_a_resolver_that_is_silent(start, tmp_path):
    asked = tmp_path / "asked"
    server = start(tmp_path / "state", "--set", "results.url=http://backend.test/results",
                   env=faults(silent_dns=asked))
    book(server, "m1")
    server.ctl("end", "m1")
    wait_for(asked.exists, "the lookup")
    book(server, "m2")
    server.stop()  # this resolver never answers
    assert len(results_in(tmp_path / "state/results")) == 2
