"""Find the papers that decisions are about on one member's lists, and work out their effect."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from byline.results.counting import chosen_lists, distinct_entries, keyed_rows, row_key
from byline.results.keys import key_of, number_of
from byline.results.lists import LAPSED, GatheredList, ListEntry, MemberDecisions
from byline.results.work import ADDED
from models.papers import works
from models.rosters.decisions import Decision, DecisionKind


class WorkFinder:
    """Gives the keys that a member's lists use for the works of a decision.

    A finished run can group listings differently from the stored works, so a decision's own
    listings are looked for first.
    """

    def __init__(
        self, connection: Connection, found: Sequence[GatheredList], decided: Sequence[Decision]
    ) -> None:
        self._own = {number_of(e.listing): e.work for each in found for e in each.entries}
        named = (number for each in decided for side in each.sides for number in side)
        self._stored = works.of_listings(connection, {*self._own, *named})
        self._keys: dict[int | None, set[str]] = {}
        for number, key in self._own.items():
            self._keys.setdefault(self._stored.get(number), set()).add(key)
        self.listed = set(self._own.values())

    def of_listing(self, number: int) -> set[str]:
        if number in self._own:
            return {self._own[number]}
        if (work_id := self._stored.get(number)) is None:
            return set()
        return self._keys.get(work_id) or {key_of(work_id)}

    def of_decision(self, decision: Decision) -> set[str]:
        return {key for side in decision.sides for n in side for key in self.of_listing(n)}


def member_decisions(
    connection: Connection,
    found: Sequence[GatheredList],
    decided: Iterable[Decision],
    only_source: str | None,
) -> MemberDecisions:
    """Work out the decisions' effect. With `only_source`, papers from others are not kept."""
    if not (ordered := sorted(decided, key=lambda each: each.id)):
        return MemberDecisions()
    tally = _Tally(WorkFinder(connection, found, ordered), found, only_source)
    for decision in ordered:
        tally.apply(decision)
    kept = tally.kept()
    citations = tally.citations(kept)
    rejected = {key for key, each in tally.owned.items() if each.kind is DecisionKind.REJECT}
    log = (f"{d.summary} {LAPSED}" if d.id in tally.lapsed else d.summary for d in ordered)
    return MemberDecisions(
        rejected=frozenset(rejected),
        confirmed=frozenset(tally.owned.keys() - rejected),
        merged=frozenset(key for key, one in tally.rows_are_one.items() if one),
        kept=tuple(kept),
        log=tuple(dict.fromkeys(log)),
        accepted=frozenset(tally.accepted),
        rejected_rows=frozenset(key for keys in tally.rejected_rows.values() for key in keys),
        distinct=frozenset(key for key, one in tally.rows_are_one.items() if not one),
        citations=citations,
        rulings=tally.rulings,
        refused=frozenset(tally.refused),
        lapsed=tuple(sorted(tally.lapsed)),
    )


