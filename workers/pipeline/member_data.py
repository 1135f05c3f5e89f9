"""Load the lists, works and decisions of a run's members, and choose which files are in use."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from byline.records import AuthorList, Member
from byline.results.assess import AssessmentInputs
from byline.results.keys import key_of, number_of
from byline.results.lists import GatheredList, ListEntry, ListFailure, MemberDecisions
from byline.results.method import FILES, Method
from byline.results.privacy import ROW_REFUSED
from byline.results.work import Work, with_other_decisions
from models.db.dialects import chunks
from models.db.serialization import unpack
from models.papers import lists, snapshots, works
from models.papers.lists import Query, QueryKind
from models.papers.snapshots import ListCopy, Snapshot
from models.results import person_results
from models.rosters import decisions, researchers, runs
from models.rosters.decisions import Decision, DecisionKind
from models.rosters.runs import Enrolment, Run
from workers.pipeline.member_decisions import WorkFinder, member_decisions
from workers.pipeline.source_queries import queries_of, with_chosen_ids

_ON_OWNERSHIP = frozenset({DecisionKind.CONFIRM, DecisionKind.REJECT, DecisionKind.ADD})
_ON_GROUPING = frozenset({DecisionKind.MERGE, DecisionKind.SPLIT})
_AT_ONCE = 100


@dataclass(frozen=True, slots=True)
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

    @property
    def entries(self) -> list[ListEntry]:
        return [*(entry for each in self.lists for entry in each.entries), *self.decided.kept]

    @property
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
    enrolled = runs.enrolments(connection, run.id, researcher_ids)
    decided = decisions.of_researchers(connection, enrolled)
    taken = snapshots.load(connection, run.id, enrolled) if as_scored else {}
    result_ids = person_results.assigned(connection, run.id, taken) if taken else {}
    shares: dict[int, ListCopy] = {}
    if not as_scored and len(enrolled) <= _AT_ONCE:
        # The parts of an export are many and short, so one statement reads a whole batch's.
        shares = _stored_copies(connection, [q for e in enrolled.values() for q in e.export_lists])
    for number, enrolment in enrolled.items():
        own = [decision for decision in decided if decision.researcher_id == number]
        queries = queries_of(enrolment, run.method, own)
        snapshot = taken.get(number)
        wanted = [query.id for query in queries if query.id not in renewed]
        kept = {n: snapshot.lists[n] for n in wanted if snapshot and n in snapshot.lists}
        copies = {query.id: shares[query.id] for query in enrolment.export_lists if shares}
        unread = [query for query in queries if query.id not in kept and query.id not in copies]
        copies |= _stored_copies(connection, unread)
        former: dict[str, Work] = {}
        if snapshot:
            last = replace(snapshot, result_id=result_ids.get(number, snapshot.result_id))
            kept, former = _as_the_run_knew(connection, snapshot, last, kept, copies.values())
        unchanged = snapshot is not None and len(wanted) == len(queries)
        copies |= kept
        queries = [
            q for q in queries if q not in enrolment.dropped or copies[q.id].gathered.entries
        ]
        copies = {query.id: copies[query.id] for query in queries}
        found = [copy.gathered for copy in copies.values()]
        if not found:
            sources = ", ".join(run.method.sources)
            missing = f"This row has no identifier or file for the sources asked for: {sources}."
            discreet = enrolment.problem and ROW_REFUSED
            failure = ListFailure(enrolment.problem or missing, own_message=discreet)
            found = [GatheredList("roster", failure=failure)]
        member = with_chosen_ids(enrolment.member, own)
        owners = _decisions_of_profile_owner(connection, number, enrolment.member, found)
        own += owners
        shared = _on_works(connection, found, own)
        effective = member_decisions(connection, found, own + shared, run.method.citations_from)
        standing = tuple(decision.id for decision in shared)
        yield MemberData(
            number, member, queries, found, effective, copies, standing, former, unchanged
        )


def _stored_copies(connection: Connection, queries: Sequence[Query]) -> dict[int, ListCopy]:
    if not queries:
        return {}
    states = lists.states(connection, (query.id for query in queries))
    copies = {}
    for number, gathered in lists.gathered(connection, queries).items():
        state = states.get(number, lists.NOT_STORED)
        copies[number] = ListCopy(gathered, state.fetched_at, state.digest)
    return copies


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


def _decisions_of_profile_owner(
    connection: Connection, number: int, member: Member, found: Sequence[GatheredList]
) -> list[Decision]:
    """Return the decisions on ownership of another researcher who has the same profile."""
    profiles = {one for each in found if each.heading for one in each.heading.owner_ids}
    same = researchers.with_identifiers(connection, profiles - set(member.ids)) - {number}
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


def inputs_of(connection: Connection, data: MemberData, *, with_citing: bool) -> AssessmentInputs:
    described = {key_of(n): work for n, work in works.load(connection, data.work_ids).items()}
    described |= data.former_works
    stored_ids = works.of_listings(connection, map(number_of, data.former_works))
    packed = works.packed_bylines(connection, {*data.work_ids, *stored_ids.values()})
    entries = {entry.listing: entry for entry in data.entries}
    queries = {
        key: q for key, entry in entries.items() if with_citing and (q := citing_query(entry))
    }
    states = lists.states(connection, (query.id for query in queries.values())) if queries else {}

    def citing(listing: str) -> Iterable[AuthorList] | None:
        if with_citing and entries[listing].row.citations == 0:
            return ()
        state = states.get(queries[listing].id) if listing in queries else None
        return lists.bylines(connection, queries[listing].id) if state and state.digest else None

    def byline(work: str) -> AuthorList:
        number = number_of(work)
        present = unpack(packed.get(stored_ids.get(number, number), b"{}"), AuthorList)
        former = data.former_works.get(work)
        return former.as_counted(present) if former and former.authors != present.count else present

    return AssessmentInputs(data.member, data.lists, described, byline, data.decided, citing)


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
