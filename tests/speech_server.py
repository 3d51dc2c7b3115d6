"""A real loopback server that speaks with Piper, and fails as its script says."""

import contextlib
import json
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from readback.audio import Audio


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.seen.append((self.path, body, self.headers["Authorization"], time.monotonic()))
        faults = server.script.get(body["input"])
        with server.speaking:
            wav = Audio.from_floats(server.piper.say(body["input"], 1), 22_050).wav()
        with contextlib.suppress(ConnectionError):
            self.answer(faults.pop(0) if faults else server.usual, wav)

    def answer(self, fault, wav):
        match fault:
            case None:
                self.reply(200, wav)
            case 429 | 503:
                wait = "1" if fault == 429 else formatdate(time.time() + 3600, usegmt=True)
                self.reply(fault, b"Slow down", {"Retry-After": wait})
            case 307:
                self.reply(fault, b"", {"Location": "/elsewhere"})
            case int():
                self.reply(fault, f"Refused: {self.headers['Authorization']}".encode())
            case "hang":
                self.server.ending.wait(20)
            case "drop":
                self.close_connection = True
            case "half":
                self.reply(200, wav[: len(wav) // 2], {"Content-Length": len(wav)})
                self.close_connection = True
            case "trickle":
                self.reply(200, b"", {"Content-Length": 200})
                for _ in range(200):
                    self.server.ending.wait(0.1)
                    self.wfile.write(b"x")
            case "empty" | "no frames" | "html":
                self.reply(
                    200,
                    {"empty": b"", "no frames": wav[:44], "html": b"<html>Sign in</html>"}[fault],
                )
            case "endless":
                self.reply(200, b"", {"Content-Length": 2**40})
                while True:
                    self.wfile.write(bytes(2**20))
            case Path():
                self.reply(200, fault.read_bytes())
            case "together":
                self.server.barrier.wait(20)
                self.reply(200, wav)
            case bytes():  # a streaming writer's stand-in for both lengths
                self.reply(200, wav[:4] + fault + wav[8:40] + fault + wav[44:])

    def reply(self, status, body, headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(piper):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.piper, server.script, server.seen, server.usual = piper, {}, [], None
        server.speaking, server.ending = threading.Lock(), threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.ending.set()
        server.shutdown()
