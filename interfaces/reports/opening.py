"""Open the result that a user names: a run in the database, or a frozen file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from byline import __version__
from byline.errors import BylineError
from byline.results.frozen import FrozenFile, freeze, is_frozen
from byline.results.keys import find_member_row
from byline.results.method import Method
from byline.results.report import PersonResult, Report
from interfaces.reports.files.safe_writing import replacing

SUFFIX = ".byline"

Revise = Callable[[Method], Method]


def open_report(
    text: str | None, revise: Revise = lambda method: method, person: str | None = None
) -> Report:
    """By a run's number, a roster's name or path, or a frozen file; by default the latest run.

    `revise` gives the method to show it under. With `person`, the report is of them alone.
    """
    if text is not None and _names_a_frozen_file(path := Path(text).expanduser()):
        return _from_file(path, revise, person)
    from application.results import report_of
    from application.runs import find_member, find_run
    from workers.context import Context

    context = Context.open()
    run = find_run(context, text)
    only = None if person is None else [find_member(context, run, person)]
    return report_of(context, run, revise(run.method), only)


def sole_person(report: Report) -> PersonResult:
    [person] = report.people(with_items=True)
    return person


def open_frozen(path: Path) -> FrozenFile:
    if not path.expanduser().is_file():
        raise BylineError(f"There is no file {path}. Check its name.")
    return FrozenFile(path.name, lambda: path.expanduser().open("rb"))


def write_frozen(report: Report, path: Path, *, force: bool = False) -> str:
    with replacing(path, force=force) as draft, draft.open("wb") as file:
        return freeze(report, file)


def _names_a_frozen_file(path: Path) -> bool:
    """A roster's path stands for its latest run, so the content has to tell the two apart."""
    if path.suffix.lower() == SUFFIX:
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return is_frozen(file.read(100))


def _from_file(path: Path, revise: Revise, person: str | None) -> Report:
    frozen = open_frozen(path)
    if not frozen.intact:
        raise BylineError(
            f"{path.name} was changed after it was frozen: its checksum does not match. "
            "Get another copy. `byline recompute` shows what differs."
        )
    only = None if person is None else find_member_row(frozen.members(), person)
    report = frozen.report(revise(frozen.method), only)
    if frozen.program != __version__:
        anew = (
            f"Byline {frozen.program} froze this result, and {__version__} has computed it anew. "
            "`byline recompute` says whether any figure differs."
        )
        report = replace(report, notices=(*report.notices, anew))
    return report
