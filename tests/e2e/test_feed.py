"""The spectator feed on both of its routes: what it sends, how late, and to whom."""

import http.client
import re
import socket
import urllib.error

import pytest
import websocket

from harness import PATIENCE_S, http_get, json_lines, run, wait_for
from viewers import Observer, Viewer, spectator_ticket

OPENING = ["map", "arena", "match", "state"]


def tick_of(daemon):
    return daemon.status()["arenas"][0]["tick"]


def printed(spectator):
    return wait_for(lambda: json_lines(spectator.stdout), "the spectator's first line")


def test_both_routes_open_with_the_map_and_then_carry_the_same_stream(lockond, spawn):
    daemon = lockond()
    spawn("lockon", "bots", daemon.address, "--players", 8)
    daemon.wait_for_players(8)
    spectator = spawn("lockon", "spectate", daemon.address, "--json")
    printed(spectator)
    viewer = Viewer(daemon.http_port, arena=1)
    viewer.until("damage")
    viewer.until("state")
    wait_for(lambda: printed(spectator)[-1]["tick"] > viewer.seen[-1]["tick"])

    for stream in viewer.seen, printed(spectator):
        assert [message["type"] for message in stream[:4]] == OPENING
    assert len(viewer.seen[3]["actors"]) == 8
    ticks = [message["tick"] for message in viewer.seen if message["type"] == "state"]
    assert {b - a for a, b in zip(ticks, ticks[1:])} == {3}
    assert viewer.seen[4:] == [message for message in printed(spectator)
                               if ticks[0] < message["tick"] <= ticks[-1]]

    daemon.stop()
    assert viewer.dismissal().code == 1001
    spectator.wait()


def test_not_even_the_first_message_is_newer_than_the_delay(lockond, spawn, secret):
    daemon = lockond("--secret-file", secret, "--spectator-delay", "2s")
    live = Viewer(daemon.http_port, ticket=spectator_ticket(secret, "--live"))
    ticket = spectator_ticket(secret, "--observer")
    # One joins before anything is old enough, and the others once the match is on.
    early = Viewer(daemon.http_port)
    live.until("state")
    spawn("lockon", "bots", daemon.address, "--players", 4, "--secret-file", secret)
    early.until("spawned")
    assert early.seen[-1]["tick"] <= tick_of(daemon) - 120

    for query in {}, {"ticket": ticket}, {"live": 1, "delay": 0}:
        viewer = Viewer(daemon.http_port, **query)
        viewer.until("state")
        assert max(message["tick"] for message in viewer.seen) <= tick_of(daemon) - 120
    for flags in [], ["--ticket", ticket]:
        stream = printed(spawn("lockon", "spectate", daemon.address, "--json", *flags))
        assert max(message["tick"] for message in stream) <= tick_of(daemon) - 120

    # What was held back is what the live view had, to the byte.
    first = live.until("lock")
    assert early.until("lock") == first


def test_only_a_live_ticket_skips_the_default_delay(lockond, spawn, secret):
    daemon = lockond("--secret-file", secret)
    delayed = spawn("lockon", "spectate", daemon.address, "--json")
    ticket = spectator_ticket(secret, "--live")
    before = tick_of(daemon)
    assert Viewer(daemon.http_port, ticket=ticket).until("state")["tick"] >= before - 1
    live = spawn("lockon", "spectate", daemon.address, "--json", "--ticket", ticket)
    assert int(live.wait_for_text(r'"state","tick":(\d+),')[1]) >= before - 1
    assert all(message["tick"] <= tick_of(daemon) - 1800 for message in json_lines(delayed.stdout))


