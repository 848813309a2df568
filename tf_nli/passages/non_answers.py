"""Passages that only say that there is nothing to say. A cell of them is silent on every question.

Such a passage has a word of denial and otherwise only words that name no subject and pass no
judgement: "niente di particolare", but neither "niente parcheggio" nor "nessun problema". Among
other sentences it is read as usual, since "Nessuna risposta." may then be a complaint.
"""

import re

from tf_nli.passages.patterns import SPACES

_DENIALS = """
    n/a n/d n[.\\x20]a n\\.d na nd nn ns nr nan null nil undefined missing unknown blank empty x+
    no non niente nulla nessun[oa]? boh
    not nothing none nope don['’]?t can['’]?t cannot dunno idk unsure
    rien ras aucune? néant pas sans
    nichts nix kein(?:e|er|en)? nicht k\\.a
    nada ning[uú]n[oa]? sin nenhuma? não sem niets niks geen nvt n\\.v\\.t nic brak ничего нет
"""
_FILLERS = """
    a ad al da di del in che cui per c ce n ne e è mi ci ho abbiamo so saprei sa lo cosa altro
    proprio assolutamente davvero veramente sinceramente onestamente direi particolare rilevante
    rilievo momento ora adesso segnalare dire dichiarare aggiungere scrivere commentare viene mente
    comment[oi] not[ae] rispost[ae] rispondere opinione idea osservazion[ei] suggeriment[oi]
    applicabile pertinente pervenuto specificato
    at all to of i we the this for now moment time think there is are that do have really else more
    further absolutely much particular special specific report say add note mention comments?
    answer response opinion know sure applicable given specified entered review
    à ne je sais signaler ajouter commentaires? avis de particulier spécial réponse
    ich wei(?:ß|ss) angaben? kommentar ahnung zu sagen besonderes weiter
    que sé se decir añadir comentar comentarios? comentários? aplica respuesta sei declarar
    commentaar idee mening zdania знаю комментариев
"""
# Under "What did you dislike?" these too say that there is nothing to report.
_FAULTS = """
    problem[ai] difett[oi] pecca critica lamentela appunto ridire eccepire lamentar[ems]i? obiettare
    criticare migliorare negativ[oaie] positiv[oaie] grave trovato riscontrato punto aspetto lato
    complain complaints? problems? issues? about dislike negatives? positives? bad
"""
_GAP = f"[{SPACES}!-/:-@\\[-`{{-~’…–—]"


def _pattern(fillers: str) -> str:
    """To match a whole text in lower case, under the rules in `patterns`. Marks alone match too."""
    denial, filler = ("|".join(words.split()) for words in (_DENIALS, fillers))
    words = f"(?:(?:{filler}){_GAP}+){{0,6}}(?:{denial})(?:{_GAP}+(?:{filler}|{denial})){{0,8}}"
    return f"{_GAP}*(?:{words}{_GAP}*)?"


NON_ANSWER = _pattern(_FILLERS)
LONGEST = 80
_NON_ANSWER = re.compile(NON_ANSWER)
_REFUSAL = re.compile(
    r"^(?:niente|nulla|nothing|none|rien|nichts|nada|niets)(?: really| davvero| proprio)?\W+(?=(?:"
    r"il|lo|la|l|i|gli|le|è|era|ho|abbiamo|siamo|tutto|the|we|it|our|all|everything|"
    r"les|nous|tout|der|die|das|wir|alles|el|los|todo)\b\W+\w+\W+\w)",
    re.IGNORECASE,
)
_DENIAL = re.compile(rf"\b(?:{'|'.join(_DENIALS.split())})\b")
_NO_FAULT = re.compile(_pattern(_FILLERS + _FAULTS))


def is_non_answer(passage: str) -> bool:
    """
    >>> is_non_answer("Non so proprio"), is_non_answer("Non funziona")
    (True, False)
    """
    return len(passage) <= LONGEST and bool(_NON_ANSWER.fullmatch(passage.lower()))


def without_refusal(passage: str) -> str:
    """Under a heading, a "nothing" before a whole sentence declines the question, even with no
    comma after it, and does not deny that sentence.

    >>> without_refusal("Nulla la camera era perfetta"), without_refusal("Niente ascensore")
    ('la camera era perfetta', 'Niente ascensore')
    """
    return _REFUSAL.sub("", passage)


def has_denial(passage: str) -> bool:
    return bool(_DENIAL.search(passage.lower()))


def declines_column(passage: str) -> bool:
    """The same, for a passage from a column of praise or of complaints."""
    return len(passage) <= LONGEST and bool(_NO_FAULT.fullmatch(passage.lower()))
