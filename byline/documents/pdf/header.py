"""Find a paper's title and abstract on its first page, and combine them with its authors."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import log

from rapidfuzz import fuzz

from byline.documents.pdf.authors import Byline, find_byline
from byline.documents.pdf.cues import (
    ABSTRACT,
    BANNER,
    FIRST_SECTION,
    KEYWORDS,
    is_author_detail,
    is_prose,
    opens_abstract,
)
from byline.documents.pdf.engine_process import PdfContent, load
from byline.documents.pdf.lines import (
    SUPERSCRIPT,
    PdfLine,
    PdfPage,
    join_lines,
    merge_row,
    rows,
    usual_size,
)
from byline.documents.pdf.name_runs import SURE, read_run
from byline.names.folding import fold

Block = Sequence[PdfLine]

_WEIGHTS = {
    "size": 4.0,
    "bold": 0.4,
    "depth": -2.0,
    "stated": 2.0,
    "names follow": 2.0,
    "is names": -2.0,
    "banner": -3.0,
    "one word": -2.5,
    "paragraph": -3.0,
    "heading": -4.0,
    "after abstract": -2.0,
}
_CANDIDATES = 10
_LEADING = 2.05
"""The widest distance between the baselines of one block, in units of its size."""
_NOT_A_SUBTITLE = re.compile(r"^[(\[]|^by\b|\b(?:draft|version|abstract)\b", re.I)


def find_title(page: PdfPage, stated: str = "") -> Block:
    """Return the lines of the block most likely to be the title, or none on an empty page."""
    upper = [line for line in page.lines if line.y < 0.75 * page.height]
    blocks = [block for block in _blocks(upper) if re.search(r"[^\W\d_]{3}", text_of(block))]
    largest = sorted(blocks, key=lambda block: -round(block[0].size))[:_CANDIDATES]
    body = usual_size(page.lines)
    abstract = min((line.y for line in page.lines if opens_abstract(line)), default=page.height)

    def score(block: Block) -> float:
        text, top = text_of(block), block[0]
        evidence = {
            "size": log(min(max(top.size / body, 0.5), 2.2)),
            "bold": top.bold,
            "depth": top.y / page.height,
            "stated": " " in stated and fuzz.ratio(fold(stated), fold(text)) > 85,
            "names follow": any(map(_is_names, _lines_below(block, page)[:3])),
            "is names": _is_names(top) or text.startswith("("),
            "banner": BANNER.search(text) is not None,
            "one word": " " not in text and text.isascii(),
            "paragraph": len(block) > 5 or len(text) > 300,
            "heading": opens_abstract(top) or FIRST_SECTION.match(text) is not None,
            "after abstract": top.y > abstract,
        }
        return sum(_WEIGHTS[name] * value for name, value in evidence.items())

    return max(largest, key=score, default=())


def text_of(block: Block) -> str:
    return join_lines(line.text for line in block).rstrip("*∗†‡⋆✩☆ ")


def with_subtitle(title: Block, page: PdfPage, first_author: PdfLine | None) -> str:
    """Add any subtitle: text just under the title, in a font no smaller than the authors'."""
    text = text_of(title)
    if not title or first_author is None:
        return text
    between = [line for line in _lines_below(title, page) if line.y < first_author.y - 2]
    subtitle = text_of(between)
    fits = (
        0 < len(between) <= 2
        and between[0].y - title[-1].y < 2.4 * title[-1].size
        and all(line.size >= 0.97 * first_author.size for line in between)
        and not (_NOT_A_SUBTITLE.search(subtitle) or BANNER.search(subtitle))
        and not is_author_detail(subtitle)
    )
    if not fits:
        return text
    runs_on = text[-1:] in ":?.-–—" or subtitle[:1].islower()
    return f"{text}{' ' if runs_on else ': '}{subtitle}"


def _blocks(lines: Sequence[PdfLine]) -> list[list[PdfLine]]:
    blocks: list[list[PdfLine]] = []
    for line in _whole_lines(lines):
        block = next((b for b in reversed(blocks[-4:]) if _continues_block(b[-1], line)), None)
        if block is None:
            blocks.append([line])
        else:
            block.append(line)
    return blocks


def _whole_lines(lines: Sequence[PdfLine]) -> Iterator[PdfLine]:
    """Rejoin the parts of a line that a formula or a wide space has split."""
    for row in rows(lines):
        run = [row[0]]
        for line in row[1:]:
            if not line.sized_like(run[-1]) or line.left - run[-1].right > 2.5 * line.size:
                yield merge_row(run)
                run = []
            run.append(line)
        yield merge_row(run)


