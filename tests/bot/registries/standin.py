"""A loopback server that answers as deps.dev, a Python index and an npm registry do."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


class StandIn(ThreadingHTTPServer):
    """`answers` maps a raw path to (status, body, headers), or to a function that gives them."""

    daemon_threads = True
    request_queue_size = 32

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answers = {}
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that gives up closes the connection under the handler."""

    def serve(self, path, document):
        self.answers[path] = (200, json.dumps(document).encode(), {})

    @property
    def paths(self):
        return [path for path, _ in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        answer = self.server.answers.get(self.path, (404, b"not found", {}))
        status, body, headers = answer() if callable(answer) else answer
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        """Keeps the tests' output quiet."""


def deps_dev_package(system, name, published):
    """GetPackage's answer. `published` holds dates by version."""
    key = {"system": system, "name": name}
    versions = [
        {"versionKey": key | {"version": version}, "publishedAt": date, "isDefault": False}
        for version, date in published.items()
    ]
    return {"packageKey": key, "versions": versions}
