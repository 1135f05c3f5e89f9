"""A dossier: one person's result in one run, with its papers, history and appeals."""

from dataclasses import dataclass, replace

from application.decisions.papers import listings_of
from application.results import report_of, sole_person
from byline.errors import NotFoundError
from byline.indices.values import Paper
from byline.records import AuthorList, Listing
from byline.results.assessment import CountedPaper
from byline.results.keys import number_of
from byline.results.privacy import for_the_researcher
from byline.results.report import PersonResult, Report
from models.results import results_table
from models.results.results_table import ResultRow
from models.rosters import appeals, decisions, links, runs
from models.rosters.appeals import Appeal
from models.rosters.decisions import Decision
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
        # Load only this paper's list: all of a physicist's lists can hold millions of names.
        alone = replace(self.person, items=(item,))
        return counted, item, self.report.bylines(alone)(item.work_key)


def open_dossier(context: Context, run: Run, researcher_id: int, *, own: bool = False) -> Dossier:
    with context.database.reading() as connection:
        if not runs.enrolments(connection, run.id, [researcher_id]):
            raise NotFoundError(f"That person is not in run {run.id}.")
        scored_in = runs.runs_that_scored(connection, run.roster_id, researcher_id)
        contested = bool(appeals.contested(connection, run, [researcher_id]))
    report = report_of(context, run, researcher_ids=[researcher_id])
    person = sole_person(report)
    if own:
        person = for_the_researcher(person)
    return Dossier(context, run, report, person, scored_in, contested, own)


@dataclass(frozen=True, slots=True)
class DossierHistory:
    results: list[tuple[Run, ResultRow]]
    """The person's latest results up to this run, the oldest first."""
    appeals: list[Appeal]
    decisions: list[Decision]
    links: list[PrivateLink]


def dossier_history(context: Context, dossier: Dossier) -> DossierHistory:
    """Return what has happened to a person's record. Only staff see decisions and links."""
    run, researcher_id = dossier.run, dossier.person.researcher_id
    earlier = [each for each in dossier.scored_in if each.id <= run.id][:_MAX_EARLIER_RESULTS]
    with context.database.reading() as connection:
        results = [
            (each, row)
            for each in reversed(earlier)
            for row in results_table.scored_rows(connection, each, [researcher_id]).values()
        ]
        their_appeals = appeals.of_researcher(connection, run.roster_id, researcher_id)
        if dossier.own:
            return DossierHistory(results, their_appeals, [], [])
        listed = [number_of(key) for item in dossier.person.items for key in item.listings]
        made = decisions.of_researchers(connection, [researcher_id])
        made += decisions.on_works(connection, listed)
        made.sort(key=lambda each: -each.id)
        now = context.database.now()
        their_links = links.of_researcher(connection, run.roster_id, researcher_id, now)
    return DossierHistory(results, their_appeals, made, their_links)


def source_listings(context: Context, paper: CountedPaper) -> dict[str, Listing]:
    """Return the sources' records that were merged into a paper, by their keys."""
    with context.database.reading() as connection:
        return listings_of(connection, paper)
