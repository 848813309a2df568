import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict

from tests.fakes import WordModel
from tests.senteval_files import NLI, pairs, texts, write, write_coco, write_layouts
from tf_nli.errors import UserError
from tf_nli.evaluation.senteval import evaluate_senteval, probes, retrieval
from tf_nli.evaluation.senteval.report import TaskScore, average
from tf_nli.evaluation.senteval.scoring import merge
from tf_nli.evaluation.senteval.suite import read_suite
from tf_nli.evaluation.senteval.tasks import FULL, QUICK, TASKS, choose
from tf_nli.evaluation.text import format_report


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("TF_NLI_CACHE", str(tmp_path / "cache"))
    write_layouts(tmp_path)
    return tmp_path


class Scaled(WordModel):
    def __init__(self, scale):
        super().__init__()
        self.scale, self.fingerprint = scale, np.float64(scale).tobytes().hex()

    def encode(self, texts):
        return self.scale * super().encode(texts)


def test_both_layouts_give_the_same_report_and_vectors_are_kept(root):
    first, second = WordModel(), WordModel()
    report = evaluate_senteval(first, root / "download", quick=True)
    tables = evaluate_senteval(second, root / "tables/senteval", quick=True)
    assert report.tasks == tables.tasks
    assert '"so negative è x0' in first.encoded
    assert (len(first.encoded), second.encoded) == (len(set(first.encoded)), [])
    assert report.skipped == {"COCO": "COCO/train.pkl"}
    assert list(report.tasks) == list(TASKS)[:-1]
    assert all(score.test > 0.97 for score in report.tasks.values())
    counts = {n: (s.train_rows, s.dev_rows, s.rows, s.dropped) for n, s in report.tasks.items()}
    assert [counts[name] for name in ("MR", "TREC", "SNLI", "STS14")] == [
        (40, 40, 40, 0),
        (72, 72, 36, 0),
        (72, 18, 36, 3),
        (0, 0, 36, 0),
    ]
    assert len(report.averages.tasks) == 8


def noisy(n, seed):
    random = np.random.default_rng(seed)
    features = 0.2 * random.normal(size=(n, 12))
    return probes.Examples(features, (features[:, 0] + 0.2 * random.normal(size=n) > 0.1) * 1)


def test_cross_validation_agrees_with_scikit_learns_own_search():
    protocol, penalties = replace(FULL, folds=3), TASKS["MR"].penalties[::2]
    folds = StratifiedKFold(3, shuffle=True, random_state=1111)
    search = GridSearchCV(LogisticRegression(), {"C": penalties}, cv=folds)
    train, test = noisy(120, 0), noisy(200, 1)
    nested = probes.classify({"all": train}, penalties, protocol)
    assert (nested.predicted == cross_val_predict(search, *train, cv=folds)).all()
    dev, predicted = probes.classify({"train": train, "test": test}, penalties, protocol)
    assert dev == pytest.approx(search.fit(*train).best_score_)
    assert (predicted == search.predict(test.features)).all()


def test_the_dev_split_chooses_the_penalty_and_the_test_split_does_not():
    train, test = noisy(200, 0), noisy(200, 1)
    commonest = probes.Examples(test.features, 0 * test.targets)
    for dev, right in ((commonest, False), (test, True)):
        splits = {"train": train, "dev": dev, "test": test}
        assert probes.classify(splits, (1e-4, 10), FULL).predicted.any() == right


def test_relatedness_recovers_scores_between_the_whole_numbers():
    scores = np.array([1, 2.25, 3.6, 5] * 20)
    examples = probes.Examples(np.tile(np.eye(4), (20, 1)), scores)
    splits = dict.fromkeys(("train", "dev", "test"), examples)
    assert probes.relate(splits, (1e4,), FULL).predicted == pytest.approx(scores, abs=0.02)


def test_pairs_are_merged_as_senteval_merges_them():
    u, v = np.float32([[1, 2]]), np.float32([[3, -1]])
    assert merge(TASKS["MRPC"], u, v).tolist() == [[2, 3, 3, -2]]
    assert merge(TASKS["SNLI"], u, v).tolist() == [[1, 2, 3, -1, 2, 3, 3, -2]]


def test_sts_weights_each_subsets_correlation_by_its_rows(root):
    rows = [(a, b, score, "long") for a, b, _, score in pairs(NLI, 9)]
    rows += [(a, b, 5 - score, "short") for a, b, _, score in pairs(NLI, 3)]
    write(root / "sts14.tsv", [("sentence1", "sentence2", "score", "subset"), *rows])
    score = evaluate_senteval(WordModel(), root).tasks["STS14"]
    pearson = stats.pearsonr(np.sqrt([1, 3, 5]), [0, 1, 2])[0]
    assert (score.test, score.more["short_pearson"]) == pytest.approx((pearson / 2, -pearson))
    assert (score.more["spearman"], score.more["unweighted_spearman"]) == pytest.approx((0.5, 0))


def test_an_encoder_that_says_nothing_scores_the_majority_and_no_correlation(root):
    report = evaluate_senteval(Scaled(0), root / "tables", tasks="sst,sick-r,sts14")
    assert [score.test for score in report.tasks.values()] == [0.5, None, None]
    assert "Full protocol" in format_report(report)
    json.dumps(report.to_dict(), allow_nan=False)


