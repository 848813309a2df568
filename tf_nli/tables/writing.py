"""Choosing a file's writer."""

import sys
from pathlib import Path

import pandas as pd

from tf_nli.tables.output import output_format, replacing
from tf_nli.tables.write_text import DelimitedWriter, write_json_lines
from tf_nli.tables.write_xlsx import write_workbook


def write_table(
    frame: pd.DataFrame, path: str | Path, *, excel_csv: bool = False, guarded: bool = False
) -> None:
    """Writes the format that the extension names, or CSV to standard output for "-".

    `excel_csv` makes a CSV the kind that Italian Excel opens by a double click, and `guarded` the
    same with commas and decimal points. Columns of NumPy float32 are taken for scores, and get four
    decimals in every format but Parquet.
    """
    separator, excel = ";" if excel_csv else ",", excel_csv or guarded
    if str(path) == "-":
        writer = DelimitedWriter(separator, excel=excel, terminal=sys.stdout.isatty())
        sys.stdout.flush()
        writer.write(frame, _to_standard_output, "standard output")
        sys.stdout.flush()
        return
    kind, name = output_format(path), Path(path).name
    if kind == "xlsx":
        write_workbook({"Sheet1": frame}, path)
        return
    with replacing(path) as temporary:
        if kind == "parquet":
            from tf_nli.tables.write_parquet import write_parquet

            write_parquet(frame, temporary, name)
            return
        with temporary.open("wb") as file:
            if kind == "jsonl":
                write_json_lines(frame, file.write)
            elif kind == "tsv":
                DelimitedWriter("\t").write(frame, file.write, name)
            else:
                DelimitedWriter(separator, excel=excel).write(frame, file.write, name)


def _to_standard_output(data: bytes) -> None:
    """As bytes where possible, or Windows would change the encoding and the line ends."""
    if hasattr(sys.stdout, "buffer"):
        sys.stdout.buffer.write(data)
    else:
        sys.stdout.write(data.decode())
