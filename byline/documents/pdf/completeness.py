"""Reasons to doubt that the names found under a title are the paper's authors, and all of them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from byline.documents.pdf.cues import gives_particulars
from byline.documents.pdf.lines import PdfLine, rows
from byline.documents.pdf.name_runs import SURE, NameRun, items_of, may_be_two, read_run
from byline.names.likeness import name_likeness

_OPEN_END = re.compile(r"(?:[,;&]|\band)$", re.I)


def in_authors_type(line: PdfLine, first: PdfLine) -> bool:
    level = abs(line.y - first.y) < 2 and line.sized_like(first)
    return line.styled_like(first) or (level and line.bold == first.bold)


def doubts_of_run(run: NameRun, mixed: bool) -> Iterator[str]:
    if run.cut:
        yield "The list is cut short."
    rest = () if run.set_in_capitals else run.rest
    if rest and not (len(run.names) == 1 and gives_particulars(rest[0])):
        yield f'"{run.rest[0][:60]}" stands among the names, and may be one.'
    if any(name_likeness(item) > SURE for item in rest if " " in item):
        yield "Names and affiliations share a line."
    if mixed:
        yield "Names and affiliations alternate in the same type."
    for name in run.names:
        if may_be_two(name):
            yield f'"{name}" may be two people.'
        elif name_likeness(name) < -1:
            yield f'"{name}" may not be a person.'


def doubts_of_layout(used: Sequence[PdfLine], unused: Sequence[PdfLine]) -> Iterator[str]:
    first = used[0]
    if _OPEN_END.search(used[-1].text):
        yield "The last line of names ends as if more followed."
    if list(used) != [line for row in rows(used) for line in row]:
        yield "The order of the names is unclear."
    for line, following in pairwise(used):
        run = read_run(line.marked)
        wraps = following.y > line.y + 2 and len(run.names) > 1 and not run.rest
        if wraps and items_of(line.marked)[-1] and items_of(following.marked)[0]:
            counted = items_of(line.marked)[-1] + " " + items_of(following.marked)[0]
            if "," in line.text and len(counted.split()) <= 4 and following.overlaps(line):
                yield "A name may be broken over two lines."
    for line in unused:
        if _may_hide_author(line, first):
            yield f'"{line.text[:60]}" stands near the names, and may hold one.'


def _may_hide_author(line: PdfLine, first: PdfLine) -> bool:
    run = read_run(line.marked)
    if line.size < 0.95 * first.size:
        goes_on = line.text.startswith(("and ", "& ")) or len(run.names) > 1
        return run.cut or bool(run.groups) or (goes_on and not run.rest and run.likeness > SURE)
    if run.cut or run.groups or (run.likeness > SURE and not gives_particulars(line.text)):
        return True
    if not in_authors_type(line, first) or not any(map(str.isalpha, line.text)):
        return False
    return run.likeness > SURE or not gives_particulars(line.text)
