import csv
import io
import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tf_nli.errors import UserError
from tf_nli.tables import match_key, read_table, terminal_safe, write_table

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)

PIECES = [*"aè😀 ,;|\t\"'\\=-1", "\n", "\r\n", "\r", '""', ", ", "NA", "text", "\u2028", "\x1b"]
cells = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
pairs = st.lists(st.tuples(cells, cells), min_size=1, max_size=6)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


def numbered(pairs):
    return [["id", "text", "note"], *([f"{i:03}", *pair] for i, pair in enumerate(pairs))]


def rows(table):
    return [list(table.frame), *map(list, zip(*map(table.texts, table.frame), strict=True))]


@seeded
@given(
    pairs.filter(lambda pairs: not any("'" in cell for pair in pairs for cell in pair)),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["", "Esportazione del 3 maggio\r\n\r\n"]),
)
def test_what_the_csv_module_writes_is_read_back(
    folder, pairs, separator, quoting, encoding, title
):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(numbered(pairs))
    (folder / "a.csv").write_bytes((title + text.getvalue()).encode(encoding))
    assert rows(read_table(folder / "a.csv")) == numbered(pairs)


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl", "a.xlsx", "a.parquet"])
@seeded
@given(pairs=pairs)
def test_what_we_write_is_read_back(folder, name, pairs):
    header, *body = numbered(pairs)
    write_table(pd.DataFrame(body, columns=header), folder / name)
    assert rows(read_table(folder / name)) == numbered(pairs)


@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
@seeded
@given(texts=st.lists(cells.filter(lambda text: not text.isspace()), min_size=1, max_size=5))
def test_a_lone_column_is_read_back(folder, name, texts):
    write_table(pd.DataFrame({"text": texts}), folder / name)
    assert rows(read_table(folder / name)) == [["text"], *([text] for text in texts)]


@seeded
@given(st.lists(st.text('ab ",', max_size=8), max_size=6))
def test_an_unquoted_tsv_is_a_plain_split(folder, texts):
    table = numbered([(text, "x") for text in [*texts, 'a 5" screen']])
    (folder / "a.tsv").write_text("\n".join(map("\t".join, table)))
    assert rows(read_table(folder / "a.tsv")) == table


@seeded
@given(pairs)
def test_texts_still_match_after_the_csv_for_excel(folder, pairs):
    header, *body = numbered(pairs)
    write_table(pd.DataFrame(body, columns=header), folder / "a.csv", excel_csv=True)
    texts = read_table(folder / "a.csv").texts("text")
    assert list(map(match_key, texts)) == [match_key(text) for text, _ in pairs]


@pytest.mark.parametrize(("name", "excel"), [("a.csv", False), ("a.csv", True), ("a.tsv", False)])
@seeded
@given(pairs=pairs)
def test_no_separator_finds_a_formula(folder, name, excel, pairs):
    header, *body = numbered(pairs)
    write_table(pd.DataFrame(body, columns=header), folder / name, excel_csv=excel)
    for separator in ",;\t":
        with (folder / name).open(newline="", encoding="utf-8") as file:
            found = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
        assert not any(cell.lstrip().startswith("=") for cell in found)


documents = st.recursive(
    st.none() | st.integers() | st.floats() | cells,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(cells, inner, max_size=3),
    max_leaves=8,
)


@settings(seeded, max_examples=300)
@given(
    st.binary(max_size=40)
    | st.lists(cells, max_size=8).map(lambda parts: "".join(parts).encode())
    | documents.map(lambda document: json.dumps(document).encode()),
    st.sampled_from(["a.csv", "a.tsv", "a.txt", "a.json", "a.jsonl"]),
)
def test_any_bytes_give_a_table_or_one_line(folder, content, name):
    (folder / name).write_bytes(content)
    try:
        table = read_table(folder / name)
    except UserError as error:
        assert str(error) == terminal_safe(str(error))
    else:
        assert table.frame.columns.is_unique
        assert len(rows(table)) == len(table.frame) + 1
