"""Runs notebooks as Colab would, each in a new environment: python -m tests.colab WORK"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat.v4 import new_code_cell

from tests.colab import downloads, environment

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted(path.stem for path in (ROOT / "notebooks").glob("*.ipynb"))


def read_notebook(name, settings=()):
    """With each `NAME=VALUE` typed over the line that sets NAME."""
    notebook = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", 4)
    for setting in settings:
        line = re.compile(rf"^{re.escape(setting.partition('=')[0])} = .*$", re.MULTILINE)
        for cell in notebook.cells:
            if found := line.search(cell.source):
                cell.source = cell.source.replace(found[0], setting, 1)
    return notebook


def zip_project(path):
    """The tracked files as they are now, in one folder, as a code host's zip has them."""
    git = ["git", "-C", ROOT]
    state = subprocess.check_output([*git, "stash", "create"], text=True).strip() or "HEAD"
    subprocess.run([*git, "archive", "-0", "--prefix=tf-nli/", "-o", path, state], check=True)
    return path


def register_kernel(work):
    """Colab starts with empty caches. Only Hugging Face's, and compiled Python, are kept."""
    variables = {
        "PATH": f"{work / 'venv/bin'}{os.pathsep}{os.environ['PATH']}",
        "PYDEVD_DISABLE_FILE_VALIDATION": "1",
        "PYTHONPATH": "",
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(work / "compiled"),
        "TF_NLI_CACHE": str(work / "cache"),
        "TFDS_DATA_DIR": str(work / "cache/tfds"),
        "TFHUB_CACHE_DIR": str(work / "cache/hub"),
        "TPU_LOAD_LIBRARY": "0",  # Or TensorFlow's TPU build would look for Google's hosts.
        "no_proxy": "127.0.0.1",
    }
    command = [str(work / "venv/bin/python"), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = {"argv": command, "display_name": "Colab", "language": "python", "env": variables}
    (work / "kernels/colab").mkdir(parents=True, exist_ok=True)
    (work / "kernels/colab/kernel.json").write_text(json.dumps(spec))
    os.environ["JUPYTER_PATH"] = str(work)


def run(notebook, folder, uploads, server):
    """Whether every cell ran. The notebook is left in `folder`, with its outputs and times."""
    start = f"""import runpy
_colab = runpy.run_path({str(Path(__file__).with_name("kernel.py"))!r})
_colab["play_browser"]({[str(path) for path in uploads]!r})
_colab["redirect_downloads"]({server!r})"""
    notebook.cells.insert(0, new_code_cell(start))
    notebook.cells.append(new_code_cell('_colab["check_no_restart_is_needed"]()'))
    folder.mkdir(parents=True)
    try:
        NotebookClient(notebook, kernel_name="colab").execute(cwd=str(folder))
    except (CellExecutionError, DeadKernelError) as error:
        print(error, file=sys.stderr)
        return False
    finally:
        nbformat.write(notebook, folder / "run.ipynb")
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the environment and the results")
    parser.add_argument("--notebook", action="append", choices=NOTEBOOKS, help="default: all")
    parser.add_argument("--runtime", choices=environment.RUNTIMES, default="cpu")
    parser.add_argument("--python", default="3.13")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--upload", type=Path, help="the file to choose with --set UPLOAD=True")
    args = parser.parse_args()
    work, failed = args.work.resolve(), False
    downloads.write_archives(work / "downloads")
    uploads = [zip_project(work / "tf-nli.zip"), *([args.upload.resolve()] if args.upload else [])]
    register_kernel(work)
    with downloads.serve(work / "downloads") as server:
        for name in args.notebook or NOTEBOOKS:
            folder = work / args.runtime / name
            for stale in (folder, work / "cache"):
                shutil.rmtree(stale, ignore_errors=True)
            if others := environment.build(work / "venv", args.runtime, args.python):
                print("Not Colab's own version:", *others)
            before, start = environment.installed(work / "venv"), time.monotonic()
            ran = run(read_notebook(name, args.set), folder, uploads, server)
            print("Its install replaced:", *sorted(before - environment.installed(work / "venv")))
            print(f"{name} {'ran' if ran else 'FAILED'} in {time.monotonic() - start:.0f} s")
            sys.stdout.flush()
            failed |= not ran
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
