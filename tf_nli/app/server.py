"""Starting and stopping the app."""

import atexit
import hmac
import ipaddress
import os
import shutil
import sys
import tempfile
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tf_nli.errors import UserError
from tf_nli.presets import DEFAULT
from tf_nli.tables import ReadOptions
from tf_nli.tables.reviews import read_review_table

_DETECT = ReadOptions()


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
        if not find_spec("gradio"):
            raise UserError("the app needs Gradio; install tf-nli with its extra, app")
        table = read_review_table([file], options) if file else None
        if isinstance(model, str | Path):
            from tf_nli.api import load

            model = load(model)
        vectors = model.encode(["Pronto"])  # Traces both graphs before any thread needs them.
        model.compare(vectors, vectors[0])

        uploads = _prepare_gradio()

        import gradio as gr
        from starlette.middleware import Middleware

        from tf_nli.app.downloads import Downloads
        from tf_nli.app.events import Events
        from tf_nli.app.guard import Guard
        from tf_nli.app.page import Page
        from tf_nli.app.visitors import Visitors

        self._visitors, downloads = Visitors(model, index, table), Downloads()
        with gr.Blocks(title="tf-nli", analytics_enabled=False) as self._blocks:
            Events(self._blocks, Page(upload_mb), self._visitors, downloads, uploads)
        notebook = "ipykernel" in sys.modules
        # Colab reaches a loopback port through a proxy, under a name of its own.
        strict = local and "google.colab" not in sys.modules
        hosts = {host, "localhost", "127.0.0.1", "::1"} if strict else None
        try:
            _, self.url, _ = self._blocks.launch(
                server_name=f"[{host}]" if ":" in host else host,
                server_port=port,
                auth=(lambda _, given: _same(given, password)) if password else None,
                auth_message="Any name will do. Va bene qualsiasi nome.",
                max_file_size=upload_mb * 2**20,
                app_kwargs={"middleware": [Middleware(Guard, downloads, uploads, hosts, notebook)]},
                theme=gr.themes.Base(font=["system-ui", "sans-serif"], font_mono=["monospace"]),
                css_paths=Path(__file__).with_name("style.css"),
                height=900,
                inline=notebook,
                share=False,
                quiet=True,
                prevent_thread_lock=True,
                show_error=False,
                footer_links=[],
                run_history=False,
                enable_monitoring=False,
                mcp_server=False,
                ssr_mode=False,
            )
        except OSError as error:
            where = f"{host}:{port}" if port else host
            raise UserError(f"cannot listen on {where}; choose another --port or --host") from error

    def __repr__(self) -> str:
        return f"<tf_nli.App at {self.url}>"

    def close(self) -> None:
        self._visitors.close()
        self._blocks.close(verbose=False)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _same(given: str, password: str) -> bool:
    return hmac.compare_digest(given.encode(), password.encode())


@cache
def _prepare_gradio() -> Path:
    """Sets what Gradio takes only from the environment, and returns a private upload folder."""
    folder = Path(tempfile.mkdtemp(prefix="tf-nli-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    os.environ["GRADIO_TEMP_DIR"] = str(folder)
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    os.environ["GRADIO_ANALYTICS_CACHE_FREQUENCY"] = str(2**62)  # Or it tabulates every event.
    return folder
