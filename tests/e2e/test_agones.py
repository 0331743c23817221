"""The daemon's life in a fleet, against a mock of the Agones sidecar."""

import json

import pytest
import yaml

from harness import ROOT, run, wait_for
from mocks import Backend, Caller, Sidecar

BOOKING, ANSWER = "lockon/booking", "agones.dev/sdk-booking"


@pytest.fixture
def sidecar():
    with Sidecar() as mock:
        yield mock


@pytest.fixture
def start(lockond, sidecar):
    return lambda *flags, **options: lockond(
        *flags, env={"AGONES_SDK_HTTP_PORT": str(sidecar.port)}, **options)


def manifest(kind):
    return next(document for path in (ROOT / "deploy/agones").glob("*.yaml")
                for document in yaml.safe_load_all(path.read_text()) if document["kind"] == kind)


def answer_for(sidecar, booking):
    before = sidecar.annotations.get(ANSWER)
    sidecar.update("Allocated", **{BOOKING: booking})
    wait_for(lambda: sidecar.annotations.get(ANSWER) != before, "the booking's answer")
    return json.loads(sidecar.annotations[ANSWER])


def test_an_allocation_books_a_match_and_its_result_precedes_the_shutdown(
        start, sidecar, secret, spawn):
    sidecar.listen()
    with Backend() as backend:
        backend.listen().failure = 500
        server = start("--secret-file", secret, "--spectator-delay", "0s",
                       "--set", f"results.url={backend.url}",
                       settings="{agones: {idleTimeout: 0 s}, match: {results: 0 s}}")
        sidecar.wait_for_call("/ready")
        booking = json.dumps({"matchId": "m1", "mode": "duel", "roster": ["p-1", "p-2"]})
        answer = answer_for(sidecar, booking)
        assert answer.pop("resultId") and answer == {"ok": True, "matchId": "m1"}
        spawn("lockon", "bots", server.address, "--players", 2, "--name", "p", "--match", "m1",
              "--secret-file", secret)
        wait_for(lambda: sidecar.counter == {"count": 2, "capacity": 2})
        server.ctl("end")
        server.wait_for_text("drained")
        wait_for(lambda: len(backend.calls) >= 2)
        assert sidecar.state == "Allocated"
        backend.failure = None
        sidecar.wait_for_call("/shutdown")
        assert len(backend.taken("/results")) == 1
    assert server.status()["draining"], "it waits for SIGTERM"
    server.stop()
    assert all(call.status == 200 for call in sidecar.calls) and sidecar.taken("/health")
    assert [call.path for call in sidecar.calls if call.path in sidecar.STATES] == [
        "/ready", "/shutdown"]


def test_a_late_and_then_failing_sidecar_is_told_all_in_the_end(start, sidecar, spawn):
    server = start()
    spawn("lockon", "bots", server.address, "--players", 3)
    server.wait_for_players(3)
    wait_for(lambda: server.metric("lockon_agones_failures_total") > 0)
    sidecar.failure = 500
    sidecar.listen()
    wait_for(lambda: {"/ready", "/health"} <= {call.path for call in sidecar.calls})
    sidecar.failure = None
    wait_for(lambda: sidecar.state == "Allocated", "the walk-ins to allocate it")
    wait_for(lambda: sidecar.counter == {"count": 3, "capacity": 16})
    assert sidecar.taken("/ready") and sidecar.taken("/health")
    server.stop()
    assert sidecar.state == "Shutdown"


def test_a_sidecar_that_hangs_holds_up_neither_ticks_nor_the_stop(start, sidecar):
    sidecar.listen(serve=False)
    server = start()
    wait_for(lambda: server.metric("lockon_ticks_total") > 20)
    assert server.metric("lockon_healthy") == 1
    server.stop()


def test_a_bad_booking_is_answered_and_a_broken_watch_misses_none(start, sidecar, secret):
    sidecar.listen().counter = None  # a Fleet need not declare it
    server = start("--secret-file", secret)
    sidecar.wait_for_call("/ready")
    assert answer_for(sidecar, "{")["error"]["code"] == "malformed"
    assert answer_for(sidecar, '{"matchId": "m", "map": "x"}')["error"]["code"] == "unknownMap"
    sidecar.end_watches()
    assert answer_for(sidecar, '{"matchId": "m"}')["ok"]
    wait_for(lambda: server.metric("lockon_matches_open") == 1)
    assert server.metric("lockon_agones_bookings_refused_total") == 2


def test_the_manifests_agree_with_each_other_and_with_the_daemon(start, secret):
    fleet, settings = manifest("Fleet"), manifest("ConfigMap")
    allocation = manifest("GameServerAllocation")["spec"]
    name, game_server = fleet["metadata"]["name"], fleet["spec"]["template"]["spec"]
    assert manifest("FleetAutoscaler")["spec"]["fleetName"] == name
    assert allocation["selectors"] == [{"matchLabels": {"agones.dev/fleet": name}}]
    assert "players" in game_server["counters"]
    pod = game_server["template"]["spec"]
    assert {"name": settings["metadata"]["name"]} in [v.get("configMap") for v in pod["volumes"]]

    server = start("--secret-file", secret, "--bind", "127.0.0.1", "--metrics-bind", "127.0.0.1",
                   settings=settings["data"]["lockond.yaml"])
    flags = [server.settings if flag.endswith(".yaml") else secret if "secrets/" in flag else flag
             for flag in pod["containers"][0]["args"]]
    printed = yaml.safe_load(run("lockond", *flags, "--print-settings").stdout)
    assert printed["game"] == {"bind": "0.0.0.0", "port": game_server["ports"][0]["containerPort"]}
    with Caller(server.control) as caller:
        booking = json.loads(allocation["metadata"]["annotations"][BOOKING])
        assert caller.ask({"verb": "book", **booking})["ok"]


def test_a_rotated_secret_reaches_a_server_that_is_already_ready(start, sidecar, tmp_path):
    def mount(name, text=None):
        """As the kubelet does it: a new directory, and a link that is renamed into place."""
        (tmp_path / name).mkdir()
        run("lockon", "ticket", "--new-secret", tmp_path / name / "secret")
        if text:
            (tmp_path / name / "secret").write_text(text)
        (tmp_path / "..new").symlink_to(name)
        (tmp_path / "..new").rename(tmp_path / "..data")
        return tmp_path / name / "secret"

    def admits(secret):
        done = run("lockon", "bots", server.address, "--players", 1, "--duration", "10ms", "--json",
                   "--secret-file", secret, code=None)
        return json.loads(done.stdout)["joined"] == 1

    first = mount("first")
    (tmp_path / "secret").symlink_to("..data/secret")
    sidecar.listen()
    server = start("--secret-file", tmp_path / "secret", settings="name: lockon")
    sidecar.wait_for_call("/ready")
    server.settings.write_text("a mistake in the settings holds no secret up")
    second = mount("second")
    server.wait_for_text("secrets have changed")
    assert admits(second) and not admits(first)
    mount("third", "no secret")
    server.wait_for_text("the old secrets stay")
    assert admits(second)
