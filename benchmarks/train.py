"""Fine-tuning speed beside a PyTorch loop: python -m benchmarks.train DATA

Both train MiniLM's 12 layers and the dense head with Adam, in float32, on the same batches of
distinct sentences, with no dropout and the word table frozen. PyTorch gets its tokens ready-made,
in two length-sorted halves, which spares it most padding.
Needs the `torch` extra and an idle machine.
"""

import argparse
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

from benchmarks.turns import race
from tf_nli.datasets import load_pairs
from tf_nli.training.settings import Settings, prefer_onednn

SETTINGS = Settings(fine_tune="all")
WARM_STEPS = 2


def torch_step(name: str) -> Callable[[Any], float]:
    import torch
    from transformers import AutoModel

    body = AutoModel.from_pretrained(name).eval()
    body.embeddings.word_embeddings.requires_grad_(False)
    widths = (768, 1024, 512, 256, 128, 64, 3)
    layers = [
        part for a, b in pairwise(widths) for part in (torch.nn.Linear(a, b), torch.nn.GELU())
    ]
    head = torch.nn.Sequential(*layers[:-1])
    weights = [p for p in (*body.parameters(), *head.parameters()) if p.requires_grad]
    optimizer = torch.optim.Adam(weights, SETTINGS.rate, fused=True)

    def encode(ids: Any) -> Any:
        ids = ids[:, : (ids >= 0).sum(1).max()]
        mask = (ids >= 0)[..., None]
        states = body(input_ids=ids.clamp(min=0), attention_mask=ids >= 0).last_hidden_state
        return (states * mask).sum(1) / mask.sum(1)

    def step(batch: Any) -> float:
        ids = torch.tensor(batch.sentences).long()
        order = (ids >= 0).sum(1).argsort()
        vectors = torch.cat([encode(half) for half in ids[order].chunk(2)])[order.argsort()]
        u, v = vectors[batch.premises], vectors[batch.hypotheses]
        logits = head(torch.cat([u * v, u - v], 1))
        loss = torch.nn.functional.cross_entropy(logits, torch.tensor(batch.labels).long())
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        return float(loss.detach())

    return step


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--steps", type=int, default=8)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    prefer_onednn(SETTINGS)

    from tf_nli.backend import tf
    from tf_nli.encoders import find_source, load_encoder
    from tf_nli.heads import Head
    from tf_nli.training.devices import connect
    from tf_nli.training.feed import text_feed
    from tf_nli.training.step import Step

    pairs = load_pairs(*(args.data / f"nli/{name}_train.tsv.gz" for name in ("snli", "mnli")))
    encoder, devices = load_encoder(find_source("minilm")), connect("one")
    feed = text_feed(encoder, pairs, SETTINGS)
    steps = range(WARM_STEPS + args.rounds * args.steps)
    batches = [feed.batch(number, 0, 1) for number in steps]
    stream = iter(feed.distributed(devices, steps, fixed=False))
    ours = Step(encoder, Head("dense", encoder.dimension), SETTINGS, devices)
    theirs, rate = torch_step(encoder.source.name), tf.constant(SETTINGS.rate)
    cuts = pairwise([0, *range(WARM_STEPS, len(steps) + 1, args.steps)])
    race(
        {
            "tf-nli": lambda some: [ours(stream, rate) for _ in some],
            "PyTorch": lambda some: [theirs(batch) for batch in some],
        },
        [batches[start:stop] for start, stop in cuts],
        args.steps * SETTINGS.batch_size,
    )


if __name__ == "__main__":
    main()