@dataclass
class _Tally:
    """Applies decisions from the oldest, so that a later one replaces any that it contradicts."""

    finder: WorkFinder
    found: Sequence[GatheredList]
    only_source: str | None
    owned: dict[str, Decision] = field(default_factory=dict)
    rejected_rows: dict[str, set[str]] = field(default_factory=dict)
    rows_are_one: dict[str, bool] = field(default_factory=dict)
    rulings: dict[str, dict[str, tuple[bool, str]]] = field(default_factory=dict)
    accepted: set[str] = field(default_factory=set)
    refused: set[str] = field(default_factory=set)
    on_citations: list[Decision] = field(default_factory=list)
    lapsed: set[int] = field(default_factory=set)

    def apply(self, decision: Decision) -> None:
        keys, detail = self.finder.of_decision(decision), decision.detail
        if detail.identifier and decision.kind in {DecisionKind.CONFIRM, DecisionKind.REJECT}:
            keys |= self._under_author_id(detail.identifier)
        match decision.kind:
            case DecisionKind.REJECT:
                self._reject(decision, keys)
            case DecisionKind.CONFIRM | DecisionKind.ADD:
                self._confirm(decision, keys)
            case DecisionKind.MERGE:
                self.rows_are_one |= dict.fromkeys(keys, True)
            case DecisionKind.SPLIT if not decision.sides[1]:
                self.rows_are_one |= dict.fromkeys(keys, False)
            case DecisionKind.CITATIONS:
                self.on_citations.append(decision)
            case DecisionKind.ADMIT | DecisionKind.EXCLUDE:
                ruling = decision.kind is DecisionKind.ADMIT, decision.summary
                for key in keys:
                    self.rulings.setdefault(key, {})[str(detail.deadline)] = ruling
            case DecisionKind.ACCEPT:
                self.accepted |= keys
            case DecisionKind.REFUSE:
                self.refused |= {*keys, *filter(None, [detail.held_key])}

    def _under_author_id(self, author_id: str) -> set[str]:
        """Return the works that the person has through this id alone, and that await a decision.

        A decision on an id's cluster covers them, so it holds for the new papers of a later export.
        """
        clusters: dict[str, set[str | None]] = {}
        for entry in (entry for each in self.found for entry in each.entries):
            found = entry.row.attribution
            if not found or found.certain or found.cluster == author_id:
                clusters.setdefault(entry.work, set()).add(found.cluster if found else None)
        return {key for key, own in clusters.items() if own == {author_id}} - self.owned.keys()

    def _reject(self, decision: Decision, keys: set[str]) -> None:
        if not decision.detail.row:
            kept = {key for key, each in self.owned.items() if each.detail.entry}
            if keys.isdisjoint(self.finder.listed | kept):
                self.lapsed.add(decision.id)
            self.owned |= dict.fromkeys(keys, decision)
        elif row := _find_row(decision, self._rows(keys)):
            self.rejected_rows.setdefault(row[1].work, set()).add(row[0])
        else:
            self.lapsed.add(decision.id)

    def _confirm(self, decision: Decision, keys: set[str]) -> None:
        """Confirming one row of a work does not bring back another that was rejected."""
        self.owned |= dict.fromkeys(keys, decision)
        row = _find_row(decision, self._rows(keys)) if decision.detail.row else None
        for key in keys & self.rejected_rows.keys():
            self.rejected_rows[key] -= {row[0]} if row else set(self.rejected_rows[key])

    def kept(self) -> list[ListEntry]:
        """Return the confirmed and added papers. One that is listed as another work is not kept."""
        kept = []
        for key, decision in self.owned.items():
            entry = decision.detail.entry
            if not entry or key not in self.finder.of_listing(number_of(entry.listing)):
                continue
            listed = self.finder.of_decision(decision) & self.finder.listed
            wanted = entry.source == ADDED or self.only_source in {None, entry.source}
            if wanted and (key in listed or not listed):
                kept.append(self._as_kept(entry, key))
        return kept

    def _as_kept(self, entry: ListEntry, key: str) -> ListEntry:
        """Drop the citation counts of a kept paper if its source is no longer used."""
        if entry.source in {ADDED, *(each.source for each in self.found)}:
            return replace(entry, work=key)
        row = replace(entry.row, citations=None, citations_by_year=(), fwci=None, percentile=None)
        return replace(entry, work=key, row=row)

    def citations(self, kept: Sequence[ListEntry]) -> dict[str, tuple[int, str]]:
        """Return the counts that were set. Each holds only for the source that it corrects."""
        counts: dict[str, tuple[int, str]] = {}
        for decision in self.on_citations:
            detail, keys = decision.detail, self.finder.of_decision(decision)
            rows = self._rows(keys) or keyed_rows([each for each in kept if each.work in keys])
            if detail.row:
                rows = dict(filter(None, [_find_row(decision, rows)]))
            elif detail.merged and not any(self.rows_are_one.get(key) for key in keys):
                # The count was that of all the copies together.
                rows = {}
            if detail.source and detail.source not in {each.source for each in rows.values()}:
                rows = {}
            own = [key for key, e in rows.items() if number_of(e.listing) in decision.sides[0]]
            counts |= dict.fromkeys(own or rows, (detail.citations or 0, decision.summary))
            if not rows:
                self.lapsed.add(decision.id)
        return counts

    def _rows(self, keys: set[str]) -> dict[str, ListEntry]:
        lists = chosen_lists(self.found, self.only_source)
        return keyed_rows([e for each in lists for e in distinct_entries(each) if e.work in keys])


def _find_row(decision: Decision, rows: Mapping[str, ListEntry]) -> tuple[str, ListEntry] | None:
    """Find the one row that a decision is about.

    Identical rows are told apart by their order of citations. If there are fewer of them now, the
    row may be the one that was deleted, so none is found.
    """
    place, copies = decision.detail.row or (1, 1)
    for entry in reversed(list(rows.values())):
        named = number_of(entry.listing) in decision.sides[0]
        if named and row_key(entry.listing, copies) in rows:
            key = row_key(entry.listing, place)
            return key, rows[key]
    return None
