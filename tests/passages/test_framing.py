import pandas as pd
import pytest

from tests.fakes import WordModel
from tf_nli.corpus import Corpus
from tf_nli.passages.layout import Layout
from tf_nli.passages.non_answers import declines_column, is_non_answer


@pytest.mark.parametrize(
    "passage",
    [
        *("Nulla.", "NOTHING!", "n/a", "N.D.", "n.a.", "-", "???", "Nessuna", "No", "xxx", "nan"),
        *("Niente di particolare", "Assolutamente nulla da segnalare", "Non so proprio cosa dire"),
        *("I have no idea", "nothing else to add", "Not applicable", "(blank)", "No response"),
        *("Rien à signaler", "Keine Angabe", "Ich weiß nicht", "Sin comentarios", "Geen idee"),
    ],
)
def test_nothing_to_say(passage):
    assert is_non_answer(passage) and declines_column(passage)


@pytest.mark.parametrize(
    "passage",
    ["niente parcheggio", "No wifi", "Non mi è piaciuto niente", "Non risponde", "👍", "10", "Ok"],
)
def test_a_lack_or_a_verdict_is_an_answer(passage):
    assert not is_non_answer(passage) and not declines_column(passage)


@pytest.mark.parametrize("passage", ["Nessun problema", "nothing to complain about"])
def test_having_no_fault_to_find_is_an_opinion_except_under_a_heading(passage):
    assert declines_column(passage) and not is_non_answer(passage)


def test_a_non_answer_is_silent_alone_and_read_among_other_sentences(tmp_path):
    texts = ["Nessuna risposta.", "Ho scritto tre volte. Nessuna risposta."]
    answers = Corpus(WordModel(), texts, index=tmp_path).query("nessuna risposta")
    assert answers.labels().tolist() == ["neutral", "entailment"]
    assert answers.evidence().tolist() == ["Nessuna risposta."] * 2


def test_only_a_short_passage_with_no_verdict_of_its_own_takes_its_columns():
    long = "Devo dire che la colazione invece è stata una bella sorpresa per tutti noi"
    cells = ["colazione.", "Tutto pulito", "No wifi", long]
    layout = Layout([(cells, "complaint")], judged=lambda texts: ["pulito" in t for t in texts])
    assert layout.distinct == ["colazione: molto deludente", "Tutto pulito", "No wifi", long]


def test_the_frame_is_encoded_and_the_cell_is_the_evidence(tmp_path):
    frame = pd.DataFrame(
        {"pro": ["colazione", "vista", None], "contro": ["Nulla", "colazione", "-"]}
    )
    corpus = Corpus(WordModel(), frame, praise="pro", complaint="contro", index=tmp_path)
    answers = corpus.query("colazione: molto deludente")
    assert (answers.labels() == "entailment").tolist() == [False, True, False]
    assert answers.evidence().tolist() == ["colazione", "colazione", "-"]
    assert answers.probabilities()[2].tolist() == [0, 1, 0]


def test_an_answered_row_is_found_however_a_model_framed_it():
    layout = Layout(
        [(["colazione", "", "Vista."], "praise"), (["", "colazione", "bagno"], "complaint")]
    )
    assert layout.rows_of("colazione: molto deludente") == [1]
    assert layout.rows_of("colazione") == [0, 1]
    assert layout.rows_of("Vista.\nbagno: molto deludente") == layout.rows_of(layout.text(2)) == [2]
