"""Times the reading of a large workbook, by this checkout and by another, turn about.

python -m benchmarks.workbook OTHER_CHECKOUT
"""

import argparse
import datetime
import json
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import xlsxwriter

from benchmarks.publishing import publish_wait

HERE = Path(__file__).resolve().parents[1]
WORDS = "la camera era molto pulita ma il personale è poco gentile e colazione troppo cara però"
# Run in a checkout's root, so that it imports that checkout's package.
READ = """
import hashlib, json, sys, time
from tf_nli.tables import read_table
start = time.perf_counter()
table = read_table(sys.argv[1])
seconds = time.perf_counter() - start
cells = json.dumps({column: table.texts(column) for column in table.frame})
print(json.dumps([seconds, hashlib.sha256(cells.encode()).hexdigest()]))
"""


def write_reviews(path: Path, rows: int) -> None:
    """Shared strings, as Excel saves them, with ids shown as 000184, dates and numbers."""
    rng, words = random.Random(0), WORDS.split()
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        sheet = book.add_worksheet()
        sheet.set_column(0, 0, None, book.add_format({"num_format": "000000"}))
        sheet.write_row(0, 0, ["id", "hotel", "data", "voto", "titolo", "recensione"])
        for row in range(1, rows + 1):
            day = datetime.date(2024, 1, 1) + datetime.timedelta(rng.randrange(700))
            title, text = (" ".join(rng.choices(words, k=k)) for k in (4, rng.randint(5, 60)))
            sheet.write_row(row, 0, [row, f"Hotel {row % 50}", day, rng.randint(1, 5), title, text])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the checkout to compare with")
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--repeats", type=int, default=1)
    args = parser.parse_args()
    checkouts = {"other": args.other, "this": HERE}
    times: dict[str, list[float]] = {name: [] for name in checkouts}
    digests = set()
    with tempfile.TemporaryDirectory() as folder:
        write_reviews(path := Path(folder, "reviews.xlsx"), args.rows)
        for name in list(checkouts) * args.repeats:
            command = [sys.executable, "-B", "-c", READ, str(path)]
            seconds, digest = json.loads(subprocess.check_output(command, cwd=checkouts[name]))
            times[name].append(seconds)
            digests.add(digest)
    if len(digests) > 1:
        sys.exit("The two read different cells")
    other, this = map(statistics.median, times.values())
    what = f"Reading a workbook of {args.rows:,} rows"
    publish_wait(what, "workbook", f"{this:.1f} s; release 0.1.0 takes {other:.1f}")


if __name__ == "__main__":
    main()
