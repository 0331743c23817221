"""Metrics and health, read by Prometheus's own programs."""

import contextlib
import ctypes
import json
import os
import re
import socket
import urllib.parse

import pytest
import yaml

from harness import PATIENCE_S, ROOT, free_port, http_get, run, wait_for

DEPLOY = ROOT / "deploy/monitoring"


def rules():
    groups = yaml.safe_load((DEPLOY / "alerts.yaml").read_text())["groups"]
    return [rule for group in groups for rule in group["rules"]]


def dashboard_queries():
    panels = json.loads((DEPLOY / "dashboard.json").read_text())["panels"]
    return [target["expr"].replace("$__rate_interval", "1m").replace("$instance", ".*")
            for panel in panels for target in panel.get("targets", [])]


def metric_names(text):
    return set(re.findall(r"\b(?:lockon|process)_\w+", text))


@contextlib.contextmanager
def frozen_thread(thread_id):
    """Holds one thread of a child still, as a debugger does. SIGSTOP would stop them all."""
    detach, seize, interrupt = 17, 0x4206, 0x4207
    ptrace = ctypes.CDLL(None, use_errno=True).ptrace
    if ptrace(seize, thread_id, None, None) != 0:
        pytest.skip(f"ptrace is not allowed here: {os.strerror(ctypes.get_errno())}")
    ptrace(interrupt, thread_id, None, None)
    os.waitpid(thread_id, 0)
    try:
        yield
    finally:
        ptrace(detach, thread_id, None, None)


def status_of(server, request):
    with socket.create_connection(("127.0.0.1", server.metrics_port), PATIENCE_S) as visitor:
        visitor.sendall(request)
        return int(visitor.makefile("rb").readline().split()[1])


def test_prometheus_scrapes_the_daemon_and_runs_every_query(lockond, spawn, tmp_path):
    server = lockond()
    spawn("lockon", "bots", server.address, "--players", 3)
    (tmp_path / "prometheus.yaml").write_text(yaml.safe_dump({
        "global": {"scrape_interval": "200ms"},
        "rule_files": [str(DEPLOY / "alerts.yaml")],
        "scrape_configs": [{"job_name": "lockon", "static_configs": [
            {"targets": [f"127.0.0.1:{server.metrics_port}"]}]}]}))
    address = f"127.0.0.1:{free_port()}"
    prometheus = spawn("prometheus", f"--config.file={tmp_path}/prometheus.yaml",
                       f"--storage.tsdb.path={tmp_path}/data", f"--web.listen-address={address}")
    prometheus.wait_for_text("ready to receive")

    def query(text):
        answer = http_get(f"http://{address}/api/v1/query?query={urllib.parse.quote(text)}")
        return [float(series["value"][1]) for series in json.loads(answer)["data"]["result"]]

    wait_for(lambda: query("lockon_players") == [3] and query("rate(lockon_ticks_total[1m]) > 0"))
    assert query("up") == [1]
    for text in dashboard_queries():
        assert query(text) or re.search(r"> 0$", text), text


def test_promtool_accepts_the_metrics_and_the_rules(lockond):
    done = run("promtool", "check", "metrics", input=http_get(lockond().metrics_url + "/metrics"))
    assert not done.stdout + done.stderr
    run("promtool", "check", "rules", DEPLOY / "alerts.yaml")
    run("promtool", "test", "rules", ROOT / "tests/e2e/fixtures/alert-cases.yaml")


def test_rules_dashboard_and_manual_name_only_what_is_served(lockond):
    served = http_get(lockond().metrics_url + "/metrics")
    for text in [rule["expr"] for rule in rules()] + dashboard_queries():
        assert metric_names(text) <= metric_names(served), text
        for name, selector in re.findall(r"(lockon_\w+)\{(.*?)\}", text):
            for label, values in re.findall(r'(\w+)[=!]~?=?"(.*?)"', selector):
                for value in values.split("|") if label != "instance" else []:
                    assert f'{name}{{{label}="{value}"}}' in served, text
    manual = (ROOT / "docs/monitoring.md").read_text()
    assert metric_names(manual) == set(re.findall(r"^# TYPE (\w+)", served, re.MULTILINE))
    assert set(re.findall(r"`(Lockon\w+)`", manual)) == {rule["alert"] for rule in rules()}


def test_a_stall_is_counted_and_fails_the_health_check_while_it_lasts(lockond):
    server = lockond()
    assert http_get(server.metrics_url + "/healthz") == "ok\n"
    with frozen_thread(server.pid):
        wait_for(lambda: status_of(server, b"GET /healthz HTTP/1.0\r\n\r\n") == 503)
        assert server.metric("lockon_healthy") == 0
    wait_for(lambda: server.metric("lockon_ticks_skipped_total") >= 50)
    assert server.metric("lockon_ticks_late_total") >= 1
    assert http_get(server.metrics_url + "/healthz") == "ok\n"
    server.wait_for_text(r"stalled for \d")


def test_idle_and_odd_visitors_do_not_keep_a_scraper_out(lockond):
    server = lockond()
    idlers = [socket.create_connection(("127.0.0.1", server.metrics_port)) for _ in range(300)]
    assert status_of(server, b"GET /metrics?x=1 HTTP/1.1\r\nHost: a\r\n\r\n") == 200
    assert status_of(server, b"GET /../status HTTP/1.1\r\n\r\n") == 404
    assert status_of(server, b"POST /metrics HTTP/1.1\r\n\r\n") == 405
    assert status_of(server, b"\xff\xfe\n\n") == 403
    for idler in idlers:
        idler.close()
