"""The read-homepage command."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from byline.errors import BylineError
from interfaces.cli.options import Json

if TYPE_CHECKING:
    from byline.documents.homepages import PageVisit
    from byline.documents.profiles import Profile
    from byline.records import Listing

commands = typer.Typer()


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
    from interfaces.reports.discovered_details import paper_facts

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
    from interfaces.reports.discovered_details import detail_lines, paper_line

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
