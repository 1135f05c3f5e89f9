"""Show a result, as every command does that gives one."""

import typer

from byline.results.assessment import Status
from byline.results.report import Report
from interfaces.cli.console import say, show, show_bytes
from interfaces.cli.options import OutputOptions
from interfaces.reports.files import json_result
from interfaces.reports.terminal import results_table


def check(output: OutputOptions) -> None:
    """Before a run that may take hours."""
    if output.out:
        from interfaces.reports.files.folder import check_folder

        check_folder(output.out.expanduser())


def present(report: Report, output: OutputOptions) -> None:
    """Show a result and write its files. The exit status is 1 if anyone is failed or ambiguous."""
    statuses: set[Status] = set()
    watched = report.watched(lambda person: statuses.add(person.assessment.status))
    if output.json:
        show_bytes(json_result.result_json(watched, with_works=output.works))
        for notice in report.notices:
            say(notice)
    else:
        show(results_table.results_table_lines(watched))
    if out := output.out:
        from interfaces.reports.files.folder import write_folder

        written = write_folder(report, out, rank=output.rank)
        say(f"Wrote {', '.join(path.name for path in written)} in {out}.")
    if statuses & {Status.FAILED, Status.AMBIGUOUS}:
        raise typer.Exit(1)
