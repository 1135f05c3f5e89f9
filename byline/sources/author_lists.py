"""Turn printed author lists into `AuthorList` values.

This splits a line or a table cell into items, and decides whether each item is a person, a group,
an affiliation or a sign that the list is cut.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from byline.names.comparing import compatible
from byline.names.groups import are_members, is_group, names_institution
from byline.names.parsing import PARTICLES, Name, generation, in_east_asian_script, parse_name
from byline.records import Author, AuthorList
from byline.sources.fields import plain_text

_DOTS = r"\[?(?:…|\.\s?\.\s?\.)\]?"
_OPENING = re.compile(rf"{_DOTS}[\s,;]*")
_CLOSING = re.compile(
    rf"(?:{_DOTS}|[\[(]?\b(?:et\.? ?al\b\.?|et alii"
    r"|(?:and |& )?(?:\d+ )?others|(?:and )?\d+ more(?: authors)?)[\])]?)\.?$",
    re.I,
)
_MARKER = re.compile(r"et\.? ?al\.?|al\.?,? et\.?|(?:and )?others|u\. ?a\.", re.I)
_ON_BEHALF = re.compile(r"(?:^|[\s,;(]{1,4})(?:(?:and )?on behalf of|for(?= the ))\s+", re.I)
_UNIT = re.compile(
    r"\b(?:universi(?:ty|t[aàäé]\w*|dad\w*|teit)|dep(?:artment|artamento|t\.)|département"
    r"|dipartimento|facult(?:y|ad|é)|faculdade|facoltà|(?:school|college|division) of"
    r"|университет\w*|кафедр\w+)(?!\w)",
    re.I,
)
_LEADING_UNIT = re.compile(r"(?:department|dept\.|faculty|school|division) of\b", re.I)
_NEVER_A_NAME = re.compile(r"\b(?:institut[eo]?|istituto|ministry|inc\.|ltd|gmbh)(?!\w)", re.I)
_NOBODY = re.compile(
    r"\[?(?:no author(?:s| name)?(?: (?:available|listed|found))?|anonymous|unknown|n/a)\]?", re.I
)


class Printed(NamedTuple):
    """A name in one piece, with what the source says of its bearer."""

    text: str
    ids: tuple[str, ...] = ()
    affiliations: tuple[str, ...] = ()


class BylineItem(NamedTuple):
    """What one printed item holds: "A Rossi et al., for the CMS Collaboration" has three parts."""

    person: Author | None = None
    group: str | None = None
    affiliation: str | None = None
    gap_before: bool = False
    gap_after: bool = False
    on_behalf: bool = False
    unnamed: bool = False


def read_item(item: str | Printed | Author) -> BylineItem:
    if isinstance(item, str):
        return _read_text(item)
    if isinstance(item, Printed):
        return _with_facts(_read_text(item.text), item) if item.text else BylineItem(unnamed=True)
    # The source's own split of a name stands, unless the name is not just a person's.
    if _is_plain_name(item.name):
        return BylineItem(item)
    return read_item(Printed(str(item.name), item.ids, item.affiliations))


def _with_facts(item: BylineItem, printed: Printed) -> BylineItem:
    if item.person is None:
        return item
    person = Author(item.person.name, printed.ids, printed.affiliations)
    return BylineItem(person, item.group, None, item.gap_before, item.gap_after, item.on_behalf)


@lru_cache(maxsize=1 << 13)
def _read_text(printed: str) -> BylineItem:
    text = plain_text(printed).strip(" ,;")
    if _MARKER.fullmatch(text) or _OPENING.fullmatch(text):
        return BylineItem(gap_after=True)
    opening = _OPENING.match(text)
    text = text[opening.end() :] if opening else text
    text, *behalf = _ON_BEHALF.split(text, maxsplit=1)
    if behalf and text and _is_organisation(text):
        text, behalf = f"{text} for {behalf[0]}", []
    closing = _CLOSING.search(text)
    item = _read_name(text[: closing.start()].strip(" ,;") if closing else text)
    if behalf:
        item = item._replace(group=behalf[0].rstrip(")"), on_behalf=True)
    if opening or closing:
        item = item._replace(gap_before=bool(opening), gap_after=bool(closing))
    return item


def _read_name(text: str) -> BylineItem:
    text = text.removeprefix("and ").removeprefix("& ")
    if not any(map(str.isalpha, text)):
        return BylineItem()
    if _NOBODY.fullmatch(text):
        return BylineItem(unnamed=True)
    if _is_organisation(text):
        return read_group(text)
    return BylineItem(Author(parse_name(text)))


@lru_cache(maxsize=1 << 13)
def _is_plain_name(name: Name) -> bool:
    text = str(name)
    return any(map(str.isalpha, text)) and not (
        _CLOSING.search(text)
        or _OPENING.match(text)
        or _MARKER.fullmatch(text)
        or _ON_BEHALF.search(text)
        or _NOBODY.fullmatch(text)
        or _is_organisation(text)
    )


def read_group(text: str) -> BylineItem:
    """An item that is known not to be a person."""
    if _MARKER.fullmatch(text):
        return BylineItem(gap_after=True)
    if behalf := _ON_BEHALF.match(text):
        return BylineItem(group=text[behalf.end() :], on_behalf=True)
    return BylineItem(affiliation=text) if _is_affiliation(text) else BylineItem(group=text)


def _is_organisation(text: str) -> bool:
    """Hospital and Center are family names too, but seldom in three words without an initial."""
    if is_group(text) or _UNIT.search(text) or _NEVER_A_NAME.search(text):
        return True
    parts = text.split()
    spelled_out = len(parts) > 2 and all(len(part.rstrip(".,")) > 1 for part in parts)
    return spelled_out and names_institution(text)


def _is_affiliation(text: str) -> bool:
    """A university or its part, or an institution with an address, is where an author works."""
    address = text.count(",") >= 2
    if _UNIT.search(text):
        return address or bool(_LEADING_UNIT.match(text)) or not is_group(text)
    return address and names_institution(text) and not is_group(text.partition(",")[0])


# Keeps merging linear where thousands of authors bear one identifier.
_HOLDERS_COMPARED = 8

# Scholar ends a whole name with ", ..." or a joined "…"; any other ending breaks into a name.
_BROKEN_NAME = re.compile(r"[^\s.]\s?\.\.\.$|\S …$|^[A-Z]{1,3}…$")
_MANY_INITIALS = re.compile(r"([A-Z]{4,6}) (\w+(?: \w+)?)")
_SUFFIX = re.compile(r"(?:Jr|Sr)\.?|II|III|IV")


def author_list(
    items: Iterable[str | Printed | Author],
    *,
    complete: bool = True,
    cut: bool = False,
    groups: Iterable[str] = (),
    stated_count: int | None = None,
    guessed_ids: bool = False,
) -> AuthorList:
    """Sort a byline's items into people, groups and signs of a cut.

    `complete` says that the source gives whole lists; a sign of a cut, or a `stated_count` above
    the number of people, overrides it. `groups` are the items that the source itself marks as
    not being people. `guessed_ids` says that the source assigns identifiers by clustering, so
    that a repeated one may be two namesakes and leaves the count open.
    """
    read = list(map(read_item, items))
    complete = complete and (stated_count or 0) <= len(read)
    read += [read_group(text) for group in groups if (text := plain_text(group))]
    printed = [item.person for item in read if item.person]
    people = _merge_repeats(printed)
    named_groups = [item.group for item in read if item.group]
    if not people:
        # With nobody to belong to, an institution is the author.
        named_groups += [item.affiliation for item in read if item.affiliation]
    cut = cut or any(item.gap_before or item.gap_after for item in read)
    whole = (
        complete
        and not cut
        and bool(people or named_groups)
        and not (guessed_ids and len(people) < len(printed))
        and not any(item.unnamed for item in read)
    )
    size = max(len(people), stated_count or 0)
    listed = are_members(size, named_groups) and not any(item.on_behalf for item in read)
    return AuthorList(
        people=tuple(people),
        groups=tuple(dict.fromkeys(named_groups)),
        complete=whole,
        cut=cut,
        from_start=not _opens_with_gap(read),
        stated_count=None if whole or (named_groups and not listed) else stated_count,
        members_listed=listed,
    )


def split_scholar_byline(line: str) -> AuthorList:
    """Read Google Scholar's "A Bruni, C Dalla, ..." or "…, C Dalla, E Fermo… - Venue, 2018"."""
    items: list[str] = []
    for part in re.split(r"[,，،、]", plain_text(line).partition(" - ")[0]):
        part = part.strip()
        if items and _SUFFIX.fullmatch(part):
            items[-1] += f" {part}"
        elif part:
            items.append(part)
    if len(items) > 1 and _BROKEN_NAME.search(items[-1]):
        # The fragment may be the last author, so it counts as the one that the dots hide.
        items[-1] = "..."
    abbreviated = all(item.split()[0].isupper() for item in items if item != "...")
    return author_list(map(_initials_first, items) if abbreviated and len(items) > 1 else items)


