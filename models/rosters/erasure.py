"""Find a researcher's rows in every table, and erase them with the papers that only they list."""

from collections.abc import Callable, Collection, Iterable, Iterator
from urllib.parse import urlsplit

import msgspec
from sqlalchemy import Connection, Table, delete, func, select, update

from byline.names.folding import fold
from byline.records import Listing, Member
from models.analysis import analyses, contexts, referee_lists
from models.db import tables
from models.db.dialects import among
from models.db.schema import METADATA
from models.db.serialization import json_of, pack, unpack
from models.db.tables import entries, extractions, listings, pages
from models.papers import lists, matching, snapshots, works
from models.papers.pages import page_id
from models.papers.queries import Query, QueryKind
from models.queue import jobs
from models.results import selections
from models.rosters import runs, versions
from models.rosters.runs import Enrolment, Run

_CORE = frozenset(
    {"researcher_keys", "members", "authorships", "decisions", "results", "questions"}
    | {"file_versions", "list_copies", "snapshots"}
)
_ABOUT_A_WORK = ("work:", "doi:", "title:", "citing:")
ERASED = "an erased person"
_STILL_READ = select(1).where(extractions.c.page_id == pages.c.id).exists()


def _personal_tables() -> list[Table]:
    return [table for table in METADATA.sorted_tables if "researcher_id" in table.c]


def enrolments_of(connection: Connection, researcher_id: int) -> list[tuple[Run, Enrolment]]:
    """Return every run that a researcher is in, with their row of its roster."""
    members = tables.members.c
    ids = connection.scalars(select(members.run_id).where(members.researcher_id == researcher_id))
    return [
        (run, runs.enrolments(connection, run.id, [researcher_id])[researcher_id])
        for run in runs.find(connection, among(tables.runs.c.id, ids))
    ]


def other_rows(connection: Connection, researcher_id: int) -> dict[str, list[dict[str, object]]]:
    """Return a person's rows outside the core tables, without packed values or secrets' hashes."""
    found = {}
    for table in (each for each in _personal_tables() if each.name not in _CORE):
        rows = connection.execute(select(table).where(table.c.researcher_id == researcher_id))
        found[table.name] = [
            {k: v for k, v in row._asdict().items() if not isinstance(v, bytes) and "hash" not in k}
            for row in rows
        ]
    return found


def erase(connection: Connection, researcher_id: int, list_ids: Collection[int]) -> set[int]:
    """Erase a researcher, and return those of their works that stay for somebody else."""
    theirs = select(listings.c.work_id).join(entries, entries.c.listing_id == listings.c.id)
    work_ids = set(
        filter(None, connection.scalars(theirs.where(among(entries.c.list_id, list_ids))))
    )
    formerly = snapshots.listing_ids(connection, researcher_id)
    work_ids.update(works.of_listings(connection, formerly).values())
    analyses.delete_for_person(connection, researcher_id)
    lists.drop(connection, list_ids)
    delete_people(connection, [researcher_id])
    forget_works(connection, work_ids)
    # Any saved search or page of profiles may name this person.
    connection.execute(delete(tables.saved_replies))
    # A notice that waits for a staff member's next page may name this person, so all are dropped.
    connection.execute(update(tables.credentials).values(notice=None))
    return set(
        connection.scalars(select(tables.works.c.id).where(among(tables.works.c.id, work_ids)))
    )


def remaining_names(connection: Connection) -> Iterable[str]:
    return connection.scalars(select(tables.researchers.c.name))


def remaining_rows(connection: Connection) -> Iterator[tuple[int, Member]]:
    """Yield each roster's id with every row that it has, or had when that person left."""
    for roster_id, data in connection.execute(
        select(*tables.roster_members.c["roster_id", "data"])
    ):
        yield roster_id, unpack(data, Enrolment).member


def edit_reasons(connection: Connection, edited: Callable[[str], str]) -> None:
    """Edit all that was typed as the reason for a decision or ruling, or as an appeal's grounds."""
    for column in (
        *tables.decisions.c["why", "undone_why"],
        *tables.appeals.c["grounds", "ruled_why"],
    ):
        key = column.table.c.id
        for number, text in connection.execute(select(key, column).where(column != "")).all():
            if (new := edited(text)) != text:
                connection.execute(update(column.table).where(key == number).values({column: new}))


def unname_in_refusals(connection: Connection, run_id: int, name: str) -> None:
    """Take a name out of the message that refused colleagues' rows for sharing an identifier."""
    mention = f"({name})"
    enrolled = runs.enrolments(connection, run_id)
    ids = [number for number, each in enrolled.items() if mention in (each.problem or "")]
    old, new = msgspec.json.encode(mention)[1:-1], f"({ERASED})".encode()
    for table in (tables.members, tables.results, tables.snapshots):
        theirs = among(table.c.researcher_id, ids)
        for data in connection.scalars(select(table.c.data).where(theirs)).all():
            if old in (text := json_of(data)):
                editing = update(table).where(theirs, table.c.data == data)
                connection.execute(editing.values(data=pack(msgspec.Raw(text.replace(old, new)))))


