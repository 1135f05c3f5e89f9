"""One person's lists as gathered from each source, and the check for a sudden change in one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, time

from byline.identity.works.venues import is_preprint
from byline.indices.values import column_key
from byline.records import HOMEPAGE_SOURCE, Count, Kind, ListHeader, Listing, RankedCandidate
from byline.sources.fields import typed_ratio
from byline.units.traits import NO_TRAITS, Traits

SOURCES_WITHOUT_CITATIONS = frozenset({"orcid", "dblp", "arxiv", HOMEPAGE_SOURCE})
LAPSED = "It finds no such paper now, and applies again if the paper returns."


@dataclass(frozen=True, slots=True)
class RowAttribution:
    """Why a paper of an institution's export is on one person's list."""

    certain: bool
    position: int | None
    """The person's place in the byline, from 1."""
    cluster: str
    """What the papers that were decided together share: an author id, or a form of the name."""
    evidence: str
    alphabetical: bool = False
    """Whether the byline is in alphabetical order."""


@dataclass(frozen=True, slots=True)
class ListRow:
    """What one list says of one paper."""

    title: str
    citations: int | None
    authors: Count
    year: int | None = None
    kind: Kind = Kind.UNKNOWN
    preprint: bool = False
    citations_by_year: tuple[tuple[int, int], ...] = ()
    fwci: float | None = None
    percentile: float | None = None
    native_id: str | None = None
    attribution: RowAttribution | None = None
    """None on a person's own list, where every row is theirs."""
    columns: tuple[tuple[str, float], ...] = ()
    traits: Traits = NO_TRAITS

    @classmethod
    def of(cls, listing: Listing, attribution: RowAttribution | None = None) -> "ListRow":
        return cls(
            listing.title,
            listing.citations,
            listing.authors.count,
            listing.year,
            listing.kind,
            is_preprint(listing),
            listing.citations_by_year,
            listing.fwci,
            listing.percentile,
            listing.native_id,
            attribution,
            _numbers_in(listing.details.columns),
            Traits.of(listing),
        )


def _numbers_in(columns: Sequence[tuple[str, str]]) -> tuple[tuple[str, float], ...]:
    """Keep the cells that are numbers. "1,234" is left out, since it can be read in two ways."""
    return tuple(
        (column_key(heading), number)
        for heading, cell in columns
        if (number := typed_ratio(cell)) is not None and (cell[-4:-3] != "," or cell[0] == "0")
    )


@dataclass(frozen=True, slots=True)
class ListEntry:
    """A row, with the keys of its listing and of the work that the listing belongs to."""

    listing: str
    work: str
    source: str
    row: ListRow


@dataclass(frozen=True, slots=True)
class ListFailure:
    """The reason why the latest request for a list failed."""

    message: str
    options: tuple[RankedCandidate, ...] = ()
    """The profiles to choose from, if the source has several that may be the person."""
    own_message: str | None = None
    """What the person reads in place of a message that may name a colleague."""


@dataclass(frozen=True, slots=True)
class GatheredList:
    source: str
    heading: ListHeader | None = None
    """None if the source has never answered."""
    entries: tuple[ListEntry, ...] = ()
    failure: ListFailure | None = None
    held: str | None = None
    """What changed in a newer list that awaits review."""
    held_key: str | None = None
    """A hash of that list's titles, by which a refusal knows the list when it comes again."""

    @property
    def whole(self) -> bool:
        return self.heading is not None and self.heading.whole

    @property
    def from_export(self) -> bool:
        return self.heading is not None and self.heading.from_export

    @property
    def counts_citations(self) -> bool:
        if self.heading and self.heading.export_counts_citations:
            return True
        return any(entry.row.citations is not None for entry in self.entries)

    @property
    def may_count_citations(self) -> bool:
        """Whether the source gives citation counts.

        With no rows, assume so unless it never does.
        """
        if self.entries or self.from_export:
            return self.counts_citations
        return self.source not in SOURCES_WITHOUT_CITATIONS


def with_profiles_joined(lists: Sequence[GatheredList]) -> list[GatheredList]:
    """Make one list of the profiles into which a service has split a person."""
    groups: dict[object, list[GatheredList]] = {}
    for at, each in enumerate(lists):
        heading = each.heading
        fetched = not heading or (
            heading.owner_ids and not heading.from_file and not each.from_export
        )
        groups.setdefault(each.source if fetched else at, []).append(each)
    return [parts[0] if len(parts) == 1 else _joined(parts) for parts in groups.values()]


