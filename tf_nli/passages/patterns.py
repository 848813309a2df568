"""The rules that split a review into passages, as data for both Python and a TensorFlow graph.

Every pattern must mean the same to Python's `re` and to RE2, and take linear time in both:

- no look-around or back-references, which RE2 lacks;
- no \\w, \\s, \\d, \\b or (?i), which the two read differently outside ASCII;
- no unbounded repeat that can run far and then fail, which is quadratic in `re`.

Only LINE_BREAK ever sees a line feed, so `.` and `$` agree as well.
"""

from dataclasses import dataclass


def _any_case(words: str) -> str:
    """A pattern for any of these space-separated words, in any mix of cases."""
    spelled = (
        "".join(f"[{c}{c.upper()}]" if c.isalpha() else c for c in word) for word in words.split()
    )
    return f"(?:{'|'.join(spelled)})"


# What `str.isspace` accepts, then the zero-width space and the byte-order mark.
SPACES = (
    " \t\n\v\f\r\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007"
    "\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\u200b\ufeff"
)
BULLETS = "•‣⁃▪▫■□●○◦►▶➢➤"

# The insides of character classes.
_LOWER = "a-zß-öø-ÿ"
_UPPER = "A-ZÀ-ÖØ-Þ"
_ALPHANUMERIC = f"0-9{_LOWER}{_UPPER}"
_STOPS = f".!?…‼⁇⁈⁉。！？｡؟।{BULLETS}"
_CLOSERS = "\"'’”»)\\]」』）"
_EMOJI = "\u2600-\u2775\u2b50\U0001f300-\U0001faff\ufe0f\u200d"
_SPACE = f"[{SPACES}]"

# 1. Lines. What this matches is dropped. A tag's attributes must look like attributes, so that
# the words of "<p troppo caro>" are kept.
_TAG = _any_case("br p div li ul ol hr tr td h[1-6] blockquote")
_ATTRIBUTE = """ +[A-Za-z-]{1,30}=(?:"[^"<>]{0,200}"|'[^'<>]{0,200}'|[A-Za-z0-9]{1,30})"""
LINE_BREAK = (
    "[\n\v\f\r\x85\u2028\u2029]"
    f"|</?{_TAG}(?:{_ATTRIBUTE})* ?/?>"
    f"|&lt;/?{_TAG} ?/?&gt;"
    "|_x000D_"  # A carriage return, as some writers of workbooks leave it.
)
# Some sites drop line breaks and leave "ben fattoArriva subito". A line ends between the groups.
# The word must begin in lower case, which spares "TripAdvisor".
LOST_BREAK = f"( [{_LOWER}]{{3,20}})([{_UPPER}][{_LOWER}'’ ])"

# 2. Fragments. Successive matches tile a line, and each runs to a place where a sentence may end.
# The stops inside a number or an address are no such place.
_ADDRESS = "[A-Za-z0-9/_~%&=#+:@-]+"
_TEXT = (
    f"[^{_STOPS}0-9:@w]+"
    r"|[0-9]+(?:\.[0-9]+)*"
    rf"|(?:://|www\.|@){_ADDRESS}(?:[.?]{_ADDRESS})*"
    "|[:@w]"
)
_ENDING = f"[{_STOPS}][{_STOPS}{_CLOSERS}]*[{SPACES}{_EMOJI}]*"
FRAGMENT = f"(?:{_TEXT})+(?:{_ENDING})?|{_ENDING}"


# 3. Sentences. Neighbouring fragments are one sentence if any Join holds between them.
@dataclass(frozen=True)
class Join:
    left: str  # Matches at the end of the last CONTEXT characters of the first fragment.
    right: str  # Matches at the start of the second.


