"""lockon bots as a load tester whose figures can be trusted."""

import ctypes
import errno
import json
import os
import signal
import struct
import subprocess
import time

import pytest

from harness import command, run, wait_for


def bots(*arguments, code=0, **options):
    return json.loads(run("lockon", "bots", *arguments, "--json", code=code, **options).stdout)


def forbid_io_uring():
    """In this process, as a container runtime does."""
    load_number, jump_if_equal, give, io_uring_setup = 0x20, 0x15, 0x06, 425
    fail_with, allow = 0x50000, 0x7fff0000
    steps = [(load_number, 0, 0, 0), (jump_if_equal, 0, 1, io_uring_setup),
             (give, 0, 0, fail_with | errno.EPERM), (give, 0, 0, allow)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    prctl, set_no_new_privs, set_seccomp, with_filter = ctypes.CDLL(None).prctl, 38, 22, 2
    assert prctl(set_no_new_privs, *map(ctypes.c_ulong, (1, 0, 0, 0))) == 0
    assert prctl(set_seccomp, ctypes.c_ulong(with_filter),
                 struct.pack("HP", len(steps), ctypes.addressof(code))) == 0


def freeze(process, seconds):
    process.signal(signal.SIGSTOP)
    time.sleep(seconds)  # the fault itself
    process.signal(signal.SIGCONT)


def play_for_ticks(server, count):
    until = server.metric("lockon_ticks_total") + count
    wait_for(lambda: server.metric("lockon_ticks_total") >= until, f"{count} ticks")


@pytest.fixture
def playing(lockond, spawn):
    server = lockond()
    generator = spawn("lockon", "bots", server.address, "--players", 4, "--threads", 2,
                      "--json")
    server.wait_for_players(4)
    play_for_ticks(server, 20)
    return server, generator


def test_a_stalled_server_shows_in_the_latency(playing):
    server, generator = playing
    freeze(server, 2)
    play_for_ticks(server, 40)
    generator.stop()
    report = json.loads(generator.stdout)
    assert report["valid"] and report["dropped"] == 0
    # Every input that was due meanwhile waited, so the stall is no single outlier.
    assert report["inputLatencyMs"]["max"] > 1900 and report["inputLatencyMs"]["p90"] > 1000
    assert report["snapshots"]["received"] < 0.9 * report["snapshots"]["expected"]


def test_a_starved_generator_is_invalid_and_so_is_any_merge_with_it(playing, tmp_path):
    server, generator = playing
    (tmp_path / "good").write_text(json.dumps(bots(server.address, "--players", 2, "--name", "b",
                                                   "--duration", "500ms")))
    freeze(generator, 1)
    generator.stop(code=1)
    assert not json.loads(generator.stdout)["valid"] and "fell behind" in generator.stderr
    (tmp_path / "bad").write_text(generator.stdout)
    merged = bots("--merge", tmp_path / "good", tmp_path / "bad", code=1)
    assert (merged["valid"], merged["joined"]) == (False, 6)


def test_generators_share_a_start_a_ticket_file_and_two_servers(lockond, spawn, secret, tmp_path):
    servers = [lockond("--secret-file", secret) for _ in range(2)]
    tickets = [run("lockon", "ticket", "--secret-file", secret, "--name", f"p{i}").stdout.strip()
               for i in range(8)]
    (tmp_path / "tickets").write_bytes(("\ufeff# load test\r\n" + "\r\n".join(tickets)).encode())
    start = time.time() + 1
    parts = [spawn("lockon", "bots", *(server.address for server in servers), "--players", 4,
                   "--first", first, "--tickets", tmp_path / "tickets", "--start-at", start,
                   "--duration", "2s", "--json") for first in (1, 5)]
    for server in servers:
        server.wait_for_players(4)
    for number, part in enumerate(parts):
        part.wait()
        assert json.loads(part.stdout)["startedAtMs"] >= int(start * 1000) - 1
        (tmp_path / f"{number}.json").write_text(part.stdout)
    merged = bots("--merge", tmp_path / "0.json", tmp_path / "1.json", "--html", tmp_path / "page")
    assert (merged["valid"], merged["joined"], merged["dropped"]) == (True, 8, 0)
    page = (tmp_path / "page").read_text()
    assert "8 of 8 joined" in page and "<polyline" in page and "src=" not in page


def test_a_mix_ramps_and_churns_behind_a_bad_network(lockond, secret):
    server = lockond("--secret-file", secret, "--spectator-delay", "0s")
    report = bots(server.address, "--players", 12, "--secret-file", secret, "--ramp", "500ms",
                  "--mix", "fighter=2,dodger,idler,spectator,cheater", "--churn", "2s",
                  "--latency", "150ms", "--jitter", "30ms", "--loss", 0.05, "--duration", "4s",
                  "--threads", 3)
    assert (report["joined"], report["dropped"], report["switchSeqGaps"]) == (12, 0, 0)
    assert report["rejoins"] >= 6 and report["spectatorEvents"] > 0
    assert report["inputLatencyMs"]["p50"] >= 150
    assert report["snapshots"]["received"] < 0.99 * report["snapshots"]["expected"]


def test_threads_play_every_bot_once_and_give_one_report(lockond, spawn):
    server = lockond()
    generator = spawn("lockon", "bots", server.address, "--players", 7, "--threads", 3, "--json")
    server.wait_for_players(7)
    play_for_ticks(server, 150)
    generator.signal(signal.SIGINT)
    generator.wait(code=None)
    report = json.loads(generator.stdout)
    assert (report["players"], report["joined"], report["dropped"]) == (7, 7, 0)
    assert report["generator"]["threads"] == 3 and "parts" not in report
    assert max(report["timeline"]["players"]) == pytest.approx(7, abs=0.7)
    assert sum(report["timeline"]["snapshotsReceived"]) == report["snapshots"]["received"]
    server.wait_for_players(0)


def test_no_more_snapshots_arrive_than_a_narrow_link_carries(lockond):
    report = bots(lockond().address, "--players", 2, "--bandwidth", "16kbit", "--duration", "2s",
                  code=None)
    headers_bits = 8 * 38
    most = 16000 / headers_bits * report["traffic"]["playerMicroseconds"] / 1e6
    assert report["joined"] == 2 and 0 < report["snapshots"]["received"] < most + 2


@pytest.mark.parametrize("confine", [None, forbid_io_uring])
def test_bots_play_on_from_new_ports_with_or_without_io_uring(lockond, secret, confine):
    server = lockond("--secret-file", secret)
    report = bots(server.address, "--players", 3, "--secret-file", secret, "--rebind", "400ms",
                  "--duration", "1500ms", code=None, preexec_fn=confine)
    assert (report["joined"], report["dropped"]) == (3, 0)
    changes = report["portChanges"]
    assert sum(count for _, count in changes["outageMs"]["histogramUs"]) == changes["made"] >= 3


def test_jitter_does_not_pass_for_loss(lockond):
    report = bots(lockond().address, "--players", 2, "--latency", "100ms", "--jitter", "80ms",
                  "--duration", "1s", code=None)
    assert report["snapshots"]["received"] >= 0.95 * report["snapshots"]["expected"] > 0


def test_a_class_that_the_arena_lacks_is_no_run(lockond):
    report = bots(lockond().address, "--players", 1, "--class", "nope", code=1)
    assert report["refusalReasons"] == {'the arena has no playable class "nope"': 1}


def test_the_page_is_written_though_nobody_reads_the_summary(lockond, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(command("lockon", "bots", lockond().address, "--players", 1, "--duration",
                                  "100ms", "--html", tmp_path / "page"),
                          stdout=writer, stderr=subprocess.PIPE, text=True, timeout=60)
    os.close(writer)
    assert done.returncode == 1 and "Broken pipe" in done.stderr
    assert "1 of 1 joined" in (tmp_path / "page").read_text()


def test_a_missed_threshold_sets_the_exit_code(lockond):
    report = bots(lockond().address, "--players", 2, "--duration", "500ms", "--max-down", 10,
                  code=1)
    assert "over 10" in report["failures"][-1]


def test_the_search_finds_the_last_seat(lockond):
    server = lockond("--arena-size", 5)
    report = bots(server.address, "--find-max", "--players", 8, "--duration", "1s",
                  "--min-snapshots", 0, "--max-latency", "5s", "--threads", 2)
    assert report["players"] == 5 and "full" in next(iter(report["ceilingReasons"]))


@pytest.mark.parametrize("arguments, cause", [
    (["--plyers", "3"], "did you mean --players"),
    (["--players", "2", "--cheaters", "3"], "--cheaters"),
    (["--mix", "sniper"], "sniper"),
    (["--duration", "10"], "duration"),
    (["--bandwidth", "16kB"], "128kbit"),
    (["--threads", "0"], "--threads"),
    (["--start-at", "5"], "--start-at"),
    (["--audience", "eu"], "--secret-file"),
    (["--tickets", "/dev/null"], "0 passes"),
])
def test_bad_usage_is_one_line(arguments, cause):
    done = run("lockon", "bots", "127.0.0.1:1", *arguments, code=2)
    assert done.stderr.count("\n") == 1 and cause in done.stderr
