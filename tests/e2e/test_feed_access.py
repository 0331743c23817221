"""Who gets the feed, who loses it, and who gives way when the HTTP port is full."""

import contextlib
import http.client
import resource
import socket

import pytest

from harness import PATIENCE_S, ROOT, run, wait_for
from viewers import Viewer, spectator_ticket

UPGRADE = (b"GET /feed HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
           b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n")

OWN = [{"suppress_origin": True}, {"origin": "http://localhost:3000"}, {"origin": "file://"},
       {"origin": "https://[::1]:8443"}, {"origin": "http://graphics.localhost"},
       {"host": "LOCALHOST:9"}, {"host": "127.0.0.2"}]
FOREIGN_HOSTS = ["watch.example", "localhost.example:7780", "127.0.0.1.example", "notlocalhost",
                 "localhost:80@watch.example", "192.0.2.1:7780", "[::2]", "[::1", "x" * 400]
FOREIGN = [{"Host": host} for host in FOREIGN_HOSTS] + [
    {"Origin": origin} for origin in ["null", "localhost", "http://watch.example/.localhost",
                                      *(f"http://{host}" for host in FOREIGN_HOSTS)]] + [
    {"X-Forwarded-For": "192.0.2.1"}, {"Forwarded": "for=192.0.2.1"}, {"Via": "1.1 proxy"},
    {"X-Real-IP": "192.0.2.1"}]


def viewer_with(port, headers):
    others = {name: value for name, value in headers.items() if name != "Host"}
    return Viewer(port, handshake={"host": headers.get("Host"), "suppress_origin": True,
                                   "header": others})


def fetch(port, path, headers):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, PATIENCE_S)) as link:
        link.request("GET", path, headers=headers)
        response = link.getresponse()
        return response.status, response.read().decode()


@pytest.fixture(params=["lockond", "replay serve"])
def serve(request, lockond, spawn):
    """serve(shared) gives the port of a feed, and the flag that shares it."""
    def daemon(shared):
        return lockond(*["--spectator-delay", "0s"] * shared).http_port, "--spectator-delay"

    def replay(shared):
        server = spawn("lockon-lab", "replay", "serve", ROOT / "tests/fixtures/format-1.replay",
                       "--http-port", 0, *["--public"] * shared)
        return int(server.wait_for_text(r"http://\S+:(\d+)")[1]), "--public"
    return daemon if request.param == "lockond" else replay


def test_a_feed_that_is_live_by_default_goes_to_its_own_machine_alone(serve):
    port, flag = serve(shared=False)
    for headers in FOREIGN:
        viewer = viewer_with(port, headers)
        refusal = viewer.dismissal()
        assert (refusal.code, viewer.seen) == (4403, []) and refusal.reason.endswith(flag), headers
        for path, more in ("/", {}), ("/game.js", {"Upgrade": "h2c", "Connection": "Upgrade"}):
            assert fetch(port, path, headers | more) == (403, refusal.reason), headers
    for handshake in OWN:
        assert Viewer(port, handshake=handshake).next()["type"] == "map", handshake


def test_a_feed_that_was_shared_on_purpose_goes_anywhere(serve):
    port, _ = serve(shared=True)
    proxied = {"Host": "watch.example", "Origin": "null", "X-Forwarded-For": "192.0.2.1"}
    assert viewer_with(port, proxied).next()["type"] == "map"
    assert fetch(port, "/", proxied)[0] == 200


def test_a_feed_that_is_delayed_by_default_goes_anywhere(lockond, secret):
    daemon = lockond("--secret-file", secret)
    proxied = {"Host": "watch.example", "Origin": "https://fans.example"}
    viewer = viewer_with(daemon.http_port, proxied)
    wait_for(lambda: daemon.metric("lockon_web_viewers") == 1, "the viewer")
    assert fetch(daemon.http_port, "/", proxied)[0] == 200
    viewer.socket.shutdown()


def test_a_reload_says_that_sharing_the_feed_needs_a_restart(lockond):
    daemon = lockond(settings="{}")
    daemon.settings.write_text("spectators: {delay: 0 s}")
    assert "spectators.delay" in daemon.ctl("reload").stdout


class Watcher:
    """One spectator on each port, with the same ticket or none."""

    def __init__(self, daemon, spawn, ticket=""):
        self.daemon = daemon
        self.web = Viewer(daemon.http_port, ticket=ticket)
        self.game = spawn("lockon", "spectate", daemon.address, "--json", "--ticket", ticket)
        self.web.until("state")
        self.game.wait_for_text('"state"')

    def assert_closed(self, cause):
        now = self.daemon.status()["arenas"][0]["tick"]
        refusal = self.web.dismissal()
        assert refusal.code == 4403 and cause in refusal.reason
        assert self.web.seen[-1]["tick"] < now
        self.game.wait(1, PATIENCE_S)
        assert cause in self.game.stderr

    def assert_watching(self):
        now = self.daemon.status()["arenas"][0]["tick"]
        self.web.until("state", lambda state: state["tick"] > now)
        assert self.game.running


def test_a_reload_to_a_private_feed_closes_those_without_a_ticket(lockond, spawn, secret):
    daemon = lockond("--secret-file", secret, "--spectator-delay", "0s", settings="{}")
    stranger, guest = Watcher(daemon, spawn), Watcher(daemon, spawn, spectator_ticket(secret))
    daemon.settings.write_text("spectators: {private: true}")
    daemon.ctl("reload")
    stranger.assert_closed("ticket")
    guest.assert_watching()

    daemon.settings.write_text("name: elsewhere")
    daemon.ctl("reload")
    guest.assert_closed("audience")


