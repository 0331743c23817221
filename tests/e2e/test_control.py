"""The control socket, and `lockon ctl` on top of it."""

import contextlib
import json
import os
import shutil
import signal
import stat

import pytest

from harness import ROOT, json_lines, run, wait_for
from mocks import Caller
from viewers import Viewer, spectator_ticket

BANS_VERSION_1 = ROOT / "tests/e2e/fixtures/bans-v1.json"
BAD_REQUESTS = [
    (b"", "malformed"),
    (b"status", "malformed"),
    (b"[]", "malformed"),
    (b'{"verb": "status"', "malformed"),
    (b'{"verb": "\xff"}', "malformed"),
    (b'{"verb": "status", "verb": "drain"}', "malformed"),
    (b"[" * 100000, "malformed"),
    ({"verb": 7}, "malformed"),
    ({"verb": "explode"}, "unknownVerb"),
    ({"verb": "drain", "timeout": 5}, "invalid"),
    ({"verb": "drain", "timeoutSeconds": "5"}, "invalid"),
    ({"verb": "book"}, "invalid"),
    ({"verb": "book", "matchId": "x" * 65}, "invalid"),
    ({"verb": "book", "matchId": "m", "roster": "ana"}, "invalid"),
    ({"verb": "book", "matchId": "m", "roster": ["ana", "ana"]}, "invalid"),
    ({"verb": "book", "matchId": "m", "roster": [{"player": "a", "team": "teal"}]}, "invalid"),
    ({"verb": "book", "matchId": "m", "mode": "duel", "roster": [1, 2, 3]}, "invalid"),
    ({"verb": "book", "matchId": "m", "noShowSeconds": -1}, "invalid"),
    ({"verb": "book", "matchId": "m", "mode": "tag"}, "unknownMode"),
    ({"verb": "book", "matchId": "m", "map": "moon"}, "unknownMap"),
    ({"verb": "book", "matchId": "m", "arena": 3}, "unknownArena"),
    ({"verb": "book", "matchId": "m", "arena": 1}, "full"),
    ({"verb": "book", "matchId": "m", "roster": list(range(17))}, "full"),
    ({"verb": "book", "matchId": "first"}, "duplicateMatch"),
    ({"verb": "pause"}, "invalid"),
    ({"verb": "pause", "matchId": "m"}, "unknownMatch"),
    ({"verb": "pause", "matchId": "first"}, "wrongPhase"),
    ({"verb": "end", "arena": 2}, "unknownMatch"),
    ({"verb": "kick", "player": "nobody"}, "unknownPlayer"),
    ({"verb": "kick", "player": "nobody", "loose": 1}, "invalid"),
    ({"verb": "ban"}, "invalid"),
    ({"verb": "ban", "address": "10.0.0.0/33"}, "invalid"),
    ({"verb": "unban", "player": "nobody"}, "unknownBan"),
]


def lasting(status):
    arenas = [{**arena, "tick": 0} for arena in status["arenas"]]
    return {**status, "uptimeSeconds": 0, "lateTicks": 0, "arenas": arenas}


def arena(server):
    return server.status()["arenas"][0]


def run_ticks(server, count):
    until = server.metric("lockon_ticks_total") + count
    wait_for(lambda: server.metric("lockon_ticks_total") >= until, f"{count} ticks")


def try_joining(server, *flags):
    """The cause of the refusal, or "" if the bot got in."""
    done = run("lockon", "bots", server.address, "--players", 1, "--duration", "10ms", "--json",
               *flags, code=None)
    return "".join(json.loads(done.stdout)["refusalReasons"])


