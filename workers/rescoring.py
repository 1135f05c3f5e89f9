"""Bring the latest results up to date after a decision, and say what moved."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from byline.results.report import PersonResult
from models.rosters import run_history
from models.rosters.runs import Run
from workers.context import Context
from workers.pipeline.member_data import lost_files
from workers.pipeline.score import assess_members
from workers.reporting import report_of


@dataclass(frozen=True, slots=True)
class Change:
    run: Run
    before: PersonResult
    after: PersonResult


def rescore(
    context: Context, researcher_ids: Collection[int], renewed: Collection[int] = ()
) -> list[Change]:
    """Score these people again in the latest run of each roster that scored them.

    They are scored on the lists that the run used, but for those whose ids are in `renewed`.
    Earlier runs keep their results, and so does anyone whose files Byline 0.2 dropped.
    """
    changes = []
    for run, ids in _latest_runs(context, researcher_ids):
        before = list(report_of(context, run, researcher_ids=ids).people())
        scored = assess_members(context, run, ids, as_scored=True, renewed=renewed)
        with context.database.writing() as connection:
            scored.store(connection, run, context.database.now())
        after = report_of(context, run, researcher_ids=ids).people()
        changes += [Change(run, old, new) for old, new in zip(before, after, strict=True)]
    return changes


def _latest_runs(
    context: Context, researcher_ids: Collection[int]
) -> Iterator[tuple[Run, list[int]]]:
    with context.database.reading() as connection:
        found = run_history.latest_scoring(connection, researcher_ids)
        lost = {run.id: lost_files(connection, run, scored) for run, scored in found}
    for run, scored in found:
        if ids := [number for number in scored if number not in lost[run.id]]:
            yield run, ids
