"""Read the files and options that a command is given: rosters, papers and methods."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from application.methods import (
    MethodChoices,
    build_exercise,
    build_method,
    change_exercise,
    parse_day,
)
from byline.errors import BylineError
from byline.records import Member
from byline.results.method import ExerciseChoice, Method
from byline.sources.identifiers import guess_person_id
from byline.sources.reading import ReadingOptions
from byline.sources.tables.reader import MAX_BYTES
from byline.sources.text import decode
from interfaces.cli.console import say
from interfaces.cli.options import FigureOptions, FileOptions, SourceOptions

if TYPE_CHECKING:
    from application.rosters.exports import ExportFile
    from byline.sources.roster import Roster


def read_file(path: Path, limit: int = MAX_BYTES, *, shown: str | None = None) -> bytes:
    """Read a file. An error names it as `shown`, if given, to keep whole paths out of reports."""
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else "That is not a file's name"
        raise BylineError(f"{shown or path} cannot be read: {reason}. Check its name.") from None
    if len(data) > limit:
        raise BylineError(
            f"{shown or path} is larger than {limit // 2**20} MB, which is the limit."
        )
    return data


def method_of(
    figures: FigureOptions, sources: SourceOptions = SourceOptions(), base: Method | None = None
) -> Method:
    table = figures.baseline_table
    choices = MethodChoices(
        figures.year,
        figures.index or (),
        figures.without or (),
        figures.formula or (),
        figures.from_year,
        figures.to_year,
        figures.types or (),
        figures.convention,
        figures.age,
        figures.ties,
        _exercise(figures, base.exercise if base else None),
        [sources.sources or ""],
        sources.citations,
        sources.settle,
        institutions=sources.institution or (),
        citing_works=sources.citing_works,
        c_maxima=figures.c_maxima,
        baseline=figures.baseline,
        baseline_table=(table.name, read_file(table)) if table else None,
        counting=figures.counting,
        credit=figures.credit,
        recent_years=figures.recent_years,
        journals=[(path.name, read_file(path)) for path in figures.journals or ()],
        points=figures.points,
    )
    return build_method(choices, base)


def _exercise(figures: FigureOptions, stored: ExerciseChoice | None) -> ExerciseChoice | None:
    """Without --exercise, the other options change the exercise that the result already has."""
    table, settings = figures.thresholds, figures.settings or []
    thresholds = (table.name, read_file(table)) if table else None
    if figures.exercise is None:
        if not (thresholds or figures.deadline or settings):
            return None
        if stored is None:
            raise BylineError("--thresholds, --deadline and --set need an --exercise. Name it.")
        return change_exercise(stored, figures.deadline or None, thresholds, settings)
    path = Path(figures.exercise)
    is_file = path.suffix.lower() == ".toml" or path.is_file()
    definition = decode(read_file(path), path.name) if is_file else figures.exercise
    return build_exercise(definition, path.name, figures.deadline, thresholds, settings)


def reading_options(given: FileOptions) -> ReadingOptions:
    day = parse_day(given.exported_on, "exported_on") if given.exported_on else None
    return ReadingOptions(given.encoding, exported_on=day)


def read_roster_argument(
    argument: str, options: ReadingOptions = ReadingOptions()
) -> tuple[str, "Roster", Path]:
    """Return a roster's name, its content, and the folder that its files are relative to."""
    from byline.sources.roster import Roster, read_roster

    path = Path(argument).expanduser()
    if not path.exists() and (identifier := guess_person_id(argument)):
        return identifier, Roster((Member("", ids=(identifier,)),)), Path()
    if not path.exists():
        raise BylineError(f"{argument} is neither a file nor an ORCID, Scholar or OpenAlex id.")
    roster = read_roster(options.recoded(read_file(path), path.name), path.name)
    # A refused row's reason is shown beside its person, with the results.
    for problem in sorted(set(roster.problems) - {reason for _, reason in roster.refused}):
        say(problem)
    return str(path.resolve()), roster, path.parent


def export_files(paths: Sequence[Path], roster: Path) -> list["ExportFile"]:
    """Return the files of `--papers`. A folder gives all that it holds, except for the roster."""
    from application.rosters.exports import ExportFile, is_clutter

    found: dict[Path, str] = {}
    for path in (each.expanduser() for each in paths):
        if not path.is_dir():
            found[path.resolve()] = path.name
            continue
        inside = {each.resolve(): each.relative_to(path).as_posix() for each in path.rglob("*")}
        files = {file: name for file, name in inside.items() if not is_clutter(name)}
        if not (files := {f: name for f, name in files.items() if f.is_file() and f != roster}):
            raise BylineError(f"The folder {path} holds no export. Check its name.")
        found |= files
    return [ExportFile(name, partial(read_file, file, shown=name)) for file, name in found.items()]


def read_roster_file(folder: Path, name: str) -> bytes:
    """Read a file that a roster names. A roster from Windows has backslashes in its paths."""
    path = folder / Path(name).expanduser()
    return read_file(path if path.exists() else folder / name.replace("\\", "/"), shown=name)