def test_a_bad_request_gets_its_own_code_and_changes_nothing(lockond, secret):
    server = lockond("--secret-file", secret, "--arenas", 2)
    with Caller(server.control) as caller:
        assert caller.ask({"verb": "book", "matchId": "first"})["arena"] == 1
        before = lasting(server.status())
        for request, code in BAD_REQUESTS:
            answer = caller.ask(request)
            assert not answer["ok"] and answer["error"]["code"] == code, (request, answer)
            assert answer["error"]["message"].isprintable()
        assert lasting(server.status()) == before
        assert caller.ask({"verb": "bans"})["bans"] == []
        assert caller.ask({"verb": "book", "matchId": "second"})["ok"]
        assert caller.ask({"verb": "book", "matchId": "third"})["error"]["code"] == "full"
    assert server.metric("lockon_control_requests_total", result="unknownMatch") == 2


def test_requests_are_answered_in_order_with_their_ids(lockond):
    with Caller(lockond().control) as caller:
        caller.socket.sendall(b'{"verb":"reload","id":1}\r\n{"verb":"nope","id":"b"}\n{"verb":')
        assert [caller.answer()["id"] for _ in range(2)] == [1, "b"]
        assert caller.ask(b'"status","id":3}')["id"] == 3


def test_callers_that_misbehave_meet_limits_and_disturb_nobody(lockond):
    server = lockond()
    with Caller(server.control) as caller:
        caller.socket.sendall(b" " * (128 << 10))
        assert "128 KiB" in caller.answer()["error"]["message"]
    with Caller(server.control) as caller:
        caller.socket.sendall(b'{"verb": "reload"}\n')  # and hangs up before the answer
    wait_for(lambda: server.metric("lockon_reloads_total", result="ok") == 1)
    assert server.status()["pid"] == server.pid


@pytest.mark.parametrize("said", [b"", b'{"verb": "sta', b'{"verb": "bans"}\n',
                                  b'{"verb": "status"}\n' * 2000],
                         ids=["silent", "half a line", "idle", "never reads"])
def test_idle_connections_give_way_to_the_operator(lockond, said):
    server = lockond()
    before = server.descriptors
    with contextlib.ExitStack() as stack:
        for _ in range(100):
            stack.enter_context(Caller(server.control)).socket.sendall(said)
        assert server.status()["pid"] == server.pid
        wait_for(lambda: server.descriptors <= before + 64)


def test_silent_connections_go_first_and_a_waiting_drain_last(lockond, spawn):
    server = lockond()
    spawn("lockon", "bots", server.address, "--players", 1)
    wait_for(lambda: arena(server)["phase"] == "playing")
    drain = spawn("lockon", "ctl", "--control", server.control, "drain", "--wait")
    wait_for(lambda: server.status()["draining"])
    with contextlib.ExitStack() as stack:
        def connect():
            return stack.enter_context(Caller(server.control))

        matchmaker = connect()
        assert matchmaker.ask({"verb": "bans"})["ok"]
        silent = [connect() for _ in range(100)]
        assert silent[0].answer()["error"]["code"] == "busy"
        assert matchmaker.ask({"verb": "bans"})["ok"]
        assert all(connect().ask({"verb": "bans"})["ok"] for _ in range(100))
        assert "idle" in matchmaker.answer()["error"]["message"]
        assert drain.running
        assert all(connect().ask({"verb": "drain"})["ok"] for _ in range(70))
        drain.wait(code=1)
        assert "has not stopped" in drain.stderr


def test_ctl_gives_one_line_and_the_right_exit_code(lockond, tmp_path):
    server = lockond()
    for arguments, code, cause in [(["explode"], 2, "unknown verb"),
                                   (["kick"], 2, "needs a player"),
                                   (["status", "--map", "x"], 2, '"map"'),
                                   (["pause", "m"], 1, "(unknownMatch)"),
                                   (["book", "m"], 1, "(noSecret)")]:
        done = server.ctl(*arguments, code=code)
        assert cause in done.stderr and done.stderr.count("\n") == 1 and not done.stdout
    assert "cannot reach" in run("lockon", "ctl", "--control", "none", "status", code=1,
                                 cwd=tmp_path).stderr