def test_a_private_feed_takes_only_a_spectators_own_ticket(lockond, secret, tmp_path):
    daemon = lockond("--secret-file", secret, "--spectator-delay", "0s", "--arenas", 2,
                     settings="spectators: {private: true}")
    run("lockon", "ticket", "--new-secret", tmp_path / "other")
    ticket = spectator_ticket(secret)
    wrong = {
        "": "needs a ticket",
        "nonsense": "not a pass",
        spectator_ticket(tmp_path / "other", "--live"): "secret|sign",
        spectator_ticket(secret, "--arena", 2): "arena",
        ticket[:-8] + "A" * 8: "key",
        run("lockon", "ticket", "--secret-file", secret, "--name", "ana").stdout.strip(): "player",
    }
    for text, cause in wrong.items():
        viewer = Viewer(daemon.http_port, arena=1, ticket=text)
        refusal = viewer.dismissal()
        assert (refusal.code, viewer.seen) == (4403, [])
        assert re.search(cause, refusal.reason)
    assert Viewer(daemon.http_port, ticket=ticket).next()["type"] == "map"

    refused = run("lockon", "spectate", daemon.address, "--json", code=1)
    assert refused.stdout == "" and "ticket" in refused.stderr
    assert "arena 1" in run("lockon", "spectate", daemon.address, "--ticket", ticket,
                            "--duration", "500ms").stdout


def test_only_an_observers_camera_reaches_the_feed(lockond, spawn, secret):
    daemon = lockond("--secret-file", secret, "--spectator-delay", "0s")
    viewer = Viewer(daemon.http_port)
    impostor, observer = (Observer(spawn, daemon.address, spectator_ticket(secret, right))
                          for right in ("--live", "--observer"))
    impostor.look([9, 9, 9], [1, 0, 0])
    sent_at = tick_of(daemon)
    viewer.until("state", lambda state: state["tick"] > sent_at + 20)
    observer.look([1, 2, 3], [0, 0, -1], fov=70, playerId=5)
    viewer.until("camera")
    [camera] = [message for message in viewer.seen if message["type"] == "camera"]
    assert (camera["position"], camera["fov"], camera["playerId"]) == ([1, 2, 3], 70, 5)


def test_a_file_gives_a_fixed_camera_and_a_bad_pose_is_named(lockond, spawn, tmp_path):
    daemon = lockond()
    path, pose = tmp_path / "poses", '{"position": [0, 9, 30], "forward": [0, 0, -1]'
    for text, cause in {
        "": "no pose",
        pose + "}\n" + pose: "line 2: not a JSON object",
        '{"position": [1, 2, 3]}': "needs position and forward",
        pose + ', "up": [1e300, 0, 0]}': "up must be [x, y, z]",
        pose + ', "fov": 180}': "fov must be",
        pose + ', "playerId": "ana"}': "playerId must be",
        "x" * 5000: "longer than",
    }.items():
        path.write_text(text)
        assert cause in run("lockon", "spectate", daemon.address, "--camera", path, code=2).stderr

    path.write_bytes(f"\ufeff\r\n{pose}}}".encode())
    spawn("lockon", "spectate", daemon.address, "--camera", path)
    viewer = Viewer(daemon.http_port)
    for _ in range(3):
        camera = viewer.until("camera")
        assert (camera["position"], camera["up"], camera["fov"]) == ([0, 9, 30], [0, 1, 0], 60)


def test_each_match_opens_with_the_map_even_if_it_is_the_same(lockond, spawn):
    daemon = lockond(settings="match: {timeLimit: 200 ms, results: 100 ms, scoreLimit: 1}")
    viewer = Viewer(daemon.http_port)
    viewer.until("state")
    spawn("lockon", "bots", daemon.address, "--players", 2)
    match_ids = {""}
    for _ in range(2):
        match = viewer.until("match", lambda match: match["matchId"] not in match_ids)
        match_ids.add(match["matchId"])
        assert [m["type"] for m in viewer.seen if m["tick"] == match["tick"]][:2] == OPENING[:2]


def test_a_viewer_that_stops_reading_is_dropped_and_another_misses_nothing(lockond, spawn):
    daemon = lockond("--arena-size", 32, settings="spectators: {stateRate: 60}")
    spawn("lockon", "bots", daemon.address, "--players", 32, "--mix", "idler=1")
    daemon.wait_for_players(32)
    stalled = Viewer(daemon.http_port, receive_buffer=2048)
    reader = Viewer(daemon.http_port)
    reader.until("state", lambda state: state["tick"] % 20 == 0
                 and daemon.metric("lockon_web_drops_total") == 1)
    ticks = [message["tick"] for message in reader.seen if message["type"] == "state"]
    assert ticks == list(range(ticks[0], ticks[-1] + 1))
    assert daemon.metric("lockon_web_viewers") == 1
    stalled.socket.shutdown()


