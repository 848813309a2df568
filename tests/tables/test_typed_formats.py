import datetime
import gzip
import json
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tf_nli.errors import UserError
from tf_nli.tables import read_table, write_table

LONG_ID = 12345678901234567
RECORDS = [{"id": LONG_ID, "text": "Bello"}, {"id": None, "text": "Caro"}]
LAYOUTS = {
    "records": json.dumps(RECORDS),
    "indented": json.dumps(RECORDS, indent=2),
    "lines": "\r\n\n".join(map(json.dumps, RECORDS)),
    "indented stream": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "wrapped": json.dumps({"ok": True, "page": {"links": [{"a": 1}], "found": RECORDS}}),
    "columns": json.dumps({"id": [LONG_ID, None], "text": ["Bello", "Caro"]}),
    "indexed": json.dumps({"id": {"0": LONG_ID}, "text": {"0": "Bello", "1": "Caro"}}),
    "keyed": json.dumps({"a": RECORDS[0], "b": RECORDS[1]}),
    "split": json.dumps({"columns": ["id", "text"], "data": [[LONG_ID, "Bello"], [None, "Caro"]]}),
    "rows": json.dumps([["id", "text"], [LONG_ID, "Bello"], [None, "Caro"]]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", ["a.json", "a.gz"])
def test_json_layouts(tmp_path, layout, name):
    (tmp_path / name).write_bytes(gzip.compress(LAYOUTS[layout].encode("utf-8-sig")))
    table = read_table(tmp_path / name)
    assert table.texts("text") == ["Bello", "Caro"]
    assert table.frame["id"].tolist() == [LONG_ID, None]


def test_json_values_pass_through(tmp_path):
    line = '{"text":"è","n":0.12345678901234567890123,"tags":["a",{"b":1}],"ok":true,"z":"007"}\n'
    (tmp_path / "a.jsonl").write_bytes(line.encode())
    write_table(read_table(tmp_path / "a.jsonl").frame, tmp_path / "b.jsonl")
    assert (tmp_path / "b.jsonl").read_bytes() == line.encode()


def test_nested_repeated_and_broken_json_values(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"r":{"text":"a\\ud83d"},"k":1,"k":2}\n\n{"new":3}\n')
    table = read_table(tmp_path / "a.jsonl")
    assert list(table.frame) == ["r.text", "k", "k_2", "new"]
    assert table.texts("r.text") == ["a\ufffd", ""]
    assert table.texts("new") == ["", "3"]
    assert table.where(1) == "a.jsonl, line 3"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"a":1}\n{"a":2}\n{"a":', "line 3: not valid JSON"),
        ("[]", "is empty"),
        ('{"a":[{"x":1}],"b":[{"x":2}]}', "several lists"),
        ('[{"a":' + "9" * 5000 + "}]", "too large"),
    ],
    ids=["cut", "empty", "two lists", "number"],
)
def test_bad_json(tmp_path, content, message):
    (tmp_path / "a.json").write_text(content)
    with pytest.raises(UserError, match=message):
        read_table(tmp_path / "a.json")


def test_parquet_keeps_types_and_values(tmp_path):
    data = pa.table(
        {
            "id": [LONG_ID, None],
            "text": ["Bello", None],
            "price": [Decimal("4.50"), None],
            "day": [datetime.date(2024, 5, 3), None],
            "tags": [["a"], None],
            "guest": [{"name": "x"}, None],
            "ratio": pa.array([0.123456, None], pa.float32()),
        }
    )
    pq.write_table(data, tmp_path / "a.parquet")
    table = read_table(tmp_path / "a.parquet")
    assert table.texts("id") == [str(LONG_ID), ""]
    write_table(table.frame, tmp_path / "b.parquet")
    assert pq.read_table(tmp_path / "b.parquet").equals(pq.read_table(tmp_path / "a.parquet"))
    write_table(table.frame, tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_text().splitlines()[1:] == [
        f'{LONG_ID},Bello,4.50,2024-05-03,"[""a""]","{{""name"":""x""}}",0.123456',
        ",,,,,,",
    ]


def test_parquet_from_pandas(tmp_path):
    frame = pd.DataFrame({"text": pd.Categorical(["a", "b"])}, index=pd.Index([5, 9], name="id"))
    frame.to_parquet(tmp_path / "a.parquet")
    assert read_table(tmp_path / "a.parquet").frame.to_dict("list") == {
        "text": ["a", "b"],
        "id": [5, 9],
    }


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet"])
def test_content_decides_the_format_and_damage_is_reported(tmp_path, name):
    write_table(pd.DataFrame({"text": ["Bello"]}), tmp_path / name)
    data = (tmp_path / name).read_bytes()
    (tmp_path / "b.csv").write_bytes(gzip.compress(data))
    assert read_table(tmp_path / "b.csv").texts("text") == ["Bello"]
    (tmp_path / name).write_bytes(data[:-40])
    with pytest.raises(UserError, match="again"):
        read_table(tmp_path / name)
