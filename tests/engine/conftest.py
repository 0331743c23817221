"""What every engine's tests share: the end-to-end fixtures, the SDK, and a ticketed server."""

import functools
import runpy
import sys
from pathlib import Path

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
