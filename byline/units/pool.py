"""Collect the papers of a roster or an export, each once, with what every source says of it."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from hashlib import blake2b

import msgspec
import numpy as np

from byline.indices.arithmetic.scores import UnseenScores
from byline.indices.ranges import UNBOUNDED
from byline.indices.rules import Rules
from byline.indices.selection import admits, counted_authors, missing_from
from byline.indices.values import Paper
from byline.records import Count, Kind, Listing, Member, PublicationList
from byline.results.assessment import CountedPaper, Status
from byline.results.exports import hides_authors
from byline.results.keys import key_of, listing_id
from byline.results.report import PersonResult
from byline.results.work import DECIDED
from byline.spooling import DiskList
from byline.units.indicators import Flags, Places
from byline.units.traits import NO_TRAITS, Traits

_ANYTHING = UnseenScores(UNBOUNDED, UNBOUNDED, UNBOUNDED)


class SourceRecord(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """What one source says of a paper."""

    source: str
    citations: int | None
    traits: Traits


class PooledPaper(msgspec.Struct, gc=False, array_like=True):
    """One paper. It is a Struct because a pool can hold millions."""

    key: str
    title: str
    year: int | None
    kind: Kind
    doi: str | None
    authors: Count
    records: tuple[SourceRecord, ...]
    """There are several from one source if colleagues' lists are of different dates."""
    fields: tuple[str, ...] = ()
    """The roster's fields of the members who wrote it."""
    named_before_cut: int | None = None
    """For a paper of the export whose author list is cut short, how many names it shows."""

    def citations(self, source: str | None) -> Count | None:
        """Return the count that a decision set or, failing that, the source's."""
        for wanted in (DECIDED, source):
            counts = [
                r.citations for r in self.records if r.source == wanted and r.citations is not None
            ]
            if counts:
                return _count(min(counts), max(counts))
        return None

    def traits(self, source: str | None) -> Traits:
        """Return the source's traits. The record with the most citations is taken as the newest."""
        own = [each for each in self.records if each.source == source]
        if len(own) > 1:
            own.sort(key=lambda each: (each.citations or 0, each.traits.fwci or 0))
        return own[-1].traits if own else NO_TRAITS

    def has(self, trait: str) -> bool | None:
        """A source that shows an open copy or a foreign address outweighs one that does not."""
        found = None
        for record in self.records:
            if (stated := getattr(record.traits, trait)) is not None:
                found = bool(found or stated)
        return found


_count = lru_cache(maxsize=1 << 14)(Count)


_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(PooledPaper).decode


@dataclass(frozen=True, slots=True)
class PooledPerson:
    member: Member
    unseen: UnseenScores
    """Bounds on the papers that their list lacks."""
    sources: tuple[str, ...]
    stale: bool
    only_export: bool
    as_of: datetime | None


@dataclass(frozen=True, slots=True)
class OwnPapers:
    """What one person adds to a pool. It is quick to pass from one process to another."""

    person: PooledPerson
    papers: list[bytes]
    hashes: bytes
    """Eight bytes for each paper, made from its key."""
    certain: list[bool]
    """For each paper, whether it is surely theirs and surely counts under the rules."""
    left_out: bytes
    """The hashes of the papers that do not count."""


def own_papers(person: PersonResult) -> OwnPapers:
    """Take the papers that count under the rules. A work's second row is a possible paper."""
    assessment, rules = person.assessment, person.method.rules
    fields = (assessment.member.field,) if assessment.member.field else ()
    papers, hashes, certain, left_out = [], [], [], []
    rows_of: dict[str, int] = {}
    repeated = {item.work_key for paper, item in person.papers if paper.repeated}
    for paper, item in person.papers:
        row = rows_of[item.work_key] = rows_of.get(item.work_key, -1) + 1
        key = _row_key(item.work_key, row)
        hashed = blake2b(key.encode(), digest_size=8).digest()
        if (sure := admits(rules, paper)) is False:
            left_out.append(hashed)
            continue
        about = item.title, paper.year, paper.kind, item.work.doi
        authors, records = counted_authors(paper, rules), _records(paper, item, row)
        papers.append(_encode(PooledPaper(key, *about, authors, records, fields)))
        hashes.append(hashed)
        certain.append(bool(sure) and not (row and item.work_key in repeated))
    unseen = missing_from(assessment.record).unseen if assessment.record else _ANYTHING
    about_list = assessment.sources, assessment.status is Status.STALE, assessment.only_export
    pooled = PooledPerson(assessment.member, unseen, *about_list, person.as_of)
    return OwnPapers(pooled, papers, b"".join(hashes), certain, b"".join(left_out))


@dataclass(frozen=True, slots=True)
class Pool:
    """Everyone's papers, each once, in the order in which they were first met."""

    people: Sequence[PooledPerson]
    papers: Sequence[PooledPaper]
    """They are read from a temporary file."""
    starts: Sequence[int]
    """Where each person's rows start in `places` and `certain`, and where the last one's end."""
    places: Places
    certain: Flags
    undisputed: Flags
    """False for a paper that counts by one member's list, and not by another's year or type."""

    def of_person(self, place: int) -> tuple[Places, Flags]:
        """Return the papers of the person at this position in the roster, from 1."""
        rows = slice(self.starts[place - 1], self.starts[place])
        return self.places[rows], self.certain[rows]


