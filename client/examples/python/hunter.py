#!/usr/bin/python3
"""Joins a Lockon server, hunts the nearest enemy, and prints its own events as JSON lines.

Needs python3-enet, python3-msgpack and python3-nacl. A ticket is read from LOCKON_TICKET.
"""

import argparse
import contextlib
import functools
import itertools
import json
import math
import os
import sys
import time
from collections.abc import Iterator
from typing import Any

from connection import Closed, Connection
from world import Event, Row, World

ATTACK, LOCK, JUMP = 1 << 0, 1 << 1, 1 << 5
HARD, LOCKED, DEAD = 2, 2, 8  # of lockMode, lockPhase and action
KEEP_DISTANCE = 8 * 128


def distance(a: Row, b: Row) -> float:
    return math.hypot(*(a[axis] - b[axis] for axis in "xyz"))


def decide(world: World, number: int) -> list[Any]:
    """The input with that number."""
    actors = {row["id"]: row for row in world.rows("actors").values() if row["action"] != DEAD}
    me = actors.get(world.rows("own").get(0, {}).get("actorId", 0))
    if me is None:
        return []
    enemies = [row for row in actors.values()
               if row is not me and (row["team"] != me["team"] or me["team"] == 0)]
    nearest = min(enemies, key=functools.partial(distance, me), default=None)
    target = actors.get(me["lockTargetId"], nearest)

    # With nobody in sight, make for the middle of the map.
    dx, dy, dz = ((target or {"x": 0, "y": me["y"], "z": 0})[axis] - me[axis] for axis in "xyz")
    yaw, pitch = math.atan2(dz, dx), math.atan2(dy, math.hypot(dx, dz))
    # Weave on the way, which gets it round most walls, and circle once there.
    near = math.hypot(dx, dz) < KEEP_DISTANCE
    heading = yaw + (math.pi / 2 if near else math.sin(number / 50))

    pressed = JUMP if number % 120 == 0 else 0
    if me["lockMode"] != HARD:
        pressed |= LOCK if target and number % 10 == 0 else 0
    elif me["lockPhase"] == LOCKED and number % 30 == 0:
        pressed |= ATTACK
    values: list[Any] = [0, pressed, round(100 * math.cos(heading)), round(100 * math.sin(heading)),
                         round(100 * math.degrees(yaw)), round(100 * math.degrees(pitch))]
    if pressed & ATTACK:
        values += [0] * 6 + [[me["lockTargetId"], me["switchSeq"], world.tick, world.tick, 0]]
    return values


def hunt(connection: Connection, seconds: float) -> Iterator[Event]:
    """Plays for that long, and yields what this player does."""
    began = time.monotonic()
    for number in itertools.count(1):
        if number > seconds * connection.tick_rate:
            return
        connection.send_input(decide(connection.world, number))
        for event in connection.receive(began + number / connection.tick_rate):
            if event.get("playerId") == connection.player_id:
                yield event


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", metavar="HOST:PORT")
    parser.add_argument("--name", default="python")
    parser.add_argument("--seconds", type=float, default=math.inf)
    options = parser.parse_args()
    host, _, port = options.server.rpartition(":")
    if not host or not port.isdecimal() or not 0 < int(port) < 65536:
        parser.error("give the server as HOST:PORT, such as 127.0.0.1:7777")
    try:
        connection = Connection(host, int(port), options.name, os.environ.get("LOCKON_TICKET", ""))
        with contextlib.closing(connection), contextlib.suppress(KeyboardInterrupt):
            for event in hunt(connection, options.seconds):
                print(json.dumps(event), flush=True)
    except (Closed, OSError, ValueError) as failure:
        print(f"hunter.py: {ascii(str(failure))}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
