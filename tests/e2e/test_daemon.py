"""lockond as a process: starting, stopping, clocks and its supervisor."""

import glob
import json
import os
import signal
import socket
import statistics
import time

import pytest

from harness import BIN, PATIENCE_S, json_lines, run, wait_for

FREE_PORTS = "--port", 0, "--http-port", 0, "--metrics-port", 0


def cause_of(*flags, code):
    done = run("lockond", *FREE_PORTS, *flags, code=code)
    assert done.stderr.count("\n") == 1 and not done.stdout, done.stderr
    return done.stderr


def test_a_busy_port_gives_one_line(lockond):
    server = lockond()
    for flag, port in (("--port", server.port), ("--http-port", server.http_port),
                       ("--metrics-port", server.metrics_port)):
        cause = cause_of(flag, port, code=1)
        assert str(port) in cause and "in use" in cause


def test_bad_usage_gives_one_line(tmp_path):
    (tmp_path / "bans.json").write_text("{")
    for flags, cause in [(["--prot", 1], "--prot"),
                         (["--port", 65536], "65535"),
                         (["--arenas", 257], "256"),
                         (["--arena-size", 0], "--arena-size"),
                         (["--bind", "nowhere"], "IPv4"),
                         (["--secret-file", ""], "empty"),
                         (["--config", ""], "empty"),
                         (["--record", "--arenas=2"], "--record needs a value"),
                         (["--control", "s" * 108], "107 bytes"),
                         (["--state-dir", tmp_path], "bans.json: line 1"),
                         (["--secret-file", tmp_path / "none"], "No such file"),
                         (["--config", tmp_path / "none"], "No such file"),
                         (["--set", "bookedOnly=true"], "secretFile"),
                         (["--set", "results.url=ftp://x"], "http://")]:
        assert cause in cause_of("--check", *flags, code=2)


@pytest.mark.parametrize("flag", ["--bind", "--http-bind", "--metrics-bind"])
def test_a_listener_beyond_loopback_needs_a_secret_or_auth_open(flag, secret):
    assert "--secret-file" in cause_of("--check", flag, "0.0.0.0", code=2)
    run("lockond", "--check", flag, "0.0.0.0", "--secret-file", secret)
    run("lockond", "--check", flag, "0.0.0.0", "--auth", "open")


def test_a_secret_brings_the_spectator_delay(lockond, secret):
    assert lockond().status()["spectatorDelaySeconds"] == 0
    assert lockond("--secret-file", secret).status()["spectatorDelaySeconds"] == 30
    undelayed = lockond("--secret-file", secret, "--spectator-delay", 0)
    assert undelayed.status()["spectatorDelaySeconds"] == 0


@pytest.mark.parametrize("flag", ["--check", "--help", "--version", "--print-settings"])
def test_output_that_cannot_be_written_is_a_failure(flag):
    done = run("sh", "-c", '"$@" >/dev/full', "sh", BIN / "lockond", flag, code=1)
    assert "cannot write" in done.stderr


def test_too_few_descriptors_are_refused_at_the_start():
    done = run("prlimit", "--nofile=24", BIN / "lockond", *FREE_PORTS, code=1, timeout=PATIENCE_S)
    assert "open files is 24" in done.stderr


def test_it_serves_and_stops_with_its_standard_streams_closed(spawn, tmp_path):
    server = spawn("sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh", BIN / "lockond", *FREE_PORTS,
                   "--control", "ctl", cwd=tmp_path)
    wait_for(lambda: run("lockon", "ctl", "--control", "ctl", "status", cwd=tmp_path,
                         code=None).returncode == 0)
    server.stop()


def test_a_sighup_while_the_settings_are_read_does_not_end_it(spawn, tmp_path):
    os.mkfifo(tmp_path / "settings")
    server = spawn("lockond", *FREE_PORTS, "--config", tmp_path / "settings")
    with (tmp_path / "settings").open("w") as settings:  # once the daemon has opened it
        server.signal(signal.SIGHUP)
        settings.write("arenaCount: 2")
    server.wait_for_text("ready game=")
    server.stop()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_tells_players_and_spectators_why(lockond, spawn, number):
    server = lockond()
    clients = [spawn("lockon", "spectate", server.address),
               spawn("lockon", "bots", server.address, "--players", 2)]
    server.wait_for_players(2)
    wait_for(lambda: server.metric("lockon_spectators") == 1)
    server.signal(number)
    server.wait_for_text("stopping on")
    server.signal(number)  # an impatient second one must not cut the stop short
    server.wait()
    for client in clients:
        client.wait(code=None)
        assert "the server is shutting down" in client.stderr


