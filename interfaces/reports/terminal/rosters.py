"""Describe rosters, their versions and their runs, as text and as the fields of JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from application.rosters.overview import RosterStatus, VersionHistory
from interfaces.reports.terminal.run_progress import time_in_words
from interfaces.reports.terminal.text import aligned, counted
from models.rosters.runs import moment


def waiting(summary: RosterStatus) -> dict[str, str]:
    """Return a phrase for each kind of thing that waits for someone's decision."""
    phrases = {
        "review": summary.questions and f"{counted(summary.questions, 'question')} to review",
        "appeals": summary.open_appeals and counted(summary.open_appeals, "open appeal"),
        "identity": summary.in_doubt
        and f"{counted(summary.in_doubt, 'person', 'people')} in doubt",
    }
    return {kind: phrase for kind, phrase in phrases.items() if phrase}


def roster_table(summaries: Sequence[RosterStatus]) -> Iterator[str]:
    if not summaries:
        yield "There are no rosters yet."
        return
    rows = [["Roster", "People", "Latest result", "Schedule", "Waiting"]]
    for each in summaries:
        roster, result = each.roster, each.result
        day = result and f"run {result.id}, {moment(result.finished_at or 0):%Y-%m-%d}"
        schedule = "archived" if roster.archived_at else roster.cron or "none"
        pending = [] if each.current == result else [f"run {each.current.id} {each.current.state}"]
        pending += waiting(each).values()
        rows.append([roster.name, f"{each.people:,}", day or "none", schedule, ", ".join(pending)])
    yield from aligned(rows, range(1, 2))


def history_lines(summary: RosterStatus, history: Sequence[VersionHistory]) -> Iterator[str]:
    yield from roster_table([summary])
    for each in history:
        size = f"{counted(each.people, 'person', 'people')}, {counted(each.files, 'stored file')}"
        yield ""
        yield f"Version {each.version.number}, of {time_in_words(each.version.created_at)}: {size}"
        for run in each.runs:
            current = " (current)" * (run.id == summary.current.id)
            yield f"  Run {run.id}: {run.state}, started {time_in_words(run.started_at)}{current}"


def roster_fields(summary: RosterStatus, history: Sequence[VersionHistory]) -> dict[str, Any]:
    roster = summary.roster
    versions = [
        {"version": each.version.number, "people": each.people, "files": each.files}
        | {"created_at": moment(each.version.created_at).isoformat(timespec="seconds")}
        | {"runs": [run.id for run in each.runs]}
        for each in history
    ]
    return {
        "roster": roster.id,
        "name": roster.name,
        "archived": roster.archived_at is not None,
        "cron": roster.cron,
        "timezone": roster.timezone,
        "people": summary.people,
        "current_run": summary.current.id,
        "latest_result": summary.result and summary.result.id,
        "questions": summary.questions,
        "open_appeals": summary.open_appeals,
        "in_doubt": summary.in_doubt,
        "versions": versions,
    }
