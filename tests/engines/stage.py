"""A loopback server for the test page, which runs as the panel does: framed, under its CSP."""

import hashlib
import mimetypes
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tabside.bundle import STATIC
from tabside.routing.headers import BASE_CSP

ENGINE = "/static/engines/webgpu/worker.js"


class Stage(ThreadingHTTPServer):
    def __init__(self, bundle):
        super().__init__(("127.0.0.1", 0), Handler)
        frame = f'<iframe src="http://127.0.0.1:{self.server_port}/frame.html"></iframe>'
        self.url = f"http://localhost:{self.server_port}/host.html"
        self.files = {f"/{path.name}": path.read_bytes() for path in bundle.iterdir()}
        self.files[ENGINE] = (STATIC / "engines/webgpu/worker.js").read_bytes()
        self.files["/host.html"] = frame.encode()
        self.files["/frame.html"] = b'<script type="module" src="/page.js"></script>'
        self.downloads = []
        """The offset that each request for a model asked for."""
        self.honours_ranges = True
        self.cut_at = None
        self.may_cut = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def offer(self, content, name="model"):
        self.files[f"/models/{name}"] = content
        digest = hashlib.sha256(content).hexdigest()
        return {"url": f"/models/{name}", "size": len(content), "sha256": digest}

    def writer(self, content, context=256):
        described = {"engine": "gguf", "label": "Tiny", "context": context, "follows": "grammar"}
        gpu = {"features": [], "buffer_size": 0}
        return described | {"files": [self.offer(content)], "gpu": gpu}

    def open(self, browser):
        page = browser.new_page()
        page.goto(self.url)
        frame = page.frames[1]
        frame.wait_for_load_state()
        return frame


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        stage = self.server
        content = stage.files.get(self.path)
        if content is None:
            self.send_error(404)
            return
        asked = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        start, end = asked if stage.honours_ranges else 0, None
        if self.path.startswith("/models/"):
            stage.downloads.append(asked)
            end = stage.cut_at
        self.send_response(206 if start else 200)
        self.send_header("Content-Type", mimetypes.guess_type(self.path)[0] or "binary/data")
        self.send_header("Content-Length", len(content) - start)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
        if self.path == "/frame.html" or self.path.endswith("worker.js"):
            self.send_header("Content-Security-Policy", BASE_CSP)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(memoryview(content)[start:end])
        if end:
            # The browser drops what a page has not read when a connection fails.
            stage.may_cut.wait(60)

    def log_message(self, *_):
        pass
