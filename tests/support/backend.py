"""A studio's backend, as far as the webhook goes. Another library checks the signatures."""

import json
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook

SECRET = f"whsec_{b64encode(b'thirty-two bytes for the webhook').decode()}"


class Backend(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/results"
        self.attempts, self.results = [], []
        self.failures_left = 0
        self.answering = threading.Event()
        self.answering.set()
        threading.Thread(target=self.serve_forever, args=(0.02,)).start()

    def __exit__(self, *details):
        self.answering.set()
        self.shutdown()
        super().__exit__(*details)

    def handle_error(self, request, address):
        """A node that is killed leaves its requests hanging."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        backend, body = self.server, self.rfile.read(int(self.headers["content-length"]))
        Webhook(SECRET).verify(body, dict(self.headers))
        assert self.headers["webhook-id"] == json.loads(body)["id"]
        answering = backend.answering.is_set()
        backend.attempts.append(json.loads(body))
        backend.answering.wait()
        failing = backend.failures_left > 0 or not answering
        backend.failures_left -= 1
        if not failing:
            backend.results.append(json.loads(body))
        self.send_response(500 if failing else 204)
        self.end_headers()

    def log_message(self, *words):
        pass
