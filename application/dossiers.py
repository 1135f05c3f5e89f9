"""One person's result in one run, as the pages and the API open it."""

from dataclasses import dataclass, replace

from application.results import report_of
from byline.errors import NotFoundError
from byline.indices.values import Paper
from byline.records import AuthorList
from byline.results.assessment import CountedPaper
from byline.results.privacy import for_the_researcher
from byline.results.report import PersonResult, Report
from models.rosters import appeals, runs
from models.rosters.runs import Run
from workers.context import Context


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
    def stands(self) -> bool:
        """Whether a decision would change this result. Earlier ones stay as they were."""
        return bool(self.scored_in) and self.scored_in[0].id == self.run.id

    def paper(self, key: str) -> tuple[Paper, CountedPaper, AuthorList]:
        """By its own key or its work's, with its whole byline."""
        found = [pair for pair in self.person.papers if pair[1].key == key]
        found += [pair for pair in self.person.papers if pair[1].work_key == key]
        if not found:
            raise NotFoundError("That paper is not on this list now.")
        counted, item = found[0]
        # Asked for this paper alone: a physicist's bylines together hold millions of names.
        alone = replace(self.person, items=(item,))
        return counted, item, self.report.bylines(alone)(item.work_key)


def open_dossier(context: Context, run: Run, researcher_id: int, *, own: bool = False) -> Dossier:
    with context.database.reading() as connection:
        if not runs.enrolments(connection, run.id, [researcher_id]):
            raise NotFoundError(f"That person is not in run {run.id}.")
        scored_in = runs.runs_that_scored(connection, run.roster_id, researcher_id)
        contested = bool(appeals.contested(connection, run, [researcher_id]))
    report = report_of(context, run, researcher_ids=[researcher_id])
    (person,) = report.people(with_items=True)
    if own:
        person = for_the_researcher(person)
    return Dossier(context, run, report, person, scored_in, contested, own)
