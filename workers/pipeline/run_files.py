"""Keep a roster's earlier runs whole while later runs replace its files and lists."""

from collections.abc import Iterable, Mapping

from sqlalchemy import Connection

from byline.results.keys import number_of
from byline.results.method import FILES, Method
from models.db.dialects import chunks
from models.papers import file_versions, lists, snapshots, works
from models.papers.queries import Query, QueryKind
from models.results import person_results
from models.rosters import run_history, runs
from models.rosters.runs import Enrolment, Run
from workers.pipeline.member_data import MemberData, load_member_data, lost_files

_AT_ONCE = 100


def reads_files(method: Method) -> bool:
    return not method.sources or FILES in method.sources


def versions_of(enrolments: Iterable[Enrolment]) -> dict[int, Query]:
    """The versions of these members' files. An enrolment of Byline 0.2 names none."""
    return {
        number: query
        for each in enrolments
        for number, query in zip(each.file_versions, each.files, strict=False)
    }


def use_files(connection: Connection, run: Run, enrolled: Mapping[int, Enrolment]) -> None:
    """Make this run's files the roster's stored lists, so that no other version describes works."""
    if not reads_files(run.method):
        return
    in_use = {query.id for each in enrolled.values() for query in each.files}
    lists.drop(connection, lists.files_of_roster(connection, run.roster_id) - in_use)
    for some in chunks(enrolled.values(), _AT_ONCE):
        file_versions.put_in_use(connection, versions_of(some))


def restore_files(connection: Connection, run: Run) -> None:
    """Go back to the files of an earlier run, both those that it counted and those that it held."""
    enrolled = runs.enrolments(connection, run.id)
    for some in chunks(enrolled, _AT_ONCE):
        counted = {
            file_versions.version_id(query, snapshot.lists[query.id].digest): query
            for number, snapshot in snapshots.load(connection, run.id, some).items()
            for query in enrolled[number].files
            if query.id in snapshot.lists
        }
        file_versions.put_in_use(connection, counted, review=False)
    use_files(connection, run, enrolled)


def take_missing_snapshots(
    connection: Connection, roster_id: int, researcher_ids: Iterable[int]
) -> None:
    """Byline 0.2 took no snapshots. Take them before a new run replaces these people's lists."""
    people = {*researcher_ids, *run_history.members_ever(connection, roster_id)}
    for run, scored in run_history.latest_scoring(connection, people):
        lacking = snapshots.missing(connection, run.id, scored)
        for some in chunks(lacking - lost_files(connection, run, lacking), _AT_ONCE):
            result_ids = person_results.assigned(connection, run.id, some)
            found = [
                case
                for case in load_member_data(connection, run, some)
                if _is_matched(connection, case)
            ]
            for case in found:
                _keep_files(connection, case)
            taken = {c.researcher_id: c.snapshot(result_ids[c.researcher_id]) for c in found}
            snapshots.store(connection, run.id, taken)


def _is_matched(connection: Connection, case: MemberData) -> bool:
    listing_ids = {number_of(entry.listing) for entry in case.entries}
    return len(works.of_listings(connection, listing_ids)) == len(listing_ids)


def _keep_files(connection: Connection, case: MemberData) -> None:
    for query in case.queries:
        if query.ask is QueryKind.FILE and (found := lists.stored_list(connection, query)):
            copy = case.copies[query.id]
            version = file_versions.version_id(query, copy.digest), case.researcher_id, found
            file_versions.store(connection, [version], copy.fetched_at or 0.0)
