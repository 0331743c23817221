"""What every engine's tests share: the end-to-end fixtures, the SDK, and a ticketed server."""

import functools
import os
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

E2E = Path(__file__).resolve().parents[1] / "e2e"
sys.path.insert(0, str(E2E))

from harness import ROOT, run  # noqa: E402

_shared = runpy.run_path(str(E2E / "conftest.py"))
_start, spawn, lockond, secret = map(_shared.get, ["_start", "spawn", "lockond", "secret"])


@pytest.fixture(scope="session")
def sdk():
    """sdk("linux") or sdk("windows") builds that SDK, and gives its directory."""
    return functools.cache(
        lambda platform: Path(run(ROOT / "deploy/sdk", platform, timeout=1800).stdout.strip()))


@pytest.fixture(scope="session")
def wine():
    """wine.run(EXE, *arguments) is harness.run under Wine; wine.environment is for spawn."""
    run(ROOT / "deploy/install", "wine", timeout=1800)
    environment = {
        "PATH": os.environ["PATH"], "HOME": str(ROOT / "build"), "LC_ALL": "C.UTF-8",
        "WINEPREFIX": str(ROOT / "build/wine"), "WINEDEBUG": "-all",
        # Without the first two, it offers to download Mono and Gecko.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d"}
    (ROOT / "build/wine").mkdir(exist_ok=True)

    def quietly(*command, check=True):  # Wine's services would hold a pipe open
        subprocess.run(command, env=environment, check=check, timeout=600, stdin=subprocess.DEVNULL,
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def stop():
        quietly("wineserver", "--kill", check=False)  # this prefix's alone
        quietly("wineserver", "--wait")
    stop()
    try:
        quietly("wineserver", "--persistent")
        quietly("wine", "wineboot")
        yield SimpleNamespace(
            environment=environment,
            run=lambda *command, **options: run("wine", *command, env=environment, **options))
    finally:
        stop()


@pytest.fixture
def ticketed(lockond, secret):
    """ticketed(*flags, settings=YAML) gives a harness.Daemon that admits only holders of a pass.

    Its `issue(name, *flags)` returns a new pass for that player.
    """
    def start(*flags, **options):
        daemon = lockond("--secret-file", secret, *flags, **options)
        daemon.issue = lambda name, *more: run(
            "lockon", "ticket", "--secret-file", secret, "--name", name, *more).stdout.strip()
        return daemon
    return start
