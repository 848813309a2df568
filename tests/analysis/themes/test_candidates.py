import pytest

from tf_nli.analysis.themes.candidates import as_statement


@pytest.mark.parametrize(
    ("clause", "statement"),
    [
        ("ma l'audio si sente male,", "L'audio si sente male"),
        ("However, the strap broke quickly.", "The strap broke quickly"),
        ("Ottimo", None),
        ("perché non si accende", None),
        ("Chiamate il 333 1234567 subito", None),
        ("scrivete a mario@example.com per favore", None),
        ("Dove trovo il manuale?", None),
    ],
)
def test_only_a_short_clause_that_stands_alone_is_a_statement(clause, statement):
    assert as_statement(clause) == statement
