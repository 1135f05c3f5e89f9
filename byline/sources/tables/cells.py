"""Numbers, years and kinds of work, as exports and typists write them."""

import re
from datetime import date, timedelta
from functools import lru_cache

from byline.names.folding import fold
from byline.records import Kind
from byline.sources import fields

BLANKS = frozenset(
    {"", "-", "--", "–", "—", "/", "?", "n/a", "n.a.", "na", "#n/a", "n.d.", "nd", "k.a."}
    | {"none", "null", "nan"}
)
"""What people and programs write, in lower case, in a cell that has no value."""

_WHOLE = re.compile(r"\+?(\d{1,9})(?:[.,]0{1,2}|[.,]0{4,})?\*?")
_GROUPED = re.compile(r"\d{1,3}([\s'’])\d{3}(?:\1\d{3})?|\d{1,3}([.,])\d{3}\2\d{3}")
_GROUPED_WITH_DECIMALS = re.compile(r"(\d{1,3}(?:[.,\s'’]\d{3})+)[.,]0{1,2}")
_ONE_MARK = re.compile(r"[1-9]\d{0,2}[.,](?!000)\d{3}")
_BARE_DATE = re.compile(r"(?<=\d{4})[01]\d[0-3]\d(?!\d)")
_GROUPED_YEAR = re.compile(r"([12])[.,\s'’](\d{3})")
_DAY_NUMBERS = range(21_000, 55_000)
"""How a spreadsheet shows a date that has lost its format."""
_ISSN = re.compile(r"(?<![\w-])(\d{4})-?(\d{3}[\dX])(?![\w-])")

# What exports, BibTeX, RIS and CSL call a work, where the services have no such word.
_KIND_WORDS = {
    Kind.ARTICLE: "article journal, jour, ejour, article in press, articolo, articolo in rivista",
    Kind.REVIEW: "short survey",
    Kind.CONFERENCE: "proceedings paper, paper conference, conf, cpaper",
    Kind.BOOK: "ebook",
    Kind.CHAPTER: "chapter, inbook, chap, echap",
    Kind.THESIS: "thes",
    Kind.REPORT: "techreport, rprt",
    Kind.EDITORIAL: "editorial material",
    Kind.ABSTRACT: "abst",
    Kind.SOFTWARE: "comp",
    Kind.PATENT: "pat",
    Kind.OTHER: "other, note, book review, review book, news item, conference review",
}
_KINDS = {word: kind for kind, words in _KIND_WORDS.items() for word in words.split(", ")}


def whole_number(text: str) -> int | None:
    """The number in "12", "12.0", "1 234" or "1,234,567". None for "1.234"."""
    if match := _WHOLE.fullmatch(text):
        return int(match[1])
    if _GROUPED.fullmatch(text):
        return _digits(text)
    match = _GROUPED_WITH_DECIMALS.fullmatch(text[:20])
    return _digits(match[1]) if match else None


def thousands(text: str) -> int | None:
    """The one whole number that "1.234" or "1,234" can be. "12.000" can be two, and gives None."""
    return _digits(text) if _ONE_MARK.fullmatch(text) else None


def year_in(text: str) -> int | None:
    """The year of a date in any order, or of a year that a spreadsheet printed as "2,019"."""
    if grouped := _GROUPED_YEAR.match(text):
        text = f"{grouped[1]}{grouped[2]}{text[grouped.end() :]}"
    if len(text) == 5 and text.isdecimal() and int(text) in _DAY_NUMBERS:
        return (date(1899, 12, 30) + timedelta(int(text))).year
    return fields.year_in(text) or fields.year_in(_BARE_DATE.sub("", text))


@lru_cache(maxsize=1024)
def kind_in(text: str) -> Kind:
    """The first kind named in a text such as "Article; Early Access"."""
    for word in filter(None, map(fold, text.split(";"))):
        if word in _KINDS:
            return _KINDS[word]
        if (kind := fields.kind_of(word)) is not Kind.OTHER:
            return kind
    return Kind.UNKNOWN


def issns_in(text: str) -> tuple[str, ...]:
    """Each ISSN, with its hyphen."""
    if text.isdecimal() and 4 < len(text) < 8:
        text = text.zfill(8)  # A spreadsheet drops the leading zeros.
    return tuple({f"{a}-{b}": None for a, b in _ISSN.findall(text.upper())})


def _digits(text: str) -> int:
    return int("".join(filter(str.isdecimal, text)))
