"""The SDK for Windows, unpacked from its archive and run under Wine."""

import os
import re
import select
import shutil
import socket
import threading
from pathlib import Path

import pytest

import archives
from harness import BUILD, ROOT, free_port, run, wait_for

PROBE = Path(__file__).parent / "windows/probe.c"
SYSTEM_DLLS = {"advapi32.dll", "kernel32.dll", "msvcrt.dll", "winmm.dll", "ws2_32.dll"}
FOREIGN = "Zoë 游戏 🎯"  # which no code page but UTF-8 can hold


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    return archives.unpack("windows", tmp_path_factory.mktemp("sdk"))


@pytest.fixture(scope="module")
def example(top, tmp_path_factory):
    return archives.build_example(top, tmp_path_factory.mktemp("example"),
                                  "--toolchain", ROOT / "deploy/cmake/mingw-w64.cmake")


@pytest.fixture(scope="module")
def probe(top, tmp_path_factory):
    """Built through pkg-config, and beside the DLLs."""
    path = tmp_path_factory.mktemp("probe") / "probe.exe"
    flags = run("pkg-config", "--cflags", "--libs", "lockon-client", "lockon-sim",
                env={**os.environ, "PKG_CONFIG_PATH": str(top / "lib/pkgconfig")}).stdout.split()
    run("x86_64-w64-mingw32-gcc", "-municode", "-Wall", "-Werror", PROBE, "-o", path, *flags)
    shutil.copytree(top / "bin", path.parent, dirs_exist_ok=True)
    return path


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.mark.parametrize("library", ["lockon-client", "lockon-sim"])
def test_a_dll_needs_only_the_system_and_exports_what_it_declares(library, top):
    headers = run("x86_64-w64-mingw32-objdump", "-p", top / f"bin/{library}.dll").stdout
    imported = {name.lower() for name in re.findall(r"DLL Name: (\S+)", headers)}
    assert imported and imported <= SYSTEM_DLLS
    exported = re.findall(r"^\t\[ *\d+\] (\w+)$", headers, re.MULTILINE)
    assert set(exported) == archives.declared(top, library)


def test_the_archive_has_the_notices_and_every_page_that_it_links_to(top):
    archives.check_manual(top)
    archives.check_notices(top)
    assert "mingw-w64 runtime" in (top / "NOTICES.txt").read_text()


@pytest.mark.parametrize("language, standard", [("c", "c11"), ("c++", "c++14")])
def test_microsofts_dialect_compiles_and_links_every_function(language, standard, top, wine,
                                                              tmp_path):
    """With clang and lld in the place of MSVC, and so with no C library."""
    names = sorted(archives.declared(top, "lockon-client") | archives.declared(top, "lockon-sim"))
    (tmp_path / "all.c").write_text(
        "".join(f"#include <lockon/{path.name}>\n" for path in top.glob("include/lockon/*"))
        + "typedef void (*function)(void);\n"
        + f"function volatile all[] = {{{', '.join(f'(function){name}' for name in names)}}};\n"
        + "int main(void) { return all[0] ? lockon_verdict_name(LOCKON_VERDICT_OK)[0] : 1; }\n")
    run("clang", "--target=x86_64-pc-windows-msvc", "-ffreestanding", "-x", language,
        f"-std={standard}", "-Wall", "-Wextra", "-Wgnu", "-pedantic", "-Werror", "-I",
        top / "include", "-c", "all.c", "-o", "all.obj", cwd=tmp_path)
    run("lld-link", "/entry:main", "/subsystem:console", "/nodefaultlib", "all.obj",
        *top.glob("lib/*.lib"), cwd=tmp_path)
    shutil.copytree(top / "bin", tmp_path, dirs_exist_ok=True)
    wine.run(tmp_path / "all.exe", code=ord("o"))


def test_the_example_plays_a_ticketed_match(example, wine, ticketed, spawn):
    server = ticketed(settings=archives.ARENA)
    player = spawn("wine", example / "client.exe", server.address,
                   env={**wine.environment, "LOCKON_TICKET": server.issue("ana")})
    archives.wait_for_a_lock_and_a_hit(player)
    server.stop()
    player.wait(1)
    assert "(shutdown)" in player.stderr


