"""Read single values out of the fields of a record: text, numbers, years, ISSNs and work types.

The functions named `typed_*` also accept the forms that people and spreadsheets put in cells.
"""

import html
import re
import unicodedata
from collections.abc import Iterable
from datetime import date, timedelta
from functools import lru_cache

from byline.names.folding import fold, words
from byline.records import Kind, OpenAccess

_BLOCKS = "p|br|div|li|ul|ol|h[1-6]|title|sec|abstract|list|list-item|tr|td|table"
_INLINE = (
    "a|b|i|u|em|strong|sub|sup|inf|span|font|small|big|tt|sc|scp|ovl|italic|bold|underline|"
    "monospace|roman|overline|named-content|styled-content|ext-link|uri|xref|img|formula|tex|"
    "tex-math|inline-formula|inline-graphic|alternatives|math|semantics|annotation|"
    "m(?:i|n|o|s|row|sub|sup|subsup|frac|sqrt|root|text|style|space|over|under|underover|fenced|"
    "multiscripts|prescripts|padded|table|tr|td)|none"
)
# Only known or prefixed tags with valid attributes are markup: "a<b and c>d" is mathematics.
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>"""
_BLOCK_TAG = re.compile(rf"</?(?:\w+:)?(?:{_BLOCKS}){_ATTRIBUTES}", re.I)
_INLINE_TAG = re.compile(rf"</?(?:[a-z]\w*:[\w-]+|{_INLINE}){_ATTRIBUTES}|<!\[CDATA\[|\]\]>", re.I)
# MathML can repeat a formula in TeX.
_ANNOTATION = re.compile(r"<((?:\w+:)?annotation)\b[^<>]*>[^<]*</\1>", re.I)
# html.unescape alone would read the "&not" of "R&notes" as an entity.
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,31});")
# Joiners (U+200C, U+200D) stay: Persian and Indic spelling needs them.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e"
    "\u2060-\u2069\ufeff\ud800-\udfff\ufffe\uffff]"
)
_YEAR = re.compile(r"(?<!\d)(?:1[4-9]|2[01])\d\d(?!\d)")
_THOUSANDS = re.compile(r"[,.'’٬ ](?=\d{3})")


def plain_text(text: str | None) -> str:
    """Return the text on one line, without tags, entities or unprintable characters."""
    if not text:
        return ""
    if "&" in text:
        # Publishers often escape twice: "&amp;lt;i&amp;gt;".
        text = _ENTITY.sub(_unescape, _ENTITY.sub(_unescape, text))
    if "<" in text:
        text = _INLINE_TAG.sub("", _BLOCK_TAG.sub(" ", _ANNOTATION.sub("", text)))
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)  # A Mac may save an accent apart from its letter.
    if not text.isprintable():
        text = _UNPRINTABLE.sub("", text)
    elif "  " not in text:
        return text.strip()
    return " ".join(text.split())


def plain_texts(texts: Iterable[str | None]) -> tuple[str, ...]:
    """Apply `plain_text` to each text, and drop empty and repeated results."""
    return tuple(dict.fromkeys(filter(None, map(plain_text, texts))))


def first_text(texts: Iterable[str | None]) -> str | None:
    """Return the first text that is not empty after `plain_text`."""
    return next(filter(None, map(plain_text, texts)), None)


def year_in(text: str | None) -> int | None:
    """Return the first year in a date of any format."""
    match = _YEAR.search(text or "")
    return int(match[0]) if match else None


def printed_number(text: str | None) -> int | None:
    """Parse a count that is printed in digits, with any language's thousands separator."""
    digits = _THOUSANDS.sub("", plain_text(text))
    return int(digits) if digits.isdecimal() and len(digits) < 10 else None


def page_range(first: str | None, last: str | None) -> str:
    return "-".join(plain_texts((first, last))) if first else ""


def _unescape(match: re.Match[str]) -> str:
    return html.unescape(match[0])


_AUTHORED = ("monograph",)
_EDITED = ("edited-book", "edited-volume", "edbook", "editorship", "proceedings")
AUTHORED_OR_EDITED = "authored-or-edited-book"
"""The type that Byline's exports give a book if it is unknown whether the book is edited."""

