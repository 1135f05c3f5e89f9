"""A dossier: one person's result in one run, with its papers, history and appeals."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from application.decisions import papers
from application.decisions.log import LogEntry, entries_of_person
from application.decisions.papers import ListOnHold
from application.results import report_of, sole_person
from byline.errors import NotFoundError
from byline.indices.values import Paper
from byline.records import AuthorList, Listing
from byline.results.assessment import CountedPaper
from byline.results.lists import ListRow
from byline.results.privacy import for_the_researcher
from byline.results.report import PersonResult, Report
from models.access import Role
from models.results import results_table, selections
from models.results.results_table import ResultRow
from models.rosters import appeals, decisions, links, runs
from models.rosters.appeals import Appeal
from models.rosters.links import PrivateLink
from models.rosters.runs import Run
from workers.context import Context

_MAX_EARLIER_RESULTS = 12


@dataclass(frozen=True, slots=True)
class Dossier:
    context: Context
    run: Run
    report: Report
    person: PersonResult
    scored_in: list[Run]
    """The roster's runs that scored this person, the newest first."""
    contested: bool
    own: bool
    """Whether the reader is the researcher."""
    has_submission: bool = False

    @property
    def address(self) -> str:
        return "/my" if self.own else f"/runs/{self.run.id}/people/{self.person.researcher_id}"

    @property
    def is_current(self) -> bool:
        """Whether this is the person's latest result. A decision changes no earlier one."""
        return bool(self.scored_in) and self.scored_in[0].id == self.run.id

    def paper(self, key: str) -> tuple[Paper, CountedPaper, AuthorList]:
        """Find a paper by its own key or its work's key, and load its whole author list."""
        found = [pair for pair in self.person.papers if pair[1].key == key]
        found += [pair for pair in self.person.papers if pair[1].work_key == key]
        if not found:
            raise NotFoundError("That paper is not on this list now.")
        counted, item = found[0]
        return counted, item, self.bylines([item])(item.work_key)

    def bylines(self, items: Iterable[CountedPaper]) -> Callable[[str], AuthorList]:
        """Load only these papers' lists: all of a physicist's lists can hold millions of names."""
        return self.report.bylines(replace(self.person, items=tuple(items)))


def open_dossier(context: Context, run: Run, researcher_id: int, *, own: bool = False) -> Dossier:
    with context.database.reading() as connection:
        if not runs.enrolments(connection, run.id, [researcher_id]):
            raise NotFoundError(f"That person is not in run {run.id}.")
        scored_in = runs.runs_that_scored(connection, run.roster_id, researcher_id)
        contested = bool(appeals.contested(connection, run, [researcher_id]))
        has_submission = selections.exists(connection, run.id)
    report = report_of(context, run, researcher_ids=[researcher_id])
    person = sole_person(report)
    if own:
        person = for_the_researcher(person)
    return Dossier(context, run, report, person, scored_in, contested, own, has_submission)


@dataclass(frozen=True, slots=True)
class DossierHistory:
    results: list[tuple[Run, ResultRow]]
    """The person's latest results up to this run, the oldest first."""
    appeals: list[Appeal]
    rejected: Mapping[str, ListRow]
    """The papers that decisions took off the list, by their keys."""
    held: list[ListOnHold]
    decisions: list[LogEntry] = field(default_factory=list)
    links: list[PrivateLink] = field(default_factory=list)


def dossier_history(context: Context, dossier: Dossier) -> DossierHistory:
    """Return what has happened to a person's record. Only officers see all of it."""
    run, researcher_id = dossier.run, dossier.person.researcher_id
    assessment = dossier.person.assessment
    with context.database.reading() as connection:
        scored = {
            each.id: (each, number)
            for number in [*decisions.all_ids_of(connection, researcher_id), researcher_id]
            for each in runs.runs_that_scored(connection, run.roster_id, number)
            if each.id <= run.id
        }
        results = [
            (each, row)
            for each, number in map(scored.__getitem__, sorted(scored)[-_MAX_EARLIER_RESULTS:])
            for row in results_table.scored_rows(connection, each, [number]).values()
        ]
        their_appeals = appeals.of_researcher(connection, run.roster_id, researcher_id)
        history = DossierHistory(results, their_appeals, {}, [])
        if dossier.is_current and (assessment.rejected or assessment.held):
            data = papers.scored_data(connection, run, researcher_id)
            held = papers.lists_on_hold(connection, data) if assessment.held else []
            waiting = [each for each in held if each.reason in assessment.held]
            history = replace(history, rejected=papers.rejected_papers(data), held=waiting)
        if dossier.own:
            return history
        if context.access.role is Role.VIEWER:
            return replace(history, appeals=[])
        made = entries_of_person(connection, run.id, researcher_id, assessment)
        now = context.database.now()
        their_links = links.of_researcher(connection, run.roster_id, researcher_id, now)
    return replace(history, decisions=made, links=their_links)


def source_listings(context: Context, paper: CountedPaper) -> dict[str, Listing]:
    """Return the sources' records that were merged into a paper, by their keys."""
    with context.database.reading() as connection:
        return papers.listings_of(connection, paper)
