"""Build a paper's author list from a record's cells, with each person's ids and addresses.

`author_ids`, `orcids` and `own_addresses` have one item for each author, in order. `named_ids` are
Web of Science's "Bruni, Ada/A-1234-2008", in no order. `author_addresses` are Scopus's "Bruni A.,
Institute". `addresses` are the paper's, which Web of Science begins with "[Bruni, Ada; ...]".
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from byline.names.author_lists.items import is_organisation
from byline.names.author_lists.languages import OMISSION
from byline.names.comparing import blocking_keys, fit, resembles
from byline.names.parsing import Name, parse_name
from byline.records import Author, AuthorList
from byline.sources.author_lists import (
    Printed,
    author_list,
    authors_in_cell,
    cut_by_excel,
    has_firm_breaks,
    read_cell,
)
from byline.sources.fields import plain_text, typed_number
from byline.sources.formats.tabular.layouts import Layout
from byline.sources.identifiers import OPENALEX_PLACEHOLDERS, orcid

_AUTHOR_IDS = {
    "scopus": re.compile(r"(?<![^;,|\s])\d+(?![^;,|\s])"),
    "openalex": re.compile(r"\bA\d+\b"),
}
_NOBODY = {"", *OPENALEX_PLACEHOLDERS}
_NAMED_ID = re.compile(
    r"([^;/\n]*)/ ?(?:([A-Za-z]{1,3}-\d{4}-\d{4})|(\d{4}-\d{4}-\d{4}-\d{3}[\dXx]))(?![\w-])"
)
_NAMED_ADDRESS = re.compile(r"\[([^][]+)\] ([^[;]+)")
_NAMES_OF_ADDRESS = re.compile(r"\[[^][]*\]")
# A capital follows a small letter inside "McDonald" and "DeLuca" too, but not after a long word.
_NAMES_MEET = re.compile(r"(?<=[^\W\d_][^\W\dA-Z_]{2})(?<!Mac|Van|Del|Dal|Ben)(?<!Fitz)(?=[A-Z])")
# Web of Science takes the middle initials I and V for generations, as in "Bruni, V, Ada".
_MISPLACED_INITIAL = re.compile(r", ([IV]), (.+)|, ([^,]+), ([IV])$")
_WORD = r"[^\W\d_]++(?:[-'’.]++[^\W\d_]*+)*+"
_INVERTED = re.compile(
    rf"{_WORD}(?: {_WORD}){{0,4}}, {_WORD}(?: {_WORD}){{0,4}}|{_WORD} (?:[A-Z][a-z]?\.-?){{1,4}}"
)
_FACTS = ("full_names", "author_ids", "orcids", "named_ids", "groups", "author_addresses")
_MOST_COMPARED_LOOSELY = 50

Cells = Mapping[str, str]


def items_in(cell: str, separator: str = ";") -> list[str]:
    return [item for part in cell.split(separator) if (item := part.strip())] if cell else []


def addresses_in(cell: str) -> list[str]:
    """Return the paper's addresses, without the names that Web of Science puts before them."""
    return items_in(_NAMES_OF_ADDRESS.sub("", cell) if "[" in cell else cell)


def authors_of(
    cells: Cells, layout: Layout, *, firm_breaks: bool = False
) -> tuple[AuthorList, tuple[Author, ...]]:
    """Return the author list, and the people with an id who have no known place in it.

    `firm_breaks` says that other cells of the column part their names by more than commas.
    """
    ids = _ids_in_order(cells, layout)
    count = typed_number(cells.get("author_count", ""))
    cell = cells.get("authors", "")
    if cell and cells.keys().isdisjoint(_FACTS) and not _is_split_by_layout(cell, layout):
        authors = authors_in_cell(cell, firm_breaks=firm_breaks)
        if len(authors.people) in layout.author_limits:
            authors = replace(authors, complete=False)
        return _with_count(authors, count, firm=has_firm_breaks(cell)), ()
    names, sure, cell = _names(cells, layout, firm_breaks, len(ids[0]) if ids else 0)
    items = _with_facts(names, ids, cells, layout)
    groups = items_in(cells.get("groups", ""))
    if not names and not groups:
        # Beside named authors this is the body that issued the proceedings, and no co-author.
        groups = items_in(cells.get("issuing_body", ""))
    agreed = any(len(each) == len(names) for each in ids)
    most_ids = max((len(set(each)) for each in ids), default=0)
    whole = (sure or agreed) and most_ids <= len(names) and len(names) not in layout.author_limits
    authors = listed_authors(
        items,
        groups,
        whole=whole,
        cut=cut_by_excel(cell),
        guessed_ids=layout.id_scheme == "openalex",
        one_name_each=layout.one_name_each,
    )
    authors, unplaced = _with_other_ids(authors, [each for each in ids if len(each) != len(names)])
    if "named_ids" in cells:
        authors, unplaced = with_named_ids(authors, cells["named_ids"])
    if count == len(names) and authors.complete and not authors.groups:
        # SciVal prints and counts an author once for each address. Nobody is missing.
        return authors, unplaced
    return _with_count(authors, count, firm=True), unplaced


