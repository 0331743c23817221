"""Real programs over real ENet, behind a bottleneck."""

import json
import random

from harness import wait_for
from relay import Relay
from relayed import RelayedPlayer


def own_status(server):
    return next(player for player in server.status()["arenas"][0]["players"]
                if player["name"] == "ana")


def test_a_narrow_link_is_fitted_without_drowning_and_is_set_free_when_it_widens(lockond, spawn):
    server = lockond("--arena-size", 32)
    spawn("lockon", "bots", server.address, "--players", 31)
    server.wait_for_players(31)
    with Relay(server.port, 0.02, down_bits_s=96e3, queue_s=2) as relay:
        link = RelayedPlayer(relay)

        def after_playing(condition):
            def step():
                link.play(0.5)
                return condition(own_status(server))
            return step

        # Sent everything, its inputs would be acknowledged two seconds late for good.
        wait_for(after_playing(lambda own: 4000 < own.get("limitBytesPerSecond", 0) < 24000
                               and link.unreceived_inputs < 20), "the fit")
        assert server.metric("lockon_narrow_links") >= 1
        assert server.metric("lockon_narrow_snapshots_total", state="skipped") > 0
        relay.down_bits_s = None
        wait_for(after_playing(lambda own: "limitBytesPerSecond" not in own), "the release")
    assert server.metric("lockon_session_drops_total", cause="badAck") == 0


def test_a_map_crosses_a_narrow_link_about_once(lockond, spawn):
    """Behind a long queue, ENet's own window has it all sent three times."""
    chance = random.Random(1)
    corners = [[chance.uniform(50, 400) for _ in "xyz"] for _ in range(2000)]
    boxes = [{"min": low, "max": [value + 0.1 + chance.random() for value in low]}
             for low in corners]
    floor = {"min": [-20, -1, -20], "max": [20, 0, 20]}
    server = lockond(settings=json.dumps(
        {"map": {"spawns": [{"position": [0, 0, 0]}], "boxes": [floor, *boxes]}}))

    def bytes_to_join(number, **link):
        with Relay(server.port, 0.04, **link) as relay:
            bot = spawn("lockon", "bots", relay.address, "--players", 1, "--first", number)
            server.wait_for_text(rf'{number}" joined')
            sent = relay.down_bytes
            bot.stop(code=None)
            return sent

    assert bytes_to_join(1, down_bits_s=128e3, queue_s=10) < 1.7 * bytes_to_join(2)
