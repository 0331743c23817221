"""Tickets, secrets, ban files, and the load tool's bots and reports."""

import base64
import json
import resource
import signal

from caps import Limit, attempt, capped, each, names, sparse, write
from harness import BIN, run, wait_for

MIB = 1 << 20


def issued(flags):
    def command(n, folder):
        run("lockon", "ticket", "--new-secret", folder / "secret")
        return "lockon", "ticket", "--secret-file", folder / "secret", "--name", "ana", *flags(n)
    return command


def claims(output):
    payload = output.split(".")[2]
    return json.loads(base64.urlsafe_b64decode(payload + "=="))


def text_claim(flag, most):
    return Limit(f"bytes of {flag}", most, issued(lambda n: (flag, "w" * n)),
                 lambda n, output: "w" * n in claims(output).values())


def secrets(n, folder):
    lines = [f"lks1.{i:08x}.{i + 1:064x}\n" for i in range(n)]
    return ("lockon", "ticket", "--secret-file", write(folder / "secret", "".join(lines)),
            "--name", "ana")


def checked_bans(make):
    def command(n, folder):
        write(folder / "bans.json", make(n))
        return "lockond", "--check", "--state-dir", folder
    return command


LIMITS = [
    *(text_claim(flag, 64) for flag in ("--name", "--player", "--match", "--team", "--class")),
    text_claim("--data", 256),
    Limit("loadout", 16, issued(lambda n: [f"--weapon={name}" for name in names(n)]),
          lambda n, output: claims(output)["loadout"] == names(n)),
    Limit("secrets", 16, secrets, lambda n, output: f".{n - 1:08x}." in output),
    Limit("bans", 10000, checked_bans(lambda n: {"version": 1, "bans": [
        {"player": name, "reason": "w" * 128} for name in names(n)]}), lambda n, output: True,
        far=9),
    Limit("bytes of bans", 16 * MIB,
          checked_bans(lambda n: '{"version": 1, "bans": []}'.ljust(n)), lambda n, output: True,
          far=2),
]


@each(LIMITS)
def test_it_is_taken_whole_up_to_the_limit_and_refused_past_it(limit, tmp_path):
    limit.check(tmp_path)


def test_claims_that_pass_960_characters_together_are_refused(tmp_path):
    command = issued(lambda n: [f"--weapon={'w' * 28}"] * 16)(0, tmp_path)
    assert 800 < attempt(*command).stdout.index(":") <= 960
    assert "960" in attempt(*command, "--data", "w" * 256, code=2).stderr


def test_a_full_file_of_secrets_is_left_as_it_is(tmp_path):
    path = secrets(16, tmp_path)[3]
    before = path.read_bytes()
    assert "16" in attempt("lockon", "ticket", "--add-secret", path, code=2).stderr
    assert path.read_bytes() == before


def test_reports_merge_up_to_their_number_and_size(lockond, tmp_path):
    report = json.loads(attempt("lockon", "bots", lockond().address, "--players", 2, "--duration",
                                "1s", "--json", code=None).stdout)
    paths = [write(tmp_path / f"{i}.json", {**report, "startedAtMs": report["startedAtMs"] + i})
             for i in range(1025)]

    def merge(parts):
        return attempt("lockon", "bots", "--merge", "--json", *parts, code=None)

    for count in (65, 640):
        assert "at most 64" in merge(paths[:count]).stderr
    merges = [write(tmp_path / f"merge-{i}.json", merge(paths[i:i + 64]).stdout)
              for i in range(0, 1024, 64)]
    assert json.loads(merge(merges).stdout)["players"] == 2 * 1024
    assert "1,024 parts" in merge([*merges, paths[1024]]).stdout
    huge = sparse(paths[0], 160 * MIB)
    assert str(16 * MIB) in attempt("lockon", "bots", "--merge", huge, code=2).stderr


def test_2000_bots_play_from_one_process(server):
    # The cap counts the room that each match reserves, of which it touches little.
    daemon = server("--arenas", 125, "--set", "tickRate=20", memory_mib=2048)
    done = attempt("lockon", "bots", daemon.address, "--players", 2000, "--duration", "1s",
                   "--json", code=None, memory_mib=1536, cpu_s=60)
    report = json.loads(done.stdout)
    assert report["joined"] == 2000 and report["dropped"] == 0, report["failures"]
    assert daemon.resident_bytes < 256 * MIB
    print(f"\nbots: {done.cpu_s:.3f} s, and {daemon.cpu_seconds:.3f} s for the server", end=" ")


def test_the_most_bots_are_set_up_and_one_more_is_refused(server, spawn):
    """The ramp is so slow that only the first few connect."""
    daemon = server()
    for count in (20001, 200000):
        done = attempt("lockon", "bots", daemon.address, "--players", count, code=2)
        assert "1 to 20000" in done.stderr
    few_files = run("prlimit", "--nofile=1024", BIN / "lockon", "bots", daemon.address,
                    "--players", 20000, code=1)
    assert "20000 bots need a socket each" in few_files.stderr
    count = min(20000, resource.getrlimit(resource.RLIMIT_NOFILE)[1] - 20)
    bots = spawn("lockon", "bots", daemon.address, "--players", count, "--threads", 2,
                 "--ramp", "86400s", "--json", **capped())
    wait_for(lambda: daemon.metric("lockon_players") > 0, "the first bot")
    bots.signal(signal.SIGINT)
    bots.wait(code=None)
    assert json.loads(bots.stdout)["players"] == count