def test_a_second_daemon_is_refused_and_a_stale_socket_is_replaced(lockond, tmp_path):
    first = lockond("--state-dir", tmp_path / "state")
    assert stat.S_IMODE(first.control.stat().st_mode) == 0o600
    ports = "--port", 0, "--http-port", 0, "--metrics-port", 0
    for flags in ("--control", first.control), ("--state-dir", tmp_path / "state"):
        refusal = run("lockond", *ports, *flags, code=1).stderr
        assert "in use by another daemon" in refusal and refusal.count("\n") == 1
    assert first.status()["pid"] == first.pid

    first.signal(signal.SIGKILL)
    first.wait(-signal.SIGKILL)
    second = lockond("--control", first.control, "--state-dir", tmp_path / "state")
    assert second.status()["pid"] == second.pid
    second.stop()
    assert not second.control.exists()

    second.control.write_text("precious")
    run("lockond", *ports, "--control", second.control, code=1)
    assert second.control.read_text() == "precious"


def test_status_shows_players_and_a_name_stays_text(lockond, spawn):
    server = lockond("--log-format", "json")
    spawn("lockon", "bots", server.address, "--players", 2, "--cheaters", 1, "--latency", "40ms",
          "--name", '<b>"\x1b[2J')
    wait_for(lambda: any(player["refusedClaims"] for player in arena(server)["players"]))
    wait_for(lambda: [player["pingMs"] >= 39 and player["loss"] < 0.5
                      for player in arena(server)["players"]] == [True, True])
    shown = server.ctl("status").stdout
    assert shown.count('<b>"') == 2 and "\x1b" not in shown + server.stderr
    assert sum(line["event"] == "joined" for line in json_lines(server.stderr)) == 2


def test_nothing_moves_during_a_pause(lockond, spawn):
    server = lockond(settings="{match: {timeLimit: 5 min}, targeting: {default: {lockTime: 2 s}}}")
    spectator = spawn("lockon", "spectate", server.address, "--json")
    spawn("lockon", "bots", server.address, "--players", 8)
    spectator.wait_for_text(r'"phase":\s*"acquiring"')
    server.ctl("pause")
    paused = arena(server)
    run_ticks(server, 60)
    later = arena(server)
    assert paused["phase"] == "paused" and later["secondsLeft"] == paused["secondsLeft"]
    server.ctl("resume")
    wait_for(lambda: arena(server)["secondsLeft"] < paused["secondsLeft"])
    wait_for(lambda: json_lines(spectator.stdout)[-1]["tick"] >= later["tick"])
    during = [line for line in json_lines(spectator.stdout)
              if paused["tick"] <= line["tick"] < later["tick"]]
    assert not {"lock", "attack", "launched", "damage"} & {line["type"] for line in during}
    states = [(line["actors"], line["projectiles"]) for line in during if line["type"] == "state"]
    assert len(states) > 10 and all(state == states[0] for state in states)
    server.ctl("restart")
    assert arena(server)["secondsLeft"] > paused["secondsLeft"] - 30
    server.ctl("end")
    assert arena(server)["phase"] == "ended"


def test_a_kick_lets_one_back_and_a_ban_outlasts_a_restart(lockond, spawn):
    server = lockond()
    bots = spawn("lockon", "bots", server.address, "--players", 2, "--json")
    wait_for(lambda: server.metric("lockon_inputs_total", state="applied") > 30)
    server.wait_for_players(2)
    server.ctl("kick", "bot-2", "--reason", "cool off")
    server.ctl("ban", "bot-1", "--reason", "forged claims")
    server.signal(signal.SIGKILL)
    bots.wait(code=1)
    assert "kicked by the operator: cool off" in bots.stdout
    assert "banned from this server: forged claims" in bots.stdout

    server.wait(-signal.SIGKILL)
    server = lockond("--control", server.control)
    assert "forged claims" in try_joining(server)
    assert try_joining(server, "--first", 2) == ""
    server.ctl("unban", "bot-1")
    server.ctl("ban", "--address", "127.0.0.0/8", "--for", "1h")
    assert "banned" in try_joining(server, "--first", 3)
    server.ctl("unban", "--address", "127.0.0.0/8")
    server.stop()
    assert try_joining(lockond("--control", server.control)) == ""


