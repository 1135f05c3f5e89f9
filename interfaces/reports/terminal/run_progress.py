"""Describe a run's progress and a roster's schedule, as text or as JSON."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import msgspec

from application.runs import RunStatus
from byline.sources.costs import DAY_S
from interfaces.reports.terminal.text import aligned, counted
from models.queue.progress import Progress
from models.queue.tasks import Stage
from models.rosters.runs import RunState, moment

if TYPE_CHECKING:
    from models.rosters.rosters import Schedule

STAGE_LABELS = {
    Stage.LIST: "Gathering lists",
    Stage.ATTRIBUTE: "Sharing out the export",
    Stage.MATCH: "Matching papers",
    Stage.PLAN: "Finding cut author lists",
    Stage.BATCH: "Looking up in batches",
    Stage.LOOKUP: "Looking up singly",
    Stage.LOCATE: "Locating pages",
    Stage.FETCH: "Fetching pages",
    Stage.EXTRACT: "Extracting authors",
    Stage.SCORE: "Scoring",
    Stage.NORMALISE: "Preparing baselines",
    Stage.BASELINE: "Fetching baselines",
    Stage.CRAWL: "Crawling the site",
    Stage.VISIT: "Reading pages and PDFs",
    Stage.PROPOSE: "Proposing people",
    Stage.COLLECT: "Collecting papers",
    Stage.CONTEXTS: "Gathering citation contexts",
    Stage.KEYPHRASES: "Choosing keyphrases",
    Stage.TRAIN: "Finding topics",
    Stage.PLACE: "Assigning topics",
    Stage.PROFILE: "Profiling people",
    Stage.INDEX: "Indexing experts",
}


def failure_lines(progress: Progress) -> Iterator[str]:
    for trouble in progress.troubles:
        yield f"{STAGE_LABELS[trouble.stage]}: {trouble.tasks:,} not done ({trouble.cause})."


def duration_in_words(seconds: float | None) -> str:
    if seconds is None:
        return "unknown"
    for unit, length in (("days", DAY_S), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return counted(max(1, round(seconds)), "second")


def time_in_words(seconds: float) -> str:
    return f"{moment(seconds):%Y-%m-%d %H:%M} UTC"


def status_lines(statuses: Sequence[RunStatus]) -> Iterator[str]:
    if not statuses:
        yield "There are no runs yet."
    for status in statuses:
        run, progress = status.run, status.progress
        yield f"Run {run.id} of {run.roster}: {_state(status)}"
        if end := status.expected_end:
            yield f"  Expected to end at about {time_in_words(end)}."
        rows = [
            [STAGE_LABELS[t.stage], *(f"{n:,}" for n in (t.done, t.pending, t.failed, t.parked))]
            for t in progress.tallies
        ]
        if rows:
            table = aligned([["Stage", "Done", "Pending", "Failed", "Parked"], *rows], range(1, 5))
            yield from (f"  {line}" for line in table)
        yield from (f"  {line}" for line in failure_lines(progress))
        yield ""


def _state(status: RunStatus) -> str:
    run, progress, now = status.run, status.progress, status.read_at
    if run.state is RunState.PARKED:
        return f"parked until {time_in_words(run.resume_at or now)}. {run.parked_because}"
    if run.state is not RunState.RUNNING:
        return f"{run.state}, {time_in_words(run.finished_at)}" if run.finished_at else run.state
    if not progress.rate:
        return "queued, for `byline wait`, `byline serve`, or a cluster's workers and crawlers."
    age = f" (counted {duration_in_words(now - progress.at)} ago)" if now - progress.at > 5 else ""
    left = duration_in_words(progress.seconds_left)
    return f"running, {progress.rate:,.1f} tasks a second, {left} left in phase {run.phase}{age}"


def status_fields(status: RunStatus) -> dict[str, object]:
    run, progress = status.run, status.progress
    times = {"started_at": run.started_at, "finished_at": run.finished_at}
    times |= {"resume_at": run.resume_at, "counted_at": progress.at}
    times |= {"expected_end": status.expected_end}
    return {
        "run": run.id,
        "roster": run.roster,
        "state": run.state,
        "phase": run.phase,
        **{name: at and moment(at).isoformat(timespec="seconds") for name, at in times.items()},
        "stages": msgspec.to_builtins(progress.tallies),
        "failures": msgspec.to_builtins(progress.troubles),
        "rate": progress.rate,
        "seconds_left": progress.seconds_left,
    }


def status_json(statuses: Sequence[RunStatus]) -> bytes:
    return msgspec.json.encode({"runs": list(map(status_fields, statuses))}) + b"\n"


def schedule_lines(schedules: Sequence["Schedule"]) -> Iterator[str]:
    rows = [
        [each.roster, each.cron, each.timezone, time_in_words(each.next_due)] for each in schedules
    ]
    heading = ["Roster", "Schedule", "Zone", "Next recrawl"]
    return aligned([heading, *rows]) if rows else iter(["No roster has a schedule."])
