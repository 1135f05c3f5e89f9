"""Say what a run would cost before it starts. Nothing is sent or stored."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from application.rosters.exports import reading_files
from application.rosters.start import RosterSubmission, mark_namesakes
from application.rosters.version_files import FileOpener
from byline.errors import BylineError
from byline.records import Member
from byline.results.method import Method
from byline.sources.costs import Forecast
from models.db.dialects import chunks
from models.papers import lists
from models.papers.harvests import harvest_query
from models.papers.queries import Query, QueryKind
from models.rosters import runs
from models.rosters.runs import Enrolment
from models.settings import Settings
from workers.context import Context
from workers.pipeline.author_lookup import lookup_targets
from workers.pipeline.forecast import Demand
from workers.pipeline.harvest import usable_harvest
from workers.pipeline.member_data import reads_files
from workers.pipeline.source_queries import known_papers_in, queries_of

_ROWS_SAMPLED = 30
_FEWEST_ROWS_FOR_A_DAY = 300
"""The cut author lists in fewer people's files are looked up in well under a day."""
_AT_ONCE = 1000


def dry_run(submission: RosterSubmission) -> Forecast:
    """Return the forecast for this installation, without creating a database where it has none."""
    settings = Settings.load()
    is_new = not settings.database_url and not settings.own_database_file.exists()
    return forecast(settings, None if is_new else Context.open(settings), submission)


def forecast_if_long(context: Context, submission: RosterSubmission) -> Forecast | None:
    """Return the forecast if the run would take over a day."""
    large = len(submission.people) >= _FEWEST_ROWS_FOR_A_DAY
    found = forecast(context.settings, context, submission, with_files=large)
    return found if found.days > 1 else None


def forecast(
    settings: Settings,
    context: Context | None,
    submission: RosterSubmission,
    *,
    with_files: bool = True,
) -> Forecast:
    """Lists that the context's database already has cost nothing, unless they are refreshed."""
    method, demand = submission.method, Demand(settings)
    if submission.papers or method.institutions or _keeps_export(context, submission):
        method = reading_files(method)
    members = [member for member, problem in mark_namesakes(submission.people) if not problem]
    opener = FileOpener(
        submission.open_file, submission.options, 0.0, submission.kept, submission.reused
    )
    enrolled = (
        _enrolment(member, opener) if reads_files(method) else Enrolment(member)
        for member in members
    )
    queries = {query.id: query for each in enrolled for query in queries_of(each, method, ())}
    due, harvests = list(queries.values()), list(map(harvest_query, method.institutions))
    if context and not submission.refresh:
        due = list(_not_stored(context, due))
        harvests = [] if harvests and _is_harvested(context, submission) else harvests
    demand.add_lists([*due, *harvests], method, len(members))
    demand.add_baselines(method, len(members))
    if with_files and reads_files(method):
        _add_cut_lists(demand, opener, [member for member in members if member.files], method)
    return demand.forecast()


def _enrolment(member: Member, opener: FileOpener) -> Enrolment:
    """Read a row's files only if they may be from a homepage, since no others lead to a search."""
    if member.files and all(name.lower().endswith(".json") for name in member.files):
        with suppress(BylineError):
            read = opener.read(member.files).lists
            files = tuple(Query(each.source, QueryKind.FILE, "") for each in read)
            return Enrolment(member, files, known_papers=known_papers_in(read))
    # Any query will do to say that a row has files, since files cost no request.
    return Enrolment(member, (Query("files", QueryKind.FILE, ""),) if member.files else ())


def _keeps_export(context: Context | None, submission: RosterSubmission) -> bool:
    if context is None or not reads_files(submission.method):
        return False
    with context.database.reading() as connection:
        roster_id = runs.known_roster_id(connection, submission.roster)
        current = runs.latest_not_cancelled(connection, roster_id) if roster_id else None
        uploaded = current and not current.method.institutions
        return bool(current and uploaded and runs.export_of(connection, current.id))


def _is_harvested(context: Context, submission: RosterSubmission) -> bool:
    with context.database.reading() as connection:
        roster_id = runs.known_roster_id(connection, submission.roster) or 0
        return usable_harvest(connection, roster_id, submission.method, refresh=False) is not None


def _not_stored(context: Context, queries: Sequence[Query]) -> Iterator[Query]:
    with context.database.reading() as connection:
        for some in chunks(queries, _AT_ONCE):
            states = lists.states(connection, (query.id for query in some))
            yield from (query for query in some if states.get(query.id, lists.NOT_STORED).due(0))


def _add_cut_lists(
    demand: Demand, opener: FileOpener, members: Sequence[Member], method: Method
) -> None:
    """Read the files of an even sample of the rows, and let them stand for all."""
    sample = members[:: max(1, len(members) // _ROWS_SAMPLED)]
    targets: set[Query | str] = set()
    for member in sample:
        with suppress(BylineError):
            listings = (one for each in opener.read(member.files).lists for one in each.listings)
            for one in listings:
                if not one.authors.complete and one.authors.count.high is None:
                    places = lookup_targets([one], demand.settings, services=method.asks_services)
                    targets.update(places[:1])
    if targets:
        demand.add_lookups(targets, len(members) / len(sample))
