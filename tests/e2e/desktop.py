"""For the clients with a window: a virtual X display to work, and dummies to shoot at."""

import os
import struct
from pathlib import Path

from harness import json_lines, run, wait_for

GOLD = (255, 212, 76)  # of a lock, and of the reason that a connection ended

RANGE = """
match: {mode: training, teams: [players, dummies]}
map:
  boxes: [{min: [-20, -1, -20], max: [20, 0, 20]}]
  spawns: [{position: [-6, 0, 0], team: 1}]
targeting: {default: {lockTime: 0.2 s}}
classes:
  dummy: {playable: false, health: 10000, loadout: [sabre], movement: {speed: 0}}
enemies:
  dummy: {class: dummy, count: 2, posts: [[6, 0, 0], [6, 0, 5]], noticeRange: 0}
"""


class Range:
    """A daemon with two dummies, one ahead of the spawn point, and a spectator of it."""

    def __init__(self, lockond, spawn, secret=None, settings=RANGE):
        flags, watching = [], []
        if secret:
            flags = ["--secret-file", secret, "--spectator-delay", "0s"]
            ticket = run("lockon", "ticket", "--secret-file", secret, "--name", "eye",
                         "--role", "spectator").stdout
            watching = ["--ticket", ticket.strip()]
        self.daemon = lockond(*flags, settings=settings)
        self.spectator = spawn("lockon", "spectate", self.daemon.address, "--json", *watching)
        self.spectator.wait_for_text('"match"')

    def wait_for(self, kind, **fields):
        """The first object of the stream that has this type and these fields."""
        def find():
            return next((line for line in json_lines(self.spectator.stdout)
                         if {"type": kind, **fields}.items() <= line.items()), None)
        return wait_for(find, f"{kind} with {fields}")

    def dummy_at(self, z):
        def find():
            return next((actor["id"] for line in json_lines(self.spectator.stdout)
                         for actor in line.get("actors", ())
                         if actor["team"] == "dummies" and round(actor["position"][2]) == z), None)
        return wait_for(find, "the dummies")


class Desktop:
    def __init__(self, spawn, directory, width=560, height=350):
        self.pictures = os.environ.get("LOCKON_SCREENSHOTS")
        self.size = f"{2 * width}x{2 * height}" if self.pictures else f"{width}x{height}"
        self.screen_file = directory / "Xvfb_screen0"
        server = spawn("Xvfb", "-displayfd", 1, "-screen", 0, f"{self.size}x24", "-noreset",
                       "-fbdir", directory, "-nolisten", "tcp", "-nolisten", "unix")
        self.env = {
            "PATH": os.environ["PATH"], "HOME": str(directory), "XDG_RUNTIME_DIR": str(directory),
            "LANG": "C.UTF-8", "DISPLAY": ":" + server.wait_for_text(r"^(\d+)\n")[1],
            "SDL_AUDIODRIVER": "dummy",
            # Mesa keeps memory past the end, and is unloaded before a leak could be put down to it.
            "ASAN_OPTIONS": "detect_leaks=0",
        }

    def do(self, *words, code=0):
        """Runs xdotool."""
        return run("xdotool", *words, env=self.env, code=code).stdout

    def focus(self, title):
        """Waits for a window whose title matches, and gives it the keyboard."""
        window = wait_for(
            lambda: self.do("search", "--onlyvisible", "--name", title, code=None).split(),
            f"a window named {title!r}")[0]
        self.do("windowfocus", window)

    def pixels(self, left=0.0, top=0.0, right=1.0, bottom=1.0):
        """The (red, green, blue) of each pixel between these shares of the screen."""
        xwd = self.screen_file.read_bytes()
        header = struct.unpack_from(">25I", xwd)
        width, height, row_bytes, colours = header[4], header[5], header[12], header[19]
        for y in range(int(top * height), int(bottom * height)):
            start = header[0] + 12 * colours + y * row_bytes
            row = xwd[start + 4 * int(left * width):start + 4 * int(right * width)]
            yield from zip(row[2::4], row[1::4], row[0::4])

    def screenshot(self, name):
        """Saves the screen as NAME.ppm, if LOCKON_SCREENSHOTS names a directory."""
        if not self.pictures:
            return
        Path(self.pictures).mkdir(parents=True, exist_ok=True)
        head = f"P6 {self.size.replace('x', ' ')} 255\n".encode()
        Path(self.pictures, f"{name}.ppm").write_bytes(head + b"".join(map(bytes, self.pixels())))

    def count(self, colour, *region, within=60):
        """How many pixels are about that colour."""
        red, green, blue = colour
        return sum(abs(r - red) + abs(g - green) + abs(b - blue) < within
                   for r, g, b in self.pixels(*region))

    def wait_for_colour(self, colour, *region, within=60):
        wait_for(lambda: self.count(colour, *region, within=within) >= 12, f"{colour} in {region}")
