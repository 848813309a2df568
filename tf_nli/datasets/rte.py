"""The XML of the RTE challenges: `<pair entailment="YES" task="IE"><t>…</t><h>…</h></pair>`."""

import html.entities
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from defusedxml import DefusedXmlException
from defusedxml.expatreader import DefusedExpatParser

from tf_nli.datasets.labels import LabelOrder
from tf_nli.datasets.pair_tables import usable_pairs
from tf_nli.datasets.pairs import Pairs
from tf_nli.errors import UserError
from tf_nli.tables import read_text

# An unclosed comment or CDATA section runs to the end, which keeps the scan linear.
_AMPERSAND = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|&(#\d+;|#x[0-9a-fA-F]+;|\w+;)?", re.DOTALL
)
_ATTRIBUTE_DEFAULT = re.compile(r"""<!ATTLIST[^<>"']*["']""")
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.-]+)["']""")


def _head(path: Path) -> bytes:
    """Nothing for a pipe, which can be read only once."""
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(1024)


def is_xml(path: Path) -> bool:
    """By its name, or by its root element, since browsers often save XML as .txt."""
    if path.name.lower().removesuffix(".gz").endswith(".xml"):
        return True
    return bool(re.match(rb"(\xef\xbb\xbf)?\s*(<[?!][^>]*>\s*)*<entailment-corpus\b", _head(path)))


def _mend(match: re.Match[str]) -> str:
    """The published Italian test file has a bare `&` in its text."""
    reference = match[1] or ""
    if not match[0].startswith("&") or reference.startswith("#"):
        return match[0]
    if reference in html.entities.html5:
        return "".join(f"&#{ord(c)};" for c in html.entities.html5[reference])
    return "&amp;" + reference


@dataclass
class _Pair:
    line: int
    attributes: dict[str, str]
    sentences: dict[str, list[str]] = field(default_factory=dict)

    def sentence(self, tag: str) -> str:
        return " ".join("".join(self.sentences.get(tag, ())).split())


def _local(name: str) -> str:
    return name.rpartition(":")[2].lower()


class _Reader(ContentHandler):
    """SAX, because it knows the line of each pair and builds no tree."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.pairs: list[_Pair] = []
        self.pair: _Pair | None = None
        self.text: list[str] | None = None
        # The files name a DTD. Allowing the mention does not load it: external entities stay off.
        self.parser = DefusedExpatParser(forbid_entities=True, forbid_external=False)
        self.parser.setFeature("http://xml.org/sax/features/external-general-entities", False)
        self.parser.setContentHandler(self)

    def refuse(self, reason: str) -> NoReturn:
        raise UserError(f"{self.name}, line {self.parser.getLineNumber()}: {reason}")

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        tag = _local(name)
        if tag == "pair":
            if self.pair:
                self.refuse("a <pair> opens inside another; close the first with </pair>")
            attributes = {_local(key): value for key, value in attrs.items()}
            self.pair = _Pair(self.parser.getLineNumber(), attributes)
            self.pairs.append(self.pair)
        elif self.pair and tag in ("t", "h"):
            if tag in self.pair.sentences:
                self.refuse(f"a second <{tag}> in one <pair>; give each pair one <t> and one <h>")
            self.text = self.pair.sentences[tag] = []

    def endElement(self, name: str) -> None:
        if _local(name) in ("t", "h", "pair"):
            self.text = None
        if _local(name) == "pair":
            self.pair = None

    def characters(self, content: str) -> None:
        if self.text is not None:
            self.text.append(content)


def _declared_encoding(path: Path) -> str | None:
    """A legacy encoding named in the declaration. Unicode is detected from the bytes themselves."""
    declared = _DECLARED_ENCODING.match(_head(path))
    name = declared[1].decode() if declared else "utf"
    return None if name.lower().startswith("utf") else name


def read_rte(
    path: Path,
    encoding: str | None = None,
    label_order: LabelOrder | None = None,
    by: str | None = None,
) -> Pairs:
    """Groups the pairs by their `task` attribute, or by the one that `by` names."""
    text = read_text(path, encoding or _declared_encoding(path))
    # The text is decoded already. Blanking the declaration keeps the line numbers.
    text = re.sub(r"\A\s*<\?xml\s[^>]*>", lambda match: "\n" * match[0].count("\n"), text)
    # Like an entity, one long default is copied into every element that lacks the attribute.
    if default := _ATTRIBUTE_DEFAULT.search(text):
        line = text.count("\n", 0, default.start()) + 1
        raise UserError(
            f"{path.name}, line {line}: XML attribute defaults are not accepted; "
            "write the attributes on each pair"
        )
    reader = _Reader(path.name)
    try:
        reader.parser.feed(_AMPERSAND.sub(_mend, text).encode("utf-8", "replace"))
        reader.parser.close()
    except DefusedXmlException:
        reader.refuse("XML entity declarations are not accepted; write the text out in full")
    except SAXParseException as error:
        raise UserError(
            f"{path.name}, line {error.getLineNumber()}: {error.getMessage()}; mend the XML there"
        ) from None
    pairs = reader.pairs
    if not pairs:
        raise UserError(f"{path.name} has no <pair> element; give an RTE file or a table of pairs")
    groups = [pair.attributes.get((by or "task").lower(), "") for pair in pairs]
    if by and not any(groups):
        raise UserError(
            f"the pairs of {path.name} have no attribute '{by}'; "
            f"they have: {', '.join(pairs[0].attributes)}"
        )
    return usable_pairs(
        path.name,
        [pair.sentence("t") for pair in pairs],
        [pair.sentence("h") for pair in pairs],
        # RTE-1 calls the label "value".
        [pair.attributes.get("entailment", pair.attributes.get("value", "")) for pair in pairs],
        groups if any(groups) else None,
        lambda row: f"{path.name}, line {pairs[row].line}",
        label_order,
    )
