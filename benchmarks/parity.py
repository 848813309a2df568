"""Our vectors against sentence-transformers': python -m benchmarks.parity DATA

Covers a BERT body with SentencePiece, the thesis's encoder, a plain XLM-R body, and WordPiece.
Needs the `torch` extra.
"""

import argparse
from pathlib import Path

import numpy as np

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


def compare(name: str, texts: list[str], sample: int) -> str:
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
    others = [text for text, equal in zip(texts, same, strict=True) if not equal]
    return (
        f"{name}: of {len(texts)} texts, {sum(same)} have the reference's tokens and "
        f"{in_graph.sum()} the same in the graph; largest difference in {len(chosen)} vectors "
        f"{gap:.1e}; other tokens for {[text[-50:] for text in others[:8]]}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder", action="append")
    parser.add_argument("--vectors", type=int, default=100)
    args = parser.parse_args()
    texts = [*AWKWARD, *load_absita(args.data / "absita/absita_2018_training.csv").texts]
    for name in args.encoder or ENCODERS:
        print(compare(name, texts, args.vectors), flush=True)


if __name__ == "__main__":
    main()
