"""Queue an uploaded roster, for the form and the API alike; or a stored one, by another method."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

from pydantic import BaseModel, Field

from application import runs as application_runs
from application.rosters import RosterSubmission, start_run
from application.uploads import Uploaded
from byline.errors import BylineError
from byline.records import Member
from byline.sources.roster import Roster
from interfaces.web.decision_form import Line
from interfaces.web.method_form import MethodForm
from models.rosters import runs
from models.rosters.runs import Run, RunState
from workers.context import Context
from workers.pipeline.run_lifecycle import ROSTERS_LOCK, start
from workers.runtime import maintenance


class Recrawls(BaseModel):
    cron: Line = ""
    usual_cron: Annotated[Line, Field(description="Holds where `cron` is empty.")] = ""
    timezone: Line = "UTC"

    @property
    def times(self) -> str:
        return self.cron.strip() or self.usual_cron


class Options(MethodForm, Recrawls):
    name: Annotated[str, Field(max_length=200, description="Names the roster, to update it.")]


@dataclass(frozen=True)
class Upload:
    roster: Roster
    names: Sequence[str]
    """Of the files that came with it."""
    read: Callable[[int], bytes]
    """Gives one of them by its place."""

    @cached_property
    def people(self) -> list[tuple[Member, str | None]]:
        people = [*((member, None) for member in self.roster.members), *self.roster.refused]
        return sorted(people, key=lambda pair: pair[0].row or 0)

    @cached_property
    def _files(self) -> Uploaded:
        return Uploaded(self.names, (name for member, _ in self.people for name in member.files))

    def open_file(self, name: str) -> bytes:
        return self.read(self._files.place_of(name))

    def missing(self) -> list[str]:
        """A sentence for each file that a row names and that will not be found."""
        found = []
        for member in self.roster.members:
            for name in member.files:
                try:
                    self._files.place_of(name)
                except BylineError as error:
                    found.append(f"{member.name}: {error}")
        return found


def queue(context: Context, upload: Upload, options: Options) -> Run:
    """Every choice is checked before anything is stored."""
    name, cron, zone = options.name.strip(), options.times, options.timezone.strip()
    if not name:
        raise BylineError("The roster needs a name.")
    method = options.method()
    if cron:
        maintenance.next_time(cron, zone, context.database.now())
    run = start_run(
        context, RosterSubmission(name, upload.people, upload.open_file, method, options.refresh)
    )
    if cron:
        application_runs.set_schedule(context, run.roster_id, cron, zone)
    return run


def queue_again(context: Context, run: Run, chosen: MethodForm) -> Run:
    """A new run of the same people, files and sources. What is stored is reused."""
    method = replace(chosen.method(run.method.exercise), sources=run.method.sources)
    with context.database.writing(ROSTERS_LOCK) as connection:
        (latest,) = runs.of_roster(connection, run.roster_id, limit=1)
        if latest.id != run.id or latest.state in {RunState.RUNNING, RunState.PAUSED}:
            raise BylineError(f"Run {latest.id} of this roster is newer, or is not over yet.")
        enrolled = list(runs.enrolments(connection, run.id).items())
        return start(context, connection, run.roster_id, method, enrolled, chosen.refresh)
