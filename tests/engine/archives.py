"""An SDK's archive as a game's developer gets it, and what both platforms' must hold."""

import re
import shutil

from harness import ROOT, run
from test_manual import broken_links

ARENA = "extends: arena\nmatch: {fill: 4}\n"


def unpack(platform, directory):
    """Packs that SDK into build/packages, and gives the top of a copy unpacked in `directory`."""
    archive = run(ROOT / "deploy/package", "--only", platform, timeout=1800).stdout.strip()
    shutil.unpack_archive(archive, directory)
    [top] = directory.iterdir()
    return top


def build_example(top, directory, *flags):
    run("cmake", "-S", top / "example", "-B", directory, "-G", "Ninja",
        f"-DCMAKE_PREFIX_PATH={top}", "-DCMAKE_C_FLAGS=-Wall -Wextra -Werror", *flags)
    run("cmake", "--build", directory)
    return directory


def declared(top, library):
    """The functions that the library's headers promise."""
    headers = {"lockon-client": ["client", "camera", "types"], "lockon-sim": ["sim", "types"]}
    text = "".join((top / f"include/lockon/{name}.h").read_text() for name in headers[library])
    return set(re.findall(r"^LOCKON_API[^(;]*?(lockon_\w+)\(", text, re.MULTILINE))


def check_notices(top):
    """Each source package that the build is given has its part, with a copyright in it."""
    parts = (top / "NOTICES.txt").read_text().split("\n======== ")[1:]
    packages = [path.name for path in (ROOT / "build/sdk/sources").iterdir() if path.is_dir()]
    assert len(packages) >= 7
    for package in packages:
        [part] = [part for part in parts if f"Debian's {package} " in part]
        assert "Copyright" in part


def check_manual(top):
    assert "](docs/integration.md)" in (top / "README.md").read_text()
    assert [(page.name, link) for page in top.rglob("*.md") for link in broken_links(page)] == []


def wait_for_a_lock_and_a_hit(player):
    player.wait_for_text(r"lock on actor [1-9]", timeout=90)
    player.wait_for_text(r"damage of [1-9]", timeout=90)


def play_pinned_match(platform, directory, runner=run, suffix=""):
    """Reads, bakes and plays it with the objects that the SDK's lockon-sim is linked from."""
    build, pinned = ROOT / f"build/sdk/{platform}-build", ROOT / "tests/pinned"
    run("cmake", "--build", build, "--target", "pinned_freeze", "pinned_play", timeout=600)
    frozen, paths = directory / "match.bin", directory / "navigation.bin"
    runner(build / f"bin/pinned_freeze{suffix}", pinned / "match.yaml", frozen, paths)
    assert paths.read_bytes() == (pinned / "navigation.bin").read_bytes()
    played = runner(build / f"bin/pinned_play{suffix}", frozen, paths)
    assert played.stdout == (pinned / "hash.txt").read_text()
