"""Recording with the real daemon, and every verb of `lockon-lab replay`."""

import collections
import json
import re
import resource
import signal

import pytest

from harness import ROOT, json_lines, run, wait_for
from viewers import Viewer

# Every release must read it; never record it again. It comes from a simulation older than
# version 1, so its header was set to version 0, and no release can simulate it.
FIXTURE = ROOT / "tests" / "fixtures" / "format-1.replay"


def replay(verb, path, *flags, code=0):
    return run("lockon-lab", "replay", verb, path, *flags, code=code)


def events(path):
    return json_lines(replay("events", path, "--json").stdout)


def test_a_match_with_joins_leaves_loss_and_a_reload_verifies(lockond, spawn, tmp_path):
    daemon = lockond("--record", tmp_path, settings="rules: {friendlyFire: false}")
    viewer = Viewer(daemon.http_port)
    viewer.until("state")
    spawn("lockon", "bots", daemon.address, "--players", 6, "--cheaters", 1, "--loss", 0.2,
          "--latency", "80ms")
    spawn("lockon", "bots", daemon.address, "--players", 4, "--name", "guest", "--churn", "1s")
    viewer.until("left")
    viewer.until("joined")
    daemon.settings.write_text("weapons: {hornet: {damage: 41}}")
    daemon.ctl("reload")
    viewer.until("damage", lambda damage: damage["amount"] == 41)
    viewer.until("state")
    daemon.stop()

    [path] = tmp_path.glob("*.replay")
    verified = replay("verify", path)
    assert "verified" in verified.stdout and verified.stderr == ""
    recorded = events(path)
    live = [message for message in viewer.seen if message["tick"] >= recorded[0]["tick"]]
    assert recorded[:len(live)] == live


def test_after_kill_9_at_most_a_second_is_missing(lockond, spawn, tmp_path):
    daemon = lockond("--record", tmp_path)
    spawn("lockon", "bots", daemon.address, "--players", 4)
    viewer = Viewer(daemon.http_port)
    start = viewer.until("state", lambda state: state["actors"])["tick"]
    last = viewer.until("state", lambda state: state["tick"] > start + 100)["tick"]
    daemon.signal(signal.SIGKILL)
    daemon.wait(-signal.SIGKILL)

    [path] = tmp_path.glob("*.replay")
    assert "cut short" in replay("verify", path).stderr
    assert events(path)[-1]["tick"] >= last - 60


def test_a_full_disk_stops_the_recording_with_one_warning_and_not_the_match(lockond, spawn,
                                                                            tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30000, 30000))

    daemon = lockond("--record", tmp_path, "--arenas", 2, "--arena-size", 8, preexec_fn=limit)
    spawn("lockon", "bots", daemon.address, "--players", 16)
    wait_for(lambda: daemon.metric("lockon_replay_failures_total") == 2, "both to stop")
    Viewer(daemon.http_port).until("launched")
    assert daemon.metric("lockon_players") == 16
    daemon.stop()

    assert daemon.stderr.count("recording stopped") == 1
    paths = list(tmp_path.glob("*.replay"))
    assert len(paths) == 2
    assert all("cut short" in replay("verify", path).stderr for path in paths)


def test_retention_deletes_the_oldest_and_only_its_own(lockond, tmp_path):
    big = FIXTURE.read_bytes().ljust(400_000, b"\0")
    old = [f"2020010{day}T000000Z-arena1-m-0000.replay" for day in range(1, 5)]
    for name in old + ["grand-final.replay", "20190101T000000Z-notes.txt"]:
        (tmp_path / name).write_bytes(big)
    (tmp_path / "20190101T000000Z-foreign.replay").write_text("another program's")
    before = {path.name for path in tmp_path.iterdir()}
    lockond("--record", tmp_path, settings="record: {keepMiB: 1}").stop()
    assert before - {path.name for path in tmp_path.iterdir()} == set(old[:2])


def test_a_directory_that_cannot_be_made_is_refused_at_the_start(tmp_path):
    (tmp_path / "file").touch()
    done = run("lockond", "--port", 0, "--http-port", 0, "--metrics-port", 0,
               "--record", tmp_path / "file" / "replays", code=None)
    assert done.returncode in (1, 2) and "file" in done.stderr


def test_the_fixture_still_gives_its_stream():
    stream = events(FIXTURE)
    assert [message["type"] for message in stream[:2]] == ["map", "arena"]
    assert collections.Counter(message["type"] for message in stream) == {
        "map": 1, "arena": 1, "joined": 6, "spawned": 6, "match": 5, "state": 122, "lock": 41,
        "attack": 30, "launched": 25, "projectileEnded": 19, "damage": 12, "lockFailed": 1,
        "died": 2, "left": 6}
    died = next(message for message in stream if message["type"] == "died")
    assert (died["tick"], died["actorId"], died["killerId"]) == (247, 4, 3)
    actor = [message for message in stream if message["type"] == "state"][60]["actors"][0]
    expected = {
        "id": 1, "name": "bot-1", "team": "red", "position": [-14.75, 0.9, 1.08], "health": 100,
        "aim": [0.972, -0.025, -0.234], "lockTargetId": 6, "lockBreakReason": "none",
        "switchSeq": 3}
    assert actor.items() >= expected.items()
    assert "bot-3 kills bot-4 with hornet" in replay("events", FIXTURE).stdout


