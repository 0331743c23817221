"""Fixtures that stop whatever a test started."""

import contextlib
import itertools
import signal
import tempfile
from pathlib import Path

import pytest

from harness import Daemon, Process, run

# A shell starts a background job with Ctrl-C ignored, which the programs under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def _start():
    # Not under tmp_path, whose length can pass the limit of a Unix socket's address.
    with tempfile.TemporaryDirectory(prefix="lockon-") as top, contextlib.ExitStack() as stack:
        numbers = itertools.count()

        def start(kind, *arguments, **options):
            process = kind(Path(top) / str(next(numbers)), *arguments, **options)
            stack.callback(process.close)
            return process
        yield start


@pytest.fixture
def spawn(_start):
    """spawn(program, *arguments, **popen_options) gives a harness.Process."""
    return lambda *arguments, **options: _start(Process, *arguments, **options)


@pytest.fixture
def lockond(_start, tmp_path_factory):
    """lockond(*flags, settings=YAML) gives a harness.Daemon that is ready.

    Its `settings` is the path of the file that the text went to.
    """
    def start(*flags, settings=None, **options):
        path = None
        if settings is not None:
            path = tmp_path_factory.mktemp("settings") / "settings.yaml"
            path.write_text(settings)
            flags = ("--config", path, *flags)
        daemon = _start(Daemon, *flags, **options)
        daemon.settings = path
        return daemon.wait_until_ready()
    return start


@pytest.fixture
def secret(tmp_path):
    """The path of a new ticket secret."""
    path = tmp_path / "secret"
    run("lockon", "ticket", "--new-secret", path)
    return path


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    from browser import Browser  # which needs Selenium, as no other test does
    browser = Browser(tmp_path_factory.mktemp("chromium"), 960, 540)
    yield browser
    browser.driver.quit()


@pytest.fixture
def page(chromium):
    """A browser.Browser, in which the test must cause no error."""
    chromium.resize(960, 540)  # half the design's size, since every frame is drawn without a GPU
    yield chromium
    chromium.open("about:blank")
    assert chromium.errors() == []
