"""Pickups, zones and barriers on a real server: a client that knows nothing of them, and bots."""

import contextlib
import sys
import time

from harness import ROOT, json_lines, run

sys.path.insert(0, str(ROOT / "client/examples/python"))
import connection  # noqa: E402

CORRIDOR = """
map:
  boxes: [{min: [-20, -1, -20], max: [20, 0, 20]}]
  spawns: [{position: [0, 0, 0]}]
objects: {door: {kind: barrier, size: [0.1, 9, 40], posts: [[3, 4, 0]]}}
"""

CLUTTER = """
match: {fill: 8}
objects:
  crate: {kind: barrier, size: [2, 3, 2], health: 20, lifetime: 4 s}
  pack: {kind: pickup, health: 25, respawn: 1 s, posts: [[-15, 0.9, 0], [15, 0.9, 0]]}
  half: {kind: zone, size: [30, 30, 64], posts: [[-15, 0, 0]]}
weapons: {hornet: {onEnd: {spawn: crate}}}
"""


def test_a_client_that_knows_no_objects_is_stopped_by_a_door(lockond):
    server = lockond(settings=CORRIDOR)
    places = []
    with contextlib.closing(connection.Connection("127.0.0.1", server.port, "ana")) as link:
        began = time.monotonic()
        for number in range(1, 60 * link.tick_rate):
            link.send_input([0, 0, 100, 0])
            list(link.receive(began + number / link.tick_rate))
            places += [row["x"] / 128 for row in link.world.rows("actors").values()]
            if sum(x > 2.5 for x in places) > link.tick_rate:
                break
    assert 2.5 < max(places) < 2.6


def test_fillers_and_bots_play_among_them_and_the_replay_verifies(lockond, spawn, tmp_path):
    server = lockond("--record", tmp_path, settings=CLUTTER)
    spectator = spawn("lockon", "spectate", server.address)
    spawn("lockon", "bots", server.address, "--players", 4)
    for text in "enters half", "breaks crate", "takes pack":
        spectator.wait_for_text(text, 90)
    server.stop()

    [path] = tmp_path.glob("*.replay")
    run("lockon-lab", "replay", "verify", path)
    stream = json_lines(run("lockon-lab", "replay", "events", path, "--json").stdout)
    assert {"entered", "broken", "taken"} <= {message.get("change") for message in stream}
