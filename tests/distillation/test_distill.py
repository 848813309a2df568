import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

import tf_nli
from tests.checkpoints import SENTENCES, toy_pairs
from tf_nli.backend import tf
from tf_nli.cli import main
from tf_nli.datasets.unlabelled import load_parallel
from tf_nli.distillation.cross_encoder import class_columns
from tf_nli.distillation.imitation import Imitation, Targets
from tf_nli.tables import ReadOptions

PAIRS = toy_pairs()
TEXTS = pd.DataFrame({"premise": PAIRS.premises, "hypothesis": PAIRS.hypotheses})
SOFT = 0.9 * np.eye(3)[PAIRS.labels] + 0.1 / 3
FOREIGN = [text[::-1] for text in SENTENCES]
QUICK = "--learning-rate 1e-2 --epochs 30 -o student"


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TEXTS.to_csv("texts.csv", index=False)
    scores = TEXTS.assign(**dict(zip(tf_nli.CLASSES, SOFT.T, strict=True)))
    scores.to_csv("scores.csv", index=False, sep=";", decimal=",")
    pd.DataFrame({"id": 1, "xx": FOREIGN, "EN": SENTENCES}).to_csv("parallel.csv", index=False)


def distill(line):
    return main(["distill", *line.split()])


def predictions(model):
    return tf_nli.load(model).predict(PAIRS.premises, PAIRS.hypotheses)


def test_the_loss_is_its_formula():
    rng = np.random.default_rng(0)
    u, v, vectors = rng.normal(size=(3, 4, 5)).astype("f4")
    logits, teacher = rng.normal(size=(2, 4, 3)).astype("f4")
    targets = Targets(softmax(teacher[:2], 1), vectors[2:])[np.arange(4)]
    losses, _ = Imitation(3.0, 0.5)(u, v, {"logits": tf.constant(logits)}, tf.constant(targets))
    p, q = softmax(teacher / 3, 1), softmax(logits / 3, 1)
    errors = (((u - vectors) ** 2).mean(1) + ((v - vectors) ** 2).mean(1)) / 2
    expected = [*(9 * p * np.log(p / q)).sum(1)[:2], *0.5 * errors[2:]]
    np.testing.assert_allclose(losses, expected, atol=1e-4)


def test_a_student_learns_a_file_s_scores(tiny_checkpoint):
    student = f"--encoder {tiny_checkpoint} --head-option units=32 --fine-tune all"
    assert distill(f"--teacher scores.csv {student} {QUICK}") == 0
    assert np.abs(predictions("student") - SOFT).mean() < 0.6 * np.abs(SOFT - SOFT.mean(0)).mean()
    assert not Path("student/checkpoint.npz").exists()


def test_a_frozen_student_learns_from_one_of_our_models(tiny_model, tiny_checkpoint):
    student = f"--encoder {tiny_checkpoint} --head-option units=32 --defaults thesis --seed 3"
    assert distill(f"texts.csv --teacher {tiny_model} {student} {QUICK}") == 0
    assert np.abs(predictions("student") - predictions(tiny_model)).mean() < 0.01
    assert not Path("student/encoder.npz").exists()


def test_translations_move_to_where_the_teacher_puts_the_originals(tiny_model):
    assert distill(f"--teacher {tiny_model} --parallel parallel.csv {QUICK} --epochs 80") == 0
    teacher, student = tf_nli.load(tiny_model), tf_nli.load("student")
    wanted = teacher.encode(SENTENCES)
    before = np.mean((teacher.encode(FOREIGN) - wanted) ** 2)
    for texts in (SENTENCES, FOREIGN):
        assert np.mean((student.encode(texts) - wanted) ** 2) < before / 3
    np.testing.assert_array_equal(student.compare(wanted, wanted), teacher.compare(wanted, wanted))


