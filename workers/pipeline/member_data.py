"""Load the lists, works and decisions of a run's members, and choose which files are in use."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sqlalchemy import Connection

from byline.records import Member
from byline.results.keys import key_of, number_of
from byline.results.lists import GatheredList, ListEntry, ListFailure, MemberDecisions
from byline.results.method import FILES, Method
from byline.results.privacy import ROW_REFUSED
from byline.results.work import Work, with_other_decisions
from models.db.dialects import chunks
from models.papers import lists, snapshots, works
from models.papers.lists import ListCopy
from models.papers.queries import Query, QueryKind
from models.papers.snapshots import Snapshot
from models.results import person_results
from models.rosters import decisions, researchers, runs
from models.rosters.decisions import Decision, DecisionKind
from models.rosters.runs import Enrolment, Run
from workers.pipeline.harvest import former_names
from workers.pipeline.member_decisions import WorkFinder, member_decisions
from workers.pipeline.source_queries import queries_of, with_chosen_ids

_ON_OWNERSHIP = frozenset({DecisionKind.CONFIRM, DecisionKind.REJECT, DecisionKind.ADD})
_ON_GROUPING = frozenset({DecisionKind.MERGE, DecisionKind.SPLIT})
_AT_ONCE = 100
_READ_TOGETHER = 20


@dataclass(frozen=True)
class MemberData:
    """One member's lists and decisions, without the works."""

    researcher_id: int
    member: Member
    queries: Sequence[Query]
    lists: Sequence[GatheredList]
    decided: MemberDecisions
    copies: Mapping[int, ListCopy]
    """The answer to each query, by the query's id."""
    decision_ids: tuple[int, ...]
    """The decisions in force on these works that apply to all their authors."""
    former_works: Mapping[str, Work]
    """The works that have changed since the run, as the run knew them."""
    from_snapshot: bool
    """Whether the run's snapshot was used as it is, so that no new one is needed."""

    def snapshot(self, result_id: int) -> Snapshot:
        return Snapshot(self.copies, result_id, self.decision_ids)

    @cached_property
    def entries(self) -> list[ListEntry]:
        return [*(entry for each in self.lists for entry in each.entries), *self.decided.kept]

    @cached_property
    def work_ids(self) -> set[int]:
        return {number_of(entry.work) for entry in self.entries}


def load_member_data(
    connection: Connection,
    run: Run,
    researcher_ids: Iterable[int],
    *,
    as_scored: bool = False,
    renewed: Collection[int] = (),
) -> Iterator[MemberData]:
    """Load members from the lists stored now or, with `as_scored`, from those that the run used.

    The lists whose ids are in `renewed` are always those stored now.
    """
    for some in chunks(runs.enrolments(connection, run.id, researcher_ids).items(), _READ_TOGETHER):
        yield from _load_together(connection, run, dict(some), as_scored, renewed)


def _load_together(
    connection: Connection,
    run: Run,
    enrolled: Mapping[int, Enrolment],
    as_scored: bool,
    renewed: Collection[int],
) -> Iterator[MemberData]:
    """Load a few members. What nearly everyone needs is read with one statement for them all."""
    decided: dict[int | None, list[Decision]] = {number: [] for number in enrolled}
    for decision in decisions.of_researchers(connection, enrolled):
        decided[decision.researcher_id].append(decision)
    renamed = [n for n in enrolled if any(each.detail.same_as for each in decided[n])]
    earlier_names = former_names(connection, renamed) if renamed else {}
    taken = snapshots.load(connection, run.id, enrolled) if as_scored else {}
    result_ids = person_results.assigned(connection, run.id, taken) if taken else {}
    asked = {n: queries_of(enrolment, run.method, decided[n]) for n, enrolment in enrolled.items()}
    keeping = {
        number: {
            query.id: snapshot.lists[query.id]
            for query in asked[number]
            if query.id in snapshot.lists and query.id not in renewed
        }
        for number, snapshot in taken.items()
    }
    stored = lists.copies(
        connection, (q for n, own in asked.items() for q in own if q.id not in keeping.get(n, ()))
    )
    every = [each.gathered for some in (stored, *keeping.values()) for each in some.values()]
    holders = researchers.holders_of(connection, _profile_ids(every))
    any_on_works = bool(_on_works(connection, every, ()))
    for number, enrolment in enrolled.items():
        own, queries, kept = decided[number], asked[number], keeping.get(number, {})
        copies = {query.id: stored[query.id] for query in queries if query.id not in kept}
        former: dict[str, Work] = {}
        if snapshot := taken.get(number):
            last = replace(snapshot, result_id=result_ids.get(number, snapshot.result_id))
            kept, former = _as_the_run_knew(connection, snapshot, last, kept, copies.values())
        unchanged = snapshot is not None and not any(query.id in renewed for query in queries)
        copies |= kept
        queries = [
            q for q in queries if q not in enrolment.dropped or copies[q.id].gathered.entries
        ]
        copies = {query.id: copies[query.id] for query in queries}
        found = [copy.gathered for copy in copies.values()] or [_without_sources(run, enrolment)]
        named = replace(enrolment, former_names=earlier_names.get(number, ())).with_every_name
        member = with_chosen_ids(named, own)
        profiles = _profile_ids(found).difference(enrolment.member.ids)
        own += _on_ownership(connection, {holders[p] for p in profiles if p in holders} - {number})
        shared = _on_works(connection, found, own) if own or any_on_works else []
        effective = member_decisions(connection, found, own + shared, run.method.citations_from)
        standing = tuple(decision.id for decision in shared)
        yield MemberData(
            number, member, queries, found, effective, copies, standing, former, unchanged
        )


