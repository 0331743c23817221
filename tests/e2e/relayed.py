"""The Python example's client, which is stock ENet, behind a relay."""

import sys
import time

from harness import ROOT

sys.path.insert(0, str(ROOT / "client/examples/python"))
from connection import Connection  # noqa: E402
from hunter import hunt  # noqa: E402


class RelayedPlayer(Connection):
    def __init__(self, relay, ticket=""):
        super().__init__("127.0.0.1", int(relay.address.split(":")[1]), "ana", ticket)

    @property
    def unreceived_inputs(self):
        return self._input_count - self.world.inputs_received

    def play(self, seconds):
        return list(hunt(self, seconds))

    def _service(self, until):
        """While pyenet waits, no other thread runs, and the relay is one."""
        while (arrival := super()._service(0)) is None and time.monotonic() < until:
            time.sleep(0.001)
        return arrival
