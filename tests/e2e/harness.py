"""Starting the real programs, and waiting on what they do."""

import json
import os
import re
import signal
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("LOCKON_BUILD", ROOT / "build" / "release")).resolve()
BIN = BUILD / "bin"
PATIENCE_S = 30

# Loopback only, whatever proxy the environment names.
_opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def wait_for(condition, what="the condition", timeout=PATIENCE_S):
    """Returns the first true value of condition(). `what` may be a function, for late detail."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {timeout} s for {what() if callable(what) else what}")
        time.sleep(0.02)
    return value


def free_port(kind=socket.SOCK_STREAM):
    """For a program that cannot pick its own. lockond can: give it port 0."""
    with socket.socket(socket.AF_INET, kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def http_get(url):
    with _opener.open(url, timeout=PATIENCE_S) as response:
        return response.read().decode()


def command(program, *arguments):
    """One of the project's programs by name, or any other by name or path."""
    built = BIN / program
    return [str(built if built.is_file() else program), *map(str, arguments)]


def run(program, *arguments, code=0, timeout=120, **options):
    """Runs a program to its end, and checks the exit code unless `code` is None."""
    done = subprocess.run(command(program, *arguments), capture_output=True, text=True,
                          errors="replace", timeout=timeout, **options)
    assert code is None or done.returncode == code, (
        f"{done.args} exited {done.returncode}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}")
    return done


def json_lines(text):
    """The whole lines of the text, parsed."""
    return [json.loads(line) for line in text.split("\n")[:-1] if line]


class Process:
    """A program in the background. Its output goes to files, so that it never blocks."""

    def __init__(self, directory, program, *arguments, **options):
        directory.mkdir()
        self._out, self._err = directory / "stdout", directory / "stderr"
        options.setdefault("stdin", subprocess.DEVNULL)
        with self._out.open("wb") as out, self._err.open("wb") as err:
            self.popen = subprocess.Popen(command(program, *arguments), stdout=out, stderr=err,
                                          start_new_session=True, **options)
        self.pid = self.popen.pid

    @property
    def stdout(self):
        return self._out.read_text(errors="replace")

    @property
    def stderr(self):
        return self._err.read_text(errors="replace")

    @property
    def running(self):
        return self.popen.poll() is None

    @property
    def cpu_seconds(self):
        """Of all its threads, from the kernel's clock for that process."""
        return time.clock_gettime(~self.pid << 3 | 2)

    @property
    def resident_bytes(self):
        pages = Path(f"/proc/{self.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE")

    @property
    def descriptors(self):
        return len(os.listdir(f"/proc/{self.pid}/fd"))

    def wait_for_text(self, pattern, timeout=PATIENCE_S):
        """Returns the first match in either stream; fails at once if the program ends without."""
        def look():
            running = self.running
            match = re.search(pattern, self.stderr + self.stdout, re.MULTILINE)
            assert match or running, f"ended without {pattern!r}:\n{self.stderr[-3000:]}"
            return match
        return wait_for(look, lambda: f"{pattern!r}:\n{self.stderr[-3000:]}", timeout)

    def signal(self, number):
        self.popen.send_signal(number)

    def wait(self, code=0, timeout=120):
        """Waits for the end, checks the exit code unless `code` is None, and returns it."""
        actual = self.popen.wait(timeout)
        assert code is None or actual == code, (
            f"{self.popen.args} exited {actual}\n{self.stdout[-3000:]}\n{self.stderr[-3000:]}")
        return actual

    def stop(self, code=0):
        self.signal(signal.SIGTERM)
        return self.wait(code, PATIENCE_S)

    def close(self):
        """Ends it and its children, gently if it can, so that sanitizers get to report."""
        if self.running:
            os.killpg(self.pid, signal.SIGCONT)
            os.killpg(self.pid, signal.SIGTERM)
            try:
                self.popen.wait(5)
            except subprocess.TimeoutExpired:
                os.killpg(self.pid, signal.SIGKILL)
                self.popen.wait()
        assert not re.search(r"(ERROR|WARNING): \w+Sanitizer|runtime error:", self.stderr), (
            self.stderr[-6000:])


class Daemon(Process):
    """lockond on free loopback ports, with a control socket. Later flags win over these.

    `env` adds to the environment.
    """

    def __init__(self, directory, *flags, program="lockond", **options):
        flags = [str(flag) for flag in flags]
        given = "--control" in flags
        self.control = Path(flags[flags.index("--control") + 1]) if given else directory / "ctl"
        options.setdefault("cwd", directory)
        # It must speak only to what the test has set up, whatever the tests run under.
        inherited = {name: value for name, value in os.environ.items()
                     if not re.match("NOTIFY_SOCKET|WATCHDOG_|STATE_DIRECTORY|AGONES_", name)}
        options["env"] = {**inherited, "no_proxy": "*", **options.get("env", {})}
        super().__init__(directory, program, "--port", 0, "--http-port", 0, "--metrics-port", 0,
                         *([] if given else ["--control", self.control]), *flags, **options)

    def wait_until_ready(self):
        ready = self.wait_for_text(r"ready game=\S+:(\d+) http=\S+:(\d+) metrics=\S+:(\d+)")
        self.port, self.http_port, self.metrics_port = map(int, ready.groups())
        self.address = f"127.0.0.1:{self.port}"
        self.http = f"http://127.0.0.1:{self.http_port}"
        self.metrics_url = f"http://127.0.0.1:{self.metrics_port}"
        return self

    def ctl(self, *arguments, code=0):
        return run("lockon", "ctl", "--control", self.control, *arguments, code=code)

    def status(self):
        return json.loads(self.ctl("status", "--json").stdout)

    def metric(self, name, **labels):
        """The sum of the metric's series that have these labels."""
        rows = re.findall(rf"^{name}(\{{.*\}})? (\S+)$", http_get(self.metrics_url + "/metrics"),
                          re.MULTILINE)
        assert rows, f"there is no metric {name}"
        assert all(f'{key}="' in rows[0][0] for key in labels), f"{name} has labels {rows[0][0]}"
        wanted = [f'{key}="{value}"' for key, value in labels.items()]
        return sum(float(value) for found, value in rows if all(w in found for w in wanted))

    def wait_for_players(self, count):
        wait_for(lambda: self.metric("lockon_players") == count, f"{count} players")
