"""A small bank, and reviews whose themes a `WordModel` can find."""

from tf_nli.analysis.themes import bank

STATEMENTS = [
    ("complaint", "La batteria dura poco", "The battery dies quickly", False),
    ("complaint", "Consegna arrivata tardi", "Delivery came late", False),
    ("complaint", "Piscina sempre sporca", "Pool always dirty", False),
    ("praise", "Lo schermo è luminoso", "Screen looks bright", False),
    ("praise", "Personale molto gentile", "Staff were kind", False),
    ("request", "Vorrei altri colori", "Please add more colours", False),
    ("other", "Comprato come regalo", "Bought as gift", False),
    ("praise", "Prodotto ottimo", "Excellent product", True),
    ("praise", "Acquisto consigliato", "Recommended purchase", True),
]
TAILS = ["secondo me", "devo dire", "anche stavolta", "a quanto pare", "per adesso", "davvero"]


def small_bank(monkeypatch):
    def statements(language):
        place = 1 + bank.LANGUAGES.index(language)
        return tuple(
            bank.Statement(row[place], row[0], "verdicts" if row[3] else "shop")
            for row in STATEMENTS
        )

    monkeypatch.setattr(bank, "statements", statements)


def saying(statement, count):
    return [f"{statement} {TAILS[n % len(TAILS)]} {n}" for n in range(count)]


REVIEWS = [
    *saying("Lo schermo è luminoso", 12),
    *saying("La batteria dura poco", 8),
    *saying("Consegna arrivata tardi", 4),
    "Oggi piove forte su Milano",
    "",
]
