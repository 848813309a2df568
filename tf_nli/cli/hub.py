"""Write an encoder as a TF Hub model."""

import argparse
import logging

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--encoder",
        metavar="NAME",
        help="a pretrained encoder: minilm, sbert, a Hugging Face name or a folder",
    )
    which.add_argument(
        "--model",
        metavar="PRESET|DIR",
        help="a preset or a saved model, whose encoder is written as trained (default: reviews)",
    )
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="DIR",
        help="a new folder, or a .tar.gz file to put on a web server",
    )


def run(args: argparse.Namespace) -> None:
    from tf_nli.serving.hub import export_hub

    export_hub(args.output, encoder=args.encoder, model=args.model)
    log.info("Wrote %s", args.output)
