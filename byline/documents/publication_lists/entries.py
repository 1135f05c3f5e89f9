"""Group a section's lines into entries, one for each paper, and read each entry as a reference."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from urllib.parse import urljoin

from rapidfuzz import fuzz

from byline.documents.homepages.addresses import unwrap_redirect
from byline.documents.publication_lists.line_content import (
    EDGES,
    NO_INITIAL,
    VENUE,
    LineContent,
    are_people,
    has_credible_authors,
    opening_people,
    parse_once,
)
from byline.documents.references import Reference
from byline.documents.references.people import read_people
from byline.html.lines import LINE_BREAK
from byline.names.folding import fold
from byline.names.parsing import Name
from byline.records import Author, AuthorList
from byline.sources.identifiers import web_url

Entry = list[LineContent]

_MOST_LINES = 14
_DEEPEST = 100


def entries_of(pieces: Sequence[LineContent]) -> list[Entry]:
    return _split(pieces, _people_come_first(pieces), 0)


def _people_come_first(pieces: Sequence[LineContent]) -> bool:
    """Whether this list prints the authors' line before the title's line."""
    lead = sum(
        (a.is_people and b.has_title and not b.has_people)
        - (b.is_people and a.has_title and not a.has_people)
        for a, b in pairwise(pieces)
    )
    places = [at for at, piece in enumerate(pieces) if piece.is_people]
    # In "title, venue, names" the last names have no title after them.
    if lead <= 0 or not any(piece.has_title for piece in pieces[places[-1] + 1 :][:1]):
        return False
    # Where titles and names simply alternate, the list's first line decides, title or not.
    before = pieces[places[0] - 1] if places[0] else None
    opened = before is not None and len(before.text.split()) > 4 and not before.is_prose
    return not (lead == 1 and len(places) > 1 and opened)


def _split(pieces: Sequence[LineContent], people_first: bool, level: int) -> list[Entry]:
    """Split at the strongest breaks until each part is one paper, then rejoin incomplete parts."""
    if len(pieces) < 2 or _is_one_paper(pieces):
        return [list(pieces)] if pieces else []
    strongest = min(piece.line.depth for piece in pieces[1:]) if level < _DEEPEST else LINE_BREAK
    cuts = [at for at, piece in enumerate(pieces) if at and piece.line.depth <= strongest]
    entries: list[Entry] = []
    open_ended = False
    for start, end in pairwise([0, *cuts, len(pieces)]):
        inner = _split(pieces[start:end], people_first, level + 1)
        if open_ended and _has_title(entries[-1]):
            open_ended = not (people_first and inner[0][0].is_people)
        elif open_ended and _has_title(inner[0]):
            open_ended = people_first or not any(piece.is_people for piece in pieces[end : end + 1])
        if open_ended and len(inner) == 1 and _completes(entries[-1], inner[0]):
            entries[-1] += inner[0]
        else:
            entries += inner
            open_ended = len(inner) == 1 and any(p.has_title or p.has_people for p in inner[0])
    return entries


def _is_one_paper(pieces: Sequence[LineContent]) -> bool:
    """Whether the lines hold one author list and one title. A second "title" may be the venue."""
    if len(pieces) > _MOST_LINES:
        return False
    people = [at for at, piece in enumerate(pieces) if piece.has_people]
    titles = [piece for piece in pieces if piece.has_title]
    wrapped = all(b == a + 1 and _names_continue(pieces[a], pieces[b]) for a, b in pairwise(people))
    if not wrapped or sum(piece.dated for piece in titles) > 1:
        return False
    if len(titles) < 2:
        return True
    if sum(bool(piece.shown_title) for piece in titles) > 1:
        return False
    one_block = all(piece.line.depth == LINE_BREAK for piece in pieces[1:])
    return one_block and len(titles) <= 2 + bool(people) and (bool(people) or titles[-1].dated)


def _has_title(entry: Entry) -> bool:
    return any(piece.has_title for piece in entry)


def _names_continue(piece: LineContent, following: LineContent) -> bool:
    """Whether a list of names continues: after a <br>, after a comma, or as items of a list."""
    one_list = piece.line.listed and following.line.listed and "," not in piece.text
    goes_on = following.line.depth == LINE_BREAK or piece.line.text.endswith(",") or one_list
    return piece.is_people and following.is_people and goes_on


def _completes(entry: Entry, more: Entry) -> bool:
    if len(entry) + len(more) > _MOST_LINES:
        return False
    titled, peopled = _has_title(entry), any(p.has_people for p in entry)
    if _has_title(more):
        return not titled and not any(piece.has_people for piece in more) and not entry[-1].dated
    return not (peopled and any(piece.has_people for piece in more))


_QUOTED = re.compile(r'[“"]([^“”"]{8,300})[”"]')
_NOT_THE_PAPER = re.compile(
    r"slide|poster|video|talk|code|bib|data|demo|github|youtu|presentation", re.I
)
_PAPER_LINK = re.compile(r"doi|arxiv|pdf|paper|abs|eprint|\.ps\b|link|full text", re.I)
_ENDS_AS_REFERENCE = re.compile(r"\b(?:19|20)\d\d\b.*\d[-–]+\d+$")
_DATED_ACRONYM = re.compile(
    r"\b([A-Z][\w&-]*[A-Z]\w*)\)?,? ?\(?(?:\w{3,9} )?(?:(?:19|20)\d\d|['’]\d\d)\b"
)


def read_entry(entry: Entry) -> Reference | None:
    """Read an entry. A title that the markup shows is used as it is, and the rest is parsed."""
    pieces = [piece for piece in entry if piece.text and not piece.is_prose]
    titled = next((piece for piece in pieces if piece.shown_title), None)
    titled = titled or next((piece for piece in pieces if piece.has_title), None)
    if titled is None:
        return None
    text = _sentences(*(piece.text for piece in pieces))
    title = titled.shown_title or titled.unparsed_title or _marked_title(titled)
    people = ", ".join(piece.text for piece in pieces if piece.is_people)
    if title or people:
        rest = [piece.text for piece in pieces if not piece.is_people]
        read = _parse_around_title(title or titled.parsed.title or "", people, rest)
    else:
        read = titled.parsed if text == titled.text else parse_once(text)
    venue = read.venue or _acronym_after(read.title or "", text)
    byline = read.byline if has_credible_authors(read) else AuthorList()
    if any(piece.has_bare_surnames for piece in pieces):
        byline = _surnames_of(byline)
    return replace(read, text=text, venue=venue, byline=byline)


def _surnames_of(byline: AuthorList) -> AuthorList:
    """Remove the initials that were added for the parser, and any "name" that had its own."""
    names = [each.name for each in byline.people if each.name.given.startswith(NO_INITIAL[0])]
    people = tuple(Author(Name("", name.family)) for name in names)
    return replace(
        byline, people=people, complete=byline.complete and len(names) == len(byline.people)
    )


def _acronym_after(title: str, text: str) -> str | None:
    """Return a venue such as the "CHI" of "(CHI 2013)", which the parser may not know."""
    match = _DATED_ACRONYM.search(text.partition(title)[2]) if title else None
    return match[1] if match else None


def _sentences(*parts: str) -> str:
    return " ".join(part if part[-1] in ".,:;?!" else f"{part}." for part in parts if part)


def _marked_title(piece: LineContent) -> str | None:
    """Return the title if it has its own line, or is a quotation, a link or emphasised."""
    marked = [*_QUOTED.findall(piece.text), *(each.text for each in piece.line.stretches[:40])]
    candidates = [
        text
        for each in marked
        if " " in (text := each.strip(EDGES)) and text in piece.text and not are_people(text)
    ]
    whole = piece.text.strip(EDGES)
    parsed = fold(piece.parsed.title or whole)
    if piece.is_bare_title and (whole in candidates or not candidates):
        return whole
    fitting = [
        text
        for text in candidates
        if text != whole and not VENUE.match(text) and _can_be_title(text, parsed, piece)
    ]
    best = max(fitting, key=lambda text: fuzz.ratio(fold(text), parsed), default=None)
    return best or (whole if piece.is_bare_title else None)


def _can_be_title(text: str, parsed: str, piece: LineContent) -> bool:
    """Whether marked text is the title, and not an italic word within it or the whole entry."""
    if any(name.family in text and name.given in text for name in piece.parsed.authors[:1]):
        return not has_credible_authors(piece.parsed)
    if piece.parsed.title and _ENDS_AS_REFERENCE.search(text):
        return False
    opens = piece.text.lstrip(EDGES).startswith(text) and len(text.split()) > 2
    closed = re.search(rf"{re.escape(text)}(?! [a-z]{{2}}|:)", piece.text) is not None
    return closed and (opens or fuzz.ratio(fold(text), parsed) > 66)


def _parse_around_title(title: str, people: str, lines: list[str]) -> Reference:
    """Parse the parts in the most common order, in which the parser reads the venue best."""
    before, _, after = _sentences(*lines).partition(title)
    before, after = before.rstrip(' "“'), after.lstrip(EDGES)
    if not people and before[-1:].isalpha() and are_people(before):
        people, before = before, ""
    if people:
        after = f"{after} {before}"
    elif not (before and has_credible_authors(parse_once(f"{before} “{title}”. {after}"))):
        people, after = opening_people(after)
        after = f"{after} {before}"
    else:
        return replace(parse_once(f"{before} “{title}”. {after}"), title=title)
    read = parse_once(f"A. Author. “A title of a work”. {after}")
    byline = read_people(people.rstrip(". "), sure=not _opens_with_name(after))
    return replace(read, title=title, byline=byline)


def _opens_with_name(text: str) -> bool:
    """Whether the text starts with one more author, as in "and Ada Bruni CHI 2019"."""
    opening = text.split()[:2]
    return opening[:1] in (["and"], ["&"]) or are_people(" ".join(opening))


def links_of(entry: Entry, title: str, base: str) -> list[str]:
    """Return the title's link first, and then other links that lead to the paper itself."""
    on_title, others = [], []
    for text, href, _ in (stretch for piece in entry for stretch in piece.line.stretches):
        if not href or href.startswith("#"):
            continue
        try:
            url = web_url(urljoin(base, unwrap_redirect(href)))
        except ValueError:
            continue
        if url and len(text) > len(title) / 2 and fuzz.partial_ratio(text, title) > 90:
            on_title.append(url)
        elif url and _PAPER_LINK.search(f"{text} {href}") and not _NOT_THE_PAPER.search(text):
            others.append(url)
    return on_title + others
