"""The rules that split a review into passages, as data for both Python and a TensorFlow graph.

Every pattern must mean the same to Python's `re` and to RE2, and take linear time in both:

- no look-around or back-references, which RE2 lacks;
- no \\w, \\s, \\d, \\b or (?i), which the two read differently outside ASCII;
- no unbounded repeat that can run far and then fail, which is quadratic in `re`.

Only LINE_BREAK and BOILERPLATE ever see a line feed, so `.` and `$` agree as well.
"""

from dataclasses import dataclass


def any_case(words: str) -> str:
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
_ALPHABETS = [chr(code) for code in range(0x530) if chr(code).isalpha()]  # Up to Cyrillic.
ANY_LOWER = "".join(filter(str.islower, _ALPHABETS))
ANY_UPPER = "".join(filter(str.isupper, _ALPHABETS))
_ALPHANUMERIC = f"0-9{_LOWER}{_UPPER}"
_STOPS = f".!?…‼⁇⁈⁉。！？｡؟।{BULLETS}"
_CLOSERS = "\"'’”»)\\]」』）"
_EMOJI = "\u2600-\u2775\u2b50\U0001f300-\U0001faff\ufe0f\u200d"
_SPACE = f"[{SPACES}]"

# 1. What a platform adds to the writer's text. It is dropped, and ends a passage.
_TRANSLATED = any_case(
    "translated tradotto traduzione traduit übersetzt traducido traduzido vertaald"
)
_ORIGINAL = any_case("original originale origineel")
BOILERPLATE = (
    rf"[(\[](?:{_TRANSLATED}|Traducción)(?: [A-Za-z]{{2,16}}){{1,4}}[)\]]"
    rf"|\((?:(?:Testo |Texto )?{_ORIGINAL}|Avis d['’]origine)\)"
    r"|\[This review was collected [a-z ]{1,40}\.\]"
    r"|(?:✅ )?(?:Trip|Not) Verified \|"
    "|The media could not be loaded\\.|Il supporto non può essere caricato\\."
    "|(?:Sent from my|Inviato da(?:l mio)?|Envoyé de mon) (?:iPhone|iPad|Android|smartphone)"
    "|Verified Purchase|Acquisto verificato|Achat vérifié|Verifizierter Kauf|Compra verificada"
    r"|(?:…|\.\.\.) ?(?:Read more|Leggi di più|Leggi tutto|Lire la suite)"
)

# 2. Lines. What this matches is dropped. A tag's attributes must look like attributes, so that
# the words of "<p troppo caro>" are kept.
_TAG = any_case("br p div li ul ol hr tr td h[1-6] blockquote")
_ATTRIBUTE = """ +[A-Za-z-]{1,30}=(?:"[^"<>]{0,200}"|'[^'<>]{0,200}'|[A-Za-z0-9]{1,30})"""
LINE_BREAK = (
    "\r\n|_x000D_\n|[\n\v\f\r\x85\u2028\u2029]"
    f"|</?{_TAG}(?:{_ATTRIBUTE})* ?/?>(?:\r?\n)?"
    f"|&lt;/?{_TAG} ?/?&gt;"
    "|_x000D_"  # A carriage return, as some writers of workbooks leave it.
)


@dataclass(frozen=True)
class Join:
    left: str  # Matches at the end of the last few characters of the first piece.
    right: str  # Matches at the start of the second.


# A line goes on in the next if any of these holds between the two, trimmed. A list with an item a
# line has short lines, or capitals, and no line that stops at a word such as "non" or "the".
WRAP_CONTEXT = 60
_UNFINISHED = any_case(
    "non né mai affatto molto troppo più poco così il lo la le gli un uno una di del della dei "
    "delle da dal dalla a al alla ai in nel nella con su sul sulla per tra e ed o ma che è era "
    "erano sono ha ho abbiamo stato stata senza "
    "not never no hardly very too so quite the an of to at on for from with without by and or but "
    "that is are was were be been has have had isn't wasn't weren't didn't don't my our "
    "ne pas très trop les des du de et est était sans nicht kein keine sehr zu der die das ein "
    "eine und ist war ohne muy demasiado el los las y es sin"
)
_OPEN = f"[^{_STOPS}{_EMOJI}:;]"
_WORD = f"[0-9{ANY_LOWER}{ANY_UPPER}(\"'“«€$]"
_GOES_ON = f"(?:[{ANY_LOWER}(€$]|[0-9]+(?:[^0-9.)]|[.][0-9])|I[ '’])"
WRAPS = (
    Join(f"[^{_STOPS}] {_UNFINISHED}|^{any_case('non not')}|,", _WORD),
    Join(f".{{49}}{_OPEN}", _GOES_ON),
    Join(f"[^{ANY_LOWER}]{{49}}[0-9{ANY_UPPER}]", f"[0-9{ANY_UPPER}][^{ANY_LOWER}]"),
    Join(f".{{24}}{_OPEN}", f"{_GOES_ON}{_OPEN}{{0,80}}[.!?]"),
)
# Some sites drop line breaks and leave "ben fattoArriva subito". A line ends between the groups.
# The word must begin in lower case, which spares "TripAdvisor".
LOST_BREAK = f"( [{_LOWER}]{{3,20}})([{_UPPER}][{_LOWER}'’ ])"

# 3. Fragments. Successive matches tile a line, and each runs to a place where a sentence may end.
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


# 4. Sentences. Neighbouring fragments are one sentence if any Join holds between them.
CONTEXT = 16
_WORD_START = f"(?:^|[^{_ALPHANUMERIC}])"
_DOT = rf"\.{_SPACE}{{0,2}}"
# These lead into a name or an example, so a capital after them starts no sentence.
_LEADING = any_case(
    "sig sigg sigra dott dr ssa prof avv ing arch geom rag gent egr spett mons ss staz "
    "loc fraz es cfr vd rif mr mrs ms st mt vs"
)
# These can also end a sentence.
_TRAILING = any_case(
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


# 5. Cuts, in this order, for a sentence that the encoder might not read to its end.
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
_CONJUNCTION = any_case(_CONJUNCTIONS)
_LONGEST_CONJUNCTION = 1 + max(map(len, _CONJUNCTIONS.split()))
# Prose spends a token on about four characters. Figures, emoji, addresses and Chinese can spend one
# on each.
CUTS = (Cut(300, "."), Cut(120, "[^A-Za-zА-я]{60}|://|[\u3040-\u9fff]{4}"))

# 6. Tidying. A piece that is all PUNCTUATION is dropped, unless the review has nothing else. Any
# other loses the SPACES and BULLETS at its ends, and then its LIST_MARK.
PUNCTUATION = f"[{SPACES}{_STOPS}{_CLOSERS}!-/:-@\\[-`{{-~«·\u2010-\u2027]*"
LIST_MARK = f"^[-–—*·]{_SPACE}+"
