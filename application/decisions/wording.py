"""Put a requested decision into words, and refuse one that no paper could have."""

from datetime import date

from sqlalchemy import Connection

from application.decisions import papers
from application.decisions.papers import NamedPaper
from byline.errors import BylineError
from byline.records import Kind, Listing, Member
from byline.results.method import Method
from byline.results.report import PersonResult
from byline.results.work import DECIDED, Work, combine_counts
from byline.sources.identifiers import guess_person_id
from byline.sources.roster.duplicates import email_of
from models.rosters import decisions, runs
from models.rosters.appeals import DecisionRequest
from models.rosters.decisions import DecisionKind
from models.rosters.runs import Run
from workers.pipeline.source_queries import queries_of

MOST_AUTHORS = 100_000
MOST_CITATIONS = 10**7
NOT_BY_FORM = "This form cannot say that two people are one. The office decides that."

_YEARS_AHEAD = 2
"""How far in the future a paper's year may be. A journal can date an issue before it is out."""


class NeedsConfirmation(BylineError):
    """The sources contradict a value, so it is taken only from a request that is `sure`."""


def latest_year() -> int:
    return date.today().year + _YEARS_AHEAD


def name_paper(paper: NamedPaper) -> str:
    """Return a paper's title and, for one of several rows, which of them it is."""
    place = f" (row {paper.rows.index(paper.item) + 1} of {len(paper.rows)})" if paper.row else ""
    return f"“{paper.item.title}”{place}"


def describe_fact(paper: NamedPaper, request: DecisionRequest, method: Method) -> str:
    """Describe a new fact about a paper, with the value that it replaces."""
    work = paper.item.work
    match request.kind:
        case DecisionKind.COUNT:
            return _describe_authors(work, request)
        case DecisionKind.YEAR:
            _check_year(request.year)
            return f"was published in {request.year} (was {work.year or 'unknown'})"
        case DecisionKind.CITATIONS:
            return _describe_citations(paper, request.citations)
        case DecisionKind.ADMIT | DecisionKind.EXCLUDE:
            return _describe_ruling(work, method, counts=request.kind is DecisionKind.ADMIT)
    if request.type is Kind.UNKNOWN:
        known = ", ".join(each for each in Kind if each is not Kind.UNKNOWN)
        raise BylineError(f"Give the paper's type. Choose from {known}.")
    return f"has the type {request.type} (was {work.kind})"


def _describe_authors(work: Work, request: DecisionRequest) -> str:
    if not 1 <= (authors := request.authors) <= MOST_AUTHORS:
        raise BylineError(f"A paper has from 1 to {MOST_AUTHORS:,} authors, not {authors}.")
    stated = [claim for claim in work.claims if claim.method != DECIDED]
    named = min(max(claim.named for claim in stated), combine_counts(stated).low)
    if authors < named and not request.sure:
        raise NeedsConfirmation(
            f"The sources name {named:,} authors of this paper, which is more than {authors:,}."
        )
    before = work.authors.low if work.authors.exact else f"at least {work.authors.low}"
    return f"has {authors:,} author{'s' * (authors > 1)} (was {before})"


def _describe_citations(paper: NamedPaper, citations: int | None) -> str:
    if citations is None or not 0 <= citations <= MOST_CITATIONS:
        raise BylineError(f"Give the number of citations, from 0 to {MOST_CITATIONS:,}.")
    if paper.rows[1:] and not paper.row:
        keys = ", ".join(each.key for each in paper.rows)
        raise BylineError(f"That paper is listed twice. Merge it, or name one row: {keys}.")
    given = ", ".join(f"{count:,}" for _, count in paper.item.counts if count is not None)
    return f"has {citations:,} citation{'s' * (citations != 1)} (listed with {given or 'none'})"


def _describe_ruling(work: Work, method: Method, *, counts: bool) -> str:
    if method.exercise is None:
        raise BylineError("This run has no exercise, so there is no deadline to rule on.")
    deadline = method.exercise.deadline
    if counts and (work.year or 0) > deadline.year:
        raise BylineError(f"The paper is of {work.year}, after the deadline. Correct its year.")
    return f"{'counts' if counts else 'does not count'} for the deadline of {deadline}"


def _check_year(year: int) -> None:
    last = latest_year()
    if not 1000 <= year <= last:
        raise BylineError(f"Give the paper's year in four digits, and no later than {last}.")


def checked_paper(paper: Listing | None) -> Listing:
    if not paper or not paper.title.strip():
        raise BylineError("A paper that is added needs its title.")
    if paper.year is not None:
        _check_year(paper.year)
    return paper