def delete_people(connection: Connection, ids: Collection[int]) -> None:
    """Delete these researchers, and their rows in every table."""
    jobs.drop_naming(connection, ids)
    referee_lists.drop_naming(connection, ids)
    selections.forget_made(connection, ids)
    for parent, child, link in (
        (tables.results, tables.scores, "result_id"),
        (tables.decisions, tables.decision_listings, "decision_id"),
    ):
        theirs = select(parent.c.id).where(among(parent.c.researcher_id, ids))
        connection.execute(delete(child).where(child.c[link].in_(theirs)))
    versions.drop_files(connection, among(tables.version_files.c.researcher_id, ids))
    for table in _personal_tables():
        connection.execute(delete(table).where(among(table.c.researcher_id, ids)))
    doubts = tables.identity_doubts
    connection.execute(delete(doubts).where(among(doubts.c.other_id, ids)))
    connection.execute(delete(tables.researchers).where(among(tables.researchers.c.id, ids)))


def _decided_on(connection: Connection, work_ids: set[int]) -> set[int]:
    """Return those of the works that a decision about another person refers to."""
    links, decided = tables.decision_listings, tables.decisions
    query = (
        select(listings.c.work_id)
        .join(links, links.c.listing_id == listings.c.id)
        .join(decided, decided.c.id == links.c.decision_id)
        .where(among(listings.c.work_id, work_ids), decided.c.researcher_id.is_not(None))
    )
    return set(connection.scalars(query))


def _drop_empty_lookups(connection: Connection, listing_ids: Collection[int]) -> None:
    """Delete the lookups and failed pages that name these papers but are not linked to them."""
    packed = connection.scalars(select(listings.c.data).where(among(listings.c.id, listing_ids)))
    papers = [unpack(data, Listing) for data in packed]
    titles = tuple(
        {f"{QueryKind.TITLE}:{title} " for paper in papers if (title := fold(paper.title))}
    )
    keys = {key for paper in papers for key in (paper.doi, paper.native_id) if key}
    empty = ~select(1).where(entries.c.list_id == tables.lists.c.id).exists()
    asked = connection.execute(select(*tables.lists.c["id", "query"]).where(empty)).all()
    theirs = [
        number
        for number, query in asked
        if query.startswith(titles)
        or (query.startswith(_ABOUT_A_WORK) and query.partition(":")[2] in keys)
    ]
    lists.drop(connection, theirs)
    # The crawler stores long author lists early, so one may never have been given its work.
    records = [
        Query(one.source, QueryKind.WORK, one.native_id).id for one in papers if one.native_id
    ]
    unmatched = select(entries.c.list_id).join(listings, listings.c.id == entries.c.listing_id)
    unmatched = unmatched.where(among(entries.c.list_id, records), listings.c.work_id.is_(None))
    matching.forget(connection, lists.drop(connection, set(connection.scalars(unmatched))))
    linked = among(pages.c.id, {page_id(url) for paper in papers for url in paper.urls})
    connection.execute(delete(pages).where(linked, ~_STILL_READ))


def forget_rosters(connection: Connection, names: Iterable[str], researcher_id: int) -> None:
    """Rename the rosters that are named after a person's identifier, and end their schedules."""
    name = tables.rosters.c.name
    for number, identifier in enumerate(sorted(names), 1):
        theirs = (name == identifier) | name.contains(f" of {identifier} (", autoescape=True)
        blank = func.replace(name, identifier, f"{ERASED} {researcher_id}.{number}")
        renaming = update(tables.rosters).where(theirs)
        connection.execute(renaming.values(name=blank, cron=None, next_due=None))


def forget_sites(connection: Connection, homepages: Iterable[str]) -> None:
    """Forget personal sites, whose addresses name their owners. A block on one is kept."""
    for site in (urlsplit(url) for url in homepages):
        if site.hostname and site.path in {"", "/"}:
            origins = [f"{scheme}://{site.netloc}" for scheme in ("http", "https")]
            connection.execute(delete(tables.robots).where(tables.robots.c.origin.in_(origins)))
            idle = (tables.hosts.c.name == site.hostname, tables.hosts.c.block.is_(None))
            connection.execute(delete(tables.hosts).where(*idle))


def forget_works(connection: Connection, work_ids: set[int]) -> None:
    """Delete those of the works that are on nobody's list, with all that was fetched for them."""
    holders = connection.execute(
        select(listings.c.work_id, tables.lists.c.id, tables.lists.c.query)
        .join(entries, entries.c.listing_id == listings.c.id)
        .join(tables.lists, tables.lists.c.id == entries.c.list_id)
        .where(among(listings.c.work_id, work_ids))
    ).all()
    orphans = work_ids - {work for work, _, asked in holders if not asked.startswith(_ABOUT_A_WORK)}
    orphans -= _decided_on(connection, orphans)
    lists.drop(connection, {list_id for work, list_id, _ in holders if work in orphans})
    listing_ids = works.listing_ids(connection, orphans)
    _drop_empty_lookups(connection, listing_ids)
    read = delete(extractions).where(among(extractions.c.listing_id, listing_ids))
    page_ids = connection.scalars(read.returning(extractions.c.page_id)).all()
    connection.execute(delete(pages).where(among(pages.c.id, page_ids), ~_STILL_READ))
    matching.forget(connection, listing_ids)
    connection.execute(delete(tables.works).where(among(tables.works.c.id, orphans)))
    contexts.drop_orphans(connection)
