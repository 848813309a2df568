"""What the encoder reads for a passage from a column of praise or of complaints.

Under "What did you dislike?" a guest writes "colazione" and means that it was bad. Such a
fragment is encoded with a verdict that says so. The evidence stays the guest's own words.
"""

import re

from tf_nli.tables.columns import Role

# A verdict after the fragment is read far better than "Non mi è piaciuto:" before it.
FRAMES = {"praise": "{}: ottimo", "complaint": "{}: molto deludente"}
# Longer passages carry their own verdict, which a frame would only override.
MAX_FRAMED_WORDS = 10

_NOTHING = frozenset(
    "niente nulla nessuno nessuna nessun non no nn na nd boh nothing none nil not nope".split()  # noqa: SIM905
)
# Words that can stand beside those and still name no subject: "niente di particolare", but
# not "niente parcheggio".
_PADDING = re.compile(
    r"""a|ad|al|da|di|del|in|che|cui|per|c|ce|n|ne|e|è|era|mi|ci|ho|abbiamo|stat[oa]|so|saprei
    |proprio|assolutamente|davvero|veramente|praticamente|quasi|sinceramente|onestamente|direi
    |particolare|rilevante|rilievo|importante|grave|negativ[oaie]|positiv[oaie]|momento|ora
    |segnalare|dire|ridire|dichiarare|eccepire|aggiungere|lamentare|lamentarmi|lamentarsi
    |obiettare|rilevare|criticare|migliorare|fare|trovato|riscontrato|piaciut[oa]|viene|mente
    |cosa|nota|punto|aspetto|lato|commento|problem[ai]|difett[oi]|pecca|critica|lamentela|appunto
    |at|all|to|of|i|we|can|think|there|is|was|that|did|didn|t|really|absolutely|much|particular
    |report|say|add|note|mention|complain|about|like|dislike|complaints?|comments?|problems?
    |issues?|bad|negative|applicable""",
    re.VERBOSE,
)
_ALL_WELL = re.compile(
    r"(?:(?:è|era|andato|stato|mi|ci|piaciuto|it|was) )*(?:tutto|all|everything)"
    r"(?: (?:è|era|andato|stato|molto|davvero|was|is|very))*"
    r"(?: (?:ok|bene|benissimo|perfetto|ottimo|a posto|bello|good|fine|great|perfect))"
    r"|(?:mi|ci) è piaciuto tutto"
)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub(r"\bn[/.]([ad])\b", r"n\1", text.casefold()))


def _says_nothing(words: list[str]) -> bool:
    return not words or (
        not _NOTHING.isdisjoint(words)
        and all(word in _NOTHING or _PADDING.fullmatch(word) for word in words)
    )


def framed(passage: str, role: Role) -> str | None:
    """The text to encode, or None if the passage only says that there is nothing to say."""
    if role == "text":
        return passage
    words = _words(passage)
    if _says_nothing(words):
        return None
    # "Niente, tutto perfetto" declines the question, so the column's meaning does not apply.
    opening = _words(re.split(r"[,;:!…(]|\.\.| - ", passage, maxsplit=1)[0])
    declines = (opening and _says_nothing(opening)) or _ALL_WELL.search(" ".join(words))
    if declines or len(words) > MAX_FRAMED_WORDS:
        return passage
    return FRAMES[role].format(passage.rstrip(" .!…,;:"))
