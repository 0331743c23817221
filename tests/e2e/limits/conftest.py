"""A server under the caps."""

import pytest

from caps import capped


@pytest.fixture
def server(lockond):
    """As `lockond`, under the caps. Each server must be well at the end, and stop cleanly."""
    started = []

    def start(*flags, memory_mib=512, **options):
        started.append(lockond(*flags, **capped(memory_mib, cpu_s=60), **options))
        return started[-1]
    yield start
    for daemon in started:
        if daemon.running or daemon.popen.returncode:
            assert daemon.status()["arenas"]
            daemon.stop()
