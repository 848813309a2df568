"""What a student is to learn, checked before any model loads."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from tf_nli.datasets.unlabelled import TextPairs
from tf_nli.distillation.teachers import Kind, Scores, teacher_kind
from tf_nli.errors import UserError
from tf_nli.settings import require
from tf_nli.training.settings import Settings, resolved


@dataclass(frozen=True)
class Lesson:
    """`teacher` scores the `pairs`, and `parallel_teacher` encodes the originals of `parallel`.

    `scores` holds the teacher's file, if it is one.
    """

    teacher: str
    pairs: TextPairs = field(default_factory=list, repr=False)
    parallel: TextPairs = field(default_factory=list, repr=False)
    scores: Scores = field(default_factory=dict, repr=False)
    parallel_teacher: str | None = None
    temperature: float = 2.0
    parallel_weight: float = 1.0

    def __post_init__(self) -> None:
        for name in ("temperature", "parallel_weight"):
            require(0 < getattr(self, name) < np.inf, name, "above 0", getattr(self, name))
        if not self.pairs and not self.parallel:
            raise UserError("there is nothing to learn from; name pairs, or --parallel text")
        if self.parallel and teacher_kind(self.parallel_teacher or self.teacher) != "model":
            raise UserError(
                f"{self.parallel_teacher or self.teacher} has no sentence vectors to teach; name "
                "a preset or a saved model with --parallel-teacher"
            )

    @cached_property
    def kind(self) -> Kind:
        return teacher_kind(self.teacher)

    def sampled(self, count: int | None, seed: int) -> "Lesson":
        """At most `count` rows of each kind."""

        def some(rows: TextPairs) -> TextPairs:
            return [
                rows[i] for i in np.sort(np.random.default_rng(seed).permutation(len(rows))[:count])
            ]

        return replace(self, pairs=some(self.pairs), parallel=some(self.parallel))

    def student(self, settings: Settings) -> Settings:
        """Translations teach only an encoder, so they train all of it unless told otherwise.

        With no student named, it starts as a copy of the model whose vectors it is to learn.
        """
        if settings.loss != "cross-entropy":
            raise UserError("distillation has losses of its own; leave out --loss")
        if not self.pairs and (settings.head or settings.head_options):
            raise UserError("parallel text trains no head; leave out --head, or name pairs too")
        settings = resolved(settings)
        if not self.parallel:
            return settings
        named = settings.model or settings.encoder or settings.encoder_options
        model = settings.model if named else self.parallel_teacher or self.teacher
        return replace(settings, model=model, fine_tune=settings.fine_tune or "all")
