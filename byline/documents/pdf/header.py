"""A paper's title, authors and abstract."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from byline.documents.pdf.authors import Byline, find_byline
from byline.documents.pdf.cues import ABSTRACT, FIRST_SECTION, KEYWORDS, is_prose, opens_abstract
from byline.documents.pdf.engine_process import PdfContent, load
from byline.documents.pdf.lines import SUPERSCRIPT, PdfLine, PdfPage, joined, merged, rows
from byline.documents.pdf.title import find_title, with_subtitle
from byline.names.folding import fold

_FEWEST_WORDS = 15
_IMPRINT = re.compile(r"©|c?○|copyright\b|permission to make|doi:|received:? \d|citation:", re.I)
_ENDS_SENTENCE = re.compile(r"[.?!][)\"”’]?$")


def find_abstract(page: PdfPage, header_end: float) -> str | None:
    """`header_end` is the baseline of the last line of the title or the authors."""
    headings = [line for line in page.lines if opens_abstract(line) and line.y > header_end]
    for heading in sorted(headings, key=lambda line: line.y):
        if text := _long_enough(_under_heading(heading, page)):
            return text
    return _long_enough(_set_apart(page, header_end))


def _long_enough(lines: Sequence[PdfLine]) -> str | None:
    text = joined(line.text for line in lines)
    text = re.split(r"(?<=\.) (?:Key ?words|Index Terms)\b|©", text)[0].strip()
    return text if len(text.split()) >= _FEWEST_WORDS or len(text) > 100 else None


def _under_heading(heading: PdfLine, page: PdfPage) -> list[PdfLine]:
    rest = ABSTRACT.sub("", SUPERSCRIPT.sub("", heading.marked), count=1)
    if rest == SUPERSCRIPT.sub("", heading.marked):
        rest = ABSTRACT.sub("", heading.text, count=1)
    if rest.strip():
        return _paragraphs_from(replace(heading, text=rest), page)
    near = [
        line
        for line in page.lines
        if (2 < line.y - heading.y < 6 * heading.size and line.overlaps(heading))
        or (abs(line.y - heading.y) <= 2 and 0 < line.left - heading.right < 4 * heading.size)
    ]
    if not near:
        return []
    top = min(near, key=lambda line: line.y)
    return _paragraphs_from(top, page)


def _set_apart(page: PdfPage, header_end: float) -> list[PdfLine]:
    """With no heading, an abstract differs from the text after it, or a section opens there."""
    ordered = sorted((ln for ln in page.lines if ln.y > header_end), key=lambda line: line.y)
    for start in ordered:
        if FIRST_SECTION.match(start.text) and "ntrodu" in start.text.lower():
            break
        if not is_prose(start) or start.width < 0.28 * page.width:
            continue
        lines = _paragraphs_from(start, page)
        if len(lines) < 3 or not _ENDS_SENTENCE.search(lines[-1].text):
            continue
        widest = max(lines, key=lambda line: line.width)
        after = [line for line in ordered if line.y > lines[-1].y + 2 and line.overlaps(widest)]
        if any(KEYWORDS.match(o.text) or FIRST_SECTION.match(o.text) for o in after[:3]):
            return lines
        body = [line for line in after if is_prose(line)][:4]
        differs = len(body) == 4 and not any(_set_alike(line, widest) for line in body)
        return lines if differs else []
    return []


def _set_alike(one: PdfLine, other: PdfLine) -> bool:
    return one.styled_like(other) and abs(one.width - other.width) < one.size


def _paragraphs_from(start: PdfLine, page: PdfPage) -> list[PdfLine]:
    lines = _down_column(start, page)
    if not _ENDS_SENTENCE.search(lines[-1].text) and lines[-1].y > 0.6 * page.height:
        right = max(line.right for line in lines)
        beside = [ln for ln in page.lines if ln.left > right and ln.styled_like(lines[-1])]
        tops = [line for line in beside if is_prose(line) and line.y > start.y - 4 * start.size]
        if tops:
            lines += _down_column(min(tops, key=lambda line: line.y), page)
    return lines


def _down_column(start: PdfLine, page: PdfPage) -> list[PdfLine]:
    nearby = [ln for ln in page.lines if -2 < ln.y - start.y < 4 * start.size]
    column = max([start, *filter(start.overlaps, nearby)], key=lambda line: line.width)
    inside = [line for line in page.lines if line.overlaps(column) and line.y > start.y - 2]
    level, *lower = rows(inside)
    lines = [merged([start, *(line for line in level if line.left > start.right)])]
    for line in map(merged, lower):
        if len(line.text) < 4 and line.y - lines[-1].y < 0.8 * start.size:
            continue  # A formula's index or limit.
        if _ends_before(line, lines, column):
            break
        lines.append(line)
    return lines


def _ends_before(line: PdfLine, lines: list[PdfLine], column: PdfLine) -> bool:
    last = lines[-1]
    if KEYWORDS.match(line.text) or _IMPRINT.match(line.text):
        return True
    leading = lines[1].y - lines[0].y if len(lines) > 1 else 1.6 * last.size
    gap = (line.y - last.y) / max(leading, last.size)
    closed = _ENDS_SENTENCE.search(last.text) is not None
    if gap < 1.25 and not closed:
        return False
    if gap > 2.6 or FIRST_SECTION.match(line.text) or opens_abstract(line):
        return True
    if gap < 1.25:
        return abs(line.size - last.size) > 0.15 * last.size
    is_heading = line.width < 0.6 * column.width and not line.text.startswith(("•", "-", "("))
    wider = line.left < column.left - 2 * line.size or line.right > column.right + 2 * line.size
    return is_heading or wider or not any(line.styled_like(each) for each in lines[-3:])


@dataclass(frozen=True, slots=True)
class Header:
    title: str | None
    byline: Byline
    abstract: str | None


def read_header(pdf: bytes, content: PdfContent) -> Header:
    """Repositories and report series put a cover before the paper, so page 2 may be asked."""
    header = _on_page(content.pages[0], content.stated_title)
    second = content.sample[1].splitlines() if len(content.sample) > 1 else []
    if header.abstract or (header.byline.names and not any(map(ABSTRACT.match, second))):
        return header
    pages = load(pdf, first=1).pages
    inner = [_on_page(page, content.stated_title) for page in pages]
    if not inner or not inner[0].abstract:
        return header
    repeats_title = fold(inner[0].title or "") == fold(header.title or "")
    if inner[0].byline.names and (repeats_title or not header.byline.names):
        return inner[0]
    byline = _on_page(_stacked(content.pages[0], pages[0]), content.stated_title).byline
    if len(set(byline.names)) < max(len(byline.names), len(header.byline.names)):
        byline = replace(header.byline, doubt="The header may go on to the second page.")
    return replace(header, byline=byline, abstract=inner[0].abstract)


def _stacked(first: PdfPage, second: PdfPage) -> PdfPage:
    """Two pages as one, for a list of authors that fills the first."""
    lower = (replace(line, y=line.y + first.height) for line in second.lines)
    return replace(first, lines=(*first.lines, *lower))


def _on_page(page: PdfPage, stated_title: str) -> Header:
    title = find_title(page, stated_title)
    byline = find_byline(page, title)
    end = max((line.y for line in (*title, *byline.lines)), default=0.0)
    return Header(
        with_subtitle(title, page, next(iter(byline.lines), None)) or None,
        byline,
        find_abstract(page, end if byline.lines else 0.0),
    )
