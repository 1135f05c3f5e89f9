"""Find a document's list of references."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from byline.documents.pdf.lines import LOWERED, RAISED, PdfLine, PdfPage, joined, merged, usual_size

_NUMBER = re.compile(
    rf"\[ ?(\d{{1,4}}) ?\]|\((\d{{1,3}})\)|(\d{{1,3}})(?:\.(?!\d)|\)|\s)|{RAISED}(\d+){LOWERED}"
)
_KEY = re.compile(r"\[([^\[\]]{1,40})\]")
CAPTION = re.compile(r"(?:Fig(?:ure|\.)|Table) \d+[.:]", re.I)
YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d[a-z]?\b")
_LONGEST_ENTRY = 20_000


@dataclass(frozen=True, slots=True)
class ReferenceEntry:
    label: str | None
    """The number or key by which the text cites it: "12", "Knu84"."""
    text: str


def number_of(line: PdfLine) -> int | None:
    match = _NUMBER.match(line.marked)
    return int(match[match.lastindex or 0]) if match else None


def split_entries(lines: Sequence[PdfLine], headed: bool) -> list[ReferenceEntry]:
    size = usual_size(lines[:8])
    lines = [line for line in _without_floats(lines) if abs(line.size - size) < 0.16 * size]
    if not lines:
        return []
    starts = _numbered(lines)
    pattern: re.Pattern[str] | None = _NUMBER
    if not starts and headed:
        pattern = _KEY if _KEY.match(lines[0].text) else None
        keyed = [at for at, line in enumerate(lines) if _KEY.match(line.text)]
        starts = keyed if pattern else _unlabelled(lines)
    found = (_entry(lines[a:b], pattern) for a, b in pairwise([*starts, len(lines)]))
    return [entry for entry in found if 12 < len(entry.text) < _LONGEST_ENTRY]


def _without_floats(lines: Sequence[PdfLine]) -> Iterator[PdfLine]:
    """A table or figure runs from its caption to the first words after a wide gap."""
    floating = False
    for last, line in pairwise([*lines[:1], *lines]):
        if CAPTION.match(line.text):
            floating = True
        elif not 0 < line.y - last.y < 2.5 * line.size or _KEY.match(line.text):
            floating = floating and len(re.findall("[A-Za-z]{3,}", line.text)) < 3
        if not floating:
            yield line


def _numbered(lines: Sequence[PdfLine]) -> list[int]:
    """Where the next number opens a line, written as the first one is; one may be unreadable."""
    first = next((at for at, line in enumerate(lines[:3]) if number_of(line) in (0, 1)), None)
    if first is None:
        return []
    starts, last = [first], number_of(lines[first]) or 0
    opening = lines[first].marked[0]
    for at in range(first + 1, len(lines)):
        number, mark = number_of(lines[at]), lines[at].marked[0]
        if number and 0 < number - last <= 2 and (mark == opening or (mark + opening).isdigit()):
            starts.append(at)
            last = number
    return starts


def _unlabelled(lines: Sequence[PdfLine]) -> list[int]:
    """By hanging indent where the list has one, else by spacing, else by the short last lines."""
    size = lines[0].size
    steps = [b.left - a.left for a, b in pairwise(lines) if 0 < b.y - a.y < 3 * size]
    shifts = [step for step in steps if 0.4 * size < abs(step) < 5 * size]
    if len(shifts) >= max(1, len(lines) // 8):
        return _by_indent(lines, hanging=shifts[0] > 0)
    gaps = [b.y - a.y for a, b in pairwise(lines) if b.y - a.y > 0.7 * size] or [size]
    tight = sorted(gaps)[len(gaps) // 5]
    spaced = sum(gap > 1.2 * tight for gap in gaps) >= len(gaps) / 8
    full = median(line.width for line in lines)
    starts = [0]
    for at, (last, line) in enumerate(pairwise(lines), 1):
        if spaced and 0 < line.y - last.y < 5 * size:
            opens = line.y - last.y > 1.2 * tight
        else:
            ended = last.text.endswith(".") or last.width < 0.9 * full
            opens = ended and line.text[0].isupper()
        starts += [at] * opens
    return starts


def _by_indent(lines: Sequence[PdfLine], hanging: bool) -> list[int]:
    """Each column has its own margin, so a line is compared with those that share its column."""
    columns = [[0]]
    for at, (last, line) in enumerate(pairwise(lines), 1):
        if line.y < last.y - line.size:
            columns.append([])
        columns[-1].append(at)
    starts = {0}
    for column in columns:
        lefts = [lines[at].left for at in column]
        margin, slack = min(lefts), 0.4 * lines[column[0]].size
        if max(lefts) - margin < slack:
            starts.update(
                at
                for at in column
                if YEAR.search(lines[at].text)
                and at - 1 >= 0
                and lines[at - 1].text.endswith(".")
                and lines[at].text[0].isupper()
            )
        else:
            starts.update(at for at in column if (lines[at].left - margin < slack) == hanging)
    return sorted(starts)


def _entry(lines: Sequence[PdfLine], pattern: re.Pattern[str] | None) -> ReferenceEntry:
    """An entry ends at a wide gap: what lies beyond is a figure or a biography."""
    kept = [lines[0]]
    for line in lines[1:]:
        turned = line.y < kept[-1].y and kept[-1].text.endswith(".") and len(lines) - len(kept) > 6
        if line.y - kept[-1].y > 2.8 * line.size or turned:
            break
        kept.append(line)
    text = joined(line.marked.replace(RAISED, "").replace(LOWERED, "") for line in kept)
    opening = lines[0].marked if pattern is _NUMBER else text
    if not pattern or not (match := pattern.match(opening)):
        return ReferenceEntry(None, text)
    label = match[match.lastindex or 0]
    return ReferenceEntry(label, text.partition(label)[2].lstrip("].) "))


_HEADING = re.compile(
    r"(?:\d{1,2}|[ivx]{1,4})?(?:references?(?:cited|andnotes|list)?|(?:selected)?bibliogra(?:phy|phie|fia|fía)"
    r"|(?:literature|works)cited|literatur(?:e|verzeichnis)?|références(?:bibliographiques)?"
    r"|refer[eê]ncias(?:bibliográficas)?|riferimentibibliografici|(?:список)?литератур[аы]|参考文献)"
)
_AFTER = re.compile(
    r"(?:[A-Z\d]\.? )?(?:A ?ppendi(?:x|ces)|A ?PPENDI|Supplementa\w+ [MmIi]|Acknowledge?ments?$"
    r"|About the [Aa]uthor|Received:? \w+ \w+[;,])"
)


def split_document(pages: Sequence[PdfPage]) -> tuple[list[PdfLine], list[ReferenceEntry]]:
    """The lines of the text, and the entries of the reference list."""
    lines = _running_text(pages)
    starts = [at + 1 for at, line in enumerate(lines) if _is_heading(line)]
    # Physics journals print no heading: the list is where the numbers start again from 1.
    ones = [at for at, line in enumerate(lines) if number_of(line) == 1 and at not in starts]
    best: tuple[int, list[PdfLine], list[ReferenceEntry]] = (0, lines, [])
    for start in starts[-30:] + ones[-12:]:
        end = _end_of_list(lines, start)
        headed = _is_heading(lines[start - 1])
        entries = split_entries(lines[start:end], headed)
        dated = sum(YEAR.search(entry.text) is not None for entry in entries)
        if dated > best[0] and (headed or dated >= max(3, 0.7 * len(entries))):
            best = dated, lines[: max(0, start - headed)] + lines[end:], entries
    return best[1], best[2]


def _running_text(pages: Sequence[PdfPage]) -> list[PdfLine]:
    """Every line but running heads and page numbers, with the parts of a row put together."""

    def marginal(line: PdfLine, page: PdfPage) -> str | None:
        inner = 0.16 * page.height < line.y < 0.84 * page.height
        return None if inner else f"{re.sub('[0-9]+', '0', line.text)} {line.y // 8}"

    seen = Counter(key for page in pages for key in {marginal(line, page) for line in page.lines})
    repeats = 2 if len(pages) < 7 else 3
    kept: list[PdfLine] = []
    for page in pages:
        row: list[PdfLine] = []
        for line in page.lines:
            if (key := marginal(line, page)) and seen[key] >= repeats and not _is_heading(line):
                continue
            if row and not _goes_on(row[-1], line):
                kept.append(merged(row))
                row = []
            row.append(line)
        kept += [merged(row)] if row else []
    return kept


def _goes_on(last: PdfLine, line: PdfLine) -> bool:
    return abs(line.y - last.y) < 0.6 * line.size and line.left > last.left


def _is_heading(line: PdfLine) -> bool:
    squeezed = re.sub(r"[\s.:]", "", line.text)
    return not line.text[:1].islower() and _HEADING.fullmatch(squeezed.lower()) is not None


def _end_of_list(lines: Sequence[PdfLine], start: int) -> int:
    size = usual_size(lines[start : start + 8])
    for at in range(start + 1, len(lines)):
        line, last = lines[at], lines[at - 1]
        apart = not 0 < line.y - last.y < 1.7 * size
        larger = line.size > 1.12 * size or (line.bold and not lines[start].bold)
        titled = larger and len(line.text) > 4 and not YEAR.search(line.text)
        if apart and (_AFTER.match(line.text) or titled) and not CAPTION.match(line.text):
            return at
    return len(lines)
