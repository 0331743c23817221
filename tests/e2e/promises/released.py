"""The first release as tests/first-release builds it, and ways to compare it with today's."""

import os
from pathlib import Path

TOP = Path(os.environ["LOCKON_FIRST_RELEASE"])
SOURCE = TOP / "source"
EXAMPLES = SOURCE / "client" / "examples"
HEADERS = [SOURCE / part / "include" for part in ("common", "client/sdk", "server/embed")]
LOCKOND, LOCKON, LAB = (str(TOP / "bin" / name) for name in ("lockond", "lockon", "lockon-lab"))

# Small and deadly, so that a match has its kills within seconds.
YARD = """
match: {mode: teams, results: 0 s, spawnProtection: 0 s}
weapons: {hornet: {damage: 50}}
map:
  boxes: [{min: [-30, -1, -30], max: [30, 0, 30]}]
  spawns: [{position: [-7, 0, 0], team: 1}, {position: [7, 0, 0], yaw: 180, team: 2}]
"""


def leaves(value, path=()):
    """Each (path, value) at the bottom of a JSON document."""
    if isinstance(value, (dict, list)):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, key))
    else:
        yield path, value


def lost(old, new):
    """The values of the old document that the new one lacks or has changed."""
    return set(leaves(old)) - set(leaves(new))


def fields(document):
    """The path and the JSON type of each value, with all the items of a list taken together."""
    kinds = {bool: "boolean", int: "number", float: "number", str: "string"}
    return {(tuple(key for key in path if isinstance(key, str)), kinds[type(value)])
            for path, value in leaves(document) if value is not None}
