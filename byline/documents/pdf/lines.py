"""Group a PDF page's words into lines, each with its position and font."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

SOFT_HYPHEN = "\u00ad"
"""Ends a line whose last word continues on the next line."""

_PLAIN = str.maketrans(
    {chr(code): "" for code in (*range(32), *range(0x7F, 0xA0), 0xFFFD, 0xFFFF)}
    | {chr(code): "" for code in range(0xD800, 0xE000)}
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
    # TeX's fonts keep their ligatures at these codes, which show where the file has no map.
    | {"\x0e": "ffi", "\x0f": "ffl", "\x1b": "ff"}
    | {"\x02": SOFT_HYPHEN, "\ufffe": SOFT_HYPHEN, "\t": "\t", "\n": "\n"}
)


def clean_text(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", text.translate(_PLAIN))


def join_lines(lines: Iterable[str]) -> str:
    """Join lines into one text. A hyphen at a line's end is kept before a capital or a digit."""
    parts: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        if parts and parts[-1].endswith(SOFT_HYPHEN):
            goes_on = line[0].islower() or (line[:2].isupper() and parts[-1][-3:-1].isupper())
            parts[-1] = parts[-1][:-1] + ("" if goes_on else "-")
        elif parts and not _breaks_without_space(parts[-1], line):
            parts.append(" ")
        parts.append(line)
    return " ".join("".join(parts).replace(SOFT_HYPHEN, "-").split())


def _breaks_without_space(line: str, following: str) -> bool:
    last = line.rpartition(" ")[2]
    if re.search(r"https?:|\b10\.(?:\d{4,}|$)", last) and last[-1] in "/.-_:":
        return last[-1] != "." or not following[0].isupper()
    return len(last) > 1 and last[-1] in "-–"


RAISED, LOWERED = "\ue001", "\ue002"
"""These enclose a superscript in `PdfLine.marked`."""
GAP = "\t"
"""Stands for an unusually wide space in `PdfLine.marked`."""

SUPERSCRIPT = re.compile(f"{RAISED}([^{LOWERED}]*){LOWERED}")
_BOLD = re.compile(r"bold|black|heavy|demi|medi|CMBX|SFBX|CMB10|[-.]B[dI]?$|TB$", re.I)

# Distances, in units of the font size.
_COLUMN_GAP = 1.6
_WIDE_GAP = 0.75
_SPACE = 0.17


class Word(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    size: float
    font: str
    joined: bool


@dataclass(frozen=True, slots=True)
class PdfLine:
    """A run of words on one baseline. `y` grows down the page."""

    text: str
    """The text without superscripts."""
    marked: str
    left: float
    right: float
    y: float
    size: float
    font: str

    @property
    def bold(self) -> bool:
        return _BOLD.search(self.font) is not None

    @property
    def width(self) -> float:
        return self.right - self.left

    def sized_like(self, other: "PdfLine") -> bool:
        return abs(self.size - other.size) <= 0.045 * self.size

    def styled_like(self, other: "PdfLine") -> bool:
        return self.font == other.font and self.sized_like(other)

    def overlaps(self, other: "PdfLine") -> bool:
        """Whether one stands above the other, and not beside it."""
        return self.left < other.right and other.left < self.right


@dataclass(frozen=True, slots=True)
class PdfPage:
    width: float
    height: float
    lines: tuple[PdfLine, ...]
    """In the order of the file, which is nearly always the order of reading."""


def build_page(width: float, height: float, pieces: Iterable[Sequence[object]]) -> PdfPage:
    runs: list[list[Word]] = []
    largest: Word | None = None
    for word in map(Word._make, pieces):
        if largest and _continues(runs[-1][-1], largest, word):
            runs[-1].append(word)
            largest = word if word.size > largest.size else largest
        else:
            runs.append([word])
            largest = word
    lines = (line for run in runs if (line := _line(run)).text and -5 < line.y < height + 5)
    return PdfPage(width, height, tuple(lines))


def usual_size(lines: Iterable[PdfLine]) -> float:
    """The size in which most characters are set."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=10.0) or 10.0


def rows(lines: Iterable[PdfLine]) -> list[list[PdfLine]]:
    """Lines that share a baseline, from the top down and from left to right."""
    found: list[list[PdfLine]] = []
    for line in sorted(lines, key=lambda line: line.y):
        if found and line.y - found[-1][0].y < 0.45 * max(line.size, found[-1][0].size):
            found[-1].append(line)
        else:
            found.append([line])
    return [sorted(row, key=lambda line: line.left) for row in found]


def merge_row(row: Sequence[PdfLine]) -> PdfLine:
    """Join a row into one line, with the font of its longest part."""
    if len(row) == 1:
        return row[0]
    return replace(
        max(row, key=lambda line: len(line.text)),
        text=" ".join(line.text for line in row),
        marked=GAP.join(line.marked for line in row),
        left=min(line.left for line in row),
        right=max(line.right for line in row),
    )


def _continues(last: Word, largest: Word, word: Word) -> bool:
    size = max(largest.size, word.size)
    gap = word.left - last.right
    return abs(word.y - largest.y) < 0.62 * size and -1.5 * size < gap < _COLUMN_GAP * size


def _line(run: list[Word]) -> PdfLine:
    fonts: Counter[str] = Counter()
    for word in run:
        fonts[word.font] += len(word.text)
    # Small capitals are as large as their initials, and a symbol may be larger than its line.
    lettered = [word for word in run if word.text[0].isalpha()] or run
    anchor = max(lettered, key=lambda word: (word.text[1:2].isalpha(), len(word.text)))
    level = [word for word in lettered if abs(word.y - anchor.y) < 0.1 * anchor.size]
    main = max(level or lettered, key=lambda word: word.size)
    parts: list[str] = []
    for last, word in zip([run[0], *run], run, strict=False):
        gap = (word.left - last.right) / (main.size or 1)
        if word is not last and (not word.joined or gap > _SPACE):
            parts.append(GAP if gap > _WIDE_GAP else " ")
        raised = main.y - word.y > 0.15 * main.size and word.size < 0.92 * main.size
        parts.append(f"{RAISED}{word.text}{LOWERED}" if raised else word.text)
    marked = clean_text("".join(parts))
    text = " ".join(SUPERSCRIPT.sub("", marked).split())
    font = max(fonts, key=fonts.__getitem__)
    return PdfLine(text, marked, run[0].left, run[-1].right, main.y, main.size, font)