def _continues_block(last: PdfLine, line: PdfLine) -> bool:
    # A scanner's estimate of the size wavers from line to line.
    alike = abs(line.size - last.size) < (0.09 if line.font == last.font else 0.045) * last.size
    if not (alike and line.overlaps(last) and line.y - last.y < _LEADING * last.size):
        return False
    if last.text.endswith(":"):
        return True
    set_apart = line.font != last.font or line.y - last.y > 1.5 * last.size
    if set_apart and (BANNER.search(last.text) or BANNER.search(line.text)):
        return False
    return not ((set_apart or not line.sized_like(last)) and _is_names(line))


def _lines_below(block: Block, page: PdfPage) -> list[PdfLine]:
    last = block[-1]
    widest = max(block, key=lambda line: line.width)
    near = (line for line in page.lines if 0.5 * last.size < line.y - last.y < 130)
    return sorted((line for line in near if line.overlaps(widest)), key=lambda line: line.y)


def _is_names(line: PdfLine) -> bool:
    run = read_run(line.marked)
    return run.likeness > SURE and (not run.rest or is_author_detail(" ".join(run.rest)))


_FEWEST_WORDS = 15
_IMPRINT = re.compile(r"©|c?○|copyright\b|permission to make|doi:|received:? \d|citation:", re.I)
_ENDS_SENTENCE = re.compile(r"[.?!][)\"”’]?$")


def find_abstract(page: PdfPage, header_end: float) -> str | None:
    """Find the abstract below `header_end`, the baseline of the last title or author line."""
    headings = [line for line in page.lines if opens_abstract(line) and line.y > header_end]
    for heading in sorted(headings, key=lambda line: line.y):
        if text := _long_enough(_under_heading(heading, page)):
            return text
    return _long_enough(_unheaded_abstract(page, header_end))


def _long_enough(lines: Sequence[PdfLine]) -> str | None:
    text = join_lines(line.text for line in lines)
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


def _unheaded_abstract(page: PdfPage, header_end: float) -> list[PdfLine]:
    """Find an abstract without a heading: a section or a different layout must follow it."""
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
        differs = len(body) == 4 and not any(_same_layout(line, widest) for line in body)
        return lines if differs else []
    return []


def _same_layout(one: PdfLine, other: PdfLine) -> bool:
    return one.styled_like(other) and abs(one.width - other.width) < one.size


def _paragraphs_from(start: PdfLine, page: PdfPage) -> list[PdfLine]:
    lines = _read_column(start, page)
    if not _ENDS_SENTENCE.search(lines[-1].text) and lines[-1].y > 0.6 * page.height:
        right = max(line.right for line in lines)
        beside = [ln for ln in page.lines if ln.left > right and ln.styled_like(lines[-1])]
        tops = [line for line in beside if is_prose(line) and line.y > start.y - 4 * start.size]
        if tops:
            lines += _read_column(min(tops, key=lambda line: line.y), page)
    return lines


def _read_column(start: PdfLine, page: PdfPage) -> list[PdfLine]:
    nearby = [ln for ln in page.lines if -2 < ln.y - start.y < 4 * start.size]
    column = max([start, *filter(start.overlaps, nearby)], key=lambda line: line.width)
    inside = [line for line in page.lines if line.overlaps(column) and line.y > start.y - 2]
    level, *lower = rows(inside)
    lines = [merge_row([start, *(line for line in level if line.left > start.right)])]
    for line in map(merge_row, lower):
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
    """Read the header from page 1, or from page 2 if a repository has added a cover page."""
    header = _header_on_page(content.pages[0], content.stated_title)
    second = content.sample[1].splitlines() if len(content.sample) > 1 else []
    if header.abstract or (header.byline.names and not any(map(ABSTRACT.match, second))):
        return header
    pages = load(pdf, first=1).pages
    inner = [_header_on_page(page, content.stated_title) for page in pages]
    if not inner or not inner[0].abstract:
        return header
    repeats_title = fold(inner[0].title or "") == fold(header.title or "")
    if inner[0].byline.names and (repeats_title or not header.byline.names):
        return inner[0]
    byline = _header_on_page(_stacked(content.pages[0], pages[0]), content.stated_title).byline
    if len(set(byline.names)) < max(len(byline.names), len(header.byline.names)):
        byline = replace(header.byline, doubt="The header may go on to the second page.")
    return replace(header, byline=byline, abstract=inner[0].abstract)


def _stacked(first: PdfPage, second: PdfPage) -> PdfPage:
    """Join two pages into one, for a list of authors that fills the first."""
    lower = (replace(line, y=line.y + first.height) for line in second.lines)
    return replace(first, lines=(*first.lines, *lower))


def _header_on_page(page: PdfPage, stated_title: str) -> Header:
    title = find_title(page, stated_title)
    byline = find_byline(page, title)
    end = max((line.y for line in (*title, *byline.lines)), default=0.0)
    return Header(
        with_subtitle(title, page, next(iter(byline.lines), None)) or None,
        byline,
        find_abstract(page, end if byline.lines else 0.0),
    )
