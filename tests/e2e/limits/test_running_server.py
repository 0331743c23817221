"""A server that is filled to a limit and pushed past it, and must then still serve."""

import contextlib
import json
import os
import resource
import socket
import tempfile
from pathlib import Path

import pytest
from websocket import ABNF

from caps import assert_cost_follows_size, attempt, names, sparse, write
from harness import PATIENCE_S, ROOT, json_lines, wait_for
from mocks import Backend, Caller
from viewers import Viewer


def refusal(answer):
    assert not answer["ok"]
    return "{code}: {message}".format(**answer["error"])


def test_every_arena_can_be_booked_and_one_more_cannot(server, secret):
    def cost(n):
        daemon = server("--arenas", n, "--secret-file", secret)
        with Caller(daemon.control) as caller:
            caller.socket.sendall(b"".join(
                json.dumps({"verb": "book", "matchId": name}).encode() + b"\n"
                for name in names(n + 1)))
            assert [caller.answer()["arena"] for _ in range(n)] == list(range(1, n + 1))
            assert refusal(caller.answer()).startswith("full")
        assert [arena["matchId"] for arena in daemon.status()["arenas"]] == names(n)
        cpu_s = daemon.cpu_seconds
        daemon.stop()
        assert len(list(daemon.control.parent.glob("*.state/results/*.json"))) == n
        return cpu_s

    assert_cost_follows_size("arenas", cost(26), cost(256))


def test_the_largest_arena_plays_and_its_replay_verifies(server, spawn, tmp_path):
    daemon = server("--arena-size", 256, "--record", tmp_path, settings="""
        extends: [classes, bestiary]
        maxProjectiles: 16384
        rules: {maxObjects: 4096}
        enemies: {crowd: {class: ranger, count: 768}}""")
    spawn("lockon", "bots", daemon.address, "--players", 256, "--mix", "idler")
    daemon.wait_for_players(256)
    Viewer(daemon.http_port).until("state", lambda state: len(state["actors"]) == 1024)
    daemon.stop()
    replay, = tmp_path.glob("*.replay")
    attempt("lockon-lab", "replay", "verify", replay)
    events = json_lines(attempt("lockon-lab", "replay", "events", replay, "--json").stdout)
    assert len([event for event in events if event["type"] == "spawned"]) >= 1024


def test_256_players_are_seated_and_one_more_is_told_why_not(server):
    daemon = server("--arena-size", 256)
    done = attempt("lockon", "bots", daemon.address, "--players", 257, "--duration", "2s",
                   "--mix", "idler", "--json", code=1)
    assert json.loads(done.stdout)["joined"] == 256
    assert "256" in done.stdout + done.stderr


def test_matches_that_memory_cannot_hold_are_refused_and_the_others_play_on(server, spawn):
    daemon = server("--arenas", 256, "--arena-size", 256, "--set", "maxProjectiles=16384",
                    memory_mib=160)
    first = spawn("lockon", "bots", daemon.address, "--arena", 1, "--players", 1)
    daemon.wait_for_players(1)
    for arena in range(2, 12):
        spawn("lockon", "bots", daemon.address, "--arena", arena, "--players", 1)
    daemon.wait_for_text("no match: out of memory")
    tick = daemon.status()["arenas"][0]["tick"]
    wait_for(lambda: daemon.status()["arenas"][0]["tick"] > tick + 10)
    assert first.running and daemon.status()["arenas"][0]["phase"] == "playing"


def test_the_last_ban_is_kept_and_one_more_is_refused(server, tmp_path):
    def fill(n):
        (state := tmp_path / str(n)).mkdir()
        write(state / "bans.json", {"version": 1, "bans": [{"player": k} for k in names(n - 1)]})
        daemon = server("--state-dir", state)
        with Caller(daemon.control) as caller:
            assert caller.ask({"verb": "ban", "player": f"n{n - 1}"})["ok"]
            assert caller.ask({"verb": "reload"})["ok"]
            assert [ban["player"] for ban in caller.ask({"verb": "bans"})["bans"]] == names(n)
        return daemon, daemon.cpu_seconds

    (_, tenth_s), (daemon, whole_s) = fill(1000), fill(10000)
    assert_cost_follows_size("bans", tenth_s, whole_s)
    stored = (tmp_path / "10000" / "bans.json").read_bytes()
    assert "10,000" in daemon.ctl("ban", "more", code=1).stderr
    assert (tmp_path / "10000" / "bans.json").read_bytes() == stored
    daemon.ctl("ban", "n7", "--reason", "again")
    daemon.ctl("unban", "n7")
    daemon.ctl("ban", "more")