def test_garbage_is_counted_and_ignored(lockond):
    server = lockond()
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
        for size in range(1, 51):
            sender.sendto(b"\x07" * size, ("127.0.0.1", server.port))
    wait_for(lambda: server.metric("lockon_transport_drops_total", cause="garbage") == 50)
    assert server.metric("lockon_connections") == 0


def test_a_flood_of_refusals_gives_a_few_lines_and_a_count(lockond, secret):
    server = lockond("--secret-file", secret, "--log-format", "json")
    run("lockon", "bots", server.address, "--players", 100, "--duration", "10ms", code=1)
    wait_for(lambda: server.metric("lockon_disconnects_total", reason="ticketNeeded") == 100)
    server.stop()
    lines = [line["message"] for line in json_lines(server.stderr) if line["event"] == "refused"]
    left_out = sum(int(line.split()[0]) for line in lines if "left out" in line)
    assert left_out >= 85 and left_out + sum("ticketNeeded" in line for line in lines) == 100


def test_a_deserted_daemon_keeps_its_beat(lockond):
    server = lockond("--set", "tickRate=100")
    wait_for(lambda: server.metric("lockon_ticks_total") >= 50)

    def reading():
        """When tick 0 was due, as the daemon's count implies."""
        before = time.monotonic()
        ticks = server.metric("lockon_ticks_total") + server.metric("lockon_ticks_skipped_total")
        return before - ticks / 100

    first = statistics.median(reading() for _ in range(20))
    wait_for(lambda: server.metric("lockon_ticks_total") >= 150)
    wait_for(lambda: abs(reading() - first) < 0.1, "the count to agree with the clock", timeout=5)


def test_a_jump_of_the_wall_clock_changes_nothing(lockond, spawn, tmp_path):
    library, = glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")
    offset = tmp_path / "offset"
    offset.write_text("+0")
    server = lockond("--log-format", "json", settings="match: {timeLimit: 10 min}",
                     env={"LD_PRELOAD": library, "FAKETIME_TIMESTAMP_FILE": str(offset),
                          "FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1",
                          "ASAN_OPTIONS": "verify_asan_link_order=0"})
    bots = spawn("lockon", "bots", server.address, "--players", 4, "--json")
    server.wait_for_players(4)
    for jump in "+400d", "-400d":
        (tmp_path / "next").write_text(jump)
        (tmp_path / "next").replace(offset)
        server.ctl("reload")  # for a line with the time
        until = server.metric("lockon_inputs_total", state="applied") + 100
        wait_for(lambda: server.metric("lockon_inputs_total", state="applied") > until)
    years = {line["time"][:4] for line in json_lines(server.stderr)}
    assert len(years) == 3
    status = server.status()
    assert status["players"] == 4 and status["uptimeSeconds"] < 300
    assert status["arenas"][0]["secondsLeft"] > 300
    bots.stop(code=None)
    assert json.loads(bots.stdout)["dropped"] == 0


def test_systemd_hears_of_readiness_life_and_the_stop(lockond, tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("")  # the kernel picks a free abstract name
        systemd.settimeout(PATIENCE_S)
        server = lockond(env={"NOTIFY_SOCKET": "@" + systemd.getsockname()[1:].decode(),
                              "WATCHDOG_USEC": "300000",
                              "STATE_DIRECTORY": f"{tmp_path}/one:{tmp_path}/two"})
        assert systemd.recv(99).startswith(b"READY=1\n")
        assert [systemd.recv(99) for _ in range(2)] == [b"WATCHDOG=1"] * 2
        server.ctl("ban", "ana")
        assert (tmp_path / "one/bans.json").exists()
        server.signal(signal.SIGTERM)
        wait_for(lambda: systemd.recv(99) == b"STOPPING=1")
        server.wait()
