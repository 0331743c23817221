"""What a reload, a booking and a ban share, keep and refuse."""

import json
import struct

import pytest

from harness import json_lines, run, wait_for
from mocks import Caller

HORDE = "{enemies: {grunt: {count: 768}}}"
TOO_MANY = "more than the limit of 1024 actors"


def write_floor(path, triangles, height=0.0):
    """A map file of that many triangles, as docs/maps.md describes it."""
    data = bytearray(b"LOCKMAP\0" + struct.pack("<4I", 1, triangles, 0, 1))
    for n in range(triangles):
        x, z = n % 500 - 250, n // 500 - 250
        data += struct.pack("<9fB", x, height, z, x + 1, height, z, x, height, z + 1, 0)
    data += struct.pack("<4fB", -250, 1, -250, 0, 0)
    checksum = 0xcbf29ce484222325
    for byte in data:
        checksum = (checksum ^ byte) * 0x100000001b3 & 0xffffffffffffffff
    path.write_bytes(data + struct.pack("<Q", checksum))
    return path


@pytest.fixture(scope="module")
def large_map(tmp_path_factory):
    return write_floor(tmp_path_factory.mktemp("maps") / "large.map", 100_000)


def check(tmp_path, text, code):
    (tmp_path / "my.yaml").write_text(text)
    return run("lockond", "--config", "my.yaml", "--check", code=code, cwd=tmp_path).stderr


def banned(caller):
    return [ban.get("player") or ban["address"] for ban in caller.ask({"verb": "bans"})["bans"]]


def test_a_ban_keeps_what_was_edited_by_hand_and_puts_it_in_force(lockond, spawn, tmp_path):
    server, path = lockond("--state-dir", tmp_path), tmp_path / "bans.json"
    bots = spawn("lockon", "bots", server.address, "--players", 1)
    server.wait_for_players(1)
    with Caller(server.control) as caller:
        for player in "pardoned", "kept":
            assert caller.ask({"verb": "ban", "player": player})["ok"]
        edited = [{"player": "kept", "reason": "on appeal"}, {"player": "bot-1"}]
        path.write_text(json.dumps({"version": 1, "note": "shared with east", "bans": edited}))
        assert caller.ask({"verb": "ban", "player": "new"})["ok"]
        assert json.loads(path.read_text()) == {
            "version": 1, "note": "shared with east", "bans": [*edited, {"player": "new"}]}
        assert banned(caller) == ["kept", "bot-1", "new"]
        bots.wait(code=1)

        path.write_text('{"version": 1, "bans": [{"player": "a"}, {"address": "192.0.2.0/24"}]}')
        assert caller.ask({"verb": "unban", "player": "a"})["ok"], "only the file has it"
        path.write_text('{"version": 1, "bans": [{"player": "b"}]}')
        assert caller.ask({"verb": "unban", "address": "192.0.2.0/24"})["ok"], "only in force"
        assert banned(caller) == ["b"]


def test_a_ban_never_writes_over_a_file_with_a_mistake_and_names_it(lockond, tmp_path):
    server, path = lockond("--state-dir", tmp_path), tmp_path / "bans.json"
    for text, cause in [(b'{"version": "1", "bans": []}', 'without quotes, not "1"'),
                        (b'{"version": 0, "bans": []}', "the whole number 1, not 0"),
                        (b'{"version": 1.5, "bans": []}', "the whole number 1, not 1.5"),
                        (b'{"version": null, "bans": []}', "not null"),
                        (b'{"version": 2, "bans": []}', "version 2 is from a newer release"),
                        (b'{"bans": []}', "no version"),
                        (b'{"version": 1}', 'a list under "bans"'),
                        (b'[{"player": "a"}]', "it is a list"),
                        ('{"version": 1, "bans": []}'.encode("utf-16"), "UTF-16"),
                        (b'{"version": 1,\n"bans": [{"player": "a"},]}', "line 2")]:
        path.write_bytes(text)
        for verb in ["ban", "x"], ["unban", "x"], ["reload"]:
            refusal = server.ctl(*verb, code=1).stderr
            assert cause in refusal and "bans.json" in refusal
        assert path.read_bytes() == text


