"""Say what a run would cost before it starts. Nothing is sent or stored."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from application.rosters.exports import (
    export_files,
    read_export,
    with_export_sources,
)
from application.rosters.overview import roster_named
from application.rosters.recognition import Resemblance
from application.rosters.start import RosterSubmission, mark_namesakes, recognised
from application.rosters.version_files import FileOpener
from byline.errors import BylineError
from byline.records import Member
from byline.results.exports import ExportFit, export_fit
from byline.results.method import FILES, Method
from byline.sources.costs import Forecast
from models.db.dialects import chunks
from models.papers import lists
from models.papers.harvests import harvest_query
from models.papers.queries import Query, QueryKind
from models.rosters.runs import Enrolment, Run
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


@dataclass(frozen=True, slots=True)
class DryRun:
    forecast: Forecast
    fits: Sequence[ExportFit]
    """How well the institution's export fits the roster, for each of its sources."""
    like: Resemblance | None


def dry_run(submission: RosterSubmission, *, is_path: bool) -> DryRun:
    """Check a submission for this installation, without creating a database where it has none."""
    settings = Settings.load()
    is_new = not settings.database_url and not settings.own_database_file.exists()
    context, like = None if is_new else Context.open(settings), None
    if context:
        submission, like = recognised(context, submission, is_path=is_path)
    given = submission.papers, submission.options, submission.method
    files = export_files(context, _roster_id(context, submission), *given)
    papers = read_export(files) if files else []
    submission.check_encodings(files, lambda: papers)
    fits = [export_fit(submission.members, each) for each in papers]
    return DryRun(forecast(settings, context, submission), fits, like)


def forecast_if_long(context: Context, submission: RosterSubmission, run: Run) -> Forecast | None:
    """Return the forecast if a run that was just started may take over a day."""
    # Queueing the run has already worked out what its lists cost.
    demand = Demand.resumed(context.settings, run.forecast)
    members = [member for member, problem in submission.people if not problem]
    demand.add_baselines(run.method, len(members))
    if len(members) >= _FEWEST_ROWS_FOR_A_DAY:
        _add_cut_lists(demand, submission.opener(0.0), members, run.method)
    return found if (found := demand.forecast()).days > 1 else None


def forecast(settings: Settings, context: Context | None, submission: RosterSubmission) -> Forecast:
    """Lists that the context's database already has cost nothing, unless they are refreshed."""
    roster_id, demand = _roster_id(context, submission), Demand(settings)
    method = with_export_sources(context, roster_id, submission.papers, submission.method)
    members = [member for member, problem in mark_namesakes(submission.people) if not problem]
    opener, may_ask = submission.opener(0.0), method.sources != (FILES,)
    enrolled = (
        _enrolment(member, opener) if reads_files(method) and may_ask else Enrolment(member)
        for member in members
    )
    queries = {query.id: query for each in enrolled for query in queries_of(each, method, ())}
    due, harvests = list(queries.values()), list(map(harvest_query, method.institutions))
    if context and not submission.refresh:
        due = list(_not_stored(context, due))
        harvests = [] if harvests and _is_harvested(context, roster_id, method) else harvests
    demand.add_lists([*due, *harvests], method, len(members))
    demand.add_baselines(method, len(members))
    _add_cut_lists(demand, opener, members, method)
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


def _roster_id(context: Context | None, submission: RosterSubmission) -> int:
    """Return 0 for a roster that is not stored yet."""
    stored = context and roster_named(context, submission.roster)
    return stored.id if stored else 0


def _is_harvested(context: Context, roster_id: int, method: Method) -> bool:
    with context.database.reading() as connection:
        return usable_harvest(connection, roster_id, method, refresh=False) is not None


def _not_stored(context: Context, queries: Sequence[Query]) -> Iterator[Query]:
    with context.database.reading() as connection:
        for some in chunks(queries, _AT_ONCE):
            states = lists.states(connection, (query.id for query in some))
            yield from (query for query in some if states.get(query.id, lists.NOT_STORED).due(0))


def _add_cut_lists(
    demand: Demand, opener: FileOpener, members: Sequence[Member], method: Method
) -> None:
    """Read the files of an even sample of the rows, and let them stand for all."""
    members = [member for member in members if member.files and reads_files(method)]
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
