"""Collect the papers of a roster or an export, each once, with what every source says of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import msgspec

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
from byline.units.traits import NO_TRAITS, Traits

MOST_PAPERS = 3_000_000
"""A pool is held in memory, where a million papers take about 1.5 GB."""

_ANYTHING = UnseenScores(UNBOUNDED, UNBOUNDED, UNBOUNDED)


class SourceRecord(msgspec.Struct, frozen=True, gc=False):
    """What one source says of a paper."""

    source: str
    citations: int | None
    traits: Traits


class PooledPaper(msgspec.Struct, gc=False):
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


@dataclass(frozen=True, slots=True)
class PooledPerson:
    member: Member
    papers: Sequence[int]
    """Positions in the pool."""
    certain: Sequence[bool]
    """For each paper, whether it is surely theirs and surely counts under the rules."""
    unseen: UnseenScores
    """Bounds on the papers that their list lacks."""
    sources: tuple[str, ...]
    stale: bool
    only_export: bool


class PaperPool:
    """The papers that count under the rules. Two rows of one list stay two papers."""

    def __init__(self, rules: Rules) -> None:
        self.papers: list[PooledPaper] = []
        self.people: list[PooledPerson] = []
        self.is_too_large = False
        """If so, the pool has no papers, and nothing is known of anyone's."""
        self._rules = rules
        self._places: dict[str, int] = {}
        self._left_out: set[str] = set()

    def disputed(self) -> list[int]:
        """Return the papers that count by one member's list, and not by another's year or type."""
        return [self._places[key] for key in self._left_out if key in self._places]

    def add(self, person: PersonResult) -> None:
        assessment, rules = person.assessment, self._rules
        fields = (assessment.member.field,) if assessment.member.field else ()
        places, certain = [], []
        rows_of: dict[str, int] = {}
        for paper, item in () if self.is_too_large else person.papers:
            row = rows_of[item.work_key] = rows_of.get(item.work_key, -1) + 1
            key = _row_key(item.work_key, row)
            if (sure := admits(rules, paper)) is False:
                self._left_out.add(key)
                continue
            about = item.title, paper.year, paper.kind, item.work.doi
            authors, records = counted_authors(paper, rules), _records(paper, item, row)
            places.append(self._put(PooledPaper(key, *about, authors, records, fields)))
            certain.append(bool(sure))
        record = None if self.is_too_large else assessment.record
        unseen = missing_from(record).unseen if record else _ANYTHING
        about_list = assessment.sources, assessment.status is Status.STALE, assessment.only_export
        self.people.append(PooledPerson(assessment.member, places, certain, unseen, *about_list))
        if len(self.papers) > MOST_PAPERS:
            self.is_too_large, self.papers, self._places = True, [], {}
            self.people = [replace(e, papers=(), certain=(), unseen=_ANYTHING) for e in self.people]

    def _put(self, paper: PooledPaper) -> int:
        place = self._places.setdefault(paper.key, len(self.papers))
        if place == len(self.papers):
            self.papers.append(paper)
            return place
        kept = self.papers[place]
        kept.records += tuple(each for each in paper.records if each not in kept.records)
        if kept.fields != paper.fields:
            kept.fields = tuple(sorted({*kept.fields, *paper.fields}))
        if kept.year != paper.year:
            kept.year = min(filter(None, (kept.year, paper.year)))
        if kept.kind is not paper.kind:
            kept.kind = min({kept.kind, paper.kind} - {Kind.UNKNOWN})
        if (a := kept.authors) != (b := paper.authors):
            kept.authors = Count(min(a.low, b.low), a.high and b.high and max(a.high, b.high))
        return place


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