CONTEXT = 16
_WORD_START = f"(?:^|[^{_ALPHANUMERIC}])"
_DOT = rf"\.{_SPACE}{{0,2}}"
# These lead into a name or an example, so a capital after them starts no sentence.
_LEADING = _any_case(
    "sig sigg sigra dott dr ssa prof avv ing arch geom rag gent egr spett mons ss staz "
    "loc fraz es cfr vd rif mr mrs ms st mt vs"
)
# These can also end a sentence.
_TRAILING = _any_case(
    "ecc etc ca cca circ min max sec hr km cm mm mq kg gr ml lt gg mah nr num tel cell pag pagg "
    "art cap fig vol mod cod ref ver gen app appart camp cat sup inf int ns tot pers pz eur "
    "feb apr giu lug ago sett ott nov dic lun mer gio ven sab dom prov naz rist approx incl escl "
    "inc ltd jr dept ave"
)
_DOMAIN = "com|it|net|org|eu|de|fr|uk|co|info|gov|edu|pdf|jpg|png|mp[34]|txt|exe|html|COM|IT"
JOINS = (
    Join(f"{_WORD_START}{_LEADING}{_DOT}", "."),
    Join(f"{_WORD_START}{_TRAILING}{_DOT}", f"[0-9{_LOWER}(€$]"),
    # Initials and their like: "S. Marco", "p.zza", "S.p.A.", "n. 5".
    Join(f"(?:^|[{SPACES}(\"'’“«])[A-Z]{_DOT}", "."),
    Join(rf"{_WORD_START}[A-Za-z]\.", "."),
    Join(f"{_WORD_START}[A-Za-z]{_DOT}", f"[0-9{_LOWER}]"),
    Join(f"^[eg]{_DOT}", "."),  # The second half of "i.e." and "e.g."
    # The number of an item in a list.
    Join(f"^{_SPACE}*[0-9]{{1,2}}{_DOT}", "."),
    # "sig.ra", "booking.com", "nome.cognome@".
    Join(
        rf"[{_ALPHANUMERIC}]\.",
        f"(?:{_DOMAIN}|ra|na|ssa|mo)(?:[^{_ALPHANUMERIC}'’]|$)|[A-Za-z0-9_-]{{1,30}}@",
    ),
    # The sentence goes on after a pause, an aside or a quotation.
    Join(rf"(?:\.\.|…|[!?][{_CLOSERS}]|\.\)){_SPACE}{{0,2}}", f"[{_LOWER}]"),
    Join(".", "[,;)»”.!?…]"),
)


# 4. Cuts, in this order, for a sentence that the encoder might not read to its end.
@dataclass(frozen=True)
class Cut:
    """Cuts a piece of over `limit` characters, if `sign` occurs in it, into pieces within that.

    Successive matches of `pattern` tile the piece. The cut comes at the start of group 3, a
    conjunction, where that took part, and otherwise at the end of the match.
    """

    limit: int
    sign: str

    @property
    def pattern(self) -> str:
        rest = self.limit - _LONGEST_CONJUNCTION
        # Stopping short of `rest` leaves the last piece a few words at least.
        longest = rest - self.limit // 10
        head = f".{{{self.limit // 5},{longest - 2}}}"
        strong = rf"{head}(?:[;；…]|\.\.|[:!?] | [-–—]{_SPACE})"
        comma = f"{head}(?:[^0-9],|, |[，、])"
        return (
            f"(.{{1,{rest}}}$|{strong}|{comma})"
            f"|({head} )({_CONJUNCTION} )"
            # Always `longest` characters, but a match that could end at once tells RE2 to try no
            # later start. With an exact count it is a hundred times slower on text with no spaces.
            f"|({head}{_SPACE}|.{{1,{longest}}})"
        )


_CONJUNCTIONS = (
    "e ed ma però pero mentre invece anche inoltre quindi perché perchè comunque tuttavia "
    "purtroppo oppure poi and but while because although however"
)
_CONJUNCTION = _any_case(_CONJUNCTIONS)
_LONGEST_CONJUNCTION = 1 + max(map(len, _CONJUNCTIONS.split()))
# Lower-case prose spends a token on about four characters. Capitals, figures, emoji, addresses
# and Chinese can spend one on each.
CUTS = (Cut(300, "."), Cut(120, "[^a-zа-я]{60}|://|[\u3040-\u9fff]{4}"))

# 5. Tidying. A piece that is all PUNCTUATION is dropped, unless the review has nothing else. Any
# other loses the SPACES and BULLETS at its ends, and then its LIST_MARK.
PUNCTUATION = f"[{SPACES}{_STOPS}{_CLOSERS}!-/:-@\\[-`{{-~«·\u2010-\u2027]*"
LIST_MARK = f"^[-–—*·]{_SPACE}+"