def listed_authors(
    items: Sequence[Printed],
    groups: Sequence[str] = (),
    *,
    whole: bool = True,
    cut: bool = False,
    guessed_ids: bool = False,
    one_name_each: bool = True,
) -> AuthorList:
    """Return the author list of a record that gives its names one by one."""
    if not groups and not cut and (people := _plain_people(items)):
        return AuthorList(people, complete=whole)
    authors = author_list(items, complete=whole, cut=cut, groups=groups, guessed_ids=guessed_ids)
    if one_name_each and not authors.cut and len(authors.people) == len(items) > 0:
        return replace(authors, complete=whole)  # An odd name is still one person.
    return authors


def wos_name(text: str) -> str:
    """Put back a middle initial that Web of Science has moved."""
    return _MISPLACED_INITIAL.sub(r", \2\3 \1\4", text) if text.count(",") == 2 else text


def _is_split_by_layout(cell: str, layout: Layout) -> bool:
    """Whether the layout tells where each name ends. People also retype an export with commas."""
    separated = layout.separator in cell or cell.count(",") < 2
    return layout.names_run_together or (layout.one_name_each and separated)


def _names(
    cells: Cells, layout: Layout, firm_breaks: bool, id_count: int
) -> tuple[list[str], bool, str]:
    """Return the fullest names, whether they are surely all, and the cell that they are from."""
    cell, full_cell = cells.get("authors", ""), cells.get("full_names", "")
    full = items_in(full_cell)
    if full and cell.count(";") + 1 == len(full) and not cut_by_excel(full_cell):
        return full, True, full_cell
    if not cell and not full:
        return items_in(cells.get("first_author", "")), False, ""
    if layout.names_run_together:
        short, sure = _names_run_together(cell), False
    elif _is_split_by_layout(cell, layout):
        short, sure = items_in(cell, layout.separator), True
    elif counted := _as_many_names(cell, id_count):
        short, sure = counted, True
    else:
        printed = read_cell(cell, firm_breaks=firm_breaks)
        short, sure = [*printed.names, *printed.groups, *["…"] * printed.cut], printed.is_clear
    if not full or (cut_by_excel(full_cell) and len(short) >= len(full)):
        return short, sure, cell
    # A group may be among the short names only, after the people.
    return full + short[len(full) :], sure or len(short) <= len(full), full_cell


def _as_many_names(cell: str, count: int) -> list[str]:
    """Split Scopus's "Bruni, A., Dalla, C." or "Bruni A., Dalla C." if that gives `count` names."""
    parts = items_in(cell, ";" if ";" in cell else ",")
    if len(parts) == count and all(" " in part for part in parts):
        return parts
    if len(parts) == 2 * count and ";" not in cell and all("." in part for part in parts[1::2]):
        return [", ".join(pair) for pair in zip(parts[::2], parts[1::2], strict=True)]
    return []


def _plain_people(items: Sequence[Printed]) -> tuple[Author, ...]:
    """Return the people if each item is plainly "Bruni, Ada" or "Bruni A.", and no id repeats.

    Nearly every row of a citation index is like this, and is read three times as fast this way.
    """
    ids = [each for item in items for each in item.ids]
    people = tuple(filter(None, map(_plain_person, items)))
    return people if len(people) == len(items) and len(set(ids)) == len(ids) else ()


@lru_cache(maxsize=1 << 15)
def _plain_person(item: Printed) -> Author | None:
    name = _plain_name(item.text, bool(item.ids))
    return Author(name, item.ids, item.affiliations) if name else None


@lru_cache(maxsize=1 << 16)
def _plain_name(text: str, has_id: bool) -> Name | None:
    if has_id and text.count(",") == 1:
        text = plain_text(text)
    elif not _INVERTED.fullmatch(text) or OMISSION.search(text):
        return None
    return None if is_organisation(text) else parse_name(text)


