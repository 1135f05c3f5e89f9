"""The read-pdf and parse-reference commands."""

from collections.abc import Iterator
from dataclasses import fields
from os.path import isfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from byline.errors import BylineError
from interfaces.cli.options import Json

if TYPE_CHECKING:
    from byline.documents.references import Reference

commands = typer.Typer()

Facts = dict[str, Any]


@commands.command("read-pdf")
def read_pdf(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A PDF.")], json: Json = False
) -> None:
    """Show a PDF's title, authors, abstract and references. Exits with 1 if it cannot be read."""
    from byline.documents.pdf import read_document
    from byline.documents.pdf.engine_process import MAX_BYTES
    from interfaces.cli.console import say
    from interfaces.cli.inputs import read_file

    document = read_document(read_file(file, MAX_BYTES))
    facts: Facts = {
        "is_article": document.is_article,
        "title": document.title,
        "authors": list(map(str, document.authors)),
        "abstract": document.abstract,
        "pages": document.page_count,
        "problem": document.problem or document.references_problem,
        "references": [
            {"label": each.label, **_facts(each.reference), "contexts": each.contexts}
            for each in document.references
        ],
    }
    if json:
        _show_json(facts)
    elif not document.problem:
        _show(_document_lines(facts))
    if facts["problem"]:
        say(f"{file}: {facts['problem']}")
    if document.problem:
        raise typer.Exit(1)


@commands.command("parse-reference")
def parse_reference(
    text: Annotated[
        str, typer.Argument(metavar="TEXT|FILE", help="A reference, or a file with one a line.")
    ],
    json: Json = False,
) -> None:
    """Show the authors, title, venue, year and other fields of references."""
    from byline.documents.references import parse_references

    parsed = [_facts(reference) for reference in parse_references(_strings(text))]
    if json:
        _show_json({"references": parsed})
    else:
        _show(line for facts in parsed for line in (*_labelled(facts), ""))


def _strings(argument: str) -> list[str]:
    from byline.sources.text import decode
    from interfaces.cli.inputs import read_file

    # One word is never a reference, so it is a file's name, perhaps mistyped.
    is_file = isfile(argument) or len(argument.split()) == 1  # noqa: PTH113 (Path fails on long text)
    lines = decode(read_file(Path(argument)), argument).splitlines() if is_file else [argument]
    if strings := [line for line in lines if line.strip()]:
        return strings
    raise BylineError("There is no reference to parse. Give one, or a file with one a line.")


def _facts(reference: "Reference") -> Facts:
    facts = {"authors": list(map(str, reference.authors)), "groups": reference.byline.groups}
    facts |= {field.name: getattr(reference, field.name) for field in fields(reference)}
    del facts["byline"]
    return facts | {"editors": list(map(str, reference.editors)), "et_al": reference.byline.cut}


def _labelled(facts: Facts) -> Iterator[str]:
    for name, value in facts.items():
        if value and name != "text":
            shown = "; ".join(value) if isinstance(value, list | tuple) else value
            label = name.replace("_", " ").capitalize() + ":"
            yield f"{label:<13}{'yes' if shown is True else shown}"


def _document_lines(facts: Facts) -> Iterator[str]:
    yield f"{'Article:':<13}{'yes' if facts['is_article'] else 'no'}"
    yield from _labelled({name: facts[name] for name in ("title", "authors", "pages", "abstract")})
    yield f"{'References:':<13}{len(facts['references'])}"
    for place, entry in enumerate(facts["references"], 1):
        yield f"{entry['label'] or place:>4}  {entry['text']}"
        yield from (f"      > {sentence}" for sentence in entry["contexts"])


def _show(lines: Iterator[str]) -> None:
    from interfaces.cli.console import show

    show(lines)


def _show_json(facts: Facts) -> None:
    import msgspec

    from interfaces.cli.console import show_bytes

    show_bytes([msgspec.json.encode(facts), b"\n"])