def test_removing_a_secret_closes_those_who_watch_on_it(lockond, spawn, secret):
    daemon = lockond("--secret-file", secret)
    old = Watcher(daemon, spawn, spectator_ticket(secret, "--live"))
    run("lockon", "ticket", "--add-secret", secret)
    daemon.ctl("reload")
    new = Watcher(daemon, spawn, spectator_ticket(secret, "--live"))
    old.assert_watching()

    last = secret.read_text().splitlines()[-1]
    secret.write_text(last)
    daemon.ctl("reload")
    old.assert_closed("secret")
    new.assert_watching()

    secret.write_text(last[:-8] + "0" * 8)  # another secret under the same id
    daemon.ctl("reload")
    new.assert_closed("secret")


@pytest.mark.parametrize(("verb", "cause"), [("kick", "kicked"), ("ban", "banned")])
def test_a_kick_or_a_ban_closes_a_spectator_on_both_ports(verb, cause, lockond, spawn, secret):
    daemon = lockond("--secret-file", secret)
    first, second = (Watcher(daemon, spawn, spectator_ticket(secret, "--live", "--player", player))
                     for player in ("u1", "u2"))
    daemon.ctl(verb, "u1")
    first.assert_closed(cause)
    second.assert_watching()

    # Those who are on the HTTP port alone are found too, by id or by a name that is theirs alone.
    second.game.stop()
    wait_for(lambda: daemon.metric("lockon_spectators") == 0, "the game port to empty")
    third = Viewer(daemon.http_port, ticket=spectator_ticket(secret, "--live", "--player", "u3"))
    third.until("state")
    assert "several" in daemon.ctl(verb, "caster", code=1).stderr
    daemon.ctl(verb, "u3")
    assert cause in third.dismissal().reason
    assert "u2" in daemon.ctl(verb, "caster").stdout
    assert cause in second.web.dismissal().reason


def test_a_ban_by_address_holds_on_the_http_port_and_through_a_proxy(lockond):
    daemon = lockond("--spectator-delay", "0s")

    def watchers():
        return [Viewer(daemon.http_port, source="127.0.9.9"),
                viewer_with(daemon.http_port, {"X-Forwarded-For": "192.0.2.1, 127.0.9.8"})]

    banned, other = watchers(), viewer_with(daemon.http_port, {"X-Forwarded-For": "192.0.2.1"})
    for viewer in banned:
        viewer.until("state")
    daemon.ctl("ban", "--address", "127.0.9.0/24")
    for viewer in banned + watchers():
        assert "banned" in viewer.dismissal().reason
    now = daemon.status()["arenas"][0]["tick"]
    other.until("state", lambda state: state["tick"] > now)


@pytest.fixture
def crowd():
    """crowd(port, count, request) opens connections that send this much and no more."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard < 4096:
        pytest.skip("the limit on open files is too low for a crowd")
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))
    with contextlib.ExitStack() as stack:
        def gather(port, count, request=b""):
            for _ in range(count):
                link = socket.create_connection(("127.0.0.1", port), PATIENCE_S)
                stack.enter_context(link).sendall(request)
        yield gather
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


def scrape(daemon, name):
    """Unlike Daemon.metric, within less time than the library gives an idle connection."""
    with socket.create_connection(("127.0.0.1", daemon.metrics_port), 4) as link:
        link.sendall(b"GET /metrics HTTP/1.1\r\n\r\n")
        return next(line.split()[1] for line in link.makefile() if line.startswith(name + " "))


@pytest.mark.parametrize("open_files", [None, 512])
def test_no_crowd_of_strangers_keeps_a_live_ticket_out(open_files, lockond, secret, crowd):
    def limit():
        if open_files:
            resource.setrlimit(resource.RLIMIT_NOFILE, (open_files, open_files))

    daemon = lockond("--secret-file", secret, "--spectator-delay", "600s", preexec_fn=limit)
    ticket = spectator_ticket(secret, "--live")
    most = int(daemon.wait_for_text(r"only (\d+) web spectators")[1]) if open_files else 1000
    crowd(daemon.http_port, most, UPGRADE)
    wait_for(lambda: daemon.metric("lockon_web_viewers") == most, "a full house")
    assert Viewer(daemon.http_port).dismissal().code == 4503
    casters = []
    for request in b"", UPGRADE[:40], b"GET / HTTP/1.1\r\n\r\n" * 50, UPGRADE:
        crowd(daemon.http_port, 400, request)
        crowd(daemon.metrics_port, 150, request[:10])
        assert fetch(daemon.http_port, "/", {})[0] == 200
        casters.append(Viewer(daemon.http_port, ticket=ticket))
        assert casters[-1].next()["type"] == "map"
        assert scrape(daemon, "lockon_web_viewers") == str(most)
    now = daemon.status()["arenas"][0]["tick"]
    casters[0].until("state", lambda state: state["tick"] > now)


def test_an_audience_gives_way_to_the_crew_and_never_the_crew_to_anyone(lockond, secret):
    daemon = lockond("--secret-file", secret, "--spectator-delay", "0s",
                     settings="spectators: {maxWeb: 2}")

    def admitted(ticket):
        viewer = Viewer(daemon.http_port, ticket=ticket)
        viewer.until("state")
        return viewer

    plain, live = spectator_ticket(secret), spectator_ticket(secret, "--live")
    stranger, fan = admitted(""), admitted(plain)
    crew = [admitted(live)]
    assert stranger.dismissal().code == 4503
    assert Viewer(daemon.http_port, ticket=plain).dismissal().code == 4503
    crew.append(admitted(live))
    assert fan.dismissal().code == 4503
    assert "limit of 2" in Viewer(daemon.http_port, ticket=live).dismissal().reason
