"""The commands that evaluate people: evaluate, submit, recrawl, indices and demo."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from interfaces.cli.console import say, show, show_bytes
from interfaces.cli.options import (
    Encoding,
    FigureOptions,
    FileOptions,
    OutputOptions,
    SourceOptions,
    WhichRun,
    with_groups,
)
from interfaces.cli.runs import open_run

if TYPE_CHECKING:
    from application.rosters.start import RosterSubmission
    from models.rosters.runs import Run
    from workers.context import Context

commands = typer.Typer()

Roster = Annotated[
    str,
    typer.Argument(
        metavar="ROSTER", help="A CSV or xlsx file; or one ORCID, Scholar or OpenAlex id."
    ),
]


DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Only check the export and estimate the cost.")
]


def _submission(
    argument: str, sources: SourceOptions, files: FileOptions, figures: FigureOptions
) -> "RosterSubmission":
    from application.rosters.start import RosterSubmission, people_of
    from byline.sources.reading import ReadingOptions
    from interfaces.cli.inputs import (
        export_files,
        method_of,
        read_roster_argument,
        read_roster_file,
        reading_options,
    )
    from models.rosters.versions import VersionOrigin

    method = method_of(figures, sources)
    options = reading_options(files)
    name, roster, folder = read_roster_argument(argument, options)
    people, open_file = people_of(roster), partial(read_roster_file, folder)
    papers = export_files(sources.papers, Path(name)) if sources.papers else None
    origin = VersionOrigin(Path(name).name, options=ReadingOptions(options.encoding))
    return RosterSubmission(
        sources.name or name,
        people,
        open_file,
        method,
        sources.refresh,
        origin,
        options,
        papers=papers,
        guessed_names=roster.guessed_names,
    )


def _show_dry_run(submission: "RosterSubmission", *, is_path: bool, as_json: bool) -> None:
    from application.rosters.forecast import dry_run
    from interfaces.reports.terminal.forecast import dry_run_json, dry_run_lines

    found = dry_run(submission, is_path=is_path)
    if as_json:
        show_bytes([dry_run_json(found)])
    else:
        show(dry_run_lines(found, len(submission.people)))


def _start(submission: "RosterSubmission", *, is_path: bool) -> tuple["Context", "Run", int]:
    """Queue a roster, and return the context, the run and its number of people."""
    from application.rosters.forecast import forecast_if_long
    from application.rosters.start import new_doubts, recognised, start_run
    from application.runs import previous_run
    from interfaces.reports.terminal.forecast import forecast_lines, resemblance_lines
    from workers.context import Context

    context, method = Context.open(), submission.method
    submission, like = recognised(context, submission, is_path=is_path)
    for line in resemblance_lines(like, len(submission.people)):
        say(line)
    run = start_run(context, submission)
    if like:
        say(f"To do that now, first remove this run with `byline delete {run.id}`.")
    if long := forecast_if_long(context, submission, run):
        verb = "will" if long.fewest_days > 1 else "may"
        for line in (f"This run {verb} take over a day.", *forecast_lines(long)):
            say(line)
    if doubts := new_doubts(context, run):
        from interfaces.reports.terminal.decisions import doubt_lines

        for line in doubt_lines(doubts, most=5):
            say(line)
    if (before := previous_run(context, run)) and before.method.exercise and not method.exercise:
        say(f"Run {before.id} gave verdicts. This one gives none, since it has no --exercise.")
    return context, run, len(submission.people)


@commands.command()
@with_groups
def evaluate(
    roster: Roster,
    source_options: SourceOptions,
    file_options: FileOptions,
    figures: FigureOptions,
    output: OutputOptions,
    dry_run: DryRun = False,
) -> None:
    """Gather a roster's papers, complete their author lists, and give each person's indices."""
    from application.results import report_of
    from interfaces.cli.output import check_output, present, run_to_the_end

    submission = _submission(roster, source_options, file_options, figures)
    if dry_run:
        _show_dry_run(submission, is_path=not source_options.name, as_json=output.json)
        return
    check_output(output)
    context, run, size = _start(submission, is_path=not source_options.name)
    present(report_of(context, run_to_the_end(context, run, size)), output)


@commands.command()
@with_groups
def submit(
    roster: Roster, source_options: SourceOptions, file_options: FileOptions, figures: FigureOptions
) -> None:
    """Queue a roster, print the run's number and return at once."""
    from interfaces.reports.terminal.text import counted

    submission = _submission(roster, source_options, file_options, figures)
    _, run, size = _start(submission, is_path=not source_options.name)
    people = counted(size, "person", "people")
    say(f"Queued {people}. Go on with `byline status`, `byline wait` and `byline report`.")
    print(run.id)


@commands.command()
@with_groups
def recrawl(which: WhichRun, output: OutputOptions) -> None:
    """Ask the sources again, with the people, files and method of a roster's latest run."""
    from application.results import report_of
    from application.run_control import refresh_or_resume
    from application.runs import count_members
    from interfaces.cli.output import check_output, present, run_to_the_end

    check_output(output)
    context, latest = open_run(which.name)
    run = refresh_or_resume(context, latest)
    present(report_of(context, run_to_the_end(context, run, count_members(context, run))), output)


@commands.command()
@with_groups
def indices(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="One person's files.")],
    figures: FigureOptions,
    output: OutputOptions,
    person: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose they are, if the files do not say.")
    ] = None,
    citations: Annotated[
        str | None, typer.Option(metavar="SOURCE", help="Count this source alone.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """One person's indices from their saved pages or exports, with no network or database."""
    from byline.results.assess import report_on_files
    from byline.sources.reading import ReadingOptions
    from interfaces.cli.inputs import method_of, read_file
    from interfaces.cli.output import present

    method = method_of(figures, SourceOptions(citations=citations))
    recoded = ReadingOptions(encoding).recoded
    contents = [(path.name, recoded(read_file(path), path.name)) for path in files]
    present(report_on_files(contents, method, person), output)


@commands.command()
@with_groups
def demo(
    figures: FigureOptions,
    output: OutputOptions,
    serve: Annotated[
        bool, typer.Option("--serve", help="Then keep it up, to try the web and other commands.")
    ] = False,
) -> None:
    """Try Byline on a simulated university. Needs no network."""
    from application.results import report_of
    from byline.errors import Extra
    from interfaces.cli.inputs import method_of
    from interfaces.cli.output import check_output, present, run_to_the_end
    from interfaces.cli.submissions import selection_lines
    from interfaces.demo.office import demo_office

    method = method_of(figures)
    check_output(output)
    say("All people, papers and publishers in this demo are simulated.")
    with demo_office() as office:
        run = run_to_the_end(office.context, *office.submit(method))
        selection = office.select(run) if Extra.SUBMISSIONS.installed else None
        present(report_of(office.context, run), output)
        if selection is None:
            say("The 'submissions' extra adds choosing the outputs for a national exercise.")
        elif not output.json:
            show(["", *selection_lines(selection, "units"), ""])
        if serve:
            from interfaces.web import server
            from workers.runtime import logs

            say(f"For other commands, run this in another terminal: . {office.write_script()}")
            logs.configure(office.context.settings, "web")
            server.serve(office.context, "127.0.0.1", 0, None, say)
        elif not output.out and not output.json:
            say("To look around, run `byline demo --serve`; for the files, `--out DIR`.")