def _without_sources(run: Run, enrolment: Enrolment) -> GatheredList:
    sources = ", ".join(run.method.sources)
    missing = f"This row has no identifier or file for the sources asked for: {sources}."
    discreet = enrolment.problem and ROW_REFUSED
    failure = ListFailure(enrolment.problem or missing, own_message=discreet)
    return GatheredList("roster", failure=failure)


def _as_the_run_knew(
    connection: Connection,
    snapshot: Snapshot,
    last: Snapshot,
    kept: Mapping[int, ListCopy],
    renewed: Iterable[ListCopy],
) -> tuple[dict[int, ListCopy], dict[str, Work]]:
    """Return a snapshot's lists, and those of its works that differ from the stored ones.

    Listings stay grouped and described as in the run. The exceptions are the works that were merged
    or split since, and those on a list that is renewed, which are taken as they are now. A work
    that was regrouped before the person's `last` result stays as that result has it.
    """
    items = {key: item for item in snapshots.items(connection, snapshot) for key in item.listings}
    entries = [entry for copy in kept.values() for entry in copy.gathered.entries]
    listing_ids = {number_of(key) for key in (*items, *(entry.listing for entry in entries))}
    now = {key_of(n): key_of(w) for n, w in works.of_listings(connection, listing_ids).items()}
    then = {e.listing: e.work for e in entries if e.listing in now}
    # Erasing a colleague can delete a work that the run counted, so that only its item is left.
    then |= {key: item.work_key for key, item in items.items()}
    standing = decisions.on_works_of(connection, listing_ids)
    since = {each.id for each in standing} ^ set(snapshot.decision_ids)
    changed = decisions.by_ids(connection, since) if since else []
    moved = (n for each in changed if each.kind in _ON_GROUPING for s in each.sides for n in s)
    fresh = set(map(key_of, works.of_listings(connection, moved).values()))
    on_renewed = {entry.work for copy in renewed for entry in copy.gathered.entries}
    seen = _seen_grouped_so(connection, last, now, fresh - on_renewed)
    fresh |= on_renewed
    regrouped = {then[key] for key in now if now[key] in fresh} | fresh
    work_of = {key: now.get(key, old) if old in regrouped else old for key, old in then.items()}
    copies = {}
    for number, copy in kept.items():
        known = (entry for entry in copy.gathered.entries if entry.listing in work_of)
        rekeyed = tuple(replace(entry, work=work_of[entry.listing]) for entry in known)
        copies[number] = replace(copy, gathered=replace(copy.gathered, entries=rekeyed))
    stored = {key_of(n): w for n, w in works.load(connection, map(number_of, now.values())).items()}
    present = {work_of[key]: stored[work] for key, work in now.items()}
    former = present | {
        work_of[key]: item.work
        for key, item in items.items()
        if then[key] not in regrouped or key not in now
    }
    former |= seen
    if (on_facts := [each for each in changed if each.fact]) or seen:
        finder = WorkFinder(connection, [c.gathered for c in copies.values()], standing + on_facts)
        decided_on = {key for each in on_facts for key in finder.of_decision(each)}
        for key in (decided_on | seen.keys()) & former.keys():
            facts = [d.fact for d in standing if d.fact and key in finder.of_decision(d)]
            former[key] = with_other_decisions(former[key], facts, present.get(key, former[key]))
    return copies, {key: work for key, work in former.items() if work != stored.get(key)}


def _seen_grouped_so(
    connection: Connection, last: Snapshot, now: Mapping[str, str], work_keys: Collection[str]
) -> dict[str, Work]:
    """Return those of these works that a result has with just the listings that they have now."""
    groups = {frozenset(key for key in now if now[key] == work): work for work in work_keys}
    items = snapshots.items(connection, last) if groups else ()
    return {groups[own]: item.work for item in items if (own := frozenset(item.listings)) in groups}


