"""Stand-ins, on loopback, for a studio's backend, the Agones sidecar and a matchmaker."""

import collections
import http.server
import json
import re
import socket
import threading

from harness import PATIENCE_S, wait_for

Call = collections.namedtuple("Call", "method path headers body status")


class _Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def _handle(self):
        mock = self.server.mock
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status = mock.failure or mock.judge(self, body)
        mock.calls.append(Call(self.command, self.path, self.headers, body, status))
        self.send_response(status)
        self.send_header("Connection", "close")
        if status == 200 and self.command == "GET":
            mock.stream(self)
        else:
            self.send_header("Content-Length", "2")
            self.end_headers()
            self.wfile.write(b"{}")

    do_GET = do_POST = do_PUT = do_PATCH = _handle

    def log_message(self, *_):
        pass


class Mock:
    """Holds its port from the start, but refuses connections until `listen`.

    While `failure` is set, that is the status of every answer.
    """

    def __init__(self):
        self.calls, self.failure, self._thread = [], None, None
        self._server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Handler, False)
        self._server.mock = self
        self._server.server_bind()
        self.port = self._server.server_address[1]

    def secure(self, context):
        """Speaks HTTPS, with that ssl.SSLContext. Call it before `listen`."""
        self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        return self

    def listen(self, serve=True):
        """Without `serve`, connections are accepted and never answered."""
        self._server.server_activate()
        if serve:
            self._thread = threading.Thread(target=self._server.serve_forever, args=(0.02,))
            self._thread.start()
        return self

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self._thread:
            self._server.shutdown()
        self._server.server_close()

    def taken(self, path):
        return [call for call in self.calls if call.path == path and call.status == 200]

    def wait_for_call(self, path):
        return wait_for(lambda: self.taken(path), f"a call to {path}")[0]


class Backend(Mock):
    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/results"

    def judge(self, request, _body):
        return 200 if (request.command, request.path) == ("POST", "/results") else 404


class Sidecar(Mock):
    """Follows sdk.swagger.json and beta.swagger.json of Agones, and refuses all else."""

    STATES = {"/ready": "Ready", "/allocate": "Allocated", "/shutdown": "Shutdown"}

    def __init__(self):
        super().__init__()
        self.state, self.annotations = "Scheduled", {}
        self.counter = {"count": 0, "capacity": 0}
        self._changed, self._version, self._epoch = threading.Condition(), 0, 0

    def __exit__(self, *_):
        self.end_watches()
        super().__exit__()

    def update(self, state=None, **annotations):
        with self._changed:
            self.state = state or self.state
            self.annotations = {**self.annotations, **annotations}
            self._version += 1
            self._changed.notify_all()

    def end_watches(self):
        self._epoch += 1
        self.update()

    def judge(self, request, body):
        route = request.command, request.path
        if route == ("GET", "/watch/gameserver"):
            return 200
        if request.headers["Content-Type"] != "application/json":
            return 415
        fields = json.loads(body)
        if route == ("PATCH", "/v1beta1/counters/players") and self.counter:
            return self._update_counter(fields)
        if route == ("PUT", "/metadata/annotation") and set(fields) == {"key", "value"}:
            self.update(**{"agones.dev/sdk-" + fields["key"]: fields["value"]})
        elif request.command == "POST" and fields == {} and request.path in self.STATES:
            self.update(self.STATES[request.path])
        elif (route, fields) != (("POST", "/health"), {}):
            return 404
        return 200

    def _update_counter(self, fields):
        """One field at a time, a quoted integer, and a count within the capacity."""
        (name, value), *others = fields.items()
        if others or name not in self.counter or not re.fullmatch(r"\d+", value):
            return 400
        if name == "count" and int(value) > self.counter["capacity"]:
            return 400
        self.counter[name] = int(value)
        self.update()
        return 200

    def stream(self, request):
        request.send_header("Transfer-Encoding", "chunked")
        request.end_headers()
        epoch, seen = self._epoch, None
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._version != seen)
                seen = self._version
                line = json.dumps({"result": {"object_meta": {"annotations": self.annotations},
                                              "status": {"state": self.state}}}).encode() + b"\n"
            if epoch != self._epoch:
                return
            try:
                for piece in line[:20], line[20:]:  # a line need not arrive whole
                    request.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
            except OSError:
                return


class Caller:
    """A matchmaker's connection to the control socket."""

    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(PATIENCE_S)
        self.socket.connect(str(path))
        self._lines = self.socket.makefile("rb")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._lines.close()
        self.socket.close()

    def answer(self):
        return json.loads(self._lines.readline())

    def ask(self, request):
        """Takes an object, or a line's own bytes."""
        line = request if isinstance(request, bytes) else json.dumps(request).encode()
        self.socket.sendall(line + b"\n")
        return self.answer()
