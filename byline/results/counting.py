"""Merge one person's lists into the papers that count.

Rows from one source count as that source counts them, so that our h equals the h on its page, but
a paper that seems to be someone else's raises only the upper ends. Rows of a file that are the same
record count once. A work in several sources counts once, with the highest citation count that any
of them gives. Counts are never added together.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from rapidfuzz import fuzz, process

from byline.indices.values import Paper, Unseen
from byline.names.folding import fold
from byline.records import HOMEPAGE_SOURCE, Count, Kind, ListHeader, Totals
from byline.results.assessment import Mark
from byline.results.lists import (
    GatheredList,
    ListEntry,
    MemberDecisions,
    RowAttribution,
    with_profiles_joined,
)
from byline.results.work import ADDED, DECIDED, Work

COUNTING_VERSION = 9
"""Raise this when the same lists give another result, so that stored results are not reused."""

_WITHOUT_RECORD_IDS = "scholar"
"""This source's search results have no ids, so rows that differ in any detail are two records."""
_LIKE_TITLE = 85
"""From this likeness, out of 100, two titles may be one paper's that was reworded or cut."""


@dataclass(frozen=True, slots=True)
class CountedEntry:
    """A paper that counts: the entry that represents it, and the person's entries for its work."""

    key: str
    """The key of its row. See `keyed_rows`."""
    entry: ListEntry
    citations: Count | None
    entries: tuple[ListEntry, ...]
    duplicate: bool = False
    """Whether its source counts the same work in another row too."""
    possible: bool = False
    """Whether the row may be a repeat of a more cited one. If so, it raises only upper ends."""
    distinct: bool = False
    """Whether a decision says that the row is another paper than an identical one."""
    citations_note: str | None = None
    """The decision that set the citation count, as a sentence."""
    rulings: Mapping[str, tuple[bool, str]] = field(default_factory=dict)
    """See `MemberDecisions.rulings`."""
    unconfirmed: bool = False
    """Whether the work is only possibly the person's. If so, it raises only upper ends."""
    resembles: str | None = None
    """The title of a paper that this one from a homepage may be. It raises only upper ends."""
    repeated: bool = False
    """Whether it is a further row for a work that its source counts more than once."""

    @property
    def attribution(self) -> RowAttribution | None:
        """Why the work is the person's. None if a list of their own has it."""
        found = [each.row.attribution for each in self.entries]
        known = [each for each in found if each]
        return max(known, key=lambda each: each.certain) if len(known) == len(found) else None

    @property
    def clusters(self) -> set[str]:
        return {each.row.attribution.cluster for each in self.entries if each.row.attribution}

    @property
    def source(self) -> str:
        """Where the citation count comes from."""
        return DECIDED if self.citations_note else self.entry.source


@dataclass(frozen=True, slots=True)
class ListRole:
    """The person's part in one work, as `authorship` finds it."""

    position: int | None = None
    alphabetical: bool = False
    doubts: tuple[Mark, ...] = ()
    may_be_anothers: bool = False
    """Whether the doubts are strong enough to keep the work out of the lower ends."""
    own_citations: Mapping[str, Count] = field(default_factory=dict)
    """By listing, because each listing has its own citing works."""
    shared_citations: Mapping[str, Count] = field(default_factory=dict)


def chosen_lists(lists: Sequence[GatheredList], citations_from: str | None) -> list[GatheredList]:
    """Choose one list for each source, because a saved page and a fetched one hold the same papers.

    A whole list is preferred, and then the longer one. In a tie the later list wins, which is the
    fetched one. A person's part of an export comes first, so a whole list of their own wins.
    """
    lists = with_profiles_joined(lists)
    best = {each.source: each for each in sorted(lists, key=_fullness)}
    wanted = (each for each in lists if citations_from in {None, each.source})
    chosen = [each for each in wanted if best[each.source] is each]
    has_whole_list = any(each.whole and each.entries and not each.from_export for each in chosen)
    return list(map(_as_addition, chosen)) if has_whole_list else chosen


