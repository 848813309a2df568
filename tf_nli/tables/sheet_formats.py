"""What calamine does not tell of a sheet: what is hidden, and cells shown unlike their value."""

import html
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from defusedxml import ElementTree

from tf_nli.tables import limits

_ZEROS = re.compile(r"0[0 -]*0")  # A number format for codes, such as 00000 or 000-0000.
_REFERENCE = re.compile(rb' r="([A-Z]{1,3})(\d+)"')
# A text that begins with = or -, which the program that wrote it took for a formula.
_NO_RESULT = re.compile(rb"<f>([^<]+)</f>(?:<v ?/>|<v></v>|<v>#NAME\?</v>)?</c>")


@dataclass
class SheetFormats:
    """Rows and columns count from 0."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    zeros: dict[tuple[int, int], str] = field(default_factory=dict)  # Cells' number formats.
    values: dict[tuple[int, int], Any] = field(default_factory=dict)


def with_zeros(number: int, pattern: str) -> str:
    """
    >>> with_zeros(184, "00000"), with_zeros(12345, "000-0000")
    ('00184', '001-2345')
    """
    digits = str(number).zfill(places := pattern.count("0"))
    if places == len(pattern):
        return digits
    return digits[:-places] + pattern.replace("0", "{}").format(*digits[-places:])


def _zeros(number_format: str) -> str | None:
    pattern = re.sub(r'[\\"]|;.*', "", number_format)
    return pattern if _ZEROS.fullmatch(pattern) else None


def xlsx_formats(archive: zipfile.ZipFile, title: str, name: str) -> SheetFormats:
    """Searches the sheet's XML, since parsing it in Python takes ten times as long as calamine."""

    def find(part: str, path: str) -> list[Any]:
        present = part in archive.namelist()
        return ElementTree.fromstring(archive.read(part)).findall(path) if present else []

    def tags(pattern: bytes | re.Pattern[bytes], start: bytes) -> Iterator[tuple[Any, bytes]]:
        for match in re.finditer(pattern, xml):
            at = xml.rfind(start, 0, match.start())
            yield match, xml[at : xml.find(b">", at)]

    sheet = next(s for s in find("xl/workbook.xml", ".//{*}sheet") if s.get("name") == title)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    target = find("xl/_rels/workbook.xml.rels", f"*[@Id='{link}']")[0].get("Target")
    xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    # calamine holds a sheet as one rectangle, so a single stray cell could take all the memory.
    width = max(map(_column, set(re.findall(rb' r="([A-Z]{2,4})', xml))), default=25) + 1
    height = max(map(int, re.findall(rb'row r="(\d+)"', xml)), default=0)
    limits.check_shape(name, height, width, xml.count(b' r="'))

    formats = SheetFormats()
    for _, tag in tags(rb' hidden="(?:1|true)"', b"<"):
        at = {key: int(value) for key, value in re.findall(rb' (r|min|max)="(\d{1,7})"', tag)}
        formats.hidden_rows |= {at[b"r"] - 1} if b"r" in at else set()
        formats.hidden_columns.update(range(at.get(b"min", 1) - 1, min(at.get(b"max", 0), width)))
    codes = {f.get("numFmtId"): f.get("formatCode") for f in find("xl/styles.xml", ".//{*}numFmt")}
    for number, style in enumerate(find("xl/styles.xml", "{*}cellXfs/*")):
        if pattern := _zeros(codes.get(style.get("numFmtId"), "")):
            cells = (_cell(tag) for _, tag in tags(b' s="%d"' % number, b"<"))
            formats.zeros |= dict.fromkeys(filter(None, cells), pattern)
    for match, tag in tags(rb"<v>(\d{16,99})</v>", b"<c "):  # More digits than a float has.
        if cell := _cell(tag):
            formats.values[cell] = int(match[1])
    for match, tag in tags(_NO_RESULT, b"<c "):
        if (cell := _cell(tag)) and b't="str"' not in tag:
            formats.values[cell] = "=" + html.unescape(match[1].decode())
    return formats


@cache
def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**i for i, letter in enumerate(letters[::-1])) - 1


def _cell(tag: bytes) -> tuple[int, int] | None:
    found = _REFERENCE.search(tag)
    return (int(found[2]) - 1, _column(found[1])) if found else None


def xls_formats(book: Any, title: str) -> SheetFormats:
    """`book` is xlrd's."""
    sheet = book.sheet_by_name(title)
    formats = SheetFormats(
        {row for row, info in sheet.rowinfo_map.items() if info.hidden},
        {column for column, info in sheet.colinfo_map.items() if info.hidden},
    )
    patterns = [
        _zeros(book.format_map[style.format_key].format_str or "") for style in book.xf_list
    ]
    for row in range(sheet.nrows if any(patterns) else 0):
        for column in range(sheet.row_len(row)):
            if pattern := patterns[sheet.cell_xf_index(row, column)]:
                formats.zeros[row, column] = pattern
    return formats


def ods_formats(content: Any, title: str, name: str) -> SheetFormats:
    """`content` is the root of content.xml, which holds each cell's text as it is shown."""
    space = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

    def spans(elements: Any, unit: str) -> Iterator[tuple[range, Any]]:
        at = 0
        for element in elements:
            start, at = at, at + int(element.get(f"{space}number-{unit}-repeated", 1))
            yield range(start, at), element

    def hidden(element: Any) -> bool:
        return element.get(f"{space}visibility", "visible") != "visible"

    sheet = next(s for s in content.iter(f"{space}table") if s.get(f"{space}name") == title)
    formats, width, filled = SheetFormats(), 0, 0
    for columns, column in spans(sheet.iter(f"{space}table-column"), "columns"):
        formats.hidden_columns.update(columns[: limits.MAX_COLUMNS] if hidden(column) else ())
    for rows, row in spans(sheet.iter(f"{space}table-row"), "rows"):
        for columns, cell in spans(row, "columns"):
            if len(cell) or any(key.endswith("}value-type") for key in cell.attrib):
                width, filled = max(width, columns.stop), filled + 1
                limits.check_shape(name, rows.stop, width, filled)
                formats.hidden_rows.update(rows if hidden(row) else ())
                if re.fullmatch(r"0\d+(-\d+)*", shown := "".join(cell.itertext()).strip()):
                    pattern = re.sub(r"\d", "0", shown)
                    formats.zeros |= {(r, c): pattern for r in rows for c in columns}
    return formats
