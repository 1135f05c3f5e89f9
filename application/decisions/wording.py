"""What a decision may say of a paper, in words."""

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
from workers.context import Context

MOST_AUTHORS = 100_000
_YEARS_AHEAD = 2
"""A journal can date an issue well before it is out."""


def has_authors(authors: int) -> str:
    """This and the next two put a fact in words, and refuse one that no paper can have."""
    if not 1 <= authors <= MOST_AUTHORS:
        raise BylineError(f"A paper has from 1 to {MOST_AUTHORS:,} authors, not {authors}.")
    return f"has {authors:,} author{'s' * (authors > 1)}"


def has_year(year: int) -> str:
    last = date.today().year + _YEARS_AHEAD
    if not 1000 <= year <= last:
        raise BylineError(f"Give the paper's year in four digits, and no later than {last}.")
    return f"was published in {year}"


def has_type(kind: Kind) -> str:
    if kind is Kind.UNKNOWN:
        known = ", ".join(each for each in Kind if each is not Kind.UNKNOWN)
        raise BylineError(f"Give the paper's type. Choose from {known}.")
    return f"has the type {kind}"


def in_place_of(item: CountedPaper, ruling: DecisionKind) -> str:
    """What stood before, so that whoever rules or reads the log sees how far it is overruled."""
    work, count = item.work, item.work.authors
    authors = count.low if count.exact else f"at least {count.low}"
    before = {
        DecisionKind.COUNT: authors,
        DecisionKind.YEAR: work.year or "unknown",
        DecisionKind.TYPE: work.kind,
    }
    return f" (was {before[ruling]})" if ruling in before else ""


_NOT_A_CORRECTION = "This form cannot say that two people are one. The office decides that."


def describe_request(context: Context, person: PersonResult, asked: DecisionRequest) -> str:
    """Refuses what could not be carried out, and any paper that is not on this person's list."""
    if asked.kind is DecisionKind.SAME:
        raise BylineError(_NOT_A_CORRECTION)
    if asked.kind is DecisionKind.CHOOSE:
        if profile := guess_person_id(asked.profile):
            return f"My profile is {profile}"
        raise BylineError("That is not a profile. Paste its address, or an ORCID.")
    if asked.kind is DecisionKind.ACCEPT:
        if person.assessment.held:
            return "The list of my papers that is held for review should be used"
        raise BylineError("No list is held for review.")
    if asked.kind is DecisionKind.ADD:
        return _addition(asked)
    item = _own(person, asked.paper)
    return f"“{item.title}” {_said_of(context, person, item, asked)}{in_place_of(item, asked.kind)}"


def _own(person: PersonResult, key: str) -> CountedPaper:
    if item := next((item for item in person.items if item.work_key == key), None):
        return item
    raise BylineError("That paper is not on this list. Reload the page.")


def _addition(asked: DecisionRequest) -> str:
    if not (paper := asked.added) or not paper.title.strip():
        raise BylineError("A paper that is added needs its title.")
    names = [*map(str, paper.authors.people), *paper.authors.groups, *["…"] * paper.authors.cut]
    cited = "" if paper.citations is None else f"{paper.citations:,} citations"
    facts = (", ".join(names), paper.venue, paper.year, paper.kind, paper.doi, cited)
    return f"“{paper.title}” is missing ({'; '.join(map(str, filter(None, facts)))})"


def _said_of(
    context: Context, person: PersonResult, item: CountedPaper, asked: DecisionRequest
) -> str:
    if asked.kind is DecisionKind.COUNT:
        return has_authors(asked.authors)
    if asked.kind is DecisionKind.YEAR:
        return has_year(asked.year)
    if asked.kind is DecisionKind.TYPE:
        return has_type(asked.type)
    if asked.kind is DecisionKind.MERGE:
        if asked.other and asked.other != asked.paper:
            return f"is the same work as “{_own(person, asked.other).title}”"
        if len(item.counts) < 2:
            raise BylineError("That paper is listed only once. Choose the other paper too.")
        return "is listed more than once, and is one work"
    if asked.kind is DecisionKind.SPLIT:
        with context.database.reading() as connection:
            held = listings_of(connection, item.work_key)
        if not set() < set(asked.listings) < held.keys():
            raise BylineError("Tick some of the listings, and not all of them.")
        apart = (f"“{held[key].title}” ({held[key].source})" for key in sorted(set(asked.listings)))
        return f"is another work than {' and '.join(apart)}"
    return "is mine" if asked.kind is DecisionKind.CONFIRM else "is not mine"


def describe_member(member: Member) -> str:
    """A name, with what tells its bearer from a namesake."""
    staff_id = member.staff_id and f"staff id {member.staff_id}"
    details = ", ".join(filter(None, [staff_id, member.department, email_of(member)]))
    name = member.name or " ".join(member.ids)
    return f"{name} ({details})" if details else name


def listings_of(connection: Connection, work_key: str) -> dict[str, Listing]:
    found = works.listings_by_id(connection, works.listing_ids(connection, [number_of(work_key)]))
    return {key_of(number): found[number] for number in sorted(found)}
