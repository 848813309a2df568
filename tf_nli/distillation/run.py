"""A whole distillation, from a lesson and settings to a saved model."""

import logging
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from tf_nli.datasets import Pairs
from tf_nli.distillation.cross_encoder import CrossEncoder
from tf_nli.distillation.imitation import Imitation, Targets
from tf_nli.distillation.lesson import Lesson
from tf_nli.distillation.teachers import look_up
from tf_nli.errors import UserError
from tf_nli.heads import Head, head_kind
from tf_nli.index.sources import Vectors
from tf_nli.index.vectors import Index
from tf_nli.interfaces import Floats
from tf_nli.models.reading import Reading
from tf_nli.models.runtime import Runtime
from tf_nli.models.saved import read_saved
from tf_nli.models.storage import restore
from tf_nli.presets import model_folder
from tf_nli.scoring.pairs import score_pairs
from tf_nli.training import fit
from tf_nli.training.settings import Settings
from tf_nli.training.setup import Run, head_name
from tf_nli.training.vectors import encode_pairs

logger = logging.getLogger(__name__)

SCALE_SAMPLE = 2000


def distill(
    lesson: Lesson,
    folder: Path,
    settings: Settings,
    validation: Pairs | None = None,
    index: Path | None = None,
) -> None:
    """Saves the student in `folder`, resuming from the checkpoint there if there is one."""
    settings, lesson = lesson.student(settings), lesson.sampled(settings.sample, settings.seed)
    kind = head_name(settings)
    if lesson.pairs and head_kind(kind).fit == "svm":
        raise UserError(f"the {kind} head has no gradients, so it cannot be a student")
    if settings.patience and validation is None:
        raise UserError("--patience needs labelled pairs to watch; name them with --validation")
    run = Run(settings, folder, index, [lesson.teacher, lesson.parallel_teacher])
    settings = run.settings
    # Scores of pairs stay float32: their labels identify a checkpoint, and rounding may flip one.
    precision = None if lesson.pairs else settings.precision
    targets, teachers_head, reading = _teach(lesson, run, precision, index)
    # The labels serve only to tell this run from another.
    labels = np.pad(targets.probabilities.argmax(1), (0, len(lesson.parallel)))
    premises, hypotheses = zip(*lesson.pairs, *lesson.parallel, strict=True)
    rows = Pairs(premises, hypotheses, labels)
    facts: dict[str, Any] = {
        name: getattr(lesson, name)
        for name in ("teacher", "parallel_teacher", "temperature", "parallel_weight")
    } | {"pairs": len(lesson.pairs), "translations": len(lesson.parallel)}
    logger.info("Distilling %d pairs and %d translations", facts["pairs"], facts["translations"])
    checkpoint = run.begin(rows, **facts)
    if teachers_head is not None and not lesson.pairs:
        # The student's vectors become the teacher's, which only the teacher's head can read.
        with run.devices.strategy.scope():
            model = Runtime(run.runner, teachers_head.copy(), reading)
        model.head.trainable = False
    else:
        model = run.with_head(kind, rows.take(slice(len(lesson.pairs))), imitates=True)
    loss = Imitation(lesson.temperature, lesson.parallel_weight / _mean_square(targets.vectors))
    done = fit.fit_by_gradient(
        model, rows, validation, settings, run.devices, checkpoint, index, targets, loss
    )
    run.save(model, facts | asdict(done))


def _teach(
    lesson: Lesson, run: Run, precision: str | None, index: Path | None = None
) -> tuple[Targets, Head | None, Reading | None]:
    """The targets, and the head and reading for their vectors. The encoders are let go."""
    dimension = run.runner.dimension

    @cache
    def ours(name: str) -> Runtime:
        saved = read_saved(model_folder(run.presets.locate(name)))
        return Runtime(*restore(saved, dtype=precision), saved.reading)

    vectors: Vectors | Floats = np.zeros((0, 0), np.float32)
    head = reading = None
    if lesson.parallel:
        teacher = ours(lesson.parallel_teacher or lesson.teacher)
        if teacher.dimension != dimension:
            raise UserError(
                f"the teacher's vectors have {teacher.dimension} dimensions and the student's "
                f"{dimension}; for parallel text, choose a student of the teacher's width, or "
                f"give one such as dan --encoder-option project={teacher.dimension}"
            )
        vectors = Index(teacher, index).add([original for original, _ in lesson.parallel])
        head, reading = teacher.head, teacher.reading
    if not lesson.pairs:
        probabilities = np.zeros((0, 3), np.float32)
    elif lesson.kind == "scores":
        probabilities = look_up(lesson.scores, lesson.pairs)
    elif lesson.kind == "cross-encoder":
        probabilities = CrossEncoder(lesson.teacher).scores(lesson.pairs, index)
    elif (teacher := ours(lesson.teacher)).reading.settings():  # Its head is only a part of it.
        probabilities = score_pairs(teacher, *zip(*lesson.pairs, strict=True))
    else:
        premises, hypotheses = zip(*lesson.pairs, strict=True)
        pairs = Pairs(premises, hypotheses, np.zeros(len(premises), np.int32))
        chunks = encode_pairs(teacher, pairs, index).chunks()
        probabilities = np.concatenate([teacher.compare(u, v) for u, v in chunks])
    return Targets(probabilities, vectors), head, reading


def _mean_square(vectors: Vectors | Floats) -> float:
    """Dividing by it makes the error the same for encoders whose vectors differ in length."""
    sample = vectors[:: max(1, len(vectors) // SCALE_SAMPLE)]
    return float(np.mean(sample**2)) if sample.any() else 1.0
