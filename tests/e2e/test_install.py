"""What `cmake --install` gives, used from outside the checkout."""

import json
import os
import re
import shutil
import socket

import pytest

from harness import BUILD, ROOT, free_port, run

EXAMPLES = ROOT / "client/examples/c"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    path = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", BUILD, "--prefix", path)
    return path


@pytest.fixture(scope="module")
def libdir(prefix):
    return next(prefix.rglob("liblockon-sim.so")).parent


def flags_for(library, libdir):
    environment = {**os.environ, "PKG_CONFIG_PATH": str(libdir / "pkgconfig")}
    found = run("pkg-config", "--cflags", "--libs", library, env=environment).stdout.split()
    return [*found, f"-Wl,-rpath,{libdir}"]


@pytest.mark.parametrize("library", ["lockon-client", "lockon-sim"])
def test_a_library_exports_only_its_own_names(library, libdir):
    symbols = run("nm", "-D", "--defined-only", "-j", libdir / f"lib{library}.so").stdout.split()
    assert symbols and [name for name in symbols if not name.startswith("lockon_")] == []


def test_every_declared_function_links_from_cpp(prefix, libdir, tmp_path):
    headers = sorted((prefix / "include/lockon").glob("*.h"))
    text = "".join(header.read_text() for header in headers)
    functions = re.findall(r"^LOCKON_API[^(;]*?(lockon_\w+)\(", text, re.MULTILINE)
    source = tmp_path / "all.cpp"
    source.write_text("".join(f"#include <lockon/{header.name}>\n" for header in headers)
                      + "".join(f"auto *volatile use_{name} = {name};\n" for name in functions)
                      + "int main() {}\n")
    assert len(functions) > 20
    run("g++", "-std=c++11", "-Wall", "-Wextra", "-pedantic", "-Werror", source,
        "-o", tmp_path / "all", *flags_for("lockon-client", libdir),
        *flags_for("lockon-sim", libdir))


def test_the_sim_example_builds_with_pkg_config(libdir, tmp_path):
    run("cc", "-Wall", "-Werror", EXAMPLES / "sim.c", "-o", tmp_path / "sim",
        *flags_for("lockon-sim", libdir))
    assert "damage" in run(tmp_path / "sim").stdout


def test_the_client_example_builds_with_cmake_and_hits(prefix, lockond, spawn, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "source")
    run("cmake", "-S", tmp_path / "source", "-B", tmp_path, "-G", "Ninja",
        f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    server = lockond()
    spawn("lockon", "bots", server.address, "--players", 7)
    spawn(tmp_path / "client", server.address).wait_for_text("damage")


@pytest.mark.parametrize("mode", ["hill", "flag", "raid"])
def test_a_shipped_mode_loads_from_any_folder(mode, prefix, tmp_path):
    run(prefix / "bin/lockond", "--config", prefix / f"share/lockon/modes/{mode}.yaml", "--check",
        cwd=tmp_path)


def test_systemd_accepts_the_unit(prefix, tmp_path):
    unit = tmp_path / "lockond@7777.service"
    shutil.copy(prefix / "lib/systemd/system/lockond@.service", unit)
    done = run("systemd-analyze", "verify", "--man=no", unit)
    assert "lockond" not in done.stdout + done.stderr


def test_the_units_commands_start_reload_and_stop_an_instance(prefix, spawn, secret, tmp_path):
    """With systemd's substitutions made here, and an instance's own flags for loopback."""
    shutil.copy(prefix / "share/lockon/lockond.yaml", secret.parent)
    unit = (prefix / "lib/systemd/system/lockond@.service").read_text().replace("\\\n", "")
    own_flags = "--bind 127.0.0.1 --port 0 --http-port 0 --metrics-port 0"
    for word, value in [("/etc/lockon", str(secret.parent)), ("%t/lockon/%i", "."),
                        ("%i", "27015"), ("$LOCKOND_OPTIONS", own_flags)]:
        unit = unit.replace(word, value)
    start, reload, stop = (line.split() for line in re.findall(r"^Exec\w+=-?(.*)", unit, re.M))
    server = spawn(*start, cwd=tmp_path)
    server.wait_for_text("ready game=")
    run(*reload, cwd=tmp_path)
    run(*stop, cwd=tmp_path)
    server.wait()


def test_the_installed_manual_links_to_the_installed_manifests_and_rules(prefix):
    manual = prefix / "share/doc/lockon/docs"
    text = "".join(page.read_text() for page in manual.glob("*.md"))
    links = re.findall(r"\]\((\.\./deploy/(?:agones|monitoring)[^#)]*)", text)
    assert links and [link for link in links if not (manual / link).exists()] == []


def test_each_program_and_command_has_a_manual_page(prefix):
    pages = {page.name for page in (prefix / "share/man/man1").iterdir()}
    wanted = ["lockond", "lockon", "lockon-bots", "lockon-ctl", "lockon-lab-sweep", "lockon-host"]
    assert {f"{name}.1.gz" for name in wanted} <= pages


def test_a_manual_page_is_made_from_a_path_with_spaces(tmp_path):
    (tmp_path / "a b").mkdir()
    run(ROOT / "deploy/manpages", shutil.copy(BUILD / "bin/lockond", tmp_path / "a b"), tmp_path)
    assert "--arenas" in run("zcat", tmp_path / "lockond.1.gz").stdout.replace("\\", "")


def test_hosting_for_friends_gives_each_a_ticket_that_works(prefix, spawn, tmp_path):
    port = free_port(socket.SOCK_DGRAM)
    host = spawn(prefix / "bin/lockon-host", "--bind", "127.0.0.1", "--port", port, "--state",
                 tmp_path, "ana", "b o", "--", "--http-port", 0, "--metrics-port", 0,
                 env={**os.environ, "PATH": f"{prefix / 'bin'}:{os.environ['PATH']}"})
    host.wait_for_text("ready game=")
    assert f"Open UDP port {port}" in host.stdout
    joins = re.findall(r"LOCKON_TICKET=(\S+) lockon-play (\S+)", host.stdout)
    (tmp_path / "tickets").write_text("\n".join(ticket for ticket, _ in joins))
    bots = ["lockon", "bots", joins[0][1], "--players", 2, "--duration", "100ms", "--json"]
    report = json.loads(run(*bots, "--tickets", tmp_path / "tickets", code=None).stdout)
    assert report["joined"] == 2
    assert "ticket" in run(*bots, code=1).stderr


@pytest.mark.parametrize("arguments, cause", [(["ana", "bo", "ana"], "'ana' is named twice"),
                                              (["--address", "host:1", "ana"], "without a port")])
def test_hosting_refuses_what_would_give_a_join_command_that_fails(arguments, cause, tmp_path):
    done = run(ROOT / "deploy/lockon-host", "--bind", "127.0.0.1", "--state", tmp_path, *arguments,
               code=2, env={"PATH": os.environ["PATH"]})
    assert cause in done.stderr
