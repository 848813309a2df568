"""Charts as inline SVG. Their text stays text, and is set in the page's own font."""

import io
import math
import re
import textwrap
import threading
import unicodedata
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

from markupsafe import Markup
from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tf_nli.analysis.summary import Estimate
from tf_nli.tables import terminal_safe

WIDTH = 360  # In points. At this width a phone shows the text at its own size.
LINE, BAR, GAP = 16, 11, 12  # The height of a line of text, of a bar, and of the room under it.
LABEL_COLUMNS = 54
INK, MUTED, RULE = "#1b2430", "#5b6573", "#e4e7ec"
COLOURS = {"complaint": "#c2410c", "praise": "#0f766e", "request": "#6d4bb3", "other": "#3b6397"}
PALE = 0.5  # The opacity of an unchecked share.

_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "tf-nli",
    "text.parse_math": False,
    "text.color": INK,
    "font.size": 13,
}
_DRAWING = threading.Lock()  # Matplotlib's settings are shared by all threads.
_FONT = re.compile(r"font-family:[^;]*;?|(?<=px) '[^;]*")


@dataclass(frozen=True)
class Bar:
    label: str
    share: Estimate
    figure: str  # The share in words.
    remark: str = ""  # Stands after it, in the bar's colour.
    aside: str = ""  # Stands at the right edge.
    link: str | None = None


@dataclass(frozen=True)
class Point:
    position: int
    share: Estimate
    reliable: bool  # False where the reviews are too few to draw a line through.


def bars(rows: Sequence[Bar], colour: str, description: str, top: float = 0) -> Markup:
    """Each label stands above its bar. Charts with the same `top` share have the same scale."""
    labels = [_wrapped(row.label) for row in rows]
    height = sum(LINE * len(lines) + BAR + GAP for lines in labels)
    top = max(top, *(reach(row.share) for row in rows), 0.01)
    with _canvas(height) as figure:
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, top / 0.47), ylim=(height, 0))
        axes.set_axis_off()
        edge, y = axes.get_yaxis_transform(), 0.0
        for row, lines in zip(rows, labels, strict=True):
            for line in lines:
                y += LINE
                axes.text(0, y - 4, line, url=row.link)
            share, y = row.share, y + BAR / 2 + 1
            if share.value > 0:
                axes.barh(y, share.value, BAR, color=colour, alpha=_opacity(share), linewidth=0)
            if share.low is not None and share.high is not None:
                axes.plot([share.low, share.high], [y, y], "|-", color=INK, lw=1, ms=6)
            end: dict[str, Any] = {"xy": (reach(share), y + 4.5), "textcoords": "offset points"}
            axes.annotate(row.figure, xytext=(5, 0), weight="bold", annotation_clip=False, **end)
            after = (11 + 9 * len(row.figure), 0)
            axes.annotate(row.remark, xytext=after, color=colour, size=12, **end)
            axes.text(1, y + 4.5, row.aside, transform=edge, ha="right", color=MUTED, size=12)
            y += BAR / 2 - 1 + GAP
        return _svg(figure, description)


def line(
    points: Sequence[Point],
    colour: str,
    description: str,
    name: Callable[[int], str],
    percent: Callable[[float], str],
) -> Markup:
    """Shares over time. `name` words a position. Unreliable points are hollow and set no scale."""
    sure = [point for point in points if point.reliable]
    top = 1.15 * max(0.09, *(reach(point.share) for point in sure or points))
    first, last = points[0].position, points[-1].position
    with _canvas(120) as figure:
        axes = figure.add_axes((0.11, 0.2, 0.87, 0.74), ylim=(0, top))
        margin = 0.09 * max(last - first, 1)
        axes.set_xlim(first - margin, last + margin)
        x, size = [point.position for point in sure], 5 if len(points) < 30 else 3
        shares = [point.share for point in sure]
        dots: dict[str, Any] = {"color": colour, "ms": size, "clip_on": False, "zorder": 3}
        axes.plot(x, [share.value for share in shares], "o-", lw=1.8, **dots)
        if ranges := [(s.low, s.high) for s in shares if s.low is not None and s.high is not None]:
            axes.fill_between(x, *zip(*ranges, strict=True), color=colour, alpha=0.15, lw=0)
        few = [point for point in points if not point.reliable]
        hollow = [point.position for point in few], [min(point.share.value, top) for point in few]
        axes.plot(*hollow, "o", mfc="white", **dots)
        across = range(last, first - 1, -max(math.ceil((last - first) / 3), 1))
        axes.set_xticks(across, [name(position) for position in across])
        up = MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(0, top)
        up = [share for share in up if share <= min(top, 1)]
        axes.set_yticks(up, [percent(share) for share in up])
        axes.tick_params(length=0, pad=8, labelsize=11.5, labelcolor=MUTED)
        axes.grid(axis="y", color=RULE)
        axes.spines[:].set_visible(False)
        return _svg(figure, description)


def reach(share: Estimate) -> float:
    """Where a bar and its range end."""
    return 0.0 if math.isnan(share.value) else max(share.value, share.high or 0)


def _opacity(share: Estimate) -> float:
    return PALE if share.low is None else 0.9


def _wrapped(label: str) -> list[str]:
    """At most two lines, of fewer characters where those are wide."""
    label = " ".join(terminal_safe(label).split())
    wide = sum(1 if unicodedata.east_asian_width(c) in "WF" else 0.45 * c.isupper() for c in label)
    columns = int(LABEL_COLUMNS / (1 + wide / max(len(label), 1)))
    return textwrap.wrap(label, columns, max_lines=2, placeholder="…") or [""]


@contextmanager
def _canvas(height: float) -> Iterator[Figure]:
    """The user's own settings do not apply. The browser draws the glyphs that our font lacks."""
    with _DRAWING, style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield Figure((WIDTH / 72, height / 72), dpi=72, frameon=False)


def _svg(figure: Figure, description: str) -> Markup:
    """Without what only a file of its own needs, or two charts on one page would both define."""
    drawn = io.StringIO()
    figure.savefig(
        drawn, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
    )
    # The parser takes no lone surrogate, and neither of the last two code points.
    root = ElementTree.fromstring(re.sub("[\ud800-\udfff\ufffe\uffff]", "?", drawn.getvalue()))
    for element in root.iter():
        element.tag = element.tag.partition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
        element.attrib.pop("target", None)
        if element.tag == "g":
            element.attrib.pop("id", None)
        if element.tag == "text":
            element.set("style", _FONT.sub("", element.get("style", "")))
    root.remove(root.findall("defs")[0])  # A style sheet, which would apply to the whole page.
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "group", "aria-label": description}
    return Markup(ElementTree.tostring(root, "unicode"))
