"""Write listings as BibTeX and CSL-JSON, with their full author lists."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from urllib.parse import quote

from byline.names.folding import words
from byline.names.parsing import Name
from byline.records import AuthorList, Kind, Listing
from byline.sources.fields import AUTHORED_OR_EDITED, typed_kind
from byline.sources.formats import note_fields
from byline.sources.formats.bibtex_syntax import to_latex

# BibTeX's entry type and its field for the venue, then CSL's type.
_TYPES = {
    Kind.CONFERENCE: ("inproceedings", "booktitle", "paper-conference"),
    Kind.BOOK: ("book", "howpublished", "book"),
    Kind.CHAPTER: ("incollection", "booktitle", "chapter"),
    Kind.PREPRINT: ("misc", "howpublished", "article"),
    Kind.THESIS: ("phdthesis", "school", "thesis"),
    Kind.REPORT: ("techreport", "institution", "report"),
    Kind.DATASET: ("misc", "howpublished", "dataset"),
    Kind.SOFTWARE: ("misc", "howpublished", "software"),
    Kind.PATENT: ("misc", "howpublished", "patent"),
    Kind.OTHER: ("misc", "howpublished", "document"),
    Kind.UNKNOWN: ("misc", "howpublished", "document"),
}
_IN_JOURNAL = ("article", "journal", "article-journal")
_NEEDS_BRACES = re.compile(r",|\band\b", re.IGNORECASE)
_URL_SAFE = "!#$%&'()*+,-./:;<=>?@[]_~"


def to_bibtex(listings: Iterable[Listing], notes: Iterable[str] = ()) -> str:
    """Write BibTeX. A group author is put in braces, and a cut list ends in "and others".

    `notes` has a remark, or an empty text, for each listing.
    """
    return "".join(bibtex_pieces(listings, notes))


def bibtex_pieces(listings: Iterable[Listing], notes: Iterable[str] = ()) -> Iterator[str]:
    """Yield the text of `to_bibtex` one entry at a time."""
    for place, each in enumerate(_keyed(listings, notes)):
        yield "\n" * bool(place) + _entry(*each)


def to_csl_json(listings: Iterable[Listing], notes: Iterable[str] = ()) -> str:
    """Write a CSL-JSON array. Group authors and the "et al." of a cut list are literal names."""
    items = [_item(*each) for each in _keyed(listings, notes)]
    return json.dumps(items, ensure_ascii=False, indent=2) + "\n"


def _keyed(listings: Iterable[Listing], notes: Iterable[str]) -> Iterator[tuple[str, Listing, str]]:
    """Give each listing a distinct key, such as "bruni2020graphs" or "bruni2020graphs-2"."""
    used: Counter[str] = Counter()
    for listing, note in zip(listings, chain(notes, repeat("")), strict=False):
        people = listing.authors.people
        family = "".join(words(people[0].name.family)) if people else ""
        word = next((word for word in words(listing.title) if len(word) > 3), "")
        key = f"{family[:30]}{listing.year or ''}{word[:30]}" or "work"
        used[key] += 1
        yield key if used[key] == 1 else f"{key}-{used[key]}", listing, note


def _own_id(listing: Listing, scheme: str) -> str:
    return next((i.partition(":")[2] for i in listing.ids if i.startswith(f"{scheme}:")), "")


def _genre(listing: Listing, written_type: str) -> str:
    """Return the listing's kind if the format's own type does not already express it."""
    if (kind := listing.kind) is Kind.BOOK and listing.edited is not False:
        return "edited-book" if listing.edited else AUTHORED_OR_EDITED
    return "" if kind in (Kind.UNKNOWN, typed_kind(written_type)) else kind.value


def _entry(key: str, listing: Listing, note: str) -> str:
    kind, venue_field, _ = _TYPES.get(listing.kind, _IN_JOURNAL)
    arxiv = _own_id(listing, "arxiv")
    text = {
        venue_field: listing.venue,
        "year": listing.year,
        "volume": listing.volume,
        "pages": listing.pages and re.sub("-+", "--", listing.pages),
        "issn": ", ".join(listing.issn),
        "type": _genre(listing, kind),
        "pmid": _own_id(listing, "pmid"),
        "eprint": arxiv,
        "note": note,
        "archiveprefix": arxiv and "arXiv",
        note_fields.FIELD: note_fields.marks_of(listing.authors),
    }
    fields = {
        "author": " and ".join(_bibtex_names(listing.authors)),
        # The second pair of braces keeps a style from changing the letter case.
        "title": f"{{{to_latex(listing.title)}}}",
        **{name: to_latex(str(value)) for name, value in text.items() if value},
        # Styles print these two verbatim, so what could end the field is percent-encoded.
        "doi": quote(listing.doi or "", _URL_SAFE),
        "url": quote(listing.urls[0], _URL_SAFE) if listing.urls else "",
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{kind}{{{key},\n{lines}}}\n"


def _bibtex_names(authors: AuthorList) -> Iterator[str]:
    for person in authors.people:
        name = person.name
        parts = (name.family, name.suffix, name.given) if name.suffix else (name.family, name.given)
        if len(parts) == 2 and not name.given and name.family.isalpha():
            yield name.family
        else:
            yield ", ".join(map(_name_part, parts))
    yield from (f"{{{to_latex(group)}}}" for group in authors.groups)
    if authors.cut:
        yield "others"


def _name_part(text: str) -> str:
    return f"{{{to_latex(text)}}}" if not text or _NEEDS_BRACES.search(text) else to_latex(text)


def _item(key: str, listing: Listing, note: str) -> dict[str, object]:
    authors = listing.authors
    kind = _TYPES.get(listing.kind, _IN_JOURNAL)[2]
    literals = (*authors.groups, "et al.") if authors.cut else authors.groups
    marks, arxiv = note_fields.marks_of(authors), _own_id(listing, "arxiv")
    item = {
        "id": key,
        "type": kind,
        "genre": _genre(listing, "" if kind == "article" else kind),
        "title": listing.title,
        "author": [_csl_name(p.name) for p in authors.people] + [{"literal": n} for n in literals],
        "issued": listing.year and {"date-parts": [[listing.year]]},
        "container-title": listing.venue,
        "volume": listing.volume,
        "page": listing.pages,
        "ISSN": ", ".join(listing.issn),
        "DOI": listing.doi,
        "PMID": _own_id(listing, "pmid"),
        "number": arxiv and f"arXiv:{arxiv}",
        "URL": listing.urls[0] if listing.urls else None,
        "abstract": listing.abstract,
        "note": note,
        "custom": marks and {note_fields.FIELD: marks},
    }
    return {name: value for name, value in item.items() if value}


def _csl_name(name: Name) -> dict[str, str]:
    parts = {"family": name.family, "given": name.given, "suffix": name.suffix}
    return {part: text for part, text in parts.items() if text}
