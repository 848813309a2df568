"""The plain words of the summary, the workbook and the report."""

from dataclasses import dataclass

from tf_nli.errors import UserError


@dataclass(frozen=True)
class Words:
    """The defaults are English. Triples are in the order of the classes."""

    language: str = "en"
    thousands: str = ","
    answer: tuple[str, str, str] = ("Agrees", "Silent", "Disagrees")
    counted: tuple[str, str, str] = ("Agree", "Silent", "Disagree")
    heading: str = "What the reviews say"
    summary: str = "Summary"
    breakdown: str = "Breakdown"
    reviews: str = "Reviews"
    passages: str = "Passages"
    question: str = "Question"
    wordings: str = "Asked as"
    verdict: str = "Answer"
    confidence: str = "Confidence"
    passage: str = "Passage"
    row: str = "Row in Reviews"
    no_text: str = "No text"
    blank: str = "(blank)"
    none: str = "None."
    total: str = "Reviews: {}"
    skipped: str = "rows with no text, left out of the shares: {}"
    sample: str = "random sample of {} rows in {}"
    by: str = "By {}"
    largest: str = "The {} largest of {} groups. The workbook (.xlsx) has them all."
    clearest: tuple[str, str] = ("Clearest agreement", "Clearest disagreement")
    caveat: str = (
        "A model read these reviews, and it makes mistakes: read some passages before you rely "
        "on a number. A review that both agrees and disagrees counts as agreeing. The figure "
        "beside a passage is the model's confidence."
    )

    def number(self, value: float) -> str:
        return f"{int(value):,}".replace(",", self.thousands)

    def percent(self, part: float, whole: float = 1) -> str:
        """Never rounds a few to none, or most to all."""
        if not whole:
            return "-"
        rounded = round(100 * part / whole)
        if rounded == 0 and part > 0:
            return "<1%"
        return ">99%" if rounded == 100 and part < whole else f"{rounded}%"

    def title(self, source: str, rows: int, total: int) -> str:
        sample = self.sample.format(self.number(rows), self.number(total))
        return source + (f" ({sample})" if rows < total else "")

    def group(self, key: tuple[str, ...]) -> str:
        return ", ".join(value or self.blank for value in key)


LANGUAGES = {
    "en": Words(),
    "it": Words(
        language="it",
        thousands=".",
        answer=("Conferma", "Non ne parla", "Smentisce"),
        counted=("Confermano", "Non ne parlano", "Smentiscono"),
        heading="Che cosa dicono le recensioni",
        summary="Riepilogo",
        breakdown="Dettaglio",
        reviews="Recensioni",
        passages="Passaggi",
        question="Domanda",
        wordings="Formulazioni",
        verdict="Risposta",
        confidence="Sicurezza",
        passage="Passaggio",
        row="Riga in Recensioni",
        no_text="Senza testo",
        blank="(vuoto)",
        none="Nessuna.",
        total="Recensioni: {}",
        skipped="righe senza testo, escluse dalle percentuali: {}",
        sample="campione casuale di {} righe su {}",
        by="Per {}",
        largest="I {} gruppi più grandi su {}. Il file Excel (.xlsx) li contiene tutti.",
        clearest=("Le conferme più chiare", "Le smentite più chiare"),
        caveat=(
            "Le recensioni sono state lette da un modello, che può sbagliare: leggi qualche "
            "passaggio prima di fidarti di un numero. Una recensione che conferma e insieme "
            "smentisce conta come conferma. La cifra accanto a un passaggio indica quanto il "
            "modello è sicuro."
        ),
    ),
}


def words_for(language: str) -> Words:
    if language not in LANGUAGES:
        raise UserError(f"language is {language!r}; use {' or '.join(map(repr, LANGUAGES))}")
    return LANGUAGES[language]