def test_an_absent_players_id_is_not_taken_for_anothers_number(lockond, spawn, secret):
    server = lockond("--secret-file", secret)
    spawn("lockon", "bots", server.address, "--players", 1, "--secret-file", secret)
    server.wait_for_players(1)
    with Caller(server.control) as caller:
        assert caller.ask({"verb": "kick", "player": 1})["error"]["code"] == "unknownPlayer"
        assert caller.ask({"verb": "ban", "player": "1"})["player"] == "1"
    assert server.ctl("ban", "--exact", 1).stdout == "banned 1\n"
    assert server.status()["players"] == 1
    assert server.ctl("ban", 1).stdout.startswith("banned bot-1")


def test_ctl_books_a_roster_as_large_as_an_arena(lockond, secret):
    server = lockond("--secret-file", secret, "--arena-size", 256)
    server.ctl("book", "m", *(f"--player=u{n}" for n in range(256)))
    assert len(arena(server)["players"]) == 256


def test_a_version_1_ban_file_is_read_at_start_and_on_a_reload(lockond, spawn, tmp_path):
    path = shutil.copy(BANS_VERSION_1, tmp_path / "bans.json")
    server = lockond("--state-dir", tmp_path)
    assert server.ctl("bans").stdout == (
        "bot-1: forged claims\n192.0.2.0/24 until 2100-01-01 00:00:00 UTC\n")
    bots = spawn("lockon", "bots", server.address, "--players", 1, "--first", 2)
    server.wait_for_players(1)
    path.write_text('{"version": 1, "bans": [{"player": "bot-2"}]}')
    server.ctl("reload")
    bots.wait(code=1)

    for text, cause in ('{"version": 1,\n"bans": [', "line 2"), ('{"version": 2}', "newer release"):
        path.write_text(text)
        assert cause in server.ctl("reload", code=1).stderr
    assert server.ctl("bans").stdout == "bot-2\n"
    server.stop()
    assert "bans.json" in run("lockond", "--port", 0, "--state-dir", tmp_path, code=2).stderr


def test_a_web_view_ends_with_its_match_or_with_a_ban(lockond, secret):
    server = lockond("--secret-file", secret, "--spectator-delay", "200ms")
    server.ctl("book", "m1")

    def watch(player, *flags):
        return Viewer(server.http_port, arena=1,
                      ticket=spectator_ticket(secret, "--player", player, *flags))

    banned, live = (watch(player, "--match", "m1", "--live") for player in ("u1", "u2"))
    delayed, unbound = watch("u3", "--match", "m1"), watch("u4")
    for viewer in banned, live, delayed, unbound:
        viewer.until("state")
    server.ctl("ban", "u1")
    assert "banned" in banned.dismissal().reason and "banned" in watch("u1").dismissal().reason
    server.ctl("end")
    assert live.dismissal().reason == delayed.dismissal().reason == "the match is over"
    assert "not for" in watch("u2", "--match", "m1", "--live").dismissal().reason
    server.stop()
    assert "stopping" in unbound.dismissal().reason


def test_a_ban_that_cannot_be_stored_is_not_made(lockond, tmp_path):
    server = lockond("--state-dir", tmp_path)
    (tmp_path / "bans.json").mkdir()
    assert "cannot write" in server.ctl("ban", "bot-1", code=1).stderr
    assert try_joining(server) == ""


