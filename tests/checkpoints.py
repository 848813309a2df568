"""Tiny Hugging Face checkpoints with random weights, and invented pairs to train on."""

import io
import itertools
import json

import numpy as np
import sentencepiece
from safetensors.numpy import save_file

from tf_nli.datasets import Pairs

THINGS = ["la camera", "la cena", "la piscina", "la vista", "la doccia", "la sala"]
GOOD, BAD = ["bella", "ottima", "perfetta"], ["brutta", "pessima", "orribile"]
SENTENCES = [f"{thing} è {word}" for thing in THINGS for word in GOOD + BAD]


def toy_pairs(count=None, seed=0):
    """The same thing and verdict entails, the opposite verdict contradicts, all else is neutral."""
    rng = np.random.default_rng(seed)
    rows = []
    for a, b in itertools.product(SENTENCES, repeat=2):
        (thing, word), (other, verdict) = a.split(" è "), b.split(" è ")
        if thing == other:
            rows.append((a, b, 0 if (word in GOOD) == (verdict in GOOD) else 2))
        elif rng.random() < 0.1:
            rows.append((a, b, 1))
    rows = [rows[i] for i in rng.permutation(len(rows))[:count]]
    return Pairs(*map(list, zip(*rows, strict=True)))


def write_pairs(path, pairs):
    names = ["entailment", "neutral", "contradiction"]
    rows = zip(pairs.premises, pairs.hypotheses, pairs.labels, strict=True)
    lines = ["premise\thypothesis\tlabel", *(f"{p}\t{h}\t{names[y]}" for p, h, y in rows)]
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


def _sentencepiece(folder):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*SENTENCES, "Quick, brown fox; jumped. Why? 0123456789!"]),
        model_writer=model,
        vocab_size=80,
        hard_vocab_limit=False,
        character_coverage=1.0,
        minloglevel=2,
    )
    (folder / "sentencepiece.bpe.model").write_bytes(model.getvalue())


def _wordpiece(folder):
    letters = "abcdefghijklmnopqrstuvwxyzè"
    words = sorted({word for sentence in SENTENCES for word in sentence.split()} - set(letters))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *",.!'中", *words, *letters]
    pieces += [f"##{letter}" for letter in letters]
    (folder / "vocab.txt").write_text("\n".join(pieces) + "\n", "utf-8")


def write_checkpoint(folder, body="bert", pieces="sentencepiece", seed=0, width=16, **changes):
    """Two layers, mean pooling and a limit of 32 tokens."""
    folder.mkdir(parents=True)
    rng, inner = np.random.default_rng(seed), width * 3 // 2
    config = {
        "model_type": body,
        "hidden_act": "gelu",
        "vocab_size": 90,
        "hidden_size": width,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "intermediate_size": inner,
        "max_position_embeddings": 40,
        "type_vocab_size": 2,
        "layer_norm_eps": 1e-5,
        "pad_token_id": 1,
    }
    shapes = {
        "embeddings.word_embeddings.weight": (90, width),
        "embeddings.position_embeddings.weight": (40, width),
        "embeddings.token_type_embeddings.weight": (2, width),
    }
    layers = {"embeddings.LayerNorm": (width,)}
    for n in range(2):
        for name in ("self.query", "self.key", "self.value", "output.dense"):
            layers[f"encoder.layer.{n}.attention.{name}"] = (width, width)
        layers[f"encoder.layer.{n}.attention.output.LayerNorm"] = (width,)
        layers[f"encoder.layer.{n}.intermediate.dense"] = (inner, width)
        layers[f"encoder.layer.{n}.output.dense"] = (width, inner)
        layers[f"encoder.layer.{n}.output.LayerNorm"] = (width,)
    for name, shape in layers.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    weights = {
        name: rng.normal(name.endswith("LayerNorm.weight"), 1 if "word" in name else 0.2, shape)
        for name, shape in shapes.items()
    }
    save_file({k: v.astype(np.float32) for k, v in weights.items()}, folder / "model.safetensors")
    (_sentencepiece if pieces == "sentencepiece" else _wordpiece)(folder)
    (folder / "config.json").write_text(json.dumps(config | changes))
    (folder / "sentence_bert_config.json").write_text(json.dumps({"max_seq_length": 32}))
    return folder
