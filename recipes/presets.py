"""What the recipes share."""

import argparse
import logging
from dataclasses import replace
from pathlib import Path

from tf_nli.files import cache_dir
from tf_nli.models.manifest import MANIFEST, read_manifest
from tf_nli.training.settings import Settings, prefer_onednn


def recipe_parser(description: str | None) -> argparse.ArgumentParser:
    """Also readies the process for fine-tuning."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("tf_nli").setLevel(logging.INFO)
    prefer_onednn(Settings(fine_tune="all"))
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--minutes", type=float, help="a budget for the fine-tuning")
    parser.add_argument("--precision", choices=("float32", "mixed_bfloat16"), default="float32")
    parser.add_argument(
        "--cache",
        type=Path,
        default=cache_dir() / "recipes",
        help="for passages and teachers' vectors",
    )
    return parser


def built(folder: Path) -> bool:
    return (folder / MANIFEST).exists()


def name_preset(folder: Path, name: str, version: int) -> None:
    """Replaces the record of the run, which holds local paths."""
    replace(read_manifest(folder), about={"preset": name, "version": version}).write(folder)
