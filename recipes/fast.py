"""Distils `reviews` into three layers: python -m recipes.fast DATA WORK --minutes N

On the batches of `reviews`, the student learns the teacher's vector of every passage, clause and
claim, and the labels too. `recipes.reviews.finish --preset fast` makes a preset of WORK. An
interrupted run resumes.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

import tf_nli
from recipes.presets import recipe_parser
from recipes.reviews.__main__ import LOWERED, SETTINGS, prepared
from tf_nli.datasets import Pairs
from tf_nli.models.saved import read_saved
from tf_nli.presets import model_folder
from tf_nli.training.settings import prefer_onednn

IMITATION_WEIGHT = 3.0
STUDENT = replace(
    SETTINGS,
    encoder_options={"layers": "0,1,2"},
    fine_tune="all",
    learning_rate=6e-4,
    head_learning_rate=2e-4,
    warmup=0.03,
)


def take_over(student: Mapping[str, Any], earlier: Mapping[str, Any]) -> None:
    """Gives a student an earlier one's weights. A layer more starts by doing little."""
    for name, weight in earlier.items():
        student[name].assign(weight)
    if len(student) == len(earlier):
        return
    *_, below, top = dict.fromkeys(name.split("/")[0] for name in student if "block" in name)
    for part, neutral in (("gamma", 1.0), ("beta", 0.0)):
        student[f"{top}/contract_norm/{part}"].assign(earlier[f"{below}/contract_norm/{part}"])
        for name in (f"{below}/contract_norm/{part}", f"{top}/mix_norm/{part}"):
            student[name].assign(np.full(student[name].shape, neutral, np.float32))
    for name in student:
        if name.startswith((f"{top}/mix/", f"{top}/contract/")):
            student[name].assign(0.1 * student[name])


def main() -> None:
    parser = recipe_parser(__doc__)
    parser.add_argument("--teacher", default="reviews")
    parser.add_argument("--start", type=Path, help="an earlier student, of two or three layers")
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=100)
    args = parser.parse_args()
    prefer_onednn(STUDENT)

    from recipes.reviews.objective import Feed, ReviewStep
    from tf_nli.backend import tf
    from tf_nli.layers.naming import named_weights
    from tf_nli.models.storage import load_model
    from tf_nli.training.loop import Loop
    from tf_nli.training.setup import Run

    settings = replace(STUDENT, minutes=args.minutes, precision=args.precision, seed=args.seed)
    (mix, anchor), teacher = prepared(args), tf_nli.load(args.teacher)

    class TaughtFeed(Feed):
        def batch(self, step: int, device: int, devices: int, fixed: bool = False) -> Any:
            batch, clauses, claims = self.with_texts(step)
            return batch, teacher.encode_clauses([*clauses, *([claim] for claim in claims)])

        def signature(self, devices: int, fixed: bool = False) -> Any:
            return super().signature(devices), tf.TensorSpec((None, teacher.dimension))

    class TaughtStep(ReviewStep):
        figures = ("loss", "labels", "imitation")

        def _measure(self, taught: Any) -> list[Any]:
            batch, wanted = taught
            u, v = self._vectors(batch)
            labels = self._losses(batch, u, v)[1]
            ours, theirs = (tf.math.l2_normalize(x, 1) for x in (tf.concat([u, v], 0), wanted))
            imitation = tf.reduce_mean(tf.reduce_sum(tf.square(ours - theirs), 1))
            return [labels + IMITATION_WEIGHT * imitation, labels, imitation]

    run = Run(settings, args.work)
    checkpoint = run.begin(Pairs([], [], np.zeros(0, int)), teacher=teacher.fingerprint)
    model, head = run.with_head("dense", None), read_saved(model_folder(args.teacher)).head
    for name, weight in named_weights(model.head).items():
        weight.assign(head[name])
    encoder = model.runner.encoder
    assert encoder.tokenizer
    if args.start:
        take_over(encoder.named_weights(), load_model(args.start)[0].encoder.named_weights())
    step = TaughtStep(encoder, model.head, settings, run.devices)
    feed = TaughtFeed(mix, encoder.tokenizer, anchor, args.steps, LOWERED)
    Loop(step, feed, settings, run.devices, checkpoint=checkpoint).run()
    run.save(model, {})


if __name__ == "__main__":
    main()
