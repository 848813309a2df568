import pytest

from tf_nli.app.intent import understand


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("Di cosa si lamentano?", "open"),
        ("di cosa si lamentano i clienti", "open"),
        ("Quali sono i problemi", "open"),
        ("Com’è la colazione?", "open"),
        ("What do people complain about", "open"),
        ("Why do they leave?", "open"),
        ("consegna", "topic"),
        ("Il prezzo?", "topic"),
        ("customer service", "topic"),
        ("Troppo caro", "statement"),
        ("Come sempre, tutto perfetto", "statement"),
        ("What a lovely room", "statement"),
        ("La camera è pulita?", "statement"),
    ],
)
def test_what_was_meant(text, intent):
    assert understand(text, [], "it")["intent"] == intent


@pytest.mark.parametrize(
    ("text", "language", "words"),
    [
        ("Il prezzo", "it", ["prezzo", "prezzi"]),
        ("parcheggio", "it", ["parcheggio", "parcheggi"]),
        ("Delivery", "en", ["delivery", "deliveries"]),
    ],
)
def test_a_topic_counts_mentions_and_offers_both_sides(text, language, words):
    meant = understand(text, [], language)
    assert meant["query"] == {"contains": words}
    assert {kind for kind, _ in meant["offers"]} == {"praise", "complaint"}
