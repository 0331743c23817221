"""Streams that a test makes up, and a stand-in for the WebSocket that plays them to the overlay."""

import math

# Hard to lay out: wide, narrow, joined, right to left, piled with accents, or a twin.
HARD_NAMES = ["张伟", "W" * 28, "Alex", "Alex", "Sam ", "👨‍👩‍👧‍👦" * 2, "عبد الرحمن بن عبد العزيز",
              "i", "Z" + "\u0301\u0316" * 12 + "algo",
              "A name of many short words, and then some", "2"]

# `play(messages)` gives the page those. `step()` repeats their last state and draws a frame a
# moment later, so that no test waits for the overlay's own clock.
PLAYER = """
let socket, paint, state, skippedMs = 0;
const now = performance.now.bind(performance);
performance.now = () => now() + skippedMs;
requestAnimationFrame = (callback) => paint = callback;
WebSocket = class { constructor() { socket = window.socket = this; } send() {} close() {} };
const send = (message) => socket.onmessage({ data: JSON.stringify(message) });
window.step = (ms = 500) => {
    if (state) send(state);
    skippedMs += ms;
    paint();
};
window.play = (messages) => {
    socket.onopen();
    messages.forEach(send);
    state = messages.findLast(({ type }) => type === "state");
    step();
    step();
};
"""


def spiral(n):
    return [3.5 * n ** 0.5 * math.cos(2.4 * n), 0.9, 3.5 * n ** 0.5 * math.sin(2.4 * n)]


def box(low, high):
    return {"min": low, "max": high, "kind": "wall"}


def quad(a, b, c, d):
    return [{"a": a, "b": b, "c": c, "kind": "wall"}, {"a": a, "b": c, "c": d, "kind": "wall"}]


def effect(name, **does):
    return {"name": name, "flags": [], "damage": 0, "shield": 0} | does


def thing(number, kind, name, position, **more):
    """An object."""
    return {"id": number, "kind": kind, "object": name, "position": position, "radius": 0,
            "velocity": [0, 0, 0], "size": [0, 0, 0], "health": 0, "lifeTicks": -1} | more


def missile(number, owner, target, position, velocity, **more):
    return {"id": number, "actorId": owner, "targetId": target, "weapon": "hornet",
            "position": position, "velocity": velocity, "phase": "homing", "lifeTicks": 90} | more


class Staged:
    """A match in full swing, made from the first messages of a real one."""

    def __init__(self, real, players=64, teams=("red", "blue"), rounds=1):
        self.map = real["map"]
        self.arena = real["arena"] | {"teams": [{"name": name} for name in teams], "rounds": rounds}
        self.players = [real["match"]["players"][0] | {
            "playerId": n, "actorId": n, "team": teams[n % len(teams)] if teams else None,
            "name": HARD_NAMES[n - 1] if n <= len(HARD_NAMES) else f"player {n}",
            "score": players - n, "kills": players - n, "deaths": n % 13} for n in
            range(1, players + 1)]
        self.actors = [real["state"]["actors"][0] | {
            "id": n, "playerId": n, "name": player["name"], "team": player["team"],
            "position": spiral(n),
            "health": 100 - n, "lockTargetId": n % players + 1 if n % 4 == 1 else 0,
            "lockMode": "hard", "lockPhase": "locked"} for n, player in enumerate(self.players, 1)]
        self.projectiles, self.objects = [], []
        self.match = real["match"] | {
            "phase": "playing", "round": 1, "players": self.players, "teams": [
                {"name": name, "score": 130 - n, "roundsWon": 0} for n, name in enumerate(teams)]}
        self.events = [{"type": "died", "actorId": n + 1, "killerId": n, "playerId": n + 1,
                        "weapon": "hornet"} for n in (9, 7, 6, 1) if n < players]
        self.events.append({"type": "attack", "actorId": 2, "playerId": 2, "weapon": "hornet",
                            "verdict": "unfitLock"})

    def messages(self):
        state = {"type": "state", "timeLeft": 754, "actors": self.actors,
                 "projectiles": self.projectiles, "objects": self.objects}
        return [message | {"tick": 600}
                for message in (self.map, self.arena, self.match, state, *self.events)]

    def play(self, page):
        page.run("play(arguments[0])", self.messages())
