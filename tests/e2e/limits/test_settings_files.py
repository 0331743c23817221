"""The size and shape of a settings file, and each list and set of names in it."""

import re

import pytest

from caps import Limit, attempt, each, names, write

MIB = 1 << 20
FLOOR = {"min": [-500, -1, -500], "max": [500, 0, 500]}
GUN = {"kind": "hitscan", "damage": 1}


def printed(make):
    """The settings in force, from a file with nothing built in."""
    def command(n, folder):
        content = make(n)
        if isinstance(content, dict):
            content = {"extends": "none", "map": {"builtIn": "always"}, **content}
        return "lockond", "--print-settings", "--config", write(folder / "in.yaml", content)
    return command


def has_each_name(n, output):
    return set(names(n)) <= set(re.findall(r"\bn\d+\b", output))


def named(key, entry, **more):
    return printed(lambda n: {key: dict.fromkeys(names(n), entry), **more})


def entries(name, most, command, whole=has_each_name):
    """Further past the limit, the one on the keys of any mapping is met first."""
    return Limit(name, most, command, whole, far=256 // most)


def text(what, make):
    return Limit(f"bytes of {what}", 64, printed(lambda n: make("w" * n)),
                 lambda n, output: "w" * n in output)


def padded(size):
    end = "\nname: n0\n"
    return "#" * (size - len(end)) + end


def nested(levels):
    return "scriptSettings: " + "{a: " * (levels - 1) + "n0" + "}" * (levels - 1)


def aliased(values):
    """The mapping, its two keys, the name and the outer list are five values."""
    copies, rest = divmod(values - 5, 1000)
    return ("name: n0\nx-many: [&k [" + "1," * 999 + "]" + ",*k" * (copies - 1) + ",1" * rest + "]")


def merged(n):
    """Each mapping takes in the same 250 keys many times over."""
    keys = ",".join(f"{name}: 1" for name in names(250, "key"))
    return f"name: n0\nx-a: &a {{{keys}}}\nx-b: [" + "{<<: *a}," * n + "]"


def extended(chained):
    def command(n, folder):
        for i in range(n):
            parent = {"extends": f"{i + 1}.json"} if chained and i + 1 < n else {}
            write(folder / f"{i}.json", {**parent, "scriptSettings": {f"n{i}": 1}})
        parents = [f"{i}.json" for i in range(1 if chained else n)]
        return "lockond", "--print-settings", "--config", write(folder / "in.json",
                                                                {"extends": parents})
    return command


def inherited(n):
    chain = {f"n{i}": {"extends": f"n{i + 1}"} for i in range(n)}
    return {"weapons": {**chain, f"n{n}": GUN}}


def is_read(_n, output):
    return has_each_name(1, output)


def spot(i):
    return [i % 256 * 3 - 400, 0, i // 256 % 256 * 3 - 400]


def surveyed(make):
    return lambda n, folder: ("lockon-lab", "map", "info", "--settings",
                              write(folder / "in.yaml", make(n)))


def boxes(n):
    corners = [spot(i) for i in range(n)]
    return {"map": {"boxes": [{"min": c, "max": [c[0] + 3, 1, c[2] + 3]} for c in corners]}}


def counts(text):
    return lambda n, output: output.count(text) == n


def combinations(n):
    """Arenas that all differ, each of which may be booked with any mode and map."""
    return {"arenas": [{"name": f"n{i}", "match": {"scoreLimit": i + 1}} for i in range(n)],
            "modes": {f"mode{i}": {"match": {"rounds": i + 1}} for i in range(4)},
            "maps": {f"map{i}": {"rules": {"maxObjects": i + 1}} for i in range(4)}}


LIMITS = [
    Limit("bytes", 4 * MIB, printed(padded), is_read, "limit of 4 MiB"),
    Limit("levels", 32, printed(nested), is_read),
    Limit("keys", 256, printed(lambda n: {"scriptSettings": dict.fromkeys(names(n), 1)}),
          has_each_name),
    Limit("anchors", 1024,
          printed(lambda n: f"x-a: [{', '.join(f'&{k} {k}' for k in names(n))}]\n"
                            f"scriptSettings: {{a: [{', '.join('*' + k for k in names(n))}]}}"),
          has_each_name),
    Limit("values", MIB, printed(aliased), is_read),
    Limit("merged values", 2100, printed(merged), is_read, "1048576 values", size=2000),
    Limit("extends levels", 8, extended(chained=True), has_each_name),
    Limit("extends files", 64, extended(chained=False), has_each_name),
    Limit("extends among entries", 16, printed(inherited), has_each_name),
    text("an entry's name", lambda name: {"weapons": {name: GUN}}),
    text("the server's name", lambda name: {"name": name}),
    text("the fleet's name", lambda name: {"fleet": name}),
    text("an arena's name", lambda name: {"arenas": [{"name": name}]}),
    text("a team's name", lambda name: {"match": {"teams": [name, "blue"]}}),
    entries("weapons", 64, named("weapons", GUN)),
    entries("profiles", 32, printed(lambda n: {"targeting": dict.fromkeys(names(n - 1), {})}),
            lambda n, output: has_each_name(n - 1, output)),
    entries("classes", 32, named("classes", {})),
    entries("effects", 32, named("effects", {"duration": "1 s"})),
    entries("objects", 32, named("objects", {"kind": "zone", "radius": 1})),
    Limit("kinds of enemy", 16, named("enemies", {"class": "c"}, classes={"c": {}}), has_each_name),
    entries("maps", 64, named("maps", {})),
    entries("modes", 64, named("modes", {})),
    Limit("teams", 64, printed(lambda n: {"match": {"teams": names(n)}}), has_each_name),
    Limit("weak points", 8, printed(lambda n: {"classes": {"c": {
        "weakPoints": dict.fromkeys(names(n), {"offset": [0, 0, 0]})}}}), has_each_name),
    Limit("loadout", 16, printed(lambda n: {"weapons": dict.fromkeys(names(min(n, 64)), GUN),
                                            "classes": {"c": {"loadout": names(n)}}}),
          lambda n, output: ", ".join(names(n)) in output),
    Limit("rotation", 32, printed(lambda n: {"maps": dict.fromkeys(names(min(n, 64)), {}),
                                             "rotation": names(n)}),
          lambda n, output: ", ".join(names(n)) in output),
    Limit("allowed networks", 32,
          printed(lambda n: {"limits": {"allow": [f"127.9.{i % 256}.0/24" for i in range(n)]}}),
          counts("127.9.")),
    Limit("posts of an object", 64, printed(lambda n: {"objects": {"o": {
        "kind": "zone", "radius": 1, "posts": [[i, 77, 0] for i in range(n)]}}}), counts(", 77, ")),
    Limit("posts of an enemy", 16, printed(lambda n: {"classes": {"c": {}}, "enemies": {"e": {
        "class": "c", "posts": [[i, 77, 0] for i in range(n)]}}}), counts(", 77, ")),
    Limit("arenas", 256, printed(combinations), has_each_name),
    Limit("arenas by count", 256, printed(lambda n: {"arenas": [
        {"count": n // 2, "name": "a"}, {"count": n - n // 2, "name": "n0"}]}), is_read),
    Limit("boxes", 65536, surveyed(boxes), lambda n, output: f"boxes: {n}\n" in output, far=1),
    Limit("spawn points", 4096, surveyed(lambda n: {"map": {
        "boxes": [FLOOR], "spawns": [{"position": spot(i)} for i in range(n)]}}),
        lambda n, output: f"spawn points: {n}\n" in output),
]


@each(LIMITS)
def test_it_is_read_whole_up_to_the_limit_and_refused_past_it(limit, tmp_path):
    limit.check(tmp_path)


@pytest.mark.parametrize("key", ["game.bind={}", "http.bind={}", "metrics.bind={}",
                                 "limits.allow=[{}]"])
def test_an_address_is_refused_past_63_bytes(key):
    for size in (64, 630):
        done = attempt("lockond", "--check", "--set", key.format("w" * size), code=2)
        assert re.search(r"\b63\b", done.stderr), done.stderr
