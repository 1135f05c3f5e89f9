"""Reports that are made in memory from people's listings."""

from dataclasses import replace
from datetime import UTC, datetime

from byline.indices.rules import Rules
from byline.records import Appointment, Details, Kind, Listing, Member, PublicationList
from byline.results.assess import assess, inputs_from_lists
from byline.results.assessment import Assessment, Status
from byline.results.method import Method
from byline.results.report import PersonResult, Report
from byline.sources.author_lists import author_list
from byline.units.compare import compare_units
from byline.units.options import UnitOptions

NOW = datetime(2026, 6, 1, tzinfo=UTC)
_DETAILS = Details.__struct_fields__


def paper(number, citations=0, authors=1, *, source="scopus", cut=False, **others):
    details = Details(**{name: others.pop(name) for name in _DETAILS if name in others})
    names = author_list([f"Ada Bruni{'a' * each}" for each in range(authors)], cut=cut)
    others = {"year": 2020, "kind": Kind.ARTICLE, "doi": f"10.1000/{number}"} | others
    title = f"Study number {number}"
    return Listing(
        source, title, names, str(number), citations=citations, details=details, **others
    )


def person(listings, *posts, doubtful=(), **member):
    """`posts` are appointments or departments' names. Without listings, the list has failed."""
    posts = tuple(Appointment(each) if isinstance(each, str) else each for each in posts)
    member = Member("Ada Bruni", stated_appointments=posts, **member)
    if listings is None:
        return Assessment(member, Status.FAILED), ()
    sources = sorted({each.source for each in listings}) or ["scopus"]
    lists = [PublicationList(s, tuple(e for e in listings if e.source == s)) for s in sources]
    assessment, items = assess(inputs_from_lists(member, lists))
    papers = (
        replace(paper, doubtful=item.ids[0] in map(str, doubtful))
        for paper, item in zip(assessment.record.papers, items, strict=True)
    )
    return replace(assessment, record=replace(assessment.record, papers=tuple(papers))), items


def report(*people, rules=Rules(2026), **options):
    method = Method(rules, units=UnitOptions(**options))
    results = [PersonResult(at, *each, NOW, method) for at, each in enumerate(people)]
    return Report("Staff", method, NOW, len(people), lambda _: iter(results), None)


def units(*people, **options):
    return {unit.name: unit for unit in compare_units(report(*people, **options)).units}


def ends(unit, key, year=None):
    found = (unit.years[year] if year else unit.indicators)[key]
    return found and (found.value.low if found.value.exact else (found.value.low, found.value.high))