def usable_profile(connection: Connection, run: Run, researcher_id: int, typed: str) -> str:
    """Return a profile's identifier, unless the run would not gather its papers."""
    if (identifier := guess_person_id(typed)) is None:
        raise BylineError(
            f"{typed!r} is not a profile. Give its address, an ORCID, or an id such as "
            "openalex:A5023888391."
        )
    if (
        enrolment := runs.enrolments(connection, run.id, [researcher_id]).get(researcher_id)
    ) is None:
        raise BylineError(f"That person is not in run {run.id}.")
    decided = decisions.of_researchers(connection, [researcher_id])
    queries = queries_of(enrolment, run.method, decided, identifier)
    if identifier.partition(":")[2] not in {query.value for query in queries}:
        sources = ", ".join(sorted({query.source for query in queries} or run.method.sources))
        raise BylineError(
            f"Run {run.id} would not gather {identifier}, so nothing would change. "
            f"Give a profile at a source that it has for this person ({sources or 'none'})."
        )
    return identifier


def describe_appeal(
    connection: Connection, run: Run, person: PersonResult, request: DecisionRequest
) -> str:
    """Describe a request as the researcher would say it. Its papers must be on their own list."""
    number = person.researcher_id
    match request.kind:
        case DecisionKind.SAME:
            raise BylineError(NOT_BY_FORM)
        case DecisionKind.CHOOSE:
            return f"My profile is {usable_profile(connection, run, number, request.profile)}"
        case DecisionKind.ACCEPT | DecisionKind.REFUSE:
            held = papers.lists_on_hold(connection, papers.scored_data(connection, run, number))
            names = " and ".join(each.name for each in papers.named_lists(held, request.held))
            should = "should" if request.kind is DecisionKind.ACCEPT else "should not"
            return f"The list that is held for review ({names}) {should} be used"
        case DecisionKind.ADD:
            return _describe_missing(checked_paper(request.added))
        case DecisionKind.CONFIRM if person.assessment.rejected:
            rejected = papers.rejected_papers(papers.scored_data(connection, run, number))
            if row := rejected.get(request.paper):
                return f"“{row.title}” is mine, and should not have been rejected"
    paper = _own_paper(person, request.paper)
    match request.kind:
        case DecisionKind.CONFIRM:
            return f"{name_paper(paper)} is mine"
        case DecisionKind.REJECT:
            return f"{name_paper(paper)} is not mine"
        case DecisionKind.LOCK | DecisionKind.BAR:
            should = "should" if request.kind is DecisionKind.LOCK else "should not"
            return f"{name_paper(paper)} {should} be submitted for me"
        case DecisionKind.CITATIONS:
            return f"{name_paper(paper)} {describe_fact(paper, request, run.method)}"
    return f"“{paper.item.title}” {_describe_work(connection, person, paper, request)}"


def _own_paper(person: PersonResult, key: str) -> NamedPaper:
    listed = any(key in {item.key, item.work_key} for item in person.items)
    if listed and (paper := papers.among_papers(person.items, key)):
        return paper
    raise BylineError("That paper is not on this list. Reload the page.")


def _describe_missing(paper: Listing) -> str:
    names = [*map(str, paper.authors.people), *paper.authors.groups, *["…"] * paper.authors.cut]
    cited = "" if paper.citations is None else f"{paper.citations:,} citations"
    facts = (", ".join(names), paper.venue, paper.year, paper.kind, paper.doi, cited)
    return f"“{paper.title}” is missing ({'; '.join(map(str, filter(None, facts)))})"


def _describe_work(
    connection: Connection, person: PersonResult, paper: NamedPaper, request: DecisionRequest
) -> str:
    match request.kind:
        case DecisionKind.MERGE:
            if request.other and request.other != request.paper:
                return f"is the same work as “{_own_paper(person, request.other).item.title}”"
            if len(paper.item.counts) < 2:
                raise BylineError("That paper is listed only once. Choose the other paper too.")
            return "is listed more than once, and is one work"
        case DecisionKind.SPLIT if paper.has_identical_rows and not request.listings:
            return "has identical rows that are different papers"
        case DecisionKind.SPLIT:
            listings = papers.listings_of(connection, paper.item)
            if not set() < set(request.listings) < listings.keys():
                raise BylineError("Tick some of the listings, and not all of them.")
            leaving = (listings[key] for key in sorted(set(request.listings)))
            titles = (f"“{each.title}” ({each.source})" for each in leaving)
            return f"is another work than {' and '.join(titles)}"
    return describe_fact(paper, request, person.method)


def describe_member(member: Member) -> str:
    """Return a member's name, with the details that tell them from a namesake."""
    staff_id = member.staff_id and f"staff id {member.staff_id}"
    details = ", ".join(filter(None, [staff_id, member.department, email_of(member)]))
    name = member.name or " ".join(member.ids)
    return f"{name} ({details})" if details else name
