"""Find the authors under a PDF's title, and any reason to doubt that the list is complete."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from byline.documents.pdf.cues import (
    FIRST_SECTION,
    KEYWORDS,
    is_author_detail,
    is_prose,
    opens_abstract,
)
from byline.documents.pdf.lines import LOWERED, RAISED, SOFT_HYPHEN, PdfLine, PdfPage, rows
from byline.documents.pdf.name_runs import SURE, NameRun, items_of, read_run
from byline.names.groups import names_institution
from byline.names.initials import looks_like_initials
from byline.names.likeness import name_likeness

_OPEN_END = re.compile(r"(?:[,;&]|\band)$", re.I)


def _in_authors_font(line: PdfLine, first: PdfLine) -> bool:
    level = abs(line.y - first.y) < 2 and line.sized_like(first)
    return line.styled_like(first) or (level and line.bold == first.bold)


def _doubts_about_names(run: NameRun, mixed: bool) -> Iterator[str]:
    if run.cut:
        yield "The list is cut short."
    rest = () if run.set_in_capitals else run.rest
    if rest and not (len(run.names) == 1 and is_author_detail(rest[0])):
        yield f'"{run.rest[0][:60]}" stands among the names, and may be one.'
    if any(name_likeness(item) > SURE for item in rest if " " in item):
        yield "Names and affiliations share a line."
    if mixed:
        yield "Names and affiliations alternate in the same type."
    for name in run.names:
        if name in run.doubtful:
            yield f'"{name}" may be two people.'
        elif name_likeness(name) < -1:
            yield f'"{name}" may not be a person.'


def _doubts_about_layout(used: Sequence[PdfLine], unused: Sequence[PdfLine]) -> Iterator[str]:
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
    if run.cut or run.groups or (run.likeness > SURE and not is_author_detail(line.text)):
        return True
    if not _in_authors_font(line, first) or not any(map(str.isalpha, line.text)):
        return False
    return run.likeness > SURE or not is_author_detail(line.text)


_OTHER_ROLE = re.compile(
    r"(?:(?:academic |action |handling )?editors?|(?:edited|reviewed|communicated|translated"
    r"|supervised|presented) by|reviewers?|supervisors?|advis[eo]rs?)\b:?$",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Byline:
    names: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    lines: tuple[PdfLine, ...] = ()
    cut: bool = False
    doubt: str | None = "No names were found under the title."
    """Why the real list may have more or fewer authors. It is None if there is no doubt."""


def find_byline(page: PdfPage, title: Sequence[PdfLine]) -> Byline:
    if not title:
        return Byline()
    below = [line for line in page.lines if line.y > title[-1].y + 0.5 * title[-1].size]
    end = _end_of_header(below, title)
    zone = [line for line in below if end is None or line.y < end - 2]
    found = _read_zone(zone, page)
    if not found.lines:
        # Humanities journals often print the author first.
        above = [line for line in page.lines if 2 < title[0].y - line.y < 8 * title[0].size]
        found = _read_zone([line for line in above if read_run(line.marked).likeness > SURE], page)
        return replace(found, doubt="The names stand above the title.") if found.lines else found
    if end is None:
        return replace(found, doubt="No abstract or text follows the names on the page.")
    later = (line for line in below if line.y >= end and line.styled_like(found.lines[0]))
    if any(not (run := read_run(line.marked)).rest and run.likeness > SURE for line in later):
        return replace(found, doubt="More names stand further down, in the authors' type.")
    return found


def _end_of_header(below: Sequence[PdfLine], title: Sequence[PdfLine]) -> float | None:
    """Return where the abstract or the body text starts, ignoring a column in the margin."""
    margin = min(line.left for line in title) - 20
    ordered = sorted(below, key=lambda line: line.y)
    for at, line in enumerate(ordered):
        if opens_abstract(line) or KEYWORDS.match(line.text):
            return line.y
        if FIRST_SECTION.match(line.text) and not is_author_detail(line.text) and at:
            return line.y
        if is_prose(line) and (line.right > margin or line.width > 190):
            following = (o for o in ordered[at + 1 : at + 8] if o.overlaps(line))
            near = [o for o in following if o.y - line.y < 4.5 * line.size]
            if any(is_prose(other) and other.sized_like(line) for other in near):
                return line.y
    return None


def _read_zone(zone: Sequence[PdfLine], page: PdfPage) -> Byline:
    first = _first_line(zone, page)
    if first is None:
        return Byline()
    zone = [line for line in zone if not _is_keyed_affiliation(line, first)]
    peers = [line for line in zone if _in_authors_font(line, first) and line.y > first.y - 4]
    names: list[str] = []
    groups: list[str] = []
    used: list[PdfLine] = []
    others: list[PdfLine] = []
    doubts: list[str] = []
    cut = False
    for lines, text in _paragraphs(peers):
        run = read_run(text)
        # Where affiliations share the authors' font, "Santa Cruz" must not pass for a person.
        mixed = any(o.overlaps(lines[0]) and o.y < lines[0].y for o in others)
        mixed = mixed and not (run.set_in_capitals and names and names[0].isupper())
        if not _is_byline(run, mixed) or _has_other_role(lines[0], page):
            others += lines
            continue
        used += lines
        names += run.names
        groups += run.groups
        cut = cut or run.cut
        doubts += _doubts_about_names(run, mixed)
        if run.rest:
            others.append(lines[-1])
    if not used:
        return Byline()
    doubts += _doubts_about_layout(used, [line for line in zone if line not in used])
    return Byline(tuple(names), tuple(groups), tuple(used), cut, next(iter(doubts), None))


def _first_line(zone: Sequence[PdfLine], page: PdfPage) -> PdfLine | None:
    """Return the first line of clear names, or an earlier one of possible names in its font."""
    ordered = [line for row in rows(zone)[:14] for line in row]
    read = [(line, read_run(line.marked)) for line in ordered if not _has_other_role(line, page)]
    possible = [(line, run) for line, run in read if _is_byline(run, mixed=False)]
    if not possible:
        return None
    sure = next((line for line, run in possible if run.likeness > SURE), possible[0][0])
    if sure.size < 0.95 * possible[0][0].size and possible[0][1].likeness > -1:
        return possible[0][0]
    return next(line for line, _ in possible if _in_authors_font(line, sure))


def _is_keyed_affiliation(line: PdfLine, first: PdfLine) -> bool:
    """Whether a line opens with a footnote mark. A name has its mark at the end instead."""
    keyed = line.marked.startswith(RAISED) and not first.marked.startswith(RAISED)
    alone = len(read_run(line.marked).names) < 2 and not line.marked.endswith(LOWERED)
    return keyed and alone and line.y > first.y + 2


def _is_byline(run: NameRun, mixed: bool) -> bool:
    if not run.names:
        return bool(run.groups) and not mixed and not run.rest
    if mixed:
        return run.likeness > SURE and (not run.rest or names_institution(run.rest[0]))
    return not run.rest or run.likeness > SURE or (run.set_in_capitals and run.likeness > 0)


def _has_other_role(line: PdfLine, page: PdfPage) -> bool:
    return any(
        -2 < line.y - label.y < 1.8 * line.size
        and (label.overlaps(line) or 0 < line.left - label.right < 60)
        and _OTHER_ROLE.match(label.text)
        for label in page.lines
    )


def _paragraphs(lines: Sequence[PdfLine]) -> Iterator[tuple[list[PdfLine], str]]:
    """Yield each line by itself, but join lines where a name is broken between them."""
    held: list[PdfLine] = []
    text = ""
    for line in lines:
        if held and _breaks_name(held[-1], line):
            broken = text.endswith(SOFT_HYPHEN) and line.marked[:1].islower()
            text = text[:-1] if broken else text + ("" if text[-1] in SOFT_HYPHEN + "-" else " ")
        elif held:
            yield held, text.replace(SOFT_HYPHEN, "-")
            held, text = [], ""
        held.append(line)
        text += line.marked
    if held:
        yield held, text.replace(SOFT_HYPHEN, "-")


def _breaks_name(line: PdfLine, following: PdfLine) -> bool:
    if not (0.5 * line.size < following.y - line.y < 2 * line.size and following.overlaps(line)):
        return False
    ends, starts = items_of(line.marked), items_of(following.marked)
    last, first = ends[-1].split(), starts[0].split()
    run = read_run(line.marked)
    if len(ends) < 2 or not (last and first and run.names) or len(run.rest) > 1:
        return False
    unfinished = len(last) == 1 or looks_like_initials(last[-1]) or last[-1].islower()
    if unfinished or line.marked.endswith((SOFT_HYPHEN, "-")):
        return not is_author_detail(f"{ends[-1]} {starts[0]}")
    return (
        len(first) == 1
        and not read_run(following.marked.partition(first[0])[2]).rest
        and (len(starts) > 1 and not is_author_detail(following.text))
    )
