"""Running the programs under caps, and the trial that every row of a table of limits gets."""

import json
import re
import resource
from dataclasses import dataclass
from typing import Callable

import pytest

from harness import run

MEMORY_MIB, CPU_S = 512, 20


def capped(memory_mib=MEMORY_MIB, cpu_s=CPU_S):
    """Options for a child that is refused more memory than this, and killed after more time."""
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mib << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_s, cpu_s + 1))
    return {"preexec_fn": cap}


def _children_cpu_s():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def attempt(*command, code=0, memory_mib=MEMORY_MIB, cpu_s=CPU_S, **options):
    """As harness.run, under the caps. The result also has `cpu_s`."""
    before = _children_cpu_s()
    done = run(*command, code=code, timeout=600, **capped(memory_mib, cpu_s), **options)
    done.cpu_s = _children_cpu_s() - before
    assert done.returncode >= 0 and "out of memory" not in done.stderr, done.stderr[-3000:]
    return done


def assert_cost_follows_size(what, tenth_s, whole_s):
    """Ten times the size may cost twice its share, and quadratic work costs ten times."""
    print(f"\n{what}: {tenth_s:.3f} s for a tenth, {whole_s:.3f} s for the whole", end=" ")
    assert whole_s <= 20 * tenth_s + 0.2


def write(path, content):
    """Text and bytes as they are, and anything else as JSON. Gives the path."""
    if not isinstance(content, (str, bytes)):
        content = json.dumps(content, separators=(",", ":"))
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def sparse(path, size):
    with path.open("ab") as file:
        file.truncate(size)
    return path


def names(count, prefix="n"):
    return [f"{prefix}{i}" for i in range(count)]


@dataclass
class Limit:
    """`command(n, folder)` writes an input of size n, and gives the command that reads it.

    At `size`, which is the limit unless it is given, `whole(n, output)` must hold. One past the
    limit, and at `far` times the limit, the error must match `refusal`.
    """

    name: str
    most: int
    command: Callable
    whole: Callable
    refusal: str = ""  # by default, the limit's own number
    size: int = 0
    far: int = 10
    memory_mib: int = MEMORY_MIB

    def _attempt(self, n, top, code):
        folder = top / str(n)
        folder.mkdir()
        command = self.command(n, folder)
        inputs = {path: path.stat().st_mtime_ns for path in folder.iterdir()}
        done = attempt(*command, code=code, memory_mib=self.memory_mib, cwd=folder,
                       env={"XDG_CACHE_HOME": str(top / "cache")})
        if code:
            assert inputs == {path: path.stat().st_mtime_ns for path in folder.iterdir()}
        for path in folder.iterdir():
            if path.is_file():
                path.unlink()  # some are large, and pytest keeps its folders
        return done

    def check(self, top):
        size = self.size or self.most
        costs = []
        for n in (max(-(-size // 10), 2), size):
            done = self._attempt(n, top, 0)
            assert self.whole(n, done.stdout), f"at {n}:\n{done.stdout[-1500:]}\n{done.stderr}"
            costs.append(done.cpu_s)
        for n in sorted({self.most + 1, max(self.most + 1, self.most * self.far)}):
            error = self._attempt(n, top, 2).stderr
            assert re.search(self.refusal or rf"\b{self.most}\b", error), f"at {n}: {error[:900]}"
        assert_cost_follows_size(self.name, *costs)


def each(limits):
    return pytest.mark.parametrize("limit", limits, ids=lambda limit: limit.name)
