"""Build `AuthorList` values from table cells, and from the author fields of records and replies.

`byline.names.author_lists` reads the text. This adds what else a source says of its authors.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from byline.names.affixes import generation
from byline.names.author_lists.fields import read_field, read_group
from byline.names.author_lists.reader import PrintedList, read_byline
from byline.names.comparing import compatible
from byline.names.groups import are_members
from byline.names.parsing import Name, parse_name
from byline.records import Author, AuthorList
from byline.sources.fields import plain_text

# Keeps merging linear where thousands of authors bear one identifier.
_HOLDERS_COMPARED = 8

# Scholar ends a whole name with ", ..." or a joined "…"; any other ending breaks into a name.
_BROKEN_NAME = re.compile(r"[^\s.]\s?\.\.\.$|\S …$|^[A-Z]{1,3}…$")
_MANY_INITIALS = re.compile(r"([A-Z]{4,6}) (\w+(?: \w+)?)")

_EXCEL_CELL = range(32_750, 32_768)
"""Excel cuts a cell at this length, without a mark."""


class Printed(NamedTuple):
    """A name in one piece, with what the source says of its bearer."""

    text: str
    ids: tuple[str, ...] = ()
    affiliations: tuple[str, ...] = ()


class ReadItem(NamedTuple):
    """The people of one item of a list, and what else its text says, if anything."""

    people: tuple[Author, ...]
    printed: PrintedList | None = None


def author_list(
    items: Iterable[str | Printed | Author | PrintedList | ReadItem],
    *,
    complete: bool = True,
    cut: bool = False,
    groups: Iterable[str] = (),
    stated_count: int | None = None,
    guessed_ids: bool = False,
) -> AuthorList:
    """Sort the items of a list that its source has split into people, groups and signs of a cut.

    `complete` says that the source gives whole lists; a sign of a cut, or a `stated_count` above
    the number of items, overrides it. `groups` are the items that the source itself marks as
    not being people. `guessed_ids` says that the source assigns identifiers by clustering, so
    that a repeated one may be two namesakes and leaves the count open.
    """
    items = list(items)
    alone = len(items) == 1
    parts = [
        item if isinstance(item, ReadItem) else _read_item(item, alone=alone) for item in items
    ]
    printed = [person for part in parts for person in part.people]
    complete = complete and (stated_count or 0) <= max(len(parts), len(printed))
    people = _merge_repeats(printed)
    notes = [part.printed for part in parts if part.printed]
    if notes and len(parts) == 1:
        stated_count = stated_count or notes[0].stated_count
    notes += [read_group(text) for group in groups if (text := plain_text(group))]
    named_groups = [group for note in notes for group in note.groups]
    if not people:
        # With nobody to belong to, an institution is the author.
        named_groups += [place for note in notes for place in note.affiliations]
    cut = cut or any(note.cut for note in notes)
    whole = (
        complete
        and not cut
        and bool(people or named_groups)
        and not (guessed_ids and len(people) < len(printed))
        and all(note.is_clear for note in notes)
    )
    size = max(len(people), stated_count or 0)
    listed = are_members(size, named_groups) and not any(note.on_behalf for note in notes)
    return AuthorList(
        people=tuple(people),
        groups=tuple(dict.fromkeys(named_groups)),
        complete=whole,
        cut=cut,
        from_start=not (cut and _opens_with_gap(parts)),
        stated_count=None if whole or (named_groups and not listed) else stated_count,
        members_listed=listed,
    )


def authors_in_cell(
    cell: str, *, firm_breaks: bool = False, stated_count: int | None = None
) -> AuthorList:
    """Read a whole list that is typed or exported as one text.

    `firm_breaks` says that the column's other cells use semicolons. `stated_count` is the number
    of authors that the row gives elsewhere, perhaps as a list of their ids.
    """
    printed = read_cell(cell, firm_breaks=firm_breaks)
    if stated_count == len(printed.names) and not printed.cut:
        printed = replace(printed, unexplained=(), doubtful=())
    return author_list([printed], cut=cut_by_excel(cell), stated_count=stated_count)


def read_cell(cell: str, *, firm_breaks: bool = False) -> PrintedList:
    """Read a cell that may hold markup. Its line breaks and tabs are kept, as they part names."""
    lines = map(plain_text, cell.replace("\t", "\n").split("\n"))
    return read_byline("\n".join(lines), firm_breaks=firm_breaks)


def checked_again(authors: AuthorList) -> AuthorList:
    """Open the count of a stored list if a name in it is not plausible as one person.

    Byline 0.2 took "Ada Bruni y otros" for one name, and did not keep the file to be read again.
    """
    fields = (read_field(str(person)) for person in authors.people if not person.ids)
    if all(len(field.names) == 1 and field.is_clear and not field.cut for field in fields):
        return authors
    return replace(authors, complete=False)


def has_firm_breaks(cell: str) -> bool:
    """Whether the cell parts its names by something other than commas."""
    return "|" in cell or ";" in (plain_text(cell) if "&" in cell else cell)


def cut_by_excel(cell: str) -> bool:
    return len(cell) in _EXCEL_CELL


def split_names(cell: str, *, firm_breaks: bool = False) -> tuple[list[str], bool]:
    """Return the names, groups and a mark for a cut, and whether the cell was clear."""
    printed = read_cell(cell, firm_breaks=firm_breaks)
    return [*printed.names, *printed.groups, *["…"] * printed.cut], printed.is_clear


def is_suffix(text: str) -> bool:
    return generation(text) is not None


def split_scholar_byline(line: str) -> AuthorList:
    """Read Google Scholar's "A Bruni, C Dalla, ..." or "…, C Dalla, E Fermo… - Venue, 2018"."""
    items: list[str] = []
    for part in re.split(r"[,，،、]", plain_text(line).partition(" - ")[0]):
        part = part.strip()
        if items and generation(part):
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


