"""Delete runs and rosters, and then whatever was stored only for them."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, select, update

from byline.results.assessment import CountedPaper
from byline.results.keys import number_of
from models.db import tables
from models.db.dialects import among
from models.db.schema import METADATA
from models.db.serialization import unpack
from models.db.tables import appeals, authorships, decisions, listings, members, results
from models.papers import exports, saved_replies, snapshots, works
from models.queue import jobs
from models.rosters import erasure, runs, versions
from models.rosters.decisions import same_people
from models.rosters.runs import Enrolment, Run, RunState


def delete_run(connection: Connection, run: Run) -> None:
    """Delete an ended run's own rows, and its version if no other run was made on that."""
    jobs.drop_of_run(connection, run.id)
    for table in METADATA.sorted_tables:
        if "run_id" in table.c and table is not appeals:
            connection.execute(delete(table).where(table.c.run_id == run.id))
    connection.execute(delete(tables.runs).where(tables.runs.c.id == run.id))
    if not runs.unfinished_of_roster(connection, run.roster_id):
        saved_replies.drop_of_roster(connection, run.roster_id)
    if run.version_id and not runs.find(connection, tables.runs.c.version_id == run.version_id):
        versions.drop(connection, run.version_id)
    # An appeal contests its run and every later one, so it must not be left after the last.
    if earlier := runs.previous_run(connection, run):
        moved = update(appeals).where(appeals.c.run_id == run.id)
        connection.execute(moved.values(run_id=earlier.id))


def delete_roster(connection: Connection, roster_id: int) -> None:
    """Delete what is left of a roster once its runs, lists and analysis are gone."""
    for table in METADATA.sorted_tables:
        if "roster_id" in table.c:
            connection.execute(delete(table).where(table.c.roster_id == roster_id))
    connection.execute(delete(tables.rosters).where(tables.rosters.c.id == roster_id))


def in_no_run(connection: Connection, researcher_ids: Collection[int]) -> set[int]:
    """Return those of these people who are in no run or roster's records under any of their ids."""
    same = same_people(connection, researcher_ids)
    everyone = set().union(*same.values())
    needed = {
        number
        for table in (members, appeals)
        for number in connection.scalars(
            select(table.c.researcher_id).where(among(table.c.researcher_id, everyone)).distinct()
        )
    }
    return {each for ids in same.values() if needed.isdisjoint(ids) for each in ids}


def with_decisions(connection: Connection, researcher_ids: Collection[int]) -> set[int]:
    """Return those of these people about whom something was decided, under any of their ids."""
    decided = set(connection.scalars(select(decisions.c.researcher_id).distinct()))
    same = same_people(connection, researcher_ids)
    return {number for number, ids in same.items() if not decided.isdisjoint(ids)}


def free_unused(connection: Connection, researcher_ids: Collection[int]) -> set[int]:
    """Delete these people's results, list copies and file versions that no run has any more.

    Returns the listings that they counted only there. Anyone in a run that is under way is passed
    over, since that run may be about to reuse a result.
    """
    under_way = select(tables.runs.c.id).where(runs.in_state(RunState.RUNNING, RunState.PAUSED))
    is_busy = members.c.run_id.in_(under_way)
    query = select(members.c.researcher_id, is_busy, members.c.result_id, members.c.data)
    rows = connection.execute(query.where(among(members.c.researcher_id, researcher_ids))).all()
    people = set(researcher_ids) - {number for number, busy, _, _ in rows if busy}
    files = {n for *_, data in rows for n in unpack(data, Enrolment).file_versions}
    dropped, used = snapshots.drop_unused(connection, people, files)
    used.update(result_id for _, _, result_id, _ in rows if result_id)
    gone = delete(results).where(among(results.c.researcher_id, people), ~among(results.c.id, used))
    unused = connection.scalars(gone.returning(results.c.id)).all()
    connection.execute(delete(tables.scores).where(among(tables.scores.c.result_id, unused)))
    return {n for who, some in dropped.items() for n in _no_longer_counted(connection, who, some)}


def _no_longer_counted(
    connection: Connection, researcher_id: int, listing_ids: set[int]
) -> set[int]:
    listing_ids = listing_ids - snapshots.listing_ids(connection, researcher_id)
    # The runs of Byline 0.2 have results, but no copies of lists.
    left = select(results.c["items"]).where(results.c.researcher_id == researcher_id)
    for data in connection.scalars(left) if listing_ids else ():
        items = unpack(data, tuple[CountedPaper, ...])
        listing_ids -= {number_of(key) for item in items for key in item.listings}
    theirs = authorships.c.researcher_id == researcher_id
    connection.execute(
        delete(authorships).where(theirs, among(authorships.c.listing_id, listing_ids))
    )
    return listing_ids


def free_exports(connection: Connection) -> None:
    """Delete the institutions' exports that no run was given."""
    if exports.any_stored(connection):
        every = runs.find(connection, runs.IS_EVALUATION)
        used = [use for run in every if (use := runs.export_of(connection, run.id))]
        used += [use.earlier for use in used if use.earlier]
        exports.drop_others(
            connection, {use.export_id for use in used}, {use.attribution_id for use in used}
        )


def forget_papers(connection: Connection, listing_ids: Collection[int]) -> None:
    """Delete the works of these listings, unless someone lists, counted or decided on them."""
    work_ids = set(works.of_listings(connection, listing_ids).values())
    for table in (authorships, tables.decision_listings):
        query = select(listings.c.work_id).join(table, table.c.listing_id == listings.c.id)
        work_ids -= set(connection.scalars(query.where(among(listings.c.work_id, work_ids))))
    erasure.forget_works(connection, work_ids)
