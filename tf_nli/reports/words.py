"""The plain words of the summary, the workbook and the report."""

import math
from dataclasses import dataclass
from typing import get_args

from tf_nli.analysis.summary import (
    Checks,
    Estimate,
    Group,
    Kind,
    QuerySummary,
    RatingEffect,
    Summary,
)
from tf_nli.errors import UserError


@dataclass(frozen=True)
class Words:
    """The defaults are English. Triples are in the order of the classes."""

    language: str = "en"
    thousands: str = ","
    point: str = "."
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
    largest: str = "{} of {} groups: the outliers and the largest. An .xlsx output has them all."
    clearest: tuple[str, str] = ("Clearest agreement", "Clearest disagreement")
    sentence: str = "In its sentence"
    non_answers: str = 'non-answers such as "N/A", counted as silent: {}'
    share: str = "Share"
    low: str = "from"
    high: str = "to"
    checks: str = "Checks"
    unchecked: str = "unchecked"
    checked: str = "95% range {} to {}; checks: {}"
    right_and_missed: str = "Of the {} counted, about {} are right; about {} others were missed."
    halving: str = "About {} more checks would halve the range."
    likely_right: str = "Likely right"
    likely_missed: str = "Likely missed"
    to_halve: str = "Checks to halve the range"
    how_to_check: str = (
        "An unchecked share is the model's count, and may be far off. To check it, run again with "
        "--ask checks.xlsx --ask-count 48, put yes or no under 'match', and give that file to "
        "--labels."
    )
    check_in_sheet: str = (
        "To check a share, put yes or no under 'match' in {}, save it, and make the report again."
    )
    check_without_sheet: str = (
        "To check a share, make the report with --ask-count 24, and answer in the sheet beside it."
    )
    kind: str = "Kind"
    kinds: tuple[str, str, str, str] = ("Complaint", "Praise", "Request", "Other")
    month: str = "Month"
    months: str = "Months"
    uncovered: str = "Reviews under no theme: {} (unchecked)."
    only_noes: str = (
        "No answer is a yes yet, so the other reviews keep their labels. Look for a match with "
        "--ask-containing WORD, or reword the question."
    )
    confirmed: str = "confirmed"
    comparison: str = "Against the rest"
    higher: str = "higher"
    lower: str = "lower"
    trend: str = "Trend"
    rising: str = "rising"
    falling: str = "falling"
    ratings: str = "Mean of '{}': {} out of {}; rated reviews: {}"
    unread: str = "cells that are no rating: {}"
    rating: tuple[str, str, str] = ("Their mean rating", "Gap to the rest", "On the overall mean")
    association: str = "Ratings show what goes with a statement, not what it causes."
    notes: str = "Notes"
    caveat: str = (
        "A model read these reviews, and it makes mistakes: read some passages before you rely "
        "on a number. A review that both agrees and disagrees counts as agreeing. The figure "
        "beside a passage is the model's confidence."
    )

    def number(self, value: float) -> str:
        return f"{int(value):,}".replace(",", self.thousands)

    def percent(self, part: float, whole: float = 1) -> str:
        """Never rounds a few to none, or most to all."""
        if not whole or math.isnan(part):
            return "-"
        rounded = round(100 * part / whole)
        if rounded == 0 and part > 0:
            return "<1%"
        return ">99%" if rounded == 100 and part < whole else f"{rounded}%"

    def decimal(self, value: float, form: str = ".2f") -> str:
        return format(value, form).replace(".", self.point)

    def fraction(self, share: float) -> str:
        """With a decimal where whole points would hide a small share's range."""
        small = 0.0005 <= share < 0.0995
        return self.decimal(100 * share, ".1f") + "%" if small else self.percent(share)

    def title(self, summary: Summary) -> str:
        base = summary.base
        sample = self.sample.format(self.number(base.rows), self.number(base.file_rows))
        return (summary.source + (f" ({sample})" if base.rows < base.file_rows else "")).strip()

    def base(self, summary: Summary) -> list[str]:
        """What the shares are shares of, and what the ratings are."""
        base, scale = summary.base, summary.rating
        lines = [self.total.format(self.number(base.reviews))]
        for phrase, count in ((self.skipped, base.no_text), (self.non_answers, base.non_answers)):
            lines[0] += f"; {phrase.format(self.number(count))}" if count else ""
        if scale and scale.rated:
            mean, rated = self.decimal(scale.mean), self.number(scale.rated)
            lines.append(self.ratings.format(scale.column, mean, scale.top, rated))
            lines[1] += f"; {self.unread.format(self.number(scale.unread))}" if scale.unread else ""
        return lines

    def footnotes(self, summary: Summary) -> list[str]:
        unchecked = any(query.checks is None for query in summary.queries)
        return [self.association] * bool(summary.rating) + [self.how_to_check] * unchecked

    def headline(self, query: QuerySummary) -> str:
        """The share, with its range or the unchecked mark."""
        share = query.counts.share
        if not query.checks or share.low is None or share.high is None:
            return f"{self.percent(share.value)} ({self.unchecked})"
        ends = self.fraction(share.low), self.fraction(share.high)
        return f"{self.fraction(share.value)} ({self.checked.format(*ends, query.checks.count)})"

    def remarks(self, query: QuerySummary) -> list[str]:
        """What else is known about a query, a line each."""
        lines = self._checks(query.checks, query.counts.entailment) if query.checks else []
        if query.answers and not query.answers_yes:
            lines.append(self.only_noes)
        if query.trend:
            lines.append(f"{self.trend}: {getattr(self, query.trend)}")
        return lines + (self._rating(query.rating) if query.rating else [])

    def _checks(self, checks: Checks, counted: int) -> list[str]:
        found = self.right_and_missed.format(
            *map(self.number, (counted, checks.right, checks.missed))
        )
        return [found] + [self.halving.format(self.number(checks.to_halve))] * bool(checks.to_halve)

    def _rating(self, effect: RatingEffect) -> list[str]:
        values = (effect.mean, ".2f"), (effect.gap, "+.2f"), (effect.impact, "+.2f")
        return [
            f"{word}: {self._ranged(estimate, form)}"
            for word, (estimate, form) in zip(self.rating, values, strict=True)
        ]

    def _ranged(self, estimate: Estimate, form: str) -> str:
        value, low, high = (self.decimal(v, form) for v in vars(estimate).values())
        return f"{value} ({self.low} {low} {self.high} {high})"

    def group_share(self, group: Group) -> str:
        """With its range, if it has one, and how it stands."""
        share = group.counts.share
        text = self.percent(share.value)
        if share.low is not None and share.high is not None:
            ends = f"{self.fraction(share.low)} {self.high} {self.fraction(share.high)}"
            text = f"{self.fraction(share.value)} ({ends})"
        return f"{text} {getattr(self, group.standing)}" if group.standing else text

    def kind_name(self, kind: Kind) -> str:
        return self.kinds[get_args(Kind).index(kind)]

    def group(self, key: tuple[str, ...]) -> str:
        return ", ".join(value or self.blank for value in key)


