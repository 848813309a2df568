"""Bytes to text: finding the encoding, and refusing what is not text."""

import codecs
import io
import logging
import re
from collections import Counter
from pathlib import Path
from typing import TextIO

from tf_nli.errors import UserError
from tf_nli.tables import limits
from tf_nli.tables.source import Source, open_source

logger = logging.getLogger(__name__)

_MARKS = (  # UTF-32's little-endian mark begins with UTF-16's, so it comes first.
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SIGNATURES = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook or one with a password; save it as a plain .xlsx",
    b"%PDF-": "a PDF document; export the table as CSV or xlsx",
    b"PK\x03\x04": "a zip archive or a workbook, not text; unpack it or save it as text",
    b"{\\rtf": "a rich text document; save it as plain text",
    b"\x1f\x8b": "packed with gzip twice; unpack it first",
    b"BZh91AY": "packed with bzip2; unpack it first",
    b"\xfd7zXZ": "packed with xz; unpack it first",
    b"\x28\xb5\x2f\xfd": "packed with zstd; unpack it first",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_UTF8_LETTER = re.compile(rb"\xc3[\xa0-\xbf]|\xe2\x80[\x80-\xbf]|\xf0\x9f")
# Excel also saves "CSV (Macintosh)" and "CSV (MS-DOS)". The byte used for è tells them apart.
_E_GRAVE = {"cp1252": b"\xe8", "mac_roman": b"\x8f", "cp850": b"\x8a"}
_MIXED = "tf_nli_cp1252"


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_MIXED, _as_cp1252)


class Text:
    """A source that is known to decode from end to end."""

    def __init__(self, source: Source, encoding: str | None = None) -> None:
        self.source = source
        self._errors = "strict"
        head = source.head()
        for signature, what in _SIGNATURES.items():
            if head.startswith(signature):
                raise UserError(f"{source.name} is {what}")
        self._encoding = _codec(encoding) if encoding else _unicode_form(head)
        line = self._first_bad_line()
        if line and not encoding and self._encoding == "utf-8-sig":
            line = self._fall_back(line)
        if line:
            raise UserError(
                f"{source.name}, line {line}: the text is not valid "
                f"{self._encoding.removesuffix('-sig')}; name its encoding with --encoding, "
                "or save it as UTF-8"
            )

    def open(self) -> TextIO:
        """Line ends are left as they are."""
        return io.TextIOWrapper(self.source.open(), self._encoding, self._errors, newline="")

    def head(self) -> str:
        with self.open() as file:
            return file.read(1 << 16)

    def _fall_back(self, line: int) -> int | None:
        votes: Counter[str] = Counter()
        mixed = self.source.head().startswith(codecs.BOM_UTF8)
        for block in self.source.blocks():
            votes.update({name: block.count(byte) for name, byte in _E_GRAVE.items()})
            mixed = mixed or bool(_UTF8_LETTER.search(block))
        if mixed:
            self._errors = _MIXED
        else:
            self._encoding = max(_E_GRAVE, key=votes.__getitem__)
        if bad := self._first_bad_line():
            return bad
        if mixed:
            logger.warning(
                "%s mixes UTF-8 with another encoding, first on line %d; those characters were "
                "read as Windows-1252",
                self.source.name,
                line,
            )
        else:
            logger.info(
                "%s is not UTF-8 and was read as %s; if accents look wrong, give --encoding",
                self.source.name,
                self._encoding,
            )
        return None

    def _first_bad_line(self) -> int | None:
        decoder = codecs.getincrementaldecoder(self._encoding)(self._errors)
        line, returns = 1, 0
        try:
            for number, block in enumerate(self.source.blocks()):
                text = decoder.decode(block)
                self._refuse_binary(text, line, number == 0)
                line += text.count("\n")
                returns += text.count("\r")
                # Counting is far quicker than parsing that many rows and then refusing them.
                limits.check_shape(self.source.name, max(line - 1, returns), 1)
            decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            self._refuse_binary(error.object.decode(self._encoding, "replace"), line, line == 1)
            return line + error.object[: error.start].count(b"\n")
        except UnicodeError:
            return line
        return None

    def _refuse_binary(self, text: str, line: int, first: bool) -> None:
        start = text[:4096]
        if first and len(_CONTROL.findall(start)) > max(4, len(start) // 25):
            raise UserError(
                f"{self.source.name} is a binary file, not text; export the data as CSV or xlsx"
            )
        if (at := text.find("\0")) >= 0:
            line += text.count("\n", 0, at)
            raise UserError(
                f"{self.source.name}, line {line}: a NUL byte, so the file is binary or damaged; "
                "export it again, or give --encoding"
            )


def _codec(name: str) -> str:
    try:
        "a".encode(name)  # Also refuses codecs that are not for text, such as zlib.
    except (LookupError, ValueError):
        raise UserError(f"unknown encoding '{name}'; try utf-8, utf-16 or cp1252") from None
    name = codecs.lookup(name).name
    return "utf-8-sig" if name == "utf-8" else name


def _unicode_form(head: bytes) -> str:
    for mark, name in _MARKS:
        if head.startswith(mark):
            return name
    # Latin text in UTF-16 has a zero in every other byte.
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < max(even, odd) / 10:
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8-sig"


def read_text(path: str | Path, encoding: str | None = None) -> str:
    """The whole of a text file, unpacked and decoded, with its line ends as they are."""
    with Text(open_source(path), encoding).open() as file:
        return file.read().lstrip("\ufeff")
