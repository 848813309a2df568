"""Runs in the kernel before a notebook: plays Colab's browser, and sends downloads to loopback."""

import importlib
import shutil
import sys
import urllib.request
from importlib import metadata
from pathlib import Path
from types import ModuleType, SimpleNamespace

import wrapt

# Loaded before the first cell, as by Colab's kernel. Installing must not leave one of them stale.
LOADED = ("google.protobuf", "matplotlib.pyplot", "numpy", "pandas", "PIL", "requests")


def play_browser(uploads):
    """Each call of `files.upload` gets the next of `uploads`. Downloads go to `downloaded`."""
    for name in LOADED:
        importlib.import_module(name)

    def upload():
        path = Path(shutil.copy(uploads.pop(0), "."))
        return {path.name: path.read_bytes()}

    def download(path):
        Path("downloaded").mkdir(exist_ok=True)
        shutil.copy(path, "downloaded")

    def show_port(port, height):
        request = urllib.request.Request(f"http://127.0.0.1:{port}", headers={"Host": "colab.test"})
        assert b"<html" in urllib.request.urlopen(request).read()

    colab = sys.modules["google.colab"] = ModuleType("google.colab")
    colab.files = SimpleNamespace(upload=upload, download=download)
    colab.output = SimpleNamespace(serve_kernel_port_as_iframe=show_port)


def redirect_downloads(server):
    def local(url):
        return f"{server}/{'tfh.tar.gz' if '//tfhub.dev/' in url else url.rpartition('/')[2]}"

    @wrapt.patch_function_wrapper(urllib.request, "urlopen")
    def urlopen(wrapped, _, args, kwargs):
        url = getattr(args[0], "full_url", args[0])
        return wrapped(args[0] if "//127.0.0.1:" in url else local(url), *args[1:], **kwargs)

    @wrapt.when_imported("tensorflow_datasets.core.utils.gcs_utils")
    def without_cloud_storage(module):
        module._is_gcs_disabled = True

    @wrapt.when_imported("tensorflow_datasets.core.download.download_manager")
    def from_loopback(module):
        fetch = module.DownloadManager.download_and_extract
        module.DownloadManager.download_and_extract = lambda self, url: fetch(self, local(url))


def check_no_restart_is_needed():
    for name in (*LOADED, "chardet"):
        package = {"google.protobuf": "protobuf", "PIL": "pillow"}.get(name, name.split(".")[0])
        if module := sys.modules.get(name.removesuffix(".pyplot")):
            assert module.__version__ == metadata.version(package), f"{package} is stale"
