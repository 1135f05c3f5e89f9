"""The main job: evaluate, indices and demo."""

from pathlib import Path
from typing import Annotated

import typer

from interfaces.cli.options import (
    FigureOptions,
    OutputOptions,
    SourceOptions,
    WhichRun,
    with_groups,
)

commands = typer.Typer()

Roster = Annotated[
    str,
    typer.Argument(
        metavar="ROSTER", help="A CSV or xlsx file; or one ORCID, Scholar or OpenAlex id."
    ),
]


@commands.command()
@with_groups
def evaluate(
    roster: Roster, gathering: SourceOptions, figures: FigureOptions, output: OutputOptions
) -> None:
    """Gather a roster's papers, complete their author lists, and give each person's indices."""
    from application.results import report_of
    from interfaces.cli.output import check, present, run_to_the_end, submit_roster

    check(output)
    context, run, size = submit_roster(roster, gathering, figures)
    present(report_of(context, run_to_the_end(context, run, size)), output)


@commands.command()
@with_groups
def recrawl(which: WhichRun, output: OutputOptions) -> None:
    """Ask the sources anew, with the people, files and method of a roster's latest run."""
    from application.results import report_of
    from application.runs import Action, control_run, count_members
    from interfaces.cli.output import check, present, run_to_the_end
    from interfaces.cli.runs import open_run
    from models.rosters.runs import RunState

    check(output)
    context, latest = open_run(which.name)
    # Ctrl-C pauses a recrawl, and the same command carries on.
    interrupted = latest.state is RunState.PAUSED and latest.fresh_since
    run = control_run(context, latest, Action.RESUME if interrupted else Action.REFRESH)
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
) -> None:
    """One person's indices from their saved pages or exports, with no network or database."""
    from byline.results.assess import report_on_files
    from interfaces.cli.inputs import method_of, read_file
    from interfaces.cli.output import present

    method = method_of(figures, SourceOptions(citations=citations))
    present(
        report_on_files([(path.name, read_file(path)) for path in files], method, person), output
    )


@commands.command()
@with_groups
def demo(
    figures: FigureOptions,
    output: OutputOptions,
    serve: Annotated[
        bool, typer.Option("--serve", help="Then keep it up, to try the web and other commands.")
    ] = False,
) -> None:
    """Run the main job on a simulated department. Needs no network."""
    from dataclasses import replace

    from application.results import report_of
    from interfaces.cli.console import say
    from interfaces.cli.inputs import method_of
    from interfaces.cli.output import present, run_to_the_end
    from interfaces.demo.records import UNIVERSITY
    from interfaces.demo.web import demo_office

    method = method_of(figures)
    say("All people, papers and publishers in this demo are simulated.")
    with demo_office() as office:
        run = run_to_the_end(office.context, *office.submit(method))
        present(replace(report_of(office.context, run), title=UNIVERSITY), output)
        if serve:
            from interfaces.web import server
            from workers.runtime import logs

            say(f"For other commands, run this in another terminal: . {office.write_script()}")
            logs.configure(office.context.settings, "web")
            server.serve(office.context, "127.0.0.1", 0, None, say)
        elif not output.out and not output.json:
            say("To look around, run `byline demo --serve`; for the files, `--out DIR`.")
