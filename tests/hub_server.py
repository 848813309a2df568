"""A loopback server that speaks TF Hub's download protocol."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


class _Handler(BaseHTTPRequestHandler):
    """A handle is a web page, unless asked for compressed: then it redirects to the archive."""

    def do_GET(self):
        self.server.requests.append(self.path)
        url = urlsplit(self.path)
        name = url.path.removeprefix("/").removesuffix(".tar.gz")
        if name not in self.server.archives:
            self._answer(404)
        elif url.path.endswith(".tar.gz"):
            self._answer(200, self.server.archives[name])
        elif parse_qs(url.query).get("tf-hub-format") == ["compressed"]:
            self._answer(302, location=f"/{name}.tar.gz")
        else:
            self._answer(200, b"<html>About this model</html>")

    def _answer(self, status, body=b"", location=None):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if location:
            self.send_header("Location", location)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@contextmanager
def serve(archives):
    """Serves {name: the bytes of a .tar.gz} at `server.url`/name, and lists `server.requests`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.archives, server.requests = archives, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.02,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
