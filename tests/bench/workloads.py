"""The runs that `compare` is made of. Each returns its figures by name, and whether it was valid.

`server` and `generator` are the directories of the builds whose lockond and lockon to run.
"""

import contextlib
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import BUILD, ROOT, Daemon, Process, run  # noqa: E402

COLYSEUS = Path(__file__).resolve().parent / "colyseus"
WARM_UP_S = 4
FEED_DELAY_S = 30  # the default of a server with a secret


def first_release():
    """Its directory, built now if need be."""
    built = subprocess.run([ROOT / "tests/first-release"], check=True, stdout=subprocess.PIPE,
                           text=True)
    return Path(built.stdout.strip())


class Testbed:
    """A server with tickets, sealing and culling, and the generators that play on it."""

    def __init__(self, stack, server, arenas, arena_size, pinned):
        self.stack, self.pinned, self.players = stack, pinned, 0
        self.top = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="lockon-")))
        self.secret = self.top / "secret"
        run("lockon", "ticket", "--new-secret", self.secret)
        self.server = Daemon(self.top / "server", "--secret-file", self.secret, "--arenas", arenas,
                             "--arena-size", arena_size, executable=server / "bin/lockond",
                             **self.on_core(0))
        stack.callback(self.server.close)
        self.server.wait_until_ready()

    def on_core(self, index):
        core = sorted(os.sched_getaffinity(0))[index]
        return {"preexec_fn": lambda: os.sched_setaffinity(0, [core])} if self.pinned else {}

    def add_bots(self, players, *flags, generator=BUILD):
        bots = Process(self.top / f"bots-{self.players}", str(generator / "bin/lockon"), "bots",
                       self.server.address, "--players", players, "--first", self.players + 1,
                       "--json", "--secret-file", self.secret, *flags, **self.on_core(-1))
        self.stack.callback(bots.close)
        self.players += players
        self.server.wait_for_players(self.players)
        return bots


@contextlib.contextmanager
def testbed(server, players, arena_size=16, pinned=False):
    with contextlib.ExitStack() as stack:
        yield Testbed(stack, server, -(-players // arena_size), arena_size, pinned)


def report_of(bots):
    bots.stop(code=None)
    return json.loads(bots.stdout)


def is_sustained(report):
    snapshots = report["snapshots"]
    return snapshots["received"] >= 0.97 * snapshots["expected"] and not report["failures"]


def play(server, players, seconds, arena_size=16, latency="0", pinned=False, generator=BUILD):
    with testbed(server, players, arena_size, pinned) as s:
        bots = s.add_bots(players, "--latency", latency, generator=generator)

        def counters():
            return (s.server.metric("lockon_ticks_total"),
                    s.server.metric("lockon_ticks_late_total"),
                    time.monotonic(), s.server.cpu_seconds, bots.cpu_seconds)

        time.sleep(WARM_UP_S)
        before = counters()
        time.sleep(seconds)
        ticks, late, elapsed, cpu, bot_cpu = (now - then for now, then in zip(counters(), before))
        resident = s.server.resident_bytes
        report = report_of(bots)
    played_s = report["traffic"]["playerMicroseconds"] / 1e6
    return {"valid": is_sustained(report), "cpu_us": cpu * 1e6 / players / ticks,
            "bot_cpu_us": bot_cpu * 1e6 / players / ticks, "core_percent": 100 * cpu / elapsed,
            "tick_hz": ticks / elapsed, "late_percent": 100 * late / ticks,
            "rss_mib": resident / 2**20, "down_kb_s": report["downBytesPerPlayerSecond"] / 1000,
            "attacks_s": report["honestAttacks"]["sent"] / played_s}


def full_feed(server):
    """Plays until the delayed feed holds nothing but play."""
    return play(server, 256, FEED_DELAY_S)


def idle(server, seconds):
    with testbed(server, 256) as s:
        time.sleep(WARM_UP_S)
        began, cpu = time.monotonic(), s.server.cpu_seconds
        time.sleep(seconds)
        return {"valid": True, "rss_mib": s.server.resident_bytes / 2**20,
                "core_percent": 100 * (s.server.cpu_seconds - cpu) / (time.monotonic() - began)}


def narrow_link(server):
    """Eight of an arena's 64 are behind 128 kbit/s, from their first input on.

    The others have good links, so that the fight is as busy as ever.
    """
    with testbed(server, 64, arena_size=64) as s:
        others = s.add_bots(56)
        bots = s.add_bots(8, "--bandwidth", "128kbit")
        time.sleep(20)
        report, rest = report_of(bots), report_of(others)
    return {"valid": not report["failures"] and is_sustained(rest),
            "latency_ms": report["inputLatencyMs"]["p50"],
            "latency_p99_ms": report["inputLatencyMs"]["p99"],
            "snapshots_s": report["snapshots"]["received"] * 1e6
            / report["traffic"]["playerMicroseconds"]}


def changing_ports(server):
    """The longest that play stood still for any of 16 players, each of whom moves a few times."""
    with testbed(server, 16) as s:
        bots = s.add_bots(16, "--rebind", "2s")
        time.sleep(6)
        report = report_of(bots)
    made, outages = report["portChanges"]["made"], report["portChanges"]["outageMs"]
    followed = sum(count for _, count in outages["histogramUs"])
    return {"valid": made >= 16 and not report["failures"], "changes": made,
            "resume_s": outages["max"] / 1000 if followed == made else math.inf}


def program(name, *arguments, **options):
    return json.loads(run(str(BUILD / "tests/bin" / name), *arguments, **options).stdout)


def floor(name, *arguments):
    found = program(name, *arguments)
    return {"valid": found["sustained"], "cpu_us": found["cpu_us_per_player_tick"]}


def feel(build):
    """With that build's server and its client library."""
    found = program("bench_feel", build / "bin/lockond",
                    env={**os.environ, "LD_LIBRARY_PATH": str(build / "lib")})
    return {"valid": True, **{key: found[key] for key in ("shot_frames", "lunge_frames")}}


def colyseus(node, players, seconds):
    found = json.loads(run(node, "run.js", "--players", players, "--seconds", seconds,
                           cwd=COLYSEUS).stdout)
    return {"valid": found["sustained"], "cpu_us": found["cpu_us_per_player_tick"],
            "rss_mib": found["rss_mib"], "down_kb_s": found["down_bytes_per_client_s"] / 1000}


def prepare_colyseus(node):
    """Returns the path of a Node that can run it, or None."""
    node = shutil.which(node)
    if not node or int(re.search(r"\d+", run(node, "--version").stdout)[0]) < 22:
        print("Colyseus is left out: it needs Node 22 or newer (--node)", file=sys.stderr)
        return None
    if not (COLYSEUS / "node_modules").exists():
        path = f"{Path(node).parent}{os.pathsep}{os.environ['PATH']}"
        subprocess.run(["npm", "ci", "--silent"], cwd=COLYSEUS, check=True,
                       env={**os.environ, "PATH": path})
    return node
