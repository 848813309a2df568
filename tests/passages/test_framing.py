import pandas as pd
import pytest

from tests.fakes import WordModel
from tf_nli.corpus import Corpus
from tf_nli.passages.framing import FRAMES, framed


@pytest.mark.parametrize("role", ["praise", "complaint"])
@pytest.mark.parametrize(
    "passage",
    [
        *("niente", "Nulla.", "NOTHING!", "n/a", "N.D.", "-", "Nessuna", "Niente di particolare"),
        *("Assolutamente nulla da segnalare", "Non c'è niente che non mi è piaciuto", "No"),
        *("nothing to complain about", "Nessun problema"),
    ],
)
def test_nothing_to_say(passage, role):
    assert framed(passage, role) is None
    assert framed(passage, "text") == passage


@pytest.mark.parametrize("passage", ["colazione", "Il wifi", "tutto", "la posizione e il letto"])
def test_a_bare_subject_takes_the_meaning_of_its_column(passage):
    assert len({passage, framed(passage, "praise"), framed(passage, "complaint")}) == 3


@pytest.mark.parametrize("passage", ["niente parcheggio", "No wifi", "Nessuno alla reception"])
def test_a_lack_is_still_read(passage):
    assert passage.lower() in framed(passage, "complaint").lower()


@pytest.mark.parametrize(
    "passage",
    [
        *("Niente, ottimo hotel", "Tutto perfetto!", "Mi è piaciuto tutto"),
        "Devo dire che la colazione invece è stata una bella sorpresa per tutti noi",
    ],
)
def test_a_passage_with_its_own_verdict_is_read_as_it_is(passage):
    assert framed(passage, "complaint") == passage


def test_the_frame_is_encoded_and_the_cell_is_the_evidence(tmp_path):
    frame = pd.DataFrame(
        {"pro": ["colazione", "vista", None], "contro": ["Nulla", "colazione", "-"]}
    )
    model = WordModel()
    corpus = Corpus(model, frame, praise="pro", complaint="contro", index=tmp_path)
    assert len(model.encoded) == 3
    answers = corpus.query(FRAMES["complaint"].format("colazione"))
    assert (answers.labels() == "entailment").tolist() == [False, True, False]
    assert answers.evidence().tolist() == ["colazione", "colazione", "-"]
    assert answers.probabilities()[2].tolist() == [0, 1, 0]