def _names_run_together(cell: str) -> list[str]:
    """Split "Ada BruniCarlo Dalla". Some joints cannot be seen, so there may be more names."""
    names: list[str] = []
    for piece in filter(None, _NAMES_MEET.split(cell)):
        if names and not (" " in piece and " " in names[-1]):
            names[-1] += piece
        else:
            names.append(piece)
    return names


def _ids_in_order(cells: Cells, layout: Layout) -> list[list[str]]:
    """Return a list of ids for each scheme. An empty text stands for an author who has none."""
    found = []
    scheme = layout.id_scheme
    if (cell := cells.get("author_ids")) and (pattern := _AUTHOR_IDS.get(scheme)):
        if scheme == "scopus":
            found.append([f"scopus:{each}" for each in pattern.findall(cell)])
        else:
            keys = ("".join(pattern.findall(item)) for item in cell.split(layout.separator))
            found.append([f"{scheme}:{key}" if key not in _NOBODY else "" for key in keys])
    if cell := cells.get("orcids"):
        numbers = map(orcid, cell.split(layout.separator))
        found.append([f"orcid:{number}" if number else "" for number in numbers])
    return found


def _with_facts(
    names: Sequence[str], ids: Sequence[Sequence[str]], cells: Cells, layout: Layout
) -> list[Printed]:
    """Give each name the ids and addresses that the other cells have for it."""
    aligned = [each for each in ids if len(each) == len(names)]
    items = []
    for at, (name, places) in enumerate(zip(names, _addresses(names, cells, layout), strict=True)):
        if layout.id_scheme == "wos":
            name = wos_name(name)
        text, bracket, number = name.rpartition(" (")
        if bracket and layout.id_scheme == "scopus" and number[:-1].isdecimal():
            items.append(Printed(text, (f"scopus:{number[:-1]}",), places))
        else:
            items.append(Printed(name, tuple([each[at] for each in aligned if each[at]]), places))
    return items


def _addresses(names: Sequence[str], cells: Cells, layout: Layout) -> list[tuple[str, ...]]:
    """Return the addresses of each name."""
    shared = cells.get("addresses", "")
    if cell := cells.get("author_addresses"):
        return _after_each_name(names, cell, addresses_in(shared))
    if "[" in shared:
        places: dict[str, list[str]] = defaultdict(list)
        for people, address in _NAMED_ADDRESS.findall(shared):
            for name in items_in(people):
                places[name].append(address.rstrip(". "))
        return [tuple(places.get(name, ())) for name in names]
    if len(own := cells.get("own_addresses", "").split(layout.separator)) == len(names):
        return [() if each.strip() in ("", "NA") else (each.strip(),) for each in own]
    # A record that does not link names to addresses is clear only if it has one author.
    return [tuple(addresses_in(shared)) if len(names) == 1 else ()] * len(names)


def _after_each_name(
    names: Sequence[str], cell: str, shared: Sequence[str]
) -> list[tuple[str, ...]]:
    """Read "Bruni A., Institute, Italy, College, France; Dalla, Carlo, College, France"."""
    items = cell.split("; ")
    if len(items) != len(names):
        items = _rejoined(items, names)
    found: list[tuple[str, ...]] = [()] * len(names)
    for at, (name, item) in enumerate(zip(names, items, strict=False)):
        family, _, rest = item.partition(", ")
        if name.startswith(f"{family},") or not family.endswith("."):
            rest = rest.partition(", ")[2]
        # Only commas part one author's addresses, so the paper's own list tells where each ends.
        own = [each for each in shared if each in rest] if len(shared) < 200 else []
        own = [each for each in own if not any(each in other != each for other in own)]
        if rest:
            found[at] = tuple(own) if len(", ".join(own)) == len(rest) else (rest,)
    return found


def _rejoined(items: Iterable[str], names: Sequence[str]) -> list[str]:
    """Mend the items of addresses that hold a semicolon. Each true item starts with its author."""
    joined: list[str] = []
    for item in items:
        following = names[len(joined)] if len(joined) < len(names) else "\0"
        if item.startswith(following.replace(",", " ").partition(" ")[0]):
            joined.append(item)
        elif joined:
            joined[-1] += f"; {item}"
    return joined if len(joined) == len(names) else []


