"""Give a run an export that is harvested from a service, and assemble it from the saved pages."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from byline.errors import BylineError
from byline.records import Listing, Member, PublicationList
from byline.results.exports import SharedAuthors, without_repeats
from byline.results.method import Method
from models.db.database import Database
from models.db.serialization import hashed, unpack
from models.papers import exports, saved_replies
from models.papers.exports import StoredExport
from models.papers.harvests import Harvest, harvest_query, saved_page_key
from models.papers.queries import Query, QueryKind
from models.queue.tasks import NewTask
from models.rosters import decisions, researchers, runs
from models.rosters.runs import Enrolled, Enrolment, ExportUse, Run, RunState, moment
from models.settings import Settings
from workers.pipeline.source_queries import query_task

_INTERRUPTED = "The harvest of the institution's papers was interrupted. Try again."


def former_names(connection: Connection, ids: Iterable[int]) -> dict[int, tuple[str, ...]]:
    """Return, for those who were decided to be somebody known, that person's names."""
    groups = {n: same - {n} for n, same in decisions.same_people(connection, ids).items()}
    rows = researchers.last_rows(connection, set().union(*groups.values()))
    return {
        number: names_of(rows[other] for other in sorted(others) if other in rows)
        for number, others in groups.items()
        if others
    }


def names_of(members: Iterable[Member]) -> tuple[str, ...]:
    names = (name for each in members for name in (each.name, *each.other_names))
    return tuple(dict.fromkeys(filter(None, names)))


def with_former_names(enrolled: Enrolled, names: Mapping[int, tuple[str, ...]]) -> Enrolled:
    """Give each member their former names, since an export has their earlier papers under those."""
    return [(n, replace(each, former_names=names.get(n, ()))) for n, each in enrolled]


def with_export(
    roster_id: int,
    enrolled: Enrolled,
    export_id: int,
    sources: Sequence[str],
    papers_before: int,
    earlier: ExportUse | None = None,
) -> Enrolled:
    """Name the lists that each member will get. They depend on who else is on the roster."""
    people = [(number, each.with_every_name, each.problem) for number, each in enrolled]
    earlier = earlier and ExportUse(
        earlier.export_id, hashed(earlier.export_id, people), earlier.papers_before
    )
    use = ExportUse(export_id, hashed(export_id, people), papers_before, earlier)

    def lists_of(number: int, enrolment: Enrolment) -> tuple[Query, ...]:
        value = f"{roster_id}:{number}:{use.attribution_id}"
        return tuple(Query(s, QueryKind.FILE, value) for s in sources if not enrolment.problem)

    return [(n, replace(e, export=use, export_lists=lists_of(n, e))) for n, e in enrolled]


def with_harvest(
    connection: Connection,
    roster_id: int,
    enrolled: Enrolled,
    method: Method,
    now: float,
    *,
    refresh: bool,
) -> Enrolled:
    """Give the members a harvest of the method's institutions: a stored one, if that will do."""
    export_id = usable_harvest(connection, roster_id, method, refresh=refresh)
    export_id = export_id or hashed(method.institutions, roster_id, now)
    sources = sorted({harvest_query(each).source for each in method.institutions})
    before = 0
    for run in runs.of_roster(connection, roster_id):
        use = None if run.state is RunState.CANCELLED else runs.export_of(connection, run.id)
        if use and use.export_id == export_id:
            return with_export(
                roster_id, enrolled, export_id, sources, use.papers_before, use.earlier
            )
        used = runs.export_in_use(connection, run) if use else None
        if used and (replaced := exports.by_id(connection, used.export_id)):
            before = replaced.contents.size
            break
    is_new = exports.by_id(connection, export_id) is None
    earlier = _last_harvest(connection, roster_id, method) if is_new else None
    return with_export(roster_id, enrolled, export_id, sources, before, earlier)


def _harvests(connection: Connection, method: Method) -> Iterator[tuple[Run, ExportUse]]:
    """Yield every roster's runs on the method's institutions, the latest first."""
    for run in runs.find(connection, runs.IS_EVALUATION):
        same = run.method.institutions == method.institutions
        if same and (use := runs.export_of(connection, run.id)):
            yield run, use


