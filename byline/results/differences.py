"""Match the people and papers of two results, and list the edits between a person's papers."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TypeVar

from byline.indices.values import Paper
from byline.names.folding import fold, words
from byline.records import Member
from byline.results.assessment import CountedPaper, Flag
from byline.results.report import PersonResult
from byline.results.work import DECIDED

T = TypeVar("T")

Person = tuple[int, Member]
"""A researcher id, which is valid only in its own database, and a roster row."""


def pair_people(old: Sequence[Person], new: Sequence[Person]) -> dict[int, int]:
    """Map each position in `new` to the position of the same person in `old`."""

    def named(who: Person) -> tuple[str, ...]:
        return tuple(sorted(words(who[1].name)))

    def in_unit(who: Person) -> Hashable:
        return named(who), fold(who[1].affiliation or ""), fold(who[1].department or "")

    pairs: dict[int, int] = {}
    _pair(old, new, pairs, lambda who: who[1].ids)
    _pair(old, new, pairs, lambda who: filter(None, [who[1].staff_id]), _share_a_name)
    _pair(old, new, pairs, lambda who: [(who[0], in_unit(who))], _not_told_apart)
    _pair(old, new, pairs, lambda who: [in_unit(who)], _not_told_apart)
    _pair(old, new, pairs, lambda who: [named(who)], _not_told_apart)
    return pairs


def _share_a_name(a: Person, b: Person) -> bool:
    """Whether the names share a word. Some staff ids are only row numbers, which can shift."""
    return not set(words(a[1].name)).isdisjoint(words(b[1].name))


def _not_told_apart(a: Person, b: Person) -> bool:
    """Whether they may be one person.

    Profile ids get corrected, but two ORCID iDs are two people.
    """
    first, second = a[1].identifier("orcid"), b[1].identifier("orcid")
    return not (first and second and first != second)


def pair_papers(old: Sequence[CountedPaper], new: Sequence[CountedPaper]) -> dict[int, int]:
    """Map each position in `new` to that of the same paper in `old`, even if its key changed."""
    pairs: dict[int, int] = {}
    _pair(old, new, pairs, lambda item: [item.key])
    _pair(old, new, pairs, lambda item: [item.work_key, *item.listings])
    _pair(old, new, pairs, lambda item: filter(None, [item.work.doi]))
    _pair(old, new, pairs, lambda item: [(fold(item.title), item.work.year)], _one_doi)
    _pair(old, new, pairs, lambda item: [fold(item.title)], _one_paper)
    return pairs


def _one_doi(a: CountedPaper, b: CountedPaper) -> bool:
    return not (a.work.doi and b.work.doi) or a.work.doi == b.work.doi


def _one_paper(a: CountedPaper, b: CountedPaper) -> bool:
    """Whether equal titles are one paper. Sources differ by a year, but "Editorial" recurs."""
    first, second = a.work.year, b.work.year
    return _one_doi(a, b) and not (first and second and abs(first - second) > 1)


def _pair(
    old: Sequence[T],
    new: Sequence[T],
    pairs: dict[int, int],
    keys: Callable[[T], Iterable[Hashable]],
    allowed: Callable[[T, T], bool] = lambda _a, _b: True,
) -> None:
    """Add a pair for each key that exactly one unpaired item has on each side."""
    taken = set(pairs.values())
    before, after = _sole_holders(old, taken, keys), _sole_holders(new, set(pairs), keys)
    for key, place in after.items():
        other = before.get(key)
        if place is None or other is None or place in pairs or other in taken:
            continue
        if allowed(old[other], new[place]):
            pairs[place] = other
            taken.add(other)


def _sole_holders(
    things: Sequence[T], paired: set[int], keys: Callable[[T], Iterable[Hashable]]
) -> dict[Hashable, int | None]:
    holders: dict[Hashable, int | None] = {}
    for place, thing in enumerate(things):
        for key in () if place in paired else keys(thing):
            holders[key] = place if holders.get(key, place) == place else None
    return holders


class Cause(StrEnum):
    """Why a figure changed. The effects are measured in this order."""

    RULES = "rules"
    SOURCE = "source"
    MERGED = "merged"
    SPLIT = "split"
    REMOVED = "removed"
    ADDED = "added"
    ATTRIBUTION = "attribution"
    """A paper of an institution's export became certain, or only possible."""
    CITATIONS = "citations"
    AUTHORS = "authors"
    DETAILS = "details"
    """A year, type, place in the byline, baseline or count of self-citations."""
    DECISIONS = "decisions"
    UNSEEN = "unseen"
    """What is known of the papers that a partial list lacks."""
    AVAILABILITY = "availability"
    """One of the two results has no list for the person."""


