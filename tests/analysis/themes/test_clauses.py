import pytest

from tf_nli.analysis.themes.clauses import as_statement


@pytest.mark.parametrize(
    ("clause", "language", "statement"),
    [
        ("ma l'audio si sente male,", "it", "L'audio si sente male"),
        ("However, the strap broke quickly.", "en", "The strap broke quickly"),
        ("Grading criteria are badly misaligned", "en", "Grading criteria are badly misaligned"),
        ("The strap broke quickly", "it", None),
        ("Ottimo", "it", None),
        ("Mezzo di connessione internet", "it", None),
        ("La velocità nella connessione", "it", None),
        ("perché non si accende", "it", None),
        ("La mia amica è contenta", "it", None),
        ("The story is great because the", "en", None),
        ("Il numero è 333 1234567", "it", None),
        ("Il contatto è mario@example.com adesso", "it", None),
        ("Il manuale dove si trova?", "it", None),
    ],
)
def test_only_a_short_clause_that_stands_alone_is_a_statement(clause, language, statement):
    assert as_statement(clause, language) == statement