def _as_addition(gathered: GatheredList) -> GatheredList:
    """Beside a whole list, a homepage only adds papers. That it omits some leaves nothing open."""
    if gathered.source != HOMEPAGE_SOURCE or not gathered.heading:
        return gathered
    return replace(gathered, heading=replace(gathered.heading, whole=True))


def _fullness(gathered: GatheredList) -> tuple[bool, bool, int]:
    whole = gathered.whole
    return gathered.heading is not None, whole, 0 if whole else len(gathered.entries)


def counted_papers(lists: Sequence[GatheredList], decisions: MemberDecisions) -> list[CountedEntry]:
    """Return the papers that count, the most cited first."""
    counted = [
        each if work in decisions.confirmed else _marked_if_unconfirmed(each)
        for work, entries in _by_work(lists, decisions).items()
        if work not in decisions.rejected
        for each in _decided_papers(work, entries, lists, decisions)
    ]
    if len(lists) > 1 and any(each.source == HOMEPAGE_SOURCE for each in lists):
        counted = list(_with_possible_rewordings(counted, decisions))
    return sorted(counted, key=lambda c: (-c.citations.low if c.citations else 1, c.key))


def _with_possible_rewordings(
    counted: Sequence[CountedEntry], decisions: MemberDecisions
) -> Iterator[CountedEntry]:
    """Doubt a paper that only a homepage lists, if another list has a title much like it.

    People often leave a paper on their page under the title that it had before it was published.
    """
    entries = (entry for each in counted for entry in each.entries)
    titles = sorted(entry.row.title for entry in entries if entry.source != HOMEPAGE_SOURCE)
    for each in counted:
        alone = all(entry.source == HOMEPAGE_SOURCE for entry in each.entries)
        if alone and each.entry.work not in decisions.confirmed:
            like = process.extractOne(
                each.entry.row.title,
                titles,
                scorer=fuzz.token_set_ratio,
                processor=fold,
                score_cutoff=_LIKE_TITLE,
            )
            each = replace(each, resembles=like[0]) if like else each
        yield each


def _marked_if_unconfirmed(counted: CountedEntry) -> CountedEntry:
    attribution = counted.attribution
    return counted if not attribution or attribution.certain else replace(counted, unconfirmed=True)


def with_doubt(counted: CountedEntry, role: ListRole, decided: MemberDecisions) -> CountedEntry:
    """Make a paper that seems to be someone else's only possible, unless a decision gave it."""
    work = counted.entry.work
    if not role.may_be_anothers or work in decided.confirmed or work in decided.accepted:
        return counted
    return counted if counted.entry in decided.kept else replace(counted, unconfirmed=True)


def distinct_entries(gathered: GatheredList) -> Sequence[ListEntry]:
    """Return a list's rows, with each record of a file once, at its highest (newest) count."""
    if not _is_file(gathered):
        return gathered.entries
    records: dict[object, ListEntry] = {}
    for entry in sorted(gathered.entries, key=_precedence):
        records.setdefault(_record_key(entry), entry)
    return list(records.values())


def _is_file(gathered: GatheredList) -> bool:
    return gathered.heading is not None and gathered.heading.from_file


def _record_key(entry: ListEntry) -> object:
    """Return a value that two rows of a file share only if they are certainly the same record."""
    row = entry.row
    if row.native_id:
        return row.native_id
    if entry.source == _WITHOUT_RECORD_IDS:
        return entry.listing, row.citations
    return entry.work, fold(row.title), row.year, row.citations


def _are_two_records(a: ListEntry, b: ListEntry) -> bool:
    """Whether a file shows that its source holds two records of one work."""
    if a.row.native_id and b.row.native_id:
        return True
    return a.source == _WITHOUT_RECORD_IDS and a.listing != b.listing


def row_key(listing: str, place: int) -> str:
    return listing if place == 1 else f"{listing}.{place}"