def _last_harvest(connection: Connection, roster_id: int, method: Method) -> ExportUse | None:
    for run, use in _harvests(connection, method):
        for each in filter(None, (use, use.earlier)):
            if exports.by_id(connection, each.export_id):
                return each if run.roster_id == roster_id else replace(each, papers_before=0)
    return None


def usable_harvest(
    connection: Connection, roster_id: int, method: Method, *, refresh: bool
) -> int | None:
    """Return the harvest that the roster has begun, or else the latest whole one of any roster."""
    for run, use in _harvests(connection, method):
        if stored := exports.by_id(connection, use.export_id):
            return use.export_id if stored.contents.whole and not refresh else None
        if run.roster_id == roster_id and run.state in runs.UNFINISHED:
            return use.export_id if run.fresh_since or not refresh else None
        if run.roster_id == roster_id and run.fresh_since:
            # Its recrawl failed, and an older harvest would pass for a new one.
            return None
    return None


def harvest_tasks(
    connection: Connection, run: Run, use: ExportUse, settings: Settings
) -> list[NewTask]:
    """Return the tasks that the run's export still needs. Each waits for the one before."""
    new_tasks: list[NewTask] = []
    for institution in () if exports.by_id(connection, use.export_id) else run.method.institutions:
        task = query_task(harvest_query(institution), settings)
        after = new_tasks[-1].id if new_tasks else None
        new_tasks.append(replace(task, id=hashed(run.id, task.id), waits_for=after))
    return new_tasks


def assemble_export(database: Database, run: Run, export_id: int) -> list[PublicationList]:
    """Store and return the harvested papers. Raises `BylineError` if a harvest has not ended."""
    queries = [harvest_query(each) for each in run.method.institutions]
    by_source: dict[str, PublicationList] = {}
    titles = []
    oldest = now = database.now()
    with database.snapshot() as connection:
        saved = saved_replies.load(connection, run.id, [query.id for query in queries])
        for query in queries:
            harvest = unpack(saved[query.id], Harvest) if query.id in saved else Harvest()
            if not harvest.ended:
                raise BylineError(harvest.failure or _INTERRUPTED)
            found = _as_list(query, harvest, tuple(_listings(connection, run, query, harvest)))
            if earlier := by_source.get(query.source):
                both, whole = earlier.listings + found.listings, earlier.whole and found.whole
                found = replace(
                    found, listings=both, whole=whole, notes=earlier.notes + found.notes
                )
            # A harvest can take days, and its counts are as old as its first page.
            oldest = min(oldest, harvest.begun_at or now)
            by_source[query.source] = replace(found, counted_on=moment(oldest).date())
            titles.append(harvest.title)
    lists = [without_repeats(by_source[source]) for source in sorted(by_source)]
    stored, packed = StoredExport.of(titles, lists), list(exports.packed_parts(lists))
    with database.writing() as connection:
        exports.store(connection, export_id, stored, packed, now)
    return lists


def _listings(
    connection: Connection, run: Run, query: Query, harvest: Harvest
) -> Iterator[Listing]:
    authors = SharedAuthors()
    for number in range(harvest.pages):
        key = saved_page_key(query, number)
        if not (data := saved_replies.load(connection, run.id, [key]).get(key)):
            raise BylineError(_INTERRUPTED)
        yield from map(authors.shared_by, unpack(data, tuple[Listing, ...]))


def _as_list(query: Query, harvest: Harvest, listings: tuple[Listing, ...]) -> PublicationList:
    """The list is whole only if it has as many different papers as the source stated."""
    found = without_repeats(PublicationList(query.source, listings))
    if harvest.stated is not None and len(found.listings) >= harvest.stated:
        return found
    stated = "an unknown number of" if harvest.stated is None else f"{harvest.stated:,}"
    note = f"Only {len(found.listings):,} of {stated} papers of {harvest.title} could be read."
    return replace(found, whole=False, notes=(note,))
