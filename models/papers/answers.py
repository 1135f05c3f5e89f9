"""A source's answer to a query, with the packed form and the digest in which it is stored."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from byline.records import Listing, PublicationList
from byline.results.keys import listing_id
from byline.results.lists import ListRow, RowAttribution
from models.db.serialization import digest, former_digest, hashed, pack
from models.papers.queries import LOOKUPS, Query, QueryKind


class _PackedListing(NamedTuple):
    id: int
    data: bytes
    """The listing without its counts."""
    digest: int
    row: ListRow


PackedListings = dict[tuple[int, QueryKind], _PackedListing]
"""Packed listings, by the identity of the `Listing` object and the kind of query that found it."""


@dataclass(frozen=True)
class SourceAnswer:
    """A list in the form in which it is stored. Packing is done before the database is locked."""

    query: Query
    found: PublicationList
    attributions: Sequence[RowAttribution] | None = None
    """For one member's part of an export, why each paper is theirs."""
    known: PackedListings = field(default_factory=dict, compare=False, repr=False)
    """Co-authors' answers can share this, so that each paper is packed once."""

    @cached_property
    def packed(self) -> list[_PackedListing]:
        ask, known = self.query.ask, self.known
        for each in self.found.listings:
            if (id(each), ask) not in known:
                number, data = listing_id(each, _variant(ask, each)), pack(_without_counts(each))
                known[id(each), ask] = _PackedListing(number, data, digest(data), ListRow.of(each))
        return [known[id(each), ask] for each in self.found.listings]

    @cached_property
    def rows(self) -> bytes:
        rows = [(each.id, each.row) for each in self.packed]
        if self.attributions is not None:
            pairs = zip(rows, self.attributions, strict=True)
            rows = [(number, replace(row, attribution=why)) for (number, row), why in pairs]
        return pack(rows)

    @cached_property
    def digest(self) -> int:
        ask, header = self.query.ask, self.found.header
        if ask is not QueryKind.FILE or self.attributions is not None:
            return hashed(header, [each.digest for each in self.packed], digest(self.rows))
        # The id of a file's version comes from this digest, so a known file must keep it.
        parts = (
            (listing_id(one, _variant(ask, one)), _without_counts(one), ListRow.of(one))
            for one in self.found.listings
        )
        return hashed(header, [(n, former_digest(a), former_digest(b)) for n, a, b in parts])


def packed_together(answers: Iterable[SourceAnswer]) -> Iterator[SourceAnswer]:
    """Yield the answers with their packing done. A listing that several share is packed once."""
    known: PackedListings = {}
    # The list keeps every listing alive, so that no two have the same identity.
    for answer in [replace(each, known=known) for each in answers]:
        _ = answer.rows, answer.digest
        yield answer


def _variant(ask: QueryKind, listing: Listing) -> str:
    """If two exports of a record differ in author count, store both: either may be the newer."""
    if ask is QueryKind.FILE and listing.native_id and listing.authors.count.exact:
        return f"{listing.authors.count.low} authors"
    return "looked up" if ask in LOOKUPS else "citing" if ask is QueryKind.CITING else ""


_FIELDS = tuple(each.name for each in fields(Listing))
_values_of = attrgetter(*_FIELDS)
_NO_COUNTS = {"citations": None, "citations_by_year": (), "fwci": None, "percentile": None}


def _without_counts(listing: Listing) -> dict[str, object]:
    """Counts change at every crawl and belong to the list that gave them.

    The fields are packed as a `Listing` would be, and are much quicker to copy.
    """
    return dict(zip(_FIELDS, _values_of(listing), strict=True)) | _NO_COUNTS