def test_reloads_and_a_drain_under_64_bots_drop_nobody_early(lockond, spawn, secret, tmp_path):
    tuning = "{{match: {{results: 0 s}}, weapons: {{hornet: {{damage: {}}}}}}}".format
    server = lockond("--arenas", 4, "--secret-file", secret, "--spectator-delay", "1s",
                     "--record", tmp_path / "replays", settings=tuning(7))
    spectator = spawn("lockon", "spectate", server.address, "--json")
    bots = spawn("lockon", "bots", server.address, "--players", 64, "--secret-file", secret,
                 "--json")
    server.wait_for_players(64)
    for damage in 8, 9, 10, 11:
        server.settings.write_text(tuning(damage))
        assert server.ctl("reload").stdout == "reloaded\n"
    server.settings.write_text(tuning(13))
    server.signal(signal.SIGHUP)
    wait_for(lambda: server.metric("lockon_reloads_total", result="ok") == 5)

    drain = spawn("lockon", "ctl", "--control", server.control, "drain", "--wait")
    wait_for(lambda: server.status()["draining"])
    assert "(draining)" in server.ctl("book", "late", code=1).stderr
    spectator.wait_for_text(r'"amount":\s*13\b')
    server.ctl("end", "--arena", 4)
    assert "draining" in try_joining(server, "--secret-file", secret)
    assert server.metric("lockon_players") == 48 and drain.running
    for number in 1, 2, 3:
        server.ctl("end", "--arena", number)
    drain.wait()
    server.wait()
    bots.wait(code=None)
    report = json.loads(bots.stdout)
    assert (report["joined"], report["dropped"], report["switchSeqGaps"]) == (64, 0, 0)
    spectator.wait(code=None)
    assert any(line["type"] == "match" and line["phase"] == "ended"
               for line in json_lines(spectator.stdout))
    replays = list((tmp_path / "replays").iterdir())
    assert len(replays) == 4
    for replay in replays:
        run("lockon-lab", "replay", "verify", replay)


def test_a_drain_with_a_timeout_ends_what_still_runs(lockond, spawn):
    server = lockond()
    bots = spawn("lockon", "bots", server.address, "--players", 1)
    server.wait_for_players(1)
    server.ctl("drain", "--timeout", "200ms", "--wait")
    server.wait()
    bots.wait(code=1)
    assert "shutting down" in bots.stderr
    result, = server.control.with_suffix(".state").glob("results/*.json")
    assert json.loads(result.read_text())["end"] == "shutdown"


def test_a_reload_with_a_typo_names_file_and_line_and_keeps_the_old_settings(lockond):
    server = lockond(settings="match: {mode: duel}")
    server.settings.write_text("match:\n  mode: freeForAll\n  scoreLimt: 3\n")
    where = f"{server.settings}:3: "
    assert where in server.ctl("reload", code=1).stderr
    server.signal(signal.SIGHUP)
    wait_for(lambda: server.stderr.count(where) == 2)
    server.settings.unlink()
    assert "No such file" in server.ctl("reload", code=1).stderr
    assert arena(server)["mode"] == "duel"
    wait_for(lambda: server.metric("lockon_last_reload_failed") == 1)

    server.settings.write_text("{match: {mode: freeForAll}, tickRate: 30, arenaSize: 4}")
    answer = json.loads(server.ctl("reload", "--json").stdout)
    assert answer["needsRestart"] == ["tickRate", "arenas"]
    assert (arena(server)["mode"], server.status()["tickRate"]) == ("freeForAll", 60)
    assert server.metric("lockon_last_reload_failed") == 0


def test_a_reload_rotates_secrets_but_cannot_switch_tickets_off(lockond, secret, tmp_path):
    server = lockond(settings=f"secretFile: {secret}")
    old = shutil.copy(secret, tmp_path / "old")
    run("lockon", "ticket", "--add-secret", secret)
    secret.write_text(secret.read_text().splitlines()[-1])
    server.ctl("reload")
    assert try_joining(server, "--secret-file", secret) == ""
    assert "secret" in try_joining(server, "--secret-file", old)
    server.settings.write_text("name: lockon")
    assert "needs a restart" in server.ctl("reload", code=1).stderr
    assert "ticket" in try_joining(server)


def test_a_reload_does_not_wait_on_a_pipe(lockond, secret):
    server = lockond("--secret-file", secret)
    secret.unlink()
    os.mkfifo(secret)
    assert "read again" in server.ctl("reload", code=1).stderr
    server.stop()
