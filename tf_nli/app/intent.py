"""What was typed in the question box: a statement, an open question, or a bare topic."""

import re

from tf_nli.analysis.themes import bank
from tf_nli.analysis.themes.language import main_language
from tf_nli.app.problems import Json
from tf_nli.questions.queries import as_queries, tidy
from tf_nli.scoring.contains import containing

OFFERS = 2  # From the bank of themes, each way.

_LEAD = r"(?:(?:e|ma|di|a|su|per|in|da|and|but|about|of|for|in) )*"
_SURELY_OPEN = re.compile(
    _LEAD + r"(?:che cosa|quali|qual è|qual'è|which|what (?:do|does|did|are|is the|is being))\b"
    r"|(?:dimmi|mostra\w*|elenca\w*|riassum\w+|tell me|show me|summari[sz]e)\b"
    r"|(?:di )?cosa (?:si|ne|dicono|pensano|non va|piace|non piace)\b"
)
_OPEN = re.compile(
    _LEAD + r"(?:che|cos[a']?|chi|com[e']|dove|quando|quant[aeio]|quale?|perch[eéè]"
    r"|what|who|how|where|when|why)\b"
)
_ARTICLE = re.compile(r"^(?:(?:il|lo|la|i|gli|le|the) |l')")
_TOPIC = re.compile(
    r"[^\W\d_][\w-]*(?: (?:di|del|della|dei|delle|of) [\w-]+)?"
    r"|(?:servizio|assistenza) (?:clienti|tecnica)|(?:rapporto )?qualità[ /-]prezzo|call center"
    r"|aria condizionata|customer (?:service|support|care)|battery life|value for money"
    r"|air conditioning"
)
_WAYS = {
    "it": {"praise": "{}: ottimo", "complaint": "{}: molto deludente"},
    "en": {"praise": "{}: excellent", "complaint": "{}: very disappointing"},
}


def understand(text: str, others: list[str], language: str) -> Json:
    """An open question has no query. A topic's counts its mentions, and comes with `offers`.

    Those are in the language of her `others`, and with none in the page's.
    """
    text = tidy(text)
    plain = text.casefold().replace("’", "'")
    if _SURELY_OPEN.match(plain) or ("?" in text and _OPEN.match(plain)):
        return {"intent": "open"}
    topic = _ARTICLE.sub("", plain.rstrip(" ?.!"))
    if len(topic) < 60 and _TOPIC.fullmatch(topic):
        language = main_language(others) if others else language
        name, words = topic[0].upper() + topic[1:], _forms(topic, language)
        offers = _offers(name, words, language)
        return {"intent": "topic", "name": name, "query": {"contains": words}, "offers": offers}
    [name] = as_queries([text.rstrip(" ?")])
    return {"intent": "statement", "name": name, "query": [name]}


def _forms(topic: str, language: str) -> list[str]:
    """The word, and its likely plural."""
    if " " in topic or len(topic) < 4:
        return [topic]
    if language == "it":
        ending = {"o": "i", "a": "e", "e": "i"}.get(topic[-1])
        return (
            [topic, topic[:-1].removesuffix("i" * (ending == "i")) + ending] if ending else [topic]
        )
    return [
        topic,
        topic[:-1] if re.search("[^s]s$", topic) else re.sub("(?<![aeo])y$", "ie", topic) + "s",
    ]


def _offers(name: str, words: list[str], language: str) -> list[list[str]]:
    known = bank.statements(language)
    hits = containing([statement.text for statement in known], words)
    offers = []
    for kind, way in _WAYS[language].items():
        texts = [s.text for s, hit in zip(known, hits, strict=True) if hit and s.kind == kind]
        offers += [[kind, text] for text in [way.format(name), *sorted(texts, key=len)[:OFFERS]]]
    return offers
