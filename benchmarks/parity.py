"""Our vectors against sentence-transformers': python -m benchmarks.parity DATA

Covers a BERT body with SentencePiece, the thesis's encoder, a plain XLM-R body, and WordPiece.
Needs the `torch` extra.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.publishing import publish_rows
from tf_nli.backend import tf
from tf_nli.datasets import load_absita
from tf_nli.encoders import SHORT_NAMES, find_source, load_encoder
from tf_nli.encoders.runner import Runner
from tf_nli.encoders.tokenizers import pad

ENCODERS = (
    SHORT_NAMES["minilm"],
    SHORT_NAMES["sbert"],
    "FacebookAI/xlm-roberta-base",
    "google-bert/bert-base-multilingual-cased",
)
AWKWARD = ["", "L'ÉTÉ, perché?! 中文 😀", "Отличный номер", "due\nrighe\te  spazi", "lungo " * 600]


def compare(name: str, texts: list[str], sample: int) -> list[str]:
    from sentence_transformers import SentenceTransformer

    encoder = load_encoder(find_source(name))
    reference, tokenizer = SentenceTransformer(name, device="cpu"), encoder.tokenizer
    assert tokenizer is not None
    ids = tokenizer(texts)
    theirs = reference.tokenizer(texts, truncation=True, max_length=reference.max_seq_length)
    same = [ours.tolist() == other for ours, other in zip(ids, theirs["input_ids"], strict=True)]
    in_graph = (tokenizer.in_graph(tf.constant(texts)).numpy() == pad(ids)).all(1)
    chosen = [text for text, equal in zip(texts, same, strict=True) if equal][:sample]
    gap = np.abs(Runner(encoder).encode(chosen) - reference.encode(chosen, batch_size=4)).max()
    return [f"`{name.rpartition('/')[2]}`", f"{sum(same):,}", f"{in_graph.sum():,}", f"{gap:.0e}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder", action="append")
    parser.add_argument("--vectors", type=int, default=40)
    args = parser.parse_args()
    texts = [*AWKWARD, *load_absita(args.data / "absita/absita_2018_training.csv").texts]
    header = ["encoder", f"same tokens, of {len(texts):,} texts", "same in an export"]
    for name in args.encoder or ENCODERS:
        row = compare(name, texts, args.vectors)
        publish_rows("parity", [*header, f"largest difference in {args.vectors} vectors"], [row])


if __name__ == "__main__":
    main()
