"""lockon ticket, and what the daemon does with its work and with imitations of it."""

import base64
import contextlib
import json
import os
import sys
import time
from pathlib import Path

import msgpack
import pytest

from harness import BUILD, ROOT, http_get, run, wait_for
from relay import Relay

sys.path.insert(0, str(ROOT / "client/examples/python"))
import connection  # noqa: E402

CLIENT = BUILD / "tests/bin/example_client"
PING = 9


def issue(secret, *flags, name="ana"):
    return run("lockon", "ticket", "--secret-file", secret, "--name", name, *flags).stdout.strip()


def holding(ticket):
    return {"env": {**os.environ, "LOCKON_TICKET": ticket}}


def refusal(server, ticket, code=1):
    return run(CLIENT, server.address, code=code, timeout=30, **holding(ticket)).stderr


def decode(text):
    return base64.urlsafe_b64decode(text + "==")


def claims_of(ticket):
    return json.loads(decode(ticket.split(".")[2]))


def with_claims(ticket, **changes):
    parts = ticket.split(".")
    parts[2] = base64.urlsafe_b64encode(json.dumps(claims_of(ticket) | changes).encode()).decode()
    return ".".join(parts)


@pytest.fixture
def play(spawn):
    """play(server, ticket) gives a client that has a seat."""
    servers = set()

    def start(server, ticket, via=None):
        servers.add(server)
        client = spawn(CLIENT, (via or server).address, **holding(ticket))
        client.wait_for_text(r"^\d+ \w+")
        return client
    yield start
    for server in servers:
        server.stop()  # while its clients can still answer, so that it need not wait for them


def test_a_secret_of_the_first_release_still_signs_and_admits(lockond, play, tmp_path):
    secret = tmp_path / "secret"
    secret.touch(0o600)
    secret.write_bytes((ROOT / "tests/e2e/fixtures/secret-v1").read_bytes())
    server = lockond("--secret-file", secret)
    play(server, issue(secret))
    play(server, run(sys.executable, ROOT / "client/examples/python/issue_ticket.py", secret,
                     "bo").stdout)
    assert server.metric("lockon_tickets_total", result="ok") == 2


def test_each_kind_of_bad_ticket_is_refused_with_its_cause_and_counted(lockond, secret, play):
    server = lockond("--secret-file", secret)
    good, expired = issue(secret), issue(secret, "--valid-for", "1ms")
    owner = play(server, good)
    run("lockon", "ticket", "--new-secret", secret.with_name("other"))
    wait_for(lambda: time.time() > claims_of(expired)["expires"] + 0.1, "the ticket to expire")
    for result, ticket, cause in [
        ("expired", expired, "expired"),
        ("forged", with_claims(good, name="admin"), "does not match its signature"),
        ("wrongAudience", issue(secret, "--audience", "eu-1"), "another audience: eu-1"),
        ("unknownSecret", issue(secret.with_name("other")), "a secret unknown here"),
    ]:
        said = refusal(server, ticket)
        assert cause in said and said.endswith("(badTicket)\n")
        wait_for(lambda: server.metric("lockon_tickets_total", result=result) == 1, result)

    overheard = good.split(":")[0]
    assert "key" in refusal(server, overheard, code=2)
    assert "(badProof)" in refusal(server, overheard + ":" + issue(secret, name="bo").split(":")[1])
    assert "(ticketNeeded)" in refusal(server, "")
    for reason, count in ("badTicket", 4), ("badProof", 1), ("ticketNeeded", 1):
        wait_for(lambda: server.metric("lockon_disconnects_total", reason=reason) == count, reason)
    assert owner.running and server.metric("lockon_players") == 1


def test_an_audience_is_this_server_or_its_fleet(lockond, secret, play):
    server = lockond("--secret-file", secret, settings="name: eu-1\nfleet: eu\n")
    play(server, issue(secret, "--audience", "eu-1"))
    play(server, issue(secret, "--audience", "fleet:eu", name="bo"))
    for audience in "lockon", "eu", "fleet:eu-1":
        assert "another audience" in refusal(server, issue(secret, "--audience", audience))