def _with_other_ids(
    authors: AuthorList, columns: Sequence[Sequence[str]]
) -> tuple[AuthorList, tuple[Author, ...]]:
    """Apply ids that are not as many as the names, as where a group is among the names."""
    unplaced: list[Author] = []
    for ids in columns:
        people = authors.people
        if len(ids) == len(people) and not any(p.ids for p in people):
            placed = (_with_ids(p, [i]) if i else p for p, i in zip(people, ids, strict=True))
            authors = replace(authors, people=tuple(placed))
        else:
            known = {"", *(each for person in people for each in person.ids)}
            unplaced += [Author(Name("", ""), (i,)) for i in dict.fromkeys(ids) if i not in known]
    return authors, tuple(unplaced)


def with_named_ids(authors: AuthorList, cell: str) -> tuple[AuthorList, tuple[Author, ...]]:
    """Give each id in "Bruni, Ada/A-1234-2008; ..." to the one author who fits its name best.

    Also return the ids that no one author can be given.
    """
    profiles: dict[str, list[str]] = defaultdict(list)
    for name, researcher, number in _NAMED_ID.findall(cell):
        if key := f"researcherid:{researcher.upper()}" if researcher else _orcid_id(number):
            profiles[name.strip()].append(key)
    if not profiles:
        return authors, ()
    people = list(authors.people)
    unplaced: list[Author] = []
    spelled = [person.name for person in people]
    index: dict[str, list[int]] = defaultdict(list)
    strangers: list[Author] = []
    for text, ids in profiles.items():
        name = parse_name(text)
        places = [at for at, each in enumerate(spelled[:_MOST_COMPARED_LOOSELY]) if each == name]
        if not places or len(spelled) > _MOST_COMPARED_LOOSELY:
            places = _best_fitting(name, spelled, index)
        if len(places) == 1:
            people[places[0]] = _with_ids(people[places[0]], ids)
        else:
            (unplaced if places else strangers).append(Author(name, tuple(dict.fromkeys(ids))))
    for stranger in strangers:
        # The person is surely one of the authors, so a loose likeness to only one is enough.
        few = people if len(people) <= _MOST_COMPARED_LOOSELY else ()
        places = [at for at, person in enumerate(few) if resembles(stranger.name, person.name)]
        if len(places) == 1 and not _has_other_id(people[places[0]], stranger.ids):
            people[places[0]] = _with_ids(people[places[0]], stranger.ids)
        else:
            unplaced.append(stranger)
    # A profile may list a relative's id too. The record does not say which of the two owns it.
    holders = Counter(each for person in people for each in person.ids)
    for at, person in enumerate(people):
        if shared := tuple([each for each in person.ids if holders[each] > 1]):
            own = tuple([each for each in person.ids if each not in shared])
            people[at] = Author(person.name, own, person.affiliations)
            unplaced.append(Author(person.name, shared))
    return replace(authors, people=tuple(people)), tuple(unplaced)


def _best_fitting(name: Name, names: Sequence[Name], index: dict[str, list[int]]) -> list[int]:
    """Return the places of the names that fit best. `index` is filled on the first call."""
    for at, each in enumerate(() if index else names):
        for key in _keys(each):
            index[key].append(at)
    near = {at for key in _keys(name) for at in index.get(key, ())}
    fits = {at: found for at in near if (found := _fit(name, names[at]))}
    best = max(fits.values(), default=None)
    return [at for at, found in fits.items() if found == best]


_fit = lru_cache(maxsize=1 << 16)(fit)
_keys = lru_cache(maxsize=1 << 16)(blocking_keys)


@lru_cache(maxsize=1 << 16)
def _orcid_id(text: str) -> str | None:
    return (number := orcid(text)) and f"orcid:{number}"


def _with_ids(person: Author, ids: Iterable[str]) -> Author:
    return Author(person.name, tuple(dict.fromkeys((*person.ids, *ids))), person.affiliations)


def _has_other_id(person: Author, ids: Iterable[str]) -> bool:
    schemes = {each.partition(":")[0] for each in ids if each not in person.ids}
    return any(each.partition(":")[0] in schemes for each in person.ids)


def _with_count(authors: AuthorList, count: int | None, *, firm: bool) -> AuthorList:
    """Apply the row's own number of authors. `firm` says that the names cannot be split wrongly."""
    named = len(authors.people)
    if not count or authors.groups:
        return authors
    if count < named:
        # Commas may have cut names in two, so only the stated number of them is certain.
        return authors if firm else replace(authors, people=authors.people[:count], complete=False)
    if count == named:
        return authors if authors.cut else replace(authors, complete=True)
    # Publish or Perish counts the ellipsis as one author, and people copy that column.
    if authors.cut and count == named + 1:
        return authors
    return replace(authors, complete=False, stated_count=count)
