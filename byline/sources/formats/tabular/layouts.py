"""Load the descriptions of exported tables, and work out what each column of a table holds."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import Literal

from byline.names.folding import word_set, words
from byline.sources.tables.reader import heading_key

JOINED_FIELDS = word_set("named_ids issn isbn keywords database")
"""Several columns of these fields are read together. For the others, the first filled one wins."""


@dataclass(frozen=True, kw_only=True)
class Layout:
    """How one program writes its table of papers."""

    name: str
    source: str
    signs: Sequence[str]
    """Sets of headings, joined by "+". A table with all the headings of one set has this layout."""
    opening: str = ""
    """A table that starts with these headings, in this order, has this layout too."""
    preamble: str = ""
    """So has a table if this pattern is found in the rows above its header."""
    numbered_headings: bool = False
    """Whether a heading may carry its column's number, as in "1 Title" or "Title-1"."""
    headings: Mapping[str, str] = field(default_factory=dict)
    ignored: str = ""
    """Headings that are never read, because they mislead or hold nothing of use."""
    refusal: str = ""
    """What the table is, and what to do instead, if it holds no papers."""
    id_scheme: str = ""
    separator: str = ";"
    """What parts the values in a cell."""
    missing: Sequence[str] = ()
    """What the program writes in place of a value, besides the usual marks such as "-"."""
    one_name_each: bool = False
    """Whether the separator always parts the authors, so that a comma is inside a name."""
    names_run_together: bool = False
    author_limits: Sequence[int] = ()
    """The lengths at which the program cuts an author list without a mark."""
    blank_is_zero: bool = False
    """Whether a blank count means no citations, in a file that never writes 0."""
    blank_is_closed: bool = False
    """Whether a blank cell of open access means closed, in a file that fills some."""
    percentile: Literal["share", "low is best", "either way"] = "share"
    yearly_citations: bool = False
    """Whether a column that is headed by a year holds the citations received in that year."""
    stated_total: str = ""
    """A pattern for the number of records, in the rows above the header."""
    footer: str = "©"
    """A pattern for the start of the notes below the papers."""


@cache
def layouts() -> dict[str, Layout]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: Layout(name=name, **entry) for name, entry in entries.items()}


@cache
def _keys(headings: str, separator: str = ";") -> tuple[str, ...]:
    return tuple([heading_key(each) for each in headings.split(separator) if each.strip()])


@cache
def known_headings(*fields: str) -> frozenset[str]:
    """Return the keys of every layout's headings for these fields, or for all fields."""
    return frozenset(
        key
        for layout in layouts().values()
        for name, headings in layout.headings.items()
        if not fields or name in fields
        for key in _keys(headings)
    )


@cache
def needed_headings() -> frozenset[str]:
    """Return the keys of which a header needs one: the titles, and those that mark a summary."""
    keys = set(known_headings("title"))
    for layout in layouts().values():
        if layout.refusal:
            keys.update(key for sign in layout.signs for key in _keys(sign, "+") if len(key) > 12)
        if layout.numbered_headings:
            titles = product(_keys(layout.headings["title"])[:1], range(30))
            keys.update(each for key, n in titles for each in (f"{n}{key}", f"{key}{n}"))
    return frozenset(keys)


def _keys_in(layout: Layout, headings: Iterable[str]) -> tuple[str, ...]:
    if layout.numbered_headings:
        headings = (_COLUMN_NUMBER.sub("", heading) for heading in headings)
    return tuple(map(_heading_key, headings))


def layout_of(headings: Sequence[str], preamble: str = "") -> Layout:
    for layout in layouts().values():
        keys, opening = _keys_in(layout, headings), _keys(layout.opening)
        if (
            (opening and keys[: len(opening)] == opening)
            or (layout.preamble and re.search(layout.preamble, preamble, re.MULTILINE))
            or any(set(keys).issuperset(_keys(sign, "+")) for sign in layout.signs)
        ):
            return layout
    return layouts()["spreadsheet"]


_heading_key = lru_cache(maxsize=1 << 10)(heading_key)
_COLUMN_NUMBER = re.compile(r"^\d[\d.]* |-\d+$")
_COUNTERS = re.compile(
    r"\b(?:(?P<scopus>scopus)|(?P<wos>wos|isi|web of science|webofscience)"
    r"|(?P<semanticscholar>semantic ?scholar)|(?P<scholar>(?:google ?)?scholar|gs)"
    r"|(?P<openalex>open ?alex)|(?P<crossref>crossref)|(?P<dimensions>dimensions))\b"
)
_CAMEL_CASE = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_COUNT_FILLERS = word_set("in by from on at of di nr n no num number numero count total totale")
_CITATION_WORD = re.compile(r"cit(?:ation|ed|es|ing|az|ac|as$|at)|zitat|zitier|cytow|tsitir|z9$")
_AUTHOR_WORD = re.compile(
    r"(?:co|mit|wspol|so)?(?:authors?|aut(?:ore?|ori|oren|ores|orzy|eurs?)|avtory?)$"
    r"|contributors?$|creators?$|writers?$"
)
# With one of these words, a heading is about the authors or some of them, and hides no names.
_ABOUT_AUTHORS = word_set(
    """keywords id ids orcid affiliation affiliations address addresses email mail country countries
    position order rank role corresponding first last senior internal staff our interni count
    number no nr numero gender book per"""
)
_NUMBERED = re.compile(r"(\D+)(\d{1,3})")


