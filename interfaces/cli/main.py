"""The entry point. It registers the commands, and turns errors into plain sentences."""

import gc
import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from byline import __version__
from byline.errors import BylineError
from interfaces.cli import (
    analysis,
    appeals,
    cluster,
    database,
    decisions,
    discovery,
    documents,
    evaluate,
    points,
    results,
    rosters,
    runs,
    submissions,
    web,
)

# The headings of `byline --help`, with the commands that most people need first.
SECTIONS = {
    "Start here": "demo evaluate serve report explain",
    "Correct a result": "review decide appeal",
    "Look at a result": "select points dossier export freeze recompute recrawl compare",
    "Topics and experts": "analyse keyphrases topics experts referees network search",
    "Find people and papers": "discover discovery",
    "Read files and pages": "indices extract read-homepage read-pdf parse-reference",
    "Queue and control runs": "submit status wait pause resume cancel retry schedule delete",
    "Run a cluster": "worker crawler scheduler health",
    "Look after the data": "roster staff token person database",
}

# An evaluation makes the most objects, and unlike a server it ends. The others make most of
# theirs as they load, and are usually over before their first collection.
_OBJECTS_BEFORE_COLLECTING = {
    "evaluate": 1_000_000,
    **dict.fromkeys(("status", "report", "explain", "indices"), 300_000),
}


class SectionedGroup(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, names in SECTIONS.items():
            rows = [
                (name.ljust(width), self.commands[name].get_short_help_str(limit=200))
                for name in names.split()
            ]
            with formatter.section(heading):
                formatter.write_dl(rows)


app = typer.Typer(
    cls=SectionedGroup,
    help="Publication lists, completed author lists and indices that an office can defend.",
    epilog="`byline COMMAND --help` shows a command's options.",
    no_args_is_help=True,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_MODULES = (
    *(evaluate, documents, results, decisions, runs, web, cluster, database),
    *(appeals, analysis, discovery, rosters, points, submissions),
)
for _module in _MODULES:
    app.add_typer(_module.commands)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"byline {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def _keep_only(command: str) -> None:
    """Typer builds every command before it runs one, which takes a tenth of a second."""
    for module in _MODULES:
        for each in module.commands.registered_commands:
            if each.callback and (each.name or each.callback.__name__) == command:
                app.registered_commands, app.registered_groups = [each], []


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A name that the terminal's code page lacks must not end a run that took hours.
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    command = sys.argv[1] if sys.argv[1:] else ""
    # Byline makes millions of small objects and few cycles, so collect garbage less often.
    gc.set_threshold(_OBJECTS_BEFORE_COLLECTING.get(command, 50_000))
    _keep_only(command)
    try:
        app()
    except Exception as error:
        if os.environ.get("BYLINE_LOG_LEVEL", "").lower() == "debug":
            raise
        from interfaces.cli.console import say

        say(_error_message(error))
        sys.exit(1)
    finally:
        # Otherwise Python searches all its objects for cycles once more as it exits.
        gc.freeze()


def _error_message(error: Exception) -> str:
    if isinstance(error, BylineError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if original := getattr(error, "orig", None):
        return f"The database reported an error: {str(original).strip().splitlines()[0]}"
    return (
        f"Byline met an error that it did not expect ({type(error).__name__}: {error}). "
        "Set BYLINE_LOG_LEVEL=debug to see where."
    )