def test_a_rejoin_replaces_the_lingering_session(lockond, secret, play):
    server = lockond("--secret-file", secret)
    ticket = issue(secret)
    first = play(server, ticket)
    play(server, ticket)
    first.wait(code=1)
    assert "(replaced)" in first.stderr
    server.wait_for_players(1)


def test_a_secret_rotates_without_dropping_a_player(lockond, secret, play):
    server = lockond("--secret-file", secret)
    old = [issue(secret, name=name) for name in ("ana", "bo", "cy")]
    playing = [play(server, old[0])]

    run("lockon", "ticket", "--add-secret", secret)
    new, spare = issue(secret, name="di"), issue(secret, name="ed")
    assert "a secret unknown here" in refusal(server, new)
    server.ctl("reload")
    playing += [play(server, new), play(server, old[1])]

    secret.write_text(secret.read_text().splitlines()[-1])
    server.ctl("reload")
    assert "a secret unknown here" in refusal(server, old[2])

    secret.write_text("lks1.typo")
    assert str(secret) in server.ctl("reload", code=None).stderr
    playing.append(play(server, spare))
    server.wait_for_players(4)
    assert all(client.running for client in playing)


@pytest.mark.parametrize("suite", ["chacha20poly1305", "hmacSha256"])
def test_altered_and_replayed_packets_are_dropped_and_counted(suite, lockond, secret):
    server = lockond("--secret-file", secret)
    ticket = issue(secret, "--suite", suite)
    with contextlib.closing(connection.Connection("127.0.0.1", server.port, "", ticket)) as link:
        channel = connection.RELIABLE
        ping = link.seal.seal(channel, msgpack.packb([PING, 1]))
        altered = [ping[:at] + bytes([ping[at] ^ 1]) + ping[at + 1:] for at in range(len(ping))]
        for message in *altered, ping, ping, ping:
            link._send_bytes(channel, message)

        def counted():
            link.receive(time.monotonic() + 0.02)
            return [server.metric("lockon_session_drops_total", cause=cause)
                    for cause in ("forged", "replayed")] == [len(altered), 2]
        wait_for(counted, "the drops")
        server.wait_for_players(1)


def test_no_secret_or_key_shows_on_the_wire_in_the_log_or_in_the_arguments(lockond, secret, play):
    server = lockond("--secret-file", secret)
    ticket = issue(secret)
    with Relay(server.port) as relay:
        client = play(server, ticket, via=relay)
        status = json.dumps(server.status())
        server.ctl("kick", "ana")
        client.wait(code=1)
    refusal(server, with_claims(ticket, name="admin"))
    public, key = ticket.split(":")
    hidden = secret.read_text().strip().split(".")[-1]
    wire = b"".join(relay.datagrams)
    assert public.encode() in wire and b"hornet" not in wire
    for form in key.encode(), decode(key), hidden.encode(), bytes.fromhex(hidden):
        assert form not in wire
    told = (server.stderr + server.stdout + status + http_get(server.metrics_url + "/metrics")
            + Path(f"/proc/{server.pid}/cmdline").read_text())
    assert not [text for text in (hidden, key, public) if text in told]


def test_a_new_secret_is_private_and_never_overwrites_one(secret):
    before = secret.read_text()
    assert secret.stat().st_mode & 0o777 == 0o600
    assert "--add-secret" in run("lockon", "ticket", "--new-secret", secret, code=2).stderr
    assert secret.read_text() == before


@pytest.mark.parametrize("flags, cause", [
    ([], "--name"), (["--name", "n" * 65], "64 bytes"), (["--name", "a", "--role", "x"], "--role"),
    (["--name", "a", "--suite", "open"], "--suite"), (["--name", "a", "--live"], "spectator"),
])
def test_a_ticket_that_no_server_would_take_is_not_issued(flags, cause, secret):
    done = run("lockon", "ticket", "--secret-file", secret, *flags, code=2)
    assert cause in done.stderr and not done.stdout


def test_a_claim_given_with_a_new_secret_is_refused_not_ignored(tmp_path):
    done = run("lockon", "ticket", "--new-secret", tmp_path / "new", "--valid-for", "1d", code=2)
    assert "--valid-for goes with --secret-file" in done.stderr and not (tmp_path / "new").exists()