# A record with several types takes the first of these: a letter is also a "journal article".
_SERVICE_TYPE_WORDS = {
    Kind.ERRATUM: "erratum published-erratum correction retraction retraction-of-publication "
    "retraction-notice expression-of-concern",
    Kind.PREPRINT: "preprint posted-content working-paper informal-and-other-publications",
    Kind.EDITORIAL: "editorial",
    Kind.LETTER: "letter comment lettersandcomments",
    Kind.ABSTRACT: "abstract conference-abstract meeting-abstract conference-poster",
    Kind.CONFERENCE: "conference conference-paper proceedings-article inproceedings "
    "conference-and-workshop-papers",
    Kind.REVIEW: "review review-article systematic-review",
    Kind.THESIS: "thesis dissertation dissertation-thesis phdthesis mastersthesis",
    Kind.CHAPTER: "book-chapter book-section book-part booksection incollection reference-entry "
    "encyclopedia-entry dictionary-entry parts-in-books-or-collections",
    Kind.ARTICLE: "article journal-article journalarticle journal-articles research-article "
    "data-paper software-paper case-reports casereport clinicaltrial metaanalysis study",
    Kind.BOOK: " ".join(["book reference-book books-and-theses", *_AUTHORED, *_EDITED]),
    Kind.REPORT: "report technical-report activity-report note",
    Kind.DATASET: "dataset data-set database data data-and-artifacts",
    Kind.SOFTWARE: "software",
    Kind.PATENT: "patent",
}
_KINDS = {word: kind for kind, text in _SERVICE_TYPE_WORDS.items() for word in text.split()}
_PRECEDENCE = [*_SERVICE_TYPE_WORDS, Kind.OTHER]


def kind_of(*types: str | None) -> Kind:
    """Return the kind for a service's type words, such as "journal-article" or "BOOK_CHAPTER"."""
    kinds = [_KINDS.get(word, Kind.OTHER) for word in _normalised(types)]
    return min(kinds, key=_PRECEDENCE.index, default=Kind.UNKNOWN)


def edited_volume(*types: str | None, authors: bool = False, editors: bool = False) -> bool | None:
    """Return whether a book is an edited volume, or None if its record is silent or says both.

    `authors` and `editors` say whether the record names any, if its source keeps the two apart.
    """
    named = set(_normalised(types))
    if kind_of(*named & _KINDS.keys()) is not Kind.BOOK or AUTHORED_OR_EDITED in named:
        return None
    edited = editors or not named.isdisjoint(_EDITED)
    authored = authors or not named.isdisjoint(_AUTHORED)
    return None if edited == authored else edited


def _normalised(types: Iterable[str | None]) -> list[str]:
    return [word.strip().lower().replace("_", "-").replace(" ", "-") for word in types if word]


BLANKS = frozenset(
    {"", "-", "--", "–", "—", "/", "?", "n/a", "n.a.", "na", "#n/a", "n.d.", "nd", "k.a."}
    | {"none", "null", "nan"}
)
"""What people and programs write in a cell that has no value, in lower case."""

_WHOLE = re.compile(r"\+?(\d{1,9})(?:[.,]0{1,2}|[.,]0{4,})?\*?")
_GROUPED = re.compile(r"\d{1,3}([\s'’])\d{3}(?:\1\d{3})?|\d{1,3}([.,])\d{3}\2\d{3}")
_GROUPED_WITH_DECIMALS = re.compile(r"(\d{1,3}(?:[.,\s'’]\d{3})+)[.,]0{1,2}")
_ONE_SEPARATOR = re.compile(r"[1-9]\d{0,2}[.,](?!000)\d{3}")
_RATIO = re.compile(r"\d{1,9}(?:[.,]\d{1,20})?(?:[eE]-\d\d?)?")
_BARE_DATE = re.compile(r"(?<=\d{4})[01]\d[0-3]\d(?!\d)")
_GROUPED_YEAR = re.compile(r"([12])[.,\s'’](\d{3})")
_DAY_NUMBERS = range(21_000, 55_000)
"""A spreadsheet shows a date that has lost its format as a number in this range."""
_ISSN = re.compile(r"(?<![\w-])(\d{4})-?(\d{3}[\dX])(?![\w-])")
_TYPE_CODE = re.compile(r"^\d[\d.]*[A-Za-z]?\b|\([^()]*\)")
"""Matches the code in "03A-Articolo su rivista", and remarks in brackets."""
_ISBN = re.compile(r"(?<!\w)(?:97[89])?\d{9}[\dX](?!\w)")
_ISO_DATE = re.compile(r"(\d{4})[-/](\d\d?)(?:[-/](\d\d?))?(?!\d)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAMED_MONTH = re.compile(
    rf"(?:\b(\d\d?)[ -])?\b({'|'.join(_MONTHS)})[a-z]*\.?(?: (\d\d?)\b)?", re.IGNORECASE
)

