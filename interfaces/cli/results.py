"""The commands that read a stored or frozen result. None of them contacts a source."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from byline.errors import BylineError
from interfaces.cli.console import say, show, show_bytes
from interfaces.cli.options import FigureOptions, Force, Json, OutputOptions, Person, with_groups

if TYPE_CHECKING:
    from application.frozen import FreezeSummary
    from byline.results.report import Report

commands = typer.Typer()

_RESULT_HELP = "A run's number, a roster, or a frozen file."
_OPTIONAL_RESULT_HELP = f"{_RESULT_HELP} By default the latest run."

RunOption = Annotated[str | None, typer.Option("--run", metavar="RUN", help=_OPTIONAL_RESULT_HELP)]
NewFile = Annotated[Path, typer.Argument(metavar="FILE", help="The file to write.")]


def _open(
    text: str | None, figures: FigureOptions = FigureOptions(), person: str | None = None
) -> "Report":
    from application.results import open_report
    from interfaces.cli.inputs import method_of

    return open_report(text, lambda stored: method_of(figures, base=stored), person)


@commands.command()
@with_groups
def report(
    figures: FigureOptions,
    output: OutputOptions,
    result: Annotated[
        str | None, typer.Argument(metavar="[RESULT]", help=_OPTIONAL_RESULT_HELP)
    ] = None,
    run: Annotated[str | None, typer.Option("--run", hidden=True)] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write just the table, and print nothing.")
    ] = None,
) -> None:
    """Show a result again, or compute other figures from the same papers."""
    from interfaces.cli.output import present
    from interfaces.reports.files.csv_files import write_indices

    shown = _open(result or run, figures)
    if csv:
        lacking = write_indices(shown, csv)
        say(f"Wrote {csv}." + (f" Failed or ambiguous: {lacking:,}." if lacking else ""))
        if not output.json and not output.out:
            raise typer.Exit(1 if lacking else 0)
    present(shown, output)


@commands.command()
@with_groups
def explain(
    person: Person,
    figures: FigureOptions,
    what: Annotated[
        str | None, typer.Argument(metavar="[INDEX]", help="Such as hm; or verdict.")
    ] = None,
    paper: Annotated[
        str | None, typer.Option(metavar="KEY", help="A paper's key, DOI or words of its title.")
    ] = None,
    run: RunOption = None,
    json: Json = False,
) -> None:
    """Open a figure or verdict to its papers, and a paper to the evidence for its authors."""
    import msgspec

    from application.results import sole_person
    from interfaces.reports.terminal.explanation import explanation_view

    shown = _open(run, figures, person)
    explanation = explanation_view(shown, sole_person(shown), what, paper)
    if json:
        show_bytes([msgspec.json.encode(explanation.data), b"\n"])
    else:
        show(explanation.lines)


def write_frozen(report: "Report", path: Path, *, force: bool = False) -> "FreezeSummary":
    from application.frozen import freeze_report
    from interfaces.reports.files.safe_writing import replacing

    with replacing(path, force=force) as draft, draft.open("wb") as file:
        return freeze_report(report, file)


@commands.command()
@with_groups
def freeze(
    file: NewFile, figures: FigureOptions, run: RunOption = None, force: Force = False
) -> None:
    """Write a result, with its data, rules and checksum, to one file such as 2026.byline."""
    from byline.results.frozen import STAFF_ONLY

    shown = _open(run, figures)
    frozen = write_frozen(shown, file, force=force)
    verdicts = "with" if shown.method.exercise else "without"
    lines = [f"Froze {shown.title} of {shown.created_at:%Y-%m-%d}, {verdicts} verdicts, in {file}."]
    if frozen.contested:
        lines.append(f"People with an open appeal: {frozen.contested:,}. See `byline appeal list`.")
    show([*lines, *shown.notices, STAFF_ONLY, f"Checksum: {frozen.checksum}"])


@commands.command()
@with_groups
def recompute(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A frozen result.")],
    output: OutputOptions,
    checksum: Annotated[
        str | None, typer.Option(metavar="SHA256", help="The checksum that freeze printed.")
    ] = None,
) -> None:
    """Compute a frozen result again, offline. Exits with 1 if its checksum or a figure differs."""
    from application.frozen import verify
    from byline.results.frozen import open_frozen
    from interfaces.cli.output import present

    frozen = open_frozen(file)
    found, shown = verify(frozen, checksum), frozen.report()
    # A person who had no result when the file was frozen does not make the file unsound.
    with suppress(typer.Exit):
        present(replace(shown, notices=(*shown.notices, *found.findings)), output)
    if not found.sound:
        raise typer.Exit(1)


@commands.command()
def compare(
    old: Annotated[str, typer.Argument(metavar="OLD", help=_RESULT_HELP)],
    new: Annotated[str, typer.Argument(metavar="NEW", help=_RESULT_HELP)],
    person: Annotated[
        str | None, typer.Option(metavar="NAME", help="Show each paper behind one person's change.")
    ] = None,
    details: Annotated[
        bool, typer.Option("--details", help="Show the amounts and papers for everyone.")
    ] = False,
    json: Json = False,
) -> None:
    """Say what moved each figure between two results, and by how much."""
    from application.results import check_two_results
    from byline.results.comparison import Comparison
    from byline.results.keys import find_member_row
    from interfaces.reports.terminal import comparison as compared

    if json and person:
        raise BylineError("The JSON has everyone. Give either --json or --person.")
    check_two_results(old, new)
    comparison = Comparison(_open(old), _open(new))
    if json:
        show_bytes(compared.comparison_json(comparison))
    elif person:
        members = [each.assessment.member for each in comparison.new.people()]
        member = members[find_member_row(dict(enumerate(members)), person)]
        show(compared.person_comparison_lines(comparison, old, new, member))
    else:
        show(compared.comparison_lines(comparison, old, new, details=details))


@commands.command()
@with_groups
def dossier(person: Person, file: NewFile, figures: FigureOptions, run: RunOption = None) -> None:
    """Write one person's figures, papers and evidence as a printable HTML page."""
    from application.results import sole_person
    from interfaces.reports.html.pages import write_dossier

    shown = _open(run, figures, person)
    write_dossier(shown, sole_person(shown), file)
    say(f"Wrote {file}.")


@commands.command()
def export(
    names: Annotated[
        list[str],
        typer.Argument(metavar="[PERSON] FILE", help="Whose works, by default everyone's."),
    ],
    form: Annotated[
        str | None,
        typer.Option("--format", metavar="bibtex|csl-json", help="By default, as FILE ends."),
    ] = None,
    run: RunOption = None,
    force: Force = False,
) -> None:
    """Write works with their whole author lists, as BibTeX or CSL-JSON."""
    from interfaces.reports.files.bibliography import write_works
    from interfaces.reports.terminal.text import counted

    *person, file = names
    shown = _open(run, person=" ".join(person) or None)
    say(f"Wrote {counted(write_works(shown, Path(file), form, force=force), 'work')} to {file}.")