REQUESTS = {
    "id": (64, lambda n: {"verb": "ban", "player": "w" * n}),
    "reason": (128, lambda n: {"verb": "ban", "player": "ana", "reason": "w" * n}),
    "match": (64, lambda n: {"verb": "book", "matchId": "w" * n}),
    "roster": (256, lambda n: {"verb": "book", "matchId": f"m{n}", "roster": names(n)}),
}


@pytest.mark.parametrize("name", REQUESTS)
def test_a_field_of_a_request_is_refused_past_its_limit(name, server, secret):
    most, request = REQUESTS[name]
    with Caller(server("--arena-size", 256, "--secret-file", secret).control) as caller:
        for n in (most + 1, most * 10):
            assert str(most) in refusal(caller.ask(request(n)))
        assert caller.ask(request(most))["ok"]


def test_the_control_socket_may_have_a_path_of_107_bytes(server):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        path = f"{folder}/".ljust(107, "s")
        daemon = server("--control", path)
        assert daemon.status()["pid"] == daemon.pid and Path(path).is_socket()
        daemon.stop()
        for size, cause in (108, "107 bytes"), (1070, "1023 bytes"):  # the limit of any path
            done = attempt("lockond", "--check", "--control", path.ljust(size, "s"), code=2)
            assert cause in done.stderr


def test_a_line_of_128_kib_is_answered_and_a_longer_one_refused(server):
    daemon = server()
    with Caller(daemon.control) as caller:
        assert caller.ask(b'{"verb": "bans"}'.ljust((128 << 10) - 1))["ok"]  # and its line feed
        assert refusal(caller.ask(b"[" * 100000)).startswith("malformed")
    for size in (128 << 10, 1280 << 10):
        with Caller(daemon.control) as caller:
            with contextlib.suppress(ConnectionError):
                caller.socket.sendall(b'{"verb": "bans"}'.ljust(size) + b"\n")
            assert "128 KiB" in refusal(caller.answer())


