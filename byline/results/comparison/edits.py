"""The edits that turn one list of a person's papers into another, each with its cause."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from byline.indices.values import Paper
from byline.results.assessment import CountedPaper, Flag
from byline.results.comparison.pairing import pair_papers
from byline.results.report import PersonResult


class Cause(StrEnum):
    """In the order in which their effects are measured."""

    RULES = "rules"
    SOURCE = "source"
    MERGED = "merged"
    SPLIT = "split"
    REMOVED = "removed"
    ADDED = "added"
    CITATIONS = "citations"
    AUTHORS = "authors"
    DETAILS = "details"
    """A year, type, place in the byline, baseline or count of self-citations."""
    DECISIONS = "decisions"
    UNSEEN = "unseen"
    """What is known of the papers that a partial list lacks."""
    AVAILABILITY = "availability"
    """One of the two results has no list for the person."""


_DETAILS = (
    *("year", "kind", "position", "own_citations", "shared_citations"),
    *("fwci", "percentile", "issn", "doubtful"),
)


@dataclass(frozen=True, slots=True)
class Edit:
    """With no `old` the paper is added, with no `new` it is removed; else `fields` change."""

    cause: Cause
    title: str
    old: Paper | None
    new: Paper | None
    fields: tuple[str, ...] = ()

    def apply(self, papers: dict[str, Paper]) -> None:
        """`papers` go by their keys in the old list; a paper that is added, by its new key."""
        if self.old and self.new:
            changed = {field: getattr(self.new, field) for field in self.fields}
            papers[self.old.key] = replace(papers[self.old.key], **changed)
        elif self.old:
            del papers[self.old.key]
        elif self.new:
            papers[self.new.key] = self.new


def edits_between(old: PersonResult, new: PersonResult) -> Iterator[Edit]:
    before, after = list(old.papers), list(new.papers)
    pairs = pair_papers(old.items, new.items)
    kept = set(pairs.values())
    blame = _Blame(old, new)
    in_old = {listing: was for was in kept for listing in old.items[was].listings}
    in_new = {listing: now for now in pairs for listing in new.items[now].listings}
    # A paper's key is its listing's. If another paper now holds that listing, they were merged.
    regrouped: dict[int, Cause] = {}
    for was, (paper, item) in enumerate(before):
        if was in kept:
            continue
        heir = in_new.get(item.key)
        cause = blame.for_removal(item) if heir is None else Cause.MERGED
        if heir is not None:
            regrouped[pairs[heir]] = cause
        yield Edit(cause, item.title, paper, None)
    for now, (paper, item) in enumerate(after):
        if now in pairs:
            continue
        parent = in_old.get(item.key)
        cause = blame.for_addition(item) if parent is None else Cause.SPLIT
        if parent is not None:
            regrouped[parent] = cause
        yield Edit(cause, item.title, None, paper)
    for now, was in sorted(pairs.items()):
        yield from _changes(before[was], after[now], blame, regrouped.get(was))


class _Blame:
    """Tells what a person or a change of source did from what a source did by itself."""

    def __init__(self, old: PersonResult, new: PersonResult) -> None:
        before, after = old.assessment, new.assessment
        self._decided = before.decisions != after.decisions
        self._rejected = set(before.rejected) ^ set(after.rejected)
        self.other_source = before.source != after.source
        # A paper that a partial list does not show may be in the rest of it.
        self._gone = Cause.UNSEEN if after.record and after.record.unseen else Cause.REMOVED
        self._come = Cause.UNSEEN if before.record and before.record.unseen else Cause.ADDED
        self._old_sources = {item.source for item in old.items}
        self._new_sources = {item.source for item in new.items}

    def for_removal(self, item: CountedPaper) -> Cause:
        return self._cause(item, self._new_sources, self._gone)

    def for_addition(self, item: CountedPaper) -> Cause:
        return self._cause(item, self._old_sources, self._come)

    def _cause(self, item: CountedPaper, sources_opposite: set[str], otherwise: Cause) -> Cause:
        by_hand = any(mark.flag is Flag.ADDED for mark in item.marks)
        rejected = not self._rejected.isdisjoint((item.work_key, *item.listings))
        if self._decided and (by_hand or rejected):
            return Cause.DECISIONS
        if self.other_source and item.source not in sources_opposite:
            return Cause.SOURCE
        return otherwise


def _changes(
    before: tuple[Paper, CountedPaper],
    after: tuple[Paper, CountedPaper],
    blame: _Blame,
    regrouped: Cause | None,
) -> Iterator[Edit]:
    (old, was), (new, now) = before, after
    moved = Cause.SOURCE if blame.other_source and was.source != now.source else None
    decided = was.work.decided or now.work.decided
    amended = was.work.amended | now.work.amended
    for cause, fields in (
        (regrouped or moved or Cause.CITATIONS, ("citations", "citations_by_year")),
        (Cause.DECISIONS if decided else Cause.AUTHORS, ("authors", "named_authors")),
        (Cause.DECISIONS, sorted(amended)),
        (regrouped or moved or Cause.DETAILS, [name for name in _DETAILS if name not in amended]),
    ):
        if changed := tuple(name for name in fields if getattr(old, name) != getattr(new, name)):
            yield Edit(cause, now.title, old, new, changed)