def test_standardizing_removes_the_handicap_of_short_vectors(root):
    rows = texts(["positive"], 40) + texts(["negative"], 20)
    write(root / "cr.tsv", [("text", "label"), *rows])
    for standardize, accuracy in ((False, 2 / 3), (True, 1)):
        report = evaluate_senteval(Scaled(1e-3), root, quick=True, standardize=standardize)
        assert report.tasks["CR"].test == pytest.approx(accuracy)
        assert ("standardized" in format_report(report)) == standardize


def test_averages_leave_out_snli_and_weight_by_rows():
    means = average(
        {
            "MR": TaskScore("accuracy", 0, 30, 10, 0, 0.8, 0.5, {}),
            "SST": TaskScore("accuracy", 0, 10, 40, 0, 0.4, 1.0, {}),
            "SNLI": TaskScore("accuracy", 0, 10, 10, 0, 0.0, 0.0, {}),
        }
    )
    assert (means.dev_micro, means.dev_macro) == pytest.approx((0.7, 0.6))
    assert (means.test_micro, means.test_macro) == pytest.approx((0.9, 0.75))


def test_quick_mode_samples_only_the_training_split_and_from_all_of_it(root):
    for split in ("train", "dev", "test"):
        rows = [row[:3] for row in pairs(NLI, 15_000)]
        write(root / f"snli_{split}.tsv", [("premise", "hypothesis", "label"), *rows])
    splits = read_suite(root, "snli", quick=True).data[TASKS["SNLI"]]
    assert [len(rows) for rows in splits.values()] == [QUICK.train_rows, 15_000, 15_000]
    assert np.bincount(splits["train"].targets).min() > 3000


def test_tasks_go_by_sentevals_names_too():
    chosen = choose(["SICKRelatedness, sst2", "sick-r"])
    assert [task.name for task in chosen] == ["SST", "SICK-R"]


def test_latin_1_windows_line_ends_and_blank_lines(root):
    path = root / "download/data/downstream/CR/custrev.pos"
    path.write_bytes(b"caff\xe8 \x85 bar\r\n\r\n" * 20)
    rows = read_suite(root / "download", "cr").data[TASKS["CR"]]["all"]
    assert rows.texts[20:, 0].tolist() == ["caffè … bar"] * 20


def test_a_task_that_lacks_one_file_is_skipped_and_the_file_named(root):
    (root / "download/data/downstream/SNLI/s2.dev").unlink()
    skipped = read_suite(root / "download", "mr,snli").skipped
    assert skipped == {"SNLI": "data/downstream/SNLI/s2.dev"}


@pytest.mark.parametrize(
    ("name", "rows", "message"),
    [
        ("SST/binary/sentiment-dev", ["a\t1", "b\t2"], "sentiment-dev, line 2: SST has no label"),
        ("SICK/SICK_trial.txt", ["id", "1\ta\tb"], "SICK_trial.txt, line 2: expected 5 cells"),
        ("SICK/SICK_trial.txt", ["id", "1\ta\tb\tnan\tNEUTRAL"], "line 2: 'nan' is no score"),
        ("SNLI/labels.dev", ["neutral"], "labels.dev has 1;"),
        ("MR/rt-polarity.pos", ["fine"], "MR has 1 training rows labelled positive and needs 12"),
        ("TREC/TREC_10.label", [], "TREC_10.label has no row"),
        ("mr.tsv", ["text\tstars", "fine\t5"], "mr.tsv has no column gold_label or label"),
    ],
)
def test_a_bad_file_is_named(root, name, rows, message):
    folder = root / "download" if "/" in name else root
    write(folder / ("data/downstream" if "/" in name else "") / name, rows)
    with pytest.raises(UserError, match=message):
        read_suite(folder)


def test_coco_learns_to_match_made_up_features(root):
    write_coco(root / "COCO")
    report = evaluate_senteval(WordModel(), root, quick=True)
    score = report.tasks["COCO"]
    assert (score.train_rows, score.dev_rows, score.rows) == (750, 150, 250)
    assert min(score.more["caption_r1"], score.more["image_r1"]) > 0.6  # Chance is 0.02.
    assert "median rank" in format_report(report)


def test_the_ranking_loss_is_the_sum_of_hinges_over_other_images():
    owners = np.array([0, 0, *range(1, 39)])
    s = np.random.default_rng(0).uniform(-1, 1, (40, 40)).astype(np.float32)
    expected = [
        sum(
            max(0, 0.2 - s[i, i] + s[i, j]) + max(0, 0.2 - s[i, i] + s[j, i])
            for j in (i + np.arange(1, 31)) % 40
            if owners[i] != owners[j]
        )
        for i in range(40)
    ]
    loss = retrieval.ranking_loss(retrieval._contrasts(owners), s)
    assert np.asarray(loss) == pytest.approx(expected, rel=1e-5)


def test_ranks_take_an_images_best_caption_stay_in_their_pool_and_lose_ties(monkeypatch):
    monkeypatch.setattr(retrieval, "POOL", 2)
    images = np.tile(np.eye(2), (2, 1))
    captions = np.tile([[0.9, 0], [0.1, 0.2], [0, 0.8], [0.5, 0.5]], (2, 1))
    figures = retrieval.rank_figures(retrieval.Captioned(captions, np.arange(8) // 2, images))
    assert (figures["caption_r1"], figures["image_r1"], figures["image_r5"]) == (1, 0.5, 1)


def test_a_coco_pickle_may_hold_only_data(root):
    write_coco(root / "COCO")
    (root / "COCO/test.pkl").write_bytes(pickle.dumps({"features": Path("elsewhere")}))
    with pytest.raises(UserError, match=r"test\.pkl .*pathlib.* not plain data"):
        read_suite(root)
