"""A virtual environment with the package versions of one of Colab's runtimes."""

import subprocess
from pathlib import Path

VERSIONS = Path(__file__).parent / "versions"
RUNTIMES = ("cpu", "older", "tpu")


def published(runtime):
    lines = []
    for line in (VERSIONS / f"{runtime}.txt").read_text().splitlines():
        if line.startswith("-r "):
            lines += published(Path(line[3:]).stem)
        elif not line.startswith("#"):
            lines.append(line)
    return lines


def uv(*words, **options):
    command = ["uv", "--quiet", *map(str, words)]
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def installed(venv):
    return set(uv("pip", "list", "--python", venv, "--format", "freeze").split())


def build(venv, runtime, python):
    """Makes it anew, as Colab does for each notebook. Returns the versions that are not Colab's."""
    pins = published(runtime)
    uv("venv", "--clear", "--python", python, venv)
    # An index may lack a release. The one before it is then taken.
    bounds = "\n".join(pins).replace("==", "<=")
    uv("pip", "install", "--python", venv, "--no-deps", "-r", "-", input=bounds)
    wanted = {pin.lower().replace("_", "-") for pin in pins}
    return sorted(installed(venv) - wanted)