# The type words of exports, BibTeX, RIS and CSL that the services do not use.
_EXPORT_TYPE_WORDS = {
    Kind.ARTICLE: """article journal, jour, ejour, art, article in press, articolo,
        articolo in rivista, articolo su rivista, article dans une revue, ieee journals,
        ieee magazines, ieee early access articles, iet journals""",
    Kind.REVIEW: "short survey",
    Kind.CONFERENCE: """proceedings paper, paper conference, conf, cpaper, comm, ieee conferences,
        iet conferences, conference proceedings article, conference contribution,
        contributo in atti di convegno""",
    Kind.BOOK: "ebook, ouv, monografia o trattato scientifico",
    Kind.CHAPTER: "chapter, inbook, chap, echap, couv, contributo in volume",
    Kind.THESIS: "thes, these, doctoral thesis, tesi di dottorato",
    Kind.REPORT: "techreport, rprt",
    Kind.EDITORIAL: "editorial material",
    Kind.ABSTRACT: "abst, poster, abstract in rivista, abstract in atti di convegno",
    Kind.SOFTWARE: "comp",
    Kind.PATENT: "pat",
    Kind.OTHER: "other, note, book review, review book, news item, conference review",
}
_EXPORT_KINDS = {
    word.strip(): kind for kind, text in _EXPORT_TYPE_WORDS.items() for word in text.split(",")
}


def typed_number(text: str) -> int | None:
    """Parse "12", "12.0", "1 234" or "1,234,567". "1.234" is ambiguous and gives None."""
    if match := _WHOLE.fullmatch(text):
        return int(match[1])
    if _GROUPED.fullmatch(text):
        return _digits(text)
    match = _GROUPED_WITH_DECIMALS.fullmatch(text[:20])
    return _digits(match[1]) if match else None


def typed_thousands(text: str) -> int | None:
    """Parse "1.234" or "1,234" as 1234. "12.000" may be 12 or 12000, so it gives None."""
    return _digits(text) if _ONE_SEPARATOR.fullmatch(text) else None


def typed_ratio(text: str) -> float | None:
    """Parse a number that is not negative, with a decimal point or comma, such as "1,25"."""
    return float(text.replace(",", ".")) if _RATIO.fullmatch(text) else None


def typed_year(text: str) -> int | None:
    """Return the year of a date in any order, or of a year that is printed as "2,019"."""
    text = unicodedata.normalize("NFKC", text)
    if grouped := _GROUPED_YEAR.match(text):
        text = f"{grouped[1]}{grouped[2]}{text[grouped.end() :]}"
    if len(text) == 5 and text.isdecimal() and int(text) in _DAY_NUMBERS:
        return (date(1899, 12, 30) + timedelta(int(text))).year
    return year_in(text) or year_in(_BARE_DATE.sub("", text))


def typed_date(text: str, year: int | None = None) -> str | None:
    """Return "2021-03-09" or "2021-03" for an ISO date, or for one whose month is in English.

    `year` completes a date such as "MAR 9". "03/09/2021" is ambiguous and gives None.
    """
    if match := _ISO_DATE.match(text):
        year, month, day = int(match[1]), int(match[2]), match[3]
    elif match := _NAMED_MONTH.search(text):
        year, month = year_in(text) or year, _MONTHS.index(match[2].lower()) + 1
        day = match[1] or match[3]
    else:
        return None
    try:
        return date(year or 0, month, int(day or 1)).isoformat()[: 10 if day else 7]
    except ValueError:
        return None


@lru_cache(maxsize=1024)
def open_access_route(text: str) -> OpenAccess | None:
    """Read a status such as "closed", "true" or "All Open Access; Hybrid Gold Open Access"."""
    named = words(text)
    if not named:
        return None
    if named[0] in ("false", "no", "non", "not", "0", "restricted", "embargoed"):
        return OpenAccess.CLOSED
    if route := next((route for route in OpenAccess if route.value in named), None):
        return route
    return OpenAccess.OPEN if named[0] in ("true", "yes", "oui", "1", "oa") else None


def isbns_in(text: str) -> tuple[str, ...]:
    """Return each ISBN in the text, without hyphens."""
    return tuple(dict.fromkeys(_ISBN.findall(text.upper().replace("-", ""))))


@lru_cache(maxsize=1024)
def typed_kind(text: str) -> Kind:
    """Return the first kind that is named in a text such as "Article; Early Access"."""
    for word in filter(None, map(fold, _TYPE_CODE.sub("", text).split(";"))):
        if word in _EXPORT_KINDS:
            return _EXPORT_KINDS[word]
        if (kind := kind_of(word)) is not Kind.OTHER:
            return kind
    return Kind.UNKNOWN


def issns_in(text: str) -> tuple[str, ...]:
    """Return each ISSN in the text, written with its hyphen."""
    if text.isdecimal() and 4 < len(text) < 8:
        text = text.zfill(8)  # A spreadsheet drops the leading zeros.
    return tuple({f"{a}-{b}": None for a, b in _ISSN.findall(text.upper())})


def _digits(text: str) -> int:
    return int("".join(filter(str.isdecimal, text)))
