"""Writes the fixtures with the release that is imported. For 0.1.0, from its checkout:

PYTHONPATH=. python PATH/TO/write.py PATH/TO/0.1.0
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from unittest import mock

import pandas as pd
from tf_nli.app.events import SAMPLE
from tf_nli.app.visitors import Visitors

import tf_nli
from tests.checkpoints import SENTENCES, toy_pairs, write_checkpoint, write_pairs
from tf_nli.cli import main
from tf_nli.training.checkpoint import Checkpoint

TRAIN = "train pairs.tsv --epochs 2 --batch-size 16 --checkpoint-seconds 0 --fine-tune 1"
TUNE = "tune pairs.tsv --model model --epochs 1 --batch-size 16"


def run(command):
    assert not main(command.split())


def interrupted(command):
    write = Checkpoint.write

    def stop_at_step_3(self, progress, *rest):
        write(self, progress, *rest)
        if progress.step == 3:
            raise KeyboardInterrupt

    with mock.patch.object(Checkpoint, "write", stop_at_step_3):
        assert main(command.split())


os.environ["TF_NLI_CACHE"] = tempfile.mkdtemp()
Path(sys.argv[1]).mkdir()
os.chdir(sys.argv[1])
write_pairs(Path("pairs.tsv"), toy_pairs(48))
reviews = pd.DataFrame({"text": SENTENCES[::3]})
reviews.to_csv("reviews.csv", index=False)
reviews.to_parquet("reviews.parquet")

write_checkpoint(Path("encoder"), pieces="wordpiece")
run(f"{TRAIN} --encoder ./encoder --head-option units=8 --compress 0.25 -o model")
run("index reviews.csv --model model --index index")
run("beam reviews.parquet --model model --index pipeline-index -o unused")
interrupted(f"{TRAIN} --model model -o checkpoint")
run(f"{TRAIN} --model model -o unbroken")
run(f"{TUNE} --trials 2 -o search")

visit = Visitors(tf_nli.load("model"), None, None).find(None, "it")[1]
visit.open(SAMPLE)
visit.start()
visit.indexing.wait()
visit.ask({"2": ["la camera è bella", "la sala è bella"], "1": "la cena è pessima"})
visit.labels["2"] = {"La camera era pulita.": True, "Non tornerò più.": False}
copy = {"token": "a" * 32, **visit.snapshot()}
Path("browser.json").write_text(json.dumps(copy, ensure_ascii=False) + "\n", "utf-8")

texts, question = SENTENCES[::3], "la cena è bella"
expected = {
    "query": tf_nli.load("model").index(texts).query(question).probabilities().tolist(),
    "unbroken": tf_nli.load("unbroken").predict(texts, question).tolist(),
    "best": tf_nli.load("search/best").predict(texts, question).tolist(),
}
Path("expected.json").write_text(json.dumps(expected) + "\n")
for folder in ("encoder", "unbroken", "unused", "model/logs", "checkpoint/logs"):
    shutil.rmtree(folder, ignore_errors=True)
