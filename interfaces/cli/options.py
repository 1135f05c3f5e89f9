"""Options that several commands share, each declared once."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass of options as one parameter."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: p.annotation for name, p in own.items() if is_dataclass(p.annotation)
    }
    flat = [parameter for name, parameter in own.items() if name not in groups]
    for group in groups.values():
        flat += inspect.signature(group).parameters.values()

    @functools.wraps(command)
    def call(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    by_keyword = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in flat]
    call.__signature__ = inspect.Signature(by_keyword)  # type: ignore[attr-defined]
    call.__annotations__ = {each.name: each.annotation for each in flat}
    return call


def _text(name: str, metavar: str, help: str) -> Any:
    return Option(name, metavar=metavar, help=help, show_default=False)


def _year(name: str, help: str) -> Any:
    return Option(name, min=1000, max=3000, metavar="YEAR", help=help, show_default=False)


Json = Annotated[bool, Option("--json", help="Print JSON, alone, on standard output.")]
Force = Annotated[bool, Option("--force", help="Replace the file if it exists.")]
Yes = Annotated[bool, Option("--yes", help="Do not ask first.")]
Encoding = Annotated[
    str | None, _text("--encoding", "NAME", "Of files not in Unicode, such as windows-1250.")
]
Person = Annotated[str, Argument(metavar="PERSON", help="A name, staff id or identifier.")]

_RUN_HELP = "A run's number or its roster; by default the latest."
InRun = Annotated[str | None, Option("--run", metavar="RUN", help=_RUN_HELP)]


@dataclass(frozen=True)
class WhichRun:
    """A run as a positional argument. `--run` is accepted too, as in every other command."""

    run: Annotated[str | None, Argument(metavar="[RUN]", help=_RUN_HELP)] = None
    run_option: Annotated[str | None, Option("--run", hidden=True)] = None

    @property
    def name(self) -> str | None:
        return self.run or self.run_option


@dataclass(frozen=True)
class OutputOptions:
    json: Json = False
    works: Annotated[bool, Option("--works", help="With --json, include each paper.")] = False
    out: Annotated[Path | None, _text("--out", "DIR", "Write CSV, xlsx and HTML files here.")] = (
        None
    )
    rank: Annotated[bool, Option("--rank", help="Add rankings to the files of --out.")] = False


@dataclass(frozen=True)
class FigureOptions:
    """Which figures are computed, and by which rules."""

    year: Annotated[int | None, _year("--year", "The reference year; by default this one.")] = None
    index: Annotated[
        list[str] | None,
        _text("--index", "KEYS", "Indices to show, such as h,g,hc; or pop or all."),
    ] = None
    without: Annotated[list[str] | None, _text("--without", "KEYS", "Indices to leave out.")] = None
    formula: Annotated[
        list[str] | None, _text("--formula", "NAME=EXPR", "An index of your own; can be repeated.")
    ] = None
    from_year: Annotated[int | None, _year("--from-year", "Count papers from this year.")] = None
    to_year: Annotated[int | None, _year("--to-year", "Count papers up to this year.")] = None
    types: Annotated[
        list[str] | None, _text("--type", "TYPES", "Count only these, such as article,review.")
    ] = None
    convention: Annotated[
        str | None, _text("--convention", "NAME", "byline, or pop for Publish or Perish's.")
    ] = None
    age: Annotated[str | None, _text("--age", "RULE", "elapsed, or inclusive to add a year.")] = (
        None
    )
    ties: Annotated[str | None, _text("--ties", "ORDER", "fewest-authors or most-authors.")] = None
    c_maxima: Annotated[
        str | None, _text("--c-maxima", "NUMBERS", "The six maxima of another c-score edition.")
    ] = None
    exercise: Annotated[
        str | None, _text("--exercise", "NAME|FILE", "Give verdicts: asn, asn-2012 or a TOML file.")
    ] = None
    thresholds: Annotated[
        Path | None, _text("--thresholds", "FILE", "The exercise's table of thresholds.")
    ] = None
    deadline: Annotated[
        str | None, _text("--deadline", "YYYY-MM-DD", "The day on which the exercise is judged.")
    ] = None
    settings: Annotated[
        list[str] | None, _text("--set", "NAME=VALUE", "A setting of the exercise.")
    ] = None
    journals: Annotated[
        list[Path] | None,
        _text("--journals", "FILE", "A list of journals or publishers; can be repeated."),
    ] = None
    points: Annotated[
        str | None, _text("--points", "SYSTEM", "norway or poland; by default the list's country.")
    ] = None
    baseline: Annotated[
        str | None, _text("--baseline", "NAME", "For units: record, openalex or roster.")
    ] = None
    baseline_table: Annotated[
        Path | None, _text("--baseline-table", "FILE", "For units: baselines of your own.")
    ] = None
    counting: Annotated[
        str | None, _text("--counting", "WAY", "For units' means: whole or fractional.")
    ] = None
    credit: Annotated[
        str | None, _text("--credit", "WAY", "A paper's unit: current or at-publication.")
    ] = None
    recent_years: Annotated[
        int | None, _text("--recent-years", "N", "Years too recent to normalise; by default 2.")
    ] = None


@dataclass(frozen=True)
class FileOptions:
    """What the files do not say themselves."""

    encoding: Encoding = None
    exported_on: Annotated[
        str | None, _text("--exported-on", "YYYY-MM-DD", "The date of exports that state none.")
    ] = None


@dataclass(frozen=True)
class SourceOptions:
    """Where the papers come from."""

    papers: Annotated[
        list[Path] | None,
        _text("--papers", "FILE|DIR", "An export that holds everyone's papers; can be repeated."),
    ] = None
    institution: Annotated[
        list[str] | None,
        _text(
            "--institution",
            "ID",
            "Harvest that export by a ROR id, scopus:ID or wos:NAME; can be repeated.",
        ),
    ] = None
    sources: Annotated[
        str | None,
        _text(
            "--sources", "NAMES", "Such as openalex,scholar, or files. By default each row's own."
        ),
    ] = None
    citations: Annotated[
        str | None,
        _text("--citations", "SOURCE", "Count this source alone, not the highest of all."),
    ] = None
    refresh: Annotated[bool, Option("--refresh", help="Ask the sources again.")] = False
    settle: Annotated[
        bool, Option("--settle", help="Complete only the author lists that can move an index.")
    ] = False
    citing_works: Annotated[
        bool, Option("--citing-works", help="Fetch them, to count co-authors' citations exactly.")
    ] = False
    name: Annotated[
        str | None, _text("--name", "NAME", "A name for the roster, in place of its path.")
    ] = None
