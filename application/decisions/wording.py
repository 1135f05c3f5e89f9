"""Put a requested decision into words, and refuse one that no paper could have."""

from datetime import date

from sqlalchemy import Connection

from byline.errors import BylineError
from byline.records import Kind, Listing, Member
from byline.results.assessment import CountedPaper
from byline.results.keys import key_of, number_of
from byline.results.report import PersonResult
from byline.sources.identifiers import guess_person_id
from byline.sources.roster.duplicates import email_of
from models.papers import works
from models.rosters.appeals import DecisionRequest
from models.rosters.decisions import DecisionKind

MOST_AUTHORS = 100_000
NEEDS_TITLE = "A paper that is added needs its title."
NOT_BY_FORM = "This form cannot say that two people are one. The office decides that."

_YEARS_AHEAD = 2
"""How far in the future a paper's year may be. A journal can date an issue before it is out."""


def describe_fact(item: CountedPaper, request: DecisionRequest) -> str:
    """Describe a new author count, year or type, with the value that it replaces."""
    work = item.work
    if request.kind is DecisionKind.COUNT:
        if not 1 <= (authors := request.authors) <= MOST_AUTHORS:
            raise BylineError(f"A paper has from 1 to {MOST_AUTHORS:,} authors, not {authors}.")
        before = work.authors.low if work.authors.exact else f"at least {work.authors.low}"
        return f"has {authors:,} author{'s' * (authors > 1)} (was {before})"
    if request.kind is DecisionKind.YEAR:
        last = date.today().year + _YEARS_AHEAD
        if not 1000 <= request.year <= last:
            raise BylineError(f"Give the paper's year in four digits, and no later than {last}.")
        return f"was published in {request.year} (was {work.year or 'unknown'})"
    if request.type is Kind.UNKNOWN:
        known = ", ".join(each for each in Kind if each is not Kind.UNKNOWN)
        raise BylineError(f"Give the paper's type. Choose from {known}.")
    return f"has the type {request.type} (was {work.kind})"


def describe_appeal(connection: Connection, person: PersonResult, request: DecisionRequest) -> str:
    """Describe a request as the researcher would say it. Its papers must be on their own list."""
    match request.kind:
        case DecisionKind.SAME:
            raise BylineError(NOT_BY_FORM)
        case DecisionKind.CHOOSE:
            if profile := guess_person_id(request.profile):
                return f"My profile is {profile}"
            raise BylineError("That is not a profile. Paste its address, or an ORCID.")
        case DecisionKind.ACCEPT:
            if person.assessment.held:
                return "The list of my papers that is held for review should be used"
            raise BylineError("No list is held for review.")
        case DecisionKind.ADD:
            return _describe_missing(request.added)
    item = _own_paper(person, request.paper)
    return f"“{item.title}” {_describe_paper(connection, person, item, request)}"


def _own_paper(person: PersonResult, key: str) -> CountedPaper:
    if item := next((item for item in person.items if item.work_key == key), None):
        return item
    raise BylineError("That paper is not on this list. Reload the page.")


def _describe_missing(paper: Listing | None) -> str:
    if not paper or not paper.title.strip():
        raise BylineError(NEEDS_TITLE)
    names = [*map(str, paper.authors.people), *paper.authors.groups, *["…"] * paper.authors.cut]
    cited = "" if paper.citations is None else f"{paper.citations:,} citations"
    facts = (", ".join(names), paper.venue, paper.year, paper.kind, paper.doi, cited)
    return f"“{paper.title}” is missing ({'; '.join(map(str, filter(None, facts)))})"


def _describe_paper(
    connection: Connection, person: PersonResult, item: CountedPaper, request: DecisionRequest
) -> str:
    match request.kind:
        case DecisionKind.CONFIRM:
            return "is mine"
        case DecisionKind.REJECT:
            return "is not mine"
        case DecisionKind.MERGE:
            if request.other and request.other != request.paper:
                return f"is the same work as “{_own_paper(person, request.other).title}”"
            if len(item.counts) < 2:
                raise BylineError("That paper is listed only once. Choose the other paper too.")
            return "is listed more than once, and is one work"
        case DecisionKind.SPLIT:
            listings = listings_of(connection, item.work_key)
            if not set() < set(request.listings) < listings.keys():
                raise BylineError("Tick some of the listings, and not all of them.")
            leaving = (listings[key] for key in sorted(set(request.listings)))
            titles = (f"“{each.title}” ({each.source})" for each in leaving)
            return f"is another work than {' and '.join(titles)}"
    return describe_fact(item, request)


def describe_member(member: Member) -> str:
    """Return a member's name, with the details that tell them from a namesake."""
    staff_id = member.staff_id and f"staff id {member.staff_id}"
    details = ", ".join(filter(None, [staff_id, member.department, email_of(member)]))
    name = member.name or " ".join(member.ids)
    return f"{name} ({details})" if details else name


def listings_of(connection: Connection, work_key: str) -> dict[str, Listing]:
    """Return a work's listings by their keys."""
    found = works.listings_by_id(connection, works.listing_ids(connection, [number_of(work_key)]))
    return {key_of(number): found[number] for number in sorted(found)}
