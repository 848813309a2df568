"""Find what the reviews say, as plain statements to read, edit and ask again."""

import argparse
import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

from tf_nli.cli import corpus_options
from tf_nli.cli.table_options import add_read_arguments
from tf_nli.errors import UserError

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="reviews; - is standard input")
    parser.add_argument(
        "--count",
        type=corpus_options.positive,
        default=15,
        metavar="N",
        help="the most new themes to find (default: %(default)s)",
    )
    parser.add_argument(
        "--queries",
        action="append",
        default=[],
        metavar="FILE",
        help="keep these, and find what they miss; can be repeated",
    )
    parser.add_argument(
        "--language",
        choices=("en", "it"),
        help="of the themes (default: it for Italian reviews, and otherwise en)",
    )
    parser.add_argument(
        "-o", "--output", metavar="OUT", help="a .yaml file of queries (default: only print them)"
    )
    corpus_options.add_review_arguments(parser)
    add_read_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if "-" in args.queries:
        raise UserError("--queries takes a file here, not standard input")

    import numpy as np

    from tf_nli.analysis.themes import files
    from tf_nli.analysis.themes.finding import check_count
    from tf_nli.analysis.themes.sample import counted_rows
    from tf_nli.questions.files import gather_queries
    from tf_nli.reports import terminal

    check_count(args.count)
    if args.queries:
        gather_queries([], args.queries)  # So that a slip in them is met before the slow work.
    if args.output:
        files.check_replaceable(args.output, [*args.files, *args.queries])
    reviews = corpus_options.read_reviews(args)
    table = reviews.table
    has_text = np.any([[bool(t.strip()) for t in table.texts(c)] for c in reviews.roles], axis=0)
    # Of a large file, only the rows that are counted need vectors.
    table = replace(table, frame=table.frame.iloc[counted_rows(has_text)], origins=())

    from tf_nli import api

    corpus = api.load(args.model).index(table, index=args.index, **reviews.named())
    hers: Any = [Path(path) for path in args.queries]
    themes = corpus.themes(args.count, hers or None, args.language)
    themes = replace(themes, total=themes.total + int(has_text.sum()) - len(corpus))
    lines = files.heading(themes)
    for theme in themes.themes:
        size, *examples = files.remarks(theme, themes)
        lines += ["", terminal.clip(theme.name, terminal.WIDTH), f"  {size}"]
        lines += [f"    {terminal.clip(example, terminal.WIDTH - 4)}" for example in examples]
    if args.output:
        themes.save(args.output)
        log.info("Wrote %s; edit it as you like, and give it to --queries", args.output)
    terminal.show("\n".join(lines))