def keyed_rows(entries: Iterable[ListEntry]) -> dict[str, ListEntry]:
    """Return rows by their keys, the most cited first. Identical rows get a number."""
    seen: Counter[str] = Counter()
    rows = {}
    for entry in sorted(entries, key=_precedence):
        seen[entry.listing] += 1
        rows[row_key(entry.listing, seen[entry.listing])] = entry
    return rows


def build_paper(counted: CountedEntry, work: Work, role: ListRole = ListRole()) -> Paper:
    row = counted.entry.row
    # A row that is counted for itself keeps its own year and type, as on its source's page.
    alone = counted.duplicate or len(counted.entries) == 1
    own_year = alone and row.year and "year" not in work.amended
    own_kind = alone and row.kind is not Kind.UNKNOWN and "kind" not in work.amended
    best = work.claims[0]
    uncertain_row = counted.possible or bool(counted.resembles)
    return Paper(
        counted.key,
        counted.citations,
        _authors(counted, work),
        year=row.year if own_year else work.year,
        kind=row.kind if own_kind else work.kind,
        position=role.position,
        own_citations=role.own_citations.get(counted.entry.listing),
        shared_citations=role.shared_citations.get(counted.entry.listing),
        citations_by_year=() if counted.citations_note else row.citations_by_year,
        fwci=row.fwci,
        percentile=row.percentile,
        named_authors=best.named if best.leaves_group_open and work.complete else None,
        issn=work.issn,
        isbn=work.isbn,
        columns=row.columns,
        edited=work.edited,
        work=counted.key if counted.distinct else counted.entry.work,
        doubtful=uncertain_row or counted.unconfirmed,
        on_own_list=counted.unconfirmed and not (uncertain_row or counted.attribution),
        retracted=work.retracted,
        repeated=counted.repeated,
        alphabetical=role.alphabetical,
        rulings=tuple((day, counts) for day, (counts, _) in sorted(counted.rulings.items())),
    )


def _authors(counted: CountedEntry, work: Work) -> Count:
    """Return the author count. A preprint counted separately has its own, not the journal's."""
    row = counted.entry.row
    if counted.entry.source == ADDED:
        # Typed names settle this person's count only where the sources leave it open.
        fits = work.authors.low <= row.authors.low <= (work.authors.high or row.authors.low)
        return row.authors if fits and row.authors.exact else work.authors
    for_itself = counted.duplicate or all(entry.row.preprint for entry in counted.entries)
    own = row.preprint and for_itself and row.authors.exact and not work.decided
    return row.authors if own else work.authors


def _by_work(
    lists: Sequence[GatheredList], decisions: MemberDecisions
) -> dict[str, list[ListEntry]]:
    works: dict[str, list[ListEntry]] = {}
    for gathered in lists:
        for entry in distinct_entries(gathered):
            works.setdefault(entry.work, []).append(entry)
    for entry in decisions.kept:
        works.setdefault(entry.work, [entry])
    return works


def _decided_papers(
    work: str, entries: Sequence[ListEntry], lists: Sequence[GatheredList], decided: MemberDecisions
) -> Iterator[CountedEntry]:
    """Yield a work's papers, as the decisions on its rows and citations leave them."""
    rows = {
        key: row for key, row in keyed_rows(entries).items() if key not in decided.rejected_rows
    }
    papers = list(_count_work(rows, lists, merged=work in decided.merged)) if rows else []
    for paper in papers:
        if (
            work in decided.distinct
            and sum(e.entry.listing == paper.entry.listing for e in papers) > 1
        ):
            others = any(each.entry.listing != paper.entry.listing for each in papers)
            paper = replace(paper, duplicate=others, possible=False, repeated=False, distinct=True)
        for key in [paper.key] if papers[1:] else reversed(rows):
            if key in decided.citations:
                count, note = decided.citations[key]
                paper = replace(paper, citations=Count(count, count), citations_note=note)
        yield replace(paper, rulings=decided.rulings[work]) if work in decided.rulings else paper