def _joined(parts: Sequence[GatheredList]) -> GatheredList:
    """The list is whole only if every profile has answered in whole."""
    headings = [each.heading for each in parts if each.heading]
    if not headings:
        return parts[-1]
    entries: list[ListEntry] = []
    for part in parts:
        seen = {entry.listing for entry in entries}
        entries += (entry for entry in part.entries if entry.listing not in seen)
    unanswered = [each.failure.message for each in parts if each.failure and not each.heading]
    heading = ListHeader(
        whole=all(each.whole for each in parts),
        owner=headings[0].owner,
        notes=tuple(dict.fromkeys([*(n for each in headings for n in each.notes), *unanswered])),
        owner_ids=tuple(dict.fromkeys(one for each in headings for one in each.owner_ids)),
    )
    failure = next((each.failure for each in parts if each.failure and each.heading), None)
    held = next((each for each in parts if each.held), parts[0])
    return replace(held, heading=heading, entries=tuple(entries), failure=failure)


@dataclass(frozen=True, slots=True)
class MemberDecisions:
    """The decisions that affect one person. Keys are those of works, unless stated otherwise."""

    rejected: frozenset[str] = frozenset()
    confirmed: frozenset[str] = frozenset()
    merged: frozenset[str] = frozenset()
    kept: tuple[ListEntry, ...] = ()
    """Papers that were added or confirmed, which count even where no source lists them."""
    log: tuple[str, ...] = ()
    """Each decision as a sentence, with who made it. It never has the reason."""
    accepted: frozenset[str] = frozenset()
    """The papers of files that staff accepted as this person's, whatever their bylines say."""
    rejected_rows: frozenset[str] = frozenset()
    """The keys of single rows that were rejected, where a work is listed more than once."""
    distinct: frozenset[str] = frozenset()
    """The works whose identical rows are each a paper."""
    citations: Mapping[str, tuple[int, str]] = field(default_factory=dict)
    """By a row's key, the citation count that was set and the decision's sentence."""
    rulings: Mapping[str, Mapping[str, tuple[bool, str]]] = field(default_factory=dict)
    """For a work and an exercise's deadline, whether it counts and the decision's sentence."""
    refused: frozenset[str] = frozenset()
    """The `held_key` of each newer list that was refused, and the papers of each refused file."""
    lapsed: tuple[int, ...] = ()
    """The numbers of the decisions that find no paper on these lists."""


def counted_at(lists: Sequence[GatheredList]) -> datetime | None:
    """Return the date of the newest list, or None if any list is undated and may be today's."""
    days = [each.heading.counted_on for each in lists if each.heading]
    known = [day for day in days if day]
    return datetime.combine(max(known), time(), UTC) if known and known == days else None


_TITLES_NAMED = 5


@dataclass(frozen=True, slots=True)
class _Tolerance:
    """A change is sudden if it exceeds both a share and a number, so small lists can vary more."""

    share_lost: float
    lost: int
    yearly_growth: float
    gained: int


_PAPERS = _Tolerance(share_lost=0.2, lost=3, yearly_growth=1.5, gained=15)
_CITATIONS = _Tolerance(share_lost=0.2, lost=25, yearly_growth=2.0, gained=200)


def sudden_change(
    before: Sequence[tuple[str, int | None]], after: Sequence[tuple[str, int | None]], years: float
) -> str | None:
    """Describe a sudden drop or jump between two lists of (title, citations), or return None."""
    cited_before, cited_after = (sum(c or 0 for _, c in rows) for rows in (before, after))
    found = [
        f"{what} went from {old:,} to {new:,}"
        for what, old, new, tolerance in (
            ("papers", len(before), len(after), _PAPERS),
            ("citations", cited_before, cited_after, _CITATIONS),
        )
        if _is_sudden(old, new, tolerance, years)
    ]
    if not found:
        return None
    remaining = {title for title, _ in after}
    gone = [f"“{title}”" for title, _ in before if title not in remaining]
    more = f" and {len(gone) - _TITLES_NAMED} more" if len(gone) > _TITLES_NAMED else ""
    missing = f" Missing: {', '.join(gone[:_TITLES_NAMED])}{more}." if gone else ""
    return f"{' and '.join(found)}.{missing}"


def is_sudden_loss(papers_before: int, papers: int) -> bool:
    return papers < papers_before and _is_sudden(papers_before, papers, _PAPERS, years=0)


def _is_sudden(old: int, new: int, tolerance: _Tolerance, years: float) -> bool:
    if new < old:
        return new == 0 or old - new >= max(tolerance.lost, tolerance.share_lost * old)
    ceiling: float = old * tolerance.yearly_growth ** max(1.0, years)
    return new - old >= tolerance.gained and new > ceiling