def _on_works(
    connection: Connection, found: Sequence[GatheredList], own: Sequence[Decision]
) -> list[Decision]:
    entries = [entry for each in found for entry in each.entries]
    entries += filter(None, (decision.detail.entry for decision in own))
    return decisions.on_works_of(connection, (number_of(entry.listing) for entry in entries))


def _profile_ids(found: Sequence[GatheredList]) -> set[str]:
    return {one for each in found if each.heading for one in each.heading.owner_ids}


def _on_ownership(connection: Connection, same: Collection[int]) -> list[Decision]:
    """Return the decisions on ownership of other researchers who have a member's profile."""
    theirs = decisions.of_researchers(connection, same) if same else []
    return [each for each in theirs if each.kind in _ON_OWNERSHIP]


def lost_files(connection: Connection, run: Run, researcher_ids: Collection[int]) -> set[int]:
    """Return the members whose files Byline 0.2 deleted when a later roster did not name them."""
    missing = snapshots.missing(connection, run.id, researcher_ids)
    enrolled = runs.enrolments(connection, run.id, missing)
    owners = {query.id: number for number, each in enrolled.items() for query in each.files}
    return {owners[each] for each in owners.keys() - lists.states(connection, owners).keys()}


def citing_query(entry: ListEntry) -> Query | None:
    """Return the query for the works that cite a paper. Only OpenAlex's counts have one."""
    if entry.source == "openalex" and entry.row.native_id and entry.row.citations:
        return Query("openalex", QueryKind.CITING, entry.row.native_id)
    return None


def reads_files(method: Method) -> bool:
    return not method.sources or FILES in method.sources


def versions_of(enrolments: Iterable[Enrolment]) -> dict[int, Query]:
    """Return the versions of these members' files. An enrolment from Byline 0.2 has none."""
    return {
        number: query
        for each in enrolments
        for number, query in zip(each.file_versions, each.files, strict=False)
    }


def use_files(connection: Connection, run: Run, enrolled: Mapping[int, Enrolment]) -> None:
    """Make this run's files the roster's stored lists, so that no other version describes works."""
    if not reads_files(run.method):
        return
    # With an export, the attribute stage does this once the new lists are stored.
    if not any(each.export for each in enrolled.values()):
        drop_unused_files(connection, run, enrolled.values())
    for some in chunks(enrolled.values(), _AT_ONCE):
        snapshots.use_file_versions(connection, versions_of(some))


def drop_unused_files(connection: Connection, run: Run, enrolled: Iterable[Enrolment]) -> None:
    in_use = {query.id for each in enrolled for query in (*each.files, *each.export_lists)}
    lists.drop(connection, lists.files_of_roster(connection, run.roster_id) - in_use)


def restore_files(connection: Connection, run: Run) -> None:
    """Go back to the files of an earlier run, both those that it counted and those that it held."""
    enrolled = runs.enrolments(connection, run.id)
    for some in chunks(enrolled, _AT_ONCE):
        counted = {
            snapshots.file_version_id(query, snapshot.lists[query.id].digest): query
            for number, snapshot in snapshots.load(connection, run.id, some).items()
            for query in enrolled[number].files
            if query.id in snapshot.lists
        }
        snapshots.use_file_versions(connection, counted, review=False)
    use_files(connection, run, enrolled)


def take_missing_snapshots(
    connection: Connection, roster_id: int, researcher_ids: Iterable[int]
) -> None:
    """Byline 0.2 took no snapshots. Take them before a new run replaces these people's lists."""
    people = {*researcher_ids, *runs.members_ever(connection, roster_id)}
    for run, scored in runs.latest_scoring(connection, people):
        missing = snapshots.missing(connection, run.id, scored)
        for some in chunks(missing - lost_files(connection, run, missing), _AT_ONCE):
            result_ids = person_results.assigned(connection, run.id, some)
            found = [
                data
                for data in load_member_data(connection, run, some)
                if _is_matched(connection, data)
            ]
            for data in found:
                _store_file_versions(connection, data)
            taken = {c.researcher_id: c.snapshot(result_ids[c.researcher_id]) for c in found}
            snapshots.store(connection, run.id, taken)


def _is_matched(connection: Connection, data: MemberData) -> bool:
    listing_ids = {number_of(entry.listing) for entry in data.entries}
    return len(works.of_listings(connection, listing_ids)) == len(listing_ids)


def _store_file_versions(connection: Connection, data: MemberData) -> None:
    for query in data.queries:
        if query.ask is QueryKind.FILE and (found := lists.stored_list(connection, query)):
            copy = data.copies[query.id]
            version = snapshots.file_version_id(query, copy.digest), data.researcher_id, found
            snapshots.store_file_versions(connection, [version], copy.fetched_at or 0.0)