def _count_work(
    rows: Mapping[str, ListEntry], lists: Sequence[GatheredList], *, merged: bool
) -> Iterator[CountedEntry]:
    """Yield one paper, or one for each row if a source counts the work twice and it is unmerged."""
    everything, first = tuple(rows.values()), next(iter(rows))
    cited = [entry for entry in everything if entry.row.citations is not None]
    if not cited:
        yield CountedEntry(first, everything[0], None, everything)
        return
    if len(rows) == 1 and all(each.whole for each in lists):
        # Nearly every paper is this simple, and a large run counts a great many.
        citations = cited[0].row.citations or 0
        yield CountedEntry(first, cited[0], Count(citations, citations), everything)
        return
    possible = _possible_repeats(cited, lists)
    totals: dict[str, int] = {}
    for entry in cited:
        if merged or entry not in possible:
            totals[entry.source] = totals.get(entry.source, 0) + (entry.row.citations or 0)
    leader = max(sorted(totals), key=totals.__getitem__)
    ceiling = _most_citations_elsewhere(everything, lists)
    if merged:
        most = None if ceiling is None else max(ceiling, totals[leader])
        yield CountedEntry(first, cited[0], Count(cited[0].row.citations or 0, most), everything)
        return
    leading = {key: row for key, row in rows.items() if row.source == leader and row in cited}
    # The published row has the year and type that the work would have if the rows were merged.
    main = min(leading, key=lambda key: (leading[key] in possible, leading[key].row.preprint))
    for key, entry in leading.items():
        citations = entry.row.citations or 0
        most = None if ceiling is None else max(ceiling, citations)
        about = key, entry, Count(citations, most), everything
        yield CountedEntry(*about, len(leading) > 1, entry in possible, repeated=key != main)


def _possible_repeats(
    entries: Sequence[ListEntry], lists: Sequence[GatheredList]
) -> set[ListEntry]:
    """Return the rows of one work in files that cannot be told apart from an earlier row."""
    files = {each.source for each in lists if _is_file(each)}
    return {
        entry
        for at, entry in enumerate(entries)
        if entry.source in files
        and any(e.source == entry.source and not _are_two_records(e, entry) for e in entries[:at])
    }


def _precedence(entry: ListEntry) -> tuple[int, bool, str, str]:
    citations = entry.row.citations
    return 1 if citations is None else -citations, entry.row.preprint, entry.source, entry.listing


def _most_citations_elsewhere(
    entries: Sequence[ListEntry], lists: Sequence[GatheredList]
) -> int | None:
    """Return the most citations that the work can have in the unseen part of another list."""
    holders = {entry.source for entry in entries}
    partial = (each for each in lists if not each.whole and each.may_count_citations)
    return _cap([each.heading for each in partial if each.source not in holders])


def _cap(partial: Sequence[ListHeader | None]) -> int | None:
    """Return the most citations that a paper missing from these lists can have, if known."""
    caps = [heading and heading.unseen_citations_at_most for heading in partial]
    return None if None in caps else max((cap or 0 for cap in caps), default=0)


def unseen_papers(lists: Sequence[GatheredList], *, altered: bool) -> Unseen | None:
    """Return what is known about missing papers. `altered` says that decisions changed the list."""
    if all(each.whole for each in lists):
        return None
    lacking = [each.heading for each in lists if not each.whole]
    # A source's totals are those of its own list, and of no list made from it.
    alone = len(lists) == 1 and not altered
    limits = [heading and heading.unseen_papers_at_most for heading in lacking]
    most = None if None in limits else sum(limit or 0 for limit in limits)
    return Unseen(_cap(lacking), lacking[0].stated if alone and lacking[0] else Totals(), most)


def source_label(lists: Sequence[GatheredList]) -> str | None:
    """The source of the citation counts, or the rule that chose among several."""
    counting = sorted({each.source for each in lists if each.counts_citations})
    if len(counting) > 1:
        return f"highest of {', '.join(counting)}"
    return ", ".join(counting or sorted({each.source for each in lists if each.heading})) or None