@dataclass(frozen=True, slots=True)
class LayoutColumns:
    """What each column of one table holds. Columns are given by their positions."""

    layout: Layout
    headings: Sequence[str]
    fields: Mapping[str, Sequence[int]]
    counts: Mapping[str, int]
    """The column of citation counts for each source that the table gives counts of."""
    numbered_authors: Sequence[int]
    """The columns "Author 1", "Author 2" and so on."""
    years: Mapping[int, int]
    """The column of the citations that were received in each year."""
    unread: Sequence[int]

    def unread_counts(self) -> list[str]:
        """Return the unread headings that seem to be of citation counts."""
        unread = (self.headings[at] for at in self.unread)
        return [each for each in unread if any(map(_CITATION_WORD.match, words(each)))]

    def unread_authors(self) -> list[str]:
        """Return the unread headings that seem to be of authors' names."""
        unread = ((self.headings[at], words(self.headings[at])) for at in self.unread)
        return [
            heading
            for heading, named in unread
            if any(map(_AUTHOR_WORD.match, named)) and _ABOUT_AUTHORS.isdisjoint(named)
        ]


def match_columns(headings: Sequence[str], layout: Layout) -> LayoutColumns:
    """Find each field's columns, under the layout's own headings or else under the usual ones."""
    keys = _keys_in(layout, headings)
    free = {at for at, key in enumerate(keys) if key and key not in _keys(layout.ignored)}
    fields: dict[str, list[int]] = {}

    def under(wanted: str) -> list[int]:
        found = [at for key in dict.fromkeys(_keys(wanted)) for at in order if keys[at] == key]
        return [at for at in found if at in free]

    # A bare "Citations" comes before one with an aside, such as "(last 5 years)".
    order = sorted(free, key=lambda at: ("(" in headings[at], at))
    general = layouts()["spreadsheet"]
    counts: dict[str, int] = {}
    if layout is general or "citations" not in layout.headings:
        for at in sorted(free):
            if (source := _counter_of(headings[at])) and source not in counts:
                counts[source] = at
        free -= set(counts.values())
    if layout is not general:
        own = {name: under(each) for name, each in layout.headings.items()}
        fields |= {name: found for name, found in own.items() if found}
        free -= {at for found in own.values() for at in found}
    for name, each in general.headings.items():
        if name not in fields and not (name == "citations" and counts) and (found := under(each)):
            fields[name] = found[:1]
            free.remove(found[0])
    if cited := fields.pop("citations", None):
        free.update(cited[1:])
        source = _counter_of(headings[cited[0]])
        counts[source or ("spreadsheet" if layout.name == "scholar_csv" else layout.source)] = (
            cited[0]
        )
    numbered = [] if "authors" in fields else _numbered_authors(keys, free)
    yearly = (at for at in free if layout.yearly_citations and headings[at].isdecimal())
    years = {int(headings[at]): at for at in sorted(yearly)}
    unread = sorted(free - {*numbered, *years.values()})
    return LayoutColumns(layout, headings, fields, counts, numbered, years, unread)


def _counter_of(heading: str) -> str | None:
    """Return the source that a heading such as "Citations (Scopus)" or "WoS cites" names."""
    text = " ".join(words(_CAMEL_CASE.sub(" ", heading)))
    if not (counter := _COUNTERS.search(text)):
        return None
    rest = (text[: counter.start()] + text[counter.end() :]).split()
    counts = _keys(layouts()["spreadsheet"].headings["citations"])
    bare = "".join(word for word in rest if word not in _COUNT_FILLERS)
    return counter.lastgroup if "".join(rest) in counts or bare in counts else None


def _numbered_authors(keys: Sequence[str], free: Iterable[int]) -> list[int]:
    authors = _keys(layouts()["spreadsheet"].headings["authors"])
    parts = ((_NUMBERED.fullmatch(keys[at]), at) for at in free)
    return [at for _, at in sorted((int(m[2]), at) for m, at in parts if m and m[1] in authors)]
