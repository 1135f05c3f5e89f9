"""Count a run's points for a page."""

from application.results import check_size, report_of
from byline.results.points import Points, points_of
from byline.results.report import Report
from models.rosters.runs import Run
from workers.context import Context


def points_page(context: Context, run: Run) -> tuple[Report, Points]:
    report = check_size(report_of(context, run), f"run `byline points {run.id} --out DIR`.")
    return report, points_of(report)