def marked(before: str, evidence: str, after: str) -> str:
    """A sentence as plain text, with brackets around its evidence unless that is all of it."""
    return f"{before}[{evidence}]{after}" if before or after else evidence


LANGUAGES = {
    "en": Words(),
    "it": Words(
        language="it",
        thousands=".",
        point=",",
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
        largest="{} gruppi su {}: i più diversi e i più grandi. Un file .xlsx li contiene tutti.",
        clearest=("Le conferme più chiare", "Le smentite più chiare"),
        sentence="Nella sua frase",
        non_answers='non risposte come "N/A", contate tra chi non ne parla: {}',
        share="Quota",
        low="da",
        high="a",
        checks="Verifiche",
        unchecked="non verificata",
        checked="intervallo al 95% da {} a {}; verifiche: {}",
        right_and_missed="Delle {} contate, circa {} sono giuste; circa {} altre sono sfuggite.",
        halving="Circa {} altre verifiche dimezzerebbero l'intervallo.",
        likely_right="Probabilmente giuste",
        likely_missed="Probabilmente sfuggite",
        to_halve="Verifiche per dimezzare l'intervallo",
        how_to_check=(
            "Una quota non verificata è il conteggio del modello, e può essere molto lontana dal "
            "vero. Per verificarla, ripeti il comando con --ask verifiche.xlsx --ask-count 48, "
            "scrivi sì o no sotto 'match' e passa quel file a --labels."
        ),
        check_in_sheet=(
            "Per verificare una percentuale, scrivi sì o no sotto 'match' in {}, salva e rigenera "
            "il report."
        ),
        check_without_sheet=(
            "Per verificare una percentuale, genera il report con --ask-count 24 e rispondi nel "
            "foglio che lo accompagna."
        ),
        kind="Tipo",
        kinds=("Lamentela", "Elogio", "Richiesta", "Altro"),
        month="Mese",
        months="Mesi",
        uncovered="Recensioni senza alcun tema: {} (dato non verificato).",
        only_noes=(
            "Nessuna risposta è ancora un sì, quindi le altre recensioni restano come sono. Cerca "
            "un esempio con --ask-containing PAROLA, o riformula la domanda."
        ),
        confirmed="confermata",
        comparison="Rispetto al resto",
        higher="più alta",
        lower="più bassa",
        trend="Andamento",
        rising="in aumento",
        falling="in calo",
        ratings="Media di '{}': {} su {}; recensioni con un voto: {}",
        unread="celle che non sono un voto: {}",
        rating=("Il loro voto medio", "Scarto dal resto", "Sulla media generale"),
        association="I voti mostrano che cosa accompagna un'affermazione, non che cosa essa causa.",
        notes="Note",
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
