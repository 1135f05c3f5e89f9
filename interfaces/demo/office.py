"""The demo: a simulated university, with its sources and a temporary database."""

import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from application.rosters.overview import get_roster, rename_roster
from application.rosters.start import RosterSubmission, people_of, start_run
from application.runs import get_run
from application.submissions.actions import new_selection_request, select_submission
from byline.records import Kind
from byline.results.method import Method
from byline.sources.roster import read_roster
from byline.submissions.rules import load_rules
from byline.submissions.values import OutputSelection
from interfaces.demo.generate import Generator, World, WorldOptions, with_papers
from interfaces.demo.records import (
    LAST_YEAR,
    UNIVERSITY,
    PageAccess,
    PageLayout,
    Publisher,
    Route,
    SimulatedPaper,
)
from interfaces.demo.server import LOOPBACK
from interfaces.demo.web import SimulatedWeb
from models.rosters.runs import Run
from models.settings import Settings
from workers.context import Context

_SERVERS = ("BYLINE_DATABASE_URL", "BYLINE_REDIS_URL")
_EXERCISE = "vqr-2020"


def demo_world() -> World:
    """Return three departments of a university that has prepared its roster well.

    Everyone has a fresh export and an OpenAlex id, so all counts come from one source. The first
    twelve people and their titles are the default world's, because the manual's examples name them.
    """
    options = WorldOptions(exported_on=datetime.now(UTC).date())
    generator = Generator(options)
    generator.generate_papers()
    generator.add_department()
    staff = [replace(each, route=Route.FILE_AND_OPENALEX) for each in generator.staff]
    papers = tuple(_better_covered(each, generator.publishers) for each in generator.papers)
    return World(options, generator.publishers, with_papers(staff, papers), papers)


def _better_covered(paper: SimulatedPaper, publishers: Sequence[Publisher]) -> SimulatedPaper:
    """Put a paper in OpenAlex, unless it is one of the few old ones that show pages being read.

    No publisher refuses the crawler. A list that stays cut is cut on its publisher's page too.
    """
    if paper.publisher.access is PageAccess.FORBIDDEN:
        cutting = next(each for each in publishers if each.layout is PageLayout.ET_AL)
        paper = replace(paper, publisher=cutting)
    stays_out = paper.year < LAST_YEAR - 6 and paper.number % 4 == 0
    if paper.in_batch_api or stays_out or not paper.publisher.gives_authors:
        return paper
    if paper.publisher.layout is PageLayout.LAB:
        paper = replace(paper, publisher=publishers[0], kind=Kind.ARTICLE)
    return replace(paper, in_batch_api=True)


@dataclass(frozen=True, slots=True)
class Demo:
    context: Context
    roster: Path
    variables: dict[str, str]
    """The settings that point any other command at this demo."""

    def submit(self, method: Method) -> tuple[Run, int]:
        """Queue the roster, and return the run and its number of people."""
        roster = read_roster(self.roster.read_bytes(), self.roster.name)
        people = people_of(roster)
        submission = RosterSubmission(str(self.roster.resolve()), people, self._read, method)
        run = start_run(self.context, submission)
        rename_roster(self.context, get_roster(self.context, run.roster_id), UNIVERSITY)
        return get_run(self.context, run.id), len(people)

    def select(self, run: Run) -> OutputSelection:
        """Choose the run's submission to a national exercise."""
        request = new_selection_request(self.context, run, load_rules(_EXERCISE))
        return select_submission(self.context, run, request)

    def _read(self, name: str) -> bytes:
        return (self.roster.parent / name).read_bytes()

    def write_script(self) -> Path:
        """Write a shell script that replaces the user's own settings with those of the demo."""
        own = [name for name in os.environ if name.startswith("BYLINE_")]
        lines = [f"unset {shlex.quote(name)}" for name in sorted({*own, *_SERVERS})]
        lines += [f"export {name}={shlex.quote(text)}" for name, text in self.variables.items()]
        lines += [f"cd {shlex.quote(str(self.roster.parent))}"]
        path = self.roster.with_name("settings.sh")
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return path


@contextmanager
def demo_office() -> Iterator[Demo]:
    """Serve the demo during a `with` block. None of the user's own settings are read."""
    with (
        TemporaryDirectory(prefix="byline-demo-", ignore_cleanup_errors=True) as folder,
        SimulatedWeb(demo_world()) as web,
    ):
        variables = web.environment() | {"BYLINE_HOST_DELAYS": f"{LOOPBACK}=0"}
        variables |= {"BYLINE_HOME": str(Path(folder, "home")), "BYLINE_SIMULATED": "true"}
        context = Context.open(Settings.load(variables))
        with closing(context):
            yield Demo(context, web.write_roster(Path(folder)), variables)
