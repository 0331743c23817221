"""The .deb packages and their scripts, unpacked into a directory."""

import gzip
import json
import os
import re

import pytest

from harness import BUILD, ROOT, run


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """The root of each package by its name, with its control files in DEBIAN."""
    top = tmp_path_factory.mktemp("packages")
    run("cpack", "-G", "DEB", "-B", top, "-D", "CPACK_COMPONENTS_ALL=server;libraries", cwd=BUILD)
    (top / "debian").mkdir()  # where dpkg-shlibdeps looks for its neighbours
    for package in top.glob("*.deb"):
        run("dpkg-deb", "--raw-extract", package, top / "debian" / package.name.split("_")[0])
    return {root.name: root for root in (top / "debian").iterdir()}


def field(root, name):
    return re.search(rf"^{name}: (.*)", (root / "DEBIAN/control").read_text(), re.MULTILINE)[1]


def test_the_server_package_is_lean_and_serves_a_match(unpacked, spawn, tmp_path):
    root = unpacked["lockon-server"]
    depends = field(root, "Depends")
    assert "libenet" in depends and not re.search("sdl|glu|draco|meshopt|evlib", depends)
    assert (root / "usr/lib/sysctl.d/00-lockon.conf").exists()
    unit = (root / "usr/lib/systemd/system/lockond@.service").read_text()
    assert "ExecStart=/usr/bin/lockond" in unit
    server = spawn(root / "usr/bin/lockond", "--config", root / "etc/lockon/lockond.yaml",
                   "--port", 0, "--http-port", 0, "--metrics-port", 0, cwd=tmp_path)
    address = server.wait_for_text(r"ready game=(\S+)")[1]
    report = run(root / "usr/bin/lockon", "bots", address, "--duration", "1s", "--json", code=None)
    assert json.loads(report.stdout)["joined"] == 16


def test_each_package_has_a_changelog_of_its_version_and_maintainer(unpacked):
    for name, root in unpacked.items():
        text = gzip.decompress((root / f"usr/share/doc/{name}/changelog.gz").read_bytes()).decode()
        parsed = run("dpkg-parsechangelog", "--file", "-", input=text)
        assert not parsed.stderr and re.fullmatch(r".+ <\S+@\S+>", field(root, "Maintainer"))
        for key in "Version", "Maintainer":
            assert f"{key}: {field(root, key)}\n" in parsed.stdout


@pytest.mark.parametrize("library", ["lockon-client", "lockon-sim"])
def test_a_game_can_be_packaged_against_a_library(unpacked, library):
    root = unpacked["liblockon0"]
    top, shared = root.parents[1], next(root.rglob(f"lib{library}.so.0"))
    (top / "debian/control").write_text("Source: game\n\nPackage: game\nArchitecture: any\n")
    run("cc", "-x", "c", "-", "-x", "none", "-Wl,--no-as-needed", shared, "-o", top / "game",
        input="int main(void) {}")
    needs = run("dpkg-shlibdeps", "-O", f"-l{shared.parent}", "game", cwd=top).stdout
    assert f"liblockon0 (>= {field(root, 'Version')})" in needs
    assert "activate-noawait ldconfig" in (root / "DEBIAN/triggers").read_text()


def test_only_a_purge_removes_the_enable_links_and_only_its_own(unpacked, tmp_path):
    wants = tmp_path / "etc/systemd/system/multi-user.target.wants"
    wants.mkdir(parents=True)
    for name in "lockond@7777.service", "lockond@7778.service", "other.service":
        (wants / name).symlink_to("nowhere")
    for action, left in ("upgrade", 3), ("remove", 3), ("purge", 1):
        run(unpacked["lockon-server"] / "DEBIAN/postrm", action,
            env={**os.environ, "DPKG_ROOT": str(tmp_path)})
        assert len(os.listdir(wants)) == left
    assert os.listdir(wants) == ["other.service"]


@pytest.mark.parametrize("before, raised", [(212992, True), (4194304, False), (1 << 25, False)])
def test_installing_never_lowers_the_receive_buffer_limit(before, raised, tmp_path):
    """With the system's paths moved here, and commands that only say that they were run."""
    (tmp_path / "rmem_max").write_text(f"{before}\n")
    script = (ROOT / "deploy/debian/server/postinst").read_text()
    for path, here in [("/proc/sys/net/core", "."), ("/run/systemd/system", "."),
                       ("/lib/systemd/", "")]:
        script = script.replace(path, here)
    for name in "getent useradd install lockon chown systemctl systemd-sysctl".split():
        (tmp_path / name).write_text(f"#!/bin/sh\necho {name} $*\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "cat").symlink_to("/bin/cat")
    done = run("/bin/sh", "-c", script, "postinst", "configure", cwd=tmp_path,
               env={"PATH": str(tmp_path)})
    assert ("systemd-sysctl 00-lockon.conf" in done.stdout) == raised


def test_needrestart_leaves_the_instances_to_the_operator(unpacked):
    root, path = unpacked["lockon-server"], "/etc/needrestart/conf.d/lockon.conf"
    assert path in (root / "DEBIAN/conffiles").read_text()
    ask = 'for $re (keys %{$nrconf{override_rc}}) { print "$_=$nrconf{override_rc}{$re}" ' \
          'for grep /$re/, qw(lockond@7777.service nginx.service) }'
    assert run("perl", input=(root / path[1:]).read_text() + ask).stdout == "lockond@7777.service=0"
