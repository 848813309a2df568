"""Train a student to imitate a teacher: its probabilities, or its vectors across languages."""

import argparse
from pathlib import Path

from tf_nli.cli.data_options import data_options
from tf_nli.cli.training_options import add_training_arguments, read_settings, read_validation
from tf_nli.training.settings import prefer_onednn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the teacher (DATA holds pairs for it, and needs no labels)")
    group.add_argument(
        "--teacher",
        required=True,
        metavar="NAME",
        help="a preset, a saved model, a Hugging Face NLI cross-encoder, or a file of scores",
    )
    group.add_argument(
        "--temperature",
        type=float,
        default=2.0,
        help="softens both models' probabilities (default: %(default)s)",
    )
    group.add_argument(
        "--parallel",
        action="append",
        default=[],
        metavar="FILE",
        help="texts and their translations, in columns such as en and it; can be repeated",
    )
    group.add_argument(
        "--parallel-columns", metavar="A,B...", help="the original's column, then the translations'"
    )
    group.add_argument(
        "--parallel-teacher",
        metavar="PRESET|DIR",
        help="the model whose vectors are taught, if not --teacher",
    )
    group.add_argument(
        "--parallel-weight",
        type=float,
        default=1.0,
        metavar="W",
        help="what a translation counts for beside a pair (default: %(default)s)",
    )
    add_training_arguments(parser, data="*")


def run(args: argparse.Namespace) -> None:
    from tf_nli.datasets.unlabelled import load_parallel, load_texts
    from tf_nli.distillation.lesson import Lesson
    from tf_nli.distillation.teachers import read_scores, teacher_kind
    from tf_nli.models.manifest import check_free

    settings, folder, options = read_settings(args), Path(args.output), data_options(args)
    check_free(folder)
    is_file = teacher_kind(args.teacher) == "scores"
    scores = read_scores(args.teacher, options["options"]) if is_file else {}
    lesson = Lesson(
        args.teacher,
        [pair for source in args.data for pair in load_texts(source, **options)] or list(scores),
        [
            pair
            for path in args.parallel
            for pair in load_parallel(path, options["options"], args.parallel_columns)
        ],
        scores,
        args.parallel_teacher,
        args.temperature,
        args.parallel_weight,
    )
    prefer_onednn(lesson.student(settings))
    validation = read_validation(args)

    from tf_nli.distillation.run import distill

    distill(lesson, folder, settings, validation, args.index)
