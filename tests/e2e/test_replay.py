"""Recording with the real daemon, and every verb of `lockon-lab replay`."""

import json
import re
import resource
import signal

import pytest

from harness import ROOT, json_lines, run, wait_for
from viewers import Viewer

# Every release must read it. tests/record-replay-fixture made it, and the digest beside it.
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
    # Well past the two seconds for which a visit with no fight stays off the disk.
    last = viewer.until("state", lambda state: state["tick"] > start + 200)["tick"]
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


def test_a_flood_of_walk_ins_pushes_no_booked_match_out(lockond, tmp_path):
    booked = "20200101T000000Z-arena1-final-0000.replay"
    visits = [f"2021010{day}T000000Z-arena1-m-0000.walk-in.replay" for day in range(1, 5)]
    for name in [booked, *visits]:
        (tmp_path / name).write_bytes(FIXTURE.read_bytes().ljust(300_000, b"\0"))
    lockond("--record", tmp_path, settings="record: {keepMiB: 1}").stop()
    assert {path.name for path in tmp_path.glob("*.replay")} == {booked, *visits[2:]}


def test_a_directory_that_cannot_be_made_is_refused_at_the_start(tmp_path):
    (tmp_path / "file").touch()
    done = run("lockond", "--port", 0, "--http-port", 0, "--metrics-port", 0,
               "--record", tmp_path / "file" / "replays", code=None)
    assert done.returncode in (1, 2) and "file" in done.stderr


def first(stream, **fields):
    return next(message for message in stream if message.items() >= fields.items())


def assert_holds(actual, expected):
    """A later release may add fields, and reword `text`."""
    if isinstance(expected, dict):
        for key in expected.keys() - {"text"}:
            assert_holds(actual[key], expected[key])
    elif isinstance(expected, list):
        for pair in zip(actual, expected, strict=True):
            assert_holds(*pair)
    else:
        assert actual == expected


def test_the_fixture_still_gives_its_stream():
    stream = events(FIXTURE)
    assert [message["type"] for message in stream[:2]] == ["map", "arena"]
    digest = json.loads(FIXTURE.with_suffix(".json").read_text())
    assert len(stream) == sum(row["count"] for row in digest)
    for row in digest:
        of_type = [message for message in stream if message["type"] == row["middle"]["type"]]
        assert len(of_type) == row["count"]
        assert_holds(of_type[len(of_type) // 2], row["middle"])
    assert re.search(r"bot-\d kills bot-\d with hornet", replay("events", FIXTURE).stdout)


def test_the_fixture_verifies_unless_the_simulation_has_a_new_version():
    done = replay("verify", FIXTURE, code=None)
    assert done.returncode != 1, f"the rules changed, but not SIMULATION_VERSION: {done.stderr}"
    if done.returncode == 0:
        assert "verified" in done.stdout and done.stderr == ""
    else:
        versions = re.search(r"simulation version (\d+), and this is version (\d+)", done.stderr)
        assert done.returncode == 2 and versions and int(versions[1]) < int(versions[2])


def test_the_fixture_still_explains_itself_with_the_numbers():
    def explanation(event):
        return replay("explain", FIXTURE, "--player", event["playerId"], "--tick", event["tick"],
                      "--window", "0s").stdout

    stream = events(FIXTURE)
    chosen = first(stream, type="lock")
    best = chosen["evidence"]["candidates"][0]
    shown = re.search(r"1\. bot-\d: score (\S+) = distance (\S+) \+ facing (\S+)",
                      explanation(chosen))
    assert list(map(float, shown.groups())) == pytest.approx(
        [best["score"], best["terms"]["distance"], best["terms"]["facing"]], abs=0.001)

    for event, words in [
        (first(stream, lockBreakReason="occluded"),
         "out of sight (hidden for {value:.3f} s, grace {limit:.3f} s)"),
        (first(stream, verdict="tooOld"),
         "too old (claim {value:.3f} s old, window {limit:.3f} s)"),
    ]:
        assert words.format(**event["evidence"]["decisive"]) in explanation(event)


def test_explain_keeps_to_the_player_and_the_time():
    stream = events(FIXTURE)
    broken = first(stream, lockBreakReason="occluded")
    name = first(stream, type="joined", playerId=broken["playerId"])["name"]
    at = f"{(broken['tick'] - stream[0]['tick']) / 60}s"
    earlier, *found = json_lines(replay("explain", FIXTURE, "--player", name, "--at", at,
                                        "--window", "250ms", "--json").stdout)
    assert {event["playerId"] for event in [earlier, *found]} == {broken["playerId"]}
    assert earlier["type"] == "lock" and earlier["tick"] < broken["tick"] - 15
    assert broken in found and all(abs(event["tick"] - broken["tick"]) <= 15 for event in found)
    assert re.search("it has .*bot-1", replay("explain", FIXTURE, "--player", "zed", code=2).stderr)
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


def test_verify_fails_a_damaged_replay(lockond, spawn, tmp_path):
    daemon = lockond("--record", tmp_path)
    spawn("lockon", "bots", daemon.address, "--players", 2)
    Viewer(daemon.http_port).until("attack")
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
    viewer = Viewer(int(server.wait_for_text(r":(\d+)/")[1]))
    status = viewer.until("playback")
    assert status["paused"] and status["tick"] == status["firstTick"]

    states = [message for message in events(FIXTURE) if message["type"] == "state"]
    for state in states[90], states[10]:
        viewer.send(seek=state["tick"])
        viewer.until("map")
        viewer.seen.clear()
        viewer.until("playback", lambda now: now["tick"] == state["tick"])
        assert all(earlier in viewer.seen for earlier in states[1:]
                   if 0 <= state["tick"] - earlier["tick"] < 120)
        assert viewer.until("state") == state

    viewer.socket.send("not JSON")
    viewer.send(paused=False, speed=16)
    viewer.until("playback", lambda now: now["speed"] == 16)
    viewer.until("playback", lambda now: now["paused"] and now["tick"] == now["lastTick"])
    assert all(state in viewer.seen for state in states[10:])
    server.stop()