def test_bad_requests_are_answered_and_harm_nobody(lockond):
    daemon = lockond(settings="spectators: {maxWeb: 2}")
    viewer = Viewer(daemon.http_port)
    for arena in 0, 2, "x", "1x", -1, 2 ** 64 + 1, 1 - 2 ** 64, "":
        assert Viewer(daemon.http_port, arena=arena).dismissal().code == 4404
    assert Viewer(daemon.http_port, padding="x" * 5000, arena=2).dismissal().code == 4404
    for path, status in {"/nothing": 404, "/../../etc/passwd": 404, "/feed": 400}.items():
        with pytest.raises(urllib.error.HTTPError, match=str(status)):
            http_get(daemon.http + path)
    for junk in b"\0\xff" * 3000, b"GET /" + b"a" * 20000 + b" HTTP/1.1\r\n\r\n":
        with socket.create_connection(("127.0.0.1", daemon.http_port)) as link:
            link.sendall(junk)

    talker = Viewer(daemon.http_port)
    talker.next()
    assert "limit of 2" in Viewer(daemon.http_port).dismissal().reason
    talker.send(text="x" * 5000)
    wait_for(lambda: daemon.metric("lockon_web_viewers") == 1, "the talker to be closed")
    now = tick_of(daemon)
    viewer.until("state", lambda state: state["tick"] > now)


def test_only_the_feed_upgrades_and_an_offer_of_http_2_is_passed_over(lockond):
    daemon = lockond()
    offer = {"Upgrade": "h2c", "Connection": "Upgrade, HTTP2-Settings",
             "HTTP2-Settings": "AAMAAABk"}
    link = http.client.HTTPConnection("127.0.0.1", daemon.http_port, timeout=PATIENCE_S)
    for path, headers in ("/", offer), ("/stream/game.js", {}), ("/overlay.css", offer):
        link.request("GET", path, headers=headers)
        assert link.getresponse().read().decode() == http_get(daemon.http + path)
    link.close()

    def connect(path, **options):
        link = socket.create_connection(("127.0.0.1", daemon.http_port), PATIENCE_S)
        return websocket.create_connection(f"ws://127.0.0.1{path}", socket=link, **options)

    with pytest.raises(websocket.WebSocketBadStatusException, match="404"):
        connect("/")
    for inner_name in "listener", "pages":
        with pytest.raises(websocket.WebSocketConnectionClosedException):
            connect("/feed", subprotocols=[inner_name]).recv()


def test_spectate_names_what_went_wrong(lockond):
    daemon = lockond()
    assert "arena" in run("lockon", "spectate", daemon.address, "--arena", 2, code=1).stderr
    assert "--colour" in run("lockon", "spectate", daemon.address, "--colour", code=2).stderr
    assert "port" in run("lockon", "spectate", "127.0.0.1:99999", code=2).stderr


def test_terminal_escapes_in_a_name_reach_no_terminal(lockond, spawn, tmp_path):
    daemon = lockond("--record", tmp_path)
    spectators = [spawn("lockon", "spectate", daemon.address, *flags) for flags in ([], ["--json"])]
    for spectator in spectators:
        spectator.wait_for_text("arena")
    spawn("lockon", "bots", daemon.address, "--players", 1, "--name", "\x1b[2J\x9b\u202eeve\a")
    for spectator in spectators:
        spectator.wait_for_text("eve.*-1")
    daemon.stop()
    [path] = tmp_path.glob("*.replay")
    outputs = [spectator.stdout for spectator in spectators] + [
        daemon.stderr, run("lockon-lab", "replay", "events", path).stdout,
        run("lockon-lab", "replay", "explain", path, "--player", "zed", code=2).stderr]
    for text in outputs:
        assert "eve" in text and not re.search("[\x1b\x9b\u202e\a]", text)
