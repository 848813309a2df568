"""Starting and stopping the app."""

import ipaddress
import socket
import sys
import threading
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tf_nli.errors import UserError
from tf_nli.presets import DEFAULT
from tf_nli.tables import ReadOptions

_DETECT = ReadOptions()
_PORTS = range(7860, 7960)
_FRAME_HEIGHT = 900


class App:
    """The web app, served from a background thread at `url` until `close`.

    Args:
        file: Reviews that every visitor starts with.
        model: A preset's name, a saved model's folder, or a loaded model.
        index: The folder that keeps vectors between runs, by default in the user's cache.
        host: The address to listen on. Any but loopback needs `password` or `open_to_all`.
        port: By default, the first free one from 7860.
        upload_mb: The largest file that a visitor may send.
        options: How to read `file`, where detection is not enough.

    >>> app = App("reviews.xlsx")  # doctest: +SKIP
    >>> app.close()  # doctest: +SKIP
    """

    def __init__(
        self,
        file: str | Path | None = None,
        *,
        model: Any = DEFAULT,
        index: str | Path | None = None,
        host: str = "127.0.0.1",
        port: int | None = None,
        password: str | None = None,
        open_to_all: bool = False,
        upload_mb: int = 200,
        options: ReadOptions = _DETECT,
    ) -> None:
        local = _is_loopback(host)
        if not (local or password or open_to_all):
            raise UserError(
                f"other machines could reach the app at {host}; set a --password, or allow "
                "anyone with --open-to-all"
            )
        if upload_mb < 1 or not (port is None or 0 < port < 65536):
            raise UserError("the upload limit must be 1 MB or more, and the port from 1 to 65535")
        if not all(map(find_spec, ("starlette", "uvicorn", "cryptography"))):
            raise UserError("the app needs a web server; install tf-nli with its extra, app")

        import uvicorn

        from tf_nli.app.guard import Guard, Logins
        from tf_nli.app.routes import Routes
        from tf_nli.app.sources import starting_file
        from tf_nli.app.uploads import Uploads

        start = starting_file(file, options) if file else None
        if isinstance(model, str | Path):
            from tf_nli.api import load

            model = load(model)
        vectors = model.encode(["Pronto"])  # Readies both halves before any thread needs them.
        model.compare(vectors, vectors[0])

        colab = "google.colab" in sys.modules
        notebook = colab or "ipykernel" in sys.modules
        # Colab reaches a loopback port through a proxy, under a name of its own.
        hosts = {host, "localhost", "127.0.0.1", "::1"} if local and not colab else None
        self._uploads, logins = Uploads(model, index, start), Logins(password)
        routes = Routes(model, self._uploads, logins, upload_mb)
        guarded = Guard(routes.app, logins, hosts, embedded=notebook)
        listener = _listen(host, port)
        port = listener.getsockname()[1]
        name = {"0.0.0.0": "localhost", "::": "localhost"}.get(host, host)
        self.url = f"http://{f'[{name}]' if ':' in name else name}:{port}/"
        # uvloop would replace a notebook's event loop.
        config = uvicorn.Config(
            guarded,
            loop="asyncio",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        if colab:
            from google.colab import output

            output.serve_kernel_port_as_iframe(port, height=_FRAME_HEIGHT)
        elif notebook:
            from IPython.display import IFrame, display

            display(IFrame(self.url, "100%", _FRAME_HEIGHT))

    def __repr__(self) -> str:
        return f"<tf_nli.App at {self.url}>"

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join()
        self._uploads.close()


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for number in [port] if port else _PORTS:
        try:
            return socket.create_server((host, number), family=family)
        except OSError:
            continue
    where = f"{host}:{port}" if port else host
    raise UserError(f"cannot listen on {where}; choose another --port or --host")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
