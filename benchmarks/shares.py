"""How good checked shares are: python -m benchmarks.shares DATA [--seeds 5] [--rows report]

On the feedback suite, gold labels answer the reviews that the product draws. The yardstick is a
plain random sample of the same size, with Wilson's range corrected for the size of the file.
"""

import argparse
import logging
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

import tf_nli
from benchmarks.feedback_suite import ROWS, feedback_tasks
from benchmarks.publishing import publish

CHECKS, RARE, GROUP_CHECKS, BACKWARDS_CHECKS = (24, 48, 96, 400), 0.02, 96, (24, 48, 96)
Z = 1.96


def plain_sample(gold: np.ndarray, checks: int) -> dict[str, float]:
    """The exact mean error and width, over all samples."""
    size, shares = len(gold), np.arange(checks + 1) / checks
    chances = hypergeom.pmf(np.arange(checks + 1), size, gold.sum(), checks)
    n = checks * (size - 1) / (size - checks)
    widths = 2 * Z * np.sqrt(shares * (1 - shares) / n + Z**2 / 4 / n**2) / (1 + Z**2 / n)
    return {"plain_error": chances @ abs(shares - gold.mean()), "plain_width": chances @ widths}


def judged(figures: Any, truth: float) -> dict[str, float]:
    return {
        "bias": figures.share - truth,
        "error": abs(figures.share - truth),
        "width": figures.share_high - figures.share_low,
        "held": float(figures.share_low - 1e-9 <= truth <= figures.share_high + 1e-9),
    }


def trials(
    corpus: tf_nli.Corpus, statement: str, gold: np.ndarray, groups: pd.DataFrame, seeds: int
) -> Iterator[tuple[str, dict[str, float]]]:
    unchecked = corpus.query(statement)
    has_text = unchecked.labels().notna().to_numpy()
    truth = gold[has_text].mean()
    for seed in range(seeds):
        drawn = unchecked.worth_asking(count=max(CHECKS), seed=seed)
        # Where nearly all is checked, no range can miss.
        for checks in (checks for checks in CHECKS if 1.25 * checks < has_text.sum()):
            asked, plain = drawn[:checks], plain_sample(gold[has_text], checks)
            answers = corpus.query(statement, labels=asked.assign(match=gold[asked.index]))
            figures = next(answers.summary().itertuples())
            right = gold[answers.labels() == "entailment"].sum()
            found = judged(figures, truth) | plain
            found["right_error"] = abs(figures.likely_right - right) / has_text.sum()
            yield f"{checks} checks", found
            if truth < RARE:
                yield f"{checks} checks, under 2%", found
            for by in groups if checks == GROUP_CHECKS else ():
                shares = pd.Series(gold)[has_text].groupby(groups[by]).mean()
                for group in answers.summary(groups[by]).itertuples():
                    if group.reviews:
                        yield f"{checks} checks, {by}", judged(group, shares[group.Index[1]])
            if checks == BACKWARDS_CHECKS[seed % len(BACKWARDS_CHECKS)]:
                answers = corpus.query(statement, labels=asked.assign(match=~gold[asked.index]))
                figures = next(answers.summary().itertuples())
                yield f"{checks} checks, backwards", judged(figures, 1 - truth) | plain


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="reviews")
    parser.add_argument("--rows", choices=ROWS, default="report")
    parser.add_argument("--seeds", type=int, default=5)
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    model, results = tf_nli.load(args.model), defaultdict(list)
    for task in feedback_tasks(args.data, args.rows):
        corpus, golds = model.index(task.texts), list(task.gold.values())
        thirds = pd.qcut(pd.Series(task.texts).str.len().rank(method="first"), 3, labels=False)
        for number, (statement, gold) in enumerate(task.gold.items()):
            # The second is a hard case: the group often decides the answer, whatever the score.
            groups = pd.DataFrame(
                {"groups by length": thirds, "groups by another label": golds[number - 1]}
            ).astype(str)
            for case, found in trials(corpus, statement, gold, groups, args.seeds):
                results[case].append(found)
    rows = []
    for case in sorted(results, key=lambda case: (case.partition(",")[2], int(case.split()[0]))):
        mean = defaultdict(lambda: np.nan, 100 * pd.DataFrame(results[case]).mean())
        cells = [f"{len(results[case]):,}", f"{mean['held']:.1f}%", f"{mean['bias']:+.1f}"]
        for name in ("error", "width"):
            cells += [f"{mean[name]:.1f}", f"{mean[name] / mean['plain_' + name]:.2f}"]
        rows.append([case, *(c.replace("nan", "") for c in (*cells, f"{mean['right_error']:.1f}"))])
    header = "case", "trials", "held", "bias", "error", "of plain", "width", "of plain"
    write = (args.model, args.rows) == ("reviews", "report")
    publish("shares", (*header, "error of right"), rows, write)


if __name__ == "__main__":
    main()
