"""Each name that the first release showed is still there, with the same type."""

import json
import re

import pytest

from harness import BUILD, ROOT, http_get, json_lines, run, wait_for
from released import HEADERS, LAB, LOCKON, LOCKOND, SOURCE, TOP, YARD, fields

TODAYS_HEADERS = [ROOT / part / "include" for part in ("common/base", "client/sdk", "server/embed")]
INCLUDE_ALL = "".join(f"#include <lockon/{name}.h>\n" for name in ("client", "camera", "sim"))


def exports(library):
    return set(run("nm", "-D", "--defined-only", "--format=just-symbols", library).stdout.split())


@pytest.mark.parametrize("library", ["liblockon-client.so.0", "liblockon-sim.so.0"])
def test_every_function_is_still_exported(library):
    old = exports(TOP / "lib" / library)
    assert len(old) > 20 and old <= exports(BUILD / "lib" / library)


def declarations(headers):
    tree = run("clang", "-fsyntax-only", "-Xclang", "-ast-dump=json", "-xc", "-",
               *(f"-I{path}" for path in headers), input=INCLUDE_ALL).stdout
    return [n for n in json.loads(tree)["inner"] if n.get("name", "").startswith("lockon_")]


def numbers(expressions, headers, directory):
    """The value of each C expression under these headers."""
    prints = "".join(f'printf("%lld\\n", (long long)({each}));\n' for each in expressions)
    run("cc", "-xc", "-", "-o", directory / "numbers", *(f"-I{path}" for path in headers),
        input=f"{INCLUDE_ALL}#include <stddef.h>\n#include <stdio.h>\n"
              f"int main(void) {{\n{prints}}}\n")
    return dict(zip(expressions, run(directory / "numbers").stdout.split()))


def test_every_signature_member_and_enumerator_is_as_it_was(tmp_path):
    old, new = declarations(HEADERS), declarations(TODAYS_HEADERS)

    def signatures(nodes):
        return {(n["name"], n["type"]["qualType"]) for n in nodes if n["kind"] == "FunctionDecl"}
    assert signatures(old) <= signatures(new)

    expressions = []
    for node in old:
        for part in node.get("inner", ()):
            if part["kind"] == "EnumConstantDecl":
                expressions.append(part["name"])
            elif part["kind"] == "FieldDecl" and "name" in part:
                expressions += [f"offsetof({node['name']}, {part['name']})",
                                f"sizeof((({node['name']} *)0)->{part['name']})"]
    assert len(expressions) > 300
    assert numbers(expressions, TODAYS_HEADERS, tmp_path) == numbers(expressions, HEADERS, tmp_path)


def flags_of(program, *verb):
    """The flags of the verb and of each verb below it."""
    text = run(program, *verb, "--help").stdout
    found = {(*verb, flag) for flag in re.findall(r"^ +(?:-\w, )?(--[\w-]+)", text, re.MULTILINE)}
    listed = re.search(r"^(?:commands|verbs):\n((?:  .*\n)+)", text, re.MULTILINE | re.IGNORECASE)
    for below in re.findall(r"^  (\w+)", listed[1], re.MULTILINE) if listed else ():
        found |= {(*verb, below)} | (flags_of(program, *verb, below) if len(verb) < 2 else set())
    return found


@pytest.mark.parametrize("old, new, at_least", [(LOCKOND, "lockond", 15), (LOCKON, "lockon", 50),
                                                (LAB, "lockon-lab", 50)])
def test_every_verb_and_flag_is_still_taken(old, new, at_least):
    then = flags_of(old)
    assert len(then) >= at_least and then - flags_of(new) == set()


def series(server):
    """The type of each metric, and the names of its labels."""
    text = http_get(server.metrics_url + "/metrics")
    return set(re.findall(r"^# TYPE (\S+) (\S+)", text, re.MULTILINE)) | {
        (name, tuple(re.findall(r'(\w+)="', labels)))
        for name, labels in re.findall(r"^(\w+)(\{.*\})? ", text, re.MULTILINE)}


# These hold only what happened to happen in a match. test_old_files.py sees them in a replay.
BY_CHANCE = {"evidence", "flags", "refusalReasons", "dropReasons", "invalidReasons",
             "ceilingReasons", "failures"}


def shown_by(daemon, cli, lockond, spawn, directory):
    """What a booked match shows to an operator, a viewer and a backend."""
    server = lockond("--state-dir", directory, "--secret-file", directory.parent / "secret",
                     "--spectator-delay", "0s", "--set", "match.timeLimit=10 min",
                     settings=YARD, program=daemon)
    booking = json.loads(server.ctl("book", "m1", "--json").stdout)
    guard = "--secret-file", directory.parent / "secret"
    crew = run(cli, "ticket", *guard, "--name", "eye", "--role", "spectator").stdout.strip()
    watching = spawn(cli, "spectate", server.address, "--json", "--ticket", crew)
    bots = spawn(cli, "bots", server.address, "--players", 4, *guard, "--match", "m1", "--json")
    watching.wait_for_text('"type": ?"died"')
    shown = {"booking": booking, "status": server.status()}
    metrics = series(server)
    server.ctl("end", "m1")
    result = wait_for(lambda: next((directory / "results").glob("*.json"), None), "the result")
    bots.stop(code=None)
    shown |= {"result": json.loads(result.read_text()), "report": json.loads(bots.stdout)}
    for message in json_lines(watching.stdout):
        if message["type"] in ("arena", "match", "state", "lock", "attack", "damage", "died"):
            shown.setdefault("stream " + message["type"], []).append(message)
    return {(path, kind) for path, kind in fields(shown) if not BY_CHANCE & set(path)}, metrics


def test_every_metric_and_json_field_is_still_given(lockond, spawn, secret, tmp_path):
    old_fields, old_metrics = shown_by(LOCKOND, LOCKON, lockond, spawn, tmp_path / "old")
    assert len(old_fields) > 150 and len(old_metrics) > 50
    unseen = old_fields | old_metrics
    for match in range(20):  # one may leave a field null, as a draw does the winner
        unseen = unseen.difference(
            *shown_by("lockond", "lockon", lockond, spawn, tmp_path / f"new{match}"))
        if not unseen:
            break
    assert unseen == set()


def test_every_file_and_route_of_the_web_port_still_answers(lockond):
    server = lockond()
    for route in "/", "/index.html", "/?arena=1":
        assert "<html" in http_get(server.http + route)
    for route in "/metrics", "/healthz":
        assert route in (SOURCE / "docs" / "monitoring.md").read_text()
        assert http_get(server.metrics_url + route)
