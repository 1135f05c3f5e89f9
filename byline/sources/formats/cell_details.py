"""Build a paper's `Details` from a record's cells.

`institution_ids` and `sectors` have one item for each of the `institutions`, in order.
"""

from collections.abc import Mapping
from functools import lru_cache

from byline.records import Author, Details, Institution
from byline.sources import fields
from byline.sources.countries import country_code, country_of_address
from byline.sources.formats.cell_authors import addresses_in, items_in

_COMPANIES = frozenset({"corporate", "company"})
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def truth(cell: str) -> bool | None:
    return _TRUTH.get(cell.lower())


def details_of(
    cells: Mapping[str, str],
    separator: str = ";",
    *,
    percentile: float | None = None,
    unplaced: tuple[Author, ...] = (),
    columns: tuple[tuple[str, str], ...] = (),
) -> Details:
    """Read the cells, which are named for their fields. A `percentile` sets the top marks."""
    cell = cells.get
    date = cell("date")
    sectors = cell("sectors", "").lower()
    return Details(
        keywords=_distinct(cell("keywords", ""), separator),
        subjects=_distinct(cell("subjects", ""), separator),
        subject_codes=_distinct(cell("subject_codes", ""), separator),
        isbn=fields.isbns_in(cells["isbn"]) if "isbn" in cells else (),
        issue=cell("issue") or None,
        publisher=cell("publisher") or None,
        language=cell("language") or None,
        published=fields.typed_date(date, fields.year_in(cell("year"))) if date else None,
        open_access=fields.open_access_route(cell("open_access", "")),
        countries=_countries(cells, separator),
        institutions=_institutions(
            cell("institutions", ""), cell("institution_ids", ""), sectors, separator
        ),
        corporate=not _COMPANIES.isdisjoint(items_in(sectors, separator)) if sectors else None,
        top_1=truth(cell("top_1", "")) if percentile is None else percentile >= 0.99,
        top_10=truth(cell("top_10", "")) if percentile is None else percentile >= 0.9,
        unplaced_authors=unplaced,
        columns=columns,
    )


@lru_cache(maxsize=1 << 10)
def _distinct(cell: str, separator: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(items_in(cell, separator)))


def _countries(cells: Mapping[str, str], separator: str) -> tuple[str, ...]:
    codes: list[str | None]
    if cell := cells.get("countries"):
        # A name that is not known stays as it is, so that the paper is still international.
        names = items_in(cell, separator)
        codes = [country_code(name) or (name.upper() if len(name) == 2 else name) for name in names]
    elif cell := cells.get("addresses") or cells.get("own_addresses"):
        codes = list(map(country_of_address, addresses_in(cell)))
    else:
        return ()
    return tuple(dict.fromkeys(filter(None, codes)))


@lru_cache(maxsize=1 << 10)
def _institutions(names: str, ids: str, sectors: str, separator: str) -> tuple[Institution, ...]:
    named, keys, types = (items_in(cell, separator) for cell in (names, ids, sectors))
    found = (
        Institution(
            name,
            _institution_id(keys[at]) if len(keys) == len(named) else None,
            company=types[at] in _COMPANIES if len(types) == len(named) else None,
        )
        for at, name in enumerate(named)
    )
    return tuple(dict.fromkeys(found))


def _institution_id(text: str) -> str:
    key = text.rpartition("/")[2]
    return f"openalex:{key}" if key.startswith("I") else f"scival:{key}"