def thread_cpu_s(daemon, name):
    task, = (task for task in Path(f"/proc/{daemon.pid}/task").iterdir()
             if (task / "comm").read_text().strip() == name)
    return sum(map(int, (task / "stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")


def assert_cost_is_level(what, tenth_s, whole_s):
    """For the same work beside ten times as many files."""
    print(f"\n{what}: {tenth_s:.3f} s for a tenth, {whole_s:.3f} s for the whole", end=" ")
    assert whole_s <= 3 * tenth_s + 0.2


def spool_of(folder, n, booked):
    (folder / "results").mkdir(parents=True)
    for i in range(n):
        write(folder / "results" / f"result-20200101T{i:09}Z-{i:016x}.json",
              {"version": 1, "matchId": f"old{i}", "booked": booked})
    return folder


def test_a_full_spool_makes_room_for_each_result(server, secret, tmp_path):
    def cost(n):
        state = spool_of(tmp_path / str(n), n, booked=False)
        daemon = server("--state-dir", state, "--secret-file", secret, "--arenas", 50,
                        "--set", f"results.keep={n}")
        before_s = thread_cpu_s(daemon, "lockon-spool")
        with Caller(daemon.control) as caller:
            for name in names(50):
                assert caller.ask({"verb": "book", "matchId": name})["ok"]
                assert caller.ask({"verb": "end", "matchId": name})["ok"]
        wait_for(lambda: daemon.metric("lockon_results_rolled_over_total") == 50)
        kept = sorted(path.name for path in (state / "results").iterdir())
        assert len(kept) == n and f"T{50:09}Z" in kept[0]
        return thread_cpu_s(daemon, "lockon-spool") - before_s

    assert_cost_is_level("results in a full spool", cost(1000), cost(10000))


def test_a_backlog_of_results_is_delivered_whole(server, secret, tmp_path):
    def cost(n):
        state = spool_of(tmp_path / str(n), n, booked=True)
        with Backend() as backend:
            daemon = server("--state-dir", state, "--secret-file", secret, "--set",
                            f"results.url={backend.url}", "--set", f"results.keep={n}")
            assert "results" in daemon.ctl("book", "more", code=1).stderr
            backend.listen()
            wait_for(lambda: len(backend.calls) >= n, "the results", timeout=300)
        assert len({call.body for call in backend.calls}) == n
        daemon.ctl("book", "more")
        cpu_s = daemon.cpu_seconds
        daemon.stop()
        return cpu_s

    assert_cost_follows_size("backlog", cost(200), cost(2000))


def test_a_result_is_posted_to_a_url_of_1023_bytes(server, secret, tmp_path):
    with Backend() as backend:
        backend.judge = lambda request, body: 200
        backend.listen()

        def flags(size):
            return ("--state-dir", tmp_path, "--secret-file", secret,
                    "--set", "results.url=" + f"{backend.url}?key=".ljust(size, "w"))

        for size in (1024, 10230):
            assert "1023" in attempt("lockond", "--check", *flags(size), code=2).stderr
        daemon = server(*flags(1023))
        daemon.ctl("book", "m")
        daemon.ctl("end", "m")
        call, = wait_for(lambda: backend.calls, "the result")
    assert len(f"http://{call.headers['Host']}{call.path}") == 1023


def test_walk_ins_stop_at_1024_results_that_the_disk_refuses(server, spawn, tmp_path):
    daemon = server("--state-dir", tmp_path, "--arenas", 64, "--arena-size", 1,
                    "--set", "results.keep=10000",
                    settings="match: {fill: 2, warmup: 0 s, timeLimit: 0.1 s, results: 0 s}")
    (tmp_path / "results").touch()
    bots = spawn("lockon", "bots", daemon.address, "--players", 64, "--mix", "idler")
    wait_for(lambda: daemon.metric("lockon_matches_total") >= 1024
             and daemon.metric("lockon_matches_open") == 0, "the matches to stop", timeout=120)
    played = daemon.metric("lockon_matches_total")
    # The spool is asked every 0.1 s, which is a whole match here, and those under way are finished.
    assert played <= 1024 + 3 * 64
    bots.close()
    (tmp_path / "results").unlink()
    wait_for(lambda: len(list(tmp_path.glob("results/*.json"))) == played, "them all", timeout=120)
    spawn("lockon", "bots", daemon.address, "--players", 1, "--mix", "idler")
    wait_for(lambda: daemon.metric("lockon_matches_total") > played, "another match")


def test_a_result_lists_1024_leavers_and_counts_the_rest(server, spawn, tmp_path):
    daemon = server("--state-dir", tmp_path, "--arena-size", 65,
                    settings="match: {mode: freeForAll, timeLimit: 3600 s}")
    spawn("lockon", "bots", daemon.address, "--players", 1, "--mix", "idler", "--name", "stayer")
    daemon.wait_for_players(1)

    def visit(first):
        bots = spawn("lockon", "bots", daemon.address, "--players", 64, "--mix", "idler",
                     "--name", "w" * 40, "--first", first)
        daemon.wait_for_players(65)
        tick = daemon.status()["arenas"][0]["tick"]
        wait_for(lambda: daemon.status()["arenas"][0]["tick"] > tick + 5)
        bots.stop(code=None)
        daemon.wait_for_players(1)

    for first in range(1, 1153, 64):
        visit(first)
    visit(1)  # these are remembered, and so are not counted twice
    daemon.stop()
    result, = (json.loads(path.read_text()) for path in tmp_path.glob("results/*.json"))
    assert sorted(result["leavers"]) == sorted(f"{'w' * 40}-{i + 1}" for i in range(1024))
    assert result["unlistedLeavers"] == 128 and len(result["players"]) == 1025


def test_a_directory_of_many_replays_is_cut_to_its_size(server, spawn, tmp_path):
    def cost(n):
        (folder := tmp_path / str(n)).mkdir()
        start = (ROOT / "tests/fixtures/format-1.replay").read_bytes()[:64]
        paths = [sparse(write(folder / f"20200101T{i:06}Z-m.replay", start), 1 << 20)
                 for i in range(n)]
        daemon = server("--record", folder, "--set", f"record.keepMiB={n - 100}",
                        "--arenas", 50, "--arena-size", 1,
                        settings="match: {fill: 2, timeLimit: 1 s, results: 0 s}")
        wait_for(lambda: not paths[0].exists(), "the oldest to go")
        assert sorted(folder.iterdir()) == paths[100:]
        before_s = thread_cpu_s(daemon, "recorder")
        bots = spawn("lockon", "bots", daemon.address, "--players", 50)
        wait_for(lambda: len(list(folder.glob("*walk-in*"))) > 50, "a replay of each arena")
        cpu_s = thread_cpu_s(daemon, "recorder") - before_s
        bots.close()
        daemon.stop()
        assert not paths[100].exists()
        return cpu_s

    assert_cost_is_level("replays in a full directory", cost(1000), cost(10000))


def test_a_thousand_web_spectators_watch_and_one_more_is_told_why_not(server):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    daemon = server(settings="spectators: {stateRate: 1}")
    viewers = [Viewer(daemon.http_port) for _ in range(1000)]
    assert all(viewer.until("state") for viewer in viewers)
    dismissed = Viewer(daemon.http_port).dismissal()
    assert dismissed.code == 4503 and "1000" in dismissed.reason
    assert daemon.status()["spectators"] == 1000


UPGRADE = (b"GET /feed HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
           b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n")


def test_ten_thousand_web_spectators_are_admitted_if_the_settings_allow(server):
    """The delay keeps them waiting, since it is their places that are tried and not the feed."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if most < 11000:
        pytest.skip("the limit on open files is too low")
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, most))  # as a shell leaves it
    daemon = server("--spectator-delay", "600s", settings="spectators: {maxWeb: 10000}")
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with contextlib.ExitStack() as stack:
        for _ in range(100):
            links = [stack.enter_context(socket.create_connection(
                ("127.0.0.1", daemon.http_port), PATIENCE_S)) for _ in range(100)]
            for link in links:
                link.sendall(UPGRADE)
            assert all(link.recv(12) == b"HTTP/1.1 101" for link in links)
        dismissed = Viewer(daemon.http_port).dismissal()
        assert dismissed.code == 4503 and "10000" in dismissed.reason
        assert daemon.status()["spectators"] == 10000
        print(f"\nweb spectators: {daemon.cpu_seconds:.3f} s, {daemon.resident_bytes >> 20} MiB",
              end=" ")
    wait_for(lambda: daemon.status()["spectators"] == 0)


def test_room_for_100000_web_spectators_costs_little_until_they_come(server):
    usual, largest = (server("--set", f"spectators.maxWeb={n}") for n in (1000, 100000))
    assert Viewer(largest.http_port).until("state")
    assert largest.resident_bytes < usual.resident_bytes + (16 << 20)


def test_spectators_fill_their_places_on_the_game_port(server):
    done = attempt("lockon", "bots", server().address, "--players", 65, "--mix", "spectator",
                   "--duration", "1s", "--json", code=1)
    assert json.loads(done.stdout)["joined"] == 64 and "64" in done.stderr


def test_a_spectator_may_send_256_bytes(server):
    daemon = server()
    quiet = Viewer(daemon.http_port)
    for _ in range(3):
        quiet.socket.send("w" * 256)
    for pieces in ([257], [2560], [200, 200]):
        loud = Viewer(daemon.http_port)
        for i, size in enumerate(pieces):
            opcode = ABNF.OPCODE_CONT if i else ABNF.OPCODE_TEXT
            loud.socket.send_frame(ABNF.create_frame("w" * size, opcode, int(i == len(pieces) - 1)))
        while (frame := loud.socket.recv_frame()).opcode != ABNF.OPCODE_CLOSE:
            pass
        assert int.from_bytes(frame.data[:2], "big") == 1009 and b"256" in frame.data
    wait_for(lambda: daemon.status()["spectators"] == 1)
    assert quiet.until("state")


def answer_to(port, request):
    with socket.create_connection(("127.0.0.1", port), PATIENCE_S) as link:
        with contextlib.suppress(ConnectionError):
            link.sendall(request.encode())
            return link.recv(4096).decode(errors="replace")
    return ""


@pytest.mark.parametrize("port, path", [("http_port", "/arenas"), ("metrics_port", "/healthz")])
def test_a_request_may_have_8_kib_of_headers(port, path, server):
    daemon = server()
    for form in ("GET {}?{} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n",
                 "GET {} HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: {}\r\n\r\n",
                 "GET {} HTTP/1.1\r\nHost: 127.0.0.1\r\nX-Note: {}\r\n\r\n"):
        answers = [answer_to(getattr(daemon, port), form.format(path, "w" * size))[:12]
                   for size in (82000, 8200, 7900)]
        assert answers == ["", "", "HTTP/1.1 200"]