def test_a_refusal_and_a_closed_port_each_give_their_reason(example, wine, ticketed):
    client = example / "client.exe"
    assert "icket" in wine.run(client, ticketed().address, code=1).stderr
    closed = f"127.0.0.1:{free_port(socket.SOCK_DGRAM)}"
    assert "(unreachable)" in wine.run(client, closed, code=1).stderr


def test_the_sim_example_runs(example, wine):
    assert "bo has 80 health" in wine.run(example / "sim.exe").stdout


def test_the_pinned_hash_holds(top, wine, tmp_path):
    archives.play_pinned_match("windows", tmp_path, wine.run, ".exe")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_settings_at_any_path_play_as_on_linux(encoding, probe, wine, tmp_path):
    folder = tmp_path / FOREIGN
    (folder / "дані").mkdir(parents=True)
    (folder / "дані/base.yaml").write_text(archives.ARENA)
    main = folder / "règles.yaml"
    main.write_bytes(f"\ufeff# {FOREIGN}\r\nextends: дані/base.yaml\r\n".encode(encoding))
    libraries = [BUILD / "lib/liblockon-client.so", BUILD / "lib/liblockon-sim.so"]
    run("cmake", "--build", BUILD, "--target", "lockon-client", "lockon-sim", timeout=600)
    run("cc", PROBE, "-o", tmp_path / "probe", "-I", ROOT / "build/sdk/windows/include", *libraries,
        f"-Wl,-rpath,{BUILD / 'lib'}")
    expected = run(tmp_path / "probe", "simulate", main).stdout
    assert wine.run(probe, "simulate", windows_path(main)).stdout == expected

    (tmp_path / "absolute.yaml").write_text(f"extends: '{windows_path(main)}'\n")
    assert wine.run(probe, "simulate", windows_path(tmp_path / "absolute.yaml")).stdout == expected


def test_a_missing_file_is_named_in_utf8(probe, wine, tmp_path):
    path = windows_path(tmp_path / FOREIGN)
    assert f"cannot read {path}: No such file" in wine.run(probe, "simulate", path, code=1).stderr


def test_a_name_and_the_map_cache_are_utf8(probe, wine, lockond, tmp_path):
    cache = tmp_path / FOREIGN
    cache.mkdir()
    arguments = [probe, "join", lockond().address, FOREIGN, windows_path(cache)]
    assert wine.run(*arguments).stdout == FOREIGN + "\n"
    [kept] = cache.iterdir()
    os.utime(kept, (0, 0))
    wine.run(*arguments)
    assert kept.stat().st_mtime == 0  # it was read, and not fetched again


def test_the_oldest_maps_leave_a_full_cache(probe, wine, lockond, tmp_path):
    (cache := tmp_path / FOREIGN).mkdir()
    maps = [cache / f"{age:064x}.map.zst" for age in range(300)]
    for age, path in enumerate(maps):
        path.touch()
        os.utime(path, (0, 100000 - age))
    wine.run(probe, "join", lockond().address, "ana", windows_path(cache))
    left = set(cache.iterdir())
    assert len(left) == 256 and left > set(maps[:255])


def test_a_port_that_bounces_and_odd_datagrams_do_not_stop_a_client(probe, wine, lockond, spawn):
    """Windows reports each of these as an error of the socket's next read."""
    server, done = ("127.0.0.1", lockond().port), threading.Event()
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as relay:
        relay.bind(("127.0.0.1", 0))
        player = spawn("wine", probe, "join", "%s:%d" % relay.getsockname(), "ana", "",
                       env=wine.environment)
        relay.settimeout(60)
        _, client = relay.recvfrom(2048)
        address, bounced = relay.getsockname(), udp_bounces()
    wait_for(lambda: udp_bounces() > bounced, "the client's next attempt, at a closed port")

    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as relay:
        relay.bind(address)

        def carry():
            while not done.is_set():
                if not select.select([relay], [], [], 0.05)[0]:
                    continue
                data, source = relay.recvfrom(65536)
                for datagram in [b"", bytes(5000), data] if source == server else [data]:
                    relay.sendto(datagram, client if source == server else server)
        thread = threading.Thread(target=carry)
        thread.start()
        try:
            player.wait()
        finally:
            done.set()
            thread.join()
    assert player.stdout.strip() == "ana"


def udp_bounces():
    names, values = re.findall(r"^Udp: (.*)", Path("/proc/net/snmp").read_text(), re.MULTILINE)
    return int(values.split()[names.split().index("NoPorts")])
