"""The read-pdf and parse-reference commands."""

from collections.abc import Iterator, Sequence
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


@commands.command()
def extract(
    page: Annotated[
        str, typer.Argument(metavar="PAGE_OR_URL", help="A saved page or PDF, a URL or a DOI.")
    ],
    seeds: Annotated[
        str, typer.Option(help='The first authors: "AM Turing, J von Neumann, ...".')
    ] = "",
    title: Annotated[str | None, typer.Option(help="The paper's title.")] = None,
    json: Json = False,
) -> None:
    """Show a page's author list and the pattern that found it. Exits with 1 if there is none."""
    from interfaces.cli.console import show, show_bytes
    from interfaces.cli.single_page import read_page
    from interfaces.reports.terminal import extraction

    found = read_page(page, seeds, title)
    if json:
        show_bytes([extraction.extraction_json(found)])
    else:
        show(extraction.extraction_lines(found))
    if not found.authors and not found.groups:
        raise typer.Exit(1)


if TYPE_CHECKING:
    from byline.documents.homepages import PageVisit
    from byline.documents.profiles import Profile
    from byline.records import Listing


@commands.command()
def read_homepage(
    page: Annotated[str, typer.Argument(metavar="PAGE_OR_URL", help="A saved page or a URL.")],
    url: Annotated[
        str, typer.Option(help="The address of a saved page, which is half the evidence.")
    ] = "",
    contact: Annotated[
        bool, typer.Option("--contact", help="Also read the e-mail address, phone and fax.")
    ] = False,
    json: Json = False,
) -> None:
    """Say whose homepage a page is, and which papers it lists. Exits with 1 if it is nobody's."""
    import msgspec

    from byline.documents.homepages import visit
    from byline.documents.profiles import read_profile
    from byline.documents.publication_lists import read_publication_list
    from byline.sources.identifiers import web_url
    from interfaces.cli.console import show, show_bytes
    from interfaces.cli.single_page import load_page
    from interfaces.reports.terminal.homepage import paper_facts

    if url and not web_url(url):
        raise BylineError(f'--url "{url[:100]}" is no web address. Begin it with https://.')
    html, charset = load_page(page)
    if not html.strip():
        raise BylineError(f"{page} is empty. Save the page again.")
    address = web_url(url) or web_url(page) or ""
    seen = visit(address, html, charset=charset)
    profile = (
        read_profile(html, address, contact=contact, charset=charset) if seen.is_homepage else None
    )
    papers = read_publication_list(
        html, address or page, owner=seen.owner, charset=charset
    ).listings
    if json:
        entry = {
            "homepage": seen.is_homepage,
            "probability": round(seen.probability, 4),
            "evidence": seen.evidence,
            "profile": profile,
            "papers": list(map(paper_facts, papers)),
            "publication_lists": [link.url for link in seen.publication_lists],
            "pdfs": [link.url for link in seen.pdfs],
        }
        show_bytes([msgspec.json.encode(entry), b"\n"])
    else:
        show(_lines(seen, profile, papers))
    if not seen.is_homepage:
        raise typer.Exit(1)


def _lines(
    seen: "PageVisit", profile: "Profile | None", papers: Sequence["Listing"]
) -> Iterator[str]:
    from interfaces.reports.terminal.homepage import detail_lines, paper_line

    verdict = "A homepage" if seen.is_homepage else "Not a homepage"
    yield f"{verdict} (probability {min(max(seen.probability, 0.01), 0.99):.2f})"
    yield from (f"  - {reason}" for reason in seen.evidence)
    if profile:
        yield ""
        yield from detail_lines(profile)
        yield from (f"{'publications:':<14}{link.url}" for link in seen.publication_lists)
        if seen.pdfs:
            yield f"{'PDF links:':<14}{len(seen.pdfs)}"
    if papers:
        yield ""
        yield f"Papers on this page: {len(papers):,}"
        yield from (f"  {paper_line(paper)}" for paper in papers)
