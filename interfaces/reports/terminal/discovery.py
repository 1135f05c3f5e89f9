"""What a discovery found, as lines for a terminal and as JSON."""

from collections.abc import Iterator, Mapping, Sequence

import msgspec

from application.discovery import discoveries
from application.discovery.discoveries import CrawlStatus
from byline.results.keys import key_of
from interfaces.reports.terminal.homepage import detail_lines, details, paper_facts, paper_line
from interfaces.reports.terminal.run_progress import time_in_words
from interfaces.reports.terminal.text import aligned, counted
from models.discovery.findings import Pdf, StoredCitation
from models.discovery.proposals import Reviewed
from models.rosters.runs import Run, RunState
from workers.context import Context

Facts = dict[str, object]


def confidence(probability: float) -> str:
    """Format a probability as at most 99%, since a classifier is never certain."""
    return f"{min(probability, 0.99):.0%}"


def pdf_verdict(pdf: Pdf, references: Sequence[StoredCitation]) -> str:
    if not pdf.is_article:
        return pdf.problem or "Not a research article."
    linked = sum(each.target is not None for each in references)
    read = f"References: {len(references)}. Linked to known papers: {linked}."
    return f"A research article. {pdf.problem or read}"


def remarks(run: Run, crawl: CrawlStatus, nameless: Sequence[str] = ()) -> Iterator[str]:
    """Yield the reasons why the proposals may not be the whole department."""
    if crawl.problem:
        outside = "allowed sites" in crawl.problem
        advice = "Allow that site too, or start there." if outside else "Check the address."
        yield f"{crawl.problem} {advice}"
    elif run.state is not RunState.DONE:
        yield f"The crawl is {run.state}, so people may be missing. {run.parked_because or ''}"
    elif crawl.unvisited:
        yield (
            f"The budget ran out with {counted(crawl.unvisited, 'link')} unvisited, so people may "
            "be missing. The same crawl goes on under a higher budget."
        )
    elif not crawl.homepages:
        yield "No homepage was found. Start at the list of staff, and allow the sites it links to."
    if crawl.other_sites:
        some = (f"{site} ({count:,})" for site, count in list(crawl.other_sites.items())[:5])
        yield f"Links that may lead to people go to sites that were not allowed: {', '.join(some)}."
    if nameless:
        yield f"Homepages whose owner's name was not found: {', '.join(nameless[:10])}" + (
            f" and {len(nameless) - 10:,} more." if len(nameless) > 10 else ""
        )


def lines(run: Run, crawl: CrawlStatus, people: Sequence[Reviewed]) -> Iterator[str]:
    yield f"Run {run.id}, begun {time_in_words(crawl.began_at)}: {crawl.options.url}"
    yield f"Fetched {crawl.fetched:,} of at most {crawl.options.budget:,}. People: {len(people):,}."
    if people:
        heading = ["Row", "Name", "Review", "Homepage?", "Papers", "Position", "Address"]
        yield ""
        yield from aligned([heading, *(_row(n, p) for n, p in enumerate(people, 1))], (0, 3, 4))


def _row(number: int, each: Reviewed) -> list[str]:
    person = each.proposal
    page, position = person.homepages[0], person.profile.position
    found = [confidence(page.probability), str(len(person.ticked_papers) or "")]
    return [
        str(number),
        person.name,
        each.review,
        *found,
        position.value if position else "",
        person.details["homepage"],
    ]


def person_lines(each: Reviewed, references: Mapping[int, list[StoredCitation]]) -> Iterator[str]:
    person = each.proposal
    yield f"{person.name} ({person.key}): {each.review}" + (f" by {each.who}" if each.who else "")
    for page in person.homepages:
        yield f"  {page.url}: a homepage, at {confidence(page.probability)}"
        yield from (f"    - {reason}" for reason in page.reasons)
    yield from (f"  {line}" for line in detail_lines(person.profile))
    for name in ("homepage", "openalex", "scopus"):
        if typed := person.typed.get(name):
            yield f"  {name + ':':<14}{typed}"
    for number, paper in enumerate(person.papers, 1):
        yield f"  {number:>3} [{'x' if paper.ticked else ' '}] {paper_line(paper.listing)}"
    yield from (f"  {pdf.url}: {pdf_verdict(pdf, references[pdf.id])}" for pdf in person.pdfs)
    yield from (f"  {note}" for note in person.notes)


def as_json(context: Context, run: Run, people: Sequence[Reviewed]) -> bytes:
    crawl, nameless = (
        discoveries.crawl_status(context, run),
        discoveries.nameless_homepages(context, run),
    )
    facts = {
        "run": run.id,
        "state": run.state,
        **{name: getattr(crawl.options, name) for name in ("url", "sites", "budget", "contact")},
        **{name: getattr(crawl, name) for name in ("fetched", "unvisited", "failures", "traps")},
        "other_sites": crawl.other_sites,
        "remarks": list(remarks(run, crawl, nameless)),
        "nameless_homepages": nameless,
        "people": [_person(e, discoveries.references_of(context, e.proposal)) for e in people],
    }
    return msgspec.json.encode(facts) + b"\n"


def _person(each: Reviewed, references: Mapping[int, list[StoredCitation]]) -> Facts:
    person = each.proposal
    shown = ("url", "probability", "reasons", "found_on")
    return {
        "key": person.key,
        "name": person.name,
        "review": each.review,
        "homepages": [{name: getattr(page, name) for name in shown} for page in person.homepages],
        "profile": details(person.profile),
        "edited": person.typed,
        "papers": [
            paper_facts(paper.listing) | {"found_at": paper.found_at, "ticked": paper.ticked}
            for paper in person.papers
        ],
        "pdfs": [_pdf(pdf, references[pdf.id]) for pdf in person.pdfs],
        "notes": person.notes,
    }


def _pdf(pdf: Pdf, references: Sequence[StoredCitation]) -> Facts:
    shown = ("url", "is_article", "title", "abstract", "problem")
    cited = [
        {name: getattr(each.cited, name) for name in ("label", "text", "contexts")}
        | {"cites": (to := each.target) and {"key": key_of(to.listing_id), "title": to.title}}
        for each in references
    ]
    authors = list(map(str, pdf.authors.people))
    return {name: getattr(pdf, name) for name in shown} | {"authors": authors, "references": cited}
