import numpy as np

from tf_nli.models.reading import NgramTable
from tf_nli.passages.clauses import vector_texts
from tf_nli.scoring import numpy_ops, overlap


def test_sums_over_words_and_clauses_equal_each_text_read_whole(monkeypatch):
    monkeypatch.setattr(overlap, "_TEXTS_AT_ONCE", 3)
    letters = np.array([code * chr(code).isalpha() for code in range(256)], np.uint16)
    table = NgramTable(letters, np.r_[0, np.arange(1, 200)].astype(np.uint8))
    passages = ["letto comodo,\nma letto corto\ne bagno sporco", "bagno", "!", "zitto\nletto"]
    texts, question = vector_texts(passages), "il letto è un letto"
    whole = overlap.pair_cosines(
        numpy_ops,
        overlap.text_ngrams(table, texts),
        overlap.text_ngrams(table, [question]),
        np.zeros(len(texts), int),
    )
    assert whole[-1] > 0
    np.testing.assert_allclose(overlap.WordCounts(table, passages).cosines(question), whole, 1e-5)
