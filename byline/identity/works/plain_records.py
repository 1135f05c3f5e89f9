"""Read the plain mappings that `same_work` takes."""

import re
from collections.abc import Iterable, Mapping

from byline.errors import BylineError
from byline.plain_numbers import is_missing
from byline.records import AuthorList, Listing
from byline.sources.author_cells import authors_in_cell
from byline.sources.author_lists import author_list
from byline.sources.identifiers import doi
from byline.sources.markup import plain_text, year_in

_SPACED_ENTITY = re.compile(r" &#(\d+);(?: |$)|& (amp|hellip|[lr]aquo|quot) ;")


def as_listing(record: Mapping[str, object]) -> Listing:
    if not isinstance(record, Mapping):
        raise BylineError(
            f"A record must be a mapping, not {type(record).__name__}. "
            "Use the keys title, authors, venue, year and doi."
        )
    return Listing(
        source="",
        title=_text(record.get("title")),
        authors=_authors(record.get("authors")),
        year=year_in(_text(record.get("year"))),
        venue=_text(record.get("venue")),
        doi=doi(_text(record.get("doi"))),
    )


def _text(value: object) -> str:
    text = "" if is_missing(value) else str(value)
    return plain_text(_SPACED_ENTITY.sub(_closed_up, text))


def _closed_up(entity: re.Match[str]) -> str:
    """Tokenised text spaces its entities: "m &#252; ller", "& hellip ;"."""
    return entity[0].replace(" ", "") if entity[1] else f" &{entity[2]}; "


def _authors(value: object) -> AuthorList:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return author_list(map(_text, value), complete=False)
    return authors_in_cell(_text(value))
