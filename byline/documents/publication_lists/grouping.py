"""Gather a section's lines into entries, however the page marks them up."""

from collections.abc import Sequence
from itertools import pairwise

from byline.documents.publication_lists.line_content import LineContent
from byline.html.lines import LINE_BREAK

Entry = list[LineContent]

_MOST_LINES = 14
_DEEPEST = 100


def entries_of(pieces: Sequence[LineContent]) -> list[Entry]:
    return _split(pieces, _people_come_first(pieces), 0)


def _people_come_first(pieces: Sequence[LineContent]) -> bool:
    """A line of names between two titles belongs to the one that such lines usually adjoin."""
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
    """Split at the strongest breaks until each part is one paper, then put halves together."""
    if len(pieces) < 2 or _is_one(pieces):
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


def _is_one(pieces: Sequence[LineContent]) -> bool:
    """One list of people and one title; a second "title" is a venue that shows no sign of it."""
    if len(pieces) > _MOST_LINES:
        return False
    people = [at for at, piece in enumerate(pieces) if piece.has_people]
    titles = [piece for piece in pieces if piece.has_title]
    wrapped = all(b == a + 1 and _runs_on(pieces[a], pieces[b]) for a, b in pairwise(people))
    if not wrapped or sum(piece.dated for piece in titles) > 1:
        return False
    if len(titles) < 2:
        return True
    one_block = all(piece.line.depth == LINE_BREAK for piece in pieces[1:])
    return one_block and len(titles) <= 2 + bool(people) and (bool(people) or titles[-1].dated)


def _has_title(entry: Entry) -> bool:
    return any(piece.has_title for piece in entry)


def _runs_on(piece: LineContent, following: LineContent) -> bool:
    """Names go on after a line break or a comma, and where each is an item of a list."""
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