class PoolBuilder:
    """Collects each person's papers. Only a few bytes for each stay in memory."""

    def __init__(self) -> None:
        self._people: list[PooledPerson] = []
        self._rows, self._starts = DiskList(), array("q", [0])
        self._hashes, self._certain, self._left_out = bytearray(), bytearray(), bytearray()

    def add(self, own: OwnPapers) -> None:
        self._people.append(own.person)
        for paper in own.papers:
            self._rows.append(paper)
        self._starts.append(len(self._rows))
        self._hashes += own.hashes
        self._certain.extend(own.certain)
        self._left_out += own.left_out

    def pool(self) -> Pool:
        hashes = np.frombuffer(self._hashes, np.int64)
        places, first_rows = _in_order_of_first_use(hashes)
        undisputed = ~np.isin(hashes[first_rows], np.frombuffer(self._left_out, np.int64))
        papers = self._merged(places).decoded(_decode)
        certain = np.array(self._certain, dtype=bool)
        return Pool(self._people, papers, self._starts, places, certain, undisputed)

    def _merged(self, places: Places) -> DiskList:
        """Join the rows that several people have for one paper."""
        merged, rows = DiskList(), map(self._rows.get, np.argsort(places, kind="stable").data)
        for copies in np.bincount(places).data:
            first = next(rows)
            if others := [row for _ in range(copies - 1) if (row := next(rows)) != first]:
                kept = _decode(first)
                for row in others:
                    _merge(kept, _decode(row))
                first = _encode(kept)
            merged.append(first)
        return merged


def _in_order_of_first_use(hashes: Places) -> tuple[Places, Places]:
    """Number the distinct hashes. Returns the number of each row, and the first row of each."""
    distinct, first_rows = np.unique(hashes, return_index=True)
    order = np.argsort(first_rows)
    numbers = np.empty(len(order), np.int32)
    numbers[order] = np.arange(len(order), dtype=np.int32)
    return numbers[distinct.searchsorted(hashes)], first_rows[order]


def _merge(kept: PooledPaper, paper: PooledPaper) -> None:
    kept.records += tuple(each for each in paper.records if each not in kept.records)
    if kept.fields != paper.fields:
        kept.fields = tuple(sorted({*kept.fields, *paper.fields}))
    if kept.year != paper.year:
        kept.year = min(filter(None, (kept.year, paper.year)))
    if kept.kind is not paper.kind:
        kept.kind = min({kept.kind, paper.kind} - {Kind.UNKNOWN})
    if (a := kept.authors) != (b := paper.authors):
        kept.authors = Count(min(a.low, b.low), a.high and b.high and max(a.high, b.high))


def _row_key(work: str, row: int) -> str:
    return f"{work}.{row + 1}" if row else work


def _records(paper: Paper, item: CountedPaper, row: int) -> tuple[SourceRecord, ...]:
    """Return each source's record. Where one lists the work twice, return its record `row`."""
    # A result of version 0.2.0 has normalised values only from the source that it counted.
    traits = item.traits or [
        NO_TRAITS.with_values(paper.fwci, paper.percentile) if source == item.source else NO_TRAITS
        for source, _ in item.counts
    ]
    seen: dict[str, int] = {}
    records = []
    for (source, citations), own in zip(item.counts, traits, strict=True):
        seen[source] = seen.get(source, -1) + 1
        if seen[source] == row:
            records.append(SourceRecord(source, citations, own))
    if row:
        # The other sources have counted all their citations with the first row.
        records += (SourceRecord(s, 0, NO_TRAITS) for s, last in seen.items() if last < row)
    if item.source == DECIDED and paper.citations:
        records.append(SourceRecord(DECIDED, paper.citations.low, NO_TRAITS))
    return tuple(records)


def export_papers(
    lists: Sequence[PublicationList], rules: Rules
) -> Iterator[tuple[PooledPaper, bool]]:
    """Yield each paper of an export that may count, with whether it surely does."""
    for listings in _same_papers(lists):
        first, sure = listings[0], True
        if rules.filtered:
            verdict = admits(rules, Paper("", None, Count(1, None), first.year, first.kind))
            if verdict is False:
                continue
            sure = bool(verdict)
        records = tuple(
            SourceRecord(e.source, e.citations, Traits.of(e).with_values(e.fwci, e.percentile))
            for e in listings
        )
        key = first.native_id or key_of(listing_id(first))
        about = first.title, first.year, first.kind, first.doi, first.authors.count
        named = [len(each.authors.people) for each in listings if hides_authors(each)]
        yield PooledPaper(key, *about, records, (), min(named, default=None)), sure


def _same_papers(lists: Sequence[PublicationList]) -> Iterator[list[Listing]]:
    """Group the records that different sources have of one paper."""
    listings = [one for each in sorted(lists, key=lambda e: e.source) for one in each.listings]
    if len(lists) == 1:
        yield from ([one] for one in listings)
        return
    from byline.identity.works.clustering import cluster
    from byline.identity.works.match_record import match_record

    for places in cluster({str(at): match_record(one) for at, one in enumerate(listings)}):
        rows: dict[int, list[Listing]] = {}
        seen: Counter[str] = Counter()
        for one in (listings[at] for at in sorted(map(int, places))):
            rows.setdefault(seen[one.source], []).append(one)
            seen[one.source] += 1
        yield from rows.values()
