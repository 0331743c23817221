"""Effects and objects on a real server: a client that knows nothing of them, and the replay."""

import contextlib
import sys

from harness import ROOT, json_lines, run

sys.path.insert(0, str(ROOT / "client/examples/python"))
import connection  # noqa: E402
import hunter  # noqa: E402

# Whoever fires drops a flare, and whoever is hit burns.
SETTINGS = """
effects: {burn: {duration: 1 s, speedScale: 0.8, damage: {amount: 1, interval: 0.5 s}}}
objects:
  flare: {kind: decoy, radius: 10, chance: 0.5, speed: 8, lifetime: 2 s}
  cloud: {kind: smoke, radius: 1, posts: [[0, 30, 0]]}
weapons:
  hornet: {onHit: {effect: burn}, onUse: {spawn: flare}}
"""


def test_an_unaware_client_plays_on_and_the_replay_verifies_and_explains(lockond, spawn, tmp_path):
    server = lockond("--record", tmp_path, settings=SETTINGS)
    spectator = spawn("lockon", "spectate", server.address)
    spawn("lockon", "bots", server.address, "--players", 15)
    with contextlib.closing(connection.Connection("127.0.0.1", server.port, "ana")) as link:
        assert any(event["type"] == "damage" for event in hunter.hunt(link, 60))
    for text in "by its burn", "decoy #\\d+ had drawn it off":
        spectator.wait_for_text(text, 60)
    server.stop()

    [path] = tmp_path.glob("*.replay")
    run("lockon-lab", "replay", "verify", path)
    stream = json_lines(run("lockon-lab", "replay", "events", path, "--json").stdout)
    assert {"effect", "object", "diverted"} <= {message["type"] for message in stream}
    explained = run("lockon-lab", "replay", "explain", path).stdout
    assert "is diverted from" in explained and "had drawn it off its target" in explained
