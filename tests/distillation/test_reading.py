"""A teacher that reads more than its head does passes that on."""

from itertools import pairwise

import numpy as np

import tf_nli
from tests.checkpoints import SENTENCES
from tf_nli.distillation import run
from tf_nli.distillation.lesson import Lesson
from tf_nli.models.reading import NgramTable, Reading
from tf_nli.models.storage import load_model, save_model
from tf_nli.training.settings import Settings
from tf_nli.training.setup import Run


def test_a_student_gets_the_teacher_s_whole_answer(tiny_model, tmp_path):
    letters = np.arange(2**16, dtype=np.uint16)
    letters[ord(" ")] = 0
    reading = Reading(True, 3.0, NgramTable(letters, np.full(2**10, 16, np.uint8)), 0.5)
    (runner, head), teacher = load_model(tiny_model), tmp_path / "teacher"
    save_model(runner.encoder, head, teacher, reading=reading)
    pairs = list(pairwise(SENTENCES))
    expected = tf_nli.load(teacher).predict(SENTENCES[:-1], SENTENCES[1:])
    assert np.abs(expected - tf_nli.load(tiny_model).predict(*zip(*pairs, strict=True))).max() > 0.1

    student = Run(Settings(model=str(tiny_model)), tmp_path / "unused")
    targets = run._teach(Lesson(str(teacher), pairs), student, None)[0]
    np.testing.assert_allclose(targets.probabilities, expected, atol=1e-5)

    lesson = Lesson(str(teacher), parallel=[(text, text) for text in SENTENCES])
    run.distill(lesson, tmp_path / "copy", Settings(epochs=1, learning_rate=1e-9))
    found = tf_nli.load(tmp_path / "copy").predict(SENTENCES[:-1], SENTENCES[1:])
    np.testing.assert_allclose(found, expected, atol=1e-4)