_STANDING = {"doubtful", "on_own_list"}
_DETAILS = (
    *("year", "kind", "position", "own_citations", "shared_citations"),
    *("fwci", "percentile", "issn", "doubtful", "on_own_list", "columns"),
)


@dataclass(frozen=True, slots=True)
class Edit:
    """One change. A paper is added if `old` is None, removed if `new` is; else `fields` change."""

    cause: Cause
    title: str
    old: Paper | None
    new: Paper | None
    fields: tuple[str, ...] = ()

    def apply(self, papers: dict[str, Paper]) -> None:
        """Change `papers` in place. Its keys are the old ones, except for papers that are added."""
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
    causes = _CauseFinder(old, new)
    in_old = {listing: was for was in kept for listing in old.items[was].listings}
    in_new = {listing: now for now in pairs for listing in new.items[now].listings}
    # A paper's key is its listing's. If another paper now holds that listing, they were merged.
    regrouped: dict[int, Cause] = {}
    for was, (paper, item) in enumerate(before):
        if was in kept:
            continue
        merged_into = in_new.get(item.key)
        cause = causes.for_removal(item) if merged_into is None else Cause.MERGED
        if merged_into is not None:
            regrouped[pairs[merged_into]] = cause
        yield Edit(cause, item.title, paper, None)
    for now, (paper, item) in enumerate(after):
        if now in pairs:
            continue
        parent = in_old.get(item.key)
        cause = causes.for_addition(item) if parent is None else Cause.SPLIT
        if parent is not None:
            regrouped[parent] = cause
        yield Edit(cause, item.title, None, paper)
    for now, was in sorted(pairs.items()):
        yield from _changes(before[was], after[now], causes, regrouped.get(was))


class _CauseFinder:
    """Tells changes made by a decision or a switch of source from changes within a source."""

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
        rejected = not self._rejected.isdisjoint((item.key, item.work_key, *item.listings))
        if self._decided and (by_hand or rejected):
            return Cause.DECISIONS
        if self.other_source and item.source not in sources_opposite:
            return Cause.SOURCE
        return otherwise


def _changes(
    before: tuple[Paper, CountedPaper],
    after: tuple[Paper, CountedPaper],
    causes: _CauseFinder,
    regrouped: Cause | None,
) -> Iterator[Edit]:
    (old, was), (new, now) = before, after
    moved = Cause.SOURCE if causes.other_source and was.source != now.source else None
    decided = was.work.decided or now.work.decided
    amended = was.work.amended | now.work.amended
    if any(mark.flag is Flag.CONFIRMED for mark in (*was.marks, *now.marks)):
        amended |= _STANDING
    unsure = _STANDING - amended if was.is_possible != now.is_possible else set()
    details = [name for name in _DETAILS if name not in amended | unsure]
    by_hand = Cause.DECISIONS if DECIDED in {was.source, now.source} else None
    for cause, fields in (
        (by_hand or regrouped or moved or Cause.CITATIONS, ("citations", "citations_by_year")),
        (Cause.DECISIONS if decided else Cause.AUTHORS, ("authors", "named_authors")),
        (Cause.DECISIONS, sorted(amended)),
        (Cause.ATTRIBUTION, sorted(unsure)),
        (regrouped or moved or Cause.DETAILS, details),
    ):
        if changed := tuple(name for name in fields if getattr(old, name) != getattr(new, name)):
            yield Edit(cause, now.title, old, new, changed)