def _initials_first(item: str) -> str | Author:
    """In a line of Scholar's, "ABMA Islam" has four initials, not a family name in capitals."""
    match = _MANY_INITIALS.fullmatch(item)
    return Author(Name(match[1], match[2])) if match else item


def _opens_with_gap(read: list[BylineItem]) -> bool:
    gap = False
    for item in read:
        if item.person:
            return gap or item.gap_before
        gap = gap or item.gap_before or item.gap_after
    return False


def _merge_repeats(people: list[Author]) -> list[Author]:
    """One identifier under like names is one person. Like names alone are two people."""
    ids = [each for person in people for each in person.ids]
    if len(ids) == len(set(ids)):
        return people
    holders: dict[str, list[int]] = defaultdict(list)
    merged: list[Author] = []
    for person in people:
        # Publishers sometimes copy one author's ORCID iD to all the others.
        earlier = (place for each in person.ids for place in holders[each][-_HOLDERS_COMPARED:])
        place = next((p for p in earlier if compatible(merged[p].name, person.name)), len(merged))
        for each in person.ids:
            holders[each].append(place)
        if place == len(merged):
            merged.append(person)
        else:
            first = merged[place]
            merged[place] = Author(
                first.name,
                tuple(dict.fromkeys(first.ids + person.ids)),
                tuple(dict.fromkeys(first.affiliations + person.affiliations)),
            )
    return merged


