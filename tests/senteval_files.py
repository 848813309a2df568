"""Made-up SentEval data in both layouts. A word in each row gives its label away."""

import gzip
import json
import pickle

import numpy as np

SPLITS = {"train": 72, "dev": 18, "test": 36}
NLI = ("entailment", "neutral", "contradiction")
QUESTIONS = ("ABBR", "DESC", "ENTY", "HUM", "LOC", "NUM")
SUBSETS = ("deft-forum", "deft-news", "headlines", "images", "OnWN", "tweet-news")
BY_CLASS = {
    "MR": {"negative": "rt-polarity.neg", "positive": "rt-polarity.pos"},
    "CR": {"negative": "custrev.neg", "positive": "custrev.pos"},
    "SUBJ": {"subjective": "subj.subjective", "objective": "subj.objective"},
    "MPQA": {"negative": "mpqa.neg", "positive": "mpqa.pos"},
}
WORDS = ("one", "two", "three", "four", "five")


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (row if isinstance(row, str) else "\t".join(map(str, row)) for row in rows)
    data = "".join(f"{line}\n" for line in lines).encode()
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)


def texts(labels, n):
    return [(f'"so {label} è x{i % 5}', label) for label in labels for i in range(n // len(labels))]


def pairs(labels, n):
    """Both sentences, the label, and a score: the number of words that they share."""
    return [
        (" ".join(WORDS), " ".join(WORDS[: 1 + 2 * k]), label, 1 + 1.9 * k)
        for k, label in enumerate(labels)
        for _ in range(n // len(labels))
    ]


def write_layouts(root):
    """The same rows as SentEval's download in `download`, and as tables in `tables`."""
    down, tables = root / "download/data/downstream", root / "tables/senteval"
    for task, files in BY_CLASS.items():
        rows = texts(files, 40)
        write(tables / f"{task.lower()}.tsv.gz", [("text", "label"), *rows])
        for label, name in files.items():
            write(down / task / name, [text for text, own in rows if own == label])
    for split, n in SPLITS.items():
        rows = texts(("negative", "positive"), n)
        write(tables / f"sst2_{split}.tsv", [("text", "label"), *rows])
        numbered = [(text, int(label == "positive")) for text, label in rows]
        write(down / f"SST/binary/sentiment-{split}", numbered)

        rows = pairs(NLI, n)
        header = ("premise", "hypothesis", "label", "relatedness")
        write(tables / f"sick_{split}.tsv.gz", [header, *rows])
        name = {"dev": "trial", "test": "test_annotated"}.get(split, split)
        sick = [(7, a, b, score, label.upper()) for a, b, label, score in rows]
        write(down / f"SICK/SICK_{name}.txt", ["pair_ID", *sick])

        rows.append(("a", "b", "-", 1))
        keys = ("sentence1", "sentence2", "gold_label")
        lines = [json.dumps(dict(zip(keys, row[:3], strict=True))) for row in rows]
        write(root / f"tables/nli/snli_1.0_{split}.jsonl.gz", lines)
        for column, part in enumerate(("s1", "s2", "labels")):
            write(down / f"SNLI/{part}.{split}", [row[column] for row in rows])
    for split, name in (("train", "train_5500"), ("test", "TREC_10")):
        rows = texts(QUESTIONS, SPLITS[split])
        write(tables / f"trec_{split}.tsv.gz", [("text", "label"), *rows])
        write(down / f"TREC/{name}.label", [f"{label}:other {text}" for text, label in rows])
        rows = [row[:3] for row in pairs((0, 1), SPLITS[split])]
        write(tables / f"mrpc_{split}.tsv.gz", [("sentence1", "sentence2", "label"), *rows])
        mrpc = [(label, 1, 2, a, b) for a, b, label in rows]
        write(down / f"MRPC/msr_paraphrase_{split}.txt", ["\ufeffQuality", *mrpc])
    rows = pairs(NLI, 6)
    sts = [(a, b, score, subset) for subset in SUBSETS for a, b, _, score in rows]
    write(tables / "sts14.tsv.gz", [("sentence1", "sentence2", "score", "subset"), *sts])
    for subset in SUBSETS:
        write(down / f"STS/STS14-en-test/STS.input.{subset}.txt", [row[:2] for row in rows])
        write(down / f"STS/STS14-en-test/STS.gs.{subset}.txt", [row[3:] for row in rows])


def write_coco(folder):
    """An image's features are a hidden linear function of the three things in its captions."""
    random = np.random.default_rng(0)
    looks = random.normal(size=(20, 24))
    folder.mkdir(parents=True)
    for protocol, (split, n) in enumerate({"train": 150, "valid": 30, "test": 50}.items()):
        things = [random.choice(20, 3, replace=False) for _ in range(n)]
        words = [" ".join(f"thing{k}" for k in these) for these in things]
        data = {
            "features": np.array([looks[these].sum(0) for these in things], np.float32),
            "image_to_caption_ids": {i: list(range(6 * i, 6 * i + 6)) for i in range(n)},
            "captions": {k: {"cleaned_caption": f"{words[k // 6]} x{k % 6}"} for k in range(6 * n)},
        }
        (folder / f"{split}.pkl").write_bytes(pickle.dumps(data, (2, 4, 5)[protocol]))
