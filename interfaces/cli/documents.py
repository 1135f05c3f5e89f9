"""The commands that read one page, PDF or reference, without a roster or a database."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from os.path import isfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from byline.errors import BylineError
from interfaces.cli.console import say, show, show_bytes
from interfaces.cli.options import Json

if TYPE_CHECKING:
    from byline.authors import Extraction
    from byline.documents.homepages import PageVisit
    from byline.documents.profiles import Profile
    from byline.documents.references import Reference
    from byline.records import Listing

commands = typer.Typer()

Facts = dict[str, Any]


@commands.command("read-pdf")
def read_pdf(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A PDF.")], json: Json = False
) -> None:
    """Show a PDF's title, authors, abstract and references. Exits with 1 if it cannot be read."""
    from byline.documents.pdf import read_document
    from byline.documents.pdf.engine_process import MAX_BYTES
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
            {"label": each.label, **_reference_fields(each.reference), "contexts": each.contexts}
            for each in document.references
        ],
    }
    if json:
        _show_json(facts)
    elif not document.problem:
        show(_document_lines(facts))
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

    parsed = [
        _reference_fields(reference) for reference in parse_references(_reference_texts(text))
    ]
    if json:
        _show_json({"references": parsed})
    else:
        show(line for facts in parsed for line in (*_labelled(facts), ""))


def _reference_texts(argument: str) -> list[str]:
    from byline.sources.text import decode
    from interfaces.cli.inputs import read_file

    # One word is never a reference, so it is a file's name, perhaps mistyped.
    is_file = isfile(argument) or len(argument.split()) == 1  # noqa: PTH113 (Path fails on long text)
    lines = decode(read_file(Path(argument)), argument).splitlines() if is_file else [argument]
    if strings := [line for line in lines if line.strip()]:
        return strings
    raise BylineError("There is no reference to parse. Give one, or a file with one a line.")


def _reference_fields(reference: "Reference") -> Facts:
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


def _show_json(facts: Facts) -> None:
    import msgspec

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
    from interfaces.reports.terminal import extraction

    found = read_authors(page, seeds, title)
    if json:
        show_bytes([extraction.extraction_json(found)])
    else:
        show(extraction.extraction_lines(found))
    if not found.authors and not found.groups:
        raise typer.Exit(1)


def read_authors(page: str, typed_seeds: str, title: str | None) -> "Extraction":
    """Extract the author list from a file, a URL or a DOI."""
    from byline.authors import extract_authors
    from byline.errors import Extra
    from byline.sources.author_lists import authors_in_cell

    if not typed_seeds.strip() and not title:
        raise BylineError("Give the first authors with --seeds, or the paper's --title.")
    known = authors_in_cell(typed_seeds)
    seeds = list(map(str, known.people))
    body, charset = _load_page(page)
    if body.lstrip().startswith(b"%PDF"):
        Extra.DISCOVERY.require("Reading a PDF")
        from byline.documents.pdf import extract_authors_from_pdf

        return extract_authors_from_pdf(body, seeds, title=title)
    if known.cut and known.from_start:
        seeds.append("...")
    return extract_authors(body, seeds, title=title, charset=charset)


def _load_page(page: str) -> tuple[bytes, str | None]:
    """Return the bytes of a file, a URL or a DOI, with the charset if a server gave one."""
    from byline.sources.identifiers import doi, doi_url, web_url
    from interfaces.cli.inputs import read_file

    if not web_url(page) and (Path(page).exists() or not doi(page)):
        return read_file(Path(page)), None
    from application.single_page import fetch_now

    return fetch_now(web_url(page) or doi_url(doi(page)) or page)


@commands.command()
def read_homepage(
    page: Annotated[str, typer.Argument(metavar="PAGE_OR_URL", help="A saved page or a URL.")],
    url: Annotated[
        str, typer.Option(help="The address of a saved page, which helps to judge it.")
    ] = "",
    contact: Annotated[
        bool, typer.Option("--contact", help="Also read the e-mail address, phone and fax.")
    ] = False,
    json: Json = False,
) -> None:
    """Say whose homepage a page is, and which papers it lists. Exits with 1 if it is nobody's."""
    from byline.documents.homepages import visit
    from byline.documents.profiles import read_profile
    from byline.documents.publication_lists import read_publication_list
    from byline.sources.identifiers import web_url
    from interfaces.reports.terminal.homepage import paper_facts

    if url and not web_url(url):
        raise BylineError(f'--url "{url[:100]}" is no web address. Begin it with https://.')
    html, charset = _load_page(page)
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
        _show_json(entry)
    else:
        show(_homepage_lines(seen, profile, papers))
    if not seen.is_homepage:
        raise typer.Exit(1)


def _homepage_lines(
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
