"""What the extract command does: load one page or PDF, and read its author list."""

from pathlib import Path

from byline.authors import Extraction, extract_authors
from byline.errors import BylineError, Extra
from byline.sources.author_lists import authors_in_cell
from byline.sources.identifiers import doi, doi_url, web_url
from interfaces.cli.inputs import read_file


def read_page(page: str, typed_seeds: str, title: str | None) -> Extraction:
    """`page` is a file, a URL or a DOI."""
    if not typed_seeds.strip() and not title:
        raise BylineError("Give the first authors with --seeds, or the paper's --title.")
    known = authors_in_cell(typed_seeds)
    seeds = list(map(str, known.people))
    body, charset = load_page(page)
    if body.lstrip().startswith(b"%PDF"):
        Extra.DISCOVERY.require("Reading a PDF")
        from byline.documents.pdf import extract_authors_from_pdf

        return extract_authors_from_pdf(body, seeds, title=title)
    seeds += ["..."] * (known.cut and known.from_start)
    return extract_authors(body, seeds, title=title, charset=charset)


def load_page(page: str) -> tuple[bytes, str | None]:
    """A page's bytes, with the charset that its server gave."""
    is_file = not web_url(page) and (Path(page).exists() or not doi(page))
    if is_file:
        return read_file(Path(page)), None
    from application.single_page import fetch_now

    return fetch_now(web_url(page) or doi_url(doi(page)) or page)
