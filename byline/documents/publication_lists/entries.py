"""Read one entry, with what its markup adds to the parser's view of it."""

import re
from dataclasses import replace
from urllib.parse import urljoin

from rapidfuzz import fuzz

from byline.documents.homepages.addresses import unwrapped
from byline.documents.publication_lists.grouping import Entry
from byline.documents.publication_lists.line_content import VENUE, LineContent, are_people, credible
from byline.documents.references import Reference, parse_reference
from byline.documents.references.people import read_people
from byline.names.folding import fold
from byline.records import AuthorList
from byline.sources.identifiers import web_url

_QUOTED = re.compile(r'[“"]([^“”"]{8,300})[”"]')
_NOT_THE_PAPER = re.compile(
    r"slide|poster|video|talk|code|bib|data|demo|github|youtu|presentation", re.I
)
_PAPER_LINK = re.compile(r"doi|arxiv|pdf|paper|abs|eprint|\.ps\b|link|full text", re.I)
_DATED_ACRONYM = re.compile(
    r"\b([A-Z][\w&-]*[A-Z]\w*)\)?,? ?\(?(?:\w{3,9} )?(?:(?:19|20)\d\d|['’]\d\d)\b"
)
_EDGES = ' .,;:"“”–-'


def read_entry(entry: Entry) -> Reference | None:
    """A title that the markup shows is taken as it stands, and the parser reads the rest."""
    pieces = [piece for piece in entry if piece.text and not piece.is_prose]
    titled = next((piece for piece in pieces if piece.has_title), None)
    if titled is None:
        return None
    text = _sentences(*(piece.text for piece in pieces))
    title = _marked_title(titled)
    people = ", ".join(piece.text for piece in pieces if piece.is_people)
    if title or people:
        rest = [piece.text for piece in pieces if not piece.is_people]
        read = _around(title or titled.parsed.title or "", people, rest)
    else:
        read = titled.parsed if text == titled.text else parse_reference(text)
    venue = read.venue or _acronym_after(read.title or "", text)
    return replace(
        read, text=text, venue=venue, byline=read.byline if credible(read) else AuthorList()
    )


def _acronym_after(title: str, text: str) -> str | None:
    """The "CHI" of "(CHI 2013)" is a venue, though the parser may never have seen it."""
    match = _DATED_ACRONYM.search(text.partition(title)[2]) if title else None
    return match[1] if match else None


def _sentences(*parts: str) -> str:
    return " ".join(part if part[-1] in ".,:;?!" else f"{part}." for part in parts if part)


def _marked_title(piece: LineContent) -> str | None:
    """A line of its own, or the quotation, link or emphasis most like the parser's title."""
    marked = [*_QUOTED.findall(piece.text), *(each.text for each in piece.line.stretches[:40])]
    candidates = [
        text
        for each in marked
        if " " in (text := each.strip(_EDGES)) and text in piece.text and not are_people(text)
    ]
    whole = piece.text.strip(_EDGES)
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
    """Italics may mark just a species within the title, and a span may hold the whole entry."""
    if any(name.family in text and name.given in text for name in piece.parsed.authors[:1]):
        return not credible(piece.parsed)
    opens = piece.text.lstrip(_EDGES).startswith(text) and len(text.split()) > 2
    closed = re.search(rf"{re.escape(text)}(?! [a-z]{{2}}|:)", piece.text) is not None
    return closed and (opens or fuzz.ratio(fold(text), parsed) > 66)


def _around(title: str, people: str, lines: list[str]) -> Reference:
    """Put the parts in the commonest order, in which the parser reads the venue best."""
    before, _, after = _sentences(*lines).partition(title)
    before, after = before.rstrip(' "“'), after.lstrip(_EDGES)
    if people:
        after = f"{after} {before}"
    elif not (before and credible(parse_reference(f"{before} “{title}”. {after}"))):
        people, after = _opening_people(after)
        after = f"{after} {before}"
    else:
        return replace(parse_reference(f"{before} “{title}”. {after}"), title=title)
    read = parse_reference(f"A. Author. “A title of a work”. {after}")
    byline = read_people(people.rstrip(". "), sure=not _opens_with_name(after))
    return replace(read, title=title, byline=byline)


def _opens_with_name(text: str) -> bool:
    """The last author may run into the venue with no mark between: "and Ada Bruni CHI 2019"."""
    opening = text.split()[:2]
    return opening[:1] in (["and"], ["&"]) or are_people(" ".join(opening))


def _opening_people(text: str) -> tuple[str, str]:
    """The longest run of names that opens the text, and what follows it."""
    text = text.removeprefix("by ")
    for end in reversed([m.start() for m in re.finditer(r"[,.;(]|$", text)][:60]):
        if are_people(text[:end]):
            return text[:end], text[end:].lstrip(_EDGES)
    return "", text


def links_of(entry: Entry, title: str, base: str) -> list[str]:
    """The link on the title first, then those that lead to the paper itself."""
    on_title, others = [], []
    for text, href in (stretch for piece in entry for stretch in piece.line.stretches):
        if not href or href.startswith("#"):
            continue
        try:
            url = web_url(urljoin(base, unwrapped(href)))
        except ValueError:
            continue
        if url and len(text) > len(title) / 2 and fuzz.partial_ratio(text, title) > 90:
            on_title.append(url)
        elif url and _PAPER_LINK.search(f"{text} {href}") and not _NOT_THE_PAPER.search(text):
            others.append(url)
    return on_title + others
