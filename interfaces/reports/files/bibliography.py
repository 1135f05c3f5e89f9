"""Write a result's works as BibTeX or CSL-JSON, with their whole author lists."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import tee
from pathlib import Path

from byline.errors import BylineError
from byline.records import AuthorList, Listing
from byline.results.assessment import CountedPaper
from byline.results.report import Report
from byline.sources.export import bibtex_pieces, to_csl_json
from interfaces.reports.files.safe_writing import replacing

_POSSIBLE = "This paper is only possibly by someone on the roster."
_WRITERS: dict[str, Callable[[Iterable[Listing], Iterable[str]], Iterable[str]]] = {
    "bibtex": bibtex_pieces,
    "csl-json": lambda listings, notes: [to_csl_json(listings, notes)],
}
_BY_SUFFIX = {".bib": "bibtex", ".json": "csl-json"}


def write_works(report: Report, path: Path, form: str | None, *, force: bool = False) -> int:
    """Write each work once, however many colleagues share it, and return the number written."""
    writer = _WRITERS.get(form.strip().lower() if form else _BY_SUFFIX.get(path.suffix.lower(), ""))
    if writer is None:
        raise BylineError("Give --format bibtex or csl-json, or end the name in .bib or .json.")
    seen: set[str] = set()
    first, second = tee(_works(report, seen))
    with (
        replacing(path, force=force) as draft,
        draft.open("w", encoding="utf-8", errors="replace", newline="\n") as file,
    ):
        file.writelines(writer((listing for listing, _ in first), (note for _, note in second)))
    return len(seen)


def _works(report: Report, seen: set[str]) -> Iterator[tuple[Listing, str]]:
    """Yield each work with its note. Those that are nobody's for certain come last."""
    possible: dict[str, Listing] = {}
    for person in report.people(with_items=True):
        byline_of = report.bylines(person)
        for item in person.items:
            if item.work_key in seen:
                continue
            if item.is_possible:
                possible[item.work_key] = _listing(item, byline_of(item.work_key))
            else:
                seen.add(item.work_key)
                yield _listing(item, byline_of(item.work_key)), ""
    yield from ((listing, _POSSIBLE) for key, listing in possible.items() if key not in seen)
    seen.update(possible)


def _listing(item: CountedPaper, byline: AuthorList) -> Listing:
    work = item.work
    if not work.complete:
        short = byline.cut or len(byline.people) < work.authors.low
        byline = replace(byline, complete=False, cut=short and bool(byline.people))
    listing = Listing(item.source, work.title, byline, year=work.year, kind=work.kind)
    return replace(listing, venue=work.venue, doi=work.doi, issn=work.issn, edited=work.edited)