def _read_item(item: str | Printed | Author | PrintedList, *, alone: bool) -> ReadItem:
    if isinstance(item, str):
        return _read_text(item, False, alone)
    if isinstance(item, PrintedList):
        return ReadItem(tuple(map(_person, item.names)), item)
    if isinstance(item, Printed):
        return read_printed(item, alone)
    if alone and not item.ids and len((whole := _read_halves(item.name)).people) > 1:
        return whole
    if _is_one_person(item.name, bool(item.ids)):
        return ReadItem((item,))  # The source's own split of the name stands.
    return _with_bearer(_read_text(str(item.name), bool(item.ids), alone), item)


def read_printed(item: Printed, alone: bool) -> ReadItem:
    """Read one item of a list. `alone` says that the list has no other."""
    return _with_bearer(_read_text(item.text or "unknown", bool(item.ids), alone), item)


def _with_bearer(part: ReadItem, item: Printed | Author) -> ReadItem:
    if len(part.people) != 1:
        return part
    return ReadItem((Author(part.people[0].name, item.ids, item.affiliations),), part.printed)


@lru_cache(maxsize=1 << 15)
def _person(name: str) -> Author:
    return Author(parse_name(name))


@lru_cache(maxsize=1 << 16)
def _read_text(text: str, identified: bool, alone: bool) -> ReadItem:
    printed = read_field(plain_text(text), identified=identified)
    if not alone:
        # A source that has separated several people has separated them all.
        printed = replace(printed, doubtful=())
    only_names = printed == PrintedList(printed.names)
    return ReadItem(tuple(map(_person, printed.names)), None if only_names else printed)


@lru_cache(maxsize=1 << 16)
def _is_one_person(name: Name, identified: bool) -> bool:
    printed = read_field(str(name), identified=identified)
    return printed.names == (str(name),) and not any(map(str.islower, printed.unexplained))


def _read_halves(name: Name) -> ReadItem:
    """Read a field that was split at its comma, as BibTeX splits "Ada Bruni, Carlo Dalla"."""
    return _read_text(f"{name.family}, {name.given}", False, True)


def _opens_with_gap(parts: Sequence[ReadItem]) -> bool:
    gap = False
    for people, printed in parts:
        if people:
            return gap or (printed is not None and not printed.from_start)
        gap = gap or (printed is not None and printed.cut)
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
