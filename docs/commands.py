"""Write docs/reference/commands.md from the commands themselves: `python docs/commands.py`."""

from dataclasses import fields
from pathlib import Path

from typer.main import get_command

from interfaces.cli.main import SECTIONS, app
from interfaces.cli.options import FigureOptions, OutputOptions, SourceOptions

PAGE = Path(__file__).parent / "reference" / "commands.md"
SHARED = {"sources": SourceOptions, "figures": FigureOptions, "output": OutputOptions}
DECIDING = ("--why", "--who", "--run")
INTRODUCTION = """# Commands

`byline COMMAND --help` says what each argument and option does. Results go to standard output, and
progress and errors to standard error.

| Argument | Is |
|---|---|
| `RUN` | A run's number, or a roster's name or file, meaning its latest run. By default the latest of all. |
| `RESULT` | A `RUN`, or a frozen file. |
| `PERSON` | A name or part of one, a staff id, an identifier, or `"row 12"`. |
| `PAPER` | Its key, its DOI or words of its title. |

Several commands share the options for [sources](#options-for-sources), [figures](#options-for-figures)
and [output](#options-for-output). Every `decide` command but `log` takes `--why`, `--who` and `--run`."""  # noqa: E501


def leaves(name, command):
    if not hasattr(command, "commands"):
        yield name, command
    for own, below in getattr(command, "commands", {}).items():
        yield from leaves(f"{name} {own}", below)


def is_option(parameter):
    return parameter.param_type_name == "option"


def argument(parameter):
    word = (parameter.metavar or parameter.name.upper()).strip("[]") + "..." * (parameter.nargs < 0)
    word = parameter.metavar if " " in (parameter.metavar or "") else word.replace("......", "...")
    return word if parameter.required else f"[{word}]"


def entry(name, command):
    words = [name, *(argument(one) for one in command.params if not is_option(one))]
    options = {one.name: one.opts[0] for one in command.params if is_option(one) and not one.hidden}
    shared = []
    for title, group in SHARED.items():
        if (names := {one.name for one in fields(group)}) <= options.keys():
            options = {key: one for key, one in options.items() if key not in names}
            shared.append(f"[{title}]")
    said_once = DECIDING if name.startswith("decide ") else ()
    words += [f"[{one}]" for one in options.values() if one not in said_once]
    return f"- `byline {' '.join([*words, *shared])}`: {command.get_short_help_str(limit=200)}"


def shared_options(title, group, command):
    yield f"\n## Options for {title}\n\n| Option | Meaning |\n|---|---|"
    for one in command.params:
        if one.name in {field.name for field in fields(group)}:
            spelled = " ".join(filter(None, (one.opts[0], one.metavar))).replace("|", "\\|")
            yield f"| `{spelled}` | {one.help} |"


def text():
    commands, lines = get_command(app).commands, [INTRODUCTION]
    for heading, names in SECTIONS.items():
        lines.append(f"\n## {heading}\n")
        lines += [entry(*leaf) for name in names.split() for leaf in leaves(name, commands[name])]
    for title, group in SHARED.items():
        lines += shared_options(title, group, commands["evaluate"])
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(text(), encoding="utf-8")