def test_both_losses_train_together(tiny_model):
    line = f"--teacher scores.csv --parallel parallel.csv --parallel-teacher {tiny_model}"
    assert distill(f"{line} --sample 30 {QUICK} --epochs 3") == 0
    about = json.loads(Path("student/model.json").read_text())["about"]
    assert (about["pairs"], about["translations"], about["step"]) == (30, 30, 3)
    assert Path("student/encoder.npz").exists()
    assert Path("student/head.npz").read_bytes() != (tiny_model / "head.npz").read_bytes()


def test_parallel_columns_are_found_by_name():
    assert load_parallel("parallel.csv", ReadOptions())[0] == (SENTENCES[0], FOREIGN[0])
    assert load_parallel("parallel.csv", ReadOptions(), "xx")[0] == (FOREIGN[0], FOREIGN[0])


def test_a_cross_encoder_s_classes_are_mapped_by_name():
    assert class_columns({0: "CONTRADICTION", 1: "entails", 2: "Neutral"}, "m") == [1, 2, 0]
    for labels in (["LABEL_0", "LABEL_1", "LABEL_2"], ["entailment", "not_entailment"]):
        with pytest.raises(tf_nli.UserError, match=labels[0]):
            class_columns(dict(enumerate(labels)), "m")


CROSS_ENCODER = """
import numpy as np, torch, transformers as hf
from tf_nli.distillation.cross_encoder import CrossEncoder

words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "bella", "brutta"]
labels = {0: "contradiction", 1: "entailment", 2: "neutral"}
config = hf.BertConfig(
    vocab_size=7, hidden_size=8, num_hidden_layers=1, num_attention_heads=1, intermediate_size=8,
    id2label=labels, initializer_range=1.0,
)
network = hf.BertForSequenceClassification(config).eval()
network.save_pretrained("teacher")
open("teacher/vocab.txt", "w").write("\\n".join(words))
tokenizer = hf.BertTokenizerFast.from_pretrained("teacher")
tokenizer.save_pretrained("teacher")
pairs = [("bella bella", "brutta"), ("brutta", "bella")]
with torch.no_grad():
    logits = torch.cat([network(**tokenizer(*p, return_tensors="pt")).logits for p in pairs])
first, second = CrossEncoder("teacher"), CrossEncoder("teacher")
second.encode = None
for teacher in (first, second):
    np.testing.assert_allclose(teacher.scores(pairs), logits.softmax(1)[:, [1, 2, 0]], atol=1e-5)
"""


def test_a_cross_encoder_scores_each_pair_once():
    if not find_spec("transformers"):
        pytest.skip("needs the torch extra")
    subprocess.run([sys.executable, "-c", CROSS_ENCODER], check=True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--teacher reviews", "nothing to learn from"),
        ("texts.csv --teacher missing.csv", "is not a preset"),
        ("parallel.csv --teacher reviews", "no premise column"),
        ("--teacher reviews --parallel texts.csv", "--parallel-columns"),
        ("--teacher scores.csv --parallel parallel.csv", "--parallel-teacher"),
        ("--teacher reviews --parallel parallel.csv --head dot", "trains no head"),
        ("--teacher scores.csv --temperature 0", "above 0"),
        ("--teacher scores.csv --head svm", "no gradients"),
        ("--teacher scores.csv --patience 2", "--validation"),
        ("--teacher texts.csv", "no column 'entailment'"),
        ("--teacher logits.csv", "line 2 has the scores '3', '-1', '0'"),
        ("other.csv --teacher scores.csv --model MODEL", "no scores for 1 of 1 pairs"),
    ],
)
def test_a_mistake_names_its_cause(line, message, tiny_model, capsys):
    header = "premise,hypothesis,entailment,neutral,contradiction\n"
    Path("logits.csv").write_text(header + "a,b,3,-1,0\n")
    Path("other.csv").write_text("premise,hypothesis\na,b\n")
    assert distill(f"{line.replace('MODEL', str(tiny_model))} -o student") == 2
    assert message in capsys.readouterr().err
