"""Find the title among the blocks of type on a first page."""

import re
from collections.abc import Iterator, Sequence
from math import log

from rapidfuzz import fuzz

from byline.documents.pdf.cues import BANNER, FIRST_SECTION, gives_particulars, opens_abstract
from byline.documents.pdf.lines import PdfLine, PdfPage, joined, merged, rows, usual_size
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
    """The lines of the likeliest block; none if the page has no words."""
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
            "names follow": any(map(_is_names, _beneath(block, page)[:3])),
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
    return joined(line.text for line in block).rstrip("*∗†‡⋆✩☆ ")


def with_subtitle(title: Block, page: PdfPage, first_author: PdfLine | None) -> str:
    """A subtitle stands close under the title, in type no smaller than the authors'."""
    text = text_of(title)
    if not title or first_author is None:
        return text
    between = [line for line in _beneath(title, page) if line.y < first_author.y - 2]
    subtitle = text_of(between)
    fits = (
        0 < len(between) <= 2
        and between[0].y - title[-1].y < 2.4 * title[-1].size
        and all(line.size >= 0.97 * first_author.size for line in between)
        and not (_NOT_A_SUBTITLE.search(subtitle) or BANNER.search(subtitle))
        and not gives_particulars(subtitle)
    )
    if not fits:
        return text
    runs_on = text[-1:] in ":?.-–—" or subtitle[:1].islower()
    return f"{text}{' ' if runs_on else ': '}{subtitle}"


def _blocks(lines: Sequence[PdfLine]) -> list[list[PdfLine]]:
    blocks: list[list[PdfLine]] = []
    for line in _whole_lines(lines):
        block = next((b for b in reversed(blocks[-4:]) if _goes_on(b[-1], line)), None)
        if block is None:
            blocks.append([line])
        else:
            block.append(line)
    return blocks


def _whole_lines(lines: Sequence[PdfLine]) -> Iterator[PdfLine]:
    """A formula or a justified space can part a title's line."""
    for row in rows(lines):
        run = [row[0]]
        for line in row[1:]:
            if not line.sized_like(run[-1]) or line.left - run[-1].right > 2.5 * line.size:
                yield merged(run)
                run = []
            run.append(line)
        yield merged(run)


def _goes_on(last: PdfLine, line: PdfLine) -> bool:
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


def _beneath(block: Block, page: PdfPage) -> list[PdfLine]:
    last = block[-1]
    widest = max(block, key=lambda line: line.width)
    near = (line for line in page.lines if 0.5 * last.size < line.y - last.y < 130)
    return sorted((line for line in near if line.overlaps(widest)), key=lambda line: line.y)


def _is_names(line: PdfLine) -> bool:
    run = read_run(line.marked)
    return run.likeness > SURE and (not run.rest or gives_particulars(" ".join(run.rest)))
