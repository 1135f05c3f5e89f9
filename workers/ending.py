"""End a run: when its work is over, when it is cancelled, or when a newer run takes its place."""

from sqlalchemy import Connection

from models.discovery import frontier
from models.queue import progress
from models.results import person_results
from models.rosters import runs
from models.rosters.runs import Phase, Run, RunState


def close(connection: Connection, run: Run, state: RunState, now: float) -> None:
    """Keep the run's final counts, and drop its tasks: what they found is stored elsewhere."""
    if run.state is RunState.PARKED:
        # Its counts were kept, and its tasks dropped, when it was parked.
        runs.change(connection, run.id, state=state.value, resume_at=None)
        return
    progress.store(connection, run.id, progress.count(connection, run, now, None))
    progress.drop(connection, run.id)
    if run.phase is Phase.DISCOVER:
        frontier.move(connection, run.id, frontier.UrlState.ORDERED, frontier.UrlState.WAITING)
    runs.change(connection, run.id, state=state.value, finished_at=now)


def supersede(connection: Connection, run: Run, now: float) -> None:
    """End an unfinished run for a newer one. One that has not scored everyone is cancelled."""
    everyone = runs.researcher_ids(connection, run.id)
    scored = len(person_results.assigned(connection, run.id, everyone)) == len(everyone)
    close(connection, run, RunState.SUPERSEDED if scored else RunState.CANCELLED, now)
