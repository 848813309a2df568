"""Measure a model on labelled pairs, RTE-3, ABSITA or SentEval."""

import argparse
from typing import Any

from tf_nli.cli.corpus_options import add_model_argument, add_precision_argument
from tf_nli.cli.data_options import DATA_HELP, add_data_arguments, data_options
from tf_nli.cli.senteval import add_senteval_arguments, run_senteval, wants_senteval


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        nargs="+",
        metavar="DATA",
        help=f"{DATA_HELP} (the default split is validation); or RTE's XML, or ABSITA's CSV; "
        "or senteval alone",
    )
    which: Any = parser.add_mutually_exclusive_group()
    add_model_argument(which)
    add_precision_argument(parser)
    which.add_argument(
        "--encoder", metavar="NAME", help="for senteval, a bare encoder as 'tf-nli train' names it"
    )
    parser.add_argument(
        "--index", metavar="DIR", help="where vectors are kept (default: the user's cache)"
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    pairs = parser.add_argument_group("more about labelled pairs")
    pairs.add_argument(
        "--by",
        metavar="COLUMN",
        help="give accuracy for each value of this column (default: language, genre or task)",
    )
    pairs.add_argument(
        "--histogram",
        metavar="FILE",
        help="draw each class's scores and the thresholds to a .png, .svg or .pdf",
    )
    pairs.add_argument(
        "--components",
        action="store_true",
        help="measure how well each single component of u*v classifies",
    )
    absita = parser.add_argument_group("ABSITA")
    absita.add_argument(
        "--queries",
        action="append",
        default=[],
        metavar="FILE",
        help="queries named after gold columns, or topic, aspect and general for the thesis's "
        "tasks; may be repeated",
    )
    absita.add_argument(
        "--half",
        choices=("all", "development", "report"),
        default="all",
        help="development is the rows with an even sentence_id, and report the odd (default: all)",
    )
    add_senteval_arguments(parser)
    add_data_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if wants_senteval(args):
        run_senteval(args)
        return

    from tf_nli.datasets.sources import load_sources
    from tf_nli.evaluation.histograms import check_figure
    from tf_nli.evaluation.plan import Plan
    from tf_nli.questions.files import gather_queries
    from tf_nli.questions.queries import as_statements

    if args.histogram is not None:
        check_figure(args.histogram, [*args.data, *args.queries])
    queries = as_statements(gather_queries([], args.queries)) if args.queries else {}
    sources = load_sources(*args.data, split="validation", by=args.by, **data_options(args))
    plan = Plan(sources, queries, args.half, args.histogram, args.components)

    from tf_nli.api import load

    model = load(args.model)
    if args.json:
        print(plan.as_json(model, args.index, args.model))
        return
    for number, text in enumerate(plan.as_text(model, args.index)):
        print("\n" + text if number else text, flush=True)
