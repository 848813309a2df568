from collections import Counter

import pytest

from tf_nli.analysis.themes import bank
from tf_nli.questions.queries import as_queries


@pytest.mark.parametrize("language", bank.LANGUAGES)
def test_every_statement_is_a_short_query_of_a_known_kind(language):
    statements = bank.statements(language)
    assert len(statements) > 2000
    assert set(Counter(s.kind for s in statements)) == set(bank.KINDS)
    assert {s.kind for s in statements if s.bare} >= {"complaint", "praise"}
    for text, *_ in statements:
        assert as_queries(text) == {text: (text,)}
        assert len(text) <= 100
