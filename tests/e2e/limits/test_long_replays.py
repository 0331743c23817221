"""Replays with more events than `replay serve` lists, or than a spectator can be sent."""

import ctypes
import json
import struct

import msgpack
import pytest

from caps import assert_cost_follows_size, capped
from harness import ROOT, http_get
from viewers import Viewer

ZSTD = ctypes.CDLL("libzstd.so.1")
ZSTD.ZSTD_compress.restype = ZSTD.ZSTD_decompress.restype = ctypes.c_size_t
TICKS, END = 1, 2

# Packed events of the stream, after their kind and tick.
LAUNCH, DEATH = [7, 1, 3, 0, 6, 3], [11, 6, 5, 0, 6]


def through(function, data, *more):
    out = ctypes.create_string_buffer(1 << 20)
    size = function(out, ctypes.c_size_t(len(out)), data, ctypes.c_size_t(len(data)), *more)
    assert size <= len(out)
    return out[:size]


def chunk(*values):
    packed = through(ZSTD.ZSTD_compress, msgpack.packb(values), 1)
    return struct.pack("<I", len(packed)) + packed


def opening():
    """The fixture up to the end of its first chunk of ticks, and the tick that comes next."""
    data, end = (ROOT / "tests/fixtures/format-1.replay").read_bytes(), 12
    for _ in range(3):
        start = end
        end += 4 + struct.unpack_from("<I", data, start)[0]
    return data[:start], msgpack.unpackb(through(ZSTD.ZSTD_decompress, data[start + 4:end]))[1]


@pytest.fixture
def serve(spawn, tmp_path):
    """Serves a replay that goes on with a tick for each (event, count)."""
    def start(ticks):
        data, first = opening()
        for tick, (event, count) in enumerate(ticks, first):
            frames = msgpack.packb([4, tick, *event]) * count
            entry = msgpack.packb([0, len(frames), b""]) + msgpack.packb([])
            data += chunk(TICKS, tick, entry, frames)
        path = tmp_path / f"{len(ticks)}.replay"
        path.write_bytes(data + chunk(END))
        tool = spawn("lockon-lab", "replay", "serve", path, "--http-port", 0, "--paused",
                     **capped(cpu_s=60))
        tool.url, port = tool.wait_for_text(r"http://\S+:(\d+)\S*", timeout=300).group(0, 1)
        tool.port = int(port)
        return tool
    return start


def test_past_8_million_events_only_kills_are_listed_and_past_12_million_none(serve):
    def listing(launches, deaths):
        tool = serve([(LAUNCH, 10000)] * (launches // 10000) + [(DEATH, 10000)] * (deaths // 10000))
        last = json.loads(http_get(tool.url + "replay/events?kinds=kill"))
        omitted = json.loads(http_get(tool.url + "replay/match"))["omitted"]
        assert last["rows"][-1]["text"] == "bot-5 kills bot-6 with hornet"
        cpu_s, resident_bytes = tool.cpu_seconds, tool.resident_bytes
        assert resident_bytes < 16 * sum(last["kinds"].values()) + (32 << 20)
        tool.stop()
        return last["kinds"], omitted, cpu_s

    kinds, omitted, tenth_s = listing(1000000, 500000)
    assert (kinds["shot"], kinds["kill"], omitted) == (1000000, 500000, 0)
    own = sum(kinds.values()) - 1500000
    kinds, omitted, whole_s = listing(10000000, 5000000)
    assert (kinds["shot"], kinds["kill"]) == ((8 << 20) - own, 4 << 20)
    assert omitted == 15000000 + own - (12 << 20)
    assert_cost_follows_size("events", tenth_s, whole_s)


def watch(tool):
    viewer = Viewer(tool.port)
    viewer.until("playback")
    viewer.send(paused=False)
    return viewer


def test_a_spectator_gets_the_whole_of_a_burst_below_32_mib(serve):
    viewer = watch(serve([(LAUNCH, 300000), (DEATH, 1)]))
    sizes = []
    while b'"died"' not in (text := viewer.socket.recv_data()[1]):
        assert text.startswith(b"{"), text
        sizes += [len(text)] * (b'"launched"' in text)
    assert len(sizes) == 300000 and 28 << 20 < sum(sizes) < 32 << 20


@pytest.mark.parametrize("launches, reason", [(350000, "too slow"), (1000000, "fell behind")],
                         ids=["32 MiB for a spectator", "8 MiB for the web thread"])
def test_a_larger_burst_ends_the_stream_and_the_next_is_served(launches, reason, serve):
    tool = serve([(LAUNCH, launches), (DEATH, 1)])
    viewer = watch(tool)
    dismissed = viewer.dismissal()
    assert not any(message["type"] == "launched" for message in viewer.seen)
    assert dismissed.code == 4503 and reason in dismissed.reason
    assert Viewer(tool.port).until("state")
    tool.stop()
