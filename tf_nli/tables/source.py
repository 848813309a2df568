"""A file or standard input as bytes, with gzip undone, and those bytes as text."""

import gzip
import io
import logging
import os
import re
import stat
import sys
import zlib
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

import chardet

from tf_nli.errors import UserError
from tf_nli.tables import limits

log = logging.getLogger(__name__)

# What Windows and Excel save. Each rarer encoding would only make short files harder to tell.
_ENCODINGS = """utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253
    cp1254 cp1255 cp1256 cp1257 cp932 cp949 gb18030 mac-roman cp850"""


@dataclass(frozen=True)
class Source:
    name: str
    extension: str  # In lower case, with no dot and no .gz.
    data: bytes
    size: int  # As stored.
    private: bool  # Not everyone may read it.

    def error(self, problem: str, code: str, **values: object) -> UserError:
        return UserError(f"{self.name} {problem}", code, file=self.name, **values)


def open_source(path: str | Path) -> Source:
    piped, file, private = str(path) == "-", Path(path).expanduser(), False
    if piped and (sys.stdin is None or sys.stdin.isatty()):
        raise UserError("'-' means standard input, but nothing is piped in; name a file instead")
    try:
        with nullcontext(sys.stdin.buffer) if piped else file.open("rb") as stream:
            data = stream.read()
            with suppress(OSError):
                mode = os.fstat(stream.fileno()).st_mode
                private = stat.S_ISREG(mode) and not mode & stat.S_IROTH
    except OSError as error:
        problem, code = f"cannot be read ({error.strerror}); close it if it is open", "unreadable"
        if isinstance(error, FileNotFoundError):
            problem, code = "does not exist; check the name and the folder", "no-file"
        elif os.path.isdir(file):  # noqa: PTH112 - Path.is_dir raises where we may not look.
            problem, code = "is a folder; name the files inside it", "is-folder"
        raise UserError(f"{file} {problem}", code, file=str(file)) from None
    name = "standard input" if piped else file.name
    extension = Path(name.lower().removesuffix(".gz")).suffix[1:]
    unpacked = _gunzip(data, name) if data.startswith(b"\x1f\x8b") else data
    return Source(name, extension, unpacked, len(data), private)


def _gunzip(data: bytes, name: str) -> bytes:
    """A block at a time, since the size in a gzip trailer can lie."""
    unpacked = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(data)) as file:
            while unpacked.write(file.read(1 << 20)):
                limits.check_expansion(name, len(data), unpacked.tell())
    except (OSError, EOFError, zlib.error):
        message = f"{name} is a damaged or incomplete gzip file; get a fresh copy"
        raise UserError(message, "damaged", file=name) from None
    return unpacked.getvalue()


_PRIOR = {"cp1252": 2, "cp1251": 0.8}


def _likeliest_encoding(data: bytes) -> str | None:
    """None for bytes that are no text. A lone è is also Russian's и, hence the prior."""
    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) + 1,
        include_encodings=_ENCODINGS.split(),
        compat_names=False,
    )
    return max(guesses, key=lambda g: g["confidence"] * _PRIOR.get(g["encoding"] or "", 1))[
        "encoding"
    ]


def decode(source: Source, encoding: str | None = None) -> str:
    """Line ends are left as they are."""
    data = source.data
    found = encoding or _likeliest_encoding(data)
    try:
        text = data.decode(found or "utf-8")
    except LookupError:
        message = f"unknown encoding '{found}'; try utf-8, utf-16 or cp1252"
        raise UserError(message, "unknown-encoding", encoding=found) from None
    except UnicodeError as error:
        if found:
            line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            problem = f"is not valid {found} on line {line}; save it as UTF-8, or give --encoding"
            raise source.error(problem, "bad-encoding", line=line, encoding=found) from None
        text = "\0"
    if "\0" in text:
        raise source.error("is binary or damaged; export it as CSV or xlsx", "not-a-table")
    if not encoding and found and not found.startswith("utf") and not text.isascii():
        if re.search("Ã[\xa0-\xbf]|â€", text):  # Scoring such text would give wrong answers.
            problem = f"mixes UTF-8 with {found}; save each part as UTF-8, or give --encoding"
            raise source.error(problem, "mixed-encodings", encoding=found)
        log.info("Reading %s as %s; --encoding names another", source.name, found)
    return text.lstrip("\ufeff")


def read_text(path: str | Path, encoding: str | None = None) -> str:
    """The whole of a text file, unpacked and decoded, with its line ends as they are."""
    return decode(open_source(path), encoding)