_EXCEL_CELL = range(32_750, 32_768)
"""Excel cuts a cell at this length, without a mark."""

_FIRM_BREAK = re.compile(r"[;|\n]")
_AND = re.compile(r",? (?:and|&|AND) (?!others)")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.[\s-]*)+[^\W\d_]?|[A-Z](?:[\s-]?[A-Z]){0,2}")
_CUT = re.compile(r"[,\s]*(?:…|\.\.\.|\bet\.? al\b\.?|\band others)$")


def has_firm_breaks(cell: str) -> bool:
    """Whether the cell parts its names by something other than commas."""
    return "|" in cell or ";" in (plain_text(cell) if "&" in cell else cell)


def is_suffix(text: str) -> bool:
    return generation(text) is not None


def cut_by_excel(cell: str) -> bool:
    return len(cell) in _EXCEL_CELL


def authors_in_cell(cell: str, *, firm_breaks: bool = False) -> AuthorList:
    """Read a typed byline. `firm_breaks` says that the column's other cells use semicolons."""
    names, sure = split_names(cell, firm_breaks=firm_breaks)
    return author_list(names, complete=sure, cut=cut_by_excel(cell))


def split_names(cell: str, *, firm_breaks: bool = False) -> tuple[list[str], bool]:
    """The names and cut marks, and whether there is just one way to split them."""
    if "&" in cell:
        cell = "\n".join(map(plain_text, cell.split("\n")))  # "&eacute;" holds no break.
    if not cell.isascii():
        cell = cell.replace("；", ";").replace("、", ";").replace("，", ",")
    if parted := has_firm_breaks(cell):
        cell, firm_breaks = cell.replace("\n", " "), True
    pieces = [piece for part in _FIRM_BREAK.split(cell) if (piece := part.strip(" ,"))]
    if " and " in cell or " & " in cell or " AND " in cell:
        pieces = [name for piece in pieces for name in _split_at_and(piece)]
    firm_breaks = firm_breaks or (len(pieces) > 1 and _all_inverted(pieces))
    names, sure, parted = [], True, parted or (firm_breaks and len(pieces) > 1)
    for piece in pieces:
        if "," not in piece or (firm_breaks and _is_inverted(piece)):
            names.append(piece)
            # Alone in its cell, "García Ruiz, Ana María" could as well be two people.
            sure = sure and (parted or "," not in piece or _is_surely_inverted(piece))
        else:
            more, clear = _split_at_commas(piece)
            names += more
            sure = sure and clear
    return names, sure


