import gzip
import json

import pytest

from tf_nli.datasets import load_pairs
from tf_nli.errors import UserError


@pytest.fixture
def write(tmp_path):
    def write(name, *lines):
        data = "".join(line + "\n" for line in lines).encode()
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return tmp_path / name

    return write


def test_official_jsonl_drops_and_counts_rows_with_no_consensus(write):
    rows = [
        {"annotator_labels": ["neutral"], "gold_label": label, "genre": genre}
        | {"sentence1": "A dog runs.", "sentence1_parse": "(ROOT)", "sentence2": "n/a"}
        for label, genre in [("neutral", "slate"), ("-", "slate"), ("contradiction", "fiction")]
    ]
    pairs = load_pairs(write("dev.jsonl.gz", *map(json.dumps, rows)))
    assert (pairs.labels.tolist(), pairs.dropped) == ([1, 2], 1)
    assert (pairs.hypotheses, pairs.groups) == (["n/a", "n/a"], ["slate", "fiction"])


def test_official_txt_has_tabs_and_no_quoting(write):
    pairs = load_pairs(
        write(
            "snli_1.0_dev.txt",
            "gold_label\tsentence1_parse\tsentence1\tsentence2\tpairID\tlabel1\tlabel2",
            'entailment\t( x )\t"Stop, he said.\tHe spoke.\t1e\tneutral\t',
            'neutral\t( x )\t"Go" is a game.\tIt is "old".\t2n\tneutral\t',
        )
    )
    assert pairs.premises == ['"Stop, he said.', '"Go" is a game.']
    assert pairs.labels.tolist() == [0, 1]


def test_files_mix_and_may_be_in_italian(write):
    first = write("a.csv", "Premessa;Ipotesi;Etichetta", "Piove;È bagnato;Implicazione")
    second = write("b.tsv", "premise\thypothesis\tlabel", "Rain\tDry\t0")
    pairs = load_pairs(first, str(second), label_order="contradiction,neutral,entailment")
    assert (pairs.hypotheses, pairs.labels.tolist()) == (["È bagnato", "Dry"], [0, 2])


def test_an_unknown_label_names_its_line_past_a_cell_of_two_lines(write):
    path = write("a.csv", "premise,hypothesis,label", '"a\nb",c,neutral', "d,e,nuetral")
    with pytest.raises(UserError, match=r"a\.csv, line 4: unknown label 'nuetral'"):
        load_pairs(path)


def test_incomplete_rows_are_dropped_with_a_warning(write, caplog):
    path = write("a.csv", "premise,hypothesis,label", "a,b,neutral", "c, ,neutral", "d,e,", ",,")
    pairs = load_pairs(path)
    assert (pairs.premises, pairs.dropped) == (["a"], 2)
    assert "empty premise, hypothesis or label: 2" in caplog.text


def test_unusual_columns_can_be_named(write):
    path = write("a.csv", "claim,source,verdict,site", "h,p,neutral,web")
    with pytest.raises(UserError, match=r"no premise column.*claim, source.*--columns"):
        load_pairs(path)
    pairs = load_pairs(path, columns="source,claim,verdict", by="site")
    assert (pairs.premises, pairs.hypotheses, pairs.groups) == (["p"], ["h"], ["web"])
    with pytest.raises(UserError, match="three different names"):
        load_pairs(path, columns="source,source,verdict")


def test_a_file_with_no_usable_pair_is_refused(write):
    with pytest.raises(UserError, match="no labelled pair"):
        load_pairs(write("a.csv", "premise,hypothesis,label", "a,b,-"))


def test_a_missing_source_lists_the_data_sets(tmp_path):
    with pytest.raises(UserError, match=r"neither a file nor a data set.*multi_nli"):
        load_pairs(str(tmp_path / "snil"))
