"""Read what a command names: rosters, a person's files, exercises."""

from pathlib import Path

from application.methods import MethodChoices, build_exercise, build_method
from byline.errors import BylineError
from byline.records import Member
from byline.results.method import ExerciseChoice, Method
from byline.sources.identifiers import guess_person_id
from byline.sources.tables.reader import MAX_BYTES
from byline.sources.text import decode
from interfaces.cli.console import say
from interfaces.cli.options import FigureOptions, SourceOptions

People = list[tuple[Member, str | None]]


def read_file(path: Path, limit: int = MAX_BYTES, *, shown: str | None = None) -> bytes:
    """An error that goes into a report names the file as `shown`, and not by its whole path."""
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
    figures: FigureOptions, gathering: SourceOptions = SourceOptions(), base: Method | None = None
) -> Method:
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
        [gathering.sources or ""],
        gathering.citations,
        gathering.settle,
    )
    return build_method(choices, base)


def _exercise(figures: FigureOptions, stored: ExerciseChoice | None) -> ExerciseChoice | None:
    """Without --exercise, the other options change the one that the result has."""
    table, settings = figures.thresholds, figures.settings or []
    thresholds = (table.name, read_file(table)) if table else None
    if figures.exercise is None:
        if not (thresholds or figures.deadline or settings):
            return None
        if stored is None:
            raise BylineError("--thresholds, --deadline and --set need an --exercise. Name it.")
        held = (stored.thresholds_name or "", stored.thresholds) if stored.thresholds else None
        kept = [f"{name}={value}" for name, value in stored.settings]
        deadline = figures.deadline or stored.deadline.isoformat()
        return build_exercise(stored.definition, "", deadline, thresholds or held, kept + settings)
    path = Path(figures.exercise)
    is_file = path.suffix.lower() == ".toml" or path.is_file()
    definition = decode(read_file(path), path.name) if is_file else figures.exercise
    return build_exercise(definition, path.name, figures.deadline, thresholds, settings)


def roster_of(argument: str) -> tuple[str, People, Path]:
    """A roster's name, its people, and the folder that its files are relative to."""
    path = Path(argument).expanduser()
    if not path.exists() and (identifier := guess_person_id(argument)):
        return identifier, [(Member("", ids=(identifier,)), None)], Path()
    if not path.exists():
        raise BylineError(f"{argument} is neither a file nor an ORCID, Scholar or OpenAlex id.")
    from byline.sources.roster import read_roster

    roster = read_roster(read_file(path), path.name)
    # A refused row's reason is shown beside its person, with the results.
    for problem in sorted(set(roster.problems) - {reason for _, reason in roster.refused}):
        say(problem)
    people: People = [*((member, None) for member in roster.members), *roster.refused]
    return str(path.resolve()), sorted(people, key=lambda pair: pair[0].row or 0), path.parent


def file_beside(folder: Path, name: str) -> bytes:
    """A roster that was written on Windows separates folders with backslashes."""
    path = folder / Path(name).expanduser()
    return read_file(path if path.exists() else folder / name.replace("\\", "/"), shown=name)