def test_a_ban_neither_waits_behind_a_reload_nor_is_undone_by_it(lockond, tmp_path):
    server = lockond(settings="name: before")
    # A file that this one extends is a pipe, so the reload stands still until it is written.
    slow = tmp_path / "slow.yaml"
    run("mkfifo", slow)
    server.settings.write_text(f"extends: {slow}")
    with Caller(server.control) as reloader, Caller(server.control) as caller:
        reloader.socket.sendall(b'{"verb": "reload"}\n')
        with slow.open("w") as pipe:
            assert caller.ask({"verb": "ban", "player": "cheat"})["ok"]
            pipe.write("name: after")
        assert reloader.answer()["ok"]
        assert banned(caller) == ["cheat"] and server.status()["name"] == "after"


def test_arenas_bookings_and_reloads_share_one_copy_of_a_map(lockond, secret, large_map, tmp_path):
    def start(text):
        # A sanitizer would otherwise hold on to what has been freed.
        return lockond("--secret-file", secret, settings=text,
                       env={"ASAN_OPTIONS": "quarantine_size_mb=0"})

    one = start(f"map: {{file: {large_map}}}").resident_bytes
    a_copy = one - start("name: small").resident_bytes
    twin = tmp_path / "twin.map"
    twin.write_bytes(large_map.read_bytes())
    arenas = [{"name": f"a{n}", "match": {"scoreLimit": n + 1},
               "map": {"file": str(twin if n % 2 else large_map)}} for n in range(10)]
    server = start(json.dumps({"arenas": arenas, "modes": {"long": {"match": {"rounds": 5}}}}))
    # Each arena's feed has its own outline of the map, which is a small part of it.
    assert server.resident_bytes < one + 2 * a_copy
    before = server.resident_bytes
    for n in range(10):
        server.ctl("book", f"m{n}", "--mode", "long" if n % 2 else "duel")
    server.ctl("reload")
    assert server.resident_bytes < before + a_copy


def test_a_booking_plays_the_map_that_was_read_and_a_reload_reads_it_again(
        lockond, secret, spawn, tmp_path):
    path = write_floor(tmp_path / "yard.map", 10)
    server = lockond("--secret-file", secret, "--spectator-delay", "0s",
                     settings=f"map: {{file: {path}}}")
    spectator = spawn("lockon", "spectate", server.address, "--json")
    spectator.wait_for_text('"type":"state"')
    path.write_text("half copied")
    server.ctl("book", "m", "--mode", "duel")
    assert "not a Lockon map" in server.ctl("reload", code=1).stderr
    write_floor(path, 10, height=-3)
    server.ctl("reload")
    wait_for(lambda: [line["min"][1] for line in json_lines(spectator.stdout)
                      if line["type"] == "map"][-1] == -3)


def test_a_reload_tells_viewers_and_replays_only_what_has_changed(lockond, spawn, tmp_path):
    server = lockond("--record", tmp_path, settings="weapons: {hornet: {damage: 7}}")
    spawn("lockon", "bots", server.address, "--players", 2)
    server.wait_for_players(2)
    spectator = spawn("lockon", "spectate", server.address, "--json")
    spectator.wait_for_text('"type":"state"')
    server.settings.write_text("# the same\nweapons:\n  hornet: {damage: 7.0}")
    server.ctl("reload")
    server.settings.write_text("weapons: {hornet: {damage: 13}}")
    server.ctl("reload")
    spectator.wait_for_text(r'"type":"arena".*"damage":13\b')
    assert [line["type"] for line in json_lines(spectator.stdout)
            if line["type"] in ("map", "arena")] == ["map", "arena", "arena"]
    server.stop()
    run("lockon-lab", "replay", "verify", *tmp_path.glob("*.replay"))