def test_only_verify_needs_the_same_simulation():
    assert "simulation version 0" in replay("verify", FIXTURE, code=2).stderr


@pytest.mark.parametrize("flags, answer", [
    ("--player bot-3 --at 4s", "2. bot-2: score 1.002 = distance 0.026 + facing 0.975"),
    ("--player bot-1 --at 1.5s", "out of sight (hidden for 0.617 s, grace 0.600 s)"),
    ("--player 6 --tick 197", "too old (claim 0.400 s old, window 0.167 s)"),
    ("--player bot-5", "40.7 deg to the side, limit 37.5 deg"),
])
def test_the_fixture_still_explains_itself(flags, answer):
    assert answer in replay("explain", FIXTURE, *flags.split()).stdout


def test_explain_keeps_to_the_player_and_the_time():
    found = json_lines(replay("explain", FIXTURE, "--player", "bot-2", "--at", "3s",
                              "--window", "1s", "--json").stdout)
    start = events(FIXTURE)[0]["tick"]
    assert {event["playerId"] for event in found} == {2}
    assert found[0]["type"] == "lock" and found[0]["tick"] < start + 120
    assert found[1:] and all(120 <= event["tick"] - start <= 240 for event in found[1:])
    assert "it has bot-1, " in replay("explain", FIXTURE, "--player", "zed", code=2).stderr
    assert "runs for" in replay("explain", FIXTURE, "--at", "1h", code=2).stderr


def test_the_summary_counts_what_the_stream_holds():
    def count(kind, **fields):
        return sum(m["type"] == kind and m.items() >= fields.items() for m in stream)

    stream = events(FIXTURE)
    hornet = json.loads(replay("summary", FIXTURE, "--json").stdout)["weapons"]["hornet"]
    assert hornet["acquisitionFailures"] == count("lockFailed") > 0
    assert hornet["shots"] == count("launched")
    assert hornet["hits"] == count("damage", verdict="ok", weapon="hornet") > 0
    assert hornet["hitRate"] == pytest.approx(hornet["hits"] / hornet["shots"])
    assert hornet["breakReasons"]["dodged"] == count("lock", lockBreakReason="dodged") > 0
    assert hornet["switches"] == hornet["breakReasons"].get("switched", 0)
    assert sum(hornet["refused"].values()) == count("attack") - count("attack", verdict="ok") > 0
    assert f"{hornet['hitRate']:.1%}" in replay("summary", FIXTURE).stdout


@pytest.mark.parametrize("fault", ["cut short", "damaged"])
def test_a_broken_replay_opens_up_to_its_last_good_chunk(tmp_path, fault):
    whole, path = FIXTURE.read_bytes(), tmp_path / "broken.replay"
    middle = len(whole) // 2
    path.write_bytes(whole[:middle] + (b"" if fault == "cut short" else b"?" + whole[middle:]))
    for verb in "explain", "summary", "events":
        assert f"is {fault} at byte" in replay(verb, path).stderr
    stream, all_of_it = events(path), events(FIXTURE)
    assert len(all_of_it) / 4 < len(stream) < len(all_of_it) and stream == all_of_it[:len(stream)]


def test_verify_fails_a_damaged_replay(lockond, tmp_path):
    daemon = lockond("--record", tmp_path)
    run("lockon", "bots", daemon.address, "--players", 2, "--duration", "500ms", code=None)
    daemon.stop()
    [path] = tmp_path.glob("*.replay")
    path.write_bytes(path.read_bytes()[:-40] + bytes(40))
    assert "damaged" in replay("verify", path, code=1).stderr


@pytest.mark.parametrize("contents, cause", [
    (b"LOCKONRP\2\0\0\0 and whatever follows", "format version 2"),
    (b"LOCKONRP\1\0\0\0\xff", "cut short in its header"),
    (b"duration: 3 s\n", "not a Lockon replay"),
    (b"", "empty"),
])
def test_what_cannot_be_opened_is_refused_by_name(tmp_path, contents, cause):
    (tmp_path / "file").write_bytes(contents)
    for verb in "verify", "events", "explain", "summary", "serve":
        done = replay(verb, tmp_path / "file", code=2)
        assert cause in done.stderr and done.stderr.count("\n") == 1 and done.stdout == ""


def test_serve_pauses_seeks_and_changes_speed(spawn):
    server = spawn("lockon-lab", "replay", "serve", FIXTURE, "--http-port", 0, "--paused")
    viewer = Viewer(int(re.search(r":(\d+)/", server.wait_for_text("http://.*")[0])[1]))
    status = viewer.until("playback")
    assert status["paused"] and status["tick"] == status["firstTick"]

    states = [message for message in events(FIXTURE) if message["type"] == "state"]
    for state in states[90], states[10]:
        viewer.send(seek=state["tick"])
        viewer.until("playback", lambda now: now["tick"] == state["tick"])
        assert viewer.until("state") == state

    viewer.socket.send("not JSON")
    viewer.send(paused=False, speed=16)
    viewer.until("playback", lambda now: now["speed"] == 16)
    viewer.until("playback", lambda now: now["paused"] and now["tick"] == now["lastTick"])
    assert all(state in viewer.seen for state in states[10:])
    server.stop()