def _split_at_and(piece: str) -> list[str]:
    """The "and" of "Heart and Lung Study Group" parts nobody."""
    parts = _AND.split(piece)
    one_group = len(parts) == 2 and "," not in piece and " " not in parts[0].removeprefix("The ")
    return [piece] if one_group and author_list([piece]).groups else parts


def _is_inverted(piece: str) -> bool:
    """Whether this is one "Family, Given", not "A Bruni, C Dalla" among semicolons."""
    family, *rest = (part.strip() for part in piece.split(","))
    if len(family) > 1 and in_east_asian_script(family):
        return False
    first, _, others = family.partition(" ")
    if others and len(rest[0].split()) > 1 and _INITIALS.fullmatch(first) and first.isupper():
        return len(first) > 1 and "." not in first and family.isupper()
    return sum(not is_suffix(part) for part in rest) <= 1


def _is_surely_inverted(piece: str) -> bool:
    family, _, given = (part.strip() for part in piece.partition(","))
    return " " not in family or " " not in given or bool(_INITIALS.fullmatch(given))


def _all_inverted(pieces: list[str]) -> bool:
    return all(p.count(",") == 1 for p in pieces) and any(map(_is_surely_inverted, pieces))


def _split_at_commas(piece: str) -> tuple[list[str], bool]:
    marks = ["…"] if _CUT.search(piece[-20:]) else []
    if marks:
        piece = piece[:-20] + _CUT.sub("", piece[-20:])
    names: list[str] = []
    for part in filter(None, map(str.strip, piece.split(","))):
        if names and (is_suffix(part) or (_INITIALS.fullmatch(part) and _lacks_given(names[-1]))):
            names[-1] += f", {part}"
        else:
            names.append(part)
    if len(names) == 2 and names[0].split()[0].lower() in PARTICLES:
        return [", ".join(names), *marks], False  # "De Luca, Ada Maria", or "Di Wu, Ada Bruni"
    lone = sum(map(_is_lone_word, names))
    if len(names) < 2 or lone * 4 < len(names) or any("," in name for name in names):
        return names + marks, True
    # "Bruni, Ada, Dalla, Carlo" may be two people or four, so the smaller number is a lower bound.
    pairs = [", ".join(names[at : at + 2]) for at in range(0, len(names), 2)]
    return pairs + marks, False


def _lacks_given(name: str) -> bool:
    return "," not in name or is_suffix(name.rpartition(", ")[2])


def _is_lone_word(name: str) -> bool:
    """Half a name, unless it is in an East Asian script, where a whole one has no space."""
    return " " not in name and "." not in name and name >= "A" and not in_east_asian_script(name)