@pytest.mark.parametrize("text, where", [
    ("arenaSize: 256\nenemies: {grunt: {count: 768}}", "my.yaml:3: enemies: 256 players and"),
    ("arenas: [{size: 8}, {size: 256}]\nenemies: {grunt: {count: 768}}", "(with arena 2)"),
    (f"arenas: [{{}}, {{size: 256}}]\nmodes: {{horde: {HORDE}}}", 'arena 2, mode "horde")'),
    (f"arenaSize: 256\nmaps: {{hive: {HORDE}}}", 'arena 1, map "hive")'),
    ("arenas: [{size: 8}, {size: 256, enemies: {a: {class: grunt, count: 300}}}]\n"
     "modes: {horde: {enemies: {b: {class: grunt, count: 300}}}}\n"
     "maps: {hive: {enemies: {c: {class: grunt, count: 300}}}}",
     'arena 2, mode "horde", map "hive")')])
def test_check_counts_the_actors_of_every_arena_mode_and_map(tmp_path, text, where):
    refusal = check(tmp_path, "extends: pve\n" + text, 2)
    assert TOO_MANY in refusal and where in refusal


def test_check_finds_a_mode_and_a_map_that_are_only_wrong_together(tmp_path):
    mode, level = "modes: {solo: {match: {mode: freeForAll, teams: [all]}}}\n", (
        "maps: {yard: {match: {mode: teams}}}\n")
    check(tmp_path, mode, 0)
    check(tmp_path, level, 0)
    refusal = check(tmp_path, mode + level, 2)
    assert 'at least two (with arena 1, mode "solo", map "yard")' in refusal


def test_a_reload_counts_the_seats_that_run_and_the_limit_itself_is_playable(lockond, spawn):
    crowd = ("{{extends: bestiary, arenaSize: {}, enemies: {{a: {{class: grunt, count: 768}},"
             " b: {{class: grunt, count: {}}}}}}}").format
    server = lockond(settings=crowd(256, 0))
    for size in 256, 16:  # a new size needs a restart
        server.settings.write_text(crowd(size, 1))
        assert TOO_MANY in server.ctl("reload", code=1).stderr
    run("lockon", "bots", server.address, "--players", 1, "--duration", "100ms", code=None)
    server.wait_for_text("match .* started")
    assert "no match" not in server.stderr


def test_a_built_in_mode_that_does_not_suit_the_arena_is_refused_at_the_booking(lockond, secret):
    server = lockond("--secret-file", secret, settings="match: {mode: freeForAll, teams: [all]}")
    refusal = server.ctl("book", "m", "--mode", "teams", code=1).stderr
    assert "at least two" in refusal and "(badSettings)" in refusal


def test_a_reload_names_each_change_that_needs_a_restart(lockond):
    server = lockond(settings="{}")

    def needing_restart(settings):
        server.settings.write_text(settings)
        return json.loads(server.ctl("reload", "--json").stdout)["needsRestart"]

    assert needing_restart("""
        tickRate: 30
        game: {bind: 127.0.0.2}
        http: {bind: 127.0.0.2}
        metrics: {bind: 127.0.0.2}
        stateDirectory: elsewhere
        maxProjectiles: 100
        spectators: {delay: 1 s, stateRate: 5, bufferMiB: 2, max: 1, maxWeb: 1, inspect: true}
        record: {directory: replays, keepMiB: 5}
        results: {keep: 5}
        network: {snapshotRate: 10}
        agones: {enabled: false}
    """) == ["tickRate", "game", "http", "metrics", "stateDirectory", "arenas", "maxProjectiles",
             "spectators.delay", "spectators.stateRate", "spectators.bufferMiB", "spectators.max",
             "spectators.maxWeb", "record.directory", "record.keepMiB", "results.keep",
             "network.snapshotRate", "agones.enabled"]
    assert needing_restart("{name: other, arenaCount: 1, game: {bind: localhost}}") == []
